//! Expressions.

use itertools::Itertools;
use oxc_span::Span;
use ruff_python_ast::{self as ast, CmpOp, Expr};

use super::{
    Front, Intrinsic,
    names::{Bound, Scope},
    span,
};
use crate::extract::lang::{
    python::limits::level,
    script::{List, Lowering, Node, NodeId},
};

impl<'a> Lowering<'a, Front<'a>> {
    pub(super) fn value(&mut self, expression: &'a Expr) -> NodeId {
        self.descend(span(expression), level(expression), |this| this.bare_value(expression))
    }

    /// `None` where it is left out.
    pub(super) fn optional(&mut self, at: Span, expression: Option<&'a Expr>) -> NodeId {
        match expression {
            Some(expression) => self.value(expression),
            None => self.add(at, Node::Null),
        }
    }

    fn bare_value(&mut self, expression: &'a Expr) -> NodeId {
        let at = span(expression);
        if let Some(number) = small_integer(expression) {
            return self.integer(at, number);
        }
        match expression {
            Expr::Name(it) => self.load(at, it.id.as_str()),
            Expr::StringLiteral(it) => self.string(at, it.value.to_str()),
            Expr::BooleanLiteral(it) => self.add(at, Node::Bool(it.value)),
            Expr::NoneLiteral(_) => self.add(at, Node::Null),
            Expr::FString(it) => self.formatted(at, it),
            Expr::Attribute(it) => {
                let object = self.value(&it.value);
                self.member_named(object, span(&it.attr), it.attr.as_str())
            }
            Expr::Call(it) => self.invocation(at, it),
            Expr::Subscript(it) => self.subscript(at, it),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Set(ast::ExprSet { elts, .. }) => {
                self.items(at, elts)
            }
            Expr::Tuple(it) => {
                let items = self.items(at, &it.elts);
                self.intrinsic(at, Intrinsic::Tuple, &[items])
            }
            Expr::Starred(it) => {
                let source = self.value(&it.value);
                let items = self.intrinsic(at, Intrinsic::Items, &[source]);
                self.add(at, Node::Spread(items))
            }
            Expr::Dict(it) => {
                let pairs = it.items.iter().flat_map(|item| {
                    [
                        item.key.as_ref().map_or(NodeId::NONE, |key| self.value(key)),
                        self.value(&item.value),
                    ]
                });
                let pairs = pairs.collect_vec();
                self.intrinsic(at, Intrinsic::Dict, &pairs)
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(at, None, elt, generators)
            }
            Expr::DictComp(it) => {
                self.comprehension(at, it.key.as_deref(), &it.value, &it.generators)
            }
            Expr::BoolOp(it) => {
                let operands = it.values.iter().map(|operand| self.value(operand)).collect_vec();
                self.logical_chain(at, it.op, operands)
            }
            Expr::UnaryOp(it) if it.op == ast::UnaryOp::Not => {
                let operand = self.value(&it.operand);
                self.intrinsic(at, Intrinsic::Not, &[operand])
            }
            Expr::BinOp(it) => {
                let operands = [self.value(&it.left), self.value(&it.right)];
                self.operation(at, it.op, operands)
            }
            Expr::Compare(it) => {
                let operands = std::iter::once(&*it.left).chain(&it.comparators);
                let operands = operands.map(|operand| self.value(operand)).collect_vec();
                let pairs = it.ops.iter().zip(operands.windows(2));
                let tests =
                    pairs.map(|(&op, pair)| self.comparison(at, op, pair[0], pair[1])).collect();
                self.logical_chain(at, ast::BoolOp::And, tests)
            }
            Expr::If(it) => {
                let [test, then, otherwise] =
                    [&it.test, &it.body, &it.orelse].map(|part| self.value(part));
                self.when(at, test, then, otherwise)
            }
            Expr::Named(it) => {
                it.target.as_name_expr().inspect(|name| self.bind_in_function(name.id.as_str()));
                let value = self.value(&it.value);
                self.assign_to(&it.target, value)
            }
            Expr::Lambda(it) => {
                self.callable(at, "", it.parameters.as_deref(), Bound::default(), |this| {
                    let value = this.value(&it.body);
                    this.add(at, Node::Return(value))
                })
            }
            Expr::Await(it) => self.value(&it.value),
            Expr::Yield(it) => self.yielding(at, "append", it.value.as_deref()),
            Expr::YieldFrom(it) => self.yielding(at, "extend", Some(&it.value)),
            _ => self.opaque(at, &[]),
        }
    }

    fn items(&mut self, at: Span, items: &'a [Expr]) -> NodeId {
        let items = self.list(items, |this, item| this.value(item));
        self.add(at, Node::Array(items))
    }

    fn formatted(&mut self, at: Span, it: &'a ast::ExprFString) -> NodeId {
        let mut parts = Vec::new();
        for part in it.value.iter() {
            match part {
                ast::FStringPart::Literal(text) => parts.push(self.string(at, &text.value)),
                ast::FStringPart::FString(inner) => {
                    parts.extend(inner.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(text) => {
                            self.string(at, &text.value)
                        }
                        ast::InterpolatedStringElement::Interpolation(field)
                            if field.format_spec.is_none() =>
                        {
                            self.value(&field.expression)
                        }
                        ast::InterpolatedStringElement::Interpolation(_) => self.opaque(at, &[]),
                    }))
                }
            }
        }
        self.intrinsic(at, Intrinsic::Format, &parts)
    }

    fn invocation(&mut self, at: Span, it: &'a ast::ExprCall) -> NodeId {
        let is_bare_super = it.arguments.is_empty()
            && it.func.as_name_expr().is_some_and(|name| name.id == "super");
        if is_bare_super && let Some(implied) = self.implied_super(at) {
            return implied;
        }
        let callee = self.value(&it.func);
        let mut arguments =
            it.arguments.args.iter().map(|argument| self.value(argument)).collect_vec();
        arguments.extend(self.keywords(&it.arguments));
        let arguments = self.list_of(&arguments);
        self.add_at(self.script.line(callee), Node::Call { callee, arguments })
    }

    /// Keywords are passed as a last argument, which is the only kind of value that is a plain object.
    pub(super) fn keywords(&mut self, arguments: &'a ast::Arguments) -> Option<NodeId> {
        let at = span(arguments.keywords.first()?);
        let members = self.list(&arguments.keywords, |this, keyword| {
            let value = this.value(&keyword.value);
            let Some(name) = &keyword.arg else {
                let spread = this.intrinsic(at, Intrinsic::Keywords, &[value]);
                return this.add(at, Node::Spread(spread));
            };
            let key = this.string(at, name.as_str());
            this.property(key, value)
        });
        Some(self.add(at, Node::Object(members)))
    }

    fn subscript(&mut self, at: Span, it: &'a ast::ExprSubscript) -> NodeId {
        let object = self.value(&it.value);
        match &*it.slice {
            Expr::Slice(slice) if slice.step.is_some() => self.opaque(at, &[object]),
            Expr::Slice(slice) => {
                let [start, end] =
                    [&slice.lower, &slice.upper].map(|it| self.optional(at, it.as_deref()));
                self.intrinsic(at, Intrinsic::Slice, &[object, start, end])
            }
            key => {
                let key = self.value(key);
                self.intrinsic(at, Intrinsic::GetItem, &[object, key])
            }
        }
    }

    fn comprehension(
        &mut self,
        at: Span,
        key: Option<&'a Expr>,
        item: &'a Expr,
        generators: &'a [ast::Comprehension],
    ) -> NodeId {
        let result = self.temporary(at);
        let empty = match key {
            Some(_) => self.intrinsic(at, Intrinsic::Dict, &[]),
            None => self.add(at, Node::Array(List::default())),
        };
        let start = self.set(at, result, empty);
        let mut bound = Bound::default();
        generators.iter().for_each(|generator| bound.target(&generator.target));
        let locals = bound.names.iter().map(|&name| (name, self.new_local(name))).collect();
        self.front.scopes.push(Scope::Comprehension(locals));
        let loops = self.generate(generators, &mut |this| match (
            key.map(|key| this.value(key)),
            this.value(item),
        ) {
            (Some(key), item) => this.intrinsic(at, Intrinsic::SetItem, &[result, key, item]),
            (None, item) => this.call_method(at, result, "append", &[item]),
        });
        self.front.scopes.pop();
        self.sequence(at, &[start, loops, result])
    }

    fn generate(
        &mut self,
        generators: &'a [ast::Comprehension],
        add: &mut dyn FnMut(&mut Self) -> NodeId,
    ) -> NodeId {
        let Some((first, rest)) = generators.split_first() else { return add(self) };
        self.for_each(&first.target, &first.iter, |this| {
            let tests = first.ifs.iter().map(|test| this.value(test)).collect_vec();
            let inner = this.nested(span(first), |this| this.generate(rest, add));
            tests
                .into_iter()
                .rfold(inner, |then, test| this.when(span(first), test, then, NodeId::NONE))
        })
    }

    fn logical_chain(&mut self, at: Span, operator: ast::BoolOp, operands: Vec<NodeId>) -> NodeId {
        // One variable serves the whole chain, since each branch merges all that those after it wrote.
        let mut shared = None;
        let chain = operands.into_iter().rev().reduce(|rest, first| {
            let held = *shared.get_or_insert_with(|| self.temporary(at));
            let test = self.set(at, held, first);
            match operator {
                ast::BoolOp::And => self.when(at, test, rest, held),
                ast::BoolOp::Or => self.when(at, test, held, rest),
            }
        });
        chain.unwrap_or(NodeId::NONE)
    }

    pub(super) fn operation(
        &mut self,
        at: Span,
        operator: ast::Operator,
        operands: [NodeId; 2],
    ) -> NodeId {
        let intrinsic = match operator {
            ast::Operator::Add => Intrinsic::Add,
            ast::Operator::Sub => Intrinsic::Subtract,
            ast::Operator::Mod => Intrinsic::Modulo,
            ast::Operator::Div => Intrinsic::Divide,
            ast::Operator::BitOr => Intrinsic::Union,
            _ => return self.opaque(at, &operands),
        };
        self.intrinsic(at, intrinsic, &operands)
    }

    fn comparison(&mut self, at: Span, operator: CmpOp, left: NodeId, right: NodeId) -> NodeId {
        let (intrinsic, operands) = match operator {
            CmpOp::Eq | CmpOp::NotEq => (Intrinsic::Equal, [left, right]),
            CmpOp::Is | CmpOp::IsNot => (Intrinsic::Is, [left, right]),
            CmpOp::In | CmpOp::NotIn => (Intrinsic::In, [left, right]),
            CmpOp::Lt | CmpOp::GtE => (Intrinsic::Less, [left, right]),
            CmpOp::Gt | CmpOp::LtE => (Intrinsic::Less, [right, left]),
        };
        let test = self.intrinsic(at, intrinsic, &operands);
        let is_negated = matches!(
            operator,
            CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn | CmpOp::GtE | CmpOp::LtE
        );
        if is_negated { self.intrinsic(at, Intrinsic::Not, &[test]) } else { test }
    }

    fn yielding(&mut self, at: Span, method: &'a str, value: Option<&'a Expr>) -> NodeId {
        let value = self.optional(at, value);
        self.yielded().map_or(value, |list| self.call_method(at, list, method, &[value]))
    }
}

fn small_integer(expression: &Expr) -> Option<i32> {
    let literal = |it: &Expr| it.as_number_literal_expr()?.value.as_int()?.as_i32();
    match expression {
        Expr::UnaryOp(it) if it.op == ast::UnaryOp::USub => literal(&it.operand)?.checked_neg(),
        other => literal(other),
    }
}
