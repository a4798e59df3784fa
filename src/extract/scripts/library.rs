//! Functions of the host and of common packages that only move values about.

use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use super::{
    Call, Domain, Evaluator, External, Place, Value,
    object::{Kind, Proxy},
    strings::capitalize,
};

impl<D: Domain> Evaluator<'_, D> {
    pub(super) fn library(&mut self, call: &Call) -> Option<Value> {
        let callee = call.callee.as_external()?;
        let name = callee.name()?;
        // What is a member of a result, as in `$(x).each`, is not the library's function.
        if callee.owner().is_some_and(|owner| owner.from.is_some() && owner.name() != Some("_")) {
            return None;
        }
        let root = callee.root_name();
        let is_utility = matches!(root, "_" | "$" | "jQuery" | "jquery" | "Vue" | "React")
            || callee.package().is_some_and(|it| !it.contains("axios") && it != "ky")
            || callee.from.is_none();
        let known =
            self.bundler_call(callee, call).or_else(|| self.host_function(callee, name, call));
        if known.is_some() || !is_utility {
            return known;
        }
        self.utility(name, call).or_else(|| self.reactive(name, call))
    }

    fn host_function(&mut self, callee: &External, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        Some(match (callee.root_name(), name) {
            ("Object", "freeze" | "seal")
            | ("Promise", "resolve" | "all")
            | (_, "structuredClone") => first.clone(),
            ("Object", "assign" | "keys" | "values" | "entries" | "fromEntries") => {
                self.utility(name, call)?
            }
            ("Object", "create") => Value::Object(self.new_object(call.site, Some(first.clone()))),
            ("Object", "defineProperty") => {
                let value = match self.member(call.argument(2), "get") {
                    getter if getter.is_function() && first.as_object().is_some() => {
                        self.getter(getter)
                    }
                    getter if getter.is_function() => self.call(&getter, &[]),
                    _ => self.member(call.argument(2), "value"),
                };
                self.assign(first, call.argument(1).as_str()?, value, call.site?);
                first.clone()
            }
            ("Reflect", "get") => self.index(first, call.argument(1)),
            ("Array", "isArray") => first.type_name().map(|_| first.is_array()).into(),
            ("Array", "from") if call.arguments.len() == 1 => first.clone(),
            ("Boolean", "Boolean") => first.truth().into(),
            ("String", "String") | (_, "encodeURI" | "decodeURI" | "decodeURIComponent") => {
                first.clone()
            }
            (_, "encodeURIComponent") => self.each(first, |_, text| match text.as_str() {
                Some(word) if !word.contains(['/', '?', '#']) => text.clone(),
                _ => Value::Unknown,
            }),
            ("RegExp", "RegExp") => {
                let global = call.argument(1).as_str().is_some_and(|flags| flags.contains('g'));
                self.make(Kind::Regex { pattern: first.as_str()?.into(), global })
            }
            ("Proxy", "Proxy") => self.make(Kind::Proxy(Box::new(Proxy {
                target: first.clone(),
                handler: call.argument(1).clone(),
            }))),
            ("console" | "Math" | "Date" | "Number" | "parseInt" | "parseFloat", _) => {
                Value::Unknown
            }
            _ => return None,
        })
    }

    /// lodash, jQuery and their like.
    fn utility(&mut self, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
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
                let is_jquery =
                    matches!(call.callee.as_external()?.root_name(), "$" | "jQuery" | "jquery");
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
            "compile" if call.callee.as_external()?.root_name() == "path-to-regexp" => {
                self.constant(first.clone())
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
