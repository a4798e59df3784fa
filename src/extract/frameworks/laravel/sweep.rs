//! Looks, after the run, for route files and providers that it never reached.

use std::rc::Rc;

use itertools::Itertools;
use mago_syntax::ast::Statement;
use memchr::memmem;

use super::{
    layout::{is_for_editors, is_test_or_template},
    php::{Args, Class, Interpreter, Value},
    router::{Attributes, is_inert},
};
use crate::{
    extract::{
        lang::php::syntax::text,
        workspace::{FileId, Language, Workspace, paths},
    },
    facts::RouteStatus,
};

const PROVIDER: &str = "Illuminate\\Support\\ServiceProvider";

/// The methods that Laravel or a package calls on listeners, middleware and bootstrappers.
const HOOKS: [&str; 6] = ["handle", "__invoke", "boot", "bootstrap", "map", "register"];

/// How many bytes of spaces and comments are looked past, inside a call.
const MAX_GAP: usize = 1024;

/// A quick test of whether PHP text may register routes.
pub fn mentions_routes(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), "oute").any(|start| {
        let (before, after) = (&text[..start], &text[start + 4..]);
        let called = called_after_route(&after[..after.floor_char_boundary(MAX_GAP)]);
        match called {
            Some(call) => {
                let name = call.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or(call);
                !name.is_empty() && !is_inert(name)
            }
            None => {
                after.starts_with("sFrom(")
                    || (before.ends_with("Facades\\R") && after.starts_with(" as "))
                    || before.ends_with("Volt::r")
            }
        }
    })
}

/// What follows `Route::` or `$router->`, given the text after their `oute`.
fn called_after_route(text: &str) -> Option<&str> {
    let call = match text.strip_prefix('r') {
        Some(rest) => {
            let rest = skip_trivia(rest.trim_start_matches(['\'', '"', ']', ')']));
            rest.strip_prefix("->").or(rest.strip_prefix("::"))
        }
        None => skip_trivia(text).strip_prefix("::"),
    };
    call.map(skip_trivia)
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'/', b'/', ..] | [b'#', ..] => "\n",
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// Whether a file is PHP that may register routes, or a provider.
pub fn is_candidate(workspace: &Workspace, file: FileId) -> bool {
    const NO_CODE: [&str; 6] =
        ["lang", "migrations", "Migrations", "seeders", "factories", "storage"];
    let path = workspace.path(file);
    let is_code = Language::of(path) == Some(Language::Php)
        && !is_test_or_template(path)
        && !is_for_editors(path)
        && !paths::parent(path).split('/').any(|folder| NO_CODE.contains(&folder));
    is_code
        && (path.ends_with("ServiceProvider.php")
            || workspace.read(file).is_ok_and(|text| mentions_routes(&text)))
}

impl<'a> Interpreter<'a> {
    pub fn sweep(&mut self, candidates: &[FileId]) {
        self.app.memory.remove("routing");
        let lists_providers = self.lists_providers();
        let classes = candidates.iter().flat_map(|&file| self.classes_in(file)).collect_vec();
        let (providers, others): (Vec<_>, Vec<_>) =
            classes.iter().partition(|class| class.is_a(PROVIDER));
        let mut providers = providers
            .into_iter()
            .map(|class| (self.provider_status(class, lists_providers), class))
            .collect_vec();
        providers.sort_by_key(|((status, _), _)| *status);
        for ((status, reason), class) in providers {
            if let Some(place) = class.place.filter(|_| !self.app.is_registered(&class.name)) {
                self.place = place;
                self.under(status, reason, |this| this.register_provider(&class.name));
            }
        }
        others.into_iter().for_each(|class| self.run_hooks(class));
        if self.app.layout.bootstrap.is_none() && self.router.routes.is_empty() {
            self.mount_default_files();
        }
        let unmounted = candidates.iter().filter(|&&file| !self.files.has_run(file)).collect_vec();
        // A file that another one includes is left to that one, so those that include go first.
        let order = unmounted.into_iter().map(|&file| {
            let includes = self.file(file).iter().any(|it| it.file.source.text.contains(".php"));
            (!includes, self.workspace.path(file).matches('/').count(), file)
        });
        for (.., file) in order.sorted() {
            if !self.files.has_run(file) {
                self.run_unmounted(file);
            }
        }
    }

    pub fn classes_in(&mut self, file: FileId) -> Vec<Rc<Class<'a>>> {
        let contexts = self.file(file);
        let names = contexts.iter().flat_map(|context| {
            context.statements.iter().filter_map(|statement| match statement {
                Statement::Class(class) => Some(context.names.declared(text(class.name.value))),
                _ => None,
            })
        });
        names.filter_map(|name| self.class(&name)).filter(|class| class.is_concrete).collect()
    }

    /// What to make of a provider that the run did not register.
    fn provider_status(&self, class: &Class, lists_providers: bool) -> (RouteStatus, &'static str) {
        let path = class.context.file.source.path;
        let inner_folders = paths::ancestors(path).take_while(|folder| *folder != self.app.root);
        let mut manifests = inner_folders.cartesian_product([
            "composer.json",
            "module.json",
            "plugin.json",
            "package.json",
        ]);
        let is_add_on =
            manifests.any(|(folder, name)| self.workspace.find_in(folder, name).is_some());
        let is_apps_own = paths::below(&self.app.root, path)
            .is_some_and(|path| path.starts_with("app/Providers/"));
        if !lists_providers && self.app.layout.bootstrap.is_none() {
            (RouteStatus::Live, "")
        } else if !lists_providers
            || is_add_on
            || self.app.unknown_provider.is_some()
            || (!is_apps_own && self.loads_modules())
        {
            (
                RouteStatus::Conditional,
                "this provider may be registered at run time, so its routes are conditional",
            )
        } else {
            (
                RouteStatus::Unreachable,
                "nothing registers this provider, so its routes are unreachable",
            )
        }
    }

    fn loads_modules(&self) -> bool {
        let loaders = ["modul", "apiato/", "concord", "october/", "winter/", "plugin-manager"];
        self.app
            .layout
            .packages
            .iter()
            .any(|package| loaders.iter().any(|loader| package.contains(loader)))
    }

    fn run_hooks(&mut self, class: &Rc<Class<'a>>) {
        let Some(place) = class.place else { return };
        if self.unreached_calls(place.file).is_empty() {
            return;
        }
        self.place = place;
        for hook in HOOKS.into_iter().filter(|hook| class.method(hook).is_some()) {
            self.under(
                RouteStatus::Conditional,
                "this class may be called at run time, so its routes are conditional",
                |this| {
                    this.entry(|this| {
                        let object = this.instantiate(class, Args::default());
                        this.call_method(&object, hook, Args::default())
                    })
                },
            );
        }
    }

    /// For a tree without the files that start Laravel.
    fn mount_default_files(&mut self) {
        for (name, prefix) in [("api", "api"), ("web", "")] {
            if let Some(file) =
                self.workspace.find_in(&self.app.root, &format!("routes/{name}.php"))
            {
                let group =
                    Attributes { middleware: vec![name.into()], ..Attributes::with_prefix(prefix) };
                let reason = "no bootstrap file or provider is in the tree; this file is mounted as a new app mounts it";
                self.run_file(file, RouteStatus::Conditional, reason, group);
            }
        }
    }

    fn run_unmounted(&mut self, file: FileId) {
        let path = self.workspace.path(file);
        let mounts = self.router.unseen_mounts.iter().filter(|mount| mount.may_mount(path));
        let groups = mounts
            .map(|mount| mount.group.clone())
            .dedup_by(|a, b| a.prefix == b.prefix)
            .take(2)
            .collect_vec();
        let unseen = match &groups[..] {
            [] => None,
            [group] => Some(group.clone()),
            _ => Some(Attributes::with_prefix(Value::UNKNOWN.text())),
        };
        let (status, reason, group) = match (self.conventional_group(path), unseen) {
            (Some(group), _) => (
                RouteStatus::Conditional,
                "a required package may mount this file, so its routes are conditional",
                group,
            ),
            (_, Some(group)) => (
                RouteStatus::Conditional,
                "a mount that could not be followed may load this file, so its routes are conditional",
                group,
            ),
            _ => (
                RouteStatus::Unreachable,
                "nothing mounts this file, so its routes are unreachable",
                Attributes::default(),
            ),
        };
        self.run_file(file, status, reason, group);
    }

    fn run_file(
        &mut self,
        file: FileId,
        status: RouteStatus,
        reason: &'static str,
        group: Attributes,
    ) {
        self.at_file(file);
        let router = Value::Object(self.router_object());
        self.under(status, reason, |this| {
            this.in_group(group, |this| this.mount_file(file, router))
        });
    }
}
