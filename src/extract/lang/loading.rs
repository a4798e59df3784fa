//! Where a file can name other files at all. Each way to do so takes one of a few words, so the
//! text without them need not be analysed for its dependencies.

use std::{ops::Range, sync::LazyLock};

use regex::bytes::{Regex, RegexBuilder};

use crate::extract::workspace::Language;

/// A shorter rest is parsed too, as that costs less than the risk of parsing the head in vain.
const MIN_SKIPPED_BYTES: usize = 1 << 10;

/// The ends of those words in a text, in order. They may stand in comments and strings.
pub struct LoadingWords(Vec<u32>);

impl LoadingWords {
    /// `None` where any name can make a dependency.
    pub fn of(language: Language, text: &str) -> Option<Self> {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bimport\b"));
        static IN_SCRIPTS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r#"\b(?:import(?:Scripts)?|require(?:js)?|define|(?:Shared)?Worker)\b|\bfrom\s*['"/]"#,
            )
        });
        let words = match language {
            Language::Python if imports_by_call(text) => return None,
            Language::Python | Language::Go => &IMPORT,
            Language::JavaScript | Language::TypeScript => &IN_SCRIPTS,
            Language::Php | Language::Java | Language::Vue => return None,
        };
        Some(Self(words.find_iter(text.as_bytes()).map(|word| word.end() as u32).collect()))
    }

    pub fn any_in(&self, range: Range<u32>) -> bool {
        let first = self.0.partition_point(|&end| end <= range.start);
        self.0.get(first).is_some_and(|&end| end <= range.end)
    }

    /// The start of the text, up to the first line after the last word that seems to begin a
    /// declaration. Only the parser can tell whether it does, by finding no error in the head.
    pub fn head<'t>(&self, language: Language, text: &'t str) -> Option<&'t str> {
        let starts: &[&str] = match language {
            Language::Python => &["class ", "def ", "async def ", "@"],
            Language::Go => &["func ", "type ", "var ", "const "],
            _ => &[
                "export ",
                "const ",
                "let ",
                "var ",
                "function ",
                "async function ",
                "class ",
                "interface ",
                "type ",
                "describe(",
                "test(",
                "module.",
            ],
        };
        let last = self.0.last().map_or(0, |&end| end as usize);
        let lines = memchr::memchr_iter(b'\n', &text.as_bytes()[last..]).map(|at| last + at + 1);
        let mut lines = lines.take_while(|start| text.len() - start >= MIN_SKIPPED_BYTES);
        let end = lines.find(|&at| starts.iter().any(|start| text[at..].starts_with(start)))?;
        Some(&text[..end])
    }
}

/// Whether Python code names a function that imports, which it may then call by another name.
pub fn imports_by_call(text: &str) -> bool {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| pattern("import_module|__import__"));
    NAMES.is_match(text.as_bytes())
}

fn pattern(text: &str) -> Regex {
    RegexBuilder::new(text).unicode(false).build().expect("it is valid")
}
