//! What the functions of PHP and Laravel's helpers do with the values that they are given.

use mago_span::HasSpan;

use super::{
    FUNCTION_MARK, Front,
    calls::{Invocation, Receiver},
};
use crate::extract::lang::summary::{EdgeType, Path, PathId, SymbolKind};

impl Invocation<'_> {
    /// The position of the callback, for a function that takes one.
    fn callback_position(&self) -> Option<usize> {
        match self.name {
            "fromCallable" => Some(0),
            _ if self.receiver != Receiver::None => None,
            "array_map"
            | "call_user_func"
            | "call_user_func_array"
            | "register_shutdown_function"
            | "set_error_handler"
            | "set_exception_handler"
            | "spl_autoload_register" => Some(0),
            "array_filter"
            | "array_walk"
            | "array_reduce"
            | "array_find"
            | "array_any"
            | "array_all"
            | "usort"
            | "uasort"
            | "uksort"
            | "preg_replace_callback"
            | "tap"
            | "with" => Some(1),
            _ => None,
        }
    }

    pub fn takes_callback(&self) -> bool {
        self.callback_position().is_some()
    }
}

impl<'a> Front<'a> {
    /// A list of what iterating over a value gives.
    pub(super) fn list_of(&mut self, items: PathId) -> PathId {
        let element = self.out.element(items);
        self.out.list(element)
    }

    pub(super) fn is_collection(&self, class: Option<PathId>) -> bool {
        matches!(class.map(|it| self.out.path_at(it)), Some(Path::Global(name))
            if self.out.text(name).ends_with("\\Collection") || self.out.text(name).starts_with("Array"))
    }

    /// The function that a call takes its callback for.
    pub(super) fn callback_of_function(&mut self, call: &Invocation) -> Option<PathId> {
        let other = call.values[1 - call.callback_position()?]?;
        let element = Some(self.out.element(other));
        let parameters = match call.name {
            "tap" | "with" | "call_user_func" => [Some(other), None],
            "usort" | "uasort" => [element, element],
            "array_reduce" => [None, element],
            name if name.starts_with("array_") => [element, None],
            _ => return None,
        };
        Some(self.out.function(None, &parameters))
    }

    pub(super) fn function_result(&mut self, call: &Invocation<'a>) -> Option<PathId> {
        let callback = call.callback_position().and_then(|position| {
            let Some(name) = call.text(position).filter(|it| !it.contains(':')) else {
                return call.values[position];
            };
            let function =
                self.out.global(&[name.trim_start_matches('\\'), FUNCTION_MARK].concat());
            self.refer(EdgeType::Reference, function, call.written(position)?.span());
            Some(function)
        });
        let [first, second, ..] = call.values;
        Some(match call.name {
            "fromCallable" => callback?,
            _ if call.receiver != Receiver::None => return None,
            "assert" | "abort_unless" | "throw_unless" | "abort_if" | "throw_if" => {
                self.assume(call.written(0)?, !call.name.ends_with("_if"), 0);
                return None;
            }
            "define" if self.names.namespace().is_empty() && self.owner.is_none() => {
                let line = self.line(call.span);
                let constant =
                    self.out.declare(call.text(0)?, SymbolKind::Constant, line..=line, None);
                self.out.set_value(constant, second);
                return None;
            }
            "array_map" => {
                let result = self.out.call(callback?);
                self.out.list(result)
            }
            "with" if call.arguments.len() == 1 => first?,
            "call_user_func" | "call_user_func_array" | "array_reduce" | "with" => {
                self.out.call(callback?)
            }
            "once" | "rescue" => self.out.call(first?),
            "tap" | "optional" if call.name == "tap" || call.arguments.len() == 1 => first?,
            "array_merge" => {
                let all = call.values.into_iter().fold(None, |all, list| self.one_of(all, list));
                self.list_of(all?)
            }
            "array_filter" | "array_values" | "array_slice" | "array_reverse" | "array_unique"
            | "array_diff" | "array_diff_key" | "iterator_to_array" | "collect" => {
                self.list_of(first?)
            }
            "reset" | "end" | "current" | "next" | "array_pop" | "array_shift" | "array_first"
            | "array_last" | "array_find" | "head" | "last" => self.out.element(first?),
            _ => return None,
        })
    }
}
