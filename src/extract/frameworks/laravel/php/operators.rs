//! PHP's operators and casts.

use std::rc::Rc;

use mago_span::HasSpan;
use mago_syntax::ast::{
    Binary, BinaryOperator as Op, Expression, UnaryPostfix, UnaryPostfixOperator, UnaryPrefix,
    UnaryPrefixOperator as Prefix,
};
use smol_str::format_smolstr;

use super::{
    ANONYMOUS, Args, Interpreter, Kind, Object, Origin, Truth, Value,
    compare::{equals, order},
    number,
};

impl<'a> Interpreter<'a> {
    pub(super) fn binary(&mut self, binary: &'a Binary<'a>) -> Value<'a> {
        let is_quiet = matches!(binary.operator, Op::NullCoalesce(_));
        let left = if is_quiet {
            self.nested(|this| this.eval_quietly(binary.lhs)).unwrap_or(Value::UNKNOWN)
        } else {
            self.eval(binary.lhs)
        };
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
                    match union.get(&key).map(Value::presence) {
                        _ if value.stands_for_many() => union.push(value),
                        None if matches!(left, Value::Unknown(ANONYMOUS)) => {
                            union.insert(key, Value::UNKNOWN);
                        }
                        None => union.insert(key, value),
                        Some(Truth::Likely(false)) => {
                            union.insert(key, value.with(Origin::Default))
                        }
                        Some(_) => {}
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
        match unary.operator {
            Prefix::PreIncrement(span) => return self.step(unary.operand, Op::Addition(span)).1,
            Prefix::PreDecrement(span) => return self.step(unary.operand, Op::Subtraction(span)).1,
            // A reference that is kept in an array or a property is not followed.
            Prefix::Reference(_) => {
                self.lose(unary.operand);
                return Value::UNKNOWN;
            }
            _ => {}
        }
        let operand = self.eval(unary.operand);
        let cast = |convert: fn(Value<'a>) -> Option<Value<'a>>| {
            let (value, origin) = operand.settled()?;
            Some(convert(value.cast_to_number()?)?.with(origin))
        };
        let times =
            |span, factor| calculate(Op::Multiplication(span), &operand, &Value::Int(factor));
        let result = match unary.operator {
            Prefix::ErrorControl(_) => return operand,
            Prefix::Not(_) => operand.truth().not().into(),
            Prefix::BoolCast(..) | Prefix::BooleanCast(..) => operand.truth().into(),
            Prefix::IntCast(..) | Prefix::IntegerCast(..) => {
                cast(|number| number.int().map(Value::Int)).unwrap_or(Value::UNKNOWN)
            }
            Prefix::FloatCast(..) | Prefix::DoubleCast(..) => {
                cast(|number| number.float().map(Value::Float)).unwrap_or(Value::UNKNOWN)
            }
            Prefix::Plus(span) => times(span, 1).unwrap_or(Value::UNKNOWN),
            Prefix::Negation(span) => times(span, -1).unwrap_or(Value::UNKNOWN),
            Prefix::StringCast(..) => self.stringify(&operand).text().into(),
            Prefix::ArrayCast(..) if operand.object().is_none_or(|object| object.is_bare()) => {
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
        let operator = match unary.operator {
            UnaryPostfixOperator::PostIncrement(span) => Op::Addition(span),
            UnaryPostfixOperator::PostDecrement(span) => Op::Subtraction(span),
        };
        self.step(unary.operand, operator).0
    }

    /// `++` or `--`: the values before and after it.
    fn step(&mut self, operand: &'a Expression<'a>, operator: Op) -> (Value<'a>, Value<'a>) {
        let target = self.target(operand);
        let before = self.read_target(&target);
        let after = match (before.plain(), operator) {
            (Value::Bool(_), _) | (Value::Null, Op::Subtraction(_)) => before.clone(),
            _ => calculate(operator, &before, &Value::Int(1)).unwrap_or(Value::UNKNOWN),
        };
        self.write_target(&target, after.clone());
        (before, after)
    }
}

/// What is decided by `--env` has to stay marked, or `config()` would take it for a default.
fn given(value: &Value) -> Option<Origin> {
    value.origin().filter(|origin| *origin == Origin::Given)
}

fn calculate<'a>(operator: Op, left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    let ((left, first), (right, second)) = (left.settled()?, right.settled()?);
    let order = || order(&left, &right);
    let result: Value = match operator {
        Op::LessThan(_) => order()?.is_lt().into(),
        Op::LessThanOrEqual(_) => order()?.is_le().into(),
        Op::GreaterThan(_) => order()?.is_gt().into(),
        Op::GreaterThanOrEqual(_) => order()?.is_ge().into(),
        Op::Spaceship(_) => Value::Int(order()? as i64),
        _ => number::calculate(operator, &left, &right)?,
    };
    Some(result.with(first.max(second)))
}
