//! The cache never changes a result, and never writes into the scanned tree.

#[path = "cache/listing.rs"]
mod listing;
#[path = "cache/relink.rs"]
mod relink;
mod support;

use std::{fs, path::Path, time::UNIX_EPOCH};

use assay::{
    extract::{Needs, Options, Project, workspace::CLOCK_TICK},
    facts::List,
    query::Queries,
};
use proptest::{prelude::*, test_runner::RngSeed};
use strum::VariantArray;
use support::{tree, write};

fn open(root: &Path, cache: Option<&Path>) -> Project {
    Project::open(root, Options { cache: cache.map(Path::to_owned), ..Options::default() }).unwrap()
}

/// The facts of a tree and all that queries read of it, as text.
fn results(root: &Path, cache: Option<&Path>) -> String {
    let project = open(root, cache);
    let index = project.index().unwrap();
    let (workspace, tables) = (&project.workspace, index.tables(&project.workspace));
    let (graph, queries) = (index.graph(workspace), Queries::new(workspace, &tables));
    let dependencies: Vec<_> = workspace.files().map(|file| queries.dependencies(file)).collect();
    let graph = (graph.symbols, graph.namespaces, graph.edges, tables.unparsed);
    let facts = assay::arch::facts(&project, List::VARIANTS).unwrap();
    format!("{:?}", (graph, dependencies, tables.served_routes(), facts))
}

/// Each kind of file with two paths, and a text in which `#` stands for a digit, so that all versions have one size.
const KINDS: [([&str; 2], &str); 12] = [
    (
        ["js/a.ts", "js/b.ts"],
        "import { f1 } from './b'; import { f2 } from '@/a'; export function f#() { f1(); f2(); fetch('/r#') }",
    ),
    (
        ["js/A.vue", "js/B.vue"],
        "<script setup>import C1 from './B.vue'; defineProps(['p#'])</script><template><C# /></template>",
    ),
    (
        ["tsconfig.json", "js/tsconfig.json"],
        r#"{ "compilerOptions": { "paths": { "@/*": ["./js/*", "./x#/*"] } }, "x": # }"#,
    ),
    (["routes/web.php", "routes/old.php"], r"<?php Route::get('r#', [App\A1::class, 'm1']);"),
    (
        ["app/A1.php", "app/A2.php"],
        r"<?php namespace App; class A# { function m1(A2 $a) { $a->m#(); } function m2() {} }",
    ),
    (["py/a.py", "py/b.py"], "from py.b import f1\nimport lib1\ndef f#(): f1()\n"),
    (["requirements.txt", "requirements-dev.txt"], "lib#\n"),
    (["go/a.go", "go/sub/b.go"], "package p\nimport \"m1/go/sub\"\nfunc F#() { sub.F1() }\n"),
    (["go.mod", "go/go.mod"], "module m#\n"),
    (
        ["resources/views/a.blade.php", "resources/views/b.blade.php"],
        "<script>fetch('/r#')</script>",
    ),
    (["jv/A.java", "jv/p/B.java"], "package p; class C# extends C1 { void m#() { m1(); } }"),
    (["a.txt", "js/a.json"], "#"),
];

const BOOTSTRAP: &str = r#"
//- composer.json
{ "require": { "laravel/framework": "^12.0" }, "autoload": { "psr-4": { "App\\": "app/" } } }
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
"#;

fn full_tree() -> tempfile::TempDir {
    let root = tree(BOOTSTRAP);
    for (paths, text) in KINDS {
        paths.iter().for_each(|path| write(&root, path, text.replace('#', "1")));
    }
    // With this many files, one change does not make the cache write its entries again.
    (0..60).for_each(|at| write(&root, &format!("filler/f{at}.py"), "x = 1"));
    root
}

#[derive(Debug, Clone, Copy)]
enum Change {
    Write(u8),
    Rename,
    Delete,
}

fn apply(root: &Path, kind: usize, side: usize, change: Change) {
    let (paths, text) = KINDS[kind];
    let path = root.join(paths[side]);
    match change {
        Change::Write(digit) => {
            let modified = fs::metadata(&path).and_then(|metadata| metadata.modified());
            write(root, paths[side], text.replace('#', &digit.to_string()));
            // As a tool that restores times would, which leaves size and modification time as they were.
            modified.into_iter().for_each(|time| {
                fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap()
            });
        }
        Change::Rename if path.exists() => fs::rename(path, root.join(paths[1 - side])).unwrap(),
        Change::Delete if path.exists() => fs::remove_file(path).unwrap(),
        Change::Rename | Change::Delete => {}
    }
}

fn changes() -> impl Strategy<Value = Vec<(usize, usize, Change)>> {
    let change = prop_oneof![3 => (1..4_u8).prop_map(Change::Write), 1 => Just(Change::Rename), 2 => Just(Change::Delete)];
    prop::collection::vec((0..KINDS.len(), 0..2_usize, change), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_sequence_of_changes_gives_the_results_of_a_cold_run(changes in changes(), asked: u8) {
        let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
        results(root.path(), Some(cache.path()));
        for (turn, (kind, side, change)) in changes.into_iter().enumerate() {
            apply(root.path(), kind, side, change);
            // A question that needs no framework leaves their results to be renewed after later changes.
            if asked >> turn & 3 == 0 {
                open(root.path(), Some(cache.path())).index_with(|_| Needs::NONE).unwrap();
            } else {
                prop_assert_eq!(results(root.path(), Some(cache.path())), results(root.path(), None));
            }
        }
    }
}

#[test]
fn a_same_size_edit_to_a_file_at_rest_is_seen() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    let before = results(root.path(), Some(cache.path()));
    for kind in 0..KINDS.len() {
        apply(root.path(), kind, 0, Change::Write(2));
    }
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    let after = results(root.path(), Some(cache.path()));
    assert_ne!(after, before);
    assert_eq!(after, results(root.path(), None));
}

#[test]
fn a_proposal_parses_nothing_that_a_query_has_parsed() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    (0..2).for_each(|side| apply(root.path(), 1, side, Change::Delete));
    (0..2).for_each(|side| apply(root.path(), 9, side, Change::Delete));
    write(&root, "js/broken.ts", "import './a'; function (");
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    open(root.path(), Some(cache.path())).index().unwrap();
    let entries = || fs::read_dir(&cache).unwrap().count();
    let before = entries();
    let proposal = |cache| assay::arch::propose(&open(root.path(), cache)).unwrap();
    assert_eq!(proposal(Some(cache.path())), proposal(None));
    assert_eq!(entries(), before, "what it parsed would have been stored");
}

#[test]
fn edits_whose_reach_is_easy_to_miss_give_the_answer_of_a_cold_run() {
    let namesakes = r"
//- app/User.php
<?php namespace App; class user {}
//- legacy/User.php
<?php namespace App; class User {}
//- legacy/job.php
<?php new App\User();
";
    let faulty_config = "//- tsconfig.json\n{\n//- a.ts\nimport '@/b'; function f() {}";
    let handler = r"
//- routes/web.php
<?php Route::get('a', [App\A::class, 'show']);
//- app/A.php
<?php namespace App; class A { function show() {} }
//- .assay/http.jsonc
{}
";
    let cases: [(_, &[_], &[_]); 3] = [
        (
            namesakes,
            &["deps", "job.php"],
            &[("app/User.php", "<?php namespace App; class User {}")],
        ),
        (faulty_config, &["find", "f"], &[("a.ts", "function f() {}")]),
        (handler, &["refs", "show"], &[("routes/web.php", "<?php"), (".assay/http.jsonc", "{")]),
    ];
    for (files, question, edits) in cases {
        let (root, cache) = (tree(&format!("{BOOTSTRAP}{files}")), tempfile::tempdir().unwrap());
        let ask = |flags: &[&str]| {
            let mut command = support::command(root.path());
            command.env("ASSAY_CACHE_DIR", cache.path()).args(question).args(flags);
            let run = support::run(&mut command).exits(0);
            (run.stdout, run.stderr)
        };
        let before = ask(&[]);
        edits.iter().for_each(|(path, text)| write(&root, path, text));
        let after = ask(&[]);
        assert_ne!(after, before);
        assert_eq!(after, ask(&["--no-cache"]));
    }
}

#[test]
fn a_second_run_uses_every_entry_and_writes_none() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    std::thread::sleep(CLOCK_TICK + CLOCK_TICK / 10);
    let entries = || fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path());
    results(root.path(), Some(cache.path()));
    entries().for_each(|entry| fs::File::open(entry).unwrap().set_modified(UNIX_EPOCH).unwrap());
    results(root.path(), Some(cache.path()));
    let written: Vec<_> =
        entries().map(|entry| fs::metadata(entry).unwrap().modified().unwrap()).collect();
    assert_eq!(
        written, [UNIX_EPOCH; 5],
        "the listing, two halves of analyses, the index and its listing"
    );
}

#[test]
fn a_damaged_cache_is_not_used() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    let cold = results(root.path(), Some(cache.path()));
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().filter(|byte| **byte == b'f').for_each(|byte| *byte = b'g'),
        Vec::clear,
    ];
    for damage in damages {
        let entries: Vec<_> =
            fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!entries.is_empty());
        for entry in entries {
            let mut bytes = fs::read(&entry).unwrap();
            damage(&mut bytes);
            fs::write(entry, bytes).unwrap();
        }
        assert_eq!(results(root.path(), Some(cache.path())), cold);
    }
}

#[test]
fn runs_that_share_a_cache_at_once_agree() {
    let (root, cache) = (full_tree(), tempfile::tempdir().unwrap());
    let run = || {
        let mut command = support::command(root.path());
        support::run(command.env("ASSAY_CACHE_DIR", cache.path()).args(["refs", "f1", "--json"]))
            .exits(0)
            .stdout
    };
    let cold = support::assay(&root, "refs f1 --json --no-cache").exits(0).stdout;
    std::thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(|| assert_eq!([run(), run()], [&*cold; 2]))))
    });
}

#[test]
fn nothing_is_written_into_the_tree_or_without_being_wanted() {
    let (root, outside) = (full_tree(), tempfile::tempdir().unwrap());
    let writes = |cache: &Path, arguments: &[&str]| {
        let mut command = support::command(root.path());
        support::run(command.env("ASSAY_CACHE_DIR", cache).args(arguments)).exits(0);
        cache.exists()
    };
    write(
        &root,
        "floors.json",
        r#"{ "deps": { "fixture": ".", "labels": "deps.json", "min": { "recall": 0 } } }"#,
    );
    write(
        &root,
        "deps.json",
        r#"{ "language": "python", "edges": { "py/a.py": ["py/b.py"], "py/b.py": [] } }"#,
    );
    assert!(!writes(&root.path().join("cache"), &["extract"]));
    assert!(!writes(&outside.path().join("cache"), &["extract", "--no-cache"]));
    assert!(!writes(&outside.path().join("cache"), &["eval"]));
    assert!(writes(&outside.path().join("cache"), &["extract"]));
}
