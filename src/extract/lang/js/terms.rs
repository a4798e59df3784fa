//! Values that are noted during the walk and turned into paths after it, since a name may be
//! used above its declaration.

use oxc_ast::ast::*;
use oxc_semantic::SymbolId;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::collector::Collector;
use crate::extract::lang::summary::{DeclarationId, EdgeType, Inheritance, ObjectId, Path, PathId};

/// How many steps, from a name to its value or from a member to its object, one value may take.
const MAX_VALUE_DEPTH: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct TermId(u32);

#[derive(Clone, Copy)]
pub(super) enum Term<'a> {
    Path(PathId),
    Declared(DeclarationId),
    Instance(DeclarationId),
    Super(DeclarationId),
    Expression(&'a Expression<'a>),
    Object(&'a ObjectExpression<'a>),
    Tag(&'a JSXElementName<'a>),
    /// A name, be it of a value or of a type.
    Binding(SymbolId),
    /// A value of this type.
    Type(&'a TSType<'a>),
    /// The type itself.
    TypeName(&'a TSTypeName<'a>),
    ImportedType(&'a TSImportType<'a>),
    /// A value that also has a declared type.
    Typed(&'a TSType<'a>, TermId),
    Member(TermId, &'a str),
    Element(TermId),
    Either(TermId, TermId),
    Same(TermId),
}

/// What to record of a term, once it is a path.
#[derive(Clone, Copy)]
pub(super) enum Fact<'a> {
    Reference { owner: Option<DeclarationId>, edge_type: EdgeType, offset: u32 },
    Value(DeclarationId),
    Base { owner: DeclarationId, relation: Inheritance, name: Span },
    Decorator { owner: DeclarationId, name: Span },
    Member(ObjectId, &'a str),
    Spread(ObjectId),
}

#[derive(Clone, Copy, Default)]
pub(super) enum Local {
    #[default]
    Unbound,
    Bound(TermId),
    Settled(Option<PathId>),
}

#[derive(Default)]
pub(super) struct Terms<'a> {
    all: Vec<Term<'a>>,
    facts: Vec<(Fact<'a>, Term<'a>)>,
    depth: u32,
    /// The value of each name, by [`SymbolId`].
    pub locals: Vec<Local>,
    /// The names that are types. One may also be a value.
    pub types: FxHashMap<SymbolId, DeclarationId>,
    pub constraints: FxHashMap<SymbolId, &'a TSType<'a>>,
    /// What each `this` and `super` stands for, by offset.
    pub receivers: FxHashMap<u32, TermId>,
    /// What each function returns, by its span.
    pub results: FxHashMap<Span, TermId>,
    /// The declaration and the `this` of functions that the walk is about to reach, by span.
    pub wrapped: FxHashMap<Span, (Option<DeclarationId>, Option<TermId>)>,
    /// Variables that hold the result of a call, each with its callee.
    pub made_by: FxHashMap<DeclarationId, &'a Expression<'a>>,
    /// Fields, as members of `this`, that a decorator fills in.
    pub injected: FxHashSet<PathId>,
    pub objects: FxHashMap<Span, PathId>,
}

impl<'a> Terms<'a> {
    pub fn new(symbols: usize) -> Self {
        Self { locals: vec![Local::Unbound; symbols], ..Self::default() }
    }

    pub fn add(&mut self, term: Term<'a>) -> TermId {
        self.all.push(term);
        TermId(self.all.len() as u32 - 1)
    }

    pub fn state(&mut self, fact: Fact<'a>, term: Term<'a>) {
        self.facts.push((fact, term));
    }

    pub fn set(&mut self, symbol: SymbolId, term: Term<'a>) {
        self.locals[symbol.index()] = Local::Bound(self.add(term));
    }

    /// The value of something that has a declared type, a known value, or both.
    pub fn typed(
        &mut self,
        annotation: Option<&'a TSTypeAnnotation<'a>>,
        value: Option<TermId>,
    ) -> Option<TermId> {
        let Some(annotation) = annotation else { return value };
        let declared = &annotation.type_annotation;
        Some(self.add(value.map_or(Term::Type(declared), |value| Term::Typed(declared, value))))
    }

    pub fn either(&mut self, earlier: Option<TermId>, term: Term<'a>) -> TermId {
        let later = self.add(term);
        earlier.map_or(later, |earlier| self.add(Term::Either(earlier, later)))
    }
}

impl<'a> Collector<'a, '_> {
    /// Gives the names in a pattern their parts of `value`.
    pub(super) fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: TermId) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                self.terms.locals[name.symbol_id().index()] = Local::Bound(value);
            }
            BindingPattern::AssignmentPattern(pattern) => self.bind(&pattern.left, value),
            BindingPattern::ObjectPattern(pattern) => {
                for property in &pattern.properties {
                    if let Some(key) = key_name(&property.key) {
                        let member = self.terms.add(Term::Member(value, key));
                        self.bind(&property.value, member);
                    }
                }
                if let Some(rest) = &pattern.rest {
                    self.bind(&rest.argument, value);
                }
            }
            BindingPattern::ArrayPattern(pattern) => {
                for (element, position) in pattern.elements.iter().zip(POSITIONS) {
                    if let Some(element) = element {
                        let item = self.terms.add(Term::Member(value, position));
                        self.bind(element, item);
                    }
                }
            }
        }
    }

    /// Records every fact that was stated, and those that doing so states in turn.
    pub(super) fn settle(&mut self) {
        let mut next = 0;
        while let Some(&(fact, term)) = self.terms.facts.get(next) {
            next += 1;
            let path = self.path(term);
            match (fact, path) {
                (Fact::Reference { owner, edge_type, offset }, Some(path)) => {
                    let target =
                        if edge_type == EdgeType::Call { self.callee(path) } else { Some(path) };
                    if let Some(target) = target {
                        self.out.refer(owner, edge_type, target, self.source.line(offset));
                    }
                }
                (Fact::Value(declaration), _) => self.out.set_value(declaration, path),
                (Fact::Base { owner, relation, name }, _) => {
                    let (line, name) = (self.source.line(name.start), self.name_of(path, name));
                    let path = path.unwrap_or_else(|| self.unknown());
                    self.out.base(owner, relation, path, &name, line);
                }
                (Fact::Decorator { owner, name }, _) => {
                    self.out.decorator(owner, &self.name_of(path, name));
                }
                (Fact::Member(object, name), _) => {
                    // A member of unknown value still hides one that is spread in.
                    let path = path.unwrap_or_else(|| self.unknown());
                    self.out.bind(object, name, path);
                }
                (Fact::Spread(object), Some(path)) => self.out.spread(object, path),
                (Fact::Reference { .. } | Fact::Spread(_), None) => {}
            }
        }
    }

    fn unknown(&mut self) -> PathId {
        self.out.global("undefined")
    }

    /// What a call runs, unless this file only holds a function that a library made.
    fn callee(&mut self, path: PathId) -> Option<PathId> {
        match self.out.path_at(path) {
            Path::Super(_) => Some(self.out.member(path, "constructor")),
            Path::Declared(variable) if let Some(&maker) = self.terms.made_by.get(&variable) => {
                let maker = self.path(Term::Expression(maker))?;
                (!self.is_from_library(maker)).then_some(path)
            }
            _ => (!self.terms.injected.contains(&path)).then_some(path),
        }
    }

    /// As far as one file can tell, which takes an unusual alias for a package.
    fn is_from_library(&self, path: PathId) -> bool {
        match self.out.path_at(path) {
            Path::Member(of, _) | Path::Either(of, _) => self.is_from_library(of),
            Path::Module(specifier) => {
                let specifier = self.out.text(specifier);
                !specifier.starts_with(['.', '/', '~', '#']) && !specifier.starts_with("@/")
            }
            root => matches!(root, Path::Global(_)),
        }
    }

    /// The name that an imported value has in its own module, else the name as written.
    fn name_of(&self, path: Option<PathId>, written: Span) -> SmolStr {
        if let Some(Path::Member(module, name)) = path.map(|path| self.out.path_at(path))
            && matches!(self.out.path_at(module), Path::Module(_))
            && self.out.text(name) != "default"
        {
            return self.out.text(name).into();
        }
        written.source_text(self.source.text).into()
    }

    pub(super) fn path_of(&mut self, id: TermId) -> Option<PathId> {
        self.path(self.terms.all[id.0 as usize])
    }

    pub(super) fn path(&mut self, term: Term<'a>) -> Option<PathId> {
        if self.terms.depth >= MAX_VALUE_DEPTH {
            return None;
        }
        self.terms.depth += 1;
        let path = self.compute(term);
        self.terms.depth -= 1;
        path
    }

    fn compute(&mut self, term: Term<'a>) -> Option<PathId> {
        match term {
            Term::Path(path) => Some(path),
            Term::Declared(declaration) => Some(self.out.declared(declaration)),
            Term::Instance(class) => Some(self.out.this(class)),
            Term::Super(class) => Some(self.out.path(Path::Super(class))),
            Term::Expression(expression) => self.expression_path(expression),
            Term::Object(object) => Some(self.object_path(object)),
            Term::Tag(name) => self.tag_path(name),
            Term::Binding(symbol) => {
                let value = self.local_path(symbol);
                let declared = self.terms.types.get(&symbol).map(|&it| self.out.declared(it));
                self.out.either(value, declared)
            }
            Term::Type(declared) => self.type_path(declared),
            Term::TypeName(name) => self.type_name_path(name),
            Term::ImportedType(import) => Some(self.imported_type_path(import)),
            Term::Typed(declared, value) => {
                let (declared, value) = (self.path(Term::Type(declared)), self.path_of(value));
                // An object literal holds the very functions that its type only describes.
                match value.map(|value| self.out.path_at(value)) {
                    Some(Path::Object(_)) => self.out.either(value, declared),
                    _ => declared.or(value),
                }
            }
            Term::Member(of, name) => self.path_of(of).map(|of| self.out.member(of, name)),
            Term::Element(of) => self.path_of(of).map(|of| self.out.path(Path::Element(of))),
            Term::Either(first, second) => {
                let (first, second) = (self.path_of(first), self.path_of(second));
                self.out.either(first, second)
            }
            Term::Same(term) => self.path_of(term),
        }
    }

    pub(super) fn local_path(&mut self, symbol: SymbolId) -> Option<PathId> {
        match self.terms.locals[symbol.index()] {
            Local::Unbound => None,
            Local::Settled(path) => path,
            Local::Bound(term) => {
                // A value that needs itself finds itself unknown.
                self.terms.locals[symbol.index()] = Local::Settled(None);
                let path = self.path_of(term);
                self.terms.locals[symbol.index()] = Local::Settled(path);
                path
            }
        }
    }
}

/// The member names of the items of a tuple, as far as they are followed.
pub(super) const POSITIONS: [&str; 6] = ["0", "1", "2", "3", "4", "5"];

/// The name of a key that is written out.
pub(super) fn key_name<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    match key {
        PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
        PropertyKey::PrivateIdentifier(name) => Some(name.name.as_str()),
        _ => constant_text(key.as_expression()?),
    }
}

pub(super) fn constant_text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(template) => Some(template.single_quasi()?.as_str()),
        _ => None,
    }
}
