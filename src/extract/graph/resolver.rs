//! What each language must tell the linker: where its modules and unbound names lead.

use std::sync::OnceLock;

use smol_str::SmolStr;

use super::{PackageId, SymbolId, evaluator::Evaluator, index::Index};
use crate::extract::{
    lang::summary::{Name, ObjectId, Path, PathId, Summary},
    packages::{Ecosystem, External},
    workspace::{FileId, Language},
};

/// What a path leads to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Value {
    #[default]
    Unknown,
    /// A resolver's answer for a name that leaves the workspace.
    Outside,
    /// Something outside the workspace, with the path that names it in the file being linked.
    External(PathId),
    Module(FileId),
    Package(PackageId),
    /// A Python package without a file, or a PHP namespace, numbered by its resolver.
    Namespace(u32),
    Object(FileId, ObjectId),
    /// A declaration itself: a class rather than its instance, a variable rather than its value.
    Symbol(SymbolId),
    /// A member, with the class that it was looked up on.
    Bound {
        member: SymbolId,
        class: SymbolId,
    },
    Instance(SymbolId),
    Super(SymbolId),
    Receiver,
    List(FileId, PathId),
    Function(FileId, PathId),
    Either(FileId, PathId, PathId),
}

impl Value {
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Unknown { other() } else { self }
    }
}

pub(super) trait Resolver: Sync {
    fn ecosystem(&self) -> Ecosystem;

    /// What a specifier names: a module, package or namespace, `Outside`, or `Unknown`.
    fn module(&self, file: FileId, specifier: &str) -> Value;

    /// What an import depends on. `Unknown` leaves a diagnostic.
    fn import(&self, file: FileId, specifier: &str, _member: Option<&str>) -> Value {
        self.module(file, specifier)
    }

    /// What a name that `file` does not bind stands for.
    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value;

    /// The last word on a member that is neither declared, bound nor inherited.
    fn missing_member(&self, _evaluator: &mut Evaluator, _of: Value, _name: &str) -> Value {
        Value::Unknown
    }

    /// The package behind a specifier or global name that is `Outside`, given the member of it
    /// that is used.
    fn external(&self, file: FileId, name: &str, member: Option<&str>) -> External;

    /// What qualifies the names that `file` declares, given the namespace that it states.
    fn namespace(&self, _file: FileId, stated: &str) -> SmolStr {
        stated.into()
    }

    /// Whether calling something of this name from outside the workspace constructs it.
    fn names_class(&self, _name: &str) -> bool {
        false
    }

    /// Whether to choose this target among namesakes was a guess.
    fn is_guess(&self, _file: FileId, _target: SymbolId) -> bool {
        false
    }
}

/// What the specifiers of one file name, in order.
type Specifiers = Box<[(Name, Value)]>;

/// The resolver of each language, and what they have said of each file's specifiers.
pub(super) struct Resolvers<'a> {
    pub index: &'a Index<'a>,
    by_language: [&'a dyn Resolver; 4],
    modules: Vec<OnceLock<Specifiers>>,
}

impl<'a> Resolvers<'a> {
    /// Takes the resolvers of PHP, Python, Go and scripts, in that order.
    pub fn new(index: &'a Index<'a>, by_language: [&'a dyn Resolver; 4]) -> Self {
        let modules = index.workspace.files().map(|_| OnceLock::new()).collect();
        Self { index, by_language, modules }
    }

    pub fn of(&self, file: FileId) -> &'a dyn Resolver {
        let [php, python, go, scripts] = self.by_language;
        match self.index.language(file) {
            Some(Language::Php) => php,
            Some(Language::Python) => python,
            Some(Language::Go) => go,
            _ => scripts,
        }
    }

    /// The value of a [`Path::Module`], resolved once for all the files that reach it.
    pub fn module(&self, file: FileId, summary: &Summary, specifier: Name) -> Value {
        let modules = self.modules[file.index()].get_or_init(|| {
            let resolve = |path: &Path| match *path {
                Path::Module(name) => Some((name, self.of(file).module(file, summary.name(name)))),
                _ => None,
            };
            let mut modules: Box<[_]> = summary.paths.iter().filter_map(resolve).collect();
            modules.sort_unstable_by_key(|&(name, _)| name);
            modules
        });
        modules[modules.partition_point(|&(name, _)| name < specifier)].1
    }
}

/// How many leading segments two paths share.
pub fn paths_in_common(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}
