//! Calls of what comes from outside the tree, and the functions of the host among them.

use super::{
    Call, Domain, Evaluator, External, Place, Value,
    object::{Kind, Proxy},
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

    fn define_property(&mut self, object: &Value, name: &str, descriptor: &Value, site: Place) {
        let value = match self.member(descriptor, "get") {
            getter if getter.is_function() && object.as_object().is_some() => self.getter(getter),
            getter if getter.is_function() => self.call(&getter, &[]),
            _ => self.member(descriptor, "value"),
        };
        self.assign(object, name, value, site);
    }
}
