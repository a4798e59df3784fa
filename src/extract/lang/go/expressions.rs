//! Go's function bodies: the calls in them, and the paths that their expressions stand for.

use super::{
    Front,
    syntax::{Binding, Expression, Name, Statement},
};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

impl<'a> Front<'a> {
    pub(super) fn block(&mut self, statements: &[Statement<'a>]) {
        self.in_scope(|this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::Evaluate(expression) => _ = self.expression(expression),
            Statement::Scope(statements) => self.block(statements),
            Statement::Range(names, collection) => {
                let collection = self.expression(collection);
                let values = [None, self.element(collection)];
                names.iter().zip(values).for_each(|(name, value)| self.bind(name.text, value));
            }
            Statement::Bind(Binding { names, declared, values }) => {
                let declared = declared.as_ref().map(|written| self.typed(written, None));
                let values: Vec<_> = values.iter().map(|value| self.expression(value)).collect();
                // Of a call's results, only the first is known.
                for (index, name) in names.iter().enumerate() {
                    self.bind(name.text, declared.or(values.get(index).copied()).flatten());
                }
            }
        }
    }

    fn expressions(&mut self, expressions: &[Expression<'a>]) {
        expressions.iter().for_each(|expression| _ = self.expression(expression));
    }

    pub(super) fn expression(&mut self, expression: &Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Name(name) => match self.names.get(name.text) {
                Some(&bound) => bound,
                None => (!is_predeclared(name.text)).then(|| self.out.global(name.text)),
            },
            Expression::Selector(owner, name) => self.selector(owner, *name),
            Expression::Call(callee, arguments, offset) => self.call(callee, arguments, *offset),
            Expression::Bracketed(inner) | Expression::Unary(inner) => self.expression(inner),
            Expression::Receive(channel) => {
                let channel = self.expression(channel);
                self.element(channel)
            }
            Expression::Index(collection, indexes) => {
                self.expressions(indexes);
                let collection = self.expression(collection);
                self.element(collection)
            }
            Expression::Slice(collection, bounds) => {
                self.expressions(bounds);
                self.expression(collection)
            }
            Expression::Assertion(value, asserted) => {
                self.expression(value);
                self.typed(asserted, None)
            }
            Expression::Composite(written, entries) => self.composite(written.as_deref(), entries),
            Expression::Function(signature, body) => self.in_scope(|this| {
                let result = this.signature(signature);
                this.block(body);
                Some(this.out.function(Some(result?), &[]))
            }),
            Expression::Operands(operands) => {
                self.expressions(operands);
                None
            }
            Expression::Collection { .. } | Expression::Struct(_) | Expression::Interface(_) => {
                None
            }
        }
    }

    fn element(&mut self, collection: Option<PathId>) -> Option<PathId> {
        Some(self.out.path(Path::Element(collection?)))
    }

    fn selector(&mut self, owner: &Expression<'a>, name: Name) -> Option<PathId> {
        let owner = self.expression(owner)?;
        let path = self.out.member(owner, name.text);
        let ambient = match self.out.imported(path) {
            Some((
                "os",
                "Getenv" | "LookupEnv" | "Environ" | "ExpandEnv" | "Setenv" | "Unsetenv",
            )) => "env",
            Some(("os", "Args")) => "argv",
            _ => return Some(path),
        };
        self.out.ambient(self.owner, ambient, self.source.line(name.offset));
        None
    }

    fn call(
        &mut self,
        callee: &Expression<'a>,
        arguments: &[Expression<'a>],
        offset: u32,
    ) -> Option<PathId> {
        let unbound = callee.as_name().map(|it| it.text).filter(|it| !self.names.contains_key(it));
        if let (Some(builtin @ ("new" | "make" | "append")), [first, rest @ ..]) =
            (unbound, arguments)
        {
            self.expressions(rest);
            return match builtin {
                "new" if first.type_name().is_some() => {
                    self.typed(first, Some(EdgeType::Instantiation))
                }
                "make" => self.typed(first, None),
                _ => self.expression(first),
            };
        }
        self.expressions(arguments);
        let path = match callee {
            // Type arguments look like an index.
            Expression::Index(generic, indexes) => {
                self.expressions(indexes);
                self.expression(generic)?
            }
            _ => self.expression(callee)?,
        };
        // `(*T)(nil)` builds nothing.
        if !matches!(callee, Expression::Bracketed(_)) {
            self.refer(EdgeType::Call, path, offset);
        }
        Some(self.out.call(path))
    }

    fn composite(
        &mut self,
        written: Option<&Expression<'a>>,
        entries: &[(Option<Expression<'a>>, Expression<'a>)],
    ) -> Option<PathId> {
        let (key_type, element_type) = match written {
            Some(Expression::Collection { key, element }) => (key.as_deref(), Some(&**element)),
            _ => (None, None),
        };
        for (key, value) in entries {
            let key = key.as_ref().map(|key| (key, key_type));
            for (element, left_out) in key.into_iter().chain([(value, element_type)]) {
                match element {
                    Expression::Name(_) => None,
                    Expression::Composite(None, entries) => self.composite(left_out, entries),
                    _ => self.expression(element),
                };
            }
        }
        self.typed(written?, element_type.is_none().then_some(EdgeType::Instantiation))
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
