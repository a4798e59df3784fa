//! Which registrations apply to a file, in a tree that holds several apps or entry points.

use std::{
    cell::{LazyCell, OnceCell, RefCell},
    collections::HashMap,
};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::{
    interpret::reached,
    modules::{NuxtLayer, Scripts},
    workspace::{FileId, paths},
};

type Files = FxHashSet<FileId>;

/// Nothing is worked out until it is asked for, which few trees need.
pub struct Apps<'p> {
    pub scripts: Scripts<'p>,
    imports: LazyCell<Imports, Box<dyn FnOnce() -> Imports + 'p>>,
    /// By file, itself and the files that lead to it and that nothing imports.
    entries: RefCell<FxHashMap<FileId, Vec<FileId>>>,
    /// By entry point, the files that it loads.
    loaded: RefCell<FxHashMap<FileId, Files>>,
    /// The files that any bundle holds.
    bundled: OnceCell<Files>,
    packages: RefCell<FxHashMap<&'p str, Option<FileId>>>,
}

struct Imports {
    forward: HashMap<FileId, Vec<FileId>>,
    backward: HashMap<FileId, Vec<FileId>>,
}

impl<'p> Apps<'p> {
    /// `imports` lists each file with a file that it imports.
    pub fn new(scripts: Scripts<'p>, imports: impl FnOnce() -> Vec<(FileId, FileId)> + 'p) -> Self {
        let link = || {
            let imports = imports();
            let backward = imports.iter().map(|&(from, to)| (to, from)).into_group_map();
            Imports { forward: imports.into_iter().into_group_map(), backward }
        };
        let (entries, loaded, bundled, packages) = Default::default();
        Self { scripts, imports: LazyCell::new(Box::new(link)), entries, loaded, bundled, packages }
    }

    /// Whether what `origin` registers can be in force in `file`.
    pub fn share_app(&self, origin: FileId, file: FileId) -> bool {
        let path = self.scripts.workspace.path(origin);
        let in_layer =
            |it: &NuxtLayer| !it.root.is_empty() && paths::below(&it.root, path).is_some();
        let nuxt = self.scripts.modules.nuxt(file);
        nuxt.is_some_and(|nuxt| nuxt.layers.iter().any(in_layer))
            || self.package(origin) == self.package(file)
            || self.share_entry(origin, file, |_| true)
    }

    /// The candidates whose origin is closest to `file`: by entry point, then by shared folders.
    pub fn closest<T>(&self, file: FileId, mut candidates: Vec<(FileId, T)>) -> Vec<T> {
        candidates.retain(|&(origin, _)| self.share_app(origin, file));
        if !candidates.iter().map(|(origin, _)| origin).all_equal() {
            let folders = |file| paths::parent(self.scripts.workspace.path(file)).split('/');
            let shared = |origin| folders(origin).zip(folders(file)).take_while(|(a, b)| a == b);
            let depths: Vec<_> = candidates.iter().map(|it| shared(it.0).count()).collect();
            let ranked = candidates.into_iter().zip(depths);
            let ranked: Vec<_> = ranked
                .map(|(it, depth)| ((self.share_entry(it.0, file, |_| true), depth), it))
                .collect();
            candidates =
                ranked.into_iter().max_set_by_key(|it| it.0).into_iter().map(|it| it.1).collect();
        }
        candidates.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The version range of a dependency of the packages around a file.
    pub fn dependency(&self, file: FileId, name: &str) -> Option<&'p str> {
        self.scripts.modules.manifests_above(file).find_map(|manifest| manifest.installed(name))
    }

    pub fn is_vue2(&self, file: FileId) -> bool {
        let is_2 = |range: &str| range.trim_start_matches(['^', '~', '=', 'v']).starts_with('2');
        self.dependency(file, "vue").or_else(|| self.dependency(file, "nuxt")).is_some_and(is_2)
    }

    fn package(&self, file: FileId) -> Option<FileId> {
        let (workspace, path) = (self.scripts.workspace, self.scripts.workspace.path(file));
        let nearest = || workspace.nearest(path, "package.json");
        *self.packages.borrow_mut().entry(paths::parent(path)).or_insert_with(nearest)
    }

    /// False if both files lie in bundles, and in no common one.
    pub fn may_share_bundle(&self, origin: FileId, file: FileId) -> bool {
        let bundled =
            self.bundled.get_or_init(|| self.bundled_with(self.scripts.iter().map(|it| it.0)));
        !bundled.contains(&origin)
            || !bundled.contains(&file)
            || self.share_entry(origin, file, |entry| self.starts_bundle(entry))
    }

    /// The files of the bundles that hold one of `files`.
    pub fn bundled_with(&self, files: impl Iterator<Item = FileId>) -> Files {
        let importers = reached(&self.imports.backward, files).into_iter();
        reached(&self.imports.forward, importers.filter(|&it| self.starts_bundle(it)))
    }

    /// Whether a file is a script that is not imported, and exports nothing.
    fn starts_bundle(&self, file: FileId) -> bool {
        !self.imports.backward.contains_key(&file)
            && self.scripts.get(file).is_some_and(|script| script.exports.is_empty())
            && !self.scripts.is_component(file)
            && !self.scripts.is_page(file)
    }

    /// Whether an entry point of `origin` that `counts` also loads `file`.
    fn share_entry(&self, origin: FileId, file: FileId, counts: impl Fn(FileId) -> bool) -> bool {
        let Imports { forward, backward } = &*self.imports;
        let (mut entries, mut loaded) = (self.entries.borrow_mut(), self.loaded.borrow_mut());
        let entries = entries.entry(origin).or_insert_with(|| {
            let is_entry = |it: &FileId| *it == origin || !backward.contains_key(it);
            reached(backward, [origin]).into_iter().filter(is_entry).collect()
        });
        entries.iter().any(|&entry| {
            counts(entry)
                && loaded.entry(entry).or_insert_with(|| reached(forward, [entry])).contains(&file)
        })
    }
}
