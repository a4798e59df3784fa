//! The records of one router, and the record that a destination leads to.

use rustc_hash::FxHashMap;

use crate::extract::workspace::FileId;

/// The most look-ups for one destination, redirects included.
const MAX_LOOKUPS: usize = 4;
/// Stands in a path for a part that is only known at run time.
pub(super) const HOLE: char = '\0';

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Destination {
    Name(String),
    Path(String),
}

#[derive(Clone)]
pub(super) enum Outcome {
    Page(FileId),
    Redirect(Destination),
    /// Something other than a `.vue` file of the tree.
    Elsewhere,
}

/// Where two records share a name or a path, the one added first wins.
#[derive(Default)]
pub(super) struct RouteTable {
    outcomes: Vec<Outcome>,
    names: FxHashMap<String, usize>,
    exact: FxHashMap<String, usize>,
    patterns: Vec<(Vec<Segment>, usize)>,
}

enum Segment {
    Literal(String),
    Parameter { before: String, after: String, constraint: Option<regex::Regex>, optional: bool },
}

impl RouteTable {
    /// The paths are absolute, in Vue Router's syntax.
    pub fn add(&mut self, name: Option<String>, paths: &[String], outcome: Outcome) {
        let index = self.outcomes.len();
        self.outcomes.push(outcome);
        if let Some(name) = name {
            self.names.entry(name).or_insert(index);
        }
        for path in paths.iter().filter(|path| !path.contains(HOLE)) {
            if !path.contains([':', '*']) {
                self.exact.entry(segments(&path.to_lowercase()).join("/")).or_insert(index);
            } else if let Some(pattern) = segments(path).into_iter().map(Segment::parse).collect() {
                self.patterns.push((pattern, index));
            }
        }
    }

    pub fn has(&self, destination: &Destination) -> bool {
        self.find(destination).is_some()
    }

    pub fn page(&self, destination: &Destination) -> Option<FileId> {
        let mut destination = destination;
        for _ in 0..MAX_LOOKUPS {
            match &self.outcomes[self.find(destination)?] {
                Outcome::Page(file) => return Some(*file),
                Outcome::Redirect(next) => destination = next,
                Outcome::Elsewhere => break,
            }
        }
        None
    }

    fn find(&self, destination: &Destination) -> Option<usize> {
        let path = match destination {
            Destination::Name(name) => return self.names.get(name).copied(),
            Destination::Path(path) => path.strip_prefix('/')?.split(['?', '#']).next()?,
        };
        let path = path.to_lowercase();
        let path = segments(&path);
        self.exact.get(&path.join("/")).copied().or_else(|| {
            let matching = self.patterns.iter().filter(|(pattern, _)| matches(pattern, &path));
            matching.rev().max_by_key(|(pattern, _)| rank(pattern)).map(|(_, index)| *index)
        })
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn matches(pattern: &[Segment], path: &[&str]) -> bool {
    // How many segments of the path the pattern so far can have taken.
    let mut taken = vec![0];
    for segment in pattern {
        let fits = |&&at: &&usize| path.get(at).is_some_and(|text| segment.accepts(text));
        let mut next: Vec<_> = taken.iter().filter(fits).map(|at| at + 1).collect();
        if matches!(segment, Segment::Parameter { optional: true, .. }) {
            next.append(&mut taken);
            next.sort_unstable();
            next.dedup();
        }
        taken = next;
    }
    taken.contains(&path.len())
}

/// Literal segments count first, then what narrows a parameter.
fn rank(pattern: &[Segment]) -> (usize, isize) {
    pattern.iter().fold((0, 0), |(literals, narrowness), segment| match segment {
        Segment::Literal(_) => (literals + 1, narrowness),
        Segment::Parameter { before, after, constraint, optional } => {
            let narrowed = !before.is_empty() || !after.is_empty() || constraint.is_some();
            (literals, narrowness + 2 * isize::from(narrowed) - isize::from(*optional))
        }
    })
}

impl Segment {
    /// `None` for a catch-all.
    fn parse(text: &str) -> Option<Self> {
        let Some((before, rest)) = text.split_once(':') else {
            return (!text.contains('*')).then(|| Self::Literal(text.to_lowercase()));
        };
        let rest = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let group = rest.strip_prefix('(').and_then(|rest| rest.rsplit_once(')'));
        let (constraint, rest) = group.unwrap_or(("", rest));
        if matches!(constraint, ".*" | ".+") || rest.starts_with(['*', '+']) {
            return None;
        }
        let several = rest.contains(':') || constraint.contains(':');
        let constraint = Some(constraint).filter(|it| !it.is_empty() && !several);
        Some(Self::Parameter {
            before: before.to_lowercase(),
            after: if several { String::new() } else { rest.replace('?', "").to_lowercase() },
            constraint: constraint.and_then(|it| regex::Regex::new(&format!("(?i)^({it})$")).ok()),
            optional: before.is_empty() && rest == "?",
        })
    }

    fn accepts(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Parameter { before, after, constraint, .. } => {
                let value = text.strip_prefix(before).and_then(|text| text.strip_suffix(after));
                value.is_some_and(|value| {
                    value.contains(HOLE) || constraint.as_ref().is_none_or(|it| it.is_match(value))
                })
            }
        }
    }
}
