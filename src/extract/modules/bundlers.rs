//! The aliases and plugins that bundlers take from their configs, and those that they bring.

use itertools::Itertools;

use super::{
    ConfigValue, Modules, Plugin,
    aliases::Alias,
    configs::{Config, Tool},
    files::{ROOT, locate},
};
use crate::{
    extract::workspace::{FileId, paths},
    facts::Diagnostic,
};

/// Where a webpack or Vite config may stand inside the config of another tool.
const EMBEDDED: [&str; 8] =
    ["build", "configureWebpack", "kit", "main", "renderer", "source", "vite", "webpack"];

/// Aliases that a dependency sets up by itself: its name, the alias, and the folder.
const BUILT_IN: [(&str, &str, &str); 6] = [
    ("@vue/cli-service", "@", "src"),
    ("@dcloudio/uni-app", "@", "src"),
    ("gridsome", "@", "src"),
    ("gridsome", "~", "src"),
    ("laravel-vite-plugin", "@", "resources/js"),
    ("@sveltejs/kit", "$lib", "src/lib"),
];
/// The tools that try `.vue` as they try `.js`. Vite and plain webpack do not.
const TRY_VUE: [&str; 6] =
    ["@vue/cli-service", "laravel-mix", "@symfony/webpack-encore", "nuxt", "quasar", "gridsome"];
const BUNDLERS: [&str; 5] = ["vite", "webpack", "next", "react-scripts", "parcel"];
const QUASAR: [&str; 3] = ["@quasar/app", "@quasar/app-vite", "@quasar/app-webpack"];
const QUASAR_FOLDERS: [&str; 6] = ["assets", "boot", "components", "layouts", "pages", "stores"];

impl Modules<'_> {
    pub(super) fn add_bundlers(&mut self, configs: Vec<Config>) {
        let mut reached = Vec::new();
        for config in configs {
            let root = config.source.root;
            let web_root = config.value.get("root").as_str().and_then(|it| locate(root, it));
            let aliases = self.configured_aliases(&config);
            // Code that an alias leads to is bundled with the same aliases, wherever it is.
            let targets = aliases.iter().filter(|it| it.target.starts_with(ROOT));
            let outside = (targets.filter_map(|alias| locate("", &alias.target)))
                .filter(|it| paths::below(root, it).is_none() && self.workspace.is_folder(it));
            reached.extend(outside.map(|folder| (folder, aliases.clone())));

            let module_roots =
                module_roots(&config).filter_map(|it| locate(root, it)).collect::<Vec<_>>();
            let folder = self.folder_mut(root);
            folder.aliases.extend(aliases);
            folder.module_roots.extend(module_roots);
            let listed =
                |key| parts(&config).flat_map(move |it| it.get(key).strings()).map(str::to_owned);
            folder
                .conditions
                .extend(listed("resolve.conditions").chain(listed("resolve.conditionNames")));
            if folder.extensions.is_empty() {
                folder.extensions.extend(listed("resolve.extensions"));
            }
            if config.source.tool == Tool::Bundler {
                folder.web_root.get_or_insert(web_root.unwrap_or_else(|| root.to_owned()));
            }
            self.add_plugins(config);
        }
        self.add_built_in_aliases();
        for (folder, aliases) in reached {
            self.folder_mut(&folder).aliases.extend(aliases);
        }
    }

    /// Whether a file is built for a browser, and not run by Node.
    pub(super) fn is_bundled(&self, file: FileId) -> bool {
        // The tools in the root of a monorepo say nothing of one package.
        let mut folders =
            self.folders_above(file).take_while_inclusive(|it| it.1.manifest.is_none());
        folders.any(|(_, folder)| {
            let lists =
                |tool: &&str| folder.manifest.iter().any(|it| it.dependency(tool).is_some());
            folder.web_root.is_some() || BUNDLERS.iter().chain(&TRY_VUE).any(lists)
        })
    }

    /// Whether `./Table` is `Table.vue` even where there is a `Table/index.js`.
    pub(super) fn tries_vue_first(&self, file: FileId) -> bool {
        self.folders_above(file).any(|(_, it)| it.extensions.iter().any(|it| it == ".vue"))
            || TRY_VUE.iter().any(|tool| self.dependency(file, tool).is_some())
    }

    fn configured_aliases(&mut self, config: &Config) -> Vec<Alias> {
        let (root, mut unknown) = (config.source.root, Vec::new());
        let in_plugins = config.plugins.iter().filter(|it| it.0 == "@rollup/plugin-alias");
        let options = (parts(config).flat_map(|it| [it.get("resolve.alias"), it.get("alias")]))
            .chain(in_plugins.map(|(_, options)| options.get("entries")))
            .chain(babel_resolvers(config).map(|options| options.get("alias")));
        let aliases = options.flat_map(|it| Alias::list(it, root, &mut unknown)).collect();
        for key in unknown {
            let path = self.workspace.path(config.source.file).clone();
            let message = format!("the alias `{key}` is computed in a way that cannot be followed");
            self.diagnostics.push(Diagnostic::unknown(path, None, message));
        }
        aliases
    }

    fn add_plugins(&mut self, config: Config) {
        let (file, root) = (config.source.file, config.source.root);
        // Quasar lists them as `[package, options]`.
        let listed = config.value.get("build.vitePlugins").items().iter().filter_map(|entry| {
            let (package, rest) = entry.items().split_first()?;
            Some((package.as_str()?.into(), rest.first().cloned().unwrap_or_default()))
        });
        for (package, options) in config.plugins.into_iter().chain(listed) {
            let index = self.plugins.len();
            let folder = self.folder_mut(root);
            if package.starts_with("unplugin-auto-import") {
                folder.auto_import_plugins.push(index);
            } else if package == "laravel-vite-plugin" {
                folder
                    .aliases
                    .extend(paths::join(root, "resources/js").map(|it| Alias::to_folder("@", &it)));
            }
            self.plugins.push(Plugin { file, root: root.into(), package, options });
        }
    }

    fn add_built_in_aliases(&mut self) {
        for (root, folder) in &mut self.folders {
            let Some(manifest) = &folder.manifest else { continue };
            let mut add = |key: &str, target: &str| {
                folder
                    .aliases
                    .extend(paths::join(root, target).map(|it| Alias::to_folder(key, &it)));
            };
            for (_, key, target) in BUILT_IN.iter().filter(|it| manifest.dependency(it.0).is_some())
            {
                add(key, target);
            }
            if QUASAR.iter().any(|package| manifest.dependency(package).is_some()) {
                add("app", "");
                add("src", "src");
                QUASAR_FOLDERS.iter().for_each(|name| add(name, &format!("src/{name}")));
            }
        }
    }
}

/// Each part of a config that has the shape of a webpack or Vite config. Hooks have the last word.
fn parts<'c>(config: &'c Config) -> impl Iterator<Item = &'c ConfigValue> {
    let embedded = EMBEDDED.iter().map(|key| config.value.get(key));
    config.additions.iter().rev().chain([&config.value]).chain(embedded)
}

fn module_roots<'c>(config: &'c Config) -> impl Iterator<Item = &'c str> {
    (parts(config).map(|part| part.get("resolve.modules")))
        .chain(babel_resolvers(config).map(|options| options.get("root")))
        .flat_map(ConfigValue::strings)
        .filter(|root| !root.contains("node_modules"))
}

/// The options of babel-plugin-module-resolver.
fn babel_resolvers<'c>(config: &'c Config) -> impl Iterator<Item = &'c ConfigValue> {
    config.value.get("plugins").items().iter().filter_map(|plugin| match plugin.items() {
        [ConfigValue::String(name), options] if name.ends_with("module-resolver") => Some(options),
        _ => None,
    })
}
