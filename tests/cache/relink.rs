//! Linking again after files are edited, added or removed gives the graph of a first run.

use std::{fs, path::Path};

use assay::extract::{Needs, graph::Node};
use itertools::Itertools;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use super::{
    open,
    support::{tree, write},
};

/// The files that are always there.
const MANIFESTS: &str = r#"
//- go.mod
module m
//- tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./p1/*", "./*"], "entry": ["./m1"] } } }
//- p1/package.json
{ "name": "p1", "main": "m0" }
//- a/pom.xml
<project><groupId>g</groupId><artifactId>a</artifactId></project>
//- b/pom.xml
<project><groupId>g</groupId><artifactId>b</artifactId></project>
"#;

/// The files that a language may have, the line that they start with, and the lines that they are
/// made of. Each `#` stands for a digit of its own.
const LANGUAGES: [(&[&str], &str, &[&str]); 5] = [
    (
        &["a/0.php", "b/1.php", "b/2.php", "b/3.php", "c/Pages/P0.vue", "c/v.blade.php", "a.txt"],
        "<?php namespace N#;",
        &[
            r"class C# extends \N#\C# { function m#(): \N#\C# {} }",
            r"class C# { function M#(C# $c) { $c->m#()->m#(); } }",
            r"function f#(): C# { \N#\f#()->m#(); f#(); }",
            r"use N#\C#;",
            r"use N#\Sub;",
            r"namespace N#\Sub; class C# {}",
            "require __DIR__.'/../b/3.php'; require 'a.txt';",
            r"\Inertia\Inertia::render('P#');",
            r"app()->bind(\N#\C#::class, C#::class);",
        ],
    ),
    (
        &["m0.js", "m0.ts", "m1.ts", "m1/index.ts", "p1/m0.ts", "p1/m1.ts", "m1.json"],
        "import { f# as f, C# as C } from './m#';",
        &[
            "export * from './m#';",
            "export * from '@/m#';",
            "export * from 'entry'; import './p1'; import '.';",
            "import.meta.glob('./p1/*.ts'); new URL('./m1.json', import.meta.url);",
            "export { f# as f# } from './m#';",
            "export function f#(it: T#) { it.m#(); f().m#(); return new C() }",
            "export class C# extends C { m#() { this.m#() } }",
            "export function f#<T>(each: (it: C) => T): T { return f(it => it.m#()).m# }",
            "export const f#: C[] = [new C()]; f.map(it => it.m#)",
            "declare global { interface T# { m#(): void } }",
        ],
    ),
    (
        &[
            "m0.py",
            "m1.py",
            "m1/__init__.py",
            "m1/f0.py",
            "m1/m0.py",
            "src/m0/f1.py",
            "m1/manage.py",
        ],
        "from m# import *",
        &[
            "from m# import f# as f#",
            "import m#\nm#.f#.f#()",
            "from . import f#, m#",
            "import m#.f#",
            "def f#() -> C#: f#().m#()",
            "f# = f#\ndef g(it):\n  if isinstance(it, C#): it.m#(f#)",
            "class C#(C#, C#):\n  def m#(self): super(C#, self).m#()",
            "class C#(C#):\n  def m#(self): self.m#()",
        ],
    ),
    (
        &["a.go", "p0/a.go", "p0/b.go", "p0/b.txt", "p0/c.go", "p1/c.go", "p1/d.go"],
        "package p#\nimport \"m/p#\"",
        &[
            "type T# struct { p#.T# }",
            "func (t T#) M#() { t.M#() }",
            "func F#[T any](it T) (T, p#.T#) { a, b := F#(T#{}); a.M#(); _ = b.M# }",
            "func F#() T# { F#().M#(); p#.F#().M#() }",
        ],
    ),
    (
        &["A.java", "a/A.java", "a/B.java", "a/x/B.java", "b/C.java", "b/D.java", "b/E.txt"],
        "package p#; import p#.*; import static p#.C#.*;",
        &[
            "import p#.C#;",
            "import p#.Missing;",
            "class C# extends C# { C# m#(C# c) { return m#(c.m#(null)); } }",
            "class C# { static class I# { void m#() {} } static C# m#(Object o) { new I#().m#(); } }",
            "interface I# { default void f() { m#(new p#.C#()).m#(this); } }",
        ],
    ),
];

/// Which lines a file has, and its digits. It is absent without.
type Version = Option<(Vec<Index>, u64)>;

fn version() -> impl Strategy<Value = Version> {
    prop::option::weighted(0.65, (prop::collection::vec(any::<Index>(), 0..5), any::<u64>()))
}

fn put(root: &Path, language: usize, file: usize, version: &Version) {
    let (paths, opening, lines) = LANGUAGES[language];
    let Some((chosen, digits)) = version else {
        return fs::remove_file(root.join(paths[file])).unwrap_or_default();
    };
    let text = format!("{opening}\n{}\n", chosen.iter().map(|it| it.get(lines)).join("\n"));
    let mut digits = (0..64).map(|bit| if digits >> bit & 1 == 0 { '0' } else { '1' });
    let fill = |it| if it == '#' { digits.next().unwrap() } else { it };
    write(root, paths[file], text.chars().map(fill).collect::<String>());
}

fn linked(root: &Path, cache: Option<&Path>) -> String {
    let project = open(root, cache);
    let index = project.index_with(|_| Needs::NONE).unwrap();
    let graph = index.graph(&project.workspace);
    // The ids of the externals depend on the order in which they were first met.
    let name = |node| match node {
        Node::External(id) => format!("{:?}", graph.external(id)),
        _ => format!("{node:?}"),
    };
    let needed = graph.dependencies.iter().map(|it| (it.from, name(it.to))).collect_vec();
    let unparsed = index.tables(&project.workspace).unparsed;
    let declared = (&graph.symbols, &graph.namespaces, &graph.packages);
    format!("{:?}", (declared, &graph.edges, &graph.unresolved, needed, unparsed))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_changes_give_the_graph_of_a_first_run(
        language in 0..LANGUAGES.len(),
        mut versions in prop::array::uniform7(version()),
        changes in prop::collection::vec((0..7_usize, version(), any::<bool>(), 0..4), 1..7),
    ) {
        let (root, cache) = (tree(MANIFESTS), tempfile::tempdir().unwrap());
        let (root, cache) = (root.path(), Some(cache.path()));
        (0..).zip(&versions).for_each(|(file, version)| put(root, language, file, version));
        linked(root, cache);
        for (file, mut version, keeps_opening, pause) in changes {
            if let (Some(now), Some(then), true) = (&mut version, &versions[file], keeps_opening) {
                now.1 = now.1 & !0b111 | then.1 & 0b111;
            }
            put(root, language, file, &version);
            versions[file] = version;
            // Now and then several changes come at once.
            if pause > 0 {
                prop_assert_eq!(linked(root, cache), linked(root, None));
            }
        }
    }
}
