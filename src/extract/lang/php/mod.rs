//! The PHP front.

mod arrays;
mod calls;
pub mod conventions;
mod declarations;
mod doc_types;
mod documented;
mod expressions;
mod flow;
mod functions;
mod includes;
mod laravel;
mod library;
mod limits;
pub mod syntax;
mod types;

use std::cell::RefCell;
use std::sync::Mutex;

use bumpalo::Bump;
use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{Expression, Statement, Trivia, Use},
    walker::{MutWalker, walk_statement_mut},
};
use rustc_hash::FxHashMap;

use self::{
    flow::Variables,
    syntax::{NameKind, Names, text},
};
use super::{
    Analysis, Source, Wanted,
    summary::{DeclarationId, EdgeType, ObjectId, PathId, SummaryBuilder},
};

/// Ends the name of a function, which may also be the name of a class.
pub const FUNCTION_MARK: &str = "()";
pub const CONSTANT_MARK: &str = "=";
/// Opens the name of a function for which PHP tries the global namespace next.
pub const UNQUALIFIED_MARK: &str = "?";

/// Opens the name of a member that is an array's key.
pub const KEY_MARK: &str = "[";
/// Opens the name under which a class binds a trait's method by `as` or `insteadof`.
pub const ADAPTED_MARK: &str = "use ";

/// About what the tree of dense code takes. One chunk of that size is quicker than several.
const TREE_BYTES_PER_BYTE: usize = 64;

/// From this size on, a file's tree outweighs all else that a scan holds.
const LARGE_FILE_BYTES: usize = 1 << 17;

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    analyse_with(source, wanted, &[])
}

/// As [`analyse`], for code that also uses some classes, each on a line, should they exist.
pub fn analyse_with(source: &Source, wanted: Wanted, classes: &[(String, u32)]) -> Analysis {
    thread_local!(static ARENA: RefCell<Bump> = Bump::with_capacity(LARGE_FILE_BYTES * TREE_BYTES_PER_BYTE).into());
    static LARGE_TREE: Mutex<()> = Mutex::new(());
    if source.text.len() > LARGE_FILE_BYTES {
        // Large trees are built one at a time. Only the part of an arena in use takes memory.
        let _turn = LARGE_TREE.lock();
        return summarise(&Bump::with_capacity(TREE_BYTES_PER_BYTE << 20), source, wanted, classes);
    }
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        summarise(arena, source, wanted, classes)
    })
}

fn summarise(arena: &Bump, source: &Source, wanted: Wanted, classes: &[(String, u32)]) -> Analysis {
    let parsed = syntax::parse(arena, source);
    let docblocks = parsed.program.trivia.iter().filter(|it| it.kind.is_docblock());
    let docblocks = docblocks.map(|it| (it.span.start.offset, text(it.value)));
    let mut front = Front {
        source,
        out: SummaryBuilder::default(),
        trivia: parsed.program.trivia.as_slice(),
        names: Names::default(),
        classes: FxHashMap::default(),
        owner: None,
        class: Class::default(),
        variables: Variables::default(),
        has_type_tests: source.text.contains("instanceof"),
        variable_docs: docblocks
            .filter(|(_, it)| it.contains("var ") && it.contains('$'))
            .collect(),
        passed_docs: 0,
        templates: Vec::new(),
        result: None,
    };
    front.out.namespace("");
    front.block(parsed.program.statements.as_slice());
    if !parsed.program.statements.iter().any(|it| matches!(it, Statement::Namespace(_))) {
        front.documented_types(0..u32::MAX);
    }
    for (class, line) in classes {
        let class = front.out.global(class);
        front.out.refer(None, EdgeType::Reference, class, *line);
    }
    if !wanted.references() {
        front.out.drop_references();
    }
    let summary = front.out.finish();
    Analysis { summary, diagnostics: Vec::from_iter(parsed.error), ..Analysis::default() }
}

struct Front<'a> {
    source: &'a Source<'a>,
    out: SummaryBuilder,
    trivia: &'a [Trivia<'a>],
    names: Names<'a>,
    /// The class names met under the current `names`, as written.
    classes: FxHashMap<&'a str, PathId>,
    owner: Option<DeclarationId>,
    class: Class<'a>,
    variables: Variables<'a>,
    has_type_tests: bool,
    /// The docblocks that may give a variable a type, by offset, and how many the walk has passed.
    variable_docs: Vec<(u32, &'a str)>,
    passed_docs: usize,
    /// The `@template` names in force, each with a value of it.
    templates: Vec<(&'a str, PathId)>,
    /// What the current function returns or yields.
    result: Option<PathId>,
}

/// The class around the walk.
#[derive(Default)]
struct Class<'a> {
    /// `None` outside classes, and in an anonymous one.
    id: Option<DeclarationId>,
    own: Option<PathId>,
    parent: Option<PathId>,
    templates: usize,
    properties: FxHashMap<&'a str, DeclarationId>,
    /// The members that `__get` and `__call` supply.
    magic: Option<ObjectId>,
}

impl<'a> MutWalker<'a, 'a, ()> for Front<'a> {
    fn walk_statement(&mut self, statement: &'a Statement<'a>, _: &mut ()) {
        self.pass_docblocks(|| statement.span());
        match statement {
            Statement::Namespace(namespace) => {
                self.names = Names::inside(namespace);
                self.classes.clear();
                self.out.namespace(self.names.namespace());
                self.block(namespace.statements().as_slice());
                self.documented_types(namespace.span().start.offset..namespace.span().end.offset);
            }
            Statement::Use(imports) => self.imports(imports),
            Statement::Class(it) => self.class_like(it.into()),
            Statement::Interface(it) => self.class_like(it.into()),
            Statement::Trait(it) => self.class_like(it.into()),
            Statement::Enum(it) => self.class_like(it.into()),
            Statement::Function(function) => self.function(function),
            Statement::Constant(constants) => self.constants(constants),
            Statement::Foreach(each) => self.foreach(each),
            Statement::If(branches) => self.branches(branches),
            Statement::Switch(switch) => self.switch(switch),
            Statement::Try(statement) => self.attempt(statement),
            Statement::While(it) => {
                self.expression(it.condition);
                self.repeat(Some(it.condition), it.body.statements());
            }
            Statement::DoWhile(it) => {
                self.repeat(None, std::slice::from_ref(it.statement));
                self.expression(it.condition);
            }
            Statement::For(it) => {
                let header = it
                    .initializations
                    .iter()
                    .chain(it.conditions.iter())
                    .chain(it.increments.iter());
                header.for_each(|part| _ = self.expression(part));
                self.repeat(None, it.body.statements());
            }
            Statement::Return(statement) => {
                let value = statement.value.and_then(|value| self.expression(value));
                self.result = self.one_of(self.result, value);
            }
            Statement::Expression(statement) => {
                self.expression(statement.expression);
                if let Expression::Assignment(assignment) = statement.expression
                    && let Expression::Variable(variable) = assignment.lhs
                {
                    self.documented_variable(variable.span(), assignment.lhs);
                }
            }
            _ => walk_statement_mut(self, statement, &mut ()),
        }
    }

    fn walk_expression(&mut self, expression: &'a Expression<'a>, _: &mut ()) {
        self.expression(expression);
    }
}

impl<'a> Front<'a> {
    fn block(&mut self, statements: &'a [Statement<'a>]) {
        for statement in statements {
            self.walk_statement(statement, &mut ());
        }
    }

    fn imports(&mut self, statement: &Use<'a>) {
        self.classes.clear();
        for import in syntax::imports(statement) {
            let mark = match import.kind {
                NameKind::Class => "",
                NameKind::Function => FUNCTION_MARK,
                NameKind::Constant => CONSTANT_MARK,
            };
            let line = self.source.line(import.offset);
            self.out.import(&["\\", &import.name, mark].concat(), EdgeType::Import, line);
            self.names.add(&import);
        }
    }

    fn line(&self, span: Span) -> u32 {
        self.source.line(span.start.offset)
    }

    fn refer(&mut self, edge_type: EdgeType, path: PathId, span: Span) {
        self.out.refer(self.owner, edge_type, path, self.line(span));
    }
}
