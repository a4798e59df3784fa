//! Reads a rule file and the documents that it extends.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use jsonc_parser::{ast, common::Ranged};
use relative_path::RelativePath;
use serde_json::Value;

use super::cursor::{Cursor, Faults};
use crate::{arch::ConfigError, extract::workspace::Workspace, files, text::line_at};

/// How many documents one configuration may load through `extends`.
const MAX_DOCUMENTS: usize = 256;

const PRESET_PREFIX: &str = "assay:preset/";
const PRESETS: [(&str, &str); 5] = [
    ("layered", include_str!("presets/layered.jsonc")),
    ("clean", include_str!("presets/clean.jsonc")),
    ("hexagonal", include_str!("presets/hexagonal.jsonc")),
    ("vue", include_str!("presets/vue.jsonc")),
    ("laravel", include_str!("presets/laravel.jsonc")),
];

/// A rule file or baseline. Ignore files do not hide it, and it may lie outside the tree.
#[derive(Clone)]
pub struct UserFile {
    /// Relative to the workspace, when the file is inside it.
    pub name: String,
    pub path: PathBuf,
}

impl UserFile {
    /// `path` is absolute, or relative to the workspace.
    pub fn new(workspace: &Workspace, path: &Path) -> Self {
        let Some(root) = workspace.root() else {
            let name = RelativePath::new(&*path.to_string_lossy()).normalize().into_string();
            return Self { path: name.clone().into(), name };
        };
        let path = root.join(path);
        let path = path.canonicalize().unwrap_or(path);
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        Self { name, path }
    }

    /// The answer is the same whether a file outside is there or not.
    fn is_refused(&self, workspace: &Workspace) -> bool {
        let holds = |root: &Path| files::real_path(&self.path).is_ok_and(|it| it.starts_with(root));
        workspace.is_confined && !workspace.root().is_none_or(holds)
    }

    pub fn exists(&self, workspace: &Workspace) -> bool {
        match workspace.root() {
            Some(_) => self.is_refused(workspace) || self.path.exists(),
            None => workspace.find(&self.name).is_some(),
        }
    }

    pub fn read(&self, workspace: &Workspace) -> Result<String, String> {
        let text = match workspace.root() {
            _ if self.is_refused(workspace) => Err("it is outside the served folder".to_owned()),
            // Opening a pipe would wait for ever.
            Some(root)
                if self.path.starts_with(root) && self.path.exists() && !self.path.is_file() =>
            {
                Err("it is not a regular file".to_owned())
            }
            Some(_) => files::read_decoded(&self.path, files::MAX_DOCUMENT_BYTES)
                .map(|decoded| decoded.text)
                .map_err(|error| error.kind().to_string()),
            None => (workspace.find(&self.name).and_then(|file| workspace.read(file).ok()))
                .ok_or_else(|| "no such file".to_owned()),
        };
        text.map_err(|cause| format!("cannot read {}: {cause}", self.name))
    }
}

pub struct Document {
    pub name: String,
    pub value: Value,
}

pub fn parse(name: &str, text: &str) -> Result<Value, ConfigError> {
    let fault = |message| ConfigError::new(name, message);
    let value =
        files::parse_jsonc(text).map_err(|error| fault(format!("not valid JSON: {error}")))?;
    // The later of two equal keys would silently drop the rules under the first.
    let syntax = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default());
    match syntax.ok().and_then(|syntax| syntax.value).as_ref().and_then(repeated_key) {
        Some(key) => {
            let line = line_at(text, key.range().start);
            Err(fault(format!(
                "the key \"{}\" is repeated on line {line}; merge the two",
                key.as_str()
            )))
        }
        None => Ok(value),
    }
}

fn repeated_key<'v>(value: &'v ast::Value) -> Option<&'v ast::ObjectPropName<'v>> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let keys = object.properties.iter().map(|property| &property.name);
            let mut values = object.properties.iter().map(|property| &property.value);
            keys.duplicates_by(|&key| key.as_str()).next().or_else(|| values.find_map(repeated_key))
        }
        _ => None,
    }
}

/// The documents in the order in which they apply: parents first, depth first.
pub fn load(workspace: &Workspace, file: &UserFile, text: &str, faults: &Faults) -> Vec<Document> {
    let mut loader = Loader { workspace, faults, open: Vec::new(), loaded: Vec::new() };
    loader.load(file, text);
    loader.loaded
}

struct Loader<'a> {
    workspace: &'a Workspace,
    faults: &'a Faults,
    /// The documents whose parents are being loaded.
    open: Vec<String>,
    loaded: Vec<Document>,
}

impl Loader<'_> {
    fn load(&mut self, file: &UserFile, text: &str) {
        let value = match parse(&file.name, text) {
            Ok(value) => value,
            Err(error) => return self.faults.add(error),
        };
        self.open.push(file.name.clone());
        if let Some(extends) = Cursor::new(&file.name, &value, self.faults).get("extends") {
            let parents = if extends.value.is_array() { extends.items() } else { vec![extends] };
            for parent in &parents {
                if let Some((file, text)) = self.parent(file, parent) {
                    self.load(&file, &text);
                }
            }
        }
        self.open.pop();
        self.loaded.push(Document { name: file.name.clone(), value });
    }

    fn parent(&self, child: &UserFile, at: &Cursor) -> Option<(UserFile, String)> {
        let name = at.text()?;
        if let Some(id) = name.strip_prefix(PRESET_PREFIX) {
            let preset = PRESETS.iter().find(|(known, _)| *known == id);
            if preset.is_none() {
                at.unknown("preset", id, &PRESETS.map(|(known, _)| known));
            }
            return Some((UserFile { name: name.into(), path: name.into() }, preset?.1.into()));
        }
        let path = child.path.with_file_name(name.replace('\\', "/"));
        let file = UserFile::new(self.workspace, &path);
        let text = if self.open.contains(&file.name) {
            Err(format!("\"extends\" forms a loop: {} → {}", self.open.join(" → "), file.name))
        } else if self.open.len() + self.loaded.len() >= MAX_DOCUMENTS {
            Err(format!("\"extends\" loads more than {MAX_DOCUMENTS} documents"))
        } else {
            file.read(self.workspace)
        };
        Some((file, text.map_err(|message| at.fault(message)).ok()?))
    }
}
