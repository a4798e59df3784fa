//! Walks a directory for the files that belong to the project.

use std::{
    fmt::Display,
    fs::{self, DirEntry, FileType},
    io,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use relative_path::PathExt;
use smol_str::SmolStr;

use super::{
    ignoring::{self, IGNORE_FILES, Ignored, Rules},
    listing::{Listing, relative},
    repository::{Repository, SUBMODULES_FILE, declared_submodules},
};
use crate::{extract::on_workers, facts::Diagnostic};

type Known<'k> = &'k (dyn Fn(&Path) -> bool + Sync);

impl Listing {
    pub(super) fn new(root: &Path) -> Self {
        Self::without(root, &|_| false)
    }

    /// Leaves out the folders that are `known`.
    pub(super) fn without(root: &Path, known: Known) -> Self {
        let mut listing = on_workers(|| Walk::start(root, known));
        listing.files.sort_unstable();
        listing
    }
}

/// The `ignore` crate's own walker opens each ignore file as it comes, a pipe or a link too.
#[derive(Clone, Copy)]
struct Walk<'w> {
    root: &'w Path,
    known: Known<'w>,
    /// That of the folder being walked, and the submodules that it declares.
    repository: Option<&'w Repository>,
    submodules: &'w [PathBuf],
}

impl Walk<'_> {
    /// Lists the root, under the rules of the folders from the top of its repository down.
    fn start(root: &Path, known: Known) -> Listing {
        let repository = Repository::around(root).filter(|it| it.top != root);
        let walk = Walk { root, known, repository: repository.as_ref(), submodules: &[] };
        let (mut listing, mut rules) = (Listing::default(), Rules::default());
        let Some(repository) = &repository else { return walk.list(root, rules) };
        let top = &repository.top;
        let submodules = walk.enter(top, &mut rules, &mut listing);
        let mut folders: Vec<_> = root.ancestors().take_while(|it| it.starts_with(top)).collect();
        folders.reverse();
        let mut is_ignored = [false; 2];
        for (folder, inner) in folders.iter().zip(&folders[1..]) {
            listing.origins.push(folder.to_path_buf());
            walk.add_rules(folder, top, |file| file.exists(), &mut rules, &mut listing);
            is_ignored = [0, 1]
                .map(|kind| is_ignored[kind] || rules.ignores(kind, inner, true) == Some(true));
        }
        // A folder that is ignored as a whole and scanned all the same is a tree of its own.
        rules.is_ignored_by_git = is_ignored[0] && repository.tracks(root);
        for (own, _) in rules.own.iter_mut().zip(is_ignored).filter(|it| it.1) {
            own.clear();
        }
        listing.append(Walk { submodules: &submodules, ..walk }.list(root, rules));
        walk.leave(&mut listing);
        listing
    }

    fn list(self, folder: &Path, mut rules: Rules) -> Listing {
        let mut listing = Listing { walked: vec![folder.to_owned()], ..Listing::default() };
        let entries = match entries(folder) {
            Ok(entries) => entries,
            Err(error) => {
                let message = format!("not listed: {}", error.kind());
                listing.diagnostics.push(Diagnostic::unparsed(self.name(folder), None, message));
                return listing;
            }
        };
        let is_git = |path: &Path| path.file_name().is_some_and(|name| name == ".git");
        let is_declared = self.submodules.iter().any(|it| it == folder);
        if entries.iter().all(|(path, _)| is_git(path))
            && (is_declared || self.is_submodule(folder) == Some(true))
        {
            listing.diagnostics.push(self.absent(folder));
        }
        let has_git = entries.iter().any(|(path, _)| is_git(path));
        let repository = has_git.then(|| Repository::at(folder)).flatten();
        // A copy of a checkout keeps `.gitmodules`, and loses `.git`.
        let is_top = repository.is_some()
            || (is_declared && self.is_submodule(folder) != Some(false))
            || (folder == self.root && self.repository.is_none());
        if !is_top {
            self.list_entries(folder, entries, rules, &mut listing);
            return listing;
        }
        (rules.is_top, rules.is_ignored_by_git) = (true, false);
        let walk = Walk { repository: repository.as_ref(), ..self };
        let submodules = walk.enter(folder, &mut rules, &mut listing);
        Walk { submodules: &submodules, ..walk }.list_entries(folder, entries, rules, &mut listing);
        walk.leave(&mut listing);
        listing
    }

    fn list_entries(
        self,
        folder: &Path,
        entries: Vec<(PathBuf, FileType)>,
        mut rules: Rules,
        listing: &mut Listing,
    ) {
        let is_entry =
            |file: &Path| entries.iter().any(|(path, _)| path.as_os_str() == file.as_os_str());
        self.add_rules(folder, self.root, is_entry, &mut rules, listing);
        // Git leaves an empty folder for a submodule, but not every archive keeps that.
        let lost = self.submodules.iter().filter(|it| {
            it.starts_with(folder)
                && *it != folder
                && it.ancestors().find(|it| it.exists()) == Some(folder)
                && self.is_submodule(it) != Some(false)
                && !it
                    .ancestors()
                    .take_while(|it| *it != folder)
                    .any(|it| rules.judge(it, true) == Ignored::ByAssay)
        });
        listing.diagnostics.extend(lost.map(|folder| self.absent(folder)));

        let mut folders = Vec::new();
        for (path, file_type) in entries {
            if is_installed_or_private(&path, file_type.is_dir()) {
                continue;
            }
            let ignored = rules.judge(&path, file_type.is_dir());
            if ignored == Ignored::ByAssay || (ignored == Ignored::ByGit && !self.is_tracked(&path))
            {
                continue;
            }
            if !file_type.is_dir() {
                listing.linking.extend(file_type.is_symlink().then(|| folder.to_owned()));
                self.add(listing, &path, file_type);
            } else if (self.known)(&path) {
                listing.passed.push(path);
            } else {
                folders.push((path, ignored == Ignored::ByGit));
            }
        }
        let inner = folders.into_par_iter().map(|(folder, is_ignored_by_git)| {
            self.list(&folder, Rules { outer: Some(&rules), is_ignored_by_git, ..Rules::default() })
        });
        inner.collect::<Vec<_>>().into_iter().for_each(|inner| listing.append(inner));
    }

    /// Adds the rules in those ignore files of a folder that are there.
    fn add_rules(
        self,
        folder: &Path,
        bounds: &Path,
        is_there: impl Fn(&Path) -> bool,
        rules: &mut Rules,
        listing: &mut Listing,
    ) {
        for (own, file) in rules.own.iter_mut().zip(IGNORE_FILES.map(|name| folder.join(name))) {
            if is_there(&file) {
                own.extend(self.noted(ignoring::read(&file, folder, bounds), file, listing));
            }
        }
    }

    /// Takes up the `info/exclude` of the repository at `top`, and gives its submodules.
    fn enter(self, top: &Path, rules: &mut Rules, listing: &mut Listing) -> Vec<PathBuf> {
        if let Some(repository) = self.repository {
            let (file, index) = (repository.exclude_path(), repository.index_path());
            // Where a file is not there, its folder changes when it comes.
            let watched = [&file, &index].map(|it| it.ancestors().find(|it| it.exists()));
            listing.origins.extend(watched.into_iter().flatten().map(Path::to_owned));
            if file.is_file() {
                let read = ignoring::read(&file, top, Path::new(""));
                rules.own[0].extend(self.noted(read, file, listing));
            }
        }
        let file = top.join(SUBMODULES_FILE);
        let declared = file.exists().then(|| self.noted(declared_submodules(top), file, listing));
        declared.flatten().unwrap_or_default()
    }

    fn leave(self, listing: &mut Listing) {
        if let Some(fault) = self.repository.and_then(Repository::fault) {
            let message =
                format!("not read, so ignored files that git tracks are missing: {fault}");
            listing.diagnostics.push(Diagnostic::unknown(".git/index", None, message));
        }
    }

    /// What was read from a file that the listing depends on.
    fn noted<T>(
        self,
        read: Result<T, impl Display>,
        file: PathBuf,
        listing: &mut Listing,
    ) -> Option<T> {
        let fault =
            |error| Diagnostic::unknown(self.name(&file), None, format!("not read: {error}"));
        let read = read.map_err(|error| listing.diagnostics.push(fault(error))).ok();
        listing.origins.push(file);
        read
    }

    fn is_tracked(self, path: &Path) -> bool {
        match self.repository {
            Some(repository) => repository.tracks(path),
            None => self.submodules.iter().any(|submodule| submodule.starts_with(path)),
        }
    }

    fn is_submodule(self, folder: &Path) -> Option<bool> {
        self.repository?.is_submodule(folder)
    }

    fn absent(self, submodule: &Path) -> Diagnostic {
        let message =
            "not read: the submodule is not checked out (`git submodule update --init` does that)";
        Diagnostic::unparsed(self.name(submodule), None, message)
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
        path.relative_to(self.root).map_or_else(|_| lossy(), |path| path.as_str().into())
    }
}

fn entries(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let typed = |entry: DirEntry| Ok((entry.path(), entry.file_type()?));
    fs::read_dir(folder)?.map(|entry| typed(entry?)).collect()
}

/// Installed packages are not the project's code, and `.env` files hold secrets.
pub(super) fn is_installed_or_private(path: &Path, is_folder: bool) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !is_folder {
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
