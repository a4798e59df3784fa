//! The answers to queries as compact text.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use crate::{
    extract::workspace::UnreadLanguages,
    query::{
        Answer, Definition, Definitions, Dependencies, Impact, Outline, References, UnresolvedUses,
        Validation,
    },
    text::{counted, printable},
};

fn line(f: &mut Formatter<'_>, text: impl Display) -> fmt::Result {
    writeln!(f, "{}", printable(text.to_string().trim_end()))
}

fn rest(f: &mut Formatter<'_>, shown: usize, total: usize) -> fmt::Result {
    if total > shown { writeln!(f, "… {} more; raise --limit", total - shown) } else { Ok(()) }
}

fn unread(f: &mut Formatter<'_>, languages: &UnreadLanguages) -> fmt::Result {
    if languages.is_empty() { Ok(()) } else { line(f, languages) }
}

impl Display for UnresolvedUses {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 3;
        if self.total_unresolved == 0 {
            return Ok(());
        }
        let shown = &self.unresolved[..self.unresolved.len().min(SHOWN)];
        let more = (self.total_unresolved > shown.len()).then(|| "…".to_owned());
        let places =
            shown.iter().map(|it| format!("{}:{}", it.file, it.line)).chain(more).join(", ");
        line(
            f,
            format_args!(
                "{} of this name unresolved: {places}",
                counted(self.total_unresolved, "use")
            ),
        )
    }
}

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Definitions(answer) => answer.fmt(f),
            Self::Validation(answer) => answer.fmt(f),
            Self::References(answer) => answer.fmt(f),
            Self::Impact(answer) => answer.fmt(f),
            Self::Reach(answer) => answer.fmt(f),
            Self::Outline(answer) => answer.fmt(f),
            Self::Dependencies(answer) => answer.fmt(f),
            Self::Map(answer) => answer.fmt(f),
        }
    }
}

impl Display for Definitions {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.total == 0 {
            let near = if self.near_misses.is_empty() {
                String::new()
            } else {
                format!("; near: {}", self.near_misses.join(", "))
            };
            line(f, format_args!("no symbol {}{near}", self.name))?;
            return unread(f, &self.unread_languages);
        }
        for Definition { file, line: start, end_line, kind, name, signature, .. } in
            &self.definitions
        {
            line(f, format_args!("{file}:{start}-{end_line} {kind} {name}  {signature}"))?;
        }
        rest(f, self.definitions.len(), self.total)
    }
}

impl Display for Validation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.exists {
            line(f, format_args!("{} exists", self.found.name))?;
        }
        self.found.fmt(f)
    }
}

impl Display for Outline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        line(f, format_args!("{}: {}", self.file, counted(self.symbols.len(), "symbol")))?;
        let mut shown = "";
        for Definition { line: start, end_line, kind, name, signature, .. } in &self.symbols {
            // Several symbols may be declared on one line.
            let is_new =
                !signature.is_empty() && std::mem::replace(&mut shown, signature) != signature;
            let text = if is_new { signature.clone() } else { format!("{kind} {name}") };
            line(
                f,
                format_args!("{}{start}-{end_line} {text}", " ".repeat(name.matches('.').count())),
            )?;
        }
        Ok(())
    }
}

impl Display for References {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.found.fmt(f)?;
        if self.found.total == 0 {
            return Ok(());
        }
        line(f, counted(self.total_references, "reference"))?;
        for (file, references) in &self.references.iter().chunk_by(|reference| &reference.file) {
            let mut places = references.map(|reference| {
                let owner = reference.symbol.as_ref().and_then(|symbol| symbol.rsplit('.').next());
                let target = if self.found.total > 1
                    || self.found.definitions.iter().all(|named| named.name != reference.target)
                {
                    format!(" {}", reference.target)
                } else {
                    String::new()
                };
                let owner = owner.map(|owner| format!(" in {owner}")).unwrap_or_default();
                format!("{} {}{target}{owner}", reference.line, reference.edge_type)
            });
            line(f, format_args!("{file}:{}", places.join(", ")))?;
        }
        rest(f, self.references.len(), self.total_references)?;
        self.unresolved.fmt(f)?;
        unread(f, &self.found.unread_languages)
    }
}

impl Display for Dependencies {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        line(f, &self.file)?;
        for (title, names) in [
            ("needs", &self.dependencies),
            ("externals", &self.externals),
            ("needed by", &self.dependents),
        ] {
            line(f, format_args!("{title} ({})", names.len()))?;
            names.iter().try_for_each(|name| line(f, format_args!(" {name}")))?;
        }
        unread(f, &self.unread_languages)
    }
}

impl Display for Impact {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.found.fmt(f)?;
        if self.found.total == 0 {
            return Ok(());
        }
        line(f, format_args!("{} affected, by rank (depth, edge, place)", self.total_affected))?;
        for affected in &self.affected {
            let symbol = affected.symbol.as_deref().unwrap_or_default();
            line(
                f,
                format_args!(
                    "{} {} {}:{} {symbol}",
                    affected.depth, affected.via, affected.file, affected.line
                ),
            )?;
        }
        rest(f, self.affected.len(), self.total_affected)?;
        if self.total_routes > 0 {
            line(f, counted(self.total_routes, "route"))?;
            self.routes.iter().try_for_each(|route| line(f, route))?;
            rest(f, self.routes.len(), self.total_routes)?;
        }
        if self.capped {
            line(
                f,
                "capped: a depth had too many callers to follow them all, so deeper ones may be missing",
            )?;
        }
        self.unresolved.fmt(f)?;
        unread(f, &self.found.unread_languages)
    }
}
