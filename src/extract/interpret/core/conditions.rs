//! Tests: how they come out, and which of them are taken to come out alike.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::{Choice, Context, Dialect, Domain, Evaluator, Value, value::Condition};
use crate::extract::lang::script::{Node, NodeId, Operator, Unaligned};

impl Condition {
    /// Tests that are written alike are taken to come out alike.
    pub(super) fn of(context: &Context, tests: &[NodeId]) -> Self {
        if let [test] = tests
            && let Node::Not(inner) = context.script[*test]
        {
            return Self::of(context, &[inner]).when(false);
        }
        let mut hasher = FxHasher::default();
        tests.iter().for_each(|&test| hash_test(context, test, &mut hasher));
        Self::new(hasher.finish())
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    pub(super) fn test(&mut self, context: &Context<'p>, node: NodeId) -> Option<bool> {
        let value = self.eval(context, node);
        self.truth(&value)
    }

    /// How a test comes out, if that is known, and the condition that stands for it.
    pub(super) fn decide(
        &mut self,
        context: &Context<'p>,
        test: NodeId,
    ) -> (Option<bool>, Condition) {
        let written = || Condition::of(context, &[test]);
        match context.script[test] {
            Node::Not(inner) => {
                self.spend(1);
                let (truth, condition) = self.decide(context, inner);
                (truth.map(|truth| !truth), condition.when(false))
            }
            Node::Binary {
                operator: operator @ (Operator::Equal | Operator::StrictEqual),
                left,
                right,
            } => {
                self.spend(1);
                let (first, second) = (self.eval(context, left), self.eval(context, right));
                let strict = operator == Operator::StrictEqual;
                let outcomes = self.each(&first, |this, first| {
                    this.each(&second, |_, second| first.equals(second, strict).into())
                });
                let selecting = selecting(&first, &second, strict)
                    .or_else(|| selecting(&second, &first, strict));
                (outcomes.truth(), selecting.unwrap_or_else(written))
            }
            _ => {
                let (value, condition) = (self.eval(context, test), written());
                if let Some(holds) = D::Dialect::usual_truth(&value) {
                    self.run.usual.remove(&condition.when(!holds));
                    self.run.usual.insert(condition.when(holds), value.clone());
                }
                (self.truth(&value), condition)
            }
        }
    }

    /// The settings that must differ from their defaults for the present code to run.
    pub fn overruled_tests(&self) -> impl Iterator<Item = &Value> {
        self.run.path.iter().filter_map(|it| self.run.usual.get(&it.when(false)))
    }

    /// Whether the present code may not run, as far as the current run knows.
    pub fn is_uncertain(&self) -> bool {
        !self.run.path.is_empty() || self.run.journal.barrier > 0
    }

    fn truth(&mut self, value: &Value) -> Option<bool> {
        self.each(value, |_, value| D::Dialect::truth(value).into()).truth()
    }

    /// The value that branches leave, each under its conditions.
    pub(super) fn join_branches(&mut self, choices: impl IntoIterator<Item = Choice>) -> Value {
        if !D::Dialect::MERGES {
            return Self::choose(choices);
        }
        let choices = choices.into_iter().collect_vec();
        let (mut usual, mut unusual) = (Vec::new(), Vec::new());
        for Choice { value, guard } in &choices {
            let is_unusual =
                guard.conditions().any(|it| self.run.usual.contains_key(&it.when(false)));
            if is_unusual { &mut unusual } else { &mut usual }.push(value.clone());
        }
        D::Dialect::merge(self, &usual, &unusual).unwrap_or_else(|| Self::choose(choices))
    }

    /// In a branch on a variable that holds one of several texts, it holds those that lead there.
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

/// The condition that chose the one alternative of `value` that equals `wanted`. After
/// `kind = isNew ? 'a' : 'b'`, to test `kind === 'a'` is to test `isNew`.
fn selecting(value: &Value, wanted: &Value, strict: bool) -> Option<Condition> {
    let Value::Either(choices) = value else { return None };
    let (equal, others): (Vec<&Choice>, Vec<&Choice>) =
        choices.iter().partition(|choice| choice.value.equals(wanted, strict) != Some(false));
    let [chosen] = equal[..] else { return None };
    chosen.value.equals(wanted, strict)?;
    let conditions: Vec<Condition> = chosen.guard.conditions().collect();
    // In a `switch` or a chain of `else if`, the tests that came before it failed.
    let own = conditions.iter().copied().filter(|it| conditions.len() == 1 || it.holds());
    let own = own.exactly_one().ok()?;
    let is_apart = |other: &&Choice| {
        !other.guard.fits(&conditions) && !other.guard.conditions().contains(&own)
    };
    others.iter().all(is_apart).then_some(own)
}

fn hash_test(context: &Context, node: NodeId, hasher: &mut FxHasher) {
    let script = context.script;
    let mut pending = [node; 8];
    let mut count = 1;
    // Bounded, so that a long chain of `&&` stays linear.
    for _ in 0..32 {
        count -= 1;
        let node = pending[count];
        std::mem::discriminant(&script[node]).hash(hasher);
        match script[node] {
            Node::Local(binding) => {
                (binding, context.scope_of(binding).map(|scope| scope.born)).hash(hasher);
            }
            Node::Global(name) | Node::String(name) | Node::Member { name, .. } => {
                script[name].hash(hasher);
            }
            Node::Integer(Unaligned(number)) => number.hash(hasher),
            Node::Bool(value) => value.hash(hasher),
            Node::Binary { operator, .. } => operator.hash(hasher),
            Node::This => context.scope.file.hash(hasher),
            _ => {}
        }
        script.each_child(node, |child| match pending.get_mut(count) {
            Some(slot) => (*slot, count) = (child, count + 1),
            None => child.hash(hasher),
        });
        if count == 0 {
            return;
        }
    }
    node.hash(hasher);
}
