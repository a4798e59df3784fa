//! The functions that sort an array.

use std::cmp::Ordering;

use itertools::Itertools;

use super::at;
use crate::extract::frameworks::laravel::php::{
    Args, Array, Interpreter, Key, READ_PER_STEP, Value, compare::order,
};

impl<'a> Interpreter<'a> {
    /// The sorted array. If the order is not known, no element is sure of its place.
    pub(super) fn sorted(&mut self, name: &str, values: &[Value<'a>]) -> Option<Array<'a>> {
        let kind = name.strip_suffix("sort")?;
        if !matches!(kind, "" | "r" | "a" | "ar" | "k" | "kr" | "u" | "ua" | "uk") {
            return None;
        }
        let array = at(values, 0).to_array();
        let compared = |(key, value): &(Key, Value<'a>)| {
            if kind.contains('k') { key.value() } else { value.plain().clone() }
        };
        let callback = values.get(1).filter(|_| kind.starts_with('u'));
        let mut is_known = callback.is_some()
            || (values.len() == 1
                && have_one_order(&array.entries().map(|it| compared(&it)).collect_vec()));
        let mut sorted: Vec<(Key, Value)> = Vec::new();
        // Rust's own sorts may panic on a callback that contradicts itself.
        for entry in array.entries() {
            let position = sorted.partition_point(|earlier| {
                let (earlier, new) = (compared(earlier), compared(&entry));
                let order = match callback {
                    _ if !is_known => None,
                    Some(callback) => {
                        self.call(callback, Args::of([earlier, new])).int().map(|it| it.cmp(&0))
                    }
                    None if kind.ends_with('r') => order(&new, &earlier),
                    None => order(&earlier, &new),
                };
                is_known &= order.is_some();
                order != Some(Ordering::Greater)
            });
            if !self.afford(1 + (sorted.len() - position) / READ_PER_STEP) {
                return None;
            }
            sorted.insert(position, entry);
        }
        let sorted: Array = if kind.contains(['a', 'k']) {
            sorted.into_iter().collect()
        } else {
            sorted.into_iter().map(|(_, value)| value).collect()
        };
        Some(if is_known { sorted } else { sorted.blurred() })
    }
}

/// Numbers compare with each other as numbers and with other text as text, so a mix has no one order.
fn have_one_order(values: &[Value]) -> bool {
    let are_all = |test: fn(&Value) -> bool| values.iter().all(test);
    let numbers = values.iter().filter(|value| value.numeric().is_some()).count();
    (numbers <= 1 && are_all(|it| matches!(it, Value::Str(_) | Value::Int(_) | Value::Null)))
        || (numbers == values.len() && are_all(|it| !matches!(it, Value::Null | Value::Bool(_))))
}
