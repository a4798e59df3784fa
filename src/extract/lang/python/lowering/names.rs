//! Which scope each name belongs to.

use oxc_span::Span;
use ruff_python_ast::{
    Expr, Stmt,
    statement_visitor::{StatementVisitor, walk_stmt},
};
use rustc_hash::FxHashMap;

use super::{Front, Intrinsic};
use crate::extract::lang::script::{BindingId, Lowering, Node, NodeId, Origin};

pub(super) enum Scope<'a> {
    Function {
        locals: FxHashMap<&'a str, BindingId>,
        bound: Bound<'a>,
        first_parameter: Option<BindingId>,
        /// The list that collects what it yields.
        yielded: Option<NodeId>,
    },
    Class {
        name: &'a str,
        /// The variable that holds it while its body runs.
        holder: NodeId,
        bound: Bound<'a>,
    },
    Comprehension(FxHashMap<&'a str, BindingId>),
}

/// The names that the statements of one scope bind.
#[derive(Default)]
pub(super) struct Bound<'a> {
    /// Once for each time.
    pub names: Vec<&'a str>,
    imported: Vec<&'a str>,
    /// Declared `global` or `nonlocal`.
    outer: Vec<&'a str>,
    pub yields: bool,
}

impl<'a> Bound<'a> {
    pub fn by(body: &'a [Stmt]) -> Self {
        let mut bound = Self::default();
        bound.visit_body(body);
        bound.names.retain(|name| !bound.outer.contains(name));
        bound
    }

    pub fn target(&mut self, target: &'a Expr) {
        let mut pending = vec![target];
        while let Some(target) = pending.pop() {
            match target {
                Expr::Name(name) => self.names.push(name.id.as_str()),
                Expr::Tuple(items) => pending.extend(&items.elts),
                Expr::List(items) => pending.extend(&items.elts),
                Expr::Starred(rest) => pending.push(&rest.value),
                _ => {}
            }
        }
    }
}

impl<'a> StatementVisitor<'a> for Bound<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let mut import = |aliases: &'a [ruff_python_ast::Alias]| {
            let names = aliases.iter().map(|it| it.asname.as_ref().unwrap_or(&it.name).as_str());
            let names = names.filter_map(|name| name.split('.').next());
            self.names.extend(names.clone());
            self.imported.extend(names);
        };
        match statement {
            Stmt::Import(it) => import(&it.names),
            Stmt::ImportFrom(it) => import(&it.names),
            Stmt::FunctionDef(it) => return self.names.push(it.name.as_str()),
            Stmt::ClassDef(it) => return self.names.push(it.name.as_str()),
            Stmt::Assign(it) => it.targets.iter().for_each(|target| self.target(target)),
            Stmt::AugAssign(it) => self.target(&it.target),
            Stmt::AnnAssign(it) => self.target(&it.target),
            Stmt::For(it) => self.target(&it.target),
            Stmt::With(it) => {
                let targets = it.items.iter().filter_map(|item| item.optional_vars.as_deref());
                targets.for_each(|target| self.target(target));
            }
            Stmt::Global(it) => self.outer.extend(it.names.iter().map(|name| name.as_str())),
            Stmt::Nonlocal(it) => self.outer.extend(it.names.iter().map(|name| name.as_str())),
            Stmt::Expr(it) => {
                self.yields |= it.value.is_yield_expr() || it.value.is_yield_from_expr()
            }
            _ => {}
        }
        walk_stmt(self, statement);
    }
}

impl<'a> Lowering<'a, Front<'a>> {
    pub(super) fn new_local(&mut self, name: &'a str) -> BindingId {
        let binding = self.new_binding(name);
        self.declare(binding, Origin::Given);
        binding
    }

    /// A variable that the source does not have.
    pub(super) fn temporary(&mut self, at: Span) -> NodeId {
        let binding = self.new_local("");
        self.add(at, Node::Local(binding))
    }

    /// The variable that a name means outside any class's body, and whether an import binds it.
    pub(super) fn variable(&mut self, at: Span, name: &'a str) -> (NodeId, bool) {
        let local = self.front.scopes.iter().rev().find_map(|scope| match scope {
            Scope::Function { locals, bound, .. } => {
                Some((*locals.get(name)?, bound.imported.contains(&name)))
            }
            Scope::Comprehension(locals) => Some((*locals.get(name)?, false)),
            Scope::Class { .. } => None,
        });
        let node = local.map_or_else(|| Node::Global(self.name(name)), |it| Node::Local(it.0));
        (self.add(at, node), local.is_some_and(|it| it.1))
    }

    /// The class whose body binds a name that is used here.
    pub(super) fn class_binding(&self, name: &str) -> Option<NodeId> {
        let hides =
            |scope: &&Scope| !matches!(scope, Scope::Comprehension(it) if !it.contains_key(name));
        match self.front.scopes.iter().rfind(hides)? {
            Scope::Class { holder, bound, .. } if bound.names.contains(&name) => Some(*holder),
            _ => None,
        }
    }

    pub(super) fn load(&mut self, at: Span, name: &'a str) -> NodeId {
        let outer = match self.variable(at, name) {
            (variable, true) => self.intrinsic(at, Intrinsic::Imported, &[variable]),
            (variable, false) => variable,
        };
        let Some(class) = self.class_binding(name) else { return outer };
        let member = [class, self.string(at, name)];
        let [has, get] =
            [Intrinsic::ClassHas, Intrinsic::ClassGet].map(|it| self.intrinsic(at, it, &member));
        self.when(at, has, get, outer)
    }

    pub(super) fn store(&mut self, at: Span, name: &'a str, value: NodeId) -> NodeId {
        if let Some(class) = self.class_binding(name) {
            let name = self.string(at, name);
            return self.intrinsic(at, Intrinsic::SetAttribute, &[class, name, value]);
        }
        let target = self.variable(at, name).0;
        self.set(at, target, value)
    }

    /// `name := …` binds in the function around it.
    pub(super) fn bind_in_function(&mut self, name: &'a str) {
        let binding = self.new_local(name);
        let scope = self.front.scopes.iter_mut().rfind(|it| !matches!(it, Scope::Comprehension(_)));
        if let Some(Scope::Function { locals, .. }) = scope {
            locals.entry(name).or_insert(binding);
        }
    }
}
