//! Variables and objects: all that code can change, and so all that a branch has to undo.

use std::{cell::RefCell, mem, rc::Rc};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;

use super::{Array, Class, Interpreter, Key, Link, Links, Location, Value};

/// The variables of a call, or the properties of an object.
#[derive(Clone)]
pub struct Slots<'a> {
    /// Rises with the time of creation.
    pub serial: u32,
    /// It counts as older than every branch, as a class does whenever it comes to be loaded.
    is_ancient: bool,
    contents: Rc<RefCell<Contents<'a>>>,
}

#[derive(Default)]
struct Contents<'a> {
    values: IndexMap<SmolStr, Value<'a>, FxBuildHasher>,
    links: Option<Links<'a>>,
    /// The slots that something refers to.
    shared: FxHashSet<SmolStr>,
}

/// Storage that is older than every branch.
impl Default for Slots<'_> {
    fn default() -> Self {
        Self::new(0).made_ancient()
    }
}

impl<'a> Slots<'a> {
    pub fn new(serial: u32) -> Self {
        Self { serial, is_ancient: false, contents: Rc::default() }
    }

    pub fn made_ancient(self) -> Self {
        Self { is_ancient: true, ..self }
    }

    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        self.contents.borrow().values.get(name).cloned()
    }

    /// Sets a value for good, whichever branch is running. Returns the one before.
    pub fn set(&self, name: &str, value: Value<'a>) -> Option<Value<'a>> {
        self.contents.borrow_mut().values.insert(name.into(), value)
    }

    pub fn remove(&self, name: &str) -> Option<Value<'a>> {
        self.contents.borrow_mut().values.swap_remove(name)
    }

    /// What a slot holds that was never set by its name: null, unless an unknown one was set.
    pub fn unnamed(&self) -> Value<'a> {
        self.get(&Value::UNKNOWN.text()).map_or(Value::Null, |_| Value::UNKNOWN)
    }

    pub(super) fn link(&self, name: &str) -> Option<Rc<Link<'a>>> {
        self.contents.borrow().links.as_ref()?.get(name).cloned()
    }

    pub(super) fn links(&self) -> Links<'a> {
        self.contents.borrow_mut().links.get_or_insert_default().clone()
    }

    pub(super) fn set_link(&self, name: &str, link: Link<'a>) {
        let mut contents = self.contents.borrow_mut();
        Rc::make_mut(contents.links.get_or_insert_default()).insert(name.into(), Rc::new(link));
    }

    pub fn share(&self, name: &str) {
        self.contents.borrow_mut().shared.insert(name.into());
    }

    pub fn is_shared(&self, name: &str) -> bool {
        self.contents.borrow().shared.contains(name)
    }

    pub fn count(&self) -> usize {
        self.contents.borrow().values.len()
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
        self.contents
            .borrow()
            .values
            .iter()
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    pub fn to_array(&self) -> Array<'a> {
        self.entries().into_iter().map(|(name, value)| (name.as_str().into(), value)).collect()
    }

    pub fn clear(&self) {
        self.contents.take();
    }
}

pub struct Object<'a> {
    /// `None` for a `stdClass` and for the parts of the router.
    pub class: Option<Rc<Class<'a>>>,
    pub kind: Kind,
    pub slots: Slots<'a>,
}

impl Object<'_> {
    /// Whether it is a `stdClass`: properties, and nothing else.
    pub fn is_bare(&self) -> bool {
        self.kind == Kind::Plain && self.class.as_ref().is_none_or(|class| class.name == "stdClass")
    }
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
        self.remember(slots, name, before);
    }

    /// Runs code, and lists the slots from before it that it wrote.
    pub(super) fn recording<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<Location<'a>>) {
        let outer_serial = mem::replace(&mut self.branch_serial, self.serial);
        let outer_journal = mem::take(&mut self.journal);
        let result = run(self);
        self.branch_serial = outer_serial;
        let mut written = Vec::new();
        for ((_, name), (slots, before)) in mem::replace(&mut self.journal, outer_journal) {
            self.remember(&slots, &name, before);
            written.push(Location::of(&slots, &name));
        }
        (result, written)
    }

    fn remember(&mut self, slots: &Slots<'a>, name: &str, before: Option<Value<'a>>) {
        if self.branch_serial > 0 && (slots.is_ancient || slots.serial <= self.branch_serial) {
            self.journal
                .entry((slots.serial, name.into()))
                .or_insert_with(|| (slots.clone(), before));
        }
    }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        self.cyclic_slots.iter().chain([&self.files.lasting]).for_each(Slots::clear);
    }
}
