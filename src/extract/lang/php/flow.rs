//! What variables hold along branches and loops, and what `instanceof` tells of them.

use std::mem;

use mago_syntax::{
    ast::{
        Access, BinaryOperator as Op, Call, ClassLikeMemberSelector, Construct, Expression,
        Foreach, If, Match, MatchArm, Statement, Switch, Try, UnaryPrefixOperator, Variable,
    },
    walker::MutWalker,
};
use rustc_hash::FxHashMap;

use super::{Front, syntax::text};
use crate::extract::lang::summary::{Path, PathId};

/// How many values one variable keeps, and how deeply a test is read.
const MAX_ALTERNATIVES: usize = 16;

/// The variables of one function. A narrowed property, such as `$this->shape`, counts as one.
#[derive(Default)]
pub(super) struct Variables<'a> {
    values: FxHashMap<&'a [u8], PathId>,
    /// Each change with the state before it, so that a branch can be undone.
    changes: Vec<(&'a [u8], State)>,
    /// The branches that left the innermost loop's turn early.
    jumped: Vec<Outcome<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    value: Option<PathId>,
    /// Otherwise the change was only what a test told.
    is_assigned: bool,
}

/// What a branch made of the variables that it changed.
type Outcome<'a> = FxHashMap<&'a [u8], State>;

type Block<'a> = &'a [Statement<'a>];

impl<'a> Variables<'a> {
    pub fn get(&self, name: &[u8]) -> Option<PathId> {
        self.values.get(name).copied()
    }

    pub fn set(&mut self, name: &'a [u8], value: Option<PathId>) {
        self.change(name, State { value, is_assigned: true });
    }

    fn change(&mut self, name: &'a [u8], state: State) {
        let before = self.replace(name, state.value);
        if before != state.value {
            self.changes.push((name, State { value: before, ..state }));
        }
    }

    fn replace(&mut self, name: &'a [u8], value: Option<PathId>) -> Option<PathId> {
        match value {
            Some(value) => self.values.insert(name, value),
            None => self.values.remove(name),
        }
    }
}

impl<'a> Front<'a> {
    /// Reads code that may not run, and undoes what it did to the variables.
    pub(super) fn branch(&mut self, read: impl FnOnce(&mut Self)) -> Outcome<'a> {
        let start = self.variables.changes.len();
        read(self);
        let mut outcome = Outcome::default();
        for (name, before) in self.variables.changes.split_off(start).into_iter().rev() {
            let value = self.variables.replace(name, before.value);
            outcome.entry(name).or_insert(State { value, ..before }).is_assigned |=
                before.is_assigned;
        }
        outcome
    }

    /// Goes on after one of some branches. What a test told holds on only if no other is left.
    fn join(&mut self, outcomes: &[Outcome<'a>]) {
        let mut joined = FxHashMap::<_, (State, usize)>::default();
        for (&name, state) in outcomes.iter().flatten() {
            let (all, count) = joined.entry(name).or_insert((*state, 0));
            all.value = self.one_of(all.value, state.value);
            (all.is_assigned, *count) = (all.is_assigned || state.is_assigned, *count + 1);
        }
        for (name, (mut state, count)) in joined {
            if count < outcomes.len() {
                state.value = self.one_of(self.variables.get(name), state.value);
            }
            if state.is_assigned || outcomes.len() == 1 {
                self.variables.change(name, state);
            }
        }
    }

    /// A value that is the one or the other. Past a limit, the earlier ones are dropped.
    pub(super) fn one_of(
        &mut self,
        earlier: Option<PathId>,
        later: Option<PathId>,
    ) -> Option<PathId> {
        let (mut pending, mut count) = (Vec::new(), 0);
        let mut next = earlier.filter(|_| later.is_some());
        while let Some(path) = next {
            count += 1;
            match self.out.path_at(path) {
                _ if Some(path) == later => return earlier,
                _ if count > 2 * MAX_ALTERNATIVES => return later,
                Path::Union(first, second) => pending.extend([first, second]),
                _ => {}
            }
            next = pending.pop();
        }
        self.out.union(earlier, later)
    }

    /// Reads a block after a test, and adds what it leaves to `outcomes` if control goes on from it.
    fn guarded(
        &mut self,
        block: Block<'a>,
        outcomes: &mut Vec<Outcome<'a>>,
        start: impl FnOnce(&mut Self),
    ) {
        let outcome = self.branch(|this| {
            start(this);
            this.block(block);
        });
        match ending(block) {
            Ending::GoesOn => outcomes.push(outcome),
            Ending::Jumps => self.variables.jumped.push(outcome),
            Ending::Exits => {}
        }
    }

    pub(super) fn branches(&mut self, branches: &'a If<'a>) {
        let (test, mut outcomes) = (branches.condition, Vec::new());
        self.expression(test);
        self.guarded(branches.body.statements(), &mut outcomes, |this| this.assume(test, true, 0));
        let mut others = Vec::new();
        self.guarded(branches.body.else_statements().unwrap_or_default(), &mut outcomes, |this| {
            this.assume(test, false, 0);
            for (test, block) in branches.body.else_if_clauses() {
                this.expression(test);
                this.guarded(block, &mut others, |this| this.assume(test, true, 0));
                this.assume(test, false, 0);
            }
        });
        outcomes.append(&mut others);
        self.join(&outcomes);
    }

    /// Reads a loop or a `switch`, and goes on after any way out of it.
    pub(super) fn breakable(&mut self, read: impl FnOnce(&mut Self, &mut Vec<Outcome<'a>>)) {
        let (outer, mut outcomes) = (mem::take(&mut self.variables.jumped), Vec::new());
        read(self, &mut outcomes);
        outcomes.extend(mem::replace(&mut self.variables.jumped, outer));
        outcomes.push(Outcome::default());
        self.join(&outcomes);
    }

    pub(super) fn repeat(&mut self, test: Option<&'a Expression<'a>>, body: Block<'a>) {
        self.breakable(|this, outcomes| {
            this.guarded(body, outcomes, |this| {
                test.into_iter().for_each(|it| this.assume(it, true, 0))
            });
        });
    }

    pub(super) fn foreach(&mut self, each: &'a Foreach<'a>) {
        let element = self.expression(each.expression).map(|all| self.out.element(all));
        self.breakable(|this, outcomes| {
            this.guarded(each.body.statements(), outcomes, |this| {
                each.target.key().into_iter().for_each(|key| this.assign(key, None));
                this.assign(each.target.value(), element);
                this.documented_variable(each.foreach.span, each.target.value());
            });
        });
    }

    pub(super) fn switch(&mut self, switch: &'a Switch<'a>) {
        self.expression(switch.expression);
        self.breakable(|this, outcomes| {
            let mut is_fallen_into = false;
            for case in switch.body.cases() {
                case.expression().into_iter().for_each(|test| _ = this.expression(test));
                let test =
                    case.expression().filter(|_| switch.expression.is_true() && !is_fallen_into);
                let assume =
                    |this: &mut Self| test.into_iter().for_each(|it| this.assume(it, true, 0));
                this.guarded(case.statements(), outcomes, assume);
                is_fallen_into = ending(case.statements()) == Ending::GoesOn;
            }
        });
    }

    pub(super) fn attempt(&mut self, statement: &'a Try<'a>) {
        self.block(statement.block.statements.as_slice());
        let mut outcomes = vec![Outcome::default()];
        for clause in statement.catch_clauses.iter() {
            let error = self.hint(&clause.hint, None);
            self.guarded(clause.block.statements.as_slice(), &mut outcomes, |this| {
                clause.variable.iter().for_each(|it| this.variables.set(it.name, error));
            });
        }
        self.join(&outcomes);
        statement.finally_clause.iter().for_each(|it| self.walk_block(&it.block, &mut ()));
    }

    /// The value of an expression that is only reached if one of some tests holds, or fails.
    pub(super) fn assuming(
        &mut self,
        tests: &[&'a Expression<'a>],
        holds: bool,
        expression: &'a Expression<'a>,
    ) -> Option<PathId> {
        let mut value = None;
        let outcome = self.branch(|this| {
            this.assume_any(tests, holds, 0);
            value = this.expression(expression);
        });
        if !outcome.is_empty() {
            self.join(&[outcome, Outcome::default()]);
        }
        value
    }

    pub(super) fn choice(&mut self, choice: &'a Match<'a>) -> Option<PathId> {
        self.expression(choice.expression);
        choice.arms.iter().fold(None, |earlier, arm| {
            let tests = match arm {
                MatchArm::Expression(arm) => arm.conditions.as_slice(),
                MatchArm::Default(_) => &[],
            };
            tests.iter().for_each(|test| _ = self.expression(test));
            let tests = if choice.expression.is_true() { tests } else { &[] };
            let value = self.assuming(tests, true, arm.expression());
            self.one_of(earlier, value)
        })
    }

    pub(super) fn assume(&mut self, test: &'a Expression<'a>, holds: bool, depth: usize) {
        match test {
            _ if depth > MAX_ALTERNATIVES || !self.has_type_tests => {}
            Expression::Parenthesized(inner) => self.assume(inner.expression, holds, depth + 1),
            Expression::UnaryPrefix(it) if matches!(it.operator, UnaryPrefixOperator::Not(_)) => {
                self.assume(it.operand, !holds, depth + 1);
            }
            Expression::Binary(it) => match (it.operator, holds) {
                (Op::And(_) | Op::LowAnd(_), true) | (Op::Or(_) | Op::LowOr(_), false) => {
                    self.assume(it.lhs, holds, depth + 1);
                    self.assume(it.rhs, holds, depth + 1);
                }
                (Op::And(_) | Op::LowAnd(_) | Op::Or(_) | Op::LowOr(_), _) => {
                    self.assume_any(&[it.lhs, it.rhs], holds, depth + 1);
                }
                (Op::Instanceof(_), _) => _ = self.narrow(it.lhs, it.rhs, holds),
                _ => {}
            },
            _ => {}
        }
    }

    /// Only what each of the tests tells is known.
    fn assume_any(&mut self, tests: &[&'a Expression<'a>], holds: bool, depth: usize) {
        let told = tests.iter().map(|test| self.branch(|this| this.assume(test, holds, depth)));
        let mut told = told.collect::<Vec<_>>().into_iter();
        let mut common = told.next().unwrap_or_default();
        for other in told {
            common.retain(|name, state| {
                let other = other.get(name);
                other.inspect(|it| state.value = self.one_of(state.value, it.value)).is_some()
            });
        }
        common.into_iter().for_each(|(name, state)| self.variables.change(name, state));
    }

    fn narrow(
        &mut self,
        tested: &'a Expression<'a>,
        class: &'a Expression<'a>,
        holds: bool,
    ) -> Option<()> {
        let name = self.variable_name(tested)?;
        let class = self.named_class(class)?;
        let before = match tested {
            Expression::Access(_) | Expression::Variable(_) => self.expression(tested),
            _ => self.variables.get(name),
        };
        let instance = self.out.instance(class);
        // A class that is tested for an interface keeps its other members.
        let narrowed = self.out.narrowed(before, instance, holds);
        let value = self.out.either(narrowed, before.filter(|_| holds));
        self.variables.change(name, State { value, is_assigned: false });
        Some(())
    }

    /// The text of `$variable` or `$variable->property`, or of the variable that is assigned.
    pub(super) fn variable_name(&self, expression: &'a Expression<'a>) -> Option<&'a [u8]> {
        let (object, property) = match expression {
            Expression::Variable(Variable::Direct(it)) => return Some(it.name),
            Expression::Parenthesized(inner)
                if let Expression::Assignment(it) = inner.expression =>
            {
                return self.variable_name(it.lhs);
            }
            Expression::Access(Access::Property(it)) => (it.object, &it.property),
            _ => return None,
        };
        match (object, property) {
            (
                Expression::Variable(Variable::Direct(it)),
                ClassLikeMemberSelector::Identifier(name),
            ) => self
                .source
                .text
                .as_bytes()
                .get(it.span.start.offset as usize..name.span.end.offset as usize),
            _ => None,
        }
    }
}

#[derive(PartialEq, Eq)]
enum Ending {
    GoesOn,
    /// With `break` or `continue`.
    Jumps,
    Exits,
}

fn ending(block: &[Statement]) -> Ending {
    match block.last() {
        Some(Statement::Block(inner)) => ending(inner.statements.as_slice()),
        Some(Statement::Break(_) | Statement::Continue(_)) => Ending::Jumps,
        Some(Statement::Return(_)) => Ending::Exits,
        Some(Statement::Expression(statement)) => match statement.expression {
            Expression::Throw(_)
            | Expression::Construct(Construct::Exit(_) | Construct::Die(_)) => Ending::Exits,
            Expression::Call(Call::Function(call)) if matches!(call.function, Expression::Identifier(name) if text(name.value()) == "abort") => {
                Ending::Exits
            }
            _ => Ending::GoesOn,
        },
        _ => Ending::GoesOn,
    }
}
