//! Finds what a call refers to.

use itertools::Itertools;
use mago_span::HasSpan;
use mago_syntax::ast::{
    Argument, ArgumentList, Call, ClassLikeMemberSelector, Expression, PartialApplication,
    StaticMethodCall,
};
use smol_str::SmolStr;

use super::{
    Args, BYTES_PER_ELEMENT, COPIED_PER_STEP, Function, Interpreter, Kind, Value,
    assign::is_assignable, expressions::written_name, fold, is_unknown,
};
use crate::extract::{
    frameworks::laravel::router::is_route_facade,
    lang::php::syntax::{NameKind, text},
};

impl<'a> Interpreter<'a> {
    pub(super) fn call_expression(&mut self, call: &'a Call<'a>) -> Value<'a> {
        let (result, list) = match call {
            Call::Function(call) => {
                let callable = self.function_value(call.function);
                let args = self.arguments(&call.argument_list);
                self.reach(call.argument_list.left_parenthesis.start.offset);
                (self.call(&callable, args), &call.argument_list)
            }
            Call::Method(call) => {
                let receiver = self.eval(call.object);
                (
                    self.method_call(call.object, &receiver, &call.method, &call.argument_list),
                    &call.argument_list,
                )
            }
            Call::NullSafeMethod(call) => match self.eval(call.object) {
                Value::Null => return Value::Null,
                receiver => (
                    self.method_call(call.object, &receiver, &call.method, &call.argument_list),
                    &call.argument_list,
                ),
            },
            Call::StaticMethod(call) => (self.static_call(call), &call.argument_list),
        };
        if self.copy_back(list) { result } else { Value::UNKNOWN }
    }

    /// Gives the arguments what a call did to them by reference. That is exact unless one variable
    /// was passed twice.
    pub(super) fn copy_back(&mut self, list: &'a ArgumentList<'a>) -> bool {
        let mut written = Vec::new();
        for (index, mut value) in std::mem::take(&mut self.changed_arguments) {
            let Some(argument) = list.arguments.get(index).filter(|it| !it.is_unpacked()) else {
                continue;
            };
            if is_assignable(argument.value()) {
                let span = argument.value().span();
                let code =
                    SmolStr::new(self.frame.context.file.text(span.start.offset..span.end.offset));
                if written.contains(&code) {
                    value = Value::UNKNOWN;
                }
                self.charge(written.len() / COPIED_PER_STEP);
                written.push(code);
                self.assign(argument.value(), value);
            }
        }
        written.iter().all_unique()
    }

    fn function_value(&mut self, function: &'a Expression<'a>) -> Value<'a> {
        let Some(written) = written_name(function) else { return self.eval(function) };
        let (name, global) = self.frame.context.names.resolve(NameKind::Function, written);
        match global {
            Some(global) if !self.functions.contains_key(&fold(&name)) => global.into(),
            _ => name.into(),
        }
    }

    fn method_call(
        &mut self,
        object: &'a Expression<'a>,
        receiver: &Value<'a>,
        method: &'a ClassLikeMemberSelector<'a>,
        list: &'a ArgumentList<'a>,
    ) -> Value<'a> {
        let (name, args) = (self.member_name(method), self.arguments(list));
        self.reach(method.span().start.offset);
        match receiver.plain() {
            Value::Null => receiver.clone(),
            Value::Unknown(_) if self.starts_in_framework(object) => self.call_unseen(&args),
            _ => match self.private_method(receiver, &name) {
                Some(method) => self.invoke(&method, args),
                None => self.call_method(receiver, &name, args),
            },
        }
    }

    /// A private method of the running class, which no subclass overrides.
    fn private_method(&self, receiver: &Value<'a>, name: &str) -> Option<Function<'a>> {
        let (owner, class) = (self.frame.owner.as_ref()?, receiver.object()?.class.as_ref()?);
        let method = owner.method(name).filter(|it| it.is_private && class.is_a(&owner.name))?;
        let is_own = method.owner.as_ref().is_some_and(|its| its.name == owner.name);
        is_own.then(|| method.on(receiver, class))
    }

    fn static_call(&mut self, call: &'a StaticMethodCall<'a>) -> Value<'a> {
        let (class, name) = (self.class_name(call.class), self.member_name(&call.method));
        let args = self.arguments(&call.argument_list);
        self.reach(call.method.span().start.offset);
        if !matches!(
            call.class,
            Expression::Self_(_) | Expression::Static(_) | Expression::Parent(_)
        ) {
            return self.call_static(&class, &name, args);
        }
        // These keep `$this` and `static` as they are.
        let (this, class_in_use) = (self.frame.this.clone(), self.frame.class.clone());
        match self.frame.class_at(call.class).and_then(|start| start.method(&name)) {
            Some(method) => self.invoke(&Function { this, class: class_in_use, ..method }, args),
            // What the class lacks may be a method of its unseen parent, which has `$this` too.
            None => {
                this.iter().for_each(|this| self.expose_to_vendor(this));
                self.call_static(&class, &name, args)
            }
        }
    }

    pub(super) fn member_name(&mut self, selector: &'a ClassLikeMemberSelector<'a>) -> SmolStr {
        match selector {
            ClassLikeMemberSelector::Identifier(name) => text(name.value).into(),
            ClassLikeMemberSelector::Variable(variable) => self.name_held_in(variable),
            ClassLikeMemberSelector::Expression(braced) => self.eval(braced.expression).text(),
            ClassLikeMemberSelector::Missing(_) => Value::UNKNOWN.text(),
        }
    }

    pub(super) fn arguments(&mut self, list: &'a ArgumentList<'a>) -> Args<'a> {
        let mut args = Args::default();
        for argument in list.arguments.iter() {
            let value = self.eval(argument.value());
            match argument {
                Argument::Named(argument) => {
                    args.named.push((text(argument.name.value).into(), value))
                }
                Argument::Positional(argument) if argument.ellipsis.is_some() => {
                    args.spread(&self.iterate(&value))
                }
                Argument::Positional(_) => args.positional.push(value),
            }
        }
        args
    }

    pub(super) fn first_class_callable(
        &mut self,
        callable: &'a PartialApplication<'a>,
    ) -> Value<'a> {
        let callable = match callable {
            PartialApplication::Function(call) => self.function_value(call.function),
            PartialApplication::Method(call) => {
                Value::list([self.eval(call.object), self.member_name(&call.method).into()])
            }
            PartialApplication::StaticMethod(call) => Value::list([
                self.class_name(call.class).into(),
                self.member_name(&call.method).into(),
            ]),
        };
        self.call_static("Closure", "fromCallable", Args::of([callable]))
    }

    /// Calls a callable of any form.
    pub fn call(&mut self, callable: &Value<'a>, args: Args<'a>) -> Value<'a> {
        match callable.plain() {
            Value::Closure(closure) => {
                self.when(callable.presence(), |this| this.invoke_closure(closure, args))
            }
            Value::Object(_) => self.call_method(callable, "__invoke", args),
            Value::Array(_) => {
                let (target, method) = (callable.get(0), callable.get(1).text());
                match target.plain() {
                    Value::Str(class) => self.call_static(class, &method, args),
                    _ => self.call_method(&target, &method, args),
                }
            }
            Value::Str(name) => match name.split_once("::") {
                Some((class, method)) => self.call_static(class, method, args),
                None => self.call_function(name, args),
            },
            _ => self.call_unknown(&args),
        }
    }

    pub fn call_function(&mut self, name: &str, args: Args<'a>) -> Value<'a> {
        self.charge(name.len() / BYTES_PER_ELEMENT / COPIED_PER_STEP);
        let name = fold(name);
        match self.functions.get(&name).cloned() {
            Some(function) => self.invoke(&function, args),
            None => self.nested(|this| this.call_builtin(&name, args)).unwrap_or(Value::UNKNOWN),
        }
    }

    pub fn call_method(&mut self, receiver: &Value<'a>, name: &str, args: Args<'a>) -> Value<'a> {
        let object = match receiver.plain() {
            Value::Object(object) => object,
            Value::Closure(closure) => {
                return match fold(name).as_str() {
                    "bindto" => closure.bound_to(&args.get(0, "newThis")),
                    "call" => {
                        let bound = closure.bound_to(&args.get(0, "newThis"));
                        self.call(&bound, Args::of(args.positional.into_iter().skip(1)))
                    }
                    _ => self.call(receiver, args),
                };
            }
            _ => return self.call_unknown(&args),
        };
        if object.kind != Kind::Plain {
            return self.call_router(object, name, args);
        }
        let Some(class) = object.class.clone().filter(|_| !name.contains(is_unknown)) else {
            self.forget_inside(receiver, &mut Default::default());
            return self.call_unknown(&args);
        };
        let declared = class.method(name);
        if declared.is_none() {
            self.expose_to_vendor(receiver);
        }
        let (method, args) = match (declared, class.method("__call")) {
            (Some(method), _) => (method, args),
            (None, Some(method)) => (method, args.packed(name)),
            (None, None) => return self.call_unseen_class(&class.name, &args),
        };
        self.invoke(&method.on(receiver, &class), args)
    }

    /// The prelude's class of stand-ins, if it has one of this name.
    pub fn stand_ins(&mut self, class: &'static str, name: &str) -> Option<&'static str> {
        self.class(class)?.method(name).map(|_| class)
    }

    pub fn call_static(&mut self, class_name: &str, name: &str, args: Args<'a>) -> Value<'a> {
        if is_route_facade(class_name) {
            let router = self.router_object();
            return self.call_router(&router, name, args);
        }
        self.note_vendor_routes(class_name, name);
        let Some(class) = self.class(class_name) else {
            return self.call_unseen_class(class_name, &args);
        };
        let (method, args) = match (class.method(name), class.method("__callStatic")) {
            (Some(method), _) => (method, args),
            _ if class.is_enum => return self.enum_call(&class, name, &args),
            (None, Some(method)) => (method, args.packed(name)),
            (None, None) => return self.call_unseen_class(&class.name, &args),
        };
        self.invoke(&Function { class: Some(class), ..method }, args)
    }
}
