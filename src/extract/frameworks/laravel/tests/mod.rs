//! What the fixture cannot hold: other layouts, unknown values, limits and dispatch.

mod extensions;
mod packages;
mod unseen;

use itertools::Itertools;

use crate::{
    extract::{
        Options, Project,
        routes::{Dispatch, Request, RouteTable},
        workspace::Workspace,
    },
    facts::{Route, RouteStatus},
};

const APP: &str = "//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
";

fn table(tree: &str, env: &[(&str, &str)]) -> RouteTable {
    let env = env.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    Project::new(Workspace::from_text(tree), Options { env, ..Options::default() })
        .unwrap()
        .routes()
}

/// An app whose `routes/web.php` starts with `code`.
fn web(code: &str) -> String {
    format!("{APP}//- routes/web.php\n<?php {code}")
}

fn describe(route: &Route) -> String {
    let status = (route.status != RouteStatus::Live).then(|| route.status.to_string());
    [route.method.to_string(), route.uri.to_string()].into_iter().chain(status).join(" ")
}

/// `note` is part of some diagnostic; when it is empty, there must be none.
#[track_caller]
fn check(tree: &str, routes: &[&str], note: &str) {
    let table = table(tree, &[]);
    let notes = table.diagnostics.iter().join("\n");
    let found = table.facts().iter().map(describe).sorted().collect_vec();
    assert_eq!(found, routes.iter().copied().sorted().collect_vec(), "{notes}");
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{notes}");
}

#[test]
fn an_old_app_in_a_sub_folder_maps_its_routes() {
    let tree = r#"//- server/composer.json
{"require": {"laravel/framework": "5.8.*"}}
//- server/bootstrap/app.php
<?php $app = new Illuminate\Foundation\Application($_ENV['APP_BASE_PATH'] ?? dirname(__DIR__)); return $app;
//- server/config/app.php
<?php return ['providers' => [Vendor\Provider::class, App\Providers\Routes::class], 'aliases' => ['Paths' => App\Paths::class]];
//- server/app/Paths.php
<?php namespace App; class Paths { const API = 'v1'; }
//- server/app/Providers/Routes.php
<?php namespace App\Providers;
class Routes extends \Illuminate\Foundation\Support\Providers\RouteServiceProvider {
    function register() {}
    function map(\Illuminate\Routing\Router $router) { $router->group(['prefix' => \Paths::API], function ($router) { require app_path('Http/routes.php'); }); }
}
//- server/app/Http/routes.php
<?php $router->get('a', 'A@b');"#;
    check(tree, &["GET v1/a"], "");
}

#[test]
fn a_package_stands_alone() {
    let tree = r#"//- composer.json
{"extra": {"laravel": {"providers": ["Acme\\Provider"]}}}
//- src/Provider.php
<?php namespace Acme;
class Provider extends \Spatie\LaravelPackageTools\PackageServiceProvider {
    function configurePackage($package) { $package->name('laravel-acme')->hasConfigFile()->hasViews()->hasRoutes(['web']); }
}
//- config/acme.php
<?php return ['path' => env('ACME_PATH', 'acme')];
//- routes/web.php
<?php Route::prefix(config('acme.path'))->group(fn () => Route::get('a'));"#;
    check(tree, &["GET acme/a"], "");
}

#[test]
fn modules_follow_their_statuses() {
    let module = |name: &str| {
        format!(
            r#"
//- Modules/{name}/module.json
{{"name": "{name}", "providers": ["Modules\\{name}\\Provider"]}}
//- Modules/{name}/app/Provider.php
<?php namespace Modules\{name};
class Provider extends \Illuminate\Support\ServiceProvider {{
    function boot() {{ \Route::prefix('m')->group(module_path('{name}', '/routes/web.php')); }}
}}
//- Modules/{name}/routes/web.php
<?php Route::get('{name}');"#
        )
    };
    let tree = web("\n//- modules_statuses.json\n{\"On\": true, \"Off\": false}")
        + &module("On")
        + &module("Off");
    check(&tree, &["GET m/On", "GET m/Off conditional"], "module is not enabled");
}

#[test]
fn route_files_alone_are_mounted_as_usual() {
    check(
        "//- routes/api.php\n<?php Route::get('a');",
        &["GET api/a conditional"],
        "no bootstrap file",
    );
}

#[test]
fn a_required_package_may_mount_a_file() {
    let files = "\n//- routes/backpack/custom.php\n<?php Route::get('a');";
    check(&web(files), &["GET a unreachable"], "nothing mounts this file");
    let manifest = "\n//- composer.json\n{\"require\": {\"backpack/crud\": \"*\"}}";
    check(&(web(files) + manifest), &["GET a conditional"], "a required package may mount");
}

#[test]
fn a_mount_that_is_known_in_part_keeps_its_prefix() {
    let code = "Route::prefix('t')->group(base_path('routes/themes/'.Theme::current().'.php'));
//- routes/themes/dark.php
<?php Route::get('a');
//- routes/old.php
<?php Route::get('b');";
    check(
        &web(code),
        &["GET t/a conditional", "GET b unreachable"],
        "file that is mounted here is not known",
    );
}

#[test]
fn a_condition_may_choose_the_file() {
    let code = "Route::prefix('p')->group(__DIR__.'/'.(Flags::on() ? 'a.php' : 'b.php'));
//- routes/a.php
<?php Route::get('a');
//- routes/b.php
<?php Route::get('b');";
    check(
        &web(code),
        &["GET p/a conditional", "GET p/b conditional"],
        "may differ between installs",
    );
}

#[test]
fn unknown_values_are_reported_as_unknown() {
    check(
        &web("foreach (Page::all() as $page) Route::get('p/'.$page->slug);"),
        &["GET p/{?} conditional"],
        "p/{?} is not known",
    );
    check(&web("Route::get(env('HOOK').'/in');"), &["GET {?}/in"], "--env HOOK=VALUE");
    check(&web("Route::get((env('HOOK') ?: 'hook').'/in');"), &["GET hook/in"], "");
    check(&web("Auth::routes();"), &[], "Auth::routes() adds routes");
    check(
        &web("Route::prefix('p')->localized(function () { Route::get('a'); });"),
        &["GET p/a conditional"],
        "Route::localized()",
    );
    check(
        &web("function later() { Route::get('a'); }"),
        &[],
        "web.php:1: this call to the router is never reached",
    );
}

#[test]
fn leaving_early_makes_only_the_rest_conditional() {
    let code = "foreach (['a', 'b'] as $x) { Route::get($x); if (Flags::off($x)) continue; Route::post($x); }
        Route::group([], function () { if (Flags::off()) return; Route::get('c'); });
        if (Flags::broken()) throw new Exception();
        switch (config('x.mode', 'one')) { case 'one': Route::get('one'); break; default: Route::get('other'); }
        $list = ['d']; if (Flags::on()) $list[] = 'e';
        foreach ($list as $x) Route::get($x);";
    let routes = [
        "GET a",
        "GET b",
        "POST a conditional",
        "POST b conditional",
        "GET c conditional",
        "GET one conditional",
        "GET other conditional",
        "GET d",
        "GET e conditional",
    ];
    check(&web(code), &routes, "may differ between installs");
}

#[test]
fn a_given_value_decides_a_condition() {
    let tree =
        web("if (config('shop.on')) Route::get(config('shop.path')); else Route::get('closed');
//- config/shop.php
<?php return ['on' => (bool) env('SHOP', false), 'path' => env('SHOP_PATH', 'shop')];");
    check(&tree, &["GET shop conditional", "GET closed conditional"], "may differ");
    let given = table(&tree, &[("SHOP", "true"), ("SHOP_PATH", "store")]);
    assert_eq!(given.facts().iter().map(describe).collect_vec(), ["GET store"]);
}

#[test]
fn a_domain_without_a_default_equals_itself() {
    let code = "Route::domain(env('A'))->get('x', 'C@a');\nRoute::domain(env('B'))->get('x', 'C@b');\nRoute::domain(env('A'))->get('x', 'C@c');";
    check(&web(code), &["GET x", "GET x", "GET x overridden"], "");
    assert!(
        table(&web(code), &[]).facts().iter().all(|route| route.domain.is_none() && !route.dynamic)
    );
}

#[test]
fn runaway_code_costs_only_itself() {
    let after = |code: &str| {
        web("require 'bad.php'; Route::get('b');\n//- routes/bad.php\n<?php Route::get('a');")
            + code
    };
    check(&after("function f() { f(); } f();"), &["GET a", "GET b"], "levels of recursion");
    check(&after("require 'web.php';"), &["GET a", "GET b"], "includes itself");
    check(
        &after("for ($i = 0, $s = 'x', $a = []; $i < 64; $i++) { $s .= $s; $a = [$a, $a]; }"),
        &["GET a", "GET b"],
        "",
    );
    check(&after("broken(1 2 ]"), &["GET a", "GET b"], "syntax error");
    for deep in ["[".repeat(200_000), "'a'.".repeat(200_000) + "1;", "$".repeat(200_000) + "a;"] {
        check(&after(&deep), &["GET b"], "nested too deeply");
    }
    let endless = web(
        "Route::group([], __DIR__.'/bad.php'); Route::get('b');\n//- routes/bad.php\n<?php while (true) {}",
    );
    check(&endless, &["GET b"], "limit of steps");
}

#[test]
fn string_functions_give_what_php_does() {
    for (code, text) in [
        ("strtr('ab-abc', ['a' => 'b', 'b' => 'a', 'abc' => 'c'])", "ba-c"),
        ("str_ireplace('API', 'v1', 'Api/api')", "v1/v1"),
        ("implode('-', explode('.', 'a.b.c', -1))", "a-b"),
        ("preg_replace('/a/', 'b', 'aaa', 1)", "baa"),
        ("preg_split('/-/', 'a-b-c', 2)[1]", "b-c"),
        ("collect(['a', 'b', 'c'])->take(-1)->join('')", "c"),
    ] {
        check(&web(&format!("Route::get({code});")), &[&format!("GET {text}")], "");
    }
    check(&web("Route::get('a'.mb_strpos('éa', 'a'));"), &["GET a{?}"], "is not known");
}

#[test]
fn a_long_list_can_be_built_behind_a_condition() {
    let code = "if (config('a.on', true)) { for ($i = 0; $i < 20000; $i++) $list[] = $i; }
        Route::get('last/'.$list[19999]);";
    check(&web(code), &["GET last/19999"], "");
}

#[test]
fn middleware_leads_to_classes() {
    let tree = "//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withMiddleware(function ($middleware) {
    $middleware->alias(['admin' => App\\Admin::class])->web(append: ['admin:full', App\\Locale::class]);
})->create();";
    let classes = &table(tree, &[]).backends[0].middleware["web"];
    assert_eq!(classes.iter().flat_map(|it| &it.name).collect_vec(), ["App\\Locale", "App\\Admin"]);
}

#[test]
fn requests_are_dispatched_as_laravel_does() {
    let code = "Route::get('songs/{song}')->whereUuid('song');
        Route::get('songs/favorite');
        Route::get('users/{user}');
        Route::get('users/me');
        Route::get('feeds/{name}.{format?}');
        Route::any('ping', 'C@any');
        Route::get('ping', 'C@get');
        Route::post('jobs/start');
        Route::get('files/{path}')->where('path', '.*');
        Route::put('hooks/'.Secret::get().'/in');
        Route::get('{any}')->where('any', '^(?!api).*$');
        Route::get('late');
//- routes/old.php
<?php Route::post('old');";
    let table = table(&web(code), &[]);
    let answer = |method, path| match table.backends[0].dispatch(Request::new(method, path)) {
        Dispatch::Served(route) | Dispatch::Package(route) => {
            format!("{} {}", route.methods.join("|"), route.uri())
        }
        Dispatch::Unknown(route) => format!("perhaps {}", route.uri()),
        Dispatch::Dynamic(route) => format!("dynamic {}", route.uri()),
        Dispatch::Unmounted(route) => format!("unmounted {}", route.uri()),
        Dispatch::WrongVerb(routes) => format!("only {}", routes[0].methods[0]),
        Dispatch::CatchAll(_) => "catch-all".into(),
        Dispatch::NoSuchPath => "none".into(),
    };
    for (method, path, expected) in [
        ("GET", "/songs/favorite", "GET songs/favorite"),
        ("GET", "/songs/{}", "GET songs/{song}"),
        ("HEAD", "/users/me/", "GET users/{user}"),
        ("GET", "/feeds/news", "GET feeds/{name}.{format?}"),
        ("GET", "/feeds/{}.xml", "GET feeds/{name}.{format?}"),
        ("GET", "/ping", "GET ping"),
        ("POST", "/ping", "ANY ping"),
        ("GET", "/files/a/b.txt", "GET files/{path}"),
        ("POST", "/jobs/{}", "perhaps jobs/start"),
        ("PUT", "/hooks/x/in", "dynamic hooks/{?}/in"),
        ("POST", "/old", "unmounted old"),
        ("DELETE", "/jobs/start", "only POST"),
        ("GET", "/late", "catch-all"),
        ("GET", "/api/gone", "none"),
    ] {
        assert_eq!(answer(method, path), expected, "{method} {path}");
    }
}
