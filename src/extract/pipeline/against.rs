//! A project as it was where a change began.

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use relative_path::PathExt;

use super::Project;
use crate::{extract::workspace::Workspace, files::git};

impl Project {
    /// The project at the merge base of `HEAD` and a git revision, with today's settings.
    pub fn at_merge_base(&self, revision: &str) -> anyhow::Result<Self> {
        let earlier = || {
            let root = self.workspace.root().unwrap_or(Path::new(""));
            let top = git::top(root).context("the scanned folder is in no git repository")?;
            let base = git::merge_base(root, &git::commit(root, revision)?).context(
                "it has no merge base with HEAD; in a shallow clone, run `git fetch --unshallow`",
            )?;
            let others =
                self.others.iter().map(|tree| backend_at(tree, top, &base)).try_collect()?;
            anyhow::Ok(Self {
                workspace: self.workspace.at_commit(&base)?,
                options: self.options.clone(),
                others,
                is_own_backend: self.is_own_backend,
                cache: self.cache.clone(),
                commit: Some(base),
            })
        };
        earlier().with_context(|| format!("cannot compare with {revision}"))
    }
}

/// A backend in the same repository, or in a submodule of it, is a part of the change. Another is
/// taken as it is.
fn backend_at(tree: &Workspace, top: &Path, commit: &str) -> anyhow::Result<Workspace> {
    let own_top = tree.root().and_then(git::top).filter(|own| own.starts_with(top));
    let pinned = own_top.and_then(|own| match own == top {
        true => Some(commit.to_owned()),
        false => {
            let path = own.relative_to(top).ok()?;
            git::output(top, &["rev-parse", "--verify", &format!("{commit}:{path}")]).ok()
        }
    });
    pinned.map_or_else(|| Ok(tree.clone()), |commit| tree.at_commit(commit.trim_end()))
}
