//! The source files of a tree that are in a language which is not read.

use std::{cmp::Reverse, fmt};

use itertools::Itertools;
use serde::Serialize;

use super::{Language, Workspace};
use crate::text::counted;

/// The languages, the one with the most files first.
#[derive(Debug, Default, Serialize)]
pub struct UnreadLanguages(Vec<UnreadLanguage>);

#[derive(Debug, Serialize)]
struct UnreadLanguage {
    language: &'static str,
    files: usize,
}

impl UnreadLanguages {
    pub fn of(workspace: &Workspace) -> Self {
        let counts = workspace.paths().iter().filter_map(|path| unread_language(path)).counts();
        let by_size = counts.into_iter().sorted_by_key(|&(name, files)| (Reverse(files), name));
        Self(by_size.map(|(language, files)| UnreadLanguage { language, files }).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for UnreadLanguages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each =
            self.0.iter().map(|it| format!("{} ({})", it.language, counted(it.files, "file")));
        write!(f, "not read: {}", each.format(", "))
    }
}

/// The name of a file's language, if it holds code that no front reads.
pub fn unread_language(path: &str) -> Option<&'static str> {
    let (_, extension) = path.rsplit_once(['.']).filter(|_| Language::of(path).is_none())?;
    Some(match extension {
        "astro" => "Astro",
        "c" | "h" => "C",
        "cc" | "cpp" | "cxx" | "hh" | "hpp" => "C++",
        "clj" | "cljc" | "cljs" => "Clojure",
        "coffee" => "CoffeeScript",
        "cs" | "cshtml" | "razor" => "C#",
        "dart" => "Dart",
        "ejs" => "EJS",
        "elm" => "Elm",
        "erl" => "Erlang",
        "ex" | "exs" => "Elixir",
        "fs" => "F#",
        "groovy" => "Groovy",
        "hbs" => "Handlebars",
        "hs" => "Haskell",
        "ipynb" => "Jupyter",
        "j2" | "jinja" | "jinja2" => "Jinja",
        "jl" => "Julia",
        "jsp" => "JSP",
        "kt" => "Kotlin",
        "lua" => "Lua",
        "m" | "mm" => "Objective-C",
        "mdx" => "MDX",
        "ml" => "OCaml",
        "pl" | "pm" => "Perl",
        "pug" => "Pug",
        "pyx" => "Cython",
        "r" | "R" => "R",
        "rb" | "erb" | "rake" => "Ruby",
        "rs" => "Rust",
        "scala" => "Scala",
        "svelte" => "Svelte",
        "swift" => "Swift",
        "twig" => "Twig",
        "vb" => "Visual Basic",
        "zig" => "Zig",
        _ => return None,
    })
}
