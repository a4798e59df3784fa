//! File functions, answered from the workspace.

use globset::{GlobBuilder, GlobSet};
use itertools::Itertools;

use super::at;
use crate::extract::{
    frameworks::laravel::php::{Interpreter, Truth, Value, absolute, is_unknown, relative},
    workspace::paths,
};

const GLOB_ONLYDIR: i64 = 8192;
/// What compiling a glob costs, besides a step for each byte.
const GLOB_STEPS: usize = 200;
/// PHP refuses a longer pattern.
const MAX_GLOB_BYTES: usize = 4096;

impl<'a> Interpreter<'a> {
    /// A path from a setting is taken at its default, so that the answer is certain.
    pub(super) fn file_function(&mut self, name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
        let written = at(values, 0).text();
        let path = || relative(&written).filter(|path| !path.contains(is_unknown));
        let workspace = self.workspace;
        let is_file = |path: &str| workspace.find(path).is_some();
        let exists = |path: &str| is_file(path) || workspace.is_folder(path);
        let answer = |test: &dyn Fn(&str) -> bool| match path() {
            Some(path) if test(&path) => Truth::Known(true),
            Some(path) if exists(&path) || is_source(&self.app.root, &path, name == "is_dir") => {
                Truth::Known(false)
            }
            Some(_) => Truth::Likely(false),
            None => Truth::Unknown,
        };
        Some(match name {
            "file_exists" | "is_readable" => answer(&exists).into(),
            "is_file" => answer(&is_file).into(),
            "is_dir" => answer(&|path| workspace.is_folder(path)).into(),
            "realpath" => match path() {
                Some(path) if exists(&path) => absolute(&path).into(),
                Some(_) => Value::Bool(false),
                None => written.into(),
            },
            "file_get_contents" => {
                let text = workspace.read(workspace.find(&path()?)?).ok()?;
                self.charge(text.len() / 16);
                text.into()
            }
            "scandir" => {
                let entries = self.entries(&path()?, 1);
                Value::list(
                    [".", ".."]
                        .into_iter()
                        .chain(entries.into_iter().map(paths::file_name))
                        .map(Value::from),
                )
            }
            "assay_files_under" => {
                let files = workspace.files_under(&path()?);
                self.charge(files.len());
                Value::list(files.map(|file| absolute(workspace.path(file)).into()))
            }
            "glob" => {
                let only_folders =
                    at(values, 1).int().is_some_and(|flags| flags & GLOB_ONLYDIR != 0);
                let found =
                    self.glob(&path()?)?.into_iter().filter(|path| !only_folders || !is_file(path));
                let end = if written.ends_with('/') { "/" } else { "" };
                let found = found.filter(|path| end.is_empty() || !is_file(path));
                Value::list(found.map(|path| format!("{}{end}", absolute(path)).into()))
            }
            "fnmatch" => {
                let matcher = self.compile_glob(values.first()?.known_text()?, false)?;
                matcher.is_match(values.get(1)?.known_text()?.as_str()).into()
            }
            _ => return None,
        })
    }

    /// The files and folders exactly `depth` levels below a folder, sorted.
    fn entries(&mut self, folder: &str, depth: usize) -> Vec<&'a str> {
        let workspace = self.workspace;
        let files = workspace.files_under(folder);
        self.charge(files.len() / 8);
        let levels = folder.split('/').filter(|part| !part.is_empty()).count() + depth;
        let cut = |file| {
            let path = workspace.path(file).as_str();
            let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            Some(&path[..ends.nth(levels - 1)?])
        };
        files.filter_map(cut).dedup().sorted().collect()
    }

    fn compile_glob(&mut self, pattern: &str, stops_at_slashes: bool) -> Option<GlobSet> {
        if pattern.len() > MAX_GLOB_BYTES || !self.afford(GLOB_STEPS + pattern.len()) {
            return None;
        }
        let mut glob = GlobBuilder::new(pattern);
        // Unlike a single matcher, a set does not panic on a pattern that is too complex.
        GlobSet::new([glob
            .literal_separator(stops_at_slashes)
            .empty_alternates(true)
            .build()
            .ok()?])
        .ok()
    }

    fn glob(&mut self, pattern: &str) -> Option<Vec<&'a str>> {
        // In PHP, `**` is no more than `*`.
        let pattern = pattern.replace("**", "*");
        let folder =
            paths::parent(&pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())]);
        let depth = paths::below(folder, &pattern)?.split('/').count();
        let matcher = self.compile_glob(&pattern, true)?;
        // An alternative in braces may hold a slash.
        let least_depth = if pattern.contains('{') { 1 } else { depth };
        let mut entries =
            (least_depth..=depth).flat_map(|depth| self.entries(folder, depth)).collect_vec();
        entries.retain(|path| !paths::file_name(path).starts_with('.') && matcher.is_match(path));
        Some(entries)
    }
}

/// Whether a path would be in the tree if it existed, unlike what an install or a build writes.
fn is_source(root: &str, path: &str, is_folder: bool) -> bool {
    let is_written_later = |part: &str| {
        matches!(part, "storage" | "vendor" | "public" | "cache") || part.starts_with('.')
    };
    let is_config = paths::below(root, path).is_some_and(|path| paths::parent(path) == "config");
    !is_config && !path.split('/').any(is_written_later) && (path.ends_with(".php") || is_folder)
}
