//! Classes, interfaces, enums and records, named or not.

use std::ops::RangeInclusive;

use super::{
    Front, Local, Within,
    members::Members,
    nodes::{Kind, Node, Role},
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, PathId, SymbolKind,
    java::{Access, Modifiers},
};

impl<'a> Front<'a> {
    pub(super) fn class(&mut self, node: Node<'a>, docs: &str) -> Option<DeclarationId> {
        let name = node.child(Role::Name)?;
        let kind = match node.kind() {
            Kind::Interface => SymbolKind::Interface,
            Kind::EnumDeclaration => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let mut modifiers = self.modifiers(node);
        modifiers.is_static |= node.kind() != Kind::ClassDeclaration || self.within.is_interface;
        modifiers.is_abstract = node.has(Kind::Abstract);
        let class = self.declare(name.text(), kind, self.lines(name, node), modifiers);
        self.doc_tags(class, docs);
        if self.within.parent != self.within.class {
            let declared = self.out.declared(class);
            self.bound.bind(Local::Type(name.text()), declared);
        }
        self.inside(class, |this| {
            this.annotations(node.modifiers(), Some(class));
            let count = this.type_parameters(class, node);
            if count > 0 {
                this.out.signature(class, count, &[], false);
            }
            let extended = node.find(Kind::ExtendsInterfaces).into_iter().flat_map(Node::children);
            let mut members = Members::default();
            for base in node.each(Role::Superclass).chain(extended) {
                members.superclass = Some((this.base(class, Inheritance::Extends, base), base));
            }
            for base in node.each(Role::Interfaces) {
                this.base(class, Inheritance::Implements, base);
            }
            this.values_of(node.each(Role::Permits), EdgeType::Reference);

            this.within.class = Some(class);
            this.within.is_interface = kind == SymbolKind::Interface;
            this.record_components(node, &mut members);
            if let Some(body) = node.child(Role::Body) {
                this.class_body(body, &mut members);
            }
            if node.kind() == Kind::RecordDeclaration {
                this.record_members(name, &mut members);
            }
            this.lombok_members(node, name, &mut members);
        });
        Some(class)
    }

    fn base(&mut self, class: DeclarationId, relation: Inheritance, written: Node<'a>) -> PathId {
        let path = self.class_of(written, None, EdgeType::Reference);
        let name = written.raw_type();
        let line = self.source.line(name.last_offset());
        self.out.base(class, relation, path, &self.full_name(name), line);
        path
    }

    /// A value of the class that a body after `new T()` or an enum constant declares.
    pub(super) fn anonymous_class(&mut self, base: PathId, name: &str, body: Node<'a>) -> PathId {
        let (own_name, lines) = (name.rsplit('.').next().unwrap_or(name), self.lines(body, body));
        let modifiers = Modifiers { access: Access::Private, ..Modifiers::default() };
        let line = *lines.start();
        let class = self.declare(&format!("new {own_name}"), SymbolKind::Class, lines, modifiers);
        self.out.base(class, Inheritance::Extends, base, name, line);
        let outer = self.within;
        self.within = Within {
            class: Some(class),
            parent: Some(class),
            is_anonymous: outer.owner.is_some(),
            is_interface: false,
            ..outer
        };
        self.in_scope(|this| this.class_body(body, &mut Members::default()));
        self.within = outer;
        self.out.this(class)
    }

    fn class_body(&mut self, body: Node<'a>, members: &mut Members<'a>) {
        // Its fields hide the local variables around it.
        let fields = body.children().filter(|it| it.kind() == Kind::Field);
        for name in fields.flat_map(|it| it.each(Role::Declarator)).filter_map(Node::first) {
            self.bound.hide(Local::Variable(name.text()));
        }
        self.members(body, members);
    }

    pub(super) fn declare(
        &mut self,
        name: &str,
        kind: SymbolKind,
        lines: RangeInclusive<u32>,
        modifiers: Modifiers,
    ) -> DeclarationId {
        self.unit.modifiers.push(modifiers);
        self.out.declare(name, kind, lines, self.within.parent)
    }

    /// From the line of a name to the end of its declaration.
    pub(super) fn lines(&self, name: Node, whole: Node) -> RangeInclusive<u32> {
        self.source.line(name.start())..=self.source.line(whole.last_offset().max(name.start()))
    }

    pub(super) fn modifiers(&self, node: Node) -> Modifiers {
        let access = if node.has(Kind::Private) {
            Access::Private
        } else if node.has(Kind::Public) || self.within.is_interface {
            Access::Open
        } else {
            Access::Package
        };
        Modifiers { access, is_static: node.has(Kind::Static), ..Modifiers::default() }
    }
}
