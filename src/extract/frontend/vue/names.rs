//! Component names as Vue and Nuxt spell them. Both keep capitals that case libraries fold.

use crate::extract::interpret::capitalize;

/// The names under which Vue looks a tag up: as written, in camelCase, in PascalCase.
pub(super) fn spellings(tag: &str) -> [String; 3] {
    [tag.to_owned(), camelize(tag), pascalize(tag)]
}

fn camelize(name: &str) -> String {
    let mut parts = name.split('-');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |name, part| name + &capitalize(part))
}

pub(super) fn pascalize(name: &str) -> String {
    capitalize(&camelize(name))
}

/// Nuxt's words of a name: `ui/HTMLView2` is `ui`, `HTML`, `View2`.
pub(super) fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(['-', '_', '/', '.']).filter(|part| !part.is_empty()) {
        let mut start = 0;
        // Digits have no case, and no word ends next to one.
        let mut previous: Option<(usize, bool)> = None;
        for (at, letter) in part.char_indices() {
            let current = (!letter.is_ascii_digit()).then(|| (at, letter.is_uppercase()));
            let boundary = match (previous, current) {
                (Some((_, false)), Some((_, true))) => at,
                (Some((before, true)), Some((_, false))) => before,
                _ => start,
            };
            if boundary > start {
                words.push(&part[start..boundary]);
                start = boundary;
            }
            previous = current;
        }
        words.push(&part[start..]);
    }
    words
}

pub(super) fn join_words(words: &[&str]) -> String {
    words.iter().map(|word| capitalize(word)).collect()
}

/// The folder's words and the file's, less those with which the one ends and the other starts.
pub(super) fn nuxt_component(prefix: &[&str], file: &[&str]) -> String {
    let repeats = |start: &usize| {
        let tail = &prefix[*start..];
        let doubled = matches!((tail, file), ([first, second, ..], [only])
            if first == second && first.eq_ignore_ascii_case(only));
        doubled
            || (tail.len() <= file.len()
                && tail.iter().zip(file).all(|(a, b)| a.eq_ignore_ascii_case(b)))
    };
    let kept = (0..prefix.len()).find(repeats).unwrap_or(prefix.len());
    join_words(&prefix[..kept]) + &join_words(file)
}

/// Nuxt 2 drops the folder's words from the first that also starts the file's name.
pub(super) fn nuxt2_component(prefix: &[&str], file: &[&str]) -> String {
    let first = file.first().copied().unwrap_or_default();
    let kept = prefix.iter().take_while(|word| !word.eq_ignore_ascii_case(first)).count();
    [&prefix[..kept], file]
        .map(|words| join_words(words).trim_start_matches(|c: char| c.is_ascii_digit()).to_owned())
        .concat()
}
