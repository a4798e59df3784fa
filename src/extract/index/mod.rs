//! What queries read, and how it is kept up to date between runs.
//!
//! The edges that names give are always there, and are linked again where an edit can reach. Those
//! that take a model of a framework are worked out when a question needs them, and hold until a
//! file that they read is edited.

mod packing;
mod stages;
mod tables;
mod update;

use serde::{Deserialize, Serialize};

pub use self::tables::{Symbol, Tables};
pub(super) use self::update::update;
use super::{cache::Bytes, graph::Graph, workspace::Workspace};

/// [`Tables`] in their stored form. A graph takes longer to decode than any query takes to answer.
pub struct Index(pub(super) Bytes);

impl Index {
    pub fn tables<'a>(&'a self, workspace: &'a Workspace) -> Tables<'a> {
        let tables = postcard::from_bytes(&self.0).expect("an index holds tables");
        Tables { paths: workspace.paths(), ..tables }
    }

    /// The graph, with the edges inside the tree and of the details only the bases declared there.
    pub fn graph(&self, workspace: &Workspace) -> Graph {
        let tables = self.tables(workspace);
        Graph { edges: tables.edges().collect(), ..packing::unpack(&tables) }
    }
}

/// Which of the edges that frameworks give are needed, or at hand.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameworkEdges {
    /// `route` and `middleware`, which lead to PHP.
    pub routes: bool,
    /// `http`, which lead to the handlers of routes. They take the routes too.
    pub calls: bool,
    /// Those that Vue resolves, which lead to scripts.
    pub components: bool,
}

impl FrameworkEdges {
    pub const NONE: Self = Self { routes: false, calls: false, components: false };
    pub const ALL: Self = Self { routes: true, calls: true, components: true };

    fn includes(self, other: Self) -> bool {
        self.routes >= other.routes
            && self.calls >= other.calls
            && self.components >= other.components
    }
}
