//! Which values a URL can have, given the tests on the way to it.

use super::check;

#[test]
fn an_early_return_rules_a_value_out() {
    check(
        "function address(kind, paper) {
          if (paper.copies.length === 0) return
          if (paper.copies.length > 0 && kind === 'report') return '/reports'
          return `/api/${kind}`
        }
        export const a = paper => axios.get(address('report', paper)) //> GET /reports
        export const b = paper => axios.get(address('users', paper)) //> GET /api/users
        export function c(x, y) {
          const kind = x ? 'users' : y ? 'all' : x.z ? 'none' : 'posts'
          if (['all', 'none'].includes(kind)) return
          axios.get(`/api/${kind}`) //> GET /api/users, GET /api/posts
        }",
    );
}

#[test]
fn a_test_on_a_path_with_an_id_picks_its_branch() {
    check(
        "const send = path => fetch(path.includes('reports') ? path : '/api' + path)
        export const a = id => send(`/users/${id}`) //> GET /api/users/{}
        export const b = year => send(`/reports/${year}`) //> GET /reports/{}",
    );
}

#[test]
fn what_comes_from_outside_may_be_false() {
    check(
        "import isAdmin from 'is-admin'
        import { can } from 'rights'
        const paths = { a: '/api/users' }
        export function all(key) {
          fetch(isAdmin ? '/api/users' : '/api/posts') //> GET /api/users, GET /api/posts
          fetch(['x'].find(it => can(it)) ? '/api/users' : '/reports') //> GET /api/users, GET /reports
          fetch(paths[key] || '/reports') //> GET /api/users, GET /reports
        }",
    );
}

#[test]
fn an_optional_last_segment_gives_two_urls() {
    check(
        "export function all(id) {
          fetch(`/api/users/${id ?? ''}`) //> GET /api/users, GET /api/users/{}
          fetch(['/api', 'users', id].filter(Boolean).join('/')) //> GET /api/users, GET /api/users/{}
          fetch(['/api/posts', ...(id ? [id] : [])].join('/')) //> GET /api/posts, GET /api/posts/{}
          const parts = ['/api', 'posts']
          if (id) parts.push(id)
          fetch(parts.join('/'), { method: id ? 'PUT' : 'POST' }) //> POST /api/posts, PUT /api/posts/{}
        }
        export const one = (id = '') => fetch(`/api/posts/${id}`) //> GET /api/posts, GET /api/posts/{}",
    );
}

#[test]
fn a_function_made_in_a_loop_keeps_its_round() {
    check(
        "const http = {}
        for (const method of ['post', 'get']) http[method] = url => fetch(url, { method })
        export const a = () => http.post('/login') //> POST /login",
    );
}

#[test]
fn a_set_or_a_map_of_paths_is_known() {
    check(
        "const web = new Set(['/login']), paths = new Map([['a', '/api/users'], ['b', '/api/posts']])
        const send = path => axios.post(web.has(path) ? path : '/api' + path)
        export const a = () => send('/login') //> POST /login
        export const b = id => send(`/users/${id}/ban`) //> POST /api/users/{}/ban
        export const c = key => fetch(paths.get(key)) //> GET /api/users, GET /api/posts
        const clients = new Map()
        function client(name) {
          if (!clients.has(name)) clients.set(name, axios.create({ baseURL: '/api' }))
          return clients.get(name)
        }
        export const d = name => client(name).get('users') //> GET /api/users",
    );
}

#[test]
fn a_first_value_is_no_constant() {
    check(
        "import { reactive } from 'vue'
        import { defineStore } from 'pinia'
        class EditForm { constructor(fields) { Object.assign(this, fields) } }
        const state = reactive({ action: 'none' }), form = new EditForm({ action: 'none' })
        export const a = id => axios.post(`/api/users/${id}/${state.action}`) //> POST /api/users/{}/{} (runtime-part)
        export const b = id => axios.post(`/api/users/${id}/${form.action}`) //> POST /api/users/{}/{} (runtime-part)
        export class Page {
          state = { action: 'none' }
          go(id) { axios.post(`/api/users/${id}/${this.state.action}`) } //> POST /api/users/{}/{} (runtime-part)
        }
        export const useList = defineStore('list', {
          state: () => ({ next: '/none', fixed: '/gone' }),
          actions: {
            more() { fetch(this.next) }, //> GET /none (doubtful)
            all() { fetch(this.fixed) }, //> GET /gone (no-such-path)
          },
        })
//- other.js
        import { useList } from './main'
        export const turn = url => { useList().next = url }",
    );
}

#[test]
fn code_that_seems_never_to_run_fails_no_gate() {
    check(
        "const isOld = false
        export function load() {
          if (isOld) return fetch('/old') //> GET /old (doubtful)
          const ids = []
          $('.row').each(function () { ids.push(this.id) })
          if (ids.length) fetch('/many') //> GET /many (no-such-path)
          try { fetch('/api/users') } catch { fetch('/gone') } //> GET /api/users, GET /gone (no-such-path)
        }",
    );
}
