//! Finds the paths or names that have one segment more than a given one, one less, or one other.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{RUNTIME_PART, is_api_segment, is_value};

/// Of very many that differ in one and the same segment, this many count on each side of the given
/// one, in the order of the alphabet.
const MAX_NEIGHBOURS: usize = 64;
/// Later segments make no difference.
const MAX_SEGMENTS: usize = 32;

pub(super) struct Likeness {
    separator: char,
    /// Each [`Variant`] with the position of its text, in order.
    variants: Vec<(Variant, usize)>,
}

/// The hash of all segments but one, and that one.
type Variant = (u64, SmolStr);

impl Likeness {
    pub fn of<'t>(texts: impl Iterator<Item = (usize, &'t str)>, separator: char) -> Self {
        let each = |(position, text)| variants(text, separator).map(move |it| (it, position));
        Self { separator, variants: texts.flat_map(each).sorted_unstable().collect() }
    }

    /// Their positions, in order.
    pub fn near(&self, text: &str) -> impl Iterator<Item = usize> + use<> {
        let neighbours = variants(text, self.separator).flat_map(|variant| {
            let (before, after) =
                self.variants.split_at(self.variants.partition_point(|it| it.0 < variant));
            // The text that has no such segment comes first, however many others there are.
            let whole = &before[before.partition_point(|it| it.0.0 < variant.0)..];
            let whole = whole.iter().take_while(|it| it.0.1.is_empty()).take(MAX_NEIGHBOURS);
            let around =
                before.iter().rev().take(MAX_NEIGHBOURS).chain(after.iter().take(MAX_NEIGHBOURS));
            around.filter(move |it| it.0.0 == variant.0).chain(whole)
        });
        neighbours.map(|&(_, position)| position).sorted_unstable().dedup()
    }
}

/// One for each segment, and one that leaves none out. Parameters and values are all alike, and a
/// prefix such as `api/v1` does not count.
fn variants(text: &str, separator: char) -> impl Iterator<Item = Variant> {
    let own = text.split(separator).filter(|it| !it.is_empty() && !is_api_segment(it));
    let plain = own.map(|it| if it.starts_with('{') || is_value(it) { RUNTIME_PART } else { it });
    let segments = plain.take(MAX_SEGMENTS).collect_vec();
    (0..=segments.len()).map(move |at| {
        let mut rest = segments.clone();
        let left_out = if at < rest.len() { rest.remove(at) } else { "" };
        (FxBuildHasher.hash_one(rest), left_out.into())
    })
}
