//! Of the rows of one site, those that only repeat or garble another.

use super::{Group, Outcome, Row};
use crate::extract::frontend::clients::{Guess, Request, Start, has_own_segment};

/// Whether each row is needless. One always remains.
pub(super) fn needless(rows: &[(&Request, Row)]) -> Vec<bool> {
    let beats = |a: usize, b: usize| supersedes((rows[a].0, &rows[a].1), (rows[b].0, &rows[b].1));
    let mut needless: Vec<bool> = (0..rows.len())
        .map(|own| {
            // Of two that supersede each other, the first stays.
            (0..rows.len()).any(|other| beats(other, own) && (other < own || !beats(own, other)))
                || is_mismatch(&rows[own].1, rows)
        })
        .collect();
    if !needless.contains(&false) {
        needless[0] = false;
    }
    needless
}

/// Whether a row joins a method and a URL that the code does not join: each is served with
/// another, or the URL is a served one with a blank for an id.
pub(super) fn is_mismatch(row: &Row, rows: &[(&Request, Row)]) -> bool {
    let outcome = match &row.outcome {
        Outcome::Doubtful { guess: Guess::Value, otherwise } => otherwise,
        outcome => outcome,
    };
    let Some(url) = &row.call.url else { return false };
    let served = || rows.iter().filter(|it| it.1.outcome == Outcome::Served).map(|it| &it.1.call);
    let mut urls =
        served().filter(|it| it.method == row.call.method).filter_map(|it| it.url.as_deref());
    let has_other_method = served().any(|it| it.url == row.call.url);
    let is_collection_verb = matches!(&*row.call.method, "GET" | "POST");
    urls.any(|other| {
        let lacks_last = other.strip_suffix("/{}") == Some(url);
        let mut ids = other.match_indices("/{}/");
        match outcome {
            Outcome::WrongVerb { .. } if has_other_method || lacks_last => true,
            Outcome::WrongVerb { .. } | Outcome::NoSuchPath { .. } => {
                (lacks_last && !is_collection_verb)
                    || ids.any(|(at, _)| *url == [&other[..=at], &other[at + 3..]].concat())
            }
            _ => false,
        }
    })
}

/// Whether, of two rows of one site, the first makes the second needless.
fn supersedes((first, better): (&Request, &Row), (second, row): (&Request, &Row)) -> bool {
    if std::ptr::eq(first, second) {
        return false;
    }
    let is_same_method = first.method.sent == second.method.sent;
    if is_same_method && better.call.url == row.call.url {
        return (&better.outcome, better.guess) < (&row.outcome, row.guess);
    }
    // Each entry point may set its own default base.
    if is_same_method
        && first.has_rival_base
        && second.has_rival_base
        && better.outcome == Outcome::Served
        && row.outcome != Outcome::Served
    {
        return true;
    }
    // Where a base has a known value, the blank or unknown one that it replaces adds nothing.
    let prefix = (better.call.url.as_deref().zip(row.call.url.as_deref()))
        .and_then(|(whole, end)| whole.strip_suffix(end));
    if is_same_method
        && better.outcome == Outcome::Served
        && first.target.start != second.target.start
        && prefix.is_some_and(|it| !has_own_segment(it))
    {
        return true;
    }
    // A first value that no route takes only holds the place of those that the user gives.
    let is_placeholder =
        |row: &Row| row.guess == Some(Guess::Value) && row.outcome.group() == Group::Unknown;
    if is_same_method && row.call.url.is_some() && is_placeholder(better) != is_placeholder(row) {
        return is_placeholder(row)
            && better.call.url.is_some()
            && first.target.covers(&second.target);
    }
    let is_vaguer = second.target.covers(&first.target) && better.call.url.is_some();
    if second.method.sent.is_none() || (second.method.is_assumed && !first.method.is_assumed) {
        return is_vaguer && first.method.sent.is_some();
    }
    if !is_same_method {
        return false;
    }
    let is_judged = |request: &Request, row: &Row| {
        row.outcome.group() != Group::Unknown && request.target.start != Start::Anything
    };
    let is_instance = first.target.covers(&second.target) && better.call.route == row.call.route;
    if is_instance && is_judged(first, better) {
        return true;
    }
    is_vaguer && !is_judged(second, row)
}
