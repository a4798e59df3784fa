//! The walk over a program, which notes each use of a name.

use oxc_allocator::Vec as ArenaVec;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, Span};

use super::{
    collector::{Collector, Surroundings},
    terms::Term,
};
use crate::extract::lang::{script::READ, summary::EdgeType};

impl<'a> Collector<'a, '_> {
    fn use_member(&mut self, object: &'a Expression<'a>, name: &'a str, written: Span) {
        if written.end != self.spoken_for {
            self.refer(EdgeType::Reference, Term::Use(object, name), written.start);
        }
        self.visit_expression(object);
    }
}

impl<'a> Visit<'a> for Collector<'a, '_> {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.statement_start = it.span().start;
        match self.alloc(it).as_module_declaration() {
            Some(declaration) => self.module_declaration(declaration),
            None => walk::walk_statement(self, it),
        }
    }

    fn visit_declaration(&mut self, it: &Declaration<'a>) {
        self.declaration(self.alloc(it));
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.variables(self.alloc(it));
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        self.function(self.alloc(it).into(), None, None);
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.function(self.alloc(it).into(), None, None);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        self.class(self.alloc(it), None);
    }

    fn visit_object_expression(&mut self, it: &ObjectExpression<'a>) {
        self.object(self.alloc(it), None, None);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        self.call(self.alloc(it));
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.construction(self.alloc(it));
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.refer_to_callee(EdgeType::Call, &it.tag);
        walk::walk_tagged_template_expression(self, it);
    }

    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        if self.component.is_none() {
            self.refer(EdgeType::Render, Term::Tag(self.alloc(&it.name)), it.span.start);
            self.spoken_for = it.name.span().end;
        }
        walk::walk_jsx_opening_element(self, it);
    }

    fn visit_jsx_closing_element(&mut self, _: &JSXClosingElement<'a>) {}

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.dynamic_import(&it.source, EdgeType::Import);
        walk::walk_import_expression(self, it);
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        let line = self.source.line(it.span.start);
        self.out.import(&it.source.value, EdgeType::Import, line).type_only = true;
        let edge_type = self.place.signature.unwrap_or(EdgeType::Reference);
        self.refer(edge_type, Term::ImportedType(self.alloc(it)), it.span.start);
        walk::walk_ts_import_type(self, it);
    }

    fn visit_ts_type_reference(&mut self, it: &TSTypeReference<'a>) {
        let edge_type = self.place.signature.unwrap_or(EdgeType::Reference);
        self.refer(edge_type, Term::TypeName(self.alloc(&it.type_name)), it.span.start);
        self.spoken_for = it.type_name.span().end;
        walk::walk_ts_type_reference(self, it);
    }

    fn visit_ts_type_parameter(&mut self, it: &TSTypeParameter<'a>) {
        let it = self.alloc(it);
        if let Some(constraint) = it.constraint.as_ref().or(it.default.as_ref()) {
            self.terms.constraints.insert(it.name.symbol_id(), constraint);
        }
        walk::walk_ts_type_parameter(self, it);
    }

    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        self.assignment(self.alloc(it));
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        let it = self.alloc(it);
        if let ForStatementLeft::VariableDeclaration(variables) = &it.left
            && let Some(variable) = variables.declarations.first()
        {
            let collection = self.terms.add(Term::Expression(&it.right));
            let item = self.terms.add(Term::Each(collection));
            self.bind(&variable.id, item);
        }
        walk::walk_for_of_statement(self, it);
    }

    fn visit_statements(&mut self, it: &ArenaVec<'a, Statement<'a>>) {
        self.assuming(None, |this| walk::walk_statements(this, it));
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.branches(self.alloc(it));
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        let it = self.alloc(it);
        self.visit_expression(&it.test);
        self.assuming(Some((&it.test, true)), |this| this.visit_statement(&it.body));
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        self.cases(self.alloc(it));
    }

    fn visit_conditional_expression(&mut self, it: &ConditionalExpression<'a>) {
        let it = self.alloc(it);
        self.visit_expression(&it.test);
        self.assuming(Some((&it.test, true)), |this| this.visit_expression(&it.consequent));
        self.assuming(Some((&it.test, false)), |this| this.visit_expression(&it.alternate));
    }

    fn visit_logical_expression(&mut self, it: &LogicalExpression<'a>) {
        let it = self.alloc(it);
        self.visit_expression(&it.left);
        let known = (!it.operator.is_coalesce()).then(|| (&it.left, it.operator.is_and()));
        self.assuming(known, |this| this.visit_expression(&it.right));
    }

    fn visit_labeled_statement(&mut self, it: &LabeledStatement<'a>) {
        let place = Surroundings { in_read: it.label.name == READ, ..self.place };
        self.within(place, |this| this.visit_statement(&it.body));
    }

    fn visit_ts_as_expression(&mut self, it: &TSAsExpression<'a>) {
        let it = self.alloc(it);
        self.expect(&it.expression, Term::Type(&it.type_annotation));
        walk::walk_ts_as_expression(self, it);
    }

    fn visit_ts_satisfies_expression(&mut self, it: &TSSatisfiesExpression<'a>) {
        let it = self.alloc(it);
        self.expect(&it.expression, Term::Type(&it.type_annotation));
        walk::walk_ts_satisfies_expression(self, it);
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        if let Some(value) = &self.alloc(it).argument {
            self.returned(value);
        }
    }

    fn visit_this_expression(&mut self, it: &ThisExpression) {
        if let Some(this) = self.place.this {
            self.terms.receivers.insert(it.span.start, this);
        }
    }

    fn visit_super(&mut self, it: &Super) {
        if let Some(class) = self.place.class {
            let parent = self.terms.add(Term::Super(class));
            self.terms.receivers.insert(it.span.start, parent);
        }
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        let it = self.alloc(it);
        self.process_state(&it.object, &it.property.name, it.span);
        self.note_narrowed(None, it.span);
        self.use_member(&it.object, it.property.name.as_str(), it.property.span);
    }

    fn visit_private_field_expression(&mut self, it: &PrivateFieldExpression<'a>) {
        let it = self.alloc(it);
        self.use_member(&it.object, it.field.name.as_str(), it.field.span);
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        if let Some(member) = it.static_property_name() {
            self.process_state(&it.object, &member, it.span);
            let it = self.alloc(it);
            return self.use_member(
                &it.object,
                member.as_str(),
                Span::new(it.span.end - 1, it.span.end),
            );
        }
        walk::walk_computed_member_expression(self, it);
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let (it, reference) = (self.alloc(it), self.scoping.get_reference(it.reference_id()));
        let is_plain_local = |symbol| {
            !self.terms.is_named(symbol) && self.scoping.symbol_span(symbol).start < it.span.start
        };
        if it.span.end != self.spoken_for && !reference.symbol_id().is_some_and(is_plain_local) {
            self.refer(EdgeType::Reference, Term::Name(it), it.span.start);
        }
        if let Some(symbol) = reference.symbol_id() {
            return self.note_narrowed(Some(symbol), it.span);
        }
        if self.place.in_template {
            let name = self.terms.add(Term::TemplateName(it.name.as_str()));
            self.terms.narrowed.insert(it.span, name);
        }
        if !reference.is_value() || self.place.in_read {
            return;
        }
        match it.name.as_str() {
            name @ ("window" | "document" | "globalThis" | "localStorage") => {
                self.ambient(name, it.span);
            }
            // It makes a dependency if it is auto-imported.
            name => {
                if let Some(path) = self.global(name) {
                    self.out.mention(path, self.source.line(it.span.start));
                }
            }
        }
    }
}

/// Reads a template whose free names are members of the component's instance.
pub(super) struct InstanceNames<'c, 'a, 's> {
    pub collector: &'c mut Collector<'a, 's>,
}

impl<'a> Visit<'a> for InstanceNames<'_, 'a, '_> {
    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let (collector, name) = (&mut *self.collector, it.name.as_str());
        let scope = collector.symbol(it).map(|symbol| collector.scoping.symbol_scope_id(symbol));
        if !name.starts_with(['$', '_'])
            && scope.is_none_or(|it| it == collector.scoping.root_scope_id())
        {
            collector.refer(EdgeType::Reference, Term::InstanceMember(name), it.span.start);
        }
    }
}
