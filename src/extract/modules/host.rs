//! Evaluates a config file, with the helpers and hooks of bundlers, to plain data.

use smol_str::SmolStr;

use super::{
    ConfigValue, Scripts,
    configs::{Config, ConfigFile},
    node_paths::absolute,
    proxies::UNKNOWN_TEXT,
};
use crate::{
    extract::{
        interpret::{Call, Domain, Evaluator, External, Js, Root, Value, js::REGEX},
        workspace::FileId,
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
pub(super) struct Host {
    pub working_folder: String,
    additions: Vec<ConfigValue>,
    plugins: Vec<(SmolStr, ConfigValue)>,
    values: u32,
    /// The paths that a proxy's function is asked to rewrite.
    proxied: Vec<SmolStr>,
}

pub(super) type Node<'p> = Evaluator<'p, Host>;

pub(super) fn evaluate<'w>(
    scripts: Scripts,
    source: ConfigFile<'w>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Config<'w> {
    let host = Host { working_folder: absolute(source.root), ..Host::default() };
    let mut node = Evaluator::new(scripts, host);
    let value = node.exported_config(source.file);
    diagnostics.append(&mut node.diagnostics);
    let Host { additions, plugins, .. } = std::mem::take(&mut node.domain);
    Config { source, value, additions, plugins }
}

/// A config in which each function that rewrites a path has become a list of `[path, result]`.
pub(super) fn evaluate_proxies(
    scripts: Scripts,
    source: ConfigFile,
    paths: &[SmolStr],
) -> ConfigValue {
    let words = ["proxy", "devProxy", "rewrites"];
    if !scripts.get(source.file).is_some_and(|script| script.mentions(&words)) {
        return ConfigValue::Undefined;
    }
    let host =
        Host { working_folder: absolute(source.root), proxied: paths.to_vec(), ..Host::default() };
    Evaluator::new(scripts, host).exported_config(source.file)
}

impl Domain for Host {
    type Dialect = Js;
    type Conventions = ();

    fn global(node: &mut Node, file: FileId, name: &str) -> Option<Value> {
        node.path_global(file, name)
    }

    fn call(node: &mut Node, call: &Call) -> Option<Value> {
        let callee = call.callee.as_external()?;
        let (root, name) = (callee.root_name().trim_start_matches("node:"), callee.name()?);
        match (root, name) {
            _ if let Some(path) = node.path_call(root, name, call) => Some(path),
            ("laravel-mix" | "@symfony/webpack-encore" | CHAIN, _) => {
                node.builder_call(callee, call)
            }
            _ if name.starts_with("define") && name.ends_with("Config") => {
                Some(call.argument(0).clone())
            }
            _ if let Some(result) = node.utility(call) => Some(result),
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
    fn exported_config(&mut self, file: FileId) -> ConfigValue {
        let exported = self.default_export(file);
        self.apart(|node| node.whole_config(&exported, MAX_NESTING))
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
            Value::Object(object)
                if let Some([Value::String(source), _]) = object.native(REGEX) =>
            {
                ConfigValue::Regex(source.as_str().into())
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

    fn proxy_option(&mut self, key: &str, value: &Value, depth: u32) -> Option<ConfigValue> {
        match key {
            "rewrite" | "pathRewrite" if value.is_function() => {
                let pairs = self.domain.proxied.clone().into_iter().map(|path| {
                    let result = self.call(value, &[path.as_str().into(), Value::Unknown]);
                    let result = result
                        .as_str()
                        .map_or(ConfigValue::Unknown, |it| ConfigValue::String(it.into()));
                    ConfigValue::Array(vec![ConfigValue::String(path), result])
                });
                Some(ConfigValue::Array(pairs.collect()))
            }
            "rewrites" if value.is_function() => {
                let rewrites = self.call(value, &[]);
                Some(self.data(&rewrites, depth))
            }
            "target" | "destination" | "proxy" | "to" if matches!(value, Value::Text(_)) => {
                Some(ConfigValue::String(value.spelled(UNKNOWN_TEXT).into()))
            }
            _ => None,
        }
    }

    fn option(&mut self, key: &str, value: &Value, depth: u32) -> ConfigValue {
        if !self.domain.proxied.is_empty()
            && let Some(option) = self.proxy_option(key, value, depth)
        {
            return option;
        }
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
