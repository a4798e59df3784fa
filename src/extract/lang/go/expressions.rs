//! Go's function bodies: the calls in them, and the paths that their expressions stand for.

use itertools::Itertools;

use super::{
    Front,
    syntax::{Binding, Expression, Name, Statement},
    types::USE,
};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

impl<'a> Front<'a> {
    pub(super) fn block(&mut self, statements: &[Statement<'a>]) {
        self.in_scope(|this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::Evaluate(Expression::Call(callee, arguments, offset)) => {
                self.call(callee, arguments, *offset, false);
            }
            Statement::Evaluate(expression) => _ = self.expression(expression),
            Statement::Scope(statements) => self.block(statements),
            Statement::Range(names, collection) => {
                let collection = self.expression(collection);
                for (position, name) in names.iter().enumerate() {
                    let value = collection.map(|collection| self.out.each(collection, position));
                    self.bind(name.text, value);
                }
            }
            Statement::Bind(Binding { names, declared, values }) => {
                let declared = declared.as_ref().map(|written| self.typed(written, USE));
                let paths = self.expressions(values);
                for (index, name) in names.iter().enumerate() {
                    let value = match &values[..] {
                        [only] => self.share(only, paths[0], index, names.len()),
                        _ => paths.get(index).copied().flatten(),
                    };
                    self.bind(name.text, declared.unwrap_or(value));
                }
            }
        }
    }

    /// What one of `count` names gets of a single value: one of a call's results, or else the
    /// value itself, which may be followed by an `ok`.
    pub(super) fn share(
        &mut self,
        written: &Expression,
        value: Option<PathId>,
        index: usize,
        count: usize,
    ) -> Option<PathId> {
        match written {
            Expression::Call(..) if count > 1 => Some(self.out.item(value?, index)),
            _ => value.filter(|_| index == 0),
        }
    }

    fn expressions(&mut self, expressions: &[Expression<'a>]) -> Vec<Option<PathId>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression(&mut self, expression: &Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Name(name) => {
                let path = self.callee(expression)?;
                self.use_name(path, *name);
                Some(path)
            }
            Expression::Selector(owner, name) => self.selector(owner, *name, USE),
            Expression::Call(callee, arguments, offset) => {
                self.call(callee, arguments, *offset, true)
            }
            Expression::Bracketed(inner) | Expression::Unary(inner) => self.expression(inner),
            Expression::Receive(channel) => self.expression(channel).map(|it| self.out.element(it)),
            Expression::Index(collection, indexes) => {
                self.expressions(indexes);
                self.expression(collection).map(|it| self.out.element(it))
            }
            Expression::Slice(collection, bounds) => {
                self.expressions(bounds);
                self.expression(collection)
            }
            Expression::Assertion(value, asserted) => {
                self.expression(value);
                self.typed(asserted, USE)
            }
            Expression::Composite(written, entries) => {
                self.composite(written.as_deref(), None, entries)
            }
            Expression::Function(signature, body) => self.in_scope(|this| {
                let function = this.literal_signature(signature);
                this.block(body);
                Some(function)
            }),
            // Arithmetic keeps a named type, as in `(flags | other).Has()`.
            Expression::Operands(operands) => {
                operands.iter().fold(None, |first, operand| first.or(self.expression(operand)))
            }
            Expression::Collection { .. } | Expression::Struct(_) | Expression::Interface(_) => {
                self.typed(expression, USE)
            }
        }
    }

    /// An expression whose last name gives no edge, since its user gives one.
    pub(super) fn callee(&mut self, expression: &Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Name(name) => match self.names.get(name.text) {
                Some(&bound) => bound,
                None => (!is_predeclared(name.text)).then(|| self.out.global(name.text)),
            },
            Expression::Selector(owner, name) => self.selector(owner, *name, None),
            _ => self.expression(expression),
        }
    }

    /// A local that only holds what the package declares is no use of that.
    fn use_name(&mut self, path: PathId, name: Name) {
        let own = match self.out.path_at(path) {
            Path::Declared(id) => self.out.declaration(id).name,
            Path::Global(own) => own,
            _ => return,
        };
        if self.out.text(own) == name.text {
            self.refer(EdgeType::Reference, path, name.offset);
        }
    }

    fn selector(
        &mut self,
        owner: &Expression<'a>,
        name: Name,
        edge: Option<EdgeType>,
    ) -> Option<PathId> {
        let owner = self.expression(owner);
        let path = self.out.member_of_any(owner, name.text);
        let ambient = match self.out.imported(path) {
            Some((
                "os",
                "Getenv" | "LookupEnv" | "Environ" | "ExpandEnv" | "Setenv" | "Unsetenv",
            )) => "env",
            Some(("os", "Args")) => "argv",
            _ => {
                edge.inspect(|&edge_type| self.refer(edge_type, path, name.offset));
                return Some(path);
            }
        };
        self.out.ambient(self.owner, ambient, self.source.line(name.offset));
        None
    }

    fn call(
        &mut self,
        callee: &Expression<'a>,
        arguments: &[Expression<'a>],
        offset: u32,
        is_used: bool,
    ) -> Option<PathId> {
        let unbound = callee.as_name().map(|it| it.text).filter(|it| !self.names.contains_key(it));
        if let (Some(builtin @ ("new" | "make" | "append")), [first, rest @ ..]) =
            (unbound, arguments)
        {
            self.expressions(rest);
            return match builtin {
                "make" => self.typed(first, USE),
                "append" => self.expression(first),
                _ => self.allocation(first),
            };
        }
        let arguments = self.expressions(arguments);
        let path = match callee {
            // Type arguments look like an index.
            Expression::Index(generic, indexes) => {
                let written = |it| self.typed(it, USE).or_else(|| self.expression(it));
                let type_arguments = indexes.iter().map(written).collect_vec();
                let generic = self.expression(generic)?;
                self.out.generic(generic, &type_arguments)
            }
            Expression::Collection { .. } => return self.expression(callee),
            _ => self.callee(callee)?,
        };
        // `(*T)(nil)` builds nothing.
        if !matches!(callee, Expression::Bracketed(_)) {
            self.refer(EdgeType::Call, path, offset);
        }
        if !is_used {
            return None;
        }
        let Some(first) = arguments.iter().flatten().next() else {
            return Some(self.out.call(path));
        };
        let known = arguments[0].and_then(|_| self.library_result(path, *first));
        let may_be_generic = self.out.imported(path).is_some()
            || matches!(self.out.path_at(path), Path::Declared(_) | Path::Global(_));
        known.or_else(|| {
            let callee = if may_be_generic { self.out.given(path, &arguments) } else { path };
            Some(self.out.call(callee))
        })
    }

    /// `new(T)`, or `new(value)`, which only a local can be told from.
    fn allocation(&mut self, written: &Expression<'a>) -> Option<PathId> {
        let is_type = match written {
            Expression::Selector(owner, _) => (owner.as_name().and_then(|_| self.callee(owner)))
                .is_some_and(|it| {
                    matches!(self.out.path_at(it), Path::Module(_) | Path::Global(_))
                }),
            _ => written.type_name().is_some(),
        };
        if is_type {
            self.typed(written, Some(EdgeType::Instantiation))
        } else {
            self.expression(written)
        }
    }

    /// A literal whose type is left out is a value like `implied`.
    fn composite(
        &mut self,
        written: Option<&Expression<'a>>,
        implied: Option<PathId>,
        entries: &[(Option<Expression<'a>>, Expression<'a>)],
    ) -> Option<PathId> {
        let (key_type, element_type) = match written {
            Some(Expression::Collection { key, element, .. }) => (key.as_deref(), Some(&**element)),
            _ => (None, None),
        };
        let edge = if element_type.is_none() { Some(EdgeType::Instantiation) } else { USE };
        let whole = written.map_or(implied, |written| self.typed(written, edge));
        for (key, value) in entries {
            let key = key.as_ref().filter(|key| {
                let field = key.as_name().filter(|_| element_type.is_none());
                field.inspect(|&name| self.field_key(whole, name)).is_none()
            });
            for (element, left_out) in
                key.map(|key| (key, key_type)).into_iter().chain([(value, element_type)])
            {
                match element {
                    Expression::Composite(None, entries) => {
                        let implied = whole.map(|whole| self.out.element(whole));
                        self.composite(left_out, implied, entries)
                    }
                    _ => self.expression(element),
                };
            }
        }
        whole
    }

    fn field_key(&mut self, literal: Option<PathId>, name: Name) {
        let Some(literal) = literal else { return };
        if !matches!(self.out.path_at(literal), Path::Object(_)) {
            let field = self.out.member(literal, name.text);
            self.refer(EdgeType::Reference, field, name.offset);
        }
    }
}

/// Less those that packages often declare for themselves, such as `min` and `close`.
fn is_predeclared(name: &str) -> bool {
    matches!(
        name.trim_end_matches(|it: char| it.is_ascii_digit()),
        "int" | "uint" | "float" | "complex"
    ) || matches!(
        name,
        "_" | "nil"
            | "true"
            | "false"
            | "iota"
            | "any"
            | "bool"
            | "byte"
            | "rune"
            | "string"
            | "error"
            | "uintptr"
            | "comparable"
            | "len"
            | "cap"
            | "append"
            | "make"
            | "new"
            | "panic"
            | "recover"
    )
}
