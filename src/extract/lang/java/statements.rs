//! Statements and patterns, for the local variables that they declare.

use std::mem;

use super::{
    Exits, Front, Local,
    nodes::{Kind, Node, Role},
};
use crate::extract::lang::summary::{EdgeType, PathId, java::Step};

impl<'a> Front<'a> {
    /// Reads a statement, or an expression whose value is not needed.
    pub(super) fn visit(&mut self, node: Node<'a>) {
        self.expression(Some(node), None);
    }

    pub(super) fn visit_children(&mut self, node: Node<'a>) {
        node.children().for_each(|child| self.visit(child));
    }

    pub(super) fn statement(&mut self, node: Node<'a>) {
        match node.kind() {
            Kind::Block => self.in_scope(|this| this.visit_children(node)),
            Kind::LocalVariableDeclaration => {
                self.annotations(node.modifiers(), None);
                let written = self.declared_type(node.child(Role::Type));
                node.each(Role::Declarator).for_each(|it| self.local_variable(written, it));
            }
            Kind::Parameter if node.child(Role::Name).is_some() => {
                self.annotations(node.modifiers(), None);
                let written =
                    self.declared_type(node.child(Role::Type).or(node.find(Kind::CatchType)));
                self.local_variable(written, node);
            }
            Kind::EnhancedForStatement => self.in_scope(|this| {
                this.annotations(node.modifiers(), None);
                let written = this.declared_type(node.child(Role::Type));
                let collection = this.expression(node.child(Role::Value), None);
                let value = written.unwrap_or_else(|| this.out.element(collection));
                let value = this.with_dimensions(value, node);
                this.bind_variable(node.child(Role::Name), value);
                node.each(Role::Body).for_each(|it| this.visit(it));
            }),
            Kind::IfStatement => self.if_statement(node),
            Kind::LabeledStatement => node.children().skip(1).for_each(|it| self.visit(it)),
            Kind::ReturnStatement if node.first().is_some() => {
                let value = self.expression(node.first(), self.returns.expected);
                self.returns.values.push(value);
            }
            Kind::YieldStatement => self.yield_value(node.first()),
            Kind::ClassDeclaration
            | Kind::RecordDeclaration
            | Kind::EnumDeclaration
            | Kind::Interface => drop(self.class(node, "")),
            Kind::Annotation => self.annotations(std::iter::once(node), None),
            Kind::ModuleDeclaration => {
                node.children()
                    .filter(|it| it.role() != Some(Role::Name))
                    .for_each(|it| self.visit(it));
            }
            Kind::UsesModuleDirective | Kind::ProvidesModuleDirective => {
                self.values_of(node.children(), EdgeType::Reference);
            }
            _ => self.visit_children(node),
        }
    }

    /// `None` for `var`, and Lombok's `val`.
    pub(super) fn declared_type(&mut self, written: Option<Node<'a>>) -> Option<PathId> {
        let written = written.filter(|it| !matches!(it.text(), "var" | "val"))?;
        Some(self.value_of(Some(written), EdgeType::Reference))
    }

    fn local_variable(&mut self, written: Option<PathId>, declarator: Node<'a>) {
        let (name, initial) = (declarator.child(Role::Name), declarator.child(Role::Value));
        let declared = written.map(|it| self.with_dimensions(it, declarator));
        self.bind_variable(name, declared.unwrap_or(self.unknown));
        let value = self.expression(initial, declared);
        if declared.is_none() {
            self.bind_variable(name, value);
        }
    }

    pub(super) fn bind_variable(&mut self, name: Option<Node<'a>>, value: PathId) {
        if let Some(name) = name {
            self.bound.bind(Local::Variable(name.text()), value);
        }
    }

    /// A pattern's variable outlives the statement where the other case has left the block.
    fn if_statement(&mut self, node: Node<'a>) {
        let start = self.bound.mark();
        (self.is_negated, self.binds_when_false) = (false, false);
        self.expression(node.child(Role::Condition), None);
        let leaves = |it: Node| {
            let last = if it.kind() == Kind::Block { it.last().unwrap_or(it) } else { it };
            matches!(last.kind(), Kind::ReturnStatement | Kind::ThrowStatement | Kind::Inert)
        };
        let outlives =
            self.binds_when_false || node.each(Role::Alternative).last().is_some_and(leaves);
        node.each(Role::Consequence).for_each(|it| self.visit(it));
        if !outlives {
            self.bound.undo_since(start);
        }
        node.each(Role::Alternative).for_each(|it| self.visit(it));
    }

    pub(super) fn switch(&mut self, node: Node<'a>, expected: Option<PathId>) -> PathId {
        let tested = self.expression(node.child(Role::Condition), None);
        let outer = mem::replace(&mut self.yields, Exits { expected, values: Vec::new() });
        self.in_scope(|this| {
            for part in node.each(Role::Body) {
                match part.kind() {
                    Kind::SwitchRule => this.in_scope(|this| this.switch_rule(part, tested)),
                    Kind::SwitchLabel => this.switch_label(part, tested),
                    _ => this.visit(part),
                }
            }
        });
        let results = mem::replace(&mut self.yields, outer).values;
        self.common(results)
    }

    fn switch_rule(&mut self, rule: Node<'a>, tested: PathId) {
        for part in rule.children() {
            match part.kind() {
                Kind::SwitchLabel => self.switch_label(part, tested),
                Kind::Block | Kind::ThrowStatement => self.visit(part),
                _ => self.yield_value(Some(part)),
            }
        }
    }

    fn yield_value(&mut self, node: Option<Node<'a>>) {
        let value = self.expression(node, self.yields.expected);
        self.yields.values.push(value);
    }

    fn switch_label(&mut self, label: Node<'a>, tested: PathId) {
        for part in label.children() {
            match part.kind() {
                Kind::TypePattern | Kind::RecordPattern => self.pattern(part, tested),
                Kind::Name if !self.bound.contains_key(&Local::Variable(part.text())) => {
                    let name = self.unbound(part.text());
                    let constant = self.step(Step::Case(tested, name));
                    self.refer(EdgeType::Reference, constant, part);
                }
                _ => self.visit(part),
            }
        }
    }

    pub(super) fn pattern(&mut self, node: Node<'a>, matched: PathId) {
        let Some(written) = node.first() else { return };
        let value = self.declared_type(Some(written)).unwrap_or(matched);
        if node.kind() == Kind::TypePattern {
            return self.bind_variable(node.last(), value);
        }
        let record = self.step(Step::Constructor(value));
        let canonical = self.out.given(record, &vec![None; node.children().count() - 1]);
        for (position, component) in node.children().skip(1).enumerate() {
            let matched = self.out.parameter(canonical, position);
            self.pattern(component, matched);
        }
    }
}
