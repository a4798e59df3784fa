//! Which types convert to which, and what operators give.

use super::{Typing, types::class_key};
use crate::extract::{
    graph::value::{Scope, Value},
    lang::summary::java::{OBJECT, STRING},
};

/// How far into arrays, bounds and type arguments two types are compared.
pub(super) const MAX_TYPE_DEPTH: u32 = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// It turns on a type that is not known.
    Maybe,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

/// The numbers are in the order in which they widen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Primitive {
    Void,
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

const BOXES: [(Primitive, &str); 8] = [
    (Primitive::Boolean, "java.lang.Boolean"),
    (Primitive::Byte, "java.lang.Byte"),
    (Primitive::Short, "java.lang.Short"),
    (Primitive::Char, "java.lang.Character"),
    (Primitive::Int, "java.lang.Integer"),
    (Primitive::Long, "java.lang.Long"),
    (Primitive::Float, "java.lang.Float"),
    (Primitive::Double, "java.lang.Double"),
];

impl Primitive {
    fn widens_to(self, wider: Self) -> bool {
        self == wider || (self >= Self::Byte && self < wider && wider != Self::Char)
    }
}

impl Typing<'_, '_, '_> {
    pub(super) fn primitive(&self, value: Value, unboxes: bool) -> Option<Primitive> {
        let name = self.native_name(value)?;
        let unboxed = || BOXES.iter().find(|it| unboxes && it.1 == name).map(|it| it.0);
        name.parse().ok().or_else(unboxed)
    }

    pub(super) fn boxed(&mut self, value: Value) -> Value {
        let Some(primitive) = self.primitive(value, false) else { return value };
        let class = BOXES.iter().find(|it| it.0 == primitive);
        class.map_or(Value::Unknown, |it| self.evaluator.native(it.1, &[]))
    }

    pub(super) fn is_string(&self, value: Value) -> bool {
        self.is_native(value, STRING)
    }

    /// Whether a value can be passed where another type is declared.
    pub(super) fn fit(&mut self, from: Value, to: Value, boxes: bool) -> Fit {
        if from == Value::Unknown || to == Value::Unknown {
            return Fit::Maybe;
        }
        match (self.primitive(from, false), self.primitive(to, false)) {
            (Some(from), Some(to)) => from.widens_to(to).into(),
            (None, None) => self.subtype(from, to, 0),
            _ if !boxes => Fit::No,
            (Some(Primitive::Void), _) => Fit::No,
            (Some(_), None) => {
                let from = self.boxed(from);
                self.subtype(from, to, 0)
            }
            (None, Some(to)) => {
                let supertypes = self.supertypes(from);
                let unboxed = supertypes.first().and_then(|&it| self.primitive(it, true));
                unboxed.is_some_and(|from| from.widens_to(to)).into()
            }
        }
    }

    fn subtype(&mut self, from: Value, to: Value, depth: u32) -> Fit {
        if self.is_native(to, OBJECT) || self.is_native(from, "null") {
            return Fit::Yes;
        } else if from == Value::Unknown || to == Value::Unknown || depth > MAX_TYPE_DEPTH {
            return Fit::Maybe;
        } else if from == to {
            return Fit::Yes;
        }
        match (from, to) {
            (_, Value::Either(parts)) => {
                let parts = self.evaluator.values(parts);
                parts.iter().map(|&it| self.subtype(from, it, depth + 1)).min().unwrap_or(Fit::No)
            }
            // One of another file can only have come through a raw type.
            (_, Value::TypeParameter(owner, position))
                if self.evaluator.index.symbol(owner).file != self.evaluator.file =>
            {
                let bound = self.bound(owner, position, Scope::NONE);
                self.subtype(from, bound, depth + 1)
            }
            (Value::TypeParameter(owner, position), Value::TypeParameter(..)) => {
                let bound = self.bound(owner, position, Scope::NONE);
                self.subtype(bound, to, depth + 1)
            }
            (Value::List(from), Value::List(to)) => {
                let [from, to] = [from, to].map(|it| self.evaluator.part(it, 0));
                match [from, to].map(|it| self.primitive(it, false)) {
                    _ if from == Value::Unknown || to == Value::Unknown => Fit::Maybe,
                    [None, None] => self.subtype(from, to, depth + 1),
                    [from, to] => (from == to).into(),
                }
            }
            (_, Value::TypeParameter(..) | Value::List(_)) => Fit::No,
            _ => match self.as_class(from, to) {
                Some(same) => (depth > 0 || self.arguments_agree(same, to)).into(),
                None if self.may_be_extended_by_library(to) && self.has_opaque_supertype(from) => {
                    Fit::Maybe
                }
                None => Fit::No,
            },
        }
    }

    fn may_be_extended_by_library(&self, class: Value) -> bool {
        matches!(class, Value::Native(..)) && !self.jdk_class(class).is_some_and(|it| it.is_final)
    }

    /// Wildcards are not kept exactly, so only unrelated classes disagree.
    fn arguments_agree(&mut self, one: Value, other: Value) -> bool {
        let (ones, others) = (self.type_arguments(one), self.type_arguments(other));
        ones.iter().zip(others.iter()).all(|(&one, &other)| {
            let is_class = |it| matches!(it, Value::Instance(..)) || self.jdk_class(it).is_some();
            !(is_class(one) && is_class(other))
                || self.subtype(one, other, 1) != Fit::No
                || self.subtype(other, one, 1) != Fit::No
        })
    }

    /// The closest type that two values have.
    pub(super) fn common(&mut self, one: Value, other: Value) -> Value {
        if one == other || other == Value::Unknown {
            return if self.is_native(one, "null") { other } else { one };
        } else if one == Value::Unknown {
            return self.common(other, one);
        }
        let has_primitive = [one, other].iter().any(|&it| self.primitive(it, false).is_some());
        if let (true, Some(first), Some(second)) =
            (has_primitive, self.primitive(one, true), self.primitive(other, true))
            && (first == second || first.min(second) >= Primitive::Byte)
        {
            return self.evaluator.native(first.max(second).into(), &[]);
        }
        let (one, other) = (self.boxed(one), self.boxed(other));
        if class_key(one).is_some() && class_key(one) == class_key(other) {
            let arguments = self.type_arguments(one);
            return if arguments.is_empty() || arguments.contains(&Value::Unknown) {
                other
            } else {
                one
            };
        } else if self.subtype(other, one, 1) == Fit::Yes {
            return one;
        } else if self.subtype(one, other, 1) == Fit::Yes {
            return other;
        }
        let mut shared: Vec<Value> = Vec::new();
        for &candidate in self.supertypes(one).iter() {
            let is_implied = shared.iter().any(|&it| self.as_class(it, candidate).is_some());
            if !is_implied && self.as_class(other, candidate).is_some() {
                shared.push(candidate);
            }
        }
        self.evaluator.choice(Value::Either, &shared)
    }

    pub(super) fn operation(&mut self, operands: &[Value]) -> Value {
        if let Some(&string) = operands.iter().find(|&&it| self.is_string(it)) {
            return string;
        }
        let primitives: Option<Vec<_>> =
            operands.iter().map(|&it| self.primitive(it, true)).collect();
        match primitives.and_then(|all| all.into_iter().max()) {
            Some(Primitive::Boolean) => self.evaluator.native("boolean", &[]),
            Some(widest) => self.evaluator.native(widest.max(Primitive::Int).into(), &[]),
            None => Value::Unknown,
        }
    }
}
