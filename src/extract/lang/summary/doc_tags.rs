//! Finds the tags in a doc comment.

/// Each line that opens with `@tag`: the tag, and the text after it.
pub fn doc_tags(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    memchr::memchr_iter(b'@', comment.as_bytes()).filter_map(|at| {
        let before = comment[..at].trim_end_matches([' ', '\t', '*', '/', '#']);
        if !before.is_empty() && !before.ends_with('\n') {
            return None;
        }
        let line = comment[at + 1..].lines().next()?;
        let line = line.trim_end().trim_end_matches("*/");
        let is_tag = |it: char| it.is_alphanumeric() || matches!(it, '-' | '_' | '\\' | '.');
        let (tag, text) = line.split_at(line.find(|it| !is_tag(it)).unwrap_or(line.len()));
        let tag = tag.trim_end_matches('.');
        (!tag.is_empty()).then(|| (tag, text.trim_start_matches(':').trim()))
    })
}
