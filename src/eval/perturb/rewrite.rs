//! The rewrites, each a list of edits to one file.

use std::ops::Range;

use itertools::Itertools;

use super::sites::{Link, Sites};
use crate::extract::{lang::Source, workspace::Language};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Rewrite {
    Crlf,
    Bom,
    /// Comments and line breaks inside call chains.
    Chains,
    Quotes,
    /// Each run of imports in reverse.
    ImportOrder,
    /// A root folder whose name has spaces and accents.
    Folder,
}

pub(super) struct Rewritten {
    pub text: String,
    /// For each line, the line that it came from.
    pub lines: Vec<u32>,
}

/// What takes the place of a range.
enum Edit {
    Text(&'static str),
    /// Another part of the same file.
    Move(Range<usize>),
}

type Edits = Vec<(Range<usize>, Edit)>;

/// The endings of manifests and settings, whose formats all allow CRLF.
const SETTINGS: [&str; 12] = [
    ".json",
    ".toml",
    ".yaml",
    ".yml",
    ".lock",
    ".txt",
    "go.mod",
    "go.work",
    "pom.xml",
    ".gradle",
    ".gradle.kts",
    ".properties",
];

impl Rewrite {
    pub fn touches(self, path: &str) -> bool {
        match self {
            Self::Folder => false,
            Self::Crlf if SETTINGS.iter().any(|ending| path.ends_with(ending)) => true,
            _ => Language::of(path).is_some(),
        }
    }

    /// `None` when nothing changes. A file that cannot be parsed is left alone.
    pub fn apply(self, path: &str, text: &str) -> Option<Rewritten> {
        let Some(language) = Language::of(path) else {
            return splice(text, crlf(text, &Sites::default()));
        };
        let sites = Sites::of(&Source::new(path, language, text))?;
        let edits = match self {
            Self::Crlf => crlf(text, &sites),
            Self::Bom
                if sites.refuses_bom || text.starts_with("#!") || text.starts_with('\u{feff}') =>
            {
                return None;
            }
            Self::Bom => vec![(0..0, Edit::Text("\u{feff}"))],
            Self::Chains => {
                sites.links.iter().map(|&(at, link)| (at..at, Edit::Text(link.filler()))).collect()
            }
            Self::Quotes => {
                sites.strings.iter().flat_map(|it| requote(text, it, language)).collect()
            }
            Self::ImportOrder => sites.imports.iter().flat_map(|run| reverse(text, run)).collect(),
            Self::Folder => return None,
        };
        splice(text, edits)
    }
}

impl Link {
    /// The comments look like code, as those that people leave behind do.
    fn filler(self) -> &'static str {
        match self {
            Self::Slashes => " // .get('/was-here')\n    /* ; */ ",
            Self::Hash => "  # .get('/was-here')\n    ",
            Self::Backslash => " \\\n    ",
        }
    }
}

fn crlf(text: &str, sites: &Sites) -> Edits {
    let mut verbatim = sites.verbatim.iter().sorted_by_key(|range| range.start).peekable();
    let mut is_verbatim = |at: usize| {
        while verbatim.next_if(|range| range.end <= at).is_some() {}
        verbatim.peek().is_some_and(|range| range.contains(&at))
    };
    let ends = text.match_indices('\n').map(|(at, _)| at).skip(text.starts_with("#!").into());
    let ends = ends.filter(|&at| !text[..at].ends_with('\r') && !is_verbatim(at));
    ends.map(|at| (at..at, Edit::Text("\r"))).collect()
}

/// Only a string that reads the same in either kind of quotes.
fn requote(text: &str, literal: &Range<usize>, language: Language) -> Edits {
    let written = &text[literal.clone()];
    let (old, new) = match written.chars().next() {
        Some('"') if language == Language::Go => ('"', "`"),
        Some('"') => ('"', "'"),
        Some('\'') if language != Language::Go => ('\'', "\""),
        _ => return Vec::new(),
    };
    let content = written[1..].strip_suffix(old).unwrap_or_default();
    if content.is_empty() || content.contains(['"', '\'', '`', '\\', '$', '\n']) {
        return Vec::new();
    }
    [literal.start, literal.end - 1].map(|at| (at..at + 1, Edit::Text(new))).into()
}

fn reverse(text: &str, run: &[Range<usize>]) -> Edits {
    // A statement that shares its line may need a separator that another one lacks.
    // A comment after it moves with it, since a linter may heed that.
    let to_end_of_line = |import: &Range<usize>| {
        let rest = text[import.end..].lines().next().unwrap_or_default();
        let ends_its_line =
            rest.trim().is_empty() || ["//", "#"].iter().any(|it| rest.trim().starts_with(it));
        ends_its_line.then_some(import.start..import.end + rest.len())
    };
    let run: Option<Vec<_>> = run.iter().map(to_end_of_line).collect();
    let run = run.filter(|run| run.len() > 1).unwrap_or_default();
    run.iter().cloned().zip(run.iter().rev().cloned().map(Edit::Move)).collect()
}

fn splice(text: &str, mut edits: Edits) -> Option<Rewritten> {
    if edits.is_empty() {
        return None;
    }
    edits.sort_by_key(|(range, _)| range.start);
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect_vec();
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset) as u32 + 1;
    let mut out = Rewritten { text: String::new(), lines: vec![1] };
    let keep = |out: &mut Rewritten, range: Range<usize>| {
        out.text.push_str(&text[range.clone()]);
        // What only ends a line does not say where that line came from.
        if !text[range.clone()].starts_with(['\r', '\n']) && !range.is_empty() {
            out.lines.pop();
            out.lines.push(line_at(range.start));
        }
        out.lines.extend(line_at(range.start) + 1..=line_at(range.end));
    };
    let mut done = 0;
    for (range, edit) in edits {
        keep(&mut out, done..range.start);
        match edit {
            Edit::Move(other) => keep(&mut out, other),
            Edit::Text(new) => {
                out.text.push_str(new);
                out.lines.extend(new.matches('\n').map(|_| line_at(range.start)));
            }
        }
        done = range.end;
    }
    keep(&mut out, done..text.len());
    Some(out)
}
