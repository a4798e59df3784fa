//! Floors files in a scratch folder, held against scores that are written out.

mod checking;
mod history;
mod validation;

use std::{fs, path::PathBuf};

use tempfile::TempDir;

use super::{Bases, Floors};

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
}

fn suite(members: &str) -> String {
    format!(r#"{{ "routes": {{ "fixture": "app", {members} }} }}"#)
}
