//! Components that are registered by where they lie: Nuxt's folders and unplugin-vue-components.

use std::cmp::Reverse;

use regex::regex;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::names::{self, words};
use crate::extract::{
    manifests::is_test_by_name,
    modules::{ConfigValue, Modules, Nuxt, NuxtLayer, Plugin, Scripts, matching},
    workspace::{FileId, Language, Workspace, paths},
};

/// By name in PascalCase, the file and the export that hold a component. A `.client` and a
/// `.server` file can share a name.
pub(super) type Scanned = FxHashMap<String, Vec<(FileId, SmolStr)>>;

/// An entry of Nuxt's `components` option.
#[derive(Clone)]
pub(super) struct Folder {
    path: String,
    options: ConfigValue,
}

impl Folder {
    pub fn new(path: String, options: ConfigValue) -> Self {
        Self { path, options }
    }
}

/// `added` are the folders that the app's own modules register.
pub(super) fn of_nuxt(scripts: Scripts, nuxt: &Nuxt, added: Vec<Folder>) -> Scanned {
    let modules = scripts.modules;
    let mut folders: Vec<_> =
        nuxt.layers.iter().flat_map(|it| configured(modules, nuxt, it)).collect();
    folders.extend(added);
    folders.splice(0..0, content_folders(nuxt));
    let (mut scanned, mut seen) = (Scanned::default(), FxHashSet::default());
    for folder in &folders {
        let mut found = Scanned::default();
        for (file, relative) in files_of(scripts.workspace, folder) {
            if seen.insert(file) {
                let sharing = found.entry(nuxt_name(nuxt, folder, relative)).or_default();
                let has_mode = |file| without_modes(modules.workspace.path(file)).1;
                if sharing.iter().all(|&(other, _)| has_mode(other) && has_mode(file)) {
                    sharing.push((file, "default".into()));
                }
            }
        }
        for (name, files) in found {
            scanned.entry(name).or_insert(files);
        }
    }
    for layer in nuxt.layers.iter().filter(|_| nuxt.uses("shadcn-nuxt")) {
        scanned.extend(of_shadcn(scripts, layer));
    }
    scanned
}

/// Nuxt Content registers `components/content` without that folder's name.
fn content_folders(nuxt: &Nuxt) -> impl Iterator<Item = Folder> {
    let mut bases = nuxt.layers.iter().flat_map(|layer| layer.config.get("extends").strings());
    let has_content = nuxt.uses("@nuxt/content") || bases.any(|name| name.ends_with("docus"));
    nuxt.layers.iter().filter(move |_| has_content).filter_map(|layer| {
        let options = ConfigValue::Object(vec![("pathPrefix".into(), ConfigValue::Bool(false))]);
        Some(Folder::new(paths::join(&layer.src_dir, "components/content")?, options))
    })
}

/// A layer's folders, deepest first.
fn configured(modules: &Modules, nuxt: &Nuxt, layer: &NuxtLayer) -> Vec<Folder> {
    let standard =
        |path: &str| Some(Folder::new(paths::join(&layer.src_dir, path)?, ConfigValue::Undefined));
    let option = layer.config.get("components");
    let entries = match option {
        ConfigValue::Bool(false) => return Vec::new(),
        ConfigValue::Undefined if nuxt.major < 3 => return Vec::new(),
        ConfigValue::Object(_) if option.get("path").as_str().is_none() => option.get("dirs"),
        _ => option,
    };
    let mut folders: Vec<_> = match entries {
        ConfigValue::Undefined | ConfigValue::Unknown | ConfigValue::Bool(_) => {
            ["components/islands", "components/global", "components"]
                .into_iter()
                .filter_map(standard)
                .collect()
        }
        _ => (entries.items().iter())
            .filter_map(|entry| {
                let path = entry.as_str().or(entry.get("path").as_str())?;
                Some(Folder::new(layer_path(modules, layer, path)?, entry.clone()))
            })
            .chain(standard("components/global").filter(|_| nuxt.major < 3))
            .collect(),
    };
    folders.sort_by_key(|folder| Reverse(folder.path.matches('/').count()));
    folders
}

/// The folder that a path in a layer's config names.
fn layer_path(modules: &Modules, layer: &NuxtLayer, path: &str) -> Option<String> {
    let aliased = path.starts_with(['~', '@', '#', '/']);
    let path =
        if aliased { modules.path(layer.file, path) } else { paths::join(&layer.src_dir, path) };
    Some(path?.trim_end_matches('/').to_owned())
}

fn files_of<'w>(workspace: &'w Workspace, folder: &Folder) -> Vec<(FileId, &'w str)> {
    let options = &folder.options;
    let patterns = or_default(options.get("pattern"), "**/*").into_iter().map(str::to_owned);
    let ignored = options.get("ignore").strings().map(|pattern| format!("!{pattern}"));
    let extensions = or_default(options.get("extensions"), "");
    (matching(workspace.lookup(), &folder.path, patterns.chain(ignored)).into_iter())
        .filter_map(|file| Some((file, paths::below(&folder.path, workspace.path(file))?)))
        .filter(|(_, path)| is_scanned(path) && extensions.iter().any(|it| path.ends_with(it)))
        .collect()
}

fn or_default<'c>(option: &'c ConfigValue, default: &'c str) -> Vec<&'c str> {
    Some(option.strings().collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec![default])
}

/// Whether Nuxt takes up a file that lies in a folder that it scans.
pub(super) fn is_scanned(path: &str) -> bool {
    let name = paths::file_name(path);
    Language::of(path).is_some_and(Language::is_script)
        && !name.starts_with('-')
        && !name.contains(".d.")
        && !is_test_by_name(path)
}

/// A file's stem without `.client`, `.global` and the like, and whether it is for one side only.
pub(super) fn without_modes(path: &str) -> (&str, bool) {
    let strip =
        |stem, modes: &[&str]| modes.iter().fold(stem, |it: &str, mode| it.trim_end_matches(mode));
    let stem = strip(paths::stem(path), &[".async", ".global", ".island"]);
    let bare = strip(stem, &[".client", ".server"]);
    (bare, bare != stem)
}

fn nuxt_name(nuxt: &Nuxt, folder: &Folder, relative: &str) -> String {
    let by_path = folder.options.get("pathPrefix").as_bool() != Some(false);
    let mut prefix = words(folder.options.get("prefix").as_str().unwrap_or_default());
    let inner = paths::parent(relative);
    if by_path {
        prefix.extend(words(inner));
    }
    let stem = match without_modes(relative).0 {
        stem if !stem.eq_ignore_ascii_case("index") => stem,
        _ if by_path => "",
        _ => paths::file_name(if inner.is_empty() { &folder.path } else { inner }),
    };
    let name = if nuxt.major < 3 { names::nuxt2_component } else { names::nuxt_component };
    name(&prefix, &words(stem))
}

/// The shadcn-nuxt module registers what the `index` file of each of its folders exports.
fn of_shadcn(scripts: Scripts, layer: &NuxtLayer) -> Scanned {
    let setting = |key, default| layer.config.get(key).as_str().unwrap_or(default);
    let folder = setting("shadcn.componentDir", "@/components/ui");
    let folders = [layer_path(scripts.modules, layer, folder), paths::join(&layer.root, folder)];
    let folder = folders.into_iter().flatten().find(|it| scripts.workspace.is_folder(it));
    let Some(folder) = folder else {
        return Scanned::default();
    };
    let mut scanned = Scanned::default();
    for file in scripts.workspace.files_under(&folder) {
        let is_index = paths::stem(scripts.workspace.path(file)) == "index";
        let Some(script) = scripts.get(file).filter(|_| is_index) else { continue };
        for name in script.exports.iter().map(|export| &script[export.name]) {
            let prefixed = format!("{}{name}", setting("shadcn.prefix", "Ui"));
            scanned.insert(names::pascalize(&prefixed), vec![(file, name.into())]);
        }
    }
    scanned
}

/// What one use of unplugin-vue-components registers.
pub(super) fn of_unplugin(scripts: Scripts, plugin: &Plugin) -> Scanned {
    let (Scripts { workspace, modules, .. }, options) = (scripts, &plugin.options);
    let place = |path: &str| match path.starts_with('/') {
        true => modules.path(plugin.file, path),
        false => paths::join(&plugin.root, path),
    };
    let folders = or_default(options.get("dirs"), "src/components");
    let folders: Vec<_> = folders.into_iter().filter_map(place).collect();
    let depth = if options.get("deep").as_bool() == Some(false) { "*" } else { "**/*" };
    let files = match options.get("globs") {
        ConfigValue::Undefined => matching(
            workspace.lookup(),
            "",
            folders.iter().map(|folder| format!("./{folder}/{depth}.vue")),
        ),
        globs => matching(workspace.lookup(), &plugin.root, globs.strings().map(str::to_owned)),
    };
    let mut scanned = Scanned::default();
    for file in files {
        let path = workspace.path(file);
        let relative = folders.iter().find_map(|folder| paths::below(folder, path));
        let name = unplugin_name(options, path, relative.map_or("", paths::parent));
        scanned.entry(name).or_insert_with(|| vec![(file, "default".into())]);
    }
    scanned
}

/// What a `components.d.ts` lists. Tools write it for registrations that may be out of sight.
pub(super) fn of_declarations(modules: &Modules, file: FileId) -> Vec<(String, FileId)> {
    let listed = regex!(r#"(?m)^\s*['"]?(\w+)['"]?: \(?typeof import\(['"]([^'"]+\.vue)['"]\)"#);
    let text = modules.workspace.read(file).unwrap_or_default();
    let entry =
        |it: regex::Captures| Some((it[1].to_owned(), modules.resolve(file, &it[2]).file()?));
    listed.captures_iter(&text).filter_map(entry).collect()
}

fn unplugin_name(options: &ConfigValue, path: &str, inner: &str) -> String {
    let is_on = |key| options.get(key).as_bool() == Some(true);
    let mut name = names::pascalize(options.get("prefix").as_str().unwrap_or_default());
    let stem = Some(paths::stem(path)).filter(|stem| *stem != "index");
    if !is_on("directoryAsNamespace") {
        return name + &names::pascalize(stem.unwrap_or(paths::file_name(paths::parent(path))));
    }
    let global = options.get("globalNamespaces").items();
    let folders = inner.split('/').filter(|it| global.iter().all(|name| name.as_str() != Some(it)));
    let mut parts: Vec<String> = Vec::new();
    for part in folders.chain(stem).map(names::pascalize) {
        let mut tails = (0..parts.len()).rev().map(|start| parts[start..].concat());
        let repeated = tails.find(|tail| is_on("collapseSamePrefixes") && part.starts_with(tail));
        parts.push(part[repeated.map_or(0, |tail| tail.len())..].to_owned());
    }
    name.extend(parts);
    name
}
