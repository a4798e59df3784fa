//! The limits on the size and shape of one file.

use itertools::Itertools;

use crate::{check, column, levels, nest};

/// How a file in each language starts an assignment.
const OPENINGS: [(&str, &str); 5] = [
    ("odd.php", "<?php $x = "),
    ("odd.ts", "let x = "),
    ("odd.py", "x = "),
    ("odd.go", "package p\nvar x = "),
    ("Odd.vue", "<script>let x = "),
];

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
    let inlined = format!("<script>{}</script>", "function f(){return fetch('/a')};".repeat(1_000));
    check("odd.blade.php", inlined, "built bundle");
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
fn manifests_cannot_blow_up() {
    let aliases = format!("a0: &a0 [x, x]\n{}", levels("a#+: &a#+ [*a#, *a#]\n", 40));
    check("pnpm-workspace.yaml", aliases, "");
    check("package.json", format!(r#"{{ "workspaces": ["{}"] }}"#, "*a".repeat(200_000)), "");
    check("tsconfig.json", nest("{\"a\":", "1", "}", 200_000), "nesting depth");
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
