//! Python's scopes, and what each binds its names to.

use rustc_hash::FxHashMap;

use crate::extract::lang::summary::PathId;

/// The default is the module's.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ScopeId(u32);

pub(super) struct Scopes<'a> {
    scopes: Vec<Scope>,
    /// A dotted name such as `self.title` is bound while a test narrows it.
    bindings: FxHashMap<Key<'a>, Binding>,
    /// What each binding replaced, while a branch is open.
    trail: Vec<(Key<'a>, Option<Binding>)>,
    open_branches: u32,
}

type Key<'a> = (u32, &'a str);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Binding {
    /// `None` is something unknown.
    pub path: Option<PathId>,
    /// A value of the type that the name is annotated with.
    pub declared: Option<PathId>,
    /// The import or declaration that it is the name of. A plain local is that of none.
    pub named: Option<PathId>,
    /// Only a test has changed it.
    pub is_narrowed: bool,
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
        Self {
            scopes: vec![module],
            bindings: FxHashMap::default(),
            trail: Vec::new(),
            open_branches: 0,
        }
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
        self.set(scope, name, Binding { path, ..Binding::default() });
    }

    pub fn set(&mut self, scope: ScopeId, name: &'a str, binding: Binding) {
        let key = (scope.0, name);
        let earlier = self.bindings.insert(key, binding);
        if self.open_branches > 0 {
            self.trail.push((key, earlier));
        }
    }

    pub fn own(&self, scope: ScopeId, name: &str) -> Option<Binding> {
        self.bindings.get(&(scope.0, name)).copied()
    }

    pub fn find(&self, scope: ScopeId, name: &str) -> Option<Binding> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0 as usize].parent)
            .find_map(|scope| self.own(scope, name))
    }

    /// Gives the mark for [`Self::close_branch`].
    pub fn open_branch(&mut self) -> usize {
        self.open_branches += 1;
        self.trail.len()
    }

    /// Undoes the bindings made in `scope` since a mark, and gives the last for each name.
    pub fn close_branch(&mut self, scope: ScopeId, mark: usize) -> FxHashMap<&'a str, Binding> {
        self.open_branches -= 1;
        let mut made = FxHashMap::default();
        for (key, earlier) in self.trail.drain(mark..).rev().filter(|(key, _)| key.0 == scope.0) {
            let later = match earlier {
                Some(earlier) => self.bindings.insert(key, earlier),
                None => self.bindings.remove(&key),
            };
            made.entry(key.1).or_insert(later.unwrap_or_default());
        }
        made
    }

    pub fn module_bindings(&self) -> impl Iterator<Item = (&'a str, PathId)> {
        let own = self.bindings.iter().filter(|((scope, _), _)| *scope == 0);
        own.filter_map(|(&(_, name), binding)| Some((name, binding.named.or(binding.path)?)))
    }
}
