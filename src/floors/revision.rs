//! Reads files as they were at a git revision, also in submodules.

use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use relative_path::{PathExt, RelativePath, RelativePathBuf};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::{
    files::{
        self,
        git::{self, LINK_MODE, SUBMODULE_MODE},
    },
    score::DIRECTIVE_PATTERN,
};

const FOLDER_MODE: &str = "040000";

#[derive(Clone)]
pub(super) struct Revision {
    pub repository: PathBuf,
    pub commit: String,
}

/// A commit in the log of some files.
#[derive(Clone)]
pub(super) struct Logged {
    pub commit: String,
    /// On each branch that leads here, the last commit that changed the files.
    pub parents: Vec<String>,
    pub date: String,
    pub subject: String,
}

/// What a commit holds at a path.
struct Object {
    mode: String,
    id: String,
}

impl Revision {
    /// Looks `name` up in the repository that holds `folder`.
    pub fn find(folder: &Path, name: &str) -> anyhow::Result<Self> {
        let top = git::output(&files::real_path(folder)?, &["rev-parse", "--show-toplevel"])?;
        let repository = Path::new(top.trim_end()).canonicalize()?;
        Ok(Self { commit: git::commit(&repository, name)?, repository })
    }

    /// The latest commit that both this one and `HEAD` come from, if the clone has it.
    pub fn merge_base(&self) -> Option<Self> {
        Some(self.at(&git::merge_base(&self.repository, &self.commit)?))
    }

    /// Another commit of the same repository.
    pub fn at(&self, commit: &str) -> Self {
        Self { repository: self.repository.clone(), commit: commit.to_owned() }
    }

    pub fn common_ancestor(&self, commits: &[String]) -> Option<String> {
        let words = ["merge-base", "--octopus"].into_iter().chain(commits.iter().map(|it| &**it));
        Some(self.git(&words.collect_vec()).ok()?.trim_end().to_owned())
    }

    /// Whether a shallow clone ends here: the commit names a parent that git does not follow.
    pub fn lacks_its_parents(&self) -> bool {
        let text = self.git(&["cat-file", "commit", &self.commit]).unwrap_or_default();
        text.lines().nth(1).is_some_and(|line| line.starts_with("parent "))
            && git::commit(&self.repository, &format!("{}^", self.commit)).is_err()
    }

    /// The files of this commit that a later one lacks.
    pub fn deleted_by(&self, later: &str) -> FxHashSet<PathBuf> {
        let words =
            ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=D", &self.commit, later];
        let paths = self.git(&words).unwrap_or_default();
        paths.split_terminator('\0').map(|path| self.repository.join(path)).collect()
    }

    /// `None` when the commit has no such file.
    pub fn read(&self, path: &Path) -> anyhow::Result<Option<String>> {
        let read = |(holder, object): (Self, Object)| holder.git(&["cat-file", "blob", &object.id]);
        self.locate(path)?.map(read).transpose()
    }

    /// Whether the commit has a file or a folder there.
    pub fn has(&self, path: &Path) -> bool {
        matches!(self.locate(path), Ok(Some(_)))
    }

    /// Whether the commit lacks a file that the next one can have. One that is ignored, or that
    /// lies outside the repository, is in no commit ever.
    pub fn is_new(&self, path: &Path) -> bool {
        let is_listed = || {
            let (holder, inside) =
                self.holder_of(&self.inside(&files::real_path(path).ok()?)?).ok()?;
            let listing =
                ["ls-files", "--cached", "--others", "--exclude-standard", "--", inside.as_str()];
            Some(!holder.git(&listing).ok()?.is_empty())
        };
        !self.has(path) && is_listed() == Some(true)
    }

    /// The commit's text files that hold a word.
    pub fn files_with(&self, word: &str) -> Vec<PathBuf> {
        let paths = self.grep("-F", word, &self.commit);
        paths.iter().map(|path| self.repository.join(path.as_str())).collect()
    }

    /// The files of a folder that may hold labels in comments. `None` if the commit has no such folder.
    pub fn list(&self, folder: &Path) -> anyhow::Result<Option<Vec<SmolStr>>> {
        let Some((holder, Object { mode, id })) = self.locate(folder)? else { return Ok(None) };
        let holder = match mode.as_str() {
            FOLDER_MODE => holder,
            SUBMODULE_MODE => Self::find(folder, &id)?,
            _ => return Ok(None),
        };
        Ok(Some(holder.grep("-Ei", DIRECTIVE_PATTERN, &id)))
    }

    fn grep(&self, syntax: &str, pattern: &str, tree: &str) -> Vec<SmolStr> {
        // No match is an error to git.
        let found = self.git(&["grep", "-lzI", syntax, "-e", pattern, tree]).unwrap_or_default();
        found.split('\0').filter_map(|it| Some(it.split_once(':')?.1.into())).collect()
    }

    /// The latest commits up to this one that changed some files, each before its parents. Git's
    /// usual log would leave out a branch whose change a merge threw away.
    pub fn log(&self, paths: &[PathBuf], limit: usize) -> anyhow::Result<Vec<Logged>> {
        let paths = paths.iter().filter_map(|path| self.inside(path)).collect_vec();
        let limit = format!("--max-count={limit}");
        let mut words = vec!["rev-list", "--simplify-merges", "--date-order", &limit];
        words.extend(["--format=%P%x00%cs%x00%s", &self.commit, "--"]);
        words.extend(paths.iter().map(|path| path.as_str()));
        let log = self.git(&words)?;
        let entries = log.lines().tuples().filter_map(|(header, fields)| {
            let commit = header.split(' ').nth(1)?.to_owned();
            let (parents, date, subject) = fields.split('\0').map(str::to_owned).next_tuple()?;
            let parents = parents.split_whitespace().map(str::to_owned).collect();
            Some(Logged { commit, parents, date, subject })
        });
        Ok(entries.collect())
    }

    /// The path from the top of the repository. The file need not exist any more.
    pub fn inside(&self, absolute: &Path) -> Option<RelativePathBuf> {
        let inside = absolute.relative_to(&self.repository).ok()?.normalize();
        (!inside.starts_with("..")).then_some(inside)
    }

    /// The path as it is written comes first, since a link may have taken a file's place since.
    fn locate(&self, path: &Path) -> anyhow::Result<Option<(Self, Object)>> {
        let spellings = [std::path::absolute(Path::new(".").join(path))?, files::real_path(path)?];
        for inside in spellings.iter().filter_map(|path| self.inside(path)).dedup() {
            let (holder, inside) = self.holder_of(&inside)?;
            if let Some(object) = holder.object(&inside)?.filter(|it| it.mode != LINK_MODE) {
                return Ok(Some((holder, object)));
            }
        }
        Ok(None)
    }

    /// The revision of the innermost submodule that held a path, or else this one, and the path in it.
    fn holder_of(&self, inside: &RelativePath) -> anyhow::Result<(Self, RelativePathBuf)> {
        let outward = std::iter::successors(Some(inside), |path| path.parent());
        for folder in outward {
            match self.object(folder)? {
                Some(Object { mode, id }) if mode == SUBMODULE_MODE && folder != inside => {
                    let submodule = Self::find(&folder.to_path(&self.repository), &id);
                    let submodule = submodule.ok().with_context(|| {
                        format!("the submodule {folder} lacks the commit {id}; fetch its history")
                    })?;
                    return submodule.holder_of(inside.strip_prefix(folder)?);
                }
                Some(_) => break,
                None => {}
            }
        }
        Ok((self.clone(), inside.to_owned()))
    }

    fn object(&self, inside: &RelativePath) -> anyhow::Result<Option<Object>> {
        if inside.as_str().is_empty() {
            return Ok(Some(Object { mode: FOLDER_MODE.to_owned(), id: self.commit.clone() }));
        }
        let row = self.git(&["ls-tree", &self.commit, "--", inside.as_str()])?;
        let fields = row.split_whitespace().map(str::to_owned).next_tuple();
        Ok(fields.map(|(mode, _type, id)| Object { mode, id }))
    }

    fn git(&self, arguments: &[&str]) -> anyhow::Result<String> {
        git::output(&self.repository, &[&["--literal-pathspecs"], arguments].concat())
    }
}
