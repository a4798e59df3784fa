//! The results of the harness, for terminals and CI systems.

mod compare;
mod diff;
mod github;
mod junit;
mod page;
mod results;
mod suite;
mod words;

pub use self::{
    compare::comparison,
    diff::diff,
    github::annotations,
    junit::junit,
    page::Page,
    results::{Style, results, validation},
    words::{remarks, unscored},
};
