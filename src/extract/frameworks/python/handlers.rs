//! From a view to the verbs that it answers, and the code for each.

use itertools::Itertools;
use smol_str::{SmolStr, format_smolstr};

use super::Engine;
use crate::extract::{
    frameworks::routers::location,
    interpret::{
        Place, Value,
        python::{WRAPPED, classes, dicts, present},
    },
    routes::{ANY_METHOD, Handler},
};

const MAX_WRAPPERS: usize = 32;

pub(super) struct View {
    /// The innermost function or object.
    inner: Value,
    class: Option<Value>,
    /// Each verb in upper case, or `*`, with the name of its method.
    verbs: Option<Vec<(SmolStr, SmolStr)>>,
}

/// A view, then what each decorator around it was given.
fn layers(view: &Value) -> impl Iterator<Item = Value> {
    let inside = |view: &Value| match view {
        Value::External(external) => {
            let given =
                external.as_call().filter(|(callee, _)| callee.name() != Some("as_view"))?.1;
            let is_view = |it: &&Value| {
                it.is_function()
                    || it.own(WRAPPED).is_some()
                    || it.as_external().is_some_and(|it| it.as_call().is_some())
            };
            given.first().filter(is_view).cloned()
        }
        _ => present(&view.own(WRAPPED)?).next().cloned(),
    };
    std::iter::successors(Some(view.clone()), inside).take(MAX_WRAPPERS)
}

impl View {
    pub fn of(py: &mut Engine, view: &Value) -> Self {
        let layers = layers(view).collect_vec();
        let holder = layers.iter().find(|it| it.own("verbs").is_some());
        let verbs = holder.and_then(|it| it.own("verbs")).map(|table| {
            let row = |(verb, name): (Value, Value)| {
                Some((
                    verb.as_str()?.to_uppercase().into(),
                    present(&name).find_map(Value::as_key)?,
                ))
            };
            dicts::entries(py, &table).into_iter().filter_map(row).collect()
        });
        let class = holder.and_then(|it| it.own("view_class")).filter(|it| !it.is_nullish());
        Self { inner: layers.last().cloned().unwrap_or_default(), class, verbs }
    }

    /// The view, if it is a package's.
    pub fn outside(&self) -> Option<&Value> {
        self.inner
            .as_external()
            .filter(|it| it.package().is_some() && self.verbs.is_none())
            .map(|_| &self.inner)
    }

    /// A base of its class that is a view of a package with no model.
    pub fn unread_base(&self) -> Option<&str> {
        let mut names =
            classes::lineage(self.class.as_ref()?).filter_map(|it| it.as_external()?.name());
        names.find(|name| ["View", "ViewSet", "Resource"].iter().any(|end| name.ends_with(end)))
    }

    /// The handler for each of the `listed` methods, or else for each that the view has.
    pub fn answers(
        &self,
        py: &mut Engine,
        listed: Option<Vec<SmolStr>>,
        default: &str,
    ) -> Vec<(SmolStr, Handler)> {
        let own = self.verbs.as_ref().filter(|it| !it.is_empty() || self.unread_base().is_none());
        let own = own.map(|verbs| {
            verbs
                .iter()
                .map(|(verb, _)| if verb == "*" { ANY_METHOD.into() } else { verb.clone() })
                .collect()
        });
        let methods = listed.or(own).unwrap_or_else(|| vec![default.into()]);
        methods
            .into_iter()
            .unique()
            .map(|method| (method.clone(), self.handler(py, &method)))
            .collect()
    }

    fn handler(&self, py: &mut Engine, method: &str) -> Handler {
        let in_tree = |py: &Engine, place: Option<Place>| {
            place.filter(|it| !py.dialect.prelude.holds(it.file)).map(|it| location(py, it))
        };
        let instance_of = || classes::class_of(&self.inner);
        let Some(class) = self.class.as_ref().or_else(instance_of) else {
            let function = self.inner.function();
            let location = in_tree(py, function.and_then(|it| py.scripts.place_of(it)));
            let name = function
                .and_then(|it| py.scripts.function_name(it))
                .filter(|it| !it.is_empty() && location.is_some());
            return Handler { name: name.map(SmolStr::from), location };
        };
        let (Some(class_name), Some(class_location)) =
            (classes::name(class), in_tree(py, class.place()))
        else {
            return Handler::default();
        };
        let is_own = |verb: &str| verb == method || (verb == "GET" && method == "HEAD");
        let verbs = || self.verbs.iter().flatten();
        let Some((_, name)) = verbs()
            .find(|it| it.0 == method)
            .or_else(|| verbs().find(|it| is_own(&it.0) || it.0 == "*"))
        else {
            return Handler { name: Some(class_name.into()), location: Some(class_location) };
        };
        let code = classes::defined(py, class, name).and_then(|it| layers(&it).last());
        let location = in_tree(py, code.and_then(|it| it.place())).or(Some(class_location));
        Handler { name: Some(format_smolstr!("{class_name}.{name}")), location }
    }
}
