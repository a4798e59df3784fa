//! The places where each language allows a rewrite, found by its parser.

use std::{ops::Range, sync::LazyLock};

use itertools::Itertools;
use mago_span::HasSpan;
use mago_syntax::ast::{Node, Statement as PhpStatement};
use oxc_ast::ast::{CallExpression, Expression, Statement as JsStatement, StringLiteral};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, SourceType};
use regex::{Regex, regex};
use ruff_python_ast::{Alias, PySourceType, Stmt, token::TokenKind};
use ruff_text_size::Ranged;

use crate::extract::{
    lang::{Source, js_guard, php},
    workspace::Language,
};

/// Offsets are in bytes.
#[derive(Default)]
pub(super) struct Sites {
    /// Where a call chain may be broken.
    pub links: Vec<(usize, Link)>,
    /// String literals, with their quotes.
    pub strings: Vec<Range<usize>>,
    /// Runs of neighbouring imports that may come in any order.
    pub imports: Vec<Vec<Range<usize>>>,
    /// Text whose line ends are part of a value.
    pub verbatim: Vec<Range<usize>>,
    pub refuses_bom: bool,
}

/// How a line may be broken.
#[derive(Clone, Copy)]
pub(super) enum Link {
    Slashes,
    Hash,
    Backslash,
}

impl Sites {
    /// `None` for a file with a syntax error.
    pub fn of(source: &Source) -> Option<Self> {
        let mut sites = Self::default();
        match source.language {
            Language::Php => sites.add_php(source)?,
            Language::JavaScript => sites.add_script(source.text, 0, SourceType::jsx())?,
            Language::TypeScript => {
                sites.add_script(source.text, 0, SourceType::from_path(source.path).ok()?)?
            }
            Language::Vue => sites.add_vue(source.text)?,
            Language::Python => sites.add_python(source.text)?,
            Language::Go => sites.add_go(source.text),
            Language::Java => sites.add_java(source.text),
        }
        Some(sites)
    }

    /// Takes a list of statements, with `None` for each one that no import may cross.
    fn add_imports(&mut self, statements: impl Iterator<Item = Option<Range<usize>>>) {
        let statements = statements.collect_vec();
        let runs = statements.split(Option::is_none).filter(|run| !run.is_empty());
        self.imports.extend(runs.map(|run| run.iter().flatten().cloned().collect()));
    }

    fn add_php(&mut self, source: &Source) -> Option<()> {
        let arena = bumpalo::Bump::new();
        let parsed = php::syntax::parse(&arena, source);
        parsed.error.is_none().then_some(())?;
        let range = |span: mago_span::Span| span.start.offset as usize..span.end.offset as usize;
        let import = |statement: &PhpStatement| match statement {
            PhpStatement::Use(it) => {
                Some(range(it.span())).filter(|it| source.text[it.clone()].ends_with(';'))
            }
            _ => None,
        };
        let mut pending = vec![Node::Program(parsed.program)];
        while let Some(node) = pending.pop() {
            match node {
                Node::Program(it) => self.add_imports(it.statements.iter().map(import)),
                // These must come first in a file, and to PHP a byte-order mark is output.
                Node::Declare(_) => self.refuses_bom = true,
                Node::Namespace(it) => {
                    self.refuses_bom = true;
                    self.add_imports(it.statements().iter().map(import));
                }
                Node::MethodCall(it) => self.links.push((range(it.arrow).start, Link::Slashes)),
                Node::NullSafeMethodCall(it) => {
                    self.links.push((range(it.question_mark_arrow).start, Link::Slashes))
                }
                Node::StaticMethodCall(it) => {
                    self.links.push((range(it.double_colon).start, Link::Slashes))
                }
                Node::LiteralString(it) => {
                    self.strings.push(range(it.span));
                    self.verbatim.push(range(it.span));
                }
                Node::CompositeString(_) | Node::Inline(_) => {
                    self.verbatim.push(range(node.span()));
                    continue;
                }
                _ => {}
            }
            node.visit_children(|child| pending.push(child));
        }
        Some(())
    }

    /// Templates stay as they are.
    fn add_vue(&mut self, text: &str) -> Option<()> {
        let script = regex!(r#"(?ms)^<script\b((?:"[^"]*"|'[^']*'|[^>"'/])*)>(.*?)</script"#);
        let typed = regex!(r#"lang=["']?(tsx?)\b"#);
        for block in script.captures_iter(text) {
            let extension =
                typed.captures(&block[1]).and_then(|it| it.get(1)).map_or("jsx", |it| it.as_str());
            let code = block.get(2)?;
            self.add_script(
                code.as_str(),
                code.start(),
                SourceType::from_extension(extension).ok()?,
            )?;
        }
        Some(())
    }

    fn add_script(&mut self, code: &str, start: usize, source_type: SourceType) -> Option<()> {
        js_guard::too_deep(code).is_none().then_some(())?;
        let arena = oxc_allocator::Allocator::new();
        let parsed = oxc_parser::Parser::new(&arena, code, source_type).parse();
        (!parsed.diagnostics.has_errors()).then_some(())?;
        let mut script = Script { sites: self, code, start };
        script.visit_program(&parsed.program);
        let imports = parsed.program.body.iter().map(|statement| match statement {
            // An import that binds nothing is there for its effect, which may depend on its place.
            JsStatement::ImportDeclaration(it) if it.specifiers.is_some() => {
                Some(script.range(it.span))
            }
            _ => None,
        });
        let imports = imports.collect_vec();
        self.add_imports(imports.into_iter());
        Some(())
    }

    fn add_python(&mut self, text: &str) -> Option<()> {
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
        parsed.errors().is_empty().then_some(())?;
        self.refuses_bom = text.lines().take(2).any(|line| line.contains("coding"));
        let (mut brackets, mut templates) = (0, 0);
        let tokens = parsed.tokens();
        for (index, token) in tokens.iter().enumerate() {
            let next = |ahead: usize| tokens.get(index + ahead).map(|token| token.kind());
            match token.kind() {
                TokenKind::FStringStart | TokenKind::TStringStart => templates += 1,
                TokenKind::FStringEnd | TokenKind::TStringEnd => templates -= 1,
                _ if templates > 0 => {}
                TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => brackets += 1,
                TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => brackets -= 1,
                TokenKind::String => self.strings.push(token.range().into()),
                TokenKind::Dot
                    if (next(1), next(2)) == (Some(TokenKind::Name), Some(TokenKind::Lpar)) =>
                {
                    let link = if brackets > 0 { Link::Hash } else { Link::Backslash };
                    self.links.push((token.start().into(), link));
                }
                _ => {}
            }
        }
        let bindings = parsed.suite().iter().filter_map(python_bindings).flatten().counts();
        self.add_imports(parsed.suite().iter().map(|statement| {
            // Of two imports of one name, the later wins.
            let is_free =
                python_bindings(statement)?.iter().all(|name| *name != "*" && bindings[name] == 1);
            is_free.then(|| statement.range().into())
        }));
        Some(())
    }

    /// Tokens are enough here, since Go has no interpolation.
    fn add_go(&mut self, text: &str) {
        let tokens = tokens(text);
        let word = |index: usize| tokens.get(index).map_or("", |token| token.as_str());
        let is_string = |index: usize| word(index).starts_with(['"', '`']);
        let is_name =
            |index: usize| word(index).starts_with(|it: char| it.is_alphabetic() || it == '_');
        for (index, token) in tokens.iter().enumerate() {
            if is_string(index) {
                self.strings.push(token.range());
            } else if word(index) == "." && is_name(index + 1) && word(index + 2) == "(" {
                // A line break before the dot would end the statement.
                self.links.push((token.end(), Link::Slashes));
            } else if word(index) == "import" && word(index + 1) == "(" {
                let inside = (index + 2..tokens.len()).take_while(|&it| word(it) != ")");
                self.add_imports(inside.filter(|&it| is_string(it)).map(|path| {
                    let first = path - usize::from(word(path - 1) == "." || is_name(path - 1));
                    // The comment before `"C"` is its code.
                    (word(path) != r#""C""#).then(|| tokens[first].start()..tokens[path].end())
                }));
            }
        }
    }

    /// Java has one kind of quotes, and its compiler rejects a byte-order mark.
    fn add_java(&mut self, text: &str) {
        self.refuses_bom = true;
        let tokens = tokens(text);
        let word = |index: usize| tokens.get(index).map_or("", |token| token.as_str());
        let mut imports = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            if word(index) == "."
                && word(index + 2) == "("
                && word(index + 1).starts_with(char::is_lowercase)
            {
                self.links.push((token.start(), Link::Slashes));
            } else if word(index) == "import" {
                let end = tokens[index..].iter().find(|it| matches!(it.as_str(), ";" | "{"));
                imports.push(end.map(|end| token.start()..end.end()));
            }
        }
        self.add_imports(imports.into_iter());
    }
}

/// The tokens of Go or Java, without comments.
fn tokens(text: &str) -> Vec<regex::Match<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let strings = r#""""(?s:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"#;
        Regex::new(&format!(r"//.*|/\*(?s:.*?)\*/|{strings}|\w+|\S")).expect("it is valid")
    });
    TOKEN.find_iter(text).filter(|it| !matches!(it.as_str().get(..2), Some("//" | "/*"))).collect()
}

/// The names that an import binds; `None` for any other statement, and for `__future__`.
fn python_bindings(statement: &Stmt) -> Option<Vec<&str>> {
    let aliases: &[Alias] = match statement {
        Stmt::Import(it) => &it.names,
        Stmt::ImportFrom(it) if it.module.as_deref() != Some("__future__") => &it.names,
        _ => return None,
    };
    aliases
        .iter()
        .map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).split('.').next())
        .collect()
}

/// A script that starts at `start` in its file.
struct Script<'s> {
    sites: &'s mut Sites,
    code: &'s str,
    start: usize,
}

impl Script<'_> {
    fn range(&self, span: oxc_span::Span) -> Range<usize> {
        self.start + span.start as usize..self.start + span.end as usize
    }
}

impl<'a> Visit<'a> for Script<'_> {
    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.sites.strings.push(self.range(literal.span));
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        // Bundlers find `import.meta.glob` by its text.
        if let Expression::StaticMemberExpression(member) = &call.callee
            && member.object.span().source_text(self.code) != "import.meta"
        {
            self.sites.links.push((self.range(member.object.span()).end, Link::Slashes));
        }
        walk::walk_call_expression(self, call);
    }
}
