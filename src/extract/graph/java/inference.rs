//! Works out a call's type arguments from its arguments, and from the type that it must give.

use itertools::Itertools;

use super::{
    Typing,
    conversions::MAX_TYPE_DEPTH,
    overloads::{Argument, Choice},
};
use crate::extract::{
    graph::value::Value,
    lang::summary::{Path, java::ANY_TYPE},
};

/// What is known of one type parameter.
#[derive(Clone, Copy, Default)]
struct Limits {
    /// The closest type of the values that it must hold.
    lower: Value,
    /// A type that it must fit, which counts only if there are no such values.
    upper: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// The known type is passed as the pattern.
    Into,
    /// The pattern is passed as the known type.
    OutOf,
}

impl Typing<'_, '_, '_> {
    pub(super) fn infer(
        &mut self,
        choice: &Choice,
        arguments: &[Argument],
        expected: Option<Argument>,
    ) -> Vec<Value> {
        let Choice { method, spread, .. } = choice;
        if method.type_parameters == 0 {
            return Vec::new();
        }
        let variables = (0..method.type_parameters as u32).map(Value::Variable).collect_vec();
        let open = self.callee(method, &variables, arguments.len());
        let limits = &mut vec![Limits::default(); variables.len()];
        if let Some(expected) = expected {
            let (result, expected) = (self.evaluator.result(open), self.type_given(expected));
            self.limit(result, expected, Flow::OutOf, limits, 0);
        }
        for (position, &argument) in arguments.iter().enumerate() {
            let mut pattern = self.formal(method, open, position, *spread);
            if matches!(argument, Argument::Lambda(..) | Argument::Reference(..)) {
                let Some((result, parameters)) = self.function_parts(pattern) else { continue };
                for (pattern, taken) in parameters.into_iter().zip(self.types_taken(argument)) {
                    self.limit(pattern, taken, Flow::OutOf, limits, 0);
                }
                pattern = result;
            }
            let given = match self.generic_without_arguments(argument) {
                Some(inner) => {
                    let so_far = self.callee(method, &estimates(limits), arguments.len());
                    let target = Argument::Typed(self.formal(method, so_far, position, *spread));
                    let type_arguments = self.infer(&inner, &[], Some(target));
                    let callee = self.callee(&inner.method, &type_arguments, 0);
                    self.evaluator.result(callee)
                }
                None => self.type_given(argument),
            };
            self.limit(pattern, given, Flow::Into, limits, 0);
        }
        estimates(limits)
    }

    /// A call such as `toList()`, whose type arguments can only come from where it is passed.
    fn generic_without_arguments(&mut self, argument: Argument) -> Option<Choice> {
        let (Argument::Expression(path), summary) = (argument, self.summary()) else { return None };
        let Path::Call(given) = summary.path(path) else { return None };
        let Path::Given(callee, arguments) = summary.path(given) else { return None };
        if arguments.count() > 0 {
            return None;
        }
        let (methods, searched) = self.named_by(callee);
        self.choose(methods, &searched, &[]).filter(|it| it.method.type_parameters > 0)
    }

    /// The types of a function's first parameters, as far as it states them itself.
    fn types_taken(&mut self, function: Argument) -> Vec<Value> {
        match function {
            Argument::Lambda(parts, _) => self.types_at(&parts[1..]),
            Argument::Reference(whole, callee) => {
                self.unbound_receiver(whole, callee).into_iter().collect()
            }
            Argument::Expression(_) | Argument::Typed(_) => Vec::new(),
        }
    }

    fn limit(
        &mut self,
        pattern: Value,
        known: Value,
        flow: Flow,
        limits: &mut [Limits],
        depth: u32,
    ) {
        let says_nothing = known == Value::Unknown || self.is_native(known, "null");
        if says_nothing || depth > MAX_TYPE_DEPTH {
            return;
        } else if let Some(lower) = self.lower_bound(pattern) {
            let flow = if flow == Flow::Into { Flow::OutOf } else { flow };
            return self.limit(lower, known, flow, limits, depth + 1);
        }
        let known = self.lower_bound(known).unwrap_or(known);
        let pairs = match (pattern, known) {
            (Value::Variable(position), _) => {
                let (known, own) = (self.boxed(known), &mut limits[position as usize]);
                match flow {
                    Flow::OutOf if self.is_native(known, ANY_TYPE) => {}
                    Flow::OutOf => own.upper = own.upper.or_else(|| known),
                    Flow::Into => own.lower = self.common(own.lower, known),
                }
                return;
            }
            (Value::List(pattern), Value::List(known)) => {
                [pattern, known].map(|it| self.evaluator.values(it))
            }
            _ if self.type_arguments(pattern).is_empty() && flow == Flow::Into => return,
            _ => {
                let aligned = (self.as_class(known, pattern).map(|known| [pattern, known]))
                    .or_else(|| self.as_class(pattern, known).map(|pattern| [pattern, known]));
                let Some(aligned) = aligned else { return };
                aligned.map(|it| self.type_arguments(it))
            }
        };
        for (&pattern, &known) in pairs[0].iter().zip(pairs[1].iter()) {
            self.evaluator.step(|evaluator| {
                self.java.typing(evaluator).limit(pattern, known, flow, limits, depth + 1);
                Value::Unknown
            });
        }
    }
}

fn estimates(limits: &[Limits]) -> Vec<Value> {
    limits.iter().map(|it| it.lower.or_else(|| it.upper)).collect()
}
