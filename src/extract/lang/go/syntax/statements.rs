//! Parses Go's statements into evaluations, bindings and scopes.

use super::{
    Binding, Expression, Name, Statement,
    parser::{Parsed, Parser},
    tokens::Kind,
};

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement<'a>>> {
        self.expect(b'{')?;
        let mut statements = Vec::new();
        self.statements(&mut statements)?;
        self.expect(b'}')?;
        Ok(statements)
    }

    /// Those up to the end of the block or clause.
    fn statements(&mut self, out: &mut Vec<Statement<'a>>) -> Parsed<()> {
        let is_at_end = |this: &Self| this.is_at(b'}') || this.kind() == Kind::Case;
        self.with_header(false, |this| {
            while !is_at_end(this) {
                if (this.kind(), this.ahead(1)) == (Kind::Name, Kind::Mark(b':')) {
                    this.advance();
                    this.advance();
                } else if !this.skip(b';') {
                    this.nested(|this| this.statement(out))?;
                    if !is_at_end(this) {
                        this.expect(b';')?;
                    }
                }
            }
            Ok(())
        })
    }

    fn statement(&mut self, out: &mut Vec<Statement<'a>>) -> Parsed<()> {
        match self.kind() {
            Kind::Var | Kind::Const => {
                out.extend(
                    self.value_specs()?.into_iter().map(|spec| Statement::Bind(spec.binding)),
                );
            }
            Kind::Type => {
                let names = self.group(Self::type_spec)?.iter().map(|spec| spec.name).collect();
                out.push(Statement::Bind(Binding { names, declared: None, values: Vec::new() }));
            }
            Kind::Jump | Kind::Later => {
                let keyword = self.take(self.kind())?;
                if !self.is_at(b';') && !self.is_at(b'}') {
                    let values = self.list(Self::expression)?;
                    let is_label = matches!(keyword.text, "break" | "continue" | "goto");
                    out.extend((!is_label).then_some(Statement::Evaluate(values)));
                }
            }
            Kind::Mark(b'{') => out.push(Statement::Scope(self.block()?)),
            Kind::If | Kind::For => {
                let mut scope = self.header()?;
                scope.push(Statement::Scope(self.block()?));
                if self.eat(Kind::Else) {
                    self.nested(|this| this.statement(&mut scope))?;
                }
                out.push(Statement::Scope(scope));
            }
            Kind::Switch => out.push(self.switch()?),
            _ => out.push(self.simple()?),
        }
        Ok(())
    }

    /// A keyword, and the statements between it and its block.
    fn header(&mut self) -> Parsed<Vec<Statement<'a>>> {
        self.advance();
        let mut statements = Vec::new();
        while !self.is_at(b'{') {
            if !self.skip(b';') {
                statements.push(self.with_header(true, Self::simple)?);
            }
        }
        Ok(statements)
    }

    fn switch(&mut self) -> Parsed<Statement<'a>> {
        let mut scope = self.header()?;
        let narrowed = scope.last().and_then(type_switch_variable);
        self.expect(b'{')?;
        while self.eat(Kind::Case) {
            let mut clause = Vec::new();
            if !self.is_at(b':') {
                clause.push(match (self.simple()?, narrowed) {
                    (Statement::Evaluate(mut types), Some(name)) if types.len() == 1 => {
                        let binding =
                            Binding { names: vec![name], declared: types.pop(), values: types };
                        Statement::Bind(binding)
                    }
                    (statement, _) => statement,
                });
            }
            self.expect(b':')?;
            self.statements(&mut clause)?;
            scope.push(Statement::Scope(clause));
        }
        self.expect(b'}')?;
        Ok(Statement::Scope(scope))
    }

    fn simple(&mut self) -> Parsed<Statement<'a>> {
        if self.eat(Kind::Range) {
            return Ok(Statement::Range(Vec::new(), self.expression()?));
        }
        let mut left = self.list(Self::expression)?;
        if self.eat(Kind::Define) {
            let names = left.iter().filter_map(Expression::as_name).collect();
            if self.eat(Kind::Range) {
                return Ok(Statement::Range(names, self.expression()?));
            }
            let values = self.list(Self::expression)?;
            return Ok(Statement::Bind(Binding { names, declared: None, values }));
        }
        if self.eat(Kind::Assign) || self.eat(Kind::Arrow) {
            self.eat(Kind::Range);
            left.extend(self.list(Self::expression)?);
        }
        self.eat(Kind::Step);
        Ok(Statement::Evaluate(left))
    }
}

/// The `x` of `x := y.(type)`.
fn type_switch_variable<'a>(guard: &Statement<'a>) -> Option<Name<'a>> {
    let Statement::Bind(Binding { names, values, .. }) = guard else { return None };
    names.first().copied().filter(|_| matches!(values[..], [Expression::Assertion(_, None)]))
}
