//! String functions.

use std::ops::Range;

use itertools::Itertools;
use smol_str::{SmolStr, StrExt};

use super::{at, range};
use crate::extract::frameworks::laravel::{
    php::{Array, MAX_STRING_BYTES, Value, is_unknown},
    router::inflect,
};

/// Functions that carry the unknown parts of a string over into their result.
pub fn transform<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let text = |index| at(values, index).text();
    let subject = text(0);
    let trimmed = if values.len() > 1 { text(1) } else { " \t\n\r\0\x0b".into() };
    let is_trimmed = |character: char| trimmed.contains(character);
    Some(match name.trim_start_matches("mb_") {
        "strval" => subject.into(),
        "trim" => subject.trim_matches(is_trimmed).into(),
        "ltrim" => subject.trim_start_matches(is_trimmed).into(),
        "rtrim" => subject.trim_end_matches(is_trimmed).into(),
        "strtolower" => subject.to_lowercase().into(),
        "strtoupper" => subject.to_uppercase().into(),
        "ucfirst" => capitalise(&subject, "").into(),
        "ucwords" => capitalise(&subject, &trimmed).into(),
        "lcfirst" => {
            let (first, rest) = subject.split_at(subject.ceil_char_boundary(1));
            (first.to_lowercase() + rest).into()
        }
        "assay_singular" if !subject.ends_with(is_unknown) => inflect::singular(&subject).into(),
        "assay_plural" if !subject.ends_with(is_unknown) => inflect::plural(&subject).into(),
        "assay_snake" => snake(&subject, &text(1)).into(),
        "preg_quote" => regex::escape(&subject).into(),
        "sprintf" => sprintf(&subject, values.get(1..)?)?.into(),
        "vsprintf" => {
            sprintf(&subject, &at(values, 1).to_array().values().cloned().collect_vec())?.into()
        }
        "str_replace" => replace(&at(values, 0), &at(values, 1), &at(values, 2), false)?,
        "str_ireplace" => replace(&at(values, 0), &at(values, 1), &at(values, 2), true)?,
        "strtr" => translate(&subject, values.get(1)?.array()?)?.into(),
        "str_repeat" => {
            let times = usize::try_from(at(values, 1).int()?).ok()?;
            (subject.len().checked_mul(times)? <= MAX_STRING_BYTES)
                .then(|| subject.repeat(times))?
                .into()
        }
        "implode" | "join" => {
            let (glue, pieces) = if values.len() == 1 {
                ("".into(), at(values, 0))
            } else {
                (subject, at(values, 1))
            };
            let pieces = pieces.to_array();
            let origin = pieces.values().filter_map(Value::origin).max();
            let texts = pieces.usual_values().map(Value::text).collect_vec();
            let length: usize = texts.iter().map(|text| text.len() + glue.len()).sum();
            Value::from((length <= MAX_STRING_BYTES).then(|| texts.join(&glue))?).with(origin)
        }
        "explode" if !subject.is_empty() && !matches!(at(values, 1), Value::Unknown(_)) => {
            let (whole, limit) = (text(1), values.get(2).map_or(Some(i64::MAX), Value::int)?);
            let count = usize::try_from(limit.unsigned_abs()).unwrap_or(usize::MAX);
            if limit < 0 {
                let kept = whole.split(subject.as_str()).count().saturating_sub(count);
                return Some(Value::list(
                    whole.split(subject.as_str()).take(kept).map(Value::from),
                ));
            }
            Value::list(whole.splitn(count.max(1), subject.as_str()).map(Value::from))
        }
        "basename" => {
            basename(&subject).strip_suffix(text(1).as_str()).unwrap_or(basename(&subject)).into()
        }
        "dirname" if !matches!(at(values, 0), Value::Unknown(_)) => {
            let levels = at(values, 1).int()?.clamp(1, 100);
            (0..levels).fold(subject.as_str(), |path, _| dirname(path)).into()
        }
        "pathinfo" if !matches!(at(values, 0), Value::Unknown(_)) => {
            pathinfo(&subject, at(values, 1).int()?)
        }
        _ => return None,
    })
}

/// Functions of fully known values.
pub fn inspect<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let (subject, other) = (at(values, 0).text(), at(values, 1).text());
    let position = |found: Option<usize>| found.map_or(Value::Bool(false), Value::from);
    let from =
        |found: Option<usize>| found.map_or(Value::Bool(false), |start| subject[start..].into());
    let other = other.as_str();
    Some(match name.trim_start_matches("mb_") {
        // These count characters, where all else here counts bytes.
        _ if name.starts_with("mb_") && !subject.is_ascii() => return None,
        "strlen" => subject.len().into(),
        "str_contains" => subject.contains(other).into(),
        "str_starts_with" => subject.starts_with(other).into(),
        "str_ends_with" => subject.ends_with(other).into(),
        "strpos" if values.len() == 2 => position(subject.find(other)),
        "stripos" if values.len() == 2 => {
            position(subject.to_ascii_lowercase().find(&other.to_ascii_lowercase()))
        }
        "strrpos" if values.len() == 2 => position(subject.rfind(other)),
        "strstr" if at(values, 2).truth().by_default()? => {
            subject.split_once(other).map_or(Value::Bool(false), |(before, _)| before.into())
        }
        "strstr" => from(subject.find(other)),
        "strrchr" => from(subject.rfind(other.chars().next()?)),
        "substr" => subject.get(range(subject.len(), &at(values, 1), &at(values, 2))?)?.into(),
        "substr_count" => subject.matches(other).count().into(),
        "strcmp" => Value::Int(subject.as_str().cmp(other) as i64),
        "strcasecmp" => Value::Int(subject.to_lowercase().cmp(&other.to_lowercase()) as i64),
        "intval" => Value::Int(at(values, 0).int().unwrap_or(0)),
        "boolval" => at(values, 0).truth().into(),
        "is_numeric" => (!subject.is_empty() && at(values, 0).number().is_some()).into(),
        "filter_var" if other == "258" => {
            ["1", "true", "on", "yes"].contains(&subject.to_lowercase().trim()).into()
        }
        "json_decode" => (&serde_json::from_str::<serde_json::Value>(&subject).ok()?).into(),
        "parse_url" => parse_url(&subject, values.get(1).and_then(Value::int)),
        _ => return None,
    })
}

/// Raises the first letter, and each that follows one of `separators`.
fn capitalise(text: &str, separators: &str) -> String {
    let starts_word =
        [true].into_iter().chain(text.chars().map(|before| separators.contains(before)));
    text.chars()
        .zip(starts_word)
        .map(|(letter, raise)| if raise { letter.to_ascii_uppercase() } else { letter })
        .collect()
}

/// Laravel starts a word at every capital, so `APIKey` is `a_p_i_key`.
fn snake(text: &str, delimiter: &str) -> String {
    let mut snake = String::new();
    for letter in capitalise(text, " ").chars().filter(|letter| !letter.is_whitespace()) {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.extend(delimiter.chars().take(2));
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn sprintf(format: &str, values: &[Value]) -> Option<String> {
    let (mut result, mut rest, mut next) = (String::new(), format, 0..);
    while let Some((literal, after)) = rest.split_once('%') {
        result += literal;
        let end = after.find(['s', 'd', '%'])?;
        let (position, width) = after[..end].split_once('$').unwrap_or(("", &after[..end]));
        rest = &after[end + 1..];
        if after[end..].starts_with('%') {
            result.push('%');
            continue;
        }
        let index = if position.is_empty() {
            next.next()?
        } else {
            position.parse::<usize>().ok()?.checked_sub(1)?
        };
        let text = values.get(index)?.text();
        let padding = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        result += &if width.starts_with('0') {
            format!("{text:0>padding$}")
        } else {
            format!("{text:>padding$}")
        };
        if result.len() > MAX_STRING_BYTES {
            return None;
        }
    }
    Some(result + rest)
}

fn replace<'a>(
    search: &Value<'a>,
    replacement: &Value<'a>,
    subject: &Value<'a>,
    ignores_case: bool,
) -> Option<Value<'a>> {
    if let Some(subjects) = subject.array() {
        let replaced = subjects.entries().map(|(key, subject)| {
            Some((key, replace(search, replacement, &subject, ignores_case)?))
        });
        return replaced.collect::<Option<Array>>().map(Value::from);
    }
    let replacements =
        replacement.array().map(|array| array.values().map(Value::text).collect_vec());
    let mut text = subject.text();
    let fold = |text: &SmolStr| {
        if ignores_case { text.to_ascii_lowercase_smolstr() } else { text.clone() }
    };
    for (index, search) in search.to_array().values().enumerate() {
        let search = search.settled()?.0.text();
        let replacement = match &replacements {
            Some(replacements) => replacements.get(index).cloned().unwrap_or_default(),
            None => replacement.text(),
        };
        if !search.is_empty() {
            let folded = fold(&text);
            let search = fold(&search);
            let found = folded.match_indices(search.as_str());
            text =
                splice(&text, found.map(|(start, _)| (start..start + search.len(), &replacement)))?;
        }
    }
    Some(text.into())
}

/// `strtr` takes the longest key at each place, and never looks at what it has put in.
fn translate(text: &str, pairs: &Array) -> Option<SmolStr> {
    let closed = Some(pairs).filter(|pairs| !pairs.is_open())?;
    let pairs = closed.iter().map(|(key, value)| (key.value().text(), value.text()));
    let pairs = pairs.filter(|(key, _)| !key.is_empty()).collect_vec();
    let mut end = 0;
    let found = text.char_indices().filter_map(|(start, _)| {
        let fitting =
            pairs.iter().filter(|(key, _)| start >= end && text[start..].starts_with(key.as_str()));
        let (key, value) = fitting.max_by_key(|(key, _)| key.len())?;
        end = start + key.len();
        Some((start..end, value))
    });
    splice(text, found)
}

/// Replaces ranges, which come in order. `None` if the result is too long.
fn splice<'r>(
    text: &str,
    changes: impl Iterator<Item = (Range<usize>, &'r SmolStr)>,
) -> Option<SmolStr> {
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in changes {
        result.extend([&text[copied..range.start], replacement]);
        copied = range.end;
        if result.len() > MAX_STRING_BYTES {
            return None;
        }
    }
    Some((result + &text[copied..]).into())
}

fn basename(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

fn dirname(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit_once('/') {
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
        None if path.starts_with('/') => "/",
        None => ".",
    }
}

fn pathinfo<'a>(path: &str, part: i64) -> Value<'a> {
    let name = basename(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let parts = [
        (1, "dirname", dirname(path)),
        (2, "basename", name),
        (4, "extension", extension),
        (8, "filename", stem),
    ];
    match parts.iter().find(|(flag, ..)| *flag == part) {
        Some((.., text)) => (*text).into(),
        None => {
            parts.iter().map(|&(_, key, text)| (key.into(), text.into())).collect::<Array>().into()
        }
    }
}

fn parse_url<'a>(url: &str, part: Option<i64>) -> Value<'a> {
    let url = url.split(['?', '#']).next().unwrap_or(url);
    let (scheme, authority, path) = match url.split_once("://") {
        Some((scheme, rest)) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (scheme, authority, path)
        }
        None => ("", "", url),
    };
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    let parts = [(0, "scheme", scheme), (1, "host", host), (2, "port", port), (5, "path", path)];
    let mut present = parts.into_iter().filter(|(.., text)| !text.is_empty());
    match part {
        Some(part) => {
            present.find(|(flag, ..)| *flag == part).map_or(Value::Null, |(.., text)| text.into())
        }
        None => present.map(|(_, key, text)| (key.into(), text.into())).collect::<Array>().into(),
    }
}
