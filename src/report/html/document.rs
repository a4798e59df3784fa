//! Puts data, styles and scripts into one file that needs no other.

use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use regex::Regex;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// The texts of files under `assets/`.
macro_rules! assets {
    ($($path:literal),+ $(,)?) => {
        &[$(include_str!(concat!("assets/", $path))),+]
    };
}

/// What a page adds to the shared assets. Each script comes after those that it imports.
pub(super) struct Assets {
    styles: &'static [&'static str],
    scripts: &'static [&'static str],
}

const SHARED: Assets = Assets {
    styles: assets!["styles/base.css", "styles/widgets.css", "styles/table.css"],
    scripts: assets![
        "shared/dom.js",
        "shared/format.js",
        "shared/address.js",
        "shared/storage.js",
        "shared/position.js",
        "shared/fitting.js",
        "shared/widgets.js",
        "shared/lists.js",
        "shared/shell.js",
        "shared/table.js",
    ],
};

pub(super) const CODE: Assets = Assets {
    styles: assets!["styles/graph.css", "styles/code.css"],
    scripts: assets![
        "code/columns.js",
        "code/data.js",
        "code/folding.js",
        "code/layout.js",
        "code/views.js",
        "code/finder.js",
        "code/zoom.js",
        "code/drawing.js",
        "code/inspector.js",
        "code/graph.js",
        "code/http.js",
        "code/symbols.js",
        "code/architecture.js",
        "code/ranking.js",
        "code/context.js",
        "code/metrics.js",
        "code/diagnostics.js",
        "code/tools.js",
        "code/main.js",
    ],
};

pub(super) const SCORES: Assets = Assets {
    styles: assets!["styles/scores.css"],
    scripts: assets![
        "scores/data.js",
        "scores/verdict.js",
        "scores/failures.js",
        "scores/patterns.js",
        "scores/suites.js",
        "scores/faults.js",
        "scores/history.js",
        "scores/main.js",
    ],
};

pub(super) fn render(title: &str, own: &Assets, data: &impl Serialize) -> String {
    let title = html_escape::encode_text(title);
    let styles = SHARED.styles.iter().chain(own.styles).join("\n");
    let script = one_module(SHARED.scripts.iter().chain(own.scripts).copied());
    let digest = BASE64_STANDARD.encode(Sha256::digest(&script));
    // Without `<`, no text can close the element or open a comment in it.
    let data = serde_json::to_string(data).expect("keys are strings").replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Assay</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
</head>
<body data-graph="loading">
<noscript>This report needs JavaScript. The option --json gives the same results as data.</noscript>
<script type="application/json" id="data">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"#
    )
}

/// Joins modules into one, in which their imports are already in scope.
fn one_module<'a>(modules: impl Iterator<Item = &'a str>) -> String {
    static IMPORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("(?m)^import [^;]+;\n").expect("the pattern is valid"));
    // A browser turns CRLF into LF before it checks the digest.
    IMPORT.replace_all(&modules.flat_map(str::lines).join("\n"), "").into_owned()
}
