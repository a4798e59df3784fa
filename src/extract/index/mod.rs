//! What queries read. The pipeline keeps it up to date between runs.
//!
//! The edges that names give are always there, and are linked again where an edit can reach. Those
//! that take a model of a framework are worked out when a question needs them, and hold until a
//! file that they read is edited, or one that they looked for comes or goes.

mod packing;
mod relisting;
mod tables;

pub(super) use self::packing::{State, encode, pack, unpack};
pub use self::tables::{Symbol, Tables};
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
