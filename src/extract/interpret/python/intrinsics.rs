//! The operations that the lowering leaves to the dialect.

use itertools::Itertools;

use super::{
    Host, calls, calls_under_way, classes, dicts, is_opaque, lists, modules, prelude, raise,
    settings, strings,
};
use crate::extract::{
    interpret::{Call, Dialect, Evaluator, Holes, Step, Value, native, offset},
    lang::python::lowering::Intrinsic,
};

pub(super) fn apply<D: Host>(py: &mut Evaluator<D>, intrinsic: Intrinsic, call: &Call) -> Value {
    let (first, second) = (call.argument(0), call.argument(1));
    let Some(site) = call.site else { return Value::Unknown };
    let [word, name] = [first, second].map(|it| it.as_str().unwrap_or_default());
    match intrinsic {
        Intrinsic::Import => return modules::import(py, site.file, word, name),
        Intrinsic::ImportName => return modules::import_name(py, site.file, word, name),
        Intrinsic::ImportAll => modules::import_all(py, site.file, word),
        Intrinsic::Imported => return modules::imported(py, first),
        Intrinsic::Attempt => py.dialect.raised = None,
        Intrinsic::Caught => {
            let is_caught =
                |(error, depth)| word.contains::<&str>(error) && depth == calls_under_way(py);
            return Value::Bool(py.dialect.raised.is_some_and(is_caught));
        }
        Intrinsic::Class => {
            return classes::new_class(
                py,
                first,
                call.arguments.get(1..).unwrap_or_default(),
                call.site,
            );
        }
        Intrinsic::ClassDone => {
            classes::finish_class(py, first, second, call.site);
            return first.clone();
        }
        Intrinsic::ClassHas => return Value::Bool(classes::binds(first, name)),
        Intrinsic::ClassGet => return classes::declared(py, first, name).unwrap_or_default(),
        Intrinsic::Deferred => return native(py, classes::DEFERRED, vec![first.clone()], None),
        Intrinsic::Super => {
            return native(py, classes::SUPER, vec![first.clone(), second.clone()], None);
        }
        Intrinsic::Decorate => return calls::decorate(py, call),
        Intrinsic::Enter => {
            return special(py, first, "__enter__", &[]).unwrap_or_else(|| {
                // A function that `contextmanager` decorates gives the list of what it yields.
                py.items(first).into_iter().next().unwrap_or_else(|| first.clone())
            });
        }
        Intrinsic::SetAttribute => classes::set_attribute(py, first, name, call.argument(2)),
        Intrinsic::SetItem | Intrinsic::DeleteItem => {
            for object in settings::plain(py, first).alternatives() {
                set_item(py, object, second, call.arguments.get(2));
            }
        }
        Intrinsic::Dict => {
            let dict = dicts::new(py, []);
            for (key, value) in call.arguments.iter().tuples() {
                match key {
                    Value::Undefined => dicts::update(py, &dict, value),
                    _ => dicts::set(py, &dict, key, value.clone()),
                }
            }
            return dict;
        }
        Intrinsic::Tuple => return lists::as_tuple(first.clone()),
        Intrinsic::Items => {
            let items = lists::items(py, first);
            let is_blind = matches!(items[..], [Value::Unknown]) && !first.is_array();
            return if is_blind { Value::Unknown } else { py.array(items) };
        }
        Intrinsic::Keywords => {
            let all = dicts::new(py, []);
            dicts::update(py, &all, first);
            let entries = dicts::entries(py, &all)
                .into_iter()
                .filter_map(|(key, value)| Some((key.as_key()?, value)));
            return py.object(entries);
        }
        Intrinsic::Format => return strings::concatenate(py, call.arguments),
        Intrinsic::AddInPlace
            if let Some(list) = Some(settings::default_of(first).unwrap_or(first))
                .filter(|it| it.is_array() && !lists::is_tuple(it)) =>
        {
            let added = lists::items(py, second);
            lists::insert(py, list, None, added);
            return first.clone();
        }
        _ => {
            return settings::plainly(py, call.arguments, &mut |py, operands| {
                operate(py, intrinsic, operands).unwrap_or_default()
            });
        }
    }
    Value::Null
}

/// Calls a method such as `__getitem__`, if the object's class has it.
fn special(
    py: &mut Evaluator<impl Host>,
    object: &Value,
    name: &str,
    arguments: &[Value],
) -> Option<Value> {
    let method = classes::class_of(object).and_then(|_| classes::from_class(py, object, name))?;
    Some(py.call(&method, arguments))
}

fn operate<D: Host>(
    py: &mut Evaluator<D>,
    operator: Intrinsic,
    operands: &[Value],
) -> Option<Value> {
    use Intrinsic::*;
    Some(match (operator, operands) {
        (Not, [operand]) => <D::Dialect as Dialect<D>>::truth(operand).map(|truth| !truth).into(),
        (GetItem, [object, key]) => get_item(py, object, key)?,
        (Slice, [object, start, end]) => slice(py, object, [start, end])?,
        (Add | AddInPlace, [Value::Number(a), Value::Number(b)]) => {
            Value::Number(a.checked_add(*b)?)
        }
        (Subtract, [Value::Number(a), Value::Number(b)]) => Value::Number(a.checked_sub(*b)?),
        (Less, [Value::Number(a), Value::Number(b)]) => Value::Bool(a < b),
        (Add | AddInPlace | Union, [a, b]) if a.is_array() || b.is_array() => {
            let items = operands.iter().flat_map(|it| lists::items(py, it)).collect();
            if lists::is_tuple(a) { lists::tuple(py, items) } else { py.array(items) }
        }
        (Add | AddInPlace, [a, b]) if a.is_text() || b.is_text() => {
            strings::concatenate(py, operands)
        }
        (Subtract, [a, b]) if a.is_array() && b.is_array() => {
            let (mut kept, dropped) = (py.items(a), py.items(b));
            kept.retain(|item| !dropped.iter().any(|it| it.is_same(item)));
            py.array(kept)
        }
        (Union, [a, _]) if dicts::is_dict(a) => {
            let both = dicts::new(py, []);
            operands.iter().for_each(|source| dicts::update(py, &both, source));
            both
        }
        (Modulo, [Value::String(template), values]) => strings::interpolate(py, template, values)?,
        (Divide, [a, b]) => special(py, a, "__truediv__", std::slice::from_ref(b))?,
        (Equal | Is, [a, b]) => equals(py, a, b).into(),
        (In, [item, container]) => contains(py, container, item),
        _ => return None,
    })
}

pub(super) fn equals(py: &mut Evaluator<impl Host>, a: &Value, b: &Value) -> Option<bool> {
    let named = |it: &Value| prelude::dotted_name(it.as_external()?);
    match (named(a), named(b)) {
        (Some(a), Some(b)) => return Some(a == b),
        (Some(name), None) | (None, Some(name)) if !name.contains(['.', '$']) => {
            return (!is_opaque(a) || !is_opaque(b)).then_some(false);
        }
        _ => {}
    }
    if a.is_array() && b.is_array() && !a.is_same(b) {
        let (a, b) = (py.items(a), py.items(b));
        let mut outcomes = a.iter().zip(&b).map(|(a, b)| a.equals(b, true));
        return if a.len() == b.len() {
            outcomes.fold_options(true, |all, it| all && it)
        } else {
            Some(false)
        };
    }
    a.equals(b, !a.is_nullish())
}

fn contains(py: &mut Evaluator<impl Host>, container: &Value, item: &Value) -> Value {
    if let Some(result) = special(py, container, "__contains__", std::slice::from_ref(item)) {
        return result;
    }
    match (container, item.as_str()) {
        _ if dicts::is_dict(container) => dicts::contains(py, container, item),
        _ if is_environment(container) => {
            let value = settings::environment(py, item, &Value::Null);
            settings::derived(py, Value::Bool(!settings::is_setting(&value)), &[value])
        }
        (Value::String(text), Some(part)) => Value::Bool(text.contains(part)),
        (Value::Text(_), Some(part)) => {
            container.spelled('\0').contains(part).then_some(true).into()
        }
        (Value::Object(_), _) => {
            let items = lists::items(py, container);
            lists::contains(py, &items, item)
        }
        _ => Value::Unknown,
    }
}

fn is_environment(value: &Value) -> bool {
    value.as_external().and_then(|it| prelude::dotted_name(it)).is_some_and(|it| it == "os.environ")
}

fn get_item(py: &mut Evaluator<impl Host>, object: &Value, key: &Value) -> Option<Value> {
    if let Some(result) = special(py, object, "__getitem__", std::slice::from_ref(key)) {
        return Some(result);
    }
    match (object, key) {
        _ if dicts::is_dict(object) => Some(dicts::get(py, object, key)),
        _ if is_environment(object) => {
            let value = settings::environment(py, key, &Value::Undefined);
            settings::is_setting(&value).then(|| raise(py, "KeyError"));
            Some(value)
        }
        (Value::External(external), Value::String(name))
            if prelude::dotted_name(external).is_some_and(|it| it == "sys.modules") =>
        {
            let site = py.sites_from(None).next().map(|it| it.file);
            modules::import_now(py, site.or(py.dialect.importer)?, name)
        }
        (Value::External(external), _) => Some(external.then(Step::Member(Default::default()))),
        // `Class[T]`.
        _ if classes::name(object).is_some() => Some(object.clone()),
        (Value::Text(_), &Value::Number(at @ (0 | -1))) => {
            let text = object.spelled('\0');
            let letter = if at == 0 { text.chars().next() } else { text.chars().last() };
            letter.filter(|&it| it != '\0').map(|it| it.to_string().as_str().into())
        }
        (Value::String(_) | Value::Object(_), &Value::Number(at)) => {
            let items = lists::items(py, object);
            items.get(offset(at, items.len())).cloned()
        }
        _ => None,
    }
}

/// With no value, deletes the item.
fn set_item(py: &mut Evaluator<impl Host>, object: &Value, key: &Value, value: Option<&Value>) {
    if value.is_some_and(|value| {
        special(py, object, "__setitem__", &[key.clone(), value.clone()]).is_some()
    }) {
        return;
    }
    match (object.as_object().filter(|it| it.is_array()), key) {
        (Some(list), &Value::Number(at)) => {
            _ = lists::replace(py, object, offset(at, list.len()), value.cloned())
        }
        // `items[:0] = more`, whose place is not kept.
        (Some(_), _) => {
            let added = value.map(|it| lists::items(py, it)).unwrap_or_default();
            lists::insert(py, object, Some(0), added);
        }
        _ => dicts::set(py, object, key, value.cloned().unwrap_or(Value::Undefined)),
    }
}

fn slice(py: &mut Evaluator<impl Host>, object: &Value, bounds: [&Value; 2]) -> Option<Value> {
    let range = |length: usize| {
        let at = |bound: &Value, default| match bound {
            Value::Null => Some(default),
            Value::Number(at) => Some(offset(*at, length)),
            _ => None,
        };
        let start = at(bounds[0], 0)?;
        Some(start..at(bounds[1], length)?.max(start))
    };
    if object.is_array() {
        let items = py.items(object);
        return Some(py.array(items[range(items.len())?].to_vec()));
    }
    let mut holes = py.holes();
    let letters = holes.encode(object).chars().collect_vec();
    let range = range(letters.len())?;
    let cuts_hole =
        letters[..range.start].iter().chain(&letters[range.end..]).any(|&it| Holes::is_hole(it));
    (object.is_text() && !cuts_hole)
        .then(|| holes.decode(&letters[range].iter().collect::<String>()))
}
