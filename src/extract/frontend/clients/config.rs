//! `.assay/http.jsonc`: what the code does not say about its requests.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, ensure};
use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, de::IgnoredAny};
use smol_str::SmolStr;

use crate::{
    extract::{interpret::External, workspace::Workspace},
    files,
};

const PATH: &str = ".assay/http.jsonc";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub clients: Vec<NamedClient>,
    /// Hosts that are the backend: lower case, with no scheme or port.
    pub hosts: Vec<String>,
    /// The value of a variable, or what a helper puts before its argument, by its name.
    pub bases: BTreeMap<SmolStr, String>,
    /// Globs over the paths and route names that something other than a backend serves.
    elsewhere: Vec<SmolStr>,
    #[serde(skip)]
    globs: Vec<GlobMatcher>,
    #[serde(rename = "$comment")]
    _comment: IgnoredAny,
    #[serde(rename = "$schema")]
    _schema: IgnoredAny,
}

/// Something that is called as axios is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NamedClient {
    /// The package; without it, `name` starts with a global or a `$` member of components.
    pub from: String,
    /// Dotted. Empty for a package's default export.
    pub name: String,
    pub base: Option<String>,
    #[serde(rename = "$comment")]
    _comment: IgnoredAny,
}

impl Config {
    pub fn read(workspace: &Workspace) -> anyhow::Result<Self> {
        let Some(file) = workspace.find(PATH) else { return Ok(Self::default()) };
        let text = workspace.read(file).map_err(|problem| anyhow!("{problem}"))?;
        let mut config =
            files::parse_jsonc::<Option<Self>>(&text).context(PATH)?.unwrap_or_default();
        for (index, client) in config.clients.iter_mut().enumerate() {
            let name = client.name.trim().trim_start_matches("window.").trim_start_matches("this.");
            client.name = if name == "default" { String::new() } else { name.to_owned() };
            client.from = client.from.trim().to_owned();
            client.base = client.base.as_deref().map(|base| base.trim().to_owned());
            ensure!(
                !client.from.is_empty() || !client.name.is_empty(),
                "{PATH}: clients[{index}] names nothing; give it \"from\" (a package), \"name\" or both"
            );
        }
        for host in &mut config.hosts {
            let address = host.split_once("//").map_or(host.as_str(), |(_, address)| address);
            *host = address.split([':', '/']).next().unwrap_or_default().trim().to_lowercase();
        }
        let plain = |name: &str| {
            name.trim()
                .trim_start_matches("window.")
                .trim_start_matches("this.")
                .trim_end_matches("()")
                .into()
        };
        config.bases =
            config.bases.iter().map(|(name, base)| (plain(name), base.trim().to_owned())).collect();
        for written in &config.elsewhere {
            // Braces are those of a runtime part, and give no choice.
            let glob = written.trim().trim_matches('/').replace("{}", "*");
            let glob = GlobBuilder::new(&glob).literal_separator(true).build();
            config
                .globs
                .push(glob.with_context(|| format!("{PATH}: elsewhere"))?.compile_matcher());
        }
        Ok(config)
    }

    /// The glob under `elsewhere` that covers a path or a route's name.
    pub fn serving_elsewhere(&self, path: &str) -> Option<SmolStr> {
        let path = path.trim_matches('/');
        // `ws/**` covers `ws` too.
        let covers = |glob: &GlobMatcher| {
            glob.is_match(path) || glob.glob().glob().strip_suffix("/**") == Some(path)
        };
        Some(self.elsewhere[self.globs.iter().position(covers)?].clone())
    }
}

impl NamedClient {
    /// Calls along the way are passed over, so `useApi` also names what `useApi()` returns.
    pub fn is(&self, external: &External) -> bool {
        let links = external.chain().filter(|link| link.from.is_some() || link.package().is_none());
        let names = self.name.rsplit('.').filter(|name| !name.is_empty());
        external.package().unwrap_or_default() == self.from
            && links.filter_map(External::name).eq(names)
    }

    /// A word that any file that reaches this client holds.
    pub fn word(&self) -> &str {
        if self.from.is_empty() {
            self.name.split('.').next().unwrap_or_default()
        } else {
            &self.from
        }
    }
}
