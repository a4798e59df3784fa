//! String functions.

use std::ops::Range;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use smol_str::{SmolStr, StrExt};

use super::{arrays::as_present_as, at, paths::parse_url, range, words};
use crate::extract::frameworks::laravel::php::{
    ANONYMOUS, Array, MAX_STRING_BYTES, Value, is_unknown,
};

/// Functions that carry the unknown parts of a string over into their result.
pub fn transform<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let text = |index| at(values, index).text();
    let subject = text(0);
    let is_multibyte = name.starts_with("mb_");
    let characters = |default: &str| {
        let listed = values.get(1).map_or(default.into(), Value::text);
        // Otherwise it holds a range, or bytes that other characters have too.
        (!listed.contains("..") && listed.is_ascii() && !is_multibyte).then_some(listed)
    };
    let trimmed = || {
        let listed = characters(" \t\n\r\0\x0b")?;
        Some(move |character: char| listed.contains(character))
    };
    let first_and_rest = || subject.split_at(subject.ceil_char_boundary(1));
    Some(match name.trim_start_matches("mb_") {
        "strval" => subject.into(),
        "trim" => subject.trim_start_matches(trimmed()?).trim_end_matches(trimmed()?).into(),
        "ltrim" => subject.trim_start_matches(trimmed()?).into(),
        "rtrim" => subject.trim_end_matches(trimmed()?).into(),
        "strtolower" if is_multibyte => subject.to_lowercase().into(),
        "strtoupper" if is_multibyte => subject.to_uppercase().into(),
        "ucfirst" if is_multibyte => words::raise_first(&subject).into(),
        "lcfirst" if is_multibyte => {
            (first_and_rest().0.to_lowercase() + first_and_rest().1).into()
        }
        "strtolower" => subject.to_ascii_lowercase().into(),
        "strtoupper" => subject.to_ascii_uppercase().into(),
        "ucfirst" => capitalise(&subject, "").into(),
        "ucwords" => capitalise(&subject, &characters(" \t\r\n\x0c\x0b")?).into(),
        "lcfirst" => (first_and_rest().0.to_ascii_lowercase() + first_and_rest().1).into(),
        "preg_quote" => quote(&subject, &text(1)).into(),
        "sprintf" => sprintf(&subject, values.get(1..)?)?.into(),
        "vsprintf" => sprintf(
            &subject,
            &at(values, 1).array().filter(|it| it.is_certain())?.values().cloned().collect_vec(),
        )?
        .into(),
        "str_replace" => replace(&at(values, 0), &at(values, 1), &at(values, 2), false)?,
        "str_ireplace" => replace(&at(values, 0), &at(values, 1), &at(values, 2), true)?,
        "strtr" if values.len() == 3 && text(1).is_ascii() && text(2).is_ascii() => {
            let (from, to) = (text(1), text(2));
            let pairs = from.chars().zip(to.chars());
            let pairs =
                pairs.map(|(from, to)| (from.to_string().as_str().into(), to.to_string().into()));
            translate(&subject, &pairs.collect())?.into()
        }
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
            let (pieces, origin) = pieces.array()?.by_default()?;
            let origin = pieces.values().filter_map(Value::origin).max().max(origin);
            let texts = pieces.values().map(Value::text).collect_vec();
            let length: usize = texts.iter().map(|text| text.len() + glue.len()).sum();
            Value::from((length <= MAX_STRING_BYTES).then(|| texts.join(&glue))?).with(origin)
        }
        // Unknown text may hold any number of separators.
        "explode" if text(1).contains(ANONYMOUS) && at(values, 0).known_text().is_some() => {
            let whole = text(1);
            let start = whole.split(is_unknown).next().filter(|_| values.len() == 2)?;
            let (known, _) = start.rsplit_once(subject.as_str())?;
            Value::list(
                known
                    .split(subject.as_str())
                    .map(Value::from)
                    .chain([Value::UNKNOWN.optional(None)]),
            )
        }
        "explode"
            if at(values, 0).known_text().is_some_and(|it| !it.is_empty())
                && !matches!(at(values, 1), Value::Unknown(_)) =>
        {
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
        _ if name.starts_with("assay_") => words::transform(name, &subject, &text(1))?.into(),
        _ => return None,
    })
}

fn quote(text: &str, delimiter: &str) -> String {
    let escaped = text.chars().flat_map(|letter| {
        let is_special = r".\+*?[^]$(){}=!<>|:-#".contains(letter) || delimiter.starts_with(letter);
        is_special.then_some('\\').into_iter().chain([letter])
    });
    escaped.collect()
}

/// Functions of fully known values.
pub fn inspect<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let (subject, other) = (at(values, 0).text(), at(values, 1).text());
    let position = |found: Option<usize>| found.map_or(Value::Bool(false), Value::from);
    let from =
        |found: Option<usize>| found.map_or(Value::Bool(false), |start| subject[start..].into());
    let other = other.as_str();
    Some(match name {
        "strrev" if subject.is_ascii() => subject.chars().rev().collect::<String>().into(),
        "ord" => usize::from(subject.bytes().next().unwrap_or(0)).into(),
        "chr" => char::from(u8::try_from(at(values, 0).int()?).ok().filter(u8::is_ascii)?)
            .to_string()
            .into(),
        "urlencode" | "rawurlencode" => {
            const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
            let (from, to) = if name == "urlencode" { ("%20", "+") } else { ("%7E", "~") };
            utf8_percent_encode(&subject, RESERVED).to_string().replace(from, to).into()
        }
        "mb_strlen" => subject.chars().count().into(),
        "mb_substr" => {
            let range = range(subject.chars().count(), &at(values, 1), &at(values, 2))?;
            subject.chars().skip(range.start).take(range.len()).collect::<String>().into()
        }
        "mb_strpos" | "mb_strrpos" if subject.is_ascii() => inspect(&name[3..], values)?,
        // `$text[$index]`
        "assay_letter" => match at(values, 1).numeric() {
            Some(Value::Int(index))
                if index.unsigned_abs() < (subject.len() + usize::from(index < 0)) as u64 =>
            {
                inspect("substr", &[at(values, 0), Value::Int(index), Value::Int(1)])?
            }
            _ => Value::Null,
        },
        "assay_is" => {
            let pattern = subject.split('*').collect_vec();
            fits_wildcards(other, &pattern).into()
        }
        "strlen" => subject.len().into(),
        "str_contains" => subject.contains(other).into(),
        "str_starts_with" => subject.starts_with(other).into(),
        "str_ends_with" => subject.ends_with(other).into(),
        "strpos" => position(subject.find(other)),
        "stripos" => position(subject.to_ascii_lowercase().find(&other.to_ascii_lowercase())),
        "strrpos" => position(subject.rfind(other)),
        "strstr" if at(values, 2).truth().by_default()? => {
            subject.split_once(other).map_or(Value::Bool(false), |(before, _)| before.into())
        }
        "strstr" => from(subject.find(other)),
        "strrchr" => from(subject.rfind(other.chars().next()?)),
        "substr" => subject.get(range(subject.len(), &at(values, 1), &at(values, 2))?)?.into(),
        "substr_count" => subject.matches(other).count().into(),
        "strcmp" => difference(&subject, other),
        "strcasecmp" => difference(&subject.to_ascii_lowercase(), &other.to_ascii_lowercase()),
        "intval" => Value::Int(at(values, 0).cast_to_number()?.int()?),
        "boolval" => at(values, 0).truth().into(),
        "is_numeric" => (!matches!(at(values, 0), Value::Null | Value::Bool(_))
            && at(values, 0).numeric().is_some())
        .into(),
        "filter_var" if other == "258" => {
            ["1", "true", "on", "yes"].contains(&subject.to_lowercase().trim()).into()
        }
        "json_decode" => (&serde_json::from_str::<serde_json::Value>(&subject).ok()?).into(),
        "parse_url" => parse_url(&subject, values.get(1).and_then(Value::int))?,
        _ => return None,
    })
}

/// Raises the first letter, and each that follows one of `separators`.
pub fn capitalise(text: &str, separators: &str) -> String {
    let starts_word =
        [true].into_iter().chain(text.chars().map(|before| separators.contains(before)));
    text.chars()
        .zip(starts_word)
        .map(|(letter, raise)| if raise { letter.to_ascii_uppercase() } else { letter })
        .collect()
}

/// PHP's versions agree only on the sign.
fn difference<'a>(left: &str, right: &str) -> Value<'a> {
    Value::Int(left.cmp(right) as i64)
}

/// Whether a text is these parts in turn, with anything between them.
pub fn fits_wildcards(text: &str, parts: &[&str]) -> bool {
    let [first, middle @ .., last] = parts else { return parts == [text] };
    let inner = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest: &'_ str, part: &&str| rest.find(part).map(|start| start + part.len());
    inner
        .and_then(|inner| {
            middle.iter().try_fold(inner, |rest, part| Some(&rest[after(rest, part)?..]))
        })
        .is_some()
}

/// Knows `%s` and `%d`, with a position and a width.
fn sprintf(format: &str, values: &[Value]) -> Option<String> {
    let (mut result, mut rest, mut next) = (String::new(), format, 0..);
    while let Some((literal, after)) = rest.split_once('%') {
        result += literal;
        let (options, kind) =
            after.split_at(after.find(|it: char| !it.is_ascii_digit() && it != '$')?);
        let (position, width) = options.split_once('$').unwrap_or(("", options));
        rest = kind.strip_prefix(['s', 'd', '%'])?;
        if kind.starts_with('%') {
            result.push('%');
            continue;
        }
        let index = if position.is_empty() {
            next.next()?
        } else {
            position.parse::<usize>().ok()?.checked_sub(1)?
        };
        let mut value = values.get(index)?.clone();
        if kind.starts_with('d') {
            value =
                value.cast_to_number().and_then(|it| it.int()).map_or(Value::UNKNOWN, Value::Int);
        }
        let text = value.text();
        if !width.is_empty() {
            let padding = usize::from(width.parse::<u8>().ok()?).saturating_sub(text.len());
            if text.contains(is_unknown) || text.starts_with('-') {
                return None;
            }
            result += &if width.starts_with('0') { "0" } else { " " }.repeat(padding);
        }
        result += &text;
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
    if [search, replacement].iter().any(|it| it.array().is_some_and(|it| !it.is_certain())) {
        return None;
    }
    if let Some(subjects) = subject.array() {
        let replaced = subjects.entries().map(|(key, subject)| {
            let replaced = replace(search, replacement, &subject, ignores_case)?;
            Some((key, as_present_as(&subject, replaced)))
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
    let closed = Some(pairs).filter(|pairs| pairs.is_certain())?;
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
