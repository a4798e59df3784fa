//! Labels that are written as comments in a fixture, in the comment syntax of any language.

use std::sync::LazyLock;

use anyhow::{Context, bail};
use itertools::Itertools;
use regex::Regex;
use smol_str::SmolStr;

use super::file::{Expect, Label};

/// An extended regular expression that each directive matches, in some letter case.
pub const DIRECTIVE_PATTERN: &str = "assay|ruleid|ok[[:space:]]*:";

/// Ours, then semgrep's. Its `todook` is a known false positive, which is wrong all the same.
const DIRECTIVES: [(&str, Expect); 7] = [
    ("assay", Expect::Present),
    ("assay-not", Expect::Absent),
    ("assay-todo", Expect::Todo),
    ("ruleid", Expect::Present),
    ("ok", Expect::Absent),
    ("todoruleid", Expect::Todo),
    ("todook", Expect::Absent),
];

/// What opens a comment and what closes it, each before those that it starts with.
const BLOCKS: [(&str, &str); 14] = [
    ("{{--", "--}}"),
    ("{{/*", "*/}}"),
    ("{{!--", "--}}"),
    ("{{!", "}}"),
    ("{/*", "*/}"),
    ("{-", "-}"),
    ("{#", "#}"),
    ("<!--", "-->"),
    ("<%#", "%>"),
    ("<#", "#>"),
    ("--[[", "]]"),
    ("/*", "*/"),
    ("(*", "*)"),
    ("@*", "*@"),
];

/// What opens a comment that ends with its line. The later ones are also operators or quotes, so
/// they count only after a space, and a line of a block comment only at its start.
const LINE_OPENERS: &str =
    r#"//|\#|--|(?:^|\s)(?:;|%|!\s|'\s)|^\s*(?:\*|"\s|(?i:rem)\s|::|\.\.\s)"#;

/// The opener of a comment, its first word or two, and the colon after them.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let blocks = BLOCKS.iter().map(|(opener, _)| regex::escape(opener)).join("|");
    let word = r"[A-Za-z][A-Za-z_-]*";
    let pattern = format!(r"({blocks}|{LINE_OPENERS})[/\#*!;%-]*\s*({word})(?:( {word})?\s*(:))?");
    Regex::new(&pattern).expect("it is valid")
});

/// One label of a directive: a kind, perhaps a key, and a comma or the end.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^\s*([\w@][\w@./:-]*)(?:\s+(?:"([^"]*)"|([^\s,"]+)))?\s*(?:,\s*|$)"#;
    Regex::new(pattern).expect("it is valid")
});

/// How many characters of a line name it in an id or a report.
const EXCERPT: usize = 60;

/// The labels of one file, and the start of the code on each of its lines.
pub(super) fn read(file: &SmolStr, text: &str) -> anyhow::Result<(Vec<Label>, Vec<SmolStr>)> {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).collect_vec();
    let (mut labels, mut code) = (Vec::new(), Vec::new());
    let mut next_code = 0;
    for (index, line) in lines.iter().enumerate() {
        let place = || format!("{file}:{}", index + 1);
        let directives = directives(line).with_context(place)?;
        let before = directives.first().map_or(*line, |first| &line[..first.start]);
        code.push(excerpt(before));
        let Some(first) = directives.first() else { continue };
        if !before.trim().is_empty() {
            next_code = index;
        } else if next_code <= index {
            let skipped = lines_before_code(&lines[index..], first.opener);
            next_code =
                index + skipped.context("no code follows this label").with_context(place)?;
        }
        for Directive { name, expect, items, .. } in directives {
            labels.extend(items.into_iter().map(|(kind, key)| Label {
                is_semgreps: !name.starts_with("assay"),
                ..Label::new(kind, key, file.clone(), next_code as u32 + 1, expect)
            }));
        }
    }
    Ok((labels, code))
}

struct Directive<'a> {
    start: usize,
    opener: &'a str,
    name: &'static str,
    expect: Expect,
    /// Each kind, with its key.
    items: Vec<(SmolStr, Option<SmolStr>)>,
}

fn directives(line: &str) -> anyhow::Result<Vec<Directive<'_>>> {
    let mut directives = Vec::new();
    let mut quotes = Quotes::new(line);
    for found in START.captures_iter(line) {
        let (whole, opener) = (found.get_match(), found.get(1).map_or("", |it| it.as_str().trim()));
        let written = [2, 3].map(|group| found.get(group).map_or("", |it| it.as_str())).concat();
        let Some((name, expect)) = meant(&written) else { continue };
        let has_colon = found.get(4).is_some();
        if !(has_colon || written == name) || quotes.hold(whole.start()) {
            continue;
        }
        let is_exact = has_colon && written.eq_ignore_ascii_case(name);
        let items = items(comment_text(&line[whole.end()..], opener));
        // `ok` starts ordinary comments too, and so may a word that only looks like a directive.
        let could_be_prose = name == "ok" || !(is_exact || is_prefixed(&written, ['-', '_']));
        match items {
            Some(items) if is_exact => {
                directives.push(Directive { start: whole.start(), opener, name, expect, items });
            }
            _ if could_be_prose && (items.is_none() || name == "ok") => {}
            _ if is_exact => bail!(
                "`{name}:` takes a kind and perhaps a key, as in `{name}: env HOME`. Put a comma \
                 between labels, and double quotes around a key with spaces"
            ),
            _ => bail!("`{}` is no directive; write `{name}:`", whole.as_str().trim()),
        }
    }
    Ok(directives)
}

/// The directive that is written, or that it is a slip for.
fn meant(written: &str) -> Option<(&'static str, Expect)> {
    let written = written.to_lowercase();
    let slips = |name: &str| strsim::osa_distance(name, &written);
    let (name, expect) = DIRECTIVES.into_iter().min_by_key(|(name, _)| slips(name))?;
    let allowed = match name {
        "ok" | "todook" => 0,
        "assay" | "ruleid" => 1,
        _ => 2,
    };
    if slips(name) <= allowed {
        return Some((name, expect));
    }
    is_prefixed(&written, ['-', '_', ' ']).then_some(DIRECTIVES[0])
}

fn is_prefixed<const N: usize>(written: &str, joints: [char; N]) -> bool {
    written.split_once(joints).is_some_and(|(first, _)| first.eq_ignore_ascii_case("assay"))
}

/// Up to the end of the comment, or to the start of another.
fn comment_text<'a>(rest: &'a str, opener: &str) -> &'a str {
    let others = [" # ", " // ", " -- "].map(|opener| rest.find(opener));
    let end =
        others.into_iter().chain([closer(opener).and_then(|it| rest.find(it))]).flatten().min();
    &rest[..end.unwrap_or(rest.len())]
}

/// A `*` is the margin of a block comment.
fn closer(opener: &str) -> Option<&'static str> {
    let opener = if opener == "*" { "/*" } else { opener };
    BLOCKS.into_iter().find(|(known, _)| *known == opener).map(|(_, closer)| closer)
}

fn items(mut text: &str) -> Option<Vec<(SmolStr, Option<SmolStr>)>> {
    let mut items = Vec::new();
    loop {
        let item = ITEM.captures(text)?;
        items.push((item[1].into(), item.get(2).or(item.get(3)).map(|key| key.as_str().into())));
        text = &text[item.get_match().end()..];
        if text.is_empty() {
            return Some(items);
        }
    }
}

/// How many lines hold only comments and space. The first starts with a comment that `opener` opens.
fn lines_before_code(lines: &[&str], opener: &str) -> Option<usize> {
    let mut awaited = None;
    lines.iter().position(|line| {
        let mut rest = *line;
        loop {
            if let Some(closer) = awaited {
                let Some((_, after)) = rest.split_once(closer) else { return false };
                (rest, awaited) = (after, None);
            }
            rest = rest.trim_start();
            // Another language's opener can be code in this one, as `#include` and `(*p)` are.
            let Some(next) = [opener, "/*", "//"].into_iter().find(|it| rest.starts_with(it))
            else {
                return !rest.is_empty();
            };
            awaited = closer(next);
            if awaited.is_none() {
                return rest.starts_with("#[");
            }
            rest = &rest[next.len()..];
        }
    })
}

/// Follows the strings of one line from its start.
struct Quotes<'a> {
    line: &'a str,
    /// Where the last string or character that was passed ends.
    passed: usize,
}

impl<'a> Quotes<'a> {
    fn new(line: &'a str) -> Self {
        Self { line, passed: 0 }
    }

    /// Whether a place lies in a string. Ask for places in order.
    fn hold(&mut self, place: usize) -> bool {
        // A quote that follows a word, or that nothing closes, is an apostrophe or a lifetime.
        static STRING: LazyLock<Regex> = LazyLock::new(|| {
            let single = r"(?:(?:^|[^\w<&])|\b[bfru]{1,2})'(?:[^'\\]|\\.)*'\B";
            Regex::new(&format!(r#""(?:[^"\\]|\\.)*"|`[^`]*`|{single}"#)).expect("it is valid")
        });
        while let Some(string) =
            STRING.find_at(self.line, self.passed).filter(|it| it.start() < place)
        {
            if string.end() > place {
                return true;
            }
            self.passed = string.end();
        }
        false
    }
}

fn excerpt(code: &str) -> SmolStr {
    let words = Itertools::intersperse(code.split_whitespace(), " ");
    words.flat_map(str::chars).take(EXCERPT).collect()
}
