//! The limits of the interpreter of PHP and the evaluator of scripts.

use crate::{check, levels};

#[track_caller]
fn check_routes(code: &str, message: &str) {
    check("routes/odd.php", format!("<?php {code}"), message);
}

#[test]
fn the_interpreter_works_up_to_each_limit() {
    let recursion = |depth| format!("function f($n) {{ if ($n) f($n - 1); }} f({depth});");
    check_routes(&recursion(31), "");
    check_routes(&recursion(32), "32 levels of recursion");
    let concatenation = |length| format!("{}1;", "'' . ".repeat(length));
    check_routes(&concatenation(47_000), "");
    check_routes(&format!("if (x()); {}", "elseif (x());".repeat(24_000)), "48000 links");
    for (size, limit) in [("strlen(str_repeat('a', #))", 1 << 20), ("count(range(1, #))", 100_000)]
    {
        let route =
            |amount: usize| format!("Route::get({});", size.replace('#', &amount.to_string()));
        check_routes(&route(limit), "");
        check_routes(&route(limit + 1), "is not known");
    }
    let turns = |count| format!("for ($i = 0; $i < {count}; $i++);");
    check_routes(&turns(200_000), "");
    check_routes(&turns(400_000), "limit of steps");
}

#[test]
fn large_values_cost_steps() {
    let values =
        "$text = str_repeat('a', 1000000); $list = range(1, 20000); $route = Route::get('a');";
    for turn in [
        "$route->name($text);",
        "Route::match($list, ++$i);",
        "Route::resource(str_repeat('a.', 400000), 'C');",
        "$kept = (object) $list;",
        "(array) ($object ??= (object) $list);",
        "$text();",
        "array_diff($list, range(-20000, 0));",
        "str_replace($list, '', $text);",
        "$chain = function () use ($chain) {};",
    ] {
        check_routes(&format!("{values} while (true) {turn}"), "limit of steps");
    }
    check_routes(&format!("{values} $route->whereIn('a', array_fill_keys($list, $text));"), "");
    check_routes("fnmatch(str_repeat('*a', 400000), 'a');", "");
}

#[test]
fn a_large_enum_costs_steps_in_proportion() {
    let declaration = format!("enum E {{ {} }}", levels("case C#;", 20_000));
    check_routes(&format!("{declaration} Route::get(E::cases()[19999]->name);"), "");
    check_routes(&format!("{declaration} while (true) E::cases();"), "limit of steps");
}

#[test]
fn slow_patterns_cost_steps() {
    let large = r"preg_match('/(\w{20}){9}/', 'a')";
    check_routes(&format!("Route::get('a' . {large});"), "");
    check_routes(&format!("for ($i = 0; $i < 100; $i++) {large};"), "limit of steps");
    let route = |call: &str, length: usize| {
        format!("$text = str_repeat('a', {length}); Route::get('a' . strlen({call}));")
    };
    check_routes(&route("preg_replace('/a/', 'b', $text)", 32 << 10), "");
    check_routes(&route("preg_match('/b/', $text)", 1_000_000), "");
    for call in ["preg_replace('/.*b|a/', 'b', $text)", "preg_match('/(?=.*b)a/', $text)"] {
        check_routes(&route(call, 1_000_000), "is not known");
    }
}

#[test]
fn cycles_end() {
    check_routes("require __FILE__;", "includes itself");
    check_routes("Route::macro('again', 'Route::again'); Route::again();", "levels of nesting");
    let registrar = |name| format!("${name} = Route::name('{name}'); ${name}->prefix(${name});");
    check_routes(
        &format!("{} {} x() ? $a : $b;", registrar("a"), registrar("b")),
        "levels of nesting",
    );
    check("odd.ts", "class A extends B {}; class B extends A {}; fetch(new A().url)", "not known");
}

#[test]
fn the_script_evaluator_works_up_to_each_limit() {
    let calls = |depth| {
        levels("function f#() { return f#+() }\n", depth)
            + &format!("function f{depth}() {{ return '/a' }}\nfetch(f0())")
    };
    check("odd.ts", calls(30), "");
    check("odd.ts", calls(33), "nested too deeply");
    let choices = |count: usize| format!("fetch({}'/z')", levels("x#() ? '/a#' : ", count - 1));
    check("odd.ts", choices(24), "");
    check("odd.ts", choices(25), "not known");
    check("odd.ts", format!("let s = '/a'; {} fetch(s)", "s += s;".repeat(64)), "not known");
    let list = format!("const list = [{}];", levels("#,", 500));
    check(
        "odd.ts",
        list + "for (const a of list) for (const b of list) fetch(`/${a}/${b}`)",
        "too many steps",
    );
}

#[test]
fn the_calls_of_one_file_are_bounded() {
    let wrappers = |depth| {
        let doubling = levels("function f#+(url) { f#(url + 'a'); f#(url + 'b') }\n", depth);
        format!("function f0(url) {{ fetch(url) }}\n{doubling}f{depth}('/')")
    };
    check("odd.ts", wrappers(8), "");
    check("odd.ts", wrappers(30), "too many URLs");
    let runaway =
        "export function f#() { for (const a of list) for (const b of list) fetch('/' + a + b) }\n";
    check(
        "odd.ts",
        format!("const list = [{}];\n{}", levels("#,", 500), levels(runaway, 200)),
        "too many steps",
    );
}
