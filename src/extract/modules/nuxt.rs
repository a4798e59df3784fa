//! Nuxt apps: their layers, source folders and aliases.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    ConfigValue, Modules,
    aliases::Alias,
    configs::{Config, Tool},
    files::{ROOT, is_relative, locate},
};
use crate::extract::workspace::{FileId, paths};

const LATEST_MAJOR: u32 = 4;

/// A Nuxt app.
pub struct Nuxt {
    pub major: u32,
    /// The app itself, then the layers that it extends, from highest priority to lowest.
    pub layers: Vec<NuxtLayer>,
}

#[derive(Clone)]
pub struct NuxtLayer {
    /// The `nuxt.config` file, else the manifest. Aliases in `config` resolve from it.
    pub file: FileId,
    pub root: SmolStr,
    pub src_dir: SmolStr,
    pub config: ConfigValue,
}

impl Nuxt {
    /// Whether any layer lists a module.
    pub fn uses(&self, module: &str) -> bool {
        let lists = self
            .layers
            .iter()
            .flat_map(|it| ["modules", "buildModules"].map(|key| it.config.get(key)));
        let mut entries = lists.flat_map(ConfigValue::items);
        entries.any(|entry| entry.strings().next() == Some(module))
    }
}

impl NuxtLayer {
    pub(super) fn shared_dir(&self) -> String {
        format!("{}/{}", self.root, self.config.get("dir.shared").as_str().unwrap_or("shared"))
    }
}

/// The file and the value of each config, by its folder.
type Configs<'c> = FxHashMap<&'c str, (FileId, &'c ConfigValue)>;

impl Modules<'_> {
    pub(super) fn add_nuxt_apps(&mut self, configs: &[Config]) {
        let workspace = self.workspace;
        let mut by_root = Configs::default();
        for config in configs.iter().filter(|it| it.source.tool == Tool::Nuxt) {
            by_root.entry(config.source.root).or_insert((config.source.file, &config.value));
        }
        for manifest in self.folders.values().filter_map(|folder| folder.manifest.as_ref()) {
            let root = paths::parent(workspace.path(manifest.file));
            let has = |name: &&str| {
                paths::join(root, name).is_some_and(|it| self.workspace.lookup().exists(&it))
            };
            if manifest.dependency("nuxt").is_some()
                && ["app.vue", "app/app.vue", "pages"].iter().any(has)
            {
                by_root.entry(root).or_insert((manifest.file, &ConfigValue::Undefined));
            }
        }
        let apps: Vec<_> =
            by_root.keys().sorted().map(|root| self.nuxt_app(root, &by_root)).collect();
        let layers = apps.iter().flat_map(|app| &app.layers[1..]);
        let layers: Vec<_> = layers.map(|layer| layer.root.clone()).collect();
        for app in apps.into_iter().filter(|app| !layers.contains(&app.layers[0].root)) {
            let index = self.nuxt_apps.len();
            for layer in &app.layers {
                // In a layer, `~` is the layer's own folder first.
                let mut aliases = standard_aliases(layer);
                if layer.root != app.layers[0].root {
                    aliases.extend(standard_aliases(&app.layers[0]));
                }
                aliases.extend(app.layers.iter().flat_map(shared_aliases));
                let folder = self.folder_mut(&layer.root);
                if folder.nuxt.is_none() {
                    folder.nuxt = Some(index);
                    folder.aliases.extend(aliases);
                    folder.web_root = Some(layer.src_dir.to_string());
                }
            }
            self.nuxt_apps.push(app);
        }
    }

    fn nuxt_app(&self, root: &str, configs: &Configs) -> Nuxt {
        let (file, config) = configs[root];
        let range = ["nuxt", "nuxt-edge", "nuxt3"].iter().find_map(|it| self.dependency(file, it));
        let digits = range.and_then(|range| {
            range.split(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty())
        });
        let major = digits.and_then(|it| it.parse().ok()).unwrap_or(LATEST_MAJOR);
        let opts_in = *config.get("future.compatibilityVersion") == ConfigValue::Number(4.0);
        let mut app =
            Nuxt { major: if opts_in { major.max(4) } else { major }, layers: Vec::new() };

        let mut pending = vec![root.to_owned()];
        while let Some(root) = pending.pop() {
            let Some(&(file, config)) = configs.get(root.as_str()) else { continue };
            if app.layers.iter().any(|layer| layer.root == root) {
                continue;
            }
            let extended =
                config.get("extends").items().iter().filter_map(|it| it.strings().next());
            pending.extend(extended.rev().filter_map(|it| self.layer_root(file, &root, it)));
            if app.layers.is_empty() && major > 2 {
                let home = paths::join(&root, "layers").unwrap_or_default();
                let local = configs.keys().filter(|layer| paths::parent(layer) == home);
                pending.extend(local.sorted().map(|layer| layer.to_string()));
            }
            let src_dir = self.src_dir(&root, config, app.major).into();
            app.layers.push(NuxtLayer { file, root: root.into(), src_dir, config: config.clone() });
        }
        app
    }

    fn layer_root(&self, from: FileId, root: &str, specifier: &str) -> Option<String> {
        let path = specifier.strip_prefix("~~/").or_else(|| specifier.strip_prefix("~/"));
        if is_relative(specifier) || specifier.starts_with(ROOT) || path.is_some() {
            return locate(root, path.unwrap_or(specifier));
        }
        match self.local_package(from, specifier) {
            Some((folder, rest)) => paths::join(&folder, rest),
            None => locate(root, specifier),
        }
    }

    fn src_dir(&self, root: &str, config: &ConfigValue, major: u32) -> String {
        let configured = config.get("srcDir").as_str().and_then(|it| locate(root, it));
        let is_source = |path: &str| {
            let name = paths::file_name(path);
            name != "spa-loading-template.html" && !name.starts_with("router.options")
        };
        let app = || {
            paths::join(root, "app")
                .filter(|it| major >= 4 && self.workspace.lookup().has_under(it, is_source))
        };
        configured.or_else(app).unwrap_or_else(|| root.to_owned())
    }
}

fn standard_aliases(layer: &NuxtLayer) -> Vec<Alias> {
    let (root, source) = (&layer.root, &layer.src_dir);
    vec![
        Alias::to_folder("~", source),
        Alias::to_folder("@", source),
        Alias::to_folder("~~", root),
        Alias::to_folder("@@", root),
        Alias::to_folder("assets", &format!("{source}/assets")),
        Alias::to_folder("#shared", &layer.shared_dir()),
        Alias::to_folder("#server", &format!("{root}/server")),
    ]
}

/// The aliases that a layer gives to the whole app.
fn shared_aliases(layer: &NuxtLayer) -> Vec<Alias> {
    let name = layer.config.get("$meta.name").as_str().unwrap_or(paths::file_name(&layer.root));
    let mut aliases = Alias::list(layer.config.get("alias"), &layer.root, &mut Vec::new());
    aliases.push(Alias::to_folder(&format!("#layers/{name}"), &layer.root));
    aliases
}
