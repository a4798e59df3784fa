//! A reader's machine, which has every folder, file, symbol and program that the examples name.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
};

use tempfile::TempDir;

use super::run;
use crate::{commit, support};

/// Examples call the app by these names too.
const OTHER_NAMES: &[&str] = &["api", "my-app", "samples/shop", "path/to/app"];

/// These stand in for the reader's own extractors.
const EXTRACTORS: &[&str] =
    &["bin/node", "bin/python3", "code/app/mine", "code/app/v1", "code/app/v2"];

const ROUTE_LABELS: &str =
    r#"{"labels": [{"id": "r", "pattern": "dynamic-path", "method": "GET", "uri": "api/orders"}]}"#;

const APP: &str = r#"
//- floors.json
{ "routes": { "fixture": ".", "labels": "routes.json", "min": { "uriRecall": 1 } }
}
//- labels.json
{"labels": [{"id": "c", "pattern": "fetch", "file": "src/cart.ts", "line": 2, "method": "GET", "url": "/api/orders", "route": "GET /api/orders"}]}
//- openapi.yaml
{openapi: 3.1.0, paths: {/api/orders: {get: {}}}}
//- expected.json
{"scoredTypes": ["render"], "labels": [{"id": "e", "pattern": "pinia", "symbol": {"file": "web/shelf.ts", "name": "useShelfStore"}}]}
//- .assay/architecture.jsonc
{"layers": [{"name": "Web", "selectors": [{"path": "src/**"}]}, {"name": "Shelf", "selectors": [{"path": "web/**"}]}]}
//- bootstrap/app.php
<?php return Illuminate\Foundation\Application::configure(basePath: dirname(__DIR__))->withRouting(api: __DIR__.'/../routes/api.php')->create();
//- routes/api.php
<?php Route::get('orders', [App\LoanController::class, 'store']);
//- app/LoanController.php
<?php namespace App; class LoanController { function store(LoanService $loans, Loan $loan) { $loans->renew($loan); } }
//- app/LoanService.php
<?php namespace App; class LoanService { function renew(Loan $loan) { $loan->renew(); } }
//- app/Models/Loan.php
<?php namespace App; class Loan { function renew() {} }
//- src/cart.ts
export const unserved = () => fetch('/api/gone')
export const orders = () => fetch('/api/orders')
//- src/router.ts
import '../web/shelf'
//- src/modules/loans/core/loan.ts
//- web/shelf.ts
export const useShelfStore = () => fetch('/api/orders')
"#;

/// The home folder. The reader works in `code/app`, and `code/shop` is a copy of it.
pub struct Stage(TempDir);

impl Stage {
    pub fn new() -> Self {
        let stage = Self(tempfile::tempdir().unwrap());
        let (home, app) = (stage.0.path(), stage.app());
        for folder in [&app, &home.join("code/shop")] {
            support::write_tree(folder, APP);
            support::write(folder, "routes.json", ROUTE_LABELS);
        }
        support::write(&app, "expected/laravel-routes.json", ROUTE_LABELS);
        for name in OTHER_NAMES {
            fs::create_dir_all(app.join(name).parent().unwrap()).unwrap();
            symlink(home.join("code/shop"), app.join(name)).unwrap();
        }
        for name in EXTRACTORS {
            stage.program(name, "exec assay extract ../shop --json");
        }
        stage.program("bin/php", r#"echo '[{"method": "GET|HEAD", "uri": "api/orders"}]'"#);
        fs::create_dir_all(home.join(".local/share/bash-completion/completions")).unwrap();
        commit(&app);
        stage.run("git update-ref refs/remotes/origin/main HEAD");
        stage
    }

    pub fn app(&self) -> PathBuf {
        self.0.path().join("code/app")
    }

    pub fn run(&self, command: &str) {
        let home = self.0.path().display();
        run(&self.app(), &format!("export HOME='{home}' PATH='{home}/bin':$PATH; {command}"));
    }

    fn program(&self, path: &str, script: &str) {
        support::write(&self.0, path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.0.path().join(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
}
