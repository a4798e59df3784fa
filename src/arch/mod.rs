//! Architecture rules: layers, findings and smells.

mod against;
mod ancestry;
mod baseline;
mod config;
mod elements;
mod evaluation;
mod explain;
mod externals;
mod file_rules;
mod findings;
mod grants;
mod indirect;
mod inheritance;
mod judge;
mod membership;
mod needs;
mod obstacles;
mod outcome;
mod profile;
mod proposal;
mod roles;
mod selection;
mod smells;
mod survey;
#[cfg(test)]
mod tests;
mod unserved;
mod visibility;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use itertools::Itertools;

pub use self::{
    against::check_against,
    baseline::{BaselineAction, Known},
    explain::{Explanation, LayerExplanation, Reason},
    outcome::*,
    survey::{facts, survey},
    unserved::check_calls,
};
use self::{
    config::{Config, documents::UserFile},
    proposal::Proposal,
};
use crate::{
    extract::{Project, graph::Graph, on_workers},
    facts::FindingKind,
};

/// What to check, and what to report. A relative path starts at the workspace.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub config: Option<PathBuf>,
    /// The name of a rule file in `.assay/architecture/`.
    pub view: Option<String>,
    pub known: Known,
    pub list_uncovered: bool,
    /// Whether each file in no layer is a finding.
    pub list_unlayered: bool,
    pub list_skipped: bool,
    pub list_allowed: bool,
    /// Smells need the whole graph, which takes longer than most checks.
    pub smells: bool,
    /// Whether to give the layers of each file.
    pub files: bool,
}

impl Request {
    /// The project's own rule file, with smells, and with uncovered and skipped findings listed.
    pub fn thorough() -> Self {
        Self { list_uncovered: true, list_skipped: true, smells: true, ..Self::default() }
    }

    pub fn config_path(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.default_path("jsonc"))
    }

    fn default_baseline(&self) -> PathBuf {
        self.default_path("baseline.json")
    }

    fn default_path(&self, extension: &str) -> PathBuf {
        let view = self.view.as_ref().map(|view| format!("/{view}")).unwrap_or_default();
        format!(".assay/architecture{view}.{extension}").into()
    }

    fn lists(&self, kind: FindingKind) -> bool {
        match kind {
            FindingKind::Uncovered => self.list_uncovered,
            FindingKind::Skipped => self.list_skipped,
            FindingKind::Allowed => self.list_allowed,
            FindingKind::Violation | FindingKind::Warning | FindingKind::Error => true,
        }
    }
}

/// The name of a view, as a user gives it.
pub fn view_name(name: &str) -> Result<String, &'static str> {
    match name.is_empty() || name.contains(['/', '\\']) {
        true => Err("give the name of a file in .assay/architecture/; for a path, use --config"),
        false => Ok(name.trim_end_matches(".jsonc").to_owned()),
    }
}

/// Checks a project. A faulty configuration is an outcome; a missing one is an error.
pub fn check(project: &Project, request: &Request) -> anyhow::Result<Outcome> {
    let (file, text) = read_config(project, request)?;
    check_text(project, None, &file, &text, request)
}

/// As [`check`], on the project's whole graph.
pub fn check_graph(project: &Project, graph: &Graph, request: &Request) -> anyhow::Result<Outcome> {
    let (file, text) = read_config(project, request)?;
    check_text(project, Some(graph), &file, &text, request)
}

/// Whether the rule file that `request` names exists.
pub fn is_configured(project: &Project, request: &Request) -> bool {
    UserFile::new(&project.workspace, &request.config_path()).exists(&project.workspace)
}

/// Why the file at `path` is in its layers.
pub fn explain(project: &Project, request: &Request, path: &str) -> anyhow::Result<Explanation> {
    let workspace = &project.workspace;
    let (file, text) = read_config(project, request)?;
    let subject =
        workspace.readings(path).find_map(|path| workspace.find(&path)).with_context(|| {
            format!("{path} is not a file of the scanned folder, or an ignore file hides it")
        })?;
    on_workers(|| {
        let config = Config::load(workspace, &file, &text)
            .map_err(|errors| anyhow!(errors.iter().join("\n")))?;
        explain::file(project, &config, subject)
    })
}

/// The text of a rule file that fits the tree as it is.
pub fn propose(project: &Project) -> anyhow::Result<String> {
    let proposal = Proposal::new(&project.workspace)?;
    let request = Request { list_uncovered: true, ..Request::default() };
    let file = UserFile::new(&project.workspace, &request.config_path());
    let outcome = check_text(project, None, &file, &proposal.survey_text(), &request)?;
    ensure!(outcome.config_errors.is_empty(), "{}", outcome.config_errors.iter().join("\n"));
    Ok(proposal.text(&outcome))
}

fn read_config(project: &Project, request: &Request) -> anyhow::Result<(UserFile, String)> {
    let file = UserFile::new(&project.workspace, &request.config_path());
    if !file.exists(&project.workspace) {
        let mut above = project.workspace.root().into_iter().flat_map(Path::ancestors);
        let cure = match above.find(|folder| folder.join(request.config_path()).is_file()) {
            Some(folder) => format!("there is one in {}, so check that folder", folder.display()),
            None => "`assay check --init` proposes one".to_owned(),
        };
        bail!("no configuration: {} does not exist; {cure}", file.name);
    }
    let text = file.read(&project.workspace).map_err(anyhow::Error::msg)?;
    Ok((file, text))
}

fn check_text(
    project: &Project,
    graph: Option<&Graph>,
    file: &UserFile,
    text: &str,
    request: &Request,
) -> anyhow::Result<Outcome> {
    on_workers(|| match Config::load(&project.workspace, file, text) {
        Ok(config) => evaluation::run(project, graph, &file.name, &config, request),
        Err(errors) => Ok(evaluation::faulty(&file.name, errors, request.smells)),
    })
}
