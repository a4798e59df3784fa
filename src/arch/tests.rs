//! Tests of selectors, allowances, policies and validation, each on a small tree.

use itertools::Itertools;

use super::{Request, baseline::Identity};
use crate::extract::{Options, Project, workspace::Workspace};

/// Checks `tree` under `config`, and compares the findings, one per line, with `expected`.
#[track_caller]
fn check(config: &str, tree: &str, expected: &str) {
    let workspace =
        Workspace::from_text(&format!("//- .assay/architecture.jsonc\n{config}\n{tree}"));
    let project = Project::new(workspace, Options::default()).unwrap();
    let outcome =
        super::check(&project, &Request { list_skipped: true, ..Request::default() }).unwrap();
    let lines = outcome.findings.iter().map(|finding| {
        let rule = finding.rule.unwrap();
        match (&finding.source, &finding.target, &finding.edge_type) {
            (Some(source), Some(target), Some(edge_type)) => {
                let via = finding.via.iter().map(|name| format!(" via {name}")).join("");
                let (kind, severity) = (finding.kind, finding.severity);
                format!(
                    "{kind} {rule} {severity}: {} {edge_type} {}{via}",
                    source.element, target.element
                )
            }
            (Some(source), None, _) => format!("{} {rule}: {}", finding.kind, source.element),
            _ => finding.message.replace(".assay/architecture.jsonc at", "at"),
        }
    });
    let expected = expected.lines().map(str::trim).filter(|line| !line.is_empty());
    assert_eq!(lines.collect_vec(), expected.collect_vec());
}

/// Checks which top-level symbols a selector chooses, which are those that end up in two layers.
#[track_caller]
fn check_selector(selector: &str, tree: &str, chosen: &[&str]) {
    let config = format!(
        r#"{{ "layers": [{{ "name": "All", "selectors": [{{ "path": "**" }}] }}, {{ "name": "Some", "selectors": [{selector}] }}],
              "rules": {{ "*": ["*"] }} }}"#
    );
    check(
        &config,
        tree,
        &chosen.iter().map(|name| format!("warning multi-layer: {name}")).join("\n"),
    );
}

/// Checks how `rules` judge the imports and calls from layer A to the layers B, C and D.
#[track_caller]
fn check_rules(rules: &str, refused: &[&str]) {
    let layer =
        |name: &str| format!(r#"{{ "name": "{name}", "selectors": [{{ "path": "{name}.py" }}] }}"#);
    let layers = ["A", "B", "C", "D"].map(layer).join(", ");
    let tree = "//- A.py\nimport B, C, D\nB.f(); C.f(); D.f()\n//- B.py\ndef f(): pass\n//- C.py\ndef f(): pass\n//- D.py\ndef f(): pass";
    let line = |text: &&str| {
        let (layer, edge_type, severity) = text.split(' ').collect_tuple().unwrap();
        format!("violation disallowed-layer {severity}: A.py {edge_type} {layer}.f")
    };
    check(
        &format!(r#"{{ "layers": [{layers}], "rules": {rules} }}"#),
        tree,
        &refused.iter().map(line).join("\n"),
    );
}

#[test]
fn plus_descends_only_through_plus() {
    check_rules(r#"{ "A": ["+B"], "B": ["C"], "C": ["D"] }"#, &["D call error", "D import error"]);
    check_rules(r#"{ "A": ["+B"], "B": ["+C"], "C": ["D"] }"#, &[]);
}

#[test]
fn denials_win_and_are_not_passed_on() {
    check_rules(r#"{ "A": ["*", "D"], "*": ["!D"] }"#, &["D call error", "D import error"]);
    check_rules(r#"{ "A": ["+B"], "B": ["C", "D", "!D"] }"#, &[]);
    check_rules(r#"{ "A": ["*", { "to": "!D", "types": ["call"] }] }"#, &["D call error"]);
}

#[test]
fn only_the_highest_rank_applies() {
    check_rules(r#"{ "A": ["*", { "to": "B", "types": ["import"] }] }"#, &["B call error"]);
    check_rules(
        r#"{ "A": ["+B", { "to": "C", "severity": "warn" }], "B": ["C", "D"] }"#,
        &["C call warn", "C import warn"],
    );
    check_rules(r#"{ "A": ["*", "B", { "to": "B", "severity": "warn" }] }"#, &[]);
}

#[test]
fn types_intersect_and_advisory_sticks_along_plus() {
    check_rules(
        r#"{ "A": ["D", { "to": "+B", "types": ["import"], "severity": "warn" }], "B": ["C"] }"#,
        &["B call error", "B import warn", "C call error", "C import warn"],
    );
}

const PHP_TYPES: &str = r"//- types.php
<?php
namespace App;
interface Port {}
interface Wide extends Port {}
trait Stamps {}
class Base extends \Vendor\Model implements Wide { use Stamps; }
/** @Layer  Billing */
class Child extends Base { function handle() {} }
#[\Vendor\Route]
function helper() {}";

#[test]
fn type_selectors_follow_their_steps() {
    check_selector(r#"{ "extends": "vendor\\model" }"#, PHP_TYPES, &[r"App\Base", r"App\Child"]);
    check_selector(r#"{ "extends": "Port" }"#, PHP_TYPES, &[r"App\Wide"]);
    check_selector(r#"{ "implements": "Port" }"#, PHP_TYPES, &[r"App\Base", r"App\Child"]);
    check_selector(r#"{ "mixes": "Stamps" }"#, PHP_TYPES, &[r"App\Base", r"App\Child"]);
    check_selector(
        r#"{ "inherits": "/Port$/" }"#,
        PHP_TYPES,
        &[r"App\Base", r"App\Child", r"App\Wide"],
    );
    check_selector(r#"{ "inheritanceDepth": 3 }"#, PHP_TYPES, &[r"App\Child"]);
    check_selector(r#"{ "member": "^HANDLE$" }"#, PHP_TYPES, &[r"App\Child"]);
}

#[test]
fn symbol_selectors() {
    check_selector(r#"{ "name": "^app", "kind": ["trait"] }"#, PHP_TYPES, &[r"App\Stamps"]);
    check_selector(r#"{ "name": "/^App.(?![A-Z])/" }"#, PHP_TYPES, &[r"App\helper"]);
    check_selector(r#"{ "docTag": "@layer", "value": "^billing" }"#, PHP_TYPES, &[r"App\Child"]);
    check_selector(r#"{ "decorator": "Route" }"#, PHP_TYPES, &[r"App\helper"]);
}

#[test]
fn file_selectors() {
    let tree = "//- web/package.json\n{ \"name\": \"@acme/web\" }\n//- web/main.ts\nclass A {}\n//- web/docs/b.test.tsx\nclass B {}\n//- c.py\nclass C: pass";
    let (a, b) = ("web/main.ts#A", "web/docs/b.test.tsx#B");
    check_selector(r#"{ "language": "ts" }"#, tree, &[b, a]);
    check_selector(r#"{ "workspacePackage": "@acme/*" }"#, tree, &[b, a]);
    check_selector(r#"{ "any": [{ "role": "entry" }, { "role": "docs" }] }"#, tree, &[a]);
    check_selector(r#"{ "cluster": "web.docs" }"#, tree, &[b]);
    check_selector(r#"{ "path": "*.{py,ts}" }"#, tree, &["c.C"]);
    check_selector(r#"{ "path": ".\\web\\docs\\" }"#, tree, &[b]);
}

#[test]
fn a_test_that_does_not_apply_stays_so_when_negated() {
    check_selector(
        r#"{ "not": { "package": "*" } }, { "all": [{ "path": "**" }, { "not": { "builtin": true } }] }, { "path": "b.py" }"#,
        "//- a.py\nclass A: pass\n//- b.py\nclass B: pass",
        &["b.B"],
    );
}

#[test]
fn faults_are_collected_with_their_pointers() {
    check(
        r#"{ "extends": ["assay:preset/onion", "gone.jsonc"], "parameters": { "a": "%b%", "b": "%a%" },
             "layers": [{ "name": "Web", "selectors": [{ "path": "%base%/**" }, { "path": "a", "role": "test" }, { "name": "(", "kind": ["klass"] }] },
                        { "name": "Dev", "overlay": true, "selectors": [{ "framework": "resolver" }, { "layer": "Dev" }] }],
             "rules": { "Web": ["Webb", 3], "Dev": [] }, "scope": { "types": ["hook"], "typeOnly": "no" }, "polcy": {} }"#,
        "",
        r#"at /extends/0: unknown preset "onion"; use one of layered, clean, hexagonal, vue, laravel
           at /extends/1: cannot read .assay/gone.jsonc: no such file
           at /polcy: unknown key "polcy"; did you mean "policy"?
           at /scope/types/0: Assay does not extract "hook" edges; remove the type
           at /scope/typeOnly: expected true or false, found "no"
           at /parameters/a: parameters form a loop: a → b → a
           at /layers/0/selectors/0/path: undefined parameter "base"; add it to "parameters", or write %% for a % sign
           at /layers/0/selectors/1: a selector has one primary key, not path and role; join them with "all"
           at /layers/0/selectors/2/kind/0: unknown symbol kind "klass"; did you mean "class"?
           at /layers/0/selectors/2/name: bad regex (: Parsing error at position 1: Opening parenthesis without closing parenthesis
           at /layers/1/selectors/0/framework: Assay does not extract GraphQL resolvers; select them by path or decorator
           at /layers/1: "layer" selectors form a loop through Dev
           at /rules/Web/0: unknown layer "Webb"; did you mean "Web"?
           at /rules/Web/1: expected a string, found 3
           at /rules/Dev: "Dev" is an overlay, which can only be denied with "!Dev""#,
    );
}

#[test]
fn a_repeated_key_is_a_fault() {
    check(
        "{ \"rules\": { \"Web\": [\"!Kit\"],\n \"Web\": [] } }",
        "",
        r#".assay/architecture.jsonc: the key "Web" is repeated on line 2; merge the two"#,
    );
}

#[test]
fn a_loop_of_parents_is_a_fault() {
    check(
        r#"{ "extends": "./base.jsonc" }"#,
        "//- .assay/base.jsonc\n{ \"extends\": \"architecture.jsonc\" }",
        r#".assay/base.jsonc at /extends: "extends" forms a loop: .assay/architecture.jsonc → .assay/base.jsonc → .assay/architecture.jsonc"#,
    );
}

#[test]
fn a_child_overwrites_layers_and_adds_to_rules() {
    check(
        r#"{ "extends": "assay:preset/hexagonal", "parameters": { "root": "%top%/", "top": "lib" },
             "layers": [{ "name": "Domain", "selectors": [{ "path": "%root%100%%/**" }] }],
             "rules": { "Application": ["Adapters"] } }"#,
        "//- lib/ports/a.ts\nimport '../infra/b'; import '../100%/c'\n//- lib/infra/b.ts\n//- lib/100%/c.ts\nimport '../infra/b'",
        "violation disallowed-layer error: lib/100%/c.ts import lib/infra/b.ts",
    );
}

#[test]
fn the_laravel_preset_finds_models_wherever_they_live() {
    check(
        r#"{ "extends": "assay:preset/laravel", "scope": { "types": ["instantiation"] } }"#,
        r"//- app/Domain/Book.php
<?php namespace App\Domain; class Book extends \Illuminate\Database\Eloquent\Model { function f() { new Lend(); } }
//- app/Domain/Lend.php
<?php namespace App\Domain; class Lend { function f() { new Book(); } }
//- app/Support/Mail.php
<?php class Mail implements \Illuminate\Contracts\Queue\ShouldQueue {}
//- app/Support/Desk.php
<?php class Desk extends \Illuminate\Routing\Controller {}
//- routes/console.php
//- routes/web.php
//- app/Providers/a.php
//- app/Listeners/a.php
//- app/Events/a.php
//- resources/views/a.blade.php
//- database/a.php",
        r"violation disallowed-layer error: App\Domain\Book instantiation App\Domain\Lend",
    );
}

const TWO_LAYERS: &str = r#""layers": [{ "name": "A", "selectors": [{ "path": "**/a/**" }] }, { "name": "B", "selectors": [{ "path": "**/b/**" }] }]"#;

#[test]
fn scope_drops_type_only_imports_and_excluded_files() {
    let tree = "//- a/x.ts\nimport type { T } from '../b/t'; import '../b/old'\n//- b/t.ts\nexport type T = 1\n//- b/old.ts";
    check(
        &format!(r#"{{ {TWO_LAYERS}, "scope": {{ "exclude": ["/OLD/i"] }} }}"#),
        tree,
        "violation disallowed-layer error: a/x.ts import b/t.ts#T",
    );
    check(
        &format!(r#"{{ {TWO_LAYERS}, "scope": {{ "typeOnly": false }} }}"#),
        tree,
        "violation disallowed-layer error: a/x.ts import b/old.ts",
    );
}

#[test]
fn strict_layers_turn_a_warning_into_an_error() {
    check(
        &format!(r#"{{ {TWO_LAYERS}, "policy": {{ "strictLayers": true }} }}"#),
        "//- a/b/x.ts\nclass X {}\n//- a/b/unused.ts",
        "error multi-layer: a/b/x.ts#X",
    );
}

#[test]
fn dependencies_are_inherited_unless_already_there() {
    check(
        &format!(r#"{{ {TWO_LAYERS}, "policy": {{ "inheritDependencies": true }} }}"#),
        r"//- base.php
<?php namespace N; class Base { function f() { new One(); new Two(); new Child(); } } class Middle extends Base {}
//- a/child.php
<?php namespace N; class Child extends Middle { function g(Two $two) {} }
//- b/both.php
<?php namespace N; class One {} class Two {}",
        r"violation disallowed-layer error: N\Child instantiation N\One via N\Middle via N\Base
          violation disallowed-layer error: N\Child param_type N\Two",
    );
}

#[test]
fn native_markers_hide_only_from_outside() {
    check(
        &format!(
            r#"{{ {TWO_LAYERS}, "rules": {{ "A": ["B"] }}, "visibility": {{ "nativeMarkers": true, "internalTags": [] }} }}"#
        ),
        r#"//- go.mod
module m
//- a/x.go
package a
import _ "m/b/internal/deep"
import _ "m/internal/b"
//- b/internal/deep/y.go
package deep
//- internal/b/y.go
package b
//- a/x.py
import b._hidden, b.open
b.open._f(); b.open.__g__()
//- b/_hidden.py
//- b/open.py
def _f(): pass
def __g__(): pass
//- b/package.json
{ "name": "b" }
//- a/x.ts
import '../b/y'
//- b/y.ts
/** @internal */
export class Y {}"#,
        "violation internal-element error: a/x.go import m/b/internal/deep
         violation internal-element error: a/x.py call b.open._f
         violation internal-element error: a/x.py import b/_hidden.py
         violation internal-element error: a/x.ts import b/y.ts#Y",
    );
}

#[test]
fn a_file_is_hashed_by_its_path_even_when_a_symbol_is_shown() {
    let identity = Identity {
        rule: "disallowed-layer".into(),
        source: "lib/storage/shelf.ts".into(),
        target: "lib/web/desk.ts".into(),
        edge_type: "import".into(),
        repos: None,
    };
    assert_eq!(identity.fingerprint(), "52c49596e0be4571");
    check(
        r#"{ "layers": [{ "name": "A", "selectors": [{ "path": "lib/storage/**" }] }, { "name": "B", "selectors": [{ "path": "lib/web/**" }] }] }"#,
        r#"//- .assay/architecture.baseline.json
{ "version": 1, "entries": [{ "fingerprint": "52c49596e0be4571" }, { "fingerprint": "52c49596e0be4571" }] }
//- lib/storage/shelf.ts
import { Desk } from '../web/desk'; export class Shelf extends Desk {}
//- lib/web/desk.ts
export class Desk {}"#,
        "violation disallowed-layer error: lib/storage/shelf.ts#Shelf extends lib/web/desk.ts#Desk
         skipped disallowed-layer error: lib/storage/shelf.ts#Shelf import lib/web/desk.ts#Desk",
    );
}

#[test]
fn a_faulty_baseline_is_the_whole_report() {
    check(
        &format!("{{ {TWO_LAYERS} }}"),
        r#"//- .assay/architecture.baseline.json
{ "entries": [{ "fingerprint": "0000000000000000", "rule": "disallowed-layer", "source": "lib/storage/shelf.ts", "target": "lib/web/desk.ts", "edgeType": "import" },
              { "source": "a", "line": 1 }] }"#,
        r#".assay/architecture.baseline.json at /entries/0: the fingerprint disagrees with the other fields, which give 52c49596e0be4571
           .assay/architecture.baseline.json at /entries/1/line: unknown key "line"; use one of fingerprint, uses, rule, source, target, edgeType, sourceRepo, targetRepo
           .assay/architecture.baseline.json at /entries/1: an entry needs a fingerprint alone, or all of rule, source, target, edgeType"#,
    );
}

#[test]
fn an_inferred_edge_follows_its_policy() {
    let tree = "//- a/c.php\n<?php new X();\n//- b/1/x.php\n<?php class X {}\n//- b/2/x.php\n<?php class X {}";
    let config = |policy| format!(r#"{{ {TWO_LAYERS}, "policy": {{ {policy} }} }}"#);
    let violation = |severity| {
        format!("violation disallowed-layer {severity}: a/c.php instantiation b/1/x.php#X")
    };
    check(&config(""), tree, &violation("warn"));
    check(&config(r#""inferred": "error""#), tree, &violation("error"));
    check(&config(r#""inferred": "ignore""#), tree, "");
}

#[test]
fn a_call_that_vue_resolves_is_judged_without_smells() {
    check(
        &format!("{{ {TWO_LAYERS} }}"),
        "//- a/c.vue
<script>
import {f} from '../b/f'
export default { methods: { f } }
</script>
<template>{{ f() }}</template>
//- b/f.ts
export function f() {}",
        "violation disallowed-layer error: a/c.vue#c call b/f.ts#f
         violation disallowed-layer error: a/c.vue#c import b/f.ts#f",
    );
}
