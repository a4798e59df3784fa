//! Paths inside a workspace: relative, with `/`, and `""` for the root.

use std::ops::Range;

use relative_path::RelativePath;

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

pub fn file_name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// The searches of `str` are slow to start for so few bytes.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The file name without its last extension.
pub fn stem(path: &str) -> &str {
    RelativePath::new(file_name(path)).file_stem().unwrap_or_default()
}

/// The folders above `path`, nearest first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// Joins and normalises; `None` when the result would leave the workspace.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let joined = RelativePath::new(folder).join_normalized(relative).into_string();
    (joined != ".." && !joined.starts_with("../")).then_some(joined)
}

/// Where the items whose paths start with `prefix` are, in a list that is in path order.
pub(super) fn starting_with<T>(
    list: &[T],
    prefix: &str,
    path: impl Fn(&T) -> &str,
) -> Range<usize> {
    let start = list.partition_point(|it| path(it) < prefix);
    start..start + list[start..].partition_point(|it| path(it).starts_with(prefix))
}

/// The rest of `path` below `folder`.
pub fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    if folder.is_empty() {
        return Some(path);
    }
    path.strip_prefix(folder)?.strip_prefix('/')
}
