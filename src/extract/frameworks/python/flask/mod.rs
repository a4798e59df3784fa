//! Flask, Flask-RESTful and Flask-RESTX.

use crate::extract::{
    interpret::python::PreludeFile,
    routes::{Order, Policy, Repeats, TrailingSlash},
};

pub(super) const POLICY: Policy = Policy {
    order: Order::MostSpecific,
    repeats: Repeats::FirstWins,
    trailing_slash: TrailingSlash::Appended,
    implies_head: true,
    ignores_case: false,
    overrides_method: false,
};

pub(super) const PRELUDE: &[PreludeFile] = &[
    PreludeFile {
        modules: &[
            "flask",
            "flask.app",
            "flask.blueprints",
            "flask.config",
            "flask.globals",
            "flask.views",
            "werkzeug.*",
        ],
        text: include_str!("app.py"),
    },
    PreludeFile { modules: &["flask_restful"], text: include_str!("restful.py") },
    PreludeFile { modules: &["flask_restx.*", "flask_restplus.*"], text: include_str!("restx.py") },
];
