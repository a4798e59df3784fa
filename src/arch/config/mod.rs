//! The rule file: loaded with its parents, merged, validated and compiled.

pub mod cursor;
pub mod documents;
pub mod layers;
mod parameters;
mod pattern;
pub mod rules;
pub mod selector;
mod settings;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use self::{
    cursor::{Cursor, Faults},
    documents::UserFile,
    parameters::Parameters,
    pattern::{GaveUp, Pattern},
    rules::Rules,
    selector::Selector,
};
pub use self::{
    layers::{Layer, LayerId},
    settings::{EdgeTypes, Handling, Settings},
};
use super::{ConfigError, elements};
use crate::extract::{packages::Origin, workspace::Workspace};

const KEYS: [&str; 10] = [
    "$schema",
    "extends",
    "parameters",
    "layers",
    "rules",
    "scope",
    "policy",
    "visibility",
    "baseline",
    "report",
];

pub struct Config {
    pub layers: Vec<Layer>,
    pub rules: Rules,
    pub settings: Settings,
    /// The files of the workspace that are in scope.
    pub scope: FixedBitSet,
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    family_paths: Vec<String>,
    pub gave_up: GaveUp,
}

/// What the documents say once merged, before parameters are substituted.
#[derive(Default)]
struct Merged<'d> {
    parameters: IndexMap<&'d str, Cursor<'d>>,
    layers: IndexMap<&'d str, Cursor<'d>>,
    rules: Vec<(&'d str, Cursor<'d>)>,
    include: Vec<Cursor<'d>>,
    exclude: Vec<Cursor<'d>>,
    settings: Settings,
}

impl Config {
    /// The configuration that `text`, the content of `file`, gives; or all its faults.
    pub fn load(
        workspace: &Workspace,
        file: &UserFile,
        text: &str,
    ) -> Result<Self, Vec<ConfigError>> {
        let faults = Faults::default();
        let documents = documents::load(workspace, file, text, &faults);
        let mut merged = Merged::default();
        for document in &documents {
            merged.add(&Cursor::new(&document.name, &document.value, &faults));
        }
        let parameters = Parameters::new(&merged.parameters);
        let gave_up = GaveUp::default();
        let [include, exclude] = [&merged.include, &merged.exclude].map(|list| {
            let pattern =
                |at: &Cursor| Pattern::path(&parameters.lenient(at.text()?), at, &gave_up);
            list.iter().filter_map(pattern).collect::<Vec<_>>()
        });
        let paths = workspace.paths();
        let mut scope = FixedBitSet::with_capacity(paths.len());
        scope.extend((0..paths.len()).filter(|&file| {
            let fits = |pattern: &Pattern| pattern.fits(&paths[file]);
            (include.is_empty() || include.iter().any(fits)) && !exclude.iter().any(fits)
        }));
        let sources = (0..paths.len())
            .filter(|&file| scope.contains(file) && elements::is_code(&paths[file]))
            .map(|file| paths[file].as_str());
        let (layers, names) = layers::read(&merged.layers, &parameters, sources, &gave_up);
        let rules = rules::read(&merged.rules, &layers, &names);
        let (settings, family_paths) = (merged.settings, names.family_paths);
        faults.or_ok(Self {
            layers,
            rules,
            settings,
            scope,
            include,
            exclude,
            family_paths,
            gave_up,
        })
    }

    /// Whether `scope.exclude` names a path, be it of source code or not.
    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.iter().any(|pattern| pattern.fits(path))
    }

    /// Whether a folder whose files are not known could hold one that is in a layer.
    pub fn may_have_layers_below(&self, folder: &str) -> bool {
        let mut written = self.proper_layers().flat_map(|layer| &self.layers[layer].selectors);
        let is_included =
            self.include.is_empty() || self.include.iter().any(|it| it.may_fit_below(folder));
        is_included
            && !self.excludes(&format!("{folder}/any/file"))
            && (written.any(|it| it.selector.may_fit_below(folder))
                || self.family_paths.iter().any(|path| pattern::may_fit_below(path, folder)))
    }

    /// The layers that are not overlays.
    pub fn proper_layers(&self) -> impl Iterator<Item = LayerId> + Clone {
        (0..self.layers.len()).filter(|&layer| !self.layers[layer].overlay)
    }

    /// Each test of each layer, public or private.
    pub fn tests(&self) -> impl Iterator<Item = &Selector> {
        let written =
            self.layers.iter().flat_map(|layer| layer.selectors.iter().chain(&layer.private));
        written.flat_map(|written| written.selector.tests()).map(|(test, _)| test)
    }

    pub fn has_test(&self, predicate: impl Fn(&Selector) -> bool) -> bool {
        self.tests().any(predicate)
    }

    /// Whether a package that is in no layer is reported.
    pub fn reports_uncovered_packages(&self) -> bool {
        self.settings.uncovered_externals.unwrap_or_else(|| {
            let written = self.proper_layers().flat_map(|layer| &self.layers[layer].selectors);
            written.flat_map(|written| written.selector.tests()).any(|(test, negated)| {
                !negated
                    && matches!(test, Selector::External(test) if test.origin == Origin::Package)
            })
        })
    }
}

impl<'d> Merged<'d> {
    fn add(&mut self, document: &Cursor<'d>) {
        for (key, at) in document.known_fields(&KEYS) {
            match key {
                "parameters" => self.parameters.extend(at.fields()),
                "rules" => self.rules.extend(at.fields()),
                "layers" => self.layers.extend(at.items().into_iter().filter_map(named_layer)),
                _ => drop(self.settings.apply(&at)),
            }
        }
        for (key, list) in [("include", &mut self.include), ("exclude", &mut self.exclude)] {
            if let Some(at) = document.get("scope").and_then(|scope| scope.get(key)) {
                *list = at.items();
            }
        }
    }
}

fn named_layer<'d>(layer: Cursor<'d>) -> Option<(&'d str, Cursor<'d>)> {
    layer.known_fields(&layers::KEYS);
    let at = layer.required("name")?;
    let name = at.text()?.trim();
    let usable = !name.is_empty() && !name.starts_with(['+', '!']) && !name.contains('*');
    at.expect("a name that holds no * and does not start with + or !", usable.then_some(()))?;
    Some((name, layer))
}
