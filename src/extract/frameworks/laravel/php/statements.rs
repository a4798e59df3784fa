//! Runs statements.

use std::slice;

use mago_syntax::ast::{Construct, Expression, If, IfBody, Statement, Static, Switch, SwitchCase};
use smol_str::format_smolstr;

use super::{Interpreter, READ_PER_STEP, Truth, Value, compare::equals};
use crate::extract::lang::{
    Level,
    php::syntax::{bare_name, text},
};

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
    pub(super) fn outside(self) -> Self {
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
            match self.frame.raised {
                Some(Truth::Known(true)) => return Flow::Throw,
                _ if flow != Flow::Next => return flow,
                Some(Truth::Unknown | Truth::Likely(true)) => self.narrow_scope(),
                _ => {}
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Flow {
        match statement {
            Statement::Expression(statement) => {
                self.eval(statement.expression);
                if let Expression::Throw(_)
                | Expression::Construct(Construct::Exit(_) | Construct::Die(_)) =
                    statement.expression
                {
                    return Flow::Throw;
                }
            }
            Statement::Echo(echo) => drop(self.eval_all(echo.values.as_slice())),
            Statement::Goto(jump) => {
                self.reach(jump.goto.span.start.offset);
                self.note("goto is not followed, so what comes after it is conditional");
                self.narrow_scope();
                self.frame.taken = Truth::Unknown;
                self.frame.returns.push((Truth::Unknown, Value::UNKNOWN));
            }
            Statement::Label(_) => self.forget_variables(),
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
            Statement::Static(statics) => self.bind_statics(statics),
            Statement::Global(globals) => {
                for variable in globals.variables.iter() {
                    let name = self.variable_name(variable);
                    let global = self.global(&name);
                    self.bind_variable(&name, global);
                }
            }
            Statement::Unset(unset) => unset.values.iter().for_each(|target| self.unset(target)),
            statement => self.declare(&self.frame.context.clone(), statement),
        }
        Flow::Next
    }

    /// Each closure has its own, and so has each class that uses a trait.
    fn bind_statics(&mut self, statics: &'a Static<'a>) {
        for item in statics.items.iter() {
            let owner = self.frame.owner.as_ref().map_or(0, |class| class.statics.serial);
            let key = format_smolstr!("static {item:p} {owner} {}", self.frame.closure);
            let first = |this: &mut Self| item.value().map(|it| this.eval(it)).unwrap_or_default();
            let storage = self.lasting(&key, first);
            self.bind_variable(bare_name(item.variable()), storage);
        }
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
        let later =
            |this: &mut Self| this.descend(Level::Branch, |this| this.run_clauses(rest, otherwise));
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
                let later = |this: &mut Self| {
                    this.descend(Level::Branch, |this| this.run_cases(subject, cases, index + 1))
                };
                return self.branch(
                    truth,
                    |this| fall_through(this, index),
                    |this| later(this).unwrap_or(Flow::Return),
                );
            }
        }
        fall_through(self, cases.iter().position(SwitchCase::is_default).unwrap_or(cases.len()))
    }
}
