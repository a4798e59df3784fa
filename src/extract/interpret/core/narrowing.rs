//! Where a test has come out one way, a value with several alternatives keeps those that lead there.

use super::{Context, Dialect, Domain, Evaluator, Value, value::Condition};
use crate::extract::lang::script::{Node, NodeId};

#[derive(Default)]
pub(super) struct Narrowing {
    ruled_out: Vec<RuledOut>,
    /// While a test runs: when its scope was born.
    watched: Option<u32>,
    /// The first variable or member with several alternatives that the test has read.
    subject: Option<(NodeId, Value)>,
    /// A test is being tried on each alternative.
    is_trying: bool,
}

/// Under `condition`, the expression that `subject` stands for is not `value`.
struct RuledOut {
    condition: Condition,
    subject: Condition,
    value: Value,
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// As [`Self::decide`]. A test that stays open is tried on each alternative of its subject.
    pub(super) fn decide_narrowing(
        &mut self,
        context: &Context<'p>,
        test: NodeId,
    ) -> (Option<bool>, Condition) {
        let narrowing = &mut self.run.narrowing;
        let outer = (narrowing.watched.replace(context.scope.born), narrowing.subject.take());
        let (truth, condition) = self.decide(context, test);
        let subject = self.run.narrowing.subject.take();
        self.run.narrowing.watched = None;
        if let Some((node, whole)) =
            subject.filter(|_| truth.is_none() && !self.run.narrowing.is_trying)
        {
            let (subject, trial) = (self.condition(context, &[node]), condition.variant(1));
            self.narrow_by(context, node, &whole, condition, |this, value| {
                let others = whole.alternatives().filter(|it| !it.is_same(value)).cloned();
                let mark = this.run.narrowing.ruled_out.len();
                this.run.narrowing.ruled_out.extend(others.map(|value| RuledOut {
                    condition: trial,
                    subject,
                    value,
                }));
                this.run.narrowing.is_trying = true;
                let truth = this.aside(|this| {
                    this.run.path.push(trial);
                    this.test(context, test)
                });
                this.run.narrowing.is_trying = false;
                this.run.narrowing.ruled_out.truncate(mark);
                truth
            });
        }
        (self.run.narrowing.watched, self.run.narrowing.subject) = outer;
        (truth, condition)
    }

    /// Notes which way of `condition` rules out each alternative of the expression at `node`.
    pub(super) fn narrow_by(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        whole: &Value,
        condition: Condition,
        mut outcome: impl FnMut(&mut Self, &Value) -> Option<bool>,
    ) {
        if !matches!(whole, Value::Either(_)) || self.run.narrowing.is_trying {
            return;
        }
        let path = &self.run.path;
        self.run.narrowing.ruled_out.retain(|it| path.contains(&it.condition));
        let subject = self.condition(context, &[node]);
        for value in whole.alternatives() {
            if let Some(holds) = outcome(self, value) {
                self.run.narrowing.ruled_out.push(RuledOut {
                    condition: condition.when(!holds),
                    subject,
                    value: value.clone(),
                });
            }
        }
    }

    /// The `value` of a variable or member, less what the tests on the way here have ruled out.
    pub(super) fn narrowed(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        mut value: Value,
    ) -> Value {
        if let Value::Either(choices) = &value
            && !self.run.narrowing.ruled_out.is_empty()
        {
            let subject = self.condition(context, &[node]);
            let in_force = self
                .run
                .narrowing
                .ruled_out
                .iter()
                .filter(|it| it.subject == subject && self.run.path.contains(&it.condition));
            let left = choices
                .iter()
                .filter(|choice| !in_force.clone().any(|it| it.value.is_same(&choice.value)));
            if (1..choices.len()).contains(&left.clone().count()) {
                value = Value::choose(left.cloned());
            }
        }
        let Narrowing { watched, subject, .. } = &mut self.run.narrowing;
        if matches!(value, Value::Either(_)) && *watched == Some(context.scope.born) {
            subject.get_or_insert_with(|| (node, value.clone()));
        }
        value
    }

    /// In a branch on a variable that holds one of several texts, it is set to those that lead there,
    /// so that an arm that leaves it alone passes on only those.
    pub(super) fn narrow(&mut self, context: &Context<'p>, test: NodeId, holds: bool) {
        let (variable, holds) = match context.script[test] {
            Node::Not(inner) => (inner, !holds),
            _ => (test, holds),
        };
        let Node::Local(id) = context.script[variable] else { return };
        let binding = &context.script[id];
        if binding.function != context.scope.function || !binding.reassigned {
            return;
        }
        let value = self.read(context, id);
        if let Value::Either(choices) = &value
            && value.truth().is_none()
            && value.alternatives().any(Value::is_text)
        {
            let fitting = choices.iter().filter(|it| D::Dialect::truth(&it.value) != Some(!holds));
            self.bind_pattern(context, variable, Value::choose(fitting.cloned()), false);
        }
    }
}
