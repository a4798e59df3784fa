//! The partial evaluator for JS and TS, across modules.

use super::{Env, analyses::Analyses, modules::Modules, workspace::Workspace};

/// The scripts of a workspace, ready to be evaluated.
#[derive(Clone, Copy)]
pub struct Scripts<'p> {
    pub workspace: &'p Workspace,
    pub analyses: &'p Analyses,
    pub modules: &'p Modules<'p>,
    pub env: &'p Env,
}
