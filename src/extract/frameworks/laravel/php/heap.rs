//! Variables and objects: all that code can change, and so all that a branch has to undo.

use std::{cell::RefCell, rc::Rc};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{Array, Class, Interpreter, Key, Value};

/// The variables of a call, or the properties of an object.
#[derive(Clone)]
pub struct Slots<'a> {
    /// Rises with the time of creation.
    pub serial: u32,
    /// It counts as older than every branch, as a class does whenever it comes to be loaded.
    is_ancient: bool,
    values: Rc<RefCell<IndexMap<SmolStr, Value<'a>, FxBuildHasher>>>,
}

impl<'a> Slots<'a> {
    pub fn new(serial: u32) -> Self {
        Self { serial, is_ancient: false, values: Rc::default() }
    }

    pub fn made_ancient(self) -> Self {
        Self { is_ancient: true, ..self }
    }

    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.values.borrow().get(name).cloned()
    }

    /// Sets a value for good, whichever branch is running. Returns the one before.
    pub fn set(&self, name: &str, value: Value<'a>) -> Option<Value<'a>> {
        self.values.borrow_mut().insert(name.into(), value)
    }

    pub fn remove(&self, name: &str) -> Option<Value<'a>> {
        self.values.borrow_mut().swap_remove(name)
    }

    pub fn count(&self) -> usize {
        self.values.borrow().len()
    }

    /// The array in a slot, with more elements.
    pub fn extended(
        &self,
        name: &str,
        more: impl IntoIterator<Item = (Key, Value<'a>)>,
    ) -> Value<'a> {
        let mut all = Rc::unwrap_or_clone(self.get(name).unwrap_or_default().to_array());
        all.append(more);
        all.into()
    }

    pub fn entries(&self) -> Vec<(SmolStr, Value<'a>)> {
        self.values.borrow().iter().map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub fn to_array(&self) -> Array<'a> {
        self.entries().into_iter().map(|(name, value)| (name.as_str().into(), value)).collect()
    }

    pub fn clear(&self) {
        self.values.take();
    }
}

pub struct Object<'a> {
    /// `None` for a `stdClass` and for the parts of the router.
    pub class: Option<Rc<Class<'a>>>,
    pub kind: Kind,
    pub slots: Slots<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Router,
    /// What `Route::prefix()` and its like return. Its slots are a group's attributes.
    Registrar,
    /// The index of a registered route.
    Route(usize),
    /// A resource that is not registered yet. Its slots are its options.
    Resource,
}

/// The value that each slot had before the running branch first changed it, by serial and name.
pub type Journal<'a> = IndexMap<(u32, SmolStr), (Slots<'a>, Option<Value<'a>>), FxBuildHasher>;

impl<'a> Interpreter<'a> {
    pub fn new_slots(&mut self) -> Slots<'a> {
        self.serial += 1;
        Slots::new(self.serial)
    }

    pub fn new_object(&mut self, class: Option<Rc<Class<'a>>>, kind: Kind) -> Rc<Object<'a>> {
        let slots = self.new_slots();
        if matches!(kind, Kind::Plain | Kind::Registrar) {
            self.cyclic_slots.push(slots.clone());
        }
        Rc::new(Object { class, kind, slots })
    }

    pub fn object_from(&mut self, kind: Kind, properties: &Array<'a>) -> Value<'a> {
        self.charge(properties.len());
        let object = self.new_object(None, kind);
        for (key, value) in properties.iter() {
            object.slots.set(&key.value().text(), value.as_element());
        }
        Value::Object(object)
    }

    /// Sets a value in a way that the running branch can undo.
    pub fn write(&mut self, slots: &Slots<'a>, name: &str, value: Value<'a>) {
        let before = slots.set(name, value);
        if self.branch_serial > 0 && (slots.is_ancient || slots.serial <= self.branch_serial) {
            self.journal
                .entry((slots.serial, name.into()))
                .or_insert_with(|| (slots.clone(), before));
        }
    }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        self.cyclic_slots.iter().for_each(Slots::clear);
    }
}
