//! The global object, and the names that no file declares.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Js;
use crate::extract::{
    interpret::{Context, Domain, Evaluator, External, Place, Root, Value},
    lang::script::{Binding, BindingId, FunctionId, Origin, Script},
    workspace::FileId,
};

/// Names of the global object.
const WINDOW: [&str; 4] = ["window", "globalThis", "self", "global"];

impl External {
    /// The key, if this is read from `process.env` or `import.meta.env`.
    pub fn env_key(&self) -> Option<&str> {
        let is_env = self.chain().count() == 3
            && matches!(self.root_name(), "process" | "import.meta")
            && self.owner()?.name() == Some("env");
        self.name().filter(|_| is_env)
    }
}

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn any_global(&mut self, file: FileId, name: &str) -> Value {
        match name {
            "module" => self.common_module(file),
            "exports" => {
                let module = self.common_module(file);
                self.member(&module, name)
            }
            _ => self.provided_global(file, name).unwrap_or_else(|| self.host_global(name)),
        }
    }

    /// What this run assigned to the name hides what other code did, as old scripts use such names
    /// as locals.
    pub(super) fn undeclared(&mut self, context: &Context, name: &str) -> Value {
        if name == "arguments" {
            let given = context.arguments();
            return self.array_at(None, given.unwrap_or_default().to_vec(), given.is_none());
        }
        let own = self.set_in_run(&self.dialect.undeclared, name);
        self.each(&own.unwrap_or(Value::Undefined), |this, own| match own {
            Value::Undefined => this.global(context.file(), name),
            own => own.clone(),
        })
    }

    pub(super) fn set_undeclared(&mut self, name: &str, value: Value, target: Place) {
        let window = self.global(target.file, WINDOW[0]);
        self.assign(&window, name, value.clone(), target);
        self.assign(&Value::Object(self.dialect.undeclared.clone()), name, value, target);
    }

    /// A member of `window`.
    pub fn host_global(&mut self, name: &str) -> Value {
        let window = self.external(Root::Global(WINDOW[0].into()));
        if WINDOW.contains(&name) {
            return window;
        }
        if let Some(assigned) = window.as_external().and_then(|window| window.assigned(name)) {
            return assigned;
        }
        match self.shared_declarations(name)[..] {
            [(file, binding)] => self.variable(file, binding),
            _ => self.external(Root::Global(name.into())),
        }
    }

    fn shared_declarations(&mut self, name: &str) -> Vec<(FileId, BindingId)> {
        let scripts = self.scripts;
        let shared = self.dialect.shared.get_or_insert_with(|| {
            let mut shared: FxHashMap<SmolStr, Vec<_>> = FxHashMap::default();
            for (file, script) in scripts
                .iter()
                .filter(|&(file, script)| self.domain.shares_globals(file) && is_classic(script))
            {
                let is_global = |it: &Binding| {
                    it.function == FunctionId::MODULE
                        && matches!(it.origin, Origin::Declared(_) | Origin::Function(_))
                };
                for (id, binding) in script.bindings().filter(|(_, binding)| is_global(binding)) {
                    shared.entry(script[binding.name].into()).or_default().push((file, id));
                }
            }
            shared
        });
        shared.get(name).cloned().unwrap_or_default()
    }

    pub(super) fn external_member(&mut self, external: &Rc<External>, name: &str) -> Value {
        match (&external.root, &external.from) {
            (Root::Global(global), None) if global == WINDOW[0] => self.host_global(name),
            (Root::Package(_), None) if name == "default" => Value::External(external.clone()),
            _ => {
                let member = external.member(name);
                let setting =
                    member.as_external().and_then(|it| self.scripts.env.get(it.env_key()?));
                setting.map_or(member, |setting| setting.as_str().into())
            }
        }
    }
}

/// Writing to the page navigates or draws, and flags and counters are set again at run time, so
/// neither is kept.
pub(super) fn assign_external(external: &Rc<External>, name: &str, value: &Value) {
    let is_page = |name: &str| matches!(name, "location" | "document");
    let is_setting = |value: &Value| {
        !matches!(value, Value::Undefined | Value::Null | Value::Bool(_) | Value::Number(_))
    };
    if !is_page(external.root_name()) && !is_page(name) && value.alternatives().any(is_setting) {
        external.assign(name, value.clone());
    }
}

/// Whether a file is a plain script, with no imports or exports of either kind.
fn is_classic(script: &Script) -> bool {
    !script.is_module() && script.template.is_none() && !script.mentions(&["require", "exports"])
}
