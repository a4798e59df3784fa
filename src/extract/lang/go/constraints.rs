//! Go's build constraints, for an ordinary build: linux/amd64, without cgo or tags.

use std::iter::Peekable;

use crate::extract::workspace::paths;

#[rustfmt::skip]
const OTHER_TARGETS: [&str; 28] = [
    "aix", "android", "darwin", "dragonfly", "freebsd", "illumos", "ios", "js", "netbsd", "openbsd",
    "plan9", "solaris", "wasip1", "windows", "zos", "386", "arm", "arm64", "loong64", "mips",
    "mips64", "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64", "s390x", "wasm",
];
/// A longer constraint is taken not to hold.
const MAX_CONSTRAINT_BYTES: usize = 1024;

pub(super) fn is_built_by_default(path: &str, text: &str) -> bool {
    let stem = paths::stem(path);
    let (name, last) = stem.trim_end_matches("_test").rsplit_once('_').unwrap_or_default();
    let system = name.rsplit_once('_').filter(|_| last == "amd64").map_or(last, |it| it.1);
    let mut header = text.lines().take_while(|line| !line.starts_with("package "));
    !OTHER_TARGETS.contains(&system)
        && header.find_map(|line| line.strip_prefix("//go:build ")).is_none_or(|constraint| {
            constraint.len() <= MAX_CONSTRAINT_BYTES
                && any_of(&mut constraint.chars().filter(|it| !it.is_whitespace()).peekable())
        })
}

fn any_of(text: &mut Peekable<impl Iterator<Item = char>>) -> bool {
    let (mut earlier, mut current) = (false, operand(text));
    while let Some(operator) = text.next_if(|it| matches!(it, '&' | '|')) {
        text.next();
        let next = operand(text);
        (earlier, current) = match operator {
            '&' => (earlier, current && next),
            _ => (earlier || current, next),
        };
    }
    earlier || current
}

fn operand(text: &mut Peekable<impl Iterator<Item = char>>) -> bool {
    match text.next_if(|it| matches!(it, '!' | '(')) {
        Some('!') => !operand(text),
        Some(_) => any_of(text) & text.next().is_some(),
        None => {
            let tag: String =
                std::iter::from_fn(|| text.next_if(|it| !"&|)".contains(*it))).collect();
            matches!(&*tag, "linux" | "amd64" | "unix" | "gc") || tag.starts_with("go1.")
        }
    }
}
