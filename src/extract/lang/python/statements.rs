//! Python's statements: what each kind leads to, and imports.

use ruff_python_ast::{Expr, Identifier, Stmt, StmtImport, StmtImportFrom, StmtWith, visitor};
use ruff_text_size::Ranged;

use super::Front;
use crate::extract::lang::summary::{EdgeType, MAX_NESTING, ObjectId, Path};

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
            Stmt::Match(choice) => self.cases(choice),
            Stmt::Assign(assign) => self.assignment(assign),
            Stmt::AnnAssign(assign) => self.annotated_assignment(assign),
            Stmt::TypeAlias(alias) => self.type_alias(alias),
            Stmt::For(each) => {
                self.iterate(&each.target, &each.iter);
                self.optional_block(None, &each.body);
                self.block(&each.orelse);
            }
            Stmt::While(repeat) => {
                self.expression(&repeat.test);
                self.optional_block(Some(&repeat.test), &repeat.body);
                self.block(&repeat.orelse);
            }
            Stmt::Assert(assertion) => {
                visitor::walk_stmt(self, statement);
                self.assume(&assertion.test, true);
            }
            Stmt::Expr(it)
                if let Expr::Call(call) = &*it.value
                    && self.reads_expressions =>
            {
                self.call(call, false);
            }
            Stmt::With(with) => self.with(with),
            Stmt::Return(statement) => self.returned(statement.value.as_deref()),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn with(&mut self, with: &'a StmtWith) {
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

    fn returned(&mut self, value: Option<&'a Expr>) {
        let value = value.and_then(|value| self.expression(value));
        let is_this = value.is_some() && value == self.this();
        let value = if is_this { Some(self.out.path(Path::Receiver)) } else { value };
        if let Some(function) = self.place.owner {
            self.out.set_value(function, value);
        }
    }

    fn import(&mut self, import: &'a StmtImport) {
        for alias in &import.names {
            let Some(dotted) = self.module_name(&alias.name) else { continue };
            self.add_import(dotted, None, self.line(alias));
            if let Some(name) = &alias.asname {
                let module = self.out.module(dotted);
                self.bind_name(name, module);
                continue;
            }
            let mut names = dotted.split('.');
            let top = names.next().unwrap_or(dotted);
            let (mut parent, mut end) = (self.out.module(top), top.len());
            self.bind_name(top, parent);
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
                self.bind_name(alias.asname.as_ref().unwrap_or(&alias.name), member);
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
}
