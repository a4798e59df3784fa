//! The members of the TypeScript type given to `defineProps` or `defineEmits`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::extract::{
    interpret::{Place, capitalize},
    lang::script::{BindingId, Import, Node, NodeId, Origin, Script, TypeDeclaration},
    modules::{Resolved, Scripts},
    workspace::FileId,
};

/// The most steps for one type, which bounds types that refer to themselves.
const MAX_STEPS: u32 = 2_000;

#[derive(Default)]
pub(super) struct Members {
    /// The keys, and the events that call signatures name.
    pub names: Vec<SmolStr>,
    /// Expressions whose keys count too, as in `ExtractPropTypes<typeof props>`.
    pub values: Vec<Place>,
    /// Descriptions of the parts that were not understood.
    pub unread: Vec<String>,
}

pub(super) struct Types<'p> {
    scripts: Scripts<'p>,
    /// The types of `declare global` and of declaration files that are no modules.
    globals: Option<FxHashMap<&'p str, Vec<Declaration>>>,
    steps: u32,
    found: Members,
}

type Declaration = (FileId, TypeDeclaration);

/// A type as written, with what its type parameters stand for.
#[derive(Clone)]
struct Type {
    file: FileId,
    node: NodeId,
    arguments: Rc<[(BindingId, Type)]>,
}

impl Type {
    fn at(&self, node: NodeId) -> Self {
        Self { node, ..self.clone() }
    }
}

/// A member's name, and its type if that is written out.
type Member = (SmolStr, Option<Type>);

impl<'p> Types<'p> {
    pub fn new(scripts: Scripts<'p>) -> Self {
        Self { scripts, globals: None, steps: 0, found: Members::default() }
    }

    pub fn members(&mut self, Place { file, node }: Place) -> Members {
        self.steps = 0;
        let members = self.members_of(&Type { file, node, arguments: Rc::new([]) });
        if self.steps >= MAX_STEPS {
            self.found.unread = vec!["a type that is too large".into()];
        }
        let names = members.into_iter().map(|(name, _)| name).collect();
        Members { names, ..std::mem::take(&mut self.found) }
    }

    /// The code of a file, unless the steps have run out.
    fn step(&mut self, file: FileId) -> Option<&'p Script> {
        self.steps += 1;
        self.scripts.get(file).filter(|_| self.steps < MAX_STEPS)
    }

    fn members_of(&mut self, written: &Type) -> Vec<Member> {
        let Some(script) = self.step(written.file) else { return Vec::new() };
        let untyped = |names: Vec<SmolStr>| names.into_iter().map(|name| (name, None)).collect();
        match script[written.node] {
            Node::Object(parts) | Node::Union(parts) | Node::Intersection(parts) => {
                script[parts].iter().flat_map(|&it| self.members_of(&written.at(it))).collect()
            }
            Node::Property { key, value, .. } => script
                .string(key)
                .map(|key| (key.into(), Some(written.at(value))))
                .into_iter()
                .collect(),
            Node::Signature(parameters) => match script[parameters].first() {
                Some(&event) => untyped(self.strings(&written.at(event))),
                None => Vec::new(),
            },
            Node::Mapped { keys } => untyped(self.strings(&written.at(keys))),
            Node::TypeOf(node) => {
                self.found.values.push(Place { file: written.file, node });
                Vec::new()
            }
            Node::TypeName { name, arguments } if let [first, rest @ ..] = &script[arguments] => {
                let first = written.at(*first);
                match (script.word(name).unwrap_or_default(), rest) {
                    ("Partial" | "Required" | "Readonly" | "NonNullable", [])
                    | ("ExtractPropTypes" | "ExtractPublicPropTypes", []) => {
                        self.members_of(&first)
                    }
                    ("Record", [_]) => untyped(self.strings(&first)),
                    (utility @ ("Pick" | "Omit"), [keys]) => {
                        let (keys, mut members) =
                            (self.strings(&written.at(*keys)), self.members_of(&first));
                        members.retain(|(name, _)| keys.contains(name) == (utility == "Pick"));
                        members
                    }
                    _ => self.expand(written).iter().flat_map(|it| self.members_of(it)).collect(),
                }
            }
            _ => self.expand(written).iter().flat_map(|it| self.members_of(it)).collect(),
        }
    }

    /// The string literals of a union.
    fn strings(&mut self, written: &Type) -> Vec<SmolStr> {
        let Some(script) = self.step(written.file) else { return Vec::new() };
        match script[written.node] {
            Node::String(text) => vec![script[text].into()],
            Node::Union(parts) => {
                script[parts].iter().flat_map(|&it| self.strings(&written.at(it))).collect()
            }
            Node::KeyOf(of) => {
                self.members_of(&written.at(of)).into_iter().map(|it| it.0).collect()
            }
            Node::TypeName { name, arguments }
                if let (Some(recase), [text]) = (recasing(script, name), &script[arguments]) =>
            {
                self.strings(&written.at(*text)).iter().map(|it| recase(it).into()).collect()
            }
            Node::Template(parts) => {
                script[parts].iter().fold(vec![SmolStr::default()], |heads, &part| {
                    let tails = self.strings(&written.at(part));
                    let joined = itertools::iproduct!(&heads, &tails).take(MAX_STEPS as usize);
                    joined.map(|(head, tail)| format!("{head}{tail}").into()).collect()
                })
            }
            _ => self.expand(written).iter().flat_map(|it| self.strings(it)).collect(),
        }
    }

    /// What a name or an indexed access stands for. A merged interface has several parts.
    fn expand(&mut self, written: &Type) -> Vec<Type> {
        let Some(script) = self.step(written.file) else { return Vec::new() };
        let (name, given) = match script[written.node] {
            Node::TypeName { name, arguments } => (name, &script[arguments]),
            Node::Index { object, key } => {
                let keys = self.strings(&written.at(key));
                let members = self.members_of(&written.at(object)).into_iter();
                return members
                    .filter(|(name, _)| keys.contains(name))
                    .filter_map(|it| it.1)
                    .collect();
            }
            _ => return Vec::new(),
        };
        if let Some((_, argument)) =
            written.arguments.iter().find(|it| script[name] == Node::Local(it.0))
        {
            return vec![argument.clone()];
        }
        let declarations = self.declarations(written.file, script, name).unwrap_or_else(|source| {
            let name = script.word(name).unwrap_or_default();
            self.found
                .unread
                .push(source.map_or(format!("the type `{name}`"), |it| format!("types of `{it}`")));
            Vec::new()
        });
        let instantiate = |(file, declaration): Declaration| {
            let script = self.scripts.get(file)?;
            let arguments = script[declaration.parameters].iter().zip(given);
            let arguments =
                arguments.filter_map(|(&parameter, &argument)| match script[parameter] {
                    Node::Local(parameter) => Some((parameter, written.at(argument))),
                    _ => None,
                });
            Some(Type { file, node: declaration.node, arguments: arguments.collect() })
        };
        declarations.into_iter().filter_map(instantiate).collect()
    }

    fn declarations(&mut self, file: FileId, script: &'p Script, name: NodeId) -> Found {
        match script[name] {
            Node::Local(binding) => self.bound(file, binding),
            Node::Global(name) => self.global(&script[name]),
            Node::Member { object, name } => match script[object] {
                Node::Import(specifier) => {
                    self.imported(file, script.string(specifier).ok_or(None)?, &script[name])
                }
                Node::Local(namespace) => self.in_namespace(file, namespace, &script[name]),
                _ => Err(None),
            },
            _ => Err(None),
        }
    }

    /// A type of a `namespace`, or of a module that is imported whole.
    fn in_namespace(&mut self, file: FileId, namespace: BindingId, name: &str) -> Found {
        let script = self.step(file).ok_or(None)?;
        match script[namespace].origin {
            Origin::Import(Import { specifier, name: None }) => {
                self.imported(file, &script[specifier], name)
            }
            Origin::Import(Import { specifier, name: Some(export) }) => {
                let (file, namespace) = self.export(file, &script[specifier], &script[export])?;
                self.in_namespace(file, namespace, name)
            }
            // Types hang from no parent node, but come before the end of what holds them.
            Origin::Declared(whole) => non_empty(declared(file, script).filter(|(_, it)| {
                script[script[it.binding].name] == *name
                    && it.node < whole
                    && script.line(it.node) >= script.line(whole)
            })),
            _ => Err(None),
        }
    }

    fn bound(&mut self, file: FileId, binding: BindingId) -> Found {
        let script = self.step(file).ok_or(None)?;
        match script[binding].origin {
            Origin::Import(import) => {
                self.imported(file, &script[import.specifier], &script[import.name.ok_or(None)?])
            }
            _ => non_empty(declared(file, script).filter(|(_, it)| it.binding == binding)),
        }
    }

    fn imported(&mut self, from: FileId, specifier: &str, name: &str) -> Found {
        let (file, binding) = self.export(from, specifier, name)?;
        self.bound(file, binding)
    }

    fn export(&self, from: FileId, specifier: &str, name: &str) -> Found<(FileId, BindingId)> {
        let modules = self.scripts.modules;
        let (mut pending, mut seen) =
            (vec![modules.resolve(from, specifier)], FxHashSet::default());
        let mut package = None;
        while let Some(module) = pending.pop() {
            match module {
                Resolved::Package(specifier) => package = Some(specifier),
                Resolved::File(file) if seen.insert(file) => {
                    let Some(script) = self.scripts.get(file) else { continue };
                    if let Some(binding) = script.export(name) {
                        return Ok((file, binding));
                    }
                    pending.extend(
                        script.star_exports.iter().map(|&it| modules.resolve(file, &script[it])),
                    );
                }
                _ => {}
            }
        }
        Err(package)
    }

    fn global(&mut self, name: &str) -> Found {
        let scripts = self.scripts;
        let globals = self.globals.get_or_insert_with(|| {
            let mut globals: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (file, script) in scripts.iter() {
                let is_ambient =
                    script.exports.is_empty() && scripts.workspace.path(file).ends_with(".d.ts");
                for found in declared(file, script).filter(|(_, it)| is_ambient || it.is_global) {
                    globals.entry(&script[script[found.1.binding].name]).or_default().push(found);
                }
            }
            globals
        });
        globals.get(name).cloned().ok_or(None)
    }
}

/// What was looked for, or else the package that it comes from, if it has one.
type Found<T = Vec<Declaration>> = Result<T, Option<SmolStr>>;

/// What one of TypeScript's built-in string types does.
fn recasing(script: &Script, name: NodeId) -> Option<fn(&str) -> String> {
    match script.word(name)? {
        "Uppercase" => Some(str::to_uppercase),
        "Lowercase" => Some(str::to_lowercase),
        "Capitalize" => Some(capitalize),
        _ => None,
    }
}

fn declared(file: FileId, script: &Script) -> impl Iterator<Item = Declaration> {
    script.types.iter().map(move |&declaration| (file, declaration))
}

fn non_empty(declarations: impl Iterator<Item = Declaration>) -> Found {
    Some(declarations.collect::<Vec<_>>()).filter(|found| !found.is_empty()).ok_or(None)
}
