//! Edges that cross the stack: from a route or an HTTP call to the PHP that handles it.

use super::{graph::Graph, workspace::Workspace};
use crate::facts::{Call, Route};

pub(super) fn add(_graph: &mut Graph, _workspace: &Workspace, _routes: &[Route], _calls: &[Call]) {}
