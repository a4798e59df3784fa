//! Python's expressions: the calls in them, and the paths that they stand for.

use ruff_python_ast::{
    Comprehension, Expr, ExprCall, Pattern, Stmt,
    visitor::{self, Visitor},
};
use ruff_text_size::Ranged;

use super::{Front, Place, scopes::ScopeKind};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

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
            Expr::Name(name) => {
                let bound = self.scopes.find(self.place.scope, &name.id);
                let starred = || self.has_star_import.then(|| self.out.global(&name.id));
                let path = bound.unwrap_or_else(starred)?;
                self.unless_ambient(path, expression)
            }
            Expr::StringLiteral(_) | Expr::NumberLiteral(_) | Expr::NoneLiteral(_) => None,
            _ if self.reads_expressions || expression.is_attribute_expr() => {
                self.nested(expression, |this| this.compound(expression))
            }
            _ => None,
        }
    }

    fn compound(&mut self, expression: &'a Expr) -> Option<PathId> {
        match expression {
            Expr::Attribute(attribute) => {
                let owner = self.expression(&attribute.value)?;
                let path = self.attribute(owner, &attribute.attr);
                self.unless_ambient(path, &attribute.attr)
            }
            Expr::Call(call) => self.call(call),
            Expr::Await(awaited) => self.expression(&awaited.value),
            Expr::Subscript(subscript) => {
                let collection = self.expression(&subscript.value);
                self.expression(&subscript.slice);
                match &*subscript.slice {
                    Expr::Slice(_) => collection,
                    // `Box[int]()` calls a generic class.
                    _ if last_name(&subscript.value).is_some_and(is_class_name) => collection,
                    _ => Some(self.out.path(Path::Element(collection?))),
                }
            }
            Expr::Named(named) => {
                let value = self.expression(&named.value);
                self.bind_target(&named.target, value);
                value
            }
            Expr::If(choice) => {
                self.expression(&choice.test);
                let (body, orelse) =
                    (self.expression(&choice.body), self.expression(&choice.orelse));
                self.out.either(body, orelse)
            }
            Expr::BoolOp(operation) => operation.values.iter().fold(None, |earlier, value| {
                let value = self.expression(value);
                if operation.op.is_or() { self.out.either(earlier, value) } else { value }
            }),
            Expr::List(list) => {
                let first = list.iter().fold(None, |first, item| first.or(self.expression(item)));
                Some(self.out.path(Path::List(first?)))
            }
            Expr::Lambda(lambda) => self.in_new_scope(|this| {
                for parameter in lambda.parameters.iter().flat_map(|parameters| parameters.iter()) {
                    parameter.default().and_then(|default| this.expression(default));
                    this.scopes.bind(this.place.scope, parameter.name(), None);
                }
                let result = this.expression(&lambda.body)?;
                Some(this.out.function(Some(result), &[]))
            }),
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

    pub(super) fn attribute(&mut self, owner: PathId, name: &str) -> PathId {
        let submodule = self.submodules.get(&(owner, name)).copied();
        submodule.unwrap_or_else(|| self.out.member(owner, name))
    }

    fn call(&mut self, call: &'a ExprCall) -> Option<PathId> {
        let callee = self.expression(&call.func);
        let mut arguments = call.arguments.args.iter();
        let first = arguments.next().and_then(|first| self.expression(first));
        for argument in arguments.chain(call.arguments.keywords.iter().map(|it| &it.value)) {
            self.expression(argument);
        }
        let line = self.source.line(call.func.end().into());
        if let Some(callee) = callee {
            self.refer(EdgeType::Call, callee, line);
        }
        let is_builtin = call.func.is_name_expr()
            && callee.is_none_or(|callee| matches!(self.out.path_at(callee), Path::Global(_)));
        let imported = callee.and_then(|callee| self.out.imported(callee));
        match (last_name(&call.func), imported) {
            (Some("super"), _) if is_builtin => {
                Some(self.out.path(Path::Super(self.place.class?.0)))
            }
            (Some("list" | "sorted" | "reversed" | "tuple" | "set"), _) if is_builtin => first,
            (_, Some(("typing", "cast"))) => self.annotation(call.arguments.args.first()?, None),
            (Some("__import__"), _) | (_, Some(("importlib", "import_module"))) => {
                self.dynamic_import(call, line)
            }
            _ => Some(self.out.call(callee?)),
        }
    }

    fn dynamic_import(&mut self, call: &ExprCall, line: u32) -> Option<PathId> {
        let argument = |name, position| call.arguments.find_argument_value(name, position);
        let name = argument("name", 0)?.as_string_literal_expr()?.value.to_str();
        let specifier = match (name.starts_with('.'), argument("package", 1)) {
            (false, _) if !name.is_empty() => name.to_owned(),
            (true, Some(Expr::Name(it))) if it.id == "__package__" => name.to_owned(),
            (true, Some(Expr::Name(it)))
                if it.id == "__name__" && self.source.path.ends_with("__init__.py") =>
            {
                name.to_owned()
            }
            (true, Some(Expr::StringLiteral(package))) if !name.starts_with("..") => {
                format!("{}{name}", package.value)
            }
            _ => return None,
        };
        self.add_import(&specifier, None, line);
        Some(self.out.module(&specifier))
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
                generator.ifs.iter().for_each(|condition| this.visit_expr(condition));
            }
            key.and_then(|key| this.expression(key));
            let element = this.expression(element)?;
            Some(this.out.path(Path::List(element)))
        })
    }

    /// Binds the target of a `for`.
    pub(super) fn iterate(&mut self, target: &'a Expr, iterable: &'a Expr) {
        let mut collection = self.expression(iterable);
        let mut target = target;
        // A dictionary counts as a collection of its values.
        if let Some(Path::Call(callee)) = collection.map(|path| self.out.path_at(path))
            && let Path::Member(dictionary, method) = self.out.path_at(callee)
        {
            match (self.out.text(method), target) {
                ("values", _) => collection = Some(dictionary),
                ("items", Expr::Tuple(pair)) if pair.len() == 2 => {
                    self.bind_target(&pair.elts[0], None);
                    (collection, target) = (Some(dictionary), &pair.elts[1]);
                }
                _ => {}
            }
        }
        let element = collection.map(|collection| self.out.path(Path::Element(collection)));
        self.bind_target(target, element);
    }

    fn in_new_scope(&mut self, work: impl FnOnce(&mut Self) -> Option<PathId>) -> Option<PathId> {
        let scope = self.scopes.open(self.place.scope, ScopeKind::Function);
        self.at(Place { scope, ..self.place }, work)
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

fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
