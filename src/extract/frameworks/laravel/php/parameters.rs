//! Gives a function's parameters their values.

use mago_syntax::ast::{FunctionLikeParameter, Hint};

use super::{Args, Array, Function, Interpreter, Key, Origin, Slots, Value};
use crate::extract::lang::php::syntax::{bare_name, text};

impl<'a> Interpreter<'a> {
    pub(super) fn bind(&mut self, function: &Function<'a>, mut args: Args<'a>) {
        for (index, parameter) in function.parameters.iter().enumerate() {
            let name = bare_name(&parameter.variable);
            let value = if parameter.ellipsis.is_some() {
                let mut rest: Array = args.positional.iter().skip(index).cloned().collect();
                rest.append(args.named.drain(..).map(|(name, value)| (Key::Str(name), value)));
                if function.context.file.id.is_some() {
                    let hint = parameter.hint.as_ref();
                    rest = rest.entries().map(|(key, it)| (key, self.coerce(it, hint))).collect();
                }
                rest.into()
            } else if let Some(value) = args.take_named(name) {
                value
            } else {
                self.argument(parameter, index, &args)
            };
            let is_coerced =
                function.context.file.id.is_some() || function.context.file.is_library();
            let value = self.coerce(value, parameter.hint.as_ref().filter(|_| is_coerced));
            if parameter.is_reference() {
                self.frame.locals.share(name);
            }
            if let Some(object) = self.frame.this.as_ref().and_then(Value::object)
                && !parameter.modifiers.is_empty()
            {
                object.slots.set(name, value.clone());
            }
            self.frame.locals.set(name, value);
        }
        self.frame.parameters = function.parameters;
        self.frame.arguments = args.positional;
    }

    /// What is passed; else the default, or what the container gives for the parameter's class.
    fn argument(
        &mut self,
        parameter: &'a FunctionLikeParameter<'a>,
        index: usize,
        args: &Args<'a>,
    ) -> Value<'a> {
        let passed = args
            .positional
            .get(index)
            .or(args.positional.last().filter(|last| last.stands_for_many()));
        match (passed, &parameter.default_value, &parameter.hint) {
            (Some(value), ..) if value.stands_for_many() => Value::UNKNOWN,
            (Some(value), ..) => value.clone(),
            (None, Some(default), _) => self.eval(default.value),
            (None, None, Some(Hint::Identifier(class))) => {
                let class = self.frame.context.names.class(text(class.value()));
                self.call_function("app", Args::of([class.into()]))
            }
            _ => Value::UNKNOWN,
        }
    }
}

/// A look-up such as `setting($key, $default)` gives its default until an install changes it.
pub(super) fn stated_default<'a>(function: &Function<'a>, locals: &Slots<'a>) -> Option<Value<'a>> {
    let mut names = function.parameters.iter().skip(1).map(|it| bare_name(&it.variable));
    let name = names.find(|name| matches!(*name, "default" | "defaultValue" | "fallback"))?;
    let default = locals.get(name)?.known_text().filter(|text| !text.is_empty())?.clone();
    Some(Value::from(default).with(Origin::Default))
}
