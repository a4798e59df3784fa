//! Runs suites.
