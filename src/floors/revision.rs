//! Reads files as they were at a git revision.

use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use relative_path::PathExt;

use crate::files::{self, git};

pub(super) struct Revision {
    repository: PathBuf,
    pub commit: String,
}

impl Revision {
    /// Looks `name` up in the repository that holds `file`.
    pub fn find(file: &Path, name: &str) -> anyhow::Result<Self> {
        let file = file.canonicalize()?;
        let top = git::output(file.parent().unwrap_or(&file), &["rev-parse", "--show-toplevel"])?;
        let repository = Path::new(top.trim_end()).canonicalize()?;
        let spelled = format!("{name}^{{commit}}");
        let commit =
            git::output(&repository, &["rev-parse", "--verify", "--end-of-options", &spelled])
                .context("there is no such commit; a shallow clone may need to fetch it")?;
        Ok(Self { repository, commit: commit.trim_end().to_owned() })
    }

    /// `None` when the commit has no such file.
    pub fn read(&self, path: &Path) -> anyhow::Result<Option<String>> {
        let Some(inside) = self.inside(path) else { return Ok(None) };
        let listing = ["--literal-pathspecs", "ls-tree", &self.commit, "--", &inside];
        if git::output(&self.repository, &listing)?.is_empty() {
            return Ok(None);
        }
        git::output(&self.repository, &["cat-file", "blob", &format!("{}:{inside}", self.commit)])
            .map(Some)
    }

    /// The latest commits up to this one that changed a file, each with its date and subject.
    pub fn log(&self, path: &Path, limit: usize) -> anyhow::Result<Vec<(Self, String, String)>> {
        let inside = self.inside(path).context("the file is outside the repository")?;
        let (limit, format) = (format!("--max-count={limit}"), "--format=%H %cs %s");
        let arguments = [
            "--literal-pathspecs",
            "log",
            "--no-show-signature",
            &limit,
            format,
            &self.commit,
            "--",
            &inside,
        ];
        let log = git::output(&self.repository, &arguments)?;
        let entries = log.lines().filter_map(|line| {
            let (commit, date, subject) = line.splitn(3, ' ').map(str::to_owned).collect_tuple()?;
            Some((Self { repository: self.repository.clone(), commit }, date, subject))
        });
        Ok(entries.collect())
    }

    /// The path from the top of the repository. The file need not exist any more.
    fn inside(&self, path: &Path) -> Option<String> {
        let real = files::real_path(path).ok()?;
        let inside = real.relative_to(&self.repository).ok()?.normalize();
        (!inside.starts_with("..")).then(|| inside.into_string())
    }
}
