//! Folds files into groups, so that no view of the graph has more circles than can be read.

use std::{cmp::Reverse, ops::Range};

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::{layout::View, sources::Sources};
use crate::extract::workspace::Language;

const MAX_CIRCLES: usize = 32;
/// Beside folders, more files than this get a group of their own.
const MAX_LOOSE_FILES: usize = 2;
/// A group is shown unfolded, if there is room, when it holds this part of a view's files.
const UNFOLDED_SHARE: f64 = 0.15;
/// How much of each end's name the name of a run of items keeps.
const RUN_NAME_CHARS: usize = 10;
const NO_LAYER: &str = "(no layer)";

/// A tree of groups whose leaves are the files. The root is the first item, and has the first view.
#[derive(Serialize)]
pub(super) struct Folding {
    items: Vec<Item>,
    views: Vec<View>,
}

#[derive(Serialize)]
pub(super) struct Item {
    /// Names the item in links.
    key: String,
    name: String,
    /// The folder that holds it.
    folder: String,
    /// The folder that holds its members.
    path: String,
    parent: Option<usize>,
    pub file: Option<usize>,
    pub files: usize,
    /// The most common one.
    language: Option<Language>,
    /// Its files, as a part of all files in the order of the tree.
    #[serde(skip)]
    pub span: Range<usize>,
    #[serde(skip)]
    members: Vec<usize>,
}

enum Branch {
    File(String, usize),
    Folder(String, Vec<Branch>),
    /// Some neighbours in a folder that has too many.
    Run(String, Vec<Branch>),
}

/// The parts of a file's path that are left to sort it by, and its number.
type PathSegments<'a> = (&'a [&'a str], usize);

impl Folding {
    pub fn by_folder(sources: &Sources) -> Self {
        let paths = sources.files.iter().map(|file| file.path.split('/').collect());
        Self::new(sources, &paths.collect_vec(), false)
    }

    /// `None` when no file has a layer. A file in several layers is under their joined names.
    pub fn by_layer(sources: &Sources) -> Option<Self> {
        sources.files.iter().find(|file| !file.layers.is_empty())?;
        let layers = sources.files.iter().map(|file| match file.layers {
            [] => NO_LAYER.to_owned(),
            layers => layers.join(" + "),
        });
        let layers = layers.collect_vec();
        let paths = (layers.iter().zip(&sources.files)).map(|(layer, file)| {
            [layer.as_str()].into_iter().chain(file.path.split('/')).collect()
        });
        Some(Self::new(sources, &paths.collect_vec(), true))
    }

    /// With `keeps_top`, the first view shows the first parts of the paths, and nothing below them.
    fn new(sources: &Sources, paths: &[Vec<&str>], keeps_top: bool) -> Self {
        let entries = paths.iter().map(Vec::as_slice).zip(0..).sorted().collect_vec();
        let mut tree = Tree { sources, items: Vec::new(), order: Vec::new() };
        tree.add(Branch::Folder(String::new(), branches(&entries, !keeps_top)), None);
        let Tree { items, order, .. } = tree;

        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &file)| places[file] = place);
        let links = sources.links.iter().map(|&(from, to)| (places[from], places[to]));
        let links = links.sorted_unstable().collect_vec();

        let groups = (0..items.len()).into_par_iter().filter(|&id| items[id].file.is_none());
        let views = groups.map(|id| {
            let is_kept = keeps_top && id == 0;
            let shown = if is_kept { items[id].members.clone() } else { unfolded(&items, id) };
            View::new(&items, id, &shown, &links)
        });
        Self { views: views.collect(), items }
    }
}

/// The members of a folder: at most [`MAX_CIRCLES`], folders first.
fn branches(entries: &[PathSegments], joins_chains: bool) -> Vec<Branch> {
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for inside in entries.chunk_by(|a, b| a.0[0] == b.0[0]) {
        match *inside {
            [([name], file)] => files.push(Branch::File((*name).to_owned(), file)),
            _ => folders.push(folder(inside, joins_chains)),
        }
    }
    if folders.is_empty() {
        return in_runs(files);
    }
    if files.len() > MAX_LOOSE_FILES {
        files = vec![Branch::Run("other files".to_owned(), in_runs(files))];
    }
    folders.append(&mut files);
    in_runs(folders)
}

/// With `joins_chains`, a folder that holds only another folder is one item with it.
fn folder(entries: &[PathSegments], joins_chains: bool) -> Branch {
    let (first, last) = (entries[0].0, entries[entries.len() - 1].0);
    let shared = first[..first.len() - 1].iter().zip(last).take_while(|(a, b)| a == b).count();
    let depth = if joins_chains { shared } else { 1 };
    let below = entries.iter().map(|&(parts, file)| (&parts[depth..], file)).collect_vec();
    Branch::Folder(first[..depth].join("/"), branches(&below, true))
}

fn in_runs(members: Vec<Branch>) -> Vec<Branch> {
    if members.len() <= MAX_CIRCLES {
        return members;
    }
    let length = members.len().div_ceil(members.len().div_ceil(MAX_CIRCLES));
    let runs = members.into_iter().chunks(length);
    let runs = runs.into_iter().map(|run| {
        let run = run.collect_vec();
        Branch::Run(run_name(run[0].name(), run[run.len() - 1].name()), run)
    });
    in_runs(runs.collect())
}

fn run_name(first: &str, last: &str) -> String {
    let ends = [first.split('…').next(), last.rsplit('…').next()].into_iter().flatten();
    ends.map(|name| String::from_iter(name.trim().chars().take(RUN_NAME_CHARS))).join(" … ")
}

impl Branch {
    fn name(&self) -> &str {
        let (Self::File(name, _) | Self::Folder(name, _) | Self::Run(name, _)) = self;
        name
    }
}

/// Numbers the branches of a tree, each before its members.
struct Tree<'a> {
    sources: &'a Sources<'a>,
    items: Vec<Item>,
    /// The files in the order that they were met.
    order: Vec<usize>,
}

impl Tree<'_> {
    fn add(&mut self, branch: Branch, parent: Option<usize>) -> usize {
        let (id, start) = (self.items.len(), self.order.len());
        let folder = parent.map(|parent| self.items[parent].path.clone()).unwrap_or_default();
        let below =
            |above: &str, name: &str| [above, name].iter().filter(|it| !it.is_empty()).join("/");
        let own = below(&folder, branch.name());
        let (name, key, path, file, members) = match branch {
            Branch::File(name, file) => (name, own, String::new(), Some(file), Vec::new()),
            Branch::Folder(name, members) => (name, own.clone(), own, None, members),
            Branch::Run(name, members) => {
                // The names of runs may repeat.
                let holder = &self.items[parent.expect("the root is a folder")];
                let key = below(&holder.key, &format!("~{}", holder.members.len() + 1));
                (name, key, folder.clone(), None, members)
            }
        };
        let (files, language, span) = (0, None, start..start);
        let item =
            Item { key, name, folder, path, parent, file, files, language, span, members: vec![] };
        self.items.push(item);
        self.order.extend(file);
        for member in members {
            let member = self.add(member, Some(id));
            self.items[id].members.push(member);
        }

        let item = &mut self.items[id];
        item.span.end = self.order.len();
        item.files = item.span.len();
        let counts = self.order[start..].iter().counts_by(|&it| self.sources.files[it].language);
        item.language = counts.into_iter().max_by_key(|&(it, count)| (count, it)).map(|it| it.0);
        id
    }
}

/// The members of a group, with the largest of them replaced by their own while there is room.
fn unfolded(items: &[Item], group: usize) -> Vec<usize> {
    let mut shown = items[group].members.clone();
    let least_files = items[group].files as f64 * UNFOLDED_SHARE;
    loop {
        let fits = |item: &Item| {
            let is_large = item.files as f64 >= least_files;
            item.file.is_none()
                && (is_large || item.files == 1 || items[group].files <= MAX_CIRCLES)
                && shown.len() - 1 + item.members.len() <= MAX_CIRCLES
        };
        let fitting = shown.iter().enumerate().filter(|&(_, &id)| fits(&items[id]));
        let Some((at, &id)) = fitting.min_by_key(|&(_, &id)| Reverse(items[id].files)) else {
            return shown;
        };
        shown.splice(at..=at, items[id].members.iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::graph::Graph;

    /// Folds the paths, and checks what holds for any tree.
    fn check(paths: impl IntoIterator<Item = String>) -> Folding {
        let graph = Graph { paths: paths.into_iter().map_into().collect(), ..Graph::default() };
        let folding = Folding::by_folder(&Sources::new(&graph, |_| &[]));
        let Folding { items, views } = &folding;
        assert!(items.iter().map(|item| &item.key).all_unique());
        assert_eq!(items[0].files, graph.paths.len());
        for view in views {
            assert!(view.circles.len() <= MAX_CIRCLES);
            let files: usize = view.circles.iter().map(|circle| items[circle.item].files).sum();
            assert_eq!(files, items[view.item].files);
            for [a, b] in view.circles.iter().array_combinations() {
                assert!(f64::from(a.x - b.x).hypot(f64::from(a.y - b.y)) > 70.0);
            }
        }
        folding
    }

    fn first_view(Folding { items, views }: &Folding) -> Vec<&str> {
        views[0].circles.iter().map(|circle| items[circle.item].name.as_str()).collect()
    }

    #[test]
    fn a_small_tree_shows_every_file() {
        let folding = check(["a/b/c/one.ts", "a/b/c/two.ts", "three.go"].map(String::from));
        assert_eq!(first_view(&folding), ["one.ts", "two.ts", "three.go"]);
        assert_eq!(folding.items[1].name, "a/b/c");
    }

    #[test]
    fn a_crowded_folder_is_split_into_runs() {
        let folding = check((0..1100).map(|number| format!("db/m{number:04}.py")));
        // Of the two runs of runs, there is room to unfold one.
        let names = first_view(&folding);
        assert_eq!(names[..2], ["m0000.py … m0031.py", "m0032.py … m0063.py"]);
        assert_eq!(names.last(), Some(&"m0576.py … m1099.py"));
    }

    #[test]
    fn an_empty_tree_has_an_empty_view() {
        assert!(first_view(&check([])).is_empty());
    }
}
