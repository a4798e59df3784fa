//! Starts an app as Laravel does: autoloaded files, the bootstrap file, then every provider.

use super::php::{Args, Interpreter, SourceLine, Value};
use crate::{
    extract::{manifests::JsonManifest, workspace::FileId},
    facts::RouteStatus,
};

/// Laravel's version in which module packages began to register before the app's own providers.
const MODULES_COME_FIRST: i64 = 11;

impl<'a> Interpreter<'a> {
    pub fn start_app(&mut self) {
        let layout = self.app.layout;
        for manifest in &layout.installed {
            self.load_manifest(manifest, "/autoload/files", "/extra/laravel/aliases");
        }
        if let Some(bootstrap) = layout.bootstrap {
            self.entry(|this| this.include(bootstrap, &[]));
        }
        self.register_packages();
        if layout.laravel_version >= MODULES_COME_FIRST {
            self.register_modules();
        }
        self.call_app("registerConfiguredProviders", Args::default());
        if layout.laravel_version < MODULES_COME_FIRST {
            self.register_modules();
        }
        self.call_app("boot", Args::default());
    }

    /// Whether the tree says which providers the app has.
    pub fn lists_providers(&mut self) -> bool {
        let answer = self.call_app("listsProviders", Args::default());
        let declares_some = self
            .app
            .layout
            .own_manifest()
            .is_some_and(|own| own.list("/extra/laravel/providers").next().is_some());
        declares_some || answer.truth().by_default() != Some(false)
    }

    pub fn register_provider(&mut self, class: &str) {
        self.entry(|this| this.call_app("register", Args::of([class.into()])));
    }

    fn call_app(&mut self, method: &str, args: Args<'a>) -> Value<'a> {
        let app = self.call_function("app", Args::default());
        self.call_method(&app, method, args)
    }

    fn load_manifest(&mut self, manifest: &JsonManifest, files: &str, aliases: &str) {
        for (alias, class) in manifest.map(aliases) {
            self.call_function("class_alias", Args::of([class.into(), alias.as_str().into()]));
        }
        for path in manifest.list(files) {
            if let Some(file) = self.workspace.find_in(&manifest.folder, path) {
                self.mount_file(file, Value::UNKNOWN);
            }
        }
    }

    fn register_packages(&mut self) {
        let layout = self.app.layout;
        let skipped: Vec<&str> = layout
            .installed
            .iter()
            .flat_map(|manifest| manifest.list("/extra/laravel/dont-discover"))
            .collect();
        for manifest in &layout.installed {
            // Laravel discovers the providers of packages, and not those in the app's own manifest.
            let is_app = layout.bootstrap.is_some() && manifest.folder == layout.root;
            if !is_app && !skipped.iter().any(|name| *name == "*" || Some(*name) == manifest.name())
            {
                self.at_file(manifest.file);
                manifest
                    .list("/extra/laravel/providers")
                    .for_each(|class| self.register_provider(class));
            }
        }
        self.at_file(layout.anchor);
        self.call_function("assay_register_packages", Args::default());
    }

    fn register_modules(&mut self) {
        for module in &self.app.layout.modules {
            self.at_file(module.manifest.file);
            let status =
                if module.is_enabled { RouteStatus::Live } else { RouteStatus::Conditional };
            self.under(
                status,
                "this module is not enabled in the tree, so its routes are conditional",
                |this| {
                    this.load_manifest(&module.manifest, "/files", "/aliases");
                    module
                        .manifest
                        .list("/providers")
                        .for_each(|class| this.register_provider(class));
                },
            );
        }
        self.at_file(self.app.layout.anchor);
    }

    pub fn at_file(&mut self, file: FileId) {
        self.place = SourceLine { file, line: 1 };
    }
}
