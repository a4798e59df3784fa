//! The state of Vue and React: refs, reactive objects and hooks.

use crate::extract::interpret::{Call, Domain, Evaluator, Native, Place, Value};

/// The tag of a Vue ref, which templates and components read without `.value`.
pub const REF: &str = "ref";

/// How deep into an object its first values are taken for placeholders.
const STATE_DEPTH: u32 = 3;

impl<D: Domain> Evaluator<'_, D> {
    pub fn reactive(&mut self, name: &str, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        Some(match name {
            "ref" | "shallowRef" => {
                let value = as_state(first);
                self.new_ref(value, call.site)
            }
            "toRef" if call.arguments.len() > 1 => {
                let value = self.index(first, call.argument(1));
                self.new_ref(value, None)
            }
            "computed" => {
                let function =
                    if first.is_function() { first.clone() } else { self.member(first, "get") };
                let getter = self.getter(function);
                self.new_ref(getter, call.site)
            }
            "reactive" | "shallowReactive" | "observable" => as_state(first),
            "readonly" | "shallowReadonly" | "markRaw" | "toRaw" => first.clone(),
            "toValue" if first.is_function() => self.call(first, &[]),
            "unref" | "toValue" => self.unref(first),
            "isRef" => first
                .type_name()
                .map(|_| first.as_object().is_some_and(|it| it.native(REF).is_some()))
                .into(),
            "toRefs" if first.as_object().is_some() => {
                let entries = self.entries(first).into_iter();
                let refs: Vec<_> =
                    entries.map(|(key, value)| (key, self.new_ref(value, None))).collect();
                self.object(refs)
            }
            "useMemo" => self.call(first, &[]),
            "useRef" => {
                let holder = self.new_object(call.site, None);
                holder.define("current", as_state(first));
                Value::Object(holder)
            }
            "useState"
                if matches!(
                    call.callee.as_external()?.root_name(),
                    "react" | "React" | "preact/hooks"
                ) =>
            {
                let initial =
                    if first.is_function() { self.call(first, &[]) } else { first.clone() };
                let is_service = |it: &Value| {
                    it.as_external().is_some()
                        || it.as_object().is_some_and(|it| it.prototype().is_some())
                };
                let state = match initial {
                    service if is_service(&service) => service,
                    path if path.has_slash() => path.or_anything(),
                    _ => Value::Unknown,
                };
                self.array(vec![state, Value::Unknown])
            }
            _ => return None,
        })
    }

    fn new_ref(&mut self, value: Value, place: Option<Place>) -> Value {
        let holder =
            self.new_native(Native { tag: REF, parts: Vec::new(), is_function: false }, place);
        holder.define("value", value);
        Value::Object(holder)
    }

    pub fn unref(&mut self, value: &Value) -> Value {
        match value.as_object() {
            Some(object) if object.native(REF).is_some() => self.member(value, "value"),
            _ => value.clone(),
        }
    }
}

/// A first value as state that the user changes: blanks, flags and numbers are placeholders, and a
/// word is a guess.
pub fn as_state(value: &Value) -> Value {
    loosen(value, STATE_DEPTH)
}

fn loosen(value: &Value, depth: u32) -> Value {
    match value {
        Value::Object(object)
            if depth > 0 && !object.is_function() && object.prototype().is_none() =>
        {
            object.leave_open();
            object
                .own_entries()
                .into_iter()
                .for_each(|(key, it)| object.define(key, loosen(&it, depth - 1)));
            value.clone()
        }
        Value::String(text) if text.is_empty() => Value::Unknown,
        // The user may change text through an input, but is seldom offered a path to edit.
        Value::String(text) if !text.contains('/') => value.clone().or_anything(),
        Value::Undefined | Value::Null | Value::Bool(_) | Value::Number(_) => Value::Unknown,
        _ => value.clone(),
    }
}
