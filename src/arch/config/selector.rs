//! Selectors: the tests that sort elements into layers.

use serde_json::Value;
use strum::VariantArray;

use super::{
    LayerId,
    cursor::Cursor,
    layers::{Member, Names},
    parameters::Parameters,
    pattern::{self, GaveUp, Pattern},
};
use crate::{
    arch::roles::Role,
    extract::{
        graph::{EdgeType, SymbolKind},
        packages::{Origin, normalise_pypi_name},
        workspace::Language,
    },
};

pub enum Selector {
    All(Vec<Selector>),
    Any(Vec<Selector>),
    Not(Box<Selector>),
    /// Several when it names a family.
    Layer(Vec<LayerId>),
    File(FileTest),
    Symbol(SymbolTest),
    Type(TypeTest),
    External(Box<ExternalTest>),
}

pub enum FileTest {
    Path(Pattern),
    Language(Language),
    Repo(Pattern),
    WorkspacePackage(Pattern),
    Role(Role),
    Cluster(Pattern),
    /// The file is at this end of an edge of one of these types.
    Framework(Side, &'static [EdgeType]),
}

#[derive(Clone, Copy)]
pub enum Side {
    Source,
    Target,
}

pub enum SymbolTest {
    Name(Pattern, Option<Vec<SymbolKind>>),
    DocTag(String, Option<Pattern>),
    Decorator(String),
}

pub enum TypeTest {
    Ancestor(Descent, TypeName),
    Depth(u64),
    Member(Pattern),
}

/// The steps by which an ancestor must be reached.
#[derive(Clone, Copy, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Descent {
    Extends,
    Implements,
    Mixes,
    Inherits,
}

pub enum TypeName {
    /// In lower case.
    FinalSegments(String),
    Regex(Pattern),
}

pub struct ExternalTest {
    pub origin: Origin,
    pub exact: Pattern,
    pub any_case: Pattern,
    pub normalised: Pattern,
    /// It spells a path, and so may name a part of a package.
    pub is_path: bool,
    pub dev: Option<bool>,
    pub direct: Option<bool>,
}

/// Each primary key, with its modifiers.
const KEYS: [(&str, &[&str]); 23] = [
    ("all", &[]),
    ("any", &[]),
    ("not", &[]),
    ("layer", &[]),
    ("path", &[]),
    ("language", &[]),
    ("repo", &[]),
    ("workspacePackage", &[]),
    ("role", &[]),
    ("cluster", &[]),
    ("framework", &[]),
    ("name", &["kind"]),
    ("docTag", &["value"]),
    ("decorator", &[]),
    ("extends", &[]),
    ("implements", &[]),
    ("mixes", &[]),
    ("inherits", &[]),
    ("inheritanceDepth", &[]),
    ("member", &[]),
    ("package", &["dev", "direct"]),
    ("builtin", &[]),
    ("ambient", &[]),
];

const FRAMEWORK_PARTS: [(&str, Side, &[EdgeType]); 8] = [
    ("route-handler", Side::Target, &[EdgeType::Route, EdgeType::Http]),
    ("http-client", Side::Source, &[EdgeType::Http]),
    ("component", Side::Target, &[EdgeType::Render]),
    ("model", Side::Source, &[EdgeType::Relation]),
    ("job", Side::Target, &[EdgeType::Dispatch]),
    ("event", Side::Target, &[EdgeType::Dispatch]),
    ("listener", Side::Target, &[EdgeType::Notify]),
    ("middleware", Side::Target, &[EdgeType::Middleware]),
];

impl Selector {
    /// Whether it could choose something in a folder whose files are not known.
    pub fn may_fit_below(&self, folder: &str) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.may_fit_below(folder)),
            Self::Any(parts) => parts.iter().any(|part| part.may_fit_below(folder)),
            Self::File(FileTest::Path(path)) => path.may_fit_below(folder),
            Self::Not(inner) => !matches!(&**inner,
                Self::File(FileTest::Path(path)) if path.fits(&format!("{folder}/any/file"))),
            // The other layer answers for itself.
            Self::Layer(_) | Self::External(_) => false,
            Self::File(_) | Self::Symbol(_) | Self::Type(_) => true,
        }
    }

    /// Each test inside, and whether it is negated.
    pub fn tests(&self) -> Vec<(&Self, bool)> {
        match self {
            Self::All(inner) | Self::Any(inner) => inner.iter().flat_map(Self::tests).collect(),
            Self::Not(inner) => {
                inner.tests().into_iter().map(|(test, negated)| (test, !negated)).collect()
            }
            test => vec![(test, false)],
        }
    }
}

/// A doc tag as the graph spells it.
pub fn tag_name(written: &str) -> String {
    written.trim().trim_start_matches('@').to_lowercase()
}

/// Reads the selectors of one layer.
pub struct Reader<'a> {
    pub parameters: &'a Parameters<'a>,
    pub names: &'a Names,
    pub member: Option<&'a Member>,
    pub gave_up: &'a GaveUp,
}

impl Reader<'_> {
    pub fn selector(&self, at: &Cursor) -> Option<Selector> {
        let key = primary_key(at)?;
        let value = &at.get(key)?;
        // Every item is read before one fails the list, so that all faults are noted.
        let list = || value.items().iter().map(|item| self.selector(item)).collect::<Vec<_>>();
        Some(match key {
            "all" => Selector::All(list().into_iter().collect::<Option<_>>()?),
            "any" => Selector::Any(list().into_iter().collect::<Option<_>>()?),
            "not" => Selector::Not(Box::new(self.selector(value)?)),
            "layer" => {
                let name = self.parameters.lenient(value.text()?);
                Selector::Layer(self.names.find(&name, self.member, value)?)
            }
            "name" | "docTag" | "decorator" => Selector::Symbol(self.symbol_test(key, value, at)?),
            "extends" | "implements" | "mixes" | "inherits" | "inheritanceDepth" | "member" => {
                Selector::Type(self.type_test(key, value)?)
            }
            "package" => self.external_test(Origin::Package, value, at)?,
            "builtin" => self.external_test(Origin::Builtin, value, at)?,
            "ambient" => self.external_test(Origin::Ambient, value, at)?,
            _ => Selector::File(self.file_test(key, value)?),
        })
    }

    fn file_test(&self, key: &str, value: &Cursor) -> Option<FileTest> {
        let text = self.text(value, key == "path", globset::escape)?;
        let name = || Pattern::name(&text, false, value, self.gave_up);
        Some(match key {
            "path" => FileTest::Path(Pattern::path(&text, value, self.gave_up)?),
            "language" => FileTest::Language(language(&text, value)?),
            "repo" => FileTest::Repo(name()?),
            "workspacePackage" => FileTest::WorkspacePackage(name()?),
            "role" => FileTest::Role(value.parse("role", &text)?),
            "cluster" => FileTest::Cluster(name()?),
            _ => framework_part(&text, value)?,
        })
    }

    fn symbol_test(&self, key: &str, value: &Cursor, at: &Cursor) -> Option<SymbolTest> {
        let literal = || self.text(value, false, str::to_owned);
        Some(match key {
            "name" => {
                let kinds = at.get("kind").map(|kinds| {
                    kinds.items().iter().filter_map(|kind| kind.word("symbol kind")).collect()
                });
                SymbolTest::Name(self.regex(value, true)?, kinds)
            }
            "docTag" => {
                let text = at.get("value").and_then(|text| self.regex(&text, false));
                SymbolTest::DocTag(tag_name(&literal()?), text)
            }
            _ => SymbolTest::Decorator(literal()?.trim_start_matches(['@', '\\']).to_owned()),
        })
    }

    fn type_test(&self, key: &str, value: &Cursor) -> Option<TypeTest> {
        let Ok(descent) = key.parse() else {
            return match key {
                "member" => self.regex(value, false).map(TypeTest::Member),
                _ => value.expect("a whole number", value.value.as_u64()).map(TypeTest::Depth),
            };
        };
        let text = self.text(value, false, str::to_owned)?;
        let name = if pattern::is_regex(&text) {
            TypeName::Regex(Pattern::regex(&text, value, self.gave_up)?)
        } else {
            TypeName::FinalSegments(text.trim_start_matches('\\').to_lowercase())
        };
        Some(TypeTest::Ancestor(descent, name))
    }

    fn external_test(&self, origin: Origin, value: &Cursor, at: &Cursor) -> Option<Selector> {
        let [dev, direct] = ["dev", "direct"].map(|key| at.get(key).and_then(|flag| flag.flag()));
        let text = match value.value {
            Value::Bool(true) if origin != Origin::Package => "*".to_owned(),
            _ => self.text(value, origin == Origin::Package, globset::escape)?,
        };
        let normalised =
            if pattern::is_regex(&text) { text.clone() } else { normalise_pypi_name(&text) };
        Some(Selector::External(Box::new(ExternalTest {
            origin,
            exact: Pattern::name(&text, false, value, self.gave_up)?,
            any_case: Pattern::name(&text, true, value, self.gave_up)?,
            normalised: Pattern::name(&normalised, true, value, self.gave_up)?,
            is_path: pattern::spells_path(&text),
            dev,
            direct,
        })))
    }

    fn regex(&self, value: &Cursor, strict: bool) -> Option<Pattern> {
        Pattern::regex(&self.text(value, strict, regex::escape)?, value, self.gave_up)
    }

    /// The string with its parameters, and its family's placeholder, filled in.
    fn text(&self, value: &Cursor, strict: bool, escape: fn(&str) -> String) -> Option<String> {
        let text = match strict {
            true => self.parameters.strict(value.text()?, value),
            false => self.parameters.lenient(value.text()?),
        };
        let Some(member) = self.member else { return Some(text) };
        let escape = if pattern::is_regex(&text) { regex::escape } else { escape };
        Some(text.replace(&member.placeholder, &escape(&member.folder)))
    }
}

fn primary_key(at: &Cursor) -> Option<&'static str> {
    let object = at.expect("a selector, such as { \"path\": \"src/**\" }", at.value.as_object())?;
    let primaries: Vec<_> = KEYS.iter().filter(|(key, _)| object.contains_key(*key)).collect();
    if let [&(key, modifiers)] = primaries[..] {
        at.known_fields(&[&[key], modifiers].concat());
        return Some(key);
    }
    let known: Vec<&str> = KEYS.iter().flat_map(|(key, more)| [&[*key], *more].concat()).collect();
    at.known_fields(&known);
    let keys: Vec<&str> = primaries.iter().map(|(key, _)| *key).collect();
    at.fault(match keys.is_empty() {
        true => "a selector needs one primary key, such as \"path\"".to_owned(),
        false => {
            format!(
                "a selector has one primary key, not {}; join them with \"all\"",
                keys.join(" and ")
            )
        }
    });
    None
}

fn language(text: &str, at: &Cursor) -> Option<Language> {
    let name = match text.to_lowercase().as_str() {
        "ts" => "typescript".to_owned(),
        "js" => "javascript".to_owned(),
        "py" => "python".to_owned(),
        name => name.to_owned(),
    };
    let names: Vec<&str> = Language::VARIANTS.iter().map(Into::into).collect();
    let index = names.iter().position(|known| *known == name);
    if index.is_none() {
        at.unknown("language", text, &names);
    }
    Some(Language::VARIANTS[index?])
}

fn framework_part(text: &str, at: &Cursor) -> Option<FileTest> {
    match FRAMEWORK_PARTS.iter().find(|(name, ..)| *name == text) {
        Some(&(_, side, types)) => return Some(FileTest::Framework(side, types)),
        None if text == "resolver" => {
            at.fault("Assay does not extract GraphQL resolvers; select them by path or decorator");
        }
        None => at.unknown("framework part", text, &FRAMEWORK_PARTS.map(|(name, ..)| name)),
    }
    None
}
