//! Operators, on values that may each be one of several.

use smol_str::{SmolStr, ToSmolStr};

use super::{
    Choice, Context, Conventions, Dialect, Domain, Evaluator, Part, Value, control::Flow,
    value::Condition,
};
use crate::extract::lang::script::{NodeId, Operator};

impl Value {
    /// The name of the member that this value selects.
    pub fn as_key(&self) -> Option<SmolStr> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Number(number) => Some(number.to_smolstr()),
            Self::Bool(value) => Some(value.to_smolstr()),
            _ => None,
        }
    }

    /// `None` unless the kind of value is known.
    pub fn type_name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Undefined => "undefined",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) | Self::Text(_) => "string",
            Self::Object(object) if object.is_function() || object.is_class() => "function",
            Self::Null | Self::Object(_) | Self::Module(_) => "object",
            Self::Unknown | Self::External(_) | Self::Either(_) => return None,
        })
    }

    pub fn equals(&self, other: &Self, strict: bool) -> Option<bool> {
        let (own_type, other_type) = (self.type_name()?, other.type_name()?);
        match (self, other) {
            _ if self.is_nullish() || other.is_nullish() => {
                Some(self.is_same(other) || (!strict && self.is_nullish() && other.is_nullish()))
            }
            _ if own_type != other_type => strict.then_some(false),
            (Self::Text(parts), Self::String(text)) | (Self::String(text), Self::Text(parts)) => {
                let fits = |(index, part): (usize, &Part)| match part {
                    Part::Literal(it) if index == 0 => text.starts_with(it.as_str()),
                    Part::Literal(it) if index + 1 == parts.len() => text.ends_with(it.as_str()),
                    Part::Literal(it) => text.contains(it.as_str()),
                    Part::Hole(..) => true,
                };
                (!parts.iter().enumerate().all(fits)).then_some(false)
            }
            (Self::Text(_), _) => None,
            _ => Some(self.is_same(other)),
        }
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// Applies `work` to each alternative that the conditions in force allow, under its own conditions.
    pub fn each(
        &mut self,
        value: &Value,
        mut work: impl FnMut(&mut Self, &Value) -> Value,
    ) -> Value {
        let Value::Either(choices) = value else { return work(self, value) };
        let depth = self.run.path.len();
        let choices = choices.iter().filter(|choice| !choice.is_no_row());
        let any_fits = choices.clone().any(|choice| choice.guard.fits(&self.run.path));
        let mut results = Vec::new();
        for &Choice { ref value, guard } in choices {
            if !any_fits || guard.fits(&self.run.path) {
                self.spend(1);
                self.run.path.extend(guard.conditions());
                results.push(Choice { value: work(self, value), guard });
                self.run.path.truncate(depth);
            }
        }
        Self::choose(results)
    }

    pub(super) fn choose(choices: impl IntoIterator<Item = Choice>) -> Value {
        Value::choose_blurring(choices, D::Conventions::blur)
    }

    /// Whether the running code, or a value that [`Self::each`] is at, rests on a guess.
    pub fn is_guessing(&self) -> bool {
        self.run.path.contains(&Condition::GUESSED)
    }

    /// As [`Self::each`], for the alternatives of several values that can occur together.
    pub fn each_combination<const N: usize>(
        &mut self,
        values: &[Value; N],
        work: &mut dyn FnMut(&mut Self, &[Value; N]),
    ) {
        let Some(index) = values.iter().position(|it| matches!(it, Value::Either(_))) else {
            return work(self, values);
        };
        let mut chosen = values.clone();
        self.each(&values[index], |this, choice| {
            chosen[index] = choice.clone();
            this.each_combination(&chosen, work);
            Value::Unknown
        });
    }

    pub(super) fn binary(
        &mut self,
        context: &Context<'p>,
        operator: Operator,
        left: NodeId,
        right: NodeId,
    ) -> Value {
        let first = self.eval(context, left);
        if matches!(operator, Operator::And | Operator::Or | Operator::Coalesce) {
            return self.logical(context, operator, &first.as_tested(), left, right);
        }
        let second = self.eval(context, right);
        if let Operator::Equal | Operator::StrictEqual = operator {
            return self.equality(&first, &second, operator == Operator::StrictEqual).into();
        }
        let may_be_number = |it: &Value| {
            it.alternatives().any(|it| matches!(it, Value::Number(_) | Value::External(_)))
        };
        let is_sum = may_be_number(&first)
            && may_be_number(&second)
            && first
                .alternatives()
                .chain(second.alternatives())
                .any(|it| matches!(it, Value::Number(_)));
        if operator == Operator::Add
            && !is_sum
            && first.alternatives().chain(second.alternatives()).any(is_textual)
        {
            let places = [left, right].map(|node| Some(context.place(node)));
            return self.concatenate(&[(first, places[0]), (second, places[1])]);
        }
        self.each(&first, |this, first| {
            this.each(&second, |this, second| {
                D::Dialect::operate(this, operator, first, second)
                    .unwrap_or_else(|| operate(operator, first, second))
            })
        })
    }

    fn logical(
        &mut self,
        context: &Context<'p>,
        operator: Operator,
        first: &Value,
        left: NodeId,
        right: NodeId,
    ) -> Value {
        let stops = |value: &Value| match (operator, value) {
            (Operator::Or | Operator::Coalesce, _) if D::Dialect::is_unset_setting(value) => {
                Some(false)
            }
            (Operator::And, _) => D::Dialect::truth(value).map(|truth| !truth),
            (Operator::Or, _) => D::Dialect::truth(value),
            _ => value.type_name().map(|_| !value.is_nullish()).or(D::Dialect::truth(value)),
        };
        let decided = self.each(first, |_, value| stops(value).into()).truth();
        let kept = match first {
            Value::Either(choices) if decided != Some(false) => {
                Value::choose(choices.iter().filter(|it| stops(&it.value) != Some(false)).cloned())
            }
            other => other.clone(),
        };
        let condition = decided.map_or_else(
            || self.condition(context, &[left]).when(operator != Operator::And),
            |_| Condition::default(),
        );
        let decided = decided.or_else(|| {
            self.recall(context, left, condition).filter(|_| operator != Operator::Coalesce)
        });
        let arm = |this: &mut Self, stops: bool| {
            (if stops { kept.clone() } else { this.eval(context, right) }, Flow::Next)
        };
        self.branch(context, decided, condition, arm).0
    }
}

fn is_textual(value: &Value) -> bool {
    value.is_text() || matches!(value, Value::External(_))
}

fn operate(operator: Operator, first: &Value, second: &Value) -> Value {
    let number = |result: Option<i32>| result.map_or(Value::Unknown, Value::Number);
    match (operator, first, second) {
        (Operator::Add, Value::Number(a), Value::Number(b)) => number(a.checked_add(*b)),
        (Operator::Subtract, Value::Number(a), Value::Number(b)) => number(a.checked_sub(*b)),
        (Operator::Less, Value::Number(a), Value::Number(b)) => Value::Bool(a < b),
        _ => Value::Unknown,
    }
}
