//! The route model, driven as the model of a framework drives it.

mod support;

use assay::{
    extract::routes::{
        Accepts, Backend, Dispatch, Join, Location, Mount, Order, Part, Pattern, Policy, Repeats,
        Request, Route, RouterGraph, TrailingSlash,
    },
    facts::RouteStatus,
};
use itertools::Itertools;
use support::{assay, tree};

/// `METHOD pattern`, in which `*` is any rest.
fn route(written: &str, line: u32) -> Route {
    let (methods, path) = written.split_once(' ').unwrap();
    let mut parts = Pattern::parse(path.trim_end_matches('*')).parts().to_vec();
    parts.extend(path.ends_with('*').then(|| Part::parameter("rest", Accepts::Anything)));
    Route {
        methods: methods.split('|').map_into().collect(),
        pattern: Pattern::new(parts),
        location: Location { file: "app".into(), line },
        ..Route::default()
    }
}

fn backend(policy: Policy, routes: &[&str]) -> Backend {
    let routes = routes.iter().zip(1..).map(|(written, line)| route(written, line));
    Backend::new("test", "", policy, routes.collect())
}

/// Each line is `METHOD url -> answer`.
#[track_caller]
fn answers(backend: &Backend, lines: &[&str]) {
    for line in lines {
        let (request, expected) = line.split_once(" -> ").unwrap();
        let (method, url) = request.split_once(' ').unwrap();
        let (host, path) = url.split_at(url.find('/').unwrap());
        let host = Some(host).filter(|host| !host.is_empty());
        let answer = match backend.dispatch(Request { method, path, host }) {
            Dispatch::Served(route) => route.spelled(method).to_string(),
            Dispatch::Unknown(route) => format!("perhaps {}", route.spelled(method)),
            Dispatch::WrongVerb(_) => "405".into(),
            Dispatch::CatchAll(_) => "catch-all".into(),
            Dispatch::NoSuchPath => "404".into(),
            other => format!("{other:?}"),
        };
        assert_eq!(answer, expected, "{request}");
    }
}

fn mount(prefix: &str) -> Mount {
    Mount { prefix: Pattern::parse(prefix), ..Mount::default() }
}

/// The routes, then the diagnostics.
fn flat(graph: &RouterGraph, policy: Policy) -> Vec<String> {
    let mut diagnostics = Vec::new();
    let routes = graph.flatten(policy, &mut diagnostics).into_iter();
    let routes = routes.map(|route| format!("{} {}", route.spelled(""), route.status));
    routes.chain(diagnostics.into_iter().map(|it| it.message)).collect()
}

#[test]
fn order_or_specificity_picks_the_route() {
    let routes =
        ["GET /a/{id}", "GET /a/{n:[0-9]{2}}", "GET /a/me", "POST /a/me", "ANY /b", "GET /b"];
    let with = |order| backend(Policy { order, ..Policy::default() }, &routes);
    answers(
        &with(Order::FirstMatch),
        &["GET /a/me -> GET /a/{id}", "POST /a/me -> POST /a/me", "GET /b -> ANY /b"],
    );
    answers(&with(Order::FirstPath), &["GET /a/me -> GET /a/{id}", "POST /a/me -> 405"]);
    answers(
        &with(Order::MostSpecific),
        &[
            "GET /a/me -> GET /a/me",
            "GET /a/12 -> GET /a/{n}",
            "GET /a/123 -> GET /a/{id}",
            "GET /b -> GET /b",
            "PUT /b -> ANY /b",
        ],
    );
}

#[test]
fn trailing_slashes_follow_the_policy() {
    use TrailingSlash::{Appended, AppendedForGet, Redirected, Strict};
    let with = |trailing_slash| {
        backend(Policy { trailing_slash, ..Policy::default() }, &["GET|POST /a/", "GET /b"])
    };
    answers(&with(Strict), &["GET /a/ -> GET /a/", "GET /a -> 404", "GET /b/ -> 404"]);
    answers(&with(Redirected), &["POST /a -> POST /a/", "GET /b/ -> GET /b", "PUT /a -> 405"]);
    answers(&with(Appended), &["POST /a -> POST /a/", "GET /b/ -> 404"]);
    answers(&with(AppendedForGet), &["GET /a -> GET /a/", "POST /a -> 404"]);
}

#[test]
fn head_and_letter_case_follow_the_policy() {
    answers(&backend(Policy::default(), &["GET /a/b"]), &["HEAD /a/b -> 405", "GET /A/b -> 404"]);
    let lenient = Policy { implies_head: true, ignores_case: true, ..Policy::default() };
    answers(&backend(lenient, &["GET /a/B"]), &["HEAD /a/b -> GET /a/B", "GET /A/b -> GET /a/B"]);
}

#[test]
fn parameters_take_what_they_accept() {
    let routes = [
        "GET /a/{b?}/c",
        "GET /f/*",
        "GET /j/start",
        "GET /w/{slug:[\\w-]{1,255}}",
        "GET /{page?}",
    ];
    answers(
        &backend(Policy::default(), &routes),
        &[
            "GET /a/c -> GET /a/{b?}/c",
            "GET /a/{}/c -> GET /a/{b?}/c",
            "GET /f/x/y -> GET /f/{rest}",
            "GET /j/{} -> perhaps GET /j/start",
            "GET /{}/start -> perhaps GET /f/{rest}",
            "GET /w/a-b -> GET /w/{slug}",
            "GET /w/été -> GET /w/{slug}",
            "GET /w/a.b -> 404",
            "GET / -> GET /{page?}",
        ],
    );
}

#[test]
fn a_catch_all_serves_nothing_and_hides_later_routes() {
    let backend = backend(Policy::default(), &["GET /a", "GET /*", "GET /b"]);
    answers(&backend, &["GET /a -> GET /a", "GET /x/y -> catch-all", "GET /b -> catch-all"]);
}

#[test]
fn a_host_narrows_the_routes() {
    let on = |host, written| Route { host: Some(Pattern::parse(host)), ..route(written, 1) };
    let routes =
        vec![on("shop.test", "GET /a"), on("{team}.teams.test", "GET /b"), route("GET /c", 2)];
    answers(
        &Backend::new("test", "", Policy::default(), routes),
        &[
            "GET shop.test/a -> GET /a",
            "GET x.test/a -> 404",
            "GET {}.teams.test/b -> GET /b",
            "GET x.test/c -> GET /c",
            "GET /a -> GET /a",
        ],
    );
}

#[test]
fn prefixes_are_joined_as_the_router_does() {
    for (join, prefix, path, whole) in [
        (Join::Concatenated, "api/", "a/", "api/a/"),
        (Join::Concatenated, "/api", "", "/api"),
        (Join::OneSlash, "/api/", "/a/", "/api/a/"),
        (Join::OneSlash, "/api", "a", "/api/a"),
        (Join::OneSlash, "/api", "/", "/api/"),
        (Join::OneSlash, "/api/", "", "/api/"),
        (Join::Mounted, "/api", "/", "/api"),
        (Join::Mounted, "/", "/", "/"),
    ] {
        assert_eq!(Pattern::parse(path).under(&Pattern::parse(prefix), join).as_str(), whole);
    }
    let pattern = Pattern::parse("/").under(&Pattern::parse("/api"), Join::Mounted);
    let backend =
        Backend::new("test", "", Policy::default(), vec![Route { pattern, ..route("GET /", 1) }]);
    answers(&backend, &["GET /api -> GET /api", "GET /api/ -> GET /api"]);
}

#[test]
fn flattening_gives_prefixes_order_and_statuses() {
    let mut graph = RouterGraph::default();
    let [inner, lost, app, api] = [(); 4].map(|()| graph.router(Join::Mounted));
    graph.route(api, route("GET|POST /a/", 1));
    graph.mount(app, Mount { is_copy: true, ..mount("/v1") }, api);
    graph.mount(
        app,
        Mount { status: RouteStatus::Conditional, is_copy: true, ..mount("/{?}") },
        api,
    );
    graph.route(api, route("GET /late", 2));
    graph.route(app, route("GET /", 3));
    graph.mount(app, mount("/again"), app);
    graph.route(inner, route("GET /b", 4));
    graph.mount(lost, mount("/old"), inner);
    graph.serve(app);
    assert_eq!(
        flat(&graph, Policy { trailing_slash: TrailingSlash::Ignored, ..Policy::default() }),
        [
            "GET /v1/a live",
            "POST /v1/a live",
            "GET /{?}/a conditional",
            "POST /{?}/a conditional",
            "GET / live",
            "GET /old/b unreachable",
            "GET /late unreachable",
            "this mounts a router inside itself",
            "part of the URI {?}/a is not known",
        ]
    );
}

#[test]
fn a_mount_hands_down_its_host_name_and_middleware() {
    let mut graph = RouterGraph::default();
    let [app, admin] = [(); 2].map(|()| graph.router(Join::OneSlash));
    let (host, middleware) = (Some(Pattern::parse("a.test")), vec!["auth".into()]);
    graph.mount(app, Mount { host, name: "admin:".into(), middleware, ..mount("admin") }, admin);
    graph.route(
        admin,
        Route { name: Some("home".into()), middleware: vec!["log".into()], ..route("GET x", 1) },
    );
    graph.serve(app);
    let routes = graph.flatten(Policy::default(), &mut Vec::new());
    let fact = Backend::default().facts_of(&routes[0]).next().unwrap();
    assert_eq!(
        [fact.uri, fact.domain.unwrap(), fact.name.unwrap()],
        ["admin/x", "a.test", "admin:home"]
    );
    assert_eq!(fact.middleware, ["auth", "log"]);
}

#[test]
fn of_two_routes_at_one_address_the_policy_picks_the_winner() {
    let mut graph = RouterGraph::default();
    let app = graph.router(Join::Concatenated);
    for (written, line) in [("GET /{a}", 1), ("GET /{a}", 1), ("GET /{a}", 2), ("GET /{a:x}", 3)] {
        graph.route(app, route(written, line));
    }
    graph.serve(app);
    let statuses = |repeats| {
        flat(&graph, Policy { repeats, ..Policy::default() }).join(",").replace("GET /{a} ", "")
    };
    assert_eq!(statuses(Repeats::Kept), "live,live,live");
    assert_eq!(statuses(Repeats::FirstWins), "live,overridden,live");
    assert_eq!(statuses(Repeats::LastWins), "overridden,live,live");
}

#[test]
fn mounts_that_multiply_are_cut_short() {
    let mut graph = RouterGraph::default();
    let routers = (0..60).map(|_| graph.router(Join::OneSlash)).collect_vec();
    for (&parent, &child) in routers.iter().tuple_windows() {
        (0..2).for_each(|_| graph.mount(parent, Mount::default(), child));
    }
    graph.serve(routers[0]);
    assert!(flat(&graph, Policy::default())[0].contains("too often"));
}

#[test]
fn a_frontend_pairs_with_the_app_that_it_belongs_to() {
    let app = |name: &str, routes: &str| {
        format!(
            "//- {name}/bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- {name}/routes/web.php
<?php Route::get('users', 'Users@index')->name('users'); {routes}
//- {name}/Users.php
<?php class Users {{ function index() {{}} }}
"
        )
    };
    let frontends =
        "//- shop/a.js\nfetch('/users')\nfetch('/audit')\n//- web/a.js\nfetch('/audit')";
    let root = tree(&(app("admin", "Route::get('audit');") + &app("shop", "") + frontends));
    let facts = assay(&root, "extract --json").exits(0).json();
    let rows = |list: &str| facts[list].as_array().unwrap().iter();
    let routes = rows("calls").map(|call| call["route"].as_str()).collect_vec();
    assert_eq!(routes, [Some("GET /users"), None, Some("GET /audit")]);
    let handlers = rows("edges").filter(|edge| edge["type"] == "http");
    assert_eq!(handlers.map(|edge| &edge["targetFile"]).collect_vec(), ["shop/Users.php"]);
}

#[test]
fn a_route_is_found_whatever_comes_before_its_text() {
    let routes = [
        "GET /{team}/boards/{id}",
        "GET /{team}/board-{id}.json",
        r"GET /n/{id:\d+}/edit",
        "GET /f/{path:[a-z/]+}/raw",
        "GET /g/{path:[+-z]+}/raw",
        "GET /pages/{page?}",
        "GET /Upper/{id}/case",
    ];
    answers(
        &backend(Policy { ignores_case: true, ..Policy::default() }, &routes),
        &[
            "GET /a/boards/1 -> GET /{team}/boards/{id}",
            "GET /{}/board-{}.json -> GET /{team}/board-{id}.json",
            "GET /a/bo{}/1 -> perhaps GET /{team}/boards/{id}",
            "GET /n/7/edit -> GET /n/{id}/edit",
            "GET /f/a/b/raw -> GET /f/{path}/raw",
            "GET /g/a/b/raw -> GET /g/{path}/raw",
            "GET /pages -> GET /pages/{page?}",
            "GET /upper/1/CASE -> GET /Upper/{id}/case",
            "GET /a/b/boards/1 -> 404",
        ],
    );
}

#[test]
fn a_hint_is_found_among_thousands_of_routes() {
    let routes =
        (0..3_000).map(|it| format!("Route::get('api/area{it}/orders/{{id}}');\n")).join("");
    let calls = [
        "/api/area1500/ordres/1",
        "/api/area1500x/orders/1",
        "/area1500/orders/1",
        "/api/area1500/1",
    ];
    let calls = calls.map(|url| format!("fetch('{url}')\n")).concat();
    let app = tree(&format!("//- routes/web.php\n<?php\n{routes}//- a.js\n{calls}"));
    let report = assay(&app, "calls").exits(0).stdout;
    assert_eq!(report.matches("GET /api/area1500/orders/{id}").count(), 4, "{report}");
}
