//! The functions that take paths and URLs apart.

use super::at;
use crate::extract::frameworks::laravel::php::{Array, Value};

/// Unknown parts of the path are carried over.
pub fn transform<'a>(name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
    let path = at(values, 0).text();
    Some(match name {
        "basename" => {
            let stem = basename(&path).strip_suffix(at(values, 1).text().as_str());
            stem.filter(|stem| !stem.is_empty()).unwrap_or(basename(&path)).into()
        }
        _ if matches!(at(values, 0), Value::Unknown(_)) => return None,
        "dirname" => {
            let levels = at(values, 1).int()?.clamp(1, 100);
            (0..levels).fold(path.as_str(), |path, _| dirname(path)).into()
        }
        "pathinfo" => pathinfo(&path, at(values, 1).int()?),
        _ => return None,
    })
}

fn basename(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

fn dirname(path: &str) -> &str {
    match path
        .trim_end_matches('/')
        .rsplit_once('/')
        .map(|(folder, _)| folder.trim_end_matches('/'))
    {
        Some("") => "/",
        Some(folder) => folder,
        None if path.starts_with('/') => "/",
        None if path.is_empty() => "",
        None => ".",
    }
}

fn pathinfo<'a>(path: &str, part: i64) -> Value<'a> {
    let name = basename(path);
    let dotted = name.rsplit_once('.');
    let parts = [
        (1, "dirname", Some(dirname(path)).filter(|folder| !folder.is_empty())),
        (2, "basename", Some(name)),
        (4, "extension", dotted.map(|(_, extension)| extension)),
        (8, "filename", Some(dotted.map_or(name, |(stem, _)| stem))),
    ];
    match parts.iter().find(|(flag, ..)| *flag == part) {
        Some((.., text)) => text.unwrap_or_default().into(),
        None => {
            let present =
                parts.iter().filter_map(|&(_, key, text)| Some((key.into(), text?.into())));
            present.collect::<Array>().into()
        }
    }
}

/// PHP splits a URL as it is written, with none of the URL standard's mending. `None` for the rare
/// forms: credentials, IPv6, a fragment, and a port without a scheme.
pub fn parse_url<'a>(url: &str, part: Option<i64>) -> Option<Value<'a>> {
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let with_host = url.split_once("://").or(url.strip_prefix("//").map(|rest| ("", rest)));
    let (scheme, rest) = with_host.unwrap_or(("", url));
    let host_end = with_host.map_or(0, |_| rest.find('/').unwrap_or(rest.len()));
    let (authority, path) = rest.split_at(host_end);
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    if url.contains(['@', '[', '#']) || query.contains('#') || path.contains(':') {
        return None;
    }
    let port =
        if port.is_empty() { "".into() } else { Value::Int(port.parse::<u16>().ok()?.into()) };
    let parts = [
        (0, "scheme", scheme.into()),
        (1, "host", host.into()),
        (2, "port", port),
        (5, "path", path.into()),
        (6, "query", query.into()),
    ];
    let mut present = parts.into_iter().filter(|(.., value)| !value.text().is_empty());
    Some(match part.filter(|part| *part >= 0) {
        Some(part) => present.find(|(flag, ..)| *flag == part).map_or(Value::Null, |found| found.2),
        None => present.map(|(_, key, value)| (key.into(), value)).collect::<Array>().into(),
    })
}
