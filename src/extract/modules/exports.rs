//! The file that a package's `exports`, `imports` or `main` gives an importer.

use serde_json::Value;

use super::{
    Modules, Resolved,
    aliases::best_pattern,
    files::{Finder, is_relative},
};
use crate::extract::workspace::{FileId, paths};

/// The folders that a build writes to.
const OUTPUTS: [&str; 9] = ["build", "cjs", "dist", "es", "esm", "lib", "mjs", "out", "types"];

/// The entry point that needs no field.
const INDEX: &str = "index";

/// The paths that a manifest offers, relative to its folder.
#[derive(Default)]
struct Targets {
    /// Those under the conditions that hold, best first.
    chosen: Vec<String>,
    /// Those under the others, which are better than nothing where the chosen are not built.
    others: Vec<String>,
    /// A `null` under a condition that holds hides the rest.
    is_closed: bool,
}

impl Modules<'_> {
    /// The file at a sub-path of the package in `folder`. The empty one is its entry point.
    pub(super) fn package_file(&self, finder: Finder, folder: &str, rest: &str) -> Option<FileId> {
        let json = self.manifest(folder).map_or(&Value::Null, |manifest| &manifest.json);
        let exports = &json["exports"];
        let mut targets = Targets::default();
        if exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.'))) {
            let subpath = if rest.is_empty() { ".".to_owned() } else { format!("./{rest}") };
            targets = self.mapped(finder, exports, &subpath);
        } else if rest.is_empty() && !exports.is_null() {
            self.add_targets(finder, exports, "", true, &mut targets);
        }
        if targets.is_closed && targets.chosen.is_empty() {
            return None;
        }
        let exported = targets.chosen.iter().find_map(|it| existing(finder, folder, it));
        let mut plain =
            if rest.is_empty() { self.entries(finder, json) } else { vec![rest.into()] };
        if targets.chosen.is_empty() {
            targets.others.append(&mut plain);
            return first_file(finder, folder, &targets.others);
        }
        let source =
            || existing(finder, folder, json["source"].as_str().filter(|_| rest.is_empty())?);
        (exported.or_else(source))
            .or_else(|| first_file(finder, folder, &targets.chosen))
            .or_else(|| first_file(finder, folder, &[targets.others, plain].concat()))
    }

    /// What a path to a folder leads to. `exports` applies only to a package's name.
    pub(super) fn folder_entry(&self, finder: Finder, folder: &str) -> Option<FileId> {
        let Some(manifest) = self.manifest(folder) else { return finder.index(folder) };
        let entries = self.entries(finder, &manifest.json);
        (entries.iter().find_map(|entry| existing(finder, folder, entry)))
            .or_else(|| self.package_file(finder, folder, ""))
    }

    /// Resolves `#name` through the `imports` of the closest manifest.
    pub(super) fn package_import(&self, finder: Finder, specifier: &str) -> Option<Resolved> {
        let manifest = self.manifests_above(finder.importer).next()?;
        let Targets { chosen, others, is_closed } =
            self.mapped(finder, &manifest.json["imports"], specifier);
        let is_named = is_closed || !chosen.is_empty() || !others.is_empty();
        let resolve = |targets: Vec<String>| match targets.first()? {
            package if !is_relative(package) => Some(self.package(finder, package)),
            _ => first_file(finder, &manifest.folder, &targets).map(Resolved::File),
        };
        (resolve(chosen).or_else(|| resolve(others).filter(|_| !is_closed)))
            .or(is_named.then_some(Resolved::Missing))
    }

    /// The entry points outside `exports`. Node knows only `main`; bundlers prefer the others.
    fn entries(&self, finder: Finder, json: &Value) -> Vec<String> {
        let fields = match self.is_bundled(finder.importer) {
            true => ["source", "browser", "module", "main", INDEX, "types", "typings"],
            false => ["source", "main", INDEX, "module", "browser", "types", "typings"],
        };
        let path = |field| if field == INDEX { Some(INDEX) } else { json[field].as_str() };
        fields.into_iter().filter_map(path).map(str::to_owned).collect()
    }

    /// The targets that `exports` or `imports` gives a key.
    fn mapped(&self, finder: Finder, map: &Value, key: &str) -> Targets {
        let entries = map.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
        let mut targets = Targets::default();
        if let Some((target, star)) = best_pattern(entries, key) {
            self.add_targets(finder, target, star, true, &mut targets);
        }
        targets
    }

    fn add_targets(
        &self,
        finder: Finder,
        target: &Value,
        star: &str,
        holds: bool,
        to: &mut Targets,
    ) {
        match target {
            Value::String(path) if holds && !to.is_closed => {
                to.chosen.push(path.replace('*', star))
            }
            Value::String(path) => to.others.push(path.replace('*', star)),
            Value::Array(list) => {
                list.iter().for_each(|it| self.add_targets(finder, it, star, holds, to));
            }
            Value::Object(conditions) => {
                // Code is a better answer than its types.
                let (types, code): (Vec<_>, Vec<_>) =
                    conditions.iter().partition(|it| it.0 == "types");
                for (condition, target) in code.into_iter().chain(types) {
                    self.add_targets(
                        finder,
                        target,
                        star,
                        holds && self.holds(finder, condition),
                        to,
                    );
                }
            }
            _ => to.is_closed |= holds,
        }
    }

    fn holds(&self, finder: Finder, condition: &str) -> bool {
        let from = finder.importer;
        let is_configured = || {
            let by_bundler = self.folders_above(from).flat_map(|(_, folder)| &folder.conditions);
            let by_typescript = finder.ts_config.into_iter().flat_map(|it| &it.conditions);
            by_bundler.chain(by_typescript.flatten()).any(|known| known == condition)
        };
        let is_usual = match condition {
            "default" => true,
            "import" => !finder.is_required,
            "require" => finder.is_required,
            "node" => !self.is_bundled(from),
            "browser" | "module" => self.is_bundled(from),
            "react-native" => self.dependency(from, "react-native").is_some(),
            _ => false,
        };
        is_usual || is_configured()
    }
}

fn existing(finder: Finder, folder: &str, target: &str) -> Option<FileId> {
    let path = paths::join(folder, target)?;
    finder.file(&path).or_else(|| finder.index(&path))
}

/// The first target that is there; else the source of the first that is yet to be built.
fn first_file(finder: Finder, folder: &str, targets: &[String]) -> Option<FileId> {
    let source = |target: &String| {
        let segments = target.split('/').skip_while(|it| *it == "." || OUTPUTS.contains(it));
        let path = itertools::join(segments, "/");
        let name = paths::file_name(&path);
        let stem = &path[..path.len() - name.len() + name.find('.').unwrap_or(name.len())];
        [format!("src/{path}"), format!("src/{stem}"), format!("source/{stem}"), stem.to_owned()]
            .iter()
            .find_map(|path| existing(finder, folder, path))
    };
    (targets.iter().find_map(|it| existing(finder, folder, it)))
        .or_else(|| targets.iter().find_map(source))
}
