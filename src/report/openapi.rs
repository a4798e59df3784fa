//! Routes as an OpenAPI document: their paths, methods and path parameters.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    extract::routes::{ANY_METHOD, Accepts, Part, Route, RouteTable},
    facts::Diagnostic,
};

/// The methods that OpenAPI has a key for. A route for every verb gets the first five.
const METHODS: [&str; 8] = ["get", "post", "put", "patch", "delete", "options", "head", "trace"];

/// Each optional part doubles a route's paths, so only so many are written out.
const MAX_VARIANTS: usize = 64;

/// The document, and a note for each served route that it has no way to write.
pub fn document(title: &str, table: &RouteTable) -> (Value, Vec<Diagnostic>) {
    // OpenAPI takes paths that differ only in the names of their parameters for one.
    let mut by_shape: BTreeMap<String, (String, Map<String, Value>)> = BTreeMap::new();
    let mut notes = Vec::new();
    for route in table.routes().filter(|route| route.status.serves() && !route.passes_on) {
        let (variants, methods) = (variants(route.pattern.parts()), methods(route));
        let templates: Option<Vec<Template>> =
            variants.iter().map(|it| Template::new(it)).collect();
        let Some(templates) = templates.filter(|_| !methods.is_empty()) else {
            notes.push(
                route.location.note(format!("OpenAPI cannot describe {}", route.spelled(""))),
            );
            continue;
        };
        for Template { path, shape, parameters } in templates {
            let shared =
                (!parameters.is_empty()).then(|| ("parameters".to_owned(), parameters.into()));
            let (_, item) = by_shape.entry(shape).or_insert_with(|| (path, Map::from_iter(shared)));
            for &method in &methods {
                item.entry(method).or_insert_with(|| operation(route));
            }
        }
    }
    let paths: Map<_, _> = by_shape.into_values().map(|(path, item)| (path, item.into())).collect();
    (
        json!({ "openapi": "3.1.0", "info": { "title": title, "version": "0" }, "paths": paths }),
        notes,
    )
}

fn methods(route: &Route) -> Vec<&'static str> {
    let takes_any = route.methods.iter().any(|method| method == ANY_METHOD);
    let is_listed = |known: &str| route.methods.iter().any(|it| it.eq_ignore_ascii_case(known));
    if takes_any {
        METHODS[..5].to_vec()
    } else {
        METHODS.into_iter().filter(|it| is_listed(it)).collect()
    }
}

fn operation(route: &Route) -> Value {
    let mut operation = json!({ "responses": { "default": { "description": "" } } });
    if let Some(handler) = &route.handler.name {
        operation["x-handler"] = json!(handler);
    }
    operation
}

/// The pattern with and without each optional part, since a path parameter is always required.
fn variants(parts: &[Part]) -> Vec<Vec<&Part>> {
    let (mut pending, mut whole) = (vec![(Vec::new(), parts)], Vec::new());
    while let Some((mut start, rest)) = pending.pop().filter(|_| whole.len() < MAX_VARIANTS) {
        match rest.split_first() {
            None => whole.push(start),
            Some((Part::Optional(count), rest)) => {
                // What follows a part that is left out is left out too, if it is optional.
                let mut after = rest.get(*count..).unwrap_or_default();
                while let [Part::Optional(count), further @ ..] = after {
                    after = further.get(*count..).unwrap_or_default();
                }
                pending.extend([(start.clone(), after), (start, rest)]);
            }
            Some((part, rest)) => {
                start.push(part);
                pending.push((start, rest));
            }
        }
    }
    whole
}

#[derive(Default)]
struct Template {
    path: String,
    shape: String,
    parameters: Vec<Value>,
}

impl Template {
    /// `None` for a path with a part that is not known, or that only a regex describes.
    fn new(parts: &[&Part]) -> Option<Self> {
        let mut template = Self::default();
        for part in parts {
            match part {
                Part::Text(text) => {
                    let text = text.replace('{', "%7B").replace('}', "%7D");
                    template.path += &text;
                    template.shape += &text;
                }
                Part::Parameter { name, accepts, .. } if !name.is_empty() => {
                    template.add_parameter(name, accepts)
                }
                Part::Unknown | Part::Parameter { accepts: Accepts::Regex(_), .. } => return None,
                _ => {}
            }
        }
        if template.path.is_empty() {
            (template.path, template.shape) = ("/".to_owned(), "/".to_owned());
        }
        Some(template)
    }

    fn add_parameter(&mut self, name: &str, accepts: &Accepts) {
        let is_taken = self.parameters.iter().map(|it| &it["name"]).contains(&json!(name));
        let name =
            if is_taken { format!("{name}{}", self.parameters.len() + 1) } else { name.to_owned() };
        let mut schema = json!({ "type": "string" });
        if let Accepts::Regex(regex) = accepts {
            schema["pattern"] = json!(format!("^(?:{regex})$"));
        }
        self.path += &format!("{{{name}}}");
        self.shape += "{}";
        self.parameters
            .push(json!({ "name": name, "in": "path", "required": true, "schema": schema }));
    }
}
