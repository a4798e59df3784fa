//! The calls that look as if they made a router or registered something. Their look only says what
//! to run and what to report; what they are, the run decides.

use super::{router::verb, server::Engine};
use crate::extract::{
    lang::script::{CallSite, FunctionId, Node, NodeId, Script},
    workspace::FileId,
};

pub(super) fn of(script: &Script) -> Vec<NodeId> {
    let sites = script.calls().filter(|call| makes_router(script, call) || registers(script, call));
    sites.map(|call| call.node).collect()
}

pub(super) fn any_in(js: &Engine, file: FileId, function: FunctionId) -> bool {
    let (Some(sites), Some(script)) = (js.domain.sites.get(&file), js.scripts.get(file)) else {
        return false;
    };
    let next = sites.partition_point(|&site| site < script[function].first_node);
    sites.get(next).is_some_and(|&site| site < script[function].node)
}

pub(super) fn makes_router(script: &Script, call: &CallSite) -> bool {
    let is_required = script.call(call.callee).is_some_and(|inner| inner.name == "require");
    let name = call.name.to_lowercase();
    is_required
        || matches!(
            name.as_str(),
            "express" | "router" | "koarouter" | "koa" | "fastify" | "hono" | "openapihono"
        )
        || call.receiver.and_then(|it| script.identifier(it)) == Some("NestFactory")
}

pub(super) fn registers(script: &Script, call: &CallSite) -> bool {
    let Some(receiver) = call.receiver else { return false };
    let first = call.argument(0);
    let start = match script[first] {
        Node::Template(parts) => script[parts].first().and_then(|&it| script.string(it)),
        _ => script.string(first),
    };
    let has_path = start.is_some_and(|it| it.starts_with(['/', '*']));
    let name = script.identifier(receiver).unwrap_or_default().to_lowercase();
    let is_named_as_router =
        ["app", "router", "routes", "server", "fastify"].iter().any(|it| name.ends_with(it));
    let ends_in_function =
        call.arguments.last().is_some_and(|&it| matches!(script[it], Node::Function(_)));
    match call.name {
        "route" => has_path || (is_named_as_router && !call.arguments.is_empty()),
        "register" => is_named_as_router,
        "use" => is_named_as_router && (has_path || call.arguments.len() == 1),
        name => {
            verb(name).is_some()
                && call.arguments.len() > 1
                && (is_named_as_router || (has_path && ends_in_function))
        }
    }
}
