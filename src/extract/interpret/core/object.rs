//! Objects, and the arrays, functions and classes that are kinds of them.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use smol_str::SmolStr;

use super::{
    Code, Domain, Evaluator, Place, Value, properties::Properties, scopes::Scope, state::Slot,
};
use crate::extract::lang::script::FunctionId;

#[derive(Default)]
pub struct Object {
    /// The literal, function or class that made it, or the call that did.
    pub place: Option<Place>,
    pub(super) kind: Kind,
    pub(super) born: u32,
    pub(super) properties: RefCell<Properties>,
    pub(super) prototype: Option<Value>,
    /// It may have members or items besides the known ones.
    pub(super) open: Cell<bool>,
    /// It is an open array, and all that it may be is known. See [`Evaluator::variants`].
    pub(super) has_variants: Cell<bool>,
}

#[derive(Default)]
pub(super) enum Kind {
    #[default]
    Plain,
    Array(RefCell<Vec<Value>>),
    Function(Closure),
    /// Its `place` is the class; its prototype is the parent class.
    Class(Rc<Scope>),
    Bound(Box<Bound>),
    /// As the value of a member: the function that computes it.
    Getter(Value),
    /// The same for a static field, which is computed once.
    Deferred(Value),
    Native(Box<Native>),
    /// A function that returns this value.
    Constant(Value),
}

pub(super) struct Closure {
    pub function: FunctionId,
    pub scope: Rc<Scope>,
    /// What `super` means in it.
    pub parent_class: Option<Rc<Value>>,
}

pub(super) struct Bound {
    pub target: Value,
    pub this: Option<Value>,
    pub arguments: Vec<Value>,
}

/// An object whose meaning a dialect or a domain knows, such as a regular expression.
pub struct Native {
    pub tag: &'static str,
    /// What it was made from, which code cannot read.
    pub parts: Vec<Value>,
    pub is_function: bool,
}

/// A [`Native`] that is no function.
pub fn native(
    evaluator: &mut Evaluator<impl Domain>,
    tag: &'static str,
    parts: Vec<Value>,
    at: Option<Place>,
) -> Value {
    Value::Object(evaluator.new_native(Native { tag, parts, is_function: false }, at))
}

/// What a value was made from, if it is a native object with this tag.
pub fn parts<'v>(value: &'v Value, tag: &str) -> Option<&'v [Value]> {
    value.as_object()?.native(tag)
}

impl Object {
    /// The code of a function written in the tree, also when it was bound.
    pub fn function(&self) -> Option<Code> {
        match &self.kind {
            Kind::Function(closure) => Some((closure.scope.file, closure.function)),
            Kind::Bound(bound) => bound.target.function(),
            _ => None,
        }
    }

    pub fn is_function(&self) -> bool {
        match &self.kind {
            Kind::Function(_) | Kind::Bound(_) | Kind::Constant(_) => true,
            Kind::Native(native) => native.is_function,
            _ => false,
        }
    }

    /// For a plain function: whether it was made at the top level or out of context, not by a call.
    pub fn is_from_open_scope(&self) -> Option<bool> {
        let Kind::Function(closure) = &self.kind else { return None };
        Some(closure.scope.outwards().all(|scope| scope.arguments.is_none()))
    }

    pub fn has_methods(&self) -> bool {
        let properties = self.properties.borrow();
        properties
            .entries()
            .iter()
            .any(|(_, slot)| slot.value.as_ref().is_some_and(Value::is_function))
    }

    /// What it was made from, if it is a [`Native`] with this tag.
    pub fn native(&self, tag: &str) -> Option<&[Value]> {
        match &self.kind {
            Kind::Native(native) if native.tag == tag => Some(&native.parts),
            _ => None,
        }
    }

    /// Whether it is no array, function, class or native object.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind, Kind::Plain)
    }

    /// The number of items, or of own members.
    pub(in crate::extract::interpret) fn len(&self) -> usize {
        match &self.kind {
            Kind::Array(items) => items.borrow().len(),
            _ => self.properties.borrow().entries().len(),
        }
    }

    /// This object, then its prototypes, as far as they are known.
    pub(super) fn lineage(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |link| link.prototype()?.as_object())
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Kind::Array(_))
    }

    pub fn is_class(&self) -> bool {
        matches!(self.kind, Kind::Class(_))
    }

    /// Whether it may have members or items besides the known ones.
    pub fn is_open(&self) -> bool {
        self.open.get()
    }

    /// From now on it may have members or items besides the known ones.
    pub fn leave_open(&self) {
        self.open.set(true);
        self.has_variants.set(false);
    }

    /// The parent of a class, or the prototype of an instance.
    pub fn prototype(&self) -> Option<&Value> {
        self.prototype.as_ref()
    }

    /// An own member as it was last written. No getter is run.
    pub fn own(&self, name: &str) -> Option<Value> {
        self.properties.borrow().get(name)?.value.clone()
    }

    /// The own members as they were last written. No getter is run.
    pub fn own_entries(&self) -> Vec<(SmolStr, Value)> {
        let properties = self.properties.borrow();
        properties
            .entries()
            .iter()
            .filter_map(|(key, slot)| Some((key.clone(), slot.value.clone()?)))
            .collect()
    }

    /// Takes its members, and theirs, to be written before any run. An instance is built when a
    /// run first asks for it, yet other code may have changed it since it was really made.
    pub fn backdate(&self, depth: u32) {
        for slot in self.properties.borrow_mut().slots_mut() {
            slot.written = 0;
        }
        for (_, member) in self.own_entries().iter().filter(|_| depth > 0) {
            member.as_object().inspect(|it| it.backdate(depth - 1));
        }
    }

    /// Sets a member of an object that is still being built.
    pub fn define(&self, name: impl Into<SmolStr>, value: Value) {
        let slot = Slot { value: Some(value), written: self.born };
        let mut properties = self.properties.borrow_mut();
        let position = properties.position_for(name.into());
        *properties.slot_mut(position) = slot;
    }

    /// Drops the members, which frees an object that they refer back to.
    pub fn clear(&self) {
        self.properties.borrow_mut().slots_mut().for_each(|slot| slot.value = None);
    }
}

impl<D: Domain> Evaluator<'_, D> {
    pub(super) fn allocate(
        &mut self,
        kind: Kind,
        place: Option<Place>,
        prototype: Option<Value>,
    ) -> Rc<Object> {
        let (born, properties) = (self.tick(), RefCell::default());
        Rc::new(Object { place, kind, born, properties, prototype, ..Object::default() })
    }

    pub fn new_native(&mut self, native: Native, place: Option<Place>) -> Rc<Object> {
        self.allocate(Kind::Native(Box::new(native)), place, None)
    }

    /// A [`Native`] that can be called.
    pub fn native_function(
        &mut self,
        tag: &'static str,
        parts: Vec<Value>,
        at: Option<Place>,
    ) -> Value {
        Value::Object(self.new_native(Native { tag, parts, is_function: true }, at))
    }

    fn make(&mut self, kind: Kind) -> Value {
        Value::Object(self.allocate(kind, None, None))
    }

    /// An empty object. Assignments in the file of `place` count as writes to it.
    pub fn new_object(&mut self, place: Option<Place>, prototype: Option<Value>) -> Rc<Object> {
        self.allocate(Kind::Plain, place, prototype)
    }

    pub fn object(&mut self, entries: impl IntoIterator<Item = (SmolStr, Value)>) -> Value {
        let object = self.new_object(None, None);
        entries.into_iter().for_each(|(key, value)| object.define(key, value));
        Value::Object(object)
    }

    /// `function.bind(this, ...arguments)`.
    pub fn bind(&mut self, function: Value, this: Option<Value>, arguments: Vec<Value>) -> Value {
        self.make(Kind::Bound(Box::new(Bound { target: function, this, arguments })))
    }

    /// As the value of a member, this calls `function` on each read.
    pub fn getter(&mut self, function: Value) -> Value {
        self.make(Kind::Getter(function))
    }

    pub(super) fn deferred(&mut self, function: Value) -> Value {
        self.make(Kind::Deferred(function))
    }

    /// A function that returns `value`.
    pub fn constant(&mut self, value: Value) -> Value {
        self.make(Kind::Constant(value))
    }
}
