//! Each limit, from below and from above, under caps on memory and processor time.

#![cfg(target_os = "linux")]

mod evaluators;
mod flat_code;
mod parsers;
#[path = "../support/mod.rs"]
mod support;
mod system;

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;
use support::{run, tree, write};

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
