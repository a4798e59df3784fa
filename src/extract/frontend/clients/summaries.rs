//! Runs each function once out of context, and decides from that which calls are worth following.
//!
//! Most functions do the same for every caller. Following only the others keeps the work linear.

use rustc_hash::FxHashMap;

use super::{frontend::Engine, libraries};
use crate::extract::{
    interpret::{Call, Code, Value},
    lang::{
        script::{FunctionId, Node, NodeId, Script},
        sfc,
    },
    workspace::FileId,
};

/// How many summaries may wait for one another. Beyond that, a call is simply followed.
const MAX_PENDING: usize = 24;

/// A function that makes no open request is followed, for its result or its effects, only if it is
/// tiny, or if it is small and the run has spare steps. Otherwise it gives its result out of context.
const TINY_STEPS: u32 = 30;
const SMALL_STEPS: u32 = 300;
const SPARE_STEPS: u32 = 5_000;
/// How deep calls into packages that have no client are followed.
const MAX_HELPER_DEPTH: usize = 4;

/// What the requests of a function leave to its callers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Leaves {
    #[default]
    Nothing,
    /// It calls something unknown, which a caller may make a client.
    Client,
    Parameters,
    /// The start of the path, or the method.
    Much,
}

#[derive(Clone, Default)]
struct Summary {
    /// With the functions inside it.
    leaves: Leaves,
    result: Value,
    steps: u32,
    /// `None` if it does not use `this`.
    this: Option<Value>,
}

#[derive(Default)]
pub(super) struct Summaries {
    /// `None` while the function runs.
    known: FxHashMap<Code, Option<Summary>>,
    pending: Vec<Leaves>,
    /// Start-up code is being run, whose every effect counts.
    pub is_starting: bool,
}

impl Summaries {
    pub fn note(&mut self, leaves: Leaves) {
        if let Some(current) = self.pending.last_mut() {
            *current = leaves.max(*current);
        }
    }

    pub fn forget(&mut self, file: FileId, script: &Script) {
        script.functions().for_each(|(function, _)| drop(self.known.remove(&(file, function))));
    }

    /// Forgets what was worked out before the frontend was set up.
    pub fn clear(&mut self) {
        self.known.clear();
    }
}

/// Runs the functions of a file that make calls and have not run.
pub(super) fn run_all(engine: &mut Engine, file: FileId, script: &Script) {
    for (function, code) in script.functions() {
        if code.parent == Some(FunctionId::MODULE) && makes_calls(script, function) {
            summary(engine, file, script, function);
        }
    }
}

/// A JSX element counts if it may be given a URL.
fn makes_calls(script: &Script, function: FunctionId) -> bool {
    let takes_url = |&prop: &NodeId| {
        script.key(prop).is_none_or(|key| matches!(key, "method" | "action") || sfc::names_url(key))
    };
    script[function].nodes().any(|node| match script[node] {
        Node::Element { tag, props, .. } if let Node::Object(props) = script[props] => {
            script.string(tag).is_none() && script[props].iter().any(takes_url)
        }
        other => matches!(other, Node::Call { .. } | Node::New { .. }),
    })
}

fn summary(
    engine: &mut Engine,
    file: FileId,
    script: &Script,
    function: FunctionId,
) -> Option<Summary> {
    let summaries = &mut engine.domain.summaries;
    if let Some(known) = summaries.known.get(&(file, function)) {
        return known.clone();
    }
    summaries.known.insert((file, function), None);
    summaries.pending.push(Leaves::Nothing);
    let (result, steps) = engine.measure_function(file, function, false);
    let mut leaves = engine.domain.summaries.pending.pop().unwrap_or_default();
    for inner in script.functions_in(function).filter(|&inner| makes_calls(script, inner)) {
        leaves =
            leaves.max(summary(engine, file, script, inner).map_or(Leaves::Much, |it| it.leaves));
    }
    let summary = Summary { leaves, result, steps, this: engine.used_this(file, function) };
    engine.domain.summaries.known.insert((file, function), Some(summary.clone()));
    Some(summary)
}

/// What the arguments of a call may add to what its function knows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gives {
    Nothing,
    Data,
    Word,
    /// A path, a client, or a request that is being built.
    Wiring,
}

fn gives(value: &Value, depth: u32) -> Gives {
    let each = value.alternatives().map(|value| match value {
        _ if value.has_slash() => Gives::Wiring,
        Value::String(_) | Value::Text(_) => Gives::Word,
        Value::External(external) if libraries::is_client(external) => Gives::Wiring,
        Value::Object(object) if object.prototype().is_some() && depth > 0 => Gives::Wiring,
        Value::Object(object) if depth > 0 => {
            let members = object.own_entries();
            members.iter().map(|(_, it)| gives(it, depth - 1)).fold(Gives::Data, Gives::max)
        }
        Value::Object(_) | Value::Module(_) | Value::External(_) | Value::Bool(_) => Gives::Data,
        _ => Gives::Nothing,
    });
    each.max().unwrap_or(Gives::Nothing)
}

/// The result of a call that need not be followed.
pub(super) fn shortcut(engine: &mut Engine, call: &Call) -> Option<Value> {
    let callee = call.callee.as_object()?;
    let is_open = callee.is_from_open_scope()?;
    let (file, function) = callee.function()?;
    let script = engine.scripts.get(file)?;
    if engine.domain.files.binary_search(&file).is_err() {
        // It cannot reach a client by itself, so only a small helper is worth following.
        let is_small = script[function].nodes().len() < SMALL_STEPS as usize;
        return (!is_small
            || engine.steps() >= SPARE_STEPS
            || engine.frames().len() > MAX_HELPER_DEPTH)
            .then_some(Value::Unknown);
    }

    let starts_up = engine.domain.summaries.is_starting
        && engine.is_lasting()
        && call.site.is_some_and(|site| !engine.scripts.is_component(site.file));
    let has_time = engine.steps() < SPARE_STEPS;
    let is_crowded = engine.domain.summaries.pending.len() >= MAX_PENDING;
    if call.is_new || (starts_up && has_time) || is_crowded {
        return None;
    }
    let Some(summary) = summary(engine, file, script, function) else {
        return (!has_time).then_some(Value::Unknown);
    };
    let given = || call.arguments.iter().map(|it| gives(it, 1)).max().unwrap_or(Gives::Nothing);
    let is_as_run =
        is_open && summary.this.as_ref().zip(call.this).is_none_or(|(own, this)| own.is_same(this));
    let matters = match summary.leaves {
        Leaves::Nothing => false,
        Leaves::Client => has_time && (given() == Gives::Wiring || !is_as_run),
        Leaves::Parameters => given() >= Gives::Word || !is_as_run,
        Leaves::Much => true,
    };
    if matters {
        return None;
    }
    let is_cheap = summary.steps < TINY_STEPS || (summary.steps < SMALL_STEPS && has_time);
    let is_being_built =
        summary.this.is_some() && call.this.is_some_and(|this| engine.is_fresh(this));
    let is_closure_at_work = !is_open && call.site.is_some() && given() >= Gives::Word;
    if is_cheap && (is_being_built || is_closure_at_work || given() == Gives::Wiring) {
        return None;
    }
    // Plain data is made anew for each caller, who may change it.
    let is_data =
        |it: &Value| it.as_object().is_some_and(|it| !it.is_function() && !it.has_methods());
    let takes_nothing = script[script[function].parameters].is_empty() && call.arguments.is_empty();
    if is_as_run && takes_nothing && !(is_cheap && summary.result.alternatives().any(is_data)) {
        return Some(summary.result);
    }
    let is_telling = |it: &Value| {
        it.is_text()
            || it.as_object().is_some()
            || it.as_external().is_some_and(libraries::is_client)
    };
    let is_blank = !summary.result.alternatives().any(is_telling);
    let adds_nothing =
        || is_as_run && is_blank && !call.arguments.is_empty() && given() == Gives::Nothing;
    let is_factory = || {
        has_time
            && given() == Gives::Wiring
            && !matches!(summary.result, Value::Unknown | Value::Undefined)
    };
    if call.is_used && ((is_cheap && !adds_nothing()) || is_factory()) {
        return None;
    }
    engine.run_callbacks(call);
    Some(if is_cheap { Value::Unknown } else { summary.result })
}
