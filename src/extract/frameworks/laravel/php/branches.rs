//! Runs both sides of a condition that is not known, and merges what they did.

use std::mem;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use super::{
    Array, COPIED_PER_STEP, Flow, Interpreter, Kind, Origin, READ_PER_STEP, Slots, SourceLine,
    Truth, Value,
};
use crate::facts::RouteStatus;

/// The conditions that code runs under.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const ALWAYS: Self = Self(0);
}

struct Scope {
    parent: ScopeId,
    status: RouteStatus,
    /// The place of the condition and what to say of it, until that is said.
    reason: Option<(SourceLine, &'static str)>,
}

pub struct Scopes(Vec<Scope>);

impl Default for Scopes {
    fn default() -> Self {
        Self(vec![Scope { parent: ScopeId::ALWAYS, status: RouteStatus::Live, reason: None }])
    }
}

impl Scopes {
    pub fn status(&self, scope: ScopeId) -> RouteStatus {
        self.0[scope.0 as usize].status
    }

    /// Whether code in `outer` runs whenever code in `inner` does.
    pub fn encloses(&self, outer: ScopeId, mut inner: ScopeId) -> bool {
        while outer != ScopeId::ALWAYS && inner > outer {
            inner = self.0[inner.0 as usize].parent;
        }
        outer == ScopeId::ALWAYS || inner == outer
    }
}

const UNDECIDED: &str =
    "this condition may differ between installs, so the routes behind it are conditional";

type Writes<'a> = IndexMap<(u32, SmolStr), (Slots<'a>, Value<'a>), FxBuildHasher>;

/// One side of a condition, run and then undone.
struct Side<'a, T> {
    result: T,
    writes: Writes<'a>,
    scope: ScopeId,
    taken: Truth,
    /// Some paths through it left early.
    narrowed: bool,
}

impl<'a> Interpreter<'a> {
    fn open_scope(&mut self, status: RouteStatus, reason: &'static str) -> ScopeId {
        let status = status.max(self.scopes.status(self.scope));
        self.scopes.0.push(Scope {
            parent: self.scope,
            status,
            reason: Some((self.place, reason)),
        });
        ScopeId(self.scopes.0.len() as u32 - 1)
    }

    /// What follows runs only on some installs.
    pub(super) fn narrow_scope(&mut self) {
        if self.scopes.status(self.scope) == RouteStatus::Live {
            self.scope = self.open_scope(RouteStatus::Conditional, UNDECIDED);
        }
    }

    /// Runs code whose routes have `status` at best, for a reason that is noted if there are any.
    pub fn under<T>(
        &mut self,
        status: RouteStatus,
        reason: &'static str,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope;
        if status != RouteStatus::Live {
            self.scope = self.open_scope(status, reason);
        }
        let result = run(self);
        self.scope = outer;
        result
    }

    /// Whether code that ran in the `earlier` scopes has surely run by now.
    pub fn covers_scope(&self, earlier: &[ScopeId]) -> bool {
        earlier.iter().any(|&scope| self.scopes.encloses(scope, self.scope))
    }

    /// Leaves a diagnostic at each condition that a route is registered under.
    pub fn explain_scope(&mut self, mut scope: ScopeId) {
        let status = self.scopes.status(scope);
        while let Some((place, reason)) = self.scopes.0[scope.0 as usize].reason.take() {
            if status != RouteStatus::Unreachable || reason != UNDECIDED {
                self.note_at(place, reason);
            }
            scope = self.scopes.0[scope.0 as usize].parent;
        }
    }

    /// The value of one expression or the other.
    pub fn choose(
        &mut self,
        truth: Truth,
        then: impl FnOnce(&mut Self) -> Value<'a>,
        otherwise: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        if let Truth::Known(holds) = truth {
            return if holds { then(self) } else { otherwise(self) };
        }
        let (then, otherwise) = (self.side(truth, then), self.side(truth.not(), otherwise));
        self.merge_writes(truth, then.writes, otherwise.writes);
        self.merge(truth, &then.result, &otherwise.result)
    }

    /// Runs `then` as far as `truth` holds.
    pub fn when(&mut self, truth: Truth, then: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        self.choose(truth, then, |_| Value::Null)
    }

    /// Runs one block or the other. When only one leaves early, what follows is conditional too.
    pub(super) fn branch(
        &mut self,
        truth: Truth,
        then: impl FnOnce(&mut Self) -> Flow,
        otherwise: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if let Truth::Known(holds) = truth {
            return if holds { then(self) } else { otherwise(self) };
        }
        let (then, otherwise) = (self.side(truth, then), self.side(truth.not(), otherwise));
        let (truth, mut stays, mut leaves) = if then.result <= otherwise.result {
            (truth, then, otherwise)
        } else {
            (truth.not(), otherwise, then)
        };
        if stays.result == leaves.result {
            if stays.narrowed || leaves.narrowed {
                self.scope = self.open_scope(RouteStatus::Conditional, UNDECIDED);
                self.frame.taken = stays.taken.or(leaves.taken);
            }
        } else if leaves.result == Flow::Throw {
            // An install on which the app fails to boot has no routes to speak of.
            leaves.writes = stays.writes.clone();
            if stays.narrowed {
                (self.scope, self.frame.taken) = (stays.scope, stays.taken);
            }
        } else {
            (self.scope, self.frame.taken) = (stays.scope, stays.taken);
            self.frame.left = self.frame.left.max(leaves.result);
            if leaves.result == Flow::Return {
                let locals = self.frame.locals.serial;
                // The variables of a path that returns end with it, unless something refers to them.
                let ends = |(serial, name): &(u32, SmolStr), (slots, _): &mut (Slots, _)| {
                    *serial == locals && !slots.is_shared(name)
                };
                leaves.writes.retain(|key, write| !ends(key, write));
                for ((_, name), (slots, value)) in stays.writes.extract_if(.., ends) {
                    self.write(&slots, &name, value);
                }
            }
        }
        self.merge_writes(truth, stays.writes, leaves.writes);
        stays.result
    }

    fn side<T>(&mut self, truth: Truth, run: impl FnOnce(&mut Self) -> T) -> Side<'a, T> {
        let outer = (self.scope, self.frame.taken, self.place);
        let outer_serial = mem::replace(&mut self.branch_serial, self.serial);
        let outer_journal = mem::take(&mut self.journal);
        let own = self.open_scope(RouteStatus::Conditional, UNDECIDED);
        (self.scope, self.frame.taken) = (own, self.frame.taken.and(truth));
        let (links, raised) = (self.frame.locals.links(), self.frame.raised);
        self.frame.raised = raised.map(|_| Truth::Known(false));
        let result = run(self);
        self.lose_links_since(&links);
        if let Some(inside) = mem::replace(&mut self.frame.raised, raised) {
            self.raise(truth.and(inside));
        }

        let mut writes = Writes::default();
        for (key, (slots, before)) in mem::replace(&mut self.journal, outer_journal) {
            let written = match before {
                Some(before) => slots.set(&key.1, before),
                None => slots.remove(&key.1),
            };
            writes.insert(key, (slots, written.unwrap_or_default()));
        }
        let (scope, taken) = (self.scope, self.frame.taken);
        (self.scope, self.frame.taken, self.place) = outer;
        self.branch_serial = outer_serial;
        Side { result, writes, scope, taken, narrowed: scope != own }
    }

    fn merge_writes(&mut self, truth: Truth, then: Writes<'a>, otherwise: Writes<'a>) {
        let only_otherwise = otherwise.iter().filter(|(key, _)| !then.contains_key(*key));
        for (key, (slots, _)) in then.iter().chain(only_otherwise) {
            let after = |writes: &Writes<'a>| match writes.get(key) {
                Some((_, value)) => value.clone(),
                None => slots.get(&key.1).unwrap_or_default(),
            };
            let merged = self.merge(truth, &after(&then), &after(&otherwise));
            self.write(slots, &key.1, merged);
        }
    }

    /// One value for what is `then` if `truth` holds and `otherwise` if not.
    pub fn merge(&mut self, truth: Truth, then: &Value<'a>, otherwise: &Value<'a>) -> Value<'a> {
        if truth.by_default() == Some(false) {
            return self.merge(truth.not(), otherwise, then);
        }
        self.charge(then.nested_length().min(otherwise.nested_length()) / READ_PER_STEP);
        if then.plain().same(otherwise.plain()) {
            return then.clone().with(otherwise.origin());
        }
        match (then.plain(), otherwise.plain()) {
            (Value::Array(first), Value::Array(second)) => {
                self.merge_arrays(truth, first, second).map_or_else(|| then.clone(), Value::from)
            }
            (Value::Object(first), Value::Object(second))
                if first.kind == Kind::Registrar && second.kind == Kind::Registrar =>
            {
                let (first, second) = (first.slots.to_array(), second.slots.to_array());
                let attributes = self.merge_arrays(truth, &first, &second);
                self.object_from(Kind::Registrar, &attributes.unwrap_or(first))
            }
            (closure @ Value::Closure(_), Value::Null)
            | (Value::Null, closure @ Value::Closure(_)) => closure.optional(None),
            _ => {
                if self.may_be_either_file(then, otherwise) || truth != Truth::Unknown {
                    return then.plain().clone().with(Origin::Default);
                }
                Value::UNKNOWN
            }
        }
    }

    /// `None` at a limit.
    fn merge_arrays(
        &mut self,
        truth: Truth,
        then: &Array<'a>,
        otherwise: &Array<'a>,
    ) -> Option<Array<'a>> {
        self.charge((then.len() + otherwise.len()) / COPIED_PER_STEP);
        self.nested(|this| this.merge_elements(truth, then, otherwise))
    }

    /// Keeps the elements of both; those that only one has are optional.
    fn merge_elements(
        &mut self,
        truth: Truth,
        then: &Array<'a>,
        otherwise: &Array<'a>,
    ) -> Array<'a> {
        let in_then = |value: &Value<'a>| value.optional(truth.by_default());
        let in_otherwise = |value: &Value<'a>| value.optional(truth.not().by_default());
        if then.is_list() && otherwise.is_list() {
            let shared =
                then.values().zip(otherwise.values()).take_while(|(a, b)| a.same(b)).count();
            return (then.values().take(shared).cloned())
                .chain(then.values().skip(shared).map(in_then))
                .chain(otherwise.values().skip(shared).map(in_otherwise))
                .collect();
        }
        let keys = then.iter().chain(otherwise.iter()).map(|(key, _)| key).unique();
        keys.filter_map(|key| {
            let value = match (then.get(key), otherwise.get(key)) {
                (Some(first), Some(second)) => self.merge(truth, first, second),
                (first, second) => first.map(in_then).or(second.map(in_otherwise))?,
            };
            Some((key.clone(), value))
        })
        .collect()
    }
}
