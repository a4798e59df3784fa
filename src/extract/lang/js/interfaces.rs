//! Declares interfaces, type aliases and enums, with their members.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::{
    collector::{Collector, Surroundings},
    declarations::Named,
    functions::Signature,
    objects::member_name,
    terms::{Fact, Term, TypeArguments},
};
use crate::extract::lang::summary::{DeclarationId, Inheritance, SymbolKind};

impl<'a> Collector<'a, '_> {
    pub(super) fn interface(&mut self, interface: &'a TSInterfaceDeclaration<'a>) -> DeclarationId {
        // Declarations of one name merge.
        let merged = self.terms.types.get(&interface.id.symbol_id()).copied();
        let declaration = merged.unwrap_or_else(|| {
            self.declare_type(&interface.id, interface.span, SymbolKind::Interface)
        });
        self.terms.state(Fact::Value(declaration), Term::UnnamedMembers(&interface.body.body));
        self.inside_type(declaration, interface.type_parameters.as_deref(), |this| {
            for base in &interface.extends {
                let types = base.type_arguments.as_deref();
                this.base(declaration, Inheritance::Extends, &base.type_name, types);
            }
            interface.body.body.iter().for_each(|it| this.interface_member(it));
        });
        declaration
    }

    pub(super) fn alias(&mut self, alias: &'a TSTypeAliasDeclaration<'a>) {
        let declaration = self.declare_type(&alias.id, alias.span, SymbolKind::Type);
        self.terms.state(Fact::Value(declaration), Term::Type(&alias.type_annotation));
        let parts = match &alias.type_annotation {
            TSType::TSIntersectionType(all) => &all.types,
            only => std::slice::from_ref(only),
        };
        self.inside_type(declaration, alias.type_parameters.as_deref(), |this| {
            this.place.in_alias = true;
            for part in parts {
                match part {
                    TSType::TSTypeLiteral(it) => {
                        it.members.iter().for_each(|it| this.interface_member(it))
                    }
                    _ => this.visit_ts_type(part),
                }
            }
        });
    }

    pub(super) fn enumeration(&mut self, it: &'a TSEnumDeclaration<'a>) {
        let declaration = self.declare_type(&it.id, it.span, SymbolKind::Enum);
        self.terms.set(it.id.symbol_id(), Term::Declared(declaration));
        self.within(Surroundings { parent: Some(declaration), ..self.place }, |this| {
            for case in &it.body.members {
                let (name, span) = (case.id.static_name().as_str(), case.span);
                this.declare(Named { name, span, start: span.start }, SymbolKind::Constant);
                case.initializer.as_ref().inspect(|value| this.visit_expression(value));
            }
        });
    }

    fn inside_type(
        &mut self,
        declaration: DeclarationId,
        type_parameters: Option<&TSTypeParameterDeclaration<'a>>,
        read: impl FnOnce(&mut Self),
    ) {
        let inside = Some(declaration);
        self.within(Surroundings { parent: inside, owner: inside, ..self.place }, |this| {
            let count = this.type_parameters(type_parameters, inside);
            this.sign_type(declaration, count);
            read(this);
        });
    }

    pub(super) fn sign_type(&mut self, declaration: DeclarationId, type_parameters: usize) {
        if type_parameters > 0 {
            self.terms.signatures.push((declaration, type_parameters, Vec::new(), false));
        }
    }

    pub(super) fn base(
        &mut self,
        owner: DeclarationId,
        relation: Inheritance,
        name: &'a TSTypeName<'a>,
        types: TypeArguments<'a>,
    ) {
        let base = self.terms.add(Term::TypeName(name));
        self.terms
            .state(Fact::Base { owner, relation, name: name.span() }, Term::Applied(base, types));
        types.inspect(|types| self.visit_ts_type_parameter_instantiation(types));
    }

    fn interface_member(&mut self, member: &'a TSSignature<'a>) {
        let span = member.span();
        match member {
            TSSignature::TSPropertySignature(it)
                if let Some(named) = member_name(&it.key, span) =>
            {
                self.visit_property_key(&it.key);
                let annotation = it.type_annotation.as_deref();
                match annotation.map(|it| &it.type_annotation) {
                    Some(TSType::TSFunctionType(it)) => {
                        self.method_signature(named, (&**it).into())
                    }
                    _ => _ = self.property(named, annotation, None, &[]),
                }
            }
            TSSignature::TSMethodSignature(it) if let Some(named) = member_name(&it.key, span) => {
                self.method_signature(named, (&**it).into());
            }
            _ => self.visit_ts_signature(member),
        }
    }

    fn method_signature(&mut self, named: Named, signature: Signature<'a>) {
        let method = self.declare(named, SymbolKind::Method);
        self.hold(method, signature.result, None);
        let place = Surroundings { owner: Some(method), ..self.place };
        self.within(place, |this| this.signature(signature, Some(method), None));
    }
}
