//! Finding the earlier floors and labels: across moves, links, submodules and branches.

use super::{LABELS, Project, suite};
use crate::floors::{Bases, Floors};

const LOWERED: &str = "routes/total/precision = routes: total: min precision of 1 became 0.5";

fn floors(precision: f64) -> String {
    suite(&format!(r#""min": {{ "precision": {precision} }}"#))
}

fn committed() -> Project {
    let project = Project::new(&floors(1.0));
    project.commit("First");
    project
}

impl Project {
    fn against_from(&self, root: &str, file: &str, revision: &str) -> String {
        let bases = Bases { root: self.path(root), fixtures: self.path(root).join("fixtures") };
        super::history_text(
            &Floors::load(&self.path(file), bases).unwrap().against(revision).unwrap(),
        )
    }
}

#[test]
fn a_moved_floors_file_is_followed_and_a_copy_is_new() {
    let project = committed();
    project.write(
        "other.json",
        floors(1.0).replace(r#""routes": {"#, r#""other": { "scorer": "routes","#),
    );
    project.write("notes.txt", "A fixture is a folder.");
    project.commit("Second");
    project.write("ci/gate.json", floors(0.5));
    assert_eq!(
        project.against_from("", "ci/gate.json", "HEAD"),
        "the floors file did not exist then"
    );
    project.git("rm notes.txt");
    assert_eq!(
        project.against_from("", "ci/gate.json", "HEAD"),
        "the floors file did not exist then"
    );
    project.git("rm floors.json other.json");
    let followed = format!("{LOWERED}\nthe floors file was floors.json then");
    assert_eq!(project.against_from("", "ci/gate.json", "HEAD"), followed);
}

#[test]
fn labels_are_followed_when_the_root_moves_with_the_floors() {
    let project = committed();
    project.git("rm -r floors.json fixtures");
    project.write("ci/floors.json", floors(1.0));
    project.write("ci/fixtures/app/labels.json", LABELS.replace("r2", "r3"));
    assert_eq!(
        project.against_from("ci", "ci/floors.json", "HEAD"),
        "routes/labels/r2 = routes: label `r2` was deleted\nthe floors file was floors.json then"
    );
}

#[cfg(unix)]
#[test]
fn a_link_hides_no_change() {
    let project = committed();
    project.git("mv floors.json real.json");
    std::os::unix::fs::symlink("real.json", project.path("floors.json")).unwrap();
    project.write("real.json", floors(0.5));
    assert_eq!(project.weakenings(), LOWERED);
    assert!(project.against_from("", "real.json", "HEAD").starts_with(LOWERED));
    project.write("real.json", floors(1.0));
    project.commit("Second");
    project.write("real.json", floors(0.5));
    assert_eq!(project.weakenings(), LOWERED);
}

#[test]
fn labels_and_floors_in_a_submodule_are_read_at_the_commit_that_was_pinned() {
    let project = Project::new(&floors(1.0));
    project.write("fixtures/floors.json", floors(1.0));
    project.commit_in("fixtures", "First");
    project.commit("First");
    project.write("fixtures/app/labels.json", LABELS.replace("r2", "r3"));
    project.write("fixtures/floors.json", floors(0.5));
    project.commit_in("fixtures", "Second");
    let deleted = "routes/labels/r2 = routes: label `r2` was deleted";
    assert_eq!(project.weakenings(), deleted);
    assert_eq!(
        project.against_from("", "fixtures/floors.json", "HEAD"),
        format!("{LOWERED}\n{deleted}")
    );

    std::fs::remove_dir_all(project.path("fixtures/.git")).unwrap();
    let failure =
        "routes/labels = routes: the labels could not be compared: the submodule fixtures lacks";
    assert!(project.weakenings().starts_with(failure), "{}", project.weakenings());
}

#[test]
fn floors_outside_the_roots_repository_are_compared_in_their_own() {
    let (root, other) = (committed(), committed());
    other.write("floors.json", floors(0.5));
    let file = other.path("floors.json");
    assert!(root.against_from("", file.to_str().unwrap(), "HEAD").starts_with(LOWERED));
}

#[test]
fn a_branch_that_is_behind_is_compared_with_its_merge_base() {
    let project = Project::new(&floors(0.5));
    project.commit("First");
    project.write("floors.json", floors(1.0));
    project.commit("Raise");
    project.git("tag ahead");
    project.git("checkout --detach HEAD~");
    assert_eq!(project.against_from("", "floors.json", "ahead"), "");
    project.git("checkout --orphan apart");
    project.commit("Apart");
    let note = "the clone has no merge base, so ahead itself is used";
    assert_eq!(project.against_from("", "floors.json", "ahead"), format!("{LOWERED}\n{note}"));
}

#[test]
fn what_cannot_be_compared_fails_unless_it_is_new() {
    let project = Project::new(&floors(1.0));
    project.write(".gitignore", "floors.json\nfixtures");
    project.commit("First");
    assert_eq!(
        project.weakenings(),
        "floors = the floors could not be compared: git ignores the file"
    );
    let error = project.load().unwrap().against("nothing").unwrap_err();
    assert!(format!("{error:#}").contains("no such commit"));

    project.write(".gitignore", "fixtures");
    project.write("floors.json", floors(1.0).replace("1 }", r#"1, "flagged": "1" }"#));
    project.commit("Second");
    project.write("floors.json", floors(1.0));
    assert_eq!(
        project.weakenings(),
        "floors = the floors could not be compared: not valid then: routes: flagged takes a number \
         without quotes, such as 0.95 or 3\n\
         routes/labels = routes: the labels could not be compared: they were not in the repository"
    );
    project.commit("Third");
    project.write(".gitignore", "");
    assert_eq!(project.weakenings(), "routes: the labels did not exist then");

    project.write("fixtures/app/labels.json", "[]");
    project.commit("Fourth");
    project.write("fixtures/app/labels.json", LABELS);
    assert!(project.weakenings().starts_with("routes/labels = "));
}
