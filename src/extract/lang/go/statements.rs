//! Go's statements, and the local names that they bind.

use gosyn::{
    ast::{AssignStmt, DeclStmt, Expression, Ident, Statement, TypeSwitchStmt},
    token::Operator,
};

use super::Front;
use crate::extract::lang::summary::PathId;

impl<'a> Front<'a> {
    pub(super) fn block(&mut self, statements: &'a [Statement]) {
        self.in_scope(|this| statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn optional(&mut self, statement: &'a Option<Box<Statement>>) {
        if let Some(statement) = statement {
            self.statement(statement);
        }
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expression>) {
        expressions.into_iter().for_each(|expression| _ = self.expression(expression));
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Expr(it) => self.expressions([&it.expr]),
            Statement::IncDec(it) => self.expressions([&it.expr]),
            Statement::Send(it) => self.expressions([&it.chan, &it.value]),
            Statement::Return(it) => self.expressions(&it.ret),
            Statement::Go(it) => _ = self.call(&it.call),
            Statement::Defer(it) => _ = self.call(&it.call),
            Statement::Block(it) => self.block(&it.list),
            Statement::Label(it) => self.statement(&it.stmt),
            Statement::Assign(it) => self.assignment(it),
            Statement::Declaration(it) => self.local_declaration(it),
            Statement::If(it) => self.in_scope(|this| {
                this.optional(&it.init);
                this.expression(&it.cond);
                this.block(&it.body.list);
                this.optional(&it.else_);
            }),
            Statement::For(it) => self.in_scope(|this| {
                [&it.init, &it.cond, &it.post].into_iter().for_each(|part| this.optional(part));
                this.block(&it.body.list);
            }),
            Statement::Range(it) => self.in_scope(|this| {
                let collection = this.expression(&it.expr);
                if matches!(it.op, Some((_, Operator::Define))) {
                    let element = this.element(collection);
                    it.key.iter().for_each(|key| this.define(key, None));
                    it.value.iter().for_each(|value| this.define(value, element));
                }
                this.block(&it.body.list);
            }),
            Statement::Switch(it) => self.in_scope(|this| {
                this.optional(&it.init);
                this.expressions(&it.tag);
                for case in &it.block.body {
                    this.expressions(&case.list);
                    this.block(&case.body);
                }
            }),
            Statement::TypeSwitch(it) => self.in_scope(|this| this.type_switch(it)),
            Statement::Select(it) => {
                for case in &it.body.body {
                    self.in_scope(|this| {
                        this.optional(&case.comm);
                        this.block(&case.body);
                    });
                }
            }
            Statement::Empty(_) | Statement::Branch(_) => {}
        }
    }

    fn assignment(&mut self, assignment: &'a AssignStmt) {
        if assignment.op != Operator::Define {
            return self.expressions(assignment.left.iter().chain(&assignment.right));
        }
        let values = self.values(&assignment.right);
        assignment.left.iter().zip(values).for_each(|(name, value)| self.define(name, value));
    }

    /// The value of each expression, then unknown ones for a call's further results.
    fn values(
        &mut self,
        expressions: &'a [Expression],
    ) -> impl Iterator<Item = Option<PathId>> + use<> {
        let values: Vec<_> = expressions.iter().map(|value| self.expression(value)).collect();
        values.into_iter().chain(std::iter::repeat(None))
    }

    fn define(&mut self, target: &'a Expression, value: Option<PathId>) {
        if let Expression::Ident(name) = target {
            self.bind(&name.name, value);
        }
    }

    fn local_declaration(&mut self, declaration: &'a DeclStmt) {
        match declaration {
            DeclStmt::Variable(group) => {
                group.specs.iter().for_each(|it| self.locals(&it.name, &it.typ, &it.values));
            }
            DeclStmt::Const(group) => {
                group.specs.iter().for_each(|it| self.locals(&it.name, &it.typ, &it.values));
            }
            DeclStmt::Type(group) => {
                group.specs.iter().for_each(|it| self.bind(&it.name.name, None))
            }
        }
    }

    fn locals(
        &mut self,
        names: &'a [Ident],
        written: &'a Option<Expression>,
        values: &'a [Expression],
    ) {
        let declared = written.as_ref().map(|written| self.typed(written, None));
        for (name, value) in names.iter().zip(self.values(values)) {
            self.bind(&name.name, declared.unwrap_or(value));
        }
    }

    fn type_switch(&mut self, switch: &'a TypeSwitchStmt) {
        self.optional(&switch.init);
        self.optional(&switch.tag);
        let variable = match switch.tag.as_deref() {
            Some(Statement::Assign(assignment)) => assignment.left.first(),
            _ => None,
        };
        for case in &switch.block.body {
            self.in_scope(|this| {
                if let (Some(variable), [only]) = (variable, &case.list[..]) {
                    let value = this.typed(only, None);
                    this.define(variable, value);
                }
                this.block(&case.body);
            });
        }
    }
}
