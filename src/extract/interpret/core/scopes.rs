//! Variables: reading them, lazily where their declaration has not run, and binding patterns.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use super::{
    Context, Dialect, Domain, Evaluator, Step, Value,
    state::{Location, Slot},
};
use crate::extract::{
    lang::script::{Binding, BindingId, FunctionId, List, Node, NodeId, Origin, Script},
    workspace::FileId,
};

/// The variables of one activation of a function, those of its blocks included.
pub(super) struct Scope {
    pub file: FileId,
    pub function: FunctionId,
    pub parent: Option<Rc<Scope>>,
    pub slots: RefCell<Vec<Slot>>,
    pub born: u32,
    /// `None` until it is needed, when the caller gave none.
    pub this: RefCell<Option<Value>>,
    /// `None` out of context.
    pub arguments: Option<Box<[Value]>>,
    pub parent_class: Option<Rc<Value>>,
    /// Its function's statements are run, not just looked at for declarations.
    pub is_run: Cell<bool>,
    pub is_captured: Cell<bool>,
    /// It holds only the variables of one round of a loop. Its parent holds the others.
    pub is_round: bool,
}

impl Scope {
    pub fn new(file: FileId, script: &Script, function: FunctionId, born: u32) -> Self {
        Self {
            file,
            function,
            parent: None,
            slots: RefCell::new(vec![Slot::default(); script[function].slot_count()]),
            born,
            this: RefCell::new(None),
            arguments: None,
            parent_class: None,
            is_run: Cell::new(true),
            is_captured: Cell::new(false),
            is_round: false,
        }
    }

    /// Its variables are worked out again if a closure still reads them.
    pub fn clear(&self) {
        self.slots.borrow_mut().fill(Slot::default());
        self.is_run.set(false);
    }

    /// This scope and those around it.
    pub fn outwards(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Self>> {
        std::iter::successors(Some(self), |scope| scope.parent.as_ref())
    }
}

impl Context<'_> {
    pub fn file(&self) -> FileId {
        self.scope.file
    }

    /// What the enclosing function, arrows aside, was called with; `None` out of context.
    pub fn arguments(&self) -> Option<&[Value]> {
        self.method_scope().arguments.as_deref()
    }

    /// The scope that holds a variable. None holds an import or an ambient name.
    pub(super) fn scope_of(&self, binding: BindingId) -> Option<&Rc<Scope>> {
        let Binding { function, origin, slot, .. } = self.script[binding];
        if matches!(origin, Origin::Ambient | Origin::Import(_)) {
            return None;
        }
        let has_it =
            |scope: &Scope| !scope.is_round || scope.slots.borrow()[slot.index()].value.is_some();
        self.scope.outwards().find(|scope| scope.function == function && has_it(scope))
    }

    /// The scope that `this` and `arguments` belong to. A template has its own.
    pub(super) fn method_scope(&self) -> &Rc<Scope> {
        self.scope
            .outwards()
            .find(|scope| !scope.is_round && self.script.binds_this(scope.function))
            .unwrap_or(&self.scope)
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// The value of a variable, out of context.
    pub fn variable(&mut self, file: FileId, binding: BindingId) -> Value {
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        let scope = self.open_scope(file, script, script[binding].function);
        self.read(&Context { script, scope }, binding)
    }

    pub(super) fn open_scope(
        &mut self,
        file: FileId,
        script: &'p Script,
        of: FunctionId,
    ) -> Rc<Scope> {
        if let Some(scope) = self.file(file).open_scopes.get(&of) {
            return scope.clone();
        }
        if let Some(parent) = script[of].parent {
            let parent = self.open_scope(file, script, parent);
            return self.new_open_scope(file, script, of, Some(parent), false);
        }
        let scope =
            self.new_open_scope(file, script, of, None, D::runs_top_level(self.scripts, file));
        if scope.is_run.get() {
            D::loading(self, file);
            self.apart(|this| this.run_body(&Context { script, scope: scope.clone() }));
        }
        scope
    }

    pub(super) fn new_open_scope(
        &mut self,
        file: FileId,
        script: &Script,
        function: FunctionId,
        parent: Option<Rc<Scope>>,
        is_run: bool,
    ) -> Rc<Scope> {
        let scope = Rc::new(Scope {
            parent,
            is_run: is_run.into(),
            ..Scope::new(file, script, function, self.tick())
        });
        self.file(file).open_scopes.insert(function, scope.clone());
        scope
    }

    pub(super) fn capture(&mut self, scope: &Rc<Scope>) -> Rc<Scope> {
        if !scope.is_captured.replace(true) {
            let lasts = self.run.lasting || scope.born < self.run.since;
            let list = if lasts {
                &mut self.file(scope.file).captured
            } else {
                &mut self.captured_in_passing
            };
            list.push(Rc::downgrade(scope));
        }
        scope.clone()
    }

    pub(super) fn bind_parameters(&mut self, context: &Context<'p>) {
        let function = &context.script[context.scope.function];
        for (index, &parameter) in context.script[function.parameters].iter().enumerate() {
            let (target, value) =
                match (context.script[parameter], context.scope.arguments.as_deref()) {
                    (Node::Spread(rest), given) => {
                        let items = given.and_then(|given| given.get(index..)).unwrap_or_default();
                        (rest, self.array_at(None, items.to_vec(), given.is_none()))
                    }
                    (_, Some(given)) => {
                        (parameter, given.get(index).cloned().unwrap_or(Value::Undefined))
                    }
                    (_, None) => (
                        parameter,
                        D::argument(self, context.place(function.node), index).unwrap_or_default(),
                    ),
                };
            self.bind_pattern(context, target, value, true);
        }
    }

    pub(super) fn read(&mut self, context: &Context<'p>, id: BindingId) -> Value {
        let (script, binding) = (context.script, &context.script[id]);
        match binding.origin {
            Origin::Ambient => return self.global(context.scope.file, &script[binding.name]),
            Origin::Import(import) => return self.imported(context.scope.file, script, import),
            _ => {}
        }
        let Some(scope) = context.scope_of(id) else { return Value::Unknown };
        let mut slot = scope.slots.borrow()[binding.slot.index()].clone();
        if slot.value.is_none() {
            self.initialise(&Context { script, scope: scope.clone() }, id);
            slot = Slot { written: 0, ..scope.slots.borrow()[binding.slot.index()].clone() };
        }
        let value = slot.value.unwrap_or_default();
        if binding.reassigned && (slot.written < self.run.since || !scope.is_run.get()) {
            return self.with_variable_writes(scope, script, id, value);
        }
        value
    }

    /// Gives a variable its first value ahead of its declaration.
    fn initialise(&mut self, context: &Context<'p>, id: BindingId) {
        let binding = &context.script[id];
        // A value that depends on itself is unknown.
        context.scope.slots.borrow_mut()[binding.slot.index()].value = Some(Value::Unknown);
        let is_open = context.scope.arguments.is_none();
        match binding.origin {
            Origin::Function(function) => {
                let closure = self.closure(context, function, None);
                self.declare(context, id, closure);
            }
            Origin::Declared(node) if is_open => _ = self.apart(|this| this.exec(context, node)),
            Origin::Declared(node) => _ = self.exec(context, node),
            Origin::Given if !context.scope.is_run.get() => {
                self.apart(|this| this.bind_parameters(context))
            }
            _ => {}
        }
    }

    fn declare(&mut self, context: &Context<'p>, id: BindingId, value: Value) {
        let binding = &context.script[id];
        let Some(scope) = context.scope_of(id) else { return };
        let value = match value {
            Value::Unknown if binding.annotation.is_some() => {
                self.of_type(context, binding.annotation)
            }
            value => value,
        };
        let index = binding.slot.index();
        if binding.reassigned && scope.slots.borrow()[index].value.is_some() {
            return self.write(Location::Variable(scope.clone(), index), value);
        }
        if !binding.reassigned {
            self.declared_in_round(scope, index);
        }
        scope.slots.borrow_mut()[index] = Slot { value: Some(value), written: self.tick() };
    }

    /// Some value of a declared type: an instance, if the type is a class or comes from a package.
    fn of_type(&mut self, context: &Context<'p>, annotation: NodeId) -> Value {
        let Node::TypeName { name, .. } = context.script[annotation] else { return Value::Unknown };
        if !matches!(context.script[name], Node::Local(it) if context.script[it].origin != Origin::Ambient)
        {
            return Value::Unknown;
        }
        match self.eval(context, name) {
            Value::External(class) if class.package().is_some() => class.then(Step::Call {
                arguments: [].into(),
                site: context.place(name),
                is_new: false,
            }),
            class => self.open_instance(&class),
        }
    }

    /// Assigns to a variable, member or pattern.
    pub(super) fn bind_pattern(
        &mut self,
        context: &Context<'p>,
        target: NodeId,
        value: Value,
        declares: bool,
    ) {
        let script = context.script;
        match script[target] {
            Node::Local(binding) if declares => self.declare(context, binding, value),
            Node::Local(id) => {
                if let Some(scope) = context.scope_of(id) {
                    self.write(Location::Variable(scope.clone(), script[id].slot.index()), value);
                }
            }
            Node::Global(name) => {
                D::Dialect::assign_undeclared(self, &script[name], value, context.place(target))
            }
            Node::Member { object, name } => {
                let object = self.eval(context, object);
                *self.run.assignments.entry(script[name].into()).or_default() += 1;
                self.assign(&object, &script[name], value, context.place(target));
            }
            Node::Index { object, key } => {
                let (object, key) = (self.eval(context, object), self.eval(context, key));
                match key.as_key() {
                    Some(key) => self.assign(&object, &key, value, context.place(target)),
                    None => object.as_object().into_iter().for_each(|it| it.leave_open()),
                }
            }
            Node::Default { target, value: default } => {
                let value = self.each(&value.as_tested(), |this, value| match value {
                    Value::Undefined => this.eval(context, default),
                    Value::Unknown => unknown_or_default(this.eval(context, default)),
                    given => given.clone(),
                });
                self.bind_pattern(context, target, value, declares);
            }
            Node::Object(properties) => self.bind_object(context, properties, &value, declares),
            Node::Array(items) => self.bind_items(context, items, &value, declares),
            _ => {}
        }
    }

    fn bind_object(
        &mut self,
        context: &Context<'p>,
        properties: List,
        value: &Value,
        declares: bool,
    ) {
        let mut taken = Vec::new();
        for &property in &context.script[properties] {
            match context.script[property] {
                Node::Property { key, value: target, .. } => {
                    let key = self.eval(context, key);
                    let member = self.index(value, &key);
                    self.bind_pattern(context, target, member, declares);
                    taken.extend(key.as_key());
                }
                Node::Spread(target) => {
                    let rest = self.new_object(None, None);
                    self.copy_members_except(&rest, value, &taken);
                    self.bind_pattern(context, target, Value::Object(rest), declares);
                }
                _ => {}
            }
        }
    }

    fn bind_items(&mut self, context: &Context<'p>, targets: List, value: &Value, declares: bool) {
        for (index, &target) in context.script[targets].iter().enumerate() {
            let (target, item) = match context.script[target] {
                Node::Spread(rest) => {
                    let (items, open) = self.known_items(value);
                    (rest, self.array_at(None, items.into_iter().skip(index).collect(), open))
                }
                _ => (target, self.index(value, &Value::Number(index as i32))),
            };
            self.bind_pattern(context, target, item, declares);
        }
    }
}

/// What a parameter with a default is taken to be when its argument is not known.
fn unknown_or_default(default: Value) -> Value {
    match &default {
        text if text.is_text() => default.or_anything(),
        // A client or a service is there to be replaced in tests, and nowhere else.
        Value::External(_) => default,
        Value::Object(service) if service.is_function() || service.prototype.is_some() => default,
        _ => Value::Unknown,
    }
}
