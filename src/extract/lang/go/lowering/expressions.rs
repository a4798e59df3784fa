//! Expressions, and the targets of assignments.

use std::iter::Peekable;

use itertools::Itertools;
use oxc_span::Span;

use super::{
    Intrinsic, Lower,
    nodes::{Kind, Role, Syntax},
};
use crate::extract::lang::script::{Node, NodeId, Operator, Unaligned};

impl<'a> Lower<'a> {
    /// A part that is missing after an error is not known.
    pub(super) fn optional(&mut self, node: Option<Syntax<'a>>) -> NodeId {
        match node {
            Some(node) => self.expression(node),
            None => self.opaque(Span::default(), &[]),
        }
    }

    pub(super) fn expression(&mut self, node: Syntax<'a>) -> NodeId {
        let (span, text) = (node.span(), node.written());
        let lowered = match node.kind() {
            Kind::Name => match self.front.bound.get(text) {
                Some(&(binding, _)) => Node::Local(binding),
                None => Node::Global(self.name(text)),
            },
            Kind::Text => return self.text_literal(span, text),
            Kind::Number if let Ok(number) = text.parse() => Node::Integer(Unaligned(number)),
            Kind::Iota => Node::Integer(Unaligned(self.front.iota)),
            Kind::Nil => Node::Undefined,
            Kind::True => Node::Bool(true),
            Kind::False => Node::Bool(false),
            Kind::Selector => {
                let object = self.owner(node);
                return self.member_named(
                    object,
                    node.parts().last().map_or(span, Syntax::span),
                    node.last_name(),
                );
            }
            Kind::Call => return self.call_of(node),
            Kind::Bracketed | Kind::Generic => return self.optional(node.first()),
            Kind::Unary => {
                let operand = self.optional(node.first());
                match text.as_bytes().first() {
                    Some(b'!') => Node::Not(operand),
                    Some(b'&') => return operand,
                    Some(b'*') => return self.intrinsic(span, Intrinsic::Copy, &[operand]),
                    _ => return self.opaque(span, &[operand]),
                }
            }
            Kind::BinaryExpression => return self.operations(&mut node.children().peekable(), 0),
            Kind::IndexExpression => return self.indexing(node, Intrinsic::Index),
            Kind::SliceExpression => {
                let whole = self.optional(node.first());
                let [start, end] = [Role::Start, Role::End].map(|role| match node.child(role) {
                    Some(bound) => self.expression(bound),
                    None => NodeId::NONE,
                });
                return self.intrinsic(span, Intrinsic::Slice, &[whole, start, end]);
            }
            Kind::TypeAssertionExpression => {
                let parts =
                    [self.written_type(node.child(Role::Type)), self.optional(node.first())];
                return self.intrinsic(span, Intrinsic::Assert, &parts);
            }
            Kind::VariadicArgument => {
                let slice = self.optional(node.first());
                Node::Spread(self.intrinsic(span, Intrinsic::Items, &[slice]))
            }
            Kind::CompositeLiteral => {
                let written = self.written_type(node.first());
                let parts = [vec![written], self.elements(node.child(Role::Body))].concat();
                return self.intrinsic(span, Intrinsic::Literal, &parts);
            }
            Kind::LiteralValue => {
                let parts = self.elements(Some(node));
                return self.intrinsic(span, Intrinsic::Elided, &parts);
            }
            Kind::FuncLiteral => return self.func(node, None),
            _ => return self.opaque(span, &[]),
        };
        self.add(span, lowered)
    }

    /// The same, where a second target takes whether there is such a value.
    pub(super) fn checked(&mut self, node: Syntax<'a>) -> NodeId {
        match node.kind() {
            Kind::IndexExpression => self.indexing(node, Intrinsic::Lookup),
            Kind::TypeAssertionExpression => {
                let (span, written) = (node.span(), self.written_type(node.child(Role::Type)));
                let (kept, value) = self.kept(span, node.first());
                let both = [Intrinsic::Assert, Intrinsic::Is]
                    .map(|it| self.intrinsic(span, it, &[written, value]));
                let both = self.tuple_of(span, &both);
                self.sequence(span, &[kept, both])
            }
            _ => self.expression(node),
        }
    }

    /// A statement that keeps a value, and the variable to read it from.
    pub(super) fn kept(&mut self, span: Span, node: Option<Syntax<'a>>) -> (NodeId, NodeId) {
        let (value, target) = (self.optional(node), self.local(span, "_"));
        (self.add(span, Node::Declare { target, value }), target)
    }

    pub(super) fn target(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        match node.kind() {
            Kind::Name if node.written() == "_" => NodeId::NONE,
            Kind::Selector => {
                let parts = [self.owner(node), self.string(span, node.last_name())];
                let holder = self.intrinsic(span, Intrinsic::Holder, &parts);
                self.member_named(holder, span, node.last_name())
            }
            Kind::IndexExpression => {
                let (object, key) = (self.owner(node), self.optional(node.parts().nth(1)));
                self.add(span, Node::Index { object, key })
            }
            _ => {
                let target = self.expression(node);
                if let Node::Local(binding) = self.script[target] {
                    self.binding(binding).reassigned = true;
                }
                target
            }
        }
    }

    /// What a member or an item is taken from. `(*pointer).name` makes no copy.
    fn owner(&mut self, node: Syntax<'a>) -> NodeId {
        let inner = node.first().filter(|it| it.kind() == Kind::Bracketed).and_then(Syntax::first);
        self.optional(inner.and_then(|it| it.operand_of('*')).or(node.first()))
    }

    fn indexing(&mut self, node: Syntax<'a>, intrinsic: Intrinsic) -> NodeId {
        let parts = [self.owner(node), self.optional(node.parts().nth(1))];
        self.intrinsic(node.span(), intrinsic, &parts)
    }

    fn text_literal(&mut self, span: Span, quoted: &'a str) -> NodeId {
        let text = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
        if quoted.starts_with('`') || !text.contains('\\') {
            return self.string(span, text);
        }
        // JSON has the escapes that a path or a regex needs.
        match serde_json::from_str::<String>(quoted) {
            Ok(text) => self.string(span, self.front.arena.alloc_str(&text)),
            Err(_) => self.opaque(span, &[]),
        }
    }

    fn elements(&mut self, literal: Option<Syntax<'a>>) -> Vec<NodeId> {
        let mut parts = Vec::new();
        for element in literal.into_iter().flat_map(Syntax::parts) {
            let (span, is_keyed) = (element.span(), element.kind() == Kind::KeyedElement);
            let key = match element.first().filter(|_| is_keyed) {
                None => self.add(span, Node::Null),
                Some(key) if key.kind() == Kind::Name => {
                    let local = self
                        .front
                        .bound
                        .get(key.written())
                        .map_or(Node::Null, |it| Node::Local(it.0));
                    let parts = [self.string(span, key.written()), self.add(span, local)];
                    self.intrinsic(span, Intrinsic::Key, &parts)
                }
                Some(key) => self.expression(key),
            };
            parts.extend([
                key,
                self.optional(if is_keyed { element.child(Role::Value) } else { Some(element) }),
            ]);
        }
        parts
    }

    fn call_of(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        let Some(callee) = node.first() else { return self.opaque(span, &[]) };
        let given = node.parts().skip(1).filter(|it| !it.is(Role::TypeArguments)).collect_vec();
        let is_free =
            callee.kind() == Kind::Name && !self.front.bound.contains_key(callee.written());
        let builtin = if is_free { callee.written() } else { "" };
        if matches!(builtin, "string" | "int" | "any") || callee.kind() == Kind::SliceType {
            return self.optional(given.first().copied());
        }
        if let "new" | "make" = builtin {
            let written = self.written_type(given.first().copied());
            return self.intrinsic(
                span,
                if builtin == "new" { Intrinsic::Zero } else { Intrinsic::Make },
                &[written],
            );
        }
        let function = self.expression(callee);
        let mut arguments = given.iter().map(|&it| self.expression(it)).collect_vec();
        for (index, argument) in given.iter().enumerate() {
            let place = argument
                .operand_of('&')
                .filter(|it| matches!(it.kind(), Kind::Name | Kind::Selector));
            let Some(place) = place else { continue };
            // `flag.StringVar(&prefix, "prefix", "/api", "…")` sets a default.
            let is_flag = index == 0
                && given.len() >= 4
                && callee.last_name().trim_end_matches('P').ends_with("Var");
            let value = arguments[if is_flag { given.len() - 2 } else { index }];
            let (target, value) =
                (self.target(place), self.intrinsic(span, Intrinsic::Setting, &[value]));
            arguments[index] = self.add(span, Node::Assign { target, value });
        }
        match builtin {
            "len" => self.intrinsic(span, Intrinsic::Length, &arguments),
            "append" => self.intrinsic(span, Intrinsic::Append, &arguments),
            _ => {
                let arguments = self.list_of(&arguments);
                self.add_at(self.script.line(function), Node::Call { callee: function, arguments })
            }
        }
    }

    /// The parser gives the operands and operators of a chain in one row.
    fn operations(
        &mut self,
        row: &mut Peekable<impl Iterator<Item = Syntax<'a>>>,
        above: u8,
    ) -> NodeId {
        let mut left = self.optional(row.next());
        while let Some(operator) = row.next_if(|it| precedence(it.written()) > above) {
            let right = self.operations(row, precedence(operator.written()));
            left = self.operation(operator.span(), operator.written(), left, right);
        }
        left
    }

    pub(super) fn operation(
        &mut self,
        span: Span,
        operator: &str,
        left: NodeId,
        right: NodeId,
    ) -> NodeId {
        let binary = |operator, left, right| Node::Binary { operator, left, right };
        let node = match operator {
            "+" => binary(Operator::Add, left, right),
            "-" => binary(Operator::Subtract, left, right),
            "<" => binary(Operator::Less, left, right),
            ">" => binary(Operator::Less, right, left),
            "<=" => Node::Not(self.operation(span, ">", left, right)),
            ">=" => Node::Not(self.operation(span, "<", left, right)),
            "&&" => {
                Node::If { test: left, then: right, otherwise: self.add(span, Node::Bool(false)) }
            }
            "||" => {
                Node::If { test: left, then: self.add(span, Node::Bool(true)), otherwise: right }
            }
            "==" => return self.intrinsic(span, Intrinsic::Equal, &[left, right]),
            "!=" => return self.intrinsic(span, Intrinsic::NotEqual, &[left, right]),
            _ => return self.opaque(span, &[left, right]),
        };
        self.add(span, node)
    }
}

fn precedence(operator: &str) -> u8 {
    match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => 3,
        "+" | "-" | "|" | "^" => 4,
        _ => 5,
    }
}
