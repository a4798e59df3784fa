//! Asking for less skips text. It must never skip a dependency, or change a verdict.

use assay::{
    extract::{Needs, Options, Project, workspace::Workspace},
    facts::List,
};
use serde_json::json;

use crate::support::{assay, tree};

/// Code that names no file, and is long enough to be skipped.
fn filler(path: &str) -> String {
    let function = |n| match path.rsplit('.').next() {
        Some("py") => format!("def filler{n}(a):\n    return a + {n}\n"),
        Some("go") => format!("func filler{n}(a int) int {{ return a + {n} }}\n"),
        _ => format!("export function filler{n}(a) {{ return a + {n} }}\n"),
    };
    (0..60).map(function).collect()
}

/// `path` holds `code` with filler at each `…`. Each depth must find that it depends on `target`.
#[track_caller]
fn check(path: &str, code: &str, target: &str, others: &str) {
    let text = format!("//- {path}\n{}{others}", code.replace('…', &filler(path)));
    let project = Project::new(Workspace::from_text(&text), Options::default()).unwrap();
    let run = |needs| project.run(needs).unwrap().facts(&[List::Dependencies], None).dependencies;
    let whole = run(Needs::ALL).unwrap();
    assert!(whole.iter().any(|it| it.from == path && it.to.as_deref() == Some(target)), "{code}");
    for needs in [Needs::DEPENDENCIES, Needs::OUTLINES] {
        assert_eq!(run(needs).unwrap(), whole, "{needs:?} of {code}");
    }
}

#[test]
fn each_way_to_load_a_script_is_found_amid_other_code() {
    for code in [
        "import './b'",
        "export * from './b'",
        "export { b } from\n'./b'",
        "export { b } from /* old */ './b'",
        "import b = require('./b')",
        "type B = import('./b').B",
        "function late() { return import('./b') }",
        "const late = () => { return import('./b') }",
        "class A { late() { return require('./b') } }",
        "function late() { define(['./b'], () => {}) }",
        "function late() { requirejs(['./b']) }",
        "function late() { importScripts('./b.ts') }",
        "function late() { new Worker('./b.ts') }",
        "function late() { new SharedWorker('./b.ts') }",
        "function late() { new URL('./b.ts', import.meta.url) }",
        "function late() { import.meta.glob('./b*.ts') }",
        // What looks like the start of a declaration is inside an argument, or a comment.
        "import.meta.glob([`\nconst .ts`,\n'./b.ts'])",
        "import /*\nconst a\n*/ './b'",
    ] {
        check("a.ts", &format!("…{code}\n…"), "b.ts", "//- b.ts\n");
    }
}

#[test]
fn each_way_to_import_a_python_module_is_found_amid_other_code() {
    for code in [
        "import b",
        "def late():\n    from b import (\n        c,\n    )",
        "class A:\n    def late(self):\n        def inner():\n            import b",
        "from importlib import import_module as load\n…def late():\n    load('b')",
        "def late():\n    __import__('b')",
        "import b; '''\ndef not_code(): pass\n'''",
    ] {
        check("a.py", &format!("…{code}\n…"), "b.py", "//- b.py\n");
    }
}

#[test]
fn a_go_import_is_found_after_a_comment_that_looks_like_code() {
    let code = "package a\nimport (\n/*\nfunc old()\n*/\n\"m/b\"\n)\n…";
    check("a.go", code, "b", "//- go.mod\nmodule m\n//- b/b.go\npackage b\n");
}

#[test]
fn an_auto_imported_name_is_found_where_no_manifest_tells_of_it() {
    let others = "//- nuxt.config.ts\nexport default defineNuxtConfig({})\n//- composables/useB.ts\nexport const useB = 1\n";
    check("a.ts", "…function late() { return useB() }\n…", "composables/useB.ts", others);
}

#[test]
fn a_check_of_imports_still_refuses_a_file_that_is_broken_after_them() {
    let rules = r#"{ "scope": { "types": ["import"] }, "layers": [{ "name": "A", "selectors": [{ "path": "*.py" }] }] }"#;
    let code = filler("a.py");
    let sound = format!("//- .assay/architecture.jsonc\n{rules}\n//- a.py\nimport os\n{code}");
    assay(tree(&sound), "check").exits(0);
    let broken = assay(tree(&format!("{sound}def broken(:\n{code}")), "check").exits(2);
    assert!(broken.stdout.contains("syntax error"), "{}", broken.stdout);
}

#[test]
fn extract_gives_only_the_lists_that_are_named() {
    let folder = tree("//- a.py\nimport b\ndef f(): pass\n//- b.py\n");
    let facts = assay(&folder, "extract --only dependencies --json").exits(0).json();
    let dependencies = json!([{ "from": "a.py", "to": "b.py" }]);
    assert_eq!(facts, json!({ "version": 1, "dependencies": dependencies, "diagnostics": [] }));

    let summary = assay(&folder, "extract --only symbols,routes").exits(0).stdout;
    assert!(summary.contains("1 function") && !summary.contains("edges"), "{summary}");
    let refusal = assay(&folder, "extract --only findings").exits(2).stderr;
    assert!(refusal.contains(".assay/architecture.jsonc"), "{refusal}");
    assert!(assay(&folder, "extract --only marks").exits(2).stderr.contains("dependencies"));
}

#[test]
fn an_outline_has_the_top_level_symbols_of_a_whole_reading() {
    let tree = "//- a.ts
export function a() { function inner() {} }
export const b = () => { class Inner {} }
let c: () => void = () => { const inner = () => {} }
class D { m() { function inner() {} } }
describe('e', () => { function helper() {} })
//- b.py
def a():
    def inner(): ...
class B:
    def m(self):
        self.field = 1
";
    let project = Project::new(Workspace::from_text(tree), Options::default()).unwrap();
    let [outline, whole] =
        [Needs::OUTLINES, Needs::ALL].map(|it| project.graph(it).unwrap().symbols);
    assert!(outline.len() < whole.len());
    let [outline, whole] = [outline, whole].map(|symbols| {
        let top_level = symbols.into_iter().filter(|it| it.parent.is_none());
        top_level.map(|it| (it.name, it.kind, it.line, it.end_line)).collect::<Vec<_>>()
    });
    assert_eq!(outline, whole);
}
