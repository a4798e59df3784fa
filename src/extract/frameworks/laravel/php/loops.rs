//! Runs loops.

use std::mem;

use mago_syntax::ast::{Expression, For, Foreach, ForeachTarget, Statement, Variable};
use rustc_hash::FxHashSet;

use super::{
    Flow, Interpreter, Key, Link, Location, Truth, Value,
    assign::{is_assignable, referenced},
};
use crate::extract::lang::php::syntax::bare_name;

/// How many turns a loop takes after some path may have left it.
const MAX_UNCERTAIN_TURNS: u32 = 100;

impl<'a> Interpreter<'a> {
    /// Runs a loop or one turn of it. Paths that left early and no further join again at its end.
    pub(super) fn leavable(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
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

    pub(super) fn run_foreach(&mut self, foreach: &'a Foreach<'a>) -> Flow {
        let subject = self.eval(foreach.expression);
        let (key_target, mut value_target) = match &foreach.target {
            ForeachTarget::Value(target) => (None, target.value),
            ForeachTarget::KeyValue(target) => (Some(target.key), target.value),
        };
        let mut changed = Link::Lost(Vec::new());
        if let Some(variable) = referenced(value_target) {
            value_target = variable;
            if is_assignable(foreach.expression) && subject.object().is_none() {
                changed = self.reference_to(foreach.expression);
            }
        }
        if let (Link::To(array), Expression::Variable(variable)) = (&changed, value_target)
            && subject.array().is_some_and(|array| array.is_certain())
        {
            let name = self.variable_name(variable);
            return self.leavable(|this| this.run_by_reference(foreach, array, key_target, &name));
        }
        let items = self.iterate(&subject);
        let turn = |this: &mut Self, key: &Key, item: &Value<'a>| {
            if let Some(target) = key_target {
                let key = if item.stands_for_many() { Value::UNKNOWN } else { items.key(key) };
                this.assign(target, key);
            }
            let is_optional = item.presence() != Truth::Known(true);
            let item = if is_optional { item.plain() } else { item };
            if !this.refers_to(value_target, foreach.expression, key) {
                this.assign(value_target, item.clone().with(subject.origin()));
            }
            this.run(foreach.body.statements())
        };
        let flow = self.leavable(|this| {
            let mut flows = items.iter().map(|(key, item)| {
                this.reach(foreach.foreach.span.start.offset);
                this.leavable(|this| {
                    if item.stands_for_many() {
                        return this.repeatedly(item.presence(), |this| turn(this, key, item));
                    }
                    this.branch(item.presence(), |this| turn(this, key, item), |_| Flow::Next)
                })
            });
            flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
        });
        self.store(&changed, Value::UNKNOWN);
        flow
    }

    /// Whether a variable stands for an element of an array, as an earlier loop with `&` leaves it.
    fn refers_to(&self, variable: &Expression, array: &Expression, key: &Key) -> bool {
        let location = |expression: &Expression| match expression {
            Expression::Variable(Variable::Direct(it)) => match self.storage_of(bare_name(it)) {
                Link::To(location) => Some(location),
                Link::Lost(_) => None,
            },
            _ => None,
        };
        location(variable).filter(|it| it.keys.last() == Some(key)).is_some_and(|element| {
            location(array).is_some_and(|array| element.holds(&array.at(key.clone())))
        })
    }

    /// Such a loop sees what its body adds to the array and takes from it.
    fn run_by_reference(
        &mut self,
        foreach: &'a Foreach<'a>,
        array: &Location<'a>,
        key_target: Option<&'a Expression<'a>>,
        variable: &str,
    ) -> Flow {
        let mut done = FxHashSet::default();
        loop {
            let items = self.iterate(&array.read());
            let keys: Vec<Key> = items
                .iter()
                .map(|(key, _)| key.clone())
                .filter(|key| !done.contains(key))
                .collect();
            drop(items);
            if keys.is_empty() || !self.afford(keys.len()) {
                return Flow::Next;
            }
            for key in keys {
                done.insert(key.clone());
                if array.read().to_array().get(&key).is_none() {
                    continue;
                }
                self.reach(foreach.foreach.span.start.offset);
                key_target.into_iter().for_each(|target| self.assign(target, key.value()));
                self.bind_variable(variable, Link::To(array.clone().at(key)));
                let flow = self.leavable(|this| this.run(foreach.body.statements()));
                if flow != Flow::Next {
                    return flow;
                }
            }
        }
    }

    /// Runs once, as conditional, what may run any number of times.
    fn repeatedly(&mut self, truth: Truth, turn: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (flow, written) = self.recording(|this| this.branch(truth, turn, |_| Flow::Next));
        // A later turn may set what the first left as it was.
        for location in written {
            let is_local = location.slots.serial == self.frame.locals.serial;
            if is_local && truth == Truth::Unknown && location.read().array().is_none() {
                self.forget(&location);
            }
        }
        flow
    }

    pub(super) fn run_for(&mut self, statement: &'a For<'a>) -> Flow {
        self.eval_all(statement.initializations.as_slice());
        self.reach(statement.r#for.span.start.offset);
        let (conditions, increments) =
            (statement.conditions.as_slice(), statement.increments.as_slice());
        self.run_while(conditions, statement.body.statements(), increments, false)
    }

    /// A loop whose end is not known runs one more turn.
    pub(super) fn run_while(
        &mut self,
        conditions: &[&'a Expression<'a>],
        body: &'a [Statement<'a>],
        increments: &[&'a Expression<'a>],
        mut skips_test: bool,
    ) -> Flow {
        let step = |this: &mut Self| {
            let flow = this.leavable(|this| this.run(body));
            if flow == Flow::Next {
                this.eval_all(increments);
            }
            flow
        };
        let mut uncertain_turns = 0;
        let mut turn = |this: &mut Self| {
            let test = if mem::take(&mut skips_test) { None } else { this.eval_all(conditions) };
            let flow = match test.map_or(Some(true), |test| test.truth().by_default()) {
                Some(true) => step(this),
                Some(false) => Flow::Leave(1),
                None => this.repeatedly(Truth::Unknown, step).max(Flow::Leave(1)),
            };
            uncertain_turns += u32::from(this.frame.left != Flow::Next);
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
    pub(super) fn eval_all(&mut self, expressions: &[&'a Expression<'a>]) -> Option<Value<'a>> {
        expressions.iter().fold(None, |_, expression| Some(self.eval(expression)))
    }
}
