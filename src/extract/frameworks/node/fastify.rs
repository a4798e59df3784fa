//! Fastify, with its plugins and `@fastify/autoload`.

use super::{
    host,
    router::{Flavour, Handle, for_methods, site, verb, verbs},
    server::Engine,
};
use crate::extract::{
    frameworks::routers::location,
    interpret::{Call, Value},
    manifests::{PackageJson, is_test},
    routes::TrailingSlash,
    workspace::{FileId, paths},
};

/// The tag of what `fastify-plugin` returns: a plugin that gets no scope of its own.
const UNSCOPED: &str = "fastify-plugin";

/// `fastify start app.js` makes the app itself, and registers that file.
pub(super) fn is_run_by_cli(package: &PackageJson) -> bool {
    package.map("/scripts").filter_map(|(_, it)| it.as_str()).any(|it| it.contains("fastify start"))
}

pub(super) fn start_by_cli(js: &mut Engine, entry: FileId) {
    let plugin = js.default_export(entry);
    let call = Call::new(&Value::Unknown, None, &[]).at(unwrapped(&plugin).0.place());
    if call.site.is_some() {
        let (app, options) = (Handle::new(js, Flavour::Fastify, true, &call), js.object([]));
        register(js, &app, &call, &plugin, &options);
    }
}

pub(super) fn function(js: &mut Engine, package: &str, name: &str, call: &Call) -> Option<Value> {
    let first = call.argument(0);
    Some(match (package, name) {
        ("fastify", "" | "fastify") => {
            let app = Handle::new(js, Flavour::Fastify, true, call);
            let is = |key, wanted| {
                let nested = first.own("routerOptions").and_then(|it| it.own(key));
                nested.or(first.own(key)).and_then(|it| it.truth()) == Some(wanted)
            };
            let policy = &mut app.router(js).policy;
            if is("ignoreTrailingSlash", true) {
                policy.trailing_slash = TrailingSlash::Ignored;
            }
            (policy.ignores_case, policy.implies_head) =
                (is("caseSensitive", false), !is("exposeHeadRoutes", false));
            app.object
        }
        ("fastify-plugin", "" | "fastifyPlugin")
            if call.argument(1).own("encapsulate").is_some() =>
        {
            first.clone()
        }
        ("fastify-plugin", "" | "fastifyPlugin") => {
            js.native_function(UNSCOPED, vec![first.clone()], call.site)
        }
        _ => return None,
    })
}

pub(super) fn method(js: &mut Engine, app: &Handle, name: &str, call: &Call) -> Option<Value> {
    let (first, second) = (call.argument(0), call.argument(1));
    match name {
        _ if let Some(verb) = verb(name) => {
            let handler = call.arguments.get(2).cloned().or_else(|| second.own("handler"));
            add_route(
                js,
                app,
                call,
                &verb.as_str().into(),
                first,
                second,
                handler.unwrap_or(second.clone()),
            );
        }
        "route" => {
            let [method, url, path, handler] =
                ["method", "url", "path", "handler"].map(|key| js.member(first, key));
            let url = if url.is_nullish() { path } else { url };
            add_route(js, app, call, &method, &url, first, handler);
        }
        "register" => {
            let options = if second.is_function() {
                js.call(second, std::slice::from_ref(&app.object))
            } else {
                second.clone()
            };
            first.alternatives().for_each(|plugin| register(js, app, call, plugin, &options));
        }
        "decorate" => app.set(first.as_str()?, second.clone()),
        _ => return None,
    }
    Some(app.object.clone())
}

fn add_route(
    js: &mut Engine,
    app: &Handle,
    call: &Call,
    method: &Value,
    path: &Value,
    options: &Value,
    handler: Value,
) {
    if options.own_truth("websocket") == Some(true) {
        return;
    }
    let hooks =
        ["onRequest", "preValidation", "preHandler"].into_iter().filter_map(|it| options.own(it));
    let route = for_methods(verbs(js, method));
    app.route(js, call, route, path, &hooks.chain([handler]).collect::<Vec<_>>());
}

/// A plugin's function, and whether it has a scope of its own.
fn unwrapped(plugin: &Value) -> (&Value, bool) {
    match plugin.as_object().and_then(|it| it.native(UNSCOPED)) {
        Some([function]) => (function, false),
        _ => (plugin, true),
    }
}

fn register(js: &mut Engine, app: &Handle, call: &Call, plugin: &Value, options: &Value) {
    let plugin =
        if let Value::Module(file) = plugin { js.default_export(*file) } else { plugin.clone() };
    let options = if options.is_nullish() { js.object([]) } else { options.clone() };
    let prefix = js.member(&options, "prefix");
    let prefix = if options.as_object().is_some() { prefix } else { Value::Undefined };
    match plugin.package() {
        Some("@fastify/autoload" | "fastify-autoload") => return autoload(js, app, call, &options),
        Some("@fastify/static" | "fastify-static") => {
            let root = js.member(&options, "root");
            return app.add_static_root(js, prefix.as_str().unwrap_or_default(), &root);
        }
        _ if plugin.as_object().is_none() => return app.attach(js, call, &prefix, &[plugin]),
        _ => {}
    }
    let (function, is_scoped) = unwrapped(&plugin);
    let mut instance = app.object.clone();
    if is_scoped {
        let scope = Handle::new(js, Flavour::Fastify, false, &Call { is_new: false, ..*call });
        let decorations = app.object.own_entries().into_iter();
        decorations
            .filter(|(key, _)| !key.starts_with('#'))
            .for_each(|(key, it)| scope.set(&key, it));
        app.attach(js, call, &prefix, std::slice::from_ref(&scope.object));
        instance = scope.object;
    }
    js.call(function, &[instance, options, Value::Unknown]);
}

/// Registers each script of a folder, below the names of the folders that lead to it.
fn autoload(js: &mut Engine, app: &Handle, call: &Call, settings: &Value) {
    let (workspace, dir) = (js.scripts.workspace, js.member(settings, "dir"));
    let Some(folder) = dir.as_str().and_then(|it| host::source_path(workspace, "", it)) else {
        let message = "the folder that this loads plugins from is not known";
        let note = site(js, call).map(|it| location(js, it).note(message));
        return js.domain.notes.extend(note);
    };
    let is_on = |key| settings.own_truth(key);
    let shared = js.member(settings, "options");
    let is_script = |&file: &FileId| {
        let path = workspace.path(file);
        workspace.language(file).is_some_and(super::is_server_script)
            && !path.ends_with(".d.ts")
            && !is_test(path)
    };
    let files: Vec<FileId> = workspace.files_under(&folder).filter(is_script).collect();
    let indexed =
        files.iter().map(|&it| workspace.path(it)).filter(|it| paths::stem(it) == "index");
    let indexed: Vec<&str> = indexed.map(|it| paths::parent(it)).collect();
    for file in files {
        let path = workspace.path(file);
        let (parent, stem) = (paths::parent(path), paths::stem(path));
        let name: Value = paths::file_name(path).into();
        let ignored = settings.own("ignorePattern").map(|it| js.regex_method(&it, "test", &name));
        // An index file stands for its folder.
        if (stem != "index" && indexed.contains(&parent))
            || ignored.and_then(|it| it.truth()) == Some(true)
        {
            continue;
        }
        let mut folders = parent[folder.len()..].to_owned();
        if is_on("dirNameRoutePrefix") == Some(false) {
            folders.clear();
        } else if is_on("routeParams") == Some(true) {
            folders = folders.replace("/__", "/_").replace("/_", "/:");
        }
        let [own, fixed] = ["autoPrefix", "prefixOverride"]
            .map(|it| Some(js.export(file, it)).filter(Value::is_text));
        let pieces = [shared.own("prefix"), own.or(Some(folders.as_str().into()))];
        let joined = js.joined(pieces.into_iter().flatten());
        let options = js.new_object(None, None);
        js.copy_members(&options, &shared);
        options.define("prefix", fixed.unwrap_or(joined));
        register(js, app, call, &Value::Module(file), &Value::Object(options));
    }
}
