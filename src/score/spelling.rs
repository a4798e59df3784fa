//! One spelling for the paths, verbs and URIs that people and tools write in several.

use anyhow::Context;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;
use relative_path::RelativePath;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// Relative, with `/`, and empty for the root.
pub fn path(written: &str) -> SmolStr {
    let written = written.trim().replace('\\', "/");
    RelativePath::new(&written).normalize().as_str().into()
}

/// A path for people to read, in which the root is `.`.
pub(super) fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

/// A path in a tree, as seen from the fixture.
pub fn path_in(folder: &str, written: &str) -> SmolStr {
    path(&format!("{folder}/{}", written.trim()))
}

/// Whether a path lies in one of the folders. No folders stand for the whole tree.
pub fn in_scope(scope: &[SmolStr], file: &str) -> bool {
    scope.is_empty()
        || scope.iter().any(|folder| RelativePath::new(file).starts_with(folder.as_str()))
}

/// Upper case, without the HEAD that a GET implies.
pub fn method(written: &str) -> SmolStr {
    let method = written.trim().to_ascii_uppercase();
    if method == "GET|HEAD" { "GET".into() } else { method.into() }
}

/// Without outer slashes; the root is `/`.
pub fn uri(written: &str) -> SmolStr {
    let uri = written.trim().trim_matches('/');
    if uri.is_empty() { "/".into() } else { uri.into() }
}

/// Every parameter as `{}`.
pub(super) fn shape(uri: &str) -> SmolStr {
    let mut pieces = uri.split('{');
    let mut shape = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        shape.push('{');
        shape.push_str(piece.find('}').map_or(piece, |end| &piece[end..]));
    }
    shape.into()
}

/// `ShortClass@method`.
pub(super) fn handler(written: &str) -> SmolStr {
    written.trim().rsplit('\\').next().unwrap_or_default().replace("::", "@").into()
}

/// `save` of `Book.save`, `Book::save` or `app\Book`. A private `#save` keeps its mark.
pub(super) fn short_name(name: &str) -> &str {
    name.rsplit(['.', ':', '\\']).next().unwrap_or_default()
}

/// Globs over paths or URIs.
pub(super) struct Globs {
    /// Names such as `pages/[id].vue` are meant as they stand.
    literals: FxHashSet<SmolStr>,
    set: GlobSet,
}

impl Globs {
    /// `*` stays within a folder, and a folder's name covers what it holds.
    pub fn of_paths(written: &[SmolStr]) -> anyhow::Result<Self> {
        let literals = written.iter().map(|glob| path(glob)).collect_vec();
        let globs = literals.iter().flat_map(|glob| [glob.to_string(), format!("{glob}/**")]);
        Ok(Self { set: compile(globs, true)?, literals: literals.into_iter().collect() })
    }

    /// Matches the shapes of URIs. `*` crosses slashes, as in Laravel.
    pub fn of_uris(written: &[SmolStr]) -> anyhow::Result<Self> {
        let globs = written.iter().map(|glob| {
            let shape = shape(&uri(glob));
            shape.split('*').map(globset::escape).join("*")
        });
        Ok(Self { set: compile(globs, false)?, literals: FxHashSet::default() })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.literals.contains(text) || self.set.is_match(text)
    }
}

fn compile(globs: impl Iterator<Item = String>, by_folder: bool) -> anyhow::Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        set.add(GlobBuilder::new(&glob).literal_separator(by_folder).build()?);
    }
    set.build().context("too many globs")
}
