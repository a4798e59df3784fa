//! Python's branches: what tests tell of a name, and what it holds where the branches meet.

use indexmap::IndexSet;
use ruff_python_ast::{
    CmpOp, ExceptHandler, Expr, ExprCall, Pattern, Stmt, StmtIf, StmtMatch, StmtTry,
    visitor::Visitor,
};
use ruff_text_size::Ranged;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    BUILT_IN, Context, DICT, Front,
    expressions::last_name,
    scopes::{Binding, ScopeKind},
};
use crate::extract::lang::summary::{Path, PathId};

/// Of the branches of one statement, how many last ones decide what a name holds after it.
const MAX_JOINED: usize = 16;

/// After so many tests of one value, those that fail are no longer noted.
const MAX_TESTS: usize = 24;

/// The names that a branch has bound.
type Outcome<'a> = FxHashMap<&'a str, Binding>;

impl<'a> Front<'a> {
    pub(super) fn branches(&mut self, branches: &'a StmtIf) {
        let rest = branches.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
        let is_checking = |test: &Expr| last_name(test) == Some("TYPE_CHECKING");
        let (mut place, mut outcomes) = (self.place, Vec::new());
        let mut falls_through = true;
        // What the first test binds with `:=` holds whichever branch is taken.
        self.expression(&branches.test);
        let otherwise = self.branch(|this| {
            for (test, body) in
                [(Some(&*branches.test), &branches.body[..])].into_iter().chain(rest)
            {
                let type_only = place.type_only || test.is_some_and(is_checking);
                let place_of_body = Context { type_only, ..place };
                let Some(test) = test else {
                    this.at(place_of_body, |this| this.block(body));
                    falls_through = !leaves(body);
                    break;
                };
                if !std::ptr::eq(test, &*branches.test) {
                    this.expression(test);
                }
                let negated = test.as_unary_op_expr().filter(|unary| unary.op.is_not());
                place.type_only |= negated.is_some_and(|unary| is_checking(&unary.operand));
                let mut outcome = this.branch(|this| {
                    this.assume(test, true);
                    this.at(place_of_body, |this| this.block(body));
                });
                if is_main_guard(test) {
                    // Those who import the module see the names that it had before.
                    outcome.retain(|name, _| this.scopes.own(place.scope, name).is_none());
                }
                if !this.follows_branches() {
                    this.adopt(outcome);
                } else if !leaves(body) {
                    outcomes.push(outcome);
                }
                this.assume(test, false);
            }
        });
        if !self.follows_branches() {
            return self.adopt(otherwise);
        }
        outcomes.extend(falls_through.then_some(otherwise));
        self.join(&outcomes);
    }

    /// The body of a loop, which may not run.
    pub(super) fn optional_block(&mut self, test: Option<&'a Expr>, body: &'a [Stmt]) {
        let outcome = self.branch(|this| {
            test.inspect(|test| this.assume(test, true));
            this.block(body);
        });
        self.join(&[Outcome::default(), outcome]);
    }

    pub(super) fn attempt(&mut self, attempt: &'a StmtTry) {
        self.block(&attempt.body);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            handler.type_.as_ref().inspect(|class| self.visit_expr(class));
            let outcome = self.branch(|this| {
                if let Some(name) = &handler.name {
                    let error = handler.type_.as_ref().and_then(|it| this.instance_of(it));
                    this.scopes.bind(this.place.scope, name, error);
                }
                this.at(Context { is_fallback: true, ..this.place }, |this| {
                    this.block(&handler.body)
                });
            });
            if !self.follows_branches() || !leaves(&handler.body) {
                self.adopt(outcome);
            }
        }
        self.block(&attempt.orelse);
        self.block(&attempt.finalbody);
    }

    pub(super) fn cases(&mut self, choice: &'a StmtMatch) {
        let subject = self.expression(&choice.subject);
        let mut outcomes = vec![Outcome::default()];
        for case in &choice.cases {
            let outcome = self.branch(|this| {
                this.visit_pattern(&case.pattern);
                if let Some(class) = this.captures(&case.pattern, subject) {
                    this.narrow(&choice.subject, class, true);
                }
                if let Some(guard) = &case.guard {
                    this.expression(guard);
                    this.assume(guard, true);
                }
                this.block(&case.body);
            });
            outcomes.extend((!leaves(&case.body)).then_some(outcome));
        }
        self.join(&outcomes);
    }

    /// Binds the names in a pattern, and gives a value of the class that it matches.
    fn captures(&mut self, pattern: &'a Pattern, subject: Option<PathId>) -> Option<PathId> {
        self.nested(pattern, |this| match pattern {
            Pattern::MatchClass(class) => {
                let instance = this.instance_of(&class.cls)?;
                for keyword in &class.arguments.keywords {
                    let member = this.out.member(instance, &keyword.attr);
                    this.captures(&keyword.pattern, Some(member));
                }
                Some(instance)
            }
            Pattern::MatchAs(capture) => {
                let class =
                    capture.pattern.as_ref().and_then(|inner| this.captures(inner, subject));
                this.scopes.bind(this.place.scope, capture.name.as_ref()?, class.or(subject));
                class
            }
            Pattern::MatchOr(any) => any.patterns.iter().fold(None, |earlier, pattern| {
                let class = this.captures(pattern, subject);
                this.out.union(earlier, class)
            }),
            _ => None,
        })
    }

    /// Reads an expression that is only evaluated after a test has held or failed.
    pub(super) fn assuming<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scopes.open_branch();
        let result = work(self);
        let mut outcome = self.scopes.close_branch(self.place.scope, mark);
        outcome.retain(|_, binding| !binding.is_narrowed);
        self.adopt(outcome);
        result
    }

    pub(super) fn assume(&mut self, test: &'a Expr, holds: bool) {
        self.nested(test, |this| {
            match test {
                Expr::UnaryOp(unary) if unary.op.is_not() => this.assume(&unary.operand, !holds),
                Expr::BoolOp(all) if all.op.is_and() == holds => {
                    all.values.iter().for_each(|test| this.assume(test, holds));
                }
                Expr::Call(call) => this.assume_call(call, holds)?,
                // `type(x) is C`
                Expr::Compare(it) if holds && matches!(*it.ops, [CmpOp::Is | CmpOp::Eq]) => {
                    let call =
                        it.left.as_call_expr().filter(|it| last_name(&it.func) == Some("type"))?;
                    let class = this.instance_of(it.comparators.first()?)?;
                    this.narrow(call.arguments.args.first()?, class, true);
                }
                _ => {}
            }
            None
        });
    }

    fn assume_call(&mut self, call: &'a ExprCall, holds: bool) -> Option<()> {
        let subject = call.arguments.args.first()?;
        self.dotted(subject)?;
        let class = match last_name(&call.func)? {
            "isinstance" => self.instance_of(call.arguments.args.get(1)?)?,
            _ => {
                let guard = self.peek(&call.func)?;
                self.out.guarded_by(guard)
            }
        };
        self.narrow(subject, class, holds);
        Some(())
    }

    /// A value of one of the classes that `isinstance` is given.
    fn instance_of(&mut self, classes: &'a Expr) -> Option<PathId> {
        self.nested(classes, |this| match classes {
            Expr::Tuple(all) => all.iter().fold(None, |earlier, class| {
                let later = this.instance_of(class);
                this.out.union(earlier, later)
            }),
            Expr::BinOp(both) => {
                let (left, right) = (this.instance_of(&both.left), this.instance_of(&both.right));
                this.out.union(left, right)
            }
            _ => Some(match (this.peek(classes), last_name(classes)?) {
                (_, "list" | "tuple" | "set" | "frozenset" | "Sequence" | "Iterable") => {
                    let unknown = this.out.unknown();
                    this.out.list(unknown)
                }
                (_, "dict" | "Mapping") => this.out.native(DICT, &[]),
                (Some(class), _) => this.out.instance(class),
                (None, _) => this.out.native(BUILT_IN, &[]),
            }),
        })
    }

    fn narrow(&mut self, subject: &'a Expr, to: PathId, holds: bool) {
        let subject = subject.as_named_expr().map_or(subject, |named| &named.target);
        let Some(name) = self.dotted(subject) else { return };
        let known = self.peek(subject);
        let before = |&path: &PathId| match self.out.path_at(path) {
            Path::Is(value, _) | Path::IsNot(value, _) => Some(value),
            _ => None,
        };
        if std::iter::successors(known, before).nth(MAX_TESTS).is_some() && !holds {
            return;
        }
        self.narrows_attributes |= subject.is_attribute_expr();
        let earlier = self.scopes.find(self.place.scope, name).unwrap_or_default();
        let path = self.out.narrowed(known, to, holds);
        self.scopes.set(self.place.scope, name, Binding { path, is_narrowed: true, ..earlier });
    }

    /// The text of a name, or of an attribute of one.
    pub(super) fn dotted(&self, expression: &'a Expr) -> Option<&'a str> {
        match expression {
            Expr::Name(name) => Some(&name.id),
            Expr::Named(named) => self.dotted(&named.target),
            Expr::Attribute(it) if it.value.is_name_expr() => Some(&self.source.text[it.range()]),
            _ => None,
        }
    }

    /// The path of a dotted name that has been read already.
    fn peek(&mut self, expression: &'a Expr) -> Option<PathId> {
        let bound = self.dotted(expression).and_then(|it| self.scopes.find(self.place.scope, it));
        match (bound, expression) {
            (Some(bound), _) => bound.path,
            (_, Expr::Attribute(it)) => {
                let owner = self.nested(expression, |this| this.peek(&it.value))?;
                Some(self.attribute(owner, &it.attr))
            }
            _ => None,
        }
    }

    /// Outside functions, a name stands for its declaration whichever branch makes that.
    fn follows_branches(&self) -> bool {
        self.scopes.kind(self.place.scope) == ScopeKind::Function
    }

    fn branch(&mut self, work: impl FnOnce(&mut Self)) -> Outcome<'a> {
        let mark = self.scopes.open_branch();
        work(self);
        self.scopes.close_branch(self.place.scope, mark)
    }

    fn adopt(&mut self, outcome: Outcome<'a>) {
        for (name, binding) in outcome {
            match self.scopes.own(self.place.scope, name) {
                Some(_) if binding.is_narrowed => {}
                _ if binding.is_narrowed && binding.named.is_none() => {}
                _ => {
                    let path = binding.named.filter(|_| binding.is_narrowed).or(binding.path);
                    self.scopes.set(
                        self.place.scope,
                        name,
                        Binding { path, is_narrowed: false, ..binding },
                    );
                }
            }
        }
    }

    /// Gives each name what it holds at the end of any of the branches that go on.
    fn join(&mut self, outcomes: &[Outcome<'a>]) {
        if !self.follows_branches() {
            return outcomes.iter().for_each(|outcome| self.adopt(outcome.clone()));
        }
        let (earlier, outcomes) = outcomes.split_at(outcomes.len().saturating_sub(MAX_JOINED));
        earlier.iter().for_each(|outcome| self.adopt(outcome.clone()));
        let names: IndexSet<_, FxBuildHasher> =
            outcomes.iter().flat_map(|it| it.keys().copied()).collect();
        for name in names {
            let before = self.scopes.find(self.place.scope, name);
            let made = || outcomes.iter().filter_map(|outcome| outcome.get(name));
            // Tests that lead to the same place tell nothing there.
            if outcomes.len() > 1 && made().all(|binding| binding.is_narrowed) {
                continue;
            }
            let mut ends =
                outcomes.iter().filter_map(|outcome| outcome.get(name).copied().or(before));
            let first = ends.next().unwrap_or_default();
            let joined = ends.fold(first, |all, end| Binding {
                path: self.out.union(all.path, end.path),
                declared: all.declared.or(end.declared),
                named: self.out.either(all.named, end.named),
                is_narrowed: false,
            });
            self.scopes.set(self.place.scope, name, joined);
        }
    }
}

/// Whether a block never reaches the statement after it.
fn leaves(body: &[Stmt]) -> bool {
    matches!(body.last(), Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_)))
}

fn is_main_guard(test: &Expr) -> bool {
    let compared = test.as_compare_expr().filter(|it| *it.ops == [CmpOp::Eq]);
    compared.is_some_and(|it| last_name(&it.left) == Some("__name__"))
}
