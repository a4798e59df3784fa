//! Walks a program once for its declarations, imports and references.

use std::ops::{Range, RangeInclusive};

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping, SymbolId};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::terms::{Fact, Term, TermId, Terms};
use crate::{
    extract::{
        lang::{
            Source, Summary,
            summary::{DeclarationId, EdgeType, ObjectId, SummaryBuilder, SymbolKind},
        },
        workspace::paths,
    },
    facts::Diagnostic,
};

/// Methods whose callback receives an item of the collection.
const ITERATORS: [&str; 11] = [
    "every",
    "filter",
    "find",
    "findIndex",
    "findLast",
    "flatMap",
    "forEach",
    "map",
    "some",
    "sort",
    "toSorted",
];

/// The Vue file that a program was made from.
pub(super) struct Component {
    pub lines: u32,
    /// The code whose names are members of the instance.
    pub opaque: Range<u32>,
}

pub(super) struct Collector<'a, 's> {
    pub source: &'s Source<'s>,
    pub scoping: &'s Scoping,
    pub comments: &'s [Comment],
    pub out: SummaryBuilder,
    pub diagnostics: Vec<Diagnostic>,
    pub terms: Terms<'a>,
    pub place: Place,
    pub component: Option<DeclarationId>,
    /// The declarations of functions, classes and variables' names, by their spans.
    pub declared: FxHashMap<Span, DeclarationId>,
    /// Signatures that wait for the function that implements them, each with where it starts.
    pub overloads: Vec<(&'a Function<'a>, u32)>,
    /// Where the statement being read starts, since its doc comment comes before `export`.
    pub statement_start: u32,
    pub wants_references: bool,
    /// The `require` that the latest AMD factory takes.
    pub amd_require: Option<SymbolId>,
    opaque: Range<u32>,
}

/// What surrounds the code being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The declaration that holds those made here.
    pub parent: Option<DeclarationId>,
    /// The innermost named function or member: the source of references.
    pub owner: Option<DeclarationId>,
    pub function: Option<Span>,
    pub this: Option<TermId>,
    pub class: Option<DeclarationId>,
    /// The edge that a type named here gives.
    pub signature: Option<EdgeType>,
    /// Inside `namespace` or `declare`, where `export` is not the file's.
    pub in_namespace: bool,
}

impl<'a, 's> Collector<'a, 's> {
    pub fn new(
        source: &'s Source,
        program: &'s Program<'a>,
        scoping: &'s Scoping,
        component: Option<Component>,
        wants_references: bool,
    ) -> Self {
        let mut out = SummaryBuilder::default();
        let name = paths::stem(source.path);
        let declare = |it: &Component| out.declare(name, SymbolKind::Class, 1..=it.lines, None);
        let declaration = component.as_ref().map(declare);
        Self {
            source,
            scoping,
            comments: &program.comments,
            out,
            diagnostics: Vec::new(),
            terms: Terms::new(scoping.symbols_len()),
            place: Place { parent: declaration, owner: declaration, ..Place::default() },
            component: declaration,
            declared: FxHashMap::default(),
            overloads: Vec::new(),
            statement_start: 0,
            wants_references,
            amd_require: None,
            opaque: component.map_or(0..0, |component| component.opaque),
        }
    }

    pub fn collect(mut self, program: &Program<'a>) -> (Summary, Vec<Diagnostic>) {
        for statement in &program.body {
            if !self.opaque.contains(&statement.span().start) {
                self.visit_statement(statement);
            }
        }
        let is_module = || program.body.iter().any(Statement::is_module_declaration);
        if program.source_type.is_typescript_definition() && !is_module() {
            self.export_global_types(&program.body);
        }
        self.documented_imports(program.source_text);
        self.settle();
        if let Some(component) = self.component {
            let component = self.out.declared(component);
            self.out.bind(ObjectId::EXPORTS, "default", component);
        }
        (self.out.finish(), self.diagnostics)
    }

    pub fn within(&mut self, place: Place, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.place, place);
        read(self);
        self.place = outer;
    }

    pub fn lines(&self, start: u32, end: u32) -> RangeInclusive<u32> {
        self.source.line(start)..=self.source.line(end.saturating_sub(1).max(start))
    }

    pub fn symbol(&self, reference: &IdentifierReference) -> Option<SymbolId> {
        self.scoping.get_reference(reference.reference_id.get()?).symbol_id()
    }

    pub fn is_global(&self, expression: &Expression, name: &str) -> bool {
        matches!(expression.get_inner_expression(),
            Expression::Identifier(it) if it.name == name && self.symbol(it).is_none())
    }

    fn refer(&mut self, edge_type: EdgeType, target: Term<'a>, offset: u32) {
        if self.wants_references {
            let owner = self.place.owner;
            self.terms.state(Fact::Reference { owner, edge_type, offset }, target);
        }
    }

    fn refer_to_callee(&mut self, edge_type: EdgeType, callee: &Expression<'a>) {
        // In a chain that spans lines, a call is on the line of its method's name.
        let offset = callee.span().end.saturating_sub(1);
        self.refer(edge_type, Term::Expression(self.alloc(callee)), offset);
    }

    fn ambient(&mut self, name: &str, span: Span) {
        if self.wants_references {
            self.out.ambient(self.place.owner, name, self.source.line(span.start));
        }
    }

    /// Notes `process.env` and `process.argv`, given the member that is taken from `object`.
    pub fn process_state(&mut self, object: &Expression, member: &str, span: Span) {
        let is_process = || self.is_global(object, "process");
        let is_meta = || matches!(object.get_inner_expression(), Expression::ImportMeta(_));
        if (member == "env" && (is_process() || is_meta())) || (member == "argv" && is_process()) {
            self.ambient(member, span);
        }
    }

    /// Gives a callback's first parameter its value in `items.map(…)` and `promise.then(…)`.
    fn bind_callback(&mut self, call: &'a CallExpression<'a>) {
        let Expression::StaticMemberExpression(callee) = &call.callee else { return };
        let parameters = match call.arguments.first() {
            Some(Argument::ArrowFunctionExpression(callback)) => &callback.params,
            Some(Argument::FunctionExpression(callback)) => &callback.params,
            _ => return,
        };
        let method = callee.property.name.as_str();
        if let Some(first) = parameters.items.first()
            && (method == "then" || ITERATORS.contains(&method))
        {
            let mut value = self.terms.add(Term::Expression(&callee.object));
            if method != "then" {
                value = self.terms.add(Term::Element(value));
            }
            self.bind(&first.pattern, value);
        }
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
        self.object(self.alloc(it), None);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let it = self.alloc(it);
        self.loading_call(it);
        if self.is_require(&it.callee) {
            if let Some(specifier) = it.arguments.first().and_then(Argument::as_expression) {
                self.dynamic_import(specifier, EdgeType::Require);
            }
        } else {
            self.refer_to_callee(EdgeType::Call, &it.callee);
            self.bind_callback(it);
        }
        match it.arguments.first() {
            Some(Argument::ObjectExpression(accessors)) if it.callee_name() == Some("computed") => {
                self.visit_expression(&it.callee);
                self.accessors(accessors, None);
            }
            _ => walk::walk_call_expression(self, it),
        }
    }

    fn visit_new_expression(&mut self, it: &NewExpression<'a>) {
        self.loading_construction(it);
        self.refer_to_callee(EdgeType::Instantiation, &it.callee);
        walk::walk_new_expression(self, it);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.refer_to_callee(EdgeType::Call, &it.tag);
        walk::walk_tagged_template_expression(self, it);
    }

    fn visit_jsx_opening_element(&mut self, it: &JSXOpeningElement<'a>) {
        if self.component.is_none() {
            self.refer(EdgeType::Render, Term::Tag(self.alloc(&it.name)), it.span.start);
        }
        walk::walk_jsx_opening_element(self, it);
    }

    fn visit_import_expression(&mut self, it: &ImportExpression<'a>) {
        self.dynamic_import(&it.source, EdgeType::Import);
        walk::walk_import_expression(self, it);
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        let line = self.source.line(it.span.start);
        self.out.import(&it.source.value, EdgeType::Import, line).type_only = true;
        if let Some(edge_type) = self.place.signature {
            self.refer(edge_type, Term::ImportedType(self.alloc(it)), it.span.start);
        }
        walk::walk_ts_import_type(self, it);
    }

    fn visit_ts_type_reference(&mut self, it: &TSTypeReference<'a>) {
        if let Some(edge_type) = self.place.signature {
            self.refer(edge_type, Term::TypeName(self.alloc(&it.type_name)), it.span.start);
        }
        walk::walk_ts_type_reference(self, it);
    }

    fn visit_ts_type_parameter(&mut self, it: &TSTypeParameter<'a>) {
        if let Some(constraint) = &self.alloc(it).constraint {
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
            let item = self.terms.add(Term::Element(collection));
            self.bind(&variable.id, item);
        }
        walk::walk_for_of_statement(self, it);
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
        self.process_state(&it.object, &it.property.name, it.span);
        self.visit_expression(&it.object);
    }

    fn visit_computed_member_expression(&mut self, it: &ComputedMemberExpression<'a>) {
        if let Some(member) = it.static_property_name() {
            self.process_state(&it.object, &member, it.span);
        }
        walk::walk_computed_member_expression(self, it);
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        let reference = self.scoping.get_reference(it.reference_id());
        if reference.symbol_id().is_some() || !reference.is_value() {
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
