//! Each case is a tree whose `main.ts` exports a value as its default.

use itertools::Itertools;

use super::*;
use crate::extract::{
    Env, analyses::Analyses, lang::Wanted, modules::Modules, on_workers, workspace::Workspace,
};

/// An exported function is run out of context. Returns the diagnostics.
#[track_caller]
fn check(code: &str, expected: &str) -> Vec<Diagnostic> {
    let workspace = Workspace::from_text(&format!("//- main.ts\n{code}"));
    let (shown, diagnostics) = on_workers(|| {
        let analyses = Analyses::new(&workspace, Wanted::ALL, |_, _| true);
        let (modules, env) = (Modules::new(&workspace), Env::from([("SET".into(), "on".into())]));
        let scripts =
            Scripts { workspace: &workspace, analyses: &analyses, modules: &modules, env: &env };
        let mut evaluator = Evaluator::new(scripts, ());
        let mut value = evaluator.default_export(workspace.find("main.ts").unwrap());
        if let Some((file, function)) = value.as_object().and_then(|it| it.function()) {
            value = evaluator.run_function(file, function, false);
        }
        (show(&value), std::mem::take(&mut evaluator.diagnostics))
    });
    assert_eq!(shown, expected);
    diagnostics
}

fn show(value: &Value) -> String {
    let part = |part| match part {
        Part::Literal(text) => text.to_string(),
        Part::Hole(..) => "{}".to_owned(),
    };
    value.alternatives().map(|value| value.parts(None).map(part).join("")).sorted().join(" | ")
}

#[test]
fn follows_imports_barrels_and_common_js() {
    check(
        "import { a, space } from './barrel'; import data from './data.json'
         const { c } = require('./common')
         export default a + space.b + c + data.d
         //- barrel.ts\nexport * from './parts'; export * from './barrel'; export * as space from './parts'
         //- parts.ts\nexport const a = 'A'; enum E { B = 'B' }; export const b = E.B
         //- common.js\nexports.c = 'C'
         //- data.json\n{ \"d\": \"D\" }",
        "ABCD",
    );
}

#[test]
fn an_unknown_condition_gives_both_values() {
    check("export default (x) => { let u = 'a'; if (x) u += '/b'; return u }", "a | a/b");
    check(
        "export default (x) => { switch (x) { case 1: return 'a'; case 2: break; default: return 'c' } return 'b' }",
        "a | b | c",
    );
}

#[test]
fn values_chosen_by_one_condition_stay_together() {
    check(
        "export default (x) => { const a = x.y ? 'a' : 'b', c = !x.y ? 'd' : 'c'; return a + c }",
        "ac | bd",
    );
}

#[test]
fn classes_inherit_fields_getters_and_statics() {
    check(
        "class Base { static root = '/api'; kind = 'none'; constructor(private v: string) {}
           get url() { return `${Base.root}/${this.v}/${this.kind}` } one(id) { return this.url + '/' + id } }
         class Users extends Base { kind = 'users'; constructor() { super('v1') } one(id) { return super.one(id) + '/x' } }
         export default new Users().one(unknown)",
        "/api/v1/users/{}/x",
    );
}

#[test]
fn state_that_other_code_writes_has_each_value() {
    check("let tab = 'a'; function pick() { tab = 'b' }; export default () => tab", "a | b");
    check(
        "const o = { tab: 'a', pick(t) { this.tab = t } }; export default () => '/' + o.tab",
        "/a | /{}",
    );
    check(
        "const o = { tab: 'a', pick(t) { this.tab = t } }; export default () => { o.tab = 'c'; return o.tab }",
        "c",
    );
}

#[test]
fn string_and_array_methods_work_around_holes() {
    check(
        "export default (id) => `/a/:id/${id}/`.replace(':id', id).replace(/\\/+$/, '')",
        "/a/{}/{}",
    );
    check(
        "export default ['a', null, 'b'].filter(Boolean).map(it => it.toUpperCase()).join('/')",
        "A/B",
    );
    check("import { camelCase, upperFirst } from 'lodash'
           export default upperFirst(camelCase('./x/base-card.vue'.split('/').pop().replace(/\\.\\w+$/, '')))", "BaseCard");
}

#[test]
fn a_setting_takes_its_given_value_or_its_default() {
    check(
        "export default (process.env.SET || 'x') + (import.meta.env.UNSET ?? '-default')",
        "on-default",
    );
}

#[test]
fn cycles_end_as_unknown() {
    check(
        "import { b } from './b'; export const a = b; export default a\n//- b.ts\nexport { a as b } from './main'",
        "{}",
    );
    check("const f = () => f(); export default f()", "{}");
    check("let s = 'ab'; for (let i = 0; i < 500; i++) s += s; export default s.length", "{}");
}

#[test]
fn work_that_blows_up_hits_a_limit_and_says_so() {
    let levels =
        (0..30).map(|n| format!("const f{n} = () => {{ f{0}(); return f{0}() }};", n + 1)).join("");
    let diagnostics =
        check(&format!("{levels} const f30 = () => 'end'; export default f0()"), "{}");
    assert!(diagnostics[0].message.contains("too many steps"), "{diagnostics:?}");
}

#[test]
fn an_ambient_name_takes_no_value() {
    check("declare let x; for (x of ['a']) {} export default 'b'", "b");
}

#[test]
fn a_large_object_keeps_its_members() {
    let members = (0..100).map(|n| format!("k{n}: 'v{n}'")).join(",");
    check(
        &format!("const o = {{ {members}, k3: 'w' }}; export default o.k3 + o.k24 + o.k99"),
        "wv24v99",
    );
}

#[test]
fn arguments_and_lodash_paths_are_followed() {
    check(
        "function f() { return [].slice.call(arguments, 1).join('') + Array.prototype.slice.call(arguments)[0] } export default f('a', 'b')",
        "ba",
    );
    check("export default _.trim(_.get({ a: { b: '/x/y/' } }, 'a.b'), '/')", "x/y");
}
