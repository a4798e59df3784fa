//! Broken, cyclic and oversized code costs its own file at most.

use itertools::Itertools;

use super::{CALLS, IMPORTS, Needs, check, link};
use crate::{extract::graph::EdgeType, facts::DiagnosticKind};

#[test]
fn a_syntax_error_is_reported_with_its_line_and_keeps_the_imports() {
    let tree = r#"
//- a.go
package a
import "os"
func é() { ) }
//- a.php
<?php
use DateTime;
function f( {
//- a.py
import os

def f(:
"#;
    let expected = "a.go import go:os\na.php import composer:ext-date\na.py import pypi:python:os";
    let graph = check(IMPORTS, tree, expected);
    let found = graph.diagnostics.iter().map(|it| (it.kind, it.line)).collect_vec();
    assert_eq!(found, [(DiagnosticKind::Unparsed, Some(3)); 3]);
}

#[test]
fn cycles_end() {
    let tree = "
//- a.py
from b import *
from b import B, x
class A(B): ...
y = x
def f(): A().m(); y.m(); y(); missing()
//- b.py
from a import *
from a import A, y
class B(A): ...
x = y
";
    let graph = check(CALLS, tree, "a.f instantiation a.A\na.f call b.x");
    assert_eq!(graph.diagnostics, []);
}

#[test]
fn deep_and_long_expressions_are_reported() {
    let nested = format!("{}1{}", "(".repeat(30_000), ")".repeat(30_000));
    let lists = format!("{}1{}", "[".repeat(30_000), "]".repeat(30_000));
    for (path, text) in [
        ("a.go", format!("package a\nvar x = {nested}")),
        ("a.go", format!("package a\nvar x = a{}", ".b()".repeat(30_000))),
        ("a.py", format!("x = {lists}")),
        ("a.py", format!("x = a{}", " + a".repeat(50_000))),
        ("a.php", format!("<?php $a{};", "->b()".repeat(50_000))),
    ] {
        let graph = link(&format!("//- {path}\n{text}"), Needs::ALL);
        assert!(graph.diagnostics[0].message.contains("nested"), "{:?}", graph.diagnostics);
    }
}

#[test]
fn stars_lead_past_any_number_of_modules() {
    // More than one reference may look at, in groups that each have their own barrel.
    let exports = |names: &mut dyn Iterator<Item = String>| {
        names.map(|name| format!("export * from './{name}'\n")).join("")
    };
    let mut tree =
        String::from("//- a.ts\nimport { f0_0, f29_999 } from './all'\nf0_0(); f29_999()\n");
    tree += &format!("//- all.ts\n{}", exports(&mut (0..30).map(|group| format!("g{group}"))));
    for group in 0..30 {
        let names = || (0..1000).map(move |index| format!("f{group}_{index}"));
        tree += &format!("//- g{group}.ts\n{}", exports(&mut names()));
        tree.extend(names().map(|name| format!("//- {name}.ts\nexport function {name}() {{}}\n")));
    }
    let graph = link(&tree, Needs::ALL);
    assert_eq!(graph.diagnostics, []);
    assert_eq!(graph.edges.iter().filter(|it| it.edge_type == EdgeType::Call).count(), 2);
}

#[test]
fn stars_keep_their_order_hide_and_reach_submodules() {
    let tree = "
//- a.py
from first import *
from second import *
from pack import *
def f(): twice(); hidden(); deep(); sub.g()
//- first.py
def twice(): ...
//- second.py
from a import *
from third import *
from elsewhere import hidden
def twice(): ...
//- third.py
def hidden(): ...
def deep(): ...
//- pack/__init__.py
//- pack/sub.py
def g(): ...
";
    check(CALLS, tree, "a.f call second.twice\na.f call third.deep\na.f call pack.sub.g");
}

#[test]
fn many_tests_of_one_value_meet_no_limit() {
    let tests = "  if g(x): return\n".repeat(2000);
    let tree =
        format!("//- a.py\nclass A:\n  def m(s): ...\ndef g(): ...\ndef f(x: A):\n{tests}  x.m()");
    assert_eq!(check(CALLS, &tree, "a.f call a.g\na.f call a.A.m").diagnostics, []);
}

#[test]
fn a_chain_of_aliases_meets_the_limit() {
    let aliases = (0..2000).map(|index| format!("a{} = a{index}\n", index + 1)).join("");
    let graph = link(&format!("//- a.py\nclass a0: ...\n{aliases}a2000.m()"), Needs::ALL);
    assert!(graph.diagnostics[0].message.contains("look-ups"), "{:?}", graph.diagnostics);
}
