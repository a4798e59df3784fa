//! Names that are bound for the length of a block.

use std::{hash::Hash, ops::Deref};

use rustc_hash::FxHashMap;

/// Reads as a map of what is in scope now.
pub struct Scoped<K, V> {
    bound: FxHashMap<K, V>,
    /// What each binding replaced, to restore when its scope ends.
    shadowed: Vec<(K, Option<V>)>,
}

impl<K: Copy + Eq + Hash, V> Scoped<K, V> {
    pub fn new() -> Self {
        Self { bound: FxHashMap::default(), shadowed: Vec::new() }
    }

    pub fn bind(&mut self, name: K, value: V) {
        self.shadowed.push((name, self.bound.insert(name, value)));
    }

    pub fn hide(&mut self, name: K) {
        self.shadowed.extend(self.bound.remove(&name).map(|outer| (name, Some(outer))));
    }

    /// Grows with each change.
    pub fn mark(&self) -> usize {
        self.shadowed.len()
    }

    pub fn undo_since(&mut self, mark: usize) {
        for (name, outer) in self.shadowed.drain(mark..).rev() {
            match outer {
                Some(outer) => self.bound.insert(name, outer),
                None => self.bound.remove(&name),
            };
        }
    }
}

impl<K, V> Deref for Scoped<K, V> {
    type Target = FxHashMap<K, V>;
    fn deref(&self) -> &Self::Target {
        &self.bound
    }
}
