//! Values that are noted during the walk and turned into paths after it, since a name may be
//! used above its declaration.

use oxc_ast::ast::*;
use oxc_semantic::SymbolId;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{collector::Collector, flow::Test, functions::Signature};
use crate::extract::lang::summary::{DeclarationId, EdgeType, Inheritance, ObjectId, Path, PathId};

/// How many steps, from a name to its value or from a member to its object, one value may take.
const MAX_VALUE_DEPTH: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct TermId(u32);

pub(super) type TypeArguments<'a> = Option<&'a TSTypeParameterInstantiation<'a>>;

#[derive(Clone, Copy)]
pub(super) enum Term<'a> {
    Path(PathId),
    Declared(DeclarationId),
    Instance(DeclarationId),
    Super(DeclarationId),
    Expression(&'a Expression<'a>),
    Object(&'a ObjectExpression<'a>),
    /// The instance of a component or a store with these options.
    Options(&'a ObjectExpression<'a>),
    /// A member of the instance of the file's component.
    InstanceMember(&'a str),
    /// A name that only a template uses: a prop, or a global.
    TemplateName(&'a str),
    /// The declaration or import that a name stands for. A plain local stands for none.
    Name(&'a IdentifierReference<'a>),
    /// A member that is used, even of an object that is not known.
    Use(&'a Expression<'a>, &'a str),
    /// A callee as chosen for those arguments that do not take their types from it.
    Callee(&'a Expression<'a>, TypeArguments<'a>, &'a [Argument<'a>]),
    /// A function that is called with this value.
    Taking(TermId),
    Parameter(TermId, usize),
    Result(TermId),
    Applied(TermId, TypeArguments<'a>),
    Narrowed(TermId, Test<'a>),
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
    Each(TermId),
    Item(TermId, usize),
    Either(TermId, TermId),
    Union(TermId, TermId),
    /// A function type or a method's signature.
    Function(Signature<'a>),
    UnnamedMembers(&'a [TSSignature<'a>]),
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
    pub facts: Vec<(Fact<'a>, Term<'a>)>,
    depth: u32,
    /// The value of each name, by [`SymbolId`].
    pub locals: Vec<Local>,
    /// Whether each name is that of a declaration, an import or a member, by [`SymbolId`].
    is_named: Vec<bool>,
    /// The variables that were declared with neither a type nor a value.
    pub evolving: FxHashSet<SymbolId>,
    /// The owner and position of each type parameter.
    pub type_parameters: FxHashMap<SymbolId, (DeclarationId, usize)>,
    /// For each function: how many type parameters it has, its parameters, and whether the last
    /// takes the rest.
    pub signatures: Vec<(DeclarationId, usize, Vec<Option<TermId>>, bool)>,
    /// A value of the type that the code around a function expects of it, by its span.
    pub expected: FxHashMap<Span, TermId>,
    /// The value of a name or a member at one place.
    pub narrowed: FxHashMap<Span, TermId>,
    /// The instance and the props of the file's component.
    pub instance: Option<TermId>,
    pub props: Option<TermId>,
    /// The names that are types. One may also be a value.
    pub types: FxHashMap<SymbolId, DeclarationId>,
    pub constraints: FxHashMap<SymbolId, &'a TSType<'a>>,
    /// What each `this` and `super` stands for, by offset.
    pub receivers: FxHashMap<u32, TermId>,
    /// What each function returns, by its span.
    pub results: FxHashMap<Span, TermId>,
    /// The declaration and the `this` of functions that the walk is about to reach, by span.
    pub wrapped: FxHashMap<Span, (Option<DeclarationId>, Option<TermId>)>,
    /// The instances made from options. Vue's own model finds what calls on those run.
    pub instances: FxHashSet<PathId>,
    pub calls: FxHashMap<Span, Option<PathId>>,
    /// What is no function of the program's own: a field that a decorator fills in, or a bundler's
    /// table of modules.
    pub supplied: FxHashSet<PathId>,
    pub objects: FxHashMap<Span, PathId>,
}

impl<'a> Terms<'a> {
    pub fn new(symbols: usize) -> Self {
        Self {
            locals: vec![Local::Unbound; symbols],
            is_named: vec![false; symbols],
            ..Self::default()
        }
    }

    pub fn add(&mut self, term: Term<'a>) -> TermId {
        self.all.push(term);
        TermId(self.all.len() as u32 - 1)
    }

    pub fn state(&mut self, fact: Fact<'a>, term: Term<'a>) {
        self.facts.push((fact, term));
    }

    pub fn is_named(&self, symbol: SymbolId) -> bool {
        self.is_named[symbol.index()]
    }

    /// Gives the name of a declaration or an import its value.
    pub fn set(&mut self, symbol: SymbolId, term: Term<'a>) {
        self.is_named[symbol.index()] = true;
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

    pub fn union(&mut self, earlier: Option<TermId>, term: Term<'a>) -> TermId {
        let later = self.add(term);
        earlier.map_or(later, |earlier| self.add(Term::Union(earlier, later)))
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
                        self.refer(EdgeType::Reference, Term::Same(member), property.span.start);
                        self.bind(&property.value, member);
                        if let Some(name) = property.value.get_binding_identifier() {
                            self.terms.is_named[name.symbol_id().index()] = property.shorthand;
                        }
                    }
                }
                if let Some(rest) = &pattern.rest {
                    self.bind(&rest.argument, value);
                }
            }
            BindingPattern::ArrayPattern(pattern) => {
                for (position, element) in pattern.elements.iter().enumerate() {
                    if let Some(element) = element {
                        let item = self.terms.add(Term::Item(value, position));
                        self.bind(element, item);
                    }
                }
            }
        }
    }

    pub(super) fn path_of(&mut self, id: TermId) -> Option<PathId> {
        let path = self.path(self.terms.all[id.0 as usize])?;
        self.terms.all[id.0 as usize] = Term::Path(path);
        Some(path)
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
            Term::Options(options) => Some(self.instance_path(options)),
            Term::InstanceMember(name) => {
                let instance =
                    self.terms.instance.map(Term::Same).or(self.component.map(Term::Instance));
                self.path(instance?).map(|instance| self.out.member(instance, name))
            }
            Term::TemplateName(name) => {
                let prop = self.terms.props.and_then(|props| self.path(Term::Member(props, name)));
                let global = self.global(name);
                self.out.either(prop, global)
            }
            Term::Name(name) => match self.symbol(name) {
                Some(symbol) if self.terms.is_named(symbol) => self.local_path(symbol),
                Some(_) => None,
                None => self.narrowed_or(name.span, |this| this.global(&name.name)),
            },
            Term::Use(object, name) => self.used_path(object, name),
            Term::Callee(callee, types, arguments) => {
                self.chosen_path(callee, types, arguments, false)
            }
            Term::Taking(value) => {
                self.path_of(value).map(|it| self.out.function(None, &[Some(it)]))
            }
            Term::Parameter(of, at) => self.path_of(of).map(|of| self.out.parameter(of, at)),
            Term::Result(of) => self.path_of(of).map(|of| self.out.call(of)),
            Term::Applied(of, types) => self.path_of(of).map(|of| self.applied(of, types)),
            Term::Narrowed(value, test) => self.narrowed_path(value, test),
            Term::Function(signature) => Some(self.function_type_path(signature)),
            Term::UnnamedMembers(members) => self.unnamed_members_path(members),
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
                match declared.zip(value) {
                    Some((declared, value))
                        if matches!(self.out.path_at(value), Path::Object(_)) =>
                    {
                        Some(self.out.path(Path::Described(declared, value)))
                    }
                    _ => declared.or(value),
                }
            }
            Term::Member(of, name) => self.path_of(of).map(|of| self.out.member(of, name)),
            Term::Element(of) => self.path_of(of).map(|of| self.out.element(of)),
            Term::Each(of) => self.path_of(of).map(|of| self.out.each(of, 0)),
            Term::Item(of, at) => self.path_of(of).map(|of| self.out.item(of, at)),
            Term::Union(first, second) => {
                let (first, second) = (self.path_of(first), self.path_of(second));
                self.out.union(first, second)
            }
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
