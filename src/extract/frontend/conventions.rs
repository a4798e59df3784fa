//! What both domains take for granted of a frontend, and the helpers of its libraries.

use regex::regex;

use super::reactive::as_state;
use crate::extract::{
    interpret::{Call, Context, Conventions, Domain, Evaluator, Js, Object, Part, Scripts, Value},
    lang::script::NodeId,
    modules::utilities,
    workspace::FileId,
};

pub(super) struct Browser;

impl<D: Domain> Conventions<D> for Browser {
    fn is_sought(value: &Value) -> bool {
        value.has_slash()
    }

    /// A URL loses its query, as each optional parameter doubles the number of alternatives.
    fn blur(url: &Value) -> Option<Value> {
        let (index, start) = url.parts(None).enumerate().find_map(|(index, part)| {
            let Part::Literal(text) = part else { return None };
            let mark = text.find('?').or_else(|| text.find('&'))?;
            (!text.contains("_method=")).then(|| (index, text[..=mark].into()))
        })?;
        let query = [Part::Literal(start), Part::Hole(Value::Unknown, None)];
        Some(Value::text(url.parts(None).take(index).chain(query)))
    }

    /// A number that is a whole segment is an id or a counter. In `v${2}` it is part of a name.
    fn spells_number(before: &str) -> bool {
        !before.is_empty() && !before.ends_with('/')
    }

    /// What follows the name of a resource is an id. What follows a prefix such as `/api/` may be any path.
    fn has_plain_holes(before: &str) -> bool {
        before.contains('/')
            && before.split('/').any(|it| it.len() > "api".len() && !it.contains([':', '.']))
    }

    /// A blank id holds the place of one that a form or a response fills in, and a `state`, as of
    /// a class component of React, holds only first values.
    fn read(name: &str, value: Value) -> Value {
        if name == "state" && value.as_object().is_some_and(|it| !it.is_open()) {
            return as_state(&value);
        }
        let is_id = name == "id" || name.ends_with("_id") || name.ends_with("Id");
        if is_id && value.as_str() == Some("") { Value::Unknown } else { value }
    }

    fn overwritten(
        evaluator: &mut Evaluator<D>,
        object: &Object,
        name: &str,
        value: Value,
    ) -> Value {
        evaluator.with_markup_writes(object, name, value)
    }

    fn template_name<'p>(
        evaluator: &mut Evaluator<'p, D>,
        context: &Context<'p>,
        node: NodeId,
    ) -> Value {
        evaluator.read_in_template(context, node)
    }

    fn exports_itself(scripts: Scripts, file: FileId) -> bool {
        scripts.is_component(file)
    }
}

impl Value {
    /// Whether it is text with a slash in a part that is known.
    pub fn has_slash(&self) -> bool {
        match self {
            Self::String(text) => text.contains('/'),
            Self::Text(parts) => {
                parts.iter().any(|it| matches!(it, Part::Literal(it) if it.contains('/')))
            }
            _ => false,
        }
    }
}

/// A call of a library's function that moves values about, holds state or builds a URL.
pub(super) fn helper<D: Domain<Dialect = Js>>(
    evaluator: &mut Evaluator<D>,
    call: &Call,
) -> Option<Value> {
    let (name, first) = (utilities::function_name(call)?, call.argument(0));
    Some(match name {
        "joinURL" | "urlJoin" | "url-join" | "urljoin" => {
            evaluator.joined(itertools::intersperse(call.arguments.iter().cloned(), "/".into()))
        }
        "compile" if call.callee.as_external()?.root_name() == "path-to-regexp" => {
            let path = fill_placeholders(evaluator, first);
            evaluator.constant(path)
        }
        "generatePath" => fill_placeholders(evaluator, first),
        "stringifyUrl" => evaluator.member(first, "url"),
        "withQuery" | "withTrailingSlash" | "withoutTrailingSlash" => first.clone(),
        _ => return evaluator.utility(call).or_else(|| evaluator.reactive(name, call)),
    })
}

/// A URL with a runtime part for each `:id`, `{id}` or `{/id}` in its path.
pub(super) fn fill_placeholders<D: Domain>(evaluator: &mut Evaluator<D>, urls: &Value) -> Value {
    let placeholder = regex!(r"(/|^):[A-Za-z_]\w*|\{(/?)[A-Za-z_][\w-]*\}");
    evaluator.each(urls, |evaluator, url| {
        let mut holes = evaluator.holes();
        let (text, hole) = (holes.encode(url), holes.encode(&Value::Unknown));
        if url.is_text() {
            holes.decode(&placeholder.replace_all(&text, format!("${{1}}${{2}}{hole}")))
        } else {
            url.clone()
        }
    })
}
