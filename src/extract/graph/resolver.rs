//! What each language must tell the linker: where its modules and unbound names lead.

use std::sync::OnceLock;

use smol_str::SmolStr;

pub(super) use super::value::Value;
use super::{
    SymbolId, calls::Arguments, evaluator::Evaluator, index::Index, stars::Stars, value::Scope,
};
use crate::extract::{
    lang::summary::{Load, Name, Path, PathId, Reference, Summary},
    modules::Resolved,
    packages::{Ecosystem, External},
    workspace::{FileId, Language},
};

pub(super) trait Resolver: Sync {
    fn ecosystem(&self) -> Ecosystem;

    /// What a specifier names: a module, package or namespace, `Outside`, or `Unknown`.
    fn module(&self, file: FileId, specifier: &str) -> Value;

    /// What an import depends on. `Unknown` leaves a diagnostic.
    fn import(&self, file: FileId, specifier: &str, _member: Option<&str>) -> Value {
        self.module(file, specifier)
    }

    /// The files and packages that a glob or the like brings in.
    fn loaded(&self, _file: FileId, _load: &Load) -> Vec<Resolved> {
        Vec::new()
    }

    /// Whether a use of this unbound name makes `file` depend on what it stands for.
    fn is_implied_import(&self, _file: FileId, _name: &str) -> bool {
        true
    }

    /// What a name that `file` does not bind stands for.
    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value;

    /// The last word on a member that is neither declared, bound nor inherited.
    fn missing_member(&self, _evaluator: &mut Evaluator, _of: Value, _name: &str) -> Value {
        Value::Unknown
    }

    /// The names for which [`Self::missing_member`] may give a member of a module.
    fn implied_members(&self, _module: FileId) -> Vec<&str> {
        Vec::new()
    }

    /// The last word on what indexing a value gives.
    fn missing_element(&self, evaluator: &mut Evaluator, of: Value) -> Value {
        let Value::Native(_, parts) = of else { return Value::Unknown };
        evaluator.values(parts).last().copied().unwrap_or_default()
    }

    /// What a loop binds at a position. Variables, aliases and alternatives are followed afterwards.
    fn each(&self, evaluator: &mut Evaluator, of: Value, _position: usize) -> Value {
        match of {
            Value::List(_) | Value::Tuple(_) | Value::Native(..) => evaluator.element(of),
            _ => Value::Unknown,
        }
    }

    /// What runs when a value that is no function is called.
    fn callable(&self, _evaluator: &mut Evaluator, _value: Value) -> Value {
        Value::Unknown
    }

    /// What runs for these arguments: one of several overloads, or the function that a native
    /// method then is. Its type parameters are inferred afterwards.
    fn apply(&self, _evaluator: &mut Evaluator, callee: Value, _arguments: Arguments) -> Value {
        callee
    }

    /// The ancestors of a class, in the order in which a member is looked for. By default each
    /// comes after all that derive from it.
    fn member_order(&self, _evaluator: &mut Evaluator, _class: SymbolId) -> Option<Vec<SymbolId>> {
        None
    }

    /// Whether a call that goes through this member of a class, to a method that the tree does not
    /// declare, counts as a call of the class.
    fn calls_receiver(&self, _evaluator: &mut Evaluator, _class: SymbolId, _member: &str) -> bool {
        false
    }

    /// Whether calling what a variable or field holds counts as a call of it, not as a mere use.
    fn names_function(&self, _evaluator: &mut Evaluator, _variable: Value) -> bool {
        true
    }

    /// What a site uses besides the value that its name leads to.
    fn also_used(
        &self,
        _evaluator: &mut Evaluator,
        _site: Reference,
        _value: Value,
    ) -> Vec<SymbolId> {
        Vec::new()
    }

    /// The first word on a path, for a language that follows some by rules of its own.
    fn evaluate(
        &self,
        _evaluator: &mut Evaluator,
        _file: FileId,
        _path: PathId,
        _scope: Scope,
    ) -> Option<Value> {
        None
    }

    /// The package behind a specifier or global name that is `Outside`, given the member of it
    /// that is used.
    fn external(&self, file: FileId, name: &str, member: Option<&str>) -> External;

    /// The package that a [`Value::Native`] comes from, if naming it makes a dependency.
    fn library(&self, _file: FileId, _name: &str) -> Option<External> {
        None
    }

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
    by_language: [&'a dyn Resolver; 5],
    modules: Vec<OnceLock<Specifiers>>,
    stars: Vec<OnceLock<Box<Stars>>>,
}

impl<'a> Resolvers<'a> {
    /// Takes the resolvers of PHP, Python, Go, Java and scripts, in that order.
    pub fn new(index: &'a Index<'a>, by_language: [&'a dyn Resolver; 5]) -> Self {
        let modules = index.workspace.unwatched().files().map(|_| OnceLock::new()).collect();
        let stars = index.workspace.unwatched().files().map(|_| OnceLock::new()).collect();
        Self { index, by_language, modules, stars }
    }

    pub fn of(&self, file: FileId) -> &'a dyn Resolver {
        let [php, python, go, java, scripts] = self.by_language;
        match self.index.language(file) {
            Some(Language::Php) => php,
            Some(Language::Python) => python,
            Some(Language::Go) => go,
            Some(Language::Java) => java,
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

    pub fn stars(&self, file: FileId, summary: &Summary) -> &Stars {
        self.stars[file.index()].get_or_init(|| Box::new(Stars::of(self, file, summary)))
    }
}

/// How many leading segments two paths share.
pub fn paths_in_common(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(one, other)| one == other).count()
}
