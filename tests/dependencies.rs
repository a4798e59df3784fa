//! Where specifiers and module names lead, by example and against `oxc_resolver`.

#[path = "dependencies/against_oxc.rs"]
mod against_oxc;
#[path = "dependencies/alone.rs"]
mod alone;
mod support;

use assay::{
    extract::{Options, Project, workspace::Workspace},
    facts::List,
};
use itertools::Itertools;

/// Compares the files that the first file of `tree` depends on with `expected`.
#[track_caller]
fn check(tree: &str, expected: &str) {
    let from = tree.lines().next().unwrap().trim_start_matches("//- ");
    let project = Project::new(Workspace::from_text(tree), Options::default()).unwrap();
    let dependencies = assay::arch::facts(&project, &[List::Dependencies]).unwrap().dependencies;
    let own = dependencies.unwrap().into_iter().filter(|it| it.from == from);
    assert_eq!(own.filter_map(|it| it.to).sorted().join(" "), expected, "{tree}");
}

/// The text of empty files.
fn empty(paths: &str) -> String {
    paths.split(' ').map(|path| format!("\n//- {path}\n")).collect()
}

#[test]
fn amd_lists_and_factories() {
    let files = empty("js/views/list.js js/util.js js/row.html js/late.js");
    for (code, expected) in [
        ("define(['./list', '../util', 'exports'], function () {})", "js/util.js js/views/list.js"),
        (
            "define('main', ['views/list', 'text!row.html', 'jquery'], function () {})",
            "js/row.html js/views/list.js",
        ),
        (
            "define(function (require) { require('../util'); require(['late']) })",
            "js/late.js js/util.js",
        ),
        ("requirejs(['util'])", "js/util.js"),
        ("function define() {}\ndefine(['./list'])", ""),
    ] {
        check(&format!("//- js/views/main.js\n{code}{files}"), expected);
    }
}

#[test]
fn globs_templates_and_urls() {
    let files = empty("lang/de.js lang/_draft.js lang/old/fi.js lang/notes.md");
    for (code, expected) in [
        ("import.meta.glob(['./lang/**/*.js', '!**/_*.js'])", "lang/de.js lang/old/fi.js"),
        (r"require.context('./lang', false, /^\.\/[A-Z]+\.js$/i)", "lang/de.js"),
        ("require('./lang/old/' + code)", "lang/old/fi.js"),
        ("import(`./lang/${code}.js`)", "lang/_draft.js lang/de.js lang/old/fi.js"),
        (
            "import(`./lang/${code}.js`)\n//- package.json\n{ \"devDependencies\": { \"vite\": \"6\" } }",
            "lang/_draft.js lang/de.js",
        ),
        ("import(`./${anything}`)", ""),
        ("new SharedWorker(new URL('lang/de.js', import.meta.url))", "lang/de.js"),
        ("new URL('./lang', import.meta.url); new URL('./lang/de.js', location.href)", ""),
    ] {
        check(&format!("//- main.js\n{code}{files}"), expected);
    }
}

#[test]
fn exports_follow_the_conditions_that_hold() {
    let kit = r#"
//- package.json
{ "workspaces": ["*"] }
//- kit/package.json
{ "name": "kit", "exports": { "react-native": "./native.js", "own": "./own.js", "browser": "./web.js", "require": "./old.js", "import": "./new.js" } }"#;
    let files = empty("kit/native.js kit/own.js kit/web.js kit/old.js kit/new.js");
    for (code, expected) in [
        ("import 'kit'", "kit/new.js"),
        ("require('kit')", "kit/old.js"),
        ("import 'kit'\n//- app/vite.config.js\nexport default {}", "kit/web.js"),
        (
            "import 'kit'\n//- app/vite.config.js\nexport default { resolve: { conditions: ['own'] } }",
            "kit/own.js",
        ),
        (
            "import 'kit'\n//- app/tsconfig.json\n{ \"compilerOptions\": { \"customConditions\": [\"own\"] } }",
            "kit/own.js",
        ),
        (
            "import 'kit'\n//- app/package.json\n{ \"dependencies\": { \"react-native\": \"1\" } }",
            "kit/native.js",
        ),
    ] {
        check(&format!("//- app/main.js\n{code}{kit}{files}"), expected);
    }
}

#[test]
fn a_folder_beats_a_component_unless_the_tool_tries_vue() {
    let tree = format!(
        "//- main.js\nimport './Table'\nimport './Row'{}",
        empty("Table.vue Table/index.js Row.vue")
    );
    check(&tree, "Row.vue Table/index.js");
    for tool in [
        "package.json\n{ \"devDependencies\": { \"laravel-mix\": \"6\" } }",
        "vite.config.js\nexport default { resolve: { extensions: ['.js', '.vue'] } }",
    ] {
        check(&format!("{tree}//- {tool}"), "Row.vue Table.vue");
    }
}

#[test]
fn module_suffixes_are_tried_in_order() {
    let config = r#"{ "compilerOptions": { "moduleSuffixes": [".native", ".gen", ""] } }"#;
    let files = empty("a.ts a.gen.ts a.native.ts b.gen.ts c/index.native.ts d.ts");
    check(
        &format!(
            "//- main.ts\nimport './a'\nimport './b.js'\nimport './c'\nimport './d'\n//- tsconfig.json\n{config}{files}"
        ),
        "a.native.ts b.gen.ts c/index.native.ts d.ts",
    );
}

#[test]
fn python_projects_declare_their_roots() {
    let shop = "//- shop/main.py\nfrom orchard.press import vat\n//- shop/pyproject.toml\n[project]\ndependencies = ['orchard-press']";
    let name = "pyproject.toml\n[project]\nname = 'orchard-press'\n";
    for manifest in [
        "[tool.setuptools.packages.find]\nwhere = ['lib']",
        "[tool.setuptools]\npackage-dir = { '' = 'lib' }",
        "[tool.setuptools]\npackage-dir = { 'orchard.press' = 'lib/orchard/press' }",
        "[tool.poetry]\npackages = [{ include = 'orchard', from = 'lib' }]",
        "[tool.hatch.build.targets.wheel]\npackages = ['lib/orchard']",
        "//- press/setup.cfg\n[options]\npackage_dir =\n    = lib\n",
        "//- press/setup.py\nsetup(package_dir={'': 'lib'})",
        "//- press/setup.py\nsetup(packages=find_namespace_packages(where='lib'))",
    ] {
        let vat = "press/lib/orchard/press/vat.py";
        check(&format!("{shop}\n//- press/{name}{manifest}{}", empty(vat)), vat);
    }
}

#[test]
fn only_a_python_script_sees_the_modules_beside_it() {
    let files = empty("config.py app/api/config.py");
    let importer = "\n//- app/main.py\nfrom app.api import orders";
    for (code, others, expected) in [
        ("import config", importer, "config.py"),
        ("import config", "", "app/api/config.py"),
        ("import config\nif __name__ == '__main__': pass", importer, "app/api/config.py"),
    ] {
        check(&format!("//- app/api/orders.py\n{code}{others}{files}"), expected);
    }
}
