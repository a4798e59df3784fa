//! What a file imports and may declare, read from the starts of its lines. It says which file of a
//! package to parse for a name, so it may list too much.

use smol_str::{SmolStr, format_smolstr};

use super::constraints::is_built_by_default;

#[derive(Default)]
pub struct Outline {
    pub package: SmolStr,
    pub imports: Vec<SmolStr>,
    /// A method is `Type.method`.
    pub names: Vec<SmolStr>,
    /// Only a build with certain tags, or for another system, has it.
    pub is_variant: bool,
}

impl Outline {
    /// `None` for a file that no build has.
    pub fn of(path: &str, text: &str) -> Option<Self> {
        let mut outline = Self { is_variant: !is_built_by_default(path, text), ..Self::default() };
        let mut group = None;
        for line in text.lines() {
            let code = line.trim_ascii_start();
            let (keyword, rest) = split_word(code);
            let is_outer = code.len() == line.len();
            match keyword {
                "" if matches!(code.trim_ascii_end(), "//go:build ignore" | "// +build ignore")
                    && outline.package.is_empty() =>
                {
                    return None;
                }
                "package" if outline.names.is_empty() && outline.imports.is_empty() => {
                    outline.package = split_word(rest).0.into()
                }
                "func" => {
                    group = group.filter(|_| !is_outer);
                    outline.add_function(rest);
                }
                "import" | "var" | "const" | "type" => {
                    if is_outer || group.is_none() {
                        group = rest.starts_with('(').then_some(keyword);
                    }
                    outline.add_spec(keyword, rest.trim_start_matches(['(', ' ']));
                }
                _ => group.into_iter().for_each(|keyword| outline.add_spec(keyword, code)),
            }
        }
        Some(outline)
    }

    fn add_function(&mut self, header: &str) {
        let Some((receiver, rest)) = header.strip_prefix('(').and_then(|it| it.split_once(')'))
        else {
            return self.names.push(split_word(header).0.into());
        };
        let owner = receiver.split('[').next().and_then(|it| it.trim().rsplit([' ', '*']).next());
        let name = split_word(rest.trim_ascii_start()).0;
        self.names.extend(owner.map(|owner| format_smolstr!("{owner}.{name}")));
    }

    fn add_spec(&mut self, keyword: &str, mut spec: &str) {
        if keyword == "import" {
            let path = spec.split(['"', '`']).nth(1).filter(|_| !spec.starts_with("//"));
            return self.imports.extend(path.map(SmolStr::from));
        }
        while let (name, rest) = split_word(spec)
            && !name.is_empty()
        {
            self.names.push(name.into());
            spec = rest.strip_prefix(',').unwrap_or_default().trim_ascii_start();
        }
    }
}

/// The word that a text starts with, and what follows the spaces after it.
fn split_word(text: &str) -> (&str, &str) {
    let ends = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_';
    let (word, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
    (word, rest.trim_ascii_start())
}
