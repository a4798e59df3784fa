//! Finds what most resembles a missed label or a wrong fact, without comparing all pairs.

use super::{Score, Sighting};

/// How many neighbours are tried on each side, in each order.
const WINDOW: usize = 3;

/// Below this similarity, a candidate would only mislead.
const MIN_SIMILARITY: f64 = 0.6;

/// Only so many characters at each end of a text are compared.
const COMPARED: usize = 200;

/// Gives each miss that has none its nearest fact, and each extra its nearest label.
pub(super) fn fill(
    score: &mut Score,
    labels: impl Iterator<Item = Sighting>,
    facts: impl Iterator<Item = Sighting>,
) {
    let misses = score.misses.iter_mut().map(|miss| (&miss.expected, &mut miss.nearest));
    fill_from(misses, facts);
    let extras = score.extras.iter_mut().map(|extra| (&extra.reported, &mut extra.nearest));
    fill_from(extras, labels);
}

fn fill_from<'a>(
    wanted: impl Iterator<Item = (&'a Sighting, &'a mut Option<Sighting>)>,
    candidates: impl Iterator<Item = Sighting>,
) {
    let mut wanted = wanted.filter(|(_, nearest)| nearest.is_none()).peekable();
    if wanted.peek().is_none() {
        return;
    }
    let mut by_place: Vec<Sighting> = candidates.collect();
    by_place.sort();
    let mut by_start: Vec<&Sighting> = by_place.iter().collect();
    by_start.sort_by_key(|candidate| &candidate.text);
    // A lost prefix leaves the end of a text as it was.
    let mut by_end = by_start.clone();
    by_end.sort_by(|a, b| backwards(a).cmp(backwards(b)));

    for (target, nearest) in wanted {
        let near = around(&by_place, |it| it < target)
            .iter()
            .chain(around(&by_start, |it| it.text < target.text).iter().copied())
            .chain(around(&by_end, |it| backwards(it).lt(backwards(target))).iter().copied());
        *nearest = near
            .map(|candidate| (similarity(target, candidate), candidate))
            .filter(|(similarity, _)| *similarity >= MIN_SIMILARITY)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, candidate)| candidate.clone());
    }
}

fn backwards(sighting: &Sighting) -> impl Iterator<Item = u8> {
    sighting.text.bytes().rev()
}

fn around<T>(sorted: &[T], is_before: impl FnMut(&T) -> bool) -> &[T] {
    let middle = sorted.partition_point(is_before);
    &sorted[middle.saturating_sub(WINDOW)..sorted.len().min(middle + WINDOW)]
}

/// The share of text that both have at their start or end, plus a bonus for standing close.
fn similarity(a: &Sighting, b: &Sighting) -> f64 {
    let same = |(a, b): &(u8, u8)| a == b;
    let start = a.text.bytes().zip(b.text.bytes()).take(COMPARED).take_while(same).count();
    let end = backwards(a).zip(backwards(b)).take(COMPARED).take_while(same).count();
    let shared = (start + end).min(a.text.len()).min(b.text.len());
    let closeness = match (a.file.is_some() && a.file == b.file, a.line.zip(b.line)) {
        (false, _) => 0.0,
        (true, None) => 0.2,
        (true, Some((a, b))) => 0.1 + 0.5 / f64::from(a.abs_diff(b).saturating_add(1)),
    };
    2.0 * shared as f64 / (a.text.len() + b.text.len()).max(1) as f64 + closeness
}

#[cfg(test)]
mod tests {
    use super::{Sighting, fill_from, similarity};

    /// `text`, `text@file` or `text@file@line`.
    fn sighting(written: &str) -> Sighting {
        let mut parts = written.split('@');
        let (text, file) = (parts.next().unwrap().to_owned(), parts.next().map(Into::into));
        Sighting { text, file, line: parts.next().map(|line| line.parse().unwrap()) }
    }

    #[test]
    fn similarity_adds_shared_ends_and_closeness() {
        for (a, b, expected) in [
            ("abcde", "abcde", 1.0),
            ("abxcd", "abycd", 0.8),
            ("abc", "abcxabc", 0.6),
            ("", "", 0.0),
            ("a@f@1", "b@g@1", 0.0),
            ("a@f", "b@f@1", 0.2),
            ("a@f@1", "b@f@1", 0.6),
            ("abxcd@f@5", "abycd@f@1", 1.0),
        ] {
            assert!((similarity(&sighting(a), &sighting(b)) - expected).abs() < 1e-9, "{a} {b}");
        }
    }

    #[test]
    fn the_nearest_is_found_by_place_start_or_end_among_many() {
        let others = ('a'..='z').flat_map(|it| [1, 2].map(|n| format!("{it}{n}{it}@{it}@{n}0")));
        for (target, nearest) in [
            ("?@m@15", Some("other@m@15")),
            ("market/1@m", Some("market/z@a")),
            ("admin/form@m", Some("x/min/form@a")),
            ("market@m", None),
        ] {
            let candidates = others.clone().chain(nearest.map(str::to_owned));
            let mut found = None;
            let wanted = [(&sighting(target), &mut found)];
            fill_from(wanted.into_iter(), candidates.map(|it| sighting(&it)));
            assert_eq!(found, nearest.map(sighting), "{target}");
        }
    }
}
