//! What the attributes of a template or view assign to and call, as code for the end of its module.
//!
//! Names there belong to a component that is not always known, so they become members of one global.

use std::collections::BTreeSet;

use html_escape::decode_html_entities as decode;
use itertools::Itertools;

/// The global whose members stand for the names in markup. By itself it is an unknown value.
pub const MARKUP: &str = "__markup__";

#[derive(Default)]
pub struct Markup(BTreeSet<String>);

impl Markup {
    /// Notes what a handler or a two-way binding writes.
    pub fn note_writes(&mut self, attribute: &str, code: &str) {
        let is_model = ["v-model", "x-model"].iter().any(|it| attribute.starts_with(it));
        if is_model || attribute.ends_with(".sync") {
            self.write(code, MARKUP);
        } else if is_handler(attribute) && code.contains('=') {
            let code = decode(code);
            for (at, _) in code.match_indices('=') {
                let (before, after) = (&code[..at], &code[at + 1..]);
                if !after.starts_with(['=', '>'])
                    && let Some(value) = assigned(after.trim_start())
                {
                    let target = before.trim_end_matches(['+', '|', '&', '?']);
                    self.write(target, if before.ends_with('+') { MARKUP } else { value });
                }
            }
        }
    }

    /// Notes the functions that a handler calls or names.
    pub fn note_calls(&mut self, attribute: &str, code: &str) {
        if is_handler(attribute) {
            let names = code.split('(').filter_map(last_path);
            self.0.extend(names.map(|name| format!("{MARKUP}.{name}")));
        }
    }

    /// One line with a function that nothing calls.
    pub fn code(&self) -> String {
        if self.0.is_empty() {
            String::new()
        } else {
            format!("(()=>{{{}}});", self.0.iter().join(";"))
        }
    }

    fn write(&mut self, target: &str, value: &str) {
        self.0.extend(last_path(target).map(|path| format!("{MARKUP}.{path}={value}")));
    }
}

pub fn is_handler(attribute: &str) -> bool {
    ["@", "on", "x-on:", "v-on:", "x-init", "x-effect", "x-intersect"]
        .iter()
        .any(|it| attribute.starts_with(it))
}

/// The last one or two names of the chain that some code ends with, such as `form.kind`.
fn last_path(code: &str) -> Option<&str> {
    let is_part = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '$' | '.');
    let code = code.trim_end();
    let path = &code[code.trim_end_matches(is_part).len()..];
    let path = path.strip_prefix("this.").unwrap_or(path);
    let path = path.rmatch_indices('.').nth(1).map_or(path, |(at, _)| &path[at + 1..]);
    path.split('.').all(|name| name.starts_with(|it: char| !it.is_ascii_digit())).then_some(path)
}

/// The value that some code starts with: a string or an unknown. `None` for a flag or a number,
/// which state is never taken to keep.
fn assigned(code: &str) -> Option<&str> {
    let word = code.split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
    if code.starts_with(|it: char| it == '!' || it.is_ascii_digit())
        || matches!(word, "true" | "false" | "null" | "undefined")
    {
        return None;
    }
    let string = || {
        let quote = code.chars().next().filter(|it| matches!(it, '\'' | '"'))?;
        let (text, rest) = code[1..].split_once(quote)?;
        let rest = rest.trim_start();
        let is_whole = rest.is_empty() || rest.starts_with([';', ',', ')', '}']);
        (is_whole && !text.contains(['\\', '\r', '\n'])).then(|| &code[..text.len() + 2])
    };
    Some(string().unwrap_or(MARKUP))
}
