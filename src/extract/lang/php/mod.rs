//! The PHP front.

mod declarations;
mod documented;
mod expressions;
mod laravel;
mod limits;
pub mod syntax;
mod types;

use std::sync::Mutex;

use bumpalo::Bump;
use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{Expression, Foreach, If, Statement, Trivia, TryCatchClause, Use},
    walker::{MutWalker, walk_statement_mut},
};
use rustc_hash::FxHashMap;

use self::syntax::{NameKind, Names};
use super::{
    Analysis, Source, Wanted,
    summary::{DeclarationId, ObjectId, Path, PathId, SummaryBuilder},
};
use crate::extract::lang::summary::EdgeType;

/// Ends the name of a function, which may also be the name of a class.
pub const FUNCTION_MARK: &str = "()";
pub const CONSTANT_MARK: &str = "=";
/// Opens the name of a function for which PHP tries the global namespace next.
pub const UNQUALIFIED_MARK: &str = "?";

/// About what the tree of dense code takes. One chunk of that size is quicker than several.
const TREE_BYTES_PER_BYTE: usize = 64;

/// From this size on, a file's tree outweighs all else that a scan holds.
const LARGE_FILE_BYTES: usize = 1 << 17;

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    // Large trees are built one at a time, each in a chunk so big that the allocator gives it back
    // to the system. Only the part in use takes memory.
    static LARGE_TREE: Mutex<()> = Mutex::new(());
    let turn = (source.text.len() > LARGE_FILE_BYTES).then(|| LARGE_TREE.lock());
    let arena = Bump::with_capacity(
        if turn.is_some() { 1 << 20 } else { source.text.len() } * TREE_BYTES_PER_BYTE,
    );
    let parsed = syntax::parse(&arena, source);
    let mut front = Front {
        source,
        out: SummaryBuilder::default(),
        trivia: parsed.program.trivia.as_slice(),
        names: Names::default(),
        classes: FxHashMap::default(),
        owner: None,
        class: Class::default(),
        variables: FxHashMap::default(),
        narrowed: Vec::new(),
        result: None,
    };
    front.out.namespace("");
    front.block(parsed.program.statements.as_slice());
    if !parsed.program.statements.iter().any(|it| matches!(it, Statement::Namespace(_))) {
        front.documented_types(0..u32::MAX);
    }
    if !wanted.references {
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
    /// What the variables of the current function are known to hold.
    variables: FxHashMap<&'a [u8], PathId>,
    /// Each variable that an `instanceof` gave a type, with that value and the one before.
    narrowed: Vec<(&'a [u8], Option<PathId>, Option<PathId>)>,
    /// The first known value that the current function returns.
    result: Option<PathId>,
}

/// The class around the walk.
#[derive(Default)]
struct Class<'a> {
    /// `None` outside classes, and in an anonymous one.
    id: Option<DeclarationId>,
    own: Option<PathId>,
    parent: Option<PathId>,
    properties: FxHashMap<&'a str, DeclarationId>,
    /// The members that `__get` and `__call` supply.
    magic: Option<ObjectId>,
}

impl<'a> MutWalker<'a, 'a, ()> for Front<'a> {
    fn walk_statement(&mut self, statement: &'a Statement<'a>, _: &mut ()) {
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
            Statement::Return(statement) => {
                let value = statement.value.and_then(|value| self.expression(value));
                self.result = self.result.or(value);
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

    fn walk_try_catch_clause(&mut self, clause: &'a TryCatchClause<'a>, _: &mut ()) {
        let error = self.hint(&clause.hint, None);
        if let Some(variable) = &clause.variable {
            self.set_variable(variable.name, error);
        }
        self.block(clause.block.statements.as_slice());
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

    /// What `instanceof` tells ends with the statement, except after a guard: `if (!…) return;`.
    fn branches(&mut self, branches: &'a If<'a>) {
        let outer = std::mem::take(&mut self.narrowed);
        self.walk_if(branches, &mut ());
        let narrowed = std::mem::replace(&mut self.narrowed, outer);
        if matches!(branches.condition, Expression::UnaryPrefix(_)) {
            return;
        }
        for (name, tested, before) in narrowed.into_iter().rev() {
            if self.variables.get(name).copied() == tested {
                self.set_variable(name, before);
            }
        }
    }

    fn foreach(&mut self, each: &'a Foreach<'a>) {
        let collection = self.expression(each.expression);
        let element = collection.map(|collection| self.out.path(Path::Element(collection)));
        if let Some(key) = each.target.key() {
            self.assign(key, None);
        }
        self.assign(each.target.value(), element);
        self.documented_variable(each.foreach.span, each.target.value());
        self.block(each.body.statements());
    }

    fn set_variable(&mut self, name: &'a [u8], value: Option<PathId>) -> Option<PathId> {
        match value {
            Some(value) => self.variables.insert(name, value),
            None => self.variables.remove(name),
        }
    }

    fn line(&self, span: Span) -> u32 {
        self.source.line(span.start.offset)
    }

    fn refer(&mut self, edge_type: EdgeType, path: PathId, span: Span) {
        self.out.refer(self.owner, edge_type, path, self.line(span));
    }
}
