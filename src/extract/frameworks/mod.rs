//! The models of backend frameworks.

pub mod laravel;
