//! Annotations, and the constants that their arguments are made of.

use super::{
    Front,
    nodes::{Kind, Node, Role},
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, PathId,
    java::{Annotation, Step},
};

const STANDARD: [&str; 5] =
    ["Override", "Deprecated", "SuppressWarnings", "FunctionalInterface", "SafeVarargs"];
/// A longer constant is prose, and is not kept.
const MAX_CONSTANT_BYTES: usize = 1_024;

impl<'a> Front<'a> {
    /// Reads the annotations among some nodes, and keeps those of `owner`.
    pub(super) fn annotations(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        owner: Option<DeclarationId>,
    ) {
        for node in nodes.filter(|node| node.kind() == Kind::Annotation) {
            let Some(name) = node.child(Role::Name) else { continue };
            let class = self.class_of(name, Some(EdgeType::Reference), EdgeType::Reference);
            for (key, value) in annotation_arguments(node) {
                let element = self.out.member(class, key.map_or("value", Node::text));
                let element = self.out.given(element, &[]);
                self.refer(EdgeType::Reference, element, key.unwrap_or(name));
                self.visit(value);
            }
            let Some(owner) = owner else { continue };
            let full = self.full_name(name);
            if full == "Deprecated" {
                self.out.doc_tag(owner, "deprecated", "");
            }
            if STANDARD.contains(&&*full) {
                self.out.decorator(owner, &["java.lang.", &full].concat());
                continue;
            }
            self.decorate(owner, &full);
            let argument = |(key, value): (Option<Node>, _)| {
                (self.out.name(key.map_or("value", Node::text)), self.constant(value))
            };
            let (arguments, line) = (
                annotation_arguments(node).map(argument).collect(),
                self.source.line(node.start()),
            );
            self.unit.annotations.push(Annotation { owner, class, arguments, line });
        }
    }

    /// An annotation that no import names gets each full name that it may have.
    fn decorate(&mut self, owner: DeclarationId, name: &str) {
        if name.starts_with(char::is_lowercase) {
            return self.out.decorator(owner, name);
        }
        for package in self.wildcards.iter().chain([&self.package]) {
            self.out.decorator(owner, [package, name].join(".").trim_start_matches('.'));
        }
    }

    /// Keeps a constant's value, or the default of an annotation's element.
    pub(super) fn keep_constant(&mut self, owner: DeclarationId, written: Node<'a>) {
        let value = self.constant(written);
        if value != self.unknown {
            self.unit.constants.push((owner, value));
        }
    }

    fn constant(&mut self, node: Node<'a>) -> PathId {
        let each = |this: &mut Self| {
            let parts: Vec<_> = node.children().map(|it| this.constant(it)).collect();
            this.paths(&parts)
        };
        let step = match (node.kind(), node.first(), node.last()) {
            (Kind::ArrayInitializer, ..) => Step::Items(each(self)),
            _ if node.text().len() > MAX_CONSTANT_BYTES => return self.unknown,
            (Kind::StringLiteral | Kind::CharacterLiteral | Kind::Integer | Kind::Truth, ..) => {
                let Some(text) = unquoted(node.text()) else { return self.unknown };
                Step::Text(self.out.name(&text))
            }
            (Kind::BinaryExpression, ..) if is_sum(node) => Step::Joined(each(self)),
            (Kind::ParenthesizedExpression | Kind::ClassLiteral, Some(inner), _) => {
                return self.constant(inner);
            }
            (Kind::Name, ..) => return self.unbound(node.text()),
            (Kind::Qualified, Some(of), Some(name)) => {
                let of = self.constant(of);
                return self.out.member(of, name.text());
            }
            _ => return self.unknown,
        };
        self.step(step)
    }
}

/// Whether every operator is `+`, and the first one does not add two numbers.
fn is_sum(node: Node) -> bool {
    let parts: Vec<_> =
        node.all_children().map(Node::kind).filter(|&it| it != Kind::Comment).collect();
    parts.iter().skip(1).step_by(2).all(|&it| it == Kind::Plus)
        && !matches!(parts[..], [Kind::Integer, _, Kind::Integer, ..])
}

/// The text of a literal, unless it is a text block or has an escape that no path has.
fn unquoted(literal: &str) -> Option<String> {
    let Some(inner) = literal.strip_prefix(['"', '\'']) else { return Some(literal.to_owned()) };
    let mut letters = inner.strip_suffix(['"', '\'']).filter(|it| !it.starts_with('"'))?.chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        text.push(if letter == '\\' {
            letters.next().filter(|it| matches!(it, '\\' | '"' | '\''))?
        } else {
            letter
        });
    }
    Some(text)
}

/// Each value of an annotation, with its key if one is written.
pub(super) fn annotation_arguments(
    node: Node<'_>,
) -> impl Iterator<Item = (Option<Node<'_>>, Node<'_>)> {
    node.each(Role::Arguments).filter_map(|argument| match argument.kind() {
        Kind::ElementValuePair => Some((argument.first(), argument.child(Role::Value)?)),
        _ => Some((None, argument)),
    })
}
