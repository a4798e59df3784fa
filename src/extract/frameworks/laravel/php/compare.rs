//! Equality and order, as PHP 8 has them.

use std::{cmp::Ordering, rc::Rc};

use super::{ANONYMOUS, Array, Origin, Truth, Value, is_unknown};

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
        // Text that is known in part is still text.
        (Value::Bool(_), Value::Str(_)) | (Value::Str(_), Value::Bool(_)) => {
            return Truth::Known(false);
        }
        _ => {}
    }
    let (Some((left, first)), Some((right, second))) = (left.settled(), right.settled()) else {
        return Truth::Unknown;
    };
    let truth = match (&left, &right) {
        (Value::Array(left), Value::Array(right)) => arrays_equal(left, right, strict),
        _ if strict => Truth::Known(left.same(&right)),
        (Value::Object(left), Value::Object(right)) if Rc::ptr_eq(left, right) => {
            Truth::Known(true)
        }
        (Value::Object(case), _) | (_, Value::Object(case))
            if case.class.as_ref().is_some_and(|class| class.is_enum) =>
        {
            Truth::Known(false)
        }
        _ => order(&left, &right).map_or(Truth::Unknown, |order| Truth::Known(order.is_eq())),
    };
    if first.max(second) == Some(Origin::Default) {
        Truth::uncertain(truth.by_default())
    } else {
        truth
    }
}

fn arrays_equal<'a>(left: &Array<'a>, right: &Array<'a>, strict: bool) -> Truth {
    if left.len() == 0 || right.len() == 0 {
        return left.is_filled().or(right.is_filled()).not();
    }
    if !left.is_certain() || !right.is_certain() {
        return Truth::Unknown;
    }
    let is_in_order = || left.iter().zip(right.iter()).all(|(left, right)| left.0 == right.0);
    if left.len() != right.len() || (strict && !is_in_order()) {
        return Truth::Known(false);
    }
    let pairs = left.iter().map(|(key, value)| {
        right.get(key).map_or(Truth::Known(false), |other| equals(value, other, strict))
    });
    pairs.fold(Truth::Known(true), Truth::and)
}

/// What `<=>` gives. `None` for what is not known, for objects, and for two arrays.
pub fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left.plain(), right.plain()) {
        (Value::Unknown(_), _) | (_, Value::Unknown(_)) => None,
        (Value::Str(text), _) | (_, Value::Str(text)) if text.contains(is_unknown) => None,
        (Value::Null, Value::Str(_)) | (Value::Str(_), Value::Null) => {
            Some(left.text().cmp(&right.text()))
        }
        (Value::Null | Value::Bool(_), _) | (_, Value::Null | Value::Bool(_)) => {
            Some(left.truth().by_default()?.cmp(&right.truth().by_default()?))
        }
        (Value::Object(_) | Value::Closure(_), _)
        | (_, Value::Object(_) | Value::Closure(_))
        | (Value::Array(_), Value::Array(_)) => None,
        (Value::Array(_), _) => Some(Ordering::Greater),
        (_, Value::Array(_)) => Some(Ordering::Less),
        _ => match (left.numeric(), right.numeric()) {
            (Some(Value::Int(left)), Some(Value::Int(right))) => Some(left.cmp(&right)),
            (Some(left), Some(right)) => left.float()?.partial_cmp(&right.float()?),
            _ => Some(left.text().cmp(&right.text())),
        },
    }
}
