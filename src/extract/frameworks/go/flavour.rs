//! The table of routers.

use super::{chi, echo, gin, gorilla, net_http};
use crate::extract::{frameworks::routers::Router, interpret::Call};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flavour {
    Http,
    Chi,
    Gin,
    Echo,
    Gorilla,
}

impl Flavour {
    pub fn of(import_path: &str) -> Option<Self> {
        let unversioned = import_path.rsplit_once("/v").filter(|it| it.1.parse::<u8>().is_ok());
        Some(match unversioned.map_or(import_path, |it| it.0) {
            "net/http" => Self::Http,
            "github.com/go-chi/chi" => Self::Chi,
            "github.com/gin-gonic/gin" => Self::Gin,
            "github.com/labstack/echo" => Self::Echo,
            "github.com/gorilla/mux" => Self::Gorilla,
            _ => return None,
        })
    }

    pub fn model(self) -> &'static Model {
        match self {
            Self::Http => &net_http::MODEL,
            Self::Chi => &chi::MODEL,
            Self::Gin => &gin::MODEL,
            Self::Echo => &echo::MODEL,
            Self::Gorilla => &gorilla::MODEL,
        }
    }

    /// Whether the function or, in a literal, the type of this name makes a router.
    pub fn is_made_by(self, name: &str, call: &Call) -> bool {
        if call.is_new {
            name == self.model().type_name
        } else {
            self.model().makers.contains(&name)
        }
    }
}

/// What sets a framework apart, beside its methods.
pub(super) struct Model {
    /// The type of its root, and the functions that make one.
    pub type_name: &'static str,
    pub makers: &'static [&'static str],
    pub router: fn() -> Router,
    /// Puts a path below a prefix.
    pub join: fn(&str, &str) -> String,
}
