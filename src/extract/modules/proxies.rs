//! Where a dev server or a framework's own server sends the requests that it does not answer.

use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    ConfigValue, Scripts,
    configs::{ConfigFile, Tool},
    host,
};
use crate::extract::workspace::{FileId, Question, paths};

/// Stands in a proxy's target for text that is not known.
pub(super) const UNKNOWN_TEXT: char = '\u{1}';
/// The options of Vite, webpack and Nuxt 2 that hold a table of proxies.
const TABLES: [&str; 4] = ["server.proxy", "vite.server.proxy", "devServer.proxy", "proxy"];
/// Angular's table.
const JSON_TABLE: &str = "proxy.conf.json";

#[derive(Debug, Clone)]
pub struct Forward {
    /// The folder of the app whose server forwards it.
    pub folder: SmolStr,
    /// In lower case, with any port. `None` when it is not known, and empty for the server itself.
    pub host: Option<SmolStr>,
    /// `None` when it is not known how the path is rewritten.
    pub path: Option<String>,
}

/// What becomes of those `requests` that are forwarded. Each is a path, and the file that asks for it.
pub fn forwards(
    scripts: Scripts,
    requests: impl Iterator<Item = (FileId, String)>,
) -> FxHashMap<(FileId, String), Forward> {
    let workspace = scripts.workspace;
    let app_of =
        |path| workspace.nearest(path, "package.json").map(|it| paths::parent(workspace.path(it)));
    workspace.lookup().depend_on(Question::Named(JSON_TABLE));
    // The other files have a `configured_folder`, and the index watches those anyway.
    let configs = workspace.unwatched().files().filter_map(|file| {
        let path = workspace.path(file);
        if paths::file_name(path) == JSON_TABLE {
            return Some((app_of(path)?, (file, None)));
        }
        let config = ConfigFile::at(file, path).filter(|it| it.tool != Tool::TestRunner)?;
        Some((config.root, (file, Some(config))))
    });
    let configs = configs.into_group_map();
    let is_app = |folder: &&str| {
        configs.contains_key(folder) || workspace.find_in(folder, "package.json").is_some()
    };
    let by_app = requests
        .filter(|_| !configs.is_empty())
        .into_group_map_by(|it| paths::ancestors(workspace.path(it.0)).find(is_app));
    let mut found = FxHashMap::default();
    for (folder, requests) in by_app {
        let Some((&folder, configs)) = folder.and_then(|it| configs.get_key_value(it)) else {
            continue;
        };
        let asked = requests.iter().map(|(_, path)| SmolStr::new(path)).unique().collect_vec();
        let values = configs.iter().filter_map(|&(file, config)| match config {
            Some(config) => Some(host::evaluate_proxies(scripts, config, &asked)),
            None => Some(ConfigValue::Object(vec![(
                "proxy".into(),
                from_json(workspace.read_json(file).ok()?),
            )])),
        });
        let values = values.collect_vec();
        let rules = values.iter().flat_map(rules).collect_vec();
        for request in requests {
            if let Some((host, path)) = rules.iter().find_map(|rule| rule.apply(&request.1)) {
                found.insert(request, Forward { folder: folder.into(), host, path });
            }
        }
    }
    found
}

struct Rule<'c> {
    source: Regex,
    target: Option<&'c str>,
    rewrite: Rewrite<'c>,
}

enum Rewrite<'c> {
    /// The first of these regexes that fits is replaced. What is left goes after the target.
    Replace(Vec<(Regex, &'c str)>),
    /// What a function gave for each path.
    Computed(&'c ConfigValue),
    /// What the source's groups took fills the placeholders of the target.
    Fill,
}

fn rules(config: &ConfigValue) -> Vec<Rule<'_>> {
    let mut rules = Vec::new();
    for table in TABLES.map(|key| config.get(key)) {
        let keyed = table.entries().iter().map(|(key, entry)| (key.as_str(), entry));
        let listed = table
            .items()
            .iter()
            .flat_map(|entry| entry.get("context").strings().map(move |key| (key, entry)));
        rules.extend(keyed.chain(listed).filter_map(|(key, entry)| Rule::of_table(key, entry)));
    }
    // Nitro's takes the prefix off.
    for (key, entry) in config.get("nitro.devProxy").entries() {
        let source = format!("^{}(/|$)", regex::escape(key.trim_end_matches('/')));
        rules.extend(Regex::new(&source).map(|source| Rule {
            rewrite: Rewrite::Replace(vec![(source.clone(), "$1")]),
            source,
            target: target_of(entry),
        }));
    }
    let route_rules =
        ["routeRules", "nitro.routeRules"].into_iter().flat_map(|it| config.get(it).entries());
    let proxied = route_rules
        .map(|(key, rule)| (key, rule.get("proxy")))
        .filter(|it| *it.1 != ConfigValue::Undefined);
    let longest_first = proxied.sorted_by_key(|(key, _)| std::cmp::Reverse(key.len()));
    rules.extend(longest_first.filter_map(|(key, proxy)| {
        Rule::filling(key, proxy.as_str().or(proxy.get("to").as_str()))
    }));
    let rewrites = config.get("rewrites");
    let lists = ["beforeFiles", "afterFiles", "fallback"].map(|key| rewrites.get(key));
    let rewrites = lists.into_iter().chain([rewrites]).flat_map(ConfigValue::items);
    // One with a condition on headers or cookies forwards only some requests.
    let always = rewrites.filter(|it| it.get("has").items().is_empty());
    rules.extend(always.filter_map(|it| {
        Rule::filling(it.get("source").as_str()?, it.get("destination").as_str())
    }));
    rules
}

fn target_of(entry: &ConfigValue) -> Option<&str> {
    entry.as_str().or(entry.get("target").as_str())
}

impl<'c> Rule<'c> {
    /// The key is a prefix, a glob, or a regex that starts with `^`.
    fn of_table(key: &str, entry: &'c ConfigValue) -> Option<Self> {
        let source = match key.chars().next()? {
            '^' => key.to_owned(),
            '/' => format!("^{}", regex::escape(key.trim_end_matches('*'))),
            _ => return None,
        };
        let given = ["rewrite", "pathRewrite"].map(|key| entry.get(key));
        let given = given.into_iter().find(|it| **it != ConfigValue::Undefined).unwrap_or(given[0]);
        let replacement =
            |(from, to): &'c (SmolStr, ConfigValue)| Some((Regex::new(from).ok()?, to.as_str()?));
        let replacements: Option<Vec<_>> = given.entries().iter().map(replacement).collect();
        let rewrite = match (given, replacements) {
            (ConfigValue::Undefined | ConfigValue::Object(_), Some(all)) => Rewrite::Replace(all),
            _ => Rewrite::Computed(given),
        };
        Some(Self { source: Regex::new(&source).ok()?, target: target_of(entry), rewrite })
    }

    /// The source has placeholders: Nitro's `**`, or Next's `:name` and `:name*`.
    fn filling(source: &str, target: Option<&'c str>) -> Option<Self> {
        let segments = source.split('/').skip(1).map(|segment| match placeholder(segment) {
            Some((name, true)) => format!("(?<{name}>/.*)?"),
            Some((name, false)) => format!("(?<{name}>/[^/]+)"),
            None => format!("/{}", regex::escape(segment)),
        });
        let source = Regex::new(&format!("^{}/?$", segments.format(""))).ok()?;
        Some(Self { source, target, rewrite: Rewrite::Fill })
    }

    /// The host and the path of a [`Forward`].
    fn apply(&self, path: &str) -> Option<(Option<SmolStr>, Option<String>)> {
        let groups = self.source.captures(path)?;
        let unknown = UNKNOWN_TEXT.to_string();
        let target = self.target.unwrap_or(&unknown);
        let address = target.split_once("//").map_or(target, |(_, address)| address);
        let (host, base) = address.split_at(address.find('/').unwrap_or(address.len()));
        let under_base =
            |path: &str| format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/'));
        let path = match &self.rewrite {
            Rewrite::Replace(all) => Some(match all.iter().find(|(from, _)| from.is_match(path)) {
                Some((from, to)) => under_base(&from.replace(path, *to)),
                None => under_base(path),
            }),
            Rewrite::Computed(pairs) => {
                let pair = pairs
                    .items()
                    .iter()
                    .map(ConfigValue::items)
                    .find(|it| it.first().and_then(ConfigValue::as_str) == Some(path));
                pair.and_then(|pair| pair.get(1)?.as_str()).map(under_base)
            }
            Rewrite::Fill => self.target.map(|_| {
                let segments = base.split('?').next().unwrap_or(base).split('/').skip(1);
                let filled = segments.map(|segment| match placeholder(segment) {
                    Some((name, _)) => groups.name(name).map_or("", |it| it.as_str()).to_owned(),
                    None => format!("/{segment}"),
                });
                format!("/{}", filled.collect::<String>().trim_start_matches('/'))
            }),
        };
        let host = host.rsplit('@').next().filter(|host| !host.contains(UNKNOWN_TEXT));
        Some((
            host.map(|it| it.to_lowercase().into()),
            path.filter(|it| !it.contains(UNKNOWN_TEXT)),
        ))
    }
}

/// Its name, and whether it takes several segments.
fn placeholder(segment: &str) -> Option<(&str, bool)> {
    if segment == "**" {
        return Some(("rest", true));
    }
    let written = segment.strip_prefix(':')?;
    Some((written.split(['*', '+', '(']).next()?, written.contains(['*', '+'])))
}

fn from_json(json: serde_json::Value) -> ConfigValue {
    match json {
        serde_json::Value::String(text) => ConfigValue::String(text.into()),
        serde_json::Value::Array(items) => {
            ConfigValue::Array(items.into_iter().map(from_json).collect())
        }
        serde_json::Value::Object(members) => ConfigValue::Object(
            members.into_iter().map(|(key, it)| (key.into(), from_json(it))).collect(),
        ),
        _ => ConfigValue::Undefined,
    }
}
