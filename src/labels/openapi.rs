//! Route labels from an OpenAPI 2 or 3 description, in JSON or YAML.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{LabelFile, with_ids};
use crate::{files, score::spelling, text::is_near};

const VERBS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// The keys of a path that are no verb.
const OTHER_KEYS: [&str; 6] =
    ["$ref", "summary", "description", "servers", "parameters", "additionalOperations"];

const MAX_REFERENCES: usize = 32;

/// `base_path` takes the place of every base path in the description.
pub fn import(path: &Path, base_path: Option<&str>) -> anyhow::Result<LabelFile> {
    let mut documents = Documents::default();
    let root = documents.read(path)?;
    ensure!(
        root.get("openapi").or(root.get("swagger")).is_some(),
        "it has neither an `openapi` nor a `swagger` key, so it is no OpenAPI description"
    );
    let paths = documents.resolved(path, &root["paths"]).context("paths")?;
    let mut labels = Vec::new();
    let mut passed_over = BTreeSet::new();
    for (written, item) in paths.iter().filter(|(key, _)| !key.starts_with("x-")) {
        let item = documents.resolved(path, item).with_context(|| written.clone())?;
        for (method, operation) in operations(&item).with_context(|| written.clone())? {
            let lists = [operation.get("servers"), item.get("servers"), root.get("servers")];
            let servers =
                lists.into_iter().flatten().filter_map(Value::as_array).find(|it| !it.is_empty());
            let bases = match (base_path.or(root["basePath"].as_str()), servers) {
                (None, Some(servers)) => servers.iter().map(server_path).try_collect()?,
                (base, _) => vec![spelling::path(base.unwrap_or_default()).to_string()],
            };
            passed_over.extend(bases.iter().filter(|it| **it != bases[0]).cloned());
            // Some descriptions tell operations apart by a query or a fragment.
            let own = written.split(['?', '#']).next().unwrap_or_default();
            let uri =
                spelling::uri(&format!("{}/{}", bases[0], own.trim().trim_start_matches('/')));
            let label = json!({ "pattern": pattern(operation), "method": method, "uri": uri });
            labels.push((format!("{method} {uri}"), label));
        }
    }
    ensure!(!labels.is_empty(), "it describes no operation under `paths`");
    labels.sort_by_cached_key(|(id, label)| (label["uri"].to_string(), id.clone()));
    let labels = with_ids(labels.into_iter().unique_by(|(id, _)| id.clone()));
    let provenance = "Imported from an OpenAPI description.";
    let file =
        json!({ "provenance": provenance, "anyServesEach": true, "ignore": [], "labels": labels });
    let mut file = LabelFile::new("routes", file);
    if !passed_over.is_empty() {
        file.notes.push(format!(
            "The labels have the base path of the first server. Others have `/{}`; --base-path chooses.",
            passed_over.iter().join("`, `/")
        ));
    }
    Ok(file)
}

/// Each verb with its operation, without the HEAD that a GET implies.
fn operations(item: &Map<String, Value>) -> anyhow::Result<Vec<(String, &Value)>> {
    let mut operations = Vec::new();
    for (key, operation) in item {
        let verb = key.trim().to_lowercase();
        if VERBS.contains(&&*verb) {
            operations.push((verb.to_uppercase(), operation));
        } else if verb.starts_with("x-") && verb.ends_with("-any-method") {
            operations.push(("ANY".to_owned(), operation));
        } else if !verb.starts_with("x-") && !OTHER_KEYS.iter().any(|known| is_near(known, key)) {
            bail!("`{key}` is no HTTP method");
        }
    }
    let further = item.get("additionalOperations").and_then(Value::as_object).into_iter().flatten();
    operations.extend(further.map(|(verb, operation)| (verb.to_uppercase(), operation)));
    if operations.iter().any(|(verb, _)| verb == "GET") {
        operations.retain(|(verb, _)| verb != "HEAD");
    }
    Ok(operations)
}

/// The operation's first tag, in a spelling that a pattern can have.
fn pattern(operation: &Value) -> String {
    let tag = operation["tags"][0].as_str().unwrap_or_default();
    let tag = tag.trim_matches(|it: char| it.is_whitespace() || it.is_ascii_punctuation());
    if tag.is_empty() { "untagged".to_owned() } else { tag.to_lowercase() }
}

/// The path of a server's URL, with each variable at its default.
fn server_path(server: &Value) -> anyhow::Result<String> {
    let mut url = server["url"].as_str().context("a server has no `url`")?.trim().to_owned();
    for (name, variable) in server["variables"].as_object().into_iter().flatten() {
        let default = match &variable["default"] {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        url = url.replace(&format!("{{{name}}}"), &default);
    }
    let url = url.strip_prefix("//").map_or(url.clone(), |rest| format!("https://{rest}"));
    let path = spelling::without_origin(&url);
    ensure!(
        path.len() < url.len() || !url.split('/').next().is_some_and(is_like_host),
        "the server `{url}` has no scheme, so its base path is not clear; give it with --base-path"
    );
    Ok(spelling::path(path).into())
}

fn is_like_host(segment: &str) -> bool {
    segment.trim_matches('.').contains(['.', ':', '{'])
}

/// The files of a description, each read once.
#[derive(Default)]
struct Documents(BTreeMap<PathBuf, Rc<Value>>);

impl Documents {
    fn read(&mut self, path: &Path) -> anyhow::Result<Rc<Value>> {
        if let Some(document) = self.0.get(path) {
            return Ok(Rc::clone(document));
        }
        let text = files::read_text(path)?;
        // YAML may start with a brace too.
        let value = match text.trim_start().starts_with(['{', '/']) {
            true => files::parse_jsonc(&text)
                .or_else(|error| files::yaml::as_json(&text).map_err(|_| error))?,
            false => files::yaml::as_json(&text)?,
        };
        Ok(Rc::clone(self.0.entry(path.to_owned()).or_insert(Rc::new(value))))
    }

    /// An object's members, with those that its `$ref` names.
    fn resolved(&mut self, file: &Path, object: &Value) -> anyhow::Result<Map<String, Value>> {
        let (mut file, mut members) = (file.to_owned(), members_of(object)?);
        for _ in 0..MAX_REFERENCES {
            let Some(Value::String(reference)) = members.shift_remove("$ref") else {
                return Ok(members);
            };
            ensure!(
                !reference.contains("://"),
                "`{reference}` is not fetched; bundle the description"
            );
            let decoded = percent_encoding::percent_decode_str(&reference).decode_utf8_lossy();
            let (other, pointer) = decoded.split_once('#').unwrap_or((&decoded, ""));
            if !other.is_empty() {
                file = file.with_file_name(other);
            }
            let document = self.read(&file).with_context(|| reference.clone())?;
            let target =
                document.pointer(pointer).with_context(|| format!("there is no `{reference}`"))?;
            for (key, value) in members_of(target)? {
                members.entry(key).or_insert(value);
            }
        }
        bail!("its `$ref`s form a circle")
    }
}

fn members_of(object: &Value) -> anyhow::Result<Map<String, Value>> {
    match object {
        Value::Null => Ok(Map::new()),
        _ => object.as_object().cloned().context("expected an object"),
    }
}
