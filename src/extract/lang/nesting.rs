//! Bounds the recursion over a syntax tree, and tells long code from deep code.

/// The most links of chains around one place.
pub const MAX_LINKS: u32 = 48_000;

/// One level of a tree. A chain makes the tree as deep as it is long, though the code reads as flat.
#[derive(Clone, Copy)]
pub enum Level {
    /// An operator, a member or a call.
    Link,
    /// An `else if` or a `case`. It takes the stack of two links.
    Branch,
    Nested,
}

/// How deep a walk is that may enter `MAX_NESTING` levels, or [`MAX_LINKS`] links, or a share of each.
#[derive(Clone, Copy, Default)]
pub struct Nesting<const MAX_NESTING: u32>(u32);

impl<const MAX_NESTING: u32> Nesting<MAX_NESTING> {
    /// `None` past the limit.
    pub fn deeper(self, level: Level) -> Option<Self> {
        let links = match level {
            Level::Link => 1,
            Level::Branch => 2,
            Level::Nested => MAX_LINKS / MAX_NESTING,
        };
        Some(Self(self.0 + links)).filter(|it| it.0 <= MAX_LINKS)
    }

    pub fn is_top(self) -> bool {
        self.0 == 0
    }
}
