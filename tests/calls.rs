//! `assay calls`, run as users run it.

mod support;

use support::{assay, tree, write};

const APP: &str = r#"
//- composer.json
{ "require": { "laravel/framework": "^11", "laravel/sanctum": "^4" } }
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))
    ->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php
Route::get('loans', [App\LoanController::class, 'index']);
Route::delete('loans/{loan}', [App\LoanController::class, 'destroy']);
//- routes/old.php
<?php Route::get('fines', [App\FineController::class, 'index']);
//- web/served.js
export const list = () => fetch('/api/loans')
export const start = () => fetch('/sanctum/csrf-cookie')
export const more = page => fetch(page.next)
"#;

const BROKEN: &str = "axios.get('/api/loan')\naxios.post('/api/loans')\naxios.get('/fines')\n";

#[test]
fn lists_each_call_under_what_becomes_of_it() {
    let app = tree(APP);
    write(&app, "web/broken.js", BROKEN);
    insta::assert_snapshot!(assay(&app, "calls").exits(0).stdout);
}

#[test]
fn only_unserved_calls_fail() {
    let app = tree(APP);
    let report = assay(&app, "calls --unserved --json").exits(0).json();
    assert_eq!(report["apart"].as_array().unwrap().len(), 2);

    write(&app, "web/broken.js", BROKEN);
    let report = assay(&app, "calls --unserved --json").exits(1).json();
    let reasons: Vec<_> =
        report["calls"].as_array().unwrap().iter().map(|it| &it["reason"]).collect();
    assert_eq!(reasons, ["no-such-path", "wrong-verb", "not-mounted"]);
    assert_eq!(report["calls"][0]["nearest"], "GET /api/loans");
}

#[test]
fn lists_the_routes_that_no_call_reaches() {
    let report = assay(tree(APP), "calls --unused --json").exits(0).json();
    let uris: Vec<_> = report["unused"].as_array().unwrap().iter().map(|it| &it["uri"]).collect();
    assert_eq!(uris, ["api/loans/{loan}"]);
}

#[test]
fn a_tree_without_routes_cannot_be_judged() {
    let app = tree(APP);
    assert!(assay(&app, "calls web --unserved").exits(2).stderr.contains("--backend"));
    assay(&app, "calls web --unserved --backend .").exits(0);
}

#[test]
fn a_bad_configuration_is_refused_with_its_cause() {
    let app = tree(APP);
    for (text, cause) in [
        (r#"{ "client": [] }"#, "unknown field `client`"),
        (r#"{ "clients": [{}] }"#, "names nothing"),
    ] {
        write(&app, ".assay/http.jsonc", text);
        let error = assay(&app, "calls").exits(2).stderr;
        assert!(error.contains(".assay/http.jsonc") && error.contains(cause), "{error}");
    }
    write(
        &app,
        ".assay/http.jsonc",
        "\u{feff}{\r\n// None yet.\r\n\"$comment\": \"a\",\"clients\": [],\r\n}",
    );
    assay(&app, "calls").exits(0);
}

#[test]
fn code_too_deep_to_follow_costs_only_itself() {
    let app = tree(APP);
    write(&app, "web/deep.js", format!("fetch('/api/'{})", " + x".repeat(50_000)));
    let chain: String =
        (0..5_000).map(|n| format!("export const a{n} = () => a{}()\n", n + 1)).collect();
    write(&app, "web/chain.js", chain);
    let report = assay(&app, "calls --json").exits(0).json();
    assert!(report["diagnostics"].to_string().contains("nested too deeply"));
    assert!(report["calls"].to_string().contains("GET /api/loans"));
}

#[test]
fn a_file_that_cannot_be_parsed_leaves_the_verdict_open() {
    let app = tree(APP);
    write(&app, "web/a.spec.js", "fetch(");
    assay(&app, "calls --unserved").exits(0);
    write(&app, "web/a.js", "fetch(");
    assert!(assay(&app, "calls --unserved").exits(2).stderr.contains("web/a.js:1"));
    assay(&app, "calls").exits(0);
}

#[test]
fn a_route_that_a_view_calls_is_used() {
    let app = tree(APP);
    write(&app, "loan.blade.php", "<script>axios.delete('{{ url('api/loans') }}/1')</script>");
    assert_eq!(
        assay(&app, "calls --unused --json").exits(0).json()["unused"],
        serde_json::json!([])
    );
}

/// An app of a Laravel version, with these routes and calls.
fn laravel(require: &str, routes: &str, calls: &str) -> tempfile::TempDir {
    tree(&format!(
        "//- composer.json\n{{ \"require\": {{ {require} }} }}
//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- routes/web.php\n<?php {routes}\n//- a.js\n{calls}"
    ))
}

/// Each call's handler, or else its reason.
fn outcomes(app: &tempfile::TempDir) -> Vec<String> {
    let report = assay(app, "calls --json").exits(0).json();
    let calls = report["calls"].as_array().unwrap().iter();
    calls.map(|it| it["handler"].as_str().or(it["reason"].as_str()).unwrap().to_owned()).collect()
}

#[test]
fn names_and_domains_are_settled_as_the_version_does() {
    let routes = "Route::get('a', 'First@a')->name('twice'); Route::get('b', 'Second@b')->name('twice');
        Route::get('c', 'Any@c');
        Route::domain('{team}.shop.example')->group(function () { Route::get('c', 'Team@c'); Route::get('d', 'Team@d'); });
        Route::domain('admin.example')->get('d', 'Admin@d')->name('admin');";
    let calls = "fetch(route('twice'))\nfetch(`https://${team}.shop.example/c`)\nfetch(route('admin'))\nfetch('https://admin.example/e')";
    let of = |version: &str| {
        outcomes(&laravel(&format!(r#""laravel/framework": "{version}""#), routes, calls))
    };
    assert_eq!(of("12.28.*"), ["Second@b", "Any@c", "Admin@d", "no-such-path"]);
    assert_eq!(of("^12.0"), ["First@a", "Any@c", "Admin@d", "no-such-path"]);
    assert_eq!(of("^13.0"), ["First@a", "Team@c", "Admin@d", "no-such-path"]);
}

#[test]
fn a_wildcard_serves_its_calls_unless_it_is_a_page_or_a_default() {
    let routes =
        "Route::get('files/recent'); Route::get('files/{path}', 'Files@show')->where('path', '.*');
        Route::get('app/login'); Route::get('app/{any}', fn () => view('app'))->where('any', '.*');
        Route::any('api/{any}', 'Api@lost')->where('any', '.*'); Route::get('api/a');";
    let calls = "fetch('/files/a/b.md')\nfetch('/app/gone')\nfetch('/api/gone')";
    assert_eq!(
        outcomes(&laravel("", routes, calls)),
        ["Files@show", "no-such-path", "no-such-path"]
    );
}

#[test]
fn a_constraint_that_cannot_be_used_serves_nothing() {
    let routes = r"Route::get('a/{x}', 'A@a')->where('x', '(?!new)[\w-]{1,255}');
        Route::get('b/{x}', 'B@b')->where('x', '(');
        Route::get('c/{x}', 'C@c')->where('x', Vendor::pattern());";
    let calls = "fetch('/a/b-c')\nfetch('/a/b.c')\nfetch('/b/x')\nfetch('/c/x')\nfetch(`/c/${id}`)";
    assert_eq!(
        outcomes(&laravel("", routes, calls)),
        ["A@a", "no-such-path", "unknown-constraint", "unknown-constraint", "C@c"]
    );
}

#[test]
fn a_package_has_the_routes_of_its_version_and_settings() {
    let calls = "fetch('/oauth/clients')\nfetch('/oauth/typo')\nfetch('/auth/clients')";
    let with = |version: &str| {
        laravel(&format!(r#""laravel/passport": "{version}""#), "Route::get('a');", calls)
    };
    assert_eq!(outcomes(&with("^12.0")), ["package", "no-such-path", "no-such-path"]);
    let app = with("^13.0");
    assert_eq!(outcomes(&app), ["no-such-path"; 3]);
    write(&app, "app/AppServiceProvider.php", "<?php\nPassport::$registersJsonApiRoutes = true;");
    write(&app, "config/passport.php", "<?php return ['path' => 'auth'];");
    assert_eq!(outcomes(&app), ["no-such-path", "no-such-path", "package"]);
}

#[test]
fn a_gate_that_verified_nothing_names_what_would_settle_it() {
    let app = laravel("", "Route::get('api/loans');", "fetch(import.meta.env.VITE_API + '/loans')");
    let run = assay(&app, "calls --unserved").exits(2);
    assert!(
        run.stdout.contains("0 verified") && run.stdout.contains("--env VITE_API="),
        "{}",
        run.stdout
    );

    write(
        &app,
        "a.env",
        "\u{feff}# The API\r\nexport HOST=\"https://shop.test\"\r\nVITE_API=${HOST}/api\r\n",
    );
    assay(&app, "calls --unserved --env-file a.env").exits(0);
    assay(&app, "calls --unserved --env-file a.env --env VITE_API=/v2").exits(1);
    write(&app, "a.env", "A=1\nKEY=top secret\n");
    let error = assay(&app, "calls --env-file a.env").exits(2).stderr;
    assert!(error.contains("a.env:2") && !error.contains("secret"), "{error}");
}

#[test]
fn a_row_says_whether_it_rests_on_a_guess() {
    let app = laravel(
        "",
        "Route::get('loans');",
        "fetch('/loans')\nfetch(window.base + '/loans')\nfetch('/fines')",
    );
    let report = assay(&app, "calls --json").json();
    let bases: Vec<_> = report["calls"].as_array().unwrap().iter().map(|it| &it["basis"]).collect();
    assert_eq!(bases, ["evaluated", "guessed", "evaluated"]);
    assert_eq!(report["verified"], 2);
    assert!(report["calls"][2]["nearest"].is_null());
    let text = assay(&app, "calls --unserved").exits(1).stdout;
    assert!(text.contains("a.js:3") && !text.contains("a.js:2"), "{text}");
}

#[test]
fn several_backends_may_be_named() {
    let [loans, fines] =
        ["loans", "fines"].map(|uri| laravel("", &format!("Route::get('{uri}');"), ""));
    write(&fines, "public/rates.json", "");
    let web =
        tree("//- a.js\nfetch('/loans')\nfetch('/fines')\nfetch('/rates.json')\n//- empty/a.txt\n");
    let [loans, fines] = [&loans, &fines].map(|it| format!("--backend '{}'", it.path().display()));
    assay(&web, &format!("calls --unserved {loans}")).exits(1);
    assay(&web, &format!("calls --unserved {loans} {fines}")).exits(0);
    assay(&web, &format!("calls --unserved {loans} {fines} --backend empty")).exits(2);
}

#[test]
fn files_are_the_routes_of_nuxt_next_and_sveltekit() {
    let root = tree(
        "//- nuxt/nuxt.config.ts\nexport default defineNuxtConfig({})
//- nuxt/server/api/users/[id].delete.ts\n//- nuxt/server/api/users/index.ts\n//- nuxt/server/routes/feed.xml.get.ts
//- nuxt/server/api/files/[...].ts\n//- nuxt/server/api/users/index.test.ts\n//- nuxt/server/utils/db.ts
//- next/next.config.js\nmodule.exports = { basePath: '/shop' }
//- next/src/app/(site)/docs/[[...slug]]/route.ts\nexport const runtime = 'edge'\nexport async function GET() {}
//- next/src/app/_draft/route.ts\nexport function GET() {}
//- next/src/app/page.tsx\n//- next/pages/api/cart/[id].js
//- kit/package.json\n{ \"devDependencies\": { \"@sveltejs/kit\": \"^2\" } }
//- kit/src/routes/[[lang]]/a/+server.js\nconst save = () => {}\nexport { save as PUT }
//- plain/app/x/route.ts\nexport function GET() {}\n//- plain/server/api/x.ts\n",
    );
    let facts = assay(&root, "routes --json").exits(0).json();
    let describe = |it: &serde_json::Value| {
        ["framework", "app", "method", "uri", "handler", "handlerLine"]
            .map(|key| it[key].to_string().replace('"', ""))
            .join(" ")
    };
    let mut routes: Vec<_> = facts["routes"].as_array().unwrap().iter().map(describe).collect();
    routes.sort();
    assert_eq!(
        routes,
        [
            "next next ANY shop/api/cart/{id} null 1",
            "next next GET shop/docs/{slug?} GET 2",
            "nuxt nuxt ANY api/files/{wildcard} null 1",
            "nuxt nuxt ANY api/users null 1",
            "nuxt nuxt DELETE api/users/{id} null 1",
            "nuxt nuxt GET feed.xml null 1",
            "sveltekit kit PUT {lang?}/a null 1",
        ]
    );
}

#[test]
fn a_laravel_route_says_where_its_handler_is() {
    let app = laravel("", "Route::get('a', 'App\\Loans@show');\nRoute::get('b',\nfn () => 1);", "");
    write(
        &app,
        "app/Loans.php",
        "<?php\nnamespace App;\nclass Loans {\n  function showAll() {}\n  function show() {}\n}",
    );
    let facts = assay(&app, "routes --json").json();
    let places = facts["routes"].as_array().unwrap().iter();
    let places: Vec<_> =
        places.map(|it| format!("{}:{}", it["handlerFile"], it["handlerLine"])).collect();
    assert_eq!(places, [r#""app/Loans.php":5"#, r#""routes/web.php":3"#]);
}

#[test]
fn a_route_that_has_its_own_call_does_not_excuse_a_runtime_part() {
    let routes = "Route::get('loans/late', 'Loans@late'); Route::put('loans/{loan}');";
    assert_eq!(outcomes(&laravel("", routes, "fetch(`/loans/${id}`)")), ["runtime-part"]);
    let calls = "fetch(`/loans/${id}`)\nfetch('/loans/late')";
    assert_eq!(outcomes(&laravel("", routes, calls)), ["no-such-path", "Loans@late"]);
}

#[test]
fn a_server_that_renders_a_frontend_does_not_keep_it_from_the_backend() {
    let root = tree(
        r#"//- api/routes/web.php
<?php Route::get('loans', 'Loans@index');
//- api/bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- web/package.json
{ "main": "server.js", "dependencies": { "express": "^4", "vue-router": "^4" } }
//- web/server.js
const app = require('express')()
app.get('/health', function health() {})
app.get('*', () => {})
app.listen(3000)
//- web/src/a.js
fetch('/loans')
fetch('/health')
fetch('/gone')"#,
    );
    let report = assay(&root, "calls --json").exits(0).json();
    let reasons: Vec<_> =
        report["calls"].as_array().unwrap().iter().map(|it| &it["reason"]).collect();
    assert_eq!(reasons, ["served", "served", "no-such-path"]);
}

/// An Express app with these lines, whose frontend asks for `/api/loans` and `/api/gone`.
fn express(lines: &str, files: &str) -> tempfile::TempDir {
    tree(&format!(
        r#"//- package.json
{{ "main": "server.js", "dependencies": {{ "express": "^4" }} }}
//- server.js
const app = require('express')()
{lines}
app.get('/api/loans', function list() {{}})
app.listen(3000)
//- web.js
fetch('/api/loans')
fetch('/api/gone')
{files}"#
    ))
}

#[test]
fn guards_registrations_and_folders_called_tests_change_no_verdict() {
    let apps = [
        express("app.all('/api/*', require('passport').authenticate('jwt'))", ""),
        express("app.get('/api/*', (req, res, next) => next())", ""),
        express(
            "app.use('/api', require('./tests/list'))",
            "//- tests/list.js\nmodule.exports = require('express').Router()",
        ),
        express(
            "require('./more')(app)",
            "//- more.js\nmodule.exports = app => app.get('/api/a', require('./tests/a').list)",
        ),
    ];
    for (index, app) in apps.iter().enumerate() {
        let text = assay(app, "calls --unserved").exits(1).stdout;
        assert!(
            text.contains("2 calls: 1 served, 0 served elsewhere, 0 unknown, 1 unserved"),
            "{index}: {text}"
        );
    }
}

#[test]
fn a_page_for_every_path_below_a_parameter_serves_no_call() {
    let routes = "Route::get('loans', 'Loans@index'); Route::get('{locale}/{any}', 'Spa@show')->where('any', '.*');";
    let calls = "fetch('/loans')\nfetch('/api/gone')";
    assert_eq!(outcomes(&laravel("", routes, calls)), ["Loans@index", "no-such-path"]);
}

#[test]
fn a_mounted_file_that_is_missing_leaves_the_gate_unjudged() {
    let run =
        assay(express("app.use('/api', require('./routes'))", ""), "calls --unserved").exits(2);
    assert!(
        run.stderr.contains("server.js:2") && run.stderr.contains("./routes"),
        "{}",
        run.stderr
    );
}

#[test]
fn braces_in_a_gitignore_are_no_alternatives() {
    let folder = tree(APP);
    write(&folder, "web/files.js", "fetch('/list.json')");
    for (rule, is_ignored) in [("public/*.json", true), ("public/*.{json,txt}", false)] {
        write(&folder, ".gitignore", rule);
        let listed = assay(&folder, "calls").stdout;
        assert_eq!(listed.contains("git ignores public/list.json"), is_ignored, "{listed}");
    }
}
