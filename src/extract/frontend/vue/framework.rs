//! The evaluator's domain for edges: the model of Vue, and what loaders of components are made of.

use rustc_hash::FxHashSet;

use super::model::{self, Model, VueDomain, definitions::WRAPPERS};
use crate::extract::{
    frontend::conventions::{self, Browser},
    interpret::{Call, Domain, Evaluator, Js, Part, Root, Scripts, Value},
    manifests::PackageJson,
    workspace::{FileId, Language, Workspace, paths},
};

#[derive(Default)]
pub(super) struct Framework {
    /// See [`framework_files`].
    pub own_files: FxHashSet<FileId>,
    pub model: Model,
}

type Eval<'p> = Evaluator<'p, Framework>;

impl Framework {
    pub fn new(workspace: &Workspace) -> Self {
        Self { own_files: framework_files(workspace), ..Self::default() }
    }
}

impl VueDomain for Framework {
    fn vue(&mut self) -> &mut Model {
        &mut self.model
    }
}

impl Domain for Framework {
    type Dialect = Js;
    type Conventions = Browser;

    fn runs_top_level(scripts: Scripts, file: FileId) -> bool {
        !scripts.has_script_setup(file)
    }

    fn call(evaluator: &mut Eval, call: &Call) -> Option<Value> {
        let first = call.argument(0);
        if call.callee.place().is_some_and(|it| evaluator.domain.own_files.contains(&it.file)) {
            let vue = evaluator.external(Root::Package("vue".into()));
            let callee = call.name.map(|name| evaluator.member(&vue, name)).unwrap_or_default();
            return Some(evaluator.invoke(&Call { callee: &callee, ..*call }));
        }
        if call.callee.as_object().is_some() {
            return (WRAPPERS.contains(&call.name?) && first.is_function()).then(|| first.clone());
        }
        let external = call.callee.as_external();
        let name = external.and_then(|it| it.name()).or(call.name)?;
        match name {
            "require" if first.as_object().is_some() => {
                let specifier = evaluator.member(first, "0");
                Some(evaluator.import(call.site?.file, specifier.as_str()?))
            }
            "require" if matches!(first, Value::Text(_)) => {
                let arguments = [in_production(first)];
                Some(evaluator.perform(&Call { arguments: &arguments, ..*call }))
            }
            // Loaders that retry or time out are written with a promise.
            "Promise" if call.is_new && first.is_function() => Some(evaluator.new_promise(first)),
            "basename" | "parse" if external?.root_name().contains("path") => {
                file_name(evaluator, name, call)
            }
            _ => model::call(evaluator, call).or_else(|| conventions::helper(evaluator, call)),
        }
    }

    fn member(evaluator: &mut Eval, _object: &Value, name: &str) -> Option<Value> {
        matches!(name, "$router" | "$store").then(|| evaluator.external(Root::Global(name.into())))
    }
}

/// `path.basename` and `path.parse`, which give components their names.
fn file_name(evaluator: &mut Eval, function: &str, call: &Call) -> Option<Value> {
    let path = call.argument(0).as_str()?;
    let name = paths::file_name(path);
    if function == "parse" {
        return Some(
            evaluator
                .object([("name".into(), paths::stem(path).into()), ("base".into(), name.into())]),
        );
    }
    let extension = if call.arguments.len() > 1 { call.argument(1).as_str()? } else { "" };
    Some(name.strip_suffix(extension).unwrap_or(name).into())
}

/// A text as it is in a production build, such as the path in `require('./load.' + NODE_ENV)`.
fn in_production(text: &Value) -> Value {
    Value::text(text.parts(None).map(|part| match part {
        Part::Hole(Value::External(hole), _) if hole.env_key() == Some("NODE_ENV") => {
            Part::Literal("production".into())
        }
        part => part,
    }))
}

/// The files of Vue's own packages, where the tree holds them. They are modelled, not run.
fn framework_files(workspace: &Workspace) -> FxHashSet<FileId> {
    let is_vue = |&manifest: &FileId| {
        let is_vue = |name: &str| name == "vue" || name.starts_with("@vue/");
        PackageJson::read(workspace, manifest).is_ok_and(|it| it.name().is_some_and(is_vue))
    };
    // Only scripts matter here, and no result of the frontends outlives a change to those.
    let files =
        |manifest| workspace.unwatched().files_under(paths::parent(workspace.path(manifest)));
    let is_app = |manifest| files(manifest).any(|it| workspace.language(it) == Some(Language::Vue));
    let libraries = workspace.files_named("package.json").filter(|&it| !is_app(it));
    libraries.filter(is_vue).flat_map(files).collect()
}
