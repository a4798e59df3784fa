//! Some Java classes with their annotations and constants resolved, for frameworks that are
//! driven by them. Only the files that these lead to are read.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::{Java, Typing, types::class_key};
use crate::{
    extract::{
        analyses::Analyses,
        graph::{
            Sources, Symbol, SymbolId, SymbolKind,
            evaluator::Evaluator,
            index::{Index, symbols_of},
            offers::Offers,
            resolver::Resolvers,
            value::{Scope, Value},
        },
        lang::{
            Summary, Wanted,
            summary::{ObjectId, Path, PathId, java::Step},
        },
        modules::Modules,
        packages::{MavenModules, Packages},
        workspace::{FileId, Language, Workspace, paths},
    },
    facts::Diagnostic,
};

/// How many parts, through all the constants that it names, one value may be made of.
const MAX_PARTS: usize = 1_000;

pub struct AnnotatedClasses<'a, 'w> {
    index: &'a Index<'a>,
    java: &'a Java<'a, 'w>,
    resolvers: &'a Resolvers<'a>,
    /// One serves for all files, as declarations mean the same from anywhere.
    evaluator: RefCell<Option<Evaluator<'a>>>,
}

#[derive(Clone)]
pub struct Annotation {
    /// A library's has its package, if the imports tell it.
    pub name: SmolStr,
    pub declaration: Option<SymbolId>,
    /// The items of each argument.
    pub arguments: Vec<(SmolStr, Vec<Constant>)>,
    pub file: FileId,
    pub line: u32,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Constant {
    /// A string in parts, with `None` for each that is not known.
    Text(Vec<Option<SmolStr>>),
    /// The last word of a name that is no string of the tree: a class, or a library's constant.
    Name(SmolStr),
}

/// Reads `files` and what their declarations lead to. Also gives the faults of those files.
pub fn with_annotated_classes<T>(
    workspace: &Workspace,
    files: &[FileId],
    work: impl FnOnce(&AnnotatedClasses) -> T,
) -> (T, Vec<Diagnostic>) {
    let wanted = Wanted::DECLARATIONS;
    let analyses = Analyses::on_demand(workspace, wanted, |_, it| it == Language::Java, None);
    let reached = reach(workspace, &analyses, files);
    let (modules, packages) = (&Modules::new(workspace), &Packages::new(workspace, &[]));
    let sources = Sources { workspace, analyses: &analyses, modules, packages };
    let (mut symbols, mut offers) =
        (Vec::new(), workspace.unwatched().files().map(|_| Offers::default()).collect_vec());
    for file in reached {
        symbols.extend(symbols_of(sources, file, symbols.len()));
        offers[file.index()] = analyses.summary(file).map(super::offers).unwrap_or_default();
    }
    let index = Index::new(sources, symbols);
    let java = Java::new(&index, &offers, packages);
    let resolvers = Resolvers::new(&index, [&java; 5]);
    let result = work(&AnnotatedClasses {
        index: &index,
        java: &java,
        resolvers: &resolvers,
        evaluator: RefCell::default(),
    });
    (result, analyses.diagnostics().cloned().collect())
}

/// A public class is in the file of its name, so names tell which further files to read.
fn reach(workspace: &Workspace, analyses: &Analyses, files: &[FileId]) -> Vec<FileId> {
    let mut unread = analyses.files().into_group_map_by(|&it| paths::stem(workspace.path(it)));
    let (mut reached, mut next) = (FxHashSet::default(), files.to_vec());
    while !next.is_empty() {
        next.retain(|&file| reached.insert(file));
        analyses.load_files(&next);
        let names =
            next.iter().filter_map(|&file| analyses.summary(file)).flat_map(names_in_declarations);
        next = names.filter_map(|name| unread.remove(name)).flatten().collect();
    }
    reached.into_iter().sorted_unstable().collect()
}

/// The words in the bases, annotations and constants of a file, and in the imports that they need.
fn names_in_declarations(summary: &Summary) -> Vec<&str> {
    let Some(unit) = &summary.java else { return Vec::new() };
    let mut pending = summary.bases.iter().map(|it| it.path).collect_vec();
    for annotation in &unit.annotations {
        pending.extend(annotation.arguments.iter().map(|it| it.1).chain([annotation.class]));
    }
    pending
        .extend(unit.constants.iter().map(|it| it.1).chain(summary.bound(ObjectId::EXPORTS, None)));
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some(path) = pending.pop() {
        match summary.path(path) {
            _ if !seen.insert(path) => {}
            Path::Generic(of, _) => pending.push(of),
            Path::Java(Step::Items(parts) | Step::Joined(parts)) => {
                pending.extend(summary.listed(parts))
            }
            Path::Member(of, name) | Path::Java(Step::Nested(of, name)) => {
                names.push(summary.name(name));
                pending.push(of);
            }
            Path::Java(Step::Name(_, name) | Step::TypeName(_, name)) => {
                names.push(summary.name(name));
                pending.extend(summary.bound(ObjectId::EXPORTS, Some(summary.name(name))));
            }
            Path::Global(name) | Path::Module(name) => names.extend(summary.name(name).split('.')),
            _ => {}
        }
    }
    names
}

impl AnnotatedClasses<'_, '_> {
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).map(SymbolId).zip(&self.index.symbols)
    }

    pub fn modules(&self) -> MavenModules {
        self.java.packages.maven_modules()
    }

    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        self.index.symbol(id)
    }

    pub fn is_abstract(&self, id: SymbolId) -> bool {
        self.typing(id, |typing| typing.modifiers(id).is_abstract)
    }

    pub fn annotations(&self, owner: SymbolId) -> Vec<Annotation> {
        let (file, summary, declaration) = self.index.origin(owner);
        let all = summary.java.as_ref().map_or(&[][..], |unit| &unit.annotations);
        let from_own = all[all.partition_point(|it| it.owner < declaration)..].iter();
        let resolved = from_own.take_while(|it| it.owner == declaration).map(|written| {
            self.typing(owner, |typing| {
                let class = typing.evaluator.evaluate(file, written.class);
                let declaration = class.symbol();
                let name = declaration
                    .map(|it| self.symbol(it).name.clone())
                    .or(typing.native_name(class));
                let arguments = written.arguments.iter();
                let arguments = arguments
                    .map(|&(key, value)| (summary.name(key).into(), typing.items(file, value)));
                let (name, line) = (name.unwrap_or_default(), written.line);
                Annotation { name, declaration, arguments: arguments.collect(), file, line }
            })
        });
        resolved.collect()
    }

    /// The default of an annotation's element.
    pub fn default_of(&self, element: SymbolId) -> Option<Vec<Constant>> {
        self.typing(element, |typing| {
            typing.initial(element).map(|(file, value)| typing.items(file, value))
        })
    }

    /// The class that a method gives, if the tree declares it.
    pub fn result_of(&self, method: SymbolId) -> Option<SymbolId> {
        self.typing(method, |typing| match typing.evaluator.result(Value::Symbol(method)) {
            Value::Instance(class, _) => Some(class),
            _ => None,
        })
    }

    /// A class, then the supertypes that the tree declares: each one's interfaces before its superclass.
    pub fn lineage(&self, class: SymbolId) -> Vec<SymbolId> {
        self.typing(class, |typing| {
            let (mut all, mut pending, mut seen) = (Vec::new(), vec![class], FxHashSet::default());
            while let Some(class) = pending.pop() {
                if seen.insert(class) {
                    all.push(class);
                    let bases = typing.evaluator.bases(class).into_iter().map(|it| it.1).rev();
                    pending.extend(
                        bases.sorted_by_key(|&it| self.symbol(it).kind == SymbolKind::Interface),
                    );
                }
            }
            all
        })
    }

    /// The methods that a class has, each as itself and then those that it overrides.
    pub fn methods(&self, class: SymbolId) -> Vec<Vec<SymbolId>> {
        self.typing(class, |typing| {
            let mut chains = indexmap::IndexMap::<_, Vec<_>>::new();
            for &holder in typing.supertypes(Value::Instance(class, Scope::NONE)).iter() {
                let Value::Instance(owner, scope) = holder else { continue };
                for member in self.index.members_of(owner) {
                    let signature = self.index.signature(member);
                    if self.symbol(member).kind != SymbolKind::Method
                        || typing.modifiers(member).is_constructor
                    {
                        continue;
                    }
                    let (method, count) = (
                        Value::Bound { member, class, scope },
                        signature.map_or(0, |it| it.parameters.count()),
                    );
                    let types =
                        (0..count).map(|it| typing.evaluator.parameter(method, it)).collect_vec();
                    // A class whose file was not read may be spelled in full or not.
                    let simple =
                        |it| typing.native_name(it).map(|name| SmolStr::new(last_word(&name)));
                    let keys = types
                        .into_iter()
                        .map(|it| simple(it).ok_or_else(|| class_key(it)))
                        .collect_vec();
                    chains.entry((&self.symbol(member).name, keys)).or_default().push(member);
                }
            }
            chains.into_values().collect()
        })
    }

    fn typing<T>(&self, near: SymbolId, work: impl FnOnce(&mut Typing) -> T) -> T {
        let (file, summary, _) = self.index.origin(near);
        let mut evaluator = self.evaluator.borrow_mut();
        let evaluator =
            evaluator.get_or_insert_with(|| Evaluator::new(self.resolvers, file, summary));
        evaluator.renew_budget();
        work(&mut self.java.typing(evaluator))
    }
}

impl Typing<'_, '_, '_> {
    fn initial(&self, constant: SymbolId) -> Option<(FileId, PathId)> {
        let (file, summary, declaration) = self.evaluator.index.origin(constant);
        let constants = &summary.java.as_ref()?.constants;
        Some((file, constants[constants.binary_search_by_key(&declaration, |it| it.0).ok()?].1))
    }

    fn items(&mut self, file: FileId, value: PathId) -> Vec<Constant> {
        let Some(summary) = self.evaluator.index.summary(file) else { return Vec::new() };
        let items = match summary.path(value) {
            Path::Java(Step::Items(items)) => summary.listed(items),
            _ => std::slice::from_ref(&value),
        };
        let item = |&path: &PathId| match (self.text(file, path), summary.path(path)) {
            (text, Path::Member(_, name) | Path::Java(Step::Name(_, name))) if text == [None] => {
                Constant::Name(summary.name(name).into())
            }
            (text, _) => Constant::Text(text),
        };
        items.iter().map(item).collect()
    }

    fn text(&mut self, file: FileId, value: PathId) -> Vec<Option<SmolStr>> {
        let (mut parts, mut pending) = (Vec::new(), vec![(file, value)]);
        for _ in 0..MAX_PARTS {
            let Some((file, path)) = pending.pop() else { return parts };
            let Some(summary) = self.evaluator.index.summary(file) else { break };
            match summary.path(path) {
                Path::Java(Step::Text(text)) => parts.push(Some(summary.name(text).into())),
                Path::Java(Step::Joined(each)) => {
                    pending.extend(summary.listed(each).iter().rev().map(|&it| (file, it)))
                }
                _ => match self
                    .evaluator
                    .evaluate(file, path)
                    .symbol()
                    .and_then(|it| self.initial(it))
                {
                    Some(initial) => pending.push(initial),
                    None => parts.push(None),
                },
            }
        }
        vec![None]
    }
}

fn last_word(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
