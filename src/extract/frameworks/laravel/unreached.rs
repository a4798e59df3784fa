//! Finds the calls to the router that were never run, so that none is dropped in silence.

use mago_span::HasSpan;
use mago_syntax::ast::{Call, ClassLikeMemberSelector, Expression, Node};

use super::{
    php::{Context, Interpreter, SourceLine},
    router::{is_inert, is_route_facade},
    sweep::mentions_routes,
};
use crate::extract::{lang::php::syntax::text, workspace::FileId};

const REGISTERING: [&str; 25] = [
    "get",
    "post",
    "put",
    "patch",
    "delete",
    "options",
    "any",
    "match",
    "addRoute",
    "view",
    "redirect",
    "permanentRedirect",
    "fallback",
    "resource",
    "resources",
    "apiResource",
    "apiResources",
    "singleton",
    "singletons",
    "apiSingleton",
    "apiSingletons",
    "softDeletableResources",
    "group",
    "inertia",
    "livewire",
];

/// How far back a chain of calls is followed to its start.
const MAX_CHAIN: usize = 32;

impl Interpreter<'_> {
    pub fn note_unreached_calls(&mut self, file: FileId) {
        for place in self.unreached_calls(file) {
            self.note_at(
                place,
                "this call to the router is never reached as the app starts, so it gives no route",
            );
        }
    }

    pub fn unreached_calls(&mut self, file: FileId) -> Vec<SourceLine> {
        let mut places = Vec::new();
        let contexts = self.file(file);
        if !contexts.first().is_some_and(|first| mentions_routes(first.file.source.text)) {
            return places;
        }
        for context in contexts.iter() {
            let mut pending: Vec<Node> = context.statements.iter().map(Node::Statement).collect();
            while let Some(node) = pending.pop() {
                match node {
                    Node::Namespace(_) => continue,
                    Node::Call(call) => places.extend(registering_call(context, call)),
                    _ => {}
                }
                node.visit_children(|child| pending.push(child));
            }
        }
        places.retain(|place| !self.router.reached.contains(place));
        places
    }
}

fn registering_call(context: &Context, call: &Call) -> Option<SourceLine> {
    let (_, method) = parts(call)?;
    let place = context.file.place(method.span().start.offset);
    match name(method) {
        "loadRoutesFrom" => place,
        name if REGISTERING.contains(&name) && is_on_router(context, call) => place,
        _ => None,
    }
}

fn is_on_router<'c, 'a>(context: &Context, mut call: &'c Call<'a>) -> bool {
    for _ in 0..MAX_CHAIN {
        let Some((receiver, _)) = parts(call).filter(|(_, method)| !is_inert(name(method))) else {
            break;
        };
        match receiver {
            Expression::Call(inner @ (Call::Method(_) | Call::StaticMethod(_))) => call = inner,
            Expression::Identifier(class) => {
                return is_route_facade(&context.names.class(text(class.value())));
            }
            _ => {
                let span = receiver.span();
                let written = context.file.text(span.start.offset..span.end.offset);
                return written.trim_end_matches(['\'', '"', ')', ']']).ends_with("router");
            }
        }
    }
    false
}

fn parts<'c, 'a>(
    call: &'c Call<'a>,
) -> Option<(&'c Expression<'a>, &'c ClassLikeMemberSelector<'a>)> {
    match call {
        Call::Method(call) => Some((call.object, &call.method)),
        Call::StaticMethod(call) => Some((call.class, &call.method)),
        _ => None,
    }
}

fn name<'a>(method: &ClassLikeMemberSelector<'a>) -> &'a str {
    match method {
        ClassLikeMemberSelector::Identifier(name) => text(name.value),
        _ => "",
    }
}
