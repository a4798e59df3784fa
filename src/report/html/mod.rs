//! Single-file HTML pages.
