//! Ways in which apps extend the router, and find their own route code.

use super::{check, web};

#[test]
fn an_own_registrar_decides_what_a_resource_has() {
    let code = r#"app()->bind(Illuminate\Routing\ResourceRegistrar::class, Registrar::class);
Route::resource('v1/posts.tags', 'C')->except('store');
//- app/Registrar.php
<?php class Registrar extends Illuminate\Routing\ResourceRegistrar {
    protected $resourceDefaults = ['store', 'restore', 'show'];
    function getResourceWildcard($value) { return parent::getResourceWildcard($value).'_id'; }
    function addResourceRestore($name, $base, $controller, $options) {
        $uri = $this->getResourceUri($name).'/{'.$base.'}/restore';
        return $this->router->post($uri, $this->getResourceAction($name, $controller, 'restore', $options));
    }
}"#;
    let routes =
        ["GET v1/posts/{post_id}/tags/{tag_id}", "POST v1/posts/{post_id}/tags/{tag_id}/restore"];
    check(&web(code), &routes, "");
}

#[test]
fn macros_read_and_change_routes() {
    let code = r"Illuminate\Routing\Route::macro('also', fn ($uri) => Route::addRoute($this->methods(), $uri, $this->getAction()));
Illuminate\Routing\Route::macro('under', fn ($start) => $this->setUri($start.'/'.$this->uri));
Str::macro('shout', fn ($text) => strtoupper($text));
Route::post('a', 'C@a')->also('b');
Route::get('c')->under('de')->when(true, fn ($route) => $route->prefix('x'));
Route::getFacadeRoot()->get(Str::shout('d'));";
    check(&web(code), &["POST a", "POST b", "GET x/de/c", "GET D"], "");
}

#[test]
fn reflection_finds_methods_constants_and_attributes() {
    let code = "#[Attribute] class At { function __construct(public $uri, public $verb = 'get') {} }
trait Listed { #[At('list')] function all() {} }
class Pages { use Listed; const ONE = 'one'; #[At(self::ONE, verb: 'post')] function one() {} function other() {} }
$class = new ReflectionClass(Pages::class);
foreach ($class->getMethods() as $method) foreach ($method->getAttributes(At::class) as $found) {
    $at = $found->newInstance();
    Route::{$at->verb}($at->uri);
}
foreach ($class->getConstants() + class_uses(Pages::class) as $uri) Route::put($uri);";
    check(&web(code), &["GET list", "POST one", "PUT one", "PUT Listed"], "");
}

#[test]
fn braces_in_a_glob_may_span_folders() {
    let code = "foreach (glob(__DIR__.'/parts/*{,/*}.php', GLOB_BRACE) as $file) require $file;
//- routes/parts/a.php
<?php Route::get('a');
//- routes/parts/more/b.php
<?php Route::get('b');";
    check(&web(code), &["GET a", "GET b"], "");
}

#[test]
fn helpers_are_found_without_their_loader() {
    let code = "Route::prefix(BACK_OFFICE)->group(module_path('Shop'));
//- bootstrap/constants.php
<?php define('BACK_OFFICE', 'office');
//- core/helpers/paths.php
<?php if (!function_exists('module_path')) {
    function module_path($name) { return base_path('domains/'.$name.'.php'); }
}
//- domains/Shop.php
<?php Route::get('shop');";
    check(&web(code), &["GET office/shop"], "");
}

#[test]
fn a_stored_setting_is_taken_at_its_stated_default() {
    let helper =
        "function option($key, $default = null) { return Option::find($key)->value ?? $default; }";
    let code = "Route::get(option('path', 'a')); Route::get(setting('path', 'b')); Route::get(Cache::get('path', 'c'));";
    check(&web(&format!("{helper}{code}")), &["GET a", "GET b", "GET c"], "");
    check(&web(&format!("{helper}Route::get(option('path'));")), &["GET {?}"], "is not known");
}

#[test]
fn an_installer_may_write_a_config_file() {
    let code = "if (!file_exists(config_path('site.php'))) { Route::get('install'); return; } Route::get('home');";
    check(&web(code), &["GET install conditional", "GET home conditional"], "may differ");
}

#[test]
fn a_translation_falls_back_to_its_key() {
    let code = r#"Route::get(__('about')); Route::get(__('contact')); Route::get(trans('paths.help'));
//- lang/en.json
{"about": "about-us"}
//- lang/en/paths.php
<?php return ['help' => 'faq'];"#;
    check(&web(code), &["GET about-us", "GET contact", "GET faq"], "");
}
