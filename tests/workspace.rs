//! Which files are read, and what becomes of the output.

mod support;

use std::{collections::BTreeSet, path::Path, process::Command};

use support::{assay, git, tree, write};

/// The files in a list of the facts; for diagnostics, those of files that were not read in full.
fn files_in(folder: impl AsRef<Path>, list: &str) -> Vec<String> {
    let facts = assay(folder, "extract --json").exits(0).json();
    let rows = facts[list].as_array().unwrap().iter().filter(|row| row["kind"] != "unknown");
    let files: BTreeSet<_> = rows.map(|row| row["file"].as_str().unwrap().to_owned()).collect();
    files.into_iter().collect()
}

const FUNCTION: &str = "export function f() {}\n";

#[test]
fn ignored_files_count_only_when_git_tracks_them() {
    let app = tree("//- .gitignore\ngen/\n//- .assayignore\nsamples/\n//- composer.json\n{}");
    for folder in
        ["src", "gen/kept", "gen/built", "samples", "vendor", "src/vendor", "node_modules/x"]
    {
        write(&app, &format!("{folder}/a.ts"), FUNCTION);
    }
    assert_eq!(files_in(&app, "symbols"), ["src/a.ts", "src/vendor/a.ts"]);
    git(&app, "init");
    git(&app, "add --force gen/kept samples vendor src");
    assert_eq!(files_in(&app, "symbols"), ["gen/kept/a.ts", "src/a.ts", "src/vendor/a.ts"]);
}

#[test]
fn the_rules_of_the_repository_count_in_a_sub_folder() {
    let top = tree("//- .gitignore\nbuilt/\n/apps/shop/gen\n//- apps/.assayignore\nsamples/");
    git(&top, "init");
    write(&top, ".git/info/exclude", "*.local.ts");
    write(&top, "apps/shop/.gitignore", "!kept.local.ts");
    for path in ["a", "built/a", "built/gen/a", "gen/a", "samples/a", "a.local", "kept.local"] {
        write(&top, &format!("apps/shop/{path}.ts"), FUNCTION);
    }
    assert_eq!(files_in(top.path().join("apps/shop"), "symbols"), ["a.ts", "kept.local.ts"]);
    // A folder that is ignored, and is scanned all the same, is read.
    assert_eq!(files_in(top.path().join("apps/shop/built"), "symbols"), ["a.ts", "gen/a.ts"]);
}

#[test]
fn a_submodule_has_only_its_own_rules() {
    let top = tree("//- .gitignore\nlib/\n//- .gitmodules\n\tpath = kit\n//- kit/.gitignore\ngen/");
    for path in ["lib/a.ts", "kit/lib/a.ts", "kit/gen/kept.ts", "kit/gen/built.ts"] {
        write(&top, path, FUNCTION);
    }
    assert_eq!(files_in(&top, "symbols"), ["kit/lib/a.ts"]);
    git(&top, "init");
    for arguments in ["init", "add --force gen/kept.ts"] {
        git(top.path().join("kit"), arguments);
    }
    assert_eq!(files_in(&top, "symbols"), ["kit/gen/kept.ts", "kit/lib/a.ts"]);
}

#[test]
fn braces_in_ignore_files_are_plain_text() {
    let app = tree("//- .gitignore\n*.{ts,js}\n{{name}}/\n\\{b}/\n");
    ["a.ts", "{{name}}/a.ts", "{b}/a.ts"].iter().for_each(|path| write(&app, path, FUNCTION));
    assert_eq!(files_in(&app, "symbols"), ["a.ts"]);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_tree_is_read_and_pipes_and_loops_do_not_hang() {
    let folder = tree(
        r#"
//- secret/s.ts
export const URL = '/outside'
//- secret/routes.php
<?php Route::get('outside', fn () => 1);
//- app/tsconfig.json
{ "compilerOptions": { "paths": { "far/*": ["../secret/*"] } } }
//- app/a.ts
import { URL as A } from '../secret/s'; import { URL as B } from 'far/s'; import { URL as C } from './linked/s'
import { URL as D } from './inner/b'
export function f() { fetch(A); fetch(B); fetch(C); fetch(D) }
//- app/real/b.ts
export const URL = '/inside'
//- app/composer.json
{ "require": { "laravel/framework": "^12.0" } }
//- app/bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure()->withRouting(web: __DIR__.'/../routes/web.php')->create();
//- app/routes/web.php
<?php require __DIR__.'/../../secret/routes.php'; require __DIR__.'/../linked/routes.php';
"#,
    );
    let app = folder.path().join("app");
    for (target, link) in [
        ("../secret", "linked"),
        ("../secret/s.ts", "s.ts"),
        ("real", "inner"),
        (".", "loop"),
        ("me.ts", "me.ts"),
    ] {
        std::os::unix::fs::symlink(target, app.join(link)).unwrap();
    }
    assert!(Command::new("mkfifo").arg(app.join("pipe.ts")).status().unwrap().success());
    let facts = assay(&app, "extract --json").exits(0).stdout;
    assert!(
        facts.contains("\"/inside\"")
            && !facts.contains("/outside\"")
            && !facts.contains("\"outside"),
        "{facts}"
    );
    assert_eq!(files_in(&app, "diagnostics"), ["me.ts", "pipe.ts", "s.ts"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let run = |stdout: std::process::Stdio| {
        let arguments = ["extract", "fixtures/lending-library", "--json", "--no-cache"];
        let mut command = Command::new(env!("CARGO_BIN_EXE_assay"));
        let output = command
            .args(arguments)
            .current_dir(support::repository())
            .stdout(stdout)
            .output()
            .unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run(std::io::pipe().unwrap().1.into()), (Some(0), String::new()));
    let (code, message) = run(std::fs::File::create("/dev/full").unwrap().into());
    assert!(code == Some(2) && message.contains("No space left"), "{message}");
}
