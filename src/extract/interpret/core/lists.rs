//! Arrays, whose items may be known only in part.

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use super::{Domain, Evaluator, Object, Place, Value, object::Kind, state::Location};

/// A longer array is cut off, and open.
pub const MAX_ITEMS: usize = 50_000;
/// The longest array that has variants.
const MAX_VARIED_ITEMS: usize = 12;
/// The member that holds them. No code can spell it.
const VARIANTS: &str = "\0variants";

/// Where an index lies in a sequence of this length. A negative one counts from the end.
pub fn offset(index: i32, length: usize) -> usize {
    let distance = index.unsigned_abs() as usize;
    if index < 0 { length.saturating_sub(distance) } else { distance.min(length) }
}

impl<D: Domain> Evaluator<'_, D> {
    pub fn array(&mut self, items: Vec<Value>) -> Value {
        self.array_at(None, items, false)
    }

    /// An `open` array may have further items.
    pub fn array_at(&mut self, at: Option<Place>, mut items: Vec<Value>, open: bool) -> Value {
        let open = open || items.len() > MAX_ITEMS;
        items.truncate(MAX_ITEMS);
        self.spend(items.len() / 16);
        let array = self.allocate(Kind::Array(RefCell::new(items)), at, None);
        array.open.set(open);
        Value::Object(array)
    }

    /// The known items of an array, or of each array that the value may be.
    pub fn items(&mut self, value: &Value) -> Vec<Value> {
        self.known_items(value).0
    }

    /// A text alone, or else the known items of an array.
    pub fn one_or_many(&mut self, value: &Value) -> Vec<Value> {
        if value.is_text() { vec![value.clone()] } else { self.items(value) }
    }

    /// The items, and whether there may be more.
    pub fn known_items(&mut self, value: &Value) -> (Vec<Value>, bool) {
        let (mut all, mut open) = (Vec::new(), false);
        for value in value.alternatives().filter(|value| !value.is_nullish()) {
            match value.as_object().map(|object| (object, &object.kind)) {
                Some((array, Kind::Array(items))) => {
                    open |= !all.is_empty() || self.may_have_more(array);
                    all.extend(items.borrow().iter().take(MAX_ITEMS - all.len()).cloned());
                }
                _ => open = true,
            }
        }
        self.spend(all.len() / 16);
        (all, open)
    }

    /// The arrays, each known in full, of which a short array is one. It has several when a condition
    /// decides on an item, as on the last segment of a path.
    pub fn variants(&mut self, array: &Rc<Object>) -> Option<Value> {
        if array.has_variants.get() && array.born >= self.run.since {
            return array.own(VARIANTS);
        }
        self.length(array).filter(|&length| length <= MAX_VARIED_ITEMS)?;
        let items = self.items(&Value::Object(array.clone()));
        Some(self.array(items))
    }

    /// Gives an open array new variants. It has those from `before` where this code does not run.
    pub fn vary(&mut self, array: &Rc<Object>, before: Value, after: Value) {
        if array.own(VARIANTS).is_none() {
            array.define(VARIANTS, before);
        }
        let index = array.properties.borrow_mut().position_for(VARIANTS.into());
        self.write(Location::Member(array.clone(), index), after);
        array.has_variants.set(true);
    }

    /// How many items an array has, if that is known.
    pub fn length(&self, array: &Object) -> Option<usize> {
        (array.is_array() && !self.may_have_more(array)).then(|| array.len())
    }

    /// An array that was left empty is there to be filled.
    pub fn may_have_more(&self, array: &Object) -> bool {
        let is_empty = matches!(&array.kind, Kind::Array(items) if items.borrow().is_empty());
        array.is_open() || (is_empty && array.born < self.run.since)
    }

    /// The items of an array, and whether a change to them is sure to happen. It is never undone.
    pub fn items_in_place<'a>(&self, array: &'a Object) -> Option<(RefMut<'a, Vec<Value>>, bool)> {
        let Kind::Array(items) = &array.kind else { return None };
        Some((items.borrow_mut(), array.born >= self.run.journal.barrier))
    }

    /// The items of an array, to change in place, and whether any may be added. Such a change is
    /// never undone, so one that may not happen leaves the array open.
    pub fn items_to_change<'a>(&self, array: &'a Object) -> Option<(RefMut<'a, Vec<Value>>, bool)> {
        let (items, is_certain) = self.items_in_place(array)?;
        if !is_certain {
            array.leave_open();
        }
        let may_grow = items.len() < MAX_ITEMS && (is_certain || self.run.lasting);
        Some((items, may_grow))
    }
}
