//! Python's assignments, which bind locals and declare variables and fields.

use std::ops::RangeInclusive;

use ruff_python_ast::{Expr, ExprName, StmtAnnAssign, StmtAssign, StmtTypeAlias};
use ruff_text_size::Ranged;

use super::{
    Context, Front,
    annotations::is_type_expression,
    expressions::last_name,
    scopes::{Binding, ScopeKind},
};
use crate::extract::lang::summary::{DeclarationId, EdgeType, Path, PathId, SymbolKind};

impl<'a> Front<'a> {
    pub(super) fn assignment(&mut self, assign: &'a StmtAssign) {
        let mut place = self.place;
        if let [Expr::Name(name)] = &assign.targets[..]
            && self.declares(name)
        {
            if assign.value.is_lambda_expr() && self.declared_here(&name.id).is_none() {
                return self.named_lambda(name, assign);
            }
            place.holder = self.holder(name, assign);
        }
        let value = self.at(place, |this| match &assign.targets[..] {
            [Expr::Name(name)] if let Some(bound) = this.type_variable(name, &assign.value) => {
                bound
            }
            _ if this.place.scope == <_>::default() && is_type_expression(&assign.value) => {
                this.annotation(&assign.value, EdgeType::Reference)
            }
            _ => this.expression(&assign.value),
        });
        for target in &assign.targets {
            // `None` marks a value to come, or an optional import that failed.
            let bound =
                target.as_name_expr().and_then(|it| self.scopes.own(self.place.scope, &it.id));
            if !(bound.is_some_and(|it| it.path.is_some()) && assign.value.is_none_literal_expr()) {
                self.assign(target, value, assign.end().into());
            }
        }
    }

    /// `double = lambda x: …` is a function of that name.
    fn named_lambda(&mut self, name: &'a ExprName, assign: &'a StmtAssign) {
        let kind = match self.scopes.kind(self.place.scope) {
            ScopeKind::Class => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let id = self.declare(&name.id, kind, self.lines(name, assign.end().into()));
        let lambda =
            self.at(Context { owner: Some(id), ..self.place }, |it| it.expression(&assign.value));
        let result = lambda.map(|lambda| self.out.call(lambda));
        self.out.set_value(id, result);
    }

    pub(super) fn annotated_assignment(&mut self, assign: &'a StmtAnnAssign) {
        let name = assign.target.as_name_expr();
        let holder = name.filter(|name| self.declares(name)).and_then(|it| self.holder(it, assign));
        let (declared, value) = self.at(Context { holder, ..self.place }, |this| {
            let value = assign.value.as_deref();
            match last_name(&assign.annotation) {
                Some("TypeAlias") => {
                    (value.and_then(|it| this.annotation(it, EdgeType::Reference)), None)
                }
                written => {
                    let is_telling = !matches!(written, Some("Final" | "Any"));
                    let declared = is_telling
                        .then(|| this.annotation(&assign.annotation, EdgeType::Reference));
                    (declared.flatten(), value.and_then(|value| this.expression(value)))
                }
            }
        });
        match name.filter(|name| !self.declares(name)) {
            Some(local) => {
                // An object that is made here is more exact than its annotation; a literal is less.
                let made =
                    value.filter(|_| assign.value.as_ref().is_some_and(|it| it.is_call_expr()));
                let path = self.out.either(made, declared).or(value);
                self.scopes.set(
                    self.place.scope,
                    &local.id,
                    Binding { path, declared, ..Binding::default() },
                );
            }
            None => self.assign(&assign.target, declared.or(value), assign.end().into()),
        }
    }

    pub(super) fn type_alias(&mut self, alias: &'a StmtTypeAlias) {
        let Expr::Name(name) = &*alias.name else { return };
        let id = self.declare(&name.id, SymbolKind::Type, self.lines(name, alias.end().into()));
        let place = Context { owner: Some(id), ..self.place };
        let value = self.at(place, |this| {
            this.written_type_parameters(id, alias.type_params.as_deref());
            this.annotation(&alias.value, EdgeType::Reference)
        });
        self.out.set_value(id, value);
    }

    /// The variable that is about to get a value, unless that may need what its name stood for.
    fn holder(&mut self, name: &'a ExprName, value: &impl Ranged) -> Option<DeclarationId> {
        let is_bound =
            self.scopes.find(self.place.scope, &name.id).is_some() || self.has_star_import;
        if !is_bound {
            self.assign_variable(name, None, value.end().into());
        }
        self.declared_here(&name.id)
    }

    fn declares(&self, name: &ExprName) -> bool {
        self.scopes.kind(self.place.scope) != ScopeKind::Function && name.id != "__all__"
    }

    /// Outside functions, and on `self`, an assignment declares a symbol, which reaches to `end`.
    fn assign(&mut self, target: &'a Expr, value: Option<PathId>, end: u32) {
        match target {
            Expr::Name(name) if self.declares(name) => self.assign_variable(name, value, end),
            Expr::Attribute(field) if let Some(dotted) = self.dotted(target) => {
                let owner = self.expression(&field.value);
                if self.scopes.own(self.place.scope, dotted).is_some() {
                    self.scopes.bind(self.place.scope, dotted, None);
                }
                let is_own = owner.is_some() && owner == self.this();
                if !(is_own && self.declares_field(&field.attr, value, self.line(field))) {
                    let member = self.out.member_of_any(owner, &field.attr);
                    self.refer(EdgeType::Reference, member, self.line(&field.attr));
                }
            }
            _ => self.unpack(target, value, &|this, target, value| match target {
                Expr::Name(name) if !this.declares(name) => this.bind(&name.id, value),
                Expr::Name(_) => this.assign(target, value, end),
                _ if this.dotted(target).is_some() => this.assign(target, value, end),
                _ => drop(this.expression(target)),
            }),
        }
    }

    fn assign_variable(&mut self, name: &'a ExprName, value: Option<PathId>, end: u32) {
        let kind = match self.scopes.kind(self.place.scope) {
            ScopeKind::Class => SymbolKind::Field,
            _ if name.id.chars().any(char::is_lowercase) => SymbolKind::Variable,
            _ => SymbolKind::Constant,
        };
        let earlier = self.declared_here(&name.id);
        let id = earlier.unwrap_or_else(|| self.declare(&name.id, kind, self.lines(name, end)));
        if self.out.declaration(id).kind.holds_value() {
            self.out.set_value(id, value);
            if self.out.declaration(id).value != value || self.latest_values.contains_key(&id) {
                self.latest_values.insert(id, value);
            }
        }
    }

    /// Returns whether this is the first that the class says of it.
    fn declares_field(&mut self, name: &'a str, value: Option<PathId>, line: u32) -> bool {
        let Some((class, scope)) = self.place.class else { return false };
        let (id, is_new) = self.at(Context { scope, owner: Some(class), ..self.place }, |this| {
            let id = this.declared_here(name);
            (id.unwrap_or_else(|| this.declare(name, SymbolKind::Field, line..=line)), id.is_none())
        });
        if self.out.declaration(id).kind == SymbolKind::Field && value.is_some() {
            let parent = self.out.path(Path::Super(class));
            let inherited = self.out.member(parent, name);
            let value = self.out.either(value, is_new.then_some(inherited));
            self.out.set_value(id, value);
        }
        is_new
    }

    pub(super) fn bind_target(&mut self, target: &'a Expr, value: Option<PathId>) {
        self.unpack(target, value, &|this, target, value| match target {
            Expr::Name(name) => this.bind(&name.id, value),
            _ => drop(this.expression(target)),
        });
    }

    /// Gives each single target in a pattern its part of a value.
    fn unpack(
        &mut self,
        target: &'a Expr,
        value: Option<PathId>,
        give: &impl Fn(&mut Self, &'a Expr, Option<PathId>),
    ) {
        let targets = match target {
            Expr::Tuple(tuple) => &tuple.elts,
            Expr::List(list) => &list.elts,
            Expr::Starred(rest) => return self.unpack(&rest.value, None, give),
            _ => return give(self, target, value),
        };
        let mut value = value;
        for (position, target) in targets.iter().enumerate() {
            // After a starred name, the positions count from the end.
            if target.is_starred_expr() {
                value = Some(self.out.unknown());
            }
            let item = value.map(|value| self.out.item(value, position));
            self.nested(target, |this| {
                this.unpack(target, item, give);
                None
            });
        }
    }

    fn bind(&mut self, name: &'a str, value: Option<PathId>) {
        let earlier = self.scopes.own(self.place.scope, name).unwrap_or_default();
        let value = self.out.either(earlier.path.filter(|_| self.place.is_fallback), value);
        let (path, declared) = (self.out.either(value, earlier.declared), earlier.declared);
        self.scopes.set(self.place.scope, name, Binding { path, declared, ..Binding::default() });
    }

    /// Binds the name of an import or a declaration.
    pub(super) fn bind_name(&mut self, name: &'a str, path: PathId) {
        let tried = self.scopes.own(self.place.scope, name).filter(|_| self.place.is_fallback);
        let path = self.out.either(tried.and_then(|it| it.path), Some(path));
        self.scopes.set(
            self.place.scope,
            name,
            Binding { path, named: path, ..Binding::default() },
        );
    }

    pub(super) fn declare(
        &mut self,
        name: &'a str,
        kind: SymbolKind,
        lines: RangeInclusive<u32>,
    ) -> DeclarationId {
        let id = self.out.declare(name, kind, lines, self.place.owner);
        let path = self.out.declared(id);
        self.bind_name(name, path);
        id
    }

    pub(super) fn declared_here(&self, name: &str) -> Option<DeclarationId> {
        match self.out.path_at(self.scopes.own(self.place.scope, name)?.named?) {
            Path::Declared(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn lines(&self, name: &impl Ranged, end: u32) -> RangeInclusive<u32> {
        self.line(name)..=self.source.line(end)
    }
}
