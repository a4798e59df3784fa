//! Go's expressions: the calls in them, and the paths that they stand for.

use gosyn::{
    ast::{Call, Element, Expression, LiteralValue, Selector},
    token::Operator,
};

use super::{Front, declarations::type_name};
use crate::extract::{
    graph::EdgeType,
    lang::summary::{Path, PathId},
};

impl<'a> Front<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression) -> Option<PathId> {
        match expression {
            Expression::Ident(name) => match self.names.get(&*name.name) {
                Some(&bound) => bound,
                None => (!is_predeclared(&name.name)).then(|| self.out.global(&name.name)),
            },
            Expression::Selector(selector) => self.selector(selector),
            Expression::Call(call) => self.call(call),
            Expression::Paren(inner) => self.expression(&inner.expr),
            Expression::Star(pointer) => self.expression(&pointer.right),
            Expression::TypePointer(pointer) => self.expression(&pointer.typ),
            Expression::Range(range) => self.expression(&range.right),
            Expression::Operation(operation) => {
                let left = self.expression(&operation.x);
                match (&operation.y, operation.op) {
                    (Some(right), _) => self.expression(right).and(None),
                    (None, Operator::Arrow) => self.element(left),
                    (None, _) => left,
                }
            }
            Expression::Index(index) => {
                let collection = self.expression(&index.left);
                self.expression(&index.index);
                self.element(collection)
            }
            Expression::IndexList(generic) => self.expression(&generic.left),
            Expression::Slice(slice) => {
                slice.index.iter().flatten().for_each(|bound| _ = self.expression(bound));
                self.expression(&slice.left)
            }
            Expression::TypeAssert(assertion) => {
                let value = self.expression(&assertion.left);
                assertion.right.as_ref().map_or(value, |asserted| self.typed(asserted, None))
            }
            Expression::CompositeLit(literal) => self.composite(Some(&literal.typ), &literal.val),
            Expression::FuncLit(function) => self.in_scope(|this| {
                let result = this.signature(&function.typ);
                this.block(&function.body.list);
                Some(this.out.path(Path::Function(result?)))
            }),
            Expression::List(items) => {
                items.iter().for_each(|item| _ = self.expression(item));
                None
            }
            _ => None,
        }
    }

    pub(super) fn element(&mut self, collection: Option<PathId>) -> Option<PathId> {
        Some(self.out.path(Path::Element(collection?)))
    }

    fn selector(&mut self, selector: &'a Selector) -> Option<PathId> {
        let owner = self.expression(&selector.x)?;
        let path = self.out.member(owner, &selector.sel.name);
        let ambient = match self.out.imported(path) {
            Some((
                "os",
                "Getenv" | "LookupEnv" | "Environ" | "ExpandEnv" | "Setenv" | "Unsetenv",
            )) => "env",
            Some(("os", "Args")) => "argv",
            _ => return Some(path),
        };
        self.out.ambient(self.owner, ambient, self.line(selector.sel.pos));
        None
    }

    pub(super) fn call(&mut self, call: &'a Call) -> Option<PathId> {
        let builtin = match &*call.func {
            Expression::Ident(name) if !self.names.contains_key(&*name.name) => name.name.as_str(),
            _ => "",
        };
        let mut arguments = call.args.iter();
        let first = arguments.next().and_then(|first| match builtin {
            "new" if type_name(first).is_some() => self.typed(first, Some(EdgeType::Instantiation)),
            "make" => self.typed(first, None),
            _ => self.expression(first),
        });
        arguments.for_each(|argument| _ = self.expression(argument));
        if matches!(builtin, "new" | "make" | "append") {
            return first;
        }
        let callee = match &*call.func {
            // Type arguments look like an index.
            Expression::Index(generic) => {
                self.expression(&generic.index);
                self.expression(&generic.left)?
            }
            callee => self.expression(callee)?,
        };
        // `(*T)(nil)` builds nothing.
        if !matches!(&*call.func, Expression::Paren(_)) {
            self.refer(EdgeType::Call, callee, call.pos.0);
        }
        Some(self.out.call(callee))
    }

    fn composite(
        &mut self,
        written: Option<&'a Expression>,
        literal: &'a LiteralValue,
    ) -> Option<PathId> {
        let (key_type, element_type) = match written {
            Some(Expression::TypeSlice(slice)) => (None, Some(&*slice.typ)),
            Some(Expression::TypeArray(array)) => (None, Some(&*array.typ)),
            Some(Expression::TypeMap(map)) => (Some(&*map.key), Some(&*map.val)),
            _ => (None, None),
        };
        for entry in &literal.values {
            let key = entry.key.as_ref().map(|key| (key, key_type));
            for (element, elided_type) in key.into_iter().chain([(&entry.val, element_type)]) {
                match element {
                    Element::Expr(Expression::Ident(_)) => None,
                    Element::Expr(value) => self.expression(value),
                    Element::LitValue(inner) => self.composite(elided_type, inner),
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
