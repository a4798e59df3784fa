//! What `use` puts below a path: routers, folders of files, and middleware.

use super::{
    handlers, host, paths,
    router::{Flavour, Handle, site},
    server::Engine,
};
use crate::{
    extract::{
        frameworks::routers::location,
        interpret::{Call, Value},
        routes::{ANY_METHOD, Accepts, Mount, Part, Pattern, Route, StaticRoot},
    },
    facts::RouteStatus,
};

/// Packages whose middleware answers every request below its path.
const SERVING_PACKAGES: [&str; 14] = [
    "swagger",
    "graphql",
    "apollo",
    "proxy",
    "trpc",
    "bull-board",
    "better-auth",
    "@auth/",
    "serve-index",
    "uploadthing",
    "inngest",
    "admin",
    "parse-server",
    "api-reference",
];

impl Handle {
    /// `use(path, …parts)`: mounts the routers among the parts, and notes the rest.
    pub fn attach(&self, js: &mut Engine, call: &Call, path: &Value, parts: &[Value]) {
        let Some(site) = site(js, call) else { return };
        let (location, parts) = (location(js, site), handlers::flattened(js, parts));
        let prefixes = self.patterns(js, path);
        let is_everywhere = prefixes
            .iter()
            .any(|(it, _)| matches!(it.as_str(), "" | "/") || paths::is_all_wild(it));
        let mut middleware = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let is_last = index + 1 == parts.len();
            for choice in part.alternatives() {
                for (prefix, status) in &prefixes {
                    let is_choice = matches!(part, Value::Either(_));
                    let status = if is_choice { RouteStatus::Conditional } else { *status };
                    let mount = Mount {
                        prefix: prefix.clone(),
                        status,
                        location: location.clone(),
                        ..Mount::default()
                    };
                    if let Some(child) = Self::of(js, choice) {
                        let middleware =
                            [&js.domain.states[self.id.0].middleware[..], &middleware].concat();
                        self.mount(js, Mount { middleware, ..mount }, &child);
                    } else if !self.serve_folder(js, prefix, choice) && !is_everywhere {
                        self.answer_below(js, mount, choice, is_last && !is_choice);
                    }
                }
            }
            if Self::of(js, part).is_none() {
                middleware.extend(handlers::middleware(js, std::slice::from_ref(part)));
            }
        }
        if is_everywhere && !parts.iter().any(|part| Self::of(js, part).is_some()) {
            js.domain.states[self.id.0].middleware.extend(middleware);
        }
    }

    fn mount(&self, js: &mut Engine, mut mount: Mount, child: &Self) {
        // Only within one file is the order of the mount and of later routes certain.
        let made_in =
            js.domain.states[child.id.0].first.place().map(|it| js.scripts.workspace.path(it.file));
        mount.is_copy = made_in == Some(&mount.location.file)
            && self.flavour(js) == child.flavour(js)
            && matches!(child.flavour(js), Flavour::Hono | Flavour::KoaRouter);
        js.domain.routers.mount(self.id, mount, child.id);
    }

    /// Notes the folder if the middleware serves static files, and says whether it does.
    fn serve_folder(&self, js: &mut Engine, prefix: &Pattern, middleware: &Value) -> bool {
        let Some((callee, arguments)) = middleware.as_external().and_then(|it| it.as_call()) else {
            return false;
        };
        let is_static = callee.name().is_some_and(|name| name.to_lowercase().contains("static"));
        if let Some(first) = arguments.first().filter(|_| is_static) {
            let folder = first.own("root").unwrap_or(first.clone());
            self.add_static_root(js, prefix.as_str().trim_end_matches("{wildcard}"), &folder);
        }
        is_static
    }

    pub fn add_static_root(&self, js: &mut Engine, prefix: &str, folder: &Value) {
        let app = self.router(js).folder.clone();
        if let Some(folder) = folder.as_str().and_then(|it| host::in_tree(&app, it)) {
            let prefix = prefix.trim_end_matches('/').into();
            self.router(js).static_roots.push(StaticRoot { prefix, folder: folder.into() });
        }
    }

    /// Middleware is no route, but a call below its path must not count as unserved if it answers there.
    fn answer_below(&self, js: &mut Engine, mount: Mount, middleware: &Value, is_last: bool) {
        let package = middleware.package();
        let package = package.filter(|it| SERVING_PACKAGES.iter().any(|name| it.contains(name)));
        let ends_request = is_last
            && middleware.function().is_some()
            && !handlers::takes_next(js, middleware, self.flavour(js));
        let (package, rest) = match package {
            None if is_last && matches!(middleware, Value::Unknown) => {
                host::report_missing_import(js, &mount.location);
                (None, Part::Unknown)
            }
            None if !ends_request => return,
            _ => (
                Some(package.unwrap_or(self.router(js).framework).into()),
                Part::parameter("", Accepts::Anything),
            ),
        };
        let prefix = mount.prefix.without_trailing_slash();
        let slash = (rest == Part::Unknown).then(|| Part::Text("/".into()));
        let route = Route {
            methods: vec![ANY_METHOD.into()],
            pattern: Pattern::new(
                prefix.parts().iter().cloned().chain(slash).chain([rest]).collect(),
            ),
            status: mount.status,
            package,
            location: mount.location,
            ..Route::default()
        };
        js.domain.routers.route(self.id, route);
    }
}

/// The arguments of `use`, of which the first is a path if it is no function or router.
pub(super) fn path_and_rest<'c>(js: &mut Engine, arguments: &'c [Value]) -> (Value, &'c [Value]) {
    let first = handlers::flattened(js, &arguments[..arguments.len().min(1)]);
    let is_setting = |it: &Value| it.as_external().is_some_and(|it| it.env_key().is_some());
    // What is not known is a path if a router follows it at once, and else middleware.
    let precedes_router = arguments.len() == 2 && Handle::of(js, &arguments[1]).is_some();
    let is_unknown_path =
        |it: &Value| is_setting(it) || (precedes_router && paths::may_be_text(it));
    let mut choices = first.first().into_iter().flat_map(Value::alternatives);
    match choices.any(|it| paths::is_path(it) || is_unknown_path(it)) {
        true => (arguments[0].clone(), &arguments[1..]),
        false => ("".into(), arguments),
    }
}
