//! Each client reads its own options, by its own rules.

use super::check;

#[test]
fn options_belong_to_the_client_that_has_them() {
    check(
        "import ky from 'ky'
        import { extend } from 'umi-request'
        export function all() {
          $.post('/login', { prefix: 'Mr', baseURL: '/x', type: 'PUT' }) //> POST /login
          $.ajax({ url: '/login', type: 'PUT', method: 'POST', baseURL: '/x' }) //> POST /login
          axios({ url: '/reports', type: 'post', prefix: '/x' }) //> GET /reports
          fetch('/reports', { type: 'POST', baseURL: '/x' }) //> GET /reports
          new EventSource('/reports', { method: 'POST' }) //> GET /reports
          axios.create({ baseUrl: '/api' }).get('/users') //> GET /users (no-such-path)
          ky.create({ baseURL: '/x', prefixUrl: '/api' }).get('users') //> GET /api/users
          extend({ prefix: '/api/us' }).post('ers', { data: {} }) //> POST /api/users
          $fetch('/api/users', { baseURL: '/api' }) //> GET /api/users
          $fetch('/apiary', { baseURL: '/api' }) //> GET /api/apiary (no-such-path)
          axios.get('/api/users', { baseURL: '/api' }) //> GET /api/api/users (no-such-path)
        }",
    );
}

#[test]
fn mande_takes_its_base_first_and_may_leave_the_url_out() {
    check(
        "import { mande } from 'mande'
        const users = mande('/api/users')
        export function all(id, data) {
          users.get() //> GET /api/users
          users.get({ query: { page: 2 } }) //> GET /api/users
          users.get('me') //> GET /api/users/me
          users.post(data) //> POST /api/users
          users.put(id, data) //> PUT /api/users/{}
          users.post(`/${id}/ban`) //> POST /api/users/{}/ban
        }",
    );
}

#[test]
fn a_verb_is_never_assumed() {
    check(
        "import { toValue } from 'vue'
        import { useFetch } from '@vueuse/core'
        import { useForm } from '@inertiajs/vue3'
        const useApi = url => useFetch(url)
        export function all(options, form, verb, send) {
          fetch('/login', options) //> UNKNOWN /login (unknown-method)
          fetch('/login', { method: 'GET', ...options }) //> GET /login (unknown-method)
          fetch(new Request('/login', { method: 'POST' }), { headers: {} }) //> POST /login
          toValue(useForm({})).post('/login') //> POST /login
          toValue(form).post('/api/users') //> POST /api/users (unknown-client)
          form[verb]('/api/users') //> UNKNOWN /api/users (unknown-client)
          toValue({ url: '/api/users' })
          useApi('/login').post() //> POST /login
          const request = useFetch('/api/posts') //> POST /api/posts
          request.post()
        }",
    );
}

#[test]
fn an_interceptor_tests_the_request_that_it_is_given() {
    check(
        "const http = axios.create(), web = ['/login', '/reports']
        http.interceptors.request.use(config => {
          if (config.isWeb || web.some(it => config.url.includes(it))) return config
          return { ...config, baseURL: '/api' }
        })
        const other = axios.create()
        other.interceptors.request.use(config => { config.url = '/api' + config.url; return config })
        other.interceptors.request.use(config => {
          if (config.method === 'get') config.url = '/users' + config.url
          return config
        })
        export function all(id) {
          http.post('/login') //> POST /login
          http.get(`/users/${id}`) //> GET /api/users/{}
          http.get('/users', { isWeb: true }) //> GET /users (no-such-path)
          other.get('/me') //> GET /api/users/me
          other.post('/posts') //> POST /api/posts
        }",
    );
}

#[test]
fn a_url_object_is_read_as_the_code_leaves_it() {
    check(
        "const ROOT = `${location.origin}/api/`
        const send = (path, init) => fetch(new URL(path, ROOT), init)
        export function all(id) {
          send('users') //> GET /api/users
          send(`./users/${id}/ban`, { method: 'post' }) //> POST /api/users/{}/ban
          send('/users') //> GET /users (no-such-path)
          fetch(new URL('users', `${location.origin}/api`)) //> GET /users (no-such-path)
          const url = new URL('posts?page=1', ROOT)
          if (id) url.pathname += `/${id}`
          fetch(url.href) //> GET /api/posts, GET /api/posts/{}
          const page = new URL(location.href)
          page.pathname = 'reports'
          axios.get(page.pathname === 'x' ? '/x' : page.toString()) //> GET /reports
          fetch(new URL('users', location.href)) //> GET /users (relative-url)
        }",
    );
}
