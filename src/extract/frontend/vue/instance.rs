//! Where code means a component's instance: `this`, its aliases, and the names in a template.

use super::{Vue, definitions::GROUPS, framework::WRAPPERS, options::Layers};
use crate::extract::{
    interpret::{Place, Value},
    lang::script::{CallSite, FunctionId, Node, NodeId, Script},
    workspace::FileId,
};

/// Options that tell a component from any other object.
const SIGNS: [&str; 6] = ["methods", "computed", "mixins", "extends", "mounted", "created"];

impl<'p> Vue<'p> {
    /// The component and the member that `this.name`, or a name in a template, refers to.
    pub(super) fn instance_member(
        &mut self,
        file: FileId,
        node: NodeId,
    ) -> Option<(Layers, &'p str)> {
        let script = self.scripts.get(file)?;
        let name = script.identifier(node)?;
        let layers = match script[node] {
            Node::Member { object, .. } => self.instance(file, script, object)?,
            _ if script.is_in_template(node) && self.scripts.reads_instance(file, node) => {
                self.file_layers(file)
            }
            _ => return None,
        };
        Some((layers, name))
    }

    /// The value of an expression that may start at a field of the instance.
    pub(super) fn value(&mut self, file: FileId, node: NodeId) -> Value {
        if let Some((layers, name)) = self.instance_member(file, node)
            && let Some(field) = self.field(&layers, name)
        {
            return field;
        }
        match self.scripts.get(file).map(|script| (script, script[node])) {
            Some((script, Node::Member { object, name })) => {
                let object = self.value(file, object);
                self.evaluator.member(&object, &script[name])
            }
            _ => self.evaluator.evaluate(file, node),
        }
    }

    /// The component that an expression is the instance of.
    pub(super) fn instance(
        &mut self,
        file: FileId,
        script: &Script,
        node: NodeId,
    ) -> Option<Layers> {
        let mut this = unaliased(script, node);
        if script[this] != Node::This {
            return self.entered_instance(file, script, node);
        }
        loop {
            let function = script.functions_around(this).find(|&it| script.binds_this(it))?;
            if script.template == Some(function) {
                return Some(self.file_layers(file));
            }
            // Out through wrappers, to the member that the function is or the code that binds it.
            let (mut inner, mut is_wrapped) = (script[function].node, false);
            this = loop {
                let outer = self.evaluator.parent(file, inner)?;
                match script.call(outer) {
                    Some(call) if WRAPPERS.contains(&call.name.trim_start_matches('_')) => {
                        (inner, is_wrapped) = (outer, true);
                    }
                    Some(call) if passes_this(script, &call) => break outer,
                    _ => match script[outer] {
                        Node::Member { name, .. } if &script[name] == "bind" => {
                            let call = script.call(self.evaluator.parent(file, outer)?)?;
                            return self.instance(file, script, call.argument(0));
                        }
                        Node::Property { .. } | Node::Array(_) => {
                            let holder = self.options_around(file, script, outer);
                            if holder.is_some() || !is_wrapped {
                                return Some(self.layers_at(Place { file, node: holder? }));
                            }
                            break outer;
                        }
                        _ if is_wrapped => break outer,
                        _ => return None,
                    },
                }
            };
        }
    }

    /// The component that `vm` is in the `next(vm => …)` of its `beforeRouteEnter`.
    fn entered_instance(&mut self, file: FileId, script: &Script, vm: NodeId) -> Option<Layers> {
        let callback = &script[script[script.parameter(vm)?].function];
        let is_first = script[*script[callback.parameters].first()?] == script[vm];
        let call = script.call(self.evaluator.parent(file, callback.node)?)?;
        let guard = &script[script[script.parameter(call.callee)?].function];
        let member = self.evaluator.parent(file, guard.node)?;
        if !is_first || script.key(member) != Some("beforeRouteEnter") {
            return None;
        }
        let node = self.options_around(file, script, member)?;
        Some(self.layers_at(Place { file, node }))
    }

    /// The options or class that a member belongs to, directly or within `methods` and the like.
    fn options_around(&mut self, file: FileId, script: &Script, member: NodeId) -> Option<NodeId> {
        let mut node = member;
        let mut holder = None;
        let options = loop {
            let parent = self.evaluator.parent(file, node)?;
            match script[parent] {
                Node::Class { .. } if holder.is_none() => {
                    return (!script.attachments(parent).is_empty()).then_some(parent);
                }
                Node::Object(_) if holder.is_none() && script.has_key(parent, &SIGNS) => {
                    holder = Some(parent);
                }
                Node::Object(_)
                    if node != member
                        && script.key(node).is_some_and(|it| GROUPS.contains(&it)) =>
                {
                    break parent;
                }
                Node::Object(_) => holder = holder.or(Some(NodeId::NONE)),
                Node::Property { .. } | Node::Array(_) => {}
                _ => {
                    let is_direct = self.evaluator.parent(file, member) == Some(node);
                    let is_whole_file = is_direct && script.function_of(node) == FunctionId::MODULE;
                    let exported =
                        (is_whole_file && self.scripts.component(file).is_some()).then_some(node);
                    break holder.filter(|it| it.is_some()).or(exported)?;
                }
            }
            node = parent;
        };
        let call = self.evaluator.parent(file, options).and_then(|it| script.call(it));
        Some(call.filter(|call| call.name == "extend").map_or(options, |call| call.node))
    }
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
