//! How time and memory grow with ten times the input.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use serde_json::json;

use super::{
    Bench, heading,
    race::{Runner, race},
};

pub fn run(bench: &Bench) -> anyhow::Result<()> {
    heading("Growth", &["input", "small", "ten times that", "time", "memory"]);
    compare(bench, "5,000 generated files", 5_000, |folder, files| {
        assay::bench::generate::write(folder, files)?;
        Ok(bench.assay(folder, &["extract", "--no-cache", "--json"]))
    })?;
    compare(bench, "10,000 route labels", 10_000, |folder, labels| {
        write_routes(folder, labels)?;
        Ok(bench
            .assay(folder, &["score", "routes", ".", "--extractor", "cat facts.json", "--json"]))
    })?;
    for (input, size, command, files) in SHAPES {
        compare(bench, input, size, |folder, size| {
            for (path, text) in files(size) {
                let path = folder.join(path);
                fs::create_dir_all(path.parent().unwrap_or(folder))?;
                fs::write(path, text)?;
            }
            Ok(bench.assay(folder, &[command, "--no-cache", "--json"]))
        })?;
    }
    Ok(())
}

/// Each path with its text.
type Files = Vec<(String, String)>;
/// What it is at its small size, that size, the command, and its files.
type Shape = (&'static str, usize, &'static str, fn(usize) -> Files);

/// Ordinary code that is wide or long.
const SHAPES: [Shape; 10] = [
    ("`export *` over 2,000 modules", 2_000, "extract", barrel),
    ("`import *` over 2,000 modules", 2_000, "extract", stars),
    ("2,000 routes and calls", 2_000, "calls", |size| app(size, "'r#/{id}', 'C@m#')", "/r#/${id}")),
    ("2,000 routes that start with a parameter", 2_000, "calls", |size| {
        app(size, "'{team}/r#', 'C@m#')", "/${id}/r#")
    }),
    ("2,000 calls with a runtime segment", 2_000, "calls", |size| {
        app(size, "'api/r#/x#', 'C@m#')", "/api/${id}/x#")
    }),
    ("2,000 routes with a constraint", 2_000, "calls", |size| {
        app(size, r"'r#/{slug}', 'C@m#')->where('slug', '[\w-]{1,64}')", "/r#/some-page")
    }),
    ("2,000 routes and unserved calls", 2_000, "calls", |size| {
        app(size, "'r#/{id}', 'C@m#')", "/q#/${id}")
    }),
    ("A union of 20,000 types", 20_000, "extract", |size| {
        script("export type Icon =", "| 'icon-#'", size, "")
    }),
    ("2,000 times `else if`", 2_000, "extract", |size| {
        script("export function f(x) {", "if (x === #) return #; else", size, "fetch('/a') }")
    }),
    ("A chain of 2,000 routes", 2_000, "extract", |size| {
        let start = "import { Hono } from 'hono'\nexport const app = new Hono()";
        script(start, ".get('/r#', (c) => c.json(#))", size, "fetch('/a')")
    }),
];

/// So many lines, in each of which `#` is its number.
fn lines(line: &str, count: usize) -> String {
    (0..count).map(|number| line.replace('#', &number.to_string()) + "\n").collect()
}

fn script(start: &str, line: &str, count: usize, end: &str) -> Files {
    vec![("a.ts".into(), format!("{start}\n{}{end}\n", lines(line, count)))]
}

fn app(count: usize, route: &str, url: &str) -> Files {
    let routes = lines(&format!("Route::get({route};"), count);
    let calls = lines(&format!("export const f# = (id: string) => fetch(`{url}`)"), count);
    vec![
        ("routes/web.php".into(), format!("<?php\n{routes}")),
        ("resources/js/api.ts".into(), calls),
    ]
}

fn barrel(count: usize) -> Files {
    let module = "import { M@ } from './index'\nexport class M# { next() { return new M@() } }\n";
    modules(count, ("m/M#.ts", module), ("m/index.ts", "export * from './M#'"))
}

fn stars(count: usize) -> Files {
    let module = "from m import M@\nclass M#:\n    def next(self): return M@(len(str(self)))\n";
    modules(count, ("m/m#.py", module), ("m/__init__.py", "from .m# import *"))
}

/// Modules that each use the next, `@`, through an index with a line for each.
fn modules(count: usize, (path, text): (&str, &str), (index, line): (&str, &str)) -> Files {
    let module = |number: usize| {
        let (own, next) = (number.to_string(), ((number + 1) % count).to_string());
        (path.replace('#', &own), text.replace('#', &own).replace('@', &next))
    };
    (0..count).map(module).chain([(index.into(), lines(line, count))]).collect()
}

fn compare<'a>(
    bench: &Bench,
    input: &str,
    size: usize,
    prepare: impl Fn(&Path, usize) -> anyhow::Result<Runner<'a>>,
) -> anyhow::Result<()> {
    let (small, large) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let [small, large] =
        race(bench.rounds, [prepare(small.path(), size)?, prepare(large.path(), size * 10)?])?;
    println!(
        "| {input} | {:.0} ms, {:.0} MB | {:.0} ms, {:.0} MB | {:.1}x | {:.1}x |",
        small.ms,
        small.megabytes,
        large.ms,
        large.megabytes,
        large.ms / small.ms,
        large.megabytes / small.megabytes,
    );
    Ok(())
}

/// Labels, and facts that get one in ten of them wrong, so that misses and their hints are timed too.
fn write_routes(folder: &Path, count: usize) -> anyhow::Result<()> {
    let route = |at: usize, noun: &str| {
        let (uri, handler) = (
            format!("api/area{}/{noun}{at}/{{id}}", at % 97),
            format!("Controller{}@show{at}", at % 500),
        );
        json!({ "id": format!("r{at}"), "pattern": format!("p{}", at % 20), "method": "GET", "uri": uri, "handler": handler, "expect": "live" })
    };
    // Row by row, since a child's peak memory starts at that of this process.
    let write = |name: &str, list: &str, noun: fn(usize) -> &'static str| {
        let mut file = BufWriter::new(File::create(folder.join(name))?);
        write!(file, "{{\"{list}\": [")?;
        for at in 0..count {
            write!(file, "{}{}", if at == 0 { "" } else { "," }, route(at, noun(at)))?;
        }
        write!(file, "]}}")?;
        file.flush()
    };
    write("labels.json", "labels", |_| "item")?;
    Ok(write("facts.json", "routes", |at| if at % 10 == 0 { "other" } else { "item" })?)
}
