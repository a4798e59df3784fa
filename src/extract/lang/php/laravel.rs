//! What Laravel makes of certain calls and properties: relations, jobs, listeners and bindings.

use mago_span::{HasSpan, Span};
use mago_syntax::ast::{Access, Expression, Hint, Literal, Method};

use super::{
    Front,
    calls::{Invocation, Receiver},
    conventions::relation_kind,
    syntax::{entries, is_class_constant, text},
};
use crate::extract::lang::summary::{EdgeType, Path, PathId, Reference};

/// How many closures and alternatives are looked through for a class.
const MAX_WRAPPERS: usize = 64;

impl<'a> Front<'a> {
    /// Adds the call's edges, and gives its result where Laravel's source would not tell it.
    pub(super) fn laravel_call(&mut self, call: &Invocation<'a>) -> Option<PathId> {
        let ([first, second, ..], written) = (call.values, |index| call.written(index));
        let names_class = |index| written(index).is_some_and(is_class_constant);
        match (call.receiver, call.name) {
            (Receiver::None, "app" | "resolve") | (_, "make" | "makeWith") if names_class(0) => {
                return Some(self.out.instance(first?));
            }
            (Receiver::None, "app" | "resolve") => return Some(self.bound(call.text(0)?)),
            (Receiver::Class(model), "factory") => return self.factory(model),
            (
                Receiver::Class(model),
                "find" | "findOrFail" | "firstOrCreate" | "firstOrFail" | "firstOrNew"
                | "updateOrCreate" | "create",
            ) => {
                let (declared, own) = (self.out.call(call.path?), self.out.instance(model));
                return self.out.either(Some(declared), Some(own));
            }
            (Receiver::This, name) if let Some(kind) = relation_kind(name) => {
                let related = first.or_else(|| self.plain_class(written(0)?))?;
                self.refer(EdgeType::Relation, related, call.span);
                let model = self.out.instance(related);
                return Some(self.out.native(kind, &[Some(model)]));
            }
            (Receiver::Object | Receiver::Class(_), "alias") if names_class(0) => {
                self.offer_binding(call.text(1)?, first?);
            }
            (Receiver::Class(class), name) if self.is_dispatcher(class) && is_queueing(name) => {
                for (index, value) in [first, second].into_iter().enumerate() {
                    self.dispatch(value, call.span);
                    for (_, job) in written(index).into_iter().flat_map(entries) {
                        let job = self.plain_class(job);
                        self.dispatch(job, call.span);
                    }
                    if !name.starts_with("later") && !name.ends_with("On") {
                        break;
                    }
                }
            }
            (Receiver::Class(job), name) if is_dispatching(name) || name == "withChain" => {
                self.dispatch(Some(job), call.span);
            }
            (
                Receiver::None,
                "dispatch" | "dispatch_sync" | "dispatch_now" | "event" | "broadcast",
            )
            | (Receiver::This | Receiver::Object, "dispatch" | "dispatchSync" | "dispatchNow")
            | (Receiver::Object | Receiver::Class(_), "job") => self.dispatch(first, call.span),
            (Receiver::Object | Receiver::Class(_), "listen") => {
                let event = self.plain_class(written(0)?);
                self.listen(event, written(1)?);
            }
            (
                Receiver::Object | Receiver::Class(_),
                "bind" | "bindIf" | "singleton" | "singletonIf" | "scoped" | "scopedIf"
                | "instance",
            ) if names_class(0) || names_class(1) || call.text(0).is_some() => {
                let concrete = if written(1).is_some() { second } else { first };
                let concrete = self.class_of(concrete?)?;
                call.text(0).inspect(|key| self.offer_binding(key, concrete));
                if names_class(0) || names_class(1) {
                    self.refer(EdgeType::Binding, concrete, call.span);
                }
            }
            (Receiver::Object, "give") if names_class(0) => {
                self.refer(EdgeType::Binding, first?, call.span);
            }
            _ => {}
        }
        None
    }

    fn dispatch(&mut self, value: Option<PathId>, span: Span) {
        if let Some(class) = value.and_then(|value| self.class_of(value)) {
            self.refer(EdgeType::Dispatch, class, span);
        }
    }

    fn is_dispatcher(&self, class: PathId) -> bool {
        let Some(name) = self.global_name(class) else { return false };
        let short = name.strip_prefix("Illuminate\\Support\\Facades\\").unwrap_or(name);
        matches!(short, "Event" | "Bus" | "Queue") || short.ends_with("Dispatcher")
    }

    /// `listener` is `L::class`, `[L::class, 'method']` or `'L@method'`.
    fn listen(&mut self, event: Option<PathId>, listener: &'a Expression<'a>) {
        let listener = entries(listener).next().map_or(listener, |(_, class)| class);
        match (event, self.plain_class(listener)) {
            (Some(event), Some(path)) => self.notify(event, path, listener.span()),
            (None, Some(path)) => self.refer(EdgeType::Notify, path, listener.span()),
            _ => {}
        }
    }

    fn notify(&mut self, event: PathId, path: PathId, span: Span) {
        let (owner, line) = (self.owner, self.line(span));
        self.out.link(event, Reference { owner, path, edge_type: EdgeType::Notify, line });
    }

    pub(super) fn laravel_property(&mut self, name: &str, value: &'a Expression<'a>) {
        if name == "$casts" {
            self.casts(value);
        }
        for (key, value) in entries(value) {
            match name {
                "$listen" => {
                    let event = key.and_then(|key| self.plain_class(key));
                    entries(value).for_each(|(_, listener)| self.listen(event, listener));
                }
                "$bindings" | "$singletons" if let Some(class) = self.plain_class(value) => {
                    self.refer(EdgeType::Binding, class, value.span());
                }
                "$dispatchesEvents" if let Some(event) = self.plain_class(value) => {
                    self.refer(EdgeType::Dispatch, event, value.span());
                }
                _ => {}
            }
        }
    }

    /// Laravel discovers the `handle*` and `__invoke` methods of the classes under `Listeners`.
    pub(super) fn laravel_listener(&mut self, method: &Method<'a>) {
        let name = text(method.name.value);
        if !(name.starts_with("handle") || name == "__invoke")
            || !self.source.path.split('/').any(|folder| folder == "Listeners")
        {
            return;
        }
        let first = method.parameter_list.parameters.first();
        let mut hints = Vec::from_iter(first.and_then(|parameter| parameter.hint.as_ref()));
        while let (Some(hint), Some(listener)) = (hints.pop(), self.class.own) {
            match hint {
                Hint::Identifier(event) => {
                    let event = self.class_name(event);
                    self.notify(event, listener, method.name.span);
                }
                Hint::Union(union) => hints.extend([union.left, union.right]),
                _ => {}
            }
        }
    }

    /// The class of `X::class`, `new X` or `'App\X'`.
    pub(super) fn plain_class(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        let class = match expression {
            Expression::Access(Access::ClassConstant(it)) if is_class_constant(expression) => {
                it.class
            }
            Expression::Instantiation(new) => new.class,
            Expression::Literal(Literal::String(literal)) => {
                let name = text(literal.value?).split('@').next()?.trim_start_matches('\\');
                return name.contains('\\').then(|| self.out.global(name));
            }
            _ => return None,
        };
        let is_name = matches!(
            class,
            Expression::Identifier(_) | Expression::Self_(_) | Expression::Static(_)
        );
        is_name.then(|| self.class_reference(class))?
    }

    /// The class that a value is, is an instance of, or is a closure that builds.
    fn class_of(&self, value: PathId) -> Option<PathId> {
        let inner = |&outer: &PathId| match self.out.path_at(outer) {
            Path::Instance(inner)
            | Path::Either(inner, _)
            | Path::Union(inner, _)
            | Path::Given(inner, _)
            | Path::Generic(inner, _) => Some(inner),
            Path::Function(parts) => self.out.listed(parts).first().copied(),
            _ => None,
        };
        let innermost = std::iter::successors(Some(value), inner).take(MAX_WRAPPERS).last()?;
        matches!(self.out.path_at(innermost), Path::Global(_) | Path::Declared(_))
            .then_some(innermost)
    }
}

fn is_dispatching(name: &str) -> bool {
    matches!(
        name.strip_prefix("dispatch"),
        Some("" | "If" | "Unless" | "Sync" | "Now" | "AfterResponse")
    )
}

fn is_queueing(name: &str) -> bool {
    is_dispatching(name)
        || matches!(name, "chain" | "batch" | "push" | "pushOn" | "later" | "until")
}
