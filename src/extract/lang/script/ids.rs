//! The indexes of a script. They take three bytes and no alignment, as a script is mostly indexes.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct U24([u8; 3]);

impl U24 {
    pub const MAX: usize = (1 << 24) - 1;

    /// Saturates at [`Self::MAX`].
    pub fn new(number: usize) -> Self {
        let [low, middle, high, _] = (number.min(Self::MAX) as u32).to_le_bytes();
        Self([low, middle, high])
    }

    #[inline]
    pub fn get(self) -> usize {
        let [low, middle, high] = self.0;
        u32::from_le_bytes([low, middle, high, 0]) as usize
    }
}

impl Ord for U24 {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl PartialOrd for U24 {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for U24 {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.get().hash(hasher);
    }
}

impl fmt::Debug for U24 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(U24);

        impl $name {
            pub(super) fn new(index: usize) -> Self {
                Self(U24::new(index))
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0.get()
            }
        }
    )*};
}

ids!(
    NodeId,
    BindingId,
    FunctionId,
    /// The place of a variable among those of its function.
    SlotId,
    /// An identifier or string. Within a file, equal texts are equal names.
    Name
);

impl NodeId {
    /// Stands for a part that is left out, and is a [`super::Node::Undefined`].
    pub const NONE: Self = Self(U24([0; 3]));

    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    /// The nodes from this one up to, and without, `end`.
    pub fn until(
        self,
        end: Self,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (self.index()..end.index()).map(Self::new)
    }
}

impl FunctionId {
    /// The code at the top level of a file.
    pub const MODULE: Self = Self(U24([0; 3]));
}

/// A run of nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct List {
    pub(super) start: U24,
    pub(super) len: U24,
}

/// A number that does not force its alignment on every node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[repr(C, packed)]
pub struct Unaligned(pub i32);
