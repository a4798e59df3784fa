//! The core under a made-up language, which has the syntax of JS and nothing else of it.
//!
//! Each case is a tree whose `main.ts` exports a value as its default. An import names a file.

use itertools::Itertools;

use super::*;
use crate::extract::{Env, analyses::Analyses, lang::Wanted, on_workers, workspace::Workspace};

struct ByName<'w>(&'w Workspace);

impl Resolver for ByName<'_> {
    fn resolve(&self, _: FileId, specifier: &str) -> Resolved {
        let file = ["ts", "js", "json"].iter().find_map(|extension| {
            self.0.find(&format!(
                "{}.{extension}",
                specifier.trim_start_matches("./").trim_end_matches(".json")
            ))
        });
        file.map_or_else(|| Resolved::Package(specifier.into()), Resolved::File)
    }
}

/// The alternatives of the export, with `{}` for what is not known. A function is run out of context.
pub fn evaluate<D: Domain>(code: &str, domain: fn() -> D) -> (String, Vec<Diagnostic>) {
    let workspace = &Workspace::from_text(&format!("//- main.ts\n{code}"));
    on_workers(|| {
        let analyses = &Analyses::new(workspace, Wanted::ALL, |_, _| true);
        let (modules, env) = (&ByName(workspace), &Env::from([("SET".into(), "on".into())]));
        let mut evaluator = Evaluator::new(Scripts { workspace, analyses, modules, env }, domain());
        let mut value = evaluator.export(workspace.find("main.ts").unwrap(), "default");
        if let Some((file, function)) = value.function() {
            value = evaluator.run_function(file, function, false);
        }
        let shown = value
            .alternatives()
            .map(|it| it.spelled('\0').replace('\0', "{}"))
            .sorted()
            .join(" | ");
        (shown, std::mem::take(&mut evaluator.diagnostics))
    })
}

/// An empty list is false, a class is called without `new` and initialised by `init`, and
/// arguments are given last first.
#[derive(Default)]
struct Toy;

impl<D: Domain<Dialect = Self>> Dialect<D> for Toy {
    type File = ();

    const CONSTRUCTOR: &str = "init";

    fn global(toy: &mut Evaluator<D>, _: FileId, name: &str) -> Value {
        toy.external(Root::Global(name.into()))
    }

    fn method(_: &mut Evaluator<D>, receiver: &Value, call: &Call) -> Option<Value> {
        (call.name? == "upper").then_some(receiver.as_str()?.to_uppercase().as_str().into())
    }

    fn call(toy: &mut Evaluator<D>, call: &Call) -> Option<Value> {
        (call.callee.as_object()?.is_class() && !call.is_new)
            .then(|| toy.perform(&Call { is_new: true, ..*call }))
    }

    fn arguments(_: &mut Evaluator<D>, _: (FileId, FunctionId), call: &Call) -> Box<[Value]> {
        call.arguments.iter().rev().cloned().collect()
    }

    fn member(_: &mut Evaluator<D>, _: &Value, _: &str, _: &Value) -> Option<Value> {
        None
    }

    fn truth(value: &Value) -> Option<bool> {
        value
            .as_object()
            .filter(|it| it.is_array())
            .map_or(value.truth(), |list| Some(list.len() > 0))
    }
}

/// Gives the package `shop` a meaning: `price(name)` is `$name`.
struct Shop;

impl Domain for Shop {
    type Dialect = Toy;
    type Conventions = ();

    fn call(toy: &mut Evaluator<Self>, call: &Call) -> Option<Value> {
        let callee = call.callee.as_external()?;
        (callee.package()? == "shop" && callee.name()? == "price")
            .then(|| toy.concatenate(&[("$".into(), None), (call.argument(0).clone(), None)]))
    }
}

#[track_caller]
fn check(code: &str, expected: &str) -> Vec<Diagnostic> {
    let (shown, diagnostics) = evaluate(code, || Shop);
    assert_eq!(shown, expected);
    diagnostics
}

#[test]
fn the_dialect_decides_truth_arguments_and_built_ins() {
    check("export default ([] ? 'a' : 'b') + ([] || 'c') + ([0] && 'd')", "bcd");
    check("const join = (a, b) => a + b; export default join('a', 'b')", "ba");
    check("export default 'a'.upper() + 'b'.toUpperCase() + String('c')", "A{}{}");
}

#[test]
fn the_domain_sees_a_package_however_it_is_reached() {
    check(
        "import { cost } from 'all'; export default cost('tea') + cost.other('x')\n//- all.ts\nexport * from 'one'\n//- one.ts\nimport * as shop from 'shop'; export const cost = shop.price",
        "$tea{}",
    );
}

#[test]
fn a_path_is_text_like_any_other() {
    check("const row = { id: '' }; export default 1 + '/a/' + 2 + row.id", "1/a/2");
    check(
        "export default (a, b, c) => 'x?' + (a ? 'a' : '') + (b ? 'b' : '') + (c ? 'c' : '')",
        "x? | x?a | x?ab | x?abc | x?ac | x?b | x?bc | x?c",
    );
}

#[test]
fn loops_patterns_and_closures_run() {
    check(
        "let s = ''; for (const [k, { v = 'd' }] of [['a', {}], ['b', { v: 'e' }]]) s += k + v; export default s",
        "adbe",
    );
    check(
        "let s = ''; for (let i = 0; i < 9; i++) { if (i == 1) continue; if (i == 3) break; s += i } export default s",
        "02",
    );
    check(
        "const counter = () => { let n = 0; return () => 'n' + (n = n + 1) }; const next = counter(); export default next() + next()",
        "n1n2",
    );
}

#[test]
fn a_branch_that_leaves_takes_its_writes_along() {
    check("export default (x) => { let u = 'a'; if (x) { u = 'b'; throw u } return u }", "a");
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
        "class Base { static root = '/api'; kind = 'none'; init(v) { this.v = v }
           get url() { return `${Base.root}/${this.v}/${this.kind}` } one(id) { return this.url + '/' + id } }
         class Users extends Base { kind = 'users'; one(id) { return super.one(id) + '/x' } }
         export default Users('v1').one(unknown)",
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
fn work_that_blows_up_hits_a_limit_and_says_so() {
    let levels =
        (0..30).map(|n| format!("const f{n} = () => {{ f{0}(); return f{0}() }};", n + 1)).join("");
    let diagnostics =
        check(&format!("{levels} const f30 = () => 'end'; export default f0()"), "{}");
    assert!(diagnostics[0].message.contains("too many steps"), "{diagnostics:?}");
}

#[test]
fn a_large_object_keeps_its_members() {
    let members = (0..100).map(|n| format!("k{n}: 'v{n}'")).join(",");
    check(
        &format!("const o = {{ {members}, k3: 'w' }}; export default o.k3 + o.k24 + o.k99"),
        "wv24v99",
    );
}
