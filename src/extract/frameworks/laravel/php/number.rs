//! PHP's numbers: how text becomes one, how one becomes text, and arithmetic.

use mago_syntax::ast::BinaryOperator as Op;
use smol_str::{SmolStr, format_smolstr};

use super::{Value, is_unknown};

const SPACES: [char; 6] = [' ', '\t', '\n', '\r', '\x0b', '\x0c'];
/// The digits that PHP prints of a float.
const PRECISION: i32 = 14;

impl<'a> Value<'a> {
    /// The integer or float that the whole value stands for.
    pub fn numeric(&self) -> Option<Self> {
        match self.plain() {
            Self::Null => Some(Self::Int(0)),
            Self::Bool(holds) => Some(Self::Int((*holds).into())),
            number @ (Self::Int(_) | Self::Float(_)) => Some(number.clone()),
            Self::Str(text) => {
                let (number, rest) = leading_number(text)?;
                rest.trim_start_matches(SPACES).is_empty().then_some(number)
            }
            _ => None,
        }
    }

    pub fn float(&self) -> Option<f64> {
        match self.numeric()? {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// `None` also for a float that no integer can hold.
    pub fn int(&self) -> Option<i64> {
        match self.numeric()? {
            Self::Int(number) => Some(number),
            Self::Float(number) if number.abs() < i64::MAX as f64 => Some(number as i64),
            _ => None,
        }
    }

    /// The number that a cast finds, which reads text only as far as it is a number.
    pub fn cast_to_number(&self) -> Option<Self> {
        match self.plain() {
            Self::Str(text) if text.contains(is_unknown) => None,
            Self::Str(text) => Some(leading_number(text).map_or(Self::Int(0), |found| found.0)),
            Self::Array(_) => Self::from(self.truth()).numeric(),
            value => value.numeric(),
        }
    }
}

/// The number that a text starts with, and what follows it.
fn leading_number<'a>(text: &str) -> Option<(Value<'a>, &str)> {
    fn unsigned(text: &str) -> &str {
        text.strip_prefix(['+', '-']).unwrap_or(text)
    }
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|letter: char| letter.is_ascii_digit())
    }
    let text = text.trim_start_matches(SPACES);
    let mut rest = after_digits(unsigned(text));
    rest = rest.strip_prefix('.').map_or(rest, after_digits);
    if let Some(exponent) = rest.strip_prefix(['e', 'E']).map(unsigned)
        && after_digits(exponent).len() < exponent.len()
    {
        rest = after_digits(exponent);
    }
    let number = &text[..text.len() - rest.len()];
    let parsed = number.parse().map(Value::Int).or_else(|_| number.parse().map(Value::Float));
    Some((parsed.ok()?, rest))
}

pub fn float_text(number: f64) -> SmolStr {
    let scientific = format!("{number:.*e}", PRECISION as usize - 1);
    let Some((digits, exponent)) = scientific.split_once('e') else {
        return scientific.to_uppercase().into();
    };
    let exponent: i32 = exponent.parse().unwrap_or_default();
    if (-4..PRECISION).contains(&exponent) {
        return format_smolstr!("{}", scientific.parse().unwrap_or(number));
    }
    let digits = digits.trim_end_matches('0');
    format_smolstr!("{digits}{}E{exponent:+}", if digits.ends_with('.') { "0" } else { "" })
}

/// `None` where PHP raises an error, and for operators on the bytes of strings.
pub fn calculate<'a>(operator: Op, left: &Value<'a>, right: &Value<'a>) -> Option<Value<'a>> {
    // Integers give an integer as long as one can hold the result.
    let arithmetic = |whole: fn(i64, i64) -> Option<i64>, float: fn(f64, f64) -> f64| {
        let exact = match (left.numeric()?, right.numeric()?) {
            (Value::Int(left), Value::Int(right)) => whole(left, right).map(Value::Int),
            _ => None,
        };
        exact.or(Some(Value::Float(float(left.float()?, right.float()?))))
    };
    let on_integers =
        |apply: fn(i64, i64) -> Option<i64>| apply(left.int()?, right.int()?).map(Value::Int);
    match operator {
        Op::Addition(_) => arithmetic(i64::checked_add, |a, b| a + b),
        Op::Subtraction(_) => arithmetic(i64::checked_sub, |a, b| a - b),
        Op::Multiplication(_) => arithmetic(i64::checked_mul, |a, b| a * b),
        Op::Division(_) if right.float()? != 0.0 => {
            arithmetic(|a, b| (a.checked_rem(b)? == 0).then(|| a / b), |a, b| a / b)
        }
        Op::Exponentiation(_) => arithmetic(|a, b| a.checked_pow(b.try_into().ok()?), f64::powf),
        Op::Modulo(_) => on_integers(i64::checked_rem),
        Op::LeftShift(_) => on_integers(|a, b| a.checked_shl(b.try_into().ok()?)),
        Op::RightShift(_) => on_integers(|a, b| a.checked_shr(b.try_into().ok()?)),
        _ if matches!((left, right), (Value::Str(_), Value::Str(_))) => None,
        Op::BitwiseAnd(_) => on_integers(|a, b| Some(a & b)),
        Op::BitwiseOr(_) => on_integers(|a, b| Some(a | b)),
        Op::BitwiseXor(_) => on_integers(|a, b| Some(a ^ b)),
        _ => None,
    }
}
