//! What the recorded fixtures of the Python frameworks cannot show: the language itself, doubts,
//! ways to start, and dispatch.

mod support;

use assay::extract::{
    Options, Project,
    routes::{Dispatch, Request, RouteTable},
    workspace::Workspace,
};
use itertools::Itertools;
use support::{assay, tree};

fn table(files: &str, options: Options) -> RouteTable {
    Project::new(Workspace::from_text(files), options).unwrap().routes()
}

/// The routes as `METHOD uri`, with any status but `live`, and then the places of the diagnostics.
fn rows(table: &RouteTable) -> Vec<String> {
    let routes =
        table.facts().into_iter().map(|it| format!("{} {} {}", it.method, it.uri, it.status));
    let notes =
        table.diagnostics.iter().map(|it| format!("? {}:{}", it.file, it.line.unwrap_or_default()));
    routes.map(|row| row.trim_end_matches(" live").to_owned()).chain(notes).collect()
}

#[track_caller]
fn check(files: &str, expected: &[&str]) {
    assert_eq!(rows(&table(files, Options::default())), expected);
}

/// The text that `code` leaves in `x`, which is what Python prints for it.
#[track_caller]
fn value(code: &str, expected: &str) {
    let app = "from flask import Flask\nFlask(__name__).add_url_rule('/' + x, 'x', lambda: 0)";
    check(&format!("//- app.py\n{code}\n{app}\n"), &[&format!("GET {expected}")]);
}

#[test]
fn text_and_containers() {
    value("x = '{0}-{b}-{{}}'.format('a', b=2).replace('{}', '%s%d' % ('c', 4))", "a-2-c4");
    value("x = '-'.join(sorted(w.upper() for w in 'b a c'.split() if w != 'c'))", "A-B");
    value("a, *b, c = 'w/x/y/z'.split('/')\nx = c + b[-1] + a[:1] + '/p/'.strip('/')", "zywp");
    value(
        "d = {**{'a': 1}, 'b': 2, 3: 'c'}\ndel d['a']\nx = ''.join(f'{k}{v}' for k, v in d.items())",
        "b23c",
    );
    value(
        "t = ('a',)\nu = t\nu += ('b',)\nl = ['c']\nm = l\nm += 'd'\nx = ''.join([*t, *l])",
        "acd",
    );
    value("x = ''.join(f'{i}{a}{b}' for i, (a, b) in enumerate(zip('ab', 'cd'), 1))", "1ac2bd");
    value("x = ([] and 'a') or ({} or 'b')", "b");
}

#[test]
fn functions_and_scopes() {
    value(
        "def f(a, b='b', *c, d, **e): return a + b + ''.join(c) + d + e['z']\nx = f('a', d='d', z='z') + f(*'123', **{'d': '4', 'z': '5'})",
        "abdz12345",
    );
    value(
        "x = 'a'\ndef f():\n  y = 'b'\n  def g():\n    nonlocal y\n    global x\n    y += 'c'\n    x += y\n  g()\nf()",
        "abc",
    );
    value("def g():\n  yield 'a'\n  yield from 'bc'\nx = ''.join(g())", "abc");
    value("from functools import partial\nx = partial(lambda a, b: a + b, b='b')('a')", "ab");
    value("try:\n  x = {}['k']\n  x = 'a'\nexcept KeyError:\n  x = 'b'\nelse:\n  x = 'c'", "b");
    value("match 'b':\n  case 'a': x = 'one'\n  case 'b': x = 'two'\n  case _: x = 'more'", "two");
}

#[test]
fn classes() {
    let diamond = "class A:\n  def f(self): return 'a'\nclass B(A):\n  def f(self): return 'b' + super().f()\nclass C(A):\n  def f(self): return 'c' + super().f()\nclass D(B, C): pass";
    value(&format!("{diamond}\nx = D().f()"), "bca");
    value(
        "p = 'a'\nclass A:\n  p = p + 'b'\n  @classmethod\n  def c(cls): return cls.__name__\n  @property\n  def q(self): return self.p\nclass B(A): pass\nx = B().q + B.c()",
        "abB",
    );
    value(
        "seen = []\nclass A:\n  def __init_subclass__(cls, tag): seen.append(tag)\nclass B(A, tag='b'): pass\nx = seen[0]",
        "b",
    );
    value(
        "class A:\n  def __getattr__(self, name): return name\nx = A().b + getattr(A, 'c', 'd')",
        "bd",
    );
    value(
        "from typing import NamedTuple\nclass P(NamedTuple):\n  a: str\n  b: str = 'b'\na, b = P('a')._replace(a='c')\nx = a + b",
        "cb",
    );
}

#[test]
fn a_setting_has_its_default_and_a_test_on_it_runs_both_ways() {
    let files = "//- app.py
import os
from fastapi import APIRouter, FastAPI
app, router = FastAPI(), APIRouter()
router.get('/a')(lambda: 0)
prefix = os.getenv('PREFIX', '')
if prefix:
    app.include_router(router, prefix=prefix)
else:
    app.include_router(router)
name = 'b' if os.getenv('MODE', 'plain') == 'plain' else 'c'
app.get('/' + name)(lambda: 0)
if not os.getenv('SECRET'):
    raise SystemExit
app.get(os.environ['LAST'])(lambda: 0)
";
    check(files, &["GET a conditional", "GET b", "GET {?}", "? app.py:7", "? app.py:14"]);
    let env = [("PREFIX", "/p"), ("MODE", "x"), ("LAST", "/z")]
        .map(|(key, value)| (key.into(), value.into()));
    let given = table(files, Options { env: env.into(), ..Options::default() });
    assert_eq!(rows(&given), ["GET c", "GET p/a", "GET z", "? app.py:9"]);
}

#[test]
fn what_is_not_known_is_reported() {
    check(
        "//- app.py
import flask_admin, loader, requests
from flask import Flask
app = Flask(__name__)
app.add_url_rule('/a/' + loader.name(), 'a', lambda: 0)
app.register_blueprint(loader.blueprint())
@flask_admin.expose('/b')
def b(): requests.get('/look-alike')
def unused(other):
    @other.route('/c')
    def c(): ...
",
        &["GET a/{?}", "? app.py:4", "? app.py:5", "? app.py:6", "? app.py:9"],
    );
    check(
        "//- settings.py
ROOT_URLCONF = 'urls'
//- urls.py
from django.urls import include, path
from shop import views, Base
class Cart(views.CartView):
    def post(self): ...
urlpatterns = [
    path('a/', include('shop.urls')),
    path('b/', views.pay),
    path('c/', Cart.as_view()),
]
def unused():
    return [path('d/', unused)]
",
        &["POST c/", "? urls.py:6", "? urls.py:7", "? urls.py:8", "? urls.py:11"],
    );
}

#[test]
fn an_app_is_started_through_its_callers() {
    check(
        "//- serve.py
from shop import main
if __name__ == '__main__':
    main()
//- shop/__init__.py
def main():
    from .web import configure
    from . import extra
    configure({'prefix': '/shop'})
//- shop/web.py
from flask import Flask
app = Flask(__name__)
def configure(options):
    @app.route(options['prefix'] + '/a')
    def a(): ...
def never():
    @app.route('/dead')
    def dead(): ...
//- shop/extra.py
from .web import app
@app.route('/b')
def b(): ...
",
        &["GET b", "GET dead unreachable", "GET shop/a"],
    );
    check(
        "//- server.py
from fastapi import FastAPI
class Server:
    def __init__(self, port):
        self.app = FastAPI()
        self.app.add_api_route('/a', self.a)
    def a(self): ...
",
        &["GET a"],
    );
}

#[test]
fn a_module_that_is_only_imported_still_registers() {
    check(
        "//- app.py
from flask import Flask
from pages import unused
app = Flask(__name__)
from registry import rules
from helpers import mount
mount(app)
//- registry.py
rules = []
def page(rule):
    return lambda view: rules.append((rule, view))
//- pages.py
from registry import page
unused = 0
@page('/a')
def a(): ...
//- helpers.py
from registry import rules
def mount(app):
    for rule, view in rules:
        app.add_url_rule(rule, view_func=view)
",
        &["GET a"],
    );
}

#[test]
fn hooks_paths_and_mounts_across_frameworks() {
    check(
        "//- app.py
import pluggy
from fastapi import FastAPI
from fastapi.middleware.wsgi import WSGIMiddleware
from flask import Flask
old, app = Flask(__name__), FastAPI()
@pluggy.HookimplMarker('shop')
def load_routes(app):
    app.route('/a/<int:id>')(lambda id: 0)
pluggy.PluginManager('shop').hook.load_routes(app=old)
app.mount('/old', WSGIMiddleware(old))
",
        &["GET old/a/{id}"],
    );
    check("//- site/settings.py
import os, sys
sys.path.insert(0, os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), 'apps'))
ROOT_URLCONF = 'root'
//- root.py
from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path
urlpatterns = i18n_patterns(path('a/', include('cart.urls')))
//- apps/__init__.py
//- apps/cart/__init__.py
//- apps/cart/urls.py
from django.conf.urls import url
urlpatterns = [url(r'^(?:(?P<id>\\d+)/)?b\\.txt$', lambda request: 0)]
", &["ANY {language}/a/{id}/b.txt"]);
}

#[test]
fn two_apps_in_one_folder_do_not_override_each_other() {
    check(
        "//- one.py
from flask import Flask
Flask(__name__).route('/health')(lambda: 1)
//- two.py
from flask import Flask
Flask(__name__).route('/health')(lambda: 2)
",
        &["GET health", "GET health"],
    );
}

#[test]
fn code_that_never_ends_is_left() {
    check(
        "//- app.py
from flask import Flask
from other import a
def f(x): return f([x, x])
while True: f(a)
Flask(__name__).route('/a')(f)
//- other.py
from app import a
",
        &["GET a"],
    );
}

/// The line of the route that each `METHOD path` reaches, or 0.
fn lines(files: &str, requests: &str) -> Vec<u32> {
    let table = table(files, Options::default());
    let line = |(method, path)| match table.backends[0].dispatch(Request::new(method, path)) {
        Dispatch::Served(route) => route.location.line,
        _ => 0,
    };
    requests.split(' ').tuples().map(line).collect()
}

#[test]
fn each_framework_dispatches_by_its_own_rules() {
    let django = "//- urls.py
from django.urls import path, re_path
from django.views.generic import TemplateView
ROOT_URLCONF = 'urls'
urlpatterns = [
    path('a/<int:id>/', TemplateView.as_view()),
    path('a/<slug:name>/', lambda request: 0),
    re_path('^open', lambda request: 0),
]";
    let requests = "GET /a/1/ POST /a/1/ POST /a/x/ GET /a/x POST /a/x GET /opened";
    assert_eq!(lines(django, requests), [5, 0, 6, 6, 0, 7]);
    let flask = "//- app.py
from flask import Flask
app = Flask(__name__)
app.get('/a/<name>')(lambda name: 0)
app.get('/a/new')(lambda: 1)
app.post('/b/')(lambda: 2)
app.get('/c/', strict_slashes=False)(lambda: 3)";
    let requests = "GET /a/new HEAD /a/x GET /a/x/ POST /b GET /c";
    assert_eq!(lines(flask, requests), [4, 3, 0, 5, 6]);
    let fastapi = "//- app.py
from fastapi import FastAPI
app = FastAPI()
app.get('/a/{name}')(lambda name: 0)
app.get('/a/new')(lambda: 1)
app.post('/a/{id:int}')(lambda id: 2)";
    let requests = "GET /a/new HEAD /a/x GET /a/x/ POST /a/1 POST /a/x";
    assert_eq!(lines(fastapi, requests), [3, 0, 3, 5, 0]);
    let strict = fastapi.replace("FastAPI()", "FastAPI(redirect_slashes=False)");
    assert_eq!(lines(&strict, "GET /a/x/"), [0]);
}

#[test]
fn a_change_to_a_handler_reaches_the_calls_of_an_injected_client() {
    let root = tree(
        "//- app.py
from fastapi import FastAPI
app = FastAPI()
@app.get('/api/books')
def books(): ...
//- web/api.js
const settings = { prefix: '' }
export function neverUsed(prefix) { settings.prefix = prefix }
export class Api {
  constructor(http) { this.http = http }
  list() { return this.http.get(new URL(settings.prefix + '/api/books', 'http://a.test').pathname) }
}
//- web/use.js
import axios from 'axios'
import { Api } from './api'
const client = () => ({ get: url => axios.get(url) })
export function useApi() { return new Api(client()) }
",
    );
    let impact = assay(&root, "impact books").exits(0).stdout;
    assert!(impact.contains("api/books") && impact.contains("web/api.js"), "{impact}");
}
