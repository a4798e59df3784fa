//! What all languages share: values, scopes, calls, classes and control flow.

mod calls;
mod classes;
mod conditions;
mod control;
mod dialect;
mod domain;
mod expressions;
mod external;
mod files;
mod forks;
mod linking;
mod lists;
mod loops;
mod members;
mod narrowing;
mod object;
mod operators;
mod properties;
mod scopes;
mod scripts;
mod state;
#[cfg(test)]
pub(super) mod tests;
mod text;
mod value;

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

pub use self::{
    calls::{Call, Frame},
    dialect::Dialect,
    domain::{Conventions, Domain},
    external::{External, Root, Step},
    linking::{AutoImport, Resolved, Resolver},
    lists::{MAX_ITEMS, offset},
    object::{Native, Object, native, parts},
    scripts::{Code, Scripts, reached},
    state::{Write, any_written},
    text::{Holes, MAX_TEXT_BYTES, capitalize},
    value::{Choice, Part, Place, Value},
};
use self::{files::FileState, linking::Linker, scopes::Scope, state::Journal, value::Condition};
use crate::{
    extract::{
        lang::{
            Level, Nesting,
            script::{FunctionId, NodeId, Script},
        },
        workspace::FileId,
    },
    facts::Diagnostic,
};

/// Once this many functions of a file have run out of steps, the others get [`FEW_STEPS`].
const MAX_EXHAUSTED: u32 = 10;
const FEW_STEPS: u32 = 2_000;
/// The deepest chain of calls that is followed.
const MAX_CALL_DEPTH: usize = 32;
/// The deepest evaluation, counted across calls, imports and declarations.
const MAX_DEPTH: u32 = 2_000;

pub struct Evaluator<'p, D: Domain> {
    pub scripts: Scripts<'p>,
    pub domain: D,
    pub dialect: D::Dialect,
    /// The limits that were hit.
    pub diagnostics: Vec<Diagnostic>,
    run: Run,
    /// Orders the making of objects and scopes, and writes to them.
    clock: u32,
    depth: Nesting<MAX_DEPTH>,
    linker: Linker,
    files: FxHashMap<FileId, Box<FileState<D>>>,
    /// The scopes that closures hold, of runs that are not lasting.
    captured_in_passing: Vec<Weak<Scope>>,
}

/// The state of one evaluation, from its root down.
#[derive(Default)]
struct Run {
    /// Its writes stay when it ends.
    lasting: bool,
    steps: u32,
    /// It has [`FEW_STEPS`] only.
    is_rationed: bool,
    /// What was written before this time may have been overwritten by other code since.
    since: u32,
    frames: Vec<Frame>,
    /// The unknown conditions that are assumed to hold.
    path: Vec<Condition>,
    /// Where the innermost function's part of `path` starts, and what it has returned so far.
    path_start: usize,
    returned: Vec<Choice>,
    journal: Journal,
    departures: forks::Departures,
    /// How many `try` blocks with a handler are open.
    catching: u32,
    /// The loops under way, outermost first.
    loops: Vec<loops::Loop>,
    narrowing: narrowing::Narrowing,
    /// How often a member of each name was assigned to.
    assignments: FxHashMap<smol_str::SmolStr, u32>,
    /// How the unknown tests on settings come out while those are at their defaults, and
    /// the value that each tested.
    usual: FxHashMap<Condition, Value>,
}

/// Where code runs.
pub struct Context<'p> {
    pub script: &'p Script,
    scope: Rc<Scope>,
}

impl Context<'_> {
    pub fn place(&self, node: NodeId) -> Place {
        Place { file: self.scope.file, node }
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    pub fn new(scripts: Scripts<'p, impl Resolver>, domain: D) -> Self {
        let Scripts { workspace, analyses, modules, env } = scripts;
        Self {
            scripts: Scripts { workspace, analyses, modules, env },
            domain,
            dialect: Default::default(),
            diagnostics: Vec::new(),
            run: Run { lasting: true, ..Run::default() },
            clock: 1,
            depth: Nesting::default(),
            linker: Linker::default(),

            files: FxHashMap::default(),
            captured_in_passing: Vec::new(),
        }
    }

    /// The value of any expression, out of context. The file's top level is run first.
    pub fn evaluate(&mut self, file: FileId, node: NodeId) -> Value {
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        let scope = self.open_scope(file, script, script.function_of(node));
        if let Some(value) = self.file(file).values.get(&node) {
            return value.clone();
        }
        // An expression that depends on itself is unknown.
        self.file(file).values.insert(node, Value::Unknown);
        let value = self.apart(|this| this.eval(&Context { script, scope }, node));
        self.file(file).values.insert(node, value.clone());
        value
    }

    /// Runs a function out of context. What it writes to objects that were there before is undone,
    /// unless it is `lasting`. The functions inside it then see its variables as it left them.
    pub fn run_function(&mut self, file: FileId, function: FunctionId, lasting: bool) -> Value {
        self.measure_function(file, function, lasting).0
    }

    /// As [`Self::run_function`], with the steps that it took.
    pub fn measure_function(
        &mut self,
        file: FileId,
        function: FunctionId,
        lasting: bool,
    ) -> (Value, u32) {
        let Some(script) = self.scripts.get(file) else { return (Value::Unknown, 0) };
        let Some(parent) = script[function].parent else { return (self.load(file), 0) };
        let parent = self.open_scope(file, script, parent);
        self.in_run(lasting, |this| {
            let scope = this.new_open_scope(file, script, function, Some(parent), true);
            let context = Context { script, scope };
            this.run.is_rationed = this.file(file).exhausted >= MAX_EXHAUSTED;
            this.bind_parameters(&context);
            let result = this.run_body(&context);
            this.file(file).exhausted += u32::from(this.run.steps >= D::STEPS);
            (result, this.run.steps)
        })
    }

    /// Does `work` as a lasting run of its own, with no calls or conditions around it.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.in_run(true, work)
    }

    /// As [`Self::apart`], but what it writes to objects that were there before is undone.
    pub fn in_passing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.in_run(false, work)
    }

    /// Whether the current run is one whose writes stay, such as a module's top level.
    pub fn is_lasting(&self) -> bool {
        self.run.lasting
    }

    /// The steps that the current run has taken.
    pub fn steps(&self) -> u32 {
        self.run.steps
    }

    /// Whether the current run made an object.
    pub fn is_fresh(&self, value: &Value) -> bool {
        value.as_object().is_some_and(|object| object.born >= self.run.since)
    }

    /// The `this` that a function was given out of context, if it asked for one.
    pub fn used_this(&self, file: FileId, function: FunctionId) -> Option<Value> {
        self.files.get(&file)?.open_scopes.get(&function)?.this.borrow().clone()
    }

    fn in_run<T>(&mut self, lasting: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let since = if lasting && D::RUNS_IN_ORDER { 0 } else { self.tick() };
        let journal = Journal::new(if lasting { 0 } else { since });
        let outer =
            std::mem::replace(&mut self.run, Run { lasting, since, journal, ..Run::default() });
        let result = work(self);
        self.rewind(0);
        self.run = outer;
        result
    }

    fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    /// Goes one level deeper; `None` at the limit.
    pub fn deeper<T>(&mut self, place: Place, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.step_into(place, Level::Nested, work)
    }

    /// The same, where the level may be a mere link of a chain.
    fn step_into<T>(
        &mut self,
        place: Place,
        level: Level,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let Some(depth) = self.depth.deeper(level) else {
            self.report_limit(place, "a value is built too deeply to follow");
            return None;
        };
        self.renew_steps();
        self.spend(1);
        let outer = std::mem::replace(&mut self.depth, depth);
        let result = work(self);
        self.depth = outer;
        Some(result)
    }

    /// Outside any run, each question has a budget of its own.
    fn renew_steps(&mut self) {
        if self.depth.is_top() && self.run.since == 0 {
            self.run.steps = 0;
        }
    }

    /// Counts work towards the limit of the current run.
    pub fn spend(&mut self, steps: usize) {
        self.run.steps = self.run.steps.saturating_add(steps as u32);
    }

    /// Whether the run may go on repeating and calling.
    fn has_steps(&mut self, place: Place) -> bool {
        let has_steps = self.run.steps < if self.run.is_rationed { FEW_STEPS } else { D::STEPS };
        if !has_steps {
            self.report_limit(self.outermost(place), "this code takes too many steps to follow");
        }
        has_steps
    }

    pub fn report_limit(&mut self, place: Place, message: &str) {
        // A prelude's file has no path.
        let paths = self.scripts.workspace.unwatched().paths();
        let Some(place) = self.sites_from(Some(place)).find(|it| it.file.index() < paths.len())
        else {
            return;
        };
        let path = &paths[place.file.index()];
        if self.diagnostics.last().is_none_or(|last| last.file != *path) {
            let line = self.scripts.get(place.file).map(|script| script.line(place.node));
            self.diagnostics.push(Diagnostic::unknown(path.clone(), line, message));
        }
    }
}
