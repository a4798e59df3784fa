//! The classes that docblocks name as types.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{Front, syntax::text, types::is_class_name};

/// A tag that takes a type, with the rest of its line and of the brackets that it leaves open.
static TYPED_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let tags = "param|return|var|throws|property|method|mixin|extends|implements|use|template";
    Regex::new(&format!(r"@(?:psalm-|phpstan-)?({tags})[a-z-]*[ \t]+([^@]*)")).expect("it is valid")
});

impl Front<'_> {
    /// Notes the types in the docblocks of a stretch of code to which the current names apply.
    pub(super) fn documented_types(&mut self, code: Range<u32>) {
        let first = self.trivia.partition_point(|it| it.span.start.offset < code.start);
        let inside = self.trivia[first..].iter();
        let inside = inside.take_while(|it| it.span.start.offset < code.end);
        let mut templates = Vec::new();
        for docblock in inside.filter(|it| it.kind.is_docblock()) {
            for tag in TYPED_TAG.captures_iter(text(docblock.value)) {
                let Some(rest) = tag.get(2) else { continue };
                let mut written = rest.as_str();
                if &tag[1] == "template" {
                    let (name, bound) = written.split_once(char::is_whitespace).unwrap_or_default();
                    templates.push(name);
                    written = bound.strip_prefix("of ").unwrap_or_default();
                } else if &tag[1] == "method" {
                    written = written.strip_prefix("static ").unwrap_or(written);
                }
                let line = self.source.line(docblock.span.start.offset + rest.start() as u32);
                let names = names_in(written, if &tag[1] == "method" { 2 } else { 1 });
                for name in names.into_iter().filter(|name| !templates.contains(name)) {
                    let class = self.out.global(&self.names.class(name));
                    self.out.mention_in_docs(class, line);
                }
            }
        }
    }
}

/// The class names in the first `words` of a tag's text. Brackets, `|` and `&` join words.
fn names_in(text: &str, mut words: u32) -> Vec<&str> {
    let is_in_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '\\' | '$');
    let (mut names, mut depth, mut rest) = (Vec::new(), 0, text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '\'' | '"' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if is_in_name(first) => rest.find(|it| !is_in_name(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (before, (token, after)) = (&text[..text.len() - rest.len()], rest.split_at(length));
        match first {
            '<' | '(' | '{' | '[' => depth += 1,
            '>' | ')' | '}' | ']' => depth -= 1,
            ' ' | '\t' | '\r' | '\n' if depth <= 0 => {
                if !before.ends_with(['|', '&', ':', ' ']) && !after.starts_with('|') {
                    words -= 1;
                }
                if words == 0 || first == '\n' {
                    break;
                }
            }
            _ => {
                // The key of a shape, the name of a method, and the constant of a class.
                let is_key =
                    after.trim_start_matches('?').starts_with(':') && !after.starts_with("::");
                let is_member = after.starts_with('(') || before.ends_with("::");
                names.extend((is_class_name(token) && !is_key && !is_member).then_some(token));
            }
        }
        rest = after;
    }
    names
}
