//! Calls: into the tree's own functions, or out to the domain and the dialect.

use std::rc::Rc;

use super::{
    Code, Context, Conventions, Dialect, Domain, Evaluator, MAX_CALL_DEPTH, Place, Step, Value,
    object::{Bound, Closure, Kind},
    scopes::Scope,
};
use crate::extract::lang::script::{List, Node, NodeId};

/// How often a function is followed into itself, given arguments that are partly known.
const MAX_RECURSION: usize = 3;

#[derive(Clone, Copy)]
pub struct Call<'c> {
    /// Never an `Either`, once a domain sees it.
    pub callee: &'c Value,
    /// What the callee was read from.
    pub this: Option<&'c Value>,
    /// The member or identifier that is called, as it is written.
    pub name: Option<&'c str>,
    pub arguments: &'c [Value],
    /// `None` for a callback or getter. For JSX it is the element, whose props are the argument.
    pub site: Option<Place>,
    pub is_new: bool,
    /// False when the result is dropped.
    pub is_used: bool,
}

impl<'c> Call<'c> {
    pub fn new(callee: &'c Value, this: Option<&'c Value>, arguments: &'c [Value]) -> Self {
        Self { callee, this, name: None, arguments, site: None, is_new: false, is_used: true }
    }

    pub fn at(self, site: Option<Place>) -> Self {
        Self { site, ..self }
    }

    pub fn argument(&self, index: usize) -> &'c Value {
        const UNDEFINED: &Value = &Value::Undefined;
        self.arguments.get(index).unwrap_or(UNDEFINED)
    }

    /// The call's result, kept symbolic.
    pub fn symbolic(&self) -> Value {
        let (Value::External(callee), Some(site)) = (self.callee, self.site) else {
            return Value::Unknown;
        };
        callee.then(Step::Call { arguments: self.arguments.into(), site, is_new: self.is_new })
    }
}

/// A call that is under way.
pub struct Frame {
    /// As in [`Call::site`].
    pub site: Option<Place>,
    scope: Rc<Scope>,
}

impl Frame {
    pub fn function(&self) -> Code {
        (self.scope.file, self.scope.function)
    }

    pub fn arguments(&self) -> &[Value] {
        self.scope.arguments.as_deref().unwrap_or_default()
    }
}

impl<'p, D: Domain> Evaluator<'p, D> {
    /// The calls under way in the current run, outermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.run.frames
    }

    /// `site`, then where the calls under way are written, from the innermost out.
    pub fn sites_from(&self, site: Option<Place>) -> impl Iterator<Item = Place> {
        site.into_iter().chain(self.run.frames.iter().rev().filter_map(|frame| frame.site))
    }

    /// The outermost call under way, or else `site`: where the code that led here is.
    pub fn outermost(&self, site: Place) -> Place {
        self.run.frames.iter().find_map(|frame| frame.site).unwrap_or(site)
    }

    pub fn call(&mut self, function: &Value, arguments: &[Value]) -> Value {
        self.call_with(function, None, arguments)
    }

    /// With no `this`, the function gets the one it would have out of context.
    pub fn call_with(
        &mut self,
        function: &Value,
        this: Option<&Value>,
        arguments: &[Value],
    ) -> Value {
        self.invoke(&Call::new(function, this, arguments))
    }

    pub(super) fn eval_call(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        callee: NodeId,
        arguments: List,
        is_used: bool,
    ) -> Value {
        let script = context.script;
        let site = Some(context.place(node));
        let (object, key) = match script[callee] {
            Node::Member { object, name } if script[object] != Node::Super => {
                (self.eval(context, object), script[name].into())
            }
            Node::Index { object, key } => (self.eval(context, object), self.eval(context, key)),
            Node::Super => {
                let arguments = self.eval_arguments(context, arguments);
                return self.call_super(context, &arguments, site);
            }
            other => {
                let this = matches!(other, Node::Member { .. }).then(|| self.this(context));
                let name = script.identifier(callee);
                let (callee, arguments) =
                    (self.eval(context, callee), self.eval_arguments(context, arguments));
                return self.invoke(&Call {
                    name,
                    site,
                    is_used,
                    ..Call::new(&callee, this.as_ref(), &arguments)
                });
            }
        };
        let arguments = self.eval_arguments(context, arguments);
        self.each(&object, |this, object| {
            this.each(&key, |this, key| {
                let call = Call {
                    name: key.as_str(),
                    site,
                    is_used,
                    ..Call::new(object, Some(object), &arguments)
                };
                D::Dialect::method(this, object, &call).unwrap_or_else(|| {
                    let callee = this.index(object, key);
                    this.invoke(&Call { callee: &callee, ..call })
                })
            })
        })
    }

    pub(super) fn eval_new(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        callee: NodeId,
        arguments: List,
    ) -> Value {
        let name = context.script.identifier(callee);
        let (callee, arguments) =
            (self.eval(context, callee), self.eval_arguments(context, arguments));
        let site = Some(context.place(node));
        self.invoke(&Call { name, site, is_new: true, ..Call::new(&callee, None, &arguments) })
    }

    /// Only the domain sees an element: rendering it is not a call that the code makes.
    pub(super) fn element(
        &mut self,
        context: &Context<'p>,
        node: NodeId,
        parts: [NodeId; 3],
    ) -> Value {
        let [tag, props, _] = parts.map(|part| self.eval(context, part));
        let site = Some(context.place(node));
        let arguments = [props];
        self.each(&tag, |this, tag| {
            D::element(this, &Call::new(tag, None, &arguments).at(site));
            Value::Unknown
        })
    }

    pub fn invoke(&mut self, call: &Call) -> Value {
        self.each(call.callee, |this, callee| {
            let call = &Call { callee, ..*call };
            D::call(this, call).unwrap_or_else(|| this.perform(call))
        })
    }

    /// Makes a call without asking the domain. The callee is no `Either`.
    pub fn perform(&mut self, call: &Call) -> Value {
        if let Some(result) = D::Dialect::call(self, call) {
            return result;
        }
        let Value::Object(object) = call.callee else {
            self.run_callbacks(call);
            return call.symbolic();
        };
        match &object.kind {
            Kind::Class(_) | Kind::Function(_) if call.is_new => self.construct(call),
            Kind::Function(closure) => self.enter_with_each(closure, call),
            Kind::Bound(bound) => {
                let Bound { target, this, arguments } = &**bound;
                let arguments = [arguments, call.arguments].concat();
                let call = Call {
                    callee: target,
                    this: this.as_ref().or(call.this),
                    arguments: &arguments,
                    ..*call
                };
                match call.site.or(target.place()) {
                    Some(place) => {
                        self.deeper(place, |this| this.invoke(&call)).unwrap_or_default()
                    }
                    None => self.invoke(&call),
                }
            }
            Kind::Constant(value) => value.clone(),
            _ => Value::Unknown,
        }
    }

    /// Runs the functions that a call hands to unknown code. At the root of a run, there is no need
    /// for those written there: they see the same variables when they are run out of context.
    pub fn run_callbacks(&mut self, call: &Call) {
        let is_root = self.run.frames.is_empty();
        for argument in call.arguments.iter().filter(|_| D::EXHAUSTIVE) {
            let Some(object) = argument.as_object() else { continue };
            if is_root {
                if object.is_from_open_scope() == Some(false) {
                    self.call_back(argument, call.site);
                }
            } else if object.is_function() {
                self.call_back(argument, None);
            } else if self.is_fresh(argument) && object.prototype.is_none() {
                for (_, member) in object.own_entries().iter().filter(|it| it.1.is_function()) {
                    self.call_back(member, None);
                }
            }
        }
    }

    /// Calls a function as unknown code does for each item of a list: at once, any number of times.
    pub fn call_for_unknown_items(&mut self, callback: &Value) {
        let arguments = [const { Value::Unknown }; 3];
        self.repeatedly(|this| {
            drop(this.invoke(&Call { is_used: false, ..Call::new(callback, None, &arguments) }))
        });
    }

    /// Calls a function as unknown code may: later, with any arguments, or not at all.
    fn call_back(&mut self, callback: &Value, site: Option<Place>) {
        let now = self.tick();
        let since = std::mem::replace(&mut self.run.since, now);
        let arguments = [const { Value::Unknown }; 3];
        self.perhaps(|this| {
            this.invoke(&Call { site, is_used: false, ..Call::new(callback, None, &arguments) })
        });
        self.run.since = since;
    }

    /// A helper that tidies text tests it and then cuts it, so it is given one alternative at a time.
    fn enter_with_each(&mut self, closure: &Closure, call: &Call) -> Value {
        let is_several = |it: &Value| {
            matches!(it, Value::Either(_)) && it.alternatives().any(D::Conventions::is_sought)
        };
        let Some(index) = call.arguments.iter().position(is_several).filter(|_| call.is_used)
        else {
            return self.enter(closure, call);
        };
        let mut arguments = call.arguments.to_vec();
        self.each(&call.arguments[index], |this, text| {
            arguments[index] = text.clone();
            this.enter(closure, &Call { arguments: &arguments, ..*call })
        })
    }

    pub(super) fn enter(&mut self, closure: &Closure, call: &Call) -> Value {
        let (file, function) = (closure.scope.file, closure.function);
        let Some(script) = self.scripts.get(file) else { return Value::Unknown };
        let place = call.site.unwrap_or(Place { file, node: script[function].node });
        self.renew_steps();
        if self.recurses_in_vain(closure, call) {
            return Value::Unknown;
        }
        if self.run.frames.len() >= MAX_CALL_DEPTH {
            self.report_limit(place, "calls are nested too deeply to follow");
            return Value::Unknown;
        }
        if !self.has_steps(place) {
            return Value::Unknown;
        }
        let scope = Rc::new(Scope {
            parent: Some(closure.scope.clone()),
            this: call.this.cloned().into(),
            arguments: Some(D::Dialect::arguments(self, (file, function), call)),
            parent_class: closure.parent_class.clone(),
            ..Scope::new(file, script, function, self.tick())
        });
        self.run.frames.push(Frame { site: call.site, scope: scope.clone() });
        let context = Context { script, scope };
        let result = self.deeper(place, |this| {
            this.bind_parameters(&context);
            this.run_body(&context)
        });
        self.run.frames.pop();
        result.unwrap_or_default()
    }

    /// Whether a call repeats one that is under way, or goes deeper than what it is given can tell.
    fn recurses_in_vain(&self, closure: &Closure, call: &Call) -> bool {
        let function = (closure.scope.file, closure.function);
        let active = || self.run.frames.iter().filter(|frame| frame.function() == function);
        let repeats = |frame: &Frame| {
            Rc::ptr_eq(frame.scope.parent.as_ref().unwrap_or(&frame.scope), &closure.scope)
                && frame.arguments().len() == call.arguments.len()
                && frame.arguments().iter().zip(call.arguments).all(|(a, b)| a.is_same(b))
        };
        let is_known = |value: &Value| value.is_text() || value.as_object().is_some();
        let allowed = if call.arguments.iter().any(is_known) { MAX_RECURSION } else { 0 };
        active().count() > allowed || active().any(repeats)
    }
}
