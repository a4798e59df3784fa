//! PHP's operators and casts.

use std::{cmp::Ordering, rc::Rc};

use mago_span::HasSpan;
use mago_syntax::ast::{
    Binary, BinaryOperator as Op, Expression, UnaryPostfix, UnaryPostfixOperator, UnaryPrefix,
    UnaryPrefixOperator as Prefix,
};
use smol_str::format_smolstr;

use super::{ANONYMOUS, Args, Interpreter, Kind, Object, Origin, Truth, Value};

impl<'a> Interpreter<'a> {
    pub(super) fn binary(&mut self, binary: &'a Binary<'a>) -> Value<'a> {
        let left = self.eval(binary.lhs);
        match binary.operator {
            Op::And(_) | Op::LowAnd(_) | Op::Or(_) | Op::LowOr(_) => {
                let is_and = matches!(binary.operator, Op::And(_) | Op::LowAnd(_));
                let (first, mut second) = (left.truth(), Truth::Known(is_and));
                self.reach(binary.operator.span().start.offset);
                let evaluate = |this: &mut Self| {
                    second = this.eval(binary.rhs).truth();
                    Value::Null
                };
                self.when(if is_and { first } else { first.not() }, evaluate);
                Value::from(if is_and { first.and(second) } else { first.or(second) })
                    .with(given(&left))
            }
            Op::NullCoalesce(_) => self.coalesce(left, binary.rhs),
            Op::Instanceof(_) => {
                let class = self.class_name(binary.rhs);
                self.is_instance(&left, &class).into()
            }
            operator => {
                let right = self.eval(binary.rhs);
                self.operate(operator, &left, &right)
            }
        }
    }

    pub(super) fn coalesce(&mut self, value: Value<'a>, fallback: &'a Expression<'a>) -> Value<'a> {
        self.choose(value.is_null().not(), |_| value, |this| this.eval(fallback))
    }

    pub(super) fn operate(
        &mut self,
        operator: Op,
        left: &Value<'a>,
        right: &Value<'a>,
    ) -> Value<'a> {
        if let Op::StringConcat(_) = operator {
            return self.concat(left, right);
        }
        self.charge_copying(left);
        self.charge_copying(right);
        let truth = match operator {
            Op::Equal(_) => equals(left, right, false),
            Op::NotEqual(_) | Op::AngledNotEqual(_) => equals(left, right, false).not(),
            Op::Identical(_) => equals(left, right, true),
            Op::NotIdentical(_) => equals(left, right, true).not(),
            Op::LowXor(_) => equals(&left.truth().into(), &right.truth().into(), true).not(),
            Op::Addition(_) if left.array().or(right.array()).is_some() => {
                let mut union = Rc::unwrap_or_clone(left.to_array());
                for (key, value) in right.to_array().entries() {
                    if union.get(&key).is_none() {
                        union.insert(key, value);
                    }
                }
                return union.into();
            }
            _ => return calculate(operator, left, right).unwrap_or(Value::UNKNOWN),
        };
        Value::from(truth).with(given(left).or(given(right)))
    }

    pub(super) fn concat(&mut self, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        let (left, right) = (self.stringify(left), self.stringify(right));
        let joined = Value::from(format_smolstr!("{}{}", left.text(), right.text()));
        self.charge_copying(&joined);
        joined.with(left.origin().max(right.origin()))
    }

    /// An object's `__toString` or an enum's value; anything else stays as it is.
    pub fn stringify(&mut self, value: &Value<'a>) -> Value<'a> {
        match value.object().map(Rc::as_ref) {
            Some(object) if object.class.as_ref().is_some_and(|class| class.is_enum) => {
                object.slots.get("value").or(object.slots.get("name")).unwrap_or_default()
            }
            Some(Object { class: Some(class), .. }) if class.method("__toString").is_some() => {
                self.call_method(value, "__toString", Args::default())
            }
            _ => value.clone(),
        }
    }

    pub(super) fn prefix(&mut self, unary: &'a UnaryPrefix<'a>) -> Value<'a> {
        let operand = self.eval(unary.operand);
        let numeric = |convert: fn(f64) -> f64| match operand.settled() {
            Some((value, origin)) => {
                Value::from(convert(value.number().unwrap_or(0.0))).with(origin)
            }
            None => Value::UNKNOWN,
        };
        let result = match unary.operator {
            Prefix::ErrorControl(_) | Prefix::Reference(_) => return operand,
            Prefix::PreIncrement(_) => return self.increment(unary.operand, &operand, 1.0),
            Prefix::PreDecrement(_) => return self.increment(unary.operand, &operand, -1.0),
            Prefix::Not(_) => operand.truth().not().into(),
            Prefix::BoolCast(..) | Prefix::BooleanCast(..) => operand.truth().into(),
            Prefix::IntCast(..) | Prefix::IntegerCast(..) => numeric(f64::trunc),
            Prefix::FloatCast(..) | Prefix::DoubleCast(..) | Prefix::Plus(_) => {
                numeric(|number| number)
            }
            Prefix::Negation(_) => numeric(|number| -number),
            Prefix::StringCast(..) => self.stringify(&operand).text().into(),
            Prefix::ArrayCast(..) => {
                self.charge(operand.object().map_or(0, |object| object.slots.count()));
                Value::Array(operand.to_array())
            }
            Prefix::ObjectCast(..) => match operand.array() {
                Some(array) => self.object_from(Kind::Plain, array),
                None => operand.clone(),
            },
            _ => Value::UNKNOWN,
        };
        let is_decided = matches!(result, Value::Bool(_));
        result.with(if is_decided { given(&operand) } else { operand.origin() })
    }

    pub(super) fn postfix(&mut self, unary: &'a UnaryPostfix<'a>) -> Value<'a> {
        let before = self.eval(unary.operand);
        let is_increment = matches!(unary.operator, UnaryPostfixOperator::PostIncrement(_));
        self.increment(unary.operand, &before, if is_increment { 1.0 } else { -1.0 });
        before
    }

    fn increment(&mut self, target: &'a Expression<'a>, before: &Value<'a>, by: f64) -> Value<'a> {
        let after = before.number().map_or(Value::UNKNOWN, |number| (number + by).into());
        let after = after.with(before.origin());
        self.assign(target, after.clone());
        after
    }
}

/// What is decided by `--env` has to stay marked, or `config()` would take it for a default.
fn given(value: &Value) -> Option<Origin> {
    value.origin().filter(|origin| *origin == Origin::Given)
}

pub fn equals<'a>(left: &Value<'a>, right: &Value<'a>, strict: bool) -> Truth {
    match (left, right) {
        (Value::Unknown(first), Value::Unknown(second))
            if first == second && *first != ANONYMOUS =>
        {
            return Truth::Known(true);
        }
        (Value::Null, other) | (other, Value::Null) if strict => return other.is_null(),
        (Value::Bool(holds), other) | (other, Value::Bool(holds)) if !strict => {
            return if *holds { other.truth() } else { other.truth().not() };
        }
        _ => {}
    }
    let (Some((left, first)), Some((right, second))) = (left.settled(), right.settled()) else {
        return Truth::Unknown;
    };
    let holds = match (&left, &right) {
        (Value::Array(array), other) | (other, Value::Array(array))
            if array.is_open() && other.array().is_some() =>
        {
            return Truth::Unknown;
        }
        _ if strict => left.same(&right),
        (Value::Null | Value::Bool(_), _) | (_, Value::Null | Value::Bool(_)) => {
            left.truth() == right.truth()
        }
        _ => {
            left.same(&right) || left.number().is_some_and(|number| Some(number) == right.number())
        }
    };
    if first.max(second) == Some(Origin::Default) {
        Truth::Likely(holds)
    } else {
        Truth::Known(holds)
    }
}

/// The order of two known scalars.
pub fn compare(left: &Value, right: &Value) -> Ordering {
    match (left.number(), right.number()) {
        (Some(left), Some(right)) => left.total_cmp(&right),
        _ => left.text().cmp(&right.text()),
    }
}

fn calculate<'a>(operator: Op, left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    let ((left, first), (right, second)) = (left.settled()?, right.settled()?);
    let order = || compare(&left, &right);
    let result: Value = match operator {
        Op::LessThan(_) => order().is_lt().into(),
        Op::LessThanOrEqual(_) => order().is_le().into(),
        Op::GreaterThan(_) => order().is_gt().into(),
        Op::GreaterThanOrEqual(_) => order().is_ge().into(),
        Op::Spaceship(_) => Value::Int(order() as i64),
        Op::Addition(_) => (left.number()? + right.number()?).into(),
        Op::Subtraction(_) => (left.number()? - right.number()?).into(),
        Op::Multiplication(_) => (left.number()? * right.number()?).into(),
        Op::Division(_) => (left.number()? / right.number()?).into(),
        Op::Exponentiation(_) => left.number()?.powf(right.number()?).into(),
        Op::Modulo(_) => Value::Int(left.int()?.checked_rem(right.int()?)?),
        Op::BitwiseAnd(_) => Value::Int(left.int()? & right.int()?),
        Op::BitwiseOr(_) => Value::Int(left.int()? | right.int()?),
        _ => return None,
    };
    Some(result.with(first.max(second)))
}
