//! The PHP of an echo as JS, as far as it makes a URL with Laravel's helpers.

use bumpalo::Bump;
use itertools::Itertools;
use mago_syntax::ast::{
    Access, ArrayElement, BinaryOperator, Call, ClassLikeMemberSelector, CompositeString,
    Expression, Literal, Statement, StringPart,
};

use crate::extract::{
    lang::{
        Source,
        php::syntax::{self, last_segment, string, text},
    },
    workspace::Language,
};

/// The globals that stand for `route(…)`, `action(…)` and `url(…)`.
pub const ROUTE: &str = "__route__";
pub const ACTION: &str = "__action__";
pub const URL: &str = "__url__";
/// Stands for a route parameter that is left blank, for a script to append.
pub const BLANK: &str = "__blank__";
/// The global whose members stand for all other values.
const UNKNOWN: &str = "__php__";

/// A longer echo is unknown.
const MAX_ECHO_BYTES: usize = 8_192;

pub(super) fn may_make_url(php: &str) -> bool {
    ["route(", "Route(", "url(", "action(", "asset(", "URL::", "'app.url'"]
        .iter()
        .any(|sign| php.contains(sign))
}

pub(super) fn value_of(php: &str) -> String {
    url_in(php).unwrap_or_else(|| {
        // Its last word may tell that it is a base or a query.
        let mut words = php.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        format!("{UNKNOWN}[{:?}]", words.find(|word| !word.is_empty()).unwrap_or("value"))
    })
}

pub(super) fn url_in(php: &str) -> Option<String> {
    if !may_make_url(php) || php.len() > MAX_ECHO_BYTES {
        return None;
    }
    // As an argument, it may be followed by the flags of `@json`.
    let (arena, code) =
        (Bump::new(), format!("<?php json_encode({});", php.trim().trim_end_matches(';')));
    let parsed = syntax::parse(&arena, &Source::new("", Language::Php, &code));
    parsed.program.statements.iter().filter(|_| parsed.error.is_none()).find_map(|it| match it {
        Statement::Expression(statement) => translate(statement.expression),
        _ => None,
    })
}

fn translate_or_unknown(expression: &Expression) -> String {
    translate(expression).unwrap_or_else(|| format!("{UNKNOWN}.value"))
}

fn translate(expression: &Expression) -> Option<String> {
    Some(match expression {
        Expression::Literal(Literal::String(_)) => format!("{:?}", string(expression)?),
        Expression::Literal(Literal::Null(_)) => "null".to_owned(),
        Expression::Parenthesized(inner) => translate(inner.expression)?,
        Expression::Binary(binary)
            if matches!(binary.operator, BinaryOperator::StringConcat(_)) =>
        {
            format!(
                "(''+{}+{})",
                translate_or_unknown(binary.lhs),
                translate_or_unknown(binary.rhs)
            )
        }
        Expression::Conditional(choice) => {
            let [then, otherwise] = [choice.then?, choice.r#else].map(translate_or_unknown);
            format!("({UNKNOWN}[{}]?{then}:{otherwise})", choice.question_mark.start.offset)
        }
        Expression::CompositeString(CompositeString::Interpolated(whole)) => {
            let mut parts = whole.parts.iter().map(|part| match part {
                StringPart::Literal(literal) => format!("{:?}", text(literal.value)),
                _ => format!("{UNKNOWN}.value"),
            });
            format!("(''+{})", parts.join("+"))
        }
        Expression::Array(array) => collection(array.elements.as_slice(), translate_or_unknown)?,
        Expression::Call(call) => helper(call)?,
        _ => return None,
    })
}

fn helper(call: &Call) -> Option<String> {
    let (name, arguments) = match call {
        Call::Function(call) if let Expression::Identifier(name) = call.function => {
            (last_segment(text(name.value())), &call.argument_list)
        }
        Call::StaticMethod(call)
            if let (Expression::Identifier(class), ClassLikeMemberSelector::Identifier(method)) =
                (call.class, &call.method)
                && matches!(last_segment(text(class.value())), "URL" | "Js") =>
        {
            (text(method.value), &call.argument_list)
        }
        _ => return None,
    };
    let arguments: Vec<&Expression> = arguments.arguments.iter().map(|it| it.value()).collect();
    let given = arguments.get(1).map_or("undefined".to_owned(), |it| parameters(it));
    let first = *arguments.first()?;
    Some(match name {
        "json_encode" | "from" | "e" => translate(first)?,
        "route" | "signedRoute" => format!("{ROUTE}({},{given})", translate(first)?),
        "action" => format!("{ACTION}({:?},{given})", handler(first)?),
        "url" | "secure_url" | "to" if arguments.len() == 1 => {
            format!("{URL}({})", translate(first)?)
        }
        // Unlike `url`, it keeps the slash of the root.
        "asset" | "secure_asset" if matches!(string(first), Some("" | "/")) => {
            format!("({URL}('')+'/')")
        }
        "asset" | "secure_asset" => format!("{URL}({})", translate(first)?),
        "config" if string(first)? == "app.url" => format!("{URL}('')"),
        _ => return None,
    })
}

/// The parameters of a route, of which it only matters which are given.
fn parameters(given: &Expression) -> String {
    let parameter = |value: &Expression| match string(value) {
        Some("") => format!("{BLANK:?}"),
        _ => translate_or_unknown(value),
    };
    match given {
        Expression::Array(array) => {
            collection(array.elements.as_slice(), parameter).unwrap_or(format!("{UNKNOWN}.value"))
        }
        only => parameter(only),
    }
}

/// A list, or an array whose keys are all strings.
fn collection(
    elements: &[ArrayElement],
    translate: impl Fn(&Expression) -> String,
) -> Option<String> {
    let is_list = !matches!(elements.first(), Some(ArrayElement::KeyValue(_)));
    let members = elements.iter().map(|element| match element {
        ArrayElement::Value(item) if is_list => Some(translate(item.value)),
        ArrayElement::KeyValue(pair) if !is_list => {
            Some(format!("{:?}:{}", string(pair.key)?, translate(pair.value)))
        }
        _ => None,
    });
    let members = members.collect::<Option<Vec<_>>>()?.join(",");
    Some(if is_list { format!("[{members}]") } else { format!("({{{members}}})") })
}

/// `Class@method`, from that text or from `[Class::class, 'method']`.
fn handler(action: &Expression) -> Option<String> {
    match action {
        Expression::Array(array)
            if let [ArrayElement::Value(class), ArrayElement::Value(method)] =
                array.elements.as_slice() =>
        {
            Some(format!("{}@{}", handler(class.value)?, string(method.value)?))
        }
        Expression::Access(Access::ClassConstant(access))
            if let Expression::Identifier(class) = access.class =>
        {
            Some(text(class.value()).trim_start_matches('\\').to_owned())
        }
        other => Some(string(other)?.trim_start_matches('\\').to_owned()),
    }
}
