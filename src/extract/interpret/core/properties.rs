//! The own members of an object, in the order in which they were added.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::state::Slot;

/// Up to this many members are searched in order. Most objects have fewer, and so need no table.
const MAX_UNINDEXED: usize = 24;

#[derive(Default)]
pub(super) struct Properties {
    entries: Vec<(SmolStr, Slot)>,
    /// Boxed, so that an absent table takes one word.
    positions: Option<Box<FxHashMap<SmolStr, usize>>>,
}

impl Properties {
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve_exact(count);
    }

    pub fn entries(&self) -> &[(SmolStr, Slot)] {
        &self.entries
    }

    pub fn get(&self, name: &str) -> Option<&Slot> {
        Some(&self.entries[self.position(name)?].1)
    }

    pub fn slot_mut(&mut self, position: usize) -> &mut Slot {
        &mut self.entries[position].1
    }

    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.entries.iter_mut().map(|(_, slot)| slot)
    }

    /// The position of a member, which is added, empty, if it is not there.
    pub fn position_for(&mut self, name: SmolStr) -> usize {
        if let Some(position) = self.position(&name) {
            return position;
        }
        if self.entries.capacity() == 0 {
            self.reserve(1);
        }
        self.entries.push((name, Slot::default()));
        if self.entries.len() > MAX_UNINDEXED {
            let positions = self.positions.get_or_insert_default();
            let added = self.entries.iter().enumerate().skip(positions.len());
            positions.extend(added.map(|(position, (name, _))| (name.clone(), position)));
        }
        self.entries.len() - 1
    }

    fn position(&self, name: &str) -> Option<usize> {
        match &self.positions {
            Some(positions) => positions.get(name).copied(),
            None => self.entries.iter().position(|(own, _)| own == name),
        }
    }
}
