//! Route labels from the output of `php artisan route:list --json`.

use anyhow::{Context, ensure};
use regex::regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{LabelFile, with_ids};
use crate::{files, score::spelling, text::counted};

/// What `Route::any` and redirects register.
const EVERY_VERB: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

#[derive(Deserialize)]
struct Row {
    /// Verbs joined by `|`.
    method: String,
    uri: String,
    action: Option<String>,
    name: Option<String>,
    domain: Option<String>,
    /// `file:line` of a closure, in recent releases.
    path: Option<String>,
}

pub fn import(text: &str) -> anyhow::Result<LabelFile> {
    let rows: Vec<Row> = files::parse_jsonc(text)
        .context("expected only the list that `php artisan route:list --json` prints")?;
    ensure!(!rows.is_empty(), "the list has no route");
    let labels =
        with_ids(rows.iter().flat_map(|row| row.methods().into_iter().map(|it| row.label(&it))));
    let from_vendor = labels.iter().filter(|label| label["pattern"] == "vendor").count();
    let provenance = "Recorded from Laravel's router by `php artisan route:list --json`.";
    let file = json!({ "provenance": provenance, "ignore": [], "labels": labels });
    let mut file = LabelFile::new("routes", file);
    if from_vendor > 0 {
        file.notes.push(format!(
            "Installed packages register {}, labelled with the pattern `vendor`. \
             `route:list --except-vendor` leaves them out.",
            counted(from_vendor, "route")
        ));
    }
    Ok(file)
}

impl Row {
    fn methods(&self) -> Vec<String> {
        let mut methods: Vec<String> =
            self.method.split('|').map(|it| spelling::method(it).into()).collect();
        let has = |verb: &str| methods.iter().any(|method| method == verb);
        if EVERY_VERB.into_iter().all(has) {
            return vec!["ANY".to_owned()];
        }
        if has("GET") {
            methods.retain(|method| method != "HEAD");
        }
        methods
    }

    fn label(&self, method: &str) -> (String, Value) {
        // Recent releases print `{post:slug}`, although the route's URI is `{post}`.
        let binding_field = regex!(r"\{(\w+):\w+");
        let uri = binding_field.replace_all(&self.uri, "{$1");
        let (pattern, handler) = self.pattern_and_handler();
        let mut label =
            json!({ "pattern": pattern, "method": method, "uri": uri, "handler": handler });
        // `route:cache` makes up a name for each route that has none.
        if let Some(name) = self.name.as_ref().filter(|name| !name.contains("generated::")) {
            label["name"] = json!(name);
        }
        if let Some(domain) = &self.domain {
            label["domain"] = json!(domain);
        }
        let place = self.path.as_ref().and_then(|path| path.rsplit_once(':'));
        if let Some((file, Ok(line))) = place.map(|(file, line)| (file, line.parse::<u32>())) {
            (label["file"], label["line"]) = (json!(file), json!(line));
        }
        let host = self.domain.as_ref().map(|domain| format!("{domain}/")).unwrap_or_default();
        (format!("{method} {host}{uri}"), label)
    }

    fn pattern_and_handler(&self) -> (&'static str, Option<String>) {
        let action = self.action.as_deref().unwrap_or("Closure").trim_start_matches('\\');
        let (class, method) = action.split_once('@').unwrap_or((action, "__invoke"));
        let handler = Some(format!("{class}@{method}"));
        match class {
            "Closure" if self.path.as_ref().is_some_and(|it| it.starts_with("vendor/")) => {
                ("vendor", None)
            }
            "Closure" => ("closure", None),
            r"Illuminate\Routing\RedirectController" => ("redirect", None),
            r"Illuminate\Routing\ViewController" => ("view", None),
            _ if class.starts_with(r"Illuminate\") || class.starts_with(r"Laravel\") => {
                ("vendor", handler)
            }
            _ if method == "__invoke" => ("invokable", handler),
            _ => ("controller", handler),
        }
    }
}
