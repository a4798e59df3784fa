//! URLs and methods that are kept in state, or built step by step.

use super::check;

#[test]
fn a_vuex_store_may_hold_a_path() {
    check(
        "//- store.js
export default new Vuex.Store({
  state: { api: '/api', next: '/api/users' },
  getters: { users: state => state.api + '/users' },
  mutations: { turn(state, url) { state.next = url } },
  actions: {
    list: ({ getters }) => axios.get(getters.users), //> GET /api/users
    more: ({ state }) => axios.get(state.next), //> GET ? (unknown-url)
  },
})
//- Page.vue
<script>
import { mapGetters, mapState } from 'vuex'
export default {
  computed: { ...mapGetters(['users']), ...mapState({ base: state => state.api }) },
  mounted() {
    axios.post(this.users) //> POST /api/users
    axios.post(this.base + '/posts') //> POST /api/posts
    axios.get(this.$store.state.api + '/posts') //> GET /api/posts
  },
}
</script>",
    );
}

#[test]
fn a_method_and_a_url_that_are_set_apart_are_matched_by_the_routes() {
    check(
        "export default {
          data: () => ({ method: 'post', url: '/api/posts' }),
          methods: {
            edit(post) { this.method = 'put'; this.url = `/api/posts/${post.id}` },
            save() { axios[this.method](this.url) }, //> POST /api/posts, PUT /api/posts/{}
            address: id => '/api/users' + (id ? `/${id}` : ''),
            remove(user) { axios.delete(this.address(user.id)) }, //> DELETE /api/users/{}
          },
        }",
    );
}

#[test]
fn a_blank_id_is_a_placeholder() {
    check(
        "class Form { constructor(fields) { Object.assign(this, fields) } }
        const form = new Form({ id: '' })
        export const save = () => axios.put('/api/users/' + form.id) //> PUT /api/users/{}",
    );
}

#[test]
fn a_method_may_be_spoofed_in_a_body_that_is_not_known() {
    check(
        "export function save(id, form, other) {
          form.append('_method', 'PUT')
          axios.post(`/api/users/${id}`, form) //> POST /api/users/{}
          axios.post(`/api/users/${id}`, other) //> POST /api/users/{} (wrong-verb)
          axios.post(`/api/users/${id}`, encode({ _method: 'PUT' })) //> POST /api/users/{}
        }",
    );
}

#[test]
fn many_optional_parameters_leave_the_path_known() {
    check(
        "export function list({ a, b, c, d, e, f }) {
          let url = '/api/users?page=1'
          if (a) url += '&a'; if (b) url += '&b'; if (c) url += '&c'
          if (d) url += '&d'; if (e) url += '&e'; if (f) url += '&f'
          return fetch(url) //> GET /api/users
        }",
    );
}

#[test]
fn a_mixin_reads_the_resource_of_its_component() {
    check(
        "//- listing.js
export default { methods: { load() { axios.get(`/api/${this.resource}`) } } } //> GET /api/posts
//- Posts.vue
<script>
import listing from './listing'
export default {
  mixins: [listing],
  data: () => ({ resource: 'posts' }),
  beforeRouteEnter(to, from, next) { next(vm => vm.send('/api/users')) }, //> POST /api/users
  methods: { send(url) { axios.post(url) } },
}
</script>",
    );
}

#[test]
fn two_rows_that_cover_each_other_leave_one() {
    check(
        "function mark(page, part) { axios.post('/gone/' + page + '/' + part) } //> POST /gone/{}/{} (no-such-path)
        export const start = page => mark(page, '')",
    );
}

#[test]
fn an_action_sees_its_store_and_a_query_that_a_loop_builds() {
    check(
        "function tail(fields) {
          let text = ''
          for (const key in fields) text += key + '=' + fields[key]
          if (text) text = '?' + text
          return text
        }
        const state = { url: '/api/posts' }
        const actions = {
          list: (context, fields) => axios.get(context.state.url + tail(fields)), //> GET /api/posts
          save(context) {
            let send = axios.post, url = '/api/users'
            if (this.state.user.id) { send = axios.put; url += `/${this.state.user.id}` }
            send(url) //> POST /api/users, PUT /api/users/{}
          },
        }
        export default { namespaced: true, state, actions }",
    );
}

#[test]
fn a_test_of_a_chosen_value_rules_its_choice_out() {
    check(
        "export default { props: ['tab'], methods: {
          kind() { switch (this.tab) { case 1: return 'users'; case 2: return 'all'; default: return 'posts' } },
          load() {
            let url = '/api/' + this.kind()
            if (this.kind() === 'all') url = '/reports'
            axios.get(url) //> GET /api/users, GET /api/posts, GET /reports
          },
          save(id) {
            const verb = id ? 'put' : 'post'
            axios[verb](verb !== 'put' ? '/login' : `/api/posts/${id}`) //> POST /login, PUT /api/posts/{}
          },
        } }",
    );
}

#[test]
fn a_path_in_the_state_of_a_hook_is_kept() {
    check(
        "import { useState } from 'react'
        export function Page() {
          const [url] = useState('/api/posts')
          fetch(url) //> GET /api/posts
        }",
    );
}

#[test]
fn a_form_of_the_page_may_spoof_the_method() {
    check(
        "export function save(id, form) {
          $.post(`/api/users/${id}`, $(form).serialize()) //> POST /api/users/{} (unknown-method)
          fetch(`/api/users/${id}`, { method: 'POST', body: new FormData(form) }) //> POST /api/users/{} (unknown-method)
          axios.post(`/api/users/${id}`, new FormData()) //> POST /api/users/{} (wrong-verb)
          axios.post(`/api/users/${id}`, {}, { headers: { 'x-http-method-override': 'PUT' } }) //> POST /api/users/{}
          $.post('/login', $(form).serialize()) //> POST /login
        }",
    );
}

#[test]
fn a_name_that_is_not_declared_may_serve_as_a_local() {
    check(
        "function a(id) { url = '/api/posts/' + id; axios.delete(url) } //> DELETE /api/posts/{}
        function b() { url = '/login'; axios.post(url) } //> POST /login",
    );
}

#[test]
fn a_blank_for_a_missing_record_is_no_call_of_its_own() {
    let diagnostics = check(
        "export default {
          props: ['user'],
          computed: { id() { if (!this.user) return ''; return this.user.id } },
          methods: {
            ban() { axios.post(`/api/users/${this.id}/ban`) }, //> POST /api/users/{}/ban
          },
        }",
    );
    assert!(diagnostics.iter().any(|it| it.contains("POST /api/users//ban")), "{diagnostics:?}");
}
