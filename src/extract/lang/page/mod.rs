//! The scripts inside a page, which is a Blade view or a Svelte component, as one JS module.
//!
//! The module has the line numbers of the file. Only its requests are of interest. The graph
//! gets the PHP of a view instead.

mod blade;
pub mod helpers;
mod names;

use html_escape::decode_html_entities as decode;

use self::blade::{Echoes, Rendered};
use super::{
    Analysis, Source, Wanted,
    script::ECHO_MARK,
    sfc::{
        self, Expressions,
        markup::is_handler,
        tokens::{Span, StartTag, Token, Tokens},
        writer::Writer,
    },
};
use crate::{extract::workspace::Language, facts::Diagnostic};

pub fn is_page(path: &str) -> bool {
    is_view(path) || path.ends_with(".svelte")
}

pub fn is_view(path: &str) -> bool {
    path.ends_with(".blade.php")
}

pub fn analyse(path: &str, text: &str, wanted: Wanted) -> Analysis {
    let mut analysis = if wanted.scripts { scripts(path, text) } else { Analysis::default() };
    if wanted.views() && is_view(path) {
        let Analysis { summary, diagnostics, .. } = names::analyse(path, text);
        analysis.summary = summary;
        analysis.diagnostics.extend(diagnostics);
    }
    analysis
}

fn scripts(path: &str, text: &str) -> Analysis {
    let Rendered { markup, echoes, is_cut_short, .. } =
        if is_view(path) { blade::render(text) } else { Rendered::plain(text) };
    let source = Source::new(path, Language::JavaScript, &markup);
    let mut page = Page { writer: Writer::new(&source, Expressions::Verify), echoes };
    let mut tokens = Tokens::new(&markup);
    while let Some(token) = tokens.next(false) {
        match token {
            Token::Start(tag) if tag.name.eq_ignore_ascii_case("script") => {
                page.script(&tag, &mut tokens)
            }
            Token::Start(tag) if tag.name == "style" => _ = tokens.raw_content(&tag),
            Token::Start(tag) if is_view(path) => page.attributes(&tag),
            _ => {}
        }
    }
    if is_cut_short {
        page.writer.report(markup.len(), "an echo or directive is never closed".into());
    }
    page.writer.finish();
    let Page { writer: Writer { mut code, mut diagnostics, .. }, echoes } = page;
    diagnostics.extend(unread_request(&source, &code));
    let mut script = None;
    if !code.is_empty() {
        code.push_str(&echoes.declarations(&code));
        let wanted = Wanted::SCRIPTS;
        let analysis = super::analyse(&Source::new(path, Language::JavaScript, &code), wanted);
        diagnostics.extend(analysis.diagnostics);
        script = analysis.script;
    }
    if is_view(path) {
        // What the server sends may well be sound, so the fault is not known to be the file's.
        diagnostics = diagnostics.into_iter().map(doubt).collect();
    }
    Analysis { script, diagnostics, ..Analysis::default() }
}

/// The first line of markup that seems to make a request, and is not among the code that is read.
fn unread_request(markup: &Source, code: &str) -> Option<Diagnostic> {
    const SIGNS: [&str; 6] = ["axios.", "fetch(", "$.ajax(", "$.get(", "$.post(", "$.getJSON("];
    let has_sign = |text: &str| SIGNS.iter().any(|sign| text.contains(sign));
    let read = code.split('\n').chain(std::iter::repeat(""));
    let mut lines = has_sign(markup.text).then(|| markup.text.split('\n').zip(read))?;
    let index = lines.position(|(written, read)| has_sign(written) && !has_sign(read))?;
    Some(Diagnostic::unknown(
        markup.path,
        index as u32 + 1,
        "code outside any <script> is not read",
    ))
}

fn doubt(diagnostic: Diagnostic) -> Diagnostic {
    let message = format!("calls in this view may be missed: {}", diagnostic.message);
    Diagnostic::unknown(diagnostic.file, diagnostic.line, message.replace(ECHO_MARK, ""))
}

struct Page<'a> {
    writer: Writer<'a>,
    echoes: Echoes,
}

impl Page<'_> {
    fn script(&mut self, tag: &StartTag, tokens: &mut Tokens) {
        let kind = tag.value("type").map_or("module", |kind| kind.text.trim());
        if kind.contains("template") {
            // Its content is markup.
            return;
        }
        let is_code = kind == "module" || kind.ends_with("javascript") || kind.ends_with("babel");
        match tokens.raw_content(tag) {
            Some(code) if is_code && !code.text.trim().is_empty() => self.writer.script(code),
            Some(_) => {}
            None => self.writer.report(tag.offset, "<script> is never closed".into()),
        }
    }

    fn attributes(&mut self, tag: &StartTag) {
        for &(name, value) in &tag.attributes {
            self.writer.markup.note_writes(name, value.text);
            self.writer.markup.note_calls(name, value.text);
            let code = self.handler(name, value).or_else(|| self.url(tag, name, value));
            if let Some(code) = code {
                self.writer.expression(&code, "", value);
            }
        }
    }

    /// An attribute of the DOM, Alpine or Vue that runs code, if that code can hold a URL.
    fn handler(&self, name: &str, value: Span) -> Option<String> {
        let may_request = value.text.contains('(')
            && (value.text.contains('/') || self.echoes.has_url(value.text));
        let code = may_request.then(|| decode(value.text))?;
        match name {
            "x-data" => Some(format!("(async function(){{return({code}\r)}});")),
            _ => is_handler(name).then(|| format!("(async function(){{{code}\r}});")),
        }
    }

    /// An attribute that gives htmx, a component or a script a URL to request.
    fn url(&mut self, tag: &StartTag, name: &str, value: Span) -> Option<String> {
        let is_url = value.text.starts_with('/') || self.echoes.has_url(value.text);
        if let Some(verb @ ("get" | "post" | "put" | "patch" | "delete")) = name.strip_prefix("hx-")
        {
            return Some(format!("{}({{action:{:?},method:{verb:?}}});", sfc::SUBMIT, value.text));
        }
        let is_asset = name == "src" && sfc::is_native(tag.name);
        if is_asset || (!sfc::names_url(name) && !matches!(name, "data-route" | "data-action")) {
            return None;
        }
        let url = match name.strip_prefix(':') {
            // On a Blade component, the value is PHP.
            Some(_) if tag.name.starts_with("x-") => helpers::url_in(value.text)?,
            None if is_url => format!("{:?}", value.text),
            _ => return None,
        };
        Some(format!("{}({url});", sfc::GIVE))
    }
}
