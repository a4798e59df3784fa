//! A bounded interpreter of PHP, in which any value may be unknown. It never runs real code.

mod args;
mod array;
mod assign;
mod branches;
mod budget;
mod builtins;
mod calls;
mod class;
mod classes;
mod compare;
mod exceptions;
mod expressions;
mod files;
mod functions;
mod heap;
mod helper_files;
mod literals;
mod loops;
mod members;
mod number;
mod operators;
mod parameters;
mod references;
mod signatures;
mod statements;
mod truth;
mod unseen;
mod value;

use std::{collections::BTreeSet, rc::Rc};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, StrExt};

pub use self::{
    args::Args,
    array::{Array, Key},
    branches::{ScopeId, Scopes},
    builtins::fits_wildcards,
    class::Class,
    files::{Context, absolute, relative},
    functions::{Closure, Function},
    heap::{Kind, Object, Slots},
    truth::Truth,
    value::{ANONYMOUS, Origin, Value, is_unknown},
};
use self::{
    array::MAX_ARRAY_ELEMENTS,
    budget::{BYTES_PER_ELEMENT, COPIED_PER_STEP, READ_PER_STEP},
    classes::Classes,
    files::Files,
    functions::Frame,
    heap::Journal,
    helper_files::HelperFiles,
    references::{Link, Links, Location},
    statements::Flow,
    value::MAX_STRING_BYTES,
};
use super::{application::Application, router::Router};
use crate::{
    extract::{
        lang::Nesting,
        workspace::{FileId, Workspace},
    },
    facts::Diagnostic,
};

/// The rest of a longer note is cut off.
const MAX_NOTE_BYTES: usize = 1_000;

/// A line of the scanned tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceLine {
    pub file: FileId,
    pub line: u32,
}

pub struct Interpreter<'a> {
    pub workspace: &'a Workspace,
    pub app: Application<'a>,
    pub router: Router<'a>,
    pub diagnostics: BTreeSet<Diagnostic>,
    /// The last line of the scanned tree that was reached; the prelude has none of its own.
    pub place: SourceLine,
    pub scope: ScopeId,
    pub scopes: Scopes,
    pub files: Files<'a>,
    pub classes: Classes<'a>,
    arena: &'a Bump,
    functions: FxHashMap<SmolStr, Function<'a>>,
    constants: FxHashMap<SmolStr, Value<'a>>,
    /// Indexed when a name is first missed.
    helper_files: Option<HelperFiles>,
    frame: Frame<'a>,
    /// The functions of the app that are running, each with the scope that it began in.
    stack: Vec<(usize, ScopeId)>,
    /// The arguments that the last call changed by reference.
    changed_arguments: Vec<(usize, Value<'a>)>,
    journal: Journal<'a>,
    serial: u32,
    /// Slots up to this serial are older than the running branch.
    branch_serial: u32,
    /// Emptied at the end, as reference counts do not free cycles.
    cyclic_slots: Vec<Slots<'a>>,
    steps: usize,
    step_limit: usize,
    depth: Nesting<{ budget::MAX_DEPTH }>,
}

impl<'a> Interpreter<'a> {
    pub fn new(
        workspace: &'a Workspace,
        arena: &'a Bump,
        app: Application<'a>,
        start: FileId,
    ) -> Self {
        let mut interpreter = Self {
            workspace,
            app,
            router: Router::default(),
            diagnostics: BTreeSet::new(),
            place: SourceLine { file: start, line: 1 },
            scope: ScopeId::ALWAYS,
            scopes: Scopes::default(),
            files: Files::default(),
            classes: Classes::default(),
            arena,
            functions: FxHashMap::default(),
            constants: FxHashMap::default(),
            helper_files: None,
            frame: Frame::new(Rc::new(Context::empty()), Slots::new(1)),
            stack: Vec::new(),
            changed_arguments: Vec::new(),
            journal: Journal::default(),
            serial: 1,
            branch_serial: 0,
            cyclic_slots: Vec::new(),
            steps: 0,
            step_limit: budget::MAX_STEPS,
            depth: Nesting::default(),
        };
        interpreter.load_prelude();
        interpreter
    }

    pub fn note(&mut self, message: impl Into<String>) {
        self.note_at(self.place, message);
    }

    pub fn note_at(&mut self, place: SourceLine, message: impl Into<String>) {
        let (file, mut message) = (self.workspace.path(place.file).clone(), message.into());
        message.truncate(message.floor_char_boundary(MAX_NOTE_BYTES));
        message.shrink_to_fit();
        self.diagnostics.insert(Diagnostic::unknown(file, place.line, message));
    }

    /// Notes that the running code has come to an offset of its file.
    fn reach(&mut self, offset: u32) {
        if let Some(place) = self.frame.context.file.place(offset) {
            self.place = place;
        }
    }
}

/// Names of classes and functions compare without case or leading backslash.
pub fn fold(name: &str) -> SmolStr {
    name.trim_start_matches('\\').to_ascii_lowercase_smolstr()
}
