//! What code, rather than an annotation, does to an app's routes.

use std::sync::LazyLock;

use regex::Regex;

use super::controllers::Controller;
use crate::{
    extract::{
        lang::Source,
        routes::UNKNOWN_PART,
        workspace::{FileId, Language},
    },
    facts::Diagnostic,
};

/// What `addPathPrefix` puts before the paths of some controllers.
pub(super) struct Prefix {
    pub file: FileId,
    path: String,
    applies_to: Selection,
}

enum Selection {
    All,
    Annotated(String),
    /// As a folder.
    Package(String),
    Unknown,
}

/// A diagnostic for each way of registering routes that is not followed.
pub(super) fn registrations(path: &str, text: &str) -> Vec<Diagnostic> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let calls = r"\.(?:addViewController|addRedirectViewController|registerMapping)\(";
        Regex::new(&format!(
            r"(?-u)RouterFunction<ServerResponse>\s+\w+\s*\(|{calls}|@RepositoryRestResource"
        ))
        .expect("it is valid")
    });
    let found: Vec<_> = CALL.find_iter(text).filter(|it| !is_commented(text, it.start())).collect();
    let Some(source) = found.first().map(|_| Source::new(path, Language::Java, text)) else {
        return Vec::new();
    };
    let message = "routes that are not declared by a controller's annotations are not read";
    found
        .iter()
        .map(|it| Diagnostic::unknown(path, source.line(it.start() as u32), message))
        .collect()
}

pub(super) fn prefixes(file: FileId, text: &str) -> Vec<Prefix> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        let annotated = r"(?:[\w.]*forAnnotation|\w+\s*->\s*\w+\.isAnnotationPresent)\((?<annotation>\w+)\.class\)";
        let package = r#"[\w.]*forBasePackage\("(?<package>[\w.]+)"\)"#;
        let test = format!(r"(?:(?<all>\w+\s*->\s*true)|{annotated}|{package})\s*\)");
        Regex::new(&format!(r#"\.addPathPrefix\(\s*(?:"(?<path>[^"\\]*)"\s*,\s*(?:{test})?)?"#))
            .expect("it is valid")
    });
    if !text.contains("addPathPrefix") {
        return Vec::new();
    }
    let calls = CALL.captures_iter(text).filter(|it| !is_commented(text, it.get_match().start()));
    let prefix = |call: regex::Captures| {
        let part = |name| call.name(name).map(|it| it.as_str().to_owned());
        let applies_to =
            (part("all").map(|_| Selection::All))
                .or(part("annotation").map(Selection::Annotated))
                .or(part("package")
                    .map(|it| Selection::Package(format!("/{}/", it.replace('.', "/")))));
        Prefix {
            file,
            path: part("path").unwrap_or_default(),
            applies_to: applies_to.unwrap_or(Selection::Unknown),
        }
    };
    calls.map(prefix).collect()
}

impl Prefix {
    /// What it gives to the controller in the file at `path`, if anything.
    pub fn of(&self, controller: &Controller, path: &str) -> Option<&str> {
        let applies = match &self.applies_to {
            Selection::All => true,
            Selection::Annotated(name) => controller.annotations.iter().any(|it| it == name),
            Selection::Package(folder) => path.contains(folder),
            Selection::Unknown => return Some(UNKNOWN_PART),
        };
        applies.then_some(&self.path)
    }
}

fn is_commented(text: &str, offset: usize) -> bool {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default().trim_start();
    line.starts_with(['/', '*'])
}
