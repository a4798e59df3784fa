//! Parses Go's expressions. Precedence does not matter to what they refer to.

use super::{
    Expression,
    parser::{Parsed, Parser},
    tokens::Kind,
};

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Parsed<Expression<'a>> {
        let first = self.unary()?;
        let is_at_operator = |this: &Self| this.kind() == Kind::Operator || this.is_at(b'*');
        if !is_at_operator(self) {
            return Ok(first);
        }
        let mut operands = vec![first];
        while is_at_operator(self) {
            self.advance();
            operands.push(self.unary()?);
        }
        Ok(Expression::Operands(operands))
    }

    fn unary(&mut self) -> Parsed<Expression<'a>> {
        self.nested(|this| {
            let wrap = match this.kind() {
                Kind::Operator | Kind::Tilde | Kind::Mark(b'*') => Expression::Unary,
                Kind::Arrow if this.ahead(1) != Kind::Chan => Expression::Receive,
                _ => return this.postfix(),
            };
            this.advance();
            Ok(wrap(Box::new(this.unary()?)))
        })
    }

    fn postfix(&mut self) -> Parsed<Expression<'a>> {
        let mut left = self.operand()?;
        loop {
            left = match self.kind() {
                Kind::Mark(b'.') => self.selector(Box::new(left))?,
                Kind::Mark(b'(') => {
                    let offset = self.token().start;
                    let arguments = self.enclosed(b"(,)", |this| {
                        let argument = this.expression();
                        this.eat(Kind::Dots);
                        argument
                    })?;
                    Expression::Call(Box::new(left), arguments, offset)
                }
                Kind::Mark(b'[') => self.index(Box::new(left))?,
                Kind::Mark(b'{') if self.opens_literal(&left) => {
                    self.composite(Some(Box::new(left)))?
                }
                _ => return Ok(left),
            };
            self.deepen()?;
        }
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        match self.kind() {
            Kind::Name => Ok(Expression::Name(self.name()?)),
            Kind::Literal => {
                self.advance();
                Ok(Expression::Operands(Vec::new()))
            }
            Kind::Mark(b'(') => self.bracketed(Self::expression),
            _ => match self.written_type()? {
                Expression::Function(signature, _) if self.is_at(b'{') => {
                    Ok(Expression::Function(signature, self.block()?))
                }
                written => Ok(written),
            },
        }
    }

    pub(super) fn bracketed(
        &mut self,
        inner: fn(&mut Self) -> Parsed<Expression<'a>>,
    ) -> Parsed<Expression<'a>> {
        self.expect(b'(')?;
        let inner = self.with_header(false, inner)?;
        self.expect(b')')?;
        Ok(Expression::Bracketed(Box::new(inner)))
    }

    fn selector(&mut self, left: Box<Expression<'a>>) -> Parsed<Expression<'a>> {
        self.advance();
        if !self.skip(b'(') {
            return Ok(Expression::Selector(left, self.name()?));
        }
        let asserted =
            if self.eat(Kind::Type) { None } else { Some(Box::new(self.written_type()?)) };
        self.expect(b')')?;
        Ok(Expression::Assertion(left, asserted))
    }

    fn index(&mut self, left: Box<Expression<'a>>) -> Parsed<Expression<'a>> {
        self.advance();
        let (mut parts, mut is_slice) = (Vec::new(), false);
        while !self.skip(b']') {
            if self.skip(b':') {
                is_slice = true;
            } else if !self.skip(b',') {
                parts.push(self.with_header(false, Self::expression)?);
            }
        }
        Ok(if is_slice { Expression::Slice(left, parts) } else { Expression::Index(left, parts) })
    }

    fn opens_literal(&self, left: &Expression) -> bool {
        match left {
            Expression::Collection { .. } | Expression::Struct(_) => true,
            Expression::Name(_) | Expression::Selector(..) | Expression::Index(..) => {
                !self.in_header
            }
            _ => false,
        }
    }

    fn composite(&mut self, written: Option<Box<Expression<'a>>>) -> Parsed<Expression<'a>> {
        let element = |this: &mut Self| match this.is_at(b'{') {
            true => this.nested(|this| this.composite(None)),
            false => this.expression(),
        };
        let entries = self.enclosed(b"{,}", |this| {
            let first = element(this)?;
            Ok(if this.skip(b':') { (Some(first), element(this)?) } else { (None, first) })
        })?;
        Ok(Expression::Composite(written, entries))
    }
}
