//! Parses with tree-sitter, and copies the nodes that matter into one flat list.

use std::{borrow::Cow, cell::RefCell, ops::ControlFlow, str::FromStr};

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::{
    Level, Nesting, Source,
    summary::{MAX_NESTING, too_deep},
};
use crate::facts::Diagnostic;

/// About ten megabytes of dense code. Each step takes up to some hundred bytes.
const MAX_PARSER_STEPS: usize = 10_000_000;
/// A comment is one step, but takes about 500 bytes.
const MAX_COMMENTS: usize = 500_000;
/// How often tree-sitter reports its progress.
const STEPS_PER_REPORT: usize = 100;

/// The nodes of a grammar that are kept, parsed from their names. The children of any other take
/// its place and its field.
pub trait NodeKind: Copy + PartialEq + FromStr {
    const ROOT: Self;
    /// One of these directly inside another joins it: generated code adds up thousands of strings.
    const CHAIN: Self;

    /// Whether its children are left out.
    fn is_leaf(self) -> bool;
}

pub struct FlatNode<K, R> {
    pub kind: K,
    /// Its field in its parent.
    pub role: Option<R>,
    pub start: u32,
    pub end: u32,
    /// How many nodes it and its descendants take.
    pub size: u32,
}

impl<K: PartialEq, R> FlatNode<K, R> {
    /// A link is the start of its parent, as `a.b` is in `a.b()`. A branch is its end, and alike.
    fn level_in(&self, parent: &Self) -> Level {
        if self.start == parent.start {
            Level::Link
        } else if self.kind == parent.kind && self.end == parent.end {
            Level::Branch
        } else {
            Level::Nested
        }
    }
}

/// A node, as a way to its text and its children.
#[derive(Clone, Copy)]
pub struct Subtree<'a, 'e, K, R> {
    /// Of the whole file.
    pub text: &'a str,
    /// Its own entry, then those of its descendants.
    pub entries: &'e [FlatNode<K, R>],
}

impl<'a, K: Copy + PartialEq, R: Copy + PartialEq> Subtree<'a, '_, K, R> {
    pub fn kind(self) -> K {
        self.entries[0].kind
    }

    pub fn is(self, role: R) -> bool {
        self.entries[0].role == Some(role)
    }

    pub fn last_offset(self) -> u32 {
        self.entries[0].end.saturating_sub(1)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = &self.entries[1..];
        std::iter::from_fn(move || {
            let entries = rest.split_off(..rest.first()?.size as usize)?;
            Some(Self { entries, ..self })
        })
    }

    pub fn all(self, role: R) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(role))
    }

    pub fn child(self, role: R) -> Option<Self> {
        self.all(role).next()
    }

    pub fn has(self, kind: K) -> bool {
        self.children().any(|child| child.kind() == kind)
    }

    pub fn written(self) -> &'a str {
        let FlatNode { start, end, .. } = self.entries[0];
        self.text.get(start as usize..end as usize).unwrap_or_default()
    }
}

pub struct Grammar<K, R> {
    language: Language,
    kinds: Vec<Option<K>>,
    roles: Vec<Option<R>>,
    /// Rewrites valid syntax that the grammar lacks, keeping every offset. It runs after an error.
    in_known_syntax: fn(&str) -> Cow<'_, str>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

impl<K: NodeKind, R: Copy + FromStr> Grammar<K, R> {
    pub fn new(language: Language, in_known_syntax: fn(&str) -> Cow<'_, str>) -> Self {
        let kind = |id| language.node_kind_for_id(id as u16)?.parse().ok();
        let role = |id| language.field_name_for_id(id as u16)?.parse().ok();
        let kinds = (0..language.node_kind_count()).map(kind).collect();
        let roles = (0..=language.field_count()).map(role).collect();
        Self { language, kinds, roles, in_known_syntax }
    }

    /// The nodes, each before its descendants, and the first error.
    pub fn flatten(&self, source: &Source) -> (Vec<FlatNode<K, R>>, Option<Diagnostic>) {
        let end = source.text.len() as u32;
        let mut entries = vec![FlatNode { kind: K::ROOT, role: None, start: 0, end, size: 0 }];
        let tree = match self.parse(source.text) {
            Ok(tree) => tree,
            Err(cause) => {
                return (
                    entries,
                    Some(Diagnostic::unparsed(source.path, None, format!("not read: {cause}"))),
                );
            }
        };
        let mut error = first_error(&tree)
            .map(|at| source.syntax_error(end.min(at), "unexpected or missing text"));
        // For each node above the cursor: the closest entry, whether it is its own, its field and its depth.
        let mut open = vec![(0, true, None, Nesting::<MAX_NESTING>::default())];
        let mut cursor = tree.walk();
        let mut has_node = cursor.goto_first_child();
        while let Some(&(parent, is_own, inherited, depth)) = open.last() {
            if !has_node {
                if is_own {
                    entries[parent].size = (entries.len() - parent) as u32;
                }
                open.pop();
                has_node = cursor.goto_parent() && cursor.goto_next_sibling();
                continue;
            }
            let node = cursor.node();
            let kind = self.kinds.get(usize::from(node.kind_id())).copied().flatten();
            let kind = kind.filter(|&kind| kind != K::CHAIN || entries[parent].kind != kind);
            let is_leaf = kind.is_some_and(K::is_leaf) || node.child_count() == 0;
            if kind.is_some() || !is_leaf {
                let own_role = || self.roles[usize::from(cursor.field_id()?.get())];
                let role = inherited.or_else(own_role);
                if let Some(kind) = kind {
                    let [start, end] =
                        [node.start_byte(), node.end_byte()].map(|at| end.min(at as u32));
                    entries.push(FlatNode { kind, role, start, end, size: 1 });
                }
                let inside = match kind {
                    Some(_) => {
                        let own = entries.len() - 1;
                        let depth = depth.deeper(entries[own].level_in(&entries[parent]));
                        depth.map(|depth| (own, true, None, depth))
                    }
                    None => Some((parent, false, role, depth)),
                };
                if inside.is_none() {
                    error.get_or_insert_with(|| too_deep(source, node.start_byte() as u32));
                } else if !is_leaf && cursor.goto_first_child() {
                    open.extend(inside);
                    continue;
                }
            }
            has_node = cursor.goto_next_sibling();
        }
        (entries, error)
    }

    fn parse(&self, text: &str) -> Result<Tree, &'static str> {
        // Source text has no such byte, and recovering from one error after another is slow.
        if text.contains('\0') {
            return Err("it is a binary file");
        }
        if has_too_many_comments(text) {
            return Err("it holds too many comments for one file; split it up");
        }
        let tree = self.run_parser(text)?;
        if tree.root_node().has_error()
            && let Cow::Owned(known) = (self.in_known_syntax)(text)
        {
            drop(tree);
            return self.run_parser(&known);
        }
        Ok(tree)
    }

    fn run_parser(&self, text: &str) -> Result<Tree, &'static str> {
        let mut steps = 0;
        let mut report = |_: &ParseState| {
            steps += STEPS_PER_REPORT;
            if steps > MAX_PARSER_STEPS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        // Go lets a file end without a line break; its grammar does not.
        let ending: &[u8] = if text.ends_with('\n') { b"" } else { b"\n" };
        let mut read = |offset, _| match text.as_bytes().get(offset..) {
            Some([]) => ending,
            rest => rest.unwrap_or_default(),
        };
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language).expect("the grammar fits the library");
            let tree = parser.parse_with_options(&mut read, None, Some(options));
            // A parser that was stopped would go on from there with the next file.
            parser.reset();
            tree.ok_or("it holds too much code for one file; split it up")
        })
    }
}

/// Counts what looks like a comment, inside strings too.
fn has_too_many_comments(text: &str) -> bool {
    let line_comments = || text.lines().filter(|line| line.contains("//")).count();
    text.len() > MAX_COMMENTS * "//\n".len()
        && line_comments() + text.matches("/*").count() > MAX_COMMENTS
}

fn first_error(tree: &Tree) -> Option<u32> {
    let mut node = Some(tree.root_node()).filter(|root| root.has_error())?;
    let mut cursor = tree.walk();
    while let Some(child) = node.children(&mut cursor).find(|child| child.has_error()) {
        node = child;
    }
    Some(node.start_byte() as u32)
}
