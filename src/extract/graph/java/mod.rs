//! Where Java's names lead, and which method a call means.

mod annotated;
mod conversions;
mod functions;
mod inference;
mod jdk;
mod methods;
mod names;
mod overloads;
mod types;

use std::{cmp::Reverse, rc::Rc};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

pub use self::annotated::{AnnotatedClasses, Annotation, Constant, with_annotated_classes};
use super::{
    SymbolId,
    evaluator::Evaluator,
    index::Index,
    offers::Offers,
    resolver::{Resolver, paths_in_common},
    value::{Scope, Value},
};
use crate::extract::{
    lang::{
        Summary,
        java::WILDCARD,
        summary::{DeclarationId, Path, PathId, java::Step},
    },
    manifests::is_test,
    packages::{Ecosystem, External, MavenModules, Packages, java_package},
    workspace::{FileId, Language},
};

pub(super) struct Java<'a, 'w> {
    index: &'a Index<'a>,
    packages: &'a Packages<'w>,
    /// The top-level types, by package and name.
    declared: FxHashMap<(&'a str, &'a str), Vec<SymbolId>>,
    package_names: FxHashSet<&'a str>,
    /// The files that declare a type which another file declares too, with its package and name.
    namesakes: FxHashMap<FileId, (&'a str, &'a str)>,
    /// Empty unless there are namesakes to tell apart.
    modules: MavenModules,
    tests: FxHashSet<FileId>,
}

/// What has been worked out while linking one file.
#[derive(Default)]
pub(super) struct Known {
    supertypes: FxHashMap<Value, Rc<[Value]>>,
    /// The classes whose supertypes are being listed.
    open_classes: Vec<SymbolId>,
    functions: FxHashMap<Value, Value>,
}

/// Java's rules, applied to the values of one evaluator.
struct Typing<'t, 'e, 'w> {
    java: &'t Java<'t, 'w>,
    evaluator: &'t mut Evaluator<'e>,
}

pub(super) fn offers(summary: &Summary) -> Offers {
    let package = package_of(summary);
    let types = summary.declarations().filter(|(_, it)| it.parent.is_none() && it.kind.is_type());
    let declarations: Vec<_> = types
        .map(|(id, it)| (format_smolstr!("{package}.{}", summary.name(it.name)), id))
        .collect();
    let package = declarations.first().map(|_| package.into());
    Offers { declarations, package, ..Offers::default() }
}

/// Each word that may be the name of a top-level type.
pub(super) fn sought(summary: &Summary) -> impl Iterator<Item = &str> {
    let names = summary.paths.iter().filter_map(|path| match *path {
        Path::Module(name) | Path::Global(name) | Path::Member(_, name) => Some(name),
        Path::Java(step) => step.name(),
        _ => None,
    });
    let names = names.chain(summary.imports.iter().map(|import| import.specifier));
    names.flat_map(|name| summary.name(name).split('.'))
}

fn package_of(summary: &Summary) -> &str {
    summary.namespace(DeclarationId(0))
}

impl<'a, 'w> Java<'a, 'w> {
    pub fn new(index: &'a Index<'a>, offers: &'a [Offers], packages: &'a Packages<'w>) -> Self {
        let mut declared = FxHashMap::<_, Vec<_>>::default();
        for file in index.files_in(Language::Java) {
            for (name, declaration) in &offers[file.index()].declarations {
                let key = name.rsplit_once('.').unwrap_or_default();
                declared.entry(key).or_default().push(index.symbol_id(file, *declaration));
            }
        }
        let shared = declared.iter().filter(|(_, all)| all.len() > 1);
        let namesakes =
            shared.flat_map(|(&key, all)| all.iter().map(move |&it| (index.symbol(it).file, key)));
        let namesakes: FxHashMap<_, _> = namesakes.collect();
        let package_names = declared.keys().map(|it| it.0).collect();
        let modules =
            if namesakes.is_empty() { MavenModules::default() } else { packages.maven_modules() };
        let tests = index
            .files_in(Language::Java)
            .filter(|&it| is_test(index.workspace.path(it)))
            .collect();
        Self { index, packages, declared, package_names, namesakes, modules, tests }
    }

    /// The top-level type of this name that `file` is compiled against.
    fn top_level(&self, file: FileId, package: &str, name: &str) -> Option<SymbolId> {
        let declared: &FxHashMap<(&str, &str), _> = &self.declared;
        match &declared.get(&(package, name))?[..] {
            [only] => Some(*only),
            all => all.iter().rev().copied().max_by_key(|&it| self.closeness(file, it)),
        }
    }

    /// The file's own module comes first, then those that it depends on. Only tests see tests.
    fn closeness(&self, file: FileId, class: SymbolId) -> impl Ord + use<> {
        let other = self.index.symbol(class).file;
        let [from, to] = [file, other].map(|it| self.index.workspace.path(it));
        let (is_own, is_needed) = self.modules.relation(file, other);
        (
            self.tests.contains(&file) || !self.tests.contains(&other),
            is_own,
            is_needed,
            paths_in_common(from, to),
            Reverse(self.modules.depth(other)),
        )
    }

    /// The top-level type that a full name starts with, and the rest of the name.
    fn split<'n>(&self, file: FileId, name: &'n str) -> Option<(SymbolId, &'n str)> {
        let dots = name.match_indices('.').map(|(at, _)| at).take(names::MAX_SEGMENTS);
        dots.chain([name.len()]).tuple_windows().find_map(|(start, end)| {
            Some((self.top_level(file, &name[..start], &name[start + 1..end])?, &name[end..]))
        })
    }

    fn typing<'t, 'e>(&'t self, evaluator: &'t mut Evaluator<'e>) -> Typing<'t, 'e, 'w> {
        Typing { java: self, evaluator }
    }
}

impl Resolver for Java<'_, '_> {
    fn ecosystem(&self) -> Ecosystem {
        Ecosystem::Maven
    }

    fn module(&self, file: FileId, specifier: &str) -> Value {
        self.import(file, specifier, Some(WILDCARD))
    }

    fn import(&self, file: FileId, specifier: &str, member: Option<&str>) -> Value {
        if let Some((class, _)) = self.split(file, specifier) {
            return Value::Module(self.index.symbol(class).file);
        }
        let package = specifier.rsplit_once('.').unwrap_or_default().0;
        match member {
            // The names that it brings in give the edges.
            Some(_) if self.package_names.contains(specifier) => Value::Namespace(0),
            None if self.package_names.contains(package) && !specifier.starts_with("java.") => {
                Value::Unknown
            }
            _ => Value::Outside,
        }
    }

    fn global(&self, evaluator: &mut Evaluator, file: FileId, name: &str) -> Value {
        self.typing(evaluator).fully_named(file, name).or_else(|| evaluator.native(name, &[]))
    }

    fn missing_element(&self, evaluator: &mut Evaluator, of: Value) -> Value {
        self.typing(evaluator).iterated(of)
    }

    fn callable(&self, evaluator: &mut Evaluator, value: Value) -> Value {
        self.typing(evaluator).function_of(value)
    }

    fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        file: FileId,
        id: PathId,
        scope: Scope,
    ) -> Option<Value> {
        let summary = evaluator.index.summary(file)?;
        let mut typing = self.typing(evaluator);
        Some(match summary.path(id) {
            Path::Member(of, name) => typing.selected(file, id, of, summary.name(name), false),
            Path::Given(callee, arguments) => typing.call(id, callee, summary.listed(arguments)),
            Path::TypeParameter(owner, position) => {
                typing.type_parameter(file, owner, position, scope)
            }
            Path::Generic(class, arguments) => {
                let Value::Native(name, _) = evaluator.evaluate(file, class) else { return None };
                let each = summary.listed(arguments).iter();
                let arguments =
                    each.map(|&it| evaluator.evaluate_in(file, it, scope)).collect_vec();
                Value::Native(name, evaluator.keep(&arguments))
            }
            Path::Java(_) if scope != Scope::NONE => typing.inner_class(file, id, scope),
            Path::Java(step) => typing.step(file, summary, id, step),
            _ => return None,
        })
    }

    fn external(&self, file: FileId, name: &str, _member: Option<&str>) -> External {
        self.packages.external(file, Ecosystem::Maven, name)
    }

    fn library(&self, file: FileId, name: &str) -> Option<External> {
        // A name without its package came through a wildcard, which has an edge of its own.
        let package = java_package(name);
        (package != name && !matches!(package, "" | "java.lang"))
            .then(|| self.external(file, name, None))
    }

    fn is_guess(&self, file: FileId, target: SymbolId) -> bool {
        let home = self.index.symbol(target).file;
        let rivals =
            self.namesakes.get(&home).filter(|_| home != file).map(|key| &self.declared[key]);
        rivals
            .is_some_and(|all| all.iter().max_set_by_key(|&&it| self.closeness(file, it)).len() > 1)
    }
}

impl<'e> Typing<'_, 'e, '_> {
    fn step(&mut self, file: FileId, summary: &Summary, id: PathId, step: Step) -> Value {
        let class = |it: Option<_>| it.map(|it| self.evaluator.index.symbol_id(file, it));
        match step {
            Step::TypeName(within, name) => self.type_name(file, class(within), summary.name(name)),
            Step::Name(within, name) => self.name(file, class(within), summary.name(name)),
            Step::Nested(of, name) => self.selected(file, id, of, summary.name(name), true),

            Step::Case(tested, label) => self.case_label(summary, tested, label),
            Step::Super(class) => {
                let class = self.type_at(class);
                self.superclass(class)
            }
            Step::Operation(operands) => {
                let operands = self.types_at(summary.listed(operands));
                self.operation(&operands)
            }
            Step::Common(values) => {
                let values = self.types_at(summary.listed(values));
                values.into_iter().reduce(|one, other| self.common(one, other)).unwrap_or_default()
            }
            Step::MethodReference(callee, target) => self.referenced(id, callee, target),
            // These are read by what holds them.
            _ => Value::Unknown,
        }
    }

    /// The summary of the file being linked. Expressions are only ever evaluated there.
    fn summary(&self) -> &'e Summary {
        self.evaluator.index.summary(self.evaluator.file).expect("it is being linked")
    }

    fn native_name(&self, value: Value) -> Option<SmolStr> {
        if let Value::Native(name, _) = value {
            Some(self.evaluator.native_name(name))
        } else {
            None
        }
    }

    fn is_native(&self, value: Value, name: &str) -> bool {
        self.native_name(value).is_some_and(|own| own == name)
    }
}
