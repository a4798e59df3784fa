//! The HTTP requests that a frontend makes.
//!
//! Every function of the frontend is run out of context. Each request that reaches a client is
//! noted with the calls that led to it.

mod bases;
mod components;
mod config;
mod frontend;
mod guesses;
mod handed;
mod interceptors;
mod libraries;
mod named;
mod platform;
mod provided;
mod queries;
mod requests;
mod signatures;
mod sources;
mod spoofing;
mod summaries;
mod target;
mod untraced;
mod url;
mod vuex;

use self::frontend::Frontend;
pub use self::{
    config::Config,
    guesses::{Guess, has_own_segment, is_local_host, is_loopback},
    requests::{MAX_REQUESTS, Method, Request, Share, TOO_MANY_REQUESTS, Via},
    sources::is_foreign,
    target::{Start, Target, Variable},
};
use crate::{
    extract::{interpret::Evaluator, modules::Scripts, routes::RouteTable},
    facts::Diagnostic,
};

pub struct Found {
    /// Sorted by their calls.
    pub requests: Vec<Request>,
    pub config: Config,
    /// The limits that were met.
    pub diagnostics: Vec<Diagnostic>,
}

/// Fails only when `.assay/http.jsonc` is invalid.
pub fn find(scripts: Scripts, routes: &RouteTable) -> anyhow::Result<Found> {
    let config = Config::read(scripts.workspace)?;
    let files = sources::frontend(scripts, &config, routes);
    let mut evaluator = Evaluator::new(scripts, Frontend::new(scripts, routes, &config, &files));
    frontend::run(&mut evaluator, &files);
    let requests = bases::complete(&mut evaluator);
    let mut diagnostics = std::mem::take(&mut evaluator.diagnostics);
    drop(evaluator);
    diagnostics.extend(scripts.among(&files).filter_map(|(file, script)| {
        let message = "code is nested too deeply to follow";
        Some(Diagnostic::unparsed(scripts.workspace.path(file).clone(), script.too_deep?, message))
    }));
    Ok(Found { requests, config, diagnostics })
}
