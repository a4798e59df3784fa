//! PHP's uses that are no calls, and the calls that must not be found. Those that must be are in
//! `fixtures/php-calls`, with labels from real `php`.

use super::{CALLS, EdgeType::Reference, check, link, name};
use crate::extract::Needs;

#[test]
fn constants_properties_classes_and_callables_are_references() {
    let tree = r"
//- lib.php
<?php namespace L;
const LIMIT = 1;
function helper() {}
enum State { case Lent; }
#[\Attribute] class Tag {}
class Loan { const DAYS = 2; public $due; static $count; function renew() {} static function all() {} }
class Overdue extends Loan {}
//- use.php
<?php namespace A;
use L\{Loan, Overdue, State, Tag};
function constants() { return [\L\LIMIT, Loan::DAYS, State::Lent]; }
function inherited() { return Overdue::DAYS; }
function properties(Loan $loan) { $loan->due = Loan::$count; }
function classes($it) { try { return $it instanceof Loan ? State::class : 'L\Tag'; } catch (Overdue) {} }
function first_class(Loan $loan) { return $loan->renew(...); }
function pairs(Loan $loan) { call_user_func([$loan, 'renew']); return [Loan::class, 'all']; }
function data(Loan $loan) { return [$loan, 'renew']; }
function strings() { array_map('L\helper', []); return 'L\Loan@renew'; }
#[Tag] class Desk { private State $state; }";
    let expected = r"A\constants reference L\LIMIT
        A\constants reference L\Loan::DAYS
        A\constants reference L\State::Lent
        A\inherited reference L\Loan::DAYS
        A\inherited reference L\Overdue
        A\properties reference L\Loan::due
        A\properties reference L\Loan::count
        A\classes reference L\Loan
        A\classes reference L\State
        A\classes reference L\Tag
        A\classes reference L\Overdue
        A\first_class reference L\Loan::renew
        A\pairs reference L\Loan::renew
        A\pairs reference L\Loan::all
        A\strings reference L\helper
        A\strings reference L\Loan::renew
        A\Desk reference L\Tag
        A\Desk reference L\State";
    check(&[Reference], tree, expected);
}

#[test]
fn a_variable_that_is_bound_anew_loses_its_class() {
    let tree = r"
//- a.php
<?php namespace A;
class Shelf { function load() {} }
function shadowed(Shelf $x, $docs) { $docs->each(fn ($x) => $x->load()); }
function looped(Shelf $x, $docs) { foreach ($docs as $x) { $x->load(); } }
function unpacked(Shelf $x, $docs) { [$x] = $docs; $x->load(); }
function other_branch($x) { if ($x instanceof Shelf) {} else { $x->load(); } $x->load(); }
function either_test($x, $y) { if ($x instanceof Shelf || $y) { $x->load(); } }
function other_key(Shelf $x, $y) { $row = ['a' => $x, 'b' => $y]; $row['b']->load(); }
function after_closure($x) { fn (Shelf $x) => 1; $x->load(); }";
    check(CALLS, tree, "");
}

#[test]
fn a_view_uses_the_names_in_its_php_each_on_its_line() {
    let tree = r#"
//- config/app.php
<?php return ['aliases' => ['Size' => App\Sizes::class]];
//- app/a.php
<?php namespace App;
class Sizes { const MAX = 1; static function human() {} static function hidden() {} function own() {} }
class Song { function play() {} /** @return Song[] */ static function all() {} }
//- app/View/Components/Forms/TextBox.php
<?php namespace App\View\Components\Forms; class TextBox {}
//- views/a.blade.php
@use('App\Song')
{{ \App\Sizes::human(
  $size) }} {{-- \App\Sizes::hidden() --}} @{{ \App\Sizes::hidden() }}
@foreach (Song::all() as $song)
  {!! $song->play() !!} <style>@media (min-width: 1px) {}</style>
@endforeach
@inject('sizes', 'App\Sizes')
<x-forms.text-box :max="Size::MAX" ::class="\App\Sizes::hidden()" />
@php // A comment.
  $sizes->own(); @endphp
<p :title="\App\Sizes::hidden()">"#;
    let graph = link(tree, Needs::REFERENCES);
    let in_view = graph.edges.iter().filter(|it| name(&graph, it.source) == "views/a.blade.php");
    let mut sites: Vec<_> = in_view
        .filter(|it| it.target.symbol().is_some())
        .map(|it| (it.line, name(&graph, it.target)))
        .collect();
    sites.sort();
    let expected = [
        (2, r"App\Sizes::human"),
        (4, r"App\Song::all"),
        (5, r"App\Song::play"),
        (7, r"App\Sizes"),
        (8, r"App\Sizes::MAX"),
        (8, r"App\View\Components\Forms\TextBox"),
        (10, r"App\Sizes::own"),
    ];
    assert_eq!(sites, expected.map(|(line, target)| (line, target.to_owned())));
    assert!(graph.diagnostics.is_empty(), "{:?}", graph.diagnostics);
}

#[test]
fn a_view_that_cannot_be_parsed_says_so() {
    let graph = link("//- a.blade.php\n<p>\n{{ 1 + }}", Needs::REFERENCES);
    let note = graph.diagnostics[0].to_string();
    assert!(note.starts_with("a.blade.php:2: names in this view may be missed"), "{note}");
}
