//! The names that a file offers to all others, with no import of its path.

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
    /// The PHP namespaces that it states, in lower case, or its Java package.
    pub namespaces: Vec<SmolStr>,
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

impl Offers {
    /// The names of its declarations and types.
    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.declarations.iter().map(|(name, _)| name).chain(&self.bindings).chain(&self.types)
    }
}
