//! The PHP of a Blade view as one file, line for line, so that the names in it become references.

use heck::ToUpperCamelCase;
use itertools::Itertools;

use super::blade::{Piece, piece, split_arguments};
use crate::{
    extract::{
        lang::{Analysis, Source, Wanted, php},
        workspace::Language,
    },
    facts::Diagnostic,
};

struct View {
    code: String,
    /// The line that `code` has come to.
    line: u32,
    /// The classes that its components would have, each with a line.
    classes: Vec<(String, u32)>,
    /// Inside the tag of a component, `:name="..."` holds PHP.
    is_in_component: bool,
}

pub(super) fn analyse(path: &str, text: &str) -> Analysis {
    let mut view =
        View { code: String::new(), line: 1, classes: Vec::new(), is_in_component: false };
    let mut rest = text;
    while let Some(at) = view.next_sign(rest) {
        view.pass(&rest[..at]);
        let is_in_word = rest[..at].ends_with(|last: char| last.is_alphanumeric());
        rest = view.read(&rest[at..], is_in_word);
    }
    let source = Source::new(path, Language::Php, &view.code);
    let mut analysis = php::analyse_with(&source, Wanted::ALL, &view.classes);
    for it in &mut analysis.diagnostics {
        let message = format!("names in this view may be missed: {}", it.message);
        *it = Diagnostic::unknown(it.file.clone(), it.line, message);
    }
    analysis
}

impl View {
    fn next_sign(&self, text: &str) -> Option<usize> {
        if self.is_in_component {
            return text.find(['{', '@', '<', '>', ':']);
        }
        memchr::memchr3(b'{', b'@', b'<', text.as_bytes())
    }

    /// Keeps only the line breaks of some markup.
    fn pass(&mut self, markup: &str) {
        self.line += markup.matches('\n').count() as u32;
        self.code.extend(markup.matches('\n'));
    }

    /// Takes one piece from the start of a text, and gives the rest.
    fn read<'t>(&mut self, text: &'t str, is_in_word: bool) -> &'t str {
        let (piece, mut after) = piece(text, is_in_word);
        let written = &text[..text.len() - after.len()];
        let between = |open: &str, close: &str| {
            written.strip_prefix(open).map(|code| code.strip_suffix(close).unwrap_or(code))
        };
        let code = match piece {
            Piece::Text(":") if !is_in_word && let Some((value, rest)) = bound_attribute(after) => {
                after = rest;
                Some(format!("[{value}]"))
            }
            // A doubled colon leaves the attribute to a script.
            Piece::Text(":") if after.starts_with(':') => {
                after = &after[1..];
                None
            }
            Piece::Text(sign) => {
                self.is_in_component &= sign != ">";
                if sign == "<" {
                    self.tag(after);
                }
                None
            }
            _ if written.starts_with("{{--") => None,
            _ if written.ends_with("@endphp") => between("@php", "@endphp").map(str::to_owned),
            _ if written.starts_with('@') => self.directive(&written[1..]),
            Piece::Echo(echoed) if !written.starts_with("<?php") => Some(format!("echo {echoed}")),
            _ => between("<?php", "?>").map(str::to_owned),
        };
        let code = code.map_or(String::new(), |code| format!("<?php {code} ?>"));
        // What is left out of a piece may hold line breaks too.
        let written = &text[..text.len() - after.len()];
        let (all, kept) = (written.matches('\n').count(), code.matches('\n').count());
        self.code += &code;
        self.code.extend(std::iter::repeat_n('\n', all.saturating_sub(kept)));
        self.line += all as u32;
        after
    }

    fn directive(&mut self, written: &str) -> Option<String> {
        let (name, inside) = written.split_once('(')?;
        let arguments = split_arguments(inside).0;
        let mut words = arguments.split(',').map(|word| word.trim().trim_matches(['\'', '"']));
        let (first, second) = (words.next()?, words.next());
        let class = |name: &str| name.replace("\\\\", "\\").trim_start_matches('\\').to_owned();
        Some(match name.trim_end() {
            "foreach" | "forelse" => format!("foreach ({arguments});"),
            "for" => format!("for ({arguments});"),
            "use" => format!(
                "use {}{}",
                class(first),
                second.map_or(String::new(), |it| format!(" as {it}"))
            ),
            "inject" => match second? {
                constant if constant.ends_with("::class") => format!("${first} = {constant}"),
                name if name.contains('\\') => format!("${first} = \\{}::class", class(name)),
                _ => return None,
            },
            "php" => arguments.to_owned(),
            // Prose and CSS may look like a directive too.
            _ if !arguments.contains(['$', '\'', '"']) && !arguments.contains("::") => return None,
            name => {
                if name == "livewire" {
                    self.livewire(first);
                }
                format!("[{arguments}]")
            }
        })
    }

    fn tag(&mut self, text: &str) {
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || "-_.:".contains(it);
        let name = &text[..text.find(|it| !is_in_name(it)).unwrap_or(text.len())];
        self.is_in_component = name.starts_with("x-") || name.starts_with("livewire:");
        if let Some(component) = name.strip_prefix("livewire:") {
            self.livewire(component);
        } else if let Some(component) = name.strip_prefix("x-").filter(|it| !it.starts_with("slot"))
        {
            self.component("App\\View\\Components", component);
        }
    }

    fn livewire(&mut self, name: &str) {
        self.component("App\\Livewire", name);
        self.component("App\\Http\\Livewire", name);
    }

    /// A name with `::` is a package's.
    fn component(&mut self, namespace: &str, name: &str) {
        if !name.contains([':', '$']) {
            let parts = name.split('.').map(ToUpperCamelCase::to_upper_camel_case).join("\\");
            self.classes.push((format!("{namespace}\\{parts}"), self.line));
        }
    }
}

/// The value of `name="value"` at the start of a text, and what follows it.
fn bound_attribute(text: &str) -> Option<(&str, &str)> {
    let value =
        text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-_.".contains(it));
    value.strip_prefix("=\"").filter(|_| value.len() < text.len())?.split_once('"')
}
