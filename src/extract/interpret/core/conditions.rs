//! Tests: how they come out, and which of them are taken to come out alike.

use std::{
    hash::{Hash, Hasher},
    rc::Rc,
};

use itertools::Itertools;
use rustc_hash::FxHasher;

use super::{Choice, Context, Dialect, Domain, Evaluator, Value, scopes::Scope, value::Condition};
use crate::extract::lang::script::{Node, NodeId, Operator, Script, Unaligned};

/// How much of a test is looked at, so that a long chain of `&&` stays linear.
const MAX_PARTS: usize = 32;

impl<'p, D: Domain> Evaluator<'p, D> {
    pub(super) fn test(&mut self, context: &Context<'p>, node: NodeId) -> Option<bool> {
        let value = self.eval(context, node);
        self.truth(&value)
    }

    pub(super) fn equality(&mut self, first: &Value, second: &Value, strict: bool) -> Option<bool> {
        let second = second.as_tested();
        self.each(&first.as_tested(), |this, first| {
            this.each(&second, |_, second| first.equals(second, strict).into())
        })
        .truth()
    }

    /// Tests that are written alike are taken to come out alike, until what they read is assigned to.
    pub(super) fn condition(&self, context: &Context, tests: &[NodeId]) -> Condition {
        if let [test] = tests
            && let Some((inner, holds)) = simpler(context.script, *test)
        {
            return self.condition(context, &[inner]).when(holds);
        }
        let mut hasher = FxHasher::default();
        tests.iter().for_each(|&test| self.hash_test(context, test, &mut hasher));
        Condition::new(hasher.finish())
    }

    /// How a test came out on the way here. A call may give something else each time.
    pub(super) fn recall(
        &self,
        context: &Context,
        test: NodeId,
        condition: Condition,
    ) -> Option<bool> {
        let holds = [true, false]
            .into_iter()
            .find(|&holds| self.run.path.contains(&condition.when(holds)))?;
        parts(context.script, test).all(|it| context.script.call(it).is_none()).then_some(holds)
    }

    fn hash_test(&self, context: &Context, test: NodeId, hasher: &mut FxHasher) {
        let script = context.script;
        for (index, node) in parts(script, test).enumerate() {
            std::mem::discriminant(&script[node]).hash(hasher);
            match script[node] {
                _ if index + 1 == MAX_PARTS => context.place(test).hash(hasher),
                Node::Local(binding) => {
                    let state = |scope: &Rc<Scope>| {
                        (scope.born, scope.slots.borrow()[script[binding].slot.index()].written)
                    };
                    (context.file(), binding, context.scope_of(binding).map(state)).hash(hasher);
                }
                Node::Member { name, .. } => {
                    (&script[name], self.run.assignments.get(&script[name])).hash(hasher)
                }
                Node::Global(name) | Node::String(name) => script[name].hash(hasher),
                Node::Integer(Unaligned(number)) => number.hash(hasher),
                Node::Bool(value) => value.hash(hasher),
                Node::Binary { operator, .. } => operator.hash(hasher),
                Node::This => context.file().hash(hasher),
                Node::Opaque(_) | Node::Regex { .. } => context.place(node).hash(hasher),
                _ => {}
            }
        }
    }

    /// How a test comes out, or else the condition that stands for it.
    pub(super) fn decide(
        &mut self,
        context: &Context<'p>,
        test: NodeId,
    ) -> (Option<bool>, Condition) {
        let (truth, condition) = match context.script[test] {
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
                if let Some(truth) = self.equality(&first, &second, strict) {
                    return (Some(truth), Condition::default());
                }
                let selecting = selecting(&first, &second, strict)
                    .or_else(|| selecting(&second, &first, strict));
                (None, selecting.unwrap_or_else(|| self.condition(context, &[test])))
            }
            _ => {
                let value = self.eval(context, test);
                if let Some(truth) = self.truth(&value) {
                    return (Some(truth), Condition::default());
                }
                let condition = self.condition(context, &[test]);
                if let Some(holds) = D::Dialect::usual_truth(&value) {
                    self.run.usual.remove(&condition.when(!holds));
                    self.run.usual.insert(condition.when(holds), value.clone());
                }
                (None, condition)
            }
        };
        (truth.or_else(|| self.recall(context, test, condition)), condition)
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
        self.each(&value.as_tested(), |_, value| D::Dialect::truth(value).into()).truth()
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

/// The first nodes of a test, each before those inside it.
fn parts(script: &Script, test: NodeId) -> impl Iterator<Item = NodeId> {
    let (mut nodes, mut count) = ([test; MAX_PARTS], 1);
    for index in 0..MAX_PARTS {
        if index == count {
            break;
        }
        script.each_child(nodes[index], |child| {
            if count < MAX_PARTS {
                (nodes[count], count) = (child, count + 1);
            }
        });
    }
    nodes.into_iter().take(count)
}

/// What a test comes down to, and whether it holds when that does: `!a` and `a.length === 0` are
/// `a` and `a.length`, negated.
fn simpler(script: &Script, test: NodeId) -> Option<(NodeId, bool)> {
    let is_length = |node| matches!(script[node], Node::Member { name, .. } if matches!(&script[name], "length" | "size"));
    let is = |node, number| script[node] == Node::Integer(Unaligned(number));
    match script[test] {
        Node::Not(inner) => Some((inner, false)),
        Node::Binary { operator: Operator::Equal | Operator::StrictEqual, left, right }
            if is_length(left) && is(right, 0) =>
        {
            Some((left, false))
        }
        Node::Binary { operator: Operator::Less, left, right }
            if is_length(left) && is(right, 1) =>
        {
            Some((left, false))
        }
        Node::Binary { operator: Operator::Less, left, right }
            if is(left, 0) && is_length(right) =>
        {
            Some((right, true))
        }
        _ => None,
    }
}
