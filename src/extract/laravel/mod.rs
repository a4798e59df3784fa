//! Laravel routes, found by interpreting the app's PHP from where Laravel starts.

mod dispatch;
mod table;
mod uri;

pub use self::{
    dispatch::{Dispatch, RUNTIME_PART},
    table::{App, Entry, RouteTable, UNKNOWN_PART},
};
use super::{Env, workspace::Workspace};

pub fn extract(_workspace: &Workspace, _env: &Env) -> RouteTable {
    RouteTable::default()
}
