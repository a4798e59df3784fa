//! Assignments to variables, elements and properties.

use mago_syntax::ast::{
    Access, ArrayElement, Assignment, AssignmentOperator, BinaryOperator as Op, Expression,
    UnaryPrefixOperator,
};

use super::{Args, Interpreter, Key, Link, Location, READ_PER_STEP, Value};

/// How many levels below its variable an element may lie that is written.
const MAX_KEYS: usize = 256;

/// What stands left of `=`, with its parts evaluated.
pub enum Target<'a> {
    Storage(Link<'a>),
    /// An object that handles the access itself: how its methods start, and their first argument.
    Magic(Value<'a>, &'static str, Value<'a>),
}

impl Target<'_> {
    const NOWHERE: Self = Self::Storage(Link::Lost(Vec::new()));
}

impl<'a> Interpreter<'a> {
    pub(super) fn assignment(&mut self, assignment: &'a Assignment<'a>) -> Value<'a> {
        let Assignment { lhs, rhs, .. } = *assignment;
        let operator = match assignment.operator {
            AssignmentOperator::Assign(_) => return self.plain_assignment(lhs, rhs),
            AssignmentOperator::Coalesce(span) => Op::NullCoalesce(span),
            AssignmentOperator::Concat(span) => Op::StringConcat(span),
            AssignmentOperator::Addition(span) => Op::Addition(span),
            AssignmentOperator::Subtraction(span) => Op::Subtraction(span),
            AssignmentOperator::Multiplication(span) => Op::Multiplication(span),
            AssignmentOperator::Division(span) => Op::Division(span),
            AssignmentOperator::Modulo(span) => Op::Modulo(span),
            AssignmentOperator::Exponentiation(span) => Op::Exponentiation(span),
            AssignmentOperator::BitwiseAnd(span) => Op::BitwiseAnd(span),
            AssignmentOperator::BitwiseOr(span) => Op::BitwiseOr(span),
            AssignmentOperator::BitwiseXor(span) => Op::BitwiseXor(span),
            AssignmentOperator::LeftShift(span) => Op::LeftShift(span),
            AssignmentOperator::RightShift(span) => Op::RightShift(span),
        };
        let target = self.target(lhs);
        let value = if let Op::NullCoalesce(_) = operator {
            let before = self.read_target(&target);
            self.coalesce(before, rhs)
        } else {
            let (operand, before) = (self.eval(rhs), self.read_target(&target));
            self.operate(operator, &before, &operand)
        };
        self.write_target(&target, value.clone());
        value
    }

    fn plain_assignment(&mut self, lhs: &'a Expression<'a>, rhs: &'a Expression<'a>) -> Value<'a> {
        if let (Expression::Variable(variable), Some(source)) = (lhs, referenced(rhs)) {
            let (name, source) = (self.variable_name(variable), self.reference_to(source));
            self.bind_variable(&name, source);
            return self.variable(&name);
        }
        if let Some(targets) = listed(lhs) {
            let value = self.eval(rhs);
            if targets.iter().filter_map(ArrayElement::get_value).any(|it| referenced(it).is_some())
            {
                self.lose(rhs);
            }
            self.destructure(targets, &value);
            return value;
        }
        // PHP works out the keys before the value, but finds the end of a list after it.
        let early = matches!(lhs, Expression::ArrayAccess(_)).then(|| self.target(lhs));
        let value = self.eval(rhs);
        let target = early.unwrap_or_else(|| self.target(lhs));
        if let (Target::Storage(Link::To(copy)), Expression::Variable(_)) = (&target, rhs)
            && value.array().is_some()
            && let Target::Storage(Link::To(original)) = self.target(rhs)
        {
            // A copy of an array shares the elements that are referred to.
            self.lose_links_into(&original, Some(copy.clone()));
        }
        self.write_target(&target, value.clone());
        value
    }

    pub(super) fn assign(&mut self, target: &'a Expression<'a>, value: Value<'a>) {
        if let Some(targets) = listed(target) {
            self.nested(|this| this.destructure(targets, &value));
        } else if let Some(variable) = referenced(target) {
            self.lose(variable);
        } else {
            let target = self.target(target);
            self.write_target(&target, value);
        }
    }

    fn destructure(&mut self, targets: &'a [ArrayElement<'a>], source: &Value<'a>) {
        self.charge(targets.len() / READ_PER_STEP);
        for (index, target) in targets.iter().enumerate() {
            let (key, target) = match target {
                ArrayElement::KeyValue(element) => (self.eval(element.key), element.value),
                ArrayElement::Value(element) => (index.into(), element.value),
                _ => continue,
            };
            let is_text = source.known_text().is_some();
            let value = if is_text { Value::Null } else { self.element(source, key) };
            self.assign(target, value);
        }
    }

    /// The storage that `&expression` refers to, which is made if it is missing.
    pub(super) fn reference_to(&mut self, expression: &'a Expression<'a>) -> Link<'a> {
        if let Expression::Call(call) = expression {
            // A function may return a reference into anything that it was given.
            let arguments = call.get_argument_list().arguments.iter().map(|it| it.value());
            self.eval(expression);
            let variables = arguments.filter(|it| matches!(it, Expression::Variable(_)));
            let links: Vec<_> = variables.map(|it| self.reference_to(it)).collect();
            return Link::Lost(links.iter().flat_map(Link::locations).cloned().collect());
        }
        let Target::Storage(link) = self.target(expression) else { return Link::Lost(Vec::new()) };
        if let Link::To(location) = &link
            && matches!(location.read(), Value::Null)
        {
            self.replace(location, Some(Value::Null));
        }
        link
    }

    /// A reference to it goes where it is not followed, so it is unknown from here on.
    pub(super) fn lose(&mut self, expression: &'a Expression<'a>) {
        let lost = Link::Lost(self.reference_to(expression).locations().to_vec());
        self.store(&lost, Value::UNKNOWN);
        if let Expression::Variable(variable) = expression {
            let name = self.variable_name(variable);
            self.bind_variable(&name, lost);
        }
    }

    pub(super) fn target(&mut self, expression: &'a Expression<'a>) -> Target<'a> {
        self.nested(|this| match expression {
            Expression::Variable(variable) => {
                let name = this.variable_name(variable);
                Target::Storage(this.storage_of(&name))
            }
            Expression::ArrayAccess(access) => {
                this.element_target(access.array, Some(access.index))
            }
            Expression::ArrayAppend(append) => this.element_target(append.array, None),
            Expression::Access(Access::Property(access)) => {
                let (receiver, name) =
                    (this.eval(access.object), this.member_name(&access.property));
                let Some(object) = receiver.object() else { return Target::NOWHERE };
                let has_setter =
                    object.class.as_ref().is_some_and(|it| it.method("__set").is_some());
                if has_setter && object.slots.get(&name).is_none() {
                    return Target::Magic(receiver, "__", name.into());
                }
                Target::Storage(Link::To(Location::of(&object.slots, &name)))
            }
            Expression::Access(Access::StaticProperty(access)) => match this.static_slot(access) {
                Some((slots, name)) => Target::Storage(Link::To(Location::of(&slots, &name))),
                None => Target::NOWHERE,
            },
            _ => Target::NOWHERE,
        })
        .unwrap_or(Target::NOWHERE)
    }

    /// Without an index, it is the element after the last.
    fn element_target(
        &mut self,
        container: &'a Expression<'a>,
        index: Option<&'a Expression<'a>>,
    ) -> Target<'a> {
        let outer = is_assignable(container).then(|| self.target(container));
        let index = index.map(|index| self.eval(index));
        let whole = match &outer {
            Some(outer) => self.read_target(outer),
            None => self.eval(container),
        };
        if whole.object().is_some() {
            return Target::Magic(whole, "offset", index.unwrap_or_default());
        }
        let Some(Target::Storage(link)) = outer else { return Target::NOWHERE };
        Target::Storage(match (link, index) {
            (Link::To(outer), Some(name)) if outer.name == "GLOBALS" && outer.keys.is_empty() => {
                self.global(&name.text())
            }
            (Link::To(outer), index) if outer.keys.len() < MAX_KEYS => {
                let key = index.map_or_else(|| whole.to_array().next_key(), |it| Key::of(&it));
                Link::To(outer.at(key))
            }
            (link, _) => Link::Lost(link.locations().to_vec()),
        })
    }

    pub(super) fn read_target(&mut self, target: &Target<'a>) -> Value<'a> {
        match target {
            Target::Storage(Link::To(location)) => match location.slots.get(&location.name) {
                None if location.keys.is_empty() => location.slots.unnamed(),
                _ => location.read(),
            },
            Target::Storage(Link::Lost(_)) => Value::UNKNOWN,
            Target::Magic(object, start, key) => {
                self.call_method(object, &format!("{start}get"), Args::of([key.clone()]))
            }
        }
    }

    pub(super) fn write_target(&mut self, target: &Target<'a>, value: Value<'a>) {
        match target {
            Target::Storage(link) => self.store(link, value),
            Target::Magic(object, start, key) => {
                self.call_method(object, &format!("{start}set"), Args::of([key.clone(), value]));
            }
        }
    }

    pub(super) fn unset(&mut self, expression: &'a Expression<'a>) {
        if let Expression::Variable(variable) = expression {
            let name = self.variable_name(variable);
            return self.unset_variable(&name);
        }
        match self.target(expression) {
            Target::Storage(Link::To(location)) => {
                self.lose_links_into(&location, None);
                self.replace(&location, None);
            }
            Target::Storage(lost) => self.store(&lost, Value::UNKNOWN),
            Target::Magic(object, start, key) => {
                self.call_method(&object, &format!("{start}unset"), Args::of([key]));
            }
        }
    }
}

pub fn is_assignable(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Variable(_)
            | Expression::ArrayAccess(_)
            | Expression::ArrayAppend(_)
            | Expression::Access(Access::Property(_) | Access::StaticProperty(_))
    )
}

/// What follows the `&`.
pub fn referenced<'a>(expression: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    match expression {
        Expression::UnaryPrefix(unary)
            if matches!(unary.operator, UnaryPrefixOperator::Reference(_)) =>
        {
            Some(unary.operand)
        }
        _ => None,
    }
}

/// The targets of `[$a, $b] = ...`.
fn listed<'a>(expression: &'a Expression<'a>) -> Option<&'a [ArrayElement<'a>]> {
    match expression {
        Expression::Array(list) => Some(list.elements.as_slice()),
        Expression::List(list) => Some(list.elements.as_slice()),
        _ => None,
    }
}
