//! The edges of scripts, from their text.

use itertools::Itertools;

use crate::extract::{
    Needs, Options, Project,
    graph::{EdgeType, Graph, Naming, Node},
    workspace::Workspace,
};

fn graph(tree: &str) -> Graph {
    let project = Project::new(Workspace::from_text(tree), Options::default()).unwrap();
    project.graph(Needs::REFERENCES).unwrap()
}

/// Compares every edge but the imports and plain references, and every diagnostic.
#[track_caller]
fn check(tree: &str, expected: &str) {
    let graph = graph(tree);
    let name = |node| match node {
        Node::File(file) => graph.path(file).to_string(),
        Node::Symbol(symbol) => graph.qualified_name(symbol),
        Node::External(external) => graph.external(external).to_string(),
        Node::Package(_) => unreachable!("scripts import no Go"),
    };
    let edges = (graph.edges.iter())
        .filter(|edge| {
            !matches!(edge.edge_type, EdgeType::Import | EdgeType::Require | EdgeType::Reference)
        })
        .filter(|edge| !edge.is_repeat)
        .map(|edge| format!("{} {} {}", name(edge.source), edge.edge_type, name(edge.target)));
    let diagnostics = graph.diagnostics.iter().map(|it| format!("{:?} {}", it.kind, it.file));
    let expected = expected.lines().map(str::trim).filter(|line| !line.is_empty());
    assert_eq!(edges.chain(diagnostics).sorted().join("\n"), expected.sorted().join("\n"));
}

#[test]
fn calls_follow_scopes_and_barrels() {
    check(
        "//- a.ts
        import main, { lend as borrow, shelf } from './lib'
        import * as all from './lib'
        export function one() { borrow(); later() }
        const later = () => [1].forEach(() => shelf.stock())
        function shadowed(borrow) { borrow() }
        all.lend.call(null)
        main()
        //- lib/index.ts
        export * from './loans'
        export * as shelf from './shelf'
        export { default } from './shelf'
        //- lib/loans.ts
        export const lend = () => {}
        //- lib/shelf.ts
        export function stock() {}
        export default function () {}
        //- other.ts
        export function lend() {}",
        "a.ts#one call lib/loans.ts#lend
        a.ts#one call a.ts#later
        a.ts#later call lib/shelf.ts#stock
        a.ts call lib/loans.ts#lend
        a.ts call lib/shelf.ts#default",
    );
}

#[test]
fn commonjs_exports_are_followed() {
    check(
        "//- a.js
        const Desk = require('./desk'), { fine } = require('./fines'), open = require('./open')
        function run() { new Desk().serve(); fine(); open(); require('./fines').waive() }
        //- b.mjs
        import fines from './fines'
        import('./fines').then(({ waive }) => waive())
        fines.fine()
        //- desk.js
        module.exports = class Desk { serve() {} }
        //- fines.js
        exports.fine = function () {}
        module.exports.waive = () => {}
        //- open.js
        module.exports = function open() {}",
        "a.js#run instantiation desk.js#Desk
        a.js#run call desk.js#Desk.serve
        a.js#run call fines.js#fine
        a.js#run call fines.js#waive
        a.js#run call open.js#open
        b.mjs call fines.js#fine
        b.mjs call fines.js#waive",
    );
}

#[test]
fn members_follow_inheritance_and_declared_types() {
    check(
        "//- a.ts
        import { Base, type Store, Loan } from './b'
        export class Desk extends Base implements Store {
          constructor(private store: Store) { super(); this.spare = new Loan() }
          async load(): Promise<Loan[]> { return [] }
          async renew() { for (const loan of await this.load()) loan.renew() }
          save() { this.store.save(); super.log() }
          close = () => this.spare.close()
        }
        function first<T extends Loan>(loans: Map<string, T>) { loans.get('a')?.close() }
        //- b.ts
        export interface Store { save(): void }
        export class Base { constructor() {} log() {} }
        export class Loan { renew() {} close() {} }",
        "a.ts#Desk extends b.ts#Base
        a.ts#Desk implements b.ts#Store
        a.ts#Desk.constructor param_type b.ts#Store
        a.ts#Desk.constructor call b.ts#Base.constructor
        a.ts#Desk.constructor instantiation b.ts#Loan
        a.ts#Desk.load return_type b.ts#Loan
        a.ts#Desk.renew call a.ts#Desk.load
        a.ts#Desk.renew call b.ts#Loan.renew
        a.ts#Desk.save call b.ts#Store.save
        a.ts#Desk.save call b.ts#Base.log
        a.ts#Desk.close call b.ts#Loan.close
        a.ts#first call b.ts#Loan.close",
    );
}

#[test]
fn callbacks_take_their_types_from_around_them() {
    check(
        "//- a.ts
        class Loan { renew() {} close() {} }
        type Visitor = (index: number, loan: Loan) => void
        const visit: Visitor = (index, loan) => loan.renew()
        declare const loans: Loan[]
        loans.filter(Boolean).forEach(loan => loan.close())",
        "a.ts#visit call a.ts#Loan.renew
        a.ts call a.ts#Loan.close",
    );
}

#[test]
fn functions_that_a_library_made_are_no_targets() {
    check(
        "//- a.ts
        const context = require.context('.'), useShelf = defineStore('shelf', {})
        class Card { @Action load!: () => void; open() { this.load(); context('a'); useShelf() } }",
        "a.ts#Card.open call a.ts#useShelf",
    );
}

#[test]
fn objects_keep_their_members_apart() {
    check(
        "//- a.js
        import { api } from './api'
        function run() { api.books.list(); api.missing() }
        function format() { intl.format() }
        //- api.js
        export const api = {
          loans: { list() {} },
          books: { list() { this.count() }, count: () => 0 },
          list() { setTimeout(function () { this.list() }) },
        }",
        "a.js#run call api.js#api.books.list
        api.js#api.books.list call api.js#api.books.count",
    );
}

#[test]
fn a_component_owns_what_its_functions_do_not() {
    check(
        "//- Card.vue
        <template><a @click=\"renew\" v-for=\"extend in all\" :x=\"extend()\">{{ due() }}</a></template>
        <script setup>
        import { useLoan } from './useLoan'
        const emit = defineEmits(['renewed'])
        const { extend, dueDate: due } = useLoan()
        const late = computed({ get: () => due() })
        function renew() { extend(); emit('renewed') }
        </script>
        //- Old.vue
        <template><a @click=\"useLoan()\" /></template>
        <script>
        import { useLoan } from './useLoan'
        export default { watch: { id: { handler() { useLoan() } } }, setup() { useLoan() } }
        </script>
        //- useLoan.js
        export function useLoan() { const extend = () => {}; return { extend, dueDate() {} } }",
        "Card.vue#Card call Card.vue#Card.renew
        Card.vue#Card call useLoan.js#useLoan
        Card.vue#Card call useLoan.js#useLoan.dueDate
        Card.vue#Card.renew call useLoan.js#useLoan.extend
        Card.vue#Card.renew call Card.vue#Card.emit
        Old.vue#Old call useLoan.js#useLoan
        Old.vue#Old.id call useLoan.js#useLoan",
    );
}

#[test]
fn packages_and_ambient_state_are_externals() {
    check(
        "//- a.ts
        import { Pool } from 'pg'
        import path from 'node:path'
        function open() { return new Pool(process.env.URL) }
        function locate() { path.join(window.name) }
        function shadowed(process, window) { process.env; window.name }",
        "a.ts#open instantiation npm:pg
        a.ts#open call npm:env
        a.ts#locate call npm:node:path
        a.ts#locate call npm:window",
    );
}

#[test]
fn auto_imports_and_global_types_need_no_import() {
    check(
        "//- nuxt.config.ts
        export default defineNuxtConfig({})
        //- utils/fine.ts
        export default (loan: Loan) => ref(0)
        //- types.d.ts
        interface Loan {}
        //- a.ts
        import { fine as charge } from '#imports'
        function one() { fine() }
        function two() { charge() }",
        "a.ts#one call utils/fine.ts#default
        a.ts#two call utils/fine.ts#default
        utils/fine.ts#default param_type types.d.ts#Loan
        utils/fine.ts#default call npm:vue",
    );
}

#[test]
fn a_syntax_error_costs_its_line_or_statement() {
    let tree = |broken: &str| {
        format!("//- a.js\nfunction f() {{}}\n{broken}\nexport function last() {{ f() }}\n")
    };
    check(
        &tree("function g() {\n  const = 1\n  f()\n}"),
        "a.js#g call a.js#f\na.js#last call a.js#f\nUnparsed a.js",
    );
    check(&tree("function g() {\n  if (x) {\n}"), "a.js#last call a.js#f\nUnparsed a.js");
}

#[test]
fn odd_files_cost_only_themselves() {
    for odd in ["[", "a+a+", "!", "x=>", "<a>", "if(a)b;else ", "`${", "new\n", "if (a)\n"] {
        let odd = odd.repeat(200_000);
        let tree = format!("//- a.ts\n{odd}1\n//- b.js\nconst f = () => f()");
        check(&tree, "Unparsed a.ts\nb.js#f call b.js#f");
    }
    let minified = "function a(){return a()};".repeat(100);
    check(&format!("//- a.js\n{minified}"), "Unknown a.js");
}

#[test]
fn symbols_carry_tags_decorators_and_type_only_imports() {
    let graph = graph(
        "//- a.ts
        import { Injectable as Service } from 'di'
        import { type B } from './b'
        /** @internal */
        @Service()
        export class A {}
        /** @deprecated use g */
        export function f(a: string): void
        export function f(a) {}
        //- b.ts",
    );
    let describe = |symbol: &crate::extract::graph::Symbol| {
        let details = symbol.details.as_ref().unwrap();
        format!("{} {:?} {:?}", symbol.name, details.doc_tags, details.decorators)
    };
    assert_eq!(
        graph.symbols.iter().map(describe).collect_vec(),
        [r#"A [("internal", "")] ["Injectable"]"#, r#"f [("deprecated", "use g")] []"#]
    );
    let type_only = graph.edges.iter().filter(|edge| edge.type_only).map(|edge| edge.line);
    assert_eq!(type_only.collect_vec(), [2]);
}
