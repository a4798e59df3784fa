//! The files that belong to a project.

use std::path::{Path, PathBuf};

use relative_path::PathExt;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::Language;
use crate::facts::Diagnostic;

#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub(super) files: Vec<SmolStr>,
    /// Each link that stays inside the tree, with its target.
    pub(super) links: Vec<(SmolStr, SmolStr)>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The ignore files and the files of git's that had a say, or the folders where they would be.
    #[serde(skip)]
    pub(super) origins: Vec<PathBuf>,
    #[serde(skip)]
    pub(super) walked: Vec<PathBuf>,
    /// The folders that were left out, since their files are known.
    #[serde(skip)]
    pub(super) passed: Vec<PathBuf>,
    /// The folders that hold a link, sound or not.
    #[serde(skip)]
    pub(super) linking: Vec<PathBuf>,
}

impl Listing {
    pub(super) fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.diagnostics.extend(other.diagnostics);
        self.origins.extend(other.origins);
        self.walked.extend(other.walked);
        self.passed.extend(other.passed);
        self.linking.extend(other.linking);
    }

    pub(super) fn skip(&mut self, path: &str, reason: &str) {
        if Language::of(path).is_some() {
            self.diagnostics.push(Diagnostic::unparsed(path, None, format!("not read: {reason}")));
        }
    }
}

pub(super) fn relative(root: &Path, path: &Path) -> Option<SmolStr> {
    let inside = path.strip_prefix(root).ok()?;
    if cfg!(unix) {
        return inside.to_str().map(SmolStr::new);
    }
    path.relative_to(root).ok().map(|path| path.as_str().into())
}
