//! Python's expressions: the uses in them, and the paths that they stand for.

use ruff_python_ast::{
    Comprehension, Expr, ExprAttribute, ExprLambda, ExprName, ExprSubscript, Operator, Pattern,
    Stmt,
    visitor::{self, Visitor},
};
use ruff_text_size::Ranged;

use super::{Context, DICT, Front, annotations::is_class_name, limits::level, scopes::ScopeKind};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

/// How many items of a tuple or a list keep their places.
const MAX_ITEMS: usize = 8;

impl<'a> Visitor<'a> for Front<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.statement(statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if self.reads_expressions {
            self.expression(expression);
        }
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(capture) = pattern
            && let Some(name) = &capture.name
        {
            self.scopes.bind(self.place.scope, name, None);
        }
        self.nested(pattern, |this| {
            visitor::walk_pattern(this, pattern);
            None
        });
    }
}

impl<'a> Front<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Option<PathId> {
        match expression {
            Expr::Name(name) => self.name(name, EdgeType::Reference),
            Expr::StringLiteral(_) | Expr::NumberLiteral(_) | Expr::NoneLiteral(_) => None,
            _ if self.reads_expressions || expression.is_attribute_expr() => {
                self.descend(expression, level(expression), |this| this.compound(expression))
            }
            _ => None,
        }
    }

    /// A name that is used in the given way. Any but the name of a local gives an edge.
    pub(super) fn name(&mut self, name: &ExprName, usage: EdgeType) -> Option<PathId> {
        let (path, named) = match self.scopes.find(self.place.scope, &name.id) {
            Some(bound) => (bound.path, bound.named),
            None => {
                let starred = self.has_star_import.then(|| self.out.global(&name.id));
                (starred, starred)
            }
        };
        let path = match path.map(|path| self.out.path_at(path)) {
            Some(Path::Declared(id)) if self.place.scope == <_>::default() => {
                let declaration = self.out.declaration(id);
                let import = declaration.value.filter(|&it| {
                    declaration.kind.holds_value() && self.out.imported(it).is_some()
                });
                self.latest_values.get(&id).copied().unwrap_or(import.or(path))
            }
            _ => path,
        };
        if let Some(named) = named.filter(|_| usage == EdgeType::Reference || named != path) {
            self.refer(EdgeType::Reference, named, self.line(name));
        }
        self.unless_ambient(path?, name)
    }

    /// The same for an attribute, whose edge a call leaves to its own.
    pub(super) fn member(
        &mut self,
        attribute: &'a ExprAttribute,
        usage: EdgeType,
    ) -> Option<PathId> {
        let owner = self.expression(&attribute.value);
        let path = match (owner, attribute.attr.as_str()) {
            (Some(owner), "__class__") => return Some(self.class_of(owner)),
            (Some(owner), name) => self.attribute(owner, name),
            (None, name) => self.out.member_of_any(None, name),
        };
        self.unless_ambient(path, &attribute.attr)?;
        if usage != EdgeType::Reference {
            return Some(path);
        }
        self.refer(usage, path, self.line(&attribute.attr));
        let dotted = (self.narrows_attributes && attribute.value.is_name_expr())
            .then(|| &self.source.text[attribute.range()]);
        let narrowed = dotted.and_then(|dotted| self.scopes.find(self.place.scope, dotted)?.path);
        narrowed.or(Some(path))
    }

    /// What makes more values like this one.
    pub(super) fn class_of(&mut self, value: PathId) -> PathId {
        match self.out.path_at(value) {
            Path::Instance(class) => class,
            _ => self.out.function(Some(value), &[]),
        }
    }

    fn compound(&mut self, expression: &'a Expr) -> Option<PathId> {
        match expression {
            Expr::Attribute(attribute) => self.member(attribute, EdgeType::Reference),
            Expr::Call(call) => self.call(call, true),
            Expr::Await(awaited) => self.expression(&awaited.value),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Named(named) => {
                let value = self.expression(&named.value);
                self.bind_target(&named.target, value);
                value
            }
            Expr::If(choice) => {
                self.expression(&choice.test);
                let [body, orelse] =
                    [(true, &choice.body), (false, &choice.orelse)].map(|(holds, it)| {
                        self.assuming(|this| {
                            this.assume(&choice.test, holds);
                            this.expression(it)
                        })
                    });
                self.out.union(body, orelse)
            }
            Expr::BoolOp(operation) => self.assuming(|this| {
                operation.values.iter().fold(None, |earlier, operand| {
                    let value = this.expression(operand);
                    this.assume(operand, operation.op.is_and());
                    if operation.op.is_or() { this.out.union(earlier, value) } else { value }
                })
            }),
            Expr::BinOp(operation) => {
                let left = self.expression(&operation.left);
                self.expression(&operation.right);
                let method = self.out.member(left?, special_method(operation.op)?);
                Some(self.out.call(method))
            }
            Expr::Tuple(tuple) => self.sequence(&tuple.elts, true),
            Expr::List(list) => self.sequence(&list.elts, false),
            Expr::Set(set) => self.sequence(&set.elts, false),
            Expr::Dict(dictionary) => {
                let values = dictionary.iter().map(|item| {
                    item.key.as_ref().inspect(|key| self.visit_expr(key));
                    self.expression(&item.value)
                        .filter(|_| item.key.is_some() && item.value.is_call_expr())
                });
                let value = values.fold(None, Option::or);
                Some(self.out.native(DICT, &[None, value]))
            }
            Expr::Lambda(lambda) => self.lambda(lambda, |_, _| None),
            Expr::Yield(yielded) => {
                let value = self.expression(yielded.value.as_ref()?)?;
                let generator = self.out.list(value);
                self.out.set_value(self.place.owner?, Some(generator));
                None
            }
            Expr::ListComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::SetComp(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::Generator(it) => self.comprehension(&it.generators, None, &it.elt),
            Expr::DictComp(it) => self.comprehension(&it.generators, it.key.as_deref(), &it.value),
            _ => {
                visitor::walk_expr(self, expression);
                None
            }
        }
    }

    fn subscript(&mut self, subscript: &'a ExprSubscript) -> Option<PathId> {
        let collection = self.expression(&subscript.value);
        // `Box[int]()` calls a generic class.
        if last_name(&subscript.value).is_some_and(is_class_name) {
            let arguments = self.type_arguments(subscript, EdgeType::Reference);
            self.visit_expr(&subscript.slice);
            return Some(self.out.generic(collection?, &arguments));
        }
        self.expression(&subscript.slice);
        let collection = collection?;
        let number =
            subscript.slice.as_number_literal_expr().and_then(|it| it.value.as_int()?.as_usize());
        Some(match (&*subscript.slice, number) {
            (Expr::Slice(_), _) => collection,
            (_, Some(position)) => self.out.item(collection, position),
            _ => self.out.element(collection),
        })
    }

    /// A list keeps only the type of its items, since it may change.
    fn sequence(&mut self, items: &'a [Expr], is_fixed: bool) -> Option<PathId> {
        let values: Vec<_> = items.iter().map(|item| self.expression(item)).collect();
        if is_fixed && items.len() <= MAX_ITEMS && !items.iter().any(Expr::is_starred_expr) {
            return values.iter().any(Option::is_some).then(|| self.out.tuple(&values));
        }
        let known = values.into_iter().flatten().take(MAX_ITEMS);
        let element = known.fold(None, |earlier, value| self.out.union(earlier, Some(value)));
        element.map(|element| self.out.list(element))
    }

    /// `expected` gives the value of the parameter at a position.
    pub(super) fn lambda(
        &mut self,
        lambda: &'a ExprLambda,
        expected: impl Fn(&mut Self, usize) -> Option<PathId>,
    ) -> Option<PathId> {
        let parameters = lambda.parameters.iter().flat_map(|parameters| parameters.iter());
        let values: Vec<_> = (parameters.enumerate())
            .map(|(position, parameter)| {
                let default = parameter.default().and_then(|default| self.expression(default));
                (parameter.name(), expected(self, position).or(default))
            })
            .collect();
        self.in_new_scope(|this| {
            values.into_iter().for_each(|(name, it)| this.scopes.bind(this.place.scope, name, it));
            let result = this.expression(&lambda.body);
            Some(this.out.function(result, &[]))
        })
    }

    pub(super) fn attribute(&mut self, owner: PathId, name: &str) -> PathId {
        let submodule = self.submodules.get(&(owner, name)).copied();
        submodule.unwrap_or_else(|| self.out.member(owner, name))
    }

    fn comprehension(
        &mut self,
        generators: &'a [Comprehension],
        key: Option<&'a Expr>,
        element: &'a Expr,
    ) -> Option<PathId> {
        self.in_new_scope(|this| {
            for generator in generators {
                this.iterate(&generator.target, &generator.iter);
                for condition in &generator.ifs {
                    this.expression(condition);
                    this.assume(condition, true);
                }
            }
            let key = key.map(|key| this.expression(key));
            match (key, this.expression(element)) {
                (Some(key), value) => Some(this.out.native(DICT, &[key, value])),
                (None, element) => Some(this.out.list(element?)),
            }
        })
    }

    /// Binds the target of a `for`.
    pub(super) fn iterate(&mut self, target: &'a Expr, iterable: &'a Expr) {
        let element = self.expression(iterable).map(|iterable| self.out.each(iterable, 0));
        self.bind_target(target, element);
    }

    fn in_new_scope(&mut self, work: impl FnOnce(&mut Self) -> Option<PathId>) -> Option<PathId> {
        let scope = self.scopes.open(self.place.scope, ScopeKind::Function);
        self.at(Context { scope, ..self.place }, work)
    }

    fn unless_ambient(&mut self, path: PathId, node: &impl Ranged) -> Option<PathId> {
        let name = match self.out.imported(path) {
            Some(("os", "environ" | "environb" | "getenv" | "getenvb" | "putenv" | "unsetenv")) => {
                "env"
            }
            Some(("sys", "argv")) => "argv",
            _ => return Some(path),
        };
        self.out.ambient(self.place.owner, name, self.line(node));
        None
    }
}

/// The `c` of `a.b.c`.
pub(super) fn last_name(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

fn special_method(operator: Operator) -> Option<&'static str> {
    use Operator::{Add, BitAnd, BitOr, Div, Mult, Sub};
    matches!(operator, Add | Sub | Mult | Div | BitOr | BitAnd).then(|| operator.dunder())
}
