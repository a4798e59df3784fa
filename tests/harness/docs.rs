//! Holds the manual and `--help` to the product: runs their commands, and reads their examples.
//!
//! A command must exit 0, or 1 if its comment says `exits 1`. A `console` block also quotes output.

mod recorded;
mod shape;
mod stage;

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    path::Path,
    process::Command,
    sync::LazyLock,
};

use rayon::prelude::*;
use regex::Regex;

use self::stage::Stage;
use crate::{read, support};

/// The pages that build a folder of their own, each with the least number of its commands.
const GUIDES: [(&str, usize); 5] = [
    ("docs/walkthrough.md", 8),
    ("docs/linter.md", 3),
    ("docs/openapi.md", 5),
    ("docs/scip.md", 5),
    ("docs/changes.md", 5),
];

/// The folder of the programs that stand in for other tools.
const STAND_INS: &str = ".stand-ins";

/// For each kind of JSON example: a key that tells it apart, and a command that reads `example.json`.
const READERS: &[(&str, &str)] = &[
    ("fixture", "assay eval --floors example.json --validate"),
    (
        "$reasons",
        "{ sed '$d' floors.json; echo ,; tail -c +2 example.json; } >both.json; assay eval --floors both.json --validate",
    ),
    ("dependencies", "assay score routes . --labels routes.json --extractor 'cat example.json'"),
    ("unresolved", "assay score refs . --labels example.json"),
    ("key", "assay score marks . --labels example.json"),
    ("uri", "assay score routes . --labels example.json"),
    ("url", "assay score http . --labels example.json"),
    ("roots", "mkdir vue2 vue3; assay score edges . --labels example.json"),
    ("language", "assay score deps . --labels example.json"),
    (
        "complete",
        "ln -s shop ../smelly; cp example.json expected-smells.json; assay score arch .. --labels . # exits 1",
    ),
    (
        "rows",
        "ln -s shop ../books; cp example.json expected-findings.json; assay score arch .. --labels .",
    ),
    ("clients", "cp example.json .assay/http.jsonc; assay calls ."),
    ("selectors", "assay check --config example.json --explain src/cart.ts"),
    ("entries", "assay check --baseline example.json # exits 1"),
    ("counts", "assay check --compare example.json # exits 1"),
];

#[test]
fn the_guides_work_as_written() {
    for (page, least) in GUIDES {
        let folder = tempfile::tempdir().unwrap();
        recorded::install(&folder.path().join(STAND_INS));
        let mut commands = 0;
        for block in blocks(page) {
            match block.language.as_str() {
                "console" => commands += follow(folder.path(), &block.text),
                _ => support::write(&folder, &block.file.unwrap(), block.text),
            }
        }
        assert!(commands >= least, "{page}");
    }
}

#[test]
fn console_blocks_show_real_output() {
    let sessions = blocks_in(&["console"]);
    assert!(sessions.map(|text| follow(support::repository(), &text)).sum::<usize>() >= 2);
}

#[test]
fn commands_run_as_shown() {
    let examples = HELP.values().map(|help| help.examples.clone());
    let scripts: Vec<String> = blocks_in(&["sh"]).chain(examples).collect();
    let commands: usize = scripts.par_iter().map(|script| run_script(script)).sum();
    println!("{commands} commands");
    assert!(commands >= 40);
}

#[test]
fn each_command_has_an_example() {
    for (command, help) in HELP.iter().filter(|(_, help)| help.subcommands.is_empty()) {
        assert!(help.examples.contains(command), "`{command} --help` shows no example");
    }
}

#[test]
fn json_examples_are_read() {
    let examples: Vec<String> = blocks_in(&["json", "jsonc"]).collect();
    examples.par_iter().for_each(|example| {
        let (_, command) = READERS
            .iter()
            .find(|(key, _)| example.contains(&format!("\"{key}\":")))
            .unwrap_or_else(|| panic!("add a reader to READERS for\n{example}"));
        let stage = Stage::new();
        support::write(stage.app(), "example.json", example);
        stage.run(command);
    });
    println!("{} examples", examples.len());
    assert!(examples.len() >= 10);
}

/// Covers what cannot be run: synopses, and the commands and flags that sentences name.
#[test]
fn named_commands_and_flags_exist() {
    let own_flags: BTreeSet<&str> =
        HELP.values().flat_map(|help| &help.flags).map(String::as_str).collect();
    let mut checked = 0;
    for page in pages() {
        let prose = BLOCK.replace_all(&read(support::repository(), &page), "").replace('\n', " ");
        let code = blocks(&page).into_iter().map(|block| block.text).collect::<String>();
        let lines = code.lines().map(|line| line.trim_start_matches("$ "));
        let spans = lines.chain(prose.split('`').skip(1).step_by(2));
        let (own, other): (Vec<_>, Vec<_>) = spans.partition(|span| span.starts_with("assay "));
        for span in &own {
            let (name, help) =
                HELP.iter().rfind(|(name, _)| starts_with_words(span, name)).unwrap();
            let next = &span[name.len()..];
            let is_known = help.subcommands.is_empty() || next.is_empty() || next.starts_with(" -");
            assert!(is_known, "{page}: `{span}` is no command");
            for flag in flags(span) {
                assert!(help.flags.contains(flag), "{page}: `{name}` has no {flag}");
            }
        }
        // A flag on its own is Assay's, or that of another program which the page shows with it.
        let (lone, foreign): (Vec<&str>, Vec<&str>) =
            other.iter().partition(|span| span.starts_with('-'));
        for flag in lone.iter().flat_map(|span| flags(span)) {
            let is_known = own_flags.contains(flag)
                || foreign.iter().any(|span| flags(span).any(|other| other == flag));
            assert!(is_known, "{page}: no command has {flag}");
        }
        checked += own.len() + lone.len();
    }
    println!("{checked} commands and flags");
    assert!(checked >= 100);
}

fn starts_with_words(text: &str, words: &str) -> bool {
    format!("{text} ").starts_with(&format!("{words} "))
}

/// The flags of a command, leaving out its quoted arguments and what follows a `|` or `#`.
fn flags(command: &str) -> impl Iterator<Item = &str> {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"'[^']*'| #.*| \| [a-z].*|(?:^|[ \[])(--?[a-z][a-z-]*)").unwrap()
    });
    FLAG.captures_iter(command).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// What `--help` says of a command.
struct Help {
    subcommands: Vec<String>,
    flags: BTreeSet<String>,
    examples: String,
}

/// Every command, by its words: `assay`, `assay bench`, `assay bench speed`.
static HELP: LazyLock<BTreeMap<String, Help>> = LazyLock::new(|| {
    let subcommand = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let option = Regex::new(r"(?m)^ {2,6}(?:-\w, )?--\S+").unwrap();
    let mut commands = BTreeMap::new();
    let mut waiting = vec!["assay".to_owned()];
    while let Some(name) = waiting.pop() {
        let text = run(support::repository(), &format!("COLUMNS=999 {name} --help"));
        let (reference, examples) = text.split_once("\nExample").unwrap_or((&text, ""));
        let subcommands = subcommand.captures_iter(reference).map(|found| found[1].to_owned());
        let options = option.find_iter(reference).flat_map(|found| flags(found.as_str()));
        let help = Help {
            subcommands: subcommands.filter(|name| name != "help").collect(),
            flags: options.map(str::to_owned).collect(),
            examples: examples.split_once('\n').unwrap_or_default().1.to_owned(),
        };
        waiting.extend(help.subcommands.iter().map(|subcommand| format!("{name} {subcommand}")));
        commands.insert(name, help);
    }
    commands
});

struct Block {
    /// The file that the sentence before the block names.
    file: Option<String>,
    language: String,
    text: String,
}

static BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?ms)(?:`([^`\n]+)`:\n\n)?^```(\w*)\n(.*?)^```").unwrap());

fn pages() -> Vec<String> {
    let pages = run(support::repository(), "ls README.md docs/*.md examples/*/README.md");
    pages.lines().map(str::to_owned).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let block = |found: regex::Captures| Block {
        file: found.get(1).map(|file| file.as_str().into()),
        language: found[2].into(),
        text: found[3].into(),
    };
    BLOCK.captures_iter(&read(support::repository(), page)).map(block).collect()
}

/// The blocks in these languages on every page but the guides.
fn blocks_in(languages: &[&str]) -> impl Iterator<Item = String> {
    let blocks = pages()
        .into_iter()
        .filter(|page| GUIDES.iter().all(|(guide, _)| page != guide))
        .flat_map(|page| blocks(&page));
    blocks.filter(|block| languages.contains(&block.language.as_str())).map(|block| block.text)
}

/// Runs the lines of a script in order, on a stage of its own, and returns how many call `assay`.
fn run_script(script: &str) -> usize {
    let script = script.replace("\\\n", "");
    // A synopsis is no command, and the adapter needs a tool that is not installed.
    let is_runnable = |line: &&str| {
        (line.starts_with("assay ") || line.starts_with("php "))
            && !line.contains(" [")
            && !line.contains("codegraph")
    };
    let lines: Vec<&str> = script.lines().map(str::trim).filter(is_runnable).collect();
    let stage = LazyLock::new(Stage::new);
    for line in &lines {
        // What writes a first file refuses to replace one.
        if line.starts_with("assay init") {
            stage.run("rm -rf floors.* expected");
        } else if line.contains(" --init") {
            stage.run("rm -f .assay/architecture.jsonc");
        }
        if line.contains(" fixtures/") {
            run(support::repository(), line);
        } else {
            stage.run(line);
        }
    }
    lines.iter().filter(|line| line.starts_with("assay ")).count()
}

/// Runs the commands of a console block, and returns how many there were.
fn follow(folder: &Path, session: &str) -> usize {
    let session = format!("\n{session}");
    let steps: Vec<&str> = session.split("\n$ ").skip(1).collect();
    for step in &steps {
        let (command, quoted) = step.split_once('\n').unwrap_or((step, ""));
        let output = run(folder, command);
        let mut lines = output.lines();
        for quoted in quoted.lines().filter(|line| *line != "...") {
            assert!(lines.any(|line| line == quoted), "{command}: no {quoted:?} in\n{output}");
        }
    }
    steps.len()
}

/// Runs a line in a shell, holds it to the exit code that its comment gives, and returns its output.
fn run(folder: &Path, command: &str) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_assay")).parent().unwrap();
    let result = Command::new("sh")
        .args(["-c", &format!("exec 2>&1; {command}")])
        .current_dir(folder)
        .env_clear()
        .env(
            "PATH",
            format!(
                "{}:{}:{}",
                binaries.display(),
                folder.join(STAND_INS).display(),
                env::var("PATH").unwrap()
            ),
        )
        .env("ASSAY_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
        .envs([
            ("GIT_AUTHOR_NAME", "Test"),
            ("GIT_COMMITTER_NAME", "Test"),
            ("EMAIL", "test@example.com"),
        ])
        .output()
        .unwrap();
    let output = String::from_utf8(result.stdout).unwrap();
    let comment = command.split_once(" # ").unwrap_or_default().1;
    let code = i32::from(comment.contains("exits 1") || comment.contains("exit 1"));
    assert_eq!(result.status.code(), Some(code), "{command}\n{output}");
    output
}
