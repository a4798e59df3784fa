//! Functions of lodash, jQuery and their like that only move values about.

use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use super::{Call, Domain, Evaluator, Place, Value, object::Kind, strings::capitalize};

impl<D: Domain> Evaluator<'_, D> {
    pub(super) fn utility(&mut self, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        let root = call.callee.as_external()?.root_name();
        let is_lodash = root == "_" || root.starts_with("lodash");
        let recase =
            |change: fn(&str) -> String| first.as_str().map(|it| change(it).as_str().into());
        Some(match name {
            "debounce"
            | "throttle"
            | "memoize"
            | "once"
            | "useDebounceFn"
            | "useThrottleFn"
            | "useCallback"
            | "useDebouncedCallback"
            | "cloneDeep"
            | "clone"
                if first.as_object().is_some() =>
            {
                first.clone()
            }
            "partial" if first.is_function() => {
                self.bind(first.clone(), None, call.arguments[1..].to_vec())
            }
            "camelCase" | "camelize" => recase(str::to_lower_camel_case)?,
            "pascalCase" => recase(str::to_upper_camel_case)?,
            "kebabCase" | "hyphenate" => recase(str::to_kebab_case)?,
            "snakeCase" => recase(str::to_snake_case)?,
            "upperFirst" | "capitalize" => recase(capitalize)?,
            "assign" | "merge" | "extend"
                if first.as_object().is_some() || call.arguments.len() > 1 =>
            {
                let objects = call.arguments.iter().skip_while(|it| matches!(it, Value::Bool(_)));
                self.merge(&objects.cloned().collect::<Vec<_>>(), call.site?)?
            }
            "defaults" | "defu" | "defaultsDeep" => {
                let sources = call.arguments.iter().cloned().chain([self.object([])]).rev();
                self.merge(&sources.collect::<Vec<_>>(), call.site?)?
            }
            "keys" => {
                let (keys, open) = self.known_keys(first);
                self.array_at(None, keys, open)
            }
            "values" | "entries" | "toPairs" => {
                let open = self.known_keys(first).1;
                let entries = self.entries(first).into_iter();
                let items = entries.map(|(key, value)| {
                    if name == "values" {
                        value
                    } else {
                        self.array(vec![Value::String(key), value])
                    }
                });
                let items = items.collect();
                self.array_at(None, items, open)
            }
            "fromEntries" | "fromPairs" => {
                let (pairs, open) = self.known_items(first);
                let object = self.new_object(call.site, None);
                object.open.set(open);
                for pair in pairs {
                    match self.member(&pair, "0").as_key() {
                        Some(key) => object.define(key, self.member(&pair, "1")),
                        None => object.open.set(true),
                    }
                }
                Value::Object(object)
            }
            "pick" | "omit" | "mapValues" if first.as_object().is_some() => {
                self.reshape(name, call)?
            }
            "each" | "forEach" | "forOwn" | "forIn"
                if first.as_object().is_some_and(|it| !it.is_open()) =>
            {
                let is_jquery = matches!(root, "$" | "jQuery" | "jquery");
                for (key, value) in self.entries(first) {
                    let key = Value::String(key);
                    self.call(
                        call.argument(1),
                        &if is_jquery { [key, value] } else { [value, key] },
                    );
                }
                first.clone()
            }
            "joinURL" | "urlJoin" | "url-join" | "urljoin" => {
                let pieces = itertools::intersperse(call.arguments.iter().cloned(), "/".into());
                self.concatenate(&pieces.map(|it| (it, None)).collect::<Vec<_>>())
            }
            "sprintf" | "vsprintf" if first.is_text() => {
                let values = if name == "sprintf" {
                    call.arguments[1..].to_vec()
                } else {
                    self.items(call.argument(1))
                };
                let format = first.as_str()?.replace("%d", "%s");
                let mut values = values.into_iter();
                let pieces =
                    itertools::intersperse_with(format.split("%s").map(Value::from), || {
                        values.next().unwrap_or_default()
                    });
                self.concatenate(&pieces.map(|it| (it, None)).collect::<Vec<_>>())
            }
            // The pattern's `:id` already reads as a part that is filled in.
            "compile" if root == "path-to-regexp" => self.constant(first.clone()),
            "get" if is_lodash && first.as_object().is_some() && call.arguments.len() == 2 => {
                let keys = call.argument(1).as_str()?.split('.');
                keys.fold(first.clone(), |object, key| self.member(&object, key))
            }
            "trim" | "trimStart" | "trimEnd"
                if is_lodash && call.argument(1).as_str() == Some("/") =>
            {
                let pattern = match name {
                    "trimStart" => "^/+",
                    "trimEnd" => "/+$",
                    _ => "^/+|/+$",
                };
                let slashes = self.make(Kind::Regex { pattern: pattern.into(), global: true });
                self.each(first, |this, text| {
                    this.replace(text, &slashes, &"".into(), true).unwrap_or_default()
                })
            }
            "stringifyUrl" => self.member(first, "url"),
            "generatePath" | "withQuery" | "withTrailingSlash" | "withoutTrailingSlash" => {
                first.clone()
            }
            _ => return None,
        })
    }

    /// `pick`, `omit` and `mapValues`.
    fn reshape(&mut self, name: &str, call: &Call) -> Option<Value> {
        let mut entries = self.entries(call.argument(0));
        if name == "mapValues" {
            for (key, value) in &mut entries {
                *value = self.call(call.argument(1), &[value.clone(), key.as_str().into()]);
            }
        } else {
            let mut keys = Vec::new();
            for given in &call.arguments[1..] {
                let (listed, open) = if given.is_text() {
                    (vec![given.clone()], false)
                } else {
                    self.known_items(given)
                };
                keys.extend(listed.iter().map(Value::as_key).chain(open.then_some(None)));
            }
            let keys: Vec<_> = keys.into_iter().collect::<Option<_>>()?;
            entries.retain(|(key, _)| keys.contains(key) == (name == "pick"));
        }
        let object = self.new_object(call.site, None);
        object.open.set(self.known_keys(call.argument(0)).1);
        entries.into_iter().for_each(|(key, value)| object.define(key, value));
        Some(Value::Object(object))
    }

    fn merge(&mut self, objects: &[Value], site: Place) -> Option<Value> {
        let (target, sources) = objects.split_first()?;
        // Merged into something unknown, the sources are still what the result is known to hold.
        let target = match target {
            Value::Unknown | Value::Undefined => {
                let stand_in = self.new_object(Some(site), None);
                stand_in.open.set(true);
                Value::Object(stand_in)
            }
            known => known.clone(),
        };
        for source in sources {
            if let (Some(target), true) = (target.as_object(), self.known_keys(source).1) {
                target.open.set(true);
            }
            for (key, value) in self.entries(source) {
                self.assign(&target, &key, value, site);
            }
        }
        Some(target)
    }
}
