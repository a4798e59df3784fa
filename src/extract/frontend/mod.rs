//! What runs in the browser: components, and the requests that clients send.

pub mod clients;
mod conventions;
mod files;
mod reactive;
pub mod vue;
