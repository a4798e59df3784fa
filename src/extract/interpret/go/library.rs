//! The functions of the standard library that paths are built with, and those that read settings.

use std::rc::Rc;

use itertools::Itertools;
use relative_path::RelativePath;

use super::{Host, MAP, collections, number, settings, structs, tuple};
use crate::extract::{
    interpret::{Call, Evaluator, External, Holes, Value},
    lang::script::Node,
};

/// The starts of the names of functions that fill a struct from a file or the environment.
const DECODERS: [&str; 9] =
    ["Unmarshal", "Decode", "Process", "Parse", "Load", "Read", "Bind", "Map", "Scan"];

pub(super) fn member(
    go: &mut Evaluator<impl Host>,
    external: &Rc<External>,
    name: &str,
) -> Option<Value> {
    let whole = Value::External(external.clone());
    if let Some(default) = settings::default_of(&whole) {
        return Some(if name == "0" { whole.clone() } else { go.member(default, name) });
    }
    if name.starts_with(|it: char| it.is_ascii_digit()) {
        // One of several results.
        return Some(if name == "0" { whole } else { Value::Unknown });
    }
    match (external.package()?, external.as_call()) {
        ("net/http", None) if external.from.is_none() => {
            Some(name.strip_prefix("Method")?.to_uppercase().as_str().into())
        }
        (_, Some((_, [fields])))
            if external.assigned(name).is_none() && !structs::is_struct(fields) =>
        {
            fields.own(name)
        }
        _ => None,
    }
}

pub(super) fn call(go: &mut Evaluator<impl Host>, call: &Call) -> Option<Value> {
    let callee = call.callee.as_external()?;
    let (package, name) = (callee.package()?, callee.name()?);
    let is_function = callee.owner().is_some_and(|it| it.from.is_none());
    let (first, arguments) = (call.argument(0), call.arguments);
    Some(match (package.rsplit('/').next()?, name) {
        ("http", "HandlerFunc")
        | ("slices", "Clone" | "Collect" | "Sorted")
        | ("maps", "Clone") => first.clone(),
        ("os", "Getenv") => environment(go, first)[0].clone(),
        ("os", "LookupEnv") => {
            let both = environment(go, first);
            tuple(go, both.into())
        }
        ("flag" | "pflag", "String" | "Bool" | "Int" | "StringP" | "BoolP" | "IntP")
            if arguments.len() >= 3 =>
        {
            settings::new(go, &arguments[arguments.len() - 2])
        }
        ("viper", "SetDefault") => {
            go.dialect
                .defaults
                .insert(first.as_str()?.to_lowercase().into(), call.argument(1).clone());
            Value::Undefined
        }
        ("viper", "GetString" | "GetBool" | "GetInt") => {
            let default = go.dialect.defaults.get(first.as_str()?.to_lowercase().as_str())?.clone();
            settings::new(go, &default)
        }
        ("cmp", "Or") => settings::plainly(go, arguments, &mut |_, values| {
            values.iter().find(|it| it.truth() != Some(false)).cloned().unwrap_or(Value::Undefined)
        }),
        ("slices", "Concat") => {
            let items = arguments.iter().flat_map(|it| collections::items(go, it)).collect();
            go.array(items)
        }
        ("maps", "Keys") => {
            let map = first.as_object().filter(|it| it.native(MAP).is_some())?;
            go.array_at(
                None,
                map.own_entries().into_iter().map(|it| Value::String(it.0)).collect(),
                map.is_open(),
            )
        }
        ("fmt" | "path" | "filepath" | "strings" | "strconv" | "url", _)
            if is_function && !call.is_new =>
        {
            settings::plainly(go, arguments, &mut |go, operands| {
                on_text(go, package, name, operands).unwrap_or_default()
            })
        }
        _ => {
            let written = call.site.and_then(|it| Some((go.scripts.get(it.file)?, it.node)));
            let has_address = |index| {
                written.is_some_and(|(script, node)| {
                    script
                        .call(node)
                        .is_some_and(|it| matches!(script[it.argument(index)], Node::Assign { .. }))
                })
            };
            let is_decoder =
                DECODERS.iter().any(|it| name.trim_start_matches("Must").starts_with(it));
            let filled =
                arguments.iter().enumerate().filter(|(index, _)| is_decoder || has_address(*index));
            filled.for_each(|(_, it)| structs::decode(go, it, 0));
            return None;
        }
    })
}

/// A variable, and whether it is set. One that the user gives is no longer a setting.
fn environment(go: &mut Evaluator<impl Host>, name: &Value) -> [Value; 2] {
    match settings::plain(go, name).as_str().and_then(|name| go.scripts.env.get(name)) {
        Some(given) => [given.as_str().into(), Value::Bool(true)],
        None => [Value::from(""), Value::Bool(false)].map(|it| settings::new(go, &it)),
    }
}

/// `path.Join`.
pub fn join_paths<'s>(paths: impl IntoIterator<Item = &'s str>) -> String {
    let joined = paths.into_iter().filter(|it| !it.is_empty()).join("/");
    let clean = RelativePath::new(&joined).normalize().into_string();
    match joined.starts_with('/') {
        true => format!("/{}", clean.split('/').skip_while(|it| *it == "..").join("/")),
        false if clean.is_empty() && !joined.is_empty() => ".".into(),
        false => clean,
    }
}

fn on_text(
    go: &mut Evaluator<impl Host>,
    package: &str,
    name: &str,
    operands: &[Value],
) -> Option<Value> {
    let mut holes = go.holes();
    let mut encode = |value: &Value| match value {
        Value::Undefined => String::new(),
        Value::Number(_) | Value::Bool(_) => value.as_key().unwrap_or_default().into(),
        _ => holes.encode(value),
    };
    let texts = match (package, name) {
        ("strings", "Join") => {
            let items = collections::items(go, operands.first()?)
                .iter()
                .map(|it| settings::plain(go, it))
                .collect_vec();
            vec![items.iter().map(&mut encode).collect_vec().join(&encode(operands.get(1)?))]
        }
        _ => operands.iter().map(encode).collect(),
    };
    let (text, other) = (texts.first()?.as_str(), texts.get(1).map_or("", String::as_str));
    let is_known = holes.is_empty();
    let truth = |holds: bool| Some((is_known || holds).then_some(holds).into());
    let mut list = |pieces: Vec<&str>| {
        is_known.then(|| go.array(pieces.into_iter().map(Value::from).collect()))
    };
    let result = match (package, name) {
        ("fmt", "Sprintf") => format(text, &texts[1..])?,
        ("fmt", "Sprint") => texts.concat(),
        ("path" | "path/filepath", "Join" | "Clean") => {
            join_paths(texts.iter().map(String::as_str))
        }
        ("net/url", "JoinPath") if !text.contains("://") => {
            let slash = if texts.last()?.ends_with('/') { "/" } else { "" };
            let path = holes.decode(
                &(join_paths(texts.iter().map(String::as_str)).trim_end_matches('/').to_owned()
                    + slash),
            );
            return Some(tuple(go, vec![path, Value::Undefined]));
        }
        ("strconv", "ParseBool") if is_known => {
            return Some(tuple(
                go,
                vec![
                    Value::Bool(matches!(text, "1" | "t" | "T" | "true" | "True" | "TRUE")),
                    Value::Unknown,
                ],
            ));
        }
        ("strconv", "Itoa") | ("strings", "Join") => text.into(),
        ("strings", _) if !other.contains(Holes::is_hole) => match name {
            "TrimPrefix" => text.strip_prefix(other).unwrap_or(text).into(),
            "TrimSuffix" => text.strip_suffix(other).unwrap_or(text).into(),
            "Trim" => text.trim_matches(|it| other.contains(it)).into(),
            "TrimLeft" => text.trim_start_matches(|it| other.contains(it)).into(),
            "TrimRight" => text.trim_end_matches(|it| other.contains(it)).into(),
            "TrimSpace" => text.trim().into(),
            "ToUpper" => text.to_uppercase(),
            "ToLower" => text.to_lowercase(),
            "ReplaceAll" => text.replace(other, texts.get(2)?),
            "Replace" => text.replacen(
                other,
                texts.get(2)?,
                usize::try_from(number(operands.get(3)?)?).ok()?,
            ),
            "HasPrefix" => return truth(text.starts_with(other)),
            "HasSuffix" => return truth(text.ends_with(other)),
            "Contains" => return truth(text.contains(other)),
            "EqualFold" => return truth(text.eq_ignore_ascii_case(other)),
            "Fields" => return list(text.split_whitespace().collect()),
            "Split" if !other.is_empty() => return list(text.split(other).collect()),
            "SplitN" => {
                return list(
                    text.splitn(usize::try_from(number(operands.get(2)?)?).ok()?, other).collect(),
                );
            }
            "Cut" if is_known => {
                let (before, after) = text.split_once(other).unwrap_or((text, ""));
                return Some(tuple(
                    go,
                    vec![before.into(), after.into(), Value::Bool(text.contains(other))],
                ));
            }
            _ => return None,
        },
        _ => return None,
    };
    Some(holes.decode(&result))
}

/// `fmt.Sprintf`, for the verbs that write a value as it is.
fn format(template: &str, values: &[String]) -> Option<String> {
    let (mut result, mut rest, mut next) = (String::new(), template, 0);
    while let Some((before, mut after)) = rest.split_once('%') {
        result.push_str(before);
        if let Some((position, verb)) = after.strip_prefix('[').and_then(|it| it.split_once(']')) {
            (next, after) = (position.parse::<usize>().ok()?.checked_sub(1)?, verb);
        }
        match after.as_bytes().first()? {
            b'%' => result.push('%'),
            b's' | b'v' | b'd' => {
                result.push_str(values.get(next)?);
                next += 1;
            }
            _ => return None,
        }
        rest = &after[1..];
    }
    Some(result + rest)
}
