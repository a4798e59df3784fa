//! What a config file finds around it: Node's paths, and the helpers of bundlers.

use relative_path::RelativePath;
use smol_str::SmolStr;

use super::{
    ConfigValue,
    configs::{Config, ConfigFile},
    files::{ROOT, is_relative},
};
use crate::{
    extract::{
        scripts::{Call, Domain, Evaluator, External, Root, Scripts, Value},
        workspace::{FileId, paths},
    },
    facts::Diagnostic,
};

/// How deep the options of a config are read.
const MAX_NESTING: u32 = 8;
/// How many values of one config are read.
const MAX_VALUES: u32 = 20_000;
/// Stands for the argument of `chainWebpack`.
const CHAIN: &str = "webpack-chain";
/// Options that are functions which change, or return, a webpack or Vite config.
const HOOKS: [&str; 8] = [
    "configure",
    "configureWebpack",
    "extend",
    "extendViteConf",
    "extendWebpack",
    "vite",
    "vite:extendConfig",
    "webpack",
];

#[derive(Default)]
struct Host {
    working_folder: String,
    additions: Vec<ConfigValue>,
    plugins: Vec<(SmolStr, ConfigValue)>,
    values: u32,
}

type Node<'p> = Evaluator<'p, Host>;

pub(super) fn evaluate<'w>(
    scripts: Scripts,
    source: ConfigFile<'w>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Config<'w> {
    let host = Host { working_folder: absolute(source.root), ..Host::default() };
    let mut node = Evaluator::new(scripts, host);
    let exported = node.default_export(source.file);
    let value = node.apart(|node| node.whole_config(&exported, MAX_NESTING));
    diagnostics.append(&mut node.diagnostics);
    let Host { additions, plugins, .. } = std::mem::take(&mut node.domain);
    Config { source, value, additions, plugins }
}

impl Domain for Host {
    fn global(node: &mut Node, file: FileId, name: &str) -> Option<Value> {
        let path = node.scripts.workspace.path(file);
        let (file, folder) = (absolute(path), absolute(paths::parent(path)));
        match name {
            "__dirname" => Some(text(&folder)),
            "__filename" => Some(text(&file)),
            "import.meta" => Some(node.object([
                ("dirname".into(), text(&folder)),
                ("filename".into(), text(&file)),
                ("url".into(), text(&format!("file://{file}"))),
                ("env".into(), Value::Unknown),
            ])),
            _ => None,
        }
    }

    fn call(node: &mut Node, call: &Call) -> Option<Value> {
        let callee = call.callee.as_external()?;
        let (root, name) = (callee.root_name().trim_start_matches("node:"), callee.name()?);
        match (root, name) {
            ("path" | "path/posix" | "pathe" | "upath", _) => Some(node.path_function(name, call)),
            ("process", "cwd") => Some(text(&node.domain.working_folder)),
            (_, "URL" | "fileURLToPath" | "pathToFileURL") => node.url_function(name, call),
            ("module", "createRequire") => Some(node.external(Root::Global("require".into()))),
            ("require", "resolve") => {
                let (from, specifier) = (call.site?.file, call.argument(0).as_str()?);
                let folder = absolute(paths::parent(node.scripts.workspace.path(from)));
                Some(text(&if is_relative(specifier) {
                    join(&folder, specifier)
                } else {
                    specifier.into()
                }))
            }
            (_, "createResolver") => {
                let base = node.file_path(call.argument(0))?;
                let is_file = call.argument(0).as_str().is_some_and(|it| it.starts_with("file:"));
                let path = node.external(Root::Package("path".into()));
                let resolve = node.member(&path, "resolve");
                let folder = text(if is_file { paths::parent(&base) } else { &base });
                let resolve = node.bind(resolve, None, vec![folder]);
                Some(node.object([("resolve".into(), resolve)]))
            }
            ("laravel-mix" | "@symfony/webpack-encore" | CHAIN, _) => {
                node.builder_call(callee, call)
            }
            _ if name.starts_with("define") && name.ends_with("Config") => {
                Some(call.argument(0).clone())
            }
            _ => {
                let is_export = callee.chain().all(|link| link.as_call().is_none());
                let package = callee.package().filter(|it| is_export && it.contains("plugin"))?;
                let options = node.data(call.argument(0), MAX_NESTING);
                node.domain.plugins.push((package.into(), options));
                None
            }
        }
    }
}

impl Node<'_> {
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

    /// A call in the fluent interface of Mix, Encore or webpack-chain.
    fn builder_call(&mut self, callee: &External, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        let on_aliases = callee.owner().is_some_and(|owner| owner.name() == Some("alias"));
        let nest = |key: &str, value| ConfigValue::Object(vec![(key.into(), value)]);
        let aliases = |aliases| nest("resolve", nest("alias", aliases));
        let addition = match (callee.name()?, on_aliases) {
            ("set", true) => aliases(nest(first.as_str()?, self.data(call.argument(1), 2))),
            ("merge", true) | ("alias" | "addAliases", _) => aliases(self.data(first, 3)),
            ("webpackConfig" | "merge", _) => self.whole_config(first, MAX_NESTING),
            ("override", _) => self.hook(first, MAX_NESTING),
            _ if callee.root_name() == CHAIN => return None,
            _ => return call.this.cloned(),
        };
        self.domain.additions.push(addition);
        call.this.cloned()
    }

    /// A config in any of its forms: an object, a function, a list, or wrapped or merged by a helper.
    fn whole_config(&mut self, config: &Value, depth: u32) -> ConfigValue {
        let Some(depth) = self.descend(depth) else { return ConfigValue::Unknown };
        let parts = match config {
            Value::Either(_) => config.alternatives().cloned().collect(),
            Value::Module(file) => vec![self.default_export(*file)],
            Value::External(external) => {
                external.as_call().map_or_else(Vec::new, |it| it.1.to_vec())
            }
            Value::Object(object) if object.is_array() => self.items(config),
            _ if config.is_function() => vec![self.call(config, &[Value::Unknown, Value::Unknown])],
            _ => return self.data(config, MAX_NESTING),
        };
        let parts = parts.iter().map(|part| self.whole_config(part, depth));
        parts
            .filter(|it| matches!(it, ConfigValue::Object(_)))
            .fold(ConfigValue::Undefined, ConfigValue::merge)
    }

    /// Runs a hook on a blank config, and gives what it made of that.
    fn hook(&mut self, hook: &Value, depth: u32) -> ConfigValue {
        let (alias, modules, plugins) =
            (self.object([]), self.array(Vec::new()), self.array(Vec::new()));
        let resolve = self.object([("alias".into(), alias), ("modules".into(), modules)]);
        let others = ["module", "optimization", "output"].map(|key| (key.into(), Value::Unknown));
        let own = [("resolve".into(), resolve), ("plugins".into(), plugins)];
        let config = self.object(own.into_iter().chain(others));
        let result = self.call(hook, &[config.clone(), Value::Unknown]);
        self.data(&config, depth).merge(self.data(&result, depth))
    }

    fn descend(&mut self, depth: u32) -> Option<u32> {
        self.domain.values += 1;
        depth.checked_sub(1).filter(|_| self.domain.values < MAX_VALUES)
    }

    fn data(&mut self, value: &Value, depth: u32) -> ConfigValue {
        let Some(depth) = self.descend(depth) else { return ConfigValue::Unknown };
        match value {
            Value::Undefined | Value::Null => ConfigValue::Undefined,
            Value::Bool(value) => ConfigValue::Bool(*value),
            Value::Number(value) => ConfigValue::Number((*value).into()),
            Value::String(text) => ConfigValue::String(text.clone()),
            Value::Either(_) => {
                let choices: Vec<_> =
                    value.alternatives().map(|it| self.data(it, depth + 1)).collect();
                choices.into_iter().rfold(ConfigValue::Undefined, ConfigValue::merge)
            }
            Value::Object(object) if object.is_array() => ConfigValue::Array(
                self.items(value).iter().map(|it| self.data(it, depth)).collect(),
            ),
            Value::Object(object) if let Some(source) = object.regex_source() => {
                ConfigValue::Regex(source.into())
            }
            Value::Object(object) if !object.is_function() => {
                let entries = self.entries(value).into_iter();
                let option = |(key, value): (SmolStr, Value)| {
                    let value = self.option(&key, &value, depth);
                    (key, value)
                };
                ConfigValue::Object(entries.map(option).collect())
            }
            _ => ConfigValue::Unknown,
        }
    }

    fn option(&mut self, key: &str, value: &Value, depth: u32) -> ConfigValue {
        if value.is_function() && key == "chainWebpack" {
            let chain = self.external(Root::Package(CHAIN.into()));
            self.call(value, &[chain, Value::Unknown]);
        } else if value.is_function() && HOOKS.contains(&key) {
            let addition = self.hook(value, depth);
            self.domain.additions.push(addition);
        }
        self.data(value, depth)
    }
}

fn absolute(path: &str) -> String {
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
