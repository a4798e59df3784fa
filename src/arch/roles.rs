//! What a file is for, going by its path.

use std::sync::LazyLock;

use globset::{GlobBuilder, GlobSet};

use crate::extract::manifests::{TEST_GLOBS, is_test};

/// A file has the first role that fits it.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Test,
    Docs,
    Config,
    Scripts,
    Entry,
}

pub fn role(path: &str) -> Option<Role> {
    static ROLES: LazyLock<[(Role, GlobSet); 5]> = LazyLock::new(|| {
        [
            (Role::Test, globs(&TEST_GLOBS)),
            (Role::Docs, globs(&["**/docs/**"])),
            (Role::Config, globs(&["**/{config,configs}/**", "**/*.config.*"])),
            (Role::Scripts, globs(&["**/scripts/**"])),
            (Role::Entry, globs(&["**/{main,index,app}.{ts,js}"])),
        ]
    });
    ROLES.iter().find(|(_, globs)| globs.is_match(path)).map(|&(role, _)| role)
}

/// Whether the file serves development, and so may use dev dependencies.
pub fn is_tooling(path: &str) -> bool {
    static TOOLING: LazyLock<GlobSet> = LazyLock::new(|| {
        globs(&[
            "**/*[._-]{config,conf}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
            "**/{.*rc,.*rc.*}",
            "**/{conftest.py,setup.py,noxfile.py,fabfile.py,tasks.py,magefile.go}",
            "**/[gG]{ulp,runt}file.*",
        ])
    });
    if path.ends_with(".java") {
        return is_test(path);
    }
    matches!(role(path), Some(Role::Test | Role::Config | Role::Scripts)) || TOOLING.is_match(path)
}

/// Whether something other than an import is expected to start or load the file.
pub fn needs_no_importer(path: &str) -> bool {
    static LOADED: LazyLock<GlobSet> = LazyLock::new(|| {
        globs(&[
            "**/{bin,scripts,routes,controllers,middleware,migrations,plugins,cmd}/**",
            "**/{server.js,server.ts,manage.py,wsgi.py,asgi.py,__main__.py,__init__.py,*.d.ts}",
            "**/{package-info,module-info}.java",
        ])
    });
    role(path).is_some() || is_tooling(path) || LOADED.is_match(path)
}

fn globs(patterns: &[&str]) -> GlobSet {
    let glob = |pattern: &&str| GlobBuilder::new(pattern).literal_separator(true).build();
    let globs: Result<Vec<_>, _> = patterns.iter().map(glob).collect();
    globs.and_then(GlobSet::new).expect("the globs are valid")
}
