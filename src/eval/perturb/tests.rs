//! Each rewrite changes what it may, and nothing that would change the meaning.

use super::rewrite::Rewrite::{self, *};

/// In `expected`, `¶` stands for the comments and line break put into a chain.
#[track_caller]
fn check(rewrite: Rewrite, path: &str, text: &str, expected: &str) {
    let rewritten = rewrite.apply(path, text).map_or(text.to_owned(), |it| it.text);
    assert_eq!(rewritten.replace(" // .get('/was-here')\n    /* ; */ ", "¶"), expected);
}

#[test]
fn line_ends_change_except_in_php_values_and_shebangs() {
    check(
        Crlf,
        "a.php",
        "<?php\n$a = 'x\ny';\n$b = \"$a\n\";\r\n",
        "<?php\r\n$a = 'x\ny';\r\n$b = \"$a\n\";\r\n",
    );
    check(Crlf, "a.py", "#!/bin/python\nx = 1\n", "#!/bin/python\nx = 1\r\n");
    check(Crlf, "go.mod", "module a\n", "module a\r\n");
}

#[test]
fn a_byte_order_mark_goes_only_where_the_file_still_runs() {
    check(Bom, "a.ts", "let a", "\u{feff}let a");
    check(Bom, "a.php", "<?php a();", "\u{feff}<?php a();");
    for (path, text) in [
        ("a.php", "<?php namespace A;"),
        ("a.php", "<?php declare(strict_types=1);"),
        ("a.js", "#!/bin/node\n"),
        ("a.py", "# coding: latin-1\n"),
    ] {
        check(Bom, path, text, text);
    }
}

#[test]
fn chains_break_where_each_language_allows() {
    check(
        Chains,
        "a.php",
        r#"<?php A::b()?->c()->d("{$e->f()}")->g;"#,
        r#"<?php A¶::b()¶?->c()¶->d("{$e->f()}")->g;"#,
    );
    check(
        Chains,
        "a.ts",
        "(a).b()?.c('d.e()'); import.meta.glob('f')",
        "(a)¶.b()¶?.c('d.e()'); import.meta.glob('f')",
    );
    check(
        Chains,
        "a.vue",
        "<template>{{ a.b() }}</template>\n<script lang=\"ts\">a.b(<T>c)</script>",
        "<template>{{ a.b() }}</template>\n<script lang=\"ts\">a¶.b(<T>c)</script>",
    );
    check(
        Chains,
        "a.go",
        "package é\nvar x = a.B(c.d).(T)\n",
        "package é\nvar x = a.¶B(c.d).(T)\n",
    );
    check(
        Chains,
        "a.py",
        "a.b(c.d(f'{e.f()}'))",
        "a \\\n    .b(c  # .get('/was-here')\n    .d(f'{e.f()}'))",
    );
}

#[test]
fn quotes_change_only_where_the_value_stays() {
    check(
        Quotes,
        "a.php",
        r#"<?php f('a', "b", '$c', 'd\n', "it's");"#,
        r#"<?php f("a", 'b', '$c', 'd\n', "it's");"#,
    );
    check(
        Quotes,
        "a.js",
        r#"import a from 'a'; f("b", `c`, /'d'/)"#,
        r#"import a from "a"; f('b', `c`, /'d'/)"#,
    );
    check(Quotes, "a.py", r#"f('a', """b""", f'{c["d"]}')"#, r#"f("a", """b""", f'{c["d"]}')"#);
    check(
        Quotes,
        "a.go",
        r#"package a; var b = f("c", 'd', "\n")"#,
        r#"package a; var b = f(`c`, 'd', "\n")"#,
    );
}

#[test]
fn imports_are_reversed_unless_their_order_matters() {
    check(
        ImportOrder,
        "a.php",
        "<?php\nnamespace N;\nuse A;\nuse B;\n",
        "<?php\nnamespace N;\nuse B;\nuse A;\n",
    );
    check(
        ImportOrder,
        "a.js",
        "import a from 'a'\nimport b from 'b'\nimport 'c'\nimport d from 'd'; import e from 'e'\n",
        "import b from 'b'\nimport a from 'a'\nimport 'c'\nimport d from 'd'; import e from 'e'\n",
    );
    check(
        ImportOrder,
        "a.py",
        "from __future__ import annotations\nimport a\nimport b\nfrom c import x\nfrom d import x\n",
        "from __future__ import annotations\nimport b\nimport a\nfrom c import x\nfrom d import x\n",
    );
    check(
        ImportOrder,
        "a.go",
        "package a\nimport (\n\"b\"\n_ \"c\"\n)\n",
        "package a\nimport (\n_ \"c\"\n\"b\"\n)\n",
    );
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone() {
    check(Quotes, "a.js", "f('a'", "f('a'");
}

#[test]
fn each_new_line_knows_its_old_one() {
    assert_eq!(Chains.apply("a.js", "a.b().c()\nd()\ne.f()").unwrap().lines, [1, 1, 1, 2, 3, 3]);
}
