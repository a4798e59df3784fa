//! Scans the trees of several suites in parallel, each tree once.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    num::NonZeroUsize,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::{
    Limits, Tool,
    extractor::{Request, Scan},
    saved::{self, Saved},
};
use crate::{facts::List, floors::Suite, score::Tree, text::printable};

/// How suites are run.
pub struct Runner {
    pub tool: Tool,
    pub limits: Limits,
    /// How many trees are scanned at once.
    pub jobs: NonZeroUsize,
    /// Measure each command's memory. The running program must be `assay` itself.
    pub weighs: bool,
    pub saved: Option<Saved>,
}

/// How often a comparison logs its progress where no bar can be drawn.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// A scan may serve several suites, and so may its error.
pub(super) type Shared = Result<Arc<Scan>, String>;

impl Runner {
    /// With the defaults of the command line.
    pub fn new(tool: Tool) -> Self {
        Self {
            tool,
            limits: Limits { timeout: Duration::from_secs(600), accepted_exits: Vec::new() },
            jobs: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            weighs: false,
            saved: None,
        }
    }

    /// For each suite, the scan of each of its trees, or the facts that were saved of it.
    pub(super) fn scan_or_read(&self, suites: &[&Suite]) -> Vec<Vec<Shared>> {
        let in_words = |error: anyhow::Error| format!("{error:#}");
        let path = |folder: &Path, suite: &Suite, tree: &Tree| {
            saved::path(folder, &self.tool.name, &suite.spec.name, tree)
        };
        if let Some(Saved::Read(folder)) = &self.saved {
            let read = |suite: &Suite, tree: &Tree| {
                let request = self.request(suite, tree, &Path::to_owned)?;
                saved::read(&path(folder, suite, tree), &request.folder).map(Arc::new)
            };
            let of_suite = |suite: &&Suite| {
                suite.trees.iter().map(|it| read(suite, it).map_err(in_words)).collect()
            };
            return suites.iter().map(of_suite).collect();
        }
        let mut scans = self.scan(suites, &Path::to_owned);
        if let Some(Saved::Write(folder)) = &self.saved {
            for (suite, scans) in suites.iter().zip(&mut scans) {
                for (tree, scan) in suite.trees.iter().zip(scans) {
                    let written = saved::write(&path(folder, suite, tree), scan.as_deref().ok());
                    if let Err(error) = written {
                        *scan = Err(in_words(error));
                    }
                }
            }
        }
        scans
    }

    /// For each suite, the scan of each of its trees. `locate` says where a fixture really is.
    pub(super) fn scan(
        &self,
        suites: &[&Suite],
        locate: &dyn Fn(&Path) -> PathBuf,
    ) -> Vec<Vec<Shared>> {
        let mut requests: IndexMap<Request, BTreeSet<List>> = IndexMap::new();
        let mut plan = |suite: &Suite, tree: &Tree| -> Result<usize, String> {
            let request =
                self.request(suite, tree, locate).map_err(|error| format!("{error:#}"))?;
            let entry = requests.entry(request);
            let index = entry.index();
            entry.or_default().extend(suite.spec.scorer.lists);
            Ok(index)
        };
        let plans: Vec<Vec<_>> = suites
            .iter()
            .map(|suite| suite.trees.iter().map(|tree| plan(suite, tree)).collect())
            .collect();
        let scans = self.scan_each(&requests);
        let gather = |plan: Vec<Result<usize, String>>| {
            plan.into_iter().map(|index| scans[index?].clone()).collect()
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
        self.tool.extractor.scan(&request, lists, &self.limits, self.weighs)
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
        let style =
            ProgressStyle::with_template("{prefix}: scanning {pos}/{len} {elapsed} {wide_msg}");
        let progress = ProgressBar::new(requests.len() as u64)
            .with_prefix(printable(&self.tool.name).into_owned());
        progress.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        progress.enable_steady_tick(Duration::from_millis(500));
        let scans = requests.iter().map(|_| OnceLock::new()).collect_vec();
        let next = AtomicUsize::new(0);
        let last_line = Mutex::new(Instant::now());
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((request, lists)) = requests.get_index(index) else { return };
                progress.set_message(printable(&request.folder.to_string_lossy()).into_owned());
                scans[index].get_or_init(|| self.scan_one(request, lists));
                progress.inc(1);
                let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
                if self.weighs && progress.is_hidden() && last_line.elapsed() >= LOG_INTERVAL {
                    *last_line = Instant::now();
                    let (tool, done) = (progress.prefix(), progress.position());
                    let _ = writeln!(io::stderr(), "{tool}: scanned {done} of {}", requests.len());
                }
            }
        };
        thread::scope(|scope| {
            for _ in 1..self.jobs.get().min(requests.len()) {
                // The others do the share of a thread that the system does not grant.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        progress.finish_and_clear();
        scans.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn scan_one(&self, request: &Request, lists: &BTreeSet<List>) -> Shared {
        let lists = lists.iter().copied().collect_vec();
        let scan = AssertUnwindSafe(|| {
            self.tool.extractor.scan(request, &lists, &self.limits, self.weighs)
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
