//! A component's options with its mixins and bases, and the members that they give an instance.

use rustc_hash::FxHashMap;

use super::{
    Vue,
    model::{Layers, Mapped, definitions::layers, option, this::Owner},
};
use crate::extract::{
    interpret::{Place, Value},
    workspace::{FileId, paths},
};

#[derive(Default)]
pub(super) struct Known {
    layers: FxHashMap<Owner, Layers>,
    /// What `setup` and `data` functions return.
    results: FxHashMap<Place, Value>,
}

impl Vue<'_> {
    pub(super) fn layers(&mut self, owner: Owner) -> Layers {
        let known = self.options.layers.entry(owner).or_insert_with(|| {
            let component = match owner {
                Owner::File(file) => Value::Module(file),
                Owner::Options(place) => self.evaluator.evaluate(place.file, place.node),
            };
            layers(&mut self.evaluator, &component)
        });
        known.clone()
    }

    /// The `name` option of a `.vue` file's component.
    pub(super) fn own_name(&mut self, file: FileId) -> Option<Value> {
        let declared = self.layers(Owner::File(file)).first().and_then(|it| option(it, "name"));
        declared.or_else(|| self.scripts.component(file)?.name.clone().map(Value::String))
    }

    /// Gives a `<script setup>` component the names that its compiled form has, for code that
    /// registers it under them.
    pub(super) fn name_compiled_component(&mut self, file: FileId) {
        if !self.scripts.has_script_setup(file) || self.evaluator.declares_default(file) {
            return;
        }
        let Value::Object(compiled) = self.evaluator.default_export(file) else { return };
        compiled.define("__name", paths::stem(self.scripts.workspace.path(file)).into());
        if let Some(name) = self.own_name(file) {
            compiled.define("name", name);
        }
    }

    /// What `this[name]` calls, in a component written in `file`.
    pub(super) fn method(&mut self, file: FileId, layers: &Layers, name: &str) -> Option<Value> {
        let own = self.method_in(layers, name);
        if own.as_ref().is_some_and(|it| Mapped::from_value(it).is_none()) || is_store(layers) {
            return own;
        }
        let mixins = self.evaluator.domain.model.mixins.clone();
        let global = mixins.iter().filter_map(|(at, it)| Some((*at, self.method_in(it, name)?)));
        let global = global.collect();
        self.apps.closest(file, global).pop().or(own)
    }

    fn method_in(&mut self, layers: &Layers, name: &str) -> Option<Value> {
        let mut mapped = None;
        for options in layers.iter() {
            let groups =
                ["methods", "computed", "actions", "getters"].map(|it| option(options, it));
            for group in
                self.result(options, "setup").into_iter().chain(groups.into_iter().flatten())
            {
                match option(&group, name) {
                    Some(member) if Mapped::from_value(&member).is_none() => return Some(member),
                    member => mapped = mapped.or(member),
                }
            }
        }
        mapped
    }

    /// The value of `this[name]`, where `setup`, `data` or a computed property gives it.
    pub(super) fn field(&mut self, layers: &Layers, name: &str) -> Option<Value> {
        layers.iter().find_map(|options| {
            let mut returned = |key| option(&self.result(options, key)?, name);
            returned("setup").or_else(|| returned("data")).or_else(|| {
                let computed = option(options, "computed")?;
                self.result(&computed, name).or_else(|| option(&computed, name))
            })
        })
    }

    /// What a member returns, if it is a function.
    pub(super) fn result(&mut self, object: &Value, key: &str) -> Option<Value> {
        let (file, function) = option(object, key)?.function()?;
        let place = self.scripts.place_of((file, function))?;
        let run = || self.evaluator.run_function(file, function, true);
        Some(self.options.results.entry(place).or_insert_with(run).clone())
    }
}

/// Whether options are those of a store, not of a component.
pub(super) fn is_store(layers: &Layers) -> bool {
    layers.first().is_some_and(|options| option(options, "actions").is_some())
}
