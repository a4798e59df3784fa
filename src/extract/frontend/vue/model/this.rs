//! Which component or store code means by `this` and its aliases.

use super::definitions::{GROUPS, HOOKS, WRAPPERS};
use crate::extract::{
    interpret::{Domain, Evaluator, Place},
    lang::script::{CallSite, FunctionId, Node, NodeId, Script},
    workspace::FileId,
};

/// Where the component of an instance is defined.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    File(FileId),
    /// An object of options, a decorated class, or a call of `extend`.
    Options(Place),
}

/// The component that an expression is the instance of.
pub fn of_expression(
    evaluator: &mut Evaluator<impl Domain>,
    file: FileId,
    node: NodeId,
) -> Option<Owner> {
    let script = evaluator.scripts.get(file)?;
    match unaliased(script, node) {
        this if script[this] == Node::This => at(evaluator, file, this),
        _ => entered(evaluator, file, script, node),
    }
}

/// The component that `this` would be at a node.
fn at(evaluator: &mut Evaluator<impl Domain>, file: FileId, node: NodeId) -> Option<Owner> {
    let script = evaluator.scripts.get(file)?;
    of_function(evaluator, file, script.functions_around(node).find(|&it| script.binds_this(it))?)
}

/// The component that `this` is in a function.
pub fn of_function(
    evaluator: &mut Evaluator<impl Domain>,
    file: FileId,
    function: FunctionId,
) -> Option<Owner> {
    let script = evaluator.scripts.get(file)?;
    if script.template == Some(function) {
        return Some(Owner::File(file));
    }
    // Out through calls, to the member that the function is or the code that binds it.
    let (mut node, mut is_wrapped) = (script[function].node, false);
    loop {
        node = evaluator.parent(file, node)?;
        match (script[node], script.call(node)) {
            (_, Some(call)) if passes_this(script, &call) => break,
            (_, Some(call)) if is_wrapped && !is_wrapper(&call) => break,
            (_, Some(call)) => is_wrapped |= is_wrapper(&call),
            (Node::Member { name, .. }, _) if &script[name] == "bind" => {
                let call = script.call(evaluator.parent(file, node)?)?;
                return of_expression(evaluator, file, call.argument(0));
            }
            (Node::Property { .. } | Node::Array(_), _)
                if let Some(node) = options_around(evaluator, file, script, node) =>
            {
                return Some(Owner::Options(Place { file, node }));
            }
            _ if is_wrapped => break,
            _ => return None,
        }
    }
    at(evaluator, file, node)
}

/// The component that `vm` is in the `next(vm => …)` of its `beforeRouteEnter`.
fn entered(
    evaluator: &mut Evaluator<impl Domain>,
    file: FileId,
    script: &Script,
    vm: NodeId,
) -> Option<Owner> {
    let callback = &script[script[script.parameter(vm)?].function];
    let mut around = script.functions_around(callback.node);
    let guard = around.find(|&it| script.function_name(it) == Some("beforeRouteEnter"))?;
    let next = script.call(evaluator.parent(file, callback.node)?)?.callee;
    let is_first = script[*script[callback.parameters].first()?] == script[vm];
    if !is_first || script[script.parameter(next)?].function != guard {
        return None;
    }
    let member = evaluator.parent(file, script[guard].node)?;
    let node = options_around(evaluator, file, script, member)?;
    Some(Owner::Options(Place { file, node }))
}

/// The options or class that a member belongs to, directly or within `methods` and the like.
fn options_around(
    evaluator: &mut Evaluator<impl Domain>,
    file: FileId,
    script: &Script,
    member: NodeId,
) -> Option<NodeId> {
    let mut node = member;
    let mut holder = None;
    let options = loop {
        let parent = evaluator.parent(file, node)?;
        match script[parent] {
            Node::Class { .. } if holder.is_none() => {
                return (!script.attachments(parent).is_empty()).then_some(parent);
            }
            Node::Object(_) if holder.is_none() && is_options(script, parent) => {
                holder = Some(parent);
            }
            Node::Object(_)
                if node != member && script.key(node).is_some_and(|it| GROUPS.contains(&it)) =>
            {
                break parent;
            }
            Node::Object(_) => holder = holder.or(Some(NodeId::NONE)),
            Node::Property { .. } | Node::Array(_) => {}
            _ => {
                let is_direct = evaluator.parent(file, member) == Some(node);
                let is_exported = match script[parent] {
                    Node::Declare { target, .. } => script.identifier(target) == Some("default"),
                    _ => {
                        script.call(parent).is_some()
                            && script.function_of(node) == FunctionId::MODULE
                    }
                };
                let exported = (is_direct && is_exported && evaluator.scripts.is_component(file))
                    .then_some(node);
                break holder.filter(|it| it.is_some()).or(exported)?;
            }
        }
        node = parent;
    };
    let call = evaluator.parent(file, options).and_then(|it| script.call(it));
    Some(call.filter(|call| call.name == "extend").map_or(options, |call| call.node))
}

/// Whether a node is an object literal with a key that tells options from other objects.
fn is_options(script: &Script, node: NodeId) -> bool {
    let Node::Object(members) = script[node] else { return false };
    script[members].iter().any(|&member| match script[member] {
        Node::Property { key, value, .. } => script.string(key).is_some_and(|key| {
            let is_function = matches!(script[value], Node::Function(_));
            (GROUPS.contains(&key) && !is_function)
                || (HOOKS.contains(&key) && is_function)
                || matches!(key, "mixins" | "extends" | "props" | "inject")
        }),
        _ => false,
    })
}

fn is_wrapper(call: &CallSite) -> bool {
    WRAPPERS.contains(&call.name.trim_start_matches('_'))
}

/// What a variable is declared with, or else first assigned; any other expression itself.
fn unaliased(script: &Script, node: NodeId) -> NodeId {
    match script.declaration(node) {
        Some((target, _)) if script[target] != script[node] => node,
        Some((_, value)) if value.is_some() => value,
        Some(_) => script.assigned(|it| script[it] == script[node]).unwrap_or(node),
        None => node,
    }
}

/// Whether a call gives its callback the `this` of the code around it.
fn passes_this(script: &Script, call: &CallSite) -> bool {
    let is_this = |node| script[unaliased(script, node)] == Node::This;
    match call.name {
        "$on" | "$once" | "$nextTick" | "$watch" => call.receiver.is_some_and(is_this),
        "forEach" | "map" | "filter" | "find" | "some" | "every" => is_this(call.argument(1)),
        _ => false,
    }
}
