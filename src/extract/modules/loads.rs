//! The files behind globs, workers' URLs and AMD ids.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Modules, Resolved};
use crate::extract::{
    lang::summary::Load,
    workspace::{FileId, Language, paths},
};

impl Modules<'_> {
    /// What a script loads. A pattern or a URL may well lead to nothing.
    pub fn loaded(&self, from: FileId, load: &Load) -> Vec<Resolved> {
        let files = match load {
            Load::Glob(patterns) => {
                let patterns = patterns.iter().map(SmolStr::as_str).collect_vec();
                self.glob(from, &patterns).into_iter().map(|(_, file)| file).collect()
            }
            Load::Context { folder, is_recursive, filter } => {
                self.fitting(from, folder, *is_recursive, filter)
            }
            Load::Template(parts) => self.fitting_template(from, parts),
            Load::Url(url) => Vec::from_iter(self.at_url(from, url)),
            Load::Amd(id) => return vec![self.amd_module(from, id)],
            Load::Documented(specifier) => return vec![self.resolve(from, specifier)],
        };
        files.into_iter().map(Resolved::File).collect()
    }

    /// The files of a folder whose keys, such as `./a/b.js`, fit a regular expression.
    fn fitting(&self, from: FileId, folder: &str, is_recursive: bool, filter: &str) -> Vec<FileId> {
        let Ok(filter) = fancy_regex::Regex::new(filter) else { return Vec::new() };
        let files = self.context(from, folder, is_recursive).into_iter();
        files.filter(|(key, _)| filter.is_match(key).unwrap_or(false)).map(|it| it.1).collect()
    }

    fn fitting_template(&self, from: FileId, parts: &[SmolStr]) -> Vec<FileId> {
        let (folder, start) = parts[0].rsplit_once('/').unwrap_or_default();
        // In Vite a computed part stands for one name, and in webpack for any path.
        let gap = if self.dependency(from, "vite").is_some() { "[^/]*" } else { ".*" };
        let rest = parts[1..].iter().map(|part| part.split('?').next().unwrap_or_default());
        let fixed = std::iter::once(start).chain(rest).map(regex::escape).join(gap);
        let mut files = self.fitting(from, folder, true, &format!(r"^\./{fixed}(\.\w+)?$"));
        if !parts[parts.len() - 1].contains('.') {
            files.retain(|&file| self.workspace.language(file).is_some_and(Language::is_script));
        }
        files
    }

    /// A URL names a file, never a folder or a package.
    fn at_url(&self, from: FileId, url: &str) -> Option<FileId> {
        let path = url.split(['?', '#']).next().filter(|it| paths::file_name(it).contains('.'))?;
        let at = |path: &str| self.finder(from).file(&self.path(from, path)?);
        at(path).or_else(|| at(&format!("./{path}")))
    }

    /// An id starts at the loader's `baseUrl`, which is as a rule a folder around the module.
    fn amd_module(&self, from: FileId, id: &str) -> Resolved {
        let resolved = self.resolve(from, id);
        let (path, finder) = (id.rsplit('!').next().unwrap_or(id), self.finder(from));
        let mut bases = paths::ancestors(self.workspace.path(from));
        let is_package = |name: &str| self.dependency(from, name).is_some();
        match resolved {
            Resolved::Package(ref name) if !is_package(name) => bases
                .find_map(|base| finder.file(&paths::join(base, path)?).filter(|&it| it != from))
                .map_or(resolved, Resolved::File),
            _ => resolved,
        }
    }
}
