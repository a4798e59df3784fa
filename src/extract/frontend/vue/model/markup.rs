//! What the template or view around a script reads of its state, and writes to it.

use crate::extract::{
    frontend::reactive::REF,
    interpret::{Context, Dialect, Domain, Evaluator, Object, Place, Value, any_written},
    lang::{
        script::{Node, NodeId, Script},
        sfc::MARKUP,
    },
};

impl<'p, D: Domain> Evaluator<'p, D> {
    /// In a template, a name may be a member of the component, and a ref stands for its value.
    pub fn read_in_template(&mut self, context: &Context<'p>, node: NodeId) -> Value {
        let value = if self.scripts.reads_instance(context.file(), node) {
            let name = context.script.identifier(node).unwrap_or_default();
            let component = self.this(context);
            match self.member(&component, name) {
                Value::Unknown | Value::Undefined => {
                    D::Dialect::read_undeclared(self, context, name)
                }
                member => return member,
            }
        } else {
            self.identifier(context, node)
        };
        self.unref(&value)
    }

    /// The `value` of a member, or what markup may have made of it. Text that the user may set to
    /// anything is unknown, as its first value would pass for the only one.
    pub fn with_markup_writes(&mut self, object: &Object, name: &str, value: Value) -> Value {
        let Some(place) = object.place.filter(|_| value.alternatives().any(Value::is_text)) else {
            return value;
        };
        let Some(script) = self.scripts.get(place.file) else { return value };
        if script.template.is_none() && !self.scripts.is_page(place.file) {
            return value;
        }
        let is_ref = object.native(REF).is_some();
        let name = is_ref.then(|| self.label(script, place)).flatten().unwrap_or(name);
        let mut writes = self.writes_to(place.file, name);
        writes.retain(|it| {
            script.identifier(script.object_of(it.object).unwrap_or(it.object)) == Some(MARKUP)
        });
        // The instance of a component inherits from Vue, and markup names its members with no owner.
        let has_owner = !writes.is_empty()
            && !is_ref
            && !matches!(object.prototype(), Some(Value::External(_)));
        let owner = has_owner.then(|| self.label(script, place)).flatten();
        let mut values = vec![value];
        for write in writes {
            let holder = script.object_of(write.object).and(script.identifier(write.object));
            match write.value.filter(|&it| !matches!(script[it], Node::Global(_))) {
                _ if holder != owner => {}
                Some(text) => values.push(self.evaluate(place.file, text)),
                None => return Value::Unknown,
            }
        }
        if values.len() == 1 { values.swap_remove(0) } else { any_written(values) }
    }

    /// The variable or key that an object is declared under, through calls such as `reactive(…)`.
    fn label(&mut self, script: &'p Script, Place { file, mut node }: Place) -> Option<&'p str> {
        loop {
            node = self.parent(file, node)?;
            match script[node] {
                Node::Call { .. } => {}
                Node::Declare { target, .. } => return script.identifier(target),
                _ => return script.key(node),
            }
        }
    }
}
