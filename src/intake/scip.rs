//! A SCIP index as facts: what each file defines, and each use of that.
//!
//! SCIP does not tell a call from another use, so every edge is a `reference` or an `import`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, ensure};
use itertools::Itertools;
use protobuf::Message;
use relative_path::{PathExt, RelativePath};
use rustc_hash::FxHashMap;
use scip::types::{
    Descriptor, Document, Occurrence, SymbolRole,
    descriptor::Suffix,
    occurrence::{Typed_enclosing_range, Typed_range},
};
use smol_str::SmolStr;
use url::Url;

use crate::{
    facts::{Dependency, Edge, Facts, Symbol},
    score::spelling,
};

pub struct Index(scip::types::Index);

/// From a file to a file, or for Go to a folder.
pub type Links = BTreeSet<(SmolStr, SmolStr)>;

/// The kind of the symbol that stands for a file or a package.
const MODULE: &str = "module";

/// The names that indexers give a constructor. A use of one counts as a use of its class.
const CONSTRUCTORS: [&str; 3] = ["`<constructor>`(", "`<init>`(", "`.ctor`("];

impl Index {
    pub fn parse(bytes: &[u8]) -> anyhow::Result<Self> {
        let mut index = scip::types::Index::parse_from_bytes(bytes)
            .context("this is not a SCIP index, or it is cut short")?;
        ensure!(index.metadata.tool_info.is_some(), "this is not a SCIP index: it names no tool");
        for document in &mut index.documents {
            document.relative_path = spelling::path(&document.relative_path).into();
        }
        Ok(Self(index))
    }

    /// The indexer's name and version.
    pub fn tool(&self) -> String {
        let tool = &self.0.metadata.tool_info;
        format!("{} {}", tool.name, tool.version).trim().to_owned()
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.documents.iter().map(|document| document.relative_path.as_str())
    }

    /// Gives the paths from `folder`, if the project that was indexed lies in it.
    pub fn seen_from(mut self, folder: &Path) -> Self {
        let root = Url::parse(&self.0.metadata.project_root).ok();
        let root = root.and_then(|url| url.to_file_path().ok()).filter(|it| it.starts_with(folder));
        if let Some(prefix) = root.and_then(|root| root.relative_to(folder).ok()) {
            for document in &mut self.0.documents {
                document.relative_path =
                    prefix.join_normalized(&document.relative_path).into_string();
            }
        }
        self
    }

    pub fn facts(&self) -> Facts {
        self.facts_and_further_links().0
    }

    /// The facts, and the links from a file to others whose symbols it uses with no import of them,
    /// as through a re-export or an inferred type.
    pub fn facts_and_further_links(&self) -> (Facts, Links) {
        let definitions = self.definitions();
        let mut lines: BTreeMap<(&str, &Symbol, &str), BTreeSet<u32>> = BTreeMap::new();
        let heads: FxHashMap<_, _> =
            self.0.documents.iter().map(|it| (&*it.relative_path, end_of_imports(it))).collect();
        let (mut imports, mut uses) = (Links::new(), Links::new());
        for (document, occurrence) in self.occurrences().filter(|(_, it)| !is_definition(it)) {
            let file = document.relative_path.as_str();
            let class = CONSTRUCTORS.iter().find_map(|it| occurrence.symbol.split_once(it));
            let symbol = class.map_or(occurrence.symbol.as_str(), |(class, _)| class);
            let Some(candidates) = definitions.get(symbol) else { continue };
            let Some(target) = candidates.get(file).or(candidates.values().next()) else {
                continue;
            };
            if target.kind == MODULE {
                imports.extend(link(file, &target.file));
            } else {
                uses.extend(link(file, &target.file));
                let is_import =
                    has_role(occurrence, SymbolRole::Import) || line(occurrence) <= heads[file];
                let edge_type = if is_import { "import" } else { "reference" };
                lines.entry((file, target, edge_type)).or_default().extend(line(occurrence));
            }
        }
        // Java has no symbol for a file, so there the uses are all that tells what a file needs.
        if imports.is_empty() {
            imports = std::mem::take(&mut uses);
        }
        let edges = lines.into_iter().map(|((file, target, edge_type), lines)| Edge {
            source_file: file.into(),
            target_file: target.file.clone(),
            target_symbol: Some(target.name.clone()),
            edge_type: edge_type.into(),
            target_line: target.line,
            line: lines.first().copied(),
            lines: lines.into_iter().collect(),
            ..Edge::default()
        });
        let symbols = definitions.values().flat_map(BTreeMap::values);
        let dependencies = imports.iter().cloned().map(|(from, to)| Dependency {
            from,
            to: Some(to),
            external: None,
        });
        let facts = Facts {
            symbols: Some(symbols.filter(|it| it.kind != MODULE).sorted().cloned().collect()),
            edges: Some(edges.collect()),
            dependencies: Some(dependencies.collect()),
            ..Facts::default()
        };
        (facts, &uses - &imports)
    }

    /// The lines of each file that declare only what has no symbol in the facts.
    pub fn locals(&self) -> BTreeMap<&str, BTreeSet<u32>> {
        let of_document = |document: &Document| {
            let definitions = document.occurrences.iter().filter(|it| is_definition(it));
            let (local, global): (Vec<_>, Vec<_>) =
                definitions.partition(|it| symbol("", it).is_none());
            let [local, global] =
                [local, global].map(|it| BTreeSet::from_iter(it.into_iter().filter_map(line)));
            &local - &global
        };
        let all = self.files().zip(self.0.documents.iter().map(of_document));
        all.filter(|(_, lines)| !lines.is_empty()).collect()
    }

    /// The lines of each file that use a local variable, which a tool may follow to what it holds.
    pub fn uses_of_locals(&self) -> BTreeMap<&str, BTreeSet<u32>> {
        let mut lines: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (document, occurrence) in self.occurrences() {
            if scip::symbol::is_local_symbol(&occurrence.symbol) && !is_definition(occurrence) {
                lines.entry(document.relative_path.as_str()).or_default().extend(line(occurrence));
            }
        }
        lines
    }

    fn occurrences(&self) -> impl Iterator<Item = (&Document, &Occurrence)> {
        let documents = self.0.documents.iter();
        documents.flat_map(|document| document.occurrences.iter().map(move |it| (document, it)))
    }

    /// For each symbol, its definition in each file that has one.
    fn definitions(&self) -> FxHashMap<&str, BTreeMap<&str, Symbol>> {
        let mut definitions: FxHashMap<_, BTreeMap<_, _>> = FxHashMap::default();
        for (document, occurrence) in self.occurrences().filter(|(_, it)| is_definition(it)) {
            let Some(symbol) = symbol(&document.relative_path, occurrence) else { continue };
            let by_file = definitions.entry(occurrence.symbol.as_str()).or_default();
            let file = document.relative_path.as_str();
            // The last of a function's overloads is its implementation.
            if !by_file.contains_key(file) || matches!(&*symbol.kind, "function" | "method") {
                by_file.insert(file, symbol);
            }
        }
        definitions
    }
}

fn is_definition(occurrence: &Occurrence) -> bool {
    has_role(occurrence, SymbolRole::Definition)
}

fn has_role(occurrence: &Occurrence, role: SymbolRole) -> bool {
    occurrence.symbol_roles & role as i32 != 0
}

/// Few indexers mark imports. They end at the last use of a module that comes before any declaration.
fn end_of_imports(document: &Document) -> Option<u32> {
    let is_module =
        |it: &&Occurrence| it.symbol.ends_with('/') || it.symbol.ends_with("/__init__:");
    let declarations = document.occurrences.iter().filter(|it| is_definition(it) && !is_module(it));
    let first = declarations.filter_map(line).min().unwrap_or(u32::MAX);
    let uses = document.occurrences.iter().filter(|it| !is_definition(it) && is_module(it));
    uses.filter_map(line).filter(|&line| line < first).max()
}

/// `None` for a local variable, a parameter or a type parameter.
fn symbol(file: &str, definition: &Occurrence) -> Option<Symbol> {
    let descriptors = scip::symbol::parse_symbol(&definition.symbol).ok()?.descriptors;
    let suffix = |descriptor: &Descriptor| descriptor.suffix.enum_value_or_default();
    let is_folder = |it: &&Descriptor| matches!(suffix(it), Suffix::Namespace | Suffix::Package);
    let (last, outer) = descriptors.split_last()?;
    let kind = match suffix(last) {
        _ if is_folder(&last) => MODULE,
        Suffix::Meta if last.name == "__init__" => MODULE,
        Suffix::Method if outer.last().map(suffix) == Some(Suffix::Type) => "method",
        Suffix::Method => "function",
        Suffix::Type => "type",
        Suffix::Term => "variable",
        Suffix::Macro => "macro",
        _ => return None,
    };
    let qualified = descriptors.iter().filter(|it| !is_folder(it)).map(|it| &it.name).join(".");
    Some(Symbol {
        file: file.into(),
        name: last.name.as_str().into(),
        kind: kind.into(),
        line: line(definition),
        end_line: end_line(definition),
        qualified_name: Some(qualified.into()),
        metadata: None,
    })
}

fn line(occurrence: &Occurrence) -> Option<u32> {
    from_one(match &occurrence.typed_range {
        Some(Typed_range::SingleLineRange(range)) => range.line,
        Some(Typed_range::MultiLineRange(range)) => range.start_line,
        _ => *occurrence.range.first()?,
    })
}

fn end_line(definition: &Occurrence) -> Option<u32> {
    from_one(match (&definition.typed_enclosing_range, &definition.enclosing_range[..]) {
        (Some(Typed_enclosing_range::SingleLineEnclosingRange(range)), _) => range.line,
        (Some(Typed_enclosing_range::MultiLineEnclosingRange(range)), _) => range.end_line,
        (_, [line, _, _] | [_, _, line, _]) => *line,
        _ => return None,
    })
}

fn from_one(line: i32) -> Option<u32> {
    u32::try_from(line).ok().map(|line| line + 1)
}

/// `None` within a file, and within a Go package.
fn link(from: &str, to: &str) -> Option<(SmolStr, SmolStr)> {
    let unit = |file| match RelativePath::new(file).parent() {
        Some(folder) if from.ends_with(".go") => spelling::shown(folder.as_str()),
        _ => file,
    };
    (unit(from) != unit(to)).then(|| (from.into(), unit(to).into()))
}
