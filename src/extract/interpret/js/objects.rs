//! What objects and functions have built in.

use std::rc::Rc;

use super::{CONTEXT, Js, PROXY, REGEX};
use crate::extract::{
    interpret::{Call, Domain, Evaluator, Object, Place, Root, Value},
    lang::script::{FunctionId, Node},
    workspace::FileId,
};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn builtin_method(&mut self, object: &Value, call: &Call) -> Option<Value> {
        let name = call.name?;
        let own = object.as_object();
        if own.is_some_and(|it| it.own(name).is_some()) {
            return None;
        }
        let is_callable = object.is_function() || matches!(object, Value::External(_));
        // `Array.prototype.slice.call(arguments)`.
        let is_slice = object.external_name() == Some("slice");
        let rest = call.arguments.get(1..).unwrap_or_default();
        let this = Some(call.argument(0)).filter(|this| !this.is_nullish());
        match (name, own) {
            ("bind", _) if is_callable && !call.argument(0).is_text() => {
                Some(self.bind(object.clone(), this.cloned(), rest.to_vec()))
            }
            ("call", _) if is_slice && call.argument(0).is_array() => Some(self.array_method(
                call.argument(0).as_object()?,
                "slice",
                &Call { arguments: rest, ..*call },
            )),
            ("call", _) if is_callable => {
                Some(self.invoke(&Call { this, name: None, arguments: rest, ..*call }))
            }
            ("apply", _) if is_callable => {
                let (mut arguments, open) = self.known_items(call.argument(1));
                arguments.extend(open.then_some(Value::Unknown));
                Some(self.invoke(&Call { this, name: None, arguments: &arguments, ..*call }))
            }
            ("then" | "catch" | "finally", _) if object.type_name().is_some() => {
                let callback =
                    |this: &mut Self| this.call(call.argument(0), std::slice::from_ref(object));
                Some(if name == "then" { callback(self) } else { object.clone() })
            }
            (_, Some(array)) if array.is_array() => Some(self.array_method(array, name, call)),
            ("keys", Some(modules)) if modules.native(CONTEXT).is_some() => {
                let keys = self.known_keys(object).0;
                Some(self.array(keys))
            }
            (_, Some(regex)) if regex.native(REGEX).is_some() => {
                Some(self.regex_method(object, name, call.argument(0)))
            }
            ("hasOwnProperty", Some(own)) => {
                Some(own.own(call.argument(0).as_str()?).map(|_| true).into())
            }
            _ if object.is_text() => Some(self.string_method(object, name, call)),
            _ => None,
        }
    }

    pub(super) fn builtin_member(
        &mut self,
        object: &Rc<Object>,
        name: &str,
        receiver: &Value,
    ) -> Option<Value> {
        if let Some([target, handler]) = object.native(PROXY) {
            let trap = self.member(handler, "get");
            return Some(if trap.is_function() {
                self.call_with(
                    &trap,
                    Some(handler),
                    &[target.clone(), name.into(), receiver.clone()],
                )
            } else {
                self.member(target, name)
            });
        }
        match name {
            "slice" if object.is_array() => Some(self.external(Root::Global(name.into()))),
            "length" => self.length(object).map(|length| Value::Number(length as i32)),
            "prototype" if object.is_from_open_scope().is_some() => {
                let prototype = Value::Object(self.new_object(object.place, None));
                object.define(name, prototype.clone());
                Some(prototype)
            }
            _ => None,
        }
    }

    /// The functions of `Object` that list members, or make an object from such a list.
    pub fn object_function(&mut self, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        Some(match name {
            "keys" => {
                let (keys, open) = self.known_keys(first);
                self.array_at(None, keys, open)
            }
            "values" | "entries" => {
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
            "fromEntries" => {
                let (pairs, open) = self.known_items(first);
                let object = self.new_object(call.site, None);
                if open {
                    object.leave_open();
                }
                for pair in pairs {
                    match self.member(&pair, "0").as_key() {
                        Some(key) => object.define(key, self.member(&pair, "1")),
                        None => object.leave_open(),
                    }
                }
                Value::Object(object)
            }
            _ => return None,
        })
    }

    /// `Object.assign(...objects)`.
    pub fn merge(&mut self, objects: &[Value], site: Place) -> Option<Value> {
        let (target, sources) = objects.split_first()?;
        // Merged into something unknown, the sources are still what the result is known to hold.
        let target = match target {
            Value::Unknown | Value::Undefined => {
                let stand_in = self.new_object(Some(site), None);
                stand_in.leave_open();
                Value::Object(stand_in)
            }
            known => known.clone(),
        };
        for source in sources {
            if let (Some(target), true) = (target.as_object(), self.known_keys(source).1) {
                target.leave_open();
            }
            for (key, value) in self.entries(source) {
                // An alternative of the source that lacks the member leaves the target's.
                let is_partial = source.alternatives().any(|it| it.own(&key).is_none())
                    && matches!(source, Value::Either(_));
                let old = target.own(&key).filter(|_| is_partial);
                let value = self.each(&value, |_, it| {
                    old.as_ref().filter(|_| it.is_nullish()).unwrap_or(it).clone()
                });
                self.assign(&target, &key, value, site);
            }
        }
        Some(target)
    }

    /// `this` in a function that is bound, assigned to a member, or named as a constructor.
    pub(super) fn implied_this(&mut self, file: FileId, function: FunctionId) -> Option<Value> {
        let script = self.scripts.get(file)?;
        let parent = self.parent(file, script[function].node)?;
        match script[parent] {
            Node::Member { name, .. } if &script[name] == "bind" => {
                let this = *script.call(self.parent(file, parent)?)?.arguments.first()?;
                Some(self.evaluate(file, this))
            }
            Node::Assign { target, .. } if let Some(object) = script.object_of(target) => {
                Some(match script[object] {
                    Node::Member { object: class, name } if &script[name] == "prototype" => {
                        let class = self.evaluate(file, class);
                        self.open_instance(&class)
                    }
                    _ => self.evaluate(file, object),
                })
            }
            _ => script.function_name(function)?.starts_with(char::is_uppercase).then(|| {
                let place = Place { file, node: script[function].node };
                Value::Object(self.new_object(Some(place), Some(Value::Unknown)))
            }),
        }
    }
}
