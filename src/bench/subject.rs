//! The tree that a benchmark runs on.

use std::path::{Path, PathBuf};

use anyhow::Context;
use tempfile::TempDir;

use super::generate;
use crate::{
    extract::{Options, Project},
    files::interrupt::{self, Deferral},
};

pub struct Subject {
    /// The folder's name, never its path.
    pub name: String,
    pub root: PathBuf,
    _generated: Option<(TempDir, Deferral)>,
}

impl Subject {
    pub fn at(path: &Path) -> anyhow::Result<Self> {
        let root =
            path.canonicalize().with_context(|| format!("cannot scan {}", path.display()))?;
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, root, _generated: None })
    }

    pub fn generated(files: usize) -> anyhow::Result<Self> {
        let deferral = interrupt::defer();
        let folder = tempfile::tempdir()?;
        generate::write(folder.path(), files).context("cannot write the generated repository")?;
        Ok(Self {
            name: format!("generated TypeScript, {files} files"),
            root: folder.path().to_owned(),
            _generated: Some((folder, deferral)),
        })
    }

    pub(super) fn open(&self) -> anyhow::Result<Project> {
        Project::open(&self.root, Options::default())
    }
}
