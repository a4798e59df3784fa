//! Python's type annotations, and the dotted names in them.

use ruff_python_ast::{Expr, ExprSubscript};

use super::{Front, expressions::last_name};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

/// The longest quoted annotation that is read.
const MAX_QUOTED_BYTES: usize = 4096;

/// The edge that each type in an annotation gives, and its line.
type Usage = Option<(EdgeType, u32)>;

impl Front<'_> {
    /// A value of the annotated type.
    pub(super) fn annotation(
        &mut self,
        annotation: &Expr,
        edge: Option<EdgeType>,
    ) -> Option<PathId> {
        self.typed(annotation, edge.map(|edge_type| (edge_type, self.line(annotation))))
    }

    fn typed(&mut self, annotation: &Expr, usage: Usage) -> Option<PathId> {
        self.nested(annotation, |this| match annotation {
            Expr::BinOp(union) => {
                let (left, right) =
                    (this.typed(&union.left, usage), this.typed(&union.right, usage));
                this.out.either(left, right)
            }
            Expr::StringLiteral(quoted) => {
                let text = quoted.value.to_str().trim();
                let is_short = text.len() <= MAX_QUOTED_BYTES;
                let parsed = is_short.then(|| ruff_python_parser::parse_expression(text))?.ok()?;
                this.typed(parsed.expr(), usage)
            }
            Expr::List(parameters) => {
                parameters.iter().for_each(|parameter| _ = this.typed(parameter, usage));
                None
            }
            Expr::Subscript(generic) => this.generic(generic, usage),
            _ if last_name(annotation) == Some("Self") => Some(this.out.path(Path::Receiver)),
            _ => this.named(annotation, usage),
        })
    }

    fn named(&mut self, name: &Expr, usage: Usage) -> Option<PathId> {
        let class = self.type_name(name)?;
        if let Some((edge_type, line)) = usage {
            self.refer(edge_type, class, line);
        }
        Some(self.out.instance(class))
    }

    fn generic(&mut self, generic: &ExprSubscript, usage: Usage) -> Option<PathId> {
        let name = last_name(&generic.value)?;
        let head = self.named(&generic.value, usage);
        let arguments = match (name, &*generic.slice) {
            ("Literal", _) => return None,
            ("Annotated", Expr::Tuple(tuple)) => tuple.elts.get(..1)?,
            (_, Expr::Tuple(tuple)) => &tuple.elts,
            (_, only) => std::slice::from_ref(only),
        };
        let values: Vec<_> = arguments.iter().map(|it| self.typed(it, usage)).collect();
        let (first, last) = (*values.first()?, *values.last()?);
        match name {
            "Optional" | "Union" | "Annotated" | "Final" | "ClassVar" | "Required"
            | "NotRequired" | "Mapped" => {
                values.into_iter().fold(None, |earlier, value| self.out.either(earlier, value))
            }
            "Awaitable" | "Coroutine" => last,
            "type" | "Type" => match self.out.path_at(first?) {
                Path::Instance(class) => Some(class),
                _ => None,
            },
            "Callable" => Some(self.out.function(Some(last?), &[])),
            "list" | "List" | "set" | "Set" | "frozenset" | "FrozenSet" | "deque" | "Sequence"
            | "MutableSequence" | "Collection" | "Iterable" | "Iterator" | "Generator"
            | "AsyncIterable" | "AsyncIterator" | "AsyncGenerator" => {
                Some(self.out.path(Path::List(first?)))
            }
            "tuple" | "Tuple" if arguments.last()?.is_ellipsis_literal_expr() => {
                Some(self.out.path(Path::List(first?)))
            }
            "dict" | "Dict" | "defaultdict" | "OrderedDict" | "Mapping" | "MutableMapping" => {
                Some(self.out.path(Path::List(last?)))
            }
            _ => head,
        }
    }

    /// The path of a dotted name, which may be declared further down.
    pub(super) fn type_name(&mut self, name: &Expr) -> Option<PathId> {
        match name {
            Expr::Name(name) => {
                let bound = self.scopes.find(self.place.scope, &name.id);
                bound.unwrap_or_else(|| Some(self.out.global(&name.id)))
            }
            Expr::Attribute(attribute) => self.nested(name, |this| {
                let owner = this.type_name(&attribute.value)?;
                Some(this.attribute(owner, &attribute.attr))
            }),
            _ => None,
        }
    }

    /// A path as a dotted name, through the file's imports.
    pub(super) fn spell(&self, mut path: PathId) -> Option<String> {
        let mut names = Vec::new();
        loop {
            match self.out.path_at(path) {
                Path::Member(owner, name) => {
                    names.push(self.out.text(name));
                    path = owner;
                    continue;
                }
                Path::Either(first, _) => {
                    path = first;
                    continue;
                }
                Path::Module(name) | Path::Global(name) => names.push(self.out.text(name)),
                Path::Declared(id) => names.push(self.out.text(self.out.declaration(id).name)),
                _ => return None,
            }
            names.reverse();
            return Some(names.join(".").trim_start_matches('.').to_owned());
        }
    }
}
