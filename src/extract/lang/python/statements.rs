//! Python's statements: imports, declarations and bindings.

use std::ops::RangeInclusive;

use ruff_python_ast::{
    Decorator, ExceptHandler, Expr, Identifier, Stmt, StmtClassDef, StmtFunctionDef, StmtIf,
    StmtImport, StmtImportFrom, StmtTry, visitor,
};
use ruff_text_size::{Ranged, TextSize};

use super::{Front, Place, expressions::last_name, scopes::ScopeKind};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, MAX_NESTING, ObjectId, Path, PathId, SymbolKind,
};

impl<'a> Front<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        self.nested(statement, |this| {
            this.walk_statement(statement);
            None
        });
    }

    fn walk_statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::If(branches) => self.branches(branches),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::Assign(assign) => {
                let value = self.expression(&assign.value);
                for target in &assign.targets {
                    // `None` marks a value to come, or an optional import that failed.
                    let is_known = |name| self.scopes.own(self.place.scope, name).is_some();
                    let is_known = target.as_name_expr().is_some_and(|it| is_known(&it.id));
                    if !(is_known && assign.value.is_none_literal_expr()) {
                        self.assign(target, value);
                    }
                }
            }
            Stmt::AnnAssign(assign) => {
                let value = assign.value.as_ref().and_then(|value| self.expression(value));
                let declared = match last_name(&assign.annotation) {
                    Some("TypeAlias" | "Final" | "Any") => None,
                    _ => self.annotation(&assign.annotation, None),
                };
                self.assign(&assign.target, declared.or(value));
            }
            Stmt::TypeAlias(alias) => {
                if let Expr::Name(name) = &*alias.name {
                    let id =
                        self.declare(&name.id, SymbolKind::Type, self.lines(name.start(), alias));
                    let value = self.annotation(&alias.value, None);
                    self.out.set_value(id, value);
                }
            }
            Stmt::For(each) => {
                self.iterate(&each.target, &each.iter);
                self.block(&each.body);
                self.block(&each.orelse);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let manager = self.expression(&item.context_expr);
                    let Some(target) = &item.optional_vars else { continue };
                    let enter = if with.is_async { "__aenter__" } else { "__enter__" };
                    let enter = manager.map(|manager| self.out.member(manager, enter));
                    let entered = enter.map(|enter| self.out.call(enter));
                    let value = self.out.either(entered, manager);
                    self.bind_target(target, value);
                }
                self.block(&with.body);
            }
            Stmt::Return(statement) => {
                let value = statement.value.as_ref().and_then(|value| self.expression(value));
                let is_this = value.is_some() && value == self.this();
                let value = if is_this { Some(self.out.path(Path::Receiver)) } else { value };
                if let Some(function) = self.place.owner {
                    self.out.set_value(function, value);
                }
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn import(&mut self, import: &'a StmtImport) {
        for alias in &import.names {
            let Some(dotted) = self.module_name(&alias.name) else { continue };
            self.add_import(dotted, None, self.line(alias));
            if let Some(name) = &alias.asname {
                let module = self.out.module(dotted);
                self.bind(name, Some(module));
                continue;
            }
            let mut names = dotted.split('.');
            let top = names.next().unwrap_or(dotted);
            let (mut parent, mut end) = (self.out.module(top), top.len());
            self.bind(top, Some(parent));
            for name in names {
                end += name.len() + 1;
                let module = self.out.module(&dotted[..end]);
                self.submodules.insert((parent, name), module);
                parent = module;
            }
        }
    }

    fn import_from(&mut self, import: &'a StmtImportFrom) {
        let Some(dotted) = import.module.as_ref().map_or(Some(""), |it| self.module_name(it))
        else {
            return;
        };
        let specifier = ".".repeat(import.level as usize) + dotted;
        if specifier.is_empty() {
            return;
        }
        let (module, line) = (self.out.module(&specifier), self.line(import));
        for alias in &import.names {
            if &alias.name == "*" {
                self.add_import(&specifier, None, line);
                self.out.spread(ObjectId::EXPORTS, module);
                self.has_star_import = true;
            } else {
                self.add_import(&specifier, Some(&alias.name), line);
                let member = self.out.member(module, &alias.name);
                self.bind(alias.asname.as_ref().unwrap_or(&alias.name), Some(member));
            }
        }
    }

    /// `None` for a name of so many parts that it counts as too deeply nested.
    fn module_name(&mut self, name: &'a Identifier) -> Option<&'a str> {
        if name.split('.').count() > MAX_NESTING as usize {
            self.too_deep_at.get_or_insert(name.start().into());
            return None;
        }
        Some(name)
    }

    pub(super) fn add_import(&mut self, specifier: &str, member: Option<&str>, line: u32) {
        let member = member.map(|member| self.out.name(member));
        let import = self.out.import(specifier, EdgeType::Import, line);
        (import.member, import.type_only) = (member, self.place.type_only);
    }

    fn branches(&mut self, branches: &'a StmtIf) {
        let rest = branches.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
        let is_checking = |test: &Expr| last_name(test) == Some("TYPE_CHECKING");
        let mut place = self.place;
        for (test, body) in [(Some(&*branches.test), &branches.body[..])].into_iter().chain(rest) {
            let type_only = place.type_only || test.is_some_and(is_checking);
            if let Some(test) = test {
                self.expression(test);
                let negated = test.as_unary_op_expr().filter(|unary| unary.op.is_not());
                place.type_only |= negated.is_some_and(|unary| is_checking(&unary.operand));
            }
            self.at(Place { type_only, ..place }, |this| this.block(body));
        }
    }

    fn attempt(&mut self, attempt: &'a StmtTry) {
        self.block(&attempt.body);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let class = handler.type_.as_ref().and_then(|class| self.expression(class));
            if let Some(name) = &handler.name {
                let error = class.map(|class| self.out.instance(class));
                self.scopes.bind(self.place.scope, name, error);
            }
            self.at(Place { is_fallback: true, ..self.place }, |this| this.block(&handler.body));
        }
        self.block(&attempt.orelse);
        self.block(&attempt.finalbody);
    }

    fn function(&mut self, function: &'a StmtFunctionDef) {
        let is_property = |decorator: &Decorator| {
            last_name(&decorator.expression).is_some_and(|name| name.ends_with("property"))
        };
        let kind = match self.scopes.kind(self.place.scope) {
            ScopeKind::Class if function.decorator_list.iter().any(is_property) => {
                SymbolKind::Property
            }
            ScopeKind::Class => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let lines = self.lines(function.name.start(), function);
        // Overloads and setters are one symbol with the first definition.
        let id = match self.declared_here(&function.name) {
            Some(id) if [kind, SymbolKind::Property].contains(&self.out.declaration(id).kind) => id,
            _ => self.declare(&function.name, kind, lines),
        };
        let place = Place { owner: Some(id), is_fallback: false, ..self.place };
        self.at(place, |this| this.decorate(id, &function.decorator_list, &function.body));
        self.bodies.push_back((function, place));
    }

    pub(super) fn function_body(&mut self, function: &'a StmtFunctionDef, place: Place) {
        self.place = place;
        let scope = self.scopes.open(place.scope, ScopeKind::Function);
        let mut receiver = self.receiver(function);
        for parameter in &function.parameters {
            if let Some(default) = parameter.default() {
                self.expression(default);
            }
            let annotation = parameter.annotation().filter(|_| self.reads_expressions);
            let declared = annotation.and_then(|it| self.annotation(it, Some(EdgeType::ParamType)));
            let value = match parameter.is_variadic() {
                true => declared.map(|each| self.out.path(Path::List(each))),
                false => receiver.take().or(declared),
            };
            self.scopes.bind(scope, parameter.name(), value);
        }
        if let (Some(returns), Some(id)) = (&function.returns, place.owner) {
            let value = self.annotation(returns, Some(EdgeType::ReturnType));
            self.out.set_value(id, value);
        }
        self.place.scope = scope;
        self.block(&function.body);
    }

    /// What the first parameter of a function defined here is.
    fn receiver(&mut self, function: &StmtFunctionDef) -> Option<PathId> {
        let (class, _) = self.place.class.filter(|&(_, members)| members == self.place.scope)?;
        let has =
            |name| function.decorator_list.iter().any(|it| last_name(&it.expression) == Some(name));
        if has("staticmethod") {
            None
        } else if has("classmethod") || matches!(&*function.name, "__new__" | "__init_subclass__") {
            Some(self.out.declared(class))
        } else {
            self.this()
        }
    }

    fn this(&mut self) -> Option<PathId> {
        self.place.class.map(|(class, _)| self.out.this(class))
    }

    fn class(&mut self, class: &'a StmtClassDef) {
        let arguments = class.arguments.as_deref();
        // Bases come first, as in `class Form(Form)`.
        let bases: Vec<_> = (arguments.iter().flat_map(|arguments| &arguments.args))
            .map(|base| base.as_subscript_expr().map_or(base, |generic| &generic.value))
            .map(|base| (base, self.type_name(base)))
            .collect();
        let id =
            self.declare(&class.name, SymbolKind::Class, self.lines(class.name.start(), class));
        let place = Place { owner: Some(id), is_fallback: false, ..self.place };
        self.at(place, |this| {
            this.decorate(id, &class.decorator_list, &class.body);
            for (base, path) in bases {
                if let Some(path) = path.or_else(|| this.expression(base)) {
                    let name = this.spell(path).unwrap_or_default();
                    this.out.base(id, Inheritance::Extends, path, &name, this.line(base));
                }
            }
            for keyword in arguments.iter().flat_map(|arguments| &arguments.keywords) {
                this.expression(&keyword.value);
            }
            let scope = this.scopes.open(place.scope, ScopeKind::Class);
            this.place = Place { scope, class: Some((id, scope)), ..place };
            this.block(&class.body);
        });
    }

    fn decorate(&mut self, id: DeclarationId, decorators: &'a [Decorator], body: &[Stmt]) {
        for Decorator { expression, .. } in decorators {
            let callee = expression.as_call_expr().map_or(expression, |call| &call.func);
            let path = self.type_name(callee);
            let name = path.and_then(|path| self.spell(path));
            if let Some(name) = name.as_deref().or(last_name(callee)) {
                self.out.decorator(id, name);
                if name.rsplit('.').next() == Some("deprecated") {
                    let reason = expression.as_call_expr().and_then(|it| it.arguments.args.first());
                    let reason = reason.and_then(Expr::as_string_literal_expr);
                    self.out.doc_tag(id, "deprecated", reason.map_or("", |it| it.value.to_str()));
                }
            }
            match path.filter(|_| !expression.is_call_expr()) {
                Some(path) => self.refer(EdgeType::Call, path, self.line(expression)),
                None => drop(self.expression(expression)),
            }
        }
        if let Some(Stmt::Expr(first)) = body.first()
            && let Expr::StringLiteral(docstring) = &*first.value
        {
            self.out.doc_comment(id, docstring.value.to_str());
        }
    }

    /// Outside functions, and on `self`, an assignment declares a symbol.
    fn assign(&mut self, target: &'a Expr, value: Option<PathId>) {
        let scope = self.scopes.kind(self.place.scope);
        match target {
            Expr::Name(name) if scope != ScopeKind::Function && name.id != "__all__" => {
                let kind = match scope {
                    ScopeKind::Class => SymbolKind::Field,
                    _ if name.id.chars().any(char::is_lowercase) => SymbolKind::Variable,
                    _ => SymbolKind::Constant,
                };
                let id = self.declared_here(&name.id);
                let id = id.unwrap_or_else(|| {
                    self.declare(&name.id, kind, self.lines(name.start(), name))
                });
                if self.out.declaration(id).kind.holds_value() {
                    self.out.set_value(id, value);
                }
            }
            Expr::Attribute(field) if field.value.is_name_expr() => {
                let owner = self.expression(&field.value);
                if owner.is_some() && owner == self.this() {
                    self.assign_field(&field.attr, value, self.line(field));
                }
            }
            Expr::Tuple(tuple) => tuple.iter().for_each(|target| self.assign(target, None)),
            _ => self.bind_target(target, value),
        }
    }

    fn assign_field(&mut self, name: &'a str, value: Option<PathId>, line: u32) {
        let Some((class, scope)) = self.place.class else { return };
        let id = self.at(Place { scope, owner: Some(class), ..self.place }, |this| {
            let id = this.declared_here(name);
            id.unwrap_or_else(|| this.declare(name, SymbolKind::Field, line..=line))
        });
        if self.out.declaration(id).kind == SymbolKind::Field {
            self.out.set_value(id, value);
        }
    }

    pub(super) fn bind_target(&mut self, target: &'a Expr, value: Option<PathId>) {
        match target {
            Expr::Name(name) => self.bind(&name.id, value),
            Expr::Tuple(tuple) => tuple.iter().for_each(|target| self.bind_target(target, None)),
            Expr::List(list) => list.iter().for_each(|target| self.bind_target(target, None)),
            Expr::Starred(rest) => self.bind_target(&rest.value, None),
            _ => drop(self.expression(target)),
        }
    }

    fn bind(&mut self, name: &'a str, value: Option<PathId>) {
        let tried = self.scopes.own(self.place.scope, name).filter(|_| self.place.is_fallback);
        let value = self.out.either(tried, value);
        self.scopes.bind(self.place.scope, name, value);
    }

    fn declare(
        &mut self,
        name: &'a str,
        kind: SymbolKind,
        lines: RangeInclusive<u32>,
    ) -> DeclarationId {
        let id = self.out.declare(name, kind, lines, self.place.owner);
        let path = self.out.declared(id);
        self.bind(name, Some(path));
        id
    }

    fn declared_here(&self, name: &str) -> Option<DeclarationId> {
        match self.out.path_at(self.scopes.own(self.place.scope, name)?) {
            Path::Declared(id) if self.out.text(self.out.declaration(id).name) == name => Some(id),
            _ => None,
        }
    }

    fn lines(&self, start: TextSize, node: &impl Ranged) -> RangeInclusive<u32> {
        self.source.line(start.into())..=self.source.line(node.end().into())
    }
}
