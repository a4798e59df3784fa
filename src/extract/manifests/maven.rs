//! Maven's `pom.xml`, and Gradle's build scripts as far as they list dependencies plainly.

use std::sync::LazyLock;

use quick_xml::{Reader, events::Event};
use regex::Regex;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::{
    extract::workspace::{FileId, Workspace, paths},
    facts::Diagnostic,
};

pub const JAVA_BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// How deeply the elements of a `pom.xml` are read.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub struct JavaModule {
    /// `group:artifact`, or `:folder` for a Gradle project.
    pub name: SmolStr,
    /// By such names, each with whether only tests have it.
    pub dependencies: Vec<(SmolStr, bool)>,
}

impl JavaModule {
    pub fn read(workspace: &Workspace, file: FileId) -> Result<Self, Diagnostic> {
        let (path, text) = (workspace.path(file), workspace.read(file)?);
        if !path.ends_with(".xml") {
            return Self::of_gradle(workspace, path, &text);
        }
        Self::of_pom(&text).map_err(|error| not_valid(path, error))
    }

    fn of_pom(text: &str) -> Result<Self, quick_xml::Error> {
        let mut reader = Reader::from_str(text);
        let (mut open, mut values) = (Vec::new(), FxHashMap::default());
        let (mut dependencies, mut dependency) = (Vec::new(), FxHashMap::default());
        loop {
            match reader.read_event()? {
                Event::Start(element) => open.push(element.local_name().as_ref().to_owned()),
                Event::Text(text) if open.len() <= MAX_DEPTH && !text.trim().is_empty() => {
                    let text = text.trim().to_owned();
                    match open.split_last() {
                        Some((key, around)) if is_dependency(around) => {
                            dependency.insert(key.clone(), text)
                        }
                        _ => values.insert(open.join(".").replace("project.properties.", ""), text),
                    };
                }
                Event::End(_) => {
                    dependencies
                        .extend(is_dependency(&open).then(|| std::mem::take(&mut dependency)));
                    open.pop();
                }
                Event::Eof => break,
                _ => {}
            }
        }
        let inherited = values.get("project.parent.groupId").cloned().unwrap_or_default();
        values.entry("project.groupId".into()).or_insert(inherited);
        let name = |group: Option<&String>, artifact: Option<&String>| {
            let [group, artifact] = [group, artifact].map(|written| {
                let property =
                    written.and_then(|it| values.get(it.strip_prefix("${")?.strip_suffix('}')?));
                property.or(written).cloned().unwrap_or_default()
            });
            format_smolstr!("{group}:{artifact}")
        };
        let dependencies = dependencies.iter().map(|it| {
            (
                name(it.get("groupId"), it.get("artifactId")),
                it.get("scope").is_some_and(|it| it == "test"),
            )
        });
        let own = name(values.get("project.groupId"), values.get("project.artifactId"));
        Ok(Self { name: own, dependencies: dependencies.collect() })
    }

    fn of_gradle(workspace: &Workspace, path: &str, text: &str) -> Result<Self, Diagnostic> {
        static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
            let configuration = r"\w*(?:[iI]mplementation|[aA]pi|[cC]ompile|[rR]untime|[aA]nnotationProcessor|developmentOnly)(?:Only)?";
            let plain = r#"["'](?<group>[\w.-]+):(?<artifact>[\w.-]+)"#;
            let keyed = r#"group\s*[:=]\s*["'](?<group2>[\w.-]+)["']\s*,\s*name\s*[:=]\s*["'](?<artifact2>[\w.-]+)"#;
            let project =
                r#"project\s*\(\s*(?:path\s*[:=]\s*)?["'](?:[\w.:-]*:)?(?<project>[\w.-]+)"#;
            let pattern = format!(
                r"(?mR-u)(?:^|[{{;])[ \t]*(?<use>{configuration})\s*\(?\s*(?:{plain}|{keyed}|{project}|libs\.(?<alias>[\w.]+))"
            );
            Regex::new(&pattern).expect("the pattern is valid")
        });
        let catalog = Catalog::closest(workspace, path)?;
        let mut dependencies = Vec::new();
        for found in DEPENDENCY.captures_iter(text) {
            let part = |names: &[&str]| {
                names.iter().find_map(|it| found.name(it)).map_or("", |it| it.as_str())
            };
            let names = match part(&["alias"]) {
                "" => vec![format_smolstr!(
                    "{}:{}",
                    part(&["group", "group2"]),
                    part(&["artifact", "artifact2", "project"])
                )],
                alias => catalog.0.get(alias).cloned().unwrap_or_default(),
            };
            let is_for_tests = found["use"].starts_with("test") || found["use"].contains("Test");
            dependencies.extend(names.into_iter().map(|name| (name, is_for_tests)));
        }
        Ok(Self {
            name: format_smolstr!(":{}", paths::file_name(paths::parent(path))),
            dependencies,
        })
    }
}

/// What is only managed, or a plugin's, is no dependency of the module.
fn is_dependency(open: &[String]) -> bool {
    matches!(open, [.., owner, _, own] if own == "dependency" && (owner == "project" || owner == "profile"))
}

fn not_valid(path: &str, error: impl std::fmt::Display) -> Diagnostic {
    let message = format!("not valid: {}", error.to_string().lines().next().unwrap_or_default());
    Diagnostic::unparsed(path, None, message)
}

/// The libraries behind each `libs.…` of a Gradle version catalog.
#[derive(Default)]
struct Catalog(FxHashMap<String, Vec<SmolStr>>);

impl Catalog {
    fn closest(workspace: &Workspace, script: &str) -> Result<Self, Diagnostic> {
        let found = paths::ancestors(script)
            .find_map(|it| workspace.find_in(it, "gradle/libs.versions.toml"));
        let Some(file) = found else { return Ok(Self::default()) };
        let tables: toml::Table = workspace
            .read(file)?
            .parse()
            .map_err(|error| not_valid(workspace.path(file), error))?;
        let entries = |name| tables.get(name).and_then(toml::Value::as_table).into_iter().flatten();
        let accessor = |alias: &str| alias.replace(['-', '_'], ".");
        let mut libraries = FxHashMap::default();
        for (alias, library) in entries("libraries") {
            let text = |key| library.get(key).and_then(toml::Value::as_str);
            let mut words = library.as_str().or(text("module")).unwrap_or_default().split(':');
            let name = text("group").zip(text("name")).or_else(|| words.next().zip(words.next()));
            let name = name.map(|(group, artifact)| format_smolstr!("{group}:{artifact}"));
            libraries.insert(accessor(alias), Vec::from_iter(name));
        }
        for (alias, bundle) in entries("bundles") {
            let aliases = bundle.as_array().into_iter().flatten().filter_map(toml::Value::as_str);
            let names =
                aliases.filter_map(|it| libraries.get(&accessor(it))).flatten().cloned().collect();
            libraries.insert(format!("bundles.{}", accessor(alias)), names);
        }
        Ok(Self(libraries))
    }
}
