//! Runs statements. An unknown condition runs both branches and merges what they wrote.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    Choice, Context, Domain, Evaluator, Object, Run, Value, state::Location, value::Condition,
};
use crate::extract::lang::script::{Node, NodeId};

/// A `for` or `while` loop is followed for this many rounds.
const MAX_ROUNDS: usize = 512;
const FEW_ROUNDS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flow {
    Next,
    Continue,
    Break,
    /// By `return` or `throw`.
    Exit,
}

type Outcome = (Value, Flow);

impl<'p, D: Domain> Evaluator<'p, D> {
    /// Runs a function's statements, and gives what it returns.
    pub(super) fn run_body(&mut self, context: &Context<'p>) -> Value {
        let start = self.run.path.len();
        let outer_start = std::mem::replace(&mut self.run.path_start, start);
        let first_return = self.run.returned.len();
        if self.exec(context, context.script[context.scope.function].body) != Flow::Exit {
            self.note_return(Value::Undefined);
        }
        self.run.path.truncate(start);
        self.run.path_start = outer_start;
        if self.run.returned.len() == first_return + 1 {
            return self.run.returned.pop().map(|only| only.value).unwrap_or_default();
        }
        let returned = self.run.returned.split_off(first_return);
        self.join_branches(returned)
    }

    fn note_return(&mut self, value: Value) {
        let conditions = self.run.path.get(self.run.path_start..).unwrap_or_default();
        self.run.returned.push(Choice::under(value, conditions));
    }

    pub(super) fn exec(&mut self, context: &Context<'p>, node: NodeId) -> Flow {
        self.deeper(context.place(node), |this| this.exec_bare(context, node)).unwrap_or(Flow::Next)
    }

    fn exec_bare(&mut self, context: &Context<'p>, node: NodeId) -> Flow {
        let script = context.script;
        match script[node] {
            Node::Declare { target, value } => {
                let value = self.eval(context, value);
                self.bind_pattern(context, target, value, true);
            }
            Node::Block(statements) => return self.exec_block(context, &script[statements]),
            Node::If { test, then, otherwise } => {
                let (truth, condition) = self.decide(context, test);
                let arm = |this: &mut Self, holds: bool| {
                    this.narrow(context, test, holds);
                    (Value::Undefined, this.exec(context, if holds { then } else { otherwise }))
                };
                return self.branch(context, truth, condition, arm).1;
            }
            Node::Switch { subject, cases } => {
                let value = self.eval(context, subject);
                let flow = self.exec_cases(context, (subject, &value), &script[cases], 0);
                return if flow == Flow::Break { Flow::Next } else { flow };
            }
            Node::ForEach { target, source, body, keys } => {
                let source = self.eval(context, source);
                return self.exec_for_each(context, target, &source, body, keys);
            }
            Node::Loop { test, body, update } => {
                return self.exec_loop(context, node, [test, body, update]);
            }
            Node::Try { body, handler, finalizer } => {
                let flow = self.exec(context, body);
                self.aside(|this| _ = this.exec(context, handler));
                return flow.max(self.exec(context, finalizer));
            }
            Node::Return(value) => {
                let value = self.eval(context, value);
                self.note_return(value);
                return Flow::Exit;
            }
            Node::Throw(error) => {
                self.eval(context, error);
                return Flow::Exit;
            }
            Node::Call { callee, arguments } => {
                _ = self.eval_call(context, node, callee, arguments, false)
            }
            Node::Break => return Flow::Break,
            Node::Continue => return Flow::Continue,
            // A function declaration is made when its name is first read.
            Node::Function(_) => {}
            _ => drop(self.eval(context, node)),
        }
        Flow::Next
    }

    fn exec_block(&mut self, context: &Context<'p>, statements: &[NodeId]) -> Flow {
        for (index, &statement) in statements.iter().enumerate() {
            let flow = self.exec(context, statement);
            if flow != Flow::Next {
                let rest = &statements[index + 1..];
                if !rest.is_empty() && self.explores() {
                    self.aside(|this| rest.iter().for_each(|&it| _ = this.exec(context, it)));
                }
                return flow;
            }
        }
        Flow::Next
    }

    fn exec_cases(
        &mut self,
        context: &Context<'p>,
        subject: (NodeId, &Value),
        cases: &[NodeId],
        index: usize,
    ) -> Flow {
        let script = context.script;
        let parts = |case: NodeId| match script[case] {
            Node::Case { test, body } => (test, body),
            _ => (NodeId::NONE, NodeId::NONE),
        };
        let run_from = |this: &mut Self, first: usize| {
            let mut flows = cases[first..].iter().map(|&case| this.exec(context, parts(case).1));
            flows.find(|&flow| flow != Flow::Next).unwrap_or(Flow::Break)
        };
        let Some(index) = (index..cases.len()).find(|&index| parts(cases[index]).0.is_some())
        else {
            let default = cases.iter().position(|&case| !parts(case).0.is_some());
            return default.map_or(Flow::Break, |default| run_from(self, default));
        };
        let test = parts(cases[index]).0;
        let expected = self.eval(context, test);
        let truth = self.each(subject.1, |_, value| value.equals(&expected, true).into()).truth();

        let arm = |this: &mut Self, holds: bool| {
            let rest = |this: &mut Self| this.exec_cases(context, subject, cases, index + 1);
            let flow = if holds {
                Some(run_from(this, index))
            } else {
                this.deeper(context.place(test), rest)
            };
            (Value::Undefined, flow.unwrap_or(Flow::Break))
        };
        self.branch(context, truth, Condition::of(context, &[subject.0, test]), arm).1
    }

    fn exec_for_each(
        &mut self,
        context: &Context<'p>,
        target: NodeId,
        source: &Value,
        body: NodeId,
        keys: bool,
    ) -> Flow {
        let (items, open) = if keys { self.known_keys(source) } else { self.known_items(source) };
        let depth = self.run.path.len();
        let round = |this: &mut Self, item: Value| {
            this.bind_pattern(context, target, item, true);
            let flow = this.exec(context, body);
            this.run.path.truncate(depth);
            flow
        };
        let runs_blind = open || (items.is_empty() && self.explores());
        for item in items {
            match round(self, item) {
                Flow::Exit => return Flow::Exit,
                Flow::Break => break,
                _ if !self.has_steps(context.place(body)) => break,
                _ => {}
            }
        }
        if runs_blind {
            self.perhaps(|this| _ = round(this, Value::Unknown));
        }
        Flow::Next
    }

    fn exec_loop(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        [test, body, update]: [NodeId; 3],
    ) -> Flow {
        let depth = self.run.path.len();
        // Where all code is run, few loops are worth many rounds.
        for round in 0..if D::EXHAUSTIVE { FEW_ROUNDS } else { MAX_ROUNDS } {
            let truth = if test.is_some() { self.test(context, test) } else { None };
            if truth != Some(true) {
                if truth.is_none() || (round == 0 && self.explores()) {
                    self.perhaps(|this| {
                        [body, update].into_iter().for_each(|it| _ = this.exec(context, it))
                    });
                }
                break;
            }
            let flow = self.exec(context, body);
            let may_have_left =
                self.run.path.len() > depth && context.script[test] == Node::Bool(true);
            self.run.path.truncate(depth);
            if flow == Flow::Exit {
                return flow;
            }
            if flow == Flow::Break || may_have_left || !self.has_steps(context.place(node)) {
                break;
            }
            self.eval(context, update);
        }
        Flow::Next
    }

    pub(super) fn choose_branch(
        &mut self,
        context: &Context<'p>,
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
    ) -> Value {
        let (truth, condition) = self.decide(context, test);
        let arm = |this: &mut Self, holds: bool| {
            this.narrow(context, test, holds);
            (this.eval(context, if holds { then } else { otherwise }), Flow::Next)
        };
        self.branch(context, truth, condition, arm).0
    }

    /// Whether code that would be skipped is run all the same.
    pub(super) fn explores(&self) -> bool {
        D::EXHAUSTIVE && self.run.frames.is_empty()
    }

    /// Runs the arm that `truth` selects, or both.
    pub(super) fn branch(
        &mut self,
        context: &Context<'p>,
        truth: Option<bool>,
        condition: Condition,
        mut arm: impl FnMut(&mut Self, bool) -> Outcome,
    ) -> Outcome {
        if let Some(truth) = truth {
            if self.explores() {
                self.aside(|this| drop(arm(this, !truth)));
            }
            return arm(self, truth);
        }
        let mut merged: IndexMap<_, (Location, [Option<Value>; 2]), FxBuildHasher> =
            IndexMap::default();
        let mut throws = false;
        let [(then, then_flow), (otherwise, otherwise_flow)] = [true, false].map(|holds| {
            let returns = self.run.returned.len();
            let (outcome, writes) = self.tentatively(|this| {
                this.run.path.push(condition.when(holds));
                arm(this, holds)
            });
            throws |= outcome.1 == Flow::Exit && self.run.returned.len() == returns;
            for (location, value) in writes {
                let sides = &mut merged.entry(location.key()).or_insert((location, [None, None])).1;
                sides[usize::from(!holds)].get_or_insert(value);
            }
            outcome
        });
        let either = |this: &mut Self, then, otherwise| {
            let choices = [(then, true), (otherwise, false)];
            this.join_branches(
                choices.map(|(value, holds)| Choice::under(value, &[condition.when(holds)])),
            )
        };
        for (location, sides) in merged.into_values() {
            let is_own =
                matches!(&location, Location::Variable(it, _) if Rc::ptr_eq(it, &context.scope));
            let [then, otherwise] = sides;
            let kept = |holds| {
                location.value().map_or(Value::Undefined, |it| it.given(condition.when(holds)))
            };
            let (then, otherwise) =
                (then.unwrap_or_else(|| kept(true)), otherwise.unwrap_or_else(|| kept(false)));
            let value = match (then_flow, otherwise_flow) {
                (Flow::Exit, _) if is_own => otherwise,
                (_, Flow::Exit) if is_own => then,
                _ => either(self, then, otherwise),
            };
            self.write(location, value);
        }
        if (then_flow == Flow::Next) != (otherwise_flow == Flow::Next) {
            let (index, going_on) = (self.run.path.len(), condition.when(then_flow == Flow::Next));
            self.run.path.push(going_on);
            self.run.exits.retain(|exit| exit.0 < index);
            if !throws {
                let now = self.tick();
                self.run.exits.push((index, going_on, now));
            }
        }
        let value = if then.is_same(&otherwise) { then } else { either(self, then, otherwise) };
        (value, then_flow.min(otherwise_flow))
    }

    /// Whether the running code may be skipped on the way from where an object was made. An error
    /// that may have been thrown does not count, as it would have ended the program.
    pub fn may_be_skipped(&self, since: &Object) -> bool {
        let Run { journal, path, exits, .. } = &self.run;
        let is_pending =
            |&(index, condition, _): &(usize, Condition, u32)| path.get(index) == Some(&condition);
        since.born < journal.barrier
            || exits.iter().any(|exit| is_pending(exit) && since.born < exit.2)
    }

    /// Does `work`, then undoes its writes and returns them.
    fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<(Location, Value)>) {
        let (mark, depth, now) = (self.run.journal.entries.len(), self.run.path.len(), self.tick());
        let barrier = std::mem::replace(&mut self.run.journal.barrier, now);
        let result = work(self);
        self.run.journal.barrier = barrier;
        self.run.path.truncate(depth);
        (result, self.rewind(mark))
    }

    /// Runs code for the calls in it alone.
    fn aside(&mut self, work: impl FnOnce(&mut Self)) {
        let returns = self.run.returned.len();
        self.tentatively(work);
        self.run.returned.truncate(returns);
    }

    /// Runs code that may or may not run.
    pub(super) fn perhaps<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, writes) = self.tentatively(work);
        for (location, value) in writes {
            let value = Self::choose(
                [location.value().unwrap_or(Value::Undefined), value]
                    .map(|it| Choice::under(it, &[])),
            );
            self.write(location, value);
        }
        result
    }
}
