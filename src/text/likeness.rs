//! Finds the names that a mistyped one may have meant.

use itertools::Itertools;

/// The share of its letters that a name must have right to be near another.
const MIN_SIMILARITY: f64 = 0.6;

/// Up to `count` of the `known` names, the one most like `name` first. Case does not matter.
pub fn most_alike<T: AsRef<str>>(
    name: &str,
    known: impl IntoIterator<Item = T>,
    count: usize,
) -> Vec<T> {
    let name = name.to_lowercase();
    let scored = known.into_iter().map(|known| {
        let lower = known.as_ref().to_lowercase();
        // Jaro-Winkler misses swapped letters in a short name.
        let one_slip = strsim::osa_distance(&lower, &name) <= 1;
        (strsim::jaro_winkler(&lower, &name) + f64::from(u8::from(one_slip)), known)
    });
    let best = scored.k_smallest_by(count, |(a, a_name), (b, b_name)| {
        b.total_cmp(a).then_with(|| a_name.as_ref().cmp(b_name.as_ref()))
    });
    best.map(|(_, known)| known).collect()
}

/// Whether one name could be a slip for the other.
pub fn is_near(a: &str, b: &str) -> bool {
    strsim::normalized_damerau_levenshtein(&a.to_lowercase(), &b.to_lowercase()) >= MIN_SIMILARITY
}

/// The known name that `name` is most likely a slip for, if any is near.
pub fn near_miss<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    most_alike(name, known.into_iter().filter(|known| is_near(known.as_ref(), name)), 1).pop()
}
