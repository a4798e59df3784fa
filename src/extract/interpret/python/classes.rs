//! Classes, instances and the look-up of attributes.

use itertools::Itertools;
use smol_str::SmolStr;

use super::{Host, dicts, is_opaque, modules, own, prelude, present, raise, settings, write};
use crate::extract::interpret::{Call, Evaluator, Place, Root, Value, native, parts};

/// Its parts are its name, its namespace, and its ancestors in the order of look-up.
const CLASS: &str = "class";
/// Its part is its class.
const INSTANCE: &str = "instance";
/// Its parts are the class whose method asks, and the receiver.
pub(super) const SUPER: &str = "super";
/// The part of each of these is a function.
pub(super) const DEFERRED: &str = "deferred";
pub(super) const PROPERTY: &str = "property";
pub(super) const CLASS_METHOD: &str = "classmethod";
pub(super) const STATIC_METHOD: &str = "staticmethod";

/// Bases from outside that give a class nothing of note.
const PLAIN_BASES: [&str; 6] = ["object", "str", "int", "ABC", "Generic", "Protocol"];
const MAX_ANCESTORS: usize = 256;

pub fn name(class: &Value) -> Option<&str> {
    parts(class, CLASS)?[0].as_str()
}

pub fn class_of(instance: &Value) -> Option<&Value> {
    parts(instance, INSTANCE).map(|parts| &parts[0])
}

/// A class, then its ancestors. Those from packages that have no model are external.
pub fn lineage(class: &Value) -> impl Iterator<Item = &Value> + Clone {
    std::iter::once(class).chain(parts(class, CLASS).map_or(&[][..], |parts| &parts[2..]))
}

fn namespace(class: &Value) -> Option<&Value> {
    parts(class, CLASS).map(|parts| &parts[1])
}

pub(super) fn new_class(
    py: &mut Evaluator<impl Host>,
    name: &Value,
    bases: &[Value],
    at: Option<Place>,
) -> Value {
    let bases = bases.iter().filter_map(|base| present(base).min_by_key(|it| is_opaque(it)));
    let is_plain = |base: &&Value| base.external_name().is_some_and(|it| PLAIN_BASES.contains(&it));
    let bases = bases.filter(|base| !is_plain(base)).collect_vec();
    let namespace = py.new_object(None, None);
    py.dialect.instances.push(namespace.clone());
    let parts =
        [name.clone(), Value::Object(namespace)].into_iter().chain(linearise(&bases)).collect_vec();
    py.spend(parts.len());
    native(py, CLASS, parts, at)
}

/// Python's C3 order.
fn linearise(bases: &[&Value]) -> Vec<Value> {
    let mut lines =
        bases.iter().map(|base| lineage(base).collect_vec()).chain([bases.to_vec()]).collect_vec();
    let mut order = Vec::new();
    while order.len() < MAX_ANCESTORS {
        lines.retain(|line| !line.is_empty());
        let is_free =
            |head: &&Value| !lines.iter().any(|line| line[1..].iter().any(|it| it.is_same(head)));
        let mut heads = lines.iter().map(|line| line[0]);
        let Some(next) = heads.clone().find(is_free).or_else(|| heads.next()) else { break };
        lines.iter_mut().for_each(|line| line.retain(|it| !it.is_same(next)));
        order.push(next.clone());
    }
    order
}

/// Tells the ancestors of a class that it has been made.
pub(super) fn finish_class(
    py: &mut Evaluator<impl Host>,
    class: &Value,
    keywords: &Value,
    site: Option<Place>,
) {
    if let Some(hook) = inherited(py, lineage(class).skip(1), "__init_subclass__") {
        let hook = parts(&hook, CLASS_METHOD).map_or(&hook, |it| &it[0]);
        let arguments = [class.clone()].into_iter().chain(present(keywords).cloned()).collect_vec();
        py.invoke(&Call::new(hook, None, &arguments).at(site));
    }
}

pub(super) fn construct(py: &mut Evaluator<impl Host>, call: &Call) -> Value {
    let class = call.callee;
    let instance = native(py, INSTANCE, vec![class.clone()], call.site);
    py.dialect.instances.extend(instance.as_object().cloned());
    let is_dict = lineage(class).any(|it| builtin_name(it) == Some("dict"));
    if is_dict {
        dicts::give_entries(py, &instance);
    }
    match inherited(py, lineage(class), "__init__") {
        Some(initialiser) => {
            let arguments = [std::slice::from_ref(&instance), call.arguments].concat();
            py.invoke(&Call { callee: &initialiser, arguments: &arguments, ..*call });
        }
        None if is_dict => _ = dicts::method(py, &instance, "update", call),
        None => {}
    }
    instance
}

pub(super) fn builtin_name(value: &Value) -> Option<&str> {
    let external = value.as_external().filter(|it| it.from.is_none())?;
    matches!(external.root, Root::Global(_)).then(|| external.root_name())
}

/// Whether the body of a class has bound a name.
pub(super) fn binds(class: &Value, name: &str) -> bool {
    namespace(class).and_then(Value::as_object).and_then(|it| own(it, name)).is_some()
}

/// What the body of a class has bound to a name.
pub(super) fn declared(py: &mut Evaluator<impl Host>, class: &Value, name: &str) -> Option<Value> {
    let namespace = namespace(class)?.as_object()?;
    let value = own(namespace, name)?;
    if !value.alternatives().any(|it| parts(it, DEFERRED).is_some()) {
        return Some(modules::imported(py, &value));
    }
    // In `x = x + 1`, the second `x` is the module's.
    namespace.define(name, Value::Undefined);
    let compute = |py: &mut Evaluator<_>, it: &Value| {
        parts(it, DEFERRED).map_or_else(|| it.clone(), |code| py.call(&code[0], &[]))
    };
    let value = py.apart(|py| py.each(&value, compute));
    namespace.define(name, value.clone());
    Some(value)
}

fn inherited<'v>(
    py: &mut Evaluator<impl Host>,
    mut classes: impl Iterator<Item = &'v Value>,
    name: &str,
) -> Option<Value> {
    classes.find_map(|class| declared(py, class, name))
}

/// An attribute of a class or of its known ancestors, as it is stored.
pub fn defined(py: &mut Evaluator<impl Host>, class: &Value, name: &str) -> Option<Value> {
    inherited(py, lineage(class), name)
}

/// The attributes of a class, those of its ancestors first, as they are stored. None is worked out.
pub fn entries(class: &Value) -> Vec<(SmolStr, Value)> {
    let namespaces = lineage(class).filter_map(|it| namespace(it)?.as_object()).collect_vec();
    let entries = namespaces.into_iter().rev().flat_map(|it| it.own_entries());
    entries.collect::<indexmap::IndexMap<_, _>>().into_iter().collect()
}

pub(super) fn is_method(member: &Value) -> bool {
    member.is_function()
        || [PROPERTY, CLASS_METHOD, STATIC_METHOD].iter().any(|tag| parts(member, tag).is_some())
}

/// A member of a class as it is read through `receiver`, which is an instance or a class.
fn bound(py: &mut Evaluator<impl Host>, member: &Value, receiver: &Value) -> Value {
    let class = class_of(receiver);
    py.each(member, |py, member| {
        if let Some([function]) = parts(member, STATIC_METHOD) {
            function.clone()
        } else if let Some([function]) = parts(member, CLASS_METHOD) {
            py.bind(function.clone(), None, vec![class.unwrap_or(receiver).clone()])
        } else if class.is_none() {
            member.clone()
        } else if let Some([getter]) = parts(member, PROPERTY) {
            py.call(getter, std::slice::from_ref(receiver))
        } else if member.as_object().is_some_and(|it| it.is_from_open_scope().is_some()) {
            py.bind(member.clone(), None, vec![receiver.clone()])
        } else {
            member.clone()
        }
    })
}

/// A method or attribute that the known classes of an instance, class or `super()` give it.
pub(super) fn from_class(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    name: &str,
) -> Option<Value> {
    let (asking, receiver) =
        parts(object, SUPER).map_or((None, object), |it| (Some(&it[0]), &it[1]));
    let line = lineage(class_of(receiver).unwrap_or(receiver));
    let start = asking
        .map_or(Some(0), |asking| Some(line.clone().position(|it| it.is_same(asking))? + 1))?;
    let member = inherited(py, line.skip(start), name)?;
    Some(bound(py, &member, receiver))
}

pub(super) fn attribute_or_error(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    name: &str,
) -> Value {
    attribute(py, object, name).unwrap_or_else(|| raise(py, "AttributeError"))
}

/// `None` if the object surely lacks it.
pub fn attribute<D: Host>(py: &mut Evaluator<D>, object: &Value, name: &str) -> Option<Value> {
    match object {
        Value::Module(file) => modules::member(py, *file, name),
        Value::External(external) => {
            let module = external.package().and_then(|_| prelude::dotted_name(external));
            Some(
                module
                    .and_then(|it| prelude::member(py, &it, name))
                    .unwrap_or_else(|| external.member(name)),
            )
        }
        Value::Object(_) if !settings::is_setting(object) => object_attribute(py, object, name),
        Value::Object(_) | Value::Either(_) => {
            Some(settings::plainly(py, std::slice::from_ref(object), &mut |py, it| {
                attribute(py, &it[0], name).unwrap_or_default()
            }))
        }
        // A member of an enum is its value.
        Value::String(_) | Value::Number(_) if name == "value" => Some(object.clone()),
        Value::Null => None,
        _ => Some(Value::Unknown),
    }
}

fn object_attribute<D: Host>(py: &mut Evaluator<D>, object: &Value, name: &str) -> Option<Value> {
    if let Some(found) = own(object.as_object()?, name).or_else(|| from_class(py, object, name)) {
        return Some(found);
    }
    if let Some(folder) = parts(object, modules::FOLDER) {
        return modules::folder_member(py, folder, name);
    }
    if let Some(found) = special_attribute(py, object, name) {
        return Some(found);
    }
    if class_of(object).is_some()
        && let Some(fallback) = from_class(py, object, "__getattr__")
    {
        return Some(py.call(&fallback, &[name.into()]))
            .filter(|it| !matches!(it, Value::Undefined));
    }
    let class = class_of(object).unwrap_or(object);
    if self::name(class).is_none() {
        return (!object.is_function()).then_some(Value::Unknown);
    }
    let outside = lineage(class).find(|it| is_opaque(it) && builtin_name(it) != Some("dict"))?;
    let inherited = || outside.as_external().map_or(Value::Unknown, |base| base.member(name));
    Some(D::member(py, object, name).unwrap_or_else(inherited))
}

fn special_attribute(py: &mut Evaluator<impl Host>, object: &Value, name: &str) -> Option<Value> {
    match name {
        "__class__" => class_of(object).cloned(),
        "__mro__" => self::name(object).map(|_| py.array(lineage(object).cloned().collect())),
        "__name__" | "__qualname__" => self::name(object).map(Value::from).or_else(|| {
            Some(py.scripts.function_name(object.function()?)?.rsplit('.').next()?.into())
        }),
        "__module__" => {
            modules::variable(py, class_of(object).unwrap_or(object).place()?.file, "__name__")
        }
        "__dict__" => Some(dicts::of_attributes(py, object)),
        "__doc__" => Some(Value::Unknown),
        "setter" | "deleter" => parts(object, PROPERTY).map(|_| py.constant(object.clone())),
        _ => None,
    }
}

pub(super) fn set_attribute(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    name: &str,
    value: &Value,
) {
    for object in object.alternatives() {
        let holder = match object {
            Value::Module(file) => {
                modules::load(py, *file);
                Value::Object(modules::namespace(py, *file))
            }
            Value::Object(it) if !it.is_array() => namespace(object).unwrap_or(object).clone(),
            _ => continue,
        };
        write(py, &holder, name, value.clone());
    }
}

/// `issubclass`. A class from outside is taken to derive from no class that is known.
pub(super) fn derives_from(class: &Value, ancestor: &Value) -> Option<bool> {
    let is_known = name(class).is_some() && !matches!(ancestor, Value::Unknown);
    let is_same = |it: &Value| !matches!(it, Value::Unknown) && it.is_same(ancestor);
    let may_hide =
        is_opaque(ancestor) && builtin_name(ancestor).is_none() && lineage(class).any(is_opaque);
    lineage(class).any(is_same).then_some(true).or((is_known && !may_hide).then_some(false))
}
