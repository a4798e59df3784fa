//! An app's `application.properties` and `application.yml`, under its default profiles.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::{
    extract::{
        Env,
        routes::{Part, UNKNOWN_PART},
        workspace::{FileId, Workspace, paths},
    },
    facts::Diagnostic,
    files::yaml,
};

/// How many placeholders one text may take to fill in, since they can name each other.
const MAX_PLACEHOLDERS: usize = 64;

pub(super) const CONTEXT_PATH: &str = "server.servlet.context-path";

/// By [`relaxed`] key.
type Document = FxHashMap<String, String>;

pub(super) struct Settings<'e> {
    values: Document,
    env: &'e Env,
}

impl<'e> Settings<'e> {
    /// `modules` are the folders of the app's modules, its own last.
    pub fn read(
        workspace: &Workspace,
        modules: &[&str],
        env: &'e Env,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut load = |name: &str| {
            let mut documents = Vec::new();
            for place in ["", "config/"] {
                for extension in ["yaml", "yml", "properties"] {
                    // Of the files with one name on the class path, only the first is read.
                    let path = format!("src/main/resources/{place}{name}.{extension}");
                    let file =
                        modules.iter().rev().find_map(|module| workspace.find_in(module, &path));
                    match file.map(|file| read(workspace, file)) {
                        Some(Ok(read)) => documents.extend(read),
                        Some(Err(fault)) => {
                            diagnostics.push(fault);
                            documents.push(Document::from_iter([(
                                relaxed(CONTEXT_PATH),
                                UNKNOWN_PART.into(),
                            )]));
                        }
                        None => {}
                    }
                }
            }
            documents
        };
        let profile_of = |it: &Document| {
            it.get("spring.config.activate.onprofile").or(it.get("spring.profiles")).cloned()
        };
        let documents = [load("bootstrap"), load("application")].concat();
        let (plain, profiled): (Vec<_>, Vec<_>) =
            documents.into_iter().partition(|it| profile_of(it).is_none());
        let mut settings = Self { values: plain.into_iter().flatten().collect(), env };
        let active = settings.get("spring.profiles.active").unwrap_or_else(|| "default".into());
        let included = settings.get("spring.profiles.include").unwrap_or_default();
        for profile in
            included.split(',').chain(active.split(',')).map(str::trim).filter(|it| !it.is_empty())
        {
            let is_on = |it: &&Document| {
                profile_of(it).is_some_and(|it| it.split([',', '|']).any(|it| it.trim() == profile))
            };
            settings.values.extend(profiled.iter().filter(is_on).flat_map(Document::clone));
            settings.values.extend(load(&format!("application-{profile}")).into_iter().flatten());
        }
        if active.contains(UNKNOWN_PART) {
            // Any profile may be the one, so only what all of them say is known.
            let resources = modules.iter().filter_map(|it| paths::join(it, "src/main/resources"));
            let files = resources.flat_map(|it| workspace.files_under(&it));
            let names = files
                .map(|it| paths::stem(workspace.path(it)))
                .filter(|it| it.starts_with("application-"));
            let of_files = names.unique().map(|name| load(name).into_iter().flatten().collect());
            settings.keep_shared(&of_files.chain(profiled).collect_vec());
        }
        settings
    }

    fn keep_shared(&mut self, profiles: &[Document]) {
        for key in profiles.iter().flat_map(Document::keys).unique() {
            let mut values = profiles.iter().map(|it| it.get(key).or(self.values.get(key)));
            let shared = values.all_equal_value().ok().flatten().cloned();
            self.values.insert(key.clone(), shared.unwrap_or_else(|| UNKNOWN_PART.into()));
        }
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.written(key).map(|text| self.filled(text))
    }

    fn written(&self, key: &str) -> Option<&str> {
        let variable = key.replace('-', "").replace('.', "_").to_uppercase();
        let found =
            self.env.get(key).or(self.env.get(&variable)).or(self.values.get(&relaxed(key)));
        found.map(String::as_str)
    }

    /// Fills in `${key:default}`, the innermost first. An expression, `#{…}`, is not known.
    pub fn filled(&self, text: &str) -> String {
        const HOLE: &str = "\u{1}";
        let mut text = text.replace(UNKNOWN_PART, HOLE);
        for _ in 0..MAX_PLACEHOLDERS {
            let start = text.rfind("${").max(text.rfind("#{"));
            let Some((start, length)) =
                start.and_then(|it| Some((it, braced(&text[it + 1..])? + 1)))
            else {
                return text.replace(HOLE, UNKNOWN_PART);
            };
            let inside = &text[start + 2..start + length - 1];
            let (key, default) =
                inside.split_once(':').map_or((inside, None), |it| (it.0, Some(it.1)));
            let value = self.written(key).or(default).filter(|_| text[start..].starts_with('$'));
            let value = value.unwrap_or(HOLE).to_owned();
            text.replace_range(start..start + length, &value);
        }
        UNKNOWN_PART.into()
    }
}

/// The length of the `{…}` that a text starts with.
pub(super) fn braced(text: &str) -> Option<usize> {
    Part::closing_brace(&text[1..]).map(|at| at + 2)
}

/// Is the same for `context-path`, `contextPath` and `context_path`.
fn relaxed(key: &str) -> String {
    key.trim().replace(['-', '_'], "").to_lowercase()
}

fn read(workspace: &Workspace, file: FileId) -> Result<Vec<Document>, Diagnostic> {
    let (path, text) = (workspace.path(file), workspace.read(file)?);
    if path.ends_with(".properties") {
        let lines: Vec<_> = text.split(['\n', '\r']).map(str::trim).collect();
        let entry = |line: &&str| {
            let (key, value) =
                line.split_once(['=', ':', ' ']).filter(|_| !line.starts_with(['#', '!']))?;
            let value = value.trim_start_matches(['=', ':', ' ']);
            Some((
                relaxed(key),
                if value.starts_with('@') { UNKNOWN_PART } else { value }.to_owned(),
            ))
        };
        return Ok(lines
            .split(|it| *it == "#---")
            .map(|it| it.iter().filter_map(entry).collect())
            .collect());
    }
    // Maven fills in `@name@` while it builds. YAML lets no value start so.
    let text = text
        .replace(": @", ": _@")
        .replace("- @", "- _@")
        .replace(": '@", ": '_@")
        .replace(": \"@", ": \"_@");
    let documents = yaml::each_as_json(&text)
        .map_err(|error| Diagnostic::unparsed(path.clone(), None, format!("not valid: {error}")))?;
    let flat = |document: &Value| {
        let mut values = Document::default();
        flatten("", document, &mut values);
        values
    };
    Ok(documents.iter().map(flat).collect())
}

fn flatten(key: &str, value: &Value, into: &mut Document) {
    let text = |value: &Value| match value.as_str() {
        Some(text) if text.starts_with("_@") => UNKNOWN_PART.to_owned(),
        text => text.map_or_else(|| value.to_string(), str::to_owned),
    };
    match value {
        Value::Null => {}
        Value::Object(members) => {
            members.iter().for_each(|(name, it)| {
                flatten(format!("{key}.{name}").trim_start_matches('.'), it, into)
            });
        }
        Value::Array(items) => {
            drop(into.insert(relaxed(key), items.iter().map(text).collect::<Vec<_>>().join(",")))
        }
        _ => drop(into.insert(relaxed(key), text(value))),
    }
}
