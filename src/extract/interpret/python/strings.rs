//! Formatting, and the methods of strings, also on strings with unknown parts.

use itertools::Itertools;

use super::{Arguments, Host, classes, dicts, lists, settings};
use crate::extract::interpret::{Call, Evaluator, Holes, Value, capitalize};

/// Joins values as `str` shows them.
pub(super) fn concatenate(py: &mut Evaluator<impl Host>, values: &[Value]) -> Value {
    let pieces = values.iter().map(|value| shown(py, value)).collect_vec();
    let text = py.joined(pieces);
    let may_be_absent =
        values.iter().any(|it| it.alternatives().any(|it| matches!(it, Value::Undefined)));
    if may_be_absent {
        Value::any_of([text, Value::Undefined])
    } else {
        settings::derived(py, text, values)
    }
}

fn shown(py: &mut Evaluator<impl Host>, value: &Value) -> Value {
    let plain = settings::plain(py, value);
    let is_partly_absent = super::present(&plain).count() != plain.alternatives().count();
    let plain =
        if is_partly_absent { Value::any_of(super::present(&plain).cloned()) } else { plain };
    py.each(&plain, |py, it| match it {
        Value::Null if !settings::is_setting(value) => "None".into(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Value::Number(number) => number.to_string().as_str().into(),
        _ if let Some(show) =
            classes::class_of(it).and_then(|_| classes::from_class(py, it, "__str__")) =>
        {
            py.call(&show, &[])
        }
        _ => it.clone(),
    })
}

/// `template % values`.
pub(super) fn interpolate(
    py: &mut Evaluator<impl Host>,
    template: &str,
    values: &Value,
) -> Option<Value> {
    let mut positional =
        if lists::is_tuple(values) { py.items(values) } else { vec![values.clone()] }.into_iter();
    let (mut pieces, mut rest) = (Vec::new(), template);
    while let Some((text, field)) = rest.split_once('%') {
        let named = field.strip_prefix('(').and_then(|it| it.split_once(')'));
        let conversion = named.map_or(field, |it| it.1);
        let value = match (conversion.chars().next()?, named) {
            ('%', _) => "%".into(),
            ('s' | 'd' | 'i', Some((name, _))) => dicts::get(py, values, &name.into()),
            ('s' | 'd' | 'i', None) => positional.next().unwrap_or_default(),
            _ => return None,
        };
        pieces.extend([text.into(), value]);
        rest = &conversion[1..];
    }
    pieces.push(rest.into());
    Some(concatenate(py, &pieces))
}

/// `template.format(…)`.
fn format(py: &mut Evaluator<impl Host>, template: &Value, arguments: Arguments) -> Option<Value> {
    let mut holes = py.holes();
    let template = holes.encode(template);
    let (mut pieces, mut rest, mut counter) = (Vec::new(), template.as_str(), 0..);
    while let Some(at) = rest.find(['{', '}']) {
        pieces.push(holes.decode(&rest[..at]));
        let (brace, after) = rest[at..].split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            pieces.push(brace.into());
            rest = after;
            continue;
        }
        let (field, after) = after.split_once('}')?;
        let mut names = field.split('.');
        let first = names.next()?;
        let index = if first.is_empty() { counter.next() } else { first.parse().ok() };
        let value = arguments.get(index.unwrap_or(usize::MAX), first).unwrap_or_default();
        pieces.push(names.fold(value, |value, name| py.member(&value, name)));
        rest = after;
    }
    pieces.push(holes.decode(rest));
    Some(concatenate(py, &pieces))
}

pub(super) fn method(
    py: &mut Evaluator<impl Host>,
    text: &Value,
    name: &str,
    call: &Call,
) -> Value {
    let arguments = Arguments::new(call.arguments);
    match name {
        "format" => format(py, text, arguments).unwrap_or_default(),
        "join" => {
            let items = lists::items(py, call.argument(0));
            let pieces = Itertools::intersperse(items.into_iter(), text.clone()).collect_vec();
            concatenate(py, &pieces)
        }
        _ => settings::plainly(py, arguments.positional, &mut |py, given| {
            plain_method(py, text, name, given).unwrap_or_default()
        }),
    }
}

fn plain_method(
    py: &mut Evaluator<impl Host>,
    receiver: &Value,
    name: &str,
    arguments: &[Value],
) -> Option<Value> {
    let mut holes = py.holes();
    let text = holes.encode(receiver);
    let is_whole = holes.is_empty();
    let first = arguments.first().filter(|it| !it.is_nullish());
    let word = first.and_then(Value::as_str);
    let is_trimmed = |letter: char| word.map_or(letter.is_whitespace(), |set| set.contains(letter));
    let result = match name {
        "startswith" | "endswith" => {
            let affixes = py.one_or_many(first?);
            let is_start = name == "startswith";
            let has = |affix: &Value| {
                Some(if is_start {
                    text.starts_with(affix.as_str()?)
                } else {
                    text.ends_with(affix.as_str()?)
                })
            };
            let found = affixes.iter().map(has).fold_options(false, |any, it| any || it)?;
            let is_hidden = if is_start {
                text.starts_with(Holes::is_hole)
            } else {
                text.ends_with(Holes::is_hole)
            };
            return (found || !is_hidden).then_some(Value::Bool(found));
        }
        _ if first.is_some() && word.is_none() => return None,
        "lower" | "casefold" => text.to_lowercase(),
        "upper" => text.to_uppercase(),
        "capitalize" => capitalize(&text.to_lowercase()),
        "title" => text
            .split_inclusive(|it: char| !it.is_alphabetic())
            .map(|it| capitalize(&it.to_lowercase()))
            .collect(),
        "strip" => text.trim_matches(is_trimmed).to_owned(),
        "lstrip" => text.trim_start_matches(is_trimmed).to_owned(),
        "rstrip" => text.trim_end_matches(is_trimmed).to_owned(),
        "removeprefix" => text.strip_prefix(word?).unwrap_or(&text).to_owned(),
        "removesuffix" => text.strip_suffix(word?).unwrap_or(&text).to_owned(),
        "replace" => {
            text.replacen(word?, &holes.encode(arguments.get(1)?), limit(arguments.get(2)))
        }
        "isupper" if is_whole => {
            return Some(Value::Bool(
                text.contains(char::is_uppercase) && !text.contains(char::is_lowercase),
            ));
        }
        "isdigit" if is_whole => {
            return Some(Value::Bool(!text.is_empty() && text.chars().all(char::is_numeric)));
        }
        "find" | "index" | "rfind" if is_whole => {
            let at = if name == "rfind" { text.rfind(word?) } else { text.find(word?) };
            return Some(Value::Number(at.map_or(-1, |at| text[..at].chars().count() as i32)));
        }
        "split" | "rsplit" | "partition" | "rpartition" => {
            let count = limit(arguments.get(1)).saturating_add(1);
            let pieces = match (name, word) {
                ("split", Some(separator)) => text.splitn(count, separator).collect_vec(),
                ("rsplit", Some(separator)) => {
                    text.rsplitn(count, separator).collect_vec().into_iter().rev().collect()
                }
                ("partition", Some(it)) => {
                    text.split_once(it).map_or(vec![&text, "", ""], |(a, b)| vec![a, it, b])
                }
                ("rpartition", Some(it)) => {
                    text.rsplit_once(it).map_or(vec!["", "", &text], |(a, b)| vec![a, it, b])
                }
                _ => text.split_whitespace().collect(),
            };
            return Some(py.array(pieces.into_iter().map(|piece| holes.decode(piece)).collect()));
        }
        _ => return None,
    };
    Some(holes.decode(&result))
}

fn limit(count: Option<&Value>) -> usize {
    match count {
        Some(&Value::Number(count)) => usize::try_from(count).unwrap_or(usize::MAX),
        _ => usize::MAX,
    }
}
