//! Scans the trees of several suites in parallel, each tree once.

use std::{
    collections::BTreeSet,
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, anyhow};
use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::{
    Tool,
    extractor::{Request, Scan},
};
use crate::{facts::List, floors::Suite, score::Tree, text::printable};

/// How suites are run.
pub struct Runner {
    pub tool: Tool,
    /// For each run of a command.
    pub timeout: Duration,
    /// How many trees are scanned at once.
    pub jobs: NonZeroUsize,
    /// Measure each command's memory. The running program must be `assay` itself.
    pub weighs: bool,
}

/// A scan may serve several suites, and so may its error.
type Shared = Result<Arc<Scan>, String>;

impl Runner {
    /// For each suite, the scan of each of its trees. `locate` says where a fixture really is.
    pub(super) fn scan(
        &self,
        suites: &[&Suite],
        locate: &dyn Fn(&Path) -> PathBuf,
    ) -> Vec<Result<Vec<Arc<Scan>>, String>> {
        let mut requests: IndexMap<Request, BTreeSet<List>> = IndexMap::new();
        let mut plan = |suite: &Suite, tree: &Tree| -> anyhow::Result<usize> {
            let entry = requests.entry(self.request(suite, tree, locate)?);
            let index = entry.index();
            entry.or_default().extend(suite.spec.scorer.lists);
            Ok(index)
        };
        let plans: Vec<anyhow::Result<Vec<usize>>> = suites
            .iter()
            .map(|suite| suite.trees.iter().map(|tree| plan(suite, tree)).collect())
            .collect();
        let scans = self.scan_each(&requests);
        let gather = |plan: anyhow::Result<Vec<usize>>| {
            let indices = plan.map_err(|error| format!("{error:#}"))?;
            indices.into_iter().map(|index| scans[index].clone()).collect()
        };
        plans.into_iter().map(gather).collect()
    }

    /// Scans a tree that no suite names.
    pub(super) fn scan_folder(
        &self,
        folder: &Path,
        backend: Option<&Path>,
        lists: &[List],
    ) -> anyhow::Result<Scan> {
        let backend = backend.map(real_folder).transpose()?;
        let request = Request {
            folder: real_folder(folder)?,
            backend,
            repos: Vec::new(),
            env: Default::default(),
        };
        self.tool.extractor.scan(&request, lists, self.timeout, self.weighs)
    }

    fn request(
        &self,
        suite: &Suite,
        tree: &Tree,
        locate: &dyn Fn(&Path) -> PathBuf,
    ) -> anyhow::Result<Request> {
        let folder = real_folder(&locate(&suite.spec.fixture).join(tree.folder.as_str()))?;
        let backend = suite.spec.backend.as_ref().map(|it| real_folder(&locate(it))).transpose()?;
        Ok(self.tool.extractor.narrow(Request {
            backend: backend.filter(|backend| *backend != folder),
            folder,
            repos: tree.repos.clone(),
            env: suite.spec.env.clone(),
        }))
    }

    // Plain threads, since a rayon worker that waits on the extractor's pool starts further scans.
    fn scan_each(&self, requests: &IndexMap<Request, BTreeSet<List>>) -> Vec<Shared> {
        let style = ProgressStyle::with_template("scanning {pos}/{len} {elapsed} {wide_msg}");
        let progress = ProgressBar::new(requests.len() as u64);
        progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        progress.enable_steady_tick(Duration::from_millis(500));
        let scans = requests.iter().map(|_| OnceLock::new()).collect_vec();
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((request, lists)) = requests.get_index(index) else { return };
                progress.set_message(printable(&request.folder.to_string_lossy()).into_owned());
                scans[index].get_or_init(|| self.scan_one(request, lists));
                progress.inc(1);
            }
        };
        thread::scope(|scope| {
            for _ in 0..self.jobs.get().min(requests.len()) {
                scope.spawn(work);
            }
        });
        progress.finish_and_clear();
        scans.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn scan_one(&self, request: &Request, lists: &BTreeSet<List>) -> Shared {
        let lists = lists.iter().copied().collect_vec();
        let scan = AssertUnwindSafe(|| {
            self.tool.extractor.scan(request, &lists, self.timeout, self.weighs)
        });
        let scan =
            panic::catch_unwind(scan).unwrap_or_else(|_| Err(anyhow!("the extractor crashed")));
        scan.map(Arc::new).map_err(|error| format!("{}: {error:#}", request.folder.display()))
    }
}

fn real_folder(path: &Path) -> anyhow::Result<PathBuf> {
    let real = path.canonicalize().ok().filter(|real| real.is_dir());
    real.with_context(|| format!("{}: there is no such folder", path.display()))
}
