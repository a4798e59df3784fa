//! What the template or view around a script writes to its state.

use super::{Domain, Evaluator, Object, Place, Value, object::Kind, state::any_written};
use crate::extract::lang::script::{Node, Script};

impl<'p, D: Domain> Evaluator<'p, D> {
    /// The `value` of a member, or what markup may have made of it. Text that the user may set to
    /// anything is unknown, as its first value would pass for the only one.
    pub(super) fn with_markup_writes(
        &mut self,
        object: &Object,
        name: &str,
        value: Value,
    ) -> Value {
        let Some(place) = object.place.filter(|_| value.alternatives().any(Value::is_text)) else {
            return value;
        };
        let Some(script) = self.scripts.get(place.file) else { return value };
        let writes = self.writes(place.file, script);
        if writes.in_markup.is_empty() {
            return value;
        }
        let label = self.label(script, place);
        let (owner, name) = match (&object.kind, label) {
            (Kind::Ref, Some(label)) => (None, label),
            // The instance of a component.
            _ if matches!(object.prototype, Some(Value::External(_))) => (None, name),
            _ => (label, name),
        };
        let mut values = vec![value];
        for write in writes.in_markup.get(name).into_iter().flatten() {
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
