//! Assignments to variables, elements and properties.

use std::rc::Rc;

use mago_syntax::ast::{
    Access, ArrayElement, Assignment, AssignmentOperator, BinaryOperator, Expression,
};

use super::{Args, Array, COPIED_PER_STEP, Interpreter, Key, READ_PER_STEP, Value};

impl<'a> Interpreter<'a> {
    pub(super) fn assignment(&mut self, assignment: &'a Assignment<'a>) -> Value<'a> {
        let mut combine = |operator| {
            let (before, operand) = (self.eval(assignment.lhs), self.eval(assignment.rhs));
            self.operate(operator, &before, &operand)
        };
        let value = match assignment.operator {
            AssignmentOperator::Concat(span) => combine(BinaryOperator::StringConcat(span)),
            AssignmentOperator::Addition(span) => combine(BinaryOperator::Addition(span)),
            AssignmentOperator::Subtraction(span) => combine(BinaryOperator::Subtraction(span)),
            AssignmentOperator::Multiplication(span) => {
                combine(BinaryOperator::Multiplication(span))
            }
            AssignmentOperator::Assign(_) => self.eval(assignment.rhs),
            AssignmentOperator::Coalesce(_) => {
                let before = self.eval(assignment.lhs);
                self.coalesce(before, assignment.rhs)
            }
            _ => Value::UNKNOWN,
        };
        self.assign(assignment.lhs, value.clone());
        value
    }

    pub(super) fn assign(&mut self, target: &'a Expression<'a>, value: Value<'a>) {
        match target {
            Expression::Variable(variable) => {
                let name = self.variable_name(variable);
                self.set_variable(&name, value);
            }
            Expression::UnaryPrefix(reference) => self.assign(reference.operand, value),
            Expression::ArrayAccess(access) => {
                let key = Key::of(&self.eval(access.index));
                self.assign_element(access.array, Some(key), value);
            }
            Expression::ArrayAppend(append) => self.assign_element(append.array, None, value),
            Expression::Array(list) => self.destructure(list.elements.as_slice(), &value),
            Expression::List(list) => self.destructure(list.elements.as_slice(), &value),
            Expression::Access(Access::Property(access)) => {
                let (receiver, name) =
                    (self.eval(access.object), self.member_name(&access.property));
                if let Some(object) = receiver.object() {
                    self.write(&object.slots, &name, value);
                }
            }
            Expression::Access(Access::StaticProperty(access)) => {
                if let Some((slots, name)) = self.static_slot(access) {
                    self.write(&slots, &name, value);
                }
            }
            _ => {}
        }
    }

    pub(super) fn set_variable(&mut self, name: &str, value: Value<'a>) {
        self.write(&self.frame.locals.clone(), name, value);
    }

    /// Without a key, the value is appended.
    pub(super) fn assign_element(
        &mut self,
        container: &'a Expression<'a>,
        key: Option<Key>,
        value: Value<'a>,
    ) {
        let before = match container {
            Expression::ArrayAppend(_) => Value::Null,
            _ => self.eval_container(container),
        };
        if before.object().is_some() {
            let key = key.map(|key| key.value()).unwrap_or_default();
            self.call_method(&before, "offsetSet", Args::of([key, value]));
            return;
        }
        self.update(container, before, |array| match key {
            Some(key) => array.insert(key, value),
            None => array.push(value),
        });
    }

    pub(super) fn unset(&mut self, target: &'a Expression<'a>) {
        let Expression::ArrayAccess(access) = target else {
            return self.assign(target, Value::Null);
        };
        let (before, key) = (self.eval(access.array), Key::of(&self.eval(access.index)));
        if before.array().is_some() {
            self.update(access.array, before, |array| array.remove(&key));
        }
    }

    fn update(
        &mut self,
        container: &'a Expression<'a>,
        before: Value<'a>,
        change: impl FnOnce(&mut Array<'a>),
    ) {
        let mut array = before.to_array();
        drop(before);
        // Emptying the variable first lets the array change in place.
        if matches!(container, Expression::Variable(_)) {
            self.assign(container, Value::Null);
        }
        if Rc::strong_count(&array) > 1 {
            self.charge(array.len() / COPIED_PER_STEP);
        }
        change(Rc::make_mut(&mut array));
        self.nested(|this| this.assign(container, Value::Array(array)));
    }

    fn destructure(&mut self, targets: &'a [ArrayElement<'a>], source: &Value<'a>) {
        self.charge(targets.len() / READ_PER_STEP);
        for (index, target) in targets.iter().enumerate() {
            let (key, target) = match target {
                ArrayElement::KeyValue(element) => (self.eval(element.key), element.value),
                ArrayElement::Value(element) => (index.into(), element.value),
                _ => continue,
            };
            let value = self.element(source, key);
            self.assign(target, value);
        }
    }
}
