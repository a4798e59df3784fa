//! Files that come and go.

use std::{fs, path::Path};

use assay::extract::workspace::CLOCK_TICK;

use super::{
    Change, apply, full_tree, open, results,
    support::{tree, write},
};

#[test]
fn each_change_to_the_listing_of_a_tree_at_rest_is_seen() {
    let changes: [fn(&Path); 9] = [
        |root| write(root, "go/sub/new/deep/a.py", "def f(): pass"),
        |root| fs::rename(root.join("go/sub"), root.join("js/sub")).unwrap(),
        |root| fs::remove_dir_all(root.join("resources")).unwrap(),
        |root| write(root, ".assayignore", "b.go"),
        |root| write(root, "jv/go.mod", "module j"),
        |root| write(root, "go/sub/new.py", "def f(): pass"),
        |root| apply(root, 0, 0, Change::Rename),
        |root| apply(root, 5, 1, Change::Delete),
        |root| write(root, "py/.gitignore", ".gitignore\nb.py"),
    ];
    let (roots, cache) = (changes.map(|_| full_tree()), tempfile::tempdir().unwrap());
    for root in &roots {
        write(root, "py/.gitignore", ".gitignore\nx.py");
        write(root, "jv/vendor/deep/v.py", "def installed(): pass");
    }
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    for (root, change) in roots.iter().map(tempfile::TempDir::path).zip(changes) {
        let before = results(root, Some(cache.path()));
        change(root);
        let after = results(root, Some(cache.path()));
        assert_ne!(after, before);
        assert_eq!(after, results(root, None));
    }
}

#[cfg(unix)]
#[test]
fn a_listing_that_was_renewed_in_part_still_sees_every_change() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    write(&root, "py/.gitignore", "x.py");
    std::os::unix::fs::symlink("../jv/p/later", root.path().join("py/linked")).unwrap();
    let changes: [&[(&str, &str)]; 3] = [
        &[("js/new.ts", "import '../py/linked/c'")],
        &[("go/sub/c.go", "package p"), ("jv/p/later/c.ts", "")],
        &[("py/.gitignore", "b.py")],
    ];
    for files in [&[][..]].into_iter().chain(changes) {
        files.iter().for_each(|(path, text)| write(&root, path, text));
        // Only a listing of folders at rest is stored.
        std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
        assert_eq!(results(root.path(), Some(cache.path())), results(root.path(), None));
    }
}

/// In each tree, the last file changes the index by coming and by going, though nothing had read it.
const NEWCOMERS: &str = include_str!("newcomers.txt");

#[test]
fn a_file_that_comes_or_goes_reaches_all_that_looked_for_it() {
    for case in NEWCOMERS.split("\n=== ").skip(1) {
        let (title, files) = case.split_once('\n').unwrap();
        let (others, newcomer) = files.rsplit_once("//- ").unwrap();
        let (path, text) = newcomer.split_once('\n').unwrap();
        let (root, cache) = (tree(others), tempfile::tempdir().unwrap());
        // By name, and apart from the newcomer's own symbols, so that only its effect shows.
        let effect = |cache: Option<&Path>| {
            let project = open(root.path(), cache);
            let index = project.index().unwrap();
            let graph = index.graph(&project.workspace);
            let place = |node| graph.file_of(node).map(|file| graph.path(file).as_str());
            let foreign = graph.edges.iter().filter(|edge| place(edge.source) != Some(path));
            let edges: Vec<_> = foreign
                .map(|it| (place(it.source), place(it.target), it.edge_type, it.line, it.inferred))
                .collect();
            let needed = graph.dependencies.iter().filter(|it| graph.path(it.from) != path);
            let needed: Vec<_> = needed.map(|it| (graph.path(it.from), place(it.to))).collect();
            format!("{:?}", (edges, needed, index.tables(&project.workspace).served_routes()))
        };
        let before = effect(Some(cache.path()));
        write(&root, path, text);
        let after = effect(Some(cache.path()));
        assert_eq!(after, effect(None), "{title}");
        assert_ne!(after, before, "{title}");
        fs::remove_file(root.path().join(path)).unwrap();
        assert_eq!(effect(Some(cache.path())), before, "{title}");
    }
}

#[test]
fn a_file_that_nothing_looked_for_leaves_the_stored_index_as_it_is() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    open(root.path(), Some(cache.path())).index().unwrap();
    let entries = || fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path());
    let index = entries().max_by_key(|entry| fs::metadata(entry).unwrap().len()).unwrap();
    let stored = fs::read(&index).unwrap();
    for path in ["0.txt", "app/notes.txt", "go/notes.md", "js/logo.png", "new/z.txt", "py/x.csv"] {
        write(&root, path, "text");
        assert_eq!(results(root.path(), Some(cache.path())), results(root.path(), None));
        assert!(fs::read(&index).unwrap() == stored, "{path}");
    }
    write(&root, "js/new.ts", "export function f() {}");
    results(root.path(), Some(cache.path()));
    assert!(fs::read(&index).unwrap() != stored, "this is the index");
}
