//! Which files are the frontend, and which of their functions set it up.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{config::Config, libraries};
use crate::extract::{
    frontend::vue::model::Apps,
    interpret::{Code, reached},
    lang::{
        script::{FunctionId, Node, NodeId, Origin, Script},
        sfc::GIVE,
    },
    manifests::is_test,
    modules::Scripts,
    routes::RouteTable,
    workspace::{FileId, paths},
};

const TOOL_MARKS: [&str; 2] = [".d.ts", "webpack.mix."];
const LIBRARY_FOLDERS: [&str; 7] =
    ["lib", "libs", "vendor", "vendors", "plugins", "build", "bower_components"];

/// The app's own browser code, in order, less the npm packages that cannot reach a client.
pub(super) fn frontend(scripts: Scripts, config: &Config, routes: &RouteTable) -> Vec<FileId> {
    let workspace = scripts.workspace;
    let roots: FxHashSet<&str> =
        workspace.files_named("package.json").map(|it| paths::parent(workspace.path(it))).collect();
    let package =
        |file| paths::ancestors(workspace.path(file)).find(|it| roots.contains(it)).unwrap_or("");
    let own: Vec<_> = (scripts.iter())
        .filter(|&(file, script)| is_own(workspace.path(file), script))
        .map(|(file, script)| (package(file), file, script))
        .collect();
    let mut reaching = FxHashSet::default();
    for &(package, _, script) in &own {
        // Beside a backend, a path may be meant for a client that is not known.
        let may_be_call =
            || routes.has_routes() && (writes_path(script) || script.mentions(&[GIVE]));
        if !reaching.contains(package) && (may_request(script, config) || may_be_call()) {
            reaching.insert(package);
        }
    }

    let importers = (own.iter().filter(|it| !reaching.is_empty() && !reaching.contains(it.0)))
        .flat_map(|&(importer, file, script)| {
            script.imports.iter().map(move |&it| (importer, file, &script[it]))
        })
        .filter(|(.., specifier)| !specifier.starts_with("./"))
        .filter_map(|(importer, file, specifier)| {
            Some((package(scripts.modules.resolve(file, specifier).file()?), importer))
        })
        .into_group_map();
    let reaching = reached(&importers, reaching);
    own.into_iter().filter(|it| reaching.contains(it.0)).map(|it| it.1).collect()
}

/// The files whose code can name a URL: those that import their way to a client or to a name that
/// `is_provided` by the setup, those that write a path, and all components and plain scripts.
pub(super) fn callers(
    scripts: Scripts,
    files: &[FileId],
    config: &Config,
    is_provided: impl Fn(&str) -> bool,
) -> Vec<FileId> {
    let files = || scripts.among(files);
    let is_door = |name: &str| {
        matches!(name, "inject" | "useContext" | "glob" | "globEager" | "require" | "queryKey")
            || is_provided(name)
    };
    let is_source = |file, script: &Script| {
        scripts.is_component(file) || may_request(script, config) || script.names().any(is_door)
    };
    let reaching: FxHashSet<FileId> =
        files().filter(|&(file, script)| is_source(file, script)).map(|it| it.0).collect();
    let importers = (files().filter(|(file, _)| !reaching.contains(file)))
        .flat_map(|(file, script)| {
            imported(scripts, file, script).map(move |imported| (imported, file))
        })
        .into_group_map();
    let reaching = reached(&importers, reaching);
    files()
        .filter(|(file, script)| {
            reaching.contains(file) || !script.is_module() || writes_path(script)
        })
        .map(|it| it.0)
        .collect()
}

/// What a file imports or requires.
fn specifiers(script: &Script) -> impl Iterator<Item = &str> {
    let called = script.nodes().filter_map(|(_, node)| match node {
        Node::Import(specifier) => script.string(specifier),
        Node::Call { callee, arguments }
            if matches!(script[callee], Node::Global(name) if &script[name] == "require") =>
        {
            script.string(*script[arguments].first()?)
        }
        _ => None,
    });
    script.imports.iter().map(|&it| &script[it]).chain(called)
}

/// Each of the files with a file that it imports.
pub(super) fn imports(scripts: Scripts, files: &[FileId]) -> Vec<(FileId, FileId)> {
    let of_file = |(file, script)| imported(scripts, file, script).map(move |it| (file, it));
    scripts.among(files).flat_map(of_file).collect()
}

/// The files of the bundles that import a client, rather than finding one on the page.
pub(super) fn with_own_client(apps: &Apps, files: &[FileId]) -> FxHashSet<FileId> {
    let importers =
        apps.scripts.among(files).filter(|it| specifiers(it.1).any(libraries::is_client_package));
    apps.bundled_with(importers.map(|it| it.0))
}

fn imported(scripts: Scripts, file: FileId, script: &Script) -> impl Iterator<Item = FileId> {
    let automatic = script.nodes().filter_map(move |(_, node)| match node {
        Node::Global(name) => Some(scripts.modules.auto_import(file, &script[name])?.module),
        _ => None,
    });
    let all = specifiers(script).map(move |it| scripts.modules.resolve(file, it)).chain(automatic);
    all.filter_map(|resolved| resolved.file())
}

fn writes_path(script: &Script) -> bool {
    let is_path = |text: &str| {
        text.contains("api/")
            || text.strip_prefix('/').is_some_and(|it| it.starts_with(char::is_alphanumeric))
    };
    script.nodes().any(|(_, node)| match node {
        Node::String(text) => is_path(&script[text]),
        Node::Call { callee, arguments } => {
            let is_text = |&it: &NodeId| {
                matches!(script[it], Node::String(_) | Node::Template(_) | Node::Binary { .. })
            };
            script[arguments].first().is_some_and(is_text)
                && script
                    .identifier(callee)
                    .is_some_and(|it| libraries::VERBS.contains(&it) || it == "dispatch")
        }
        _ => false,
    })
}

fn may_request(script: &Script, config: &Config) -> bool {
    let is_sign = |word: &str| {
        libraries::is_client_word(word)
            || word.starts_with("/api/")
            || config.clients.iter().any(|client| client.word() == word)
    };
    // These two are also common as names of other things.
    let is_host = |word: &str| {
        script.nodes().any(|(_, node)| match node {
            Node::Global(name) => &script[name] == word,
            Node::Member { object, name } => {
                &script[name] == word && matches!(script[object], Node::Global(_))
            }
            _ => false,
        })
    };
    script.too_deep.is_some()
        || script
            .names()
            .any(|word| is_sign(word) && (!matches!(word, "$" | "fetch") || is_host(word)))
}

fn is_own(path: &str, script: &Script) -> bool {
    let is_packaged = || !script.is_module() && script.mentions(&["amd", "__webpack_require__"]);
    !is_foreign(path) && !is_packaged()
}

/// Whether a file is, by its path, a test, a tool or a copy of a library.
pub fn is_foreign(path: &str) -> bool {
    let mut published = paths::parent(path).split('/').skip_while(|&it| it != "public");
    is_test(path)
        || TOOL_MARKS.iter().any(|mark| paths::file_name(path).contains(mark))
        || published.any(|it| LIBRARY_FOLDERS.contains(&it))
}

/// The functions that hand something to code elsewhere, other than by an export: those that set
/// globals come first, then plugins, then components that provide, then factories of services.
pub(super) fn setup(scripts: Scripts, files: &[FileId]) -> Vec<Code> {
    let mut found = Vec::new();
    for (file, script) in scripts.among(files) {
        let imports_client = script.names().any(libraries::is_client_package);
        for (id, node) in script.nodes() {
            if let Some(rank) =
                setup_rank(script, node).or_else(|| builds_service(script, id).then_some(3))
            {
                found.push((rank, !imports_client, file, script.function_of(id)));
            }
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, _, file, function)| (file, function)).unique().collect()
}

/// `return new Api(makeClient())`, in a function at the top level. Running it shows what the class
/// is given, also to those of its methods that nothing calls.
fn builds_service(script: &Script, statement: NodeId) -> bool {
    let Node::Return(value) = script[statement] else { return false };
    let Some(made) = script.call(value).filter(|call| call.is_new) else { return false };
    let is_import = matches!(script[made.callee], Node::Local(it) if matches!(script[it].origin, Origin::Import(_)));
    let is_made = |&argument: &NodeId| {
        let value = script.declaration(argument).map_or(argument, |(_, value)| value);
        script.call(value).is_some_and(|call| call.receiver.is_none())
    };
    is_import
        && made.arguments.iter().any(is_made)
        && script[script.function_of(statement)].parent == Some(FunctionId::MODULE)
}

fn setup_rank(script: &Script, node: Node) -> Option<u8> {
    let name = |node: NodeId| script.identifier(node);
    match node {
        Node::Assign { target, value } if let Node::Member { object, .. } = script[target] => {
            match name(object)? {
                "window" | "globalThis" | "global" if name(target) != Some("location") => Some(0),
                "prototype"
                    if !matches!(script[value], Node::Function(_))
                        || name(target)?.starts_with('$') =>
                {
                    Some(1)
                }
                "globalProperties" | "defaults" | "fn" => Some(1),
                "options" if name(target) == Some("root") => Some(1),
                _ => None,
            }
        }
        Node::Call { callee, arguments } => match (name(callee)?, script[arguments].len()) {
            ("use" | "mixin" | "defineNuxtPlugin", 1..)
            | ("defineProperty" | "defineProperties", _) => Some(1),
            ("inject", 2) if matches!(script[callee], Node::Local(it) if script[it].function != FunctionId::MODULE) => {
                Some(1)
            }
            ("ajaxSetup", 1) if script.has_key(script[arguments][0], &["type", "method"]) => {
                Some(1)
            }
            ("provide", 2) => Some(2),
            _ => None,
        },
        Node::New { callee, .. } => (name(callee)? == "QueryClient").then_some(1),
        Node::Element { tag, .. } => name(tag)
            .filter(|it| matches!(*it, "Provider" | "SWRConfig") || it.ends_with("Context"))
            .map(|_| 2),
        _ => None,
    }
}
