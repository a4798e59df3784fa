//! Each limit, from below and from above, under caps on memory and processor time.

#![cfg(target_os = "linux")]

mod support;

use std::{path::Path, time::Duration};

use assert_cmd::Command;
use itertools::Itertools;
use serde_json::Value;
use support::{command, run, tree, write};

/// A gibibyte beside the stack of one worker, and many times what the slowest case takes.
const CAPS: &str = "ulimit -d 1310720 && ulimit -t 60";

/// Code that must give its facts, whatever else the tree holds.
const SOUND_FILES: &str = "//- sound.ts
import 'some-package'
export const load = () => fetch('/sound')
//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- routes/web.php
<?php Route::group([], __DIR__.'/odd.php'); Route::get('sound');
//- routes/odd.php
";

/// How a file in each language starts an assignment.
const OPENINGS: [(&str, &str); 5] = [
    ("odd.php", "<?php $x = "),
    ("odd.ts", "let x = "),
    ("odd.py", "x = "),
    ("odd.go", "package p\nvar x = "),
    ("Odd.vue", "<script>let x = "),
];

/// `message` is part of some diagnostic; when it is empty, there must be none. It gives the facts.
#[track_caller]
fn check(path: &str, content: impl AsRef<[u8]>, message: &str) -> Value {
    let (folder, content) = (tree(SOUND_FILES), content.as_ref());
    let closing: &[u8] = if path.ends_with(".vue") { b"</script>" } else { b"" };
    write(&folder, path, [content, closing].concat());
    let case = format!("{path}: {}", String::from_utf8_lossy(&content[..content.len().min(200)]));
    // A run that hits a cap ends by a signal, before any assertion could name the case.
    println!("{case}");

    let facts = run(&mut capped(&folder, CAPS, "extract --json", 1)).exits(0).json();
    assert!(column(&facts, "routes", "uri").contains(&"sound"), "{case}");
    assert!(column(&facts, "calls", "url").contains(&"/sound"), "{case}");
    let messages = column(&facts, "diagnostics", "message").join("\n");
    assert!(
        messages.contains(message) && messages.is_empty() == message.is_empty(),
        "{case}\n{messages}"
    );
    facts
}

fn capped(folder: impl AsRef<Path>, caps: &str, arguments: &str, threads: usize) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{caps} && exec \"$0\" {arguments} --no-cache")]);
    command.arg(env!("CARGO_BIN_EXE_assay")).current_dir(folder);
    command.env("RAYON_NUM_THREADS", threads.to_string());
    command
}

fn column<'f>(facts: &'f Value, list: &str, key: &str) -> Vec<&'f str> {
    let rows = facts[list].as_array().unwrap().iter();
    rows.map(|row| &row[key]).filter_map(Value::as_str).collect()
}

#[track_caller]
fn check_routes(code: &str, message: &str) {
    check("routes/odd.php", format!("<?php {code}"), message);
}

fn nest(opening: &str, inner: &str, closing: &str, depth: usize) -> String {
    opening.repeat(depth) + inner + &closing.repeat(depth)
}

/// One copy of `template` for each level, in which `#` is the level and `#+` the next.
fn levels(template: &str, count: usize) -> String {
    let copy = |level: usize| {
        template.replace("#+", &(level + 1).to_string()).replace('#', &level.to_string())
    };
    (0..count).map(copy).collect()
}

#[test]
fn a_file_may_have_16_mib() {
    check("odd.py", "#".repeat(16 << 20), "");
    check("odd.py", "#".repeat((16 << 20) + 1), "larger than the limit of 16 MiB");
}

#[test]
fn an_odd_file_costs_only_itself() {
    let bytes = (0..=255).cycle().take(4096).collect_vec();
    for (path, opening) in OPENINGS {
        check(path, opening.to_owned() + &nest("(", "1", ")", 200_000), "nested");
        check(path, opening.to_owned() + "{{ ) =", "syntax error");
        check(path, [opening.as_bytes(), b"\"caf\xe9\";"].concat(), "not UTF-8");
        let refusal = if path.ends_with(".go") { "binary file" } else { "syntax error" };
        check(path, [opening.as_bytes(), &bytes].concat(), refusal);
    }
    check("odd.min.js", "function f(){return 1};".repeat(10_000), "built bundle");
}

#[test]
fn nesting_is_read_up_to_each_limit() {
    let [php, ts, python, go, _] = OPENINGS;
    for ((path, opening), limit) in [(php, 512), (ts, 600)] {
        check(path, format!("{opening}{};", nest("[", "1", "]", limit - 12)), "");
        check(path, format!("{opening}{};", nest("[", "1", "]", limit + 1)), "nested");
    }
    for ((path, opening), link, limit) in
        [(php, "+a", 48_000), (ts, ".b", 48_000), (python, ".b", 48_000), (go, ".b", 48_000)]
    {
        check(path, format!("{opening}a{};", link.repeat(limit - 500)), "");
        check(path, format!("{opening}a{};", link.repeat(limit + 1)), "nested");
    }
}

#[test]
fn many_threads_fit_under_a_cap_on_address_space() {
    let folder = tree(SOUND_FILES);
    for (arguments, expected) in
        [("extract --json", "/sound"), ("routes", "sound"), ("calls", "1 call")]
    {
        for cap in ["ulimit -v 8000000", "ulimit -v 1000000", "ulimit -d 1000000"] {
            let output = run(&mut capped(&folder, cap, arguments, 64)).exits(0).stdout;
            assert!(output.contains(expected), "{cap}: {output}");
        }
        let error = run(&mut capped(&folder, "ulimit -d 200000", arguments, 64)).exits(2).stderr;
        assert!(error.contains("cannot start a thread"), "{error}");
    }
}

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

#[test]
fn the_longest_chains_fit_the_stack() {
    for (path, opening, link, count, closing) in [
        ("odd.ts", "x = ", "!", 65_000, "a"),
        ("odd.ts", "x = ", "a=>", 21_000, "a"),
        ("odd.ts", "x = a", "+a", 239_000, ""),
        ("odd.ts", "x = a", "+a", 2_000_000, ""),
        ("odd.ts", "x = a", "()", 79_000, ""),
        ("odd.ts", "x = ", "a?b:", 39_000, "a"),
        ("odd.ts", "x = ", "await +", 200_000, "a"),
        ("odd.ts", "", "if(a);else ", 79_000, "fetch('/a')"),
        ("odd.py", "x = a", "()", 64_000, ""),
        ("odd.go", "package p\nfunc f() {", "if a {} else ", 50_000, "{} }"),
        ("A.java", "class A {{", "if (a) {} else ", 50_000, "{} }}"),
    ] {
        check(path, [opening, &link.repeat(count), closing].concat(), "nested");
    }
}

#[test]
fn what_a_parser_cannot_bear_is_refused_before_it() {
    check("odd.php", format!("<?php {}", ")".repeat(2_000_000)), "nested");
    check("odd.php", format!("<?php [{}];", "1,".repeat(1_000_001)), "over 2000000 tokens");
    check("odd.php", format!("<?php {};", nest("\"{$a[", "1", "]}\"", 50_000)), "nested");
    check("odd.go", format!("package p\n{}", "//\n".repeat(4_000_000)), "too many comments");
    check("odd.py", "-".repeat(2_000_000), "nested");
    check("odd.py", format!("import {}a", "a.".repeat(50_000)), "nested");
    check("odd.py", nest("f'{", "1", "}'", 100_000), "nested");
    check("odd.ts", format!("x = {}1", "a?(b):c=>\n".repeat(1_900)), "not read: nested");
    check("odd.ts", format!("x = {}", nest("a<(b = ", "1", ")", 26)), "not read: nested");
}

#[test]
fn a_refusal_names_its_line() {
    let minuses = format!("{}x = {}1\ny = 2\n", "y = 1\n".repeat(6), "-".repeat(200_000));
    let namespace = format!("{}namespace {}a {{}}", "//\n".repeat(6), "a.".repeat(9_000));
    for (path, code) in [("odd.py", minuses), ("odd.ts", namespace)] {
        assert_eq!(check(path, code, "nested")["diagnostics"][0]["line"], 7);
    }
}

#[test]
fn a_script_past_repair_keeps_the_imports_before_its_errors() {
    let code = format!("import './sound'\nfunction f( {{\n{}", "function g() {}\n".repeat(90));
    let facts = check("odd.ts", code, "syntax error");
    assert!(column(&facts, "dependencies", "from").contains(&"odd.ts"));
}

#[test]
fn long_data_is_not_taken_for_nesting() {
    check("odd.php", format!("<?php $x = '{}';", "(".repeat(200_000)), "");
    check(
        "odd.php",
        format!("<?php '{}'; {}", "(".repeat(9_000), "#[A] fn () => (int) \"($x\";".repeat(5_000)),
        "",
    );
    check("odd.php", format!("<?php {}", "\"{$a[\"${b}\"]}\";".repeat(20_000)), "");
    check("odd.py", format!("x = ({})", "'('\n".repeat(60_000)), "");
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
fn a_shared_go_comment_counts_for_each_name() {
    let comment = format!("// {}\n", "a".repeat(16_000));
    let group = |names| format!("package p\n{comment}var (\n{})", levels("a# int\n", names));
    check("odd.go", group(1_000), "");
    check("odd.go", group(1_100), "too many names share");
}

#[test]
fn a_go_file_may_end_without_a_line_break() {
    check("odd.go", "package p\ntype T struct{}", "");
    check("odd.go", "package p\ntype T interface{ A |", "syntax error");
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

#[test]
fn manifests_cannot_blow_up() {
    let aliases = format!("a0: &a0 [x, x]\n{}", levels("a#+: &a#+ [*a#, *a#]\n", 40));
    check("pnpm-workspace.yaml", aliases, "");
    check("package.json", format!(r#"{{ "workspaces": ["{}"] }}"#, "*a".repeat(200_000)), "");
    check("tsconfig.json", nest("{\"a\":", "1", "}", 200_000), "nesting depth");
}

#[test]
fn a_pipe_in_place_of_a_config_file_is_not_waited_for() {
    for (path, code) in
        [(".assay/architecture.jsonc", 2), ("sub/.gitignore", 0), ("tsconfig.json", 0)]
    {
        let folder = tree("//- .assay/notes.txt\n//- sub/notes.txt\n");
        Command::new("mkfifo").arg(folder.path().join(path)).assert().success();
        run(command(folder.path()).args(["extract", "--json"]).timeout(Duration::from_secs(60)))
            .exits(code);
    }
}

#[test]
fn java_is_read_up_to_its_limits() {
    let class = |body: String| format!("class A {{ A b() {{ return this; }} {body} }}");
    let value = |code: String| class(format!("A x = {code};"));
    let numbered = |count, each: &dyn Fn(usize) -> String| (0..count).map(each).join("");
    check("A.java", value(format!("b(){}", ".b()".repeat(47_000))), "");
    check("A.java", value(format!("b(){}", ".b()".repeat(48_001))), "nested");
    check("A.java", value(nest("(", "1", ")", 200_000)), "nested");
    check("A.java", value(format!("\"\"{}", "+ b()".repeat(50_000))), "");
    check("A.java", value(nest("java.util.Optional.of(this).map(it -> ", "it", ").get()", 60)), "");
    check("A.java", value("{{ ) =".into()), "syntax error");
    check("A.java", value("\"\0\"".into()), "");
    check("A.java", "\0\u{1}\0", "binary file");
    check("A.java", "import a.*;\n".repeat(129), "imports end in");

    let pairs = numbered(200, &|it| format!("var v{} = java.util.Map.of(v{it}, v{it});", it + 1));
    check("A.java", class(format!("void f(A v0) {{ {pairs} f(v200); }} void f(int it) {{}}")), "");
    let cycles = "class B<T extends U, U extends T> extends C<B<T, T>> { T t; { t.b(); b(); } } class C<T> extends B<C<T>, T> {}";
    check("A.java", cycles, "");
    let bases = numbered(2_000, &|it| format!("class C{it} extends C{} {{}}", it + 1));
    check("A.java", format!("{bases} class D {{ {{ new C0().m(); }} }}"), "look-ups");
    let overloads = numbered(1_025, &|it| format!("void m(T{it} it) {{}}"));
    check("A.java", class(format!("{overloads} {{ m(null); }}")), "look-ups");
}
