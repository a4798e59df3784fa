//! Runs statements. An unknown condition runs both branches and merges what they wrote.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    Choice, Context, Domain, Evaluator, Value, forks::Forks, state::Location, value::Condition,
};
use crate::extract::lang::{
    Level,
    script::{Node, NodeId, Script},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flow {
    Next,
    Continue,
    Break,
    /// By `return` or `throw`.
    Exit,
}

type Outcome = (Value, Flow);

/// Further tests on the way to some code are not kept in mind, so that a long chain stays linear.
const MAX_ASSUMED: usize = 256;

/// The parts of a `switch`.
#[derive(Default)]
struct Cases {
    /// Those that are not empty.
    bodies: Vec<NodeId>,
    /// Each with the first of the bodies that it leads to.
    tests: Vec<(NodeId, usize)>,
    default: Option<usize>,
}

impl Cases {
    fn of(script: &Script, nodes: &[NodeId]) -> Self {
        let mut cases = Self::default();
        for &node in nodes {
            let Node::Case { test, body } = script[node] else { continue };
            if test.is_some() {
                cases.tests.push((test, cases.bodies.len()));
            } else {
                cases.default.get_or_insert(cases.bodies.len());
            }
            cases.bodies.extend(body.is_some().then_some(body));
        }
        cases
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// Runs a function's statements, and gives what it returns.
    pub(super) fn run_body(&mut self, context: &Context<'p>) -> Value {
        let start = self.run.path.len();
        let outer_start = std::mem::replace(&mut self.run.path_start, start);
        let (first_return, departures) = (self.run.returned.len(), self.run.departures);
        if self.exec(context, context.script[context.scope.function].body) != Flow::Exit {
            self.note_return(Value::Undefined);
        }
        self.run.path.truncate(start);
        self.run.path_start = outer_start;
        self.run.departures.leave_function(departures);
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
        let level = context.script[node].level();
        self.step_into(context.place(node), level, |this| this.exec_bare(context, node))
            .unwrap_or(Flow::Next)
    }

    fn exec_bare(&mut self, context: &Context<'p>, node: NodeId) -> Flow {
        let script = context.script;
        match script[node] {
            Node::Declare { target, value } => {
                let value = self.eval(context, value);
                self.bind_pattern(context, target, value, true);
            }
            Node::Block(statements) => {
                return self.exec_block(context, &script[statements], self.explores());
            }
            Node::If { test, then, otherwise } => {
                let (truth, condition) = self.decide_narrowing(context, test);
                let arm = |this: &mut Self, holds: bool| {
                    this.narrow(context, test, holds);
                    (Value::Undefined, this.exec(context, if holds { then } else { otherwise }))
                };
                return self.branch(context, truth, condition, arm).1;
            }
            Node::Switch { subject, cases } => {
                let value = self.eval(context, subject);
                let (breaks, depth) = (self.run.departures.breaks, self.run.path.len());
                let flow = self.exec_cases(
                    context,
                    (subject, &value),
                    &Cases::of(script, &script[cases]),
                    0,
                );
                if std::mem::replace(&mut self.run.departures.breaks, breaks) != breaks {
                    self.run.path.truncate(depth);
                }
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
                let flow = self.exec_try(context, body, handler);
                return flow.max(self.exec(context, finalizer));
            }
            Node::Return(value) => {
                let value = self.eval(context, value);
                self.note_return(value);
                return Flow::Exit;
            }
            Node::Throw(error) => {
                self.eval(context, error);
                self.run.departures.throws += u32::from(self.run.catching > 0);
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

    /// With `explores`, what follows a `return` or a jump is run for the calls in it.
    fn exec_block(&mut self, context: &Context<'p>, statements: &[NodeId], explores: bool) -> Flow {
        let (mut forks, mut flow, start) = (Forks::default(), Flow::Next, self.run.departures);
        for (index, &statement) in statements.iter().enumerate() {
            let (rest, before) =
                (&statements[index + 1..], (self.run.departures, self.run.path.len()));
            flow = self.exec(context, statement);
            if rest.is_empty() {
                break;
            }
            if flow != Flow::Next {
                if explores {
                    self.unreached(|this| rest.iter().for_each(|&it| _ = this.exec(context, it)));
                }
                break;
            }
            self.fork_if_left(&mut forks, before);
        }
        self.rejoin(context, forks);
        self.run.departures.unless_jumped(start, flow)
    }

    /// Only a `throw` in the tree's own code leads to the handler. Without one, the handler is run for
    /// the calls in it alone.
    fn exec_try(&mut self, context: &Context<'p>, body: NodeId, handler: NodeId) -> Flow {
        if !handler.is_some() {
            return self.exec(context, body);
        }
        let (throws, depth) = (self.run.departures.throws, self.run.path.len());
        self.run.catching += 1;
        let flow = self.exec(context, body);
        self.run.catching -= 1;
        if std::mem::replace(&mut self.run.departures.throws, throws) == throws {
            self.aside(|this| _ = this.exec(context, handler));
            return flow;
        }
        self.run.path.truncate(depth);
        let handled = self.perhaps(|this| this.exec(context, handler));
        self.run.departures.meet([flow, handled])
    }

    fn exec_cases(
        &mut self,
        context: &Context<'p>,
        subject: (NodeId, &Value),
        cases: &Cases,
        index: usize,
    ) -> Flow {
        let run_from = |this: &mut Self, first: usize| match this.exec_block(
            context,
            &cases.bodies[first..],
            false,
        ) {
            Flow::Next => Flow::Break,
            flow => flow,
        };
        let Some(&(test, first)) = cases.tests.get(index) else {
            return cases.default.map_or(Flow::Break, |default| run_from(self, default));
        };
        let expected = self.eval(context, test);
        let truth = self.equality(subject.1, &expected, true);
        let condition = self.condition(context, &[subject.0, test]);
        if truth.is_none() {
            self.narrow_by(context, subject.0, subject.1, condition, |_, value| {
                value.equals(&expected, true)
            });
        }

        let arm = |this: &mut Self, holds: bool| {
            let rest = |this: &mut Self| this.exec_cases(context, subject, cases, index + 1);
            let flow = if holds {
                Some(run_from(this, first))
            } else {
                this.step_into(context.place(test), Level::Branch, rest)
            };
            (Value::Undefined, flow.unwrap_or(Flow::Break))
        };
        self.branch(context, truth, condition, arm).1
    }

    pub(super) fn choose_branch(
        &mut self,
        context: &Context<'p>,
        test: NodeId,
        then: NodeId,
        otherwise: NodeId,
    ) -> Value {
        let (truth, condition) = self.decide_narrowing(context, test);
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

    fn assume(&mut self, condition: Condition) {
        if self.run.path.len() < MAX_ASSUMED {
            self.run.path.push(condition);
        }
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
                self.unreached(|this| drop(arm(this, !truth)));
            }
            return arm(self, truth);
        }
        let (caught, mut may_return) = (self.run.departures.throws, false);
        let mut merged: IndexMap<_, (Location, [Option<Value>; 2]), FxBuildHasher> =
            IndexMap::default();

        let [(then, then_flow), (otherwise, otherwise_flow)] = [true, false].map(|holds| {
            let earlier = self.run.returned.len();
            let (outcome, writes) = self.tentatively(|this| {
                this.assume(condition.when(holds));
                arm(this, holds)
            });
            may_return |= self.run.returned.len() > earlier;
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
            // A handler in the same function would see what an arm wrote before it threw.
            let is_own =
                location.is_variable_of(&context.scope) && self.run.departures.throws == caught;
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
            self.assume(condition.when(then_flow == Flow::Next));
        }
        let value = if then.is_same(&otherwise) { then } else { either(self, then, otherwise) };
        let flows = [then_flow, otherwise_flow];
        // An error that nothing catches is taken not to happen.
        let only_throws = !may_return && flows.contains(&Flow::Exit);
        let flow = if only_throws {
            then_flow.min(otherwise_flow)
        } else {
            self.run.departures.meet(flows)
        };
        (value, flow)
    }
}
