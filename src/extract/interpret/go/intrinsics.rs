//! What each [`Intrinsic`] does.

use super::{
    Host, MAP, TYPE, collections, settings, structs, tuple,
    types::{self, Shape, Type},
};
use crate::extract::{
    interpret::{Call, Evaluator, Place, Value, native, parts},
    lang::go::lowering::Intrinsic,
};

/// The tags of the parts of a literal that wait for its type.
const ELIDED: &str = "elided";
const KEY: &str = "key";

pub(super) fn apply(
    go: &mut Evaluator<impl Host>,
    intrinsic: Intrinsic,
    call: &Call,
    site: Place,
) -> Value {
    let (first, second, arguments) = (call.argument(0), call.argument(1), call.arguments);
    let node = go.scripts.get(site.file).and_then(|it| it.call(site.node)).map(|it| it.argument(0));
    let written = Place { node: node.unwrap_or_default(), ..site };
    match intrinsic {
        Intrinsic::Type | Intrinsic::Alias => native(go, TYPE, Vec::new(), Some(site)),
        Intrinsic::Literal => literal(go, written, &arguments[1..], site),
        Intrinsic::Make => match Type::at(go, written).shape {
            Shape::Slice(_) | Shape::Map(_) => literal(go, written, &[], site),
            _ => Value::Unknown,
        },
        Intrinsic::Elided => native(go, ELIDED, arguments.to_vec(), None),
        Intrinsic::Key => native(go, KEY, arguments.to_vec(), None),
        Intrinsic::Zero => Type::at(go, written).zero(go),
        Intrinsic::Unset => {
            let declared = Type::at(go, written);
            structs::unset(go, &declared, false)
        }
        Intrinsic::Setting => settings::new(go, first),
        Intrinsic::Tuple => tuple(go, arguments.to_vec()),
        Intrinsic::Equal => {
            settings::plainly(go, arguments, &mut |_, it| equals(&it[0], &it[1]).into())
        }
        Intrinsic::NotEqual => settings::plainly(go, arguments, &mut |_, it| {
            equals(&it[0], &it[1]).map(|it| !it).into()
        }),
        Intrinsic::Index => settings::plainly(go, arguments, &mut |go, it| {
            collections::lookup(go, &it[0], &it[1])[0].clone()
        }),
        Intrinsic::Lookup => settings::plainly(go, arguments, &mut |go, it| {
            let both = collections::lookup(go, &it[0], &it[1]);
            tuple(go, both.into())
        }),
        Intrinsic::Slice => settings::plainly(go, arguments, &mut |go, it| {
            collections::slice(go, &it[0], &it[1], &it[2]).unwrap_or_default()
        }),
        Intrinsic::Length => settings::plainly(go, std::slice::from_ref(first), &mut |go, it| {
            collections::length(go, &it[0]).map_or(Value::Unknown, |it| Value::Number(it as i32))
        }),
        Intrinsic::Append => collections::append(go, first, arguments.get(1..).unwrap_or_default()),
        Intrinsic::Range => collections::range(go, first),
        Intrinsic::Items => collections::spread(go, first),
        Intrinsic::Assert => types::conform(go, second, written),
        Intrinsic::Is => {
            let wanted = Type::at(go, written);
            go.each(second, |go, value| structs::is_of(go, value, &wanted).into())
        }
        Intrinsic::Holder => {
            go.each(first, |go, it| structs::holder(go, it, second.as_str().unwrap_or_default()))
        }
        Intrinsic::Copy => structs::copy(go, first),
        Intrinsic::Store => {
            match second
                .as_object()
                .filter(|_| structs::is_struct(first) && structs::is_struct(second))
            {
                Some(source) => source
                    .own_entries()
                    .into_iter()
                    .for_each(|(name, value)| go.assign(first, &name, value, site)),
                None => _ = first.as_object().inspect(|it| it.leave_open()),
            }
            Value::Undefined
        }
    }
}

fn equals(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Undefined, other) | (other, Value::Undefined) => match other {
            // A value that only its type stands for may be `nil`.
            Value::Object(object) if object.is_open() => None,
            _ => other.truth().map(|it| !it),
        },
        // Structs are compared by their fields.
        (Value::Object(_), Value::Object(_)) => left.is_same(right).then_some(true),
        _ => left.equals(right, true),
    }
}

/// `elements` are keys and values in turn.
fn literal(
    go: &mut Evaluator<impl Host>,
    written: Place,
    elements: &[Value],
    site: Place,
) -> Value {
    let declared = Type::at(go, written);
    let pairs = elements.as_chunks::<2>().0;
    match declared.shape {
        Shape::Slice(of) => {
            let items = pairs.iter().map(|[_, value]| element(go, of, value, site)).collect();
            go.array_at(Some(declared.place), items, false)
        }
        Shape::Map(of) => {
            let map = native(go, MAP, Vec::new(), Some(declared.place));
            for [key, value] in pairs {
                let key = match parts(key, KEY) {
                    Some([Value::String(name), Value::Null]) => go.global(site.file, name),
                    Some([_, local]) => local.clone(),
                    _ => key.clone(),
                };
                let (key, value) =
                    (settings::as_text(go, &key).as_key(), element(go, of, value, site));
                map.as_object().inspect(|map| {
                    key.map_or_else(|| map.leave_open(), |key| map.define(key, value))
                });
            }
            map
        }
        Shape::Struct(_) => {
            let (made, fields) = (structs::new(go, declared.place), structs::fields(go, &declared));
            for (index, [key, value]) in pairs.iter().enumerate() {
                let field = field_name(key)
                    .map_or(fields.get(index), |name| fields.iter().find(|it| it.name == name));
                if let Some((object, field)) = made.as_object().zip(field) {
                    object.define(field.name, types::conform(go, value, field.written));
                }
            }
            go.dialect.latest.insert(declared.place, made.clone());
            made
        }
        Shape::Outside(outside) => {
            let named = pairs.iter().enumerate().map(|(index, [key, value])| {
                (
                    field_name(key).map_or_else(|| index.to_string().into(), Into::into),
                    value.clone(),
                )
            });
            let fields = [go.object(named)];
            go.invoke(&Call {
                site: Some(site),
                is_new: true,
                ..Call::new(&outside, None, &fields)
            })
        }
        _ => Value::Unknown,
    }
}

fn field_name(key: &Value) -> Option<&str> {
    parts(key, KEY)?[0].as_str()
}

fn element(go: &mut Evaluator<impl Host>, of: Place, value: &Value, site: Place) -> Value {
    match parts(value, ELIDED) {
        Some(elements) => literal(go, of, elements, site),
        None => value.clone(),
    }
}
