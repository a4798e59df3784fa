//! A template's tags, and its expressions as statements in nested scopes.

use html_escape::decode_html_entities as decode;
use rustc_hash::FxHashMap;

use super::{
    EACH, GIVE, LINK, SUBMIT, TEMPLATE, Tag, elements,
    tokens::{Span, StartTag, Token, Tokens},
    writer::Writer,
};

/// How many unclosed elements an end tag can close on the way to its own.
const MAX_UNCLOSED: usize = 256;
const END_SCOPE: &str = "});";

/// Reads up to the end tag of `root`.
pub(super) fn read<'a>(root: &StartTag, tokens: &mut Tokens<'a>, writer: &mut Writer) -> Vec<Tag> {
    let place = Span { text: "", offset: root.offset };
    let scopes = writer.expression(&format!("{TEMPLATE}(()=>{{"), END_SCOPE, place).into();
    let mut template = Template {
        writer,
        open: vec![Open { name: "template", scopes, verbatim: false, text_only: false }],
        seen: FxHashMap::default(),
        tags: Vec::new(),
    };
    while let Some(&parent) = template.open.last() {
        match tokens.next(!parent.verbatim) {
            Some(Token::Start(_)) if parent.text_only => {}
            Some(Token::Start(tag)) if matches!(tag.name, "script" | "style") => {
                tokens.raw_content(&tag);
            }
            Some(Token::Start(tag)) => template.start(&tag, parent.verbatim),
            Some(Token::End(name)) if parent.text_only && name != parent.name => {}
            Some(Token::End(name)) => template.end(name),
            Some(Token::Interpolation(code)) => template.binding(code),
            None => {
                template.writer.report(root.offset, "<template> is never closed".into());
                template.close_from(0);
            }
        }
    }
    template.tags
}

struct Template<'a, 'w, 's> {
    writer: &'w mut Writer<'s>,
    open: Vec<Open<'a>>,
    seen: FxHashMap<&'a str, usize>,
    tags: Vec<Tag>,
}

#[derive(Clone, Copy)]
struct Open<'a> {
    name: &'a str,
    /// How many scopes of the code end with this element.
    scopes: usize,
    /// Under `v-pre`.
    verbatim: bool,
    text_only: bool,
}

impl<'a> Template<'a, '_, '_> {
    fn start(&mut self, tag: &StartTag<'a>, verbatim: bool) {
        let verbatim = verbatim || tag.has("v-pre");
        let mut scopes = 0;
        if !verbatim {
            self.note_component(tag);
            scopes = self.directives(tag);
        }
        let text_only = tag.name == "textarea";
        self.open.push(Open { name: tag.name, scopes, verbatim, text_only });
        if tag.self_closing || elements::is_void(tag.name) {
            self.close_from(self.open.len() - 1);
        }
    }

    fn end(&mut self, name: &str) {
        let mut innermost_first = self.open.iter().enumerate().rev().take(MAX_UNCLOSED);
        if let Some((index, _)) = innermost_first.find(|(_, it)| it.name.eq_ignore_ascii_case(name))
        {
            self.close_from(index);
        }
    }

    fn close_from(&mut self, index: usize) {
        let scopes = self.open.drain(index..).map(|open| open.scopes).sum();
        self.writer.push(&END_SCOPE.repeat(scopes));
    }

    fn note_component(&mut self, tag: &StartTag<'a>) {
        let name = match tag.value("is") {
            Some(is) if elements::is_native(tag.name) => is.text.trim_start_matches("vue:"),
            _ => tag.name,
        };
        if !elements::is_native(name) && !elements::is_built_in(name) {
            let line = self.writer.source.line(tag.offset as u32);
            let position = *self.seen.entry(name).or_insert(self.tags.len());
            match self.tags.get_mut(position) {
                Some(seen) => seen.later_lines.push(line),
                None => self.tags.push(Tag { name: name.into(), line, later_lines: Vec::new() }),
            }
        }
    }

    /// Writes the element's expressions, and gives the number of scopes left open.
    fn directives(&mut self, tag: &StartTag) -> usize {
        // These two bind names for the element's own attributes, wherever they stand in the tag.
        let tag_start = Span { text: "", offset: tag.offset };
        let old_slot =
            tag.value("slot-scope").or(tag.value("scope").filter(|_| tag.name == "template"));
        let mut scopes = 0;
        if let Some(each) = tag.value("v-for") {
            scopes += self.each(each, tag_start);
        }
        if let Some(props) = old_slot {
            scopes += self.slot(props, tag_start);
        }
        self.submit(tag, tag_start);
        let is_component = !elements::is_native(tag.name);
        let takes_url =
            |name: &str| elements::names_url(name) || name == "action" && tag.name != "Form";
        let mut slot = None;
        for &(name, value) in &tag.attributes {
            if value.text.trim().is_empty() {
                continue;
            }
            self.writer.markup.note_writes(name, value.text);
            let is_href = |name| name == "href" && elements::is_nuxt_link(tag.name);
            let bound = name.strip_prefix(':').or_else(|| name.strip_prefix("v-bind:"));
            if bound.is_some_and(|name| name == "to" || is_href(name)) {
                self.statement(
                    &format!("{LINK}({:?},({}\r));", tag.name, decode(value.text)),
                    value,
                );
            } else if name == "to" || is_href(name) {
                self.statement(&format!("{LINK}({:?},{:?});", tag.name, decode(value.text)), value);
            } else if is_component
                && bound.is_some_and(takes_url)
                && (value.text.contains('/') || value.text.contains("route("))
            {
                self.statement(&format!("{GIVE}(({}\r));", decode(value.text)), value);
            } else if is_component
                && bound.is_none()
                && value.text.starts_with('/')
                && takes_url(name)
            {
                self.statement(&format!("{GIVE}({:?});", decode(value.text)), value);
            } else if name.starts_with('#') || name == "v-slot" || name.starts_with("v-slot:") {
                slot = Some(value);
            } else if name.starts_with('@') || name.starts_with("v-on:") {
                self.handler(value);
            } else if name.starts_with([':', '.']) || (name.starts_with("v-") && name != "v-for") {
                self.binding(value);
            }
        }
        scopes + slot.map_or(0, |props| self.slot(props, props))
    }

    /// Inertia's components that send a request.
    fn submit(&mut self, tag: &StartTag, place: Span) {
        let is_link =
            matches!(tag.name, "Link" | "InertiaLink" | "inertia-link") && tag.has("method");
        if !is_link && tag.name != "Form" {
            return;
        }
        let props = tag.attributes.iter().filter_map(|&(name, value)| {
            let code = || decode(value.text).replace(['\r', '\n'], " ");
            match name {
                "href" | "action" | "method" => Some(format!("{name}:{:?},", code())),
                ":href" | ":action" | ":method" => Some(format!("{}:({}),", &name[1..], code())),
                "v-bind" => Some(format!("...({}),", code())),
                _ => None,
            }
        });
        let props: String = props.collect();
        if !props.is_empty() {
            self.statement(&format!("{SUBMIT}({{{props}}});"), place);
        }
    }

    fn each(&mut self, directive: Span, place: Span) -> usize {
        let text = decode(directive.text);
        let Some((aliases, list)) = split_loop(&text) else {
            self.writer.report(directive.offset, "`v-for` has no `in` or `of`".into());
            return 0;
        };
        let aliases =
            aliases.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(aliases);
        let unnamed = if aliases.trim_start().starts_with(',') { "__item__" } else { "" };
        let code = format!("{EACH}(({list}\r),({unnamed}{aliases})=>{{");
        self.writer.expression(&code, END_SCOPE, place).into()
    }

    fn slot(&mut self, props: Span, place: Span) -> usize {
        let code = format!("__slot__(({}\r)=>{{", decode(props.text));
        self.writer.expression(&code, END_SCOPE, place).into()
    }

    fn handler(&mut self, handler: Span) {
        let code = decode(handler.text);
        if is_member_path(code.trim()) {
            self.statement(&format!("$event=>{{{code}($event)}};"), handler);
        } else if code.trim_start().trim_start_matches("async ").starts_with("function") {
            self.binding(handler);
        } else if can_call(&code) {
            self.statement(&format!("$event=>{{{code}\r}};"), handler);
        } else {
            self.writer.read(&format!("{{{code}\r}}"), handler);
        }
    }

    fn binding(&mut self, code: Span) {
        if can_call(code.text) {
            self.statement(&format!("({}\r);", decode(code.text)), code);
        } else {
            self.writer.read(&format!("({}\r);", decode(code.text)), code);
        }
    }

    fn statement(&mut self, code: &str, place: Span) {
        self.writer.expression(code, "", place);
    }
}

fn can_call(code: &str) -> bool {
    code.contains('(')
}

/// The two sides of `(item, index) in list`.
fn split_loop(text: &str) -> Option<(&str, &str)> {
    let keyword = text.as_bytes().windows(4).position(|window| {
        matches!(window, [before, b'i', b'n', after] | [before, b'o', b'f', after]
            if before.is_ascii_whitespace() && after.is_ascii_whitespace())
    })?;
    Some((text[..keyword].trim(), &text[keyword + 4..]))
}

/// Whether a handler names a function, as `save` and `form?.fields[key].reset` do.
fn is_member_path(code: &str) -> bool {
    let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let mut depth = 0;
    code.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit())
        && code.chars().all(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth > 0 || is_name_part(c) || matches!(c, '.' | '?' | '!' | ']')
        })
}
