//! The members that a component takes from a store, of Vuex or of Pinia.

use smol_str::SmolStr;

use super::{pinia, vuex::Kind};
use crate::extract::interpret::{Call, Domain, Evaluator, Value};

/// The key under which a [`Mapped`] keeps its parts. No code can spell it.
const MAPPED: &str = "\0mapped";

/// A member that a map helper or a decorator takes from a store.
pub struct Mapped {
    pub kind: Kind,
    pub path: SmolStr,
    /// For Pinia, the store.
    pub store: Value,
    /// The function that stands in place of a name, as in `mapState({ name: state => … })`.
    pub selector: Value,
}

impl Mapped {
    pub fn new(kind: Kind, namespace: &str, name: &str, store: Value) -> Self {
        let path = match namespace.trim_end_matches('/') {
            "" => name.into(),
            namespace => format!("{namespace}/{name}").into(),
        };
        Self { kind, path, store, selector: Value::Undefined }
    }

    pub fn into_value<D: Domain>(self, evaluator: &mut Evaluator<D>) -> Value {
        evaluator.object([
            (MAPPED.into(), self.kind.option().into()),
            ("path".into(), Value::String(self.path)),
            ("store".into(), self.store),
            ("selector".into(), self.selector),
        ])
    }

    pub fn from_value(value: &Value) -> Option<Self> {
        let object = value.as_object()?;
        let option = object.own(MAPPED)?;
        let kind = Kind::ALL.into_iter().find(|kind| option.as_str() == Some(kind.option()))?;
        Some(Self {
            kind,
            path: object.own("path")?.as_str()?.into(),
            store: object.own("store")?,
            selector: object.own("selector")?,
        })
    }
}

/// `mapActions(…)` and its like.
pub(super) fn helper(evaluator: &mut Evaluator<impl Domain>, call: &Call) -> Option<Value> {
    let kind = match call.callee.as_external()?.name()? {
        "mapActions" => Kind::Action,
        "mapMutations" => Kind::Mutation,
        "mapGetters" => Kind::Getter,
        "mapState" | "mapWritableState" => Kind::State,
        "mapStores" => {
            let stores = call.arguments.iter().filter_map(|hook| {
                let id = pinia::id(hook.as_external()?)?;
                Some((format!("{id}Store").into(), store_of(evaluator, hook, call)))
            });
            let stores: Vec<_> = stores.collect();
            return Some(evaluator.object(stores));
        }
        _ => return None,
    };
    let names = call.arguments.last().filter(|it| it.as_object().is_some())?;
    let (namespace, store) = match mapped_source(call) {
        None => ("", Value::Undefined),
        Some(Value::String(namespace)) => (namespace.as_str(), Value::Undefined),
        Some(hook) => ("", store_of(evaluator, hook, call)),
    };

    let mapped = evaluator.new_object(call.site, None);
    for (key, source) in evaluator.entries(names) {
        let key = if names.is_array() { source.as_key().unwrap_or_default() } else { key };
        let member =
            Mapped::new(kind, namespace, source.as_str().unwrap_or_default(), store.clone());
        mapped.define(key, Mapped { selector: source, ..member }.into_value(evaluator));
    }
    Some(Value::Object(mapped))
}

/// What a map helper is given before its members: a Vuex namespace or a Pinia hook.
fn mapped_source<'c>(call: &Call<'c>) -> Option<&'c Value> {
    let preset =
        || call.callee.as_external()?.owner()?.result_of("createNamespacedHelpers")?.first();
    call.arguments.split_last()?.1.first().or_else(preset)
}

/// What a Pinia hook such as `useShelfStore` returns.
fn store_of(evaluator: &mut Evaluator<impl Domain>, hook: &Value, call: &Call) -> Value {
    evaluator.invoke(&Call::new(hook, None, &[]).at(call.site))
}
