//! Routers made from a folder of pages: Nuxt, unplugin-vue-router and vite-plugin-pages.

use std::cmp::Reverse;

use itertools::Itertools;
use regex::{Captures, regex};

use super::{Vue, folders, model::option};
use crate::extract::{
    interpret::Value,
    modules::ConfigValue,
    workspace::{FileId, paths},
};

#[derive(Clone, Copy, PartialEq)]
enum Convention {
    /// `users/_id.vue` is named `users-id`.
    Nuxt2,
    /// `users/[id].vue` is named `users-id`.
    Nuxt,
    /// `users/[id].vue` is named `/users/[id]`.
    VueRouter,
}

impl Vue<'_> {
    pub(super) fn add_page_routers(&mut self) {
        let modules = self.scripts.modules;
        for nuxt in modules.nuxt_apps() {
            let Some(app) = nuxt.layers.first() else { continue };
            let folders = nuxt.layers.iter().filter_map(|layer| {
                paths::join(
                    &layer.src_dir,
                    layer.config.get("dir.pages").as_str().unwrap_or("pages"),
                )
            });
            let convention = if nuxt.major < 3 { Convention::Nuxt2 } else { Convention::Nuxt };
            self.add_pages(app.file, folders.collect(), convention);
        }
        for plugin in modules.plugins() {
            let (key, convention) = match plugin.package.as_str() {
                "vite-plugin-pages" => ("dirs", Convention::Nuxt),
                "unplugin-vue-router/vite" | "vue-router/vite" => {
                    ("routesFolder", Convention::VueRouter)
                }
                _ => continue,
            };
            let folders = match plugin.options.get(key) {
                ConfigValue::Undefined => vec!["src/pages"],
                folders => (folders.items().iter())
                    .filter_map(|it| {
                        it.as_str().or(it.get("dir").as_str()).or(it.get("src").as_str())
                    })
                    .collect(),
            };
            let folders =
                folders.into_iter().filter_map(|folder| paths::join(&plugin.root, folder));
            self.add_pages(plugin.file, folders.collect(), convention);
        }
    }

    fn add_pages(&mut self, config: FileId, folders: Vec<String>, convention: Convention) {
        let workspace = self.scripts.workspace;
        let router = self.routers.open(config, None);
        for folder in folders {
            let pages = workspace.files_under(&folder).filter_map(|file| {
                let path = paths::below(&folder, workspace.path(file))?;
                folders::is_scanned(path).then_some((file, path))
            });
            // Deepest first, so that `users/index.vue` wins over its parent `users.vue`.
            for (file, path) in pages.sorted_by_key(|(_, path)| Reverse(path.matches('/').count()))
            {
                let (name, path) = route_of(path, convention);
                let meta = self.page_meta(file).unwrap_or_default();
                let text = |key| Some(option(&meta, key)?.as_str()?.to_owned());
                let mut paths = vec![text("path").filter(|it| it.starts_with('/')).unwrap_or(path)];
                if let Some(alias) = option(&meta, "alias") {
                    let aliases = self.evaluator.one_or_many(&alias);
                    paths.extend(aliases.iter().filter_map(Value::as_str).map(str::to_owned));
                }
                let page = self.symbols.component(file).map(|_| file);
                let redirect = option(&meta, "redirect").unwrap_or(Value::Undefined);
                let outcome = self.outcome(&redirect, "/", page);
                self.routers.all[router].table.add(text("name").or(Some(name)), &paths, outcome);
            }
        }
    }

    fn page_meta(&mut self, file: FileId) -> Option<Value> {
        let mut calls = self.scripts.get(file)?.calls();
        let call = calls.find(|call| matches!(call.name, "definePageMeta" | "definePage"))?;
        Some(self.evaluator.evaluate(file, call.argument(0)))
    }
}

/// The name and the path of a page, given its place in the folder.
fn route_of(file: &str, convention: Convention) -> (String, String) {
    let parameter = regex!(r"(\[?)\[(\.\.\.)?([^\[\]]+)\]\]?");
    let stem = folders::without_modes(file).0;
    let all =
        paths::parent(file).split('/').chain([stem]).filter(|it| !it.is_empty()).collect_vec();
    let is_group = |segment: &str| segment.starts_with('(') && segment.ends_with(')');
    let (mut words, mut path) = (Vec::new(), String::new());
    for &segment in all.iter().filter(|it| !is_group(it)) {
        if segment == "index" {
            words.push(segment.into());
            continue;
        }
        path.push('/');
        if let Some(name) = segment.strip_prefix('_').filter(|_| convention == Convention::Nuxt2) {
            path.push_str(&if name.is_empty() { "*".into() } else { format!(":{name}") });
            words.push(if name.is_empty() { "all".into() } else { name.into() });
            continue;
        }
        path.push_str(&parameter.replace_all(segment, |found: &Captures| {
            let suffix = match (found.get(2), &found[1]) {
                (Some(_), _) => "(.*)",
                (None, "") => "()",
                _ => "?",
            };
            format!(":{}{suffix}", found[3].replace('-', ""))
        }));
        words.push(parameter.replace_all(segment, |found: &Captures| found[3].replace('-', "")));
    }
    if convention == Convention::Nuxt2 && stem.starts_with('_') && stem != "_" {
        path.push('?');
    }
    let name = match convention {
        Convention::VueRouter => all
            .iter()
            .map(|&it| if it == "index" { "/".into() } else { format!("/{it}") })
            .collect(),
        _ if stem == "index" && words.len() > 1 => words[..words.len() - 1].join("-"),
        _ => words.join("-"),
    };
    let path = if convention == Convention::VueRouter { path.replace('.', "/") } else { path };
    (name, format!("/{path}"))
}
