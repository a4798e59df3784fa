//! Route files that packages mount by convention, from code that is not in the tree.

use globset::GlobBuilder;

use super::{layout::Layout, php::Interpreter, router::Attributes};
use crate::extract::workspace::paths;

/// A package, the files that it mounts, and their prefix as a config key and its default.
struct Convention {
    packages: &'static [&'static str],
    files: &'static str,
    prefix: (&'static str, &'static str),
}

const fn plain(packages: &'static [&'static str], files: &'static str) -> Convention {
    Convention { packages, files, prefix: ("", "") }
}

const CONVENTIONS: [Convention; 17] = [
    plain(&["backpack/crud", "backpack/base"], "routes/backpack/*.php"),
    plain(&["stancl/tenancy"], "routes/tenant.php"),
    plain(&["hyn/multi-tenant"], "routes/tenants.php"),
    plain(&["laravel/mcp"], "routes/ai.php"),
    plain(&["botman/studio-addons"], "routes/botman.php"),
    plain(&["moonshine/moonshine"], "routes/moonshine.php"),
    plain(
        &[
            "encore/laravel-admin",
            "dcat/laravel-admin",
            "open-admin-org/open-admin",
            "slowlyo/owl-admin",
        ],
        "app/Admin/routes.php",
    ),
    plain(&["october/rain", "winter/storm"], "{plugins,modules}/**/routes.php"),
    plain(&["internachi/modular"], "*/*/routes/*.php"),
    plain(&["konekt/concord"], "**/resources/routes/*.php"),
    plain(&["statamic/cms"], "**/routes/{cp,actions}.php"),
    plain(&["laravel/nova"], "nova-components/*/routes/*.php"),
    plain(
        &["nwidart/laravel-modules", "caffeinated/modules", "akaunting/laravel-module"],
        "{Modules,modules,app/Modules}/**",
    ),
    Convention {
        packages: &["apiato/core"],
        files: "app/Containers/**/UI/API/Routes/*.v1.*.php",
        prefix: ("", "v1"),
    },
    plain(&["apiato/core"], "app/Containers/**/Routes/*.php"),
    Convention {
        packages: &["orchid/platform"],
        files: "routes/platform.php",
        prefix: ("platform.prefix", "admin"),
    },
    Convention {
        packages: &["area17/twill"],
        files: "routes/{twill,admin}.php",
        prefix: ("twill.admin_app_path", "admin"),
    },
];

impl Interpreter<'_> {
    /// The group that a required package may mount a file in.
    pub fn conventional_group(&mut self, path: &str) -> Option<Attributes> {
        let Layout { root, packages, .. } = self.app.layout;
        let path = paths::below(root, path)?;
        let is_required = |convention: &&Convention| {
            convention.packages.iter().any(|package| packages.contains(*package))
        };
        let convention = CONVENTIONS.iter().filter(is_required).find(|convention| {
            let glob = GlobBuilder::new(convention.files).literal_separator(true).build();
            glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
        })?;
        let (key, default) = convention.prefix;
        let configured = (!key.is_empty()).then(|| self.config(key, Some(default.into())).text());
        Some(Attributes::with_prefix(configured.unwrap_or(default.into())))
    }
}
