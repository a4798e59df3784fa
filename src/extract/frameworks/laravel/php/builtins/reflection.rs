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
            "is_array" | "is_iterable" => is(|value| matches!(value, Value::Array(_))),
            "is_bool" => is(|value| matches!(value, Value::Bool(_))),
            "is_int" | "is_integer" => is(|value| matches!(value, Value::Int(_))),
            "is_object" => is(|value| matches!(value, Value::Object(_) | Value::Closure(_))),
            "is_callable" if first.known_text().is_some() => {
                self.functions.contains_key(&fold(&first.text())).into()
            }
            "is_callable" => is(|value| matches!(value, Value::Closure(_) | Value::Array(_))),
            "call_user_func" => self.call(&first, rest()),
            "call_user_func_array" => {
                self.charge_copying(&second);
                self.call(&first, Args::from(&*second.to_array()))
            }
            "func_get_args" => Value::list(self.frame.arguments.clone()),
            "func_num_args" => self.frame.arguments.len().into(),
            "iterator_to_array" => Value::Array(self.iterate(&first)),
            "compact" => {
                let names = args.flattened().to_array();
                names
                    .values()
                    .map(|name| (Key::of(name), self.variable(&name.text())))
                    .collect::<Array>()
                    .into()
            }
            "extract" => {
                self.charge_copying(&first);
                for (name, value) in first.to_array().iter() {
                    self.set_variable(&name.value().text(), value.as_element());
                }
                Value::UNKNOWN
            }
            "define" => {
                self.constants.entry(first.text()).or_insert(second);
                Value::Bool(true)
            }
            "defined" => found_here(self.constants.contains_key(&first.text())),
            "constant" => match first.text().split_once("::") {
                Some((class, name)) => self.class_constant(class, name),
                None => self.constants.get(&first.text())?.clone(),
            },
            "function_exists" => found_here(self.functions.contains_key(&fold(&first.text()))),
            "class_exists" | "interface_exists" | "trait_exists" | "enum_exists" => {
                self.class_exists(&first.text()).into()
            }
            "get_called_class" => self.frame.class.as_ref()?.name.clone().into(),
            "get_class" => first.object()?.class.as_ref()?.name.clone().into(),
            "get_object_vars" => first.object()?.slots.to_array().into(),
            "property_exists" => first.object()?.slots.get(&second.text()).is_some().into(),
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

/// What is not defined in the tree may be defined elsewhere.
fn found_here<'a>(found: bool) -> Value<'a> {
    if found { Truth::Known(true) } else { Truth::Likely(false) }.into()
}
