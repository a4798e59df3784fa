//! Route files that packages mount by convention, from code that is not in the tree.

use globset::GlobBuilder;

use super::{
    layout::Layout,
    php::{Args, Interpreter},
    router::Attributes,
};
use crate::extract::workspace::paths;

/// A package with its forks, and the files that it mounts. The prelude knows their prefixes.
const CONVENTIONS: [(&[&str], &str); 16] = [
    (&["backpack/crud", "backpack/base"], "routes/backpack/*.php"),
    (&["stancl/tenancy"], "routes/tenant.php"),
    (&["hyn/multi-tenant"], "routes/tenants.php"),
    (&["laravel/mcp"], "routes/ai.php"),
    (&["botman/studio-addons"], "routes/botman.php"),
    (&["moonshine/moonshine"], "routes/moonshine.php"),
    (
        &[
            "encore/laravel-admin",
            "dcat/laravel-admin",
            "open-admin-org/open-admin",
            "slowlyo/owl-admin",
        ],
        "app/Admin/routes.php",
    ),
    (&["october/rain", "winter/storm"], "{plugins,modules}/**/routes.php"),
    (&["internachi/modular"], "*/*/routes/*.php"),
    (&["konekt/concord"], "**/resources/routes/*.php"),
    (&["statamic/cms"], "**/routes/{cp,actions}.php"),
    (&["laravel/nova"], "nova-components/*/routes/*.php"),
    (
        &["nwidart/laravel-modules", "caffeinated/modules", "akaunting/laravel-module"],
        "{Modules,modules,app/Modules}/**",
    ),
    (&["apiato/core"], "app/Containers/**/Routes/*.php"),
    (&["orchid/platform"], "routes/platform.php"),
    (&["area17/twill"], "routes/{twill,admin}.php"),
];

impl Interpreter<'_> {
    /// The group that a required package may mount a file in.
    pub fn conventional_group(&mut self, path: &str) -> Option<Attributes> {
        let Layout { root, packages, .. } = self.app.layout;
        let path = paths::below(root, path)?;
        let holds_path = |files: &str| {
            let glob = GlobBuilder::new(files).literal_separator(true).build();
            glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
        };
        let (names, _) = CONVENTIONS.iter().find(|(names, files)| {
            names.iter().any(|name| packages.contains(*name)) && holds_path(files)
        })?;
        let args = Args::of([names[0].into(), path.into()]);
        Some(Attributes::with_prefix(self.call_function("assay_mount_prefix", args).text()))
    }
}
