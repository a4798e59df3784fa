//! The calls whose route a change removes, and which do not become unserved all the same.

use itertools::Itertools;
use regex::regex;
use rustc_hash::FxHashSet;

use super::CallSurvey;
use crate::{
    extract::{
        pairing::{Group, Row},
        routes::RouteTable,
    },
    facts::Diagnostic,
};

impl CallSurvey {
    /// Why it cannot be judged that the calls which were verified `before` are still served.
    pub fn lost_routes(&self, before: &Self) -> Vec<Diagnostic> {
        let request = |row: &Row| (row.call.method.clone(), row.written_url().map(str::to_owned));
        let earlier = before.calls.rows.iter().into_group_map_by(|row| request(row));
        let (old_routes, new_routes) = (Shapes::of(&before.routes), Shapes::of(&self.routes));
        let judge = |row: &Row| {
            // Those of other files stand in for a call that is new, or has moved.
            let same = earlier.get(&request(row))?.iter();
            let same = same.max_set_by_key(|old| old.call.file == row.call.file);
            let (old, route) = same.iter().find_map(|old| {
                let route = old.call.route.as_ref().filter(|_| old.is_verified())?;
                (!new_routes.has(route)).then_some((old, route))
            })?;
            let consequence = match &row.call.route {
                Some(_) if row.inferred_base != old.inferred_base => format!(
                    "it is served only if its base is now `{}/`; give the base with --env, or under \"bases\" in .assay/http.jsonc",
                    row.inferred_base
                ),
                // A new route that takes it, or one with the same handler, is its replacement.
                Some(other) if !old_routes.has(other) => return None,
                Some(_) if row.call.handler.is_some() && row.call.handler == old.call.handler => {
                    return None;
                }
                Some(other) => {
                    format!("it now reaches `{other}`; change the call, or keep its route")
                }
                None if row.is_verified() || row.outcome.group() == Group::Unserved => return None,
                None => format!("nothing is known to serve it now: {}", row.outcome),
            };
            let message = format!("the route of this call, `{route}`, is gone, and {consequence}");
            Some(Diagnostic::unknown(row.call.file.clone(), row.call.line, message))
        };
        self.calls.rows.iter().filter(|row| row.outcome.is_call()).filter_map(judge).collect()
    }
}

/// Each `METHOD /path` that serves calls, without the names of its parameters.
struct Shapes(FxHashSet<String>);

impl Shapes {
    fn of(table: &RouteTable) -> Self {
        let routes = table.routes().filter(|route| route.serves_calls());
        let spelled = routes.flat_map(|route| route.methods.iter().map(|it| route.spelled(it)));
        Self(spelled.map(|route| shape(&route)).collect())
    }

    fn has(&self, route: &str) -> bool {
        self.0.contains(&shape(route))
    }
}

fn shape(route: &str) -> String {
    regex!(r"\{[^}]*\}").replace_all(route, "{}").into_owned()
}
