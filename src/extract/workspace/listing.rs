//! Walks a directory for the files that belong to the project.

use std::{
    fs::{self, DirEntry, FileType},
    io,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use rayon::prelude::*;
use relative_path::PathExt;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{
    Language,
    ignoring::{self, IGNORE_FILES, Ignored, Rules},
    tracked::Tracked,
};
use crate::{extract::on_workers, facts::Diagnostic};

#[derive(Default, Serialize, Deserialize)]
pub struct Listing {
    pub(super) files: Vec<SmolStr>,
    /// Each link that stays inside the tree, with its target.
    pub(super) links: Vec<(SmolStr, SmolStr)>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The folders that were walked, and the ignore files in them.
    #[serde(skip)]
    pub(super) origins: Vec<PathBuf>,
}

/// The `ignore` crate's own walker opens each ignore file as it comes, a pipe or a link too.
struct Walk<'r> {
    root: &'r Path,
    tracked: OnceLock<Option<Tracked>>,
}

impl Walk<'_> {
    fn list(&self, folder: &Path, mut rules: Rules) -> Listing {
        let mut listing = Listing { origins: vec![folder.to_owned()], ..Listing::default() };
        let entries = entries(folder).unwrap_or_else(|error| {
            let message = format!("not listed: {}", error.kind());
            listing.diagnostics.push(Diagnostic::unparsed(self.name(folder), None, message));
            Vec::new()
        });
        for (own, name) in rules.own.iter_mut().zip(IGNORE_FILES) {
            let Some((file, _)) = entries.iter().find(|(path, _)| path.ends_with(name)) else {
                continue;
            };
            listing.origins.push(file.clone());
            let fault =
                |error| Diagnostic::unknown(self.name(file), None, format!("not read: {error}"));
            *own = ignoring::read(self.root, file)
                .map_err(|it| listing.diagnostics.push(fault(it)))
                .ok();
        }

        let mut folders = Vec::new();
        for (path, file_type) in entries {
            if is_installed_or_private(&path, file_type) {
                continue;
            }
            let ignored = rules.judge(&path, file_type.is_dir());
            if ignored == Ignored::ByAssay || ignored == Ignored::ByGit && !self.is_tracked(&path) {
                continue;
            }
            if file_type.is_dir() {
                folders.push((path, ignored == Ignored::ByGit));
            } else {
                self.add(&mut listing, &path, file_type);
            }
        }
        let inner = folders.into_par_iter().map(|(folder, is_ignored_by_git)| {
            self.list(&folder, Rules { outer: Some(&rules), is_ignored_by_git, ..Rules::default() })
        });
        inner.collect::<Vec<_>>().into_iter().for_each(|inner| listing.append(inner));
        listing
    }

    fn is_tracked(&self, path: &Path) -> bool {
        let tracked = self.tracked.get_or_init(|| Tracked::around(self.root));
        tracked.as_ref().is_some_and(|tracked| tracked.holds(path))
    }

    fn add(&self, listing: &mut Listing, file: &Path, file_type: FileType) {
        let Some(path) = relative(self.root, file) else {
            return listing.skip(&self.name(file), "its name is not UTF-8; rename it");
        };
        if file_type.is_file() {
            listing.files.push(path);
        } else if !file_type.is_symlink() {
            listing.skip(&path, "it is not a regular file");
        } else if let Some(target) =
            fs::canonicalize(file).ok().and_then(|target| relative(self.root, &target))
        {
            listing.links.push((path, target));
        } else if file.is_dir() {
            let message = "not read: the link leaves the scanned tree";
            listing.diagnostics.push(Diagnostic::unknown(path, None, message));
        } else {
            listing.skip(&path, "the link is broken or leaves the scanned tree");
        }
    }

    /// What to call a path in a diagnostic.
    fn name(&self, path: &Path) -> SmolStr {
        let lossy = || path.strip_prefix(self.root).unwrap_or(path).to_string_lossy().into();
        relative(self.root, path).unwrap_or_else(lossy)
    }
}

impl Listing {
    pub(super) fn new(root: &Path) -> Self {
        let walk = Walk { root, tracked: OnceLock::new() };
        let mut listing = on_workers(|| walk.list(root, Rules::default()));
        listing.files.sort_unstable();
        listing
    }

    fn append(&mut self, other: Self) {
        self.files.extend(other.files);
        self.links.extend(other.links);
        self.diagnostics.extend(other.diagnostics);
        self.origins.extend(other.origins);
    }

    fn skip(&mut self, path: &str, reason: &str) {
        if Language::of(path).is_some() {
            self.diagnostics.push(Diagnostic::unparsed(path, None, format!("not read: {reason}")));
        }
    }
}

fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let typed = |entry: DirEntry| Ok((entry.path(), entry.file_type()?));
    fs::read_dir(folder)?.map(|entry| typed(entry?)).collect()
}

pub(super) fn relative(root: &Path, path: &Path) -> Option<SmolStr> {
    let inside = path.strip_prefix(root).ok()?;
    if cfg!(unix) {
        return inside.to_str().map(SmolStr::new);
    }
    path.relative_to(root).ok().map(|path| path.as_str().into())
}

/// Installed packages are not the project's code, and `.env` files hold secrets.
fn is_installed_or_private(path: &Path, file_type: FileType) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !file_type.is_dir() {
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
