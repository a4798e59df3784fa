//! Where a request goes: its path as the URL standard resolves it, and what comes before that.

use percent_encoding::percent_decode_str;
use smol_str::SmolStr;

use crate::extract::{routes::RUNTIME_PART, workspace::FileId};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub start: Start,
    /// With a leading slash, and `{}` for each runtime part; `None` when it says nothing.
    pub path: Option<SmolStr>,
    /// The request has a trailing slash, which `path` leaves out.
    pub ends_in_slash: bool,
    /// A runtime part follows the path, and was taken for a query.
    pub has_guessed_query: bool,
    /// Whatever is not known about its start, the host is the page's own.
    pub is_on_own_host: bool,
    /// `..` leads out of the known part of the path, and into what comes before it.
    pub climbs: bool,
    /// The unknown value that it starts with.
    pub variable: Option<Variable>,
}

/// What comes before the path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Start {
    Root,
    /// The path has no leading slash.
    Page,
    /// Something unknown that is taken for the origin, and may hold a prefix such as `/api`.
    Origin,
    /// Something unknown that may be any URL.
    Anything,
    /// In lower case, with any port.
    Host(SmolStr),
    /// There is no URL, only this name of a route that the backend does not have.
    MissingName(SmolStr),
}

/// Tells one unknown value from another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    /// By its key.
    Environment(SmolStr),
    /// As the code spells it. It is the same in every file.
    Global(SmolStr),
    Local(FileId, SmolStr),
}

impl Variable {
    pub fn name(&self) -> &SmolStr {
        let (Self::Environment(name) | Self::Global(name) | Self::Local(_, name)) = self;
        name
    }

    /// How a user can give it a value.
    pub fn cure(&self) -> String {
        match self {
            Self::Environment(key) => format!("give it with --env {key}=URL or --env-file"),
            _ => format!("give {} under \"bases\" in .assay/http.jsonc", self.name()),
        }
    }
}

/// A path without its dot segments, as a browser sends it, but with no escape added or undone.
pub(super) fn resolved(path: &str) -> String {
    if !path.contains(['.', '\\', '\t', '\n', '\r']) {
        return path.to_owned();
    }
    let url = ::url::Url::parse(&format!("http://host{}#", path.replace('%', "%25")));
    url.map_or_else(
        |_| path.to_owned(),
        |url| percent_decode_str(url.path()).decode_utf8_lossy().into(),
    )
}

impl Target {
    /// The path as a router sees it.
    pub fn sent_path(&self) -> Option<String> {
        let path = self.path.as_deref()?;
        let slash = if self.ends_in_slash && path != "/" { "/" } else { "" };
        Some(percent_decode_str(path).decode_utf8_lossy().into_owned() + slash)
    }

    /// Whether `other` is this with some runtime parts filled in.
    pub fn covers(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.path, &other.path) else {
            return self.path.is_none();
        };
        let is_open = matches!(self.start, Start::Origin | Start::Anything);
        let mut pieces = own.split(RUNTIME_PART);
        let first = pieces.next().unwrap_or_default();
        let start = if is_open { other.find(first) } else { other.starts_with(first).then_some(0) };
        let rest = start.and_then(|start| {
            pieces.try_fold(&other[start + first.len()..], |rest, piece| {
                Some(rest.split_once(piece)?.1)
            })
        });
        let last = own.rsplit(RUNTIME_PART).next().unwrap_or_default();
        let is_literal = !is_open && !own.contains(RUNTIME_PART);
        // A runtime part at the end can also be empty.
        (rest.is_some() && other.ends_with(last) && (!is_literal || own == other))
            || own.strip_suffix(RUNTIME_PART).is_some_and(|it| it.trim_end_matches('/') == other)
    }
}
