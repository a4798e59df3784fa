//! The parts of Node that config files compute paths with.

use relative_path::RelativePath;

use super::{
    files::{ROOT, is_relative},
    host::Node,
};
use crate::extract::{
    interpret::{Call, Root, Value},
    workspace::{FileId, paths},
};

impl Node<'_> {
    pub(super) fn path_global(&mut self, file: FileId, name: &str) -> Option<Value> {
        let path = self.scripts.workspace.path(file);
        let (file, folder) = (absolute(path), absolute(paths::parent(path)));
        match name {
            "__dirname" => Some(text(&folder)),
            "__filename" => Some(text(&file)),
            "import.meta" => Some(self.object([
                ("dirname".into(), text(&folder)),
                ("filename".into(), text(&file)),
                ("url".into(), text(&format!("file://{file}"))),
                ("env".into(), Value::Unknown),
            ])),
            _ => None,
        }
    }

    /// `root` is the module or global that the function `name` comes from.
    pub(super) fn path_call(&mut self, root: &str, name: &str, call: &Call) -> Option<Value> {
        match (root, name) {
            ("path" | "path/posix" | "pathe" | "upath", _) => Some(self.path_function(name, call)),
            ("process", "cwd") => Some(text(&self.domain.working_folder)),
            (_, "URL" | "fileURLToPath" | "pathToFileURL") => self.url_function(name, call),
            ("module", "createRequire") => Some(self.external(Root::Global("require".into()))),
            ("require", "resolve") => {
                let (from, specifier) = (call.site?.file, call.argument(0).as_str()?);
                let folder = absolute(paths::parent(self.scripts.workspace.path(from)));
                Some(text(&if is_relative(specifier) {
                    join(&folder, specifier)
                } else {
                    specifier.into()
                }))
            }
            (_, "createResolver") => {
                let base = self.file_path(call.argument(0))?;
                let is_file = call.argument(0).as_str().is_some_and(|it| it.starts_with("file:"));
                let path = self.external(Root::Package("path".into()));
                let resolve = self.member(&path, "resolve");
                let folder = text(if is_file { paths::parent(&base) } else { &base });
                let resolve = self.bind(resolve, None, vec![folder]);
                Some(self.object([("resolve".into(), resolve)]))
            }
            _ => None,
        }
    }

    fn path_function(&mut self, name: &str, call: &Call) -> Value {
        // Of a part that may come from the environment, the default is taken.
        let known = |part: &'_ Value| {
            part.alternatives().find_map(Value::as_str).map(|it| it.replace('\\', "/"))
        };
        let Some(parts) = call.arguments.iter().map(known).collect::<Option<Vec<_>>>() else {
            return Value::Unknown;
        };
        let first = parts.first().map_or("", String::as_str);
        text(&match name {
            "resolve" => parts.iter().fold(self.domain.working_folder.clone(), |base, part| {
                if part.starts_with('/') { join(part, "") } else { join(&base, part) }
            }),
            "join" | "normalize" => {
                let slash = if parts.last().is_some_and(|it| it.ends_with('/')) { "/" } else { "" };
                join(first, &parts[parts.len().min(1)..].join("/")) + slash
            }
            "dirname" => join(first, ".."),
            "basename" if parts.len() == 1 => paths::file_name(first).to_owned(),
            _ => return Value::Unknown,
        })
    }

    fn url_function(&mut self, name: &str, call: &Call) -> Option<Value> {
        let path = match (name, call.arguments) {
            ("URL", [relative, base]) => {
                let (relative, base) = (relative.as_str()?, self.file_path(base)?);
                let slash = if relative.ends_with(['/', '.']) { "/" } else { "" };
                join(paths::parent(&base), relative) + slash
            }
            _ => self.file_path(call.argument(0))?,
        };
        if name == "fileURLToPath" {
            return Some(text(&path));
        }
        let href = text(&format!("file://{path}"));
        Some(self.object([("pathname".into(), text(&path)), ("href".into(), href)]))
    }

    /// The path of a `file:` URL, as a string or an object.
    fn file_path(&mut self, url: &Value) -> Option<String> {
        let url = if url.as_object().is_some() { self.member(url, "href") } else { url.clone() };
        let path = url.as_str()?.trim_start_matches("file://");
        path.starts_with(ROOT).then(|| path.to_owned())
    }
}

pub(super) fn absolute(path: &str) -> String {
    join(ROOT, path)
}

/// Joins and normalises. A path that leaves the tree keeps its `..`, and so names no file.
fn join(base: &str, relative: &str) -> String {
    let (start, rest) = match base.strip_prefix(ROOT) {
        Some(rest) => (ROOT, rest),
        None if base.starts_with('/') => ("", base),
        None => (".", base),
    };
    let joined = RelativePath::new(rest).join_normalized(relative);
    if joined.as_str().is_empty() { start.to_owned() } else { format!("{start}/{joined}") }
}

fn text(text: &str) -> Value {
    Value::String(text.into())
}
