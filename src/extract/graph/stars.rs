//! Which of the modules behind a file's `export *` or `import *` may supply a name.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    evaluator::Evaluator,
    resolver::Resolvers,
    value::{Scope, Value},
};
use crate::extract::{
    lang::summary::{ObjectId, Path, PathId, Summary},
    workspace::FileId,
};

/// Many small files may share a module that has more stars or names than these. Each asks it for a
/// name, where a large file lists the names of all behind it.
const FEW_STARS: usize = 16;
const FEW_NAMES: usize = 64;
/// The modules behind a longer chain of stars are left to the table of a module on the way.
const MAX_CHAIN: usize = 32;

/// All that a file's stars lead to, directly or through other stars.
#[derive(Default)]
pub(super) struct Stars {
    /// In the order of precedence.
    sources: Vec<Source>,
    /// The hash of each name with the position of a source that has it, in order.
    named: Vec<(u64, usize)>,
    /// The positions of the sources whose names are not listed.
    unlisted: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Source {
    /// What a module binds itself. That hides the sources before `end`, which are behind its stars.
    Bound { module: FileId, end: usize },
    /// What the language adds to a module, as the submodules of a Python package.
    Implied(FileId),
    /// What a star of this file names.
    Whole(FileId, PathId),
}

impl Stars {
    pub fn of(resolvers: &Resolvers, file: FileId, summary: &Summary) -> Self {
        let mut walk = Walk {
            resolvers,
            stars: Self::default(),
            seen: FxHashSet::from_iter([file]),
            may_share: if stars(summary).len() > FEW_STARS { 0 } else { FEW_STARS },
        };
        walk.behind(file, summary, 0);
        walk.stars.named.sort_unstable();
        walk.stars
    }

    /// The first value that a source has for `name`.
    pub fn find(&self, evaluator: &mut Evaluator, name: &str) -> Value {
        let hash = FxBuildHasher.hash_one(name);
        let from_name = &self.named[self.named.partition_point(|it| it.0 < hash)..];
        let named = from_name.iter().take_while(|it| it.0 == hash).map(|it| it.1);
        let mut hidden = 0;
        for position in named.merge(self.unlisted.iter().copied()) {
            let found = match self.sources[position] {
                _ if position < hidden => continue,
                Source::Bound { module, end } => {
                    let summary = evaluator.index.summary(module);
                    // Two names may have one hash.
                    if summary.is_none_or(|it| it.bound(ObjectId::EXPORTS, Some(name)).len() == 0) {
                        continue;
                    }
                    hidden = end;
                    evaluator.member(Value::Module(module), name)
                }
                Source::Implied(module) => {
                    { evaluator.resolver }.missing_member(evaluator, Value::Module(module), name)
                }
                Source::Whole(file, star) => evaluator.spread_member(file, star, Scope::NONE, name),
            };
            if found != Value::Unknown {
                return found;
            }
        }
        Value::Unknown
    }
}

/// The modules that the stars of a file name.
pub(super) fn starred(resolvers: &Resolvers, file: FileId, summary: &Summary) -> Vec<FileId> {
    stars(summary).filter_map(|star| module(resolvers, file, summary, star)?.ok()).collect()
}

fn stars(summary: &Summary) -> impl DoubleEndedIterator<Item = PathId> + ExactSizeIterator {
    summary.bound(ObjectId::EXPORTS, None)
}

/// The module that a star names, or else the star. `None` when it is sure to supply nothing.
fn module(
    resolvers: &Resolvers,
    file: FileId,
    summary: &Summary,
    star: PathId,
) -> Option<Result<FileId, PathId>> {
    let Path::Module(specifier) = summary.path(star) else { return Some(Err(star)) };
    match resolvers.module(file, summary, specifier) {
        Value::Module(module) => Some(Ok(module)),
        Value::Outside | Value::Unknown => None,
        _ => Some(Err(star)),
    }
}

struct Walk<'r> {
    resolvers: &'r Resolvers<'r>,
    stars: Stars,
    seen: FxHashSet<FileId>,
    /// How many more large modules may be left unlisted.
    may_share: usize,
}

impl Walk<'_> {
    fn behind(&mut self, file: FileId, summary: &Summary, depth: usize) {
        for star in stars(summary).rev() {
            match module(self.resolvers, file, summary, star) {
                Some(Ok(module)) if !self.seen.insert(module) => {}
                Some(Ok(module)) if depth < MAX_CHAIN && !self.shares(module) => {
                    self.list(module, depth)
                }
                Some(_) => {
                    self.stars.unlisted.push(self.stars.sources.len());
                    self.stars.sources.push(Source::Whole(file, star));
                }
                None => {}
            }
        }
    }

    fn shares(&mut self, module: FileId) -> bool {
        let is_large = |it: &Summary| {
            stars(it).len() > FEW_STARS || it.exported_names().nth(FEW_NAMES).is_some()
        };
        let shares =
            self.may_share > 0 && self.resolvers.index.summary(module).is_some_and(is_large);
        self.may_share -= usize::from(shares);
        shares
    }

    fn list(&mut self, module: FileId, depth: usize) {
        if let Some(summary) = self.resolvers.index.summary(module) {
            let position = self.stars.sources.len();
            self.add(Source::Bound { module, end: position }, summary.exported_names());
            self.behind(module, summary, depth + 1);
            self.stars.sources[position] = Source::Bound { module, end: self.stars.sources.len() };
        }
        self.add(Source::Implied(module), self.resolvers.of(module).implied_members(module));
    }

    fn add<'n>(&mut self, source: Source, names: impl IntoIterator<Item = &'n str>) {
        let Stars { sources, named, .. } = &mut self.stars;
        named.extend(names.into_iter().map(|name| (FxBuildHasher.hash_one(name), sources.len())));
        sources.push(source);
    }
}
