//! Finds the config files of bundlers and frameworks, and evaluates them.

use indexmap::IndexSet;
use smol_str::SmolStr;

use super::{ConfigValue, Modules, Resolved, Scripts, host};
use crate::{
    extract::{
        Env,
        analyses::Analyses,
        lang::Wanted,
        workspace::{FileId, Language, paths},
    },
    facts::{Diagnostic, DiagnosticKind},
};

/// How many files one config may import, directly or not.
const MAX_IMPORTED_FILES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tool {
    Nuxt,
    Bundler,
    /// Its aliases often lead to mocks, so they count only after the others.
    TestRunner,
}

#[derive(Clone, Copy)]
pub(super) struct ConfigFile<'w> {
    pub file: FileId,
    pub tool: Tool,
    /// The folder that the tool runs in.
    pub root: &'w str,
}

pub(super) struct Config<'w> {
    pub source: ConfigFile<'w>,
    pub value: ConfigValue,
    /// What hooks and chained calls add, each in the shape of a webpack or Vite config.
    pub additions: Vec<ConfigValue>,
    /// Each package that it calls, with the first argument.
    pub plugins: Vec<(SmolStr, ConfigValue)>,
}

impl<'w> ConfigFile<'w> {
    pub fn at(file: FileId, path: &'w str) -> Option<Self> {
        tool_and_root(path).map(|(tool, root)| Self { file, tool, root })
    }
}

pub(super) fn tool_and_root(path: &str) -> Option<(Tool, &str)> {
    if !matches!(Language::of(path)?, Language::JavaScript | Language::TypeScript) {
        return None;
    }
    let (name, folder) = (paths::file_name(path), paths::parent(path));
    let (first, rest) = name.split_once('.')?;
    let is_config = rest.split('.').any(|part| part == "config");
    let (tool, is_nested) = match (first, paths::file_name(folder)) {
        _ if rest.ends_with("d.ts") => return None,
        ("nuxt", _) if rest.starts_with("config.") => (Tool::Nuxt, false),
        ("vitest", _) if is_config => (Tool::TestRunner, false),
        ("config", ".vitepress" | ".vuepress") => (Tool::Bundler, true),
        ("webpack", home) if rest.contains('.') => {
            (Tool::Bundler, matches!(home, "build" | "config" | "configs" | "webpack"))
        }
        ("quasar", _) if rest.starts_with("conf") => (Tool::Bundler, false),
        (
            "astro" | "babel" | "craco" | "electron" | "next" | "rollup" | "rsbuild" | "rspack"
            | "svelte" | "vite" | "vue" | "wxt",
            _,
        ) if is_config => (Tool::Bundler, false),
        _ => return None,
    };
    Some((tool, if is_nested { paths::parent(folder) } else { folder }))
}

pub(super) fn evaluate<'w>(
    modules: &Modules,
    files: &[ConfigFile<'w>],
) -> (Vec<Config<'w>>, Vec<Diagnostic>) {
    if files.is_empty() {
        return Default::default();
    }
    let workspace = modules.workspace;
    let needed: IndexSet<&str> = (files.iter())
        .flat_map(|config| with_imports(modules, config.file))
        .map(|file| workspace.path(file).as_str())
        .collect();
    let wanted = Wanted::SCRIPTS;
    let analyses = Analyses::new(workspace, wanted, |path, _| needed.contains(path));
    let scripts = Scripts { workspace, analyses: &analyses, modules, env: &Env::new() };
    let unparsed = analyses.diagnostics().filter(|it| it.kind == DiagnosticKind::Unparsed);
    let mut diagnostics = unparsed.cloned().collect();
    let evaluate = |&file| host::evaluate(scripts, file, &mut diagnostics);
    let mut configs: Vec<_> = files.iter().map(evaluate).collect();
    // `vite.config.js` comes before `vite.config.worker.js`.
    configs.sort_by_key(|it| (it.source.tool, workspace.path(it.source.file).len()));
    (configs, diagnostics)
}

fn with_imports(modules: &Modules, config: FileId) -> IndexSet<FileId> {
    let mut files = IndexSet::from([config]);
    let mut next = 0;
    while let Some(&file) = files.get_index(next).filter(|_| next < MAX_IMPORTED_FILES) {
        next += 1;
        let Some(summary) = modules.outline(file) else { continue };
        for import in summary.imports.iter().filter(|import| !import.type_only) {
            if let Resolved::File(imported) = modules.resolve(file, summary.name(import.specifier))
            {
                files.insert(imported);
            }
        }
    }
    files.truncate(MAX_IMPORTED_FILES);
    files
}
