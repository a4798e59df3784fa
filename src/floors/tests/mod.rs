//! Floors files in a scratch folder, held against scores that are written out.

mod checking;
mod filter;
mod history;
mod inline;
mod moves;
mod properties;
mod record;
mod validation;

use std::{fs, path::PathBuf};

use itertools::Itertools;
use tempfile::TempDir;

use super::{Bases, Floors, History};
use crate::files::git;

/// One route label for each of the patterns `easy` and `hard`.
const LABELS: &str = r#"{ "labels": [
  { "id": "r1", "pattern": "easy", "method": "GET", "uri": "a" },
  { "id": "r2", "pattern": "hard", "method": "GET", "uri": "b" } ] }"#;

struct Project(TempDir);

impl Project {
    /// The fixture `app` holds [`LABELS`].
    fn new(floors: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("floors.json", floors);
        project.write("fixtures/app/labels.json", LABELS);
        project
    }

    /// With one routes suite that has the given members.
    fn of_suite(members: &str) -> Self {
        Self::new(&suite(members))
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn load(&self) -> anyhow::Result<Floors> {
        let bases = Bases { root: self.path(""), fixtures: self.path("fixtures") };
        Floors::load(&self.path("floors.json"), bases)
    }

    fn git(&self, command: &str) {
        git::output(self.0.path(), &command.split(' ').collect_vec()).unwrap();
    }

    fn commit(&self, subject: &str) {
        self.commit_in(".", subject);
    }

    fn commit_in(&self, folder: &str, subject: &str) {
        let settings = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
        for command in ["init", "add -A", &format!("{settings} commit -m {subject}")] {
            self.git(&format!("-C {folder} {command}"));
        }
    }

    fn weakenings(&self) -> String {
        let history = self.load().unwrap().against("HEAD").unwrap();
        assert_eq!(history.revision, "HEAD");
        history_text(&history)
    }
}

/// Each weakening as `key = message`, and then the notes.
fn history_text(history: &History) -> String {
    let weakenings = history.weakenings.iter().map(|it| format!("{} = {}", it.key, it.message));
    weakenings.chain(history.notes.clone()).join("\n")
}

fn suite(members: &str) -> String {
    format!(r#"{{ "routes": {{ "fixture": "app", {members} }} }}"#)
}
