//! The tools: their names, descriptions and arguments.

use std::path::Path;

use anyhow::{Context, ensure};
use itertools::Itertools;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    answers,
    page::{Draft, Page},
};
use crate::{
    bench::tokens::Tools,
    extract::Options,
    files,
    query::{DEFAULT_BUDGET, DEFAULT_LIMIT, Question, RouteFilter, Service},
};

pub(super) const INSTRUCTIONS: &str = "Static analysis of this project as it is on disk now. \
Paths start at its root. A name may be qualified: renew, Loan::renew, loan.ts#Loan.renew. \
An answer ends with what is not known. A long one comes in pages.";

const MAX_ARGUMENT_BYTES: usize = 16_000;

/// The tools, on one folder.
pub struct Toolbox(Service);

impl Toolbox {
    pub fn new(root: &Path, options: Options) -> anyhow::Result<Self> {
        ensure!(root.is_dir(), "cannot serve {}: it is not a folder", root.display());
        Ok(Self(Service::new(files::real_path(root)?, Options { is_confined: true, ..options })))
    }

    pub(super) fn call(&self, tool: &str, arguments: &Value) -> Page {
        self.try_call(tool, arguments).unwrap_or_else(|error| Draft::error(error).page(1))
    }

    fn try_call(&self, name: &str, arguments: &Value) -> anyhow::Result<Page> {
        let tools = entries();
        let names = tools.iter().map(|tool| tool.name).join(", ");
        let tool = tools.iter().find(|tool| tool.name == name);
        let tool = tool.with_context(|| format!("no such tool; there are {names}"))?;
        ensure!(
            arguments.to_string().len() <= MAX_ARGUMENT_BYTES,
            "the arguments are longer than the limit of {MAX_ARGUMENT_BYTES} bytes"
        );
        let mut arguments = JsonObject::deserialize(arguments)?;
        // Models write null for an argument that they leave out.
        arguments.retain(|_, value| !value.is_null());
        let page = arguments.shift_remove("page").map_or(Ok(1), serde_json::from_value);
        let page = page.context("`page` is a number from 1")?;
        Ok((tool.run)(&self.0, arguments.into())?.page(page))
    }
}

impl Tools for Toolbox {
    fn descriptions(&self) -> String {
        let shown = |tool: Tool| json!([tool.name, tool.description, *tool.input_schema]);
        format!("{INSTRUCTIONS}\n{}", catalogue().into_iter().map(shown).join("\n"))
    }

    fn answer(&self, tool: &str, arguments: &Value) -> anyhow::Result<String> {
        let Page { text, is_error } = self.call(tool, arguments);
        ensure!(!is_error, "the tool {tool} failed: {text}");
        Ok(text)
    }
}

pub(super) fn catalogue() -> Vec<Tool> {
    let tool = |entry: Entry| {
        Tool::new(entry.name, entry.description, (entry.schema)())
            .annotate(ToolAnnotations::new().read_only(true).open_world(false))
    };
    entries().map(tool).into()
}

type Run = dyn Fn(&Service, Value) -> anyhow::Result<Draft>;

struct Entry {
    name: &'static str,
    description: &'static str,
    schema: fn() -> JsonObject,
    run: Box<Run>,
}

fn entries() -> [Entry; 10] {
    [
        query("find", "Where a symbol is defined", |Name { name, limit }| Question::Find {
            name,
            limit,
        }),
        query("refs", "The places that use a symbol", |Name { name, limit }| {
            Question::References { name, limit }
        }),
        query("validate", "Whether a symbol exists, with near misses", |Name { name, limit }| {
            Question::Validate { name, limit }
        }),
        query(
            "impact",
            "What a change to a symbol or file can reach, through routes to the frontend",
            |Impact { name, also, limit }| match also.is_empty() {
                true => Question::Impact { name, limit },
                false => {
                    Question::Reach { names: [vec![name], also].concat(), against: None, limit }
                }
            },
        ),
        query("outline", "The symbols of a file, with their lines", |File { file }| {
            Question::Outline { file }
        }),
        query("deps", "What a file needs, and the files that need it", |File { file }| {
            Question::Dependencies { file }
        }),
        query("map", "The most central files and symbols; start here", |Map { budget }| {
            Question::Map { budget }
        }),
        entry(
            "routes",
            "The backend's HTTP routes, with their handlers",
            |service, Routes { path, method, name }| {
                let [path, method, name] =
                    [path, method, name].map(|it| Some(it).filter(|it| !it.is_empty()));
                service
                    .with_project(|it| Ok(answers::routes(it, &RouteFilter { path, method, name })))
            },
        ),
        entry(
            "calls",
            "The frontend's HTTP calls, with the routes that serve them",
            |service, Calls { path, unserved, unused }| {
                service.with_project(|project| answers::calls(project, &path, unserved, unused))
            },
        ),
        entry(
            "check",
            "Violations of the project's architecture rules",
            |service, Check { view, smells }| {
                service.with_project(|it| answers::check(it, &view, smells))
            },
        ),
    ]
}

fn query<A: JsonSchema + DeserializeOwned + 'static>(
    name: &'static str,
    description: &'static str,
    question: fn(A) -> Question,
) -> Entry {
    entry(name, description, move |service, given| answers::query(service, &question(given)))
}

fn entry<A: JsonSchema + DeserializeOwned + 'static>(
    name: &'static str,
    description: &'static str,
    run: impl Fn(&Service, A) -> anyhow::Result<Draft> + 'static,
) -> Entry {
    let run: Box<Run> = Box::new(move |service, arguments| {
        run(service, serde_json::from_value(arguments).context("the arguments do not fit")?)
    });
    Entry { name, description, schema: schema::<A>, run }
}

/// A model reads the schemas in every conversation, so they hold only what helps it.
fn schema<A: JsonSchema>() -> JsonObject {
    let mut schema = std::mem::take(schemars::schema_for!(A).ensure_object());
    schema.retain(|key, _| key != "$schema" && key != "title");
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            property.retain(|key, value| {
                key != "format" && key != "minimum" && (key != "default" || value.is_number())
            });
        }
        properties.insert("page".into(), json!({ "type": "integer" }));
    }
    schema
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Name {
    name: String,
    #[serde(default = "default_limit")]
    limit: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Impact {
    name: String,
    /// More symbols or files
    #[serde(default)]
    also: Vec<String>,
    #[serde(default = "default_limit")]
    limit: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct File {
    file: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Map {
    /// In tokens
    #[serde(default = "default_budget")]
    budget: usize,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Routes {
    /// Part of the URI
    path: String,
    method: String,
    /// Part of the route's name
    name: String,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Calls {
    /// Part of the URL or of the calling file's path
    path: String,
    /// Only calls that no route serves
    unserved: bool,
    /// Routes that no call reaches
    unused: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Check {
    /// A rule file in .assay/architecture/
    view: String,
    /// Also list design weaknesses
    smells: bool,
}

fn default_limit() -> usize {
    DEFAULT_LIMIT
}

fn default_budget() -> usize {
    DEFAULT_BUDGET
}
