//! Evaluates expressions.

use std::rc::Rc;

use mago_syntax::ast::{
    ArrayElement, CompositeString, Conditional, Construct, DocumentKind, Expression, Literal,
    MagicConstant, MatchArm, StringPart, Variable, Yield,
};
use smol_str::SmolStr;

use super::{Args, Array, Interpreter, Key, Origin, Truth, Value, absolute, operators::equals};
use crate::extract::{
    lang::php::syntax::{NameKind, bare_name, inclusion, text},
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
        self.nested(|this| this.expression(expression)).unwrap_or(Value::UNKNOWN)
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
            _ => Value::UNKNOWN,
        }
    }

    fn interpolate(&mut self, string: &'a CompositeString<'a>) -> Value<'a> {
        let (is_document, is_raw) = match string {
            CompositeString::ShellExecute(_) => return Value::UNKNOWN,
            CompositeString::Interpolated(_) => (false, false),
            CompositeString::Document(document) => (true, document.kind == DocumentKind::Nowdoc),
        };
        let mut joined = Value::from("");
        for part in string.parts().iter() {
            let part = match part {
                StringPart::Literal(part) if is_raw => text(part.value).into(),
                StringPart::Literal(part) => unescape(text(part.value)).into(),
                StringPart::Expression(expression) => self.eval(expression),
                StringPart::BracedExpression(braced) => self.eval(braced.expression),
            };
            joined = self.concat(&joined, &part);
        }
        if is_document { Value::from(joined.text().trim()).with(joined.origin()) } else { joined }
    }

    fn array(&mut self, elements: &'a [ArrayElement<'a>]) -> Value<'a> {
        let mut array = Array::default();
        for element in elements {
            match element {
                ArrayElement::KeyValue(element) => {
                    let key = Key::of(&self.eval(element.key));
                    array.insert(key, self.eval(element.value));
                }
                ArrayElement::Value(element) => array.push(self.eval(element.value)),
                ArrayElement::Variadic(element) => {
                    let spread = self.eval(element.value);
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
            Some(object) if object.class.is_some() => {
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

    pub(super) fn variable(&mut self, name: &str) -> Value<'a> {
        match (self.frame.locals.get(name), name) {
            (Some(value), _) => value,
            (None, "this") => self.frame.this.clone().unwrap_or(Value::UNKNOWN),
            (None, "_SERVER") => self.call_function("assay_server", Args::default()),
            (None, "_ENV" | "_GET" | "_POST" | "_COOKIE" | "_REQUEST" | "_SESSION") => {
                Value::list([]).with(Origin::Default)
            }
            (None, "GLOBALS") => Value::UNKNOWN,
            (None, _) => Value::Null,
        }
    }

    pub(super) fn element(&mut self, container: &Value<'a>, index: Value<'a>) -> Value<'a> {
        match container.plain() {
            Value::Object(_) => self.call_method(container, "offsetGet", Args::of([index])),
            Value::Str(_) => {
                self.call_function("substr", Args::of([container.clone(), index, Value::Int(1)]))
            }
            _ => container.get(Key::of(&index)).with(index.origin()),
        }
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
            let truth = arm.conditions.iter().fold(Truth::Known(false), |truth, condition| {
                truth.or(equals(subject, &self.eval(condition), true))
            });
            if truth != Truth::Known(false) {
                let later =
                    |this: &mut Self| this.nested(|this| this.match_arms(subject, arms, index + 1));
                return self.choose(
                    truth,
                    |this| this.eval(arm.expression),
                    |this| later(this).unwrap_or(Value::UNKNOWN),
                );
            }
        }
        let default = arms.iter().find(|arm| matches!(arm, MatchArm::Default(_)));
        default.map_or(Value::UNKNOWN, |arm| self.eval(arm.expression()))
    }

    fn construct(&mut self, construct: &'a Construct<'a>) -> Value<'a> {
        match construct {
            Construct::Isset(isset) => {
                let are_set = isset.values.iter().map(|value| self.eval(value).is_null().not());
                return are_set.fold(Truth::Known(true), Truth::and).into();
            }
            Construct::Empty(empty) => return self.eval(empty.value).truth().not().into(),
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
                vec![(Key::Int(0), single.value.map(|value| self.eval(value)).unwrap_or_default())]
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
        self.frame.yielded.get_or_insert_default().append(entries);
        Value::Null
    }
}

fn literal_value<'a>(literal: &Literal) -> Value<'a> {
    match literal {
        Literal::String(string) => string
            .value
            .map_or(Value::UNKNOWN, |bytes| String::from_utf8_lossy(bytes).as_ref().into()),
        Literal::Integer(number) => {
            number.value.map_or(Value::UNKNOWN, |number| Value::Int(number as i64))
        }
        Literal::Float(number) => Value::Float(number.value.0),
        Literal::True(_) => Value::Bool(true),
        Literal::False(_) => Value::Bool(false),
        Literal::Null(_) => Value::Null,
    }
}

/// The escapes of a double-quoted string that paths, names and patterns use.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut characters = raw.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|next| character == '\\' && "\\$\"nrt".contains(*next));
        text.push(match escaped {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            other => other.unwrap_or(character),
        });
    }
    text
}
