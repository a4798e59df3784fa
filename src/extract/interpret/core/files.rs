//! What has been worked out about each file, and how it is freed.
//!
//! A scope and the closures in its variables hold one another, so scopes are emptied by hand.

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    AutoImport, Dialect, Domain, Evaluator, Value, linking::Exports, scopes::Scope, state::Writes,
};
use crate::extract::{
    lang::script::{FunctionId, Name, NodeId},
    workspace::FileId,
};

pub(super) type FileState<D> = State<<<D as Domain>::Dialect as Dialect<D>>::File>;

#[derive(Default)]
pub(super) struct State<F> {
    /// The scope of each function as it is seen out of context.
    pub open_scopes: FxHashMap<FunctionId, Rc<Scope>>,
    /// The scopes that lasting closures hold.
    pub captured: Vec<Weak<Scope>>,
    /// The results of [`Evaluator::evaluate`], and the objects and classes that open scopes made.
    pub values: FxHashMap<NodeId, Value>,
    /// By class, an instance that is built from unknown arguments.
    pub instances: FxHashMap<NodeId, Value>,
    /// How many of its functions have run out of steps.
    pub exhausted: u32,
    /// Whether nothing uses each of the functions that this was asked of.
    pub unused: FxHashMap<FunctionId, bool>,
    pub writes: Option<Rc<Writes>>,
    parents: Option<Box<[NodeId]>>,
    pub specifiers: FxHashMap<Name, Value>,
    pub auto_imports: FxHashMap<SmolStr, Option<AutoImport>>,
    of_dialect: F,
    /// The exports that it has through `export *`.
    pub starred: Option<Exports>,
}

impl<D: Domain> Evaluator<'_, D> {
    pub(super) fn file(&mut self, file: FileId) -> &mut FileState<D> {
        self.files.entry(file).or_default()
    }

    /// What the dialect keeps for a file.
    pub fn dialect_file(&mut self, file: FileId) -> &mut <D::Dialect as Dialect<D>>::File {
        &mut self.file(file).of_dialect
    }

    /// The node that holds a node.
    pub fn parent(&mut self, file: FileId, node: NodeId) -> Option<NodeId> {
        let script = self.scripts.get(file)?;
        let parents = self.file(file).parents.get_or_insert_with(|| script.parents());
        Some(parents[node.index()]).filter(|parent| parent.is_some() && node.is_some())
    }

    /// Whether anything has been worked out about a file.
    pub fn has_met(&self, file: FileId) -> bool {
        self.files.contains_key(&file)
    }

    /// Frees what the runs of a file's functions that were not lasting have left behind.
    pub fn release(&mut self, file: FileId) {
        let open_scopes = &mut self.file(file).open_scopes;
        open_scopes.retain(|&function, _| function == FunctionId::MODULE);
        open_scopes.shrink_to_fit();
        let passing = std::mem::take(&mut self.captured_in_passing);
        passing.iter().filter_map(Weak::upgrade).for_each(|scope| scope.clear());
        for scope in passing.iter().filter_map(Weak::upgrade) {
            self.file(scope.file).captured.push(Rc::downgrade(&scope));
        }
    }

    /// Frees all that is known of a file. It runs again if it is needed again.
    pub fn forget(&mut self, file: FileId) {
        empty(self.files.remove(&file).iter().flat_map(|state| &state.captured));
    }
}

impl<D: Domain> Drop for Evaluator<'_, D> {
    fn drop(&mut self) {
        empty(
            self.files.values().flat_map(|state| &state.captured).chain(&self.captured_in_passing),
        );
    }
}

fn empty<'s>(scopes: impl Iterator<Item = &'s Weak<Scope>>) {
    // All are held until all are empty, so that no long chain is freed by recursion.
    let scopes: Vec<Rc<Scope>> = scopes.filter_map(Weak::upgrade).collect();
    for scope in &scopes {
        scope.clear();
        scope.this.take();
    }
}
