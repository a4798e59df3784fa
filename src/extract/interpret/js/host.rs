//! The functions that the language and its hosts have built in.

use super::{CONTEXT, Js, PROXY, REGEX};
use crate::extract::interpret::{Call, Domain, Evaluator, External, Native, Part, Place, Value};

/// The names under which lists and libraries offer to call a function for each item.
const ITERATORS: [&str; 4] = ["forEach", "each", "map", "reduce"];

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn builtin_call(&mut self, call: &Call) -> Option<Value> {
        if let Some(object) = call.callee.as_object() {
            if let Some([target, handler]) = object.native(PROXY) {
                return Some(self.call_proxy(target, handler, call));
            }
            if object.native(CONTEXT).is_some() {
                return Some(self.index(call.callee, call.argument(0)));
            }
            return self.collection_call(object, call);
        }
        if call.name.is_some_and(|name| ITERATORS.contains(&name)) {
            self.build_for_unknown_items(call);
        }
        // A member of a result, as in `require('a').context()`, is not built in.
        let callee =
            call.callee.as_external().filter(|it| it.owner().is_none_or(|it| it.from.is_none()))?;
        self.bundler_call(callee, call).or_else(|| self.host_function(callee, callee.name()?, call))
    }

    fn call_proxy(&mut self, target: &Value, handler: &Value, call: &Call) -> Value {
        let trap = self.member(handler, "apply");
        if !trap.is_function() {
            return self.invoke(&Call { callee: target, ..*call });
        }
        let arguments = [target.clone(), Value::Unknown, self.array(call.arguments.to_vec())];
        self.invoke(&Call { callee: &trap, arguments: &arguments, ..*call })
    }

    pub fn new_regex(&mut self, pattern: &str, is_global: bool) -> Value {
        let parts = vec![pattern.into(), Value::Bool(is_global)];
        Value::Object(self.new_native(Native { tag: REGEX, parts, is_function: false }, None))
    }

    fn host_function(&mut self, callee: &External, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        Some(match (callee.root_name(), name) {
            ("Object", "freeze" | "seal")
            | ("Promise", "resolve" | "all")
            | (_, "structuredClone") => first.clone(),
            ("Object", "assign") => self.merge(call.arguments, call.site?)?,
            ("Object", "keys" | "values" | "entries" | "fromEntries") => {
                self.object_function(name, call)?
            }
            ("Object", "create") => Value::Object(self.new_object(call.site, Some(first.clone()))),
            ("Object", "defineProperty") => {
                self.define_property(
                    first,
                    call.argument(1).as_str()?,
                    call.argument(2),
                    call.site?,
                );
                first.clone()
            }
            ("Object", "defineProperties") => {
                for (name, descriptor) in self.entries(call.argument(1)) {
                    self.define_property(first, &name, &descriptor, call.site?);
                }
                first.clone()
            }
            ("Map", "Map") | ("Set", "Set") => self.new_collection(name == "Map", first),
            ("Reflect", "get") => self.index(first, call.argument(1)),
            ("Array", "isArray") => first.type_name().map(|_| first.is_array()).into(),
            ("Array", "from") if call.arguments.len() == 1 => {
                let (items, open) = self.known_items(first);
                self.array_at(None, items, open)
            }
            ("Boolean", "Boolean") => first.truth().into(),
            ("String", "String") if matches!(first, Value::Unknown | Value::External(_)) => {
                first.clone()
            }
            ("String", "String") => self.joined([first.clone()]),
            (_, "encodeURI" | "decodeURI") if first.as_external().is_some() => first.clone(),
            (_, "encodeURI") => {
                unless_any(self, first, |it| !it.is_ascii() || " \"%<>[\\]^`{|}".contains(it))
            }
            (_, "decodeURI" | "decodeURIComponent") => unless_any(self, first, |it| it == '%'),
            (_, "encodeURIComponent") => unless_any(self, first, |it| {
                !it.is_ascii_alphanumeric() && !"-_.!~*'()".contains(it)
            }),
            ("RegExp", "RegExp") => {
                let global = call.argument(1).as_str().is_some_and(|flags| flags.contains('g'));
                self.new_regex(first.as_str()?, global)
            }
            ("Proxy", "Proxy") => {
                let parts = vec![first.clone(), call.argument(1).clone()];
                let proxy = Native { tag: PROXY, parts, is_function: first.is_function() };
                Value::Object(self.new_native(proxy, None))
            }
            ("console" | "Math" | "Date" | "Number" | "parseInt" | "parseFloat", _) => {
                Value::Unknown
            }
            _ => return None,
        })
    }

    fn define_property(&mut self, object: &Value, name: &str, descriptor: &Value, site: Place) {
        let value = match self.member(descriptor, "get") {
            getter if getter.is_function() && object.as_object().is_some() => self.getter(getter),
            getter if getter.is_function() => self.call(&getter, &[]),
            _ => self.member(descriptor, "value"),
        };
        self.assign(object, name, value, site);
    }
}

/// A text as it is, unless a part of it that is known has a character that `changes`.
fn unless_any<D: Domain>(
    evaluator: &mut Evaluator<D>,
    text: &Value,
    changes: fn(char) -> bool,
) -> Value {
    evaluator.each(text, |evaluator, text| {
        let is_changed =
            text.parts(None).any(|part| matches!(part, Part::Literal(it) if it.contains(changes)));
        if is_changed || !(text.is_text() || matches!(text, Value::Number(_))) {
            Value::Unknown
        } else {
            evaluator.joined([text.clone()])
        }
    })
}
