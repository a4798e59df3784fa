//! What a computation asked of the listing. Its result holds while the answers stay the same.

use std::{collections::BTreeSet, mem, sync::Mutex};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FileId, Language, Relisting};

#[derive(Clone, Copy)]
pub enum Question<'q> {
    /// Is there a file of this name in this folder? Its extensions do not count, as a module is
    /// sought under many.
    File(&'q str, &'q str),
    /// Is there any file below this folder?
    Folder(&'q str),
    /// Which files are below this folder?
    Under(&'q str),
    /// Which files have this name?
    Named(&'q str),
    /// Which files have this name, less their last extension?
    Stem(&'q str),
    /// Which files are in this language?
    Language(Language),
    /// Which files have this text in their path?
    Holding(&'q str),
}

impl Question<'_> {
    /// Two questions with one digest only cause needless work.
    pub(super) fn digest(self) -> u32 {
        let hash = |text: &str, seed| xxh3_64_with_seed(text.as_bytes(), seed);
        (match self {
            Self::File(folder, name) => {
                hash(name.split_once(['.']).map_or(name, |it| it.0), hash(folder, 0))
            }
            Self::Folder(folder) => hash(folder, 1),
            Self::Under(folder) => hash(folder, 2),
            Self::Named(name) => hash(name, 3),
            Self::Stem(stem) => hash(stem, 4),
            Self::Language(language) => hash(language.into(), 5),
            Self::Holding(text) => hash(text, 6),
        }) as u32
    }
}

/// The digest of a question, and the file on whose behalf it was asked.
type Entry = (u32, Option<FileId>);

#[derive(Default)]
pub(super) struct QuestionLog {
    /// Split by digest, so that threads seldom wait.
    entries: [Mutex<FxHashSet<Entry>>; 32],
    texts: Mutex<BTreeSet<SmolStr>>,
}

impl QuestionLog {
    pub fn note(&self, question: Question, asker: Option<FileId>) {
        if let Question::Holding(text) = question {
            self.texts.lock().expect("no holder panics").insert(text.into());
        }
        let digest = question.digest();
        let entries = &self.entries[digest as usize % self.entries.len()];
        entries.lock().expect("no holder panics").insert((digest, asker));
    }

    pub fn take(&self) -> Asked {
        let parts = self.entries.iter().map(|it| it.lock().expect("no holder panics"));
        let mut entries: Vec<_> = parts.flat_map(|mut it| mem::take(&mut *it)).collect();
        entries.sort_unstable();
        Asked { entries, texts: mem::take(&mut self.texts.lock().expect("no holder panics")) }
    }
}

/// Questions, as they are kept beside a result.
#[derive(Default, Serialize, Deserialize)]
pub struct Asked {
    /// In order.
    entries: Vec<Entry>,
    /// That of each [`Question::Holding`], since a path cannot tell which of those it answers.
    texts: BTreeSet<SmolStr>,
}

impl Asked {
    pub fn add(&mut self, more: Self) {
        self.entries.extend(more.entries);
        // This sort merges the two runs in one pass.
        self.entries.sort();
        self.entries.dedup();
        self.texts.extend(more.texts);
    }

    /// The same questions, for a result that stands or falls as a whole.
    pub fn without_askers(mut self) -> Self {
        self.entries.iter_mut().for_each(|(_, asker)| *asker = None);
        self.entries.dedup();
        self
    }

    /// Moves on to a new listing. Returns the files on whose behalf something was asked that has
    /// another answer now, or `None` if the whole result depends on such an answer.
    pub fn relist(&mut self, relisting: &Relisting) -> Option<Vec<FileId>> {
        self.entries.retain_mut(|(_, asker)| {
            asker.is_none() || {
                *asker = asker.and_then(|it| relisting.kept(it));
                asker.is_some()
            }
        });
        let is_held = |text: &&SmolStr| relisting.paths().any(|path| path.contains(text.as_str()));
        let held = self.texts.iter().filter(is_held).map(|it| Question::Holding(it).digest());
        let asking = |digest| {
            let from = &self.entries[self.entries.partition_point(|it| it.0 < digest)..];
            from.iter().take_while(move |it| it.0 == digest).map(|it| it.1)
        };
        relisting.changed_answers.iter().copied().chain(held).flat_map(asking).collect()
    }
}
