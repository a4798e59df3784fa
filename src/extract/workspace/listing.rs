//! Walks a directory for the files that belong to the project.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ignore::{DirEntry, WalkBuilder};
use relative_path::PathExt;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Language, tracked};
use crate::facts::Diagnostic;

/// The files that say what to leave out: git's, and one with the same syntax for Assay alone.
pub(super) const IGNORE_FILES: [&str; 2] = [".gitignore", ".assayignore"];

#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub(super) files: Vec<SmolStr>,
    /// Each link that stays inside the tree, with its target.
    pub(super) links: Vec<(SmolStr, SmolStr)>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The folders that were walked.
    #[serde(skip)]
    pub(super) folders: Vec<PathBuf>,
}

impl Listing {
    /// Only the ignore files inside `root` count, so every machine lists the same.
    pub(super) fn new(root: &Path) -> Self {
        let mut listing = Self::default();
        listing.walk(root, true, |_| true);
        let listed: FxHashSet<&str> = listing.files.iter().map(SmolStr::as_str).collect();
        let unlisted = tracked::unlisted(root, |path| listed.contains(path));
        if !unlisted.is_empty() {
            let on_the_way: FxHashSet<PathBuf> =
                unlisted.iter().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();
            listing.walk(root, false, move |path| on_the_way.contains(path));
        }
        listing.files.sort_unstable();
        listing
    }

    fn walk(
        &mut self,
        root: &Path,
        git_ignore: bool,
        keep: impl Fn(&Path) -> bool + Send + Sync + 'static,
    ) {
        let walk = WalkBuilder::new(root)
            .standard_filters(false)
            .git_ignore(git_ignore)
            .require_git(false)
            .add_custom_ignore_filename(IGNORE_FILES[1])
            .filter_entry(move |entry| {
                entry.depth() == 0 || keep(entry.path()) && !is_installed_or_private(entry)
            })
            .build();
        for entry in walk {
            match entry {
                Ok(entry) => self.add(root, &entry),
                Err(error) => self.add_error(root, &error),
            }
        }
    }

    fn add(&mut self, root: &Path, entry: &DirEntry) {
        let Some(file_type) = entry.file_type().filter(|file_type| !file_type.is_dir()) else {
            return self.folders.push(entry.path().to_owned());
        };
        let Some(path) = relative(root, entry.path()) else {
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_string_lossy();
            return self.skip(&name, "its name is not UTF-8; rename it");
        };
        if file_type.is_file() {
            self.files.push(path);
        } else if !file_type.is_symlink() {
            self.skip(&path, "it is not a regular file");
        } else if let Some(target) =
            fs::canonicalize(entry.path()).ok().and_then(|target| relative(root, &target))
        {
            self.links.push((path, target));
        } else if entry.path().is_dir() {
            self.diagnostics.push(Diagnostic::unknown(
                path,
                None,
                "not read: the link leaves the scanned tree",
            ));
        } else {
            self.skip(&path, "the link is broken or leaves the scanned tree");
        }
    }

    fn skip(&mut self, path: &str, reason: &str) {
        if Language::of(path).is_some() {
            self.diagnostics.push(Diagnostic::unparsed(path, None, format!("not read: {reason}")));
        }
    }

    fn add_error(&mut self, root: &Path, error: &ignore::Error) {
        let place = match error {
            ignore::Error::WithPath { path, .. } => relative(root, path),
            _ => None,
        };
        let cause =
            error.io_error().map_or("bad ignore rule".to_owned(), |error| error.kind().to_string());
        self.diagnostics.push(Diagnostic::unparsed(
            place.unwrap_or_default(),
            None,
            format!("not listed: {cause}"),
        ));
    }
}

pub(super) fn relative(root: &Path, path: &Path) -> Option<SmolStr> {
    let inside = path.strip_prefix(root).ok()?;
    if cfg!(unix) {
        return inside.to_str().map(SmolStr::new);
    }
    path.relative_to(root).ok().map(|path| path.as_str().into())
}

/// Installed packages are not the project's code, and `.env` files hold secrets.
fn is_installed_or_private(entry: &DirEntry) -> bool {
    let path = entry.path();
    let name = entry.file_name().to_string_lossy();
    if !entry.file_type().is_some_and(|file_type| file_type.is_dir()) {
        return name == ".env" || name.starts_with(".env.");
    }
    match &*name {
        ".git" | ".hg" | ".svn" | "node_modules" | "bower_components" | "__pycache__"
        | "site-packages" => true,
        "vendor" => ["composer.json", "go.mod"]
            .iter()
            .any(|manifest| path.with_file_name(manifest).is_file()),
        _ => false,
    }
}
