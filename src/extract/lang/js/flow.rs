//! What tests tell of the values in the branches that they guard.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_semantic::SymbolId;
use oxc_span::{GetSpan, Span};

use super::{
    collector::Collector,
    terms::{Term, TermId},
};
use crate::extract::lang::summary::{LITERAL, Path, PathId};

/// How many tests count at once, and how many parts of one are read.
const MAX_NARROWINGS: usize = 24;

/// A name or a chain of members, and its value since a test.
pub(super) struct Narrowing<'a> {
    symbol: Option<SymbolId>,
    text: &'a str,
    /// `None` after an assignment.
    value: Option<TermId>,
}

#[derive(Clone, Copy)]
pub(super) enum Test<'a> {
    InstanceOf(&'a Expression<'a>, bool),
    /// A call of this function, which may be a type guard.
    Guard(&'a Expression<'a>, bool),
    /// The member of this name equals that value.
    Tag(&'a str, &'a Expression<'a>),
}

impl<'a> Collector<'a, '_> {
    /// Reads code that only runs if a test has held or failed.
    pub(super) fn assuming(
        &mut self,
        test: Option<(&'a Expression<'a>, bool)>,
        read: impl FnOnce(&mut Self),
    ) {
        let earlier = self.narrowings.len();
        test.inspect(|&(test, holds)| self.assume(test, holds));
        read(self);
        self.narrowings.truncate(earlier);
    }

    pub(super) fn branches(&mut self, it: &'a IfStatement<'a>) {
        self.visit_expression(&it.test);
        self.assuming(Some((&it.test, true)), |this| this.visit_statement(&it.consequent));
        if let Some(alternate) = &it.alternate {
            self.assuming(Some((&it.test, false)), |this| this.visit_statement(alternate));
        }
        if leaves(&it.consequent) {
            self.assume(&it.test, false);
        } else if it.alternate.as_ref().is_some_and(leaves) {
            self.assume(&it.test, true);
        }
    }

    pub(super) fn cases(&mut self, it: &'a SwitchStatement<'a>) {
        self.visit_expression(&it.discriminant);
        let mut is_fallen_into = false;
        for case in &it.cases {
            case.test.as_ref().inspect(|test| self.visit_expression(test));
            self.assuming(None, |this| {
                if let Some(tag) = case.test.as_ref().filter(|_| !is_fallen_into) {
                    this.assume_equal(&it.discriminant, tag);
                }
                this.visit_statements(&case.consequent);
            });
            is_fallen_into = !case.consequent.last().is_some_and(leaves);
        }
    }

    fn assume(&mut self, test: &'a Expression<'a>, holds: bool) {
        let (mut rest, mut holds) = (test, holds);
        for _ in 0..MAX_NARROWINGS {
            match rest.without_parentheses() {
                Expression::UnaryExpression(it) if it.operator.is_not() => {
                    (rest, holds) = (&it.argument, !holds);
                }
                Expression::LogicalExpression(it) if it.operator.is_and() == holds => {
                    self.assume(&it.right, holds);
                    rest = &it.left;
                }
                Expression::BinaryExpression(it) => return self.assume_relation(it, holds),
                Expression::CallExpression(call) => {
                    let subject = call.arguments.first().and_then(Argument::as_expression);
                    subject
                        .inspect(|subject| self.narrow(subject, Test::Guard(&call.callee, holds)));
                    return;
                }
                _ => return,
            }
        }
    }

    fn assume_relation(&mut self, it: &'a BinaryExpression<'a>, holds: bool) {
        match (it.operator, holds) {
            (BinaryOperator::Instanceof, _) => {
                self.narrow(&it.left, Test::InstanceOf(&it.right, holds))
            }
            (BinaryOperator::Equality | BinaryOperator::StrictEquality, true)
            | (BinaryOperator::Inequality | BinaryOperator::StrictInequality, false) => {
                self.assume_equal(&it.left, &it.right);
            }
            _ => {}
        }
    }

    fn assume_equal(&mut self, member: &'a Expression<'a>, tag: &'a Expression<'a>) {
        if let Expression::StaticMemberExpression(member) = member
            && matches!(tag, Expression::StringLiteral(_) | Expression::StaticMemberExpression(_))
        {
            self.narrow(&member.object, Test::Tag(member.property.name.as_str(), tag));
        }
    }

    fn narrow(&mut self, subject: &'a Expression<'a>, test: Test<'a>) {
        let symbol = match subject {
            Expression::Identifier(name) if let Some(symbol) = self.symbol(name) => Some(symbol),
            Expression::StaticMemberExpression(_) => None,
            _ => return,
        };
        if self.wants_references && self.narrowings.len() < MAX_NARROWINGS {
            let text = subject.span().source_text(self.text);
            let earlier = self.narrowed(symbol, text);
            let earlier = earlier.unwrap_or_else(|| self.terms.add(Term::Expression(subject)));
            let value = Some(self.terms.add(Term::Narrowed(earlier, test)));
            self.narrowings.push(Narrowing { symbol, text, value });
        }
    }

    fn narrowed(&self, symbol: Option<SymbolId>, text: &str) -> Option<TermId> {
        let is_same =
            |it: &&Narrowing| it.symbol == symbol && (symbol.is_some() || it.text == text);
        self.narrowings.iter().rev().find(is_same)?.value
    }

    /// Notes the value of the name or member that is written here, if a test has narrowed it.
    pub(super) fn note_narrowed(&mut self, symbol: Option<SymbolId>, written: Span) {
        if !self.narrowings.is_empty()
            && let Some(value) = self.narrowed(symbol, written.source_text(self.text))
        {
            self.terms.narrowed.insert(written, value);
        }
    }

    /// After an assignment, tests no longer tell what its target holds.
    pub(super) fn forget_narrowed(&mut self, target: Span) {
        let text = target.source_text(self.text);
        self.narrowings.iter_mut().filter(|it| it.text == text).for_each(|it| it.value = None);
    }

    pub(super) fn narrowed_path(&mut self, value: TermId, test: Test<'a>) -> Option<PathId> {
        let value = self.path_of(value);
        let narrowed = match test {
            Test::InstanceOf(class, holds) => self.value(class).and_then(|class| {
                let instance = self.out.instance(class);
                self.out.narrowed(value, instance, holds)
            }),
            Test::Guard(guard, holds) => self.value(guard).and_then(|guard| {
                let guarded = self.out.guarded_by(guard);
                self.out.narrowed(value, guarded, holds)
            }),
            Test::Tag(name, tag) => {
                let value = value?;
                let tag = match tag {
                    Expression::StringLiteral(text) => Some(self.literal(&text.value)),
                    case => self.value(case),
                };
                let name = self.out.name(name);
                tag.map(|tag| self.out.path(Path::Tagged(value, name, tag)))
            }
        };
        narrowed.or(value)
    }

    pub(super) fn literal(&mut self, text: &str) -> PathId {
        self.out.native(&format!("{LITERAL}{text}"), &[])
    }
}

/// Whether a statement never reaches the one after it.
fn leaves(statement: &Statement) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.last().is_some_and(leaves),
        _ => matches!(
            statement,
            Statement::ReturnStatement(_)
                | Statement::ThrowStatement(_)
                | Statement::BreakStatement(_)
                | Statement::ContinueStatement(_)
        ),
    }
}
