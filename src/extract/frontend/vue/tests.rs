//! Small apps and the edges that they give.

use itertools::Itertools;

use super::names::{nuxt_component, words};
use crate::{
    extract::{Needs, Options, Project, workspace::Workspace},
    facts::List,
};

/// Compares the edges of one type, or the `metadata`, and then the diagnostics. Each name in
/// `leaves` is a `.vue` file with nothing in it.
#[track_caller]
fn check(tree: &str, leaves: &str, wanted: &str, expected: &[&str]) {
    let leaves = leaves.split_whitespace().map(|leaf| format!("\n//- {leaf}.vue\n")).join("");
    let project =
        Project::new(Workspace::from_text(&format!("{tree}{leaves}")), Options::default());
    let facts =
        project.unwrap().run(Needs::ALL).unwrap().facts(&[List::Symbols, List::Edges], None);
    let edges = facts.edges.iter().flatten().filter(|edge| edge.edge_type == wanted).map(|edge| {
        let source = edge.source_symbol.as_ref().unwrap_or(&edge.source_file);
        match edge.target_symbol.as_ref().filter(|_| wanted == "call") {
            Some(symbol) => format!("{source} > {}#{symbol}", edge.target_file),
            None => format!("{source} > {}", edge.target_file),
        }
    });
    let metadata =
        facts.symbols.iter().flatten().filter(|_| wanted == "metadata").filter_map(|it| {
            let metadata = it.metadata.as_ref()?;
            Some(format!(
                "{}: {} / {}",
                it.name,
                metadata.props.join(" "),
                metadata.emits.join(" ")
            ))
        });
    let diagnostics = facts.diagnostics.iter().map(ToString::to_string);
    assert_eq!(edges.chain(metadata).chain(diagnostics).collect_vec(), expected);
}

#[test]
fn nuxt_names_drop_what_folder_and_file_share() {
    let name = |folder, file| nuxt_component(&words(folder), &words(file));
    assert_eq!(name("base/foo", "FooButton"), "BaseFooButton");
    assert_eq!(name("user-card", "UserCardHead"), "UserCardHead");
    assert_eq!(name("users", "UserCard"), "UsersUserCard");
    assert_eq!(name("item/item", "Item"), "Item");
    assert_eq!(name("ui", "HTMLView2"), "UiHTMLView2");
}

#[test]
fn loops_register_components() {
    check(
        "//- app.js
         import Vue from 'vue'
         import * as kit from './kit'
         const files = require.context('./all', true, /\\.vue$/i)
         files.keys().map(key => Vue.component(key.split('/').pop().split('.')[0], files(key).default))
         Object.keys(kit).forEach(key => Vue.component(`Kit${key}`, kit[key]))
         for (const [path, load] of Object.entries(import.meta.glob('./late/*.vue')))
           Vue.component(path.match(/(\\w+)\\.vue$/)[1], Vue.defineAsyncComponent(load))
         //- kit.js
         export { default as Pill } from './P.vue'
         //- Page.vue
         <template><deep-one/><kit-pill/><Late/></template>",
        "all/x/DeepOne late/Late P",
        "render",
        &["Page > P.vue", "Page > all/x/DeepOne.vue", "Page > late/Late.vue"],
    );
}

#[test]
fn a_helper_registers_what_its_caller_hands_it() {
    check(
        "//- main.js
         import { createApp } from 'vue'
         import { register } from './register'
         import Chip from './C.vue'
         async function start() { register(createApp({}), { Chip }) }
         //- register.js
         export const register = (app, all) => { for (const name in all) app.component(name, all[name]) }
         //- Page.vue
         <template><chip/></template>",
        "C",
        "render",
        &["Page > C.vue"],
    );
}

#[test]
fn registrations_stay_in_their_app() {
    check(
        "//- shop/package.json\n{}
         //- shop/main.js\nVue.component('Bar', require('./Bar.vue').default)
         //- shop/Home.vue\n<template><Bar/></template>
         //- admin/package.json\n{}
         //- admin/Home.spec.js\nVue.component('Bar', require('./Stub.vue').default)
         //- admin/Desk.vue\n<template><Bar/></template>
         //- admin/Shelf.vue\n<template><bar/></template>",
        "shop/Bar admin/Stub",
        "render",
        &[
            "Home > shop/Bar.vue",
            "admin/Desk.vue:1: no import or registration was found for the tag <Bar> (first of 2 places)",
        ],
    );
}

#[test]
fn an_entry_point_picks_between_routers() {
    let entry = |name: &str| {
        format!(
            "//- {name}.js
             import Router from 'vue-router'
             import Menu from './{name}Menu.vue'
             new Router({{ routes: [{{ path: '/home', component: () => import('./{name}Home.vue') }}] }})
             //- {name}Menu.vue\n<template><router-link to='/home'/></template>\n"
        )
    };
    check(
        &format!(
            "{}{}//- Stray.vue\n<template><router-link to='/home'/></template>",
            entry("a"),
            entry("b")
        ),
        "aHome bHome",
        "navigate",
        &["aMenu > aHome.vue", "bMenu > bHome.vue"],
    );
}

#[test]
fn records_count_however_they_reach_the_router() {
    check(
        "//- router.js
         import { createRouter } from 'vue-router'
         const router = createRouter({ routes: [
           { path: '/a', redirect: '/b' }, { path: '/b', redirect: '/a' },
           { path: '/n/:id(\\\\d+)', component: () => import('./Number.vue') },
           { path: '/n/:slug', name: 'word', component: () => import('./Word.vue') },
         ] })
         router.addRoute('word', { path: 'edit', component: () => import('./Edit.vue') })
         export const byRole = [{ path: '/staff', children: [{ path: 'pay', component: () => import('./Pay.vue') }] }]
         //- Menu.vue
         <template><router-link to='/a'/><router-link to='/n/x'/><v-btn to='/n/x/edit'/>
         <router-link to='/staff/pay'/><router-link :to='`/${page}`'/></template>
         //- package.json\n{ \"dependencies\": { \"vuetify\": \"3\" } }",
        "Number Word Edit Pay",
        "navigate",
        &["Menu > Edit.vue", "Menu > Pay.vue", "Menu > Word.vue"],
    );
}

#[test]
fn nuxt_modules_add_components() {
    check(
        "//- nuxt.config.ts
         export default defineNuxtConfig({ modules: ['@nuxt/content', 'shadcn-nuxt'], shadcn: { prefix: '' } })
         //- modules/kit/index.ts
         import { addComponentsDir, createResolver, defineNuxtModule } from '@nuxt/kit'
         export default defineNuxtModule({ setup() {
           addComponentsDir({ path: createResolver(import.meta.url).resolve('./parts'), prefix: 'Kit' })
         } })
         //- components/ui/card/index.ts
         export { default as CardTop } from './Top.vue'
         //- app.vue
         <script setup lang='ts'>import type { Callout } from 'shapes'</script>
         <template><Callout/><CardTop/><KitKnob/></template>",
        "components/content/Callout components/ui/card/Top modules/kit/parts/Knob",
        "render",
        &[
            "app > components/content/Callout.vue",
            "app > components/ui/card/Top.vue",
            "app > modules/kit/parts/Knob.vue",
        ],
    );
}

#[test]
fn a_declaration_file_stands_in_for_a_config_out_of_sight() {
    check(
        "//- components.d.ts
         declare module 'vue' { export interface GlobalComponents {
           Tile: typeof import('./src/T.vue')['default']
         } }
         //- src/Page.vue\n<template><tile/></template>",
        "src/T",
        "render",
        &["Page > src/T.vue"],
    );
}

#[test]
fn stores_are_found_through_fields_and_late_modules() {
    check(
        "//- cart.js
         import { defineStore } from 'pinia'
         export const useCart = defineStore({ id: 'cart', actions: { add() {}, empty() {} } })
         //- tax.js
         export default { namespaced: true, mutations: { SET() {} }, actions: { load: ({ commit }) => commit('SET') } }
         //- Till.vue
         <template><a @click='cartStore.empty()'/></template>
         <script>
         import { mapStores } from 'pinia'
         import { useCart } from './cart'
         import tax from './tax'
         export default {
           computed: { ...mapStores(useCart) },
           created() { this.$store.registerModule('tax', tax); this.$store.dispatch('tax/load') },
           methods: { scan() { this.cartStore.add() } },
         }
         </script>",
        "",
        "call",
        &["Till > cart.js#empty", "created > tax.js#load", "scan > cart.js#add", "load > tax.js#SET"],
    );
}

#[test]
fn types_give_props_and_emits() {
    check(
        "//- types/index.ts\nexport * from './base'
         //- types/base.ts
         export interface Boxed<T> extends Pick<T, 'a' | 'b'> { box: 1 }
         export type Loop = Loop & { round: 1 }
         //- global.d.ts\ninterface Shared { props: { wide: boolean } }
         //- A.vue
         <script setup lang='ts'>
         import type { Boxed } from './types'
         import type { Far } from 'far'
         defineProps<Boxed<{ a: 1, b: 1, c: 1 }> & Shared['props'] & Far>()
         defineEmits<(event: `on-${'x' | 'y'}`) => void>()
         </script>
         //- B.vue
         <script setup lang='ts'>import type { Loop } from './types'; defineProps<Loop>()</script>",
        "",
        "metadata",
        &[
            "A: a b box wide / on-x on-y",
            "B:  / ",
            "A.vue:4: the props that come from types of `far` are not known",
            "B.vue:1: the props that come from a type that is too large are not known",
        ],
    );
}

#[test]
fn cycles_end() {
    check(
        "//- A.vue
         <template><Lazy @click='go'/></template>
         <script>
         import Vuex from 'vuex'
         import { createRouter } from 'vue-router'
         const Lazy = () => Lazy
         const mixin = { methods: { go() {} } }, module = { namespaced: true }, record = { path: 'a' }
         mixin.mixins = [mixin, mixin]
         module.modules = { a: module, b: module }
         record.children = [record]
         new Vuex.Store(module)
         createRouter({ routes: [record] })
         export default { mixins: [mixin], components: { Lazy } }
         </script>",
        "",
        "call",
        &["A > A.vue#go", "A.vue:6: this makes too many store modules to read"],
    );
}

#[test]
fn a_component_is_registered_under_the_name_it_is_compiled_with() {
    check(
        "//- main.js
         import { createApp } from 'vue'
         const app = createApp({})
         for (const { default: it } of Object.values(import.meta.glob('./kit/*', { eager: true })))
           if (it.name || it.__name) app.component('K' + (it.name || it.__name), it)
         //- kit/a.vue
         <script setup>defineOptions({ name: 'One' })</script>
         //- kit/b.vue
         <script setup name='Two'>let a</script>
         //- kit/Three.vue
         <script setup>let a</script>
         //- Page.vue
         <template><k-one/><k-two/><k-three/></template>",
        "",
        "render",
        &["Page > kit/Three.vue", "Page > kit/a.vue", "Page > kit/b.vue"],
    );
}

#[test]
fn vue_2_components_register_themselves_and_one_another() {
    check(
        "//- Tree.vue
         <template><tree-row/></template>
         <script>
         import Vue from 'vue'
         export default Vue.component('any-tree', {
           beforeCreate() { this.$options.components.TreeRow = require('./Row.vue').default },
         })
         </script>
         //- Row.vue
         <template><any-tree/></template>",
        "",
        "render",
        &["Row > Tree.vue", "Tree > Row.vue"],
    );
}

#[test]
fn a_local_name_can_stand_for_a_scanned_component() {
    check(
        "//- nuxt.config.ts
         export default defineNuxtConfig({})
         //- app.vue
         <script setup>const Chosen = resolveComponent('Pill')</script>
         <template><Chosen/></template>
         //- components/site/Head.vue
         <script>
         import { Tag } from '#components'
         export default { components: { Mine: Tag } }
         </script>
         <template><Head/><Mine/></template>",
        "components/Pill components/Tag",
        "render",
        &["app > components/Pill.vue", "Head > components/Tag.vue"],
    );
}

#[test]
fn the_instance_goes_by_other_names() {
    check(
        "//- A.vue
         <template>{{ __('a') }}</template>
         <script>
         export default {
           beforeRouteEnter(to, from, next) { next(vm => vm.load()) },
           mounted() { var self; self = this; later(function () { self.load() }) },
           created() { later(vm => vm.load()) },
           methods: { __() {}, load() {} },
         }
         </script>",
        "",
        "call",
        &["A > A.vue#__", "beforeRouteEnter > A.vue#load", "mounted > A.vue#load"],
    );
}

#[test]
fn classes_are_store_modules() {
    check(
        "//- loans.ts
         import { Action, Module, Mutation, VuexModule, getModule } from 'vuex-module-decorators'
         @Module({ dynamic: true, namespaced: true, name: 'loans', store })
         class Loans extends VuexModule {
           @Mutation put() {}
           @Action load() { this.context.commit('put') }
         }
         export const loans = getModule(Loans)
         //- A.vue
         <script>
         import { loans } from './loans'
         export default { methods: { a() { loans.load() }, b() { this.$root.$store.commit('loans/put') } } }
         </script>",
        "",
        "call",
        &["a > loans.ts#load", "b > loans.ts#put", "load > loans.ts#put"],
    );
}

#[test]
fn nuxt_2_pages_are_named_and_matched_as_nuxt_does() {
    check(
        r#"//- package.json
         { "dependencies": { "nuxt": "^2.15" } }
         //- plugins/go.js
         const a = ({ app }) => app.router.push('/users')
         const b = context => context.app.router.push({ name: 'index-news' })
         const c = ({ app }) => app.router.push({ name: 'index' })"#,
        "pages/users/_id pages/index pages/index/index pages/index/news",
        "navigate",
        &["a > pages/users/_id.vue", "b > pages/index/news.vue", "c > pages/index/index.vue"],
    );
}

#[test]
fn a_loader_picked_by_the_environment_is_that_of_production() {
    check(
        "//- router.js
         import Router from 'vue-router'
         const view = require('./load.' + process.env.NODE_ENV)
         new Router({ routes: [{ path: '/', component: view('Home') }] })
         //- load.production.js
         module.exports = name => ({ Home: () => import('./Home.vue') })[name]",
        "Home",
        "route",
        &[
            "router.js > Home.vue",
            "router.js:2: the specifier of this require is computed at run time",
        ],
    );
}

#[test]
fn props_come_through_namespaces_and_helpers() {
    check(
        "//- types.ts
         export namespace Other { export interface Props { no: 1 } }
         export namespace Card { export interface Props { title: 1 } }
         //- A.vue
         <script setup lang='ts'>
         import type { Card } from './types'
         defineProps<Card.Props & Record<`on${Capitalize<'tap'>}`, 1>>()
         </script>
         //- B.vue
         <script>
         import { omit, pick } from 'lodash-es'
         const all = { a: 1, b: 1, c: 1 }
         export default defineComponent(() => {}, { props: omit(all, ['a']), emits: pick(all, 'a') })
         </script>",
        "",
        "metadata",
        &["A: onTap title / ", "B: b c / a"],
    );
}

#[test]
fn the_source_of_vue_is_not_run() {
    check(
        r#"//- package.json
         { "workspaces": ["vue"], "dependencies": { "vue": "*" } }
         //- vue/package.json
         { "name": "vue", "main": "index.js" }
         //- vue/index.js
         export const createApp = () => ({ component() {} })
         //- main.js
         import { createApp } from 'vue'
         import Pill from './Pill.vue'
         createApp().component('Pill', Pill)
         //- Page.vue
         <template><Pill/></template>"#,
        "Pill",
        "render",
        &["Page > Pill.vue"],
    );
}

#[test]
fn vue_2_reserves_fewer_tags() {
    check(
        r#"//- old/package.json
         { "dependencies": { "vue": "^2.7" } }
         //- old/A.vue
         <template><metadata/><stop/></template>
         <script>export default { components: { Metadata: () => import('../M.vue') } }</script>
         //- new/B.vue
         <template><metadata/></template>
         <script setup>import Metadata from '../M.vue'</script>"#,
        "M",
        "render",
        &["A > M.vue"],
    );
}

#[test]
fn names_and_loaders_pass_through_host_functions() {
    check(
        "//- app.js
         import path from 'path'
         const patient = load => () => new Promise((resolve, reject) => { load().then(resolve, reject) })
         for (const [file, load] of Object.entries(import.meta.glob('./icons/*.vue')))
           Vue.component('Icon' + path.basename(file, '.vue'), patient(load))
         //- Page.vue
         <template><icon-star/></template>",
        "icons/Star",
        "render",
        &["Page > icons/Star.vue"],
    );
}

#[test]
fn an_action_is_called_through_a_variable() {
    check(
        "//- cart.js
         import { defineStore } from 'pinia'
         export const useCart = defineStore('cart', { actions: { add() {}, edit() {}, drop() {} } })
         //- Till.vue
         <script setup>
         import { useCart } from './cart'
         const cart = useCart()
         function save(isNew) { const action = isNew ? cart.add : cart.edit; action() }
         function undo(ok) { let action; if (ok) action = cart.drop; action() }
         </script>",
        "",
        "call",
        &[
            "Till > cart.js#useCart",
            "save > cart.js#add",
            "save > cart.js#edit",
            "undo > cart.js#drop",
        ],
    );
}

#[test]
fn a_name_alone_makes_no_navigation() {
    let tree = "//- router.js
        import { createRouter } from 'vue-router'
        import Gate from './Gate.vue'
        export default createRouter({ routes: [{ path: '/gate', component: Gate }] })
        //- guards.js
        export function guard(to, from, next) { next('/gate') }
        export function boot({ router }) { router.push('/gate') }
        export function server(request, response, next) { next('/gate') }
        export function queue(router) { router.push('/gate') }
        //- other.js
        import { useRouter } from 'next/router'
        export function page() { useRouter().push('/gate') }";
    check(tree, "Gate", "navigate", &["boot > Gate.vue", "guard > Gate.vue"]);
}
