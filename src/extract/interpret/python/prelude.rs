//! Models of packages, written in Python. What a model lacks stays an external value.

use itertools::Itertools;

use super::{Host, modules};
use crate::extract::{
    interpret::{Evaluator, External, Step, Value},
    workspace::{FileId, Workspace},
};

/// The module from which a model imports what the dialect and the domain do for it.
pub const HOST: &str = "_assay";

pub struct PreludeFile {
    /// The modules that offer its names. `a.*` is `a` and all below it.
    pub modules: &'static [&'static str],
    pub text: &'static str,
}

const STANDARD: [PreludeFile; 5] = [
    PreludeFile { modules: &["builtins"], text: include_str!("prelude/builtin_functions.py") },
    PreludeFile {
        modules: &[
            "collections",
            "copy",
            "dataclasses",
            "enum",
            "functools",
            "itertools",
            "types",
            "typing",
            "typing_extensions",
        ],
        text: include_str!("prelude/data.py"),
    },
    PreludeFile {
        modules: &["os", "os.path", "posixpath", "pathlib", "glob"],
        text: include_str!("prelude/paths.py"),
    },
    PreludeFile {
        modules: &["importlib", "importlib.util", "inspect", "pkgutil", "pluggy"],
        text: include_str!("prelude/loading.py"),
    },
    PreludeFile { modules: &["http", "re", "urllib.parse"], text: include_str!("prelude/web.py") },
];

/// The models in use. Their ids follow those of the workspace's files.
#[derive(Default)]
pub struct Prelude {
    first: usize,
    files: Vec<&'static PreludeFile>,
}

impl Prelude {
    pub fn new(
        workspace: &Workspace,
        packages: impl IntoIterator<Item = &'static PreludeFile>,
    ) -> Self {
        Self {
            first: workspace.unwatched().files().len(),
            files: STANDARD.iter().chain(packages).collect(),
        }
    }

    /// As `Analyses::lowered` takes them.
    pub fn sources(&self) -> Vec<(&'static str, &'static str)> {
        self.files.iter().map(|file| ("prelude.py", file.text)).collect()
    }

    pub fn holds(&self, file: FileId) -> bool {
        file.index() >= self.first
    }

    /// Whether a file models a package that is not a part of Python.
    pub fn is_package(&self, file: FileId) -> bool {
        file.index() >= self.first + STANDARD.len()
    }

    pub(super) fn modelling(&self, module: &str) -> Vec<FileId> {
        let offers = |pattern: &&str| match pattern.strip_suffix(".*") {
            Some(package) => {
                module.strip_prefix(package).is_some_and(|it| it.is_empty() || it.starts_with('.'))
            }
            None => *pattern == module,
        };
        let found = self.files.iter().positions(|file| file.modules.iter().any(offers));
        found.map(|index| FileId((self.first + index) as u32)).collect()
    }
}

/// What a model has for `module.name`.
pub(super) fn member(py: &mut Evaluator<impl Host>, module: &str, name: &str) -> Option<Value> {
    py.dialect.prelude.modelling(module).into_iter().find_map(|file| {
        modules::load(py, file);
        let value = modules::variable(py, file, name)?;
        // What a model imports for itself is not a name of the package.
        value.as_external().is_none_or(|it| it.package().is_none()).then_some(value)
    })
}

/// `package.module.name`, for an external value that no call led to.
pub fn dotted_name(external: &External) -> Option<String> {
    match &external.from {
        None => Some(external.root_name().to_owned()),
        Some((owner, Step::Member(name))) => Some(dotted_name(owner)? + "." + name),
        Some((_, Step::Call { .. })) => None,
    }
}
