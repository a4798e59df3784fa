//! Statements.

use itertools::Itertools;
use oxc_span::Span;
use ruff_python_ast::{self as ast, Expr, Stmt};

use super::{Front, Intrinsic, MAIN, names::Bound, span};
use crate::extract::lang::script::{Lowering, Node, NodeId};

/// The errors that the evaluator raises, after the names that catch them.
const ERRORS: [(&str, &str); 5] = [
    ("ImportError", "ImportError"),
    ("ModuleNotFoundError", "ImportError"),
    ("KeyError", "KeyError"),
    ("LookupError", "KeyError"),
    ("AttributeError", "AttributeError"),
];

impl<'a> Lowering<'a, Front<'a>> {
    pub(super) fn suite(&mut self, statements: &'a [Stmt]) -> NodeId {
        let Some(at) = statements.first().map(span) else { return NodeId::NONE };
        let nodes = self.collect(|this| {
            for it in statements {
                let node = this.nested(span(it), |this| this.bare_statement(it));
                if node.is_some() {
                    let node = this.unless_raised(span(it), node);
                    this.push(node);
                }
            }
        });
        self.add(at, Node::Block(nodes))
    }

    fn bare_statement(&mut self, statement: &'a Stmt) -> NodeId {
        let at = span(statement);
        match statement {
            Stmt::FunctionDef(it) => self.function_definition(it),
            Stmt::ClassDef(it) => self.class_definition(it),
            Stmt::Expr(it) if it.value.is_literal_expr() => NodeId::NONE,
            Stmt::Expr(it) => self.value(&it.value),
            Stmt::Return(it) => {
                let value =
                    self.yielded().unwrap_or_else(|| self.optional(at, it.value.as_deref()));
                self.then_use(at, value, |this, value| this.add(at, Node::Return(value)))
            }
            Stmt::Assign(it) => self.assignment(at, &it.targets, &it.value),
            Stmt::AnnAssign(it) => match (&it.value, &*it.target) {
                (Some(value), target) => self.assignment(at, std::slice::from_ref(target), value),
                // A field keeps its place among those of its class.
                (None, Expr::Name(name)) if self.class_binding(&name.id).is_some() => {
                    self.store(at, name.id.as_str(), NodeId::NONE)
                }
                _ => NodeId::NONE,
            },
            Stmt::AugAssign(it) => {
                let operands = [self.value(&it.target), self.value(&it.value)];
                let value = match it.op {
                    ast::Operator::Add => self.intrinsic(at, Intrinsic::AddInPlace, &operands),
                    operator => self.operation(at, operator, operands),
                };
                self.assign_to(&it.target, value)
            }
            Stmt::Delete(it) => {
                let items = it.targets.iter().filter_map(Expr::as_subscript_expr);
                let deletions = self.list(items, |this, item| {
                    let parts = [this.value(&item.value), this.value(&item.slice)];
                    this.intrinsic(at, Intrinsic::DeleteItem, &parts)
                });
                self.add(at, Node::Block(deletions))
            }
            Stmt::If(it) if self.front.scopes.is_empty() && is_main_test(&it.test) => {
                self.main_guard(it)
            }
            Stmt::If(it) => {
                let (test, then) = (self.value(&it.test), self.suite(&it.body));
                let otherwise = self.other_branches(&it.elif_else_clauses);
                self.when(at, test, then, otherwise)
            }
            Stmt::For(it) => {
                self.front.loops += 1;
                let repeated = self.for_each(&it.target, &it.iter, |this| this.suite(&it.body));
                self.front.loops -= 1;
                let parts = [repeated, self.suite(&it.orelse)];
                self.sequence(at, &parts)
            }
            Stmt::While(it) => {
                self.front.loops += 1;
                let (test, body) = (self.value(&it.test), self.suite(&it.body));
                self.front.loops -= 1;
                self.add(at, Node::Loop { test, body, update: NodeId::NONE })
            }
            Stmt::With(it) => {
                let mut parts = it.items.iter().map(|item| self.with_item(at, item)).collect_vec();
                parts.push(self.suite(&it.body));
                self.sequence(at, &parts)
            }
            Stmt::Match(it) => self.match_statement(at, it),
            Stmt::Try(it) => self.try_statement(at, it),
            Stmt::Import(it) => {
                let imports = self.list(&it.names, |this, alias| {
                    let whole = alias.name.as_str();
                    let top = whole.split('.').next().unwrap_or(whole);
                    let (module, name) =
                        alias.asname.as_ref().map_or((top, top), |name| (whole, name.as_str()));
                    let parts = [this.string(at, whole), this.string(at, module)];
                    let module = this.intrinsic(at, Intrinsic::Import, &parts);
                    this.store(at, name, module)
                });
                self.add(at, Node::Block(imports))
            }
            Stmt::ImportFrom(it) => self.import_from(at, it),
            Stmt::Break(_) => self.add(at, Node::Break),
            Stmt::Continue(_) => self.add(at, Node::Continue),
            _ => NodeId::NONE,
        }
    }

    fn assignment(&mut self, at: Span, targets: &'a [Expr], value: &'a Expr) -> NodeId {
        if let [target] = targets {
            let value = self.assigned_value(target, value);
            return self.then_use(at, value, |this, value| this.assign_to(target, value));
        }
        let (held, value) = (self.temporary(at), self.value(value));
        let mut parts = vec![self.set(at, held, value)];
        parts.extend(targets.iter().map(|target| self.assign_to(target, held)));
        self.sequence(at, &parts)
    }

    pub(super) fn assign_to(&mut self, target: &'a Expr, value: NodeId) -> NodeId {
        let at = span(target);
        match target {
            Expr::Name(name) => self.store(at, name.id.as_str(), value),
            Expr::Attribute(it) => {
                let parts = [self.value(&it.value), self.string(at, it.attr.as_str()), value];
                self.intrinsic(at, Intrinsic::SetAttribute, &parts)
            }
            Expr::Subscript(it) => {
                let parts = [self.value(&it.value), self.value(&it.slice), value];
                self.intrinsic(at, Intrinsic::SetItem, &parts)
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.nested(at, |this| this.unpacking(at, elts, value))
            }
            _ => value,
        }
    }

    fn unpacking(&mut self, at: Span, targets: &'a [Expr], value: NodeId) -> NodeId {
        let held = self.temporary(at);
        let mut parts = vec![self.set(at, held, value)];
        let rest = targets.iter().position(Expr::is_starred_expr).unwrap_or(usize::MAX);
        for (index, target) in targets.iter().enumerate() {
            let from_end = index as i32 - targets.len() as i32;
            let position = self.integer(at, if index > rest { from_end } else { index as i32 });
            let (target, item) = match target {
                Expr::Starred(starred) => {
                    let end = if from_end == -1 {
                        self.add(at, Node::Null)
                    } else {
                        self.integer(at, from_end + 1)
                    };
                    (&*starred.value, self.intrinsic(at, Intrinsic::Slice, &[held, position, end]))
                }
                _ => (target, self.intrinsic(at, Intrinsic::GetItem, &[held, position])),
            };
            parts.push(self.assign_to(target, item));
        }
        self.sequence(at, &parts)
    }

    pub(super) fn for_each(
        &mut self,
        target: &'a Expr,
        source: &'a Expr,
        body: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let (at, source) = (span(target), self.value(source));
        let (source, item) = (self.intrinsic(at, Intrinsic::Items, &[source]), self.temporary(at));
        let parts = [self.assign_to(target, item), body(self)];
        let body = self.sequence(at, &parts);
        self.add(at, Node::ForEach { target: item, source, body, keys: false })
    }

    fn other_branches(&mut self, clauses: &'a [ast::ElifElseClause]) -> NodeId {
        clauses.iter().rev().fold(NodeId::NONE, |otherwise, clause| {
            let test = clause.test.as_ref().map(|test| self.value(test));
            let then = self.suite(&clause.body);
            test.map_or(then, |test| self.when(span(clause), test, then, otherwise))
        })
    }

    /// A module is imported, not started. What it does when started is kept as a function.
    fn main_guard(&mut self, it: &'a ast::StmtIf) -> NodeId {
        let at = span(it);
        let main = self.callable(at, MAIN, None, Bound::default(), |this| this.suite(&it.body));
        let parts = [self.store(at, MAIN, main), self.other_branches(&it.elif_else_clauses)];
        self.sequence(at, &parts)
    }

    fn with_item(&mut self, at: Span, item: &'a ast::WithItem) -> NodeId {
        let manager = self.value(&item.context_expr);
        let Some(target) = &item.optional_vars else { return manager };
        let entered = self.intrinsic(at, Intrinsic::Enter, &[manager]);
        self.assign_to(target, entered)
    }

    /// A case that is no plain value may or may not be taken.
    fn match_statement(&mut self, at: Span, it: &'a ast::StmtMatch) -> NodeId {
        let (held, subject) = (self.temporary(at), self.value(&it.subject));
        let start = self.set(at, held, subject);
        let cases = it.cases.iter().rev().fold(NodeId::NONE, |otherwise, case| {
            let (at, then) = (span(case), self.suite(&case.body));
            let test = match (&case.pattern, &case.guard) {
                (pattern, None) if pattern.is_irrefutable() => return then,
                (ast::Pattern::MatchValue(pattern), None) => {
                    let expected = self.value(&pattern.value);
                    self.intrinsic(at, Intrinsic::Equal, &[held, expected])
                }
                _ => {
                    let unique = self.temporary(at);
                    self.opaque(at, &[unique])
                }
            };
            self.when(at, test, then, otherwise)
        });
        self.sequence(at, &[start, cases])
    }

    /// A handler runs only for an error that is sure to be raised by the block's own statements.
    fn try_statement(&mut self, at: Span, it: &'a ast::StmtTry) -> NodeId {
        let handlers = it.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(handler)| {
            (self.joined(&[&caught_by(handler.type_.as_deref(), it.body.len() == 1)]), handler)
        });
        let handlers = handlers.collect_vec();
        let all = handlers.iter().map(|it| it.0).filter(|it| !it.is_empty()).join(" ");
        let own = (!all.is_empty()).then(|| self.joined(&[&all]));
        let outer = self.front.catching;
        self.front.catching = own.or(outer);
        let body = self.suite(&it.body);
        self.front.catching = outer;
        let start = own.map_or(NodeId::NONE, |_| self.intrinsic(at, Intrinsic::Attempt, &[]));
        let success = self.suite(&it.orelse);
        let outcome = handlers.iter().rev().fold(success, |otherwise, &(errors, handler)| {
            let parts = [start, self.suite(&handler.body)];
            let (test, then) = (self.caught(at, errors), self.sequence(at, &parts));
            self.when(at, test, then, otherwise)
        });
        let parts = [start, body, outcome, self.suite(&it.finalbody)];
        self.sequence(at, &parts)
    }

    fn caught(&mut self, at: Span, errors: &'a str) -> NodeId {
        let errors = self.string(at, errors);
        self.intrinsic(at, Intrinsic::Caught, &[errors])
    }

    fn unless_raised(&mut self, at: Span, statement: NodeId) -> NodeId {
        let Some(errors) = self.front.catching else { return statement };
        let test = self.caught(at, errors);
        self.when(at, test, NodeId::NONE, statement)
    }

    /// A statement that uses a value, unless working that out raises an error that is caught.
    fn then_use(
        &mut self,
        at: Span,
        value: NodeId,
        statement: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        if self.front.catching.is_none() {
            return statement(self, value);
        }
        let held = self.temporary(at);
        let (first, statement) = (self.set(at, held, value), statement(self, held));
        let parts = [first, self.unless_raised(at, statement)];
        self.sequence(at, &parts)
    }

    fn import_from(&mut self, at: Span, it: &'a ast::StmtImportFrom) -> NodeId {
        let module = it.module.as_ref().map_or("", |module| module.as_str());
        let specifier = self.joined(&[&".".repeat(it.level as usize), module]);
        let specifier = self.string(at, specifier);
        let imports = self.list(&it.names, |this, alias| {
            if alias.name.as_str() == "*" {
                return this.intrinsic(at, Intrinsic::ImportAll, &[specifier]);
            }
            let name = this.string(at, alias.name.as_str());
            let value = this.intrinsic(at, Intrinsic::ImportName, &[specifier, name]);
            let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
            this.then_use(at, value, |this, value| this.store(at, name, value))
        });
        self.add(at, Node::Block(imports))
    }
}

fn is_main_test(test: &Expr) -> bool {
    let Expr::Compare(it) = test else { return false };
    let is_main =
        |side: &Expr| side.as_string_literal_expr().is_some_and(|it| it.value.to_str() == MAIN);
    *it.ops == [ast::CmpOp::Eq] && (is_main(&it.left) || it.comparators.iter().any(is_main))
}

/// A handler for every error is trusted only around one statement: a longer block should not end
/// at a name that the evaluator merely failed to find.
fn caught_by(types: Option<&Expr>, is_one_statement: bool) -> String {
    let names = match types {
        Some(Expr::Tuple(several)) => {
            several.iter().filter_map(Expr::as_name_expr).map(|it| it.id.as_str()).collect()
        }
        Some(Expr::Name(one)) => vec![one.id.as_str()],
        Some(_) => Vec::new(),
        None => vec!["Exception"],
    };
    let takes_all = is_one_statement && names.contains(&"Exception");
    ERRORS.iter().filter(|(name, _)| takes_all || names.contains(name)).map(|it| it.1).join(" ")
}
