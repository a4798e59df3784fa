//! The code that Laravel calls without naming it.

use super::{
    EdgeType::{self, Call, Reference},
    Graph, Needs, Node, check_graph, link,
};

const MODELS: &str = r"
//- models.php
<?php namespace A;
use Illuminate\Database\Eloquent\{Attributes\Scope, Builder, Casts\Attribute, Model, Relations\HasMany};
trait Dated { function scopeRecent($query) {} }
enum Lid { case Tight; function holds() {} }
/** @property string $short_name */
class Jar extends Model {
    use Dated;
    protected $casts = ['lid' => Lid::class];
    function scopeSealed(Builder $query) { $query->recent(); }
    #[Scope] protected function empty($query) {}
    function getLabelAttribute() {}
    function shortName(): Attribute {}
    function open() {}
}
class Pantry extends Model {
    function jars(): HasMany { return $this->hasMany(Jar::class); }
    function newEloquentBuilder($query) { return new Pantries($query); }
    function air() {}
}
/** @extends Builder<Pantry> */
class Pantries extends Builder { function cool(): self {} }
class Plain { function scopeSealed() {} }
";

/// Checks the edges from `use.php` to the members of classes, and to scripts.
#[track_caller]
fn check_uses(types: &[EdgeType], tree: &str, expected: &str) {
    let mut graph: Graph = link(tree, Needs::ALL);
    let mut edges = std::mem::take(&mut graph.edges);
    let path = |node: Node| graph.file_of(node).map_or("", |file| graph.path(file));
    edges.retain(|edge| {
        let is_member = edge.target.symbol().is_some_and(|it| graph.symbol(it).parent.is_some());
        (path(edge.source) == "use.php" && is_member)
            || [edge.source, edge.target].iter().any(|&end| path(end).starts_with("js/"))
    });
    check_graph(Graph { edges, ..graph }, types, expected);
}

#[test]
fn a_scope_is_called_on_its_model_and_on_any_query_for_it() {
    let uses = r"//- use.php
<?php namespace A;
function direct() { Jar::sealed()->recent()->first()->open(); }
function queried() { Jar::query()->where('a', 1)->empty()->get()->each(fn ($jar) => $jar->open()); }
function related(Pantry $pantry) { $pantry->jars()->sealed(); }
function nested() { Pantry::whereHas('jars', fn ($query) => $query->sealed()); }
function own_builder() { Pantry::where('a', 1)->cool()->latest()->first()->air(); }
function counted() { Jar::count()->sealed(); Jar::query()->pluck('a')->first()->open(); }
function no_model() { Plain::sealed(); Pantry::sealed(); }";
    let expected = r"A\direct call A\Jar::scopeSealed
        A\direct call A\Dated::scopeRecent
        A\direct call A\Jar::open
        A\queried call A\Jar::empty
        A\queried call A\Jar::open
        A\related call A\Pantry::jars
        A\related call A\Jar::scopeSealed
        A\nested call A\Jar::scopeSealed
        A\own_builder call A\Pantries::cool
        A\own_builder call A\Pantry::air";
    check_uses(&[Call], &format!("{MODELS}{uses}"), expected);
}

#[test]
fn an_attribute_uses_its_accessor_or_relation() {
    let uses = r"//- use.php
<?php namespace A;
function accessors(Jar $jar) { return [$jar->label, $jar->short_name, $jar->grams]; }
function cast(Jar $jar) { $jar->lid->holds(); }
function related(Pantry $pantry) { $pantry->jars->filter()->first()->open(); }
function eager() { Pantry::with(['jars:id']); }";
    let expected = r"A\accessors reference A\Jar::getLabelAttribute
        A\accessors reference A\Jar::shortName
        A\cast call A\Lid::holds
        A\related reference A\Pantry::jars
        A\related call A\Jar::open
        A\eager reference A\Pantry::jars";
    check_uses(&[Call, Reference], &format!("{MODELS}{uses}"), expected);
}

#[test]
fn a_facade_leads_to_the_class_behind_it() {
    let tree = r"
//- a.php
<?php namespace A;
use Illuminate\Support\Facades\Facade;
class Rates { function convert() {} function refresh() {} function list() {} function keyed() {} }
/** @method static void refresh() */
class Fx extends Facade { static function getFacadeAccessor(): string { return Rates::class; } }
class Money extends Facade { static function getFacadeAccessor() { return 'rates'; } }
class Loop extends Facade { static function getFacadeAccessor() { return self::class; } }
class Provider { function register() { $this->app->singleton('rates', fn () => new Rates()); } }
//- use.php
<?php namespace A;
function all() { \Facades\A\Rates::convert(); Fx::refresh(); Money::list(); app('rates')->keyed(); }
function none() { Loop::convert(); app('other')->convert(); }";
    let expected = r"A\all call A\Rates::convert
        A\all call A\Rates::refresh
        A\all call A\Rates::list
        A\all call A\Rates::keyed";
    check_uses(&[Call], tree, expected);
}

#[test]
fn a_use_of_a_class_uses_the_methods_that_laravel_calls_on_it() {
    let tree = r"
//- a.php
<?php namespace A;
class Base extends \Illuminate\Foundation\Http\FormRequest { function authorize() {} }
class Store extends Base { function rules() {} function own() {} }
class Shown extends \Illuminate\Http\Resources\Json\JsonResource { function toArray() {} }
class Isbn implements \Illuminate\Contracts\Validation\ValidationRule { function validate() {} }
class Job { use \Illuminate\Foundation\Queue\Queueable; function handle() {} }
class Plain { function rules() {} function toArray() {} function handle() {} }
class Tool {} class ToolPolicy { function lendOut() {} function sell() {} }
//- use.php
<?php namespace A;
function request(Store $request, Shown $other, Plain $plain) {}
function resource() { return Shown::collection([]); }
function rule() { return [new Isbn(), new Plain()]; }
function job() { Job::dispatch(); }
function policy(Tool $tool) { \Gate::authorize('lend-out', $tool); }";
    let expected = r"A\request reference A\Store::rules
        A\request reference A\Base::authorize
        A\resource reference A\Shown::toArray
        A\rule reference A\Isbn::validate
        A\job reference A\Job::handle
        A\policy reference A\ToolPolicy::lendOut";
    check_uses(&[Reference], tree, expected);
}

#[test]
fn an_inertia_page_and_the_code_that_renders_it_use_each_other() {
    let tree = r"
//- js/Pages/Tools/Added.vue
<template><p /></template>
//- js/pages/list.tsx
export default function List() {}
//- js/Parts/Gone.vue
<template><p /></template>
//- a.php
<?php namespace A;
function store() { return \Inertia\Inertia::render('Tools/Added'); }
function index() { return inertia('list'); }
function other($view) { inertia('Gone'); $view->render('list'); }";
    let expected = r"A\store reference js/Pages/Tools/Added.vue#Added
        js/Pages/Tools/Added.vue#Added reference A\store
        A\index reference js/pages/list.tsx#List
        js/pages/list.tsx#List reference A\index";
    check_uses(&[Reference], tree, expected);
}
