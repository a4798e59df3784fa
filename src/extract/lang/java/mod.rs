//! The Java front.

mod annotations;
mod calls;
mod classes;
mod expressions;
mod generated;
mod lombok;
mod members;
mod nodes;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use self::nodes::{Kind, Node};
use super::{
    Analysis, Source, Wanted,
    flat_tree::Subtree,
    scoped::Scoped,
    summary::{
        DeclarationId, EdgeType, ObjectId, Path, PathId, Paths, Summary, SummaryBuilder,
        java::{Step, Unit},
    },
};
use crate::facts::Diagnostic;

/// Each name may be looked for under every one of them.
const MAX_WILDCARDS: usize = 128;

/// The `member` of an import that ends in `.*`.
pub const WILDCARD: &str = "*";

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    let (nodes, error) = nodes::parse(source);
    let mut out = SummaryBuilder::default();
    let mut front = Front {
        source,
        unknown: out.unknown(),
        out,
        unit: Unit::default(),
        wants_references: wanted.references(),
        uses_lombok: source.text.contains("lombok."),
        diagnostics: Vec::from_iter(error),
        package: String::new(),
        imported: FxHashMap::default(),
        wildcards: Vec::new(),

        bound: Scoped::new(),
        within: Within::default(),
        returns: Exits::default(),
        yields: Exits::default(),
        is_negated: false,
        binds_when_false: false,
    };
    front.members(Node(Subtree { text: source.text, entries: &nodes }), &mut Default::default());
    let Front { out, mut unit, diagnostics, .. } = front;
    unit.bounds.sort_by_key(|&(owner, _)| owner);
    unit.annotations.sort_by_key(|annotation| annotation.owner);
    unit.annotations.shrink_to_fit();
    unit.constants.sort_by_key(|&(owner, _)| owner);
    unit.bounds.shrink_to_fit();
    unit.modifiers.shrink_to_fit();
    let mut summary: Summary = out.finish();
    summary.java = Some(Box::new(unit));
    Analysis { summary, diagnostics, ..Analysis::default() }
}

struct Front<'a> {
    source: &'a Source<'a>,
    out: SummaryBuilder,
    unit: Unit,
    unknown: PathId,
    wants_references: bool,
    uses_lombok: bool,
    diagnostics: Vec<Diagnostic>,
    package: String,
    /// The full name of each type that is imported by name.
    imported: FxHashMap<&'a str, String>,
    /// What comes before each `.*`.
    wildcards: Vec<String>,

    /// The local variables, local classes and type parameters in scope.
    bound: Scoped<Local<'a>, PathId>,
    within: Within,
    returns: Exits,
    yields: Exits,
    /// Whether the expression being read is under an odd number of `!`.
    is_negated: bool,
    /// Whether a pattern was read there.
    binds_when_false: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Local<'a> {
    Variable(&'a str),
    Type(&'a str),
}

#[derive(Clone, Copy, Default)]
struct Within {
    class: Option<DeclarationId>,
    /// The innermost declaration.
    parent: Option<DeclarationId>,
    /// Where edges start. The code of an anonymous class belongs to the symbol around it.
    owner: Option<DeclarationId>,
    is_anonymous: bool,
    is_interface: bool,
}

/// The `return` statements of a body, or the results of a switch.
#[derive(Default)]
struct Exits {
    expected: Option<PathId>,
    values: Vec<PathId>,
}

impl<'a> Front<'a> {
    /// Imports become the file's bindings: a type as a [`Path::Global`], a static member as a
    /// [`Path::Member`]. A wildcard is a spread: of a [`Path::Module`], or a class's static members.
    fn import(&mut self, node: Node<'a>) {
        let Some(written) = node.find(Kind::Qualified).or(node.find(Kind::Name)) else { return };
        let (full, line) = (written.dotted(), self.source.line(node.start()));
        let is_static = node.find(Kind::Static).is_some();
        if node.find(Kind::Asterisk).is_some() {
            let member = Some(self.out.name(WILDCARD));
            self.out.import(&full, EdgeType::Import, line).member = member;
            if self.wildcards.len() == MAX_WILDCARDS {
                let message = format!(
                    "over {MAX_WILDCARDS} imports end in `.*`; no name is looked for in this one"
                );
                return self.diagnostics.push(Diagnostic::unparsed(
                    self.source.path,
                    line,
                    message,
                ));
            }
            let all = if is_static { self.out.global(&full) } else { self.out.module(&full) };
            self.out.spread(ObjectId::EXPORTS, all);
            return self.wildcards.push(full.into());
        }
        let (Some(qualifier), Some(name)) = (written.first(), written.last()) else { return };
        if is_static {
            let class = qualifier.dotted();
            self.out.import(&class, EdgeType::Import, line);
            let class = self.out.global(&class);
            let member = self.out.member(class, name.text());
            self.out.bind(ObjectId::EXPORTS, name.text(), member);
        } else {
            self.out.import(&full, EdgeType::Import, line);
            let class = self.out.global(&full);
            self.out.bind(ObjectId::EXPORTS, name.text(), class);
            self.imported.insert(name.text(), full.into());
        }
    }

    fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.bound.mark();
        let result = work(self);
        self.bound.undo_since(mark);
        result
    }

    /// Reads the inside of a declaration.
    fn inside<T>(&mut self, id: DeclarationId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.within;
        self.within.parent = Some(id);
        if !outer.is_anonymous {
            self.within.owner = Some(id);
        }
        let result = self.in_scope(work);
        self.within = outer;
        result
    }

    fn step(&mut self, step: Step) -> PathId {
        self.out.path(Path::Java(step))
    }

    fn paths(&mut self, items: &[PathId]) -> Paths {
        self.out.paths(&some(items))
    }

    fn native(&mut self, name: &str) -> PathId {
        self.out.native(name, &[])
    }

    /// The edge's line is that of the last word of `name`.
    fn refer(&mut self, edge_type: EdgeType, path: PathId, name: Node) {
        if self.wants_references {
            self.out.refer(
                self.within.owner,
                edge_type,
                path,
                self.source.line(name.last_offset()),
            );
        }
    }

    /// Notes a name that may be a type's.
    fn mention(&mut self, path: PathId, name: Node) {
        self.out.mention(path, self.source.line(name.last_offset()));
    }
}

fn some(items: &[PathId]) -> Vec<Option<PathId>> {
    items.iter().copied().map(Some).collect()
}
