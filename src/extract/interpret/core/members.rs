//! Reads and writes members.

use std::rc::Rc;

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    Conventions, Dialect, Domain, Evaluator, Object, Part, Place, Step, Value,
    object::Kind,
    state::{Location, any_written},
    value::MAX_CHOICES,
};

impl<D: Domain> Evaluator<'_, D> {
    pub fn member(&mut self, object: &Value, name: &str) -> Value {
        match object {
            Value::Object(own) => self.member_for(own, name, object),
            Value::Module(file) => self.export(*file, name),
            Value::Either(_) => self.each(object, |this, object| match object {
                Value::Undefined | Value::Null => Value::Undefined,
                object => this.member(object, name),
            }),
            Value::External(external) => D::member(self, object, name)
                .or_else(|| D::Dialect::member(self, object, name, object))
                .unwrap_or_else(|| external.member(name)),
            Value::Unknown => D::member(self, object, name).unwrap_or_default(),
            _ => D::Dialect::member(self, object, name, object).unwrap_or(Value::Undefined),
        }
    }

    /// A member of `object` or of its prototypes. Getters run on `receiver`.
    pub fn member_for(&mut self, object: &Rc<Object>, name: &str, receiver: &Value) -> Value {
        let (mut holder, mut open) = (object, false);
        let slot = loop {
            let slot =
                holder.properties.borrow().get(name).filter(|it| it.value.is_some()).cloned();
            open |= holder.is_open();
            match (slot, &holder.prototype) {
                (Some(slot), _) => break slot,
                (None, Some(Value::Object(prototype))) => holder = prototype,
                (None, Some(other)) if !matches!(other, Value::Null) => {
                    let written = self.member_writes(object, name);
                    return if written.is_empty() {
                        self.member(other, name)
                    } else {
                        Value::any_of(written)
                    };
                }
                (None, _) => return self.missing_member(object, name, receiver, open),
            }
        };
        match slot.value.unwrap_or_default() {
            Value::Object(ref getter) if let Kind::Getter(function) = &getter.kind => {
                self.call_with(function, Some(receiver), &[])
            }
            Value::Object(ref field) if let Kind::Deferred(function) = &field.kind => {
                // A field that depends on itself is unknown.
                holder.define(name, Value::Unknown);
                let class = Value::Object(holder.clone());
                holder.define(name, self.apart(|this| this.call_with(function, Some(&class), &[])));
                self.member_for(object, name, receiver)
            }
            value if slot.written >= self.run.since || value.is_function() => value,
            value => {
                let written = self.member_writes(object, name);
                let value = if written.is_empty() {
                    value
                } else {
                    any_written([vec![value], written].concat())
                };
                D::Conventions::overwritten(self, object, name, value)
            }
        }
    }

    fn missing_member(
        &mut self,
        object: &Rc<Object>,
        name: &str,
        receiver: &Value,
        open: bool,
    ) -> Value {
        if let Some(value) =
            D::Dialect::member(self, &Value::Object(object.clone()), name, receiver)
        {
            return value;
        }
        if let Kind::Array(items) = &object.kind {
            let item =
                name.parse::<usize>().ok().and_then(|index| items.borrow().get(index).cloned());
            return match (item, self.may_have_more(object)) {
                (Some(item), true) => item.or_anything(),
                (None, true) => Value::Unknown,
                (item, false) => item.unwrap_or(Value::Undefined),
            };
        }
        let written = if object.born < self.run.since {
            self.member_writes(object, name)
        } else {
            Vec::new()
        };
        match D::member(self, receiver, name) {
            Some(value) => value,
            None if !written.is_empty() => {
                Value::any_of(written.into_iter().chain([Value::Undefined]))
            }
            None if open => Value::Unknown,
            None => Value::Undefined,
        }
    }

    /// `object[key]`. An unknown key selects any member of a small table.
    pub fn index(&mut self, object: &Value, key: &Value) -> Value {
        self.each(key, |this, key| match (key.as_key(), object) {
            (Some(key), Value::String(text)) if let Ok(index) = key.parse() => text
                .chars()
                .nth(index)
                .map_or(Value::Undefined, |it| it.to_string().as_str().into()),
            (Some(key), Value::Text(parts)) => match &parts[0] {
                Part::Literal(start) if key == "0" => {
                    this.index(&Value::String(start.clone()), &Value::Number(0))
                }
                _ => Value::Unknown,
            },
            (Some(_), Value::Either(_)) => {
                this.each(object, |this, object| this.index(object, key))
            }
            (Some(key), _) => this.member(object, &key),
            (None, Value::External(external)) => external.then(Step::Member(SmolStr::default())),
            (None, Value::Object(table))
                if !table.is_open() && table.prototype.is_none() && table.len() <= MAX_CHOICES =>
            {
                let values: Vec<Value> = this.entries(object).into_iter().map(|it| it.1).collect();
                if values.is_empty() { Value::Unknown } else { Value::any_of(values).or_no_row() }
            }
            _ => Value::Unknown,
        })
    }

    /// The own members of an object, array or module, getters evaluated.
    pub fn entries(&mut self, value: &Value) -> Vec<(SmolStr, Value)> {
        let keys = self.known_keys(value).0;
        let keys = keys.iter().filter_map(Value::as_key);
        keys.map(|key| (key.clone(), self.member(value, &key))).collect()
    }

    /// The keys of a value, and whether there may be more.
    pub fn known_keys(&mut self, value: &Value) -> (Vec<Value>, bool) {
        let mut keys: Vec<SmolStr> = Vec::new();
        let mut open = false;
        for value in value.alternatives() {
            let earlier = keys.len();
            match value {
                Value::Object(object) if object.is_array() => {
                    keys.extend((0..object.len()).map(|index| index.to_string().into()));
                    open |= self.may_have_more(object);
                }
                Value::Object(object) => {
                    keys.extend(object.own_entries().into_iter().map(|(key, _)| key));
                    open |= object.is_open();
                }
                Value::Module(file) => keys.extend(D::Dialect::export_names(self, *file)),
                Value::Unknown | Value::External(_) => open = true,
                _ => {}
            }
            if earlier > 0 {
                keys = keys.into_iter().unique().collect();
            }
        }
        self.spend(keys.len());
        (keys.into_iter().map(Value::String).collect(), open)
    }

    /// `{ ...source }`, into an object that is still being built.
    pub fn copy_members(&mut self, target: &Rc<Object>, source: &Value) {
        self.copy_members_except(target, source, &[]);
    }

    pub(super) fn copy_members_except(
        &mut self,
        target: &Rc<Object>,
        source: &Value,
        taken: &[SmolStr],
    ) {
        let (keys, open) = self.known_keys(source);
        target.open.set(target.is_open() || open);
        for key in keys.iter().filter_map(Value::as_key).filter(|key| !taken.contains(key)) {
            let value = self.each(source, |this, source| match this.member(source, &key) {
                Value::Undefined if source.own(&key).is_none() => {
                    target.own(&key).unwrap_or(Value::Undefined)
                }
                value => value,
            });
            target.define(key, value);
        }
    }

    /// An own member, if the current run has set it.
    pub fn set_in_run(&self, object: &Object, name: &str) -> Option<Value> {
        object
            .properties
            .borrow()
            .get(name)
            .filter(|it| it.written >= self.run.since)?
            .value
            .clone()
    }

    /// `object[name] = value`.
    pub fn assign(&mut self, object: &Value, name: &str, value: Value, target: Place) {
        for object in object.alternatives() {
            match object {
                Value::Object(object) if object.is_array() => object.leave_open(),
                Value::Object(object) => {
                    let index = object.properties.borrow_mut().position_for(name.into());
                    self.write(Location::Member(object.clone(), index), value.clone());
                }
                Value::Module(_) => D::Dialect::assign(self, object, name, &value, target),
                Value::External(_) | Value::Unknown => {
                    D::assign(self, object, name, &value, target)
                        .unwrap_or_else(|| D::Dialect::assign(self, object, name, &value, target));
                }
                _ => {}
            }
        }
    }
}
