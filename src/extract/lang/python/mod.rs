//! The Python front.

mod annotations;
mod assignments;
mod calls;
mod definitions;
mod expressions;
mod flow;
mod limits;
pub mod lowering;
mod scopes;
mod statements;

use std::collections::VecDeque;

use ruff_python_ast::StmtFunctionDef;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::scopes::{ScopeId, Scopes};
use super::{
    Analysis, Depth, Level, Nesting, Source, Wanted,
    loading::{LoadingWords, imports_by_call},
    summary::{DeclarationId, EdgeType, MAX_NESTING, ObjectId, PathId, SummaryBuilder, too_deep},
};

/// The native values: a dictionary with its key and value, `super(passed, this)` with the last
/// argument first, and a value of any other built-in type.
pub const DICT: &str = "dict";
pub const SUPER: &str = "super";
const BUILT_IN: &str = "built-in";

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    let (parsed, error) = match limits::parse(source) {
        Ok(parsed) => parsed,
        Err(cause) => return Analysis::refused(cause),
    };
    let mut front = Front {
        source,
        out: SummaryBuilder::default(),
        reads_expressions: wanted.references() || imports_by_call(source.text),
        scopes: Scopes::new(),
        place: Context::default(),
        bodies: VecDeque::new(),
        submodules: FxHashMap::default(),
        type_variables: FxHashMap::default(),
        type_parameters: FxHashMap::default(),
        latest_values: FxHashMap::default(),
        narrows_attributes: false,
        has_star_import: false,
        depth: Nesting::default(),
        too_deep_at: None,
    };
    front.out.namespace("");
    front.block(parsed.suite());
    for (name, path) in front.scopes.module_bindings() {
        front.out.bind(ObjectId::EXPORTS, name, path);
    }
    let is_outline = wanted.depth <= Depth::Outline;
    let words = is_outline.then(|| LoadingWords::of(source.language, source.text)).flatten();
    while let Some((function, place)) = front.bodies.pop_front() {
        if words.as_ref().is_none_or(|it| it.any_in(function.start().into()..function.end().into()))
        {
            front.function_body(function, place);
        }
    }
    front.sign_generic_classes();

    let diagnostics = error.or(front.too_deep_at.map(|offset| too_deep(source, offset)));
    if !wanted.references() {
        front.out.drop_references();
    }
    let summary = front.out.finish();
    limits::free(parsed);
    Analysis { summary, diagnostics: Vec::from_iter(diagnostics), ..Analysis::default() }
}

struct Front<'a> {
    source: &'a Source<'a>,
    out: SummaryBuilder,
    reads_expressions: bool,
    scopes: Scopes<'a>,
    place: Context,
    /// Function bodies wait until the scopes around them are complete, as they do when run.
    bodies: VecDeque<(&'a StmtFunctionDef, Context)>,
    /// The modules that `import a.b` makes reachable, by parent and name.
    submodules: FxHashMap<(PathId, &'a str), PathId>,
    /// The names that the file gives to a `TypeVar`, each with a value of its bound.
    type_variables: FxHashMap<SmolStr, Option<PathId>>,
    /// The type parameters of each generic class and function, with their bounds.
    type_parameters: FxHashMap<DeclarationId, Vec<(SmolStr, Option<PathId>)>>,
    /// What the module's variables that were assigned again hold by now, for its top-level code.
    latest_values: FxHashMap<DeclarationId, Option<PathId>>,
    /// Whether a test in the function being read has narrowed an attribute.
    narrows_attributes: bool,
    has_star_import: bool,
    depth: Nesting<MAX_NESTING>,
    too_deep_at: Option<u32>,
}

/// Where in the file the walk is.
#[derive(Clone, Copy, Default)]
struct Context {
    scope: ScopeId,
    owner: Option<DeclarationId>,
    /// The variable or field being given its value, which owns the plain uses in that.
    holder: Option<DeclarationId>,
    /// The function whose signature is being read, which takes unbound type variables as its own.
    signed: Option<DeclarationId>,
    /// The class that `self` is an instance of, with the scope of its members.
    class: Option<(DeclarationId, ScopeId)>,
    /// Under `if TYPE_CHECKING`.
    type_only: bool,
    /// In an `except` clause, whose bindings stand in for those that failed.
    is_fallback: bool,
}

impl Front<'_> {
    fn line(&self, node: &impl Ranged) -> u32 {
        self.source.line(node.start().into())
    }

    fn refer(&mut self, edge_type: EdgeType, path: PathId, line: u32) {
        let holder = self.place.holder.filter(|_| edge_type == EdgeType::Reference);
        if self.reads_expressions {
            self.out.refer(holder.or(self.place.owner), edge_type, path, line);
        }
    }

    fn at<T>(&mut self, place: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.place, place);
        let result = work(self);
        self.place = outer;
        result
    }

    fn nested(
        &mut self,
        node: &impl Ranged,
        work: impl FnOnce(&mut Self) -> Option<PathId>,
    ) -> Option<PathId> {
        self.descend(node, Level::Nested, work)
    }

    fn descend(
        &mut self,
        node: &impl Ranged,
        level: Level,
        work: impl FnOnce(&mut Self) -> Option<PathId>,
    ) -> Option<PathId> {
        let Some(depth) = self.depth.deeper(level) else {
            self.too_deep_at.get_or_insert_with(|| node.end().into());
            return None;
        };
        let outer = std::mem::replace(&mut self.depth, depth);
        let result = work(self);
        self.depth = outer;
        result
    }
}
