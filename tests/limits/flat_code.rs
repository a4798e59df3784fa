//! Long chains and lists of branches are not taken for nesting.

use crate::{check, column, levels};

/// How many links or branches flat code has in these tests.
const LONG: usize = 20_000;

#[test]
fn long_flat_scripts_are_read() {
    for code in [
        format!("type Icon = {}; fetch('/end')", levels("| 'icon-#'\n", 10 * LONG)),
        format!(
            "export function f(x) {{ {} fetch('/end') }}",
            levels("if (x === #) return #\nelse ", LONG)
        ),
        format!(
            "export function f(x, y) {{ {} fetch('/end') }}",
            levels("if (x === #) y = g(#); else ", LONG)
        ),
        format!(
            "export function f(x) {{ switch (x) {{ {} default: fetch('/end') }} }}",
            levels("case #: return #\n", LONG)
        ),
        format!("export const f = x => {} fetch('/end')", levels("x === # ? # : ", LONG)),
        format!("export const f = x => {} fetch('/end')", levels("x === # || ", LONG)),
        format!("fetch({}'/end')", "'' + ".repeat(LONG)),
    ] {
        let facts = check("odd.ts", code, "");
        assert!(column(&facts, "calls", "url").contains(&"/end"));
    }
    let links = levels(".get('/r#', c => c.json(#))\n", LONG);
    let facts = check(
        "odd.ts",
        format!("import {{ Hono }} from 'hono'\nexport default new Hono(){links}"),
        "",
    );
    assert_eq!(column(&facts, "routes", "uri").len(), LONG + 1);
}

#[test]
fn long_flat_backends_are_read() {
    let php = |code: String| ("routes/odd.php", format!("<?php {code} Route::get($path);"));
    let python = |code: String| {
        let start = "from fastapi import FastAPI\napp = FastAPI()";
        ("main.py", format!("{start}\n{code}\n@app.get('/' + path)\ndef handle(): ..."))
    };
    for (path, code) in [
        php(format!(
            "$x = -1; {} $path = 'end';",
            levels("if ($x === #) $path = 'r#'; else /**/ ", LONG)
        )),
        php(format!("$path = {}'end';", "'' . ".repeat(LONG))),
        php(format!(
            "class B {{ public $p = 'end'; function b() {{ return $this; }} }} $path = (new B){}->p;",
            "->b()".repeat(LONG)
        )),
        python(format!("x = -1\n{}se: path = 'end'", levels("if x == #: path = 'r#'\nel", LONG))),
        python(format!("path = {}'end'", "'' + ".repeat(LONG))),
        python(format!("path = {}'end'", "'' or ".repeat(LONG))),
        python(format!(
            "class B:\n  p = 'end'\n  def b(self): return self\npath = B(){}.p",
            ".b()".repeat(LONG)
        )),
    ] {
        let facts = check(path, code, "");
        assert!(column(&facts, "routes", "uri").contains(&"end"), "{}", facts["routes"]);
    }
    let branches = levels("if (x == #) { } else ", LONG);
    for (path, code) in [
        (
            "odd.go",
            format!("package p\nfunc last() {{}}\nfunc f(x int) {{ {branches} {{ last() }} }}"),
        ),
        (
            "A.java",
            format!("class A {{ void last() {{}} void f(int x) {{ {branches} last(); }} }}"),
        ),
    ] {
        assert!(column(&check(path, code, ""), "edges", "type").contains(&"call"));
    }
}
