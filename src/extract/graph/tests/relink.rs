//! Linking again after edits gives the graph that linking from nothing gives.

use itertools::Itertools;
use proptest::{prelude::*, test_runner::RngSeed};

use super::name;
use crate::extract::{
    analyses::Analyses,
    graph::{Graph, Sources, Traces, relink},
    lang::Wanted,
    modules::Modules,
    on_workers,
    packages::Packages,
    workspace::Workspace,
};

/// A language's files, the line that they start with, and the lines that they are made of.
/// Each `#` stands for a digit of its own.
const LANGUAGES: [([&str; 3], &str, &[&str]); 5] = [
    (
        ["a/0.php", "b/1.php", "b/2.php"],
        "<?php namespace N#;",
        &[
            r"class C# extends \N#\C# { function m#(): \N#\C# {} }",
            r"class C# { function M#(C# $c) { $c->m#()->m#(); } }",
            r"function f#(): C# { \N#\f#()->m#(); f#(); }",
            r"use N#\C#;",
            r"use N#\Sub;",
            r"app()->bind(\N#\C#::class, C#::class);",
        ],
    ),
    (
        ["m0.ts", "m1.ts", "m2.ts"],
        "import { f# as f, C# as C } from './m#';",
        &[
            "export * from './m#';",
            "export { f# as f# } from './m#';",
            "export function f#(it: T#) { it.m#(); f().m#(); return new C() }",
            "export class C# extends C { m#() { this.m#() } }",
            "export function f#<T>(each: (it: C) => T): T { return f(it => it.m#()).m# }",
            "export const f#: C[] = [new C()]; f.map(it => it.m#)",
            "declare global { interface T# { m#(): void } }",
        ],
    ),
    (
        ["m0.py", "m1.py", "m2.py"],
        "from m# import *",
        &[
            "from m# import f# as f#",
            "def f#() -> C#: f#().m#()",
            "f# = f#\ndef g(it):\n  if isinstance(it, C#): it.m#(f#)",
            "class C#(C#, C#):\n  def m#(self): super(C#, self).m#()",
            "class C#(C#):\n  def m#(self): self.m#()",
        ],
    ),
    (
        ["p0/a.go", "p0/b.go", "p1/c.go"],
        "package p#\nimport \"m/p#\"",
        &[
            "type T# struct { p#.T# }",
            "func (t T#) M#() { t.M#() }",
            "func F#[T any](it T) (T, p#.T#) { a, b := F#(T#{}); a.M#(); _ = b.M# }",
            "func F#() T# { F#().M#(); p#.F#().M#() }",
        ],
    ),
    (
        ["a/A.java", "a/B.java", "b/C.java"],
        "package p#; import p#.*; import static p#.C#.*;",
        &[
            "import p#.C#;",
            "class C# extends C# { C# m#(C# c) { return m#(c.m#(null)); } }",
            "class C# { static class I# { void m#() {} } static C# m#(Object o) { new I#().m#(); } }",
            "interface I# { default void f() { m#(new p#.C#()).m#(this); } }",
        ],
    ),
];

/// Which lines a file has, and its digits.
type Version = (Vec<prop::sample::Index>, u64);

fn version() -> impl Strategy<Value = Version> {
    (prop::collection::vec(any::<prop::sample::Index>(), 0..5), any::<u64>())
}

fn tree(language: usize, versions: &[Version]) -> Workspace {
    let (paths, opening, lines) = LANGUAGES[language];
    let files = paths.iter().zip(versions).map(|(path, (chosen, digits))| {
        let text = chosen.iter().map(|it| it.get(lines)).join("\n");
        let mut digits = (0..64).map(|bit| if digits >> bit & 1 == 0 { '0' } else { '1' });
        let fill = |it| if it == '#' { digits.next().unwrap() } else { it };
        format!("//- {path}\n{opening}\n{text}\n").chars().map(fill).collect::<String>()
    });
    Workspace::from_text(&format!("//- go.mod\nmodule m\n{}", files.format("")))
}

/// Links the file at `edited` again, or every file.
fn update(linked: &mut (Graph, Traces), workspace: &Workspace, edited: Option<&str>) -> String {
    let analyses = Analyses::on_demand(workspace, Wanted::ALL, |_, _| true, None);
    let (modules, packages) = (Modules::new(workspace), Packages::new(workspace, &[]));
    let sources =
        Sources { workspace, analyses: &analyses, modules: &modules, packages: &packages };
    let is_edited = |&file: &_| edited.is_none_or(|path| workspace.path(file) == path);
    let (graph, traces) = linked;
    relink(graph, traces, sources, &analyses.files().filter(is_edited).collect_vec());
    let needed = graph.dependencies.iter().map(|it| (it.from, name(graph, it.to))).collect_vec();
    format!("{:?}", (&graph.symbols, &graph.namespaces, &graph.edges, &graph.unresolved, needed))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edits_give_the_graph_of_a_first_run(
        language in 0..LANGUAGES.len(),
        mut versions in prop::array::uniform3(version()),
        edits in prop::collection::vec((0..3_usize, version(), any::<bool>()), 1..5),
    ) {
        let mut linked = Default::default();
        on_workers(|| update(&mut linked, &tree(language, &versions), None));
        for (file, mut version, keeps_opening) in edits {
            if keeps_opening {
                version.1 = version.1 & !0b111 | versions[file].1 & 0b111;
            }
            versions[file] = version;
            let (tree, path) = (tree(language, &versions), LANGUAGES[language].0[file]);
            let (updated, first) = on_workers(|| {
                (update(&mut linked, &tree, Some(path)), update(&mut Default::default(), &tree, None))
            });
            prop_assert_eq!(updated, first);
        }
    }
}
