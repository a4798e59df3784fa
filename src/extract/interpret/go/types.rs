//! Types, which are read from where they are written.

use super::{Host, TUPLE, TYPE, packages, results, settings, structs, tuple};
use crate::extract::{
    interpret::{Call, Code, Evaluator, Place, Step, Value, parts},
    lang::{
        go::lowering::{Constructor, Intrinsic},
        script::{CallSite, Node, NodeId, Origin, Script},
    },
};

/// How many names, aliases and pointers are followed to a type.
const MAX_LINKS: usize = 16;

pub struct Type {
    /// Its declaration, or where it is spelled out if it has no name.
    pub place: Place,
    pub shape: Shape,
    pub is_pointer: bool,
}

pub enum Shape {
    /// With the place that lists the fields or methods.
    Struct(Place),
    Interface(Place),
    /// With the type of the items.
    Slice(Place),
    Map(Place),
    /// Of another module.
    Outside(Value),
    Other,
}

/// The intrinsic that a node calls, with the call.
pub fn intrinsic_at(script: &Script, node: NodeId) -> Option<(Intrinsic, CallSite<'_>)> {
    let call =
        script.call(node).filter(|it| it.receiver.is_some_and(|it| script[it] == Node::Null))?;
    Some((call.name.parse().ok()?, call))
}

/// The name of the type that is declared at a place.
pub fn name_at<'p>(go: &Evaluator<'p, impl Host>, place: Place) -> Option<&'p str> {
    let script = go.scripts.get(place.file)?;
    let (_, call) = intrinsic_at(script, place.node).filter(|it| it.0 == Intrinsic::Type)?;
    script.string(call.argument(0))
}

impl Type {
    pub fn at(go: &mut Evaluator<impl Host>, mut place: Place) -> Self {
        let (mut named, mut is_pointer, mut shape) = (None, false, Shape::Other);
        for _ in 0..MAX_LINKS {
            let Some(script) = go.scripts.get(place.file) else { break };
            if let Some((intrinsic, call)) = intrinsic_at(script, place.node) {
                named = named.or((intrinsic == Intrinsic::Type).then_some(place));
                place.node = call.argument(1);
                continue;
            }
            let Node::TypeName { name, arguments } = script[place.node] else { break };
            let inner =
                Place { node: script[arguments].first().copied().unwrap_or_default(), ..place };
            shape = match script.string(name).and_then(|it| it.parse().ok()) {
                Some(Constructor::Pointer) => {
                    (place, is_pointer) = (inner, true);
                    continue;
                }
                Some(Constructor::Struct) => Shape::Struct(place),
                Some(Constructor::Interface) => Shape::Interface(place),
                Some(Constructor::Slice) => Shape::Slice(inner),
                Some(Constructor::Map) => Shape::Map(inner),
                Some(Constructor::Other) => Shape::Other,
                None => match go.evaluate(place.file, name) {
                    declared if parts(&declared, TYPE).is_some() => {
                        place = declared.place().unwrap_or(inner);
                        continue;
                    }
                    outside @ Value::External(_) => Shape::Outside(outside),
                    _ => Shape::Other,
                },
            };
            break;
        }
        Self { place: named.unwrap_or(place), shape, is_pointer }
    }

    /// Whether the two are one named type, pointers aside.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Outside(own), Shape::Outside(other)) => own.is_same(other),
            _ => self.place == other.place,
        }
    }

    pub(super) fn zero(&self, go: &mut Evaluator<impl Host>) -> Value {
        match &self.shape {
            _ if self.is_pointer => Value::Undefined,
            Shape::Struct(_) => structs::new(go, self.place),
            // Most types of other modules that are declared with no value are interfaces or numbers.
            Shape::Outside(outside) if outside.external_name() == Some("ServeMux") => {
                go.invoke(&Call {
                    site: Some(self.place),
                    is_new: true,
                    ..Call::new(outside, None, &[])
                })
            }
            _ => Value::Undefined,
        }
    }

    /// A value of which nothing is known but this type.
    pub fn any_value(&self, go: &mut Evaluator<impl Host>) -> Value {
        match &self.shape {
            Shape::Struct(_) | Shape::Interface(_) => {
                let value = structs::new(go, self.place);
                value.as_object().inspect(|it| it.leave_open());
                value
            }
            Shape::Outside(Value::External(outside)) => {
                outside.then(Step::Call { arguments: [].into(), site: self.place, is_new: false })
            }
            _ => Value::Unknown,
        }
    }
}

/// A value, with what its declared type adds to one that is not known.
pub(super) fn conform(go: &mut Evaluator<impl Host>, value: &Value, written: Place) -> Value {
    let source = match value {
        Value::Unknown => None,
        Value::External(external) if settings::default_of(value).is_none() => external.package(),
        _ => return value.clone(),
    };
    let declared = Type::at(go, written);
    let adds = match (&declared.shape, source) {
        (_, None) | (Shape::Struct(_), _) => true,
        (Shape::Outside(Value::External(outside)), _) => {
            declared.is_pointer && outside.package() != source
        }
        _ => false,
    };
    if adds { declared.any_value(go) } else { value.clone() }
}

/// The types of a function's parameters, its receiver first, and of its results.
pub fn signature(go: &Evaluator<impl Host>, (file, function): Code) -> [Vec<Place>; 2] {
    let Some(script) = go.scripts.get(file) else { return Default::default() };
    let lists = script.attachments(script[function].node);
    [0, 1].map(|index| match lists.get(index).map(|&it| script[it]) {
        Some(Node::Array(types)) => {
            script[types].iter().map(|&node| Place { file, node }).collect()
        }
        _ => Vec::new(),
    })
}

/// Whether a function has an assignment to a field, or through a pointer.
pub fn writes_fields(go: &Evaluator<impl Host>, (file, function): Code) -> bool {
    go.scripts.get(file).is_some_and(|script| {
        let mut intrinsics = script[function].nodes().filter_map(|it| intrinsic_at(script, it));
        intrinsics.any(|(it, _)| matches!(it, Intrinsic::Holder | Intrinsic::Store))
    })
}

pub(super) fn arguments(
    go: &mut Evaluator<impl Host>,
    function: Code,
    given: &[Value],
) -> Box<[Value]> {
    let [types, _] = signature(go, function);
    let given = given.iter().flat_map(results).enumerate();
    let pass = |(index, value): (usize, &Value)| match types.get(index) {
        Some(&written)
            if structs::is_struct(value)
                && is_by_value(go, written, value)
                && writes_fields(go, function) =>
        {
            structs::copy(go, value)
        }
        Some(&written) => conform(go, value, written),
        None => value.clone(),
    };
    given.map(pass).collect()
}

/// The `T` of a type that is written `*p.T`.
pub fn written_name<'p>(go: &Evaluator<'p, impl Host>, written: Place) -> Option<&'p str> {
    let script = go.scripts.get(written.file)?;
    let Node::TypeName { name, arguments } = script[written.node] else { return None };
    match script.string(name) == Some(Constructor::Pointer.into()) {
        true => written_name(go, Place { node: *script[arguments].first()?, ..written }),
        false => script.identifier(name),
    }
}

/// Whether a type is written as the plain name of a struct's own.
fn is_by_value(go: &Evaluator<impl Host>, written: Place, value: &Value) -> bool {
    go.scripts.get(written.file).is_some_and(|script| match script[written.node] {
        Node::TypeName { name, .. } => script
            .identifier(name)
            .is_some_and(|it| value.place().and_then(|own| name_at(go, own)) == Some(it)),
        _ => false,
    })
}

/// What a function returned, with what its declared results add.
pub fn returned(go: &mut Evaluator<impl Host>, function: Code, value: &Value) -> Value {
    let [_, types] = signature(go, function);
    match (&types[..], value) {
        ([], _) | (_, Value::Either(_)) => value.clone(),
        ([only], _) => conform(go, value, *only),
        _ => {
            let known = if parts(value, TUPLE).is_some() || value.as_external().is_some() {
                results(value)
            } else {
                &[]
            };
            let all = types
                .iter()
                .enumerate()
                .map(|(index, &it)| conform(go, known.get(index).unwrap_or(&Value::Unknown), it));
            let all = all.collect();
            tuple(go, all)
        }
    }
}

/// The function `Type.name` of a declared type.
pub(super) fn method(go: &mut Evaluator<impl Host>, owner: Place, name: &str) -> Option<Value> {
    let name = [name_at(go, owner)?, ".", name].concat();
    packages::read(go, owner.file, &name)
}

/// The functions in the file of a type whose first result is of that type, and that are no methods.
pub fn constructors(go: &mut Evaluator<impl Host>, wanted: &Type) -> Vec<Code> {
    let file = wanted.place.file;
    let Some(script) = go.scripts.get(file) else { return Vec::new() };
    let functions =
        script.exports.iter().filter_map(|export| match script[export.binding].origin {
            Origin::Function(function) if !script[export.name].contains('.') => {
                Some((file, function))
            }
            _ => None,
        });
    functions
        .filter(|&it| {
            signature(go, it)[1].first().is_some_and(|&it| Type::at(go, it).is_same(wanted))
        })
        .collect()
}
