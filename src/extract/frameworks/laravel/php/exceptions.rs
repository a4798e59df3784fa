//! `throw` and `try`. Outside a `try` an exception ends only its own function, since an install on
//! which the app fails to boot has no routes to speak of.

use std::mem;

use mago_syntax::ast::{Hint, Try, TryCatchClause};

use super::{Flow, Interpreter, Truth, Value};
use crate::{
    extract::lang::php::syntax::{bare_name, text},
    facts::RouteStatus,
};

impl<'a> Interpreter<'a> {
    /// Notes that an exception is thrown here, as far as `truth` holds.
    pub fn raise(&mut self, truth: Truth) {
        self.frame.raised = self.frame.raised.map(|earlier| earlier.or(truth));
    }

    pub(super) fn run_try(&mut self, statement: &'a Try<'a>) -> Flow {
        let outer = self.frame.raised.replace(Truth::Known(false));
        let (scope, earlier_returns) = (self.scope, self.frame.returns.len());
        let (tried, written) =
            self.recording(|this| this.run(statement.block.statements.as_slice()));
        let raised = mem::replace(&mut self.frame.raised, outer).unwrap_or(Truth::Unknown);
        if self.frame.left == Flow::Next {
            self.scope = scope;
        }
        for (taken, _) in &mut self.frame.returns[earlier_returns..] {
            *taken = taken.and(raised.not());
        }
        if matches!(raised, Truth::Unknown | Truth::Likely(true)) {
            // It is not known how far the block got.
            written.iter().for_each(|location| self.replace(location, Some(Value::UNKNOWN)));
        }
        let clauses = statement.catch_clauses.as_slice();
        let mut flow = self.branch(raised, |this| this.catch(clauses, raised, outer), |_| tried);
        if let Some(finally) = &statement.finally_clause {
            let returns = self.frame.returns.len();
            let thrown = mem::replace(&mut self.frame.raised, outer);
            let last = self.run(finally.block.statements.as_slice());
            if last == Flow::Return {
                self.frame.returns.drain(earlier_returns..returns);
                return last;
            }
            if self.frame.returns.len() > returns {
                let overruled = &mut self.frame.returns[earlier_returns..returns];
                overruled.iter_mut().for_each(|(taken, _)| *taken = Truth::Unknown);
            }
            self.raise(thrown.unwrap_or(Truth::Known(false)));
            flow = flow.max(last);
        }
        flow
    }

    /// The exception's class is not followed, so any clause may be the one that takes it.
    fn catch(
        &mut self,
        clauses: &'a [TryCatchClause<'a>],
        raised: Truth,
        outer: Option<Truth>,
    ) -> Flow {
        let Some((clause, rest)) = clauses.split_first() else {
            self.raise(Truth::Known(true));
            return Flow::Throw;
        };
        let takes_all = matches!(&clause.hint, Hint::Identifier(name)
            if text(name.value()).trim_start_matches('\\') == "Throwable");
        let is_last_chance = rest.is_empty() && outer.is_none();
        let takes = if takes_all || is_last_chance { Truth::Known(true) } else { Truth::Unknown };
        let run = |this: &mut Self| {
            if let Some(variable) = &clause.variable {
                this.set_variable(bare_name(variable), Value::UNKNOWN);
            }
            this.reach(clause.block.left_brace.start.offset);
            let is_sure = raised == Truth::Known(true);
            let status = if is_sure { RouteStatus::Live } else { RouteStatus::Conditional };
            let reason =
                "these routes are registered only after an exception, so they are conditional";
            this.under(status, reason, |this| this.run(clause.block.statements.as_slice()))
        };
        let later = |this: &mut Self| this.nested(|this| this.catch(rest, raised, outer));
        self.branch(takes, run, |this| later(this).unwrap_or(Flow::Return))
    }
}
