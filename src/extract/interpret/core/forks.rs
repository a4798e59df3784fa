//! Code that may not run, or may run many times, and what its writes then leave.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    Choice, Context, Domain, Evaluator, Object, Part, Value, control::Flow, state::Location,
    value::Condition,
};

/// Past this many forks in one block or loop, what the rest writes may be anything.
const MAX_FORKS: usize = 16;

/// How often the running code may have been left, under a condition that is not known.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Departures {
    pub continues: u32,
    pub breaks: u32,
    pub returns: u32,
    /// Those that a handler would catch.
    pub throws: u32,
}

impl Departures {
    /// How code goes on that ends in one of two ways. The way that leads further off is counted.
    pub fn meet(&mut self, [first, second]: [Flow; 2]) -> Flow {
        match first.max(second) {
            _ if first == second => {}
            Flow::Continue => self.continues += 1,
            Flow::Break => self.breaks += 1,
            _ => self.returns += 1,
        }
        first.min(second)
    }

    /// How code goes on that ends with `flow`, unless it has taken a nearer jump since `start`.
    pub fn unless_jumped(&mut self, start: Self, flow: Flow) -> Flow {
        let jumps = [
            (Flow::Continue, self.continues > start.continues),
            (Flow::Break, self.breaks > start.breaks),
        ];
        match jumps.into_iter().find(|&(jump, is_taken)| is_taken && jump < flow) {
            Some((jump, _)) => self.meet([jump, flow]),
            None => flow,
        }
    }

    /// Only an error leads out of the caller too.
    pub fn leave_function(&mut self, before: Self) {
        *self = Self { throws: self.throws, ..before };
    }
}

/// The points of a block or a loop after which the rest may not run.
#[derive(Default)]
pub(super) struct Forks(Vec<Fork>);

struct Fork {
    /// The length and the barrier of the journal at that point.
    mark: usize,
    barrier: u32,
    /// Under which the rest runs.
    condition: Option<Condition>,
    /// Only a `return` skips the rest, so the function's own variables are as the rest leaves them.
    spares_variables: bool,
    stands_for_more: bool,
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// Whether the running code may be skipped on the way from where an object was made. An error
    /// that may have been thrown does not count, as it would have ended the program.
    pub fn may_be_skipped(&self, since: &Object) -> bool {
        since.born < self.run.journal.barrier
    }

    /// Opens a fork if the code that ran since `before`, when the path had `depth`, may have left.
    pub(super) fn fork_if_left(
        &mut self,
        Forks(forks): &mut Forks,
        (before, depth): (Departures, usize),
    ) {
        if self.run.departures == before {
            return;
        }
        let spares_variables =
            Departures { returns: before.returns, ..self.run.departures } == before;
        if let Some(last) = forks.get_mut(MAX_FORKS - 1) {
            (last.stands_for_more, last.spares_variables) =
                (true, last.spares_variables && spares_variables);
            return;
        }
        let now = self.tick();
        let condition = match self.run.path.get(depth..) {
            Some(&[only]) => Some(only),
            _ => None,
        };
        let (mark, barrier) =
            (self.run.journal.entries.len(), std::mem::replace(&mut self.run.journal.barrier, now));
        forks.push(Fork { mark, barrier, condition, spares_variables, stands_for_more: false });
    }

    /// What was written after a fork may also be as it was before.
    pub(super) fn rejoin(&mut self, context: &Context<'p>, Forks(forks): Forks) {
        for fork in forks.into_iter().rev() {
            self.run.journal.barrier = fork.barrier;
            for (location, new) in latest(self.rewind(fork.mark)) {
                if fork.spares_variables && location.is_variable_of(&context.scope) {
                    self.write(location, new);
                    continue;
                }
                let old = location.value().unwrap_or(Value::Undefined);
                let under = |value, holds| {
                    Choice::under(value, fork.condition.map(|it| it.when(holds)).as_slice())
                };
                let more = fork.stands_for_more.then(|| under(Value::Unknown, true));
                let value = self
                    .join_branches([under(old, false), under(new, true)].into_iter().chain(more));
                self.write(location, value);
            }
        }
    }

    /// Does `work`, then undoes its writes and returns them.
    pub(super) fn tentatively<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<(Location, Value)>) {
        let (mark, depth, now) = (self.run.journal.entries.len(), self.run.path.len(), self.tick());
        let barrier = std::mem::replace(&mut self.run.journal.barrier, now);
        let result = work(self);
        self.run.journal.barrier = barrier;
        self.run.path.truncate(depth);
        (result, self.rewind(mark))
    }

    /// Runs code for the calls in it alone.
    pub(super) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (returns, departures) = (self.run.returned.len(), self.run.departures);
        let (result, _) = self.tentatively(work);
        self.run.returned.truncate(returns);
        self.run.departures = departures;
        result
    }

    /// The same for code that seems never to run, so that what it does is a guess.
    pub(super) fn unreached(&mut self, work: impl FnOnce(&mut Self)) {
        self.aside(|this| {
            this.run.path.push(Condition::GUESSED);
            work(this);
        });
    }

    /// Runs code that may or may not run.
    pub fn perhaps<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (result, writes) = self.tentatively(work);
        writes.into_iter().for_each(|(location, value)| self.add_alternative(location, value));
        result
    }

    fn add_alternative(&mut self, location: Location, value: Value) {
        let old = location.value().unwrap_or(Value::Undefined);
        self.write(location, Self::choose([old, value].map(|it| Choice::under(it, &[]))));
    }

    /// Runs code that may run any number of times. What a second round changes again is left open.
    pub(super) fn repeatedly(&mut self, mut work: impl FnMut(&mut Self)) {
        let ((), writes) = self.tentatively(&mut work);
        let may_build_up = writes.iter().any(|(_, value)| value.alternatives().any(is_data));
        writes.into_iter().for_each(|(location, value)| self.add_alternative(location, value));
        if !may_build_up {
            return;
        }
        for (location, new) in latest(self.tentatively(work).1) {
            let old = location.value().unwrap_or(Value::Undefined);
            let fresh = new
                .alternatives()
                .filter(|it| is_data(it) && !old.alternatives().any(|old| old.is_same(it)));
            let opened: Vec<Value> = fresh.map(|it| left_open(&old, it)).collect();
            if !opened.is_empty() {
                self.add_alternative(location, Value::any_of(opened));
            }
        }
    }

    /// Runs code of which any part may be skipped or repeated. The data that it writes may be anything.
    pub fn roughly(&mut self, work: impl FnOnce(&mut Self)) {
        for (location, value) in latest(self.tentatively(work).1) {
            let is_built = value.alternatives().any(is_data) && location.value().is_some();
            self.write(
                location,
                if is_built { Value::any_of([value, Value::Unknown]) } else { value },
            );
        }
    }
}

/// Of writes that come latest first, the last one to each place.
fn latest(writes: Vec<(Location, Value)>) -> impl Iterator<Item = (Location, Value)> {
    let mut latest = IndexMap::<_, _, FxBuildHasher>::default();
    for write in writes {
        latest.entry(write.0.key()).or_insert(write);
    }
    latest.into_values()
}

fn is_data(value: &Value) -> bool {
    value.is_text() || value.is_array() || matches!(value, Value::Number(_) | Value::Bool(_))
}

/// What stands for `grown` and for all that further rounds make of it: the longest earlier text that
/// it starts with, and a hole.
fn left_open(earlier: &Value, grown: &Value) -> Value {
    let grown = grown.spelled('\0');
    let starts = earlier.alternatives().filter(|it| it.is_text()).map(|it| (it, it.spelled('\0')));
    match starts
        .filter(|(_, it)| !it.is_empty() && grown.starts_with(it))
        .max_by_key(|(_, it)| it.len())
    {
        Some((start, text)) if text.ends_with('\0') => start.clone(),
        Some((start, _)) => {
            Value::text(start.parts(None).chain([Part::Hole(Value::Unknown, None)]))
        }
        None => Value::Unknown,
    }
}
