//! Broken, cyclic and oversized code costs its own file at most.

use itertools::Itertools;

use super::{CALLS, IMPORTS, Needs, check, link};
use crate::facts::DiagnosticKind;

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
        ("a.py", format!("x = a{}", " + a".repeat(30_000))),
        ("a.php", format!("<?php $a{};", "->b()".repeat(30_000))),
    ] {
        let graph = link(&format!("//- {path}\n{text}"), Needs::ALL);
        assert!(graph.diagnostics[0].message.contains("nested"), "{:?}", graph.diagnostics);
    }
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
