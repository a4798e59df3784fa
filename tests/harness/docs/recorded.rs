//! Stand-ins for the tools that the guides run, so that the tests need neither installed.
//!
//! They replay what ruff 0.17.8 and scip-typescript 0.4.0 wrote for the guides' files; ruff's text on
//! its rules is cut. With `ASSAY_REAL_TOOLS` set, the tools on the path are run instead.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use crate::support;

const RUFF: &str = r#"
[ "$1 $2 $3 $4 $6 $7" = 'check --isolated --no-cache --select --output-format sarif' ] || exit 2
sed "s|/sample/|$8/|g" "$recorded/ruff-$5.sarif"
exit 1
"#;

const SCIP_TYPESCRIPT: &str = r#"
[ "$1 $2" = 'index --output' ] && cp "$recorded/shop.scip" "$3"
"#;

pub fn install(folder: &Path) {
    if std::env::var_os("ASSAY_REAL_TOOLS").is_some() {
        return;
    }
    let recorded = support::repository().join("tests/harness/docs/recorded");
    let recorded = shell_words::quote(recorded.to_str().unwrap());
    for (name, script) in [("ruff", RUFF), ("scip-typescript", SCIP_TYPESCRIPT)] {
        support::write(folder, name, format!("#!/bin/sh\nrecorded={recorded}{script}"));
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
}
