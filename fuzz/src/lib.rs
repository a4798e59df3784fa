//! The fuzz targets. Each must return on any input, soon and in little memory.
//!
//! An input is the text of one file. A line `//- path` in it starts a further file.

use std::{fs, path::Path, sync::LazyLock};

use assay::{
    arch,
    extract::{Options, Project, on_workers, workspace::Workspace},
    facts::{Facts, List},
    files,
    floors::{Bases, Floors},
    score::{Found, Labels, Scorer, Store},
};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const LARAVEL_APP: &str = "//- bootstrap/app.php
<?php return Illuminate\\Foundation\\Application::configure()
    ->withRouting(web: __DIR__.'/../routes/web.php')->create();
";

/// Imports and layers in each language, so that manifests and rules have something to act on.
const MIXED_TREE: &str = r#"//- src/ui/page.ts
import { sdk } from '@example/sdk'; import { Loan } from '@/domain/loan'; import '#internal'; import 'lib/x'
export const load = () => sdk.get('/loans') ?? new Loan()
//- src/domain/loan.ts
import vue from 'vue'; import { load } from '../ui/page'
export class Loan { renew() { load() } }
//- app/Http/Desk.php
<?php namespace App\Http; class Desk extends \Vendor\Base { function show(\App\Models\Loan $loan) {} }
//- app/Models/Loan.php
<?php namespace App\Models; class Loan {}
//- shelf/books.py
import yaml
//- main.go
package main
import "example.com/m/shelf"
"#;

/// The readers of [`configs`]. New ones go last, so that a kept corpus keeps its meaning.
const READERS: [Reader; 28] = [
    Reader::Floors,
    Reader::Facts,
    Reader::Labels("routes"),
    Reader::Labels("http"),
    Reader::Labels("edges"),
    Reader::Labels("deps"),
    Reader::Labels("arch"),
    Reader::Rules,
    Reader::Baseline,
    Reader::Clients,
    Reader::Manifest("tsconfig.json"),
    Reader::Manifest("package.json"),
    Reader::Manifest("package-lock.json"),
    Reader::Manifest("pnpm-lock.yaml"),
    Reader::Manifest("pnpm-workspace.yaml"),
    Reader::Manifest("yarn.lock"),
    Reader::Manifest("composer.json"),
    Reader::Manifest("composer.lock"),
    Reader::Manifest("pyproject.toml"),
    Reader::Manifest("setup.cfg"),
    Reader::Manifest("requirements.txt"),
    Reader::Manifest("poetry.lock"),
    Reader::Manifest("uv.lock"),
    Reader::Manifest("go.mod"),
    Reader::Manifest("go.work"),
    Reader::Manifest("vite.config.ts"),
    Reader::Manifest("webpack.config.js"),
    Reader::Manifest("nuxt.config.ts"),
];

/// The manifests that a lockfile needs beside it.
const MANIFESTS: &str = r#"//- package.json
{ "dependencies": { "vue": "^3" } }
//- composer.json
{ "require": { "vendor/base": "^1" } }
//- pyproject.toml
project = { name = "shelf", dependencies = ["pyyaml"] }
//- go.mod
module example.com/m
"#;

#[derive(Clone, Copy)]
enum Reader {
    Floors,
    Facts,
    Labels(&'static str),
    Rules,
    Baseline,
    Clients,
    Manifest(&'static str),
}

/// The PHP interpreter, on a route file.
pub fn php(input: &[u8]) {
    let text = files::decode(input).text;
    project(&format!("{LARAVEL_APP}//- routes/web.php\n{text}")).routes().facts();
}

/// The JS evaluator with both of its domains, on a component or else a TypeScript module.
pub fn scripts(input: &[u8]) {
    let text = files::decode(input).text;
    let path = if text.starts_with('<') { "App.vue" } else { "main.ts" };
    drop(assay::arch::facts(&project(&format!("//- {path}\n{text}")), &[List::Calls, List::Edges]));
}

/// The readers of configuration. The first byte picks one of [`READERS`].
pub fn configs(input: &[u8]) {
    let Some((&choice, rest)) = input.split_first() else { return };
    let text = files::decode(rest).text;
    let with_file = |path: &str| project(&format!("{MIXED_TREE}{MANIFESTS}//- {path}\n{text}"));
    on_workers(|| match READERS[usize::from(choice) % READERS.len()] {
        Reader::Floors => read_floors(&text),
        Reader::Facts => read_facts(&text),
        Reader::Labels(scorer) => read_labels(scorer, &text),
        Reader::Rules => drop(assay::arch::facts(
            &with_file(".assay/architecture.jsonc"),
            &[List::Findings, List::Smells],
        )),
        Reader::Baseline => read_baseline(&text),
        Reader::Clients => drop(with_file(".assay/http.jsonc").calls()),
        Reader::Manifest(path) => drop(assay::arch::facts(&with_file(path), &[List::Dependencies])),
    });
}

fn project(tree: &str) -> Project {
    Project::new(Workspace::from_text(tree), Options::default()).expect("the options are valid")
}

fn read_floors(text: &str) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    fs::write(&file, text).expect("a temporary file can be written");
    drop(Floors::load(file.path(), Bases { root: REPOSITORY.into(), fixtures: REPOSITORY.into() }));
}

fn read_facts(text: &str) {
    static LABELS: LazyLock<[Box<dyn Labels>; 3]> = LazyLock::new(|| {
        let load = |(name, path)| {
            let path = Path::new(REPOSITORY).join("expected").join(path);
            scorer(name).labels(&path, Store::DISK).expect("the labels are valid")
        };
        [
            ("routes", "laravel-cases/mount-prefix.json"),
            ("http", "http-cases/axios-instances.json"),
            ("deps", "deps/php-names.json"),
        ]
        .map(load)
    });
    if let Ok(facts) = files::parse_jsonc(text) {
        LABELS.iter().for_each(|labels| score(&**labels, &facts));
    }
}

fn read_labels(name: &str, text: &str) {
    static FACTS: LazyLock<Facts> = LazyLock::new(|| {
        let fixture = Path::new(REPOSITORY).join("fixtures/lending-library");
        let lists = [List::Routes, List::Calls, List::Symbols, List::Edges, List::Dependencies];
        assay::extract_facts(&fixture, &lists).expect("the fixture can be scanned")
    });
    // The `arch` scorer reads two files, which a form feed divides.
    let (first, smells) = text.split_once('\x0c').unwrap_or((text, "{}"));
    let read = |path: &Path| {
        Ok(if path.ends_with("expected-smells.json") { smells } else { first }.to_owned())
    };
    if let Ok(labels) = scorer(name).labels(Path::new("labels"), Store::of_files(&read)) {
        score(&*labels, &FACTS);
    }
}

fn read_baseline(text: &str) {
    let project = project(&format!(
        "{MIXED_TREE}//- .assay/architecture.jsonc\n{{ \"extends\": \"assay:preset/layered\" }}\n\
         //- .assay/architecture.baseline.json\n{text}"
    ));
    drop(arch::check(&project, &arch::Request::default()));
}

fn scorer(name: &str) -> &'static Scorer {
    Scorer::named(name).expect("the scorer exists")
}

fn score(labels: &dyn Labels, facts: &Facts) {
    let trees = labels.trees();
    let scans: Vec<_> = trees.iter().map(|tree| (tree, facts)).collect();
    labels.score(&scans, Default::default(), &|_| Found::File);
}
