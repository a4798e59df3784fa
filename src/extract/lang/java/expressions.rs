//! Expressions, each to the path of its value.

use std::mem;

use super::{
    Front, Local,
    nodes::{Kind, Node, Role},
};
use crate::extract::lang::summary::{
    EdgeType, Path, PathId,
    java::{STRING, Step},
};

impl<'a> Front<'a> {
    /// `expected` is a value of the type that its place asks for, which a lambda needs to know.
    pub(super) fn expression(
        &mut self,
        node: Option<Node<'a>>,
        expected: Option<PathId>,
    ) -> PathId {
        let Some(node) = node else { return self.unknown };
        let ends_in = |letters: [char; 2]| node.text().ends_with(letters);
        match node.kind() {
            Kind::Integer => self.native(if ends_in(['l', 'L']) { "long" } else { "int" }),
            Kind::Fraction => self.native(if ends_in(['f', 'F']) { "float" } else { "double" }),
            Kind::Truth => self.native("boolean"),
            Kind::CharacterLiteral => self.native("char"),
            Kind::StringLiteral => self.native(STRING),
            Kind::NullLiteral => self.native("null"),
            Kind::ClassLiteral => {
                let class = self.value_of(node.first(), EdgeType::Reference);
                self.out.native("java.lang.Class", &[Some(class)])
            }
            Kind::This => self.within.class.map_or(self.unknown, |class| self.out.this(class)),
            Kind::Super => {
                let this = self.within.class.map_or(self.unknown, |class| self.out.this(class));
                self.step(Step::Super(this))
            }
            Kind::Name => self.name(node),
            Kind::Qualified => self.field_access(node),
            Kind::GenericType | Kind::ArrayType | Kind::AnnotatedType | Kind::Primitive => {
                self.value_of(Some(node), EdgeType::Reference)
            }
            Kind::ParenthesizedExpression | Kind::UpdateExpression => {
                self.expression(node.first(), expected)
            }
            Kind::CastExpression => {
                let cast = self.intersection(node.each(Role::Type));
                self.expression(node.child(Role::Value), cast);
                cast.unwrap_or(self.unknown)
            }
            Kind::AssignmentExpression => {
                let variable = self.expression(node.first(), None);
                self.expression(node.child(Role::Right), Some(variable));
                variable
            }
            Kind::UnaryExpression if node.text().starts_with('!') => {
                self.is_negated = !self.is_negated;
                self.visit_children(node);
                self.is_negated = !self.is_negated;
                self.native("boolean")
            }
            Kind::UnaryExpression | Kind::BinaryExpression => self.operation(node),
            Kind::InstanceofExpression => self.instance_test(node),
            Kind::TernaryExpression => self.in_scope(|this| {
                this.expression(node.child(Role::Condition), None);
                let branches = [Role::Consequence, Role::Alternative];
                let values = branches.map(|role| this.expression(node.child(role), expected));
                this.common(values.into())
            }),
            Kind::SwitchExpression => self.switch(node, expected),
            Kind::ArrayAccess => {
                let array = self.expression(node.first(), None);
                node.children().skip(1).for_each(|index| self.visit(index));
                self.out.element(array)
            }
            Kind::ArrayCreationExpression => {
                let element = self.value_of(node.child(Role::Type), EdgeType::Reference);
                let array = self.with_dimensions(element, node);
                self.expression(node.child(Role::Value), Some(array));
                array
            }
            Kind::ArrayInitializer => {
                let element = expected.map(|array| self.out.element(array));
                for item in node.children() {
                    self.expression(Some(item), element);
                }
                self.unknown
            }
            Kind::MethodInvocation => self.invocation(node, expected),
            Kind::ExplicitConstructorInvocation => self.constructor_call(node),
            Kind::ObjectCreationExpression => self.creation(node, expected),
            Kind::LambdaExpression => self.lambda(node, expected),
            Kind::MethodReference => self.method_reference(node, expected),
            _ => {
                self.statement(node);
                self.unknown
            }
        }
    }

    fn name(&mut self, node: Node<'a>) -> PathId {
        if let Some(&value) = self.bound.get(&Local::Variable(node.text())) {
            return value;
        }
        let path = match self.bound.get(&Local::Type(node.text())) {
            Some(&class) if matches!(self.out.path_at(class), Path::Declared(_)) => class,
            _ => self.unbound(node.text()),
        };
        self.refer(EdgeType::Reference, path, node);
        path
    }

    pub(super) fn unbound(&mut self, name: &str) -> PathId {
        let name = self.out.name(name);
        self.step(Step::Name(self.within.class, name))
    }

    fn field_access(&mut self, node: Node<'a>) -> PathId {
        let Some(name) = node.last() else { return self.unknown };
        let of = self.qualifier(node.first(), node);
        if name.kind() == Kind::This {
            return self.out.instance(of);
        }
        let path = self.out.member(of, name.text());
        self.refer(EdgeType::Reference, path, name);
        path
    }

    /// What comes before the `.` or `::` of `whole`: a value, a type, a package or `T.super`.
    pub(super) fn qualifier(&mut self, node: Option<Node<'a>>, whole: Node<'a>) -> PathId {
        let path = self.expression(node, None);
        if let Some(node) = node.filter(|it| matches!(it.kind(), Kind::Name | Kind::Qualified))
            && self.may_name_type(path)
        {
            self.mention(path, node);
        }
        if whole.children().skip(1).any(|it| it.kind() == Kind::Super) {
            let this = self.out.instance(path);
            return self.step(Step::Super(this));
        }
        path
    }

    fn may_name_type(&self, mut path: PathId) -> bool {
        const MAX_QUALIFIERS: usize = 64;
        for _ in 0..MAX_QUALIFIERS {
            let Path::Member(of, _) = self.out.path_at(path) else { break };
            path = of;
        }
        matches!(self.out.path_at(path), Path::Java(Step::Name(..)))
    }

    /// The operands of a run of operators come as one list, whatever binds tighter.
    fn operation(&mut self, node: Node<'a>) -> PathId {
        let (mut operands, mut is_test, mut is_distance) = (Vec::new(), false, false);
        for part in node.all_children() {
            match part.kind() {
                Kind::Comment | Kind::Plus => {}
                Kind::Test => is_test = true,
                Kind::Shift => is_distance = true,
                _ => {
                    let operand = self.expression(Some(part), None);
                    operands.extend(Some(operand).filter(|_| !mem::take(&mut is_distance)));
                }
            }
        }
        let string = self.native(STRING);
        if is_test {
            self.native("boolean")
        } else if operands.contains(&string) {
            string
        } else {
            operands.sort_unstable();
            operands.dedup();
            let operands = self.paths(&operands);
            self.step(Step::Operation(operands))
        }
    }

    fn instance_test(&mut self, node: Node<'a>) -> PathId {
        let tested = self.expression(node.first(), None);
        let start = self.bound.mark();
        match node.child(Role::Pattern) {
            Some(pattern) => self.pattern(pattern, tested),
            None => {
                let value = self.value_of(node.child(Role::Right), EdgeType::Reference);
                self.bind_variable(node.child(Role::Name), value);
            }
        }
        self.binds_when_false |= self.is_negated && self.bound.mark() > start;
        self.native("boolean")
    }

    /// A value that is one of several.
    pub(super) fn common(&mut self, mut values: Vec<PathId>) -> PathId {
        values.sort_unstable();
        values.dedup();
        match values[..] {
            [] => self.unknown,
            [only] => only,
            _ => {
                let values = self.paths(&values);
                self.step(Step::Common(values))
            }
        }
    }
}
