//! Tells what keeps a check from being judged from what is only worth a note.

use std::{cell::LazyCell, collections::BTreeSet};

use itertools::Itertools;
use smol_str::SmolStr;

use super::{
    Outcome,
    config::{
        EdgeTypes,
        selector::{FileTest, Selector},
    },
    elements::{self, Elements},
    membership::Membership,
};
use crate::{
    extract::{
        Project, modules,
        workspace::{FileId, Language, paths, unread_language},
    },
    facts::{Diagnostic, DiagnosticKind},
    text::counted,
};

/// Fills in the outcome's `obstacles` and `diagnostics`.
pub fn add<'a>(
    outcome: &mut Outcome,
    project: &Project,
    elements: &'a Elements<'a>,
    membership: &'a Membership,
) {
    let Elements { workspace, config, graph, .. } = elements;
    let check = Check { elements, membership };
    let routes = LazyCell::new(|| project.routes().diagnostics);
    let hides_routes = |path: &str| {
        config.settings.types.exceeds(EdgeTypes::DEFAULT)
            && Language::of(path) == Some(Language::Php)
            && routes.iter().any(|fault| is_unparsed(fault) && fault.file == path)
    };
    let mut diagnostics: BTreeSet<_> = graph.diagnostics.iter().collect();
    // These are findings then.
    for import in
        elements.missing_imports().filter(|_| config.settings.unresolved.severity().is_some())
    {
        diagnostics.remove(&Diagnostic::unknown(
            graph.path(import.file).clone(),
            import.line,
            import.message(),
        ));
    }
    for diagnostic in diagnostics {
        let path = diagnostic.file.as_str();
        let is_out_of_scope = elements::is_code(path)
            && workspace.find(path).is_some_and(|file| !config.scope[file.index()]);
        if is_unparsed(diagnostic)
            && !config.excludes(path)
            && (check.depends_on(path) || hides_routes(path))
        {
            outcome.obstacles.push(with_cure(diagnostic));
        } else if !is_out_of_scope {
            outcome.diagnostics.push(diagnostic.clone());
        }
    }
    outcome.diagnostics.extend(check.unread_languages());
    if let Some(cause) = check.emptiness() {
        let message = format!("nothing to check: {cause}");
        outcome.obstacles.push(Diagnostic::unknown(&outcome.config_file, None, message));
    }
}

struct Check<'a> {
    elements: &'a Elements<'a>,
    membership: &'a Membership,
}

impl Check<'_> {
    /// Whether the findings could differ, had `path` been read.
    fn depends_on(&self, path: &str) -> bool {
        let Elements { workspace, config, .. } = self.elements;
        let Some(file) = workspace.find(path) else { return self.would_be_layered(path) };
        let has_layered = |folder, counts: fn(Language) -> bool| {
            let mut files = workspace.files_under(folder);
            files.any(|file| self.is_layered(file) && workspace.language(file).is_some_and(counts))
        };
        let resolves_imports = || {
            modules::configured_folder(path)
                .is_some_and(|folder| has_layered(folder, Language::is_script))
        };
        let names_packages = || {
            !elements::is_code(path)
                && config.has_test(|test| matches!(test, Selector::External(_)))
                && has_layered(paths::parent(path), |_| true)
        };
        self.is_layered(file)
            || (config.settings.reads_unlayered()
                && config.scope[file.index()]
                && workspace.language(file).is_some())
            || self.may_pass_on_names(file)
            || resolves_imports()
            || names_packages()
    }

    fn is_layered(&self, file: FileId) -> bool {
        !self.membership.of(file.index()).layers.is_empty()
    }

    /// For a folder or file that could not be listed, and so is no element.
    fn would_be_layered(&self, path: &str) -> bool {
        match elements::is_code(path) {
            true => self.fits_a_path_selector(path),
            false => !path.is_empty() && self.elements.config.may_have_layers_below(path),
        }
    }

    fn fits_a_path_selector(&self, path: &str) -> bool {
        let fits = |test: &Selector| matches!(test, Selector::File(FileTest::Path(glob)) if glob.fits(path));
        self.elements.config.has_test(fits)
    }

    /// One note for each language that the layers hold code in, and that no front reads.
    fn unread_languages(&self) -> Vec<Diagnostic> {
        let Elements { workspace, config, .. } = self.elements;
        let paths = config.scope.ones().map(|file| &workspace.paths()[file]);
        let unread = paths.filter_map(|path| Some((unread_language(path)?, path)));
        let by_language = unread.filter(|it| self.fits_a_path_selector(it.1)).into_group_map();
        let note = |(language, paths): (&str, Vec<&SmolStr>)| {
            let files = counted(paths.len(), "such file");
            let message =
                format!("{language} is not read, so nothing is judged in the layers' {files}");
            Diagnostic::unknown(paths[0].clone(), None, message)
        };
        by_language.into_iter().map(note).sorted().collect()
    }

    /// A file that a layer imports may re-export what another layer holds.
    fn may_pass_on_names(&self, file: FileId) -> bool {
        let Elements { config, graph, .. } = self.elements;
        config.settings.types.exceeds(EdgeTypes::IMPORTS)
            && config.scope[file.index()]
            && (graph.dependencies.iter())
                .any(|used| graph.file_of(used.to) == Some(file) && self.is_layered(used.from))
    }

    /// Why there is nothing to check.
    fn emptiness(&self) -> Option<&'static str> {
        let config = self.elements.config;
        let mut code = 0..self.elements.first_external();
        if config.proper_layers().next().is_none() {
            Some("there are no layers; add some, or extend a preset")
        } else if code.all(|element| self.membership.of(element).layers.is_empty()) {
            Some(
                "no file in scope is in a layer; paths start at the scanned folder, and --explain PATH shows how one file fares",
            )
        } else if config.settings.types.iter().next().is_none() {
            Some(
                "\"scope\" lists no edge type under \"types\"; remove the key for the default ones",
            )
        } else {
            None
        }
    }
}

fn is_unparsed(diagnostic: &Diagnostic) -> bool {
    diagnostic.kind == DiagnosticKind::Unparsed
}

fn with_cure(diagnostic: &Diagnostic) -> Diagnostic {
    let cure =
        if paths::file_name(&diagnostic.file).contains('.') { "fix the file" } else { "mend that" };
    let glob = serde_json::json!(globset::escape(&diagnostic.file));
    let message = format!(
        "{}; {cure}, or leave it out with \"scope\": {{ \"exclude\": [{glob}] }}",
        diagnostic.message
    );
    Diagnostic { message, ..diagnostic.clone() }
}
