//! Questions about the shape of code, which need no evaluation.

use crate::extract::lang::script::{BindingId, FunctionId, Node, NodeId, Origin, Script};

/// A call or a `new`.
#[derive(Clone, Copy)]
pub(super) struct CallSite<'s> {
    pub node: NodeId,
    pub callee: NodeId,
    /// As in [`called_name`], or empty.
    pub name: &'s str,
    pub arguments: &'s [NodeId],
    pub is_new: bool,
}

impl<'s> CallSite<'s> {
    pub fn at(script: &'s Script, node: NodeId) -> Option<Self> {
        let (Node::Call { callee, arguments } | Node::New { callee, arguments }) = script[node]
        else {
            return None;
        };
        let name = called_name(script, callee).unwrap_or_default();
        let is_new = matches!(script[node], Node::New { .. });
        Some(Self { node, callee, name, arguments: &script[arguments], is_new })
    }

    pub fn argument(&self, index: usize) -> NodeId {
        self.arguments.get(index).copied().unwrap_or(NodeId::NONE)
    }

    /// What the callee is a member of.
    pub fn receiver(&self, script: &Script) -> Option<NodeId> {
        match script[self.callee] {
            Node::Member { object, .. } => Some(object),
            _ => None,
        }
    }
}

pub(super) fn calls(script: &Script) -> impl Iterator<Item = CallSite<'_>> {
    script.nodes().filter_map(|(node, _)| CallSite::at(script, node))
}

/// The name of a member or identifier. A named import goes by the name that it is exported as.
pub(super) fn called_name(script: &Script, callee: NodeId) -> Option<&str> {
    if let Node::Local(binding) = script[callee]
        && let Origin::Import(import) = script[binding].origin
        && let Some(name) = import.name.filter(|&name| &script[name] != "default")
    {
        return Some(&script[name]);
    }
    name(script, callee)
}

/// The text of a key, or the name of an identifier or member.
pub(super) fn name(script: &Script, node: NodeId) -> Option<&str> {
    script.string(node).or_else(|| Some(&script[script.last_name(node)?]))
}

/// The key of a property.
pub(super) fn key(script: &Script, property: NodeId) -> Option<&str> {
    match script[property] {
        Node::Property { key, .. } => name(script, key),
        _ => None,
    }
}

/// Whether a node is an object literal with one of these keys.
pub(super) fn has_key(script: &Script, node: NodeId, keys: &[&str]) -> bool {
    let is_listed = |&member: &NodeId| key(script, member).is_some_and(|key| keys.contains(&key));
    matches!(script[node], Node::Object(members) if script[members].iter().any(is_listed))
}

pub(super) fn mentions(script: &Script, names: &[&str]) -> bool {
    script.names().any(|name| names.contains(&name))
}

/// The functions around a node, innermost first, the module's own code last.
pub(super) fn functions_around(script: &Script, node: NodeId) -> impl Iterator<Item = FunctionId> {
    std::iter::successors(Some(script.function_of(node)), |&function| script[function].parent)
}

/// The binding of an identifier that is a parameter, or is destructured from one.
pub(super) fn parameter(script: &Script, node: NodeId) -> Option<BindingId> {
    match script[node] {
        Node::Local(binding) if script[binding].origin == Origin::Given => Some(binding),
        _ => None,
    }
}

/// Whether an expression is `name` as a function is handed it: a parameter, or a member of a
/// context, as in `context.app.router` and `this.app.router`.
pub(super) fn is_handed(script: &Script, node: NodeId, wanted: &str) -> bool {
    let object = |&it: &NodeId| match script[it] {
        Node::Member { object, .. } => Some(object),
        _ => None,
    };
    let mut chain = std::iter::successors(Some(node), object);
    name(script, node) == Some(wanted)
        && (object(&node).is_some_and(|it| name(script, it) == Some("app"))
            || chain.any(|it| parameter(script, it).is_some()))
}

/// The first value that a file assigns to a target which `is_target` accepts.
pub(super) fn assigned(script: &Script, is_target: impl Fn(NodeId) -> bool) -> Option<NodeId> {
    script.nodes().find_map(|(_, node)| match node {
        Node::Assign { target, value } if is_target(target) => Some(value),
        _ => None,
    })
}

/// The pattern and the value of the declaration behind an identifier.
pub(super) fn declaration(script: &Script, node: NodeId) -> Option<(NodeId, NodeId)> {
    let Node::Local(binding) = script[node] else { return None };
    declaration_of(script, binding)
}

pub(super) fn declaration_of(script: &Script, binding: BindingId) -> Option<(NodeId, NodeId)> {
    let Origin::Declared(declaration) = script[binding].origin else { return None };
    let Node::Declare { target, value } = script[declaration] else { return None };
    Some((target, value))
}

/// The member that an identifier was destructured from, as `push` in `const { push: go } = router`.
pub(super) fn destructured_key(script: &Script, node: NodeId) -> Option<&str> {
    let Node::Object(members) = script[declaration(script, node)?.0] else { return None };
    let binds = |&&member: &&NodeId| match script[member] {
        Node::Property { value, .. } => script[value] == script[node],
        _ => false,
    };
    key(script, *script[members].iter().find(binds)?)
}
