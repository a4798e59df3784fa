//! What the system may refuse or hold up: threads, and files that are pipes.

use std::time::Duration;

use assert_cmd::Command;

use crate::{
    SOUND_FILES, capped,
    support::{command, git, run, tree},
};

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

#[test]
fn a_comparison_with_a_commit_starts_no_further_threads() {
    let folder = tree(SOUND_FILES);
    for arguments in ["init -q", "add -A", "commit -qm first"] {
        git(&folder, arguments);
    }
    for arguments in ["routes --against HEAD", "impact --against HEAD"] {
        run(&mut capped(&folder, "ulimit -v 1000000", arguments, 1_000)).exits(0);
    }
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
