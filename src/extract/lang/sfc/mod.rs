//! A Vue single-file component as one JS module, and the tags that its template uses.
//!
//! The module has the line numbers of the file. Scripts stay as they are; the template becomes
//! `__template__(() => { … })`, so that one parse gives scopes for both.

mod elements;
pub(super) mod markup;
mod template;
#[cfg(test)]
mod tests;
pub(super) mod tokens;
pub(super) mod writer;

use std::ops::Range;

use oxc_span::SourceType;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

pub use self::{
    elements::{is_native, is_native_since_vue3, names_url},
    markup::MARKUP,
};
use self::{
    tokens::{StartTag, Token, Tokens},
    writer::Writer,
};
use super::Source;
pub use super::script::TEMPLATE;
use crate::facts::Diagnostic;

/// The global called with the list of a `v-for`, and with its element as a function.
pub const EACH: &str = "__each__";
/// The global called with the tag and the destination of each element that has a `to`.
pub const LINK: &str = "__link__";

/// The global called with the props of each `<Form>`, and of each `<Link>` that has a method.
pub const SUBMIT: &str = "__submit__";
/// The global called with each attribute that may give a component a URL to request.
pub const GIVE: &str = "__give__";

pub struct Sfc {
    pub code: String,
    pub source_type: SourceType,
    pub component: Component,
    /// The part of `code` whose free names are members of the instance, not module bindings.
    pub opaque: Range<u32>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Component {
    /// Each tag that is not native or built in for every version of Vue.
    pub tags: Vec<Tag>,
    pub has_script_setup: bool,
    /// The name in `<script setup name="…">`, which a bundler plugin makes the `name` option.
    pub name: Option<SmolStr>,
    /// The specifier in `<template src>`.
    pub template_src: Option<SmolStr>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tag {
    pub name: SmolStr,
    pub line: u32,
    pub later_lines: Vec<u32>,
}

/// What becomes of the template's expressions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expressions {
    Omit,
    /// Those that may call something are copied unread, so one that is malformed spoils the module.
    Trust,
    /// The same for all of them. The others are labelled as reads.
    TrustAll,
    /// Parsed one by one; those that are malformed are reported and left out.
    Verify,
}

pub fn split(source: &Source, expressions: Expressions) -> Sfc {
    let mut blocks = Blocks {
        tokens: Tokens::new(source.text),
        writer: Writer::new(source, expressions),
        component: Component::default(),
        source_type: SourceType::jsx(),
        template: 0..0,
    };
    while let Some(token) = blocks.tokens.next(false) {
        if let Token::Start(tag) = token {
            blocks.read(&tag);
        }
    }
    let Blocks { mut writer, mut component, source_type, template, .. } = blocks;
    writer.finish();
    component.tags.shrink_to_fit();
    let opaque = if component.has_script_setup { 0..0 } else { template };
    Sfc { code: writer.code, source_type, component, opaque, diagnostics: writer.diagnostics }
}

struct Blocks<'a> {
    tokens: Tokens<'a>,
    writer: Writer<'a>,
    component: Component,
    source_type: SourceType,
    template: Range<u32>,
}

impl Blocks<'_> {
    fn read(&mut self, tag: &StartTag) {
        let language = tag.value("lang").map_or("", |lang| lang.text.trim());
        let is_template = tag.name == "template";
        if is_template {
            self.component.template_src = tag.value("src").map(|src| src.text.into());
        }
        if is_template && matches!(language, "" | "html") && !tag.self_closing {
            let start = self.writer.code.len() as u32;
            self.component.tags.extend(template::read(tag, &mut self.tokens, &mut self.writer));
            self.template = start..self.writer.code.len() as u32;
            return;
        }
        let Some(content) = self.tokens.raw_content(tag) else {
            return self.writer.report(tag.offset, format!("<{}> is never closed", tag.name));
        };
        if is_template && !content.text.trim().is_empty() {
            let message = format!("the template is in {language}, and only HTML is read");
            self.writer.report(tag.offset, message);
        } else if tag.name == "script" {
            match language {
                "" | "js" | "jsx" | "javascript" | "babel" | "es6" => {}
                "ts" | "typescript" if self.source_type.is_typescript() => {}
                "ts" | "typescript" => self.source_type = SourceType::ts().with_module(true),
                "tsx" => self.source_type = SourceType::tsx().with_module(true),
                _ => {
                    let message = format!("the script is in {language}, which is not read");
                    return self.writer.report(tag.offset, message);
                }
            }
            self.component.has_script_setup |= tag.has("setup");
            if let Some(name) = tag.value("name").filter(|_| tag.has("setup")) {
                self.component.name = Some(name.text.into());
            }
            match tag.value("src") {
                Some(src) => {
                    self.writer.move_to(tag.offset);
                    self.writer.push(&format!("export {{ default }} from {:?};", src.text));
                }
                None => self.writer.script(content),
            }
        }
    }
}
