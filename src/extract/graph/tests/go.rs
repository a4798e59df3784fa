//! Go.

use super::{CALLS, Needs, TYPES, check, link, symbols};

const LIBRARY: &str = "
//- go.mod
module m
//- lib/types.go
package books
type Base struct{}
type Loan struct { *Base; Next []*Loan }
type Loans map[string]Loan
type Renewer interface { Renew() }
func Open[T any]() (*Loan, error) { return nil, nil }
//- lib/methods.go
package books
var _ Renewer = (*Loan)(nil)
func (b *Base) Save() {}
func (l *Loan) Renew() { l.Save() }
";

#[test]
fn calls_follow_packages_embedding_fields_and_results() {
    let tree = r#"
//- main.go
package main
import ("m/lib"; "os")
func result() { loan, _ := books.Open[int](); loan.Next[0].Renew() }
func ranged(all books.Loans) { for _, loan := range all { defer loan.Save() } }
func switched(it any) { switch it := it.(type) { case books.Renewer: it.Renew() } }
func built() { _ = []books.Loan{{}}; new(books.Base).Save() }
func ambient() { os.Getenv(os.Args[0]); { os := 1; _ = os }; os.Exit(0) }
func shadowed(os struct{ Getenv func() }) { os.Getenv() }
"#;
    check(
        CALLS,
        &[LIBRARY, tree].concat(),
        "m/lib.Loan.Renew call m/lib.Base.Save
        m.result call m/lib.Open
        m.result call m/lib.Loan.Renew
        m.ranged call m/lib.Base.Save
        m.switched call m/lib.Renewer.Renew
        m.built instantiation m/lib.Loan
        m.built instantiation m/lib.Base
        m.built call m/lib.Base.Save
        m.ambient call go:env
        m.ambient call go:argv
        m.ambient call go:os",
    );
}

#[test]
fn embedding_assertions_and_signatures_give_edges() {
    let tree = r#"
//- main.go
package main
import (. "m/lib"; web "net/http")
func f(web web.Handler, each func(...*Loan)) (_ chan Base) { return }
"#;
    check(
        TYPES,
        &[LIBRARY, tree].concat(),
        "m/lib.Loan extends m/lib.Base
        m/lib.Loan implements m/lib.Renewer
        m/lib.Open return_type m/lib.Loan
        m.f param_type go:net/http
        m.f param_type m/lib.Loan
        m.f return_type m/lib.Base",
    );
}

#[test]
fn ambiguous_and_recent_syntax_is_read() {
    let tree = r#"
//- go.mod
module m
//- a.go
package a
type A [N * 2]T; type B[P ~int | ~string, Q *T] struct{ x, y [2]P; T; G[P] `tag`; z []Q }
type T struct{}; type G[P any] interface{ ~[]P | T; M(a, b T, c ...G[P]) }
func (b *B[P, Q]) Generic[R any](T, G[R]) { /* one */ b.x[1e+1:].skip(); if v := (T{}); v == zero { label: for range []T{} { continue label } } else { _ = new(one() + 1) }
    select { case v, ok := <-ch: two('"', "\"", `
`); case ch <- three(): default: }
}
func one(); func two(); func three(); func label()
"#;
    let graph = check(
        CALLS,
        tree,
        "m.B.Generic instantiation m.T
        m.B.Generic call m.one
        m.B.Generic call m.two
        m.B.Generic call m.three",
    );
    assert_eq!(graph.diagnostics, []);
}

#[test]
fn a_module_that_only_tests_import_is_a_development_one() {
    let tree = r#"
//- go.mod
module m
require (
    x.test/both v1.0.0
    x.test/tests v1.0.0
)
//- a.go
package a
import "x.test/both/sub"
//- a_test.go
package a
import ("x.test/both"; "x.test/tests")
"#;
    let graph = link(tree, Needs::ALL);
    let found: Vec<_> = graph.externals.iter().map(|it| (it.name.as_str(), it.dev)).collect();
    // The module is there once for each of its packages that is used.
    assert_eq!(
        found,
        [("x.test/both", Some(false)), ("x.test/both", Some(false)), ("x.test/tests", Some(true))]
    );
}

#[test]
fn symbols_have_import_paths_and_deprecation_paragraphs() {
    let tree = "
//- go.mod
module m
//- a/a.go
package a

// Old is not
// Deprecated: in mid-paragraph.
//
// Deprecated: use New.
type Old struct{ size int }

// @internal
func (Old) Get() {}
";
    let expected = [
        "struct m/a.Old @deprecated(use New.)",
        "method m/a.Old.Get @internal()",
        "field m/a.Old.size",
    ];
    assert_eq!(symbols(tree), expected);
}
