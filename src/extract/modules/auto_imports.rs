//! The names that Nuxt and unplugin-auto-import let code use without importing them.

use heck::ToLowerCamelCase;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::{
    AutoImport, ConfigValue, Modules, Nuxt, NuxtLayer, Plugin, Resolved,
    files::{ROOT, locate},
    globs::split_pattern,
    presets::{NUXT_PRESET, preset},
};
use crate::extract::{
    lang::{
        Depth, Wanted,
        summary::{ObjectId, Path},
    },
    workspace::{FileId, Language, paths},
};

type Names = FxHashMap<SmolStr, AutoImport>;

#[derive(Default)]
pub(super) struct AutoImports {
    names: Names,
    /// The folders of a Nuxt app's server, which has names of its own.
    server_folders: Vec<String>,
    server_names: Names,
}

impl Modules<'_> {
    /// What must be read of each file to get `wanted`: an auto-imported name can stand anywhere.
    pub fn enough_for(&self, wanted: Wanted) -> Wanted {
        let has_plugin = || self.folders.values().any(|it| !it.auto_import_plugins.is_empty());
        let depth = match wanted.depth {
            depth if self.nuxt_apps.is_empty() && !has_plugin() => depth,
            Depth::Dependencies => Depth::References,
            depth => depth.max(Depth::Declarations),
        };
        Wanted { depth, ..wanted }
    }

    /// What a name that `from` neither declares nor imports stands for.
    pub fn auto_import(&self, from: FileId, name: &str) -> Option<AutoImport> {
        if self.nuxt_apps.is_empty() && self.plugins.is_empty() {
            return None;
        }
        let mut above = self.folders_above(from).map(|(_, folder)| folder);
        let nearest = above.find(|it| it.nuxt.is_some() || !it.auto_import_plugins.is_empty())?;
        let app = nearest.nuxt.map(|index| &self.nuxt_apps[index]);
        let folder = app.map_or(nearest, |app| &self.folders[&app.layers[0].root]);
        let all = folder.auto_imports.get_or_init(|| {
            let mut all = app.map(|app| self.nuxt_auto_imports(app)).unwrap_or_default();
            for &plugin in &folder.auto_import_plugins {
                Table { modules: self, names: &mut all.names }.add_plugin(&self.plugins[plugin]);
            }
            all
        });
        let is_server = |folder: &String| paths::below(folder, self.workspace.path(from)).is_some();
        let names =
            if all.server_folders.iter().any(is_server) { &all.server_names } else { &all.names };
        names.get(name).cloned()
    }

    fn nuxt_auto_imports(&self, app: &Nuxt) -> AutoImports {
        let mut all = AutoImports::default();
        if app.major < 3 {
            return all;
        }
        let mut table = Table { modules: self, names: &mut all.names };
        let modules = [
            ("@vueuse/nuxt", "@vueuse/core"),
            ("@pinia/nuxt", "pinia"),
            ("@nuxtjs/i18n", "vue-i18n"),
        ];
        let used = modules.iter().filter(|(module, _)| app.uses(module)).map(|it| it.1);
        used.chain(["vue", NUXT_PRESET]).for_each(|name| table.add_preset(name));
        for layer in app.layers.iter().rev() {
            let (root, source, config) = (&layer.root, &layer.src_dir, &layer.config);
            let shared =
                ["utils", "types"].map(|name| format!("{ROOT}/{}/{name}", layer.shared_dir()));
            let mut folders = Vec::new();
            if config.get("imports.scan").as_bool() != Some(false) {
                folders.extend(["composables", "utils"].map(str::to_owned));
                folders.extend(shared.clone());
                folders.extend(config.get("imports.dirs").strings().map(str::to_owned));
            }
            if app.uses("@pinia/nuxt") {
                let stores = config.get("pinia.storesDirs");
                folders.extend(stores.items().is_empty().then(|| "stores".to_owned()));
                // Versions of the module differ in what these are relative to.
                let in_root = |it: &str| locate(root, it).map(|it| format!("{ROOT}/{it}"));
                folders.extend(stores.strings().filter_map(in_root));
                folders.extend(stores.strings().map(str::to_owned));
            }
            table.add_folders(layer.file, source, &folders);
            table.add_nuxt_entries(layer);

            let home = if app.major >= 4 { root } else { source };
            let server = config.get("serverDir").as_str().and_then(|it| locate(root, it));
            let server = server.or_else(|| paths::join(home, "server")).unwrap_or_default();
            let folders = [&shared[..], &["utils/**".to_owned()]].concat();
            Table { modules: self, names: &mut all.server_names }
                .add_folders(layer.file, &server, &folders);
            all.server_folders.push(server);
        }
        all
    }
}

/// Adds names. A later one replaces an earlier one.
struct Table<'a> {
    modules: &'a Modules<'a>,
    names: &'a mut Names,
}

impl Table<'_> {
    fn add(&mut self, name: &str, module: &Resolved, export: &str) {
        self.names
            .insert(name.into(), AutoImport { module: module.clone(), export: export.into() });
    }

    fn add_preset(&mut self, name: &str) {
        if let Some((package, names)) = preset(name) {
            let module = Resolved::Package(package.into());
            names.for_each(|name| self.add(name, &module, name));
        }
    }

    fn add_nuxt_entries(&mut self, layer: &NuxtLayer) {
        for key in ["imports.presets", "imports.imports"] {
            layer.config.get(key).items().iter().for_each(|it| self.add_entry(layer.file, it));
        }
    }

    fn add_plugin(&mut self, plugin: &Plugin) {
        let (file, options) = (plugin.file, &plugin.options);
        let declarations = options.get("dts").as_str().unwrap_or("auto-imports.d.ts");
        let declarations = locate(&plugin.root, declarations);
        if let Some(declarations) = declarations.and_then(|it| self.modules.workspace.find(&it)) {
            self.add_declared(declarations);
        }
        for entry in options.get("imports").items() {
            match entry {
                ConfigValue::String(name) => self.add_preset(name),
                // The preset that unplugin-vue-router exports.
                ConfigValue::Unknown if self.modules.dependency(file, "vue-router").is_some() => {
                    self.add_preset("vue-router");
                }
                _ => self.add_entry(file, entry),
            }
        }
        let folders = options.get("dirs").items().iter();
        let folders = folders.filter_map(|it| it.as_str().or(it.get("glob").as_str()));
        self.add_folders(file, &plugin.root, &folders.map(str::to_owned).collect::<Vec<_>>());
    }

    /// `{ from, imports: [...] }`, `{ from, name, as }` or `{ [from]: [...] }`.
    fn add_entry(&mut self, config: FileId, entry: &ConfigValue) {
        let lists = match (entry.get("from").as_str(), entry.get("imports")) {
            (Some(from), ConfigValue::Undefined) => vec![(from, entry)],
            (Some(from), imports) => vec![(from, imports)],
            (None, _) => entry.entries().iter().map(|(from, it)| (from.as_str(), it)).collect(),
        };
        for (from, imports) in lists {
            let module = self.modules.resolve(config, from);
            for import in imports.items() {
                let mut written = import
                    .strings()
                    .chain(["name", "as"].iter().filter_map(|it| import.get(it).as_str()));
                if let Some(export) = written.next() {
                    self.add(written.next().unwrap_or(export), &module, export);
                }
            }
        }
    }

    /// Reads the names of packages from the file that the plugin generates. Those of the tree's
    /// own files may be out of date there.
    fn add_declared(&mut self, file: FileId) {
        let line = r#"(?m)^\s*const ([[:word:]$]+): typeof import\(['"]([^.'"][^'"]*)['"]\)(?:\[['"]|\.)?([[:word:]$]*)"#;
        let line = Regex::new(line).expect("it is valid");
        let text = self.modules.workspace.read(file).unwrap_or_default();
        for (_, [name, from, export]) in line.captures_iter(&text).map(|it| it.extract()) {
            let module = self.modules.resolve(file, from);
            self.add(name, &module, if export.is_empty() { "*" } else { export });
        }
    }

    /// Adds the exports of the files that each pattern names, or that its folders hold.
    fn add_folders(&mut self, config: FileId, base: &str, folders: &[String]) {
        let modules = self.modules;
        let patterns = folders.iter().flat_map(|folder| {
            let (sign, folder) = folder.split_at(usize::from(folder.starts_with('!')));
            // A pattern may name files or folders, so it is tried without and with this ending.
            let folder = format!("{}/*", folder.trim_end_matches('/'));
            let (start, rest) = split_pattern(&folder);
            let aliased = start.starts_with(['~', '@', '#']).then(|| modules.path(config, start));
            let start = aliased.unwrap_or_else(|| locate(base, start));
            let inside = start.map(|start| format!("{sign}{ROOT}/{start}/{rest}"));
            inside.into_iter().flat_map(|inside| [inside[..inside.len() - 2].to_owned(), inside])
        });
        for file in super::matching(modules.workspace.lookup(), "", patterns) {
            self.add_exports(file);
        }
    }

    fn add_exports(&mut self, file: FileId) {
        let workspace = self.modules.workspace;
        let module = Resolved::File(file);
        let (mut pending, mut seen) = (vec![file], FxHashSet::from_iter([file]));
        while let Some(exporter) = pending.pop() {
            let path = workspace.path(exporter);
            if Language::of(path) == Some(Language::Vue) {
                continue;
            }
            let Some(summary) = self.modules.outline(exporter) else { continue };
            for name in summary.exported_names() {
                match name {
                    "default" if exporter == file => self.add(&default_name(path), &module, name),
                    "default" => {}
                    _ => self.add(name, &module, name),
                }
            }
            for star in summary.bound(ObjectId::EXPORTS, None) {
                if let Path::Module(specifier) = summary.path(star)
                    && let Resolved::File(next) =
                        self.modules.resolve(exporter, summary.name(specifier))
                    && seen.insert(next)
                {
                    pending.push(next);
                }
            }
        }
    }
}

/// A default export is named after its file, or the folder of an index file.
fn default_name(path: &str) -> String {
    let name = match paths::stem(path) {
        "index" => paths::file_name(paths::parent(path)),
        stem => stem,
    };
    if name.contains(['-', '_', '.']) { name.to_lower_camel_case() } else { name.to_owned() }
}
