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
