//! The names that a file offers to all others, with no import of its path.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Sources, java, js, php};
use crate::extract::{
    lang::summary::DeclarationId,
    workspace::{FileId, Language},
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Offers {
    /// PHP's and Java's top-level declarations, by the key that their resolver looks for.
    pub declarations: Vec<(SmolStr, DeclarationId)>,
    /// The PHP namespaces that it states, in lower case.
    pub namespaces: Vec<SmolStr>,
    /// Its Java package.
    pub package: Option<SmolStr>,
    /// The keys that it binds in Laravel's container, in lower case.
    pub bindings: Vec<SmolStr>,
    /// TypeScript's global types.
    pub types: Vec<SmolStr>,
}

pub(super) fn offers_of(sources: Sources, file: FileId) -> Offers {
    let Some(summary) = sources.analyses.summary(file) else { return Offers::default() };
    match sources.workspace.language(file) {
        Some(Language::Php) => php::offers(sources.workspace.path(file), summary),
        Some(Language::Java) => java::offers(summary),
        Some(Language::TypeScript) => js::offers(summary),
        _ => Offers::default(),
    }
}

/// Each PHP namespace and Java package that some of these files make exist.
pub(super) fn scopes<'o>(
    offers: impl Iterator<Item = &'o Offers>,
) -> FxHashSet<(Language, SmolStr)> {
    let stated = offers.flat_map(|it| {
        let namespaces = it.namespaces.iter().map(|name| (Language::Php, name));
        namespaces.chain(it.package.iter().map(|name| (Language::Java, name)))
    });
    // A Java package has no backslash, and makes none exist around it.
    let around = |(language, name)| {
        php::prefixes(SmolStr::as_str(name)).map(move |prefix| (language, prefix.into()))
    };
    stated.dedup().flat_map(around).collect()
}

impl Offers {
    /// The names of its declarations and types.
    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.declarations.iter().map(|(name, _)| name).chain(&self.bindings).chain(&self.types)
    }
}
