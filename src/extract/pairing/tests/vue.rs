//! The ways in which Vue apps hand clients and paths about.

use super::check;

#[test]
fn a_component_extends_another_and_reads_its_root() {
    check(
        "//- Base.vue
        <script>export default Vue.extend({ methods: { load() { axios.get(`/api/${this.name}`) } } }) //> GET /api/users
        </script>
//- Users.vue
        <script>
        import Base from './Base.vue'
        export default Base.extend({
          data: () => ({ name: 'users' }),
          methods: { add() { axios.post(this.$root.api + 'posts') } }, //> POST /api/posts
        })
        </script>
//- app.js
        new Vue({ data: { api: '/api/' } })",
    );
}

#[test]
fn actions_are_mapped_and_made_by_factories() {
    check(
        "//- store.js
        import { createStore } from 'vuex'
        const crud = name => ({
          state: () => ({ url: `/api/${name}` }),
          actions: { all: ({ state }) => axios.get(state.url) }, //> GET /api/posts, GET /api/users
        })
        export default createStore({
          modules: { posts: crud('posts'), users: crud('users') },
          actions: { send: (context, url) => axios.post(url) },
        })
//- Page.vue
        <script>
        import { mapActions } from 'vuex'
        export default { methods: { ...mapActions(['send']), go() { this.send('/login') } } } //> POST /login
        </script>",
    );
}

#[test]
fn clients_are_installed_by_descriptors_options_and_store_plugins() {
    check(
        "import { createPinia, defineStore } from 'pinia'
        const api = axios.create({ baseURL: '/api' })
        Vue.use({ install(Vue) { Object.defineProperties(Vue.prototype, { $axios: { get: () => api } }) } })
        createPinia().use(({ store }) => { store.one = api; return { two: api } })
        export const app = { provide: () => ({ rest: api }) }
        export const page = { inject: ['rest'], mounted() {
          this.$axios.get('users') //> GET /api/users
          this.rest.get('posts') //> GET /api/posts
        } }
        defineStore('a', { actions: { load() {
          this.one.get('users') //> GET /api/users
          this.two.get('posts') //> GET /api/posts
          this.apiClient.get('posts') //> GET /posts (unknown-client)
        } } })",
    );
}

#[test]
fn a_function_of_a_composable_may_be_handed_to_a_hook() {
    check(
        "import { onMounted } from 'vue'
        const useList = name => ({ load: () => axios.get(`/api/${name}`) })
        export function setup() {
          const { load } = useList('users')
          onMounted(load) //> GET /api/users
        }",
    );
}

#[test]
fn what_a_template_writes_is_not_constant() {
    check(
        r#"//- Options.vue
        <template><a @click="tab = 'posts'; go()"/><input v-model="form.url"></template>
        <script>export default {
          data: () => ({ tab: 'users', urls: { users: '/api/users', posts: '/api/posts' },
            form: { url: '/reports' }, url: '/login' }),
          methods: {
            go() { fetch(this.urls[this.tab]) }, //> GET /api/posts, GET /api/users
            list() { fetch(`/api/${this.tab}`) }, //> GET /api/posts, GET /api/users
            open() { fetch(this.form.url) }, //> GET ? (unknown-url)
            enter() { axios.post(this.url) }, //> POST /login
          },
        }</script>
//- Setup.vue
        <template><a @click="url = '/api/posts'" @keyup="kept == 'a'"/><Pick v-model:to="typed"/></template>
        <script setup>
        import { ref } from 'vue'
        const url = ref('/api/users'), typed = ref('/reports'), kept = ref('/reports')
        const go = () => fetch(url.value) //> GET /api/posts, GET /api/users
        const open = () => fetch(typed.value) //> GET ? (unknown-url)
        const stay = () => fetch(kept.value) //> GET /reports
        </script>"#,
    );
}

#[test]
fn namesakes_in_stores_are_told_apart_by_their_modules() {
    check(
        "//- store.js
        import { createStore } from 'vuex'
        const users = { namespaced: true, state: { url: '/api/users' }, actions: {
          load: (context, url) => axios.get(url),
          me: ({ dispatch }) => dispatch('load', '/api/users/me'), //> GET /api/users/me
          enter: it => it.dispatch('shop/posts/load', '/login', { root: true }), //> POST /login
        } }
        const posts = { namespaced: true, state: () => ({ url: '/api/posts' }), actions: {
          load: (context, url) => axios.post(url),
          all: ({ state }) => axios.get(state.url), //> GET /api/posts
          others: ({ rootState }) => axios.get(rootState.users.url), //> GET /api/users
        } }
        export default createStore({ modules: { users, shop: { namespaced: true, modules: { posts } } } })
//- Page.vue
        <script>
        import { mapState } from 'vuex'
        export default { computed: mapState('shop/posts', ['url']), mounted() {
          this.$store.dispatch('users/load', '/api/users') //> GET /api/users
          this.$store.dispatch('shop/posts/load', '/api/users') //> POST /api/users
          axios.get(this.url) //> GET /api/posts
        } }
        </script>",
    );
}

#[test]
fn the_members_of_a_pinia_store_are_mapped() {
    check(
        "import { defineStore, mapActions, mapState, mapStores } from 'pinia'
        const useDesk = defineStore('desk', { state: () => ({ url: '/api/posts' }), actions: { send: url => axios.post(url) } })
        export default {
          computed: { ...mapState(useDesk, ['url']), ...mapStores(useDesk) },
          methods: mapActions(useDesk, ['send']),
          mounted() {
            this.send('/login') //> POST /login
            this.deskStore.send('/api/users') //> POST /api/users
            this.$nextTick(function () { fetch(this.url) }) //> GET /api/posts
          },
        }",
    );
}
