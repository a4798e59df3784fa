//! Where a request ends up: by the URL standard, through proxies, and with no guess deciding.

use super::check;

#[test]
fn a_name_never_makes_a_call_unserved_nor_excuses_one() {
    check(
        "const api = axios.create({ baseURL: '/api' })
        fetch(`${window.database}/gone`) //> GET /gone (unknown-base)
        fetch(`${window.table}/gone`) //> GET /gone (unknown-base)
        api.get(`${window.database}/lost/now`) //> GET /lost/now (unknown-base)
        api.get(`${window.table}/lost/now`) //> GET /api/{}/lost/now (doubtful)
        fetch('/api/gone' + window.query) //> GET /api/gone (no-such-path)
        fetch('/api/gone' + window.more) //> GET /api/gone{} (no-such-path)
        fetch('/api/user' + window.query) //> GET /api/user (doubtful)
        fetch('/api/user' + window.more) //> GET /api/user{} (runtime-part)
        fetch('/' + Settings.path + '/api/gone') //> GET /api/gone (no-such-path)
        fetch('/' + Settings.folder + '/api/users') //> GET /{}/api/users (unknown-base)
        fetch('/build/status') //> GET /build/status (no-such-path)
        fetch('/logo.png') //> GET /logo.png (no-such-path)",
    );
}

#[test]
fn a_file_is_static_if_it_is_there_and_may_be_if_git_ignores_its_place() {
    check(
        "//- web/main.js
        fetch('/texts/en.json') //> GET /texts/en.json (static-file)
        fetch(`/texts/${locale}.json`) //> GET /texts/{}.json (static-file)
        fetch('/texts/de.json') //> GET /texts/de.json (no-such-path)
        fetch('/build/app.js') //> GET /build/app.js (built-file)
        fetch('/build/status') //> GET /build/status (no-such-path)
//- web/package.json
        {}
//- web/public/texts/en.json
//- .gitignore
/public/build",
    );
}

#[test]
fn the_pages_own_origin_is_known_and_a_local_host_is_not() {
    check(
        "fetch(location.origin + '/api/gone') //> GET /api/gone (no-such-path)
        fetch(`${location.protocol}//${window.location.host}/api/gone`) //> GET /api/gone (no-such-path)
        fetch('http://localhost:9200/_search') //> GET /_search (doubtful)
        fetch('http://localhost:8000/api/users') //> GET /api/users
        fetch('http://me:secret@LOCALHOST:8000/api/gone') //> GET /api/gone (no-such-path)",
    );
}

#[test]
fn urls_resolve_by_the_standard() {
    check(
        r"const api = axios.create({ baseURL: '/api' })
        api.post('../login') //> POST /login
        api.get('users/./me') //> GET /api/users/me
        fetch('/api/%75sers') //> GET /api/%75sers
        fetch(' /api\\us\ners#top ') //> GET /api/users
        fetch('/api//users') //> GET /api//users (no-such-path)
        fetch('/api/users&page=2') //> GET /api/users&page=2 (no-such-path)
        fetch(route('reports', { year, page: 1 }) + '&all=1') //> GET /reports/{}
        fetch(window.next + '&page=2') //> GET ? (unknown-url)",
    );
}

#[test]
fn the_proxies_of_dev_servers_apply_to_their_own_app() {
    check(
        r"//- vite/vite.config.js
        export default { server: { proxy: {
          '/old': { target: process.env.API, rewrite: path => path.replace(/^\/old\/v1/, '/api') },
          '^/(users|posts)': 'http://localhost:8000/api',
          '/maps': 'https://maps.example.com',
          '/vague': { target: 'http://localhost:8000', rewrite: path => tidy(path) },
        } } }
//- vite/a.js
        fetch('/old/v1/users') //> GET /old/v1/users
        fetch('/old/v1/gone') //> GET /old/v1/gone (no-such-path)
        fetch('/posts/1') //> GET /posts/1
        fetch('/maps/tiles') //> GET /maps/tiles (other-host)
        fetch('/vague/users') //> GET /vague/users (doubtful)
//- cli/vue.config.js
        module.exports = { devServer: { proxy: { '/dev': { target: 'http://app', pathRewrite: { '^/dev': '/api' } } } } }
//- cli/a.js
        fetch('/dev/users') //> GET /dev/users
        fetch('/old/v1/users') //> GET /old/v1/users (no-such-path)
//- nuxt/nuxt.config.ts
        export default defineNuxtConfig({
          routeRules: { '/v/**': { proxy: `${process.env.API}/api/**` } },
          nitro: { devProxy: { '/w': { target: 'http://localhost:8000/api' } } },
        })
//- nuxt/a.js
        fetch('/v/users/me') //> GET /v/users/me
        fetch('/w/users') //> GET /w/users
//- next/next.config.js
        module.exports = { async rewrites() { return [{ source: '/b/:rest*', destination: 'http://localhost:8000/api/:rest*' }] } }
//- next/a.js
        fetch('/b/users/me') //> GET /b/users/me
//- ng/package.json
        {}
//- ng/proxy.conf.json
        { '/n/**': { 'target': 'http://localhost:8000', 'pathRewrite': { '^/n': '/api' } } }
//- ng/a.js
        fetch('/n/users') //> GET /n/users",
    );
}

#[test]
fn a_frontends_own_server_comes_before_the_backend() {
    check(
        "//- web/nuxt.config.ts
        export default defineNuxtConfig({})
//- web/server/api/session.get.ts
//- web/app/a.ts
        $fetch('/api/session') //> GET /api/session
        $fetch('/api/session', { method: 'POST' }) //> POST /api/session (wrong-verb)
        $fetch('/api/users') //> GET /api/users
//- resources/a.ts
        fetch('/api/session') //> GET /api/session (no-such-path)",
    );
}

#[test]
fn the_configuration_gives_bases_and_what_is_served_elsewhere() {
    check(
        r#"fetch(window.App.root + '/users') //> GET /api/users
        fetch(apiUrl('posts')) //> GET /api/posts
        fetch(apiUrl('/gone')) //> GET /api/gone (no-such-path)
        fetch('/ws/rooms/1') //> GET /ws/rooms/1 (listed)
        fetch('/wsx') //> GET /wsx (no-such-path)
        fetch(route('shop.cart')) //> GET ? (listed)
//- .assay/http.jsonc
        { "bases": { "window.App.root": "/api", "apiUrl": "/api/" }, "elsewhere": ["/ws/**", "shop.*"] }"#,
    );
}

#[test]
fn a_missing_name_fails_whatever_is_given_its_url() {
    check(
        r#"//- page.blade.php
        <i data-url="{{ route('gone') }}"> <!-- //> UNKNOWN ? (no-such-name) -->"#,
    );
}

#[test]
fn a_known_base_says_nothing_of_a_further_unknown_part() {
    check(
        "const root = import.meta.env.VITE_API
        fetch(`${root}/users`) //> GET /api/users
        fetch(`${root}/users/me`) //> GET /api/users/me
        fetch(`${root}/posts`) //> GET /api/posts
        fetch(`${root}/gone`) //> GET /api/gone (no-such-path)
        fetch(`${root}${window.resource}/gone`) //> GET /gone (unknown-base)",
    );
}
