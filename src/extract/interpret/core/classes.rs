//! Classes, instances, and what `this` is in a function that runs out of context.

use std::rc::Rc;

use super::{Call, Context, Dialect, Domain, Evaluator, Object, Place, Value, object::Kind};
use crate::extract::{
    lang::script::{FunctionId, List, Node, NodeId, PropertyKind},
    workspace::FileId,
};

impl<'p, D: Domain> Evaluator<'p, D> {
    pub(super) fn class(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        parent: NodeId,
        members: List,
    ) -> Value {
        let (script, place) = (context.script, Some(context.place(node)));
        let parent = parent.is_some().then(|| self.eval(context, parent));
        let inherited = parent.as_ref().map(|parent| self.member(parent, "prototype"));
        let prototype = self.new_object(place, inherited);
        let scope = self.capture(&context.scope);
        let class = self.allocate(Kind::Class(scope), place, parent.clone());
        let value = Value::Object(class.clone());
        class.define("prototype", Value::Object(prototype.clone()));
        self.remember(context, node, &value);
        for &member in &script[members] {
            let Node::Property { key, value: code, kind, is_static } = script[member] else {
                continue;
            };
            let Node::Function(function) = script[code] else { continue };
            if kind == PropertyKind::Field && !is_static {
                continue;
            }
            let (key, mut member) =
                (self.eval(context, key), self.closure(context, function, parent.clone()));
            if kind == PropertyKind::Field {
                // Deferred, as it may name the class, which is not bound yet.
                member = self.deferred(member);
            }
            self.define_member(if is_static { &class } else { &prototype }, &key, member, kind);
        }
        value
    }

    pub(super) fn construct(&mut self, call: &Call) -> Value {
        let prototype = self.member(call.callee, "prototype");
        let instance = self.new_object(call.callee.place(), Some(prototype));
        let this = Value::Object(instance.clone());
        instance.define("constructor", call.callee.clone());
        let returned = self.initialise_instance(&Call { this: Some(&this), ..*call });
        if returned.as_object().is_some() || returned.as_external().is_some() {
            returned
        } else {
            this
        }
    }

    /// Runs the fields and the constructor of `call.callee` on `call.this`.
    fn initialise_instance(&mut self, call: &Call) -> Value {
        let Some(class) = call.callee.as_object() else {
            D::call(self, &Call { is_new: true, ..*call });
            return Value::Undefined;
        };
        let constructor = match &class.kind {
            Kind::Class(_) => class.own("prototype").and_then(|it| it.own(D::Dialect::CONSTRUCTOR)),
            _ => Some(call.callee.clone()),
        };
        if constructor.is_none()
            && let (Some(parent), Some(place)) = (&class.prototype, class.place)
        {
            self.deeper(place, |this| this.initialise_instance(&Call { callee: parent, ..*call }));
        }
        if constructor.is_none() || class.prototype.is_none() {
            self.initialise_fields(class, call.this);
        }
        match constructor.as_ref().and_then(Value::as_object).map(|it| &it.kind) {
            Some(Kind::Function(closure)) => self.enter(closure, call),
            _ => Value::Undefined,
        }
    }

    fn initialise_fields(&mut self, class: &Rc<Object>, this: Option<&Value>) {
        let (Kind::Class(scope), Some(place), Some(this)) = (&class.kind, class.place, this) else {
            return;
        };
        let Some(script) = self.scripts.get(place.file) else { return };
        let Node::Class { members, .. } = script[place.node] else { return };
        let context = Context { script, scope: scope.clone() };
        for &member in &script[members] {
            if let Node::Property { key, value, kind: PropertyKind::Field, is_static: false } =
                script[member]
                && let (Some(key), Node::Function(function)) = (script.string(key), script[value])
            {
                let initialiser = self.closure(&context, function, class.prototype.clone());
                let value = self.call_with(&initialiser, Some(this), &[]);
                self.assign(this, key, value, context.place(member));
            }
        }
    }

    pub(super) fn call_super(
        &mut self,
        context: &Context<'p>,
        arguments: &[Value],
        site: Option<Place>,
    ) -> Value {
        let (parent, this) = (self.parent_class(context), self.this(context));
        let scope = context.method_scope().clone();
        if scope.arguments.is_none() {
            // Out of context, `this` is an instance that is already built.
            return Value::Undefined;
        }
        self.initialise_instance(&Call::new(&parent, Some(&this), arguments).at(site));
        let own = self
            .holder(scope.file, scope.function)
            .map(|it| Place { file: scope.file, node: it.0 });
        let class = self.member(&this, "constructor");
        let mut lineage = class.as_object().into_iter().flat_map(Object::lineage);
        if let Some(class) = lineage.find(|class| class.place == own) {
            self.initialise_fields(class, Some(&this));
        }
        Value::Undefined
    }

    fn parent_class(&mut self, context: &Context<'p>) -> Value {
        let scope = context.method_scope();
        scope.parent_class.as_deref().cloned().unwrap_or_else(|| {
            match self.holder(scope.file, scope.function).map(|(holder, _)| context.script[holder])
            {
                Some(Node::Class { parent, .. }) => self.evaluate(scope.file, parent),
                _ => Value::Unknown,
            }
        })
    }

    pub(super) fn super_member(&mut self, context: &Context<'p>, name: &str) -> Value {
        let (parent, this) = (self.parent_class(context), self.this(context));
        let is_static = this.as_object().is_some_and(|it| it.is_class());
        match if is_static { parent } else { self.member(&parent, "prototype") } {
            Value::Object(holder) => self.member_for(&holder, name, &this),
            other => self.member(&other, name),
        }
    }

    /// An instance of a class or constructor function, built from unknown arguments.
    pub fn open_instance(&mut self, class: &Value) -> Value {
        let is_constructor = |it: &&Rc<Object>| it.is_class() || it.function().is_some();
        let Some(place) = class.as_object().filter(is_constructor).and_then(|it| it.place) else {
            return Value::Unknown;
        };
        if let Some(instance) = self.file(place.file).instances.get(&place.node) {
            return instance.clone();
        }
        self.file(place.file).instances.insert(place.node, Value::Unknown);
        let instance = self.apart(|this| {
            let arguments: Vec<Value> =
                (0..6).map(|index| D::argument(this, place, index).unwrap_or_default()).collect();
            this.construct(&Call::new(class, None, &arguments))
        });
        instance.as_object().inspect(|it| it.backdate(1));
        self.file(place.file).instances.insert(place.node, instance.clone());
        instance
    }

    pub fn this(&mut self, context: &Context<'p>) -> Value {
        let scope = context.method_scope();
        if let Some(this) = scope.this.borrow().clone() {
            return this;
        }
        let this = D::this(self, scope.file, scope.function)
            .unwrap_or_else(|| self.open_this(scope.file, scope.function));
        scope.this.replace(Some(this.clone()));
        this
    }

    /// The object literal or class that has a function as a member, and that member's node.
    /// Calls around the function, as in `debounce(function () {})`, are looked through.
    pub fn holder(&mut self, file: FileId, function: FunctionId) -> Option<(NodeId, NodeId)> {
        let script = self.scripts.get(file)?;
        let mut node = self.parent(file, script[function].node)?;
        while matches!(script[node], Node::Call { .. }) {
            node = self.parent(file, node)?;
        }
        matches!(script[node], Node::Property { .. }).then_some((self.parent(file, node)?, node))
    }

    /// `this` as the place of a function implies it.
    fn open_this(&mut self, file: FileId, function: FunctionId) -> Value {
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        if let Some((holder, member)) = self.holder(file, function) {
            let value = self.evaluate(file, holder);
            let is_static = matches!(script[member], Node::Property { is_static: true, .. });
            let is_class = matches!(script[holder], Node::Class { .. });
            return if is_class && !is_static { self.open_instance(&value) } else { value };
        }
        D::Dialect::this(self, file, function).unwrap_or_default()
    }
}
