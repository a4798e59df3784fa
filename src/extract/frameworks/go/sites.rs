//! The calls that look as if they made a router or registered something. Their look only says what
//! to run and what to report; what they are, the run decides.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{flavour::Flavour, router::VERBS};
use crate::extract::{
    lang::script::{CallSite, Node, NodeId, Operator, Origin, Script},
    manifests::is_test,
    workspace::{FileId, Language, Workspace},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// Makes a router.
    Maker,
    Registration,
    /// It reads as well as the call of an HTTP client.
    Doubtful,
}

/// The `go` command skips the same folders.
pub(super) fn is_app_code(workspace: &Workspace, file: FileId) -> bool {
    let path = workspace.path(file);
    let is_skipped =
        |name: &str| name.starts_with(['_', '.']) || matches!(name, "testdata" | "vendor");
    workspace.language(file) == Some(Language::Go)
        && !is_test(path)
        && !path.split('/').any(is_skipped)
}

fn holds(workspace: &Workspace, file: FileId, signs: &Regex) -> bool {
    workspace.read(file).is_ok_and(|text| signs.is_match(text.as_bytes()))
}

fn any_of(signs: &[&str]) -> Regex {
    RegexBuilder::new(&signs.join("|")).unicode(false).build().expect("the regex is valid")
}

pub(super) fn is_candidate(workspace: &Workspace, file: FileId) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r"\.\s*(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Handle|HandleFunc|PathPrefix|MethodFunc)\([^)]",
            r#"\.\s*(Get|Post|Put|Patch|Delete|Head|Options|Any|Route|Group|Mount|Path)\(\s*["`]/"#,
            r#"\.(Add|Match|Method)\([^()\n]*, ["`]/"#,
            r"ServeMux|chi\.(Router|Mux)|\.(NewRouter|NewMux)\(\)|gin\.(New|Default)\(|echo\.New\(",
        ])
    });
    is_app_code(workspace, file) && holds(workspace, file, &SIGNS)
}

/// Whether a file imports a router, or uses that of `net/http`.
pub(super) fn names_router(workspace: &Workspace, file: FileId) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        any_of(&[
            r#"com/(go-chi/chi|gin-gonic/gin|labstack/echo|gorilla/mux)(/v\d+)?""#,
            r"ServeMux|http\.Handle(Func)?\(",
        ])
    });
    holds(workspace, file, &SIGNS)
}

/// Whether a file is there for tests alone, though its name does not say so.
pub(super) fn helps_tests(script: &Script) -> bool {
    script.imports.iter().any(|&it| matches!(&script[it], "testing" | "net/http/httptest"))
}

pub(super) fn of(script: &Script) -> Vec<(Look, NodeId)> {
    let flavours: Vec<_> =
        script.imports.iter().filter_map(|&it| Flavour::of(&script[it])).collect();
    script.calls().filter_map(|call| Some((look(script, &call, &flavours)?, call.node))).collect()
}

fn look(script: &Script, call: &CallSite, imported: &[Flavour]) -> Option<Look> {
    let receiver = call.receiver?;
    let count = call.arguments.len();
    if let Node::Local(binding) = script[receiver]
        && let Origin::Import(import) = script[binding].origin
    {
        return match (Flavour::of(&script[import.specifier])?, call.name) {
            (Flavour::Http, "Handle" | "HandleFunc") => Some(Look::Registration),
            (_, "NewServeMux" | "NewRouter" | "NewMux" | "New" | "Default") => Some(Look::Maker),
            _ => None,
        };
    }
    let is_path = |index| starts_with_slash(script, call.argument(index));
    let first = script.identifier(call.argument(0)).unwrap_or_default().to_lowercase();
    // A command bus and a log have a `Handle` too, and a store has a `Get`.
    let takes_context = matches!(first.as_str(), "c" | "w")
        || first.contains("ctx")
        || script.call(call.argument(0)).is_some_and(|it| it.arguments.is_empty());
    let is_named_as_router = script.identifier(receiver).is_some_and(|it| {
        it == "r" || ["router", "mux"].iter().any(|end| it.to_lowercase().ends_with(end))
    });
    let is_sure = match call.name {
        // Generated code gives a path and its handler as two results.
        "Handle" if count == 1 => is_named_as_router && script.call(call.argument(0)).is_some(),
        _ if takes_context => return None,
        "HandleFunc" => count >= 2,
        "Handle" => {
            count >= 2
                && (is_path(0)
                    || is_path(1)
                    || (is_named_as_router && !imported.is_empty())
                    || imported.iter().any(|&it| it != Flavour::Http))
        }
        "Handler" | "HandlerFunc" => {
            count == 1 && script.call(receiver).is_some() && imported.contains(&Flavour::Gorilla)
        }
        "Any" | "Mount" => count >= 2 && (is_path(0) || is_named_as_router),
        "Add" | "Match" | "Method" | "MethodFunc" => {
            count >= 3 && (is_path(1) || (is_named_as_router && !imported.is_empty()))
        }
        name if VERBS.contains(&name) => count >= 2 || is_path(0),
        name if count == 2
            && VERBS.iter().any(|it| it.eq_ignore_ascii_case(name))
            && name.starts_with(char::is_uppercase) =>
        {
            let has_chi = imported.contains(&Flavour::Chi);
            if is_path(0) && !has_chi {
                return Some(Look::Doubtful);
            }
            has_chi && (is_path(0) || is_named_as_router)
        }
        _ => false,
    };
    is_sure.then_some(Look::Registration)
}

fn starts_with_slash(script: &Script, node: NodeId) -> bool {
    let left = |&node: &NodeId| match script[node] {
        Node::Binary { operator: Operator::Add, left, .. } => Some(left),
        _ => script.call(node).filter(|it| it.name == "Sprintf").map(|it| it.argument(0)),
    };
    let first = std::iter::successors(Some(node), left).last().and_then(|it| script.string(it));
    first.is_some_and(|it| it.starts_with('/') || it.contains(" /"))
}
