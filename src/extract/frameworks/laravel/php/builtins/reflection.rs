//! Functions that ask about values, classes and the running call.

use crate::extract::frameworks::laravel::php::{
    ANONYMOUS, Args, Array, Interpreter, Key, Truth, Value, absolute, fold, is_unknown,
};

impl<'a> Interpreter<'a> {
    pub(super) fn reflect(&mut self, name: &str, args: &Args<'a>) -> Option<Value<'a>> {
        let (first, second) = (args.get(0, "value"), args.get(1, ""));
        let is = |test: fn(&Value) -> bool| match first.plain() {
            Value::Unknown(ANONYMOUS) => Value::UNKNOWN,
            Value::Unknown(_) => Truth::Likely(false).into(),
            value => test(value).into(),
        };
        let rest = || Args {
            positional: args.positional.iter().skip(1).cloned().collect(),
            named: args.named.clone(),
        };
        Some(match name {
            "is_null" => first.is_null().into(),
            "is_string" => is(|value| matches!(value, Value::Str(_))),
            "is_iterable" if first.object().is_some() => Value::UNKNOWN,
            "is_array" | "is_iterable" => is(|value| matches!(value, Value::Array(_))),
            "is_bool" => is(|value| matches!(value, Value::Bool(_))),
            "is_int" | "is_integer" => is(|value| matches!(value, Value::Int(_))),
            "is_object" => is(|value| matches!(value, Value::Object(_) | Value::Closure(_))),
            "is_callable" => match first.plain() {
                Value::Str(name) if self.functions.contains_key(&fold(name)) => true.into(),
                Value::Array(array) if array.len() != 2 && array.is_certain() => false.into(),
                Value::Array(_) => {
                    self.ask_class("method_exists", &first.get(0), &first.get(1).text())?
                }
                Value::Object(_) => self.ask_class("method_exists", &first, "__invoke")?,
                Value::Str(_) => Value::UNKNOWN,
                _ => is(|value| matches!(value, Value::Closure(_))),
            },
            "call_user_func" | "call_user_func_array" => {
                self.charge_copying(&second);
                let args =
                    if name == "call_user_func" { rest() } else { Args::from(&*second.to_array()) };
                let result = self.call(&first, args);
                self.changed_arguments.clear();
                result
            }
            "func_get_args" => self.current_arguments(),
            "func_num_args" => self.frame.arguments.len().into(),
            "assay_changes" => {
                self.forget_inside(&first, &mut Default::default());
                first.array().map_or(Value::UNKNOWN, |array| array.blurred().into())
            }
            "assay_items" => Value::Array(self.iterate(&first)),
            "iterator_to_array" => match (self.iterate(&first), args.nth(1).map(|it| it.truth())) {
                (items, Some(Truth::Known(false))) => Value::list(items.values().cloned()),
                // A key that is not known may be one that came before.
                (items, _) if items.is_open() => items.blurred().into(),
                (items, _) => Value::Array(items),
            },
            "compact" => {
                let names = args.flattened().to_array();
                names
                    .values()
                    .map(|name| (Key::of(name), self.variable(&name.text())))
                    .collect::<Array>()
                    .into()
            }
            "extract" if args.nth(1).is_some() || first.to_array().is_open() => {
                self.forget_variables();
                Value::UNKNOWN
            }
            "extract" => {
                self.charge_copying(&first);
                for (name, value) in first.to_array().iter() {
                    self.set_variable(&name.value().text(), value.as_element());
                }
                Value::UNKNOWN
            }
            "define" => {
                // Of two that stand under conditions, either may be the one that runs.
                let is_rival = self.frame.taken != Truth::Known(true)
                    && self.frame.taken != Truth::Likely(false);
                let value = self.constants.entry(first.text()).or_insert_with(|| second.clone());
                if is_rival && !value.same(&second) {
                    *value = Value::UNKNOWN;
                }
                Value::Bool(true)
            }
            "defined" if self.constants.contains_key(&first.text()) => true.into(),
            "defined" if first.text().starts_with("PHP_") || first.text().contains("::") => {
                Value::UNKNOWN
            }
            "defined" => Truth::Likely(false).into(),
            "constant" => match first.text().split_once("::") {
                Some((class, name)) => self.class_constant(class, name),
                None => self.constants.get(&first.text())?.clone(),
            },
            "function_exists" => match self.functions.contains_key(&fold(&first.text())) {
                true => true.into(),
                false => Value::UNKNOWN,
            },
            "class_exists" | "interface_exists" | "trait_exists" | "enum_exists" => {
                self.class_exists(&first.text()).into()
            }
            "get_called_class" => self.frame.class.as_ref()?.name.clone().into(),
            "get_class" => first.object()?.class.as_ref()?.name.clone().into(),
            "get_object_vars" => first.object()?.slots.to_array().into(),
            "property_exists" => {
                let object = first.object()?;
                let is_open = object.class.as_ref().is_some_and(|class| class.is_open);
                match object.slots.get(&second.text()) {
                    None if is_open => Truth::Likely(false).into(),
                    found => found.is_some().into(),
                }
            }
            "method_exists"
            | "is_a"
            | "is_subclass_of"
            | "get_class_methods"
            | "class_uses"
            | "class_uses_recursive"
            | "assay_attributes"
            | "assay_constants"
            | "assay_class_file"
            | "assay_is_concrete" => self.ask_class(name, &first, &second.text())?,
            _ => return None,
        })
    }

    fn ask_class(&mut self, question: &str, subject: &Value<'a>, name: &str) -> Option<Value<'a>> {
        let class = match subject.object() {
            Some(object) => object.class.clone()?,
            None => self.class(&subject.text())?,
        };
        let unless_inherited = |holds: bool| {
            if holds || !class.is_open { Truth::Known(holds) } else { Truth::Likely(false) }
        };
        Some(match question {
            _ if name.contains(is_unknown) => return None,
            "method_exists" => unless_inherited(class.method(name).is_some()).into(),
            "is_a" => unless_inherited(class.is_a(name)).into(),
            "is_subclass_of" => {
                unless_inherited(class.is_a(name) && fold(name) != fold(&class.name)).into()
            }
            "get_class_methods" => Value::list(class.method_names().into_iter().map(Value::from)),
            "class_uses" | "class_uses_recursive" => {
                let users = if question == "class_uses" { vec![class] } else { class.lineage() };
                let traits = users.iter().flat_map(|user| user.trait_names());
                traits.map(|name| (Key::Str(name.clone()), name.into())).collect::<Array>().into()
            }
            "assay_attributes" => self.attributes_of(&class, name),
            "assay_constants" => self.constants_of(&class).into(),
            "assay_is_concrete" => class.is_concrete.into(),
            _ => absolute(class.context.file.source.path).into(),
        })
    }

    /// A class that is not in the tree may come from a package, unless its namespace is the app's.
    pub fn class_exists(&mut self, name: &str) -> Truth {
        match self.class(name) {
            Some(_) => Truth::Known(true),
            None if !name.contains(is_unknown) && self.app.owns_class(name) => Truth::Known(false),
            None => Truth::Unknown,
        }
    }
}
