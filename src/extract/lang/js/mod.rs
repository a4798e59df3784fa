//! The JavaScript and TypeScript front: one parse for the summary and the evaluator's script.

mod calls;
mod classes;
mod collector;
mod declarations;
mod flow;
mod functions;
mod imports;
mod interfaces;
mod loads;
mod objects;
mod parse;
mod settling;
mod skeleton;
mod terms;
mod types;
mod values;
mod visitor;

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_semantic::{SemanticBuilder, Stats};
use oxc_span::SourceType;

pub use self::imports::GLOBAL_TYPE;
use self::{collector::Collector, parse::Parsed};
use super::{
    Analysis, Depth, Source, Wanted,
    loading::LoadingWords,
    script,
    sfc::{self, Expressions},
};
use crate::extract::workspace::Language;

/// The native value of a `Map`, with its key and value.
pub const MAP: &str = "Map";

/// The most memory that a thread keeps for its next syntax tree.
const KEPT_ARENA_BYTES: usize = 1 << 20;

pub fn analyse(source: &Source, wanted: Wanted) -> Analysis {
    thread_local!(static ARENA: RefCell<Allocator> = RefCell::default());
    ARENA.with_borrow_mut(|arena| {
        let analysis = match source.language {
            Language::Vue => analyse_component(arena, source, wanted),
            _ => analyse_module(arena, source, wanted),
        };
        if arena.capacity() > KEPT_ARENA_BYTES {
            *arena = Allocator::new();
        } else {
            arena.reset();
        }
        analysis
    })
}

fn analyse_module(arena: &Allocator, source: &Source, wanted: Wanted) -> Analysis {
    let by_name = SourceType::from_path(source.path).unwrap_or_default();
    let source_type = if by_name.is_javascript() { by_name.with_jsx(true) } else { by_name };
    let mut parsed = parse::parse(arena, source, source_type);
    if wanted.depth > Depth::Dependencies {
        parsed = parsed.repaired(arena, source);
    }
    if wanted.depth <= Depth::Outline
        && let Some(words) = LoadingWords::of(source.language, source.text)
    {
        skeleton::empty_bodies(&mut parsed.program, &words);
    }
    summarise(source, parsed, None, wanted)
}

fn analyse_component(arena: &Allocator, file: &Source, wanted: Wanted) -> Analysis {
    let mut expressions = match wanted {
        Wanted { depth: Depth::References, .. } => Expressions::TrustAll,
        Wanted { scripts: true, .. } => Expressions::Trust,
        _ => Expressions::Omit,
    };
    loop {
        let sfc = sfc::split(file, expressions);
        let source = Source::new(file.path, file.language, &sfc.code);
        let parsed = parse::parse(arena, &source, sfc.source_type);
        if parsed.error.is_some()
            && matches!(expressions, Expressions::Trust | Expressions::TrustAll)
        {
            expressions = Expressions::Verify;
            continue;
        }
        let component = collector::Component { lines: file.line_count(), opaque: sfc.opaque };
        let parsed = parsed.repaired(arena, &source);
        let mut analysis = summarise(&source, parsed, Some(component), wanted);
        analysis.diagnostics.extend(sfc.diagnostics);
        analysis.component = wanted.scripts.then(|| Box::new(sfc.component));
        return analysis;
    }
}

fn summarise(
    source: &Source,
    parsed: Parsed,
    component: Option<collector::Component>,
    wanted: Wanted,
) -> Analysis {
    let program = &parsed.program;
    // Estimates save the walk that would count them.
    let bytes = program.source_text.len() as u32;
    let stats = Stats::new(0, bytes / 200, bytes / 120, bytes / 40);
    let scoping = SemanticBuilder::new().with_stats(stats).build(program).semantic.into_scoping();
    let collector = Collector::new(source, program, &scoping, component, wanted.references());
    let (summary, mut diagnostics) = collector.collect(program);
    diagnostics.extend(parsed.error);
    let lower = || Box::new(script::lower(program, &scoping, &|offset| source.line(offset)));
    Analysis { summary, script: wanted.scripts.then(lower), component: None, diagnostics }
}
