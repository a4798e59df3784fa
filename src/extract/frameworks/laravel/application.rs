//! The state of the running app that no branch undoes, and the functions that give the prelude
//! access to it.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    layout::Layout,
    php::{
        ANONYMOUS, Args, Interpreter, Origin, ScopeId, Slots, SourceLine, Value, absolute, fold,
        is_unknown,
    },
};
use crate::{
    extract::{Env, workspace::FileId},
    facts::RouteStatus,
};

pub struct Application<'a> {
    pub root: SmolStr,
    pub layout: &'a Layout,
    pub env: &'a Env,
    /// Each config file's array, by the file's name.
    pub config: Slots<'a>,
    /// The package files that are still to be merged into each config file, under their keys.
    pub config_defaults: FxHashMap<SmolStr, Vec<(SmolStr, FileId)>>,
    /// The settings without a default, in the order of the characters that stand for them.
    unset_keys: IndexSet<String>,
    /// Where the app registers a provider whose name is not known.
    pub unknown_provider: Option<SourceLine>,
    queues: FxHashMap<SmolStr, VecDeque<(Value<'a>, ScopeId)>>,
    done: FxHashMap<SmolStr, Vec<ScopeId>>,
    pub memory: FxHashMap<SmolStr, Value<'a>>,
}

impl<'a> Application<'a> {
    pub fn new(layout: &'a Layout, env: &'a Env) -> Self {
        Self {
            root: layout.root.clone(),
            layout,
            env,
            config: Slots::default(),
            config_defaults: FxHashMap::default(),
            unset_keys: IndexSet::new(),
            unknown_provider: None,
            queues: FxHashMap::default(),
            done: FxHashMap::default(),
            memory: FxHashMap::default(),
        }
    }

    /// An unknown that equals itself; `key` says how to give it a value.
    pub fn unset(&mut self, key: String) -> Value<'a> {
        let (index, _) = self.unset_keys.insert_full(key);
        char::from_u32(ANONYMOUS as u32 + 1 + index as u32).map_or(Value::UNKNOWN, Value::Unknown)
    }

    pub fn unset_key(&self, character: char) -> Option<&String> {
        self.unset_keys.get_index((character as usize).checked_sub(ANONYMOUS as usize + 1)?)
    }

    pub fn owns_class(&self, class: &str) -> bool {
        let class = class.trim_start_matches('\\');
        self.layout.namespaces.iter().any(|namespace| class.starts_with(namespace.as_str()))
    }

    pub fn is_registered(&self, provider: &str) -> bool {
        self.done.contains_key(&fold(provider))
    }
}

impl<'a> Interpreter<'a> {
    /// `config`, `env`, and the `assay_` functions that only the prelude calls.
    pub fn call_intrinsic(&mut self, name: &str, args: &Args<'a>) -> Option<Value<'a>> {
        let (first, second) = (args.get(0, "key"), args.get(1, "default"));
        let key = first.text();
        Some(match name {
            "config" => self.config_helper(args),
            "env" | "getenv" => self.env(&key, args.nth(1)),
            "assay_raw_config" => self.raw_config(&key).unwrap_or_default(),
            "assay_root" => absolute(&self.app.root).into(),
            "assay_version" => Value::Int(self.app.layout.laravel_version),
            "assay_router" => Value::Object(self.router_object()),
            "assay_mount" => self.mount(&first, second),
            "assay_unseen" => self.call_unseen(args),
            "assay_is_unknown" => (key.contains(is_unknown)
                && matches!(first.plain(), Value::Unknown(_) | Value::Str(_)))
            .into(),
            "assay_perhaps" => first.perhaps(),
            "assay_plain" => first.plain().clone(),
            "assay_merge_config" => {
                self.merge_config(&key, &second.text());
                Value::Null
            }
            "assay_setting" => first.with(Origin::Default),
            "assay_build" => {
                let class = self.class(&key).filter(|class| class.is_concrete);
                let given = Args::from(&*second.to_array());
                class.map_or(Value::UNKNOWN, |class| self.instantiate(&class, given))
            }
            "assay_visit" => {
                let class = match first.object() {
                    Some(object) => object.class.clone(),
                    None => self.class(&key),
                };
                if let Some(place) = class.and_then(|class| class.place) {
                    let line = second.int().filter(|line| *line > 0);
                    self.place =
                        SourceLine { line: line.map_or(place.line, |it| it as u32), ..place };
                }
                Value::Null
            }
            "class_alias" => {
                self.app.memory.insert(fold(&format!("alias {}", second.text())), first);
                Value::Bool(true)
            }
            "assay_remember" => {
                self.app.memory.insert(fold(&key), second.clone());
                second
            }
            "assay_recall" => self.app.memory.get(&fold(&key)).cloned().unwrap_or_default(),
            "assay_once" => self.is_first_time(&key).into(),
            "assay_later" => {
                self.app.queues.entry(key).or_default().push_back((second, self.scope));
                Value::Null
            }
            "assay_run" => {
                self.run_queue(&key);
                Value::Null
            }
            "assay_unknown_provider" => {
                self.note("the provider that is registered here is not known");
                self.app.unknown_provider.get_or_insert(self.place);
                Value::Null
            }
            "assay_note" => {
                self.note(key);
                Value::Null
            }
            "assay_requires" => self.app.layout.packages.contains(&key).into(),
            "assay_classes_in" => {
                let classes = self.locate(&key).map(|file| self.classes_in(file));
                Value::list(classes.iter().flatten().map(|class| class.name.clone().into()))
            }
            "assay_modules" => Value::list(self.app.layout.modules.iter().map(|module| {
                let is_enabled = if module.is_enabled { Value::Bool(true) } else { Value::UNKNOWN };
                let path = absolute(&module.manifest.folder).into();
                Value::list([(&module.manifest.json).into(), path, is_enabled])
            })),
            _ => return self.resource_intrinsic(name, args),
        })
    }

    fn is_first_time(&mut self, key: &str) -> bool {
        let key = fold(key);
        let is_first = self.app.done.get(&key).is_none_or(|scopes| !self.covers_scope(scopes));
        if is_first {
            self.app.done.entry(key).or_default().push(self.scope);
        }
        is_first
    }

    /// Runs callbacks, and those that they add, each under the conditions that it was added under.
    fn run_queue(&mut self, queue: &str) {
        while let Some((callback, scope)) =
            self.app.queues.get_mut(queue).and_then(VecDeque::pop_front)
        {
            let outer = self.scope;
            if self.scopes.status(scope) != RouteStatus::Live {
                self.scope = scope;
            }
            self.entry(|this| this.call(&callback, Args::default()));
            self.scope = outer;
        }
    }
}
