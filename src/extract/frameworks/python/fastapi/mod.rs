//! FastAPI and Starlette.

use crate::extract::{
    interpret::python::PreludeFile,
    routes::{Order, Policy, Repeats, TrailingSlash},
};

pub(super) const POLICY: Policy = Policy {
    order: Order::FirstMatch,
    repeats: Repeats::FirstWins,
    trailing_slash: TrailingSlash::Redirected,
    implies_head: false,
    ignores_case: false,
    overrides_method: false,
};

pub(super) const STARLETTE_POLICY: Policy = Policy { implies_head: true, ..POLICY };

pub(super) const PRELUDE: &[PreludeFile] = &[
    PreludeFile {
        modules: &[
            "fastapi",
            "fastapi.applications",
            "fastapi.routing",
            "starlette.*",
            "fastapi_utils.inferring_router",
            "fastapi_restful.inferring_router",
        ],
        text: include_str!("routing.py"),
    },
    PreludeFile {
        modules: &["pydantic.*", "pydantic_settings.*"],
        text: include_str!("pydantic.py"),
    },
];
