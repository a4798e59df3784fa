//! The members of a component's instance that code names, through `this` or in a template.

use super::{
    Vue,
    model::{
        Layers,
        this::{self, Owner},
    },
};
use crate::extract::{
    interpret::Value,
    lang::script::{Node, NodeId},
    workspace::FileId,
};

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
            Node::Member { object, .. } => self.instance(file, object)?,
            _ if script.is_in_template(node) && self.scripts.reads_instance(file, node) => {
                self.layers(Owner::File(file))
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
    pub(super) fn instance(&mut self, file: FileId, node: NodeId) -> Option<Layers> {
        this::of_expression(&mut self.evaluator, file, node).map(|owner| self.layers(owner))
    }
}
