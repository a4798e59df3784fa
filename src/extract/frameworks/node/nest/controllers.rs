//! The routes of one NestJS controller: global prefix, version, module, controller and method.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};

use super::{App, Decorator, decorators, modules::Listed};
use crate::extract::{
    frameworks::{
        node::{
            handlers::{class_name, flattened},
            paths,
            router::{Flavour, Handle, verb},
            server::Engine,
        },
        routers::location,
    },
    interpret::{Call, Place, Value},
    lang::script::Node,
    routes::{ANY_METHOD, Accepts, Handler, Join, Part, Pattern, Route},
};

const OF_METHODS: [&str; 13] = [
    "Get",
    "Post",
    "Put",
    "Patch",
    "Delete",
    "Options",
    "Head",
    "All",
    "Search",
    "Sse",
    "RequestMapping",
    "Version",
    "UseGuards",
];
const MAX_ANCESTORS: usize = 16;

pub(super) fn add(js: &mut Engine, app: &App, controller: &Listed) -> Option<()> {
    let lineage = std::iter::successors(Some(&controller.class), |it| it.as_object()?.prototype());
    let lineage = lineage.take(MAX_ANCESTORS).filter_map(Value::place).collect_vec();
    let of_class = lineage
        .iter()
        .flat_map(|&it| decorators(js, it, &["Controller", "UseGuards"]))
        .collect_vec();
    let options = first_argument(of_class.iter().find(|it| it.name == "Controller")?);
    let has_options = options.as_object().is_some() && !options.is_array();
    let base = if has_options { js.member(&options, "path") } else { options.clone() };
    let host =
        options.own("host").filter(Value::is_text).map(|it| paths::pattern(&it, Flavour::Nest));
    let name = class_name(js, js.scripts.get(lineage[0].file)?, lineage[0]);
    let router = app.router.unwrap_or_else(|| {
        let call = Call::new(&Value::Unknown, None, &[]).at(Some(lineage[0]));
        Handle::new(js, Flavour::Nest, false, &call).id
    });

    for (method, member) in methods(js, &lineage) {
        let own = decorators(js, member, &OF_METHODS);
        let Some((mapping, verb, path)) = own.iter().find_map(mapping) else { continue };
        let version = own
            .iter()
            .find(|it| it.name == "Version")
            .map(first_argument)
            .or_else(|| options.own("version"));
        let route = Route {
            host: host.clone(),
            handler: Handler {
                name: name.map(|class| format_smolstr!("{class}.{method}")),
                location: Some(location(js, function_of(js, member))),
            },
            middleware: guards(js, of_class.iter().chain(&own)),
            status: controller.status,
            location: location(js, mapping),
            methods: vec![verb],
            ..Route::default()
        };
        let [modules, bases, paths] = [&controller.prefix, &base, &path].map(|it| patterns(js, it));
        let versions = versions(js, app, version);
        for (module, base, path) in iproduct!(&modules, &bases, &paths) {
            let inner = joined([module, base, path]);
            let is_excluded = app.exclude.iter().any(|it| excludes(it, &route.methods[0], &inner));
            let prefix = app.prefix.clone().filter(|_| !is_excluded).unwrap_or(Value::Undefined);
            for (prefix, version) in iproduct!(&patterns(js, &prefix), &versions) {
                js.domain.routers.route(
                    router,
                    Route { pattern: joined([prefix, version, &inner]), ..route.clone() },
                );
            }
        }
    }
    Some(())
}

fn first_argument(decorator: &Decorator) -> Value {
    decorator.arguments.first().cloned().unwrap_or(Value::Undefined)
}

/// The decorated members of a class and of its ancestors, without those that a subclass replaces.
fn methods(js: &Engine, lineage: &[Place]) -> Vec<(SmolStr, Place)> {
    let (mut methods, mut seen) = (Vec::new(), FxHashSet::default());
    for &class in lineage {
        let Some(script) = js.scripts.get(class.file) else { continue };
        let Node::Class { members, .. } = script[class.node] else { continue };
        let own = script[members].iter().filter_map(|&node| Some((script.key(node)?, node)));
        let own =
            own.filter(|&(name, node)| seen.insert(name) && !script.attachments(node).is_empty());
        methods.extend(own.map(|(name, node)| (name.into(), Place { node, ..class })));
    }
    methods
}

/// The place of a member's name.
fn function_of(js: &Engine, member: Place) -> Place {
    match js.scripts.get(member.file).map(|script| script[member.node]) {
        Some(Node::Property { key, .. }) => Place { node: key, ..member },
        _ => member,
    }
}

/// The place, method and path of a decorator that maps requests.
fn mapping(decorator: &Decorator) -> Option<(Place, SmolStr, Value)> {
    let first = first_argument(decorator);
    let (method, path) = match decorator.name.as_str() {
        "Sse" => ("GET".into(), first),
        "RequestMapping" => (
            method_in(&first).unwrap_or("GET".into()),
            first.own("path").unwrap_or(Value::Undefined),
        ),
        name => (verb(&name.to_lowercase())?, first),
    };
    Some((decorator.place, method, path))
}

/// The `method` of some options, as in `{ method: RequestMethod.GET }`.
fn method_in(options: &Value) -> Option<SmolStr> {
    verb(&options.own("method")?.as_external()?.name()?.to_lowercase())
}

fn guards<'d>(js: &mut Engine, decorators: impl Iterator<Item = &'d Decorator>) -> Vec<SmolStr> {
    let mut names = Vec::new();
    for guard in decorators.filter(|it| it.name == "UseGuards").flat_map(|it| &it.arguments) {
        let own =
            guard.place().and_then(|it| Some((class_name(js, js.scripts.get(it.file)?, it)?, it)));
        if let Some((name, class)) = own {
            let handler = Handler { name: Some(name.into()), location: Some(location(js, class)) };
            js.domain.routers.middleware.entry(name.into()).or_insert(vec![handler]);
        }
        let of_package = || guard.as_external()?.chain().find_map(|it| it.name());
        names.extend(own.map(|(name, _)| name).or_else(of_package).map(SmolStr::from));
    }
    names
}

fn patterns(js: &mut Engine, path: &Value) -> Vec<Pattern> {
    paths::patterns(js, path, Flavour::Nest)
}

/// The segment of each version. A neutral one has none.
fn versions(js: &mut Engine, app: &App, own: Option<Value>) -> Vec<Pattern> {
    let options = app.versioning.as_ref();
    let Some((options, version)) =
        options.and_then(|it| Some((it, own.or_else(|| it.own("defaultVersion"))?)))
    else {
        return vec![Pattern::default()];
    };
    let prefix = match options.own("prefix") {
        Some(Value::Bool(false)) => "".into(),
        prefix => prefix.unwrap_or("v".into()),
    };
    let mut segments = Vec::new();
    for version in flattened(js, &[version]) {
        let is_neutral = version.external_name() == Some("VERSION_NEUTRAL");
        let segment = if is_neutral { "".into() } else { js.joined([prefix.clone(), version]) };
        segments.extend(patterns(js, &segment));
    }
    segments
}

/// With one slash before each part that is not empty.
fn joined<const N: usize>(parts: [&Pattern; N]) -> Pattern {
    let trimmed = parts.map(|part| {
        let text = |it: &Part| it.text().map(|text| Part::Text(text.replace("//", "/").into()));
        Pattern::new(part.parts().iter().map(|it| text(it).unwrap_or(it.clone())).collect())
            .without_trailing_slash()
    });
    trimmed.iter().fold(Pattern::default(), |outer, inner| inner.under(&outer, Join::OneSlash))
}

/// Whether an entry of `exclude` fits a route's path as it is written.
fn excludes(entry: &Value, method: &str, route: &Pattern) -> bool {
    let path = paths::pattern(&entry.own("path").unwrap_or(entry.clone()), Flavour::Nest);
    let path = joined([&path]);
    // Compiling is slow, and most routes lack one of the texts.
    let mut texts = path.parts().iter().filter_map(Part::text);
    if !texts.all(|text| route.as_str().contains(text.trim_end_matches('/'))) {
        return false;
    }
    let regex = path
        .parts()
        .iter()
        .map(|part| match part {
            Part::Text(text) => regex::escape(text),
            Part::Parameter { accepts: Accepts::Anything | Accepts::Path, .. } => ".*".to_owned(),
            Part::Parameter { .. } => "[^/]+".to_owned(),
            Part::Unknown => "$.".to_owned(),
            _ => String::new(),
        })
        .join("")
        .replace("/.*", "(/.*)?");
    method_in(entry).is_none_or(|it| it == ANY_METHOD || it == method)
        && regex::Regex::new(&format!("^{regex}$")).is_ok_and(|it| it.is_match(route.as_str()))
}
