//! `config()` and `env()`. A config file is read when a key first asks for it; `.env` never is.

use std::rc::Rc;

use super::php::{Args, Array, Interpreter, Key, Origin, Value, is_unknown, relative};
use crate::extract::workspace::paths;

/// How many levels a dotted key may add to the config.
const MAX_KEY_PARTS: usize = 64;

impl<'a> Interpreter<'a> {
    pub fn env(&mut self, key: &str, default: Option<Value<'a>>) -> Value<'a> {
        let given = match self.app.env.get(key) {
            Some(text) => match text.to_ascii_lowercase().trim_matches(['(', ')']) {
                "true" => Value::Bool(true),
                "false" => Value::Bool(false),
                "null" => Value::Null,
                "empty" => "".into(),
                _ => text.as_str().into(),
            },
            None => {
                return match default {
                    _ if key.contains(is_unknown) => Value::UNKNOWN,
                    Some(default @ Value::Unknown(_)) => default,
                    Some(default) => default.plain().clone().with(Origin::Default),
                    None => self.app.unset(format!("--env {key}=VALUE")),
                };
            }
        };
        given.with(Origin::Given)
    }

    pub fn config_helper(&mut self, args: &Args<'a>) -> Value<'a> {
        let (key, default) = (args.get(0, "key"), args.nth(1));
        match key.plain() {
            Value::Null => self.call_function("app", Args::of(["config".into()])),
            Value::Array(values) => {
                values
                    .entries()
                    .for_each(|(key, value)| self.set_config(&key.value().text(), value));
                Value::Null
            }
            _ => self.config(&key.text(), default),
        }
    }

    pub fn config(&mut self, key: &str, default: Option<Value<'a>>) -> Value<'a> {
        let file = key.split('.').next().unwrap_or(key);
        let value = match self.raw_config(key).or(default) {
            Some(value) => value,
            None if self.raw_config(file).is_some() => Value::Null,
            None => self.app.unset(format!("the config value {key}")),
        };
        value.with(Origin::Default)
    }

    /// `None` when no file or provider sets the key.
    pub fn raw_config(&mut self, key: &str) -> Option<Value<'a>> {
        if key.contains(is_unknown) {
            return Some(Value::UNKNOWN);
        }
        let mut parts = key.split('.');
        let file =
            Some(self.config_file(parts.next()?)).filter(|file| !matches!(file, Value::Null))?;
        parts.try_fold(file, |value, part| match value.plain() {
            Value::Array(array) if array.get(&part.into()).is_none() && !array.is_open() => None,
            Value::Array(_) | Value::Unknown(_) => Some(value.get(part)),
            _ => None,
        })
    }

    fn set_config(&mut self, key: &str, value: Value<'a>) {
        let mut parts = key.splitn(MAX_KEY_PARTS, '.');
        let file = parts.next().unwrap_or(key);
        let before = self.config_file(file);
        self.charge_copying(&before);
        let changed = with_element(&before, parts, value);
        self.write(&self.app.config.clone(), file, changed);
    }

    /// `mergeConfigFrom`, put off until the key is asked for: most such files never are.
    pub fn merge_config(&mut self, key: &str, path: &str) {
        if let Some(file) = self.locate(path) {
            let name = key.split('.').next().unwrap_or(key);
            self.app.config_defaults.entry(name.into()).or_default().push((key.into(), file));
        }
    }

    fn config_file(&mut self, name: &str) -> Value<'a> {
        let mut config = self.app.config.get(name).unwrap_or_else(|| self.load_config(name));
        for (key, file) in self.app.config_defaults.remove(name).unwrap_or_default() {
            let defaults = self.entry(|this| this.include(file, &[]));
            let own = key
                .splitn(MAX_KEY_PARTS, '.')
                .skip(1)
                .fold(config.clone(), |value, part| value.get(part));
            let mut merged = Rc::unwrap_or_clone(defaults.to_array());
            merged.append(own.to_array().entries());
            config = with_element(&config, key.splitn(MAX_KEY_PARTS, '.').skip(1), merged.into());
            self.app.config.set(name, config.clone());
        }
        config
    }

    fn load_config(&mut self, name: &str) -> Value<'a> {
        // A file that asks for its own keys finds none.
        self.app.config.set(name, Value::Null);
        let folder = self.call_function("config_path", Args::of([name.into()]));
        let folder = relative(&folder.text()).unwrap_or_else(|| name.to_owned());
        let workspace = self.workspace;
        let mut config = self.call_function("assay_framework_config", Args::of([name.into()]));
        if let Some(file) = workspace.find(&format!("{folder}.php")) {
            let own = self.entry(|this| this.include(file, &[]));
            config = match own.array() {
                Some(own) => {
                    config.to_array().entries().chain(own.entries()).collect::<Array>().into()
                }
                None => Value::UNKNOWN,
            };
        }
        for file in workspace.files_under(&folder) {
            if let Some(key) = paths::below(&folder, workspace.path(file))
                .and_then(|path| path.strip_suffix(".php"))
            {
                let nested = self.entry(|this| this.include(file, &[]));
                config = with_element(&config, key.split('/'), nested);
            }
        }
        self.app.config.set(name, config.clone());
        config
    }
}

fn with_element<'a, 'k>(
    container: &Value<'a>,
    mut path: impl Iterator<Item = &'k str>,
    value: Value<'a>,
) -> Value<'a> {
    let Some(key) = path.next().map(Key::from) else { return value };
    let mut array = container.array().cloned().map(Rc::unwrap_or_clone).unwrap_or_default();
    let inner = with_element(&array.read(&key), path, value);
    array.insert(key, inner);
    array.into()
}
