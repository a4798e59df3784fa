//! Each case is a frontend in which a comment `//> METHOD /url` marks each call on its line.
//!
//! Several are joined by `, `. An outcome other than served follows in brackets.

use itertools::Itertools;

use super::Outcome;
use crate::extract::{Options, Project, workspace::Workspace};

const BACKEND: &str = r#"
//- composer.json
{ "require": { "laravel/framework": "^11", "laravel/sanctum": "^4" } }
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))
    ->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php
Route::get('users/me', 'A@me');
Route::apiResource('users', 'A');
Route::apiResource('posts', 'B');
Route::post('users/{user}/ban', 'A@ban');
Route::post('users/{user}/unban', 'A@unban');
//- routes/web.php
<?php
Route::post('login', 'C@login')->name('login');
Route::get('reports/{year?}', 'C@reports')->name('reports');
//- public/data/zones.json
[]
"#;

/// Returns the diagnostics.
#[track_caller]
fn check(frontend: &str) -> Vec<String> {
    let first = if frontend.starts_with("//- ") { "" } else { "//- main.ts\n" };
    let workspace = Workspace::from_text(&format!("{first}{frontend}\n{BACKEND}"));
    let mut expected = Vec::new();
    for file in workspace.files() {
        for (line, text) in (1..).zip(workspace.read(file).unwrap().lines()) {
            let marks =
                text.split("//> ").skip(1).flat_map(|it| it.trim_end_matches(" -->").split(", "));
            expected.extend(marks.map(|mark| format!("{}:{line} {mark}", workspace.path(file))));
        }
    }
    let (_, calls) = Project::new(workspace, Options::default()).unwrap().calls().unwrap();
    let found = calls.rows.iter().map(|super::Row { call, outcome, .. }| {
        let reason = match outcome {
            Outcome::Served => String::new(),
            other => format!(" ({})", <&str>::from(other)),
        };
        format!(
            "{}:{} {} {}{reason}",
            call.file,
            call.line,
            call.method,
            call.url.as_deref().unwrap_or("?")
        )
    });
    let (found, expected) = (found.sorted().join("\n"), expected.iter().sorted().join("\n"));
    assert!(found == expected, "found:\n{found}\nexpected:\n{expected}");
    calls.diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn a_resource_class_is_reported_where_it_is_used() {
    check(
        "import axios from 'axios'
        const service = axios.create({ baseURL: '/api' })
        const request = config => service(config)
        class Resource {
          constructor(uri) { this.uri = uri }
          list(params) { return request({ url: '/' + this.uri, method: 'get', params }) }
          destroy(id) { return request({ url: `/${this.uri}/${id}`, method: 'delete' }) }
        }
        class Users extends Resource {
          constructor() { super('users') }
          ban(id) { return request({ url: `/${this.uri}/${id}/ban`, method: 'post' }) } //> POST /api/users/{}/ban
        }
        const users = new Users(), posts = new Resource('posts')
        export const a = () => users.list() //> GET /api/users
        export const b = id => posts.destroy(id) //> DELETE /api/posts/{}
        export const c = id => users.ban(id)",
    );
}

#[test]
fn a_subclass_may_name_its_resource_in_a_getter_or_field() {
    check(
        "abstract class Api {
          protected path = ''
          get url() { return `/api/${this.path}` }
          all() { return window.axios.get(this.url) }
          one(id) { return window.axios.get(`${this.url}/${id}`) }
        }
        class Posts extends Api { protected path = 'posts' }
        class Users extends Api { get url() { return '/api/users' } }
        export const a = () => new Posts().all() //> GET /api/posts
        export const b = id => new Users().one(id) //> GET /api/users/{}",
    );
}

#[test]
fn an_injected_client_keeps_the_site_in_the_service() {
    check(
        "import axios from 'axios'
        class Users {
          constructor(private http) {}
          list() { return this.http.get('users') } //> GET /api/users
          unused() { return this.http.get('users/me') } //> GET /api/users/me
        }
        const repository = client => name => ({ index: () => client.get(name) })
        const api = axios.create({ baseURL: '/api/' })
        const users = new Users(api), posts = repository(api)('posts')
        export const a = () => users.list()
        export const b = () => posts.index() //> GET /api/posts",
    );
}

#[test]
fn a_parameter_is_not_a_path() {
    check(
        "const show = id => fetch(`/api/users/${id}`) //> GET /api/users/{}
        const act = (id, action) => fetch(`/api/users/${id}/${action}`, { method: 'POST' }) //> POST /api/users/{}/ban, POST /api/users/{}/unban
        const api = (path, options = {}) => new Promise(done => fetch(`/api/${path}`, { ...options }).then(done))
        export function all(id) {
          show('7'); act(id, 'ban'); act(id, 'unban')
          api('users') //> GET /api/users
          api(`posts/${id}`, { method: 'PUT' }) //> PUT /api/posts/{}
          api(id.next) //> GET ? (unknown-url)
        }",
    );
}

#[test]
fn a_url_stays_with_its_method() {
    check(
        "export function save(post) {
          const url = post.id ? `/api/posts/${post.id}` : '/api/posts'
          let method = 'post'
          if (post.id) method = 'put'
          axios[method](url) //> POST /api/posts, PUT /api/posts/{}
          const body = new FormData()
          if (post.id) body.append('_method', 'PUT')
          axios.post(url, body) //> POST /api/posts, POST /api/posts/{}
        }",
    );
}

#[test]
fn verbs_may_be_made_in_a_loop_or_by_a_proxy() {
    check(
        "const http = {}
        ;['get', 'post'].forEach(method => { http[method] = url => $.ajax({ url, type: method }) })
        const magic = new Proxy({}, { get: (_, verb) => path => fetch('/api' + path, { method: verb }) })
        export const a = () => http.post('/login') //> POST /login
        export const b = id => magic.delete('/users/' + id) //> DELETE /api/users/{}",
    );
}

#[test]
fn defaults_and_interceptors_set_the_base_from_anywhere() {
    check(
        "import axios from 'axios'
        const other = axios.create()
        export const a = () => axios.get('users') //> GET /api/users
        export const b = () => other.get('/posts') //> GET /api/posts
        export const init = () => { axios.defaults.baseURL = '/api' }
        other.interceptors.request.use(config => ({ ...config, baseURL: '/api' }))",
    );
}

#[test]
fn components_reach_clients_through_plugins_and_injection() {
    check(
        "//- Page.vue
        <script>
        import paging from './paging'
        export default {
          mixins: [paging], inject: ['rest'],
          data: () => ({ id: null, endpoint: '/posts' }),
          computed: { path() { return `/users/${this.id}` } },
          methods: {
            load() { this.$api.get(this.path) }, //> GET /api/users/{}
            drop() { const self = this; setTimeout(function () { self.rest.delete(self.path) }) }, //> DELETE /api/users/{}
          },
        }
        </script>
//- paging.js
        export default { mounted() { this.$api.get(this.endpoint) } } //> GET /api/posts
//- z-plugin.js
        import axios from 'axios'
        export default { install(app) {
          const api = axios.create({ baseURL: '/api' })
          app.config.globalProperties.$api = api
          app.provide('rest', api)
        } }",
    );
}

#[test]
fn stores_and_hooks_pass_urls_on() {
    check(
        "import { createContext, useContext, useEffect } from 'react'
        import useSWR from 'swr'
        export const Api = createContext(null)
        const useGet = url => { const api = useContext(Api); useEffect(() => { api.get(url) }) }
        export const Page = () => {
          useGet('users') //> GET /api/users
          useSWR('/api/posts', url => fetch(url)) //> GET /api/posts
        }
        export const store = new Vuex.Store({ actions: { send(context, { url }) { return axios.post(url) } } })
        export const go = vm => vm.$store.dispatch('send', { url: '/login' }) //> POST /login
//- App.tsx
        import ky from 'ky'
        import { Api } from './main'
        export const App = () => <Api.Provider value={ky.create({ prefixUrl: '/api' })} />",
    );
}

#[test]
fn inertia_calls_go_by_route_name() {
    check(
        "//- Page.vue
        <template>
          <a @click=\"form.post(route('login'))\" /> <!-- //> POST /login -->
        </template>
        <script setup>
        import { router, useForm } from '@inertiajs/vue3'
        const form = useForm({}), edit = useForm({ _method: 'put' })
        const a = () => router.get(route('reports')) //> GET /reports
        const b = year => router.visit(route('reports', { year })) //> GET /reports/{}
        const c = id => edit.transform(it => it).post(route('posts.update', id)) //> POST /api/posts/{}
        const d = () => form.delete(route('gone')) //> DELETE ? (no-such-name)
        </script>",
    );
}

#[test]
fn queries_and_origins_are_not_part_of_the_path() {
    check(
        "export function all(query, id) {
          fetch('/api/users' + query) //> GET /api/users
          fetch(`${import.meta.env.VITE_HOST}/api/users/?${new URLSearchParams(query)}`) //> GET /api/users
          const url = new URL(`/api/posts/${id}`, location.origin); url.searchParams.set('a', 1)
          fetch(url) //> GET /api/posts/{}
          fetch(new Request(url.toString(), { method: 'DELETE' })) //> DELETE /api/posts/{}
          fetch('http://localhost:8000/api/posts') //> GET /api/posts
        }",
    );
}

#[test]
fn what_no_route_serves_is_told_apart() {
    check(
        "export function all(part, client) {
          axios.get('/api/gone') //> GET /api/gone (no-such-path)
          axios.get('/login') //> GET /login (wrong-verb)
          axios.get('/sanctum/csrf-cookie') //> GET /sanctum/csrf-cookie (package)
          axios.get('/data/zones.json') //> GET /data/zones.json (static-file)
          axios.get('https://example.com/api/users') //> GET /api/users (other-host)
          axios.post(`/api/users/1/${part}`) //> POST /api/users/1/{} (runtime-part)
          axios.get(process.env.API + '/users') //> GET /users (unknown-base)
          axios({ url: '/login', method: part }) //> UNKNOWN /login (unknown-method)
          client.get('/api/users') //> GET /api/users (unknown-client)
        }
        export const put = url => axios.put(url) //> PUT ? (unused-wrapper)",
    );
}

#[test]
fn look_alikes_tests_and_libraries_are_no_calls() {
    check(
        "const fetch = key => key, shelf = { get(key) {} }
        export const all = () => [fetch('/api/users'), shelf.get('/api/users'), new Map().get('/api/users'), $('a').get(0)]
//- main.spec.ts
        axios.get('/api/users')
//- public/js/picker.js
        (function (make) { typeof define === 'function' && define.amd ? define(make) : make() })(function () { $.get('/x') })",
    );
}

#[test]
fn plain_scripts_share_their_functions() {
    check(
        "//- public/js/a.js
        jQuery(function ($) { $('a').click(function () { send('POST', '/login') }) }) //> POST /login
//- public/js/b.js
        function send(method, url) { var xhr = new XMLHttpRequest(); xhr.open(method, url) }",
    );
}

#[test]
fn a_row_of_an_endpoint_table_keeps_its_cells_together() {
    check(
        "const table = { list: ['get', '/api/posts'], drop: ['delete', '/api/posts/:id'] }
        function call(name, id) { const [verb, path] = table[name]; return axios[verb](path.replace(':id', id)) }
        export const a = () => call('list') //> GET /api/posts
        const verbs = { add: 'post', me: 'get' }, paths = { me: '/api/users/me', add: '/login' }
        export const b = it => axios[verbs[it.kind]](paths[it.kind]) //> GET /api/users/me, POST /login",
    );
}

#[test]
fn each_store_of_a_factory_has_its_own_state() {
    check(
        "import { defineStore } from 'pinia'
        const crud = name => defineStore(name, {
          state: () => ({ url: `/api/${name}` }),
          actions: { load() { return axios.get(this.url) } },
        })
        const usePosts = crud('posts'), useUsers = crud('users')
        export const a = () => usePosts().load() //> GET /api/posts
        export const b = () => useUsers().load() //> GET /api/users",
    );
}

#[test]
fn a_global_of_the_app_is_not_taken_for_axios() {
    check(
        "window.$http = { get: path => fetch('/api' + path) }
        let id = ''
        export const pick = row => { id = row.id }
        export const a = () => window.$http.get(`/users/${id}`) //> GET /api/users/{}",
    );
}

#[test]
fn an_origin_that_is_added_twice_is_one_origin() {
    check(
        "const base = document.querySelector('meta[name=base-url]').content
        const absolute = path => { const baseUrl = base; return `${baseUrl}/${path[0] === '/' ? path.slice(1) : path}` }
        const post = url => fetch(url.startsWith('http') ? url : absolute(url), { method: 'POST' })
        export const a = () => post(absolute('/login')) //> POST /login
        export const b = page => post(`?page=${page}`) //> POST ? (unknown-url)",
    );
}

#[test]
fn the_configuration_names_outside_clients() {
    check(
        "import { useApi } from '@acme/http'
        export const a = () => useApi().get('users') //> GET /api/users
        export const b = () => window.Desk.http.post('/login') //> POST /login
        export const c = () => fetch('https://app.example.com/api/posts') //> GET /api/posts
//- .assay/http.jsonc
        { \"clients\": [{ \"from\": \"@acme/http\", \"name\": \"useApi\", \"base\": \"/api\" }, { \"name\": \"Desk.http\" }],
          \"hosts\": [\"app.example.com\"] }",
    );
}

mod bases;
mod clients;
mod destinations;
mod libraries;
mod pages;
mod state;
mod values;
mod vue;
