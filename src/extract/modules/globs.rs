//! The sets of files that `import.meta.glob`, `require.context` and configs name by pattern.

use globset::{GlobBuilder, GlobSet};
use itertools::{Either, Itertools};
use regex::{Captures, regex};
use relative_path::RelativePath;

use super::{
    Modules,
    files::{ROOT, is_relative, locate},
};
use crate::extract::workspace::{FileId, Lookup, paths};

impl Modules<'_> {
    /// The files of `import.meta.glob(patterns)`, each with its key, in key order.
    pub fn glob(&self, from: FileId, patterns: &[&str]) -> Vec<(String, FileId)> {
        let anchored = patterns.iter().filter_map(|pattern| {
            let (sign, pattern) = pattern.split_at(usize::from(pattern.starts_with('!')));
            let (start, rest) = split_pattern(pattern);
            let start = match start {
                "" => self.web_root(from).to_owned(),
                start => self.path(from, start)?,
            };
            Some(format!("{sign}{ROOT}/{start}/{rest}"))
        });
        // As in Vite, keys are relative to the file only if every pattern is.
        let is_local = patterns.iter().all(|it| is_relative(it) || it.starts_with('!'));
        let base =
            if is_local { paths::parent(self.workspace.path(from)) } else { self.web_root(from) };
        let keyed = |file| {
            let key = RelativePath::new(base).relative(self.workspace.path(file).as_str());
            let prefix = match is_local {
                _ if key.as_str().starts_with("../") => "",
                true => "./",
                false => "/",
            };
            (format!("{prefix}{key}"), file)
        };
        matching(self.workspace.on_behalf_of(from), "", anchored)
            .into_iter()
            .filter(|&file| file != from)
            .map(keyed)
            .sorted()
            .collect()
    }

    /// The files of `require.context(folder, recursive)`, each with its key such as `./a/b.js`.
    /// The caller applies the regular expression.
    pub fn context(&self, from: FileId, folder: &str, recursive: bool) -> Vec<(String, FileId)> {
        let Some(folder) = self.path(from, folder) else { return Vec::new() };
        (self.workspace.on_behalf_of(from).files_under(&folder))
            .filter_map(|file| Some((paths::below(&folder, self.workspace.path(file))?, file)))
            .filter(|(rest, _)| recursive || !rest.contains('/'))
            .map(|(rest, file)| (format!("./{rest}"), file))
            .collect()
    }
}

/// The files that fit patterns relative to `folder`, less those that fit one with `!`.
pub fn matching(
    listing: Lookup,
    folder: &str,
    patterns: impl Iterator<Item = String>,
) -> Vec<FileId> {
    let (excluded, included): (Vec<_>, Vec<_>) = patterns.partition(|it| it.starts_with('!'));
    let excluded: Vec<_> =
        excluded.iter().filter_map(|it| Pattern::new(folder, &it[1..])).collect();
    let mut files = Vec::new();
    for pattern in included.iter().filter_map(|it| Pattern::new(folder, it)) {
        let candidates = match &pattern.name {
            Some(name) => Either::Left(listing.find_in(&pattern.start, name).into_iter()),
            None => Either::Right(listing.files_under(&pattern.start)),
        };
        files.extend(candidates.filter(|&file| {
            let path = listing.path(file);
            pattern.fits(path) && !excluded.iter().any(|it| it.fits(path))
        }));
    }
    files.into_iter().unique().collect()
}

struct Pattern {
    start: String,
    /// A set of one, since a lone glob that is too large panics.
    rest: GlobSet,
    /// The rest, if it has no wildcard.
    name: Option<String>,
}

impl Pattern {
    fn new(folder: &str, pattern: &str) -> Option<Self> {
        let choices = regex!(r"[@+]?\(([^()]*\|[^()]*)\)");
        let (start, rest) = split_pattern(pattern);
        let braced = |choice: &Captures| format!("{{{}}}", choice[1].replace('|', ","));
        let rest = if rest.contains('|') { choices.replace_all(rest, braced) } else { rest.into() };
        let glob = GlobBuilder::new(&rest).literal_separator(true).empty_alternates(true).build();
        let name =
            (!rest.contains('\\') && globset::escape(&rest) == rest).then(|| rest.to_string());
        Some(Self { start: locate(folder, start)?, rest: GlobSet::new([glob.ok()?]).ok()?, name })
    }

    fn fits(&self, path: &str) -> bool {
        paths::below(&self.start, path).is_some_and(|rest| self.rest.is_match(rest))
    }
}

/// The folder that a pattern starts from, and the rest of it.
pub fn split_pattern(pattern: &str) -> (&str, &str) {
    let wild = pattern.find(['*', '?', '{', '|']).unwrap_or(pattern.len());
    pattern[..wild].rfind('/').map_or(("", pattern), |end| (&pattern[..end], &pattern[end + 1..]))
}
