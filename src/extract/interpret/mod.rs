//! The partial evaluator, across modules.
//!
//! It runs code on values that may be known in full, in part or not at all. An unknown condition
//! runs both branches. What comes from a package or the host stays symbolic. Any function can be
//! run out of context: its parameters are then unknown, and the variables around it are worked out
//! from their declarations when they are first read.
//!
//! The core knows no language, library or URL. A [`Dialect`] adds a language, a [`Resolver`] says
//! where imports lead, and a [`Domain`] gives packages their meaning.

mod core;
pub mod go;
pub mod js;
pub mod python;

pub use self::{core::*, js::Js};
