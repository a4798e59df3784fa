//! Resolution under each kind of config.

use itertools::Itertools;

use super::{Modules, Resolved};
use crate::extract::{on_workers, workspace::Workspace};

/// Each line is `FROM QUERY -> ANSWER`. A query is a specifier, `auto:NAME` or `glob:PATTERNS`.
#[track_caller]
fn check(tree: &str, expected: &str) {
    let workspace = Workspace::from_text(tree);
    let modules = on_workers(|| Modules::new(&workspace));
    let show = |resolved| match resolved {
        Resolved::File(file) => workspace.path(file).to_string(),
        Resolved::Package(specifier) => format!("package {specifier}"),
        Resolved::Missing => "missing".to_owned(),
    };
    for line in expected.lines().map(str::trim) {
        let (question, answer) = line.split_once(" -> ").unwrap();
        let (from, query) = question.split_once(' ').unwrap();
        let from = workspace.find(from).unwrap();
        let found = match query.split_once(':') {
            Some(("auto", name)) => modules
                .auto_import(from, name)
                .map_or("none".to_owned(), |it| format!("{} {}", show(it.module), it.export)),
            Some(("glob", patterns)) => {
                let patterns = patterns.split(' ').collect_vec();
                modules.glob(from, &patterns).iter().map(|(key, _)| key).join(" ")
            }
            _ => show(modules.resolve(from, query)),
        };
        assert_eq!(found, answer, "{question}");
    }
}

#[test]
fn every_spelling_of_an_alias_counts() {
    let configs = [
        "vite.config.js\nexport default { resolve: { alias: { '@': '/src' } } }",
        "vite.config.js\nexport default { resolve: { alias: { '@/': `${__dirname}/src/` } } }",
        "vite.config.js\nexport default { resolve: { alias: { '@': new URL('src', import.meta.url).pathname } } }",
        "vite.config.mts\nimport { defineConfig } from 'vite'; import { fileURLToPath, URL } from 'node:url'
         export default defineConfig(async ({ mode }) => ({ resolve: { alias: [
           { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) }] } }))",
        "vite.config.ts\nimport * as path from 'path'; import { fileURLToPath } from 'url'
         const here = path.dirname(fileURLToPath(import.meta.url))
         export default { resolve: { alias: [{ find: /^@\\/(.*)/, replacement: path.join(here, 'src/$1') }] } }",
        "vite.config.ts\nimport { mergeConfig } from 'vite'; import base from './base'
         export default mergeConfig(base, { resolve: { dedupe: [] } })
         //- base.ts\nimport { resolve } from 'path'
         export default { resolve: { alias: Object.fromEntries([['@', 'src']].map(([k, v]) => [k, resolve(process.cwd(), v)])) } }",
        "vue.config.js\nconst resolve = dir => require('path').join(__dirname, dir)
         module.exports = { chainWebpack(config) { config.resolve.alias.set('x', 'y').set('@', resolve('src')) } }",
        "vue.config.js\nmodule.exports = { configureWebpack: config => { config.resolve.alias['@'] = __dirname + '/src' } }",
        "package.json\n{ \"devDependencies\": { \"@vue/cli-service\": \"5\" } }",
        "build/webpack.base.conf.js\nconst path = require('path')
         module.exports = [{ resolve: { alias: { '@': path.resolve(__dirname, '..', 'src') } } }]",
        "webpack.mix.js\nconst mix = require('laravel-mix'), path = require('path')
         mix.js('a', 'b').vue().alias({ '@': path.join(__dirname, 'src') })",
        "webpack.mix.js\nrequire('laravel-mix').webpackConfig(require('./shared'))
         //- shared.js\nmodule.exports = { resolve: { alias: { '@': require('path').resolve('src') } } }",
        "babel.config.js\nmodule.exports = api => ({ plugins: [['module-resolver', { alias: { '@': './src' } }]] })",
        "nuxt.config.js\nexport default { srcDir: 'src/' }",
        "jsconfig.json\n\u{feff}{ // paths\r\n\"compilerOptions\": { \"paths\": { \"@/*\": [\".\\\\src\\\\*\",], }, }, }",
    ];
    for config in configs {
        let (name, _) = config.split_once('\n').unwrap();
        check(
            &format!("//- {config}\n//- src/a.js\n//- src/ui/Card.vue\n"),
            &format!(
                "src/a.js @/ui/Card -> src/ui/Card.vue\n{name} @/gone -> missing\nsrc/a.js @scope/x -> package @scope/x"
            ),
        );
    }
}

#[test]
fn aliases_may_lead_to_packages_but_never_out_of_the_tree() {
    check(
        "//- vite.config.js
        import { resolve } from 'path'
        export default { resolve: { alias: {
          vue: 'vue/dist/vue.esm-bundler.js', lodash: 'lodash-es', '~css': resolve('node_modules/bulma'),
          'ziggy-js': resolve('vendor/tightenco/ziggy'), up: resolve(__dirname, '../src') } } }
        //- src/a.js
        //- src/b.js",
        "src/a.js vue -> package vue
        src/a.js lodash/get -> package lodash-es/get
        src/a.js ~css/x.css -> package bulma/x.css
        src/a.js ziggy-js -> package ziggy-js
        src/a.js up/b -> missing
        src/a.js ../../src/b -> missing",
    );
}

#[test]
fn the_closest_config_has_the_last_word() {
    check(
        r#"//- tsconfig.json
        { "extends": "./tsconfig.json", "compilerOptions": { "baseUrl": "src", "paths": { "@/*": ["*"], "@ui/*": ["ui/*"] } } }
        //- package.json
        { "dependencies": { "@ui/icons": "1" } }
        //- src/a.ts
        //- src/only.ts
        //- admin/tsconfig.json
        { "compilerOptions": { "paths": { "@/*": ["./*"] } } }
        //- admin/a.ts"#,
        "admin/a.ts @/a -> admin/a.ts
        admin/a.ts @/only -> missing
        admin/a.ts only -> package only
        src/a.ts only -> src/only.ts
        src/a.ts @ui/icons -> package @ui/icons
        src/a.ts @ui/gone -> missing",
    );
}

#[test]
fn globs_are_keyed_as_in_vite() {
    check(
        "//- vite.config.js
        export default { resolve: { alias: { '@': '/src' } } }
        //- src/a.js
        //- src/ui/A.vue
        //- src/ui/B.js
        //- src/ui/deep/C.vue",
        "src/a.js glob:./ui/*.vue -> ./ui/A.vue
        src/a.js glob:@/ui/**/*.vue -> /src/ui/A.vue /src/ui/deep/C.vue
        src/a.js glob:./**/*.{js,vue} !**/deep/* -> ./ui/A.vue ./ui/B.js
        src/ui/B.js glob:../*.(js|ts) -> ../a.js",
    );
}

#[test]
fn nuxt_auto_imports_from_its_layers() {
    check(
        "//- nuxt.config.ts
        export default defineNuxtConfig({ extends: ['./base'], modules: ['@pinia/nuxt'],
          imports: { dirs: ['~/extra/**'] }, alias: { kit: '~~/base' } })
        //- app/app.vue
        //- app/composables/use-shelf.ts
        export default () => {}
        //- app/composables/index.ts
        export * from './nested/one'
        export const both = 1
        //- app/composables/nested/one.ts
        export const one = 1
        //- app/composables/nested/two.ts
        export const two = 2
        //- app/extra/deep/three.ts
        export const three = 3
        //- app/stores/loans.ts
        export const useLoans = defineStore('loans', {})
        //- base/nuxt.config.ts
        export default {}
        //- base/utils/a.ts
        export const both = 2, base = 1
        //- server/api/a.ts
        //- server/utils/db.ts
        export const db = 1",
        "app/app.vue auto:useShelf -> app/composables/use-shelf.ts default
        app/app.vue auto:one -> app/composables/index.ts one
        app/app.vue auto:two -> none
        app/app.vue auto:three -> app/extra/deep/three.ts three
        app/app.vue auto:useLoans -> app/stores/loans.ts useLoans
        app/app.vue auto:base -> base/utils/a.ts base
        base/utils/a.ts auto:both -> app/composables/index.ts both
        app/app.vue auto:defineStore -> package pinia defineStore
        app/app.vue auto:db -> none
        server/api/a.ts auto:db -> server/utils/db.ts db
        server/api/a.ts auto:one -> none
        app/app.vue kit/utils/a -> base/utils/a.ts
        base/utils/a.ts ~/app.vue -> app/app.vue",
    );
}

#[test]
fn unplugin_auto_imports_what_it_is_told() {
    check(
        "//- web/vite.config.js
        import AutoImport from 'unplugin-auto-import/vite'
        export default { plugins: [AutoImport({ dirs: ['./src/use', '!./src/use/old.js'],
          imports: ['vue', { axios: [['default', 'http']] }, { from: 'ky', imports: ['HTTPError'] }] })] }
        //- web/auto-imports.d.ts
        const useDark: typeof import('@vueuse/core')['useDark']
        const stale: typeof import('./src/use/old')['stale']
        //- web/src/use/a.js
        export function useA() {}
        //- web/src/use/old.js
        export function stale() {}
        //- other.js",
        "web/src/use/a.js auto:ref -> package vue ref
        web/src/use/a.js auto:http -> package axios default
        web/src/use/a.js auto:HTTPError -> package ky HTTPError
        web/src/use/a.js auto:useDark -> package @vueuse/core useDark
        web/src/use/old.js auto:useA -> web/src/use/a.js useA
        web/src/use/a.js auto:stale -> none
        other.js auto:ref -> none",
    );
}
