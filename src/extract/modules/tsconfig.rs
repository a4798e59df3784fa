//! The `paths` and `baseUrl` of tsconfig and jsconfig files, through `extends` and `references`.

use serde_json::Value;

use super::{
    Folder, Modules,
    aliases::best_pattern,
    files::{Finder, ROOT, is_relative, locate},
};
use crate::{
    extract::{
        manifests::strings,
        workspace::{FileId, paths},
    },
    facts::Diagnostic,
};

/// How many files one config may extend, directly or not.
const MAX_EXTENDED: usize = 32;

/// The configs of one folder, and those that they refer to.
#[derive(Default)]
pub(super) struct TsProject {
    configs: Vec<TsConfig>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub(super) struct TsConfig {
    pub base_url: Option<String>,
    /// With the folder of the file that lists them.
    paths: Option<(Patterns, String)>,
    /// Folders that are seen as one by relative specifiers.
    pub root_dirs: Option<Vec<String>>,
    /// `moduleSuffixes`: what is tried between a name and its extension.
    pub suffixes: Option<Vec<String>>,
    /// `customConditions`.
    pub conditions: Option<Vec<String>>,
    /// The files and folders that `include` and `files` start from.
    includes: Option<Vec<String>>,
}

/// Each pattern with its targets.
type Patterns = Vec<(String, Vec<String>)>;

pub(super) fn is_config(name: &str) -> bool {
    name.ends_with(".json") && (name.starts_with("tsconfig.") || name.starts_with("jsconfig."))
}

impl TsProject {
    /// The configs that include a file come first.
    pub fn configs_for(&self, path: &str) -> impl Iterator<Item = &TsConfig> {
        let those =
            move |includes| self.configs.iter().filter(move |it| it.includes(path) == includes);
        those(true).chain(those(false))
    }
}

impl TsConfig {
    fn includes(&self, path: &str) -> bool {
        let covers = |start: &String| start == path || paths::below(start, path).is_some();
        self.includes.iter().flatten().any(covers)
    }

    /// The places that `paths` gives a specifier, and whether a pattern other than `*` gave them.
    pub fn places(&self, specifier: &str) -> Option<(impl Iterator<Item = String>, bool)> {
        let (patterns, folder) = self.paths.as_ref()?;
        let patterns = patterns.iter().map(|(key, targets)| (key.as_str(), (key, targets)));
        let ((key, targets), star) = best_pattern(patterns, specifier)?;
        let base = self.base_url.as_ref().unwrap_or(folder);
        Some((
            targets.iter().filter_map(move |it| locate(base, &it.replace('*', star))),
            key != "*",
        ))
    }
}

impl Modules<'_> {
    /// The config that governs a file.
    pub(super) fn ts_config(&self, file: FileId) -> Option<&TsConfig> {
        let (_, nearest) = self.folders_above(file).find(|(_, it)| !it.tsconfigs.is_empty())?;
        self.ts_project(nearest).configs_for(self.workspace.path(file)).next()
    }

    pub(super) fn ts_project<'m>(&self, folder: &'m Folder) -> &'m TsProject {
        folder.ts_project.get_or_init(|| {
            let mut files = folder.tsconfigs.clone();
            // `tsconfig.json` comes before `jsconfig.json`, and both before `tsconfig.app.json`.
            let name = |file| paths::file_name(self.workspace.path(file));
            files.sort_by_key(|&file| (name(file).len(), name(file).starts_with('j')));
            let mut project = TsProject::default();
            let own = files.len();
            let mut next = 0;
            while let Some(&file) = files.get(next) {
                let home = paths::parent(self.workspace.path(file));
                let mut reader =
                    Reader { modules: self, home, seen: Vec::new(), project: &mut project };
                let mut config = TsConfig::default();
                let json = reader.read(file, &mut config);
                config.includes.get_or_insert_with(|| vec![home.to_owned()]);
                // A referenced package of a monorepo has its own files, and says nothing of these.
                if next < own || self.folders.get(home).is_none_or(|it| it.manifest.is_none()) {
                    project.configs.push(config);
                }
                if next < own && json["files"].as_array().is_some_and(Vec::is_empty) {
                    let references = json["references"].as_array().into_iter().flatten();
                    let referenced = references
                        .filter_map(|it| self.tsconfig_at(&locate(home, it["path"].as_str()?)?));
                    let new: Vec<_> = referenced.filter(|it| !files.contains(it)).collect();
                    files.extend(new);
                }
                next += 1;
            }
            project
        })
    }

    fn tsconfig_at(&self, path: &str) -> Option<FileId> {
        (self.workspace.find(path))
            .or_else(|| self.workspace.find(&format!("{path}.json")))
            .or_else(|| self.workspace.find_in(path, "tsconfig.json"))
    }
}

struct Reader<'a> {
    modules: &'a Modules<'a>,
    /// The folder of the config that the others are extended by.
    home: &'a str,
    seen: Vec<FileId>,
    project: &'a mut TsProject,
}

impl Reader<'_> {
    /// Fills in what `config` still lacks.
    fn read(&mut self, file: FileId, config: &mut TsConfig) -> Value {
        let workspace = self.modules.workspace;
        self.seen.push(file);
        let json: Value = workspace.read_json(file).unwrap_or_else(|diagnostic| {
            self.project.diagnostics.push(diagnostic);
            Value::Null
        });
        let (folder, options) = (paths::parent(workspace.path(file)), &json["compilerOptions"]);
        let home = format!("{ROOT}/{}", self.home);
        let expand = |path: &str| path.replace("${configDir}", &home);
        let place = |path: &str| locate(folder, &expand(path));

        config.base_url = config.base_url.take().or_else(|| place(options["baseUrl"].as_str()?));
        config.paths = config.paths.take().or_else(|| {
            let patterns = options["paths"].as_object()?.iter();
            let patterns =
                patterns.map(|(key, it)| (key.clone(), strings(it).map(expand).collect()));
            Some((patterns.collect(), folder.to_owned()))
        });
        if config.root_dirs.is_none() && options["rootDirs"].is_array() {
            config.root_dirs = Some(strings(&options["rootDirs"]).filter_map(place).collect());
        }
        for (list, key) in
            [(&mut config.suffixes, "moduleSuffixes"), (&mut config.conditions, "customConditions")]
        {
            if list.is_none() && options[key].is_array() {
                *list = Some(strings(&options[key]).map(str::to_owned).collect());
            }
        }
        if config.includes.is_none() && (json["include"].is_array() || json["files"].is_array()) {
            let patterns = strings(&json["include"]).chain(strings(&json["files"]));
            let starts = patterns.filter_map(|it| place(it.split('*').next()?));
            config.includes = Some(starts.collect());
        }
        for specifier in strings(&json["extends"]).rev() {
            match self.extended(file, &specifier.replace('\\', "/")) {
                Some(base) if self.seen.contains(&base) => {}
                Some(_) if self.seen.len() >= MAX_EXTENDED => {
                    self.note(
                        file,
                        format!("`extends` is not followed beyond {MAX_EXTENDED} files"),
                    );
                }
                Some(base) => {
                    self.read(base, config);
                }
                // Packages and folders such as `.nuxt` are not expected to be there.
                None if is_relative(specifier) && !is_generated(specifier) => {
                    self.note(
                        file,
                        format!("`extends` names {specifier}, which is not in the tree"),
                    );
                }
                None => {}
            }
        }
        json
    }

    fn note(&mut self, file: FileId, message: String) {
        let path = self.modules.workspace.path(file).clone();
        self.project.diagnostics.push(Diagnostic::unknown(path, None, message));
    }

    fn extended(&self, file: FileId, specifier: &str) -> Option<FileId> {
        let modules = self.modules;
        if is_relative(specifier) {
            let folder = paths::parent(modules.workspace.path(file));
            return modules.tsconfig_at(&paths::join(folder, specifier)?);
        }
        let (folder, rest) = modules.local_package(file, specifier)?;
        // The settings of a finder may come from the config that is being read.
        (modules.tsconfig_at(&paths::join(&folder, rest)?))
            .or_else(|| modules.package_file(Finder::plain(modules.workspace, file), &folder, rest))
    }
}

fn is_generated(specifier: &str) -> bool {
    let is_hidden = |segment: &str| segment.starts_with('.') && !is_relative(segment);
    specifier.split('/').any(|segment| segment == "node_modules" || is_hidden(segment))
}
