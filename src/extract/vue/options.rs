//! A component's options with its mixins and bases, and the members that they give an instance.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    Vue,
    framework::{Mapped, Setup},
};
use crate::extract::{
    scripts::{Place, Value},
    workspace::FileId,
};

/// The most option objects that make up one component.
const MAX_LAYERS: usize = 256;

/// Option objects from the highest priority to the lowest: a component's own, its mixins from last
/// to first, then its base.
pub(super) type Layers = Rc<[Value]>;

#[derive(Default)]
pub(super) struct Definitions {
    of_files: FxHashMap<FileId, Layers>,
    of_literals: FxHashMap<Place, Layers>,
    /// What `setup` and `data` functions return.
    results: FxHashMap<Place, Value>,
    global_mixins: Vec<(FileId, Layers)>,
}

impl Vue<'_> {
    pub(super) fn register_mixin(&mut self, setup: &Setup) {
        let layers = self.layers(&setup.arguments[0]);
        self.definitions.global_mixins.push((setup.origin, layers));
    }

    /// The options of a `.vue` file's component.
    pub(super) fn file_layers(&mut self, file: FileId) -> Layers {
        if !self.definitions.of_files.contains_key(&file) {
            let layers = self.layers(&Value::Module(file));
            self.definitions.of_files.insert(file, layers);
        }
        self.definitions.of_files[&file].clone()
    }

    /// The options that an expression gives.
    pub(super) fn layers_at(&mut self, place: Place) -> Layers {
        if !self.definitions.of_literals.contains_key(&place) {
            let options = self.evaluator.evaluate(place.file, place.node);
            let layers = self.layers(&options);
            self.definitions.of_literals.insert(place, layers);
        }
        self.definitions.of_literals[&place].clone()
    }

    fn layers(&mut self, options: &Value) -> Layers {
        let (mut layers, mut pending) = (Vec::new(), vec![options.clone()]);
        for _ in 0..MAX_LAYERS {
            match pending.pop() {
                None => break,
                Some(Value::Module(file)) if self.scripts.get(file).is_some() => {
                    if self.scripts.get(file).is_some_and(|it| it.export("default").is_some())
                        || self.component(file).is_none_or(|it| !it.has_script_setup)
                    {
                        pending.push(self.evaluator.default_export(file));
                    }
                    pending.extend(self.macro_options(file));
                }
                Some(either @ Value::Either(_)) => pending.extend(either.alternatives().cloned()),
                Some(Value::Object(class)) if class.is_class() => {
                    pending.extend(self.class_options(&class));
                }
                Some(options @ Value::Object(_)) => {
                    pending.extend(option(&options, "extends"));
                    if let Some(mixins) = option(&options, "mixins") {
                        pending.extend(self.evaluator.items(&mixins));
                    }
                    layers.push(options);
                }
                // A wrapper from a package, such as `toNative(Page)`, keeps the options it is given.
                Some(Value::External(wrapper)) => {
                    pending.extend(wrapper.as_call().and_then(|(_, given)| given.last().cloned()));
                }
                Some(_) => {}
            }
        }
        layers.into()
    }

    /// The argument of `defineOptions`.
    fn macro_options(&mut self, file: FileId) -> Option<Value> {
        let script = self.scripts.get(file).filter(|_| self.has_script_setup(file))?;
        let call = super::syntax::calls(script).find(|call| call.name == "defineOptions")?;
        Some(self.evaluator.evaluate(file, call.argument(0)))
    }

    pub(super) fn has_script_setup(&self, file: FileId) -> bool {
        self.component(file).is_some_and(|component| component.has_script_setup)
    }

    /// The `name` option of a `.vue` file's component.
    pub(super) fn own_name(&mut self, file: FileId) -> Option<Value> {
        option(self.file_layers(file).first()?, "name")
    }

    /// What `this[name]` calls, in a component written in `file`.
    pub(super) fn method(&mut self, file: FileId, layers: &Layers, name: &str) -> Option<Value> {
        let own = self.method_in(layers, name);
        let is_store = || layers.first().is_some_and(|it| option(it, "actions").is_some());
        if own.as_ref().is_some_and(|it| Mapped::from_value(it).is_none()) || is_store() {
            return own;
        }
        let mixins = self.definitions.global_mixins.clone();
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
        let (file, function) = option(object, key)?.as_object()?.function()?;
        let place = Place { file, node: self.scripts.get(file)?[function].node };
        let run = || self.evaluator.run_function(file, function, true);
        Some(self.definitions.results.entry(place).or_insert_with(run).clone())
    }
}

/// An own member of an object, or of any of a value's alternatives.
pub(super) fn option(object: &Value, key: &str) -> Option<Value> {
    object.alternatives().find_map(|object| object.as_object()?.own(key))
}
