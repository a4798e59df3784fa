//! `assay init`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use heck::ToKebabCase;
use itertools::Itertools;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use relative_path::PathExt;
use serde_json::{Map, Value, json};

use super::options::{ExtractorArgs, RootArg, refuse_to_replace, scorer};
use crate::{
    cli::{Verdict, output},
    eval::{
        self,
        draft::{Draft, DraftLabels, Subject},
    },
    facts, files,
    floors::{Bases, Floors, Record, Spec},
    score::Scorer,
    text::{counted, printable},
};

/// Start a floors file or add suites to it, on true labels or on a draft of what the extractor finds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  assay init .
  assay init samples/shop --extractor 'python3 routes.py {}'
  assay init my-app --labels routes.json")]
pub(in crate::cli) struct Args {
    /// The folder to scan
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// True labels: nothing is drafted, and the floors start at what is measured
    #[arg(long, value_name = "PATH")]
    labels: Option<PathBuf>,
    /// The scorer of those labels [default: each that can read them]
    #[arg(long, value_name = "NAME", value_parser = scorer, requires = "labels")]
    scorer: Option<&'static Scorer>,
    /// The name of the new suite, or the ending of each name when there are several
    #[arg(long, value_name = "NAME", value_parser = suite_name)]
    name: Option<String>,
    /// The tree that holds the routes, when it is another one
    #[arg(long, value_name = "DIR")]
    backend: Option<PathBuf>,
    #[command(flatten)]
    root: RootArg,
    #[command(flatten)]
    extractor: ExtractorArgs,
    /// Replace files that exist, and so start the floors file again
    #[arg(long)]
    force: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

const NEW_FLOORS: &str = r#"{
  "$comment": "Floors only rise: `assay eval --ratchet` records each gain."
}
"#;

const NEXT_STEPS: &str = "
The labels only repeat what the extractor said. Check them against the code, add what it missed,
and remove \"unreviewed\" from each file. `assay eval` checks the floors.
";

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    let root = args.root.folder();
    let floors_path = root.join("floors.json");
    let record_path = Record::path_beside(&floors_path);
    let runner = args.extractor.runner();
    let adds = floors_path.exists() && !args.force;
    let bases = Bases { root: root.clone(), fixtures: root.clone() };
    let old = adds.then(|| Floors::load(&floors_path, bases)).transpose();
    let old = old.context("no suite can be added; --force starts the floors file again")?;
    match &old {
        Some(old) => eval::check_extractor(old, &runner.tool.name)?,
        None => [&floors_path, &record_path]
            .iter()
            .try_for_each(|it| refuse_to_replace(it, args.force))?,
    }

    let subject = Subject { folder: &args.dir, backend: args.backend.as_deref() };
    let drafts = match &args.labels {
        Some(labels) => runner.adopt(subject, labels, args.scorer)?,
        None => runner.draft(subject)?,
    };
    ensure!(!drafts.is_empty(), "the extractor found nothing to label in {}", args.dir.display());
    let names = args.names(&drafts, old.as_ref())?;

    let (mut suites, mut written, mut summary) = (Map::new(), Vec::new(), String::new());
    for (draft, name) in drafts.iter().zip(&names) {
        let labels = match &draft.labels {
            DraftLabels::Given(path) => {
                let floors =
                    draft.min().iter().map(|(ratio, it)| format!("{ratio} {it}")).join(", ");
                summary +=
                    &format!("{name}: {}, {floors}\n", counted(draft.label_count(), "label"));
                from_root(&root, path)?
            }
            DraftLabels::Drafted(text) => {
                let labels = format!("expected/{name}.json");
                let path = root.join(&labels);
                let is_free = !adds || !path.exists();
                ensure!(
                    is_free,
                    "{} exists, so nothing was written; choose a --name",
                    path.display()
                );
                refuse_to_replace(&path, args.force)?;
                let count = counted(draft.label_count(), "unreviewed label");
                summary += &format!("Wrote {} ({count})\n", printable(&path.to_string_lossy()));
                written.push((path, text.clone().into_bytes()));
                labels
            }
        };
        let mut suite = json!({ "scorer": draft.scorer.name, "fixture": from_root(&root, &args.dir)?, "labels": labels });
        if let Some(backend) = &args.backend {
            suite["backend"] = json!(from_root(&root, backend)?);
        }
        suite["min"] = draft.min().into();
        suites.insert(name.clone(), suite);
    }
    let has_drafts = !written.is_empty();

    let floors = match &old {
        Some(old) => old.encoded(&with_suites(old.text(), &suites)?)?,
        None => with_suites(NEW_FLOORS, &suites)?.into_bytes(),
    };
    let mut documents = vec![(floors_path, floors)];
    // Floors that have no record keep none, as it would lack the faults of their suites.
    if let Some(rows) = old.as_ref().map_or(Some(&[][..]), |old| Some(old.record.as_ref()?.rows()))
    {
        let added = drafts.iter().zip(&names).flat_map(|(draft, name)| draft.rows(name));
        let kept = rows.iter().filter(|row| !suites.contains_key(row.suite())).cloned();
        documents.push((
            record_path,
            Record::new(&runner.tool.name, kept.chain(added)).text().into_bytes(),
        ));
    }
    for (path, text) in documents {
        let verb = if adds { "Added to" } else { "Wrote" };
        summary += &format!("{verb} {}\n", printable(&path.to_string_lossy()));
        written.push((path, text));
    }
    write_all(&written)?;

    if args.json {
        let paths: Vec<_> = written.iter().map(|(path, _)| path.to_string_lossy()).collect();
        output::json(
            &json!({ "version": facts::VERSION, "ok": true, "written": paths, "suites": names }),
        )?;
    } else {
        output::text(summary + if has_drafts { NEXT_STEPS } else { "" })?;
    }
    Ok(Verdict::Holds)
}

impl Args {
    /// Beside the suites of another folder, the names end in that of this one.
    fn names(&self, drafts: &[Draft], old: Option<&Floors>) -> anyhow::Result<Vec<String>> {
        let old =
            old.iter().flat_map(|floors| &floors.suites).map(|suite| &suite.spec).collect_vec();
        let folder = files::real_path(&self.dir)?;
        let has_others =
            old.iter().any(|it| files::real_path(&it.fixture).is_ok_and(|it| it != folder));
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().to_kebab_case();
        let name = |draft: &Draft| match &self.name {
            Some(name) if drafts.len() == 1 => name.clone(),
            Some(name) => format!("{}-{name}", draft.kind),
            None if has_others => format!("{}-{folder_name}", draft.kind),
            None => draft.kind.clone(),
        };
        let names = drafts.iter().map(name).collect_vec();
        for (draft, name) in drafts.iter().zip(&names) {
            let repeats = |spec: &&&Spec| {
                let is_alike = self.name.is_none() && spec.name == draft.kind;
                spec.name == *name
                    || (is_alike && files::real_path(&spec.fixture).is_ok_and(|it| it == folder))
            };
            if let Some(spec) = old.iter().find(repeats) {
                bail!(
                    "the floors file has the suite `{}`, so nothing was written; --name adds another, \
                     and --force starts the file again",
                    spec.name
                );
            }
        }
        Ok(names)
    }
}

/// The rest of the text stays as it is, with its comments.
fn with_suites(text: &str, suites: &Map<String, Value>) -> anyhow::Result<String> {
    let document = CstRootNode::parse(text, &Default::default())?;
    let members = document.object_value_or_set();
    for (name, suite) in suites {
        members.append(name, input(suite));
    }
    Ok(document.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(key, it)| (key.clone(), input(it))).collect(),
        ),
        Value::String(text) => CstInputValue::String(text.clone()),
        number => CstInputValue::Number(number.to_string()),
    }
}

/// It is part of a file's name too.
fn suite_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    (is_plain && !name.is_empty()).then(|| name.to_owned()).ok_or("use letters, digits, - and _")
}

/// An interrupt does not come between the files, since some of them would block the next `init`.
fn write_all(written: &[(PathBuf, Vec<u8>)]) -> anyhow::Result<()> {
    let _deferral = files::interrupt::defer();
    written.iter().try_for_each(|(path, text)| files::write_atomically(path, text))
}

fn from_root(root: &Path, folder: &Path) -> anyhow::Result<String> {
    let relative = files::real_path(folder)?.relative_to(files::real_path(root)?)?;
    Ok(if relative.as_str().is_empty() { ".".to_owned() } else { relative.into_string() })
}
