//! Where a file can name other files at all. Each way to do so takes one of a few words, so the
//! text without them need not be analysed for its dependencies.

use std::ops::Range;

use memchr::memmem;

use crate::extract::workspace::Language;

/// A shorter rest is parsed too, as that costs less than the risk of parsing the head in vain.
const MIN_SKIPPED_BYTES: usize = 1 << 10;

const IN_SCRIPTS: [&str; 7] =
    ["import", "importScripts", "require", "requirejs", "define", "Worker", "SharedWorker"];

/// The ends of those words in a text, in order. They may stand in comments and strings.
pub struct LoadingWords(Vec<u32>);

impl LoadingWords {
    /// `None` where any name can make a dependency.
    pub fn of(language: Language, text: &str) -> Option<Self> {
        let mut ends: Vec<_> = match language {
            Language::Python if imports_by_call(text) => return None,
            Language::Python | Language::Go => ends_of("import", text).collect(),
            Language::JavaScript | Language::TypeScript => {
                // Of `export { … } from`, the specifier or a comment must follow.
                let reexports = ends_of("from", text)
                    .filter(|&end| text[end as usize..].trim_start().starts_with(['\'', '"', '/']));
                IN_SCRIPTS.iter().flat_map(|word| ends_of(word, text)).chain(reexports).collect()
            }
            Language::Php | Language::Java | Language::Vue => return None,
        };
        ends.sort_unstable();
        Some(Self(ends))
    }

    pub fn any_in(&self, range: Range<u32>) -> bool {
        let first = self.0.partition_point(|&end| end <= range.start);
        self.0.get(first).is_some_and(|&end| end <= range.end)
    }

    /// The start of the text, up to the first line after the last word that seems to begin a
    /// declaration. Only the parser can tell whether it does, by finding no error in the head.
    pub fn head<'t>(&self, language: Language, text: &'t str) -> Option<&'t str> {
        let starts: &[&str] = match language {
            Language::Python => &["class ", "def ", "async def ", "@", "    def ", "    @"],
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
    ["import_module", "__import__"].iter().any(|word| ends_of(word, text).next().is_some())
}

fn ends_of(word: &str, text: &str) -> impl Iterator<Item = u32> {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let found = memmem::find_iter(text.as_bytes(), word).map(|start| start..start + word.len());
    found
        .filter(move |at| {
            !text[..at.start].ends_with(is_in_word) && !text[at.end..].starts_with(is_in_word)
        })
        .map(|at| at.end as u32)
}
