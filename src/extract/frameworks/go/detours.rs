//! Which calls of the tree's own functions are followed. Most of a program has nothing to do with its
//! routes, and what is not followed is not parsed.

use super::{Engine, handlers::Wrappers, router::Handle};
use crate::extract::interpret::{
    Call, Code, Value,
    go::{structs, types},
};

/// After this many steps of a run, only a function that is given a router is followed in full.
const MAX_SEARCH_STEPS: u32 = 300_000;
/// How many calls deep a detour goes, and how many steps it takes.
const MAX_DEPTH: usize = 3;
const MAX_STEPS: u32 = 10_000;
/// The starts of the names of functions that are called to fill a configuration or a registry.
const FILLERS: [&str; 10] =
    ["load", "read", "parse", "init", "set", "add", "register", "append", "apply", "default"];

/// Calls that cannot reach a registration, but may give a path, a setting or a handler.
#[derive(Clone, Copy, Default)]
pub(super) struct Detour {
    depth: usize,
    first_step: u32,
}

pub(super) fn call(go: &mut Engine, function: Code, call: &Call) -> Value {
    let is_given_router =
        call.arguments.iter().any(|it| it.alternatives().any(|it| Handle::of(it).is_some()));
    let is_on_course = is_given_router
        || (go.steps() < MAX_SEARCH_STEPS
            && go.domain.leads_to_routes(go.scripts.workspace, function.0));
    let outer = go.domain.detour;
    let first_step = if outer.depth == 0 { go.steps() } else { outer.first_step };
    let is_near = outer.depth < MAX_DEPTH && go.steps().saturating_sub(first_step) < MAX_STEPS;
    if !(is_on_course || (is_near && may_matter(go, function, call))) {
        if types::writes_fields(go, function) {
            let filled = call.arguments.iter().filter(|it| structs::is_struct(it));
            filled.filter_map(Value::as_object).for_each(|it| it.leave_open());
        }
        return types::returned(go, function, &Value::Unknown);
    }
    go.domain.entered.insert(function);
    go.domain.detour = if is_on_course {
        Detour::default()
    } else {
        Detour { depth: outer.depth + 1, first_step }
    };
    let result = go.perform(call);
    go.domain.detour = outer;
    if !call.is_used {
        return result;
    }
    Wrappers::note(go, call, &result);
    types::returned(go, function, &result)
}

/// Whether the name and the signature of a function promise more than its types alone tell.
fn may_matter(go: &Engine, function: Code, call: &Call) -> bool {
    let Some(name) = go.scripts.function_name(function) else {
        return true;
    };
    let (name, is_method) = name.split_once('.').map_or((name, false), |it| (it.1, true));
    let is_on_unknown = is_method && call.argument(0).as_object().is_none_or(|it| it.is_open());
    let result = types::signature(go, function)[1].first().map(|&it| types::written_name(go, it));
    match result.filter(|&it| call.is_used && it != Some("error")) {
        Some(Some(name)) => {
            !is_on_unknown || name == "string" || name.contains("Handler") || name.contains("Route")
        }
        Some(None) => true,
        None => {
            let name = name.trim_start_matches("Must").to_lowercase();
            call.arguments.iter().any(Value::is_function)
                || (!is_on_unknown && FILLERS.iter().any(|it| name.starts_with(it)))
        }
    }
}
