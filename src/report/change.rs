//! What a change touches, as text and as Markdown.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{diagnostics, markdown};
use crate::{
    facts::Route,
    query::{Change, Listed, Reach, RouteChange, RouteChanges},
    text::{cell, counted, printable, table},
};

const ROUTE_COLUMNS: [&str; 5] = ["Change", "Route", "Defined at", "What", "Calls"];
/// The calls of one route that a table names.
const MAX_CALLS: usize = 5;

fn short_commit(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

impl RouteChanges {
    pub fn markdown(&self) -> String {
        format!(
            "**{}**\n{}{}",
            self.summary(),
            markdown::table(ROUTE_COLUMNS, self.changes.iter().map(row)),
            markdown::list("Not fully understood", diagnostics::lines(&self.diagnostics))
        )
    }

    fn summary(&self) -> String {
        let count = |change| self.changes.iter().filter(|it| it.change == change).count();
        let counts = [Change::Added, Change::Removed, Change::Changed]
            .map(|it| format!("{} {it}", count(it)));
        format!("Routes since {}: {}", short_commit(&self.base), counts.join(", "))
    }
}

impl Display for RouteChanges {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.changes.is_empty() {
            let mut rows = table(ROUTE_COLUMNS);
            rows.add_rows(self.changes.iter().map(|change| row(change).map(cell)));
            writeln!(f, "{}\n", rows.trim_fmt())?;
        }
        for line in diagnostics::lines(&self.diagnostics) {
            writeln!(f, "not understood: {}", printable(&line))?;
        }
        writeln!(f, "{}", self.summary())
    }
}

fn row(RouteChange { change, route, before, calls }: &RouteChange) -> [String; 5] {
    let traits = |route: &Route| {
        [
            (
                "handler",
                route
                    .handler
                    .as_deref()
                    .and_then(|it| it.rsplit('\\').next())
                    .unwrap_or_default()
                    .to_owned(),
                route.handler.clone(),
            ),
            ("middleware", route.middleware.join(", "), None),
            ("name", route.name.as_deref().unwrap_or_default().to_owned(), None),
            ("status", route.status.to_string(), None),
        ]
    };
    let or_none = |text: &str| if text.is_empty() { "none".to_owned() } else { text.to_owned() };
    let what = match before {
        Some(before) => {
            (traits(before).into_iter().zip(traits(route)).filter(|(old, new)| old != new))
                .map(|((word, old, old_whole), (_, new, new_whole))| match old == new {
                    true => format!(
                        "{word}: {} → {}",
                        old_whole.unwrap_or_default(),
                        new_whole.unwrap_or_default()
                    ),
                    false => format!("{word}: {} → {}", or_none(&old), or_none(&new)),
                })
                .join("; ")
        }
        None => traits(route)
            .into_iter()
            .take(2)
            .filter(|it| !it.1.is_empty())
            .map(|(word, text, _)| format!("{word}: {text}"))
            .join("; "),
    };
    let sites =
        calls.iter().map(|call| format!("{}:{}", call.file, call.line)).dedup().collect_vec();
    let more = (sites.len() > MAX_CALLS).then(|| format!("{} more", sites.len() - MAX_CALLS));
    let host = route.domain.as_deref().unwrap_or_default();
    [
        change.to_string(),
        format!("{} {host}{}", route.method, route.path()),
        format!("{}:{}", route.file.as_deref().unwrap_or("?"), route.line.unwrap_or(1)),
        what,
        sites.into_iter().take(MAX_CALLS).chain(more).join(", "),
    ]
}

impl Reach {
    pub fn markdown(&self) -> String {
        let lists =
            self.lists().into_iter().map(|(title, rows)| markdown::list(&title, rows.into_iter()));
        format!("**{}**\n{}", self.summary(), lists.format(""))
    }

    fn summary(&self) -> String {
        let since = self.base.as_deref().map(|it| format!(" changed since {}", short_commit(it)));
        format!(
            "From {} and {}{}: {} affected, {}, {}, {}",
            counted(self.files.total, "file"),
            counted(self.symbols.total, "symbol"),
            since.unwrap_or_default(),
            self.total_affected,
            counted(self.routes.total, "route"),
            counted(self.pages.total, "page"),
            counted(self.tests.total, "test file"),
        )
    }

    fn lists(&self) -> Vec<(String, Vec<String>)> {
        fn list<T>(
            title: &str,
            list: &Listed<T>,
            row: impl Fn(&T) -> String,
        ) -> (String, Vec<String>) {
            let left = list.total - list.items.len();
            let more = (left > 0).then(|| format!("… {left} more; raise --limit"));
            (format!("{title} ({})", list.total), list.items.iter().map(row).chain(more).collect())
        }
        let missing = self.missing.iter().map(ToString::to_string);
        let unread = (!self.unread_languages.is_empty()).then(|| self.unread_languages.to_string());
        let absent =
            self.none_in_tree.iter().map(|it| format!("no {it} were found in the whole tree"));
        let doubts = missing.chain(absent).chain([self.unresolved.to_string()]).chain(unread);
        let doubts = doubts.filter_map(|text| Some(text.lines().next()?.to_owned()));
        vec![
            list("Symbols", &self.symbols, |it| {
                let symbol = &it.definition;
                format!("{} {} {}:{}", it.change, symbol.name, symbol.file, symbol.line)
            }),
            list("Routes", &self.routes, String::clone),
            list("Pages", &self.pages, ToString::to_string),
            list("Test files", &self.tests, ToString::to_string),
            list("Files whose effect is not known", &self.not_followed, ToString::to_string),
            ("Not known".to_owned(), doubts.collect()),
        ]
    }
}

impl Display for Reach {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        for (title, rows) in self.lists().into_iter().filter(|it| !it.1.is_empty()) {
            writeln!(f, "{title}")?;
            rows.iter().try_for_each(|row| writeln!(f, " {}", printable(row)))?;
        }
        Ok(())
    }
}
