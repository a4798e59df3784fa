//! Operators, on values that may each be one of several.

use smol_str::{SmolStr, ToSmolStr};

use super::{
    Choice, Context, Domain, Evaluator, Part, Place, Value,
    control::Flow,
    value::{Condition, MAX_CHOICES},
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

    pub(super) fn type_name(&self) -> Option<&'static str> {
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

    pub(super) fn equals(&self, other: &Self, strict: bool) -> Option<bool> {
        let (own_type, other_type) = (self.type_name()?, other.type_name()?);
        match (self, other) {
            _ if self.is_nullish() || other.is_nullish() => {
                Some(self.is_same(other) || !strict && self.is_nullish() && other.is_nullish())
            }
            _ if own_type != other_type => strict.then_some(false),
            (Self::Text(parts), Self::String(text)) | (Self::String(text), Self::Text(parts)) => {
                let is_missing =
                    |part: &Part| matches!(part, Part::Literal(it) if !text.contains(it.as_str()));
                parts.iter().any(is_missing).then_some(false)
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
        let any_fits = choices.iter().any(|choice| choice.guard.fits(&self.run.path));
        let mut results = Vec::with_capacity(choices.len());
        for &Choice { ref value, guard } in choices.iter() {
            if !any_fits || guard.fits(&self.run.path) {
                self.spend(1);
                self.run.path.extend(guard.conditions());
                results.push(Choice { value: work(self, value), guard });
                self.run.path.truncate(depth);
            }
        }
        Value::choose(results)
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

    /// Joins values as strings. Each comes with the expression that gave it.
    pub fn concatenate(&mut self, pieces: &[(Value, Option<Place>)]) -> Value {
        if !pieces.iter().any(|(value, _)| matches!(value, Value::Either(_))) {
            return Value::text(pieces.iter().flat_map(|(value, place)| value.parts(*place)));
        }
        pieces.iter().fold("".into(), |text: Value, (piece, place)| {
            let is_too_many =
                text.alternatives().count() * piece.alternatives().count() > MAX_CHOICES;
            let has_text = piece.alternatives().any(Value::is_text);
            let piece = if is_too_many || !has_text && matches!(piece, Value::Either(_)) {
                &Value::Unknown
            } else {
                piece
            };
            self.each(&text, |this, text| {
                this.each(piece, |_, piece| {
                    Value::text(text.parts(None).chain(piece.parts(*place)))
                })
            })
        })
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
            return self.logical(context, operator, &first, left, right);
        }
        let second = self.eval(context, right);
        if operator == Operator::Add
            && first.alternatives().chain(second.alternatives()).any(is_textual)
        {
            let places = [left, right].map(|node| Some(context.place(node)));
            return self.concatenate(&[(first, places[0]), (second, places[1])]);
        }
        self.each(&first, |this, first| {
            this.each(&second, |_, second| operate(operator, first, second))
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
            // A setting that is not given takes its default.
            (Operator::Or | Operator::Coalesce, Value::External(it)) if it.env_key().is_some() => {
                Some(false)
            }
            (Operator::And, _) => value.truth().map(|truth| !truth),
            (Operator::Or, _) => value.truth(),
            _ => value.type_name().map(|_| !value.is_nullish()).or(value.truth()),
        };
        let decided = self.each(first, |_, value| stops(value).into()).truth();
        let kept = match first {
            Value::Either(choices) if decided != Some(false) => {
                Value::choose(choices.iter().filter(|it| stops(&it.value) != Some(false)).cloned())
            }
            other => other.clone(),
        };
        let condition = Condition::of(context, &[left]).when(operator != Operator::And);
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
        (Operator::Equal, ..) => first.equals(second, false).into(),
        (Operator::StrictEqual, ..) => first.equals(second, true).into(),
        (Operator::In, Value::String(key), Value::Object(object)) => {
            let is_closed = !object.is_open() && object.prototype().is_none();
            object.own(key).map(|_| true).or(is_closed.then_some(false)).into()
        }
        (Operator::InstanceOf, Value::Unknown | Value::External(_), _) => Value::Unknown,
        (Operator::InstanceOf, Value::Object(object), class) => {
            let is_builtin = class.as_external().is_some_and(|it| {
                !matches!(it.name(), Some("Object" | "Array" | "Function" | "RegExp" | "Promise"))
            });
            (is_builtin && object.prototype().is_none()).then_some(false).into()
        }
        (Operator::InstanceOf, ..) => Value::Bool(false),
        _ => Value::Unknown,
    }
}
