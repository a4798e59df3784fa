//! What a test leaves of a value that has several alternatives.

use super::{SymbolKind, evaluator::Evaluator, value::Value};
use crate::extract::lang::summary::LITERAL;

impl Evaluator<'_> {
    /// A value after a test for the type of `to` has held or failed.
    pub fn narrowed(&mut self, value: Value, to: Value, holds: bool) -> Value {
        if to == Value::Unknown {
            return value;
        }
        let (choices, wanted) = (self.alternatives(value), self.alternatives(to));
        let kept: Vec<_> = (choices.iter().copied())
            .filter(|&choice| wanted.iter().any(|&it| self.is_a(choice, it)) == holds)
            .collect();
        match kept.len() {
            0 if holds => to,
            count if count == 0 || count == choices.len() => value,
            _ => self.choice(Value::Union, &kept),
        }
    }

    /// A value after one of its members has proved equal to a literal or an enum's case.
    pub fn tagged(&mut self, value: Value, name: &str, tag: Value) -> Value {
        let mut choices = if self.is_tag(tag) { self.alternatives(value) } else { Vec::new() };
        if choices.len() < 2 {
            return value;
        }
        choices.retain(|&choice| {
            let member = self.member(choice, name);
            let own = self.alternatives(member);
            own.is_empty() || own.iter().any(|&own| !self.is_tag(own) || is_same(own, tag))
        });
        self.choice(Value::Union, &choices).or_else(|| value)
    }

    pub fn is_tag(&self, value: Value) -> bool {
        match value {
            Value::Native(name, _) => self.native_name(name).starts_with(LITERAL),
            _ => (value.symbol().map(|it| self.index.symbol(it)))
                .and_then(|it| it.parent.filter(|_| it.kind == SymbolKind::Constant))
                .is_some_and(|parent| self.index.symbol(parent).kind == SymbolKind::Enum),
        }
    }

    /// The values that one may be, past variables and the aliases of unions.
    fn alternatives(&mut self, value: Value) -> Vec<Value> {
        match self.spread_out(value) {
            Value::Unknown => Vec::new(),
            Value::Union(choices) => self.values(choices).to_vec(),
            only => vec![only],
        }
    }

    fn spread_out(&mut self, value: Value) -> Value {
        match value {
            Value::Instance(alias, _) if self.index.symbol(alias).kind == SymbolKind::Type => {
                match self.declared_value(value) {
                    Value::Union(_) | Value::Instance(..) => self.through(value, Self::spread_out),
                    _ => value,
                }
            }
            Value::Union(_) => self.through(value, Self::spread_out),
            _ if self.is_tag(value) => value,
            _ if value.symbol().is_some_and(|it| self.index.symbol(it).kind.holds_value()) => {
                self.through(value, Self::spread_out)
            }
            _ => value,
        }
    }

    fn is_a(&mut self, value: Value, other: Value) -> bool {
        match (value, other) {
            (Value::Instance(class, _), Value::Instance(other, _)) => {
                class == other || self.ancestors(class).contains(&other)
            }
            (Value::Either(choices) | Value::Described(choices), _) => {
                self.is_a(self.part(choices, 0), other)
            }
            (Value::List(_) | Value::Tuple(_), Value::List(_)) => true,
            (Value::Native(name, _), Value::Native(other, _)) => name == other,
            _ => value == other,
        }
    }
}

fn is_same(one: Value, other: Value) -> bool {
    one == other || (one.symbol().is_some() && one.symbol() == other.symbol())
}
