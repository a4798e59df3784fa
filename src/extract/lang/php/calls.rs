//! Calls, their arguments, and the ways to name a function without calling it.

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        Argument, ArgumentList, Call, ClassLikeMemberSelector as Selector, Expression,
        Instantiation, PartialApplication,
    },
    walker::MutWalker,
};

use super::{
    FUNCTION_MARK, Front, UNQUALIFIED_MARK,
    syntax::{NameKind, elements, is_class_constant, is_this, last_segment, string, text},
};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

/// The values of later arguments are not kept.
const MAX_ARGUMENTS: usize = 6;

/// A call whose name is known.
pub(super) struct Invocation<'a> {
    pub receiver: Receiver,
    /// The object or class that it is called on.
    pub owner: Option<PathId>,
    pub name: &'a str,
    pub span: Span,
    pub path: Option<PathId>,
    pub arguments: &'a [Argument<'a>],
    pub values: [Option<PathId>; MAX_ARGUMENTS],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Receiver {
    None,
    This,
    Object,
    Class(PathId),
}

impl<'a> Invocation<'a> {
    fn new(receiver: Receiver, name: &'a str, span: Span, path: Option<PathId>) -> Self {
        Self {
            receiver,
            owner: None,
            name,
            span,
            path,
            arguments: &[],
            values: [None; MAX_ARGUMENTS],
        }
    }

    pub fn written(&self, position: usize) -> Option<&'a Expression<'a>> {
        self.arguments.get(position).map(Argument::value)
    }

    /// The argument at a position, if it is a string literal.
    pub fn text(&self, position: usize) -> Option<&'a str> {
        string(self.written(position)?)
    }
}

impl<'a> Front<'a> {
    pub(super) fn call(&mut self, call: &'a Call<'a>) -> Option<PathId> {
        let edge = EdgeType::Call;
        let callee = match call {
            Call::Function(it) => self.function_callee(it.function, edge),
            Call::Method(it) => self.method_callee(it.object, &it.method, edge),
            Call::NullSafeMethod(it) => self.method_callee(it.object, &it.method, edge),
            Call::StaticMethod(it) => self.static_callee(it.class, &it.method, edge),
        };
        let list = call.get_argument_list();
        let Some(mut callee) = callee else {
            self.walk_argument_list(list, &mut ());
            return None;
        };
        self.arguments(&mut callee, list);
        let result = self.given(&callee).map(|path| self.out.call(path));
        let of_function = self.function_result(&callee);
        let result = self.out.either(result, of_function);
        self.conventions(&callee);
        let modelled = self.laravel_call(&callee);
        self.out.either(modelled, result)
    }

    pub(super) fn instantiation(&mut self, new: &'a Instantiation<'a>) -> Option<PathId> {
        let class = self.class_reference(new.class);
        let mut call = Invocation::new(Receiver::Object, "", new.new.span, class);
        new.argument_list.iter().for_each(|list| self.arguments(&mut call, list));
        self.refer(EdgeType::Instantiation, class?, new.new.span);
        let instance = self.given(&call).map(|class| self.out.instance(class));
        let items = call.values[0].filter(|_| self.is_collection(class));
        let list = items.map(|items| self.list_of(items));
        self.out.either(list, instance)
    }

    /// Closures come last, since what they are given may depend on the other arguments.
    fn arguments(&mut self, call: &mut Invocation<'a>, list: &'a ArgumentList<'a>) {
        call.arguments = list.arguments.as_slice();
        let is_closure = |it: &Argument| {
            matches!(it.value(), Expression::Closure(_) | Expression::ArrowFunction(_))
        };
        for closures in [false, true] {
            for (position, argument) in call.arguments.iter().enumerate() {
                if is_closure(argument) != closures {
                    continue;
                }
                let is_in_place = argument.is_positional() && !argument.is_unpacked();
                let value = if closures {
                    let expected = is_in_place.then(|| self.expected_callback(call, position));
                    self.closure(argument.value(), expected.flatten())
                } else {
                    self.argument(call, argument.value())
                };
                if let Some(kept) = call.values.get_mut(position).filter(|_| is_in_place) {
                    *kept = value;
                }
            }
        }
    }

    fn argument(&mut self, call: &Invocation, argument: &'a Expression<'a>) -> Option<PathId> {
        match elements(argument) {
            // The handler of a route has an edge of its own.
            [class, _]
                if call.registers_route() && class.get_value().is_some_and(is_class_constant) =>
            {
                self.expression(class.get_value()?).and(None)
            }
            [object, method]
                if call.takes_callback()
                    && let Some(name) = method.get_value().and_then(string) =>
            {
                let object = self.expression(object.get_value()?);
                self.method_as_value(object, name, method.span())
            }
            _ => self.expression(argument),
        }
    }

    fn expected_callback(&mut self, call: &Invocation<'a>, position: usize) -> Option<PathId> {
        let declared = self.given(call).map(|callee| self.out.parameter(callee, position));
        let known = self.callback_of_function(call).or_else(|| self.callback_of_relation(call));
        self.out.either(known, declared)
    }

    /// The callee with its arguments, if any of them is known.
    fn given(&mut self, call: &Invocation) -> Option<PathId> {
        match call.values.iter().rposition(Option::is_some) {
            Some(last) => Some(self.out.given(call.path?, &call.values[..=last])),
            None => call.path,
        }
    }

    /// `strlen(...)`
    pub(super) fn callable(&mut self, callable: &'a PartialApplication<'a>) -> Option<PathId> {
        let edge = EdgeType::Reference;
        let (callee, arguments) = match callable {
            PartialApplication::Function(it) => {
                (self.function_callee(it.function, edge), &it.argument_list)
            }
            PartialApplication::Method(it) => {
                (self.method_callee(it.object, &it.method, edge), &it.argument_list)
            }
            PartialApplication::StaticMethod(it) => {
                (self.static_callee(it.class, &it.method, edge), &it.argument_list)
            }
        };
        self.walk_partial_argument_list(arguments, &mut ());
        Some(self.as_closure(callee?.path?))
    }

    /// `[$this, 'renew']` or `[Loan::class, 'renew']`. Any other pair is as likely to be data.
    pub(super) fn method_in_array(
        &mut self,
        array: &'a Expression<'a>,
        owner: Option<PathId>,
    ) -> Option<PathId> {
        let [first, second] = elements(array) else { return None };
        let name = second.get_value().and_then(string).filter(|_| second.get_key().is_none())?;
        first.get_value().filter(|it| is_this(it) || is_class_constant(it))?;
        self.method_as_value(owner, name, second.span())
    }

    fn method_as_value(&mut self, owner: Option<PathId>, name: &str, span: Span) -> Option<PathId> {
        let method = self.member_use(EdgeType::Reference, owner, name, span)?;
        Some(self.as_closure(method))
    }

    pub(super) fn as_closure(&mut self, function: PathId) -> PathId {
        let result = self.out.call(function);
        self.out.function(Some(result), &[])
    }

    /// A function or constant, for which PHP may try the global namespace next.
    pub(super) fn global(&mut self, kind: NameKind, written: &str, end_mark: &str) -> PathId {
        let (full_name, global) = self.names.resolve(kind, written);
        let mark = if global.is_some() { UNQUALIFIED_MARK } else { "" };
        self.out.global(&[mark, &full_name, end_mark].concat())
    }

    fn function_callee(
        &mut self,
        function: &'a Expression<'a>,
        edge: EdgeType,
    ) -> Option<Invocation<'a>> {
        let Expression::Identifier(name) = function else {
            let object = self.expression(function)?;
            let path = self.out.member(object, "__invoke");
            let span = is_short(function).then(|| function.span())?;
            // A closure has no `__invoke`, and is nothing to depend on.
            if !matches!(self.out.path_at(object), Path::Function(_)) {
                self.refer(edge, path, span);
            }
            let path = self.out.either(Some(path), Some(object));
            return Some(Invocation::new(Receiver::Object, "", span, path));
        };
        let path = self.global(NameKind::Function, text(name.value()), FUNCTION_MARK);
        self.refer(edge, path, name.span());
        Some(Invocation::new(
            Receiver::None,
            last_segment(text(name.value())),
            name.span(),
            Some(path),
        ))
    }

    fn method_callee(
        &mut self,
        object: &'a Expression<'a>,
        method: &'a Selector<'a>,
        edge: EdgeType,
    ) -> Option<Invocation<'a>> {
        let receiver = if is_this(object) { Receiver::This } else { Receiver::Object };
        let object = self.expression(object);
        self.member_callee(receiver, object, method, edge)
    }

    fn static_callee(
        &mut self,
        class: &'a Expression<'a>,
        method: &'a Selector<'a>,
        edge: EdgeType,
    ) -> Option<Invocation<'a>> {
        let class = self.class_reference(class);
        self.member_callee(class.map_or(Receiver::Object, Receiver::Class), class, method, edge)
    }

    fn member_callee(
        &mut self,
        receiver: Receiver,
        owner: Option<PathId>,
        method: &'a Selector<'a>,
        edge: EdgeType,
    ) -> Option<Invocation<'a>> {
        let (name, span) = self.selector(method)?;
        let path = self.member_use(edge, owner, name, span);
        Some(Invocation { owner, ..Invocation::new(receiver, name, span, path) })
    }
}

/// The span of a long chain takes as long to find as the chain is.
fn is_short(expression: &Expression) -> bool {
    matches!(expression, Expression::Variable(_) | Expression::Parenthesized(_))
}
