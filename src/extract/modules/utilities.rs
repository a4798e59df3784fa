//! Functions of lodash, jQuery and their like that only move values about, for any domain.

use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

use crate::extract::interpret::{Call, Domain, Evaluator, Js, Value, capitalize};

/// The name of what a call calls, if that is a global or is offered by a library itself. A member of
/// a result, as in `$(x).each`, is neither, and a client's `extend` is no utility.
pub fn function_name<'c>(call: &Call<'c>) -> Option<&'c str> {
    let callee = call.callee.as_external()?;
    let is_of_result = callee.owner().is_some_and(|it| it.from.is_some() && it.name() != Some("_"));
    let is_of_library =
        matches!(callee.root_name(), "_" | "$" | "jQuery" | "jquery" | "Vue" | "React")
            || callee.package().is_some_and(|it| !it.contains("axios") && it != "ky")
            || callee.from.is_none();
    callee.name().filter(|_| is_of_library && !is_of_result)
}

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub fn utility(&mut self, call: &Call) -> Option<Value> {
        let name = function_name(call)?;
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
            "isArray" => first.type_name().map(|_| first.is_array()).into(),
            "sortBy" | "orderBy" | "uniq" | "compact" | "castArray" if first.is_array() => {
                first.clone()
            }
            "castArray" if first.type_name().is_some() => self.array(vec![first.clone()]),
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
            "keys" | "values" | "entries" | "fromEntries" => self.object_function(name, call)?,
            "toPairs" => self.object_function("entries", call)?,
            "fromPairs" => self.object_function("fromEntries", call)?,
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
                self.joined(pieces)
            }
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
                let slashes = self.new_regex(pattern, true);
                self.each(first, |this, text| {
                    this.replace(text, &slashes, &"".into(), true).unwrap_or_default()
                })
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
        if self.known_keys(call.argument(0)).1 {
            object.leave_open();
        }
        entries.into_iter().for_each(|(key, value)| object.define(key, value));
        Some(Value::Object(object))
    }
}
