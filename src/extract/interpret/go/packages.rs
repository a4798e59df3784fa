//! The scope of a package. A file is parsed only when a name that it declares is read.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Host;
use crate::extract::{
    interpret::{Evaluator, Place, Value},
    lang::{go::outline::Outline, script::BindingId},
    workspace::{FileId, Workspace, paths},
};

/// By folder.
#[derive(Default)]
pub struct Packages(pub FxHashMap<SmolStr, Package>);

#[derive(Default)]
pub struct Package {
    pub name: SmolStr,
    /// Those of an ordinary build come first.
    pub files: Vec<FileId>,
    /// Those that it lacks.
    pub variants: Vec<FileId>,
    pub imports: Vec<SmolStr>,
    declared: FxHashMap<SmolStr, Vec<FileId>>,
}

impl Packages {
    pub fn new(workspace: &Workspace, files: &[FileId]) -> Self {
        let outline = |&file: &FileId| {
            Some((file, Outline::of(workspace.path(file), &workspace.read(file).ok()?)?))
        };
        let mut outlines: Vec<_> = files.par_iter().filter_map(outline).collect();
        outlines.sort_by_key(|(_, outline)| outline.is_variant);
        let mut packages = FxHashMap::<SmolStr, Package>::default();
        for (file, outline) in outlines {
            let package = packages.entry(paths::parent(workspace.path(file)).into()).or_default();
            if package.name.is_empty() {
                package.name = outline.package;
            }
            package.files.push(file);
            package.variants.extend(outline.is_variant.then_some(file));
            package.imports.extend(outline.imports);
            for name in outline.names {
                let files = package.declared.entry(name).or_default();
                if files.last() != Some(&file) {
                    files.push(file);
                }
            }
        }
        for package in packages.values_mut() {
            package.imports.sort_unstable();
            package.imports.dedup();
        }
        Self(packages)
    }

    pub fn of(&self, workspace: &Workspace, file: FileId) -> Option<&Package> {
        self.0.get(paths::parent(workspace.path(file)))
    }
}

impl Package {
    /// The files that may declare a name.
    pub fn declaring(&self, name: &str) -> &[FileId] {
        self.declared.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Where the package of `file` declares a name.
pub fn find(go: &Evaluator<impl Host>, file: FileId, name: &str) -> Option<(FileId, BindingId)> {
    let files = go.dialect.packages.of(go.scripts.workspace, file)?.declaring(name);
    go.scripts.among(files).find_map(|(file, script)| Some((file, script.export(name)?)))
}

pub fn read(go: &mut Evaluator<impl Host>, file: FileId, name: &str) -> Option<Value> {
    let key = key(go, file, name);
    go.dialect.variables.own(&key).or_else(|| {
        let (file, binding) = find(go, file, name)?;
        let value = go.variable(file, binding);
        go.dialect.variables.define(key, value.clone());
        Some(value)
    })
}

pub(super) fn write(
    go: &mut Evaluator<impl Host>,
    file: FileId,
    name: &str,
    value: Value,
    target: Place,
) {
    // A branch that is undone goes back to the first value.
    if read(go, file, name).is_some() {
        let (variables, key) = (Value::Object(go.dialect.variables.clone()), key(go, file, name));
        go.assign(&variables, &key, value, target);
    }
}

fn key(go: &Evaluator<impl Host>, file: FileId, name: &str) -> String {
    [paths::parent(go.scripts.workspace.path(file)), " ", name].concat()
}

/// A name from `import . "path"`, or a package that is not called as its path suggests.
pub(super) fn imported(go: &mut Evaluator<impl Host>, file: FileId, name: &str) -> Option<Value> {
    let script = go.scripts.get(file)?;
    let is_exported = name.starts_with(char::is_uppercase);
    let mut outside = None;
    for &specifier in if is_exported { &script.star_exports } else { &script.imports } {
        match go.import_named(file, script, specifier) {
            Value::Module(package) if is_exported => match read(go, package, name) {
                None => {}
                found => return found,
            },
            Value::Module(package)
                if go.dialect.packages.of(go.scripts.workspace, package)?.name == name =>
            {
                return Some(Value::Module(package));
            }
            package @ Value::External(_) if is_exported => outside = Some(package),
            _ => {}
        }
    }
    Some(go.member(&outside?, name))
}
