//! What else a use of a class uses: the methods that Laravel calls on it.

use super::members::{self, bases, class_of};
use crate::extract::{
    graph::{EdgeType, SymbolId, evaluator::Evaluator, value::Value},
    lang::summary::{Path, Reference},
};

const OF_REQUESTS: &str = "rules authorize messages attributes prepareForValidation \
    passedValidation failedValidation failedAuthorization validationData withValidator after";
const OF_HANDLERS: &str = "handle __invoke failed";

/// How the name of one of Laravel's bases ends, and the members that it reads of what has that base.
const HOOKS: [(&str, &str); 15] = [
    ("\\FormRequest", OF_REQUESTS),
    ("Resource", "toArray toAttributes toRelationships with withResponse"),
    ("\\ResourceCollection", "toArray with withResponse $collects"),
    ("Rule", "validate passes message __invoke"),
    ("\\Mailable", "build envelope content attachments headers"),
    ("\\Notification", "via toMail toArray toDatabase toBroadcast shouldSend"),
    ("\\ShouldQueue", OF_HANDLERS),
    ("\\Bus\\Dispatchable", OF_HANDLERS),
    ("\\Queue\\Queueable", OF_HANDLERS),
    ("\\Console\\Command", OF_HANDLERS),
    ("\\ShouldBroadcast", "broadcastOn broadcastAs broadcastWith broadcastWhen"),
    ("\\CastsAttributes", "get set"),
    ("\\Eloquent\\Scope", "apply"),
    ("\\Seeder", "run"),
    ("\\Component", "mount render"),
];

/// The symbols that a site uses besides `value`, which is what its name leads to.
pub fn also_used(evaluator: &mut Evaluator, reference: Reference, value: Value) -> Vec<SymbolId> {
    let Some(summary) = evaluator.index.summary(evaluator.file) else { return Vec::new() };
    let Path::Member(of, _) = summary.path(reference.path) else {
        let class = value.symbol().and_then(|_| class_of(evaluator, value));
        return class.map_or(Vec::new(), |class| hooks(evaluator, class, reference.edge_type));
    };
    let named = matches!(summary.path(of), Path::Global(_)).then(|| evaluator.start(of));
    let Some(class) = named.and_then(|named| class_of(evaluator, named)) else { return Vec::new() };
    let mut used = Vec::new();
    // `Loan::find()` names its class, wherever the member comes from.
    if value.symbol().is_none_or(|member| evaluator.index.symbol(member).parent != Some(class)) {
        used.push(class);
    }
    // `make`, `collection` and `dispatch` are the framework's ways to construct it.
    if value == Value::Unknown && reference.edge_type == EdgeType::Call {
        used.extend(hooks(evaluator, class, EdgeType::Instantiation));
    }
    used
}

fn hooks(evaluator: &mut Evaluator, class: SymbolId, edge_type: EdgeType) -> Vec<SymbolId> {
    if matches!(edge_type, EdgeType::Extends | EdgeType::Implements | EdgeType::ReturnType) {
        return Vec::new();
    }
    let bases = bases(evaluator, class).map(|it| it.1);
    let bases =
        bases.filter(|name| name.starts_with("Illuminate\\") || name.starts_with("Livewire\\"));
    let mut rows =
        bases.filter_map(|name| Some(HOOKS.iter().find(|(end, _)| name.ends_with(end))?.1));
    let lists: Vec<&str> = match edge_type {
        // The container validates a request as it passes it.
        EdgeType::ParamType => rows.find(|&names| names == OF_REQUESTS).into_iter().collect(),
        EdgeType::Notify => vec![OF_HANDLERS],
        EdgeType::Dispatch => rows.chain(["handle"]).collect(),
        EdgeType::Instantiation | EdgeType::Reference => rows.collect(),
        _ => Vec::new(),
    };
    let names = lists.into_iter().flat_map(|names| names.split(' '));
    let owner = Value::Symbol(class);
    let found = names.filter_map(|name| match name.starts_with('$') {
        true => evaluator.member(owner, name).symbol(),
        false => members::method(evaluator, owner, name).symbol(),
    });
    found.collect()
}
