//! What could not be worked out. Each message is reported once, at its first place.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    extract::workspace::{FileId, Workspace},
    facts::Diagnostic,
};

#[derive(Default)]
pub(super) struct Doubts(BTreeMap<String, BTreeSet<(FileId, u32)>>);

impl Doubts {
    pub fn add(&mut self, file: FileId, line: u32, message: impl Into<String>) {
        self.0.entry(message.into()).or_default().insert((file, line));
    }

    pub fn diagnostics(&self, workspace: &Workspace) -> impl Iterator<Item = Diagnostic> {
        self.0.iter().filter_map(|(message, places)| {
            let &(file, line) = places.first()?;
            let message = match places.len() {
                1 => message.clone(),
                count => format!("{message} (first of {count} places)"),
            };
            Some(Diagnostic::unknown(workspace.path(file).clone(), line, message))
        })
    }
}
