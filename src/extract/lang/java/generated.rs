//! Members that no code spells out. Each is declared at the line of the name that it comes from.

use rustc_hash::FxHashSet;

use super::{
    Front,
    members::{Members, Variable},
    nodes::{Kind, Node},
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, PathId, SymbolKind,
    java::{Access, Modifiers},
};

pub(super) const OPEN: Modifiers =
    Modifiers { access: Access::Open, is_static: false, is_abstract: false, is_constructor: false };

impl<'a> Front<'a> {
    pub(super) fn record_components(&mut self, record: Node<'a>, members: &mut Members<'a>) {
        for component in self.parameters(record, EdgeType::Reference) {
            let (name, modifiers) = (component.name, Modifiers { access: Access::Private, ..OPEN });
            let field =
                self.declare(name.text(), SymbolKind::Field, self.lines(name, name), modifiers);
            let value = self.value_inside(&component);
            self.out.set_value(field, Some(value));
            members.fields.push(Variable { field: Some(field), ..component });
        }
    }

    /// The accessors and the canonical constructor that a record does not declare itself.
    pub(super) fn record_members(&mut self, name: Node<'a>, members: &mut Members<'a>) {
        let components: Vec<_> = members.fields_of_record().collect();
        let written = members.written();
        for component in &components {
            if !written.has(component.name.text(), 0) {
                let value = self.value_inside(component);
                self.accessor(component.name.text(), component, &[], value);
            }
        }
        self.constructor(name, &components, members);
    }

    /// Declares one, unless the class has written it.
    pub(super) fn constructor(&mut self, name: Node<'a>, takes: &[Variable], members: &Members) {
        let values =
            |variables: &[Variable]| variables.iter().map(|it| it.value).collect::<Vec<_>>();
        let mut written = members.methods.iter().filter(|it| it.node.kind() != Kind::Method);
        if !written.any(|it| values(&it.parameters) == values(takes)) {
            let (modifiers, result) = (Modifiers { is_constructor: true, ..OPEN }, self.own_type());
            self.generated(name.text(), name, modifiers, takes, result);
        }
    }

    /// A method that reads or writes a field.
    pub(super) fn accessor(
        &mut self,
        name: &str,
        of: &Variable,
        takes: &[Variable],
        gives: PathId,
    ) {
        let modifiers = Modifiers { is_static: of.declaration.has(Kind::Static), ..OPEN };
        let method = self.generated(name, of.name, modifiers, takes, gives);
        if let Some(field) = of.field {
            let field = self.out.declared(field);
            self.inside(method, |this| this.refer(EdgeType::Reference, field, of.name));
        }
    }

    pub(super) fn generated(
        &mut self,
        name: &str,
        at: Node,
        modifiers: Modifiers,
        takes: &[Variable],
        gives: PathId,
    ) -> DeclarationId {
        let method = self.declare(name, SymbolKind::Method, self.lines(at, at), modifiers);
        self.out.set_value(method, Some(gives));
        self.signature(method, 0, takes);
        method
    }
}

/// The methods that a class has written, by name and number of parameters.
#[derive(Default)]
pub(super) struct Written<'a>(pub FxHashSet<(&'a str, usize)>);

impl Written<'_> {
    pub fn has(&self, name: &str, parameters: usize) -> bool {
        let set: &FxHashSet<(&str, usize)> = &self.0;
        set.contains(&(name, parameters))
    }
}

impl<'a> Members<'a> {
    pub fn written(&self) -> Written<'a> {
        Written(self.methods.iter().map(|it| (it.name.text(), it.parameters.len())).collect())
    }
}
