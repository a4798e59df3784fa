//! The one way to say which stages of extraction a question needs. Fewer are quicker.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::lang::{Depth, Wanted};
use crate::facts::List;

/// A set of stages. Each constant is one stage, with those that it builds on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs(u16);

impl Needs {
    pub const NONE: Self = Self(0);
    /// The backends. With a graph, also `route` and `middleware` edges.
    pub const ROUTES: Self = Self(1);
    /// The requests of the frontends, paired with routes. With a graph, also `http` edges.
    pub const CALLS: Self = Self(1 << 1 | Self::ROUTES.0);
    /// Any graph.
    pub const GRAPH: Self = Self(1 << 2);
    /// The graph's dependencies, and nothing else of it.
    pub const DEPENDENCIES: Self = Self(1 << 5 | Self::GRAPH.0);
    /// The symbols outside functions, with `import` and `require` edges.
    pub const OUTLINES: Self = Self(1 << 6 | Self::GRAPH.0);
    /// The same with all symbols.
    pub const IMPORTS: Self = Self(1 << 7 | Self::OUTLINES.0);
    /// The other edges that names give.
    pub const REFERENCES: Self = Self(1 << 3 | Self::IMPORTS.0 | Self::DEPENDENCIES.0);
    /// `render` and `navigate` edges, and the calls that Vue resolves.
    pub const COMPONENTS: Self = Self(1 << 4 | Self::REFERENCES.0);
    pub const ALL: Self = Self(Self::CALLS.0 | Self::COMPONENTS.0);
    /// The uses whose declaration is not known. An index always has them; the facts never do.
    pub const UNRESOLVED: Self = Self(1 << 8 | Self::REFERENCES.0);

    /// What is behind some lists of the facts.
    pub fn of(lists: &[List]) -> Self {
        lists.iter().fold(Self::NONE, |needs, list| match list {
            List::Routes => needs | Self::ROUTES,
            List::Calls => needs | Self::CALLS,
            List::Dependencies => needs | Self::DEPENDENCIES,
            List::Symbols | List::Edges => Self::ALL,
            _ => needs,
        })
    }

    /// What these take of each file.
    pub fn wanted(self) -> Wanted {
        let scripts = self.includes(Self::CALLS) || self.includes(Self::COMPONENTS);
        let depth = match self {
            _ if (Self::DEPENDENCIES | Self::ROUTES).includes(self) => Depth::Dependencies,
            _ if self.includes(Self::DEPENDENCIES) => Depth::References,
            Self::OUTLINES => Depth::Outline,
            _ => Depth::Declarations,
        };
        Wanted { depth, scripts }
    }

    /// These if `condition` holds, else none.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    pub fn includes(self, other: Self) -> bool {
        self | other == self
    }
}

impl BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
