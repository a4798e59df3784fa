//! Single-file HTML pages. Rust writes the data; `assets/` lays it out and draws it.

mod code;
mod document;
mod local_paths;
mod scores;

pub use self::{
    code::extract_page,
    scores::{compare_page, eval_page},
};
