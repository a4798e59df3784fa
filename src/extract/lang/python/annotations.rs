//! Python's type annotations, and the dotted names in them.

use ruff_python_ast::{Expr, ExprName, ExprSubscript, Operator, TypeParam, TypeParams};

use super::{Context, DICT, Front, expressions::last_name, limits::level};
use crate::extract::lang::summary::{DeclarationId, EdgeType, Path, PathId};

/// The longest quoted annotation that is read.
const MAX_QUOTED_BYTES: usize = 4096;

/// The edge that each type in an annotation gives and, if it is quoted, the line of the quote.
type Usage = (EdgeType, Option<u32>);

impl Front<'_> {
    /// A value of the annotated type.
    pub(super) fn annotation(&mut self, annotation: &Expr, edge_type: EdgeType) -> Option<PathId> {
        self.typed(annotation, (edge_type, None))
    }

    fn typed(&mut self, annotation: &Expr, usage: Usage) -> Option<PathId> {
        self.descend(annotation, level(annotation), |this| match annotation {
            Expr::BinOp(union) => {
                let (left, right) =
                    (this.typed(&union.left, usage), this.typed(&union.right, usage));
                this.out.union(left, right)
            }
            Expr::StringLiteral(quoted) => {
                let text = quoted.value.to_str().trim();
                let is_short = text.len() <= MAX_QUOTED_BYTES;
                let parsed = is_short.then(|| ruff_python_parser::parse_expression(text))?.ok()?;
                this.typed(parsed.expr(), (usage.0, usage.1.or(Some(this.line(annotation)))))
            }
            // The parameters of a `Callable`.
            Expr::List(parameters) => {
                let values: Vec<_> = parameters.iter().map(|it| this.typed(it, usage)).collect();
                Some(this.out.tuple(&values))
            }
            Expr::Subscript(generic) => this.generic(generic, usage),
            _ if last_name(annotation) == Some("Self") => Some(this.out.path(Path::Receiver)),
            Expr::Name(name) if let Some(value) = this.type_parameter(&name.id) => {
                let variable = this.scopes.find(this.place.scope, &name.id).and_then(|it| it.named);
                let line = usage.1.unwrap_or_else(|| this.line(name));
                variable.inspect(|&variable| this.refer(usage.0, variable, line));
                Some(value)
            }
            _ => this.named(annotation, usage).map(|class| this.out.instance(class)),
        })
    }

    /// The class itself.
    fn named(&mut self, name: &Expr, (edge_type, line): Usage) -> Option<PathId> {
        let is_scalar = |name: &ExprName| {
            matches!(&*name.id, "str" | "int" | "bool" | "float" | "bytes" | "object")
                && self.scopes.find(self.place.scope, &name.id).is_none()
        };
        let class =
            if name.as_name_expr().is_some_and(is_scalar) { None } else { self.type_name(name) }?;
        self.refer(edge_type, class, line.unwrap_or_else(|| self.line(name)));
        Some(class)
    }

    fn generic(&mut self, generic: &ExprSubscript, usage: Usage) -> Option<PathId> {
        let name = last_name(&generic.value)?;
        let head = self.named(&generic.value, usage);
        let values = self.arguments(generic, usage);
        match name {
            "Literal" => None,
            "Optional" | "Union" | "Annotated" | "Final" | "ClassVar" | "Required"
            | "NotRequired" | "Mapped" => {
                values.into_iter().fold(None, |earlier, value| self.out.union(earlier, value))
            }
            "Awaitable" | "Coroutine" => *values.last()?,
            "TypeGuard" | "TypeIs" => Some(self.out.guard((*values.first()?)?)),
            "type" | "Type" => Some(self.class_of((*values.first()?)?)),
            _ => self.standard_generic(generic, &values).or_else(|| {
                let class = self.out.generic(head?, &values);
                Some(self.out.instance(class))
            }),
        }
    }

    pub(super) fn type_arguments(
        &mut self,
        generic: &ExprSubscript,
        edge_type: EdgeType,
    ) -> Vec<Option<PathId>> {
        self.arguments(generic, (edge_type, None))
    }

    fn arguments(&mut self, generic: &ExprSubscript, usage: Usage) -> Vec<Option<PathId>> {
        let written = written_arguments(generic);
        let types = match last_name(&generic.value) {
            Some("Literal") => 0,
            Some("Annotated") => written.len().min(1),
            _ => written.len(),
        };
        // The rest are values, such as the `Depends(get_session)` of a parameter.
        for value in written[types..].iter().filter(|_| usage.1.is_none()) {
            self.names_in(value);
        }
        written[..types].iter().map(|it| self.typed(it, usage)).collect()
    }

    /// Refers to the dotted names in a value that is part of an annotation.
    fn names_in(&mut self, value: &Expr) {
        self.nested(value, |this| {
            match value {
                Expr::Call(call) => {
                    let keywords = call.arguments.keywords.iter().map(|it| &it.value);
                    let parts =
                        [&*call.func].into_iter().chain(&call.arguments.args).chain(keywords);
                    parts.for_each(|part| this.names_in(part));
                }
                _ => _ = this.named(value, (EdgeType::Reference, None)),
            }
            None
        });
    }

    /// A value of one of the standard collections, or a function.
    pub(super) fn standard_generic(
        &mut self,
        generic: &ExprSubscript,
        values: &[Option<PathId>],
    ) -> Option<PathId> {
        let is_open_ended = written_arguments(generic).last()?.is_ellipsis_literal_expr();
        Some(match last_name(&generic.value)? {
            "Callable" => {
                let parameters = match values.first()?.map(|it| self.out.path_at(it)) {
                    Some(Path::Tuple(items)) => {
                        self.out.listed(items).iter().copied().map(Some).collect()
                    }
                    _ => Vec::new(),
                };
                self.out.function(*values.last()?, &parameters)
            }
            "tuple" | "Tuple" if !is_open_ended => self.out.tuple(values),
            "list"
            | "List"
            | "set"
            | "Set"
            | "frozenset"
            | "FrozenSet"
            | "AbstractSet"
            | "MutableSet"
            | "deque"
            | "Deque"
            | "Sequence"
            | "MutableSequence"
            | "Collection"
            | "Iterable"
            | "Iterator"
            | "Generator"
            | "AsyncIterable"
            | "AsyncIterator"
            | "AsyncGenerator"
            | "ContextManager"
            | "AsyncContextManager"
            | "tuple"
            | "Tuple" => {
                let element = values.first()?.unwrap_or_else(|| self.out.unknown());
                self.out.list(element)
            }
            "dict"
            | "Dict"
            | "defaultdict"
            | "DefaultDict"
            | "OrderedDict"
            | "Mapping"
            | "MutableMapping"
            | "WeakKeyDictionary"
            | "WeakValueDictionary" => self.out.native(DICT, values),
            _ => return None,
        })
    }

    /// Notes `T = TypeVar("T", bound=B)`, and gives a value of its bound.
    pub(super) fn type_variable(
        &mut self,
        name: &ExprName,
        value: &Expr,
    ) -> Option<Option<PathId>> {
        let call = value.as_call_expr().filter(|it| last_name(&it.func) == Some("TypeVar"))?;
        let maker = self.type_name(&call.func)?;
        self.refer(EdgeType::Call, maker, self.line(value));
        let bound = call.arguments.find_keyword("bound");
        let bound = bound.and_then(|it| self.annotation(&it.value, EdgeType::Reference));
        self.type_variables.insert((*name.id).into(), bound);
        Some(bound)
    }

    /// The `[T: Bound]` of a class, a function or an alias.
    pub(super) fn written_type_parameters(
        &mut self,
        owner: DeclarationId,
        written: Option<&TypeParams>,
    ) {
        for parameter in written.iter().flat_map(|it| it.iter()) {
            let bound =
                if let TypeParam::TypeVar(it) = parameter { it.bound.as_ref() } else { None };
            let bound = bound.and_then(|bound| self.annotation(bound, EdgeType::Reference));
            self.type_parameters
                .entry(owner)
                .or_default()
                .push((parameter.name().as_str().into(), bound));
        }
    }

    /// Each name in `Generic[…]` is a type variable, even one that is imported.
    pub(super) fn declare_type_variables(&mut self, class: DeclarationId, base: &Expr) {
        let written = base.as_subscript_expr().map_or(&[][..], written_arguments);
        for name in written.iter().filter_map(Expr::as_name_expr) {
            self.type_variables.entry((*name.id).into()).or_default();
            self.at(Context { signed: Some(class), ..self.place }, |it| {
                it.type_parameter(&name.id)
            });
        }
    }

    /// A value of the type parameter that a name is here.
    fn type_parameter(&mut self, name: &str) -> Option<PathId> {
        let parent = |&id: &DeclarationId| self.out.declaration(id).parent;
        let known = std::iter::successors(self.place.owner, parent).find_map(|owner| {
            let parameters = self.type_parameters.get(&owner)?;
            let position = parameters.iter().position(|(own, _)| own == name)?;
            Some((owner, position, parameters[position].1))
        });
        let (owner, position, bound) = known.or_else(|| {
            let owner = self.place.signed?;
            let bound = self.type_variables.get(name).copied().or_else(|| {
                // An imported one can only be told by its name. It holds a value of its bound.
                let bare = name.trim_start_matches('_');
                let imported = (bare.len() == 1 || bare.ends_with('T') || bare.starts_with("T_"))
                    .then(|| self.scopes.find(self.place.scope, name)?.named)??;
                self.out.imported(imported)?;
                Some(Some(self.out.instance(imported)))
            })?;
            let parameters = self.type_parameters.entry(owner).or_default();
            parameters.push((name.into(), bound));
            Some((owner, parameters.len() - 1, bound))
        })?;
        let owner = self.out.declared(owner);
        Some(self.out.type_parameter(owner, position, bound))
    }

    /// The path of a dotted name, which may be declared further down.
    pub(super) fn type_name(&mut self, name: &Expr) -> Option<PathId> {
        match name {
            Expr::Name(name) => {
                let bound = self.scopes.find(self.place.scope, &name.id);
                bound.map_or_else(|| Some(self.out.global(&name.id)), |it| it.named.or(it.path))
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

fn written_arguments(generic: &ExprSubscript) -> &[Expr] {
    match &*generic.slice {
        Expr::Tuple(tuple) => &tuple.elts,
        only => std::slice::from_ref(only),
    }
}

/// Whether a module's variable is given a type rather than a value, as in `Key = Union[A, B]`.
pub(super) fn is_type_expression(mut value: &Expr) -> bool {
    while let Some(union) = value.as_bin_op_expr().filter(|it| it.op == Operator::BitOr) {
        value = &union.left;
        if last_name(value).is_some_and(is_class_name) {
            return true;
        }
    }
    let head = value.as_subscript_expr().and_then(|generic| last_name(&generic.value));
    head.is_some_and(|it| {
        is_class_name(it) || matches!(it, "list" | "dict" | "tuple" | "set" | "type")
    })
}

pub(super) fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
