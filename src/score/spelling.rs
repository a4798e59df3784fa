//! One spelling for the paths, verbs and URIs that people and tools write in several.

use std::sync::LazyLock;

use anyhow::Context;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use itertools::Itertools;
use regex::{Captures, Regex};
use relative_path::RelativePath;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// Relative, with `/`, and empty for the root.
pub fn path(written: &str) -> SmolStr {
    let written = written.trim().replace('\\', "/");
    RelativePath::new(&written).normalize().as_str().into()
}

/// A path for people to read, in which the root is `.`.
pub fn shown(path: &str) -> &str {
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

/// Without outer slashes, and with each parameter as `{name}` or `{name?}`. The root is `/`.
pub fn uri(written: &str) -> SmolStr {
    let uri = written.trim().trim_matches('/');
    if uri.is_empty() {
        "/".into()
    } else {
        with_parameters(uri, |name, mark| [name, mark].concat())
    }
}

pub fn has_trailing_slash(written: &str) -> bool {
    written.trim().trim_start_matches('/').ends_with('/')
}

/// Every parameter as `{}`.
pub(super) fn shape(uri: &str) -> SmolStr {
    with_parameters(uri, |_, _| String::new())
}

/// Puts braces around what `spell` makes of each parameter's name and its optional mark.
fn with_parameters(uri: &str, spell: impl Fn(&str, &str) -> String) -> SmolStr {
    // In each spelling, the groups are the text before it, the name and the optional mark. A colon or
    // a bracket inside a word is literal, as in `books:search`.
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        let (name, constraint) = (r"([A-Za-z_]\w*)", r"(?:[^()]|\([^()]*\))*");
        let spellings = [
            r"()\{\**([^{}:?]*)(?:[^{}]|\{[^{}]*\})*?(\??)\}".to_owned(),
            format!(r"()\(\?P?<{name}>{constraint}\)()"),
            format!(r"()<(?:[^<>/]*:)?{name}>()"),
            format!(r"(^|[/.-]):{name}(?:\({constraint}\))?\+?([?*]?)"),
            r"(^|[/.-])\[\[(?:\.\.\.)?([A-Za-z_][\w-]*)\](\])".to_owned(),
            r"(^|[/.-])\[(?:\.\.\.)?([A-Za-z_][\w-]*)\]()".to_owned(),
        ];
        Regex::new(&spellings.join("|")).expect("it is valid")
    });
    let respell = |found: &Captures| {
        let (_, [before, name, mark]) = found.extract();
        format!("{before}{{{}}}", spell(name, if mark.is_empty() { "" } else { "?" }))
    };
    PARAMETER.replace_all(uri, respell).into()
}

/// The path of a URL that may have a scheme and a host.
pub fn without_origin(url: &str) -> &str {
    match url.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])) {
        Some((_, rest)) => rest.find('/').map_or("", |start| &rest[start..]),
        None => url,
    }
}

/// `ShortClass@method`.
pub(super) fn handler(written: &str) -> SmolStr {
    written.trim().rsplit('\\').next().unwrap_or_default().replace("::", "@").into()
}

/// What joins the parts of a qualified name.
pub(super) const NAME_JOINTS: [char; 3] = ['.', ':', '\\'];

/// Whether a target is written `ecosystem:name`, and so is no path. One letter is a drive.
pub(super) fn is_external(target: &str) -> bool {
    let is_ecosystem =
        |name: &str| name.len() > 1 && name.chars().all(|it| it.is_ascii_lowercase());
    target
        .split_once(':')
        .is_some_and(|(ecosystem, _)| is_ecosystem(ecosystem) && ecosystem != "file")
}

/// `save` of `Book.save`, `Book::save` or `app\Book`. A private `#save` keeps its mark.
pub fn short_name(name: &str) -> &str {
    name.rsplit(NAME_JOINTS).next().unwrap_or_default()
}

/// Globs over paths or URIs.
pub struct Globs {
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
