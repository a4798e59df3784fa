//! Variables that stand for other storage: `&`, `use (&$x)`, `static` and `global`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{Args, COPIED_PER_STEP, Interpreter, Key, Slots, Value};

/// A slot, or an element at any depth of the array in it.
#[derive(Clone)]
pub struct Location<'a> {
    pub slots: Slots<'a>,
    pub name: SmolStr,
    pub keys: Vec<Key>,
}

impl<'a> Location<'a> {
    pub fn of(slots: &Slots<'a>, name: &str) -> Self {
        Self { slots: slots.clone(), name: name.into(), keys: Vec::new() }
    }

    pub fn at(mut self, key: Key) -> Self {
        self.keys.push(key);
        self
    }

    pub fn read(&self) -> Value<'a> {
        let whole = self.slots.get(&self.name).unwrap_or_default();
        self.keys.iter().fold(whole, |array, key| array.get(key.clone()))
    }

    pub fn holds(&self, other: &Self) -> bool {
        (self.slots.serial, &self.name) == (other.slots.serial, &other.name)
            && other.keys.starts_with(&self.keys)
    }
}

#[derive(Clone)]
pub enum Link<'a> {
    To(Location<'a>),
    /// It is not known what the variable stands for. Writing it may change any of these.
    Lost(Vec<Location<'a>>),
}

impl<'a> Link<'a> {
    pub fn locations(&self) -> &[Location<'a>] {
        match self {
            Self::To(location) => std::slice::from_ref(location),
            Self::Lost(locations) => locations,
        }
    }
}

/// The variables of a call that stand for other storage than their own slots.
pub type Links<'a> = Rc<FxHashMap<SmolStr, Rc<Link<'a>>>>;

/// A lost reference keeps this many of the places that it may stand for.
const MAX_CANDIDATES: usize = 16;

impl<'a> Interpreter<'a> {
    pub(super) fn variable(&mut self, name: &str) -> Value<'a> {
        let locals = &self.frame.locals;
        match locals.link(name).as_deref() {
            Some(Link::To(location)) => return location.read(),
            Some(Link::Lost(_)) => return Value::UNKNOWN,
            None => {}
        }
        match (locals.get(name), name) {
            (Some(value), _) => value,
            (None, "this") => self.frame.this.clone().unwrap_or(Value::UNKNOWN),
            (None, "_SERVER") => self.call_function("assay_server", Args::default()),
            (None, "_ENV" | "_GET" | "_POST" | "_COOKIE" | "_REQUEST" | "_SESSION") => {
                Value::list([]).with(super::Origin::Default)
            }
            (None, "GLOBALS") => Value::UNKNOWN,
            (None, _) => locals.unnamed(),
        }
    }

    /// Every variable of the running call, with its value.
    pub(super) fn variables(&mut self) -> Vec<(SmolStr, Value<'a>)> {
        let mut variables = self.frame.locals.entries();
        let links = self.frame.locals.links();
        variables.extend(links.keys().map(|name| (name.clone(), self.variable(name))));
        variables
    }

    pub(super) fn storage_of(&self, name: &str) -> Link<'a> {
        match self.frame.locals.link(name) {
            Some(link) => Rc::unwrap_or_clone(link),
            None => Link::To(Location::of(&self.frame.locals, name)),
        }
    }

    pub(super) fn set_variable(&mut self, name: &str, value: Value<'a>) {
        self.store(&self.storage_of(name), value);
    }

    pub(super) fn store(&mut self, target: &Link<'a>, value: Value<'a>) {
        let Link::To(location) = target else {
            return target.locations().iter().for_each(|it| self.replace(it, Some(Value::UNKNOWN)));
        };
        self.lose_links_into(location, Some(location.clone()));
        self.replace(location, Some(value));
    }

    /// Sets a location, or removes an element.
    pub(super) fn replace(&mut self, location: &Location<'a>, value: Option<Value<'a>>) {
        let Location { slots, name, keys } = location;
        if keys.is_empty() {
            return self.write(slots, name, value.unwrap_or_default());
        }
        // Emptying the slot first lets the array change in place.
        let whole = slots.get(name).unwrap_or_default();
        self.write(slots, name, Value::Null);
        let changed = self.replaced(whole, keys, value);
        self.write(slots, name, changed);
    }

    fn replaced(&mut self, whole: Value<'a>, keys: &[Key], value: Option<Value<'a>>) -> Value<'a> {
        let Some((key, rest)) = keys.split_first() else { return value.unwrap_or_default() };
        match (whole.plain(), &value) {
            (Value::Array(array), None) if array.get(key).is_some() => {}
            (_, None) => return whole,
            (Value::Array(_) | Value::Null | Value::Bool(false) | Value::Unknown(_), _) => {}
            _ => return Value::UNKNOWN,
        }
        let mut shared = whole.to_array();
        drop(whole);
        if Rc::strong_count(&shared) > 1 {
            self.charge(shared.len() / COPIED_PER_STEP);
        }
        let array = Rc::make_mut(&mut shared);
        match (rest, value) {
            ([], None) => {
                self.charge(array.len() / COPIED_PER_STEP);
                array.remove(key);
            }
            ([], Some(value)) => array.add(key.clone(), value),
            (_, value) => {
                let inner = array.take(key);
                let inner = self.nested(|this| this.replaced(inner, rest, value));
                array.insert(key.clone(), inner.unwrap_or(Value::UNKNOWN));
            }
        }
        Value::Array(shared)
    }

    /// Makes a variable stand for other storage.
    pub(super) fn bind_variable(&mut self, name: &str, target: Link<'a>) {
        if let Link::To(location) = &target {
            location.slots.share(&location.name);
        }
        self.cyclic_slots.push(self.frame.locals.clone());
        self.frame.locals.set_link(name, target);
    }

    pub(super) fn unset_variable(&mut self, name: &str) {
        let locals = self.frame.locals.clone();
        if locals.link(name).is_none() && !locals.is_shared(name) {
            return self.write(&locals, name, Value::Null);
        }
        // Its old storage lives on for the other references.
        self.serial += 1;
        let fresh = Location::of(&locals, &format_smolstr!("{name} {}", self.serial));
        self.bind_variable(name, Link::To(fresh));
    }

    /// The elements of `array` may have moved or been copied, so references to them are lost.
    pub(super) fn lose_links_into(&mut self, array: &Location<'a>, now_in: Option<Location<'a>>) {
        if !array.slots.is_shared(&array.name) {
            return;
        }
        let links = self.frame.locals.links();
        self.charge(links.len() / COPIED_PER_STEP);
        for (name, link) in links.iter() {
            let Link::To(element) = &**link else { continue };
            if array.holds(element) && (now_in.is_none() || !element.holds(array)) {
                let places = now_in.iter().flat_map(|now_in| [now_in.clone(), array.clone()]);
                self.frame.locals.set_link(name, Link::Lost(places.collect()));
            }
        }
    }

    /// What a branch bound, which may not have run, is lost.
    pub(super) fn lose_links_since(&mut self, before: &Links<'a>) {
        let (locals, now) = (self.frame.locals.clone(), self.frame.locals.links());
        if Rc::ptr_eq(before, &now) {
            return;
        }
        self.charge(now.len());
        for (name, link) in now.iter() {
            let own = Rc::new(Link::To(Location::of(&locals, name)));
            let earlier = before.get(name).unwrap_or(&own);
            if !Rc::ptr_eq(earlier, link) {
                let places = link.locations().iter().chain(earlier.locations());
                locals.set_link(name, Link::Lost(places.take(MAX_CANDIDATES).cloned().collect()));
            }
        }
    }

    pub(super) fn global(&mut self, name: &str) -> Link<'a> {
        self.lasting(&format_smolstr!("global {name}"), |_| Value::UNKNOWN)
    }

    /// Storage that outlives every call, for a `static` or `global` variable.
    pub(super) fn lasting(
        &mut self,
        key: &str,
        first_value: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Link<'a> {
        if self.files.lasting.get(key).is_none() {
            let value = first_value(self);
            self.files.lasting.set(key, value);
        }
        Link::To(Location::of(&self.files.lasting, key))
    }
}
