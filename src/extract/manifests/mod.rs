//! What a project says of itself: the one reader of each manifest that several stages need, and
//! which files are tests.

mod composer;
mod go;
mod maven;
mod npm;
mod python;
mod test_files;

use serde_json::Value;
use smol_str::SmolStr;

pub use self::{composer::*, go::*, maven::*, npm::*, python::*, test_files::*};
use super::workspace::{FileId, Workspace, paths};
use crate::facts::Diagnostic;

/// A manifest in JSON. People write these, so any field may be absent or of the wrong type.
#[derive(Clone)]
pub struct JsonManifest {
    pub file: FileId,
    pub folder: SmolStr,
    pub json: Value,
}

impl JsonManifest {
    pub fn read(workspace: &Workspace, file: FileId) -> Result<Self, Diagnostic> {
        let folder = paths::parent(workspace.path(file)).into();
        Ok(Self { file, folder, json: workspace.read_json(file)? })
    }

    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    /// The strings at a JSON pointer.
    pub fn list(&self, pointer: &str) -> impl Iterator<Item = &str> {
        self.json.pointer(pointer).into_iter().flat_map(strings)
    }

    pub fn map(&self, pointer: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.json.pointer(pointer).and_then(Value::as_object).into_iter().flatten()
    }

    /// The keys of each list in lower case, with the flag of that list.
    fn packages_in(&self, lists: &[(&str, bool)]) -> impl Iterator<Item = (SmolStr, bool)> {
        lists.iter().flat_map(|&(list, dev)| {
            let packages = self.json[list].as_object().into_iter().flatten();
            packages.map(move |(package, _)| (package.to_lowercase().into(), dev))
        })
    }
}

/// The items of an option that takes one string or a list.
pub fn strings(option: &Value) -> impl DoubleEndedIterator<Item = &str> {
    let items = option.as_array().map_or(std::slice::from_ref(option), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}
