//! The keys of a configuration that a later document simply overwrites.

use strum::{VariantArray, VariantNames};

use super::{cursor::Cursor, selector::tag_name};
use crate::{
    arch::{CodeClimateMap, Impact},
    extract::{graph::EdgeType, workspace::paths},
    facts::Severity,
};

/// Edge types of the format that no extractor of Assay gives.
const NOT_EXTRACTED: [&str; 4] =
    ["hook", "graphql_resolver", "message_handler", "websocket_handler"];

pub struct Settings {
    pub types: EdgeTypes,
    pub type_only: bool,
    pub indirect: bool,
    /// For edges that were resolved on name alone.
    pub inferred: Handling,
    pub cycles: Handling,
    pub unresolved: Handling,
    pub strict_layers: bool,
    pub inherit_dependencies: bool,
    pub uncovered_externals: Option<bool>,
    pub uncovered_builtins: bool,
    /// As the graph spells tags.
    pub internal_tags: Vec<String>,
    pub native_markers: bool,
    /// Relative to the workspace.
    pub baseline: Option<String>,
    pub codeclimate: CodeClimateMap,
}

/// What becomes of something that a policy speaks of.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Handling {
    Error,
    Warn,
    Ignore,
}

impl Handling {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warn => Some(Severity::Warn),
            Self::Ignore => None,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            types: EdgeTypes::DEFAULT,
            type_only: true,
            indirect: false,
            inferred: Handling::Warn,
            cycles: Handling::Ignore,
            unresolved: Handling::Ignore,
            strict_layers: false,
            inherit_dependencies: false,
            uncovered_externals: None,
            uncovered_builtins: false,
            internal_tags: vec!["internal".into(), "assay-internal".into()],
            native_markers: false,
            baseline: None,
            codeclimate: CodeClimateMap::default(),
        }
    }
}

impl Settings {
    /// Whether what a file in no layer imports can be a violation.
    pub fn reads_unlayered(&self) -> bool {
        self.indirect || self.cycles != Handling::Ignore || self.unresolved != Handling::Ignore
    }

    /// Applies one key. A section applies each key inside it.
    pub fn apply(&mut self, at: &Cursor) -> Option<()> {
        let section: &[&str] = match at.pointer.as_str() {
            "/scope" => &["types", "include", "exclude", "typeOnly", "indirect"],
            "/policy" => &[
                "inferred",
                "cycles",
                "unresolved",
                "strictLayers",
                "inheritDependencies",
                "uncovered",
            ],
            "/policy/uncovered" => &["externals", "builtins"],
            "/visibility" => &["internalTags", "nativeMarkers"],
            "/report" => &["codeclimate"],
            "/report/codeclimate" => &["error", "warn", "skipped", "uncovered"],
            _ => return self.set(at),
        };
        for (_, field) in at.known_fields(section) {
            self.apply(&field);
        }
        Some(())
    }

    fn set(&mut self, at: &Cursor) -> Option<()> {
        let impact = || at.word::<Impact>("severity");
        match at.pointer.as_str() {
            "/scope/types" => self.types = EdgeTypes::read(at),
            "/scope/typeOnly" => self.type_only = at.flag()?,
            "/policy/inferred" => self.inferred = at.word("policy")?,
            "/scope/indirect" => self.indirect = at.flag()?,
            "/policy/cycles" => self.cycles = at.word("policy")?,
            "/policy/unresolved" => self.unresolved = at.word("policy")?,
            "/policy/strictLayers" => self.strict_layers = at.flag()?,
            "/policy/inheritDependencies" => self.inherit_dependencies = at.flag()?,
            "/policy/uncovered/externals" => self.uncovered_externals = at.flag(),
            "/policy/uncovered/builtins" => self.uncovered_builtins = at.flag()?,
            "/visibility/internalTags" => {
                self.internal_tags =
                    at.items().iter().filter_map(Cursor::text).map(tag_name).collect();
            }
            "/visibility/nativeMarkers" => self.native_markers = at.flag()?,
            "/baseline" => {
                let path = at.text()?.replace('\\', "/");
                let inside = paths::join("", &path).filter(|_| !path.starts_with('/'));
                self.baseline = at.expect("a path inside the scanned folder", inside);
            }
            "/report/codeclimate/error" => self.codeclimate.error = impact()?,
            "/report/codeclimate/warn" => self.codeclimate.warn = impact()?,
            "/report/codeclimate/skipped" => self.codeclimate.skipped = impact()?,
            "/report/codeclimate/uncovered" => self.codeclimate.uncovered = impact()?,
            // The rest need parameters, and are read once all documents are merged.
            _ => {}
        }
        Some(())
    }
}

/// A set of edge types.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct EdgeTypes(u32);

impl EdgeTypes {
    pub const ALL: Self = Self(u32::MAX);
    pub const IMPORTS: Self = Self::of(&[EdgeType::Import, EdgeType::Require]);
    pub const DEFAULT: Self = Self::IMPORTS.or(Self::of(&[
        EdgeType::Extends,
        EdgeType::Implements,
        EdgeType::Call,
        EdgeType::Instantiation,
        EdgeType::ParamType,
        EdgeType::ReturnType,
    ]));

    const fn of(mut types: &[EdgeType]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = types {
            bits |= 1 << *first as u32;
            types = rest;
        }
        Self(bits)
    }

    pub fn read(list: &Cursor) -> Self {
        let read = |at: &Cursor| match at.text()? {
            name if NOT_EXTRACTED.contains(&name) => {
                at.fault(format!("Assay does not extract \"{name}\" edges; remove the type"));
                None
            }
            name => at.parse("edge type", name),
        };
        Self::of(&list.items().iter().filter_map(read).collect::<Vec<_>>())
    }

    pub fn has(self, edge_type: EdgeType) -> bool {
        self.0 & 1 << edge_type as u32 != 0
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn exceeds(self, other: Self) -> bool {
        self.and(other) != self
    }

    pub fn iter(self) -> impl Iterator<Item = EdgeType> {
        <EdgeType as VariantArray>::VARIANTS.iter().copied().filter(move |&member| self.has(member))
    }
}
