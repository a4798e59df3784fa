//! Python's scopes, and what each binds its names to.

use rustc_hash::FxHashMap;

use crate::extract::lang::summary::PathId;

/// The default is the module's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ScopeId(u32);

pub(super) struct Scopes<'a> {
    scopes: Vec<Scope>,
    /// `None` is a name that is bound to something unknown.
    bindings: FxHashMap<(u32, &'a str), Option<PathId>>,
}

struct Scope {
    parent: Option<ScopeId>,
    kind: ScopeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Module,
    Class,
    /// Also a lambda or a comprehension.
    Function,
}

impl<'a> Scopes<'a> {
    pub fn new() -> Self {
        let module = Scope { parent: None, kind: ScopeKind::Module };
        Self { scopes: vec![module], bindings: FxHashMap::default() }
    }

    pub fn open(&mut self, inside: ScopeId, kind: ScopeKind) -> ScopeId {
        // The names of a class body are not seen from the scopes in it.
        let parent = match &self.scopes[inside.0 as usize] {
            Scope { parent, kind: ScopeKind::Class } => *parent,
            _ => Some(inside),
        };
        self.scopes.push(Scope { parent, kind });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope.0 as usize].kind
    }

    pub fn bind(&mut self, scope: ScopeId, name: &'a str, path: Option<PathId>) {
        self.bindings.insert((scope.0, name), path);
    }

    pub fn own(&self, scope: ScopeId, name: &str) -> Option<PathId> {
        *self.bindings.get(&(scope.0, name))?
    }

    /// `None` when no scope binds the name.
    pub fn find(&self, scope: ScopeId, name: &str) -> Option<Option<PathId>> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0 as usize].parent)
            .find_map(|scope| self.bindings.get(&(scope.0, name)).copied())
    }

    pub fn module_bindings(&self) -> impl Iterator<Item = (&'a str, PathId)> {
        let own = self.bindings.iter().filter(|((scope, _), _)| *scope == 0);
        own.filter_map(|(&(_, name), &path)| Some((name, path?)))
    }
}
