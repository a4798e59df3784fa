//! Structs. A field gets its zero when it is first read, unless the struct is open, and so may hold
//! anything, or was decoded, and so holds settings.

use itertools::Itertools;

use super::{
    Host, MAP, STRUCT, TYPE, settings,
    types::{self, Shape, Type},
};
use crate::extract::{
    interpret::{Evaluator, Place, Value, native, parts},
    lang::script::Node,
};

/// The member that marks a decoded struct. No code can spell it.
const DECODED: &str = "#decoded";
/// The tag of a method of an interface whose value is not known. Its part is `Interface.method`.
pub const ABSTRACT: &str = "abstract method";
/// How deep embedded structs and structs in structs are searched.
const MAX_DEPTH: usize = 5;
/// The keys of tags that give a default.
const DEFAULT_TAGS: [&str; 4] = ["default:\"", "envDefault:\"", "env-default:\"", "default="];

pub(super) struct Field<'p> {
    pub name: &'p str,
    pub written: Place,
    place: Place,
    is_embedded: bool,
    tag: &'p str,
}

pub fn is_struct(value: &Value) -> bool {
    parts(value, STRUCT).is_some()
}

pub(super) fn new(go: &mut Evaluator<impl Host>, of: Place) -> Value {
    let value = native(go, STRUCT, Vec::new(), Some(of));
    go.dialect.structs.extend(value.as_object().cloned());
    value
}

pub(super) fn copy(go: &mut Evaluator<impl Host>, value: &Value) -> Value {
    let Some((source, of)) = value.as_object().zip(value.place()).filter(|_| is_struct(value))
    else {
        return value.clone();
    };
    let copy = new(go, of);
    if let Some(target) = copy.as_object() {
        source.own_entries().into_iter().for_each(|(name, field)| target.define(name, field));
        if source.is_open() {
            target.leave_open();
        }
    }
    copy
}

/// The fields of a struct, or the methods of an interface.
pub(super) fn fields<'p>(go: &Evaluator<'p, impl Host>, of: &Type) -> Vec<Field<'p>> {
    let (Shape::Struct(list) | Shape::Interface(list)) = of.shape else { return Vec::new() };
    let Some(script) = go.scripts.get(list.file) else { return Vec::new() };
    let Node::TypeName { arguments, .. } = script[list.node] else { return Vec::new() };
    let field = |&node| {
        let Node::Property { key, value, is_static: is_embedded, .. } = script[node] else {
            return None;
        };
        let tag =
            script.attachments(node).first().and_then(|&it| script.string(it)).unwrap_or_default();
        let [written, place] = [value, node].map(|node| Place { node, ..list });
        Some(Field { name: script.string(key)?, written, place, is_embedded, tag })
    };
    script[arguments].iter().filter_map(field).collect()
}

/// A member that an object does not hold itself. `None` leaves a native object to the domain.
pub(super) fn member(go: &mut Evaluator<impl Host>, object: &Value, name: &str) -> Option<Value> {
    if parts(object, TYPE).is_some() {
        return Some(types::method(go, object.place()?, name).unwrap_or_default());
    }
    if object.is_array() && name.starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let is_typed = is_struct(object) || object.is_array() || parts(object, MAP).is_some();
    (is_typed || object.is_function())
        .then(|| find(go, object, name, 0).map(|it| it.1).unwrap_or_default())
}

/// The struct that holds a field.
pub(super) fn holder(go: &mut Evaluator<impl Host>, object: &Value, name: &str) -> Value {
    let found = is_struct(object).then(|| find(go, object, name, 0)).flatten();
    found.map_or_else(|| object.clone(), |it| it.0)
}

/// A field or method, after the value that has it.
pub(super) fn find(
    go: &mut Evaluator<impl Host>,
    object: &Value,
    name: &str,
    depth: usize,
) -> Option<(Value, Value)> {
    let found = |member| Some((object.clone(), member));
    if let Some(own) = object.own(name) {
        return found(own);
    }
    let place = object.place().filter(|_| depth < MAX_DEPTH)?;
    if let Some(method) = types::method(go, place, name) {
        return found(go.bind(method, None, vec![object.clone()]));
    }
    let own = Type::at(go, place);
    let fields = fields(go, &own);
    go.spend(fields.len());
    if let Some(field) = fields.iter().find(|it| it.name == name) {
        if matches!(own.shape, Shape::Interface(_)) {
            let name = format!("{}.{name}", types::name_at(go, place).unwrap_or_default());
            return found(native(go, ABSTRACT, vec![name.as_str().into()], Some(field.place)));
        }
        return found(first_value(go, object, field));
    }
    if matches!(own.shape, Shape::Interface(_)) && depth > 0 {
        // Interfaces embed each other by the dozen, and no handler lies that deep.
        return None;
    }
    // A type of another module may have any member, so it is asked last.
    let mut outside = Vec::new();
    for field in fields.iter().filter(|it| it.is_embedded) {
        let mut inner = object.own(field.name).unwrap_or_else(|| first_value(go, object, field));
        if inner.is_nullish() {
            inner = Type::at(go, field.written).any_value(go);
        }
        match is_struct(&inner).then(|| find(go, &inner, name, depth + 1)) {
            Some(Some((holder, member))) if is_struct(&holder) => return Some((holder, member)),
            Some(found) => outside.extend(found.map(|it| it.0)),
            None => outside.push(inner),
        }
    }
    let holder = outside.into_iter().min_by_key(|it| it.as_object().is_none())?;
    Some((holder.clone(), go.member(&holder, name)))
}

fn first_value(go: &mut Evaluator<impl Host>, owner: &Value, field: &Field) -> Value {
    let Some(object) = owner.as_object() else { return Value::Unknown };
    let declared = Type::at(go, field.written);
    let is_decoded = object.own(DECODED).is_some();
    let default = (is_decoded || object.is_open()).then(|| default_for(go, field)).flatten();
    let value = match (default, &declared.shape) {
        (Some(default), Shape::Other) => settings::new(go, &default),
        _ if object.is_open() => declared.any_value(go),
        _ if is_decoded => unset(go, &declared, true),
        _ => declared.zero(go),
    };
    if !value.is_nullish() {
        object.define(field.name, value.clone());
    }
    value
}

fn default_for(go: &Evaluator<impl Host>, field: &Field) -> Option<Value> {
    let written =
        DEFAULT_TAGS.iter().find_map(|key| field.tag.split_once(key)?.1.split('"').next());
    let of_tag = written.map(|text| text.parse().map_or_else(|_| text.into(), Value::Bool));
    let is_own = |key: &str| {
        key.rsplit('.')
            .next()
            .is_some_and(|it| it.replace(['_', '-'], "").eq_ignore_ascii_case(field.name))
    };
    of_tag.or_else(|| {
        go.dialect
            .defaults
            .iter()
            .filter(|it| is_own(it.0))
            .exactly_one()
            .ok()
            .map(|it| it.1.clone())
    })
}

/// The first value of a variable or field that other code may fill.
pub(super) fn unset(go: &mut Evaluator<impl Host>, declared: &Type, is_field: bool) -> Value {
    match declared.shape {
        Shape::Struct(_) if !declared.is_pointer => {
            let value = new(go, declared.place);
            decode(go, &value, 0);
            value
        }
        Shape::Struct(_) | Shape::Slice(_) | Shape::Map(_) | Shape::Outside(_) if is_field => {
            declared.any_value(go)
        }
        _ => {
            let zero = declared.zero(go);
            settings::new(go, &zero)
        }
    }
}

/// Takes a struct to be filled from a file or the environment. What it holds are the defaults.
pub fn decode(go: &mut Evaluator<impl Host>, value: &Value, depth: usize) {
    let Some(object) = value.as_object().filter(|it| is_struct(value) && it.own(DECODED).is_none())
    else {
        return;
    };
    let fields = object.own_entries();
    object.define(DECODED, Value::Bool(true));
    for (name, field) in fields.into_iter().filter(|_| depth < MAX_DEPTH) {
        decode(go, &field, depth + 1);
        object.define(name, settings::new(go, &field));
    }
}

/// Whether a value is of a type, if that is known.
pub(super) fn is_of(go: &mut Evaluator<impl Host>, value: &Value, wanted: &Type) -> Option<bool> {
    let own = Type::at(go, value.place().filter(|_| is_struct(value))?);
    match (&own.shape, &wanted.shape) {
        (Shape::Struct(_), Shape::Struct(_)) => Some(own.is_same(wanted)),
        (Shape::Struct(_), Shape::Interface(_)) => {
            let methods = fields(go, wanted).into_iter().filter(|it| !it.is_embedded);
            let found: Option<Vec<_>> = methods.map(|it| find(go, value, it.name, 0)).collect();
            found.map_or(Some(false), |all| all.iter().all(|it| it.1.is_function()).then_some(true))
        }
        _ => None,
    }
}
