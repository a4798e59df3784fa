//! Lists, reads and parses a tree, and does nothing else: the floor that extraction is compared with.

use std::{hint::black_box, path::PathBuf};

use assay::extract::{
    lang::{Source, sfc},
    on_workers,
    workspace::{FileId, Language, Workspace},
};
use oxc_span::SourceType;
use rayon::prelude::*;

/// The same as in the command, so that the times can be compared.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> anyhow::Result<()> {
    let root = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or("fixtures".into());
    let workspace = Workspace::open(&PathBuf::from(root))?;
    let files: Vec<FileId> = workspace.files().collect();
    let parsed = on_workers(|| {
        files.par_iter().with_max_len(8).filter_map(|&file| parse(&workspace, file)).count()
    });
    println!("parsed {parsed} files");
    Ok(())
}

fn parse(workspace: &Workspace, file: FileId) -> Option<()> {
    let (path, language) = (workspace.path(file), workspace.language(file)?);
    let text = workspace.read(file).ok()?;
    let parse_script = |text: &str, source_type| {
        black_box(
            &oxc_parser::Parser::new(&oxc_allocator::Allocator::new(), text, source_type).parse(),
        );
    };
    match language {
        Language::Php => {
            let (arena, id) = (bumpalo::Bump::new(), mago_database::file::FileId::zero());
            black_box(mago_syntax::parser::parse_file_content(&arena, id, text.as_bytes()));
        }
        Language::Python => drop(black_box(ruff_python_parser::parse_module(&text))),
        Language::Go | Language::Java => {
            let is_go = language == Language::Go;
            let grammar = if is_go { tree_sitter_go::LANGUAGE } else { tree_sitter_java::LANGUAGE };
            let mut parser = tree_sitter::Parser::new();
            parser.set_language(&grammar.into()).ok()?;
            black_box(parser.parse(&text, None));
        }
        Language::Vue => {
            let blocks = sfc::split(&Source::new(path, language, &text), sfc::Expressions::Trust);
            parse_script(&blocks.code, blocks.source_type);
        }
        Language::JavaScript | Language::TypeScript => {
            parse_script(&text, SourceType::from_path(path.as_str()).ok()?)
        }
    }
    Some(())
}
