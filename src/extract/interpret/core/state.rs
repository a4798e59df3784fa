//! Writes: undoing those of a branch or a run, and allowing for those that other code may have made.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Dialect, Domain, Evaluator, Object, Value, scopes::Scope};
use crate::extract::{
    lang::script::{BindingId, FunctionId, Node, NodeId, Origin, Script},
    workspace::FileId,
};

/// A variable or member with more assignments in one file is unknown.
const MAX_WRITES: usize = 64;

/// The content of a variable or member.
#[derive(Clone, Default)]
pub(super) struct Slot {
    pub value: Option<Value>,
    pub written: u32,
}

#[derive(Clone)]
pub(super) enum Location {
    Variable(Rc<Scope>, usize),
    /// By its index among the object's properties.
    Member(Rc<Object>, usize),
}

impl Location {
    pub fn key(&self) -> (usize, usize) {
        match self {
            Self::Variable(scope, index) => (Rc::as_ptr(scope).addr(), *index),
            Self::Member(object, index) => (Rc::as_ptr(object).addr(), *index),
        }
    }

    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Variable(scope, index) => scope.slots.borrow()[*index].value.clone(),
            Self::Member(object, index) => {
                object.properties.borrow().entries()[*index].1.value.clone()
            }
        }
    }

    pub fn is_variable_of(&self, scope: &Rc<Scope>) -> bool {
        matches!(self, Self::Variable(own, _) if Rc::ptr_eq(own, scope))
    }

    fn replace(&self, slot: Slot) -> Slot {
        match self {
            Self::Variable(scope, at) => {
                std::mem::replace(&mut scope.slots.borrow_mut()[*at], slot)
            }
            Self::Member(object, at) => {
                std::mem::replace(object.properties.borrow_mut().slot_mut(*at), slot)
            }
        }
    }

    fn born(&self) -> u32 {
        match self {
            Self::Variable(scope, _) => scope.born,
            Self::Member(object, _) => object.born,
        }
    }
}

#[derive(Default)]
pub(super) struct Journal {
    /// Writes to what was born before this time are recorded.
    pub barrier: u32,
    pub entries: Vec<(Location, Slot)>,
}

impl Journal {
    pub fn new(barrier: u32) -> Self {
        Self { barrier, entries: Vec::new() }
    }
}

/// The assignments of one file.
#[derive(Default)]
pub(super) struct Writes {
    variables: FxHashMap<BindingId, Vec<Write>>,
    members: FxHashMap<Box<str>, Vec<Write>>,
}

#[derive(Clone, Copy)]
pub struct Write {
    function: FunctionId,
    /// What the member belongs to.
    pub object: NodeId,
    /// `None` in a destructuring assignment.
    pub value: Option<NodeId>,
}

impl Writes {
    fn new<D: Domain>(script: &Script) -> Self {
        let mut writes = Self::default();
        for (id, node) in script.nodes() {
            if let Node::Assign { target, value } = node {
                writes.add::<D>(script, script.function_of(id), target, Some(value));
            }
        }
        writes
    }

    fn add<D: Domain>(
        &mut self,
        script: &Script,
        function: FunctionId,
        target: NodeId,
        value: Option<NodeId>,
    ) {
        match script[target] {
            Node::Local(binding) => {
                let write = Write { function, object: NodeId::NONE, value };
                self.variables.entry(binding).or_default().push(write);
            }
            // What the top level and constructors write is already there.
            Node::Member { object, name }
                if function != FunctionId::MODULE
                    && !D::Dialect::is_constructor(script, function) =>
            {
                let write = Write { function, object, value };
                self.members.entry(script[name].into()).or_default().push(write);
            }
            Node::Array(_) | Node::Object(_) | Node::Property { .. } | Node::Default { .. } => {
                script.each_child(target, |child| self.add::<D>(script, function, child, None));
            }
            _ => {}
        }
    }
}

/// One of the values that are written to a place. A blank is a placeholder for an unknown one.
pub fn any_written(mut values: Vec<Value>) -> Value {
    if values.iter().any(|value| value.as_str().is_none() && !value.is_nullish()) {
        values.retain(|value| value.as_str() != Some(""));
    }
    Value::any_of(values)
}

impl<D: Domain> Evaluator<'_, D> {
    pub(super) fn write(&mut self, location: Location, value: Value) {
        let old = location.replace(Slot { value: Some(value), written: self.tick() });
        if location.born() < self.run.journal.barrier {
            self.run.journal.entries.push((location, old));
        }
    }

    /// Undoes the writes after the first `mark`, and returns them, the latest first.
    pub(super) fn rewind(&mut self, mark: usize) -> Vec<(Location, Value)> {
        let undone = self.run.journal.entries.drain(mark..).rev();
        undone
            .map(|(location, old)| {
                let new = location.replace(old).value.unwrap_or(Value::Undefined);
                (location, new)
            })
            .collect()
    }

    /// The assignments of a file's functions to any member of that name.
    pub fn writes_to(&mut self, file: FileId, name: &str) -> Vec<Write> {
        let writes = self.scripts.get(file).map(|script| self.writes(file, script));
        writes.and_then(|writes| writes.members.get(name).cloned()).unwrap_or_default()
    }

    fn writes(&mut self, file: FileId, script: &Script) -> Rc<Writes> {
        self.file(file).writes.get_or_insert_with(|| Rc::new(Writes::new::<D>(script))).clone()
    }

    /// Whether a function is exported under a name that no script uses, so that it never runs.
    fn is_unused(&mut self, file: FileId, function: FunctionId) -> bool {
        let scripts = self.scripts;
        let Some((script, name)) =
            scripts.get(file).and_then(|it| Some((it, it.function_name(function)?)))
        else {
            return false;
        };
        let Some(binding) =
            script.export(name).filter(|&it| script[it].origin == Origin::Function(function))
        else {
            return false;
        };
        *self.file(file).unused.entry(function).or_insert_with(|| {
            !script.nodes().any(|(_, node)| node == Node::Local(binding))
                && !scripts.iter().any(|(other, script)| other != file && script.mentions(&[name]))
        })
    }

    fn written_by(&mut self, file: FileId, write: Write) -> Value {
        write.value.map_or(Value::Unknown, |value| self.evaluate(file, value))
    }

    /// `value`, or what assignments to the variable may have made of it. Those of a scope's own
    /// function count only if it did not run.
    pub(super) fn with_variable_writes(
        &mut self,
        scope: &Scope,
        script: &Script,
        binding: BindingId,
        value: Value,
    ) -> Value {
        let writes = self.writes(scope.file, script);
        let writes = writes.variables.get(&binding).map_or(&[][..], Vec::as_slice);
        if writes.len() > MAX_WRITES {
            return Value::Unknown;
        }
        let mut values = vec![value];
        for &write in
            writes.iter().filter(|it| it.function != scope.function || !scope.is_run.get())
        {
            values.push(self.written_by(scope.file, write));
        }
        any_written(values)
    }

    /// What the assignments near an object's declaration may have put in one of its members.
    pub(super) fn member_writes(&mut self, object: &Rc<Object>, name: &str) -> Vec<Value> {
        let mut values = Vec::new();
        let mut previous = None;
        for file in object.lineage().filter_map(|link| Some(link.place?.file)) {
            if previous.replace(file) == Some(file) {
                continue;
            }
            let writes = self.writes_to(file, name);
            if writes.len() > MAX_WRITES {
                values.push(Value::Unknown);
                continue;
            }
            for write in writes {
                let written = self.evaluate(file, write.object);
                let is_kin = |other: &Value| {
                    other.place().is_some()
                        && object.lineage().any(|link| link.place == other.place())
                };
                if written.alternatives().any(is_kin) && !self.is_unused(file, write.function) {
                    values.push(self.written_by(file, write));
                }
            }
        }
        values
    }
}
