//! PHP's own functions. Those that take a callback are in the prelude.

mod arrays;
mod filesystem;
mod paths;
mod patterns;
mod reflection;
mod sorting;
mod strings;
mod words;

use itertools::Itertools;

pub use self::strings::fits_wildcards;
use super::{Args, Interpreter, READ_PER_STEP, Value};

/// Functions that take more arguments than are modelled, by how many those are.
const MOST_ARGUMENTS: [&str; 4] = [
    "array_keys array_unique count sizeof intval strlen strtolower strtoupper ucfirst lcfirst",
    "strpos stripos strrpos strrchr substr_count filter_var",
    "str_replace str_ireplace preg_match substr",
    "preg_replace",
];

fn is_modelled(name: &str, args: &Args) -> bool {
    let name = name.trim_start_matches("mb_");
    let row = MOST_ARGUMENTS.iter().position(|names| names.split(' ').any(|known| known == name));
    // These two can only stand in their own positions.
    args.named.iter().all(|(name, _)| matches!(name.as_str(), "strict" | "associative"))
        && row.is_none_or(|row| args.positional.len() <= row + 1)
}

impl<'a> Interpreter<'a> {
    /// `name` is in lower case.
    pub(super) fn call_builtin(&mut self, name: &str, args: Args<'a>) -> Value<'a> {
        if let Some(result) = self.call_intrinsic(name, &args).or_else(|| self.reflect(name, &args))
        {
            return result;
        }
        if name == "count" && args.first().object().is_some() {
            return self.call_method(&args.first(), "count", Args::default());
        }
        let origin = args.values().filter_map(Value::origin).max();
        let mut values: Vec<Value> = args.values().map(|value| value.plain().clone()).collect();
        values.iter().for_each(|value| self.charge_copying(value));
        if !self.afford(pairing_steps(name, &values)) {
            return Value::UNKNOWN;
        }
        let is_modelled = is_modelled(name, &args);
        let mut result = is_modelled.then(|| self.array_function(name, &values)).flatten();
        if result.is_none() && is_modelled {
            values = values.iter().map(|value| self.stringify(value)).collect();
            if let Some(answer) = self.file_function(name, &values) {
                return answer;
            }
            result = strings::transform(name, &values)
                .or_else(|| paths::transform(name, &values))
                .or_else(|| self.inspect(name, &values));
        }
        let Some(result) = result else {
            if !name.starts_with("assay_") && self.load_helper(name) {
                return self.call_function(name, args);
            }
            return match self.stand_ins("Assay\\VendorFunctions", name) {
                Some(class) => self.call_static(class, name, args),
                None => self.call_unseen_function(name, &args),
            };
        };
        self.charge_copying(&result);
        result.with(origin)
    }

    /// Functions that need the whole of their arguments, and so take them at their defaults.
    fn inspect(&mut self, name: &str, values: &[Value<'a>]) -> Option<Value<'a>> {
        let (values, origins): (Vec<_>, Vec<_>) =
            values.iter().map(Value::settled).collect::<Option<_>>()?;
        let result =
            strings::inspect(name, &values).or_else(|| self.pattern_function(name, &values))?;
        Some(result.with(origins.into_iter().max().flatten()))
    }
}

/// What a function costs that compares each part of one argument with each part of another.
fn pairing_steps(name: &str, values: &[Value]) -> usize {
    #[rustfmt::skip]
    let pairs_up = matches!(name.trim_start_matches("mb_"),
        "array_diff" | "array_intersect" | "in_array" | "str_replace" | "str_ireplace" | "strtr"
        | "trim" | "ltrim" | "rtrim" | "ucwords");
    if !pairs_up {
        return 0;
    }
    values.iter().map(Value::nested_length).k_largest(2).product::<usize>() / READ_PER_STEP
}

/// The argument at `index`, or null.
fn at<'a>(values: &[Value<'a>], index: usize) -> Value<'a> {
    values.get(index).cloned().unwrap_or_default()
}

/// The range that PHP's offset and length mean, either of which may count from the end.
fn range(count: usize, offset: &Value, length: &Value) -> Option<std::ops::Range<usize>> {
    let count = count as i64;
    let offset = offset.int()?;
    let start = if offset < 0 { count + offset } else { offset }.clamp(0, count);
    let end = match length {
        Value::Null => count,
        _ if length.int()? < 0 => count + length.int()?,
        _ => start.saturating_add(length.int()?),
    };
    Some(start as usize..end.clamp(start, count) as usize)
}
