//! Objects and classes at work: `new`, properties, constants and enum cases.

use std::{rc::Rc, slice};

use mago_span::HasSpan;
use mago_syntax::ast::{
    Access, AnonymousClass, ClassLikeConstantSelector, ClassLikeMember, EnumCaseItem, Expression,
    Instantiation, Property, PropertyItem, StaticPropertyAccess,
};
use smol_str::{SmolStr, format_smolstr};

use super::{
    Args, Array, Class, Flow, Interpreter, Kind, Slots, Truth, Value, classes::Declaration,
    compare::equals, expressions::written_name, fold, functions::Frame,
};
use crate::extract::lang::php::syntax::{bare_name, text};

impl<'a> Interpreter<'a> {
    /// The class that stands before `::`, or after `new` or `instanceof`.
    pub(super) fn class_name(&mut self, expression: &'a Expression<'a>) -> SmolStr {
        if let Some(name) = written_name(expression) {
            return self.frame.context.names.class(name);
        }
        let class = match expression {
            Expression::Self_(_) | Expression::Static(_) | Expression::Parent(_) => {
                self.frame.class_at(expression)
            }
            _ => match self.eval(expression).plain() {
                Value::Object(object) => object.class.clone(),
                value => return value.text(),
            },
        };
        class.map_or(Value::UNKNOWN.text(), |class| class.name.clone())
    }

    pub(super) fn new_expression(&mut self, new: &'a Instantiation<'a>) -> Value<'a> {
        let name = self.class_name(new.class);
        let args = new.argument_list.as_ref().map(|list| self.arguments(list)).unwrap_or_default();
        self.reach(new.new.span.start.offset);
        let object = match self.class(&name) {
            Some(class) => self.instantiate(&class, args),
            None => self.call_unseen_class(&name, &args),
        };
        if let Some(list) = &new.argument_list {
            self.copy_back(list);
        }
        object
    }

    pub(super) fn anonymous_class(&mut self, class: &'a AnonymousClass<'a>) -> Value<'a> {
        let (context, offset) = (self.frame.context.clone(), class.new.span.start.offset);
        let name = format_smolstr!("class@{}:{offset}", context.file.source.path);
        self.declare_class(Declaration {
            name: name.clone(),
            context,
            offset,
            extends: class.extends.as_ref(),
            implements: class.implements.as_ref(),
            members: &class.members,
            attributes: class.attribute_lists.as_slice(),
            is_enum: false,
            is_concrete: true,
        });
        let args =
            class.argument_list.as_ref().map(|list| self.arguments(list)).unwrap_or_default();
        self.class(&name).map_or(Value::UNKNOWN, |class| self.instantiate(&class, args))
    }

    pub fn instantiate(&mut self, class: &Rc<Class<'a>>, args: Args<'a>) -> Value<'a> {
        let object = self.new_object(Some(class.clone()), Kind::Plain);
        for owner in class.lineage().iter().rev() {
            for (name, default) in properties(owner, false) {
                let value = self.initial_value(owner, default);
                object.slots.set(&name[1..], value);
            }
        }
        let this = Value::Object(object);
        if let Some(constructor) = class.method("__construct") {
            self.invoke(&constructor.on(&this, class), args);
        }
        this
    }

    pub(super) fn clone_object(&mut self, original: &Value<'a>) -> Value<'a> {
        let Some(object) = original.object() else { return original.clone() };
        self.charge(object.slots.count());
        let copy = self.new_object(object.class.clone(), object.kind);
        for (name, value) in object.slots.entries() {
            copy.slots.set(&name, value);
        }
        let copy = Value::Object(copy);
        if object.class.as_ref().is_some_and(|class| class.method("__clone").is_some()) {
            self.call_method(&copy, "__clone", Args::default());
        }
        copy
    }

    fn initial_value(
        &mut self,
        class: &Rc<Class<'a>>,
        expression: Option<&'a Expression<'a>>,
    ) -> Value<'a> {
        let Some(expression) = expression else { return Value::Null };
        let frame = self.class_frame(class);
        self.in_frame(frame, Value::Null, |this| this.give(expression))
    }

    fn class_frame(&mut self, class: &Rc<Class<'a>>) -> Frame<'a> {
        let frame = Frame::new(class.context.clone(), self.new_slots());
        Frame { owner: Some(class.clone()), class: Some(class.clone()), ..frame }
    }

    /// The class, arguments and line of each attribute on a method, or on the class if `method`
    /// is empty.
    pub(super) fn attributes_of(&mut self, class: &Rc<Class<'a>>, method: &str) -> Value<'a> {
        let on_method = |owner: Rc<Class<'a>>| {
            let found = owner.own_methods().find(|own| text(own.name.value) == method)?;
            Some((owner, found.attribute_lists.as_slice()))
        };
        let (owner, lists) = match class.lineage().into_iter().find_map(on_method) {
            Some(found) => found,
            None if method.is_empty() => (class.clone(), class.attributes),
            None => return Value::UNKNOWN,
        };
        let (frame, mut found) = (self.class_frame(&owner), Vec::new());
        self.in_frame(frame, Value::Null, |this| {
            for attribute in lists.iter().flat_map(|list| list.attributes.iter()) {
                let name = owner.context.names.class(text(attribute.name.value()));
                let args = attribute.argument_list.as_ref().map(|list| this.arguments(list));
                let line = owner.context.file.source.line(attribute.name.span().start.offset);
                let args = args.unwrap_or_default().into_array();
                found.push(Value::list([name.into(), args.into(), Value::Int(line.into())]));
            }
            Flow::Next
        });
        Value::list(found)
    }

    /// The constants of a class, inherited ones included.
    pub(super) fn constants_of(&mut self, class: &Rc<Class<'a>>) -> Array<'a> {
        let members = class.lineage().into_iter().flat_map(|owner| owner.members);
        let items = members.flat_map(|member| match member {
            ClassLikeMember::Constant(constants) => constants.items.as_slice(),
            _ => &[],
        });
        let names = items.map(|item| text(item.name.value));
        names.map(|name| (name.into(), self.class_constant(&class.name, name))).collect()
    }

    pub(super) fn access(&mut self, access: &'a Access<'a>) -> Value<'a> {
        let (object, property) = match access {
            Access::Property(access) => (access.object, &access.property),
            Access::NullSafeProperty(access) => (access.object, &access.property),
            Access::StaticProperty(access) => {
                let value = self.static_slot(access).and_then(|(slots, name)| slots.get(&name));
                return value.unwrap_or(Value::UNKNOWN);
            }
            Access::ClassConstant(access) => {
                let class = self.class_name(access.class);
                let name = match &access.constant {
                    ClassLikeConstantSelector::Identifier(name) => text(name.value).into(),
                    ClassLikeConstantSelector::Expression(braced) => {
                        self.eval(braced.expression).text()
                    }
                    ClassLikeConstantSelector::Missing(_) => return Value::UNKNOWN,
                };
                return self.class_constant(&class, &name);
            }
        };
        let (receiver, name) = (self.eval(object), self.member_name(property));
        self.property(&receiver, &name)
    }

    pub fn property(&mut self, receiver: &Value<'a>, name: &str) -> Value<'a> {
        let object = match receiver.plain() {
            Value::Object(object) => object,
            Value::Null => return receiver.clone(),
            _ => return Value::UNKNOWN,
        };
        match (object.slots.get(name), &object.class) {
            (Some(value), _) => value,
            (None, Some(class)) if class.method("__get").is_some() => {
                self.call_method(receiver, "__get", Args::of([name.into()]))
            }
            (None, Some(class)) if class.is_open || class.has_hooks() => Value::UNKNOWN,
            (None, _) if matches!((object.kind, name), (Kind::Route(_), "uri" | "methods")) => {
                self.call_method(receiver, name, Args::default())
            }
            (None, _) if object.kind != Kind::Plain => Value::UNKNOWN,
            (None, _) => object.slots.unnamed(),
        }
    }

    /// Where a static property lives, once it has its first value.
    pub(super) fn static_slot(
        &mut self,
        access: &'a StaticPropertyAccess<'a>,
    ) -> Option<(Slots<'a>, SmolStr)> {
        let class = self.class_name(access.class);
        let name = format_smolstr!("${}", self.variable_name(&access.property));
        // A trait's property belongs to each class that uses the trait.
        let mut holder = self.class(&class)?;
        let (owner, default) = holder.lineage().into_iter().find_map(|owner| {
            if holder.parent.as_ref().is_some_and(|parent| Rc::ptr_eq(parent, &owner)) {
                holder = owner.clone();
            }
            let (_, default) = properties(&owner, true).find(|(declared, _)| *declared == name)?;
            Some((owner, default))
        })?;
        if holder.statics.get(&name).is_none() {
            holder.statics.set(&name, self.initial_value(&owner, default));
        }
        Some((holder.statics.clone(), name))
    }

    pub(super) fn class_constant(&mut self, class: &str, name: &str) -> Value<'a> {
        if name.eq_ignore_ascii_case("class") {
            return class.into();
        }
        let lineage = self.class(class).map(|class| class.lineage()).unwrap_or_default();
        let own = |owner: &Rc<Class<'a>>| self.constant_among(owner, owner.members, name);
        lineage.iter().find_map(own).unwrap_or(Value::UNKNOWN)
    }

    fn constant_among(
        &mut self,
        class: &Rc<Class<'a>>,
        members: &'a [ClassLikeMember<'a>],
        name: &str,
    ) -> Option<Value<'a>> {
        if let Some(value) = class.statics.get(name) {
            return Some(value);
        }
        let (is_case, expression) = members.iter().find_map(|member| match member {
            ClassLikeMember::Constant(constants) => {
                let item = constants.items.iter().find(|item| text(item.name.value) == name)?;
                Some((false, Some(item.value)))
            }
            ClassLikeMember::EnumCase(case) if text(case.item.name().value) == name => {
                match &case.item {
                    EnumCaseItem::Backed(item) => Some((true, Some(item.value))),
                    EnumCaseItem::Unit(_) => Some((true, None)),
                }
            }
            _ => None,
        })?;
        class.statics.set(name, Value::UNKNOWN);
        let mut value = self.initial_value(class, expression);
        if is_case {
            let case = self.new_object(Some(class.clone()), Kind::Plain);
            case.slots.set("name", name.into());
            if expression.is_some() {
                case.slots.set("value", value);
            }
            value = Value::Object(case);
        }
        class.statics.set(name, value.clone());
        Some(value)
    }

    /// The methods that PHP gives every enum.
    pub(super) fn enum_call(
        &mut self,
        class: &Rc<Class<'a>>,
        method: &str,
        args: &Args<'a>,
    ) -> Value<'a> {
        let cases = class.members.iter().filter_map(|member| match member {
            ClassLikeMember::EnumCase(case) => {
                self.constant_among(class, slice::from_ref(member), text(case.item.name().value))
            }
            _ => None,
        });
        let cases: Vec<Value> = cases.collect();
        self.charge(cases.len());
        let method = fold(method);
        let found = match method.as_str() {
            "cases" => Value::list(cases),
            "from" | "tryfrom" => cases.iter().rfold(Value::Null, |later, case| {
                match equals(&self.stringify(case), &args.get(0, "value"), false) {
                    Truth::Known(false) => later,
                    Truth::Known(true) => case.clone(),
                    truth => self.merge(truth, case, &later),
                }
            }),
            _ => Value::UNKNOWN,
        };
        if method == "from" {
            self.raise(found.is_null());
        }
        found
    }
}

impl Class<'_> {
    fn has_hooks(self: &Rc<Self>) -> bool {
        let mut members = self.lineage().into_iter().flat_map(|class| class.members);
        members.any(|member| matches!(member, ClassLikeMember::Property(Property::Hooked(_))))
    }

    /// Whether other code may change a property. Of the prelude's own, only a collection's items can.
    pub(super) fn may_change(self: &Rc<Self>, property: &str) -> bool {
        let is_fixed = |class: &Rc<Self>| {
            let is_prelude = class.context.file.id.is_none();
            let declared = class.members.iter().filter_map(|member| match member {
                ClassLikeMember::Property(declared) => {
                    Some((declared.first_variable(), declared.modifiers()))
                }
                _ => None,
            });
            let parameters = class.own_methods().flat_map(|it| it.parameter_list.parameters.iter());
            let promoted = parameters.filter(|it| it.is_promoted_property());
            declared.chain(promoted.map(|it| (&it.variable, &it.modifiers))).any(
                |(variable, modifiers)| {
                    bare_name(variable) == property
                        && (modifiers.iter().any(|it| it.is_readonly())
                            || (is_prelude && property != "items"))
                },
            )
        };
        !self.lineage().iter().any(is_fixed)
    }
}

/// The properties that a class itself declares, each with its `$` and its default.
fn properties<'a>(
    class: &Class<'a>,
    statics: bool,
) -> impl Iterator<Item = (&'a str, Option<&'a Expression<'a>>)> + use<'a> {
    let declared = class.members.iter().filter_map(move |member| match member {
        ClassLikeMember::Property(Property::Plain(property))
            if property.modifiers.iter().any(|modifier| modifier.is_static()) == statics =>
        {
            Some(property.items.iter())
        }
        _ => None,
    });
    declared.flatten().map(|item| match item {
        PropertyItem::Abstract(item) => (text(item.variable.name), None),
        PropertyItem::Concrete(item) => (text(item.variable.name), Some(item.value)),
    })
}
