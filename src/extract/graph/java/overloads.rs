//! Chooses among overloads as the compiler does: without boxing, then with it, then with
//! variadic arguments, and each time the most specific.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Typing, conversions::Fit, methods::Method};
use crate::extract::{
    graph::value::Value,
    lang::summary::{
        Path, PathId,
        java::{Gives, Step},
    },
};

/// How many overloads that fit one call are compared with each other.
const MAX_RIVALS: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Argument<'a> {
    /// Its type is worked out only if something turns on it.
    Expression(PathId),
    Typed(Value),
    /// Its result, then its parameters.
    Lambda(&'a [PathId], Gives),
    /// The whole reference, and its callee.
    Reference(PathId, PathId),
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub method: Method,
    /// Its last parameter takes each of the remaining arguments.
    pub spread: bool,
    /// Another overload could be meant, for all that is known of the arguments.
    pub is_guess: bool,
}

struct Rival {
    method: Method,
    erased: Value,
    /// 0 without boxing, 1 with it, and 2 with variadic arguments.
    phase: u8,
    fit: Fit,
    /// Decides between those that only may fit.
    likelihood: u32,
}

impl<'e> Typing<'_, 'e, '_> {
    /// The value of a [`Path::Given`].
    pub(super) fn call(&mut self, id: PathId, mut callee: PathId, arguments: &[PathId]) -> Value {
        let summary = self.summary();
        let (mut expected, mut type_arguments) = (None, None);
        if let Path::Java(Step::Expecting(inner, target)) = summary.path(callee) {
            (callee, expected) = (inner, Some(Argument::Expression(target)));
        }
        if let Path::Generic(inner, written) = summary.path(callee) {
            (callee, type_arguments) = (inner, Some(summary.listed(written)));
        }
        let (methods, searched) = self.named_by(callee);
        let argument = |&path: &PathId| match summary.path(path) {
            Path::Java(Step::Lambda(parts, gives)) => {
                Argument::Lambda(summary.listed(parts), gives)
            }
            Path::Java(Step::MethodReference(callee, _)) => Argument::Reference(path, callee),
            _ => Argument::Expression(path),
        };
        let arguments = arguments.iter().map(argument).collect_vec();
        let Some(choice) = self.choose(methods, &searched, &arguments) else {
            return Value::Unknown;
        };
        if choice.is_guess {
            self.evaluator.guesses.insert(id);
        }
        let type_arguments = match type_arguments {
            Some(written) => self.types_at(written),
            None => self.infer(&choice, &arguments, expected),
        };
        self.callee(&choice.method, &type_arguments, arguments.len())
    }

    /// The methods that a callee names, and the types that were looked in.
    pub(super) fn named_by(&mut self, callee: PathId) -> (Vec<Method>, Vec<Value>) {
        let summary = self.summary();
        match summary.path(callee) {
            Path::Member(of, name) => {
                let receiver = self.type_at(of);
                (self.methods(receiver, summary.name(name)), vec![receiver])
            }
            Path::Java(Step::Name(within, name)) => {
                let within =
                    within.map(|it| self.evaluator.index.symbol_id(self.evaluator.file, it));
                self.methods_in_scope(within, summary.name(name))
            }
            Path::Java(step @ (Step::Constructor(class) | Step::Diamond(class))) => {
                let class = self.type_at(class);
                (self.constructors(class, matches!(step, Step::Diamond(_))), Vec::new())
            }
            _ => Default::default(),
        }
    }

    pub(super) fn choose(
        &mut self,
        mut methods: Vec<Method>,
        searched: &[Value],
        arguments: &[Argument],
    ) -> Option<Choice> {
        methods.retain(|it| it.takes(arguments.len()));
        let first = *methods.first()?;
        // A library's class may have a further overload.
        let is_complete = !searched.iter().any(|&it| self.has_opaque_supertype(it));
        let is_plain = |it: &Method| !it.is_variadic && it.parameters == 0 && !it.is_abstract;
        if (methods.len() == 1 && !first.is_variadic && is_complete) || is_plain(&first) {
            return Some(Choice { method: first, spread: false, is_guess: false });
        }
        let mut rivals = methods
            .iter()
            .filter_map(|&it| self.rival(it, arguments))
            .take(MAX_RIVALS)
            .collect_vec();
        rivals.sort_by_key(|it| Reverse(it.likelihood));
        let Some(earliest) = rivals.iter().map(|it| it.phase).min() else {
            // Valid code has one that fits, so a type was misjudged.
            let spread = first.parameters != arguments.len();
            return is_complete.then_some(Choice {
                method: first,
                spread,
                is_guess: methods.len() > 1,
            });
        };
        // A library's type is more likely to be what is declared for it than one of its subtypes.
        let surest = rivals.iter().filter(|it| it.phase == earliest).map(|it| it.fit).max();
        let mut best = rivals.iter().find(|it| it.phase == earliest && Some(it.fit) == surest)?;
        for rival in
            rivals.iter().filter(|it| it.phase == earliest && Some(it.fit) == surest).skip(1)
        {
            if self.beats(rival, best, arguments) {
                best = rival;
            }
        }
        let is_guess = best.method.is_declared()
            && rivals.iter().any(|other| {
                let could_win =
                    best.fit == Fit::Maybe || (other.fit == Fit::Maybe && other.phase == earliest);
                could_win
                    && !(self.is_as_specific(best, other, arguments)
                        && (best.fit == Fit::Yes || self.is_as_specific(other, best, arguments)))
            });
        Some(Choice { method: best.method, spread: earliest == 2, is_guess })
    }

    /// The first phase in which a method may fit.
    fn rival(&mut self, method: Method, arguments: &[Argument]) -> Option<Rival> {
        let erased = self.erased(&method, arguments.len());
        let first = if method.parameters == arguments.len() { 0 } else { 2 };
        (first..=if method.is_variadic { 2 } else { 1 }).find_map(|phase| {
            let (mut fit, mut likelihood) = (Fit::Yes, 0);
            for (position, &argument) in arguments.iter().enumerate() {
                let formal = self.formal(&method, erased, position, phase == 2);
                let own = self.argument_fit(argument, formal, phase > 0);
                fit = fit.min(own);
                // What is not known mostly comes from a library, which has no values of the tree's types.
                likelihood += match formal {
                    _ if own == Fit::Yes => 3,
                    Value::Native(..) => 1 + u32::from(self.is_opaque(formal)),
                    _ => 0,
                };
                if fit == Fit::No {
                    return None;
                }
            }
            Some(Rival { method, erased, phase, fit, likelihood })
        })
    }

    fn argument_fit(&mut self, argument: Argument, formal: Value, boxes: bool) -> Fit {
        match argument {
            Argument::Lambda(..) | Argument::Reference(..) => self.function_fit(argument, formal),
            _ => {
                let actual = self.type_given(argument);
                self.fit(actual, formal, boxes)
            }
        }
    }

    /// The type of an argument, or of what it gives if it is a function.
    pub(super) fn type_given(&mut self, argument: Argument) -> Value {
        match argument {
            Argument::Typed(value) => value,
            Argument::Expression(path) => self.type_at(path),
            Argument::Lambda(parts, _) => self.type_at(parts[0]),
            Argument::Reference(whole, _) => {
                let method = self.evaluator.evaluate(self.evaluator.file, whole);
                self.evaluator.result(method)
            }
        }
    }

    /// Of two with the same parameters the earlier overrides, unless both are abstract
    /// and unrelated: then the narrower result counts, and an interface before a class.
    fn beats(&mut self, later: &Rival, earlier: &Rival, arguments: &[Argument]) -> bool {
        if !self.is_as_specific(later, earlier, arguments) {
            return false;
        } else if !self.is_as_specific(earlier, later, arguments) {
            return true;
        }
        let [narrow, wide] = [later, earlier].map(|it| self.evaluator.result(it.erased));
        let (holder, other) = (earlier.method.holder, later.method.holder);
        earlier.method.is_abstract
            && later.method.is_abstract
            && self.as_class(holder, other).is_none()
            && self.fit(narrow, wide, false) == Fit::Yes
            && (!self.is_interface(holder) || self.fit(wide, narrow, false) == Fit::No)
    }

    fn is_as_specific(&mut self, one: &Rival, other: &Rival, arguments: &[Argument]) -> bool {
        let count = arguments.len().max(one.method.parameters).max(other.method.parameters);
        (0..count).all(|position| {
            let [narrow, wide] = [one, other].map(|it| {
                let position = position.min(it.method.parameters.saturating_sub(1));
                self.formal(&it.method, it.erased, position, it.phase == 2)
            });
            let is_open = narrow == Value::Unknown || wide == Value::Unknown;
            is_open
                || self.fit(narrow, wide, false) == Fit::Yes
                || arguments
                    .get(position)
                    .is_some_and(|&it| self.suits_function_better(it, narrow, wide))
        })
    }
}
