//! Packages that register or mount an app's own routes.

use super::{check, table, web};

/// An app that requires one package.
fn requiring(package: &str, code: &str) -> String {
    format!("{}\n//- composer.json\n{{\"require\": {{\"{package}\": \"*\"}}}}", web(code))
}

#[test]
fn dingo_puts_its_versions_under_one_prefix() {
    let code = "$api = app('api.router');
$api->version('v1', ['middleware' => 'auth'], function ($api) {
    $api->group(['prefix' => 'users'], fn ($api) => $api->get('{id}', 'C@show'));
});";
    check(&requiring("dingo/api", code), &["GET api/users/{id}"], "");
}

#[test]
fn concord_registers_the_modules_in_its_config() {
    let code = r"
//- config/concord.php
<?php return ['modules' => [Shop\Provider::class => ['routes' => []]]];
//- packages/Shop/Provider.php
<?php namespace Shop;
class Provider extends \Konekt\Concord\BaseModuleServiceProvider {
    function boot() { \Route::get('cart'); }
}";
    check(&requiring("konekt/concord", code), &["GET cart"], "");
}

#[test]
fn orchid_mounts_screens_under_its_prefix() {
    let code = "
//- config/platform.php
<?php return ['prefix' => env('PLATFORM_PREFIX', '/desk')];
//- routes/platform.php
<?php Route::screen('main', MainScreen::class);";
    let routes = ["GET desk/main/{method?} conditional", "POST desk/main/{method?} conditional"];
    check(&requiring("orchid/platform", code), &routes, "a required package may mount");
}

#[test]
fn apiato_takes_the_version_from_the_file_name() {
    let code = "
//- app/Containers/App/User/UI/API/Routes/ListUsers.v2.private.php
<?php Route::get('users');
//- app/Containers/App/User/UI/WEB/Routes/Home.v1.public.php
<?php Route::get('home');";
    let routes = ["GET v2/users conditional", "GET home conditional"];
    check(&requiring("apiato/core", code), &routes, "a required package may mount");
}

#[test]
fn backpack_adds_the_operations_of_a_controller() {
    let code = r"Route::prefix('admin')->namespace('App')->group(fn () => Route::crud('tag', 'Tags'));
//- app/Tags.php
<?php namespace App;
use Backpack\CRUD\app\Http\Controllers\{CrudController, Operations};
class Tags extends CrudController {
    use Operations\CreateOperation, Operations\FetchOperation;
    function setupBanRoutes($segment, $name, $controller) { \Route::put($segment.'/ban', $controller.'@ban'); }
}";
    let routes = ["GET admin/tag/create", "POST admin/tag", "PUT admin/tag/ban"];
    check(&requiring("backpack/crud", code), &routes, "FetchOperation is defined outside");
}

#[test]
fn route_attributes_give_routes_at_their_own_lines() {
    let code = r"
//- app/Http/Controllers/Books.php
<?php namespace App\Http\Controllers;
use Spatie\RouteAttributes\Attributes\{ApiResource, Get, Prefix, Route};
#[Prefix('shop'), ApiResource('books', only: ['index'])]
class Books {
    #[Get('new', name: 'new')] function latest() {}
    #[Route(['put'], uri: 'sort')] function sort() {}
}";
    let tree = requiring("spatie/laravel-route-attributes", code);
    check(&tree, &["GET shop/books", "GET shop/new", "PUT shop/sort"], "");
    let lines: Vec<_> = table(&tree, &[]).routes().map(|route| route.location.line).collect();
    assert_eq!(lines, [5, 6, 3]);
}

#[test]
fn actions_register_their_own_routes() {
    let code = r"Lorisleiva\Actions\Facades\Actions::registerRoutes();
//- app/Actions/Publish.php
<?php class Publish { static function routes($router) { $router->post('publish', static::class); } }";
    check(&web(code), &["POST publish"], "");
}

#[test]
fn modules_can_be_listed_and_asked_for_their_paths() {
    let code = r#"foreach (Module::allEnabled() as $module) {
    Route::prefix($module->getLowerName())->group($module->getExtraPath('paths.php'));
}
//- modules_statuses.json
{"Blog": true}
//- Modules/Blog/module.json
{"name": "Blog"}
//- Modules/Blog/paths.php
<?php Route::get('posts');"#;
    check(&requiring("nwidart/laravel-modules", code), &["GET blog/posts"], "");
}
