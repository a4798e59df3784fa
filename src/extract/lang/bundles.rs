//! Tells built scripts, which are not read, from those that people write.

use memchr::memmem;

const MINIFIED_LINE_BYTES: usize = 500;

/// Whether a file is the output of a minifier or bundler.
pub(super) fn is_bundle(path: &str, text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(1000)];
    [".min.js", ".min.mjs", "-min.js"].iter().any(|suffix| path.ends_with(suffix))
        || (path.contains("public/") && path.contains("/build/assets/"))
        || ["/******/", "[\"webpackChunk", ".webpackChunk", "webpackJsonp"]
            .iter()
            .any(|mark| head.contains(mark))
        || is_minified(text)
}

/// Most of the text is in long lines of dense code. Long strings, such as images, are not code.
fn is_minified(text: &str) -> bool {
    let long_lines = || text.lines().filter(|line| line.len() >= MINIFIED_LINE_BYTES);
    let bytes: usize = long_lines().map(str::len).sum();
    let count = |mark: &str| -> usize {
        long_lines().map(|line| memmem::find_iter(line.as_bytes(), mark).count()).sum()
    };
    bytes * 2 > text.len()
        && count("function") + count("=>") + count("return") >= 5 + bytes / 5000
        && count(" ") * 12 < bytes
}
