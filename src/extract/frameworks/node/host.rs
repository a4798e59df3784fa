//! What Node has for finding files, as apps use it to load their routes. It all reads the listed tree.

use globset::GlobBuilder;
use itertools::Itertools;
use relative_path::RelativePath;
use smol_str::SmolStr;

use super::server::Engine;
use crate::{
    extract::{
        interpret::{AutoImport, Call, Resolved, Resolver, Root, Value},
        lang::script::Origin,
        modules::{Modules, split_pattern},
        routes::Location,
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
};

/// The absolute path at which the code believes the tree to be.
const ROOT: &str = "/(tree)";
/// What an app loads from these folders is built from sources that lie beside them, or in `src`.
const BUILD_FOLDERS: [&str; 4] = ["dist", "build", "out", "lib"];

/// Their functions are given one alternative of a path at a time.
const PACKAGES: [&str; 4] = ["path", "fs", "glob", "fast-glob"];

/// Node's imports, which may also be absolute paths.
pub(super) struct Imports<'p> {
    pub workspace: &'p Workspace,
    pub modules: &'p Modules<'p>,
}

impl Resolver for Imports<'_> {
    fn resolve(&self, from: FileId, specifier: &str) -> Resolved {
        let specifier = specifier.trim_start_matches("file://");
        let Some(path) = specifier
            .starts_with(ROOT)
            .then(|| source_path(self.workspace, "", specifier))
            .flatten()
        else {
            return self.modules.resolve(from, specifier);
        };
        let relative = RelativePath::new(paths::parent(self.workspace.path(from))).relative(path);
        self.modules.resolve(from, &format!("./{relative}"))
    }

    fn auto_import(&self, from: FileId, name: &str) -> Option<AutoImport> {
        self.modules.auto_import(from, name)
    }

    fn glob(&self, from: FileId, patterns: &[&str]) -> Vec<(String, FileId)> {
        self.modules.glob(from, patterns)
    }

    fn folder(&self, from: FileId, folder: &str, recursive: bool) -> Vec<(String, FileId)> {
        self.modules.context(from, folder, recursive)
    }
}

/// Where something unknown is mounted, a file that is missing is the likely cause. No call below
/// that mount can be judged then.
pub(super) fn report_missing_import(js: &mut Engine, mount: &Location) {
    let scripts = js.scripts;
    let Some(file) = scripts.workspace.find(&mount.file) else { return };
    let Some(script) = scripts.get(file) else { return };
    let required = script.calls().filter(|call| call.name == "require");
    let required = required.filter_map(|call| script.string(call.argument(0)));
    let imported = script.bindings().filter_map(|(_, binding)| match binding.origin {
        Origin::Import(import) => Some(&script[import.specifier]),
        _ => None,
    });
    let is_missing = |it: &&str| {
        it.starts_with('.') && matches!(scripts.modules.resolve(file, it), Resolved::Missing)
    };
    if let Some(specifier) = required.chain(imported).find(is_missing) {
        let message = format!("what this mounts is not known, and {specifier} is not in the tree");
        js.domain.notes.push(Diagnostic::unparsed(mount.file.clone(), mount.line, message));
    }
}

pub(super) fn holds(folder: &str, path: &str) -> bool {
    paths::below(folder, path).is_some()
}

/// The folder of the innermost package around a file that depends on a framework.
pub(super) fn package_folder(js: &Engine, file: FileId) -> SmolStr {
    let around = js.domain.folders.iter().filter(|it| holds(it, js.scripts.workspace.path(file)));
    around.max_by_key(|folder| folder.len()).cloned().unwrap_or_default()
}

/// A path of the running code as one of the tree. A relative one starts from `folder`.
pub(super) fn in_tree(folder: &str, path: &str) -> Option<String> {
    match path.strip_prefix(ROOT) {
        Some(rest) => paths::join("", rest.trim_start_matches('/')),
        None => paths::join(folder, path).filter(|_| !path.starts_with('/')),
    }
}

/// As [`in_tree`], but a path into a build that is not in the tree leads to its source.
pub(super) fn source_path(workspace: &Workspace, folder: &str, path: &str) -> Option<String> {
    let path = in_tree(folder, path)?;
    let names = path.split('/').collect_vec();
    let is_absent = |at: usize| !workspace.is_folder(&names[..=at].join("/"));
    let Some(build) =
        (0..names.len()).find(|&at| BUILD_FOLDERS.contains(&names[at]) && is_absent(at))
    else {
        return Some(path);
    };
    let (before, after) = (&names[..build], &names[build + 1..]);
    let beside = [before, &after[..after.len().min(1)]].concat().join("/");
    let has_src = workspace.is_folder(&[before, &["src"]].concat().join("/"));
    let middle: &[&str] =
        if has_src && (after.len() < 2 || !workspace.is_folder(&beside)) { &["src"] } else { &[] };
    Some([before, middle, after].concat().join("/"))
}

fn absolute(path: &str) -> Value {
    format!("{ROOT}/{path}").trim_end_matches('/').into()
}

pub(super) fn global(js: &mut Engine, file: FileId, name: &str) -> Option<Value> {
    let path = js.scripts.workspace.path(file);
    Some(match name {
        "__dirname" => absolute(paths::parent(path)),
        "__filename" => absolute(path),
        "import.meta" => {
            let env = js.external(Root::Global(name.into()));
            let [env, glob] = ["env", "glob"].map(|key| js.member(&env, key));
            let (folder, file) = (absolute(paths::parent(path)), absolute(path));
            let members = [
                ("env", env),
                ("glob", glob),
                ("dirname", folder.clone()),
                ("dir", folder),
                ("filename", file.clone()),
                ("url", file),
            ];
            let meta = js.object(members.map(|(key, value)| (key.into(), value)));
            meta.as_object()?.leave_open();
            meta
        }
        _ => return None,
    })
}

pub(super) fn call(js: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let package = callee.root_name().trim_start_matches("node:").split('/').next()?;
    let name = if callee.from.is_some() { callee.name()? } else { "" };
    if PACKAGES.contains(&package)
        && let Some(index) = call.arguments.iter().position(|it| matches!(it, Value::Either(_)))
    {
        let mut arguments = call.arguments.to_vec();
        return Some(js.each(&call.arguments[index], |js, choice| {
            arguments[index] = choice.clone();
            self::call(js, &Call { arguments: &arguments, ..*call }).unwrap_or_default()
        }));
    }
    let cwd = package_folder(js, call.site?.file);
    let first = call.argument(0);
    Some(match (package, name) {
        ("process", "cwd") => absolute(&cwd),
        ("url", "fileURLToPath" | "pathToFileURL") => first.own("href").unwrap_or(first.clone()),
        ("url", "URL") | ("URL", "") => {
            let base = call.argument(1).as_str().filter(|it| it.starts_with(ROOT))?;
            let path = absolute(&paths::join(&in_tree("", paths::parent(base))?, first.as_str()?)?);
            js.object([("href".into(), path.clone()), ("pathname".into(), path)])
        }
        ("module", "createRequire") => js.external(Root::Global("require".into())),
        ("path" | "pathe" | "upath", _) => path_function(js, name, &cwd, call)?,
        ("glob" | "fast-glob" | "globby" | "tinyglobby", _) | ("fs", "globSync") => {
            glob(js, &cwd, call)?
        }
        ("fs" | "fs-extra", _) => file_function(js, name.trim_end_matches("Sync"), &cwd, call)?,
        _ => return None,
    })
}

fn path_function(js: &mut Engine, name: &str, cwd: &str, call: &Call) -> Option<Value> {
    let texts: Option<Vec<&str>> = call.arguments.iter().map(Value::as_str).collect();
    let normal = |path: &str| {
        let inner = RelativePath::new(path).normalize();
        format!("{}{inner}", if path.starts_with('/') { "/" } else { "" })
    };
    let Some(texts) = texts else {
        let pieces = itertools::intersperse(call.arguments.iter().cloned(), "/".into());
        return (name == "join").then(|| js.joined(pieces));
    };
    let first = texts.first().copied().unwrap_or_default();
    let file = paths::file_name(first);
    let (stem, extension) =
        file.split_at(file.rfind('.').filter(|&at| at > 0).unwrap_or(file.len()));
    let text = match name {
        "join" | "normalize" => normal(&texts.iter().filter(|it| !it.is_empty()).join("/")),
        "resolve" => normal(&texts.iter().fold(format!("{ROOT}/{cwd}"), |path, next| {
            if next.starts_with('/') { next.to_string() } else { format!("{path}/{next}") }
        })),
        "relative" => RelativePath::new(first).relative(texts.get(1)?).into_string(),
        "dirname" => paths::parent(first).to_owned(),
        "basename" => {
            texts.get(1).and_then(|ending| file.strip_suffix(ending)).unwrap_or(file).to_owned()
        }
        "extname" => extension.to_owned(),
        "parse" => {
            let members =
                [("dir", paths::parent(first)), ("base", file), ("name", stem), ("ext", extension)];
            return Some(js.object(members.map(|(key, text)| (key.into(), text.into()))));
        }
        _ => return None,
    };
    Some(text.as_str().into())
}

fn file_function(js: &mut Engine, name: &str, cwd: &str, call: &Call) -> Option<Value> {
    let workspace = js.scripts.workspace;
    let path = source_path(workspace, cwd, call.argument(0).as_str()?)?;
    let is_folder = workspace.is_folder(&path);
    // What the tree lacks may be there on an install.
    if !is_folder && workspace.find(&path).is_none() {
        return Some(Value::Unknown);
    }
    Some(match name {
        "exists" => Value::Bool(true),
        "stat" | "lstat" => entry(js, &path),
        "readdir" => {
            let is_on = |key| call.argument(1).own_truth(key) == Some(true);
            let inner = workspace
                .files_under(&path)
                .filter_map(|it| paths::below(&path, workspace.path(it)));
            let names = inner
                .filter_map(|it| if is_on("recursive") { Some(it) } else { it.split('/').next() });
            let item = |name: &str| match is_on("withFileTypes") {
                true => entry(js, &paths::join(&path, name).unwrap_or_default()),
                false => name.into(),
            };
            let items = names.sorted().dedup().map(item).collect();
            let items = js.array(items);
            if let Some(callback) = call.arguments.last().filter(|it| it.is_function()) {
                js.call(callback, &[Value::Null, items.clone()]);
            }
            items
        }
        _ => return None,
    })
}

/// What `stat` and `readdir` say of a path.
fn entry(js: &mut Engine, path: &str) -> Value {
    let is_folder = js.scripts.workspace.is_folder(path);
    let [is_folder, is_file] = [is_folder, !is_folder].map(|it| js.constant(Value::Bool(it)));
    let parent = absolute(paths::parent(path));
    let members = [
        ("name", paths::file_name(path).into()),
        ("parentPath", parent),
        ("isDirectory", is_folder),
        ("isFile", is_file),
    ];
    js.object(members.map(|(key, value)| (key.into(), value)))
}

fn glob(js: &mut Engine, cwd: &str, call: &Call) -> Option<Value> {
    let (workspace, options) = (js.scripts.workspace, call.argument(1));
    let cwd = match options.own("cwd") {
        Some(folder) => source_path(workspace, cwd, folder.as_str()?)?,
        None => cwd.to_owned(),
    };
    let mut found = Vec::new();
    for written in js.one_or_many(call.argument(0)) {
        let written = written.as_str().filter(|it| !it.starts_with('!') && !it.contains("!("))?;
        let pattern = source_path(workspace, &cwd, written)?;
        let matcher =
            GlobBuilder::new(&pattern).literal_separator(true).build().ok()?.compile_matcher();
        let is_absolute = written.starts_with(ROOT) || options.own("absolute").is_some();
        // A file that comes elsewhere must not make the cached routes stale.
        let fixed = pattern.split(['[', '\\']).next().unwrap_or_default();
        let inside = workspace.files_under(split_pattern(fixed).0).map(|it| workspace.path(it));
        let matching = inside.filter(|path| matcher.is_match(path.as_str()));
        found.extend(matching.map(|path| match is_absolute {
            true => absolute(path),
            false => RelativePath::new(&cwd).relative(path.as_str()).as_str().into(),
        }));
    }
    Some(js.array(found))
}
