//! Generated programs are run by `node` and by the evaluator. Its answer is equal or unknown, never
//! different.
//!
//! `ASSAY_PROGRAMS=20000 cargo test --test real_node` tries more of them.

mod programs;

use std::process::Command;

use assay::extract::{
    Env,
    analyses::Analyses,
    interpret::{Domain, Evaluator, Js, Part, Value},
    lang::Wanted,
    modules::{Modules, Scripts},
    on_workers,
    workspace::Workspace,
};
use itertools::{Itertools, iproduct};

const PROGRAMS: u64 = 400;

struct Plain;

impl Domain for Plain {
    type Dialect = Js;
    type Conventions = ();
}

/// The values of a program's parameters. Their texts hold no letter that a program searches for.
fn inputs() -> Vec<String> {
    let (flags, lists) = (["true", "false"], ["[]", "['X']", "['X', 'Y', 'W']"]);
    iproduct!(["'ZZ'", "undefined"], flags, flags, lists)
        .map(|(optional, p, q, list)| format!("'Q', {optional}, {p}, {q}, {list}"))
        .collect()
}

/// For each program, what it returns for each input.
fn run_node(programs: &[String], inputs: &[String]) -> Vec<Vec<String>> {
    let calls = inputs.iter().map(|input| format!("program({input})")).join(", ");
    let script = format!(
        "console.log(JSON.stringify([{}].map(program => [{calls}])))",
        programs.join(",\n")
    );
    let file = tempfile::NamedTempFile::with_suffix(".mjs").unwrap();
    std::fs::write(&file, script).unwrap();
    let output = Command::new("node").arg(file.path()).output().expect("this test needs `node`");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The alternatives of a result. Each is the known pieces of a text, with a hole between any two.
type Answer = Vec<Vec<String>>;

/// The program's result with no input known, and with `input`.
fn evaluate(program: &str, input: &str) -> [Answer; 2] {
    let code = format!(
        "//- main.js\nexport const open = {program}\nexport const closed = () => open({input})"
    );
    let (workspace, env) = (&Workspace::from_text(&code), &Env::new());
    let (analyses, modules) =
        (&Analyses::new(workspace, Wanted::ALL, |_, _| true), &Modules::new(workspace));
    ["open", "closed"].map(|name| {
        let mut evaluator = Evaluator::new(Scripts { workspace, analyses, modules, env }, Plain);
        let (file, function) =
            evaluator.export(workspace.find("main.js").unwrap(), name).function().unwrap();
        evaluator.run_function(file, function, false).alternatives().map(pieces).collect()
    })
}

fn pieces(text: &Value) -> Vec<String> {
    text.parts(None).fold(vec![String::new()], |mut pieces, part| {
        match part {
            Part::Literal(literal) => pieces.last_mut().unwrap().push_str(&literal),
            Part::Hole(..) => pieces.push(String::new()),
        }
        pieces
    })
}

fn allows(answer: &Answer, real: &str) -> bool {
    answer.iter().any(|pieces| match &pieces[..] {
        [first, middle @ .., last] => {
            let rest =
                real.strip_prefix(first.as_str()).and_then(|it| it.strip_suffix(last.as_str()));
            let mut middle = middle.iter();
            rest.and_then(|rest| {
                middle.try_fold(rest, |rest, it| Some(rest.split_once(it.as_str())?.1))
            })
            .is_some()
        }
        whole => whole == [real],
    })
}

#[test]
fn an_answer_allows_only_texts_that_fit_it() {
    let answer = [vec!["a", "b", "a"], vec!["c"]]
        .map(|it| it.into_iter().map(String::from).collect())
        .to_vec();
    assert!(["aba", "aXbYa", "c"].iter().all(|real| allows(&answer, real)));
    assert!(!["a", "aa", "abac", "cc"].iter().any(|real| allows(&answer, real)));
}

#[test]
fn the_evaluator_never_differs_from_node() {
    let count = std::env::var("ASSAY_PROGRAMS").map_or(PROGRAMS, |it| it.parse().unwrap());
    let (programs, inputs) = ((0..count).map(programs::generate).collect_vec(), inputs());
    let (mut wrong, mut exact, mut telling) = (Vec::new(), 0, 0);
    for (index, (program, real)) in programs.iter().zip(run_node(&programs, &inputs)).enumerate() {
        let chosen = index % inputs.len();
        let [open, closed] = on_workers(|| evaluate(program, &inputs[chosen]));
        let checks = (0..inputs.len()).map(|it| (&open, it)).chain([(&closed, chosen)]);
        if let Some((answer, it)) =
            checks.into_iter().find(|(answer, it)| !allows(answer, &real[*it]))
        {
            let answer = answer.iter().map(|pieces| pieces.join("{}")).collect_vec();
            wrong.push(format!(
                "{program}\ngiven {}\nnode: {:?}\nours: {answer:?}",
                inputs[it], real[it]
            ));
        }
        exact += u64::from(closed == [[real[chosen].as_str()]]);
        telling += u64::from(!allows(&open, "?"));
    }
    println!(
        "{count} programs: {} differ, {exact} exact with known input, {telling} partly known without",
        wrong.len()
    );
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "the shortest that differ:\n\n{}", wrong.iter().take(8).join("\n\n"));
    // An evaluator that knew nothing would never differ.
    assert!(exact * 10 >= count * 8 && telling * 2 >= count, "too much is unknown");
}
