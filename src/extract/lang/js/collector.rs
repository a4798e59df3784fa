//! Walks a program once for its declarations, imports and references.

use std::ops::{Range, RangeInclusive};

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_semantic::{Scoping, SymbolId};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::{
    flow::Narrowing,
    terms::{Fact, Term, TermId, Terms},
    visitor::InstanceNames,
};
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

/// The Vue file that a program was made from.
pub(super) struct Component {
    pub lines: u32,
    /// The code whose names are members of the instance.
    pub opaque: Range<u32>,
}

pub(super) struct Collector<'a, 's> {
    pub source: &'s Source<'s>,
    pub text: &'a str,
    pub scoping: &'s Scoping,
    pub comments: &'s [Comment],
    pub out: SummaryBuilder,
    pub diagnostics: Vec<Diagnostic>,
    pub terms: Terms<'a>,
    pub place: Surroundings,
    pub component: Option<DeclarationId>,
    /// The declarations of functions, classes and variables' names, by their spans.
    pub declared: FxHashMap<Span, DeclarationId>,
    /// Signatures that wait for the function that implements them, each with where it starts.
    pub overloads: Vec<(&'a Function<'a>, u32)>,
    /// Where the statement being read starts, since its doc comment comes before `export`.
    pub statement_start: u32,
    /// Where the name ends that is about to be visited, and has its edge already.
    pub spoken_for: u32,
    /// What the tests around the code being read have shown.
    pub narrowings: Vec<Narrowing<'a>>,
    pub wants_references: bool,
    /// The `require` that the latest AMD factory takes.
    pub amd_require: Option<SymbolId>,
    opaque: Range<u32>,
}

/// What surrounds the code being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    /// The declaration that holds those made here.
    pub parent: Option<DeclarationId>,
    /// The innermost named function or member: the source of references.
    pub owner: Option<DeclarationId>,
    pub function: Option<Span>,
    /// A value of the type that the function is declared or expected to give.
    pub result: Option<TermId>,
    pub this: Option<TermId>,
    pub class: Option<DeclarationId>,
    pub class_type_parameters: usize,
    /// The edge that a type named here gives.
    pub signature: Option<EdgeType>,
    /// Inside `namespace` or `declare`, where `export` is not the file's.
    pub in_namespace: bool,
    /// Among the members of a type alias, whose types are plain uses.
    pub in_alias: bool,
    pub in_template: bool,
    /// In a template's expression that calls nothing, which gives plain uses alone.
    pub in_read: bool,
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
            text: program.source_text,
            scoping,
            comments: &program.comments,
            out,
            diagnostics: Vec::new(),
            terms: Terms::new(scoping.symbols_len()),
            place: Surroundings {
                parent: declaration,
                owner: declaration,
                ..Surroundings::default()
            },
            component: declaration,
            declared: FxHashMap::default(),
            overloads: Vec::new(),
            statement_start: 0,
            spoken_for: 0,
            narrowings: Vec::new(),
            wants_references,
            amd_require: None,
            opaque: component.map_or(0..0, |component| component.opaque),
        }
    }

    pub fn collect(mut self, program: &Program<'a>) -> (Summary, Vec<Diagnostic>) {
        for statement in &program.body {
            if !self.opaque.contains(&statement.span().start) {
                self.visit_statement(statement);
            } else if self.wants_references {
                InstanceNames { collector: &mut self }.visit_statement(statement);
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

    pub fn within(&mut self, place: Surroundings, read: impl FnOnce(&mut Self)) {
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

    pub fn refer(&mut self, edge_type: EdgeType, target: Term<'a>, offset: u32) {
        // A plain use belongs to the variable or type that holds it, if that is further in.
        let Surroundings { owner, parent, .. } = self.place;
        let owner = if edge_type == EdgeType::Reference { owner.max(parent) } else { owner };
        if self.wants_references {
            self.terms.state(Fact::Reference { owner, edge_type, offset }, target);
        }
    }

    pub fn ambient(&mut self, name: &str, span: Span) {
        if self.wants_references && !self.place.in_read {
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
}
