//! What comes before a path.

use super::check;

#[test]
fn each_entry_point_has_its_own_default_base() {
    check(
        "//- admin.js
window.axios = require('axios')
axios.defaults.baseURL = '/api'
require('./Admin.vue')
//- Admin.vue
<script>export default { mounted() {
  axios.get('/users') //> GET /api/users
  axios.post('/api/users') //> POST /api/api/users (no-such-path)
} }</script>
//- site.js
window.axios = require('axios')
require('./Site.vue')
//- Site.vue
<script>export default { mounted() { axios.get('/api/posts') } } //> GET /api/posts
</script>",
    );
}

#[test]
fn each_entry_point_has_its_own_client() {
    check(
        "//- posts.js
import './Post.vue'
Vue.prototype.$http = axios.create({ baseURL: '/api/posts' })
//- Post.vue
<script>export default { mounted() { this.$http.get(`/${this.id}`) } } //> GET /api/posts/{}
</script>
//- users.js
import './User.vue'
Vue.prototype.$http = axios.create({ baseURL: '/api/users' })
//- User.vue
<script>export default { mounted() { this.$http.get(`/${this.id}`) } } //> GET /api/users/{}
</script>",
    );
}

#[test]
fn three_calls_show_what_a_base_is() {
    check(
        "const api = axios.create({ baseURL: import.meta.env.VITE_API })
        api.get('/users') //> GET /api/users
        api.get('/posts') //> GET /api/posts
        api.put(`/posts/${id}`) //> PUT /api/posts/{}
        api.get('/gone') //> GET /api/gone (no-such-path)
        fetch(`${process.env.OTHER}/users`) //> GET /users (unknown-base)
        fetch(`${process.env.OTHER}/posts`) //> GET /posts (unknown-base)",
    );
}

#[test]
fn a_known_base_outranks_a_blank_or_unknown_one() {
    check(
        "let base = ''
        switch (process.env.NODE_ENV) { case 'development': base = 'http://localhost/api' }
        fetch(base + '/users') //> GET /api/users
        fetch((window.API || '/api') + '/posts') //> GET /api/posts
        axios.create({ baseURL: '/' + Settings.path }).get('/api/users') //> GET /api/users",
    );
}

#[test]
fn the_root_of_vue_resource_is_for_relative_urls() {
    check(
        "import Vue from 'vue'
        import 'vue-resource'
        Vue.http.options.root = '/api'
        Vue.http.get('users') //> GET /api/users
        new Vue({ mounted() { this.$http.post('/login') } }) //> POST /login",
    );
}

#[test]
fn a_helper_tidies_each_path_by_itself() {
    check(
        "const under = path => `/api/${path[0] === '/' ? path.slice(1) : path}`
        export const load = all => fetch(under(all ? '/users' : 'posts')) //> GET /api/users, GET /api/posts",
    );
}

#[test]
fn a_base_may_name_the_resource() {
    check(
        "const posts = axios.create({ baseURL: '/api/posts' })
        export const list = () => posts.get() //> GET /api/posts
        export const save = id => posts.put(id) //> PUT /api/posts/{}",
    );
}

#[test]
fn a_later_default_replaces_the_one_that_a_client_was_made_with() {
    check(
        "const http = axios.create({ baseURL: '/' })
        http.defaults.baseURL = '/api'
        http.get('/users') //> GET /api/users
        http.post('/login', {}, { baseURL: '' }) //> POST /login
        $.ajaxSetup({ type: 'POST' })
        export const a = () => $.ajax({ url: '/login' }) //> POST /login",
    );
}

#[test]
fn an_interceptor_may_leave_the_url_to_a_helper() {
    check(
        "const http = axios.create(), prefix = config => { config.url = '/api' + config.url }
        http.interceptors.request.use(config => { prefix(config); return config })
        http.get('/users') //> GET /api/users",
    );
}
