//! Functions, methods and closures that are written in PHP, and how they are entered.

use std::{mem, ops::Range, rc::Rc};

use mago_span::HasSpan;
use mago_syntax::ast::{self, Expression, FunctionLikeParameter, Hint, Statement};
use smol_str::SmolStr;

use super::{
    ANONYMOUS, Args, Array, COPIED_PER_STEP, Class, Context, Flow, Interpreter, Link, Slots,
    SourceLine, Truth, Value, parameters::stated_default,
};
use crate::extract::lang::php::syntax::bare_name;

/// How often a function may call itself under further unknown conditions.
const MAX_UNCERTAIN_RECURSION: usize = 3;
/// How often a function may call itself at all.
const MAX_RECURSION: usize = 32;
/// What making a closure costs. It keeps a chain of closures short enough to be freed by recursion.
const CLOSURE_STEPS: usize = 16;

#[derive(Clone)]
pub struct Function<'a> {
    pub parameters: &'a [FunctionLikeParameter<'a>],
    pub body: Body<'a>,
    pub context: Rc<Context<'a>>,
    /// What `self` means.
    pub owner: Option<Rc<Class<'a>>>,
    /// What `static` means.
    pub class: Option<Rc<Class<'a>>>,
    pub this: Option<Value<'a>>,
    pub returns: Option<&'a Hint<'a>>,
    pub is_private: bool,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Block(&'a [Statement<'a>]),
    Expression(&'a Expression<'a>),
}

impl<'a> Function<'a> {
    pub fn new(
        parameters: &'a ast::FunctionLikeParameterList<'a>,
        returns: &'a Option<ast::FunctionLikeReturnTypeHint<'a>>,
        body: Body<'a>,
        context: Rc<Context<'a>>,
    ) -> Self {
        Self {
            parameters: parameters.parameters.as_slice(),
            body,
            context,
            owner: None,
            class: None,
            this: None,
            returns: returns.as_ref().map(|returns| &returns.hint),
            is_private: false,
        }
    }

    /// As a method of an object of this class.
    pub(super) fn on(self, object: &Value<'a>, class: &Rc<Class<'a>>) -> Self {
        Self { this: Some(object.plain().clone()), class: Some(class.clone()), ..self }
    }

    fn identity(&self) -> usize {
        match self.body {
            Body::Block(block) => block.as_ptr().addr(),
            Body::Expression(expression) => std::ptr::from_ref(expression).addr(),
        }
    }
}

#[derive(Clone)]
pub struct Closure<'a> {
    pub function: Function<'a>,
    pub(super) captured: Vec<(SmolStr, Value<'a>)>,
    /// The variables taken by reference, and where they live.
    pub(super) shared: Vec<(SmolStr, Link<'a>)>,
    serial: u32,
    pub place: SourceLine,
    pub text: Range<u32>,
}

impl<'a> Closure<'a> {
    pub(super) fn code(&self) -> &str {
        self.function.context.file.text(self.text.clone())
    }

    pub fn bound_to(&self, this: &Value<'a>) -> Value<'a> {
        let function = Function { this: Some(this.clone()), ..self.function.clone() };
        Value::Closure(Rc::new(Self { function, ..self.clone() }))
    }
}

/// The state of one call or one included file.
pub struct Frame<'a> {
    pub context: Rc<Context<'a>>,
    pub locals: Slots<'a>,
    pub this: Option<Value<'a>>,
    pub owner: Option<Rc<Class<'a>>>,
    pub class: Option<Rc<Class<'a>>>,
    pub parameters: &'a [FunctionLikeParameter<'a>],
    pub arguments: Vec<Value<'a>>,
    /// Whether the running path is taken, given that the call was made.
    pub taken: Truth,
    /// The furthest that another path has left to.
    pub left: Flow,
    pub returns: Vec<(Truth, Value<'a>)>,
    pub yielded: Option<Array<'a>>,
    /// Whether an exception is on its way; `None` outside every `try`.
    pub raised: Option<Truth>,
    /// The serial of the running closure, or zero.
    pub closure: u32,
}

impl<'a> Frame<'a> {
    pub fn new(context: Rc<Context<'a>>, locals: Slots<'a>) -> Self {
        Self {
            context,
            locals,
            this: None,
            owner: None,
            class: None,
            parameters: &[],
            arguments: Vec::new(),
            taken: Truth::Known(true),
            left: Flow::Next,
            returns: Vec::new(),
            yielded: None,
            raised: None,
            closure: 0,
        }
    }

    /// What `self`, `static` or `parent` means here.
    pub(super) fn class_at(&self, keyword: &Expression) -> Option<Rc<Class<'a>>> {
        match keyword {
            Expression::Static(_) => self.class.clone(),
            Expression::Self_(_) => self.owner.clone(),
            _ => self.owner.as_ref()?.parent.clone(),
        }
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn closure(&mut self, closure: &'a ast::Closure<'a>) -> Value<'a> {
        let (mut captured, mut shared) = (Vec::new(), Vec::new());
        for used in closure.use_clause.iter().flat_map(|clause| clause.variables.iter()) {
            let name = SmolStr::new(bare_name(&used.variable));
            if used.ampersand.is_some() {
                self.cyclic_slots.push(self.frame.locals.clone());
                let storage = self.storage_of(&name);
                storage.locations().iter().for_each(|it| it.slots.share(&it.name));
                shared.push((name, storage));
            } else {
                let value = self.variable(&name);
                captured.push((name, value));
            }
        }
        let body = Body::Block(closure.body.statements.as_slice());
        let function =
            self.inner_function(&closure.parameter_list, &closure.return_type_hint, body);
        let text = closure.function.span.start.offset..closure.body.right_brace.end.offset;
        self.new_closure(function, captured, shared, text)
    }

    pub(super) fn arrow_function(&mut self, arrow: &'a ast::ArrowFunction<'a>) -> Value<'a> {
        let function = self.inner_function(
            &arrow.parameter_list,
            &arrow.return_type_hint,
            Body::Expression(arrow.expression),
        );
        let text = arrow.arrow.start.offset..arrow.expression.span().end.offset;
        let captured = self.variables();
        self.new_closure(function, captured, Vec::new(), text)
    }

    fn new_closure(
        &mut self,
        function: Function<'a>,
        captured: Vec<(SmolStr, Value<'a>)>,
        shared: Vec<(SmolStr, Link<'a>)>,
        text: Range<u32>,
    ) -> Value<'a> {
        self.charge(CLOSURE_STEPS + captured.len());
        let place = self.frame.context.file.place(text.start).unwrap_or(self.place);
        self.serial += 1;
        Value::Closure(Rc::new(Closure {
            function,
            captured,
            shared,
            serial: self.serial,
            place,
            text,
        }))
    }

    fn inner_function(
        &self,
        parameters: &'a ast::FunctionLikeParameterList<'a>,
        returns: &'a Option<ast::FunctionLikeReturnTypeHint<'a>>,
        body: Body<'a>,
    ) -> Function<'a> {
        let Frame { context, this, owner, class, .. } = &self.frame;
        let function = Function::new(parameters, returns, body, context.clone());
        Function { this: this.clone(), owner: owner.clone(), class: class.clone(), ..function }
    }

    pub(super) fn invoke_closure(&mut self, closure: &Closure<'a>, args: Args<'a>) -> Value<'a> {
        self.charge(closure.captured.len() / COPIED_PER_STEP);
        let locals = self.new_slots();
        for (name, value) in &closure.captured {
            locals.set(name, value.clone());
        }
        for (name, storage) in &closure.shared {
            locals.set_link(name, storage.clone());
        }
        let caller = mem::replace(&mut self.place, closure.place);
        let result = self.enter(&closure.function, locals, closure.serial, args);
        self.place = caller;
        // A generator has run ahead of the code that takes turns with it.
        for location in closure.shared.iter().flat_map(|(_, storage)| storage.locations()) {
            if result.array().is_some() && closure.code().contains("yield") {
                location.slots.set_link(&location.name, Link::Lost(Vec::new()));
            }
        }
        result
    }

    pub(super) fn invoke(&mut self, function: &Function<'a>, args: Args<'a>) -> Value<'a> {
        let locals = self.new_slots();
        if function.context.file.is_library() && !function.covers(&args) {
            return self.call_uncovered(function, &args);
        }
        self.enter(function, locals, 0, args)
    }

    fn enter(
        &mut self,
        function: &Function<'a>,
        locals: Slots<'a>,
        closure: u32,
        args: Args<'a>,
    ) -> Value<'a> {
        let by_reference = function.by_reference(&args);
        let outer_calls = self.stack.len();
        if function.context.file.id.is_some() {
            if self.recurs_too_far(function) {
                return Value::UNKNOWN;
            }
            self.stack.push((function.identity(), self.scope));
        }
        let frame = Frame {
            this: function.this.clone(),
            owner: function.owner.clone(),
            class: function.class.clone(),
            closure,
            ..Frame::new(function.context.clone(), locals.clone())
        };
        let result = self.in_frame(frame, Value::Null, |this| {
            this.bind(function, args);
            match function.body {
                Body::Block(block) => this.run(block),
                Body::Expression(expression) => this.give(expression),
            }
        });
        self.stack.truncate(outer_calls);
        let after = |(index, name, item): (usize, &str, Option<usize>)| {
            let value = locals.get(name)?;
            Some((index, item.map_or_else(|| value.clone(), |item| value.get(item))))
        };
        self.changed_arguments = by_reference.into_iter().filter_map(after).collect();
        match result {
            _ if function.context.file.id.is_none() => result,
            Value::Unknown(ANONYMOUS) => stated_default(function, &locals).unwrap_or(result),
            // Only a generator that yielded nothing gets this far with such a type.
            Value::Null
                if matches!(function.returns, Some(Hint::Identifier(_) | Hint::Iterable(_))) =>
            {
                Value::list([])
            }
            _ => self.coerce(result, function.returns),
        }
    }

    fn recurs_too_far(&mut self, function: &Function) -> bool {
        let running = self.stack.iter().filter(|(identity, _)| *identity == function.identity());
        let mut scopes: Vec<_> = running.map(|(_, scope)| *scope).collect();
        if scopes.len() >= MAX_RECURSION {
            self.note(format!(
                "stopped at {MAX_RECURSION} levels of recursion; routes may be missing"
            ));
            return true;
        }
        scopes.dedup();
        scopes.len() >= MAX_UNCERTAIN_RECURSION
    }

    /// Returns the value of an expression from the running frame.
    pub(super) fn give(&mut self, expression: &'a Expression<'a>) -> Flow {
        let value = self.eval(expression);
        self.frame.returns.push((self.frame.taken, value));
        Flow::Return
    }

    /// Runs code in a frame of its own, and merges what its paths return.
    pub(super) fn in_frame(
        &mut self,
        mut frame: Frame<'a>,
        at_end: Value<'a>,
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Value<'a> {
        frame.raised = self.frame.raised.map(|_| Truth::Known(false));
        let caller = (mem::replace(&mut self.frame, frame), self.scope, self.place);
        let flow = self.nested(run).unwrap_or(Flow::Throw);
        let Frame { mut returns, taken, yielded, raised, .. } =
            mem::replace(&mut self.frame, caller.0);
        self.raise(raised.unwrap_or(Truth::Known(false)));
        (self.scope, self.place) = (caller.1, caller.2);
        if let Some(yielded) = yielded {
            return yielded.into();
        }
        if flow < Flow::Return {
            returns.push((taken, at_end));
        }
        let last = returns.pop().map_or(Value::UNKNOWN, |(_, value)| value);
        returns.iter().rfold(last, |later, (taken, value)| self.merge(*taken, value, &later))
    }
}
