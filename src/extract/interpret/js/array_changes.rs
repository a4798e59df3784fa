//! The methods that change an array in place.

use std::rc::Rc;

use super::Js;
use crate::extract::{
    interpret::{Call, Domain, Evaluator, Object, Place, Value},
    lang::script::{Node, Script},
};

impl<D: Domain<Dialect = Js>> Evaluator<'_, D> {
    pub(super) fn change_array(&mut self, array: &Rc<Object>, name: &str, call: &Call) -> Value {
        let is_adding = matches!(name, "push" | "unshift");
        let is_spread = call.site.is_some_and(|site| self.spreads_unknown(site, call));
        let variants = (is_adding && !is_spread).then(|| self.variants(array)).flatten();
        let Some((mut items, may_grow)) = self.items_to_change(array) else {
            return Value::Unknown;
        };
        let is_known = !array.is_open();
        match name {
            "push" if may_grow => items.extend_from_slice(call.arguments),
            "unshift" if may_grow => drop(items.splice(..0, call.arguments.iter().cloned())),
            "pop" if is_known => return items.pop().unwrap_or(Value::Undefined),
            "shift" if is_known => {
                return if items.is_empty() { Value::Undefined } else { items.remove(0) };
            }
            "reverse" if is_known => items.reverse(),
            "sort" if is_known && sort(&mut items, call) => {}
            _ => array.leave_open(),
        }
        drop(items);
        if is_spread || !is_known {
            array.leave_open();
        }
        if let Some(before) = variants.filter(|_| !is_known) {
            let after = self.each(&before, |this, variant| {
                let (known, open) = this.known_items(variant);
                let lists = if name == "push" {
                    [&known[..], call.arguments]
                } else {
                    [call.arguments, &known[..]]
                };
                if open { Value::Unknown } else { this.array(lists.concat()) }
            });
            self.vary(array, before, after);
        }
        if matches!(name, "fill" | "reverse" | "sort") {
            Value::Object(array.clone())
        } else {
            Value::Unknown
        }
    }

    /// Whether a call may have more or fewer arguments than it seems to.
    fn spreads_unknown(&self, site: Place, call: &Call) -> bool {
        let has_spread = |script: &Script| {
            script.call(site.node).is_some_and(|it| {
                it.arguments.iter().any(|&it| matches!(script[it], Node::Spread(_)))
            })
        };
        matches!(call.arguments.last(), Some(Value::Unknown))
            && self.scripts.get(site.file).is_some_and(has_spread)
    }
}

/// Sorts as `sort()` does, and returns whether the order is then known.
pub(super) fn sort(items: &mut [Value], call: &Call) -> bool {
    let is_known = call.arguments.is_empty() && items.iter().all(|it| it.as_str().is_some());
    if is_known {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    is_known || items.len() < 2
}
