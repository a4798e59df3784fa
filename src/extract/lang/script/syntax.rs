//! Questions about the shape of code, which need no evaluation.

use super::{BindingId, FunctionId, Name, Node, NodeId, Origin, Script};

/// A call or a `new`.
#[derive(Clone, Copy)]
pub struct CallSite<'s> {
    pub node: NodeId,
    pub callee: NodeId,
    /// What the callee is a member of.
    pub receiver: Option<NodeId>,
    /// As in [`Script::called_name`], or empty.
    pub name: &'s str,
    pub arguments: &'s [NodeId],
    pub is_new: bool,
}

impl CallSite<'_> {
    pub fn argument(&self, index: usize) -> NodeId {
        self.arguments.get(index).copied().unwrap_or(NodeId::NONE)
    }
}

impl Script {
    pub fn call(&self, node: NodeId) -> Option<CallSite<'_>> {
        let (Node::Call { callee, arguments } | Node::New { callee, arguments }) = self[node]
        else {
            return None;
        };
        Some(CallSite {
            node,
            callee,
            receiver: self.object_of(callee),
            name: self.called_name(callee).unwrap_or_default(),
            arguments: &self[arguments],
            is_new: matches!(self[node], Node::New { .. }),
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = CallSite<'_>> {
        self.nodes().filter_map(|(node, _)| self.call(node))
    }

    /// The text of a string literal or of a plain property key.
    pub fn string(&self, node: NodeId) -> Option<&str> {
        match self[node] {
            Node::String(name) => Some(&self[name]),
            _ => None,
        }
    }

    pub(super) fn last_name(&self, node: NodeId) -> Option<Name> {
        match self[node] {
            Node::Local(binding) => Some(self[binding].name),
            Node::Global(name) | Node::Member { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The name of a variable, or the last name of a member chain.
    pub fn identifier(&self, node: NodeId) -> Option<&str> {
        Some(&self[self.last_name(node)?])
    }

    /// The text of a [`Self::string`], or else an [`Self::identifier`].
    pub fn word(&self, node: NodeId) -> Option<&str> {
        self.string(node).or_else(|| self.identifier(node))
    }

    /// As [`Self::word`], but a named import goes by the name that it is exported as.
    pub fn called_name(&self, callee: NodeId) -> Option<&str> {
        if let Node::Local(binding) = self[callee]
            && let Origin::Import(import) = self[binding].origin
            && let Some(name) = import.name.filter(|&name| &self[name] != "default")
        {
            return Some(&self[name]);
        }
        self.word(callee)
    }

    pub fn function_name(&self, function: FunctionId) -> Option<&str> {
        Some(&self[self[function].name?])
    }

    /// What a member is read from.
    pub fn object_of(&self, member: NodeId) -> Option<NodeId> {
        match self[member] {
            Node::Member { object, .. } => Some(object),
            _ => None,
        }
    }

    /// The key of a property.
    pub fn key(&self, property: NodeId) -> Option<&str> {
        match self[property] {
            Node::Property { key, .. } => self.word(key),
            _ => None,
        }
    }

    /// Whether a node is an object literal or pattern with one of these keys.
    pub fn has_key(&self, node: NodeId, keys: &[&str]) -> bool {
        let is_listed = |&member: &NodeId| self.key(member).is_some_and(|key| keys.contains(&key));
        matches!(self[node], Node::Object(members) if self[members].iter().any(is_listed))
    }

    /// Whether any identifier, member name or string of the file is one of these.
    pub fn mentions(&self, names: &[&str]) -> bool {
        self.names().any(|name| names.contains(&name))
    }

    /// Whether the file has an `import` or an `export`.
    pub fn is_module(&self) -> bool {
        !self.imports.is_empty() || !self.exports.is_empty()
    }

    pub fn is_in_template(&self, node: NodeId) -> bool {
        self.template.is_some_and(|it| (self[it].first_node..self[it].node).contains(&node))
    }

    /// Whether a function has a `this` of its own. A template has.
    pub fn binds_this(&self, function: FunctionId) -> bool {
        !self[function].is_arrow || self.template == Some(function)
    }

    /// The functions around a node, innermost first, the module's own code last.
    pub fn functions_around(&self, node: NodeId) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(Some(self.function_of(node)), |&function| self[function].parent)
    }

    /// The binding of an identifier that is a parameter, or is destructured from one.
    pub fn parameter(&self, node: NodeId) -> Option<BindingId> {
        match self[node] {
            Node::Local(binding) if self[binding].origin == Origin::Given => Some(binding),
            _ => None,
        }
    }

    /// Whether an expression is `wanted` as a function is handed it: a parameter, or a member of a
    /// context, as in `context.app.router` and `this.app.router`.
    pub fn is_handed(&self, node: NodeId, wanted: &str) -> bool {
        let mut chain = std::iter::successors(Some(node), |&it| self.object_of(it));
        self.word(node) == Some(wanted)
            && (self.object_of(node).is_some_and(|it| self.word(it) == Some("app"))
                || chain.any(|it| self.parameter(it).is_some()))
    }

    /// The first value that the file assigns to a target which `is_target` accepts.
    pub fn assigned(&self, is_target: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        self.nodes().find_map(|(_, node)| match node {
            Node::Assign { target, value } if is_target(target) => Some(value),
            _ => None,
        })
    }

    /// The pattern and the value of the declaration behind an identifier.
    pub fn declaration(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        let Node::Local(binding) = self[node] else { return None };
        self.declaration_of(binding)
    }

    pub fn declaration_of(&self, binding: BindingId) -> Option<(NodeId, NodeId)> {
        let Origin::Declared(declaration) = self[binding].origin else { return None };
        let Node::Declare { target, value } = self[declaration] else { return None };
        Some((target, value))
    }

    /// The member that an identifier was destructured from, as `push` in `const { push: go } = router`.
    pub fn destructured_key(&self, node: NodeId) -> Option<&str> {
        let Node::Object(members) = self[self.declaration(node)?.0] else { return None };
        let binds = |&&member: &&NodeId| match self[member] {
            Node::Property { value, .. } => self[value] == self[node],
            _ => false,
        };
        self.key(*self[members].iter().find(binds)?)
    }
}
