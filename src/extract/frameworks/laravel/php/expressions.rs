//! Evaluates expressions.

use std::rc::Rc;

use mago_syntax::ast::{
    Access, ArrayElement, Conditional, Construct, Expression, MagicConstant, MatchArm, Variable,
    Yield,
};
use smol_str::SmolStr;

use super::{
    ANONYMOUS, Args, Array, Interpreter, Key, Origin, Truth, Value, absolute, compare::equals,
    literals::literal_value,
};
use crate::extract::{
    lang::{
        Level,
        php::syntax::{NameKind, bare_name, inclusion, text},
    },
    workspace::paths,
};

impl<'a> Interpreter<'a> {
    pub fn eval(&mut self, expression: &'a Expression<'a>) -> Value<'a> {
        let value = self.eval_container(expression);
        self.charge_reading(&value);
        value
    }

    /// For an array of which only one element is wanted, so that its size costs nothing.
    pub(super) fn eval_container(&mut self, expression: &'a Expression<'a>) -> Value<'a> {
        let level = match expression {
            Expression::Binary(_) | Expression::Call(_) | Expression::Access(_) => Level::Link,
            _ => Level::Nested,
        };
        self.descend(level, |this| this.expression(expression)).unwrap_or(Value::UNKNOWN)
    }

    fn expression(&mut self, expression: &'a Expression<'a>) -> Value<'a> {
        match expression {
            Expression::Literal(literal) => literal_value(literal),
            Expression::Parenthesized(inner) => self.eval(inner.expression),
            Expression::CompositeString(string) => self.interpolate(string),
            Expression::Array(array) => self.array(array.elements.as_slice()),
            Expression::LegacyArray(array) => self.array(array.elements.as_slice()),
            Expression::Variable(variable) => {
                let name = self.variable_name(variable);
                self.variable(&name)
            }
            Expression::ArrayAccess(access) => {
                let (array, index) = (self.eval_container(access.array), self.eval(access.index));
                self.element(&array, index)
            }
            // A bare word is a string in "$array[key]".
            Expression::Identifier(word) => text(word.value()).into(),
            Expression::ConstantAccess(constant) => self.constant(text(constant.name.value())),
            Expression::MagicConstant(constant) => self.magic_constant(constant),
            Expression::Binary(binary) => self.binary(binary),
            Expression::UnaryPrefix(unary) => self.prefix(unary),
            Expression::UnaryPostfix(unary) => self.postfix(unary),
            Expression::Assignment(assignment) => self.assignment(assignment),
            Expression::Conditional(conditional) => self.conditional(conditional),
            Expression::Match(choice) => {
                let subject = self.eval(choice.expression);
                self.reach(choice.r#match.span.start.offset);
                self.match_arms(&subject, choice.arms.as_slice(), 0)
            }
            Expression::Closure(closure) => self.closure(closure),
            Expression::ArrowFunction(arrow) => self.arrow_function(arrow),
            Expression::Call(call) => self.call_expression(call),
            Expression::PartialApplication(callable) => self.first_class_callable(callable),
            Expression::Pipe(pipe) => {
                let (input, callable) = (self.eval(pipe.input), self.eval(pipe.callable));
                self.call(&callable, Args::of([input]))
            }
            Expression::Access(access) => self.access(access),
            Expression::Instantiation(new) => self.new_expression(new),
            Expression::AnonymousClass(class) => self.anonymous_class(class),
            Expression::Clone(clone) => {
                let original = self.eval(clone.object);
                self.clone_object(&original)
            }
            Expression::Construct(construct) => self.construct(construct),
            Expression::Yield(yielded) => self.yield_value(yielded),
            Expression::Throw(_) => {
                self.raise(Truth::Known(true));
                Value::UNKNOWN
            }
            _ => Value::UNKNOWN,
        }
    }

    fn array(&mut self, elements: &'a [ArrayElement<'a>]) -> Value<'a> {
        let mut array = Array::default();
        for element in elements {
            match element {
                ArrayElement::KeyValue(element) => {
                    let key = Key::of(&self.eval(element.key));
                    array.add(key, self.eval(element.value));
                }
                ArrayElement::Value(element) => array.push(self.eval(element.value)),
                ArrayElement::Variadic(element) => {
                    let spread = self.eval(element.value);
                    if let Value::Unknown(ANONYMOUS) = spread {
                        array.forget_named();
                    }
                    array.append(self.iterate(&spread).entries());
                }
                ArrayElement::Missing(_) => {}
            }
        }
        array.into()
    }

    /// The elements that `foreach` meets.
    pub fn iterate(&mut self, subject: &Value<'a>) -> Rc<Array<'a>> {
        self.charge_copying(subject);
        match subject.object() {
            Some(object) if object.class.is_some() && !object.is_bare() => {
                let inner = self.call_method(subject, "getIterator", Args::default());
                self.nested(|this| this.iterate(&inner)).unwrap_or_default()
            }
            _ => subject.to_array(),
        }
    }

    pub(super) fn variable_name(&mut self, variable: &'a Variable<'a>) -> SmolStr {
        match variable {
            Variable::Direct(variable) => bare_name(variable).into(),
            Variable::Indirect(variable) => self.eval(variable.expression).text(),
            Variable::Nested(nested) => {
                self.nested(|this| this.name_held_in(nested.variable)).unwrap_or_default()
            }
        }
    }

    /// The value of the `$name` in `$$name` or `->$name`.
    pub(super) fn name_held_in(&mut self, variable: &'a Variable<'a>) -> SmolStr {
        let name = self.variable_name(variable);
        let value = self.variable(&name);
        self.charge_reading(&value);
        value.text()
    }

    pub(super) fn element(&mut self, container: &Value<'a>, index: Value<'a>) -> Value<'a> {
        match container.plain() {
            Value::Object(_) => self.call_method(container, "offsetGet", Args::of([index])),
            Value::Str(_) => {
                let letter = Args::of([container.clone(), index]);
                self.call_function("assay_letter", letter)
            }
            _ => container.get(Key::of(&index)).with(index.origin()),
        }
    }

    /// Evaluates what stands in `isset()` or before `??`, where an object is asked first whether
    /// it has the element or property.
    pub(super) fn eval_quietly(&mut self, expression: &'a Expression<'a>) -> Value<'a> {
        let (object, key, test) = match expression {
            Expression::ArrayAccess(access) => {
                (self.eval_container(access.array), self.eval(access.index), "offsetExists")
            }
            Expression::Access(Access::Property(access)) => {
                (self.eval(access.object), self.member_name(&access.property).into(), "__isset")
            }
            _ => return self.eval(expression),
        };
        let is_property = test == "__isset";
        let is_asked = object.object().is_some_and(|object| {
            object.class.as_ref().is_some_and(|class| class.method(test).is_some())
                && !(is_property && object.slots.get(&key.text()).is_some())
        });
        let mut has = Truth::Known(true);
        if is_asked {
            has = self.call_method(&object, test, Args::of([key.clone()])).truth();
        }
        self.when(has, |this| {
            if is_property {
                this.property(&object, &key.text())
            } else {
                this.element(&object, key)
            }
        })
    }

    pub(super) fn constant(&mut self, written: &str) -> Value<'a> {
        let (name, global) = self.frame.context.names.resolve(NameKind::Constant, written);
        match self.constants.get(&name).or_else(|| self.constants.get(global?)).cloned() {
            Some(value) => value,
            None if self.load_helper(global.unwrap_or(&name)) => self.constant(written),
            None => Value::UNKNOWN,
        }
    }

    fn magic_constant(&mut self, constant: &MagicConstant) -> Value<'a> {
        let context = &self.frame.context;
        match constant {
            MagicConstant::File(_) => absolute(context.file.source.path).into(),
            MagicConstant::Directory(_) => absolute(paths::parent(context.file.source.path)).into(),
            MagicConstant::Namespace(_) => context.names.namespace().into(),
            MagicConstant::Class(_) => {
                self.frame.owner.as_ref().map_or("", |class| &class.name).into()
            }
            _ => Value::UNKNOWN,
        }
    }

    fn conditional(&mut self, conditional: &'a Conditional<'a>) -> Value<'a> {
        let condition = self.eval(conditional.condition);
        self.reach(conditional.question_mark.start.offset);
        let origin = condition.origin();
        let chosen = self.choose(
            condition.truth(),
            |this| conditional.then.map_or(condition, |then| this.eval(then)),
            |this| this.eval(conditional.r#else),
        );
        chosen.with(origin.filter(|origin| *origin == Origin::Given))
    }

    fn match_arms(
        &mut self,
        subject: &Value<'a>,
        arms: &'a [MatchArm<'a>],
        from: usize,
    ) -> Value<'a> {
        for (index, arm) in arms.iter().enumerate().skip(from) {
            let MatchArm::Expression(arm) = arm else { continue };
            let truth =
                arm.conditions.iter().fold(Truth::Known(false), |truth, condition| match truth {
                    Truth::Known(true) => truth,
                    _ => truth.or(equals(subject, &self.eval(condition), true)),
                });
            if truth != Truth::Known(false) {
                let later = |this: &mut Self| {
                    this.descend(Level::Branch, |this| this.match_arms(subject, arms, index + 1))
                };
                return self.choose(
                    truth,
                    |this| this.eval(arm.expression),
                    |this| later(this).unwrap_or(Value::UNKNOWN),
                );
            }
        }
        let default = arms.iter().find(|arm| matches!(arm, MatchArm::Default(_)));
        self.raise(Truth::Known(default.is_none()));
        default.map_or(Value::UNKNOWN, |arm| self.eval(arm.expression()))
    }

    fn construct(&mut self, construct: &'a Construct<'a>) -> Value<'a> {
        match construct {
            Construct::Isset(isset) => {
                let are_set =
                    isset.values.iter().map(|value| self.eval_quietly(value).is_null().not());
                return are_set.fold(Truth::Known(true), Truth::and).into();
            }
            Construct::Empty(empty) => return self.eval_quietly(empty.value).truth().not().into(),
            Construct::Print(print) => drop(self.eval(print.value)),
            Construct::Eval(_) => self.forget_variables(),
            _ => {}
        }
        let Some((keyword, path)) = inclusion(construct) else { return Value::UNKNOWN };
        let once = matches!(construct, Construct::IncludeOnce(_) | Construct::RequireOnce(_));
        let path = self.eval(path);
        self.reach(keyword.start.offset);
        self.for_each_path(&path, |this, path| this.include_path(path, once))
    }

    /// A generator runs to its end at once, and gives an array.
    fn yield_value(&mut self, yielded: &'a Yield<'a>) -> Value<'a> {
        let entries = match yielded {
            Yield::Value(single) => {
                let value = single.value.map(|value| self.eval(value)).unwrap_or_default();
                vec![(self.frame.yielded.get_or_insert_default().next_key(), value)]
            }
            Yield::Pair(pair) => vec![(Key::of(&self.eval(pair.key)), self.eval(pair.value))],
            Yield::From(from) => {
                let source = self.eval(from.iterator);
                self.iterate(&source).entries().collect()
            }
        };
        let taken = self.frame.taken;
        let entries = entries.into_iter().map(|(key, value)| match taken {
            Truth::Known(_) => (key, value),
            _ => (key, value.optional(taken.by_default())),
        });
        let all = self.frame.yielded.get_or_insert_default();
        for (key, value) in entries {
            // A generator may give a key twice, which an array cannot hold.
            all.add(if all.get(&key).is_some() { Key::of(&Value::UNKNOWN) } else { key }, value);
        }
        Value::Null
    }
}

/// The name of a function or class, where it is written out.
pub(super) fn written_name<'a>(expression: &'a Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::Identifier(name) => Some(text(name.value())),
        Expression::ConstantAccess(constant) => Some(text(constant.name.value())),
        _ => None,
    }
}
