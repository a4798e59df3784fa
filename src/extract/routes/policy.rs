//! The rules in which routers differ.

use serde::{Deserialize, Serialize};

/// The default is the plainest router: it tries its routes in order, and takes each literally.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Policy {
    pub order: Order,
    pub repeats: Repeats,
    pub trailing_slash: TrailingSlash,
    /// A GET route also answers HEAD.
    pub implies_head: bool,
    pub ignores_case: bool,
    /// A POST can ask for the route of another verb, with `_method` or a header.
    pub overrides_method: bool,
}

/// Which of several fitting routes takes a request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// The first that has the path and the method, as in Express, Laravel and FastAPI.
    #[default]
    FirstMatch,
    /// The first that has the path, which may then refuse the method, as in Django.
    FirstPath,
    /// Segment by segment, text beats a parameter and that beats a wildcard, as in chi and Spring.
    MostSpecific,
}

/// What becomes of two routes with one method, host and pattern.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Repeats {
    /// Both stay, since the first may pass the request on, as in Express.
    #[default]
    Kept,
    FirstWins,
    LastWins,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TrailingSlash {
    /// `/a` and `/a/` are two paths, as in chi and Spring.
    #[default]
    Strict,
    /// They are one path, as in Express and Laravel.
    Ignored,
    /// A request for one is redirected to the other, as in FastAPI and gin.
    Redirected,
    /// `/a` is redirected to `/a/`, as in Flask.
    Appended,
    /// The same, by a redirect that only a GET survives, as in Django and `net/http`.
    AppendedForGet,
}
