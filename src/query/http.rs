//! What is asked of the routes and the calls.

use std::path::Path;

use crate::{
    extract::{
        Project,
        pairing::CallTable,
        routes::{Route, RouteTable},
    },
    facts::Diagnostic,
};

pub struct RouteFilter {
    /// Text in the URI.
    pub path: Option<String>,
    pub method: Option<String>,
    /// Text in the name.
    pub name: Option<String>,
}

impl RouteFilter {
    pub fn apply(&self, table: &mut RouteTable) {
        table.backends.iter_mut().for_each(|backend| backend.retain(|route| self.keep(route)));
    }

    /// Whether a route passes. It is cut down to the method that was asked for.
    fn keep(&self, route: &mut Route) -> bool {
        if let Some(method) = &self.method {
            route.methods = route.method_for(&method.to_uppercase()).into_iter().cloned().collect();
        }
        let name = route.name.as_deref().unwrap_or_default();
        !route.methods.is_empty()
            && self.path.as_ref().is_none_or(|text| route.pattern.as_str().contains(text))
            && self.name.as_ref().is_none_or(|text| name.contains(text))
    }
}

pub struct CallSurvey {
    pub routes: RouteTable,
    /// Its diagnostics include those of the routes.
    pub calls: CallTable,
    /// Says which backend has no routes, if one has none.
    pub lack_of_routes: Option<String>,
}

impl CallSurvey {
    /// `folder` is what messages call the scanned tree.
    pub fn new(project: &Project, folder: &Path) -> anyhow::Result<Self> {
        let (routes, mut calls) = project.calls()?;
        let barren = project.trees_without_routes(&routes).next();
        let lack_of_routes = (barren.or((!routes.has_routes()).then_some(folder)))
            .map(|it| format!("no routes in {}; name the backend with --backend", it.display()));
        calls.diagnostics.extend_from_slice(&routes.diagnostics);
        calls.diagnostics.sort();
        calls.diagnostics.dedup();
        Ok(Self { routes, calls, lack_of_routes })
    }

    /// Why it cannot be judged that every call is served.
    pub fn obstacles(&self) -> Vec<Diagnostic> {
        let with_cure = |unread: &Diagnostic| Diagnostic {
            message: format!(
                "{}; it was not read in full, so calls or routes may be missing: mend it, or list it in .assayignore",
                unread.message
            ),
            ..unread.clone()
        };
        let blind = self.calls.rows.first().filter(|_| self.calls.is_blind()).map(|row| {
            let message = "no call could be verified, so the gate would pass whatever the routes; `assay calls` says what each one lacks";
            Diagnostic::unknown(row.call.file.clone(), row.call.line, message)
        });
        self.calls.unread().map(with_cure).chain(blind).collect()
    }
}
