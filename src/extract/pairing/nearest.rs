//! The route that an unserved call was most likely meant for, if one is near.

use smol_str::SmolStr;

use crate::{
    extract::{
        frontend::clients::has_own_segment,
        routes::{Backends, is_api_segment, is_value},
    },
    text::is_near,
};

/// The most letters in which a misspelled segment differs.
const MAX_TYPOS: usize = 3;

/// As `METHOD /uri`.
pub(super) fn route(backends: &Backends, method: &str, path: &str) -> Option<SmolStr> {
    let given = segments(path, '/');
    let near = backends.0.iter().flat_map(|it| it.near_path(path)).filter_map(|route| {
        let slips = slips(&segments(route.pattern.as_str(), '/'), &given)?;
        Some(((route.method_for(method).is_none(), slips), route))
    });
    near.min_by_key(|(rank, _)| *rank).map(|(_, route)| route.spelled(method))
}

pub(super) fn name(backends: &Backends, name: &str) -> Option<SmolStr> {
    let names = backends.0.iter().flat_map(|it| it.near_name(name)).flat_map(|it| &it.name);
    let given = segments(name, '.');
    let near = names.filter_map(|own| Some((slips(&segments(own, '.'), &given)?, own)));
    near.min().map(|(_, own)| own.clone())
}

fn segments(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).filter(|segment| !segment.is_empty()).collect()
}

/// How far apart two lists are, if one segment is misspelled, missing or extra, or they differ
/// only in a prefix such as `api/v1`.
fn slips(own: &[&str], given: &[&str]) -> Option<usize> {
    let fits =
        |(own, given): &(&&str, &&str)| own == given || (own.starts_with('{') && is_value(given));
    let start = own.iter().zip(given).take_while(fits).count();
    let end = own[start..].iter().rev().zip(given[start..].iter().rev()).take_while(fits).count();
    let mut common = given[..start].iter().chain(&given[given.len() - end..]);
    let shares_text = common.any(|segment| has_own_segment(segment));
    match (&own[start..own.len() - end], &given[start..given.len() - end]) {
        ([own], [given]) if is_near(own, given) => {
            Some(strsim::levenshtein(own, given)).filter(|&it| it <= MAX_TYPOS)
        }
        (own, given) if own.iter().chain(given).all(|it| is_api_segment(it)) => {
            shares_text.then_some(0)
        }
        // A further word at the end is another thing, and no slip.
        ([one], []) | ([], [one]) if end > 0 || one.starts_with('{') => {
            shares_text.then_some(one.len())
        }
        _ => None,
    }
}
