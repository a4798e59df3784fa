//! Each case is a tree whose `main.ts` exports a value as its default.

use crate::extract::interpret::{Domain, Js, core::tests::evaluate};

struct Plain;

impl Domain for Plain {
    type Dialect = Js;
    type Conventions = ();
}

#[track_caller]
fn check(code: &str, expected: &str) {
    assert_eq!(evaluate(code, || Plain).0, expected);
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
fn string_and_array_methods_work_around_holes() {
    check(
        "export default (id) => `/a/:id/${id}/`.replace(':id', id).replace(/\\/+$/, '')",
        "/a/{}/{}",
    );
    check(
        "export default ['a', null, 'b'].filter(Boolean).map(it => it.toUpperCase()).join('/')",
        "A/B",
    );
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
fn an_ambient_name_takes_no_value() {
    check("declare let x; for (x of ['a']) {} export default 'b'", "b");
}

#[test]
fn arguments_are_an_array() {
    check(
        "function f() { return [].slice.call(arguments, 1).join('') + Array.prototype.slice.call(arguments)[0] } export default f('a', 'b')",
        "ba",
    );
}

#[test]
fn a_star_export_leaves_the_default_behind() {
    check(
        "import * as all from './all'; export default Object.keys(all).join()\n//- all.ts\nexport * from './one'\n//- one.ts\nexport const a = 1; export default 2",
        "a",
    );
}

#[test]
fn no_library_has_a_meaning() {
    check("import { ref } from 'vue'; export default ref('a').value", "{}");
    check("import { camelCase } from 'lodash'; export default camelCase('a-b')", "{}");
}
