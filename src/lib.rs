//! Assay scores static code extractors against labelled code, and is an extractor itself.

pub mod bench;
pub mod cli;
pub mod eval;
pub mod extract;
pub mod facts;
pub mod files;
pub mod floors;
pub mod query;
pub mod report;
pub mod score;
