//! Generated monorepos, resolved by Assay and by `oxc_resolver`. Our answer is equal or unknown.

#![cfg(unix)]

use std::{fs, path::Path};

use assay::extract::{
    modules::{Modules, Resolved},
    on_workers,
    workspace::Workspace,
};
use itertools::Itertools;
use oxc_resolver::{
    AliasValue, ResolveError, ResolveOptions, Resolver, TsconfigDiscovery, TsconfigOptions,
    TsconfigReferences,
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_json::{Map, Value, json};

use crate::support::write;

const TREES: u8 = 80;
const STEMS: [&str; 6] = ["a", "b", "index", "a/index", "a/b", "parts/a"];
const EXTENSIONS: [&str; 6] = [".js", ".mjs", ".ts", ".tsx", ".vue", ".json"];
const CONDITIONS: [&str; 8] =
    ["import", "require", "node", "browser", "module", "deno", "own", "default"];
const IMPORTER: &str = "app/src/main.js";

struct Dice(TestRng);

impl Dice {
    fn chance(&mut self, in_ten: u32) -> bool {
        self.0.next_u32() % 10 < in_ten
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.next_u32() as usize % items.len()].clone()
    }

    fn some<T: Clone>(&mut self, items: &[T]) -> Vec<T> {
        let chosen = items.iter().filter(|_| self.chance(5)).cloned().collect_vec();
        chosen.into_iter().sorted_by_cached_key(|_| self.0.next_u32()).collect()
    }

    /// Writes some files below `folder`, and gives their paths from there.
    fn files(&mut self, root: &Path, folder: &str) -> Vec<String> {
        let names =
            STEMS.iter().cartesian_product(EXTENSIONS).map(|(stem, it)| format!("./{stem}{it}"));
        let names = names.filter(|_| self.chance(3)).chain(["./last.js".to_owned()]).collect_vec();
        names.iter().for_each(|name| write(root, &format!("{folder}/{name}"), ""));
        names
    }

    /// A target of `exports` or `imports`. Its files are all there: one that is not is a build,
    /// whose source Assay looks for on purpose.
    fn target(&mut self, files: &[String], depth: u32) -> Value {
        if depth == 0 || self.chance(3) {
            return if self.chance(1) { Value::Null } else { json!(self.pick(files)) };
        }
        let conditions = self.some(&CONDITIONS).into_iter().sorted_by_key(|&it| it == "default");
        conditions
            .map(|it| (it.to_owned(), self.target(files, depth - 1)))
            .collect::<Map<_, _>>()
            .into()
    }
}

/// Writes a tree, and gives the options under which its tool resolves `import`.
fn generate(dice: &mut Dice, root: &Path) -> ResolveOptions {
    let texts = |items: &[&str]| items.iter().map(|&it| it.to_owned()).collect_vec();
    let (own, kit) = (dice.files(root, "app/src"), dice.files(root, "kit"));
    let own = own.iter().map(|path| path.replace("./", "./src/")).collect_vec();
    dice.files(root, "app/lib");
    write(root, IMPORTER, "");
    write(root, "package.json", json!({ "workspaces": ["app", "kit"] }).to_string());
    let imports = json!({ "#one": dice.target(&own, 2), "#lib/*": "./lib/*.js", "#lib/parts/*": "./src/*.js" });
    write(root, "app/package.json", json!({ "name": "app", "imports": imports }).to_string());
    let mut manifest = json!({ "name": "kit" });
    dice.some(&["main", "module", "browser"])
        .into_iter()
        .for_each(|field| manifest[field] = json!(dice.pick(&kit)));
    if dice.chance(7) {
        manifest["exports"] = match dice.chance(3) {
            true => json!({ "default": dice.target(&kit, 2) }),
            false => {
                json!({ ".": dice.target(&kit, 2), "./a": dice.target(&kit, 2), "./*": "./*.js", "./parts/*": null })
            }
        };
    }
    write(root, "kit/package.json", manifest.to_string());
    fs::create_dir(root.join("node_modules")).unwrap();
    std::os::unix::fs::symlink("../kit", root.join("node_modules/kit")).unwrap();

    let paths = json!({ "~/*": dice.some(&["src/*", "lib/*", "src/a/*"]), "~/parts/*": ["lib/*"], "one": ["lib/last.js"] });
    write(
        root,
        "app/tsconfig.json",
        json!({ "compilerOptions": { "baseUrl": ".", "paths": paths } }).to_string(),
    );
    let config_file = root.join("app/tsconfig.json");
    let mut options = ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Manual(TsconfigOptions {
            config_file,
            references: TsconfigReferences::Disabled,
        })),
        condition_names: texts(&["node"]),
        // Tools differ in this order, so it is Assay's.
        extensions: texts(&[".js", ".mjs", ".ts", ".tsx", ".json"]),
        extension_alias: vec![(".js".into(), texts(&[".js", ".ts", ".tsx"]))],
        ..ResolveOptions::default()
    };
    if dice.chance(6) {
        let (extensions, conditions) = (dice.some(&EXTENSIONS), dice.some(&["own"]));
        let folder = dice.pick(&["src", "lib", "src/parts"]);
        let resolve = format!(
            "{{ extensions: {extensions:?}, conditions: {conditions:?}, alias: {{ '@': __dirname + '/{folder}' }} }}"
        );
        write(root, "app/vite.config.js", format!("export default {{ resolve: {resolve} }}"));
        // Assay goes on to the usual extensions, where the tool would fail.
        options.extensions = [texts(&extensions), options.extensions].concat();
        options.condition_names = [texts(&conditions), texts(&["browser", "module"])].concat();
        options.main_fields = texts(&["browser", "module", "main"]);
        options.alias = vec![(
            "@".into(),
            vec![AliasValue::Path(root.join("app").join(folder).display().to_string())],
        )];
    }
    options
}

fn specifiers() -> Vec<String> {
    let starts = ["./", "../lib/", "../../kit/", "@/", "~/", "#lib/", "kit/", "lib/"];
    let ends = STEMS
        .iter()
        .cartesian_product(["", ".js", ".vue"])
        .map(|(stem, end)| format!("{stem}{end}"));
    let paths =
        starts.into_iter().cartesian_product(ends).map(|(start, end)| format!("{start}{end}"));
    paths
        .chain([".", "./a/", "../lib/a/", "../../kit", "kit", "#one", "one", "@"].map(String::from))
        .collect()
}

#[test]
fn no_specifier_leads_to_another_file_than_in_oxc() {
    let (mut equal, mut unknown, mut forgiven, mut different) = (0, 0, 0, Vec::new());
    for seed in 0..TREES {
        let folder = tempfile::tempdir().unwrap();
        let root = &folder.path().canonicalize().unwrap();
        let options =
            generate(&mut Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])), root);
        let workspace = Workspace::open(root).unwrap();
        let (modules, from) =
            (on_workers(|| Modules::new(&workspace)), workspace.find(IMPORTER).unwrap());
        for loader in ["import", "require"] {
            let condition_names =
                [options.condition_names.clone(), vec![loader.to_owned()]].concat();
            let resolver = Resolver::new(ResolveOptions { condition_names, ..options.clone() });
            for specifier in specifiers() {
                let ours = match loader {
                    "import" => modules.resolve(from, &specifier),
                    _ => modules.resolve_required(from, &specifier),
                };
                let ours = if let Resolved::File(file) = ours {
                    Some(root.join(workspace.path(file)))
                } else {
                    None
                };
                match (
                    resolver.resolve(root.join("app/src"), &specifier).map(|it| it.full_path()),
                    ours,
                ) {
                    (Ok(theirs), Some(ours)) if theirs == ours => equal += 1,
                    (Ok(_), None) => unknown += 1,
                    (Err(_), None) => {}
                    (Err(error), Some(ours)) if is_forgiven(&specifier, &error, &ours) => {
                        forgiven += 1
                    }
                    (theirs, Some(ours)) => different.push(format!(
                        "seed {seed}: {loader} {specifier}: {ours:?}, not {theirs:?}"
                    )),
                }
            }
        }
    }
    println!(
        "{equal} equal, {unknown} unknown, {forgiven} found only by Assay, {} different",
        different.len()
    );
    assert!(different.is_empty(), "{}", different.iter().take(30).join("\n"));
    assert!(equal > 10_000 && unknown * 100 < equal, "{equal} equal, {unknown} unknown");
}

/// Where the tool finds nothing, Assay may still name the file that is meant, in the ways that
/// `docs/graph.md` lists.
fn is_forgiven(specifier: &str, error: &ResolveError, ours: &Path) -> bool {
    let is_component = ours.extension() == Some("vue".as_ref()) && !specifier.ends_with(".vue");
    match error {
        ResolveError::PackagePathNotExported { .. } | ResolveError::PackageImportNotDefined(..) => {
            true
        }
        // What a manifest names may be a build that is not there.
        _ => {
            is_component
                || specifier.starts_with("#lib/")
                || specifier.starts_with("kit")
                || specifier == "../../kit"
        }
    }
}
