//! PHP.

use super::{CALLS, IMPORTS, Needs, TYPES, check, check_graph, check_with, link_files, symbols};

#[test]
fn calls_follow_declared_documented_and_constructed_types() {
    let tree = r"
//- lib.php
<?php namespace L;
trait Logs { function log() {} }
class Base { function fluent(): static {} function log() {} static function make() { return new static; } }
class Repo extends Base { use Logs; public $find; function find(): ?Loan {} /** @return Loan[] */ function all() {} }
class Loan { function renew() {} function close() {} function rate() {} }
//- app.php
<?php namespace A;
use L\Repo;
class Desk {
    private $late;
    function __construct(private Repo $repo, \L\Loan $loan) { $this->late = $loan; }
    function promoted() { $this->repo->fluent()->FIND()?->renew(); }
    function assigned() { $this->late->close(); }
    function listed() { foreach (Repo::make()->all() as $loan) { array_map(fn () => $loan->rate(), []); } }
    function mixed() { $repo = new Repo; $repo->log(); $repo = $other; $repo->find(); }
    function magic() { Repo::where(); }
    function closure(Repo $repo) { function () { $repo->find(); }; function () use ($repo) { $repo->all(); }; }
}";
    check(
        CALLS,
        tree,
        r"L\Base::make instantiation L\Base
        A\Desk::promoted call L\Base::fluent
        A\Desk::promoted call L\Repo::find
        A\Desk::promoted call L\Loan::renew
        A\Desk::assigned call L\Loan::close
        A\Desk::listed call L\Base::make
        A\Desk::listed call L\Repo::all
        A\Desk::listed call L\Loan::rate
        A\Desk::listed call composer:ext-standard
        A\Desk::mixed instantiation L\Repo
        A\Desk::mixed call L\Logs::log
        A\Desk::magic call L\Repo
        A\Desk::closure call L\Repo::all",
    );
}

#[test]
fn functions_fall_back_to_the_global_namespace_and_can_shadow_ambient_names() {
    let tree = r"
//- a.php
<?php namespace A;
function getenv() {}
function run() { getenv(); helper(); $_POST['a']; }
//- b.php
<?php namespace B;
function run() { getenv('A'); }
function other() { $_ENV['A'] = 1; }
//- helpers.php
<?php function helper() {}";
    check(
        CALLS,
        tree,
        r"A\run call A\getenv
        A\run call helpers.php#helper
        A\run call composer:$_POST
        B\run call composer:env
        B\other call composer:env",
    );
}

#[test]
fn signatures_and_bases_give_edges() {
    let tree = r"
//- a.php
<?php namespace A;
interface I {} interface J extends I {} trait T {} enum E implements I {}
class C extends \DateTime implements J { use T; function f(I|E $a, int $b): ?J {} }";
    check(
        TYPES,
        tree,
        r"A\J extends A\I
        A\E implements A\I
        A\C extends composer:ext-date
        A\C implements A\J
        A\C extends A\T
        A\C::f param_type A\I
        A\C::f param_type A\E
        A\C::f return_type A\J",
    );
}

#[test]
fn a_missing_own_name_is_reported_and_an_unread_file_is_still_a_target() {
    let tree = r#"
//- composer.json
{"autoload": {"psr-4": {"App\\": "app"}}}
//- app/A.php
<?php namespace App;
use App\Gone;
use App\Old\B;
use Vendor\Kit\C;
//- app/Old/B.php
<?php namespace App\Old; class B {}"#;
    let graph = link_files(tree, Needs::ALL, |path| !path.contains("Old"));
    let expected = r"app/A.php import app/Old/B.php
        app/A.php import composer:Vendor\Kit\C";
    let graph = check_graph(graph, IMPORTS, expected);
    assert_eq!(
        graph.diagnostics[0].to_string(),
        r"app/A.php:2: `App\Gone` is not found in the tree"
    );
}

#[test]
fn overriding_one_class_of_a_package_leaves_the_others_external() {
    let tree = r#"
//- composer.json
{"require": {"acme/kit": "^1"}, "autoload": {"psr-4": {"Acme\\Kit\\": "overrides"}}}
//- overrides/Patched.php
<?php namespace Acme\Kit; class Patched {}
//- a.php
<?php use Acme\Kit\{Patched, Other};"#;
    check(IMPORTS, tree, "a.php import overrides/Patched.php\na.php import composer:acme/kit");
}

#[test]
fn a_qualified_name_without_another_edge_is_an_import() {
    let tree = r"
//- a.php
<?php function f() { new B\B; return \C\C::LIMIT; }
//- b.php
<?php namespace B; class B {}
//- c.php
<?php namespace C; class C {}";
    check(IMPORTS, tree, "a.php import c.php");
    check_with(Needs::IMPORTS, IMPORTS, tree, "a.php import c.php");
}

#[test]
fn instanceof_gives_a_type_for_its_branch_or_after_a_guard() {
    let tree = r"
//- a.php
<?php namespace A;
class Base { function run() {} } class Sub extends Base { function run() {} function own() {} }
function branch(Base $it) { if ($it instanceof Sub) { $it->own(); } $it->run(); }
function guard($it) { if (!$it instanceof Sub) { return; } $it->run(); }";
    let expected = r"A\branch call A\Sub::own
        A\branch call A\Base::run
        A\guard call A\Sub::run";
    check(CALLS, tree, expected);
}

#[test]
fn a_tie_between_namesakes_is_inferred() {
    let tree =
        "//- a/x.php\n<?php class X {}\n//- b/x.php\n<?php class X {}\n//- c.php\n<?php new X;";
    check(CALLS, tree, "c.php instantiation a/x.php#X (inferred)");
}

#[test]
fn symbols_have_qualified_names_tags_and_attributes() {
    let tree = r"
//- a.php
<?php namespace A; use B\C\Route;
/** Mail a@b.test.
 * @Internal for now */
#[Route] class K { const C = 1; /** @deprecated */ public $p; function m() {} }";
    let expected = [
        r"class A\K #B\C\Route @internal(for now)",
        r"constant A\K::C",
        r"property A\K::p @deprecated()",
        r"method A\K::m",
    ];
    assert_eq!(symbols(tree), expected);
}
