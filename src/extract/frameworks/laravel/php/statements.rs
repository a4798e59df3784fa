//! Runs statements.

use std::{mem, slice};

use mago_syntax::ast::{
    Construct, Expression, For, Foreach, ForeachTarget, If, IfBody, Statement, StaticItem, Switch,
    SwitchCase, Try,
};

use super::{Interpreter, Key, READ_PER_STEP, Truth, Value, operators::equals};
use crate::{
    extract::lang::php::syntax::{bare_name, text},
    facts::RouteStatus,
};

/// How many turns a loop takes after some path may have left it.
const MAX_UNCERTAIN_TURNS: u32 = 100;

/// Where control goes after a statement. A later variant goes further.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Next,
    /// Out of this many loop bodies and loops, counted in turn: `continue` is 1 and `break` is 2.
    Leave(u32),
    Return,
    Throw,
}

impl Flow {
    /// What is left of it one loop body or loop further out.
    fn outside(self) -> Self {
        match self {
            Self::Leave(0 | 1) => Self::Next,
            Self::Leave(levels) => Self::Leave(levels - 1),
            flow => flow,
        }
    }
}

type Block<'a> = &'a [Statement<'a>];

impl<'a> Interpreter<'a> {
    pub(super) fn run(&mut self, block: Block<'a>) -> Flow {
        for statement in block {
            let flow = self.nested(|this| this.statement(statement)).unwrap_or(Flow::Return);
            if flow != Flow::Next {
                return flow;
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Flow {
        match statement {
            Statement::Expression(statement) => {
                if let Expression::Throw(_)
                | Expression::Construct(Construct::Exit(_) | Construct::Die(_)) =
                    statement.expression
                {
                    return Flow::Throw;
                }
                self.eval(statement.expression);
            }
            Statement::Return(statement) => {
                let value = statement.value.map(|value| self.eval(value)).unwrap_or_default();
                self.frame.returns.push((self.frame.taken, value));
                return Flow::Return;
            }
            Statement::Block(block) => return self.run(block.statements.as_slice()),
            Statement::If(statement) => return self.run_if(statement),
            Statement::Switch(switch) => return self.run_switch(switch),
            Statement::Try(statement) => return self.run_try(statement),
            Statement::Foreach(foreach) => return self.run_foreach(foreach),
            Statement::For(statement) => return self.run_for(statement),
            Statement::While(statement) => {
                self.reach(statement.r#while.span.start.offset);
                let condition = slice::from_ref(&statement.condition);
                return self.run_while(condition, statement.body.statements(), &[], false);
            }
            Statement::DoWhile(statement) => {
                let condition = slice::from_ref(&statement.condition);
                return self.run_while(condition, slice::from_ref(statement.statement), &[], true);
            }
            Statement::Continue(statement) => {
                return Flow::Leave(2 * self.level(statement.level) - 1);
            }
            Statement::Break(statement) => return Flow::Leave(2 * self.level(statement.level)),
            Statement::Constant(constants) => {
                for item in constants.items.iter() {
                    let name = self.frame.context.names.declared(text(item.name.value));
                    let value = self.eval(item.value);
                    self.constants.insert(name, value);
                }
            }
            Statement::Static(statics) => {
                for item in statics.items.iter() {
                    if let StaticItem::Concrete(item) = item {
                        let value = self.eval(item.value);
                        self.set_variable(bare_name(&item.variable), value);
                    }
                }
            }
            Statement::Global(globals) => {
                for variable in globals.variables.iter() {
                    let name = self.variable_name(variable);
                    self.set_variable(&name, Value::UNKNOWN);
                }
            }
            Statement::Unset(unset) => unset.values.iter().for_each(|target| self.unset(target)),
            statement => self.declare(&self.frame.context.clone(), statement),
        }
        Flow::Next
    }

    fn level(&mut self, level: Option<&'a Expression<'a>>) -> u32 {
        level
            .and_then(|level| self.eval(level).int())
            .map_or(1, |level| level.clamp(1, 1000) as u32)
    }

    fn run_if(&mut self, statement: &'a If<'a>) -> Flow {
        let start = statement.r#if.span.start.offset;
        let mut clauses = vec![(start, statement.condition, statement.body.statements())];
        match &statement.body {
            IfBody::Statement(body) => clauses.extend(body.else_if_clauses.iter().map(|clause| {
                (
                    clause.elseif.span.start.offset,
                    clause.condition,
                    slice::from_ref(clause.statement),
                )
            })),
            IfBody::ColonDelimited(body) => {
                clauses.extend(body.else_if_clauses.iter().map(|clause| {
                    (
                        clause.elseif.span.start.offset,
                        clause.condition,
                        clause.statements.as_slice(),
                    )
                }))
            }
        }
        self.charge(clauses.len() / READ_PER_STEP);
        self.run_clauses(&clauses, statement.body.else_statements().unwrap_or_default())
    }

    fn run_clauses(
        &mut self,
        clauses: &[(u32, &'a Expression<'a>, Block<'a>)],
        otherwise: Block<'a>,
    ) -> Flow {
        let Some((&(offset, condition, block), rest)) = clauses.split_first() else {
            return self.run(otherwise);
        };
        let truth = self.eval(condition).truth();
        self.reach(offset);
        let later = |this: &mut Self| this.nested(|this| this.run_clauses(rest, otherwise));
        self.branch(truth, |this| this.run(block), |this| later(this).unwrap_or(Flow::Return))
    }

    fn run_switch(&mut self, switch: &'a Switch<'a>) -> Flow {
        let subject = self.eval(switch.expression);
        self.reach(switch.switch.span.start.offset);
        self.leavable(|this| this.leavable(|this| this.run_cases(&subject, switch.body.cases(), 0)))
    }

    fn run_cases(&mut self, subject: &Value<'a>, cases: &'a [SwitchCase<'a>], from: usize) -> Flow {
        let fall_through = |this: &mut Self, start: usize| {
            let mut flows = cases[start..].iter().map(|case| this.run(case.statements()));
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        };
        for (index, case) in cases.iter().enumerate().skip(from) {
            let SwitchCase::Expression(case) = case else { continue };
            let truth = equals(subject, &self.eval(case.expression), false);
            if truth != Truth::Known(false) {
                let later =
                    |this: &mut Self| this.nested(|this| this.run_cases(subject, cases, index + 1));
                return self.branch(
                    truth,
                    |this| fall_through(this, index),
                    |this| later(this).unwrap_or(Flow::Return),
                );
            }
        }
        fall_through(self, cases.iter().position(SwitchCase::is_default).unwrap_or(cases.len()))
    }

    fn run_try(&mut self, statement: &'a Try<'a>) -> Flow {
        let mut flow = self.run(statement.block.statements.as_slice());
        for clause in statement.catch_clauses.iter() {
            let block = &clause.block;
            let range = block.left_brace.start.offset..block.right_brace.end.offset;
            if flow == Flow::Throw {
                flow = self.run(block.statements.as_slice());
            } else if self.may_add_routes(&self.frame.context.clone(), range) {
                self.reach(block.left_brace.start.offset);
                let reason =
                    "these routes are registered only after an exception, so they are conditional";
                self.under(RouteStatus::Conditional, reason, |this| {
                    this.run(block.statements.as_slice())
                });
            }
        }
        let finally = statement.finally_clause.as_ref();
        flow.max(finally.map_or(Flow::Next, |clause| self.run(clause.block.statements.as_slice())))
    }

    /// Runs a loop or one turn of it. Paths that left early and no further join again at its end.
    fn leavable(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let before = (self.scope, self.frame.taken);
        let left_before = mem::replace(&mut self.frame.left, Flow::Next);
        let flow = run(self);
        let left = self.frame.left.outside();
        if left == Flow::Next && flow.outside() == Flow::Next {
            (self.scope, self.frame.taken) = before;
        }
        self.frame.left = left.max(left_before);
        flow.outside()
    }

    fn run_foreach(&mut self, foreach: &'a Foreach<'a>) -> Flow {
        let subject = self.eval(foreach.expression);
        let items = self.iterate(&subject);
        let (key_target, value_target) = match &foreach.target {
            ForeachTarget::Value(target) => (None, target.value),
            ForeachTarget::KeyValue(target) => (Some(target.key), target.value),
        };
        let turn = |this: &mut Self, key: &Key, item: &Value<'a>| {
            if let Some(target) = key_target {
                this.assign(
                    target,
                    if item.stands_for_many() { Value::UNKNOWN } else { key.value() },
                );
            }
            let is_optional = item.presence() != Truth::Known(true);
            let item = if is_optional { item.plain() } else { item };
            this.assign(value_target, item.clone().with(subject.origin()));
            let flow = this.run(foreach.body.statements());
            if let Expression::UnaryPrefix(reference) = value_target {
                let changed = this.eval(reference.operand);
                this.assign_element(foreach.expression, Some(key.clone()), changed);
            }
            flow
        };
        self.leavable(|this| {
            let mut flows = items.iter().map(|(key, item)| {
                this.reach(foreach.foreach.span.start.offset);
                this.leavable(|this| {
                    this.branch(item.presence(), |this| turn(this, key, item), |_| Flow::Next)
                })
            });
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        })
    }

    fn run_for(&mut self, statement: &'a For<'a>) -> Flow {
        self.eval_all(statement.initializations.as_slice());
        self.reach(statement.r#for.span.start.offset);
        let (conditions, increments) =
            (statement.conditions.as_slice(), statement.increments.as_slice());
        self.run_while(conditions, statement.body.statements(), increments, false)
    }

    /// A loop whose end is not known runs one more turn, as conditional.
    fn run_while(
        &mut self,
        conditions: &[&'a Expression<'a>],
        body: Block<'a>,
        increments: &[&'a Expression<'a>],
        mut skips_test: bool,
    ) -> Flow {
        let mut uncertain_turns = 0;
        let mut turn = |this: &mut Self| {
            let test = if mem::take(&mut skips_test) { None } else { this.eval_all(conditions) };
            let flow = match test.map_or(Some(true), |test| test.truth().by_default()) {
                Some(true) => this.leavable(|this| this.run(body)),
                Some(false) => Flow::Leave(1),
                None => {
                    let once = |this: &mut Self| {
                        this.branch(Truth::Unknown, |this| this.run(body), |_| Flow::Next)
                    };
                    this.leavable(once).max(Flow::Leave(1))
                }
            };
            uncertain_turns += u32::from(this.frame.left != Flow::Next);
            if flow == Flow::Next {
                this.eval_all(increments);
            }
            if uncertain_turns > MAX_UNCERTAIN_TURNS { flow.max(Flow::Leave(1)) } else { flow }
        };
        self.leavable(|this| {
            loop {
                let flow = this.nested(&mut turn).unwrap_or(Flow::Return);
                if flow != Flow::Next {
                    return flow;
                }
            }
        })
    }

    /// The value of the last expression.
    fn eval_all(&mut self, expressions: &[&'a Expression<'a>]) -> Option<Value<'a>> {
        expressions.iter().fold(None, |_, expression| Some(self.eval(expression)))
    }
}
