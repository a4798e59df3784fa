//! The tree as it was at a git commit: the files that differ come from git, the rest from the disk.

use std::path::Path;

use anyhow::Context;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    Listing, MAX_FILE_BYTES, Storage, Workspace, ignoring, paths, walk::is_installed_or_private,
};
use crate::{
    extract::on_workers,
    facts::Diagnostic,
    files::{self, git},
};

/// Assay's settings are today's on both sides, so that a change may bring them.
const SETTINGS_FOLDER: &str = ".assay";

/// What a commit holds below the scanned folder.
#[derive(Default)]
struct Earlier {
    /// Every path, read or not.
    paths: FxHashSet<SmolStr>,
    /// The content of each file that is different now, or gone. `None` if it is too large.
    blobs: FxHashMap<SmolStr, Option<Vec<u8>>>,
    links: Vec<(SmolStr, SmolStr)>,
    diagnostics: Vec<Diagnostic>,
}

impl Workspace {
    /// This tree at a commit of the repository that holds it. Today's ignore files apply.
    pub fn at_commit(&self, commit: &str) -> anyhow::Result<Self> {
        let root = self.root().context("the tree is in no repository")?;
        let mut earlier = Earlier::default();
        on_workers(|| earlier.add(self, root, "", commit))?;
        let Earlier { paths, blobs, links, mut diagnostics } = earlier;
        let is_link: FxHashSet<_> = links.iter().map(|(link, _)| link).collect();
        let kept = self
            .paths()
            .iter()
            .filter(|&path| is_setting(path) || (paths.contains(path) && !is_link.contains(path)));
        let files = kept.chain(blobs.keys()).unique().cloned().collect();
        diagnostics
            .extend(self.diagnostics().iter().filter(|it| paths.contains(&it.file)).cloned());
        let listing = Listing { files, links, diagnostics, ..Listing::default() };
        Ok(Self::new(Storage::Earlier(root.to_owned(), blobs), listing))
    }

    /// The paths of the files and links that were added, edited or deleted since `before`, in order.
    pub fn changed_since(&self, before: &Self) -> Vec<SmolStr> {
        let added = self.paths().iter().filter(|&path| !before.tree.ids.contains_key(path));
        let others = before.paths().iter().filter(|path| before.is_from_git(path));
        let (now, then) = (&self.tree.links, &before.tree.links);
        let linked = now.iter().filter(|it| then.binary_search(it).is_err());
        let is_gone = |link: &str| self.root().is_some_and(|root| !root.join(link).is_symlink());
        let links = linked.chain(then.iter().filter(|it| is_gone(&it.0))).map(|it| &it.0);
        added.chain(others).chain(links).cloned().sorted().dedup().collect()
    }

    /// A tree in memory that has only these files.
    pub fn only(&self, paths: &[SmolStr]) -> Self {
        let text = |path: &SmolStr| Some((path.clone(), self.read(self.find(path)?).ok()?));
        Self::in_memory(paths.iter().filter_map(text).collect())
    }

    pub(super) fn is_from_git(&self, path: &str) -> bool {
        matches!(&self.tree.storage, Storage::Earlier(_, blobs) if blobs.contains_key(path))
    }
}

impl Earlier {
    /// Adds what `commit` holds in `folder`, which is the root or a submodule.
    fn add(
        &mut self,
        now: &Workspace,
        root: &Path,
        folder: &str,
        commit: &str,
    ) -> anyhow::Result<()> {
        let place = root.join(folder);
        let (entries, suspects) =
            rayon::join(|| git::tree(&place, commit), || git::possibly_changed(&place, commit));
        let (entries, suspects) = (entries?, suspects?);
        let mut wanted = Vec::new();
        for entry in &entries {
            let path = SmolStr::from(paths::join(folder, &entry.path).unwrap_or_default());
            let is_listed = now.tree.ids.contains_key(&path);
            let is_suspect = suspects.contains(&entry.path) && !is_setting(&path);
            if entry.is_submodule() {
                self.add_submodule(now, root, &path, &entry.id)?;
            } else if entry.is_link() || (is_suspect && (is_listed || !is_hidden(root, &path))) {
                wanted.push((path.clone(), entry));
            }
            self.paths.insert(path);
        }
        let entries = wanted.iter().map(|&(_, entry)| entry);
        git::read_blobs(&place, entries, MAX_FILE_BYTES, |index, blob| {
            let (path, entry) = &wanted[index];
            if entry.is_link() {
                let target = files::decode(&blob.unwrap_or_default()).text;
                let inside =
                    paths::join(paths::parent(path), &target).filter(|_| !target.starts_with('/'));
                self.links.extend(inside.map(|target| (path.clone(), target.into())));
            } else if !(now.tree.ids.contains_key(path) && has_content(&root.join(path), &blob)) {
                self.blobs.insert(path.clone(), blob);
            }
        })
    }

    fn add_submodule(
        &mut self,
        now: &Workspace,
        root: &Path,
        path: &str,
        commit: &str,
    ) -> anyhow::Result<()> {
        if root.join(path).join(".git").exists() && now.is_folder(path) {
            return self.add(now, root, path, commit).with_context(|| {
                format!("cannot read the submodule {path} at {commit}; fetch its history")
            });
        }
        if !root.join(path).exists() && !is_hidden(root, path) {
            self.diagnostics.push(Diagnostic::unparsed(
                path,
                None,
                "not read: the submodule is gone",
            ));
        }
        Ok(())
    }
}

fn is_setting(path: &str) -> bool {
    paths::parent(path).split('/').any(|folder| folder == SETTINGS_FOLDER)
}

/// Line ends do not count, since a checkout may convert them.
fn has_content(file: &Path, blob: &Option<Vec<u8>>) -> bool {
    let is_kept = |byte: &&u8| **byte != b'\r';
    match (files::read_bytes(file, MAX_FILE_BYTES), blob) {
        (Ok(now), Some(then)) => now.iter().filter(is_kept).eq(then.iter().filter(is_kept)),
        (now, then) => now.is_err() && then.is_none(),
    }
}

/// Whether a scan would leave out a tracked file at this path. It need not exist.
fn is_hidden(root: &Path, path: &str) -> bool {
    let file = root.join(path);
    let below_root = file.ancestors().take_while(|&it| it != root);
    below_root.enumerate().any(|(height, it)| is_installed_or_private(it, height > 0))
        || ignoring::is_ignored_by_assay(&file, git::top(root).unwrap_or(root))
}
