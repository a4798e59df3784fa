//! The edges that Laravel gives meaning to.

use super::{
    EdgeType::{Binding, Call, Dispatch, Http, Middleware, Notify, Relation, Route},
    check,
};

#[test]
fn a_relation_is_an_edge_and_a_property() {
    let tree = r"
//- a.php
<?php namespace A;
class Song { function play() {} function album() { return $this->belongsTo('A\Album'); } }
class Album { function songs() { return $this->hasMany(Song::class); } }
function run() { foreach (app(Album::class)->songs as $song) { $song->play(); } }";
    let expected = r"A\Album::songs relation A\Song
        A\Song::album relation A\Album
        A\run call composer:app
        A\run call A\Song::play";
    check(&[Relation, Call], tree, expected);
}

#[test]
fn jobs_events_listeners_and_bindings() {
    let tree = r"
//- app/Listeners/Found.php
<?php namespace A; class Found { function handle(Paid|Sent $event) {} }
//- app/a.php
<?php namespace A;
use Illuminate\Support\Facades\{Bus, Event};
class Paid {} class Sent {} class Job {} class Mailer {} class Logger {} interface Clock {} class Wall {}
function direct() { Job::dispatch(new Paid); }
function helper() { $event = new Sent; event($event); }
function chain() { Bus::chain([new Job]); }
class Provider {
    protected $listen = [Paid::class => [Mailer::class]];
    function boot() { Event::listen(Sent::class, [Logger::class, 'sent']); }
    function register() { $this->app->singleton(Clock::class, fn () => new Wall); }
}";
    check(
        &[Dispatch, Notify, Binding],
        tree,
        r"A\direct dispatch A\Job
        A\helper dispatch A\Sent
        A\chain dispatch A\Job
        A\Paid notify A\Found
        A\Sent notify A\Found
        A\Paid notify A\Mailer
        A\Sent notify A\Logger
        A\Provider::register binding A\Wall",
    );
}

#[test]
fn routes_and_requests_lead_to_the_handler_even_when_it_is_inherited() {
    let tree = r#"
//- composer.json
{"require": {"laravel/framework": "^12"}, "autoload": {"psr-4": {"App\\": "app"}}}
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))
    ->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php Route::get('loans', [App\Loans::class, 'index'])->middleware(App\Guard::class);
//- app/Loans.php
<?php namespace App; class Loans extends Crud {}
//- app/Crud.php
<?php namespace App; class Crud { function index() {} }
//- app/Guard.php
<?php namespace App; class Guard {}
//- js/loans.js
export function list() { return fetch('/api/loans') }"#;
    check(
        &[Route, Middleware, Http],
        tree,
        r"routes/api.php route App\Crud::index
        routes/api.php middleware App\Guard
        js/loans.js#list http App\Crud::index",
    );
}
