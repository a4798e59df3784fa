//! Render edges: each tag of a template, looked up as Vue does.

use std::{collections::HashMap, rc::Rc};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Vue,
    folders::{self, Folder, Scanned},
    model::{Setup, option, this::Owner},
    names,
};
use crate::extract::{
    graph::{Edge, EdgeType, Node, SymbolId},
    interpret::Value,
    lang::{
        Source,
        script::{self, FunctionId, Origin},
        sfc::{self, Component, Tag},
    },
    modules::ConfigValue,
    workspace::{FileId, Language, paths},
};

/// Packages that register their components globally, by the first word of their tags.
#[rustfmt::skip]
const LIBRARIES: [(&str, &[&str]); 13] = [
    ("a", &["ant-design-vue", "@arco-design/web-vue"]),
    ("b", &["bootstrap-vue", "bootstrap-vue-next", "buefy"]),
    ("el", &["element-ui", "element-plus", "@element-plus/nuxt"]),
    ("i", &["unplugin-icons", "view-design", "iview"]),
    ("icon", &["@nuxt/icon", "nuxt-icon", "unplugin-icons"]),
    ("ion", &["@ionic/vue"]),
    ("md", &["vue-material"]),
    ("n", &["naive-ui"]),
    ("q", &["quasar"]),
    ("t", &["tdesign-vue", "tdesign-vue-next"]),
    ("u", &["@nuxt/ui", "@nuxt/ui-pro"]),
    ("v", &["vuetify", "@nuxtjs/vuetify", "vuetify-nuxt-module", "floating-vue"]),
    ("van", &["vant"]),
];
#[rustfmt::skip]
const NUXT_TAGS: [&str; 14] = [
    "Base", "Body", "ClientOnly", "DevOnly", "Head", "Html", "Link", "Meta", "NLink", "NoScript",
    "NoSsr", "Script", "Style", "Title",
];

#[derive(Default)]
pub(super) struct Registry {
    /// By name, each registration with the file that makes it.
    globals: FxHashMap<String, Vec<(FileId, Vec<FileId>)>>,
    /// The component folders that Nuxt modules add, each with the module's file.
    added_folders: Vec<(FileId, Folder)>,
    /// By name, the entries of `components.d.ts` files, each with its file.
    declared: Option<HashMap<String, Vec<(FileId, FileId)>>>,
    /// By the config file of a Nuxt app or a bundler.
    scanned: FxHashMap<FileId, Rc<Scanned>>,
}

impl Vue<'_> {
    /// `app.component(name, component)`.
    pub(super) fn register_component(&mut self, setup: &Setup) {
        let [name, component] = &setup.arguments;
        let files = self.component_files(component);
        for name in name.alternatives() {
            // What stands for the name of a component that the code did not name is its own name.
            let name = match (name, &files[..]) {
                (Value::String(name), _) => name.to_string(),
                (Value::Text(_), [_]) | (_, [_, _, ..]) => {
                    let message = "a component is registered under a name that is not known";
                    self.doubt(setup.site, message);
                    continue;
                }
                (_, &[file]) => match self.own_name(file) {
                    Some(Value::String(name)) => name.into(),
                    _ => paths::stem(self.scripts.workspace.path(file)).to_owned(),
                },
                (_, []) => continue,
            };
            let registrations = self.registry.globals.entry(name).or_default();
            registrations.retain(|(origin, _)| *origin != setup.origin);
            registrations.push((setup.origin, files.clone()));
        }
    }

    /// `addComponent({ name, filePath })` in a Nuxt module.
    pub(super) fn register_nuxt_component(&mut self, setup: &Setup) {
        let Some(Value::String(name)) = option(&setup.arguments[0], "name") else { return };
        let path = self.module_path(setup, "filePath").unwrap_or_default();
        let file =
            ["", ".vue"].iter().find_map(|it| self.scripts.workspace.find(&format!("{path}{it}")));
        let files = file.map(|file| self.component_files(&Value::Module(file))).unwrap_or_default();
        self.registry.globals.entry(name.into()).or_default().push((setup.site.file, files));
    }

    /// `addComponentsDir({ path, prefix })` in a Nuxt module.
    pub(super) fn register_nuxt_folder(&mut self, setup: &Setup) {
        let Some(path) = self.module_path(setup, "path") else { return };
        let options = self.evaluator.entries(&setup.arguments[0]).into_iter();
        let options = options.filter_map(|(key, value)| match value {
            Value::String(text) => Some((key, ConfigValue::String(text))),
            Value::Bool(flag) => Some((key, ConfigValue::Bool(flag))),
            _ => None,
        });
        let folder = Folder::new(path, ConfigValue::Object(options.collect()));
        self.registry.added_folders.push((setup.site.file, folder));
    }

    /// A path option of a Nuxt module, which is aliased or made by `resolver.resolve(…)`.
    fn module_path(&mut self, setup: &Setup, key: &str) -> Option<String> {
        let (file, path) = (setup.site.file, option(&setup.arguments[0], key)?);
        let Some(parts) = path.as_external().and_then(|path| path.result_of("resolve")) else {
            return self.scripts.modules.path(file, path.as_str()?);
        };
        let parts: Vec<_> = parts.iter().map(Value::as_str).collect::<Option<_>>()?;
        paths::join(paths::parent(self.scripts.workspace.path(file)), &parts.join("/"))
    }

    pub(super) fn link_tags(&mut self, file: FileId, component: &Component, source: SymbolId) {
        let outside = self.tags_of_template_file(file, component);
        for tag in component.tags.iter().chain(&outside) {
            let may_be_native = sfc::is_native_since_vue3(&tag.name);
            if may_be_native && !self.apps.is_vue2(file) {
                continue;
            }
            let Some(files) = self.resolve_tag(file, &tag.name) else {
                if !may_be_native && !self.is_from_library(file, &tag.name) {
                    let name = names::pascalize(&tag.name);
                    let message =
                        format!("no import or registration was found for the tag <{name}>");
                    self.doubts.add(file, tag.line, message);
                }
                continue;
            };
            let targets = files.into_iter().filter_map(|file| self.symbols.component(file));
            for target in targets.map(Node::Symbol) {
                let first = Edge::new(Node::Symbol(source), target, EdgeType::Render, tag.line);
                let later = tag.later_lines.iter().filter(|&&line| line != tag.line);
                self.edges.push(first);
                self.edges.extend(later.map(|&line| Edge { line, is_repeat: true, ..first }));
            }
        }
    }

    fn tags_of_template_file(&mut self, file: FileId, component: &Component) -> Vec<Tag> {
        let Some(specifier) = &component.template_src else { return Vec::new() };
        let template = self.scripts.modules.resolve(file, specifier).file();
        let text = template.and_then(|template| self.scripts.workspace.read(template).ok());
        self.doubts.add(file, 1, "of a template in another file, at most the tags are read");
        let text = format!("<template>{}</template>", text.unwrap_or_default());
        let sfc = sfc::split(&Source::new("", Language::Vue, &text), sfc::Expressions::Omit);
        sfc.component
            .tags
            .into_iter()
            .map(|tag| Tag { line: 1, later_lines: Vec::new(), ..tag })
            .collect()
    }

    /// The files that a tag renders; `None` if nothing is known to provide it.
    pub(super) fn resolve_tag(&mut self, file: FileId, tag: &str) -> Option<Vec<FileId>> {
        let spellings = names::spellings(tag);
        if let Some(value) = self.setup_binding(file, tag) {
            return Some(self.local_files(file, &value));
        }
        let layers = self.layers(Owner::File(file));
        let registered: Vec<_> = layers.iter().filter_map(|it| option(it, "components")).collect();
        for (spelling, components) in spellings.iter().cartesian_product(&registered) {
            match self.evaluator.member(components, spelling) {
                Value::Undefined => {}
                Value::Unknown if option(components, spelling).is_none() => {}
                value => return Some(self.local_files(file, &value)),
            }
        }
        if let Some(value) = self.registered_late(file, &spellings) {
            return Some(self.local_files(file, &value));
        }
        let name = self.own_name(file);
        if spellings.iter().any(|it| Some(it.as_str()) == name.as_ref().and_then(Value::as_str)) {
            return Some(vec![file]);
        }
        self.app_wide(file, tag).or_else(|| {
            let stem = paths::stem(self.scripts.workspace.path(file));
            let is_self = names::pascalize(stem) == spellings[2]
                && (self.scripts.has_script_setup(file) || !self.apps.is_vue2(file))
                && !self.is_from_library(file, tag);
            is_self.then(|| vec![file])
        })
    }

    /// A component that any template of the app can use.
    fn app_wide(&mut self, file: FileId, tag: &str) -> Option<Vec<FileId>> {
        let spellings = names::spellings(tag);
        let registered = self.scanned(file, tag).or_else(|| self.global(file, &spellings));
        registered.or_else(|| self.declared(file, &spellings[2]))
    }

    /// The files behind a local name, which may stand for an app-wide component.
    fn local_files(&mut self, file: FileId, value: &Value) -> Vec<FileId> {
        let name = value.as_external().and_then(|it| match it.root_name() {
            "#components" => it.name(),
            _ => it.result_of("resolveComponent")?.first()?.as_str(),
        });
        match name {
            Some(name) => self.app_wide(file, name).unwrap_or_default(),
            None => self.component_files(value),
        }
    }

    /// `this.$options.components.Name = …`, with which components that render one another break
    /// their cycle of imports.
    fn registered_late(&mut self, file: FileId, spellings: &[String]) -> Option<Value> {
        let script = self.scripts.get(file).filter(|it| it.mentions(&["$options"]))?;
        let value = script.assigned(|target| {
            let (object, name) = match script[target] {
                script::Node::Member { object, name } => (object, Some(&script[name])),
                script::Node::Index { object, key } => (object, script.string(key)),
                _ => return false,
            };
            script.word(object) == Some("components")
                && spellings.iter().any(|it| Some(it.as_str()) == name)
        })?;
        Some(self.evaluator.evaluate(file, value))
    }

    /// The variable of `<script setup>` that a tag names, or its member for a dotted tag.
    fn setup_binding(&mut self, file: FileId, tag: &str) -> Option<Value> {
        let script = self.scripts.get(file).filter(|_| self.scripts.has_script_setup(file))?;
        let mut path = tag.split('.');
        let bound = names::spellings(path.next()?).into_iter().filter_map(|spelling| {
            script.bindings().find(|(_, binding)| {
                binding.function == FunctionId::MODULE
                    && script[binding.name] == *spelling
                    && match binding.origin {
                        Origin::Ambient | Origin::Given => false,
                        // An import of types alone is gone when the template is compiled.
                        Origin::Import(import) => script.imports.contains(&import.specifier),
                        Origin::Declared(_) | Origin::Function(_) => true,
                    }
            })
        });
        // Vue prefers constants and imports to refs: `<user-card>` is `UserCard`, not a ref `userCard`.
        let values: Vec<_> = bound.map(|(id, _)| self.evaluator.variable(file, id)).collect();
        let is_ref = |it: &Value| it.own("value").is_some();
        let value =
            values.into_iter().min_by_key(|it| is_ref(it) || matches!(it, Value::Unknown))?;
        Some(path.fold(value, |value, member| self.evaluator.member(&value, member)))
    }

    fn global(&mut self, file: FileId, spellings: &[String]) -> Option<Vec<FileId>> {
        spellings.iter().find_map(|spelling| {
            let registrations = self.registry.globals.get(spelling)?.clone();
            self.apps.closest(file, registrations).into_iter().all_equal_value().ok()
        })
    }

    fn declared(&mut self, file: FileId, name: &str) -> Option<Vec<FileId>> {
        let modules = self.scripts.modules;
        let declared = self.registry.declared.get_or_insert_with(|| {
            let lists = modules.workspace.files_named("components.d.ts");
            let entries = lists.flat_map(|list| {
                let entries = folders::of_declarations(modules, list).into_iter();
                entries.map(move |(name, component)| (name, (list, component)))
            });
            entries.into_group_map()
        });
        let closest = self.apps.closest(file, declared.get(name)?.clone());
        closest.into_iter().all_equal_value().ok().map(|component| vec![component])
    }

    /// A component that Nuxt or unplugin-vue-components finds in a folder.
    fn scanned(&mut self, file: FileId, tag: &str) -> Option<Vec<FileId>> {
        let (scripts, modules) = (self.scripts, self.scripts.modules);
        let mut scans = Vec::new();
        if let Some((nuxt, app)) = modules.nuxt(file).and_then(|it| Some((it, it.layers.first()?)))
        {
            let scan = self.registry.scanned.entry(app.file).or_insert_with(|| {
                let added = self.registry.added_folders.iter();
                let added = added.filter(|(module, _)| self.apps.share_app(*module, app.file));
                Rc::new(folders::of_nuxt(scripts, nuxt, added.map(|it| it.1.clone()).collect()))
            });
            scans.push(scan.clone());
        }
        let plugins = modules.plugins().iter().filter(|plugin| {
            ((plugin.package.starts_with("unplugin-vue-components")
                && !plugin.package.contains("resolvers"))
                || plugin.package == "vite-plugin-components")
                && paths::below(&plugin.root, scripts.workspace.path(file)).is_some()
        });
        if let Some(plugin) = plugins.max_by_key(|plugin| plugin.root.len()) {
            let scan = || Rc::new(folders::of_unplugin(scripts, plugin));
            scans.push(self.registry.scanned.entry(plugin.file).or_insert_with(scan).clone());
        }
        let name = (!scans.is_empty()).then(|| names::join_words(&names::words(tag)))?;
        let eager = name.strip_prefix("Lazy").filter(|_| modules.nuxt(file).is_some());
        let found = scans.iter().find_map(|scan| scan.get(&name).or_else(|| scan.get(eager?)))?;
        let files = found.iter().flat_map(|(file, export)| {
            let value = self.evaluator.export(*file, export);
            self.component_files(&value)
        });
        Some(files.collect())
    }

    fn is_from_library(&mut self, file: FileId, tag: &str) -> bool {
        let name = names::pascalize(tag);
        let name = name.strip_prefix("Lazy").unwrap_or(&name);
        let first = names::words(name).first().map(|it| it.to_lowercase()).unwrap_or_default();
        let packages = LIBRARIES.iter().filter(|(word, _)| *word == first).flat_map(|it| it.1);
        matches!(name, "RouterLink" | "RouterView")
            || (self.scripts.modules.nuxt(file).is_some()
                && (first == "nuxt" || NUXT_TAGS.contains(&name)))
            || packages.into_iter().any(|package| self.apps.dependency(file, package).is_some())
    }
}
