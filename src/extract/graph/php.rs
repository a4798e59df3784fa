//! Where PHP names lead: to the declaration of that name, with Composer's roots to break ties.

mod eloquent;
mod hooks;
mod library;
mod members;
mod named;
mod roots;
mod steps;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, StrExt};

use self::{
    named::Named,
    roots::{Root, autoload_roots},
};
use super::{
    SymbolId, SymbolKind,
    evaluator::Evaluator,
    index::Index,
    offers::Offers,
    resolver::{Resolver, Value, paths_in_common},
    value::Scope,
};
use crate::extract::{
    lang::{
        Summary,
        php::{
            CONSTANT_MARK, FUNCTION_MARK, UNQUALIFIED_MARK,
            conventions::{BINDING_MARK, PAGE_MARK},
            syntax::last_segment,
        },
        summary::{PathId, Reference},
    },
    packages::{Ecosystem, External, Packages},
    workspace::{FileId, Language, paths},
};

pub(super) struct Php<'a, 'w> {
    index: &'a Index<'a>,
    packages: &'a Packages<'w>,
    /// By full name in lower case, a function's ending in [`FUNCTION_MARK`].
    declared: FxHashMap<&'a str, Vec<SymbolId>>,
    /// The symbols that share their name with another.
    namesakes: FxHashMap<SymbolId, Namesake<'a>>,
    /// Each declared namespace and those around it, in lower case.
    namespaces: FxHashSet<&'a str>,
    /// The folders of each autoload prefix, which is in lower case and has no last separator.
    roots: FxHashMap<SmolStr, Vec<Root>>,
    named: Named<'a>,
}

struct Namesake<'a> {
    /// Its key in `declared`.
    name: &'a str,
    project: &'a str,
    /// Its project's autoloader finds another.
    is_hidden: bool,
}

impl Namesake<'_> {
    fn is_loaded_in(&self, project: Option<&str>) -> bool {
        !self.is_hidden && project.is_none_or(|project| project == self.project)
    }
}

pub(super) fn offers(path: &str, summary: &Summary) -> Offers {
    // Editor stubs declare again what the app and its packages declare.
    if paths::file_name(path).starts_with("_ide_helper") {
        return Offers::default();
    }
    let top_level = summary.declarations().filter(|(_, declaration)| declaration.parent.is_none());
    let declarations = top_level.map(|(id, declaration)| {
        let namespace = summary.namespace(id);
        let separator = if namespace.is_empty() { "" } else { "\\" };
        let mark = match declaration.kind {
            SymbolKind::Function => FUNCTION_MARK,
            SymbolKind::Constant => CONSTANT_MARK,
            _ => "",
        };
        let mut key = [namespace, separator, summary.name(declaration.name), mark].concat();
        key.make_ascii_lowercase();
        (key.into(), id)
    });
    let namespaces =
        summary.namespaces.iter().map(|&(_, name)| summary.name(name).to_ascii_lowercase().into());
    Offers {
        declarations: declarations.collect(),
        namespaces: namespaces.collect(),
        bindings: summary.exported_names().dedup().map(SmolStr::new).collect(),
        ..Offers::default()
    }
}

impl<'a, 'w> Php<'a, 'w> {
    pub fn new(index: &'a Index<'a>, offers: &'a [Offers], packages: &'a Packages<'w>) -> Self {
        let mut php = Self {
            index,
            packages,
            declared: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            namespaces: FxHashSet::default(),
            roots: autoload_roots(index.workspace),
            named: Named::new(index.workspace, offers),
        };
        for (file, offers) in
            index.files_in(Language::Php).map(|file| (file, &offers[file.index()]))
        {
            for namespace in &offers.namespaces {
                if !php.namespaces.contains(namespace.as_str()) {
                    php.namespaces.extend(prefixes(namespace));
                }
            }
            for (key, declaration) in &offers.declarations {
                php.declared.entry(key).or_default().push(index.symbol_id(file, *declaration));
            }
        }
        php.compare_namesakes();
        php
    }

    fn find(&self, file: FileId, name: &str) -> Value {
        let key = name.to_ascii_lowercase();
        // Laravel makes a facade for any class that is named below `Facades`.
        let behind_facade = || self.declared.get(key.strip_prefix("facades\\")?);
        if let Some(symbols) = self.declared.get(key.as_str()).or_else(behind_facade) {
            return Value::Symbol(self.likeliest(file, symbols).0);
        }
        let own_path = self.index.workspace.path(file);
        let unread =
            self.autoloaded(name, |_| true).filter(|&file| self.index.summary(file).is_none());
        let closeness = |&file: &FileId| paths_in_common(own_path, self.index.workspace.path(file));
        if let Some(file) = unread.max_by_key(closeness) {
            return Value::Module(file);
        }
        // An app may override single classes in the namespace of a package.
        let is_missing =
            self.is_own(file, &key) && self.external(file, name, None).package.is_none();
        if is_missing { Value::Unknown } else { Value::Outside }
    }

    /// Notes what tells apart the declarations of each name that has several.
    fn compare_namesakes(&mut self) {
        let mut namesakes = FxHashMap::default();
        for (&name, symbols) in self.declared.iter().filter(|(_, symbols)| symbols.len() > 1) {
            let project = |&symbol: &SymbolId| self.project(self.index.symbol(symbol).file);
            let loaded: FxHashMap<_, _> = symbols
                .iter()
                .filter(|&&it| self.is_autoloaded(it))
                .map(|it| (project(it), *it))
                .collect();
            namesakes.extend(symbols.iter().map(|symbol| {
                let project = project(symbol);
                let is_hidden = loaded.get(project).is_some_and(|loaded| loaded != symbol);
                (*symbol, Namesake { name, project, is_hidden })
            }));
        }
        self.namesakes = namesakes;
    }

    fn is_autoloaded(&self, symbol: SymbolId) -> bool {
        let (file, summary, id) = self.index.origin(symbol);
        let name = format!("{}\\{}", summary.namespace(id), self.index.declared_name(symbol));
        let path = self.index.workspace.path(file);
        let holds_file = |root: &Root| path.starts_with(&root.folder);
        self.autoloaded(name.trim_start_matches('\\'), holds_file).contains(&file)
    }

    /// Of the declarations of one name, the one that `file` most likely means, and whether
    /// another is as likely: its own, then the nearest in its Composer project, then the nearest.
    fn likeliest(&self, file: FileId, symbols: &[SymbolId]) -> (SymbolId, bool) {
        let file_of = |symbol: &SymbolId| self.index.symbol(*symbol).file;
        let from = |first: FileId| &symbols[symbols.partition_point(|it| file_of(it) < first)..];
        if let [only] = symbols {
            return (*only, false);
        }
        if let Some(own) = from(file).first().filter(|it| file_of(it) == file) {
            return (*own, false);
        }
        let workspace = self.index.workspace;
        let nearest = |project: Option<&str>| {
            paths::ancestors(workspace.path(file)).find_map(|folder| {
                let mut found = (from(workspace.unwatched().files_under(folder).next()?).iter())
                    .take_while(|it| paths::below(folder, workspace.path(file_of(it))).is_some())
                    .filter(|it| self.namesakes[*it].is_loaded_in(project));
                let first = found.next()?;
                Some((*first, found.any(|other| file_of(other) != file_of(first))))
            })
        };
        nearest(Some(self.project(file))).or_else(|| nearest(None)).unwrap_or((symbols[0], true))
    }

    /// The folder of the closest `composer.json`.
    fn project(&self, file: FileId) -> &'a str {
        let workspace = self.index.workspace;
        let manifest = workspace.nearest(workspace.path(file), "composer.json");
        manifest.map_or("", |manifest| paths::parent(workspace.path(manifest)))
    }

    /// The files in which an autoloader would look for a class.
    fn autoloaded(
        &self,
        name: &str,
        keep: impl Fn(&Root) -> bool + Copy,
    ) -> impl Iterator<Item = FileId> {
        prefixes(name).skip(1).chain([""]).flat_map(move |prefix| {
            let roots = self.roots.get(&prefix.to_ascii_lowercase_smolstr());
            roots.into_iter().flatten().filter(move |root| keep(root)).filter_map(move |root| {
                let rest = if root.keeps_prefix { name } else { &name[prefix.len()..] };
                let path = format!("{}.php", rest.trim_start_matches('\\').replace('\\', "/"));
                // An index has read all PHP, so it goes by what such a file declares.
                self.index.workspace.unwatched().find_in(&root.folder, &path)
            })
        })
    }

    /// Whether a name lies in a namespace of the workspace's own.
    fn is_own(&self, file: FileId, name: &str) -> bool {
        let Some((namespace, _)) = name.rsplit_once('\\') else {
            return self.roots.contains_key(name) || self.namespaces.contains(name);
        };
        if self.roots.is_empty() {
            return prefixes(namespace).any(|prefix| self.namespaces.contains(prefix));
        }
        let is_stated = |summary: &Summary| {
            (summary.namespaces.iter()).any(|it| summary.name(it.1).eq_ignore_ascii_case(namespace))
        };
        prefixes(name).any(|prefix| self.roots.contains_key(prefix))
            || self.index.summary(file).is_some_and(is_stated)
    }

    /// The file of a `require` or `include`: `./x` is beside the file and `/x` in its project.
    fn included(&self, file: FileId, path: &str) -> Value {
        let workspace = self.index.workspace.on_behalf_of(file);
        let beside = || workspace.find_in(paths::parent(workspace.path(file)), path);
        let in_project = || workspace.find_in(self.project(file), path.trim_start_matches('/'));
        let found = match path.as_bytes() {
            [b'.', b'/', ..] => beside(),
            [b'/', ..] => in_project(),
            _ => beside().or_else(in_project),
        };
        match found {
            Some(file) => Value::Module(file),
            None if path.split('/').contains("vendor") => Value::Namespace(0),
            None => Value::Unknown,
        }
    }
}

impl Resolver for Php<'_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Composer
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        let Some(name) = specifier.strip_prefix('\\') else {
            return self.included(file, specifier);
        };
        match self.find(file, name) {
            Value::Symbol(symbol) => Value::Module(self.index.symbol(symbol).file),
            Value::Unknown if self.namespaces.contains(&*name.to_ascii_lowercase()) => {
                Value::Namespace(0)
            }
            other => other,
        }
    }

    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        if name.starts_with(BINDING_MARK) {
            return self.named.bound(evaluator, file, name);
        }
        if let Some(page) = name.strip_prefix(PAGE_MARK) {
            return self.named.page(evaluator, file, page);
        }
        let Some(local) = name.strip_prefix(UNQUALIFIED_MARK) else {
            return match self.find(file, name) {
                Value::Outside if !name.contains(['\\', '(', '=']) => {
                    let alias = format!("{BINDING_MARK}\\{name}");
                    self.named.bound(evaluator, file, &alias).or_else(|| Value::Outside)
                }
                found => found,
            };
        };
        let declared = |name: &str| self.declared.get(&*name.to_ascii_lowercase());
        let symbols = declared(local).or_else(|| declared(last_segment(local)));
        symbols.map_or(Value::Outside, |symbols| Value::Symbol(self.likeliest(file, symbols).0))
    }

    fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        file: FileId,
        path: PathId,
        scope: Scope,
    ) -> Option<Value> {
        steps::take(evaluator, &self.named, file, path, scope)
    }

    fn missing_member(&self, evaluator: &mut Evaluator, of: Value, name: &str) -> Value {
        members::missing(evaluator, of, name)
    }

    fn missing_element(&self, evaluator: &mut Evaluator, of: Value) -> Value {
        library::element(evaluator, of)
    }

    fn member_order(&self, evaluator: &mut Evaluator, class: SymbolId) -> Option<Vec<SymbolId>> {
        Some(members::order(evaluator, class))
    }

    fn also_used(
        &self,
        evaluator: &mut Evaluator,
        reference: Reference,
        value: Value,
    ) -> Vec<SymbolId> {
        hooks::also_used(evaluator, reference, value)
    }

    fn names_function(&self, _evaluator: &mut Evaluator, _variable: Value) -> bool {
        false
    }

    fn external(&self, file: FileId, name: &str, _member: Option<&str>) -> External {
        let name = name.strip_prefix(UNQUALIFIED_MARK).map_or(name, last_segment);
        let name = name.trim_start_matches('\\');
        if matches!(name.strip_suffix(FUNCTION_MARK), Some("getenv" | "putenv" | "env")) {
            return External::ambient(Ecosystem::Composer, "env");
        }
        let name = name.trim_end_matches(FUNCTION_MARK).trim_end_matches(CONSTANT_MARK);
        self.packages.external(file, Ecosystem::Composer, name)
    }

    fn calls_receiver(&self, _evaluator: &mut Evaluator, class: SymbolId, _member: &str) -> bool {
        self.index.symbol(class).kind != SymbolKind::Enum
    }

    fn is_guess(&self, file: FileId, target: SymbolId) -> bool {
        let top = self.index.symbol(target).parent.unwrap_or(target);
        self.namesakes.get(&top).is_some_and(|it| self.likeliest(file, &self.declared[it.name]).1)
    }
}

/// The name itself, then each namespace around it.
pub(super) fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('\\')?.0))
}
