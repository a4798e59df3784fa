use super::*;

/// Looks up each name from `file`, and compares `name origin package? direct dev`.
#[track_caller]
fn check(tree: &str, file: &str, cases: &[(&str, &str)]) {
    let workspace = Workspace::from_text(&format!("{tree}\n//- {file}\n"));
    let packages = Packages::new(&workspace, &["member".to_owned()]);
    let file = workspace.find(file).unwrap();
    let ecosystem = Ecosystem::of(workspace.language(file).unwrap());
    for &(name, expected) in cases {
        let external = packages.external(file, ecosystem, name);
        let status = match (external.origin, &external.package, external.direct) {
            (Origin::Package, None, _) => "unknown",
            (Origin::Package, _, Some(true)) => "direct",
            (Origin::Package, ..) => "indirect",
            (origin, ..) => origin.into(),
        };
        let dev = external.dev.map_or("", |dev| if dev { " dev" } else { " prod" });
        assert_eq!(format!("{} {status}{dev}", external.name), expected, "for {name}");
    }
    assert_eq!(packages.diagnostics(), []);
}

#[test]
fn npm_takes_the_closest_manifest_then_the_lock() {
    let tree = r#"
//- package.json
{ "dependencies": { "pg": "1", "events": "1" }, "devDependencies": { "pg": "1", "@Test/kit": "1", "zod": "1" } }
//- package-lock.json
{ "packages": { "": {}, "node_modules/a/node_modules/tiny": { "dev": true }, "node_modules/ms": {} } }
//- web/package.json
{ "peerDependencies": { "zod": "1" }, }"#;
    let cases = [
        ("pg/lib/x", "pg direct prod"),
        ("@TEST/kit/dom", "@TEST/kit direct dev"),
        ("zod", "zod direct prod"),
        ("tiny", "tiny indirect dev"),
        ("ms", "ms indirect prod"),
        ("left-pad", "left-pad indirect"),
        ("path", "node:path builtin"),
        ("node:fs/promises", "node:fs builtin"),
        ("events", "events direct prod"),
    ];
    check(tree, "web/a.ts", &cases);
    check(tree, "member/a.ts", &[("pg", "pg indirect")]);
}

#[test]
fn pnpm_and_yarn_locks_give_dev_by_reach() {
    let manifest = r#"//- package.json
{ "dependencies": { "app": "1" }, "devDependencies": { "@x/tool": "1" } }"#;
    let locks = [
        "//- pnpm-lock.yaml\nsnapshots:\n  app@1.0.0:\n    dependencies:\n      both: 1.0.0\n  '@x/tool@1.0.0(app@1.0.0)':\n    \
         dependencies:\n      both: 1.0.0\n      '@x/only': 1.0.0\n  both@1.0.0: {}\n  '@x/only@1.0.0': {}",
        "//- yarn.lock\n# v1\napp@^1:\n  dependencies:\n    both \"^1\"\n\n\"@x/tool@^1\", \"@x/tool@1\":\n  dependencies:\n    \
         both \"^1\"\n    \"@x/only\" \"^1\"\n\nboth@^1:\n  version \"1\"\n\"@x/only@^1\":\n  version \"1\"",
        "//- yarn.lock\n\"app@npm:1\":\n  dependencies:\n    both: \"npm:1\"\n  peerDependencies:\n    \"@x/only\": 1\n\"@x/tool@npm:1\":\n  \
         dependencies:\n    \"@x/only\": \"npm:1\"\n\"both@npm:1\":\n  version: 1\n\"@x/only@npm:1\":\n  version: 1",
    ];
    for lock in locks {
        check(
            &format!("{manifest}\n{lock}"),
            "a.js",
            &[("both", "both indirect prod"), ("@x/only", "@x/only indirect dev")],
        );
    }
}

#[test]
fn composer_goes_by_prefix_then_by_name() {
    let manifest = r#"//- composer.json
{ "require": { "acme/mail": "1", "kit/time-zone": "1" }, "require-dev": { "probe/probe": "1" } }"#;
    let lock = r#"//- composer.lock
{ "packages": [
    { "name": "acme/mail", "autoload": { "psr-4": { "Acme\\": "" } } },
    { "name": "acme/core", "autoload": { "psr-4": { "Acme\\": "", "Acme\\Core\\": "", "Both\\": "" } } },
    { "name": "old/pear", "autoload": { "psr-0": { "Pear_": "", "Both": "" } } } ],
  "packages-dev": [{ "name": "probe/probe", "autoload": { "classmap": ["src"] } }] }"#;
    let cases = [
        (r"Acme\Letter", "acme/mail direct prod"),
        (r"acme\core\Clock", "acme/core indirect prod"),
        ("Pear_Date", "old/pear indirect prod"),
        (r"Both\Thing", r"Both\Thing unknown"),
        (r"Probe\Suite\Check", "probe/probe direct dev"),
        (r"\DateTimeImmutable", "ext-date builtin"),
        ("Probe", "probe/probe direct dev"),
        ("probe", "probe unknown"),
        ("strlen", "ext-core builtin"),
    ];
    check(&format!("{manifest}\n{lock}"), "a.php", &cases);
    check(
        manifest,
        "a.php",
        &[
            (r"Kit\TimeZone\Zone", "kit/time-zone direct prod"),
            (r"Kit\Other", r"Kit\Other unknown"),
        ],
    );
}

#[test]
fn python_requirements_give_names_and_aliases() {
    let tree = "
//- requirements.txt
# pinned
Ruamel.YAML[x]>=1 ; python_version > '3'
-r other.txt
opencv-python
opencv-python-headless
git+https://example.com/x.git#egg=inner_tool
//- requirements/test.txt
beautifulsoup4==4";
    let cases = [
        ("ruamel.yaml.main", "ruamel-yaml direct prod"),
        ("bs4.element", "beautifulsoup4 direct dev"),
        ("inner_tool", "inner-tool direct prod"),
        ("yaml", "pyyaml indirect"),
        ("cv2", "cv2 unknown"),
        ("requests.auth", "requests.auth unknown"),
        ("os.path", "python:os builtin"),
    ];
    check(tree, "a.py", &cases);
}

#[test]
fn python_locks_give_dev_by_group_category_or_reach() {
    let project = "//- pyproject.toml\n[project]\ndependencies = ['web']\n[dependency-groups]\nci = ['probe']\n";
    let package = |name: &str, rest: &str| format!("[[package]]\nname = '{name}'\n{rest}\n");
    let locks = [
        (
            "uv.lock",
            [
                package("web", "dependencies = [{ name = 'low' }]"),
                package("probe", "dependencies = [{ name = 'aid' }]"),
            ],
        ),
        (
            "poetry.lock",
            [package("low", "groups = ['dev', 'main']"), package("aid", "groups = ['dev']")],
        ),
        ("poetry.lock", [package("low", "category = 'main'"), package("aid", "category = 'dev'")]),
    ];
    for (name, packages) in locks {
        let tree = format!(
            "{project}//- {name}\n{}{}{}",
            packages.concat(),
            package("low", ""),
            package("aid", "")
        );
        let cases = [
            ("low", "low indirect prod"),
            ("aid", "aid indirect dev"),
            ("probe", "probe direct dev"),
            ("yaml", "yaml unknown"),
        ];
        check(&tree, "a.py", &cases);
    }
}

#[test]
fn go_takes_the_longest_required_module() {
    let tree = "//- go.mod\nmodule example.com/app\nrequire a.io/db v1.0.0\nrequire (\n\ta.io/db/pool v1.0.0 // indirect\n)\n\
                exclude (\n\tb.io/old v1.0.0\n)";
    let cases = [
        ("a.io/db/sql", "a.io/db direct"),
        ("a.io/db/pool/x", "a.io/db/pool indirect"),
        ("a.io/db/v2/sql", "a.io/db/v2/sql unknown"),
        ("b.io/old", "b.io/old unknown"),
        ("os/exec", "os/exec builtin"),
        ("C", "C ambient"),
    ];
    check(tree, "a.go", &cases);
}

#[test]
fn maven_takes_the_artifact_that_the_package_spells() {
    let dependency = |name: &str, scope: &str| {
        let (group, artifact) = name.split_once(':').unwrap();
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><scope>{scope}</scope></dependency>"
        )
    };
    let tree = format!(
        "//- pom.xml\n<project><properties><kit>org.kit</kit></properties><dependencies>{}</dependencies>\
         <dependencyManagement><dependencies>{}</dependencies></dependencyManagement></project>\n\
         //- app/pom.xml\n<project><dependencies>{}{}</dependencies></project>",
        dependency("${kit}:kit-core", "compile"),
        dependency("org.kit:kit-mail", "compile"),
        dependency("org.kit:kit-probe", "test"),
        dependency("org.tools:tools-text", "compile"),
    );
    let cases = [
        ("org.kit.Kit", "org.kit:kit-core direct prod"),
        ("org.kit.probe.Probe.Inner", "org.kit:kit-probe direct dev"),
        ("org.tools.image.Crop", "org.tools.image unknown"),
        ("com.google.common.base.Joiner", "com.google.guava:guava indirect"),
        ("javax.crypto.Cipher", "javax.crypto builtin"),
        ("javax.servlet.Filter", "javax.servlet unknown"),
    ];
    check(&tree, "app/A.java", &cases);
    check(&tree, "other/A.java", &[("org.tools.text.Wrap", "org.tools:tools-text indirect")]);
}

#[test]
fn gradle_lists_dependencies_in_several_ways() {
    let tree = r#"
//- gradle/libs.versions.toml
[libraries]
mail-api = { module = "org.mail:mail-api", version = "1" }
probe = "org.probe:probe:1"
[bundles]
testing = ["probe"]
//- app/build.gradle.kts
dependencies {
    api("org.kit:kit:$version")
    compileOnly(group = "org.marks", name = "marks")
    implementation(libs.mail.api)
    testImplementation(libs.bundles.testing)
    // implementation("org.old:old:1")
}"#;
    let cases = [
        ("org.kit.A", "org.kit:kit direct prod"),
        ("org.marks.A", "org.marks:marks direct prod"),
        ("org.mail.A", "org.mail:mail-api direct prod"),
        ("org.probe.A", "org.probe:probe direct dev"),
        ("org.old.A", "org.old unknown"),
    ];
    check(tree, "app/A.java", &cases);
}
