//! What code outside the tree does to routes. Values are compared with real `php` elsewhere.

use super::{check, web};

#[test]
fn helpers_give_laravels_uris() {
    let code = r#"foreach (['Terms & Conditions', "What's new?", 'Über uns', 'страница'] as $title) {
    Route::get(Str::slug($title));
}
Route::get(Str::plural('hero'));
collect(['one', 'stop', 'two'])->each(fn ($name) => $name === 'stop' ? false : Route::get("step/$name"));"#;
    let routes = [
        "GET terms-conditions",
        "GET whats-new",
        "GET uber-uns",
        "GET {?}",
        "GET heroes",
        "GET step/one",
    ];
    check(&web(code), &routes, "part of the URI");
}

#[test]
fn an_argument_that_the_prelude_does_not_handle_makes_the_result_unknown() {
    check(&web("Route::get('a/' . Str::slug('Über', '-', 'de'));"), &["GET a/{?}"], "not known");
}

#[test]
fn the_result_of_an_unseen_method_is_not_true() {
    let provider = r"
//- bootstrap/providers.php
<?php return [Regions::class];
//- Regions.php
<?php class Regions extends Illuminate\Foundation\Support\Providers\RouteServiceProvider {
    use Acme\WalksRegions;
    protected $namespace = 'App';
    function map() {
        while ($this->nextRegion()) { Route::get('weather'); }
        Route::get('imprint');
    }
}";
    check(
        &web(provider),
        &["GET weather conditional", "GET imprint"],
        "may differ between installs",
    );
    let macros = "if (Route::isMultilingual()) { Route::get('a'); }
if (str('x')->isUuid()) { Route::get('b'); }
if (Route::get('c')->named('d')) { Route::get('e'); }";
    let routes = ["GET a conditional", "GET b conditional", "GET c", "GET e conditional"];
    check(&web(macros), &routes, "may differ between installs");
}

#[test]
fn a_package_may_change_a_list_and_the_framework_does_not() {
    let code = |call: &str| {
        web(&format!("$pages = ['a']; {call}; foreach ($pages as $page) Route::get($page);"))
    };
    check(
        &code("Acme\\Pages::extend($pages)"),
        &["GET a conditional", "GET {?} conditional"],
        "not known",
    );
    for call in
        ["Log::info('pages', $pages)", "DB::table('t')->whereIn('c', $pages)", "view('v', $pages)"]
    {
        check(&code(call), &["GET a"], "");
    }
}

#[test]
fn an_exception_ends_the_routes_of_its_block() {
    let code = "function need($holds) { if (!$holds) throw new Exception(); }
try { need(false); Route::get('never'); } catch (Exception) { Route::get('instead'); }
try { need(Acme::licensed()); Route::get('perhaps'); } catch (Exception) {}
Route::get('after');";
    check(
        &web(code),
        &["GET instead", "GET perhaps conditional", "GET after"],
        "may differ between installs",
    );
}
