//! Parses a Go file, its declarations and its types.

use super::{
    Binding, Docs, Expression, Field, File, Function, Import, Name, Signature, TypeSpec, ValueSpec,
    parser::{Error, Parsed, Parser},
    tokens::Kind,
};
use crate::{
    extract::lang::{Source, summary::too_deep},
    facts::Diagnostic,
};

/// The declarations that could be read, and the first error.
pub fn parse<'a>(source: &Source<'a>) -> (File<'a>, Option<Diagnostic>) {
    let (mut parser, mut file) = (Parser::new(source.text), File::default());
    let package = parser.take(Kind::Package).and_then(|_| parser.name());
    let mut first_error = package.map(|name| file.package = name.text).err();
    while parser.kind() != Kind::End {
        if let Err(error) = parser.declaration(&mut file) {
            first_error.get_or_insert(error);
            parser.skip_to_declaration();
        }
    }
    let diagnostic = first_error.map(|error| match error {
        Error::TooDeep(offset) => too_deep(source, offset),
        Error::Unexpected(token) if token.kind == Kind::End => {
            source.syntax_error(token.start, "unexpected end of file")
        }
        Error::Unexpected(token) => {
            let found = source.text[token.start as usize..token.end as usize].chars().take(20);
            source.syntax_error(token.start, format!("unexpected {:?}", String::from_iter(found)))
        }
    });
    (file, diagnostic)
}

impl<'a> Parser<'a> {
    fn declaration(&mut self, file: &mut File<'a>) -> Parsed<()> {
        match self.kind() {
            Kind::Mark(b';') => _ = self.advance(),
            Kind::Import => file.imports.extend(self.group(|this, _| this.import())?),
            Kind::Type => file.types.extend(self.group(Self::type_spec)?),
            Kind::Var | Kind::Const => file.values.extend(self.value_specs()?),
            Kind::Func => file.functions.push(self.function()?),
            _ => return Err(Error::Unexpected(self.advance())),
        }
        Ok(())
    }

    fn skip_to_declaration(&mut self) {
        let opens_declaration = |this: &Self| {
            matches!(this.kind(), Kind::Import | Kind::Type | Kind::Var | Kind::Const | Kind::Func)
                && this.text[..this.token().start as usize].ends_with('\n')
        };
        while self.kind() != Kind::End && !opens_declaration(self) {
            self.advance();
        }
    }

    /// A keyword, then one item or several in brackets.
    pub(super) fn group<T>(
        &mut self,
        item: impl Fn(&mut Self, Docs<'a>) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let docs = self.docs();
        self.advance();
        if self.is_at(b'(') {
            self.enclosed(b"(;)", |this| item(this, [docs, this.docs()]))
        } else {
            Ok(vec![item(self, [docs, ""])?])
        }
    }

    fn import(&mut self) -> Parsed<Import<'a>> {
        let alias = if self.skip(b'.') { Some(".") } else { self.name().ok().map(|it| it.text) };
        let Name { text, offset } = self.take(Kind::Literal)?;
        Ok(Import { alias, path: Name { text: text.trim_matches(['"', '`']), offset } })
    }

    pub(super) fn type_spec(&mut self, docs: Docs<'a>) -> Parsed<TypeSpec<'a>> {
        let name = self.name()?;
        // `type A[T any]` has parameters, while `type A [N * 2]int` is an array.
        let is_generic = self.is_at(b'[')
            && self.ahead(1) == Kind::Name
            && match self.ahead(2) {
                Kind::Mark(b'*' | b'(' | b',') => self.look_past_brackets(0).0,
                Kind::Tilde => true,
                kind => starts_type(kind),
            };
        let parameters = if is_generic { self.parameters(b"[,]")? } else { Vec::new() };
        self.eat(Kind::Assign);
        let underlying = self.written_type()?;
        Ok(TypeSpec { docs, name, parameters, underlying, end: self.previous_end() })
    }

    pub(super) fn value_specs(&mut self) -> Parsed<Vec<ValueSpec<'a>>> {
        let is_constant = self.kind() == Kind::Const;
        self.group(|this, docs| {
            let names = this.list(Self::name)?;
            let declared = starts_type(this.kind()).then(|| this.written_type()).transpose()?;
            let values =
                if this.eat(Kind::Assign) { this.list(Self::expression)? } else { Vec::new() };
            let binding = Binding { names, declared, values };
            Ok(ValueSpec { docs, is_constant, binding, end: this.previous_end() })
        })
    }

    fn function(&mut self) -> Parsed<Function<'a>> {
        let docs = self.docs();
        self.advance();
        let receiver = if self.is_at(b'(') { self.parameters(b"(,)")?.pop() } else { None };
        let (name, signature) = (self.name()?, self.signature()?);
        let body = if self.is_at(b'{') { self.block()? } else { Vec::new() };
        Ok(Function { docs, receiver, name, signature, body, end: self.previous_end() })
    }

    pub(super) fn signature(&mut self) -> Parsed<Signature<'a>> {
        let type_parameters = if self.is_at(b'[') { self.parameters(b"[,]")? } else { Vec::new() };
        let parameters = self.parameters(b"(,)")?;
        let results = match self.kind() {
            Kind::Mark(b'(') => self.parameters(b"(,)")?,
            kind if starts_type(kind) => vec![unnamed(self.written_type()?)],
            _ => Vec::new(),
        };
        Ok(Signature { type_parameters, parameters, results })
    }

    fn parameters(&mut self, brackets: &[u8; 3]) -> Parsed<Vec<Field<'a>>> {
        let written = self.enclosed(brackets, |this| {
            let names = if this.is_at_named_field() { vec![this.name()?] } else { Vec::new() };
            Ok(Field { docs: "", names, written: this.union()? })
        })?;
        if written.iter().all(|field| field.names.is_empty()) {
            return Ok(written);
        }
        // In `a, b T`, what looked like a type is a name.
        let (mut fields, mut names) = (Vec::new(), Vec::new());
        for mut field in written {
            if field.names.is_empty() {
                names.extend(field.written.as_name());
            } else {
                field.names.splice(..0, names.drain(..));
                fields.push(field);
            }
        }
        Ok(fields)
    }

    /// `a []T` and `a [2]T` are named, while `A[T]` is a type.
    fn is_at_named_field(&self) -> bool {
        self.kind() == Kind::Name
            && match self.ahead(1) {
                Kind::Mark(b'[') => starts_type(self.look_past_brackets(1).1),
                Kind::Dots | Kind::Tilde => true,
                kind => starts_type(kind),
            }
    }

    /// A type, or a constraint such as `~int | string`.
    fn union(&mut self) -> Parsed<Expression<'a>> {
        self.eat(Kind::Tilde);
        let first = self.written_type()?;
        if self.kind() != Kind::Operator {
            return Ok(first);
        }
        while self.eat(Kind::Operator) {
            self.eat(Kind::Tilde);
            self.written_type()?;
        }
        Ok(Expression::Operands(Vec::new()))
    }

    pub(super) fn written_type(&mut self) -> Parsed<Expression<'a>> {
        self.nested(|this| {
            if this.kind() == Kind::Name {
                return this.named_type();
            }
            if !starts_type(this.kind()) && this.kind() != Kind::Dots {
                return this.unexpected();
            }
            let mut key = None;
            match this.kind() {
                Kind::Mark(b'[') => drop(this.enclosed(b"[,]", |this| {
                    if this.eat(Kind::Dots) { Ok(()) } else { this.expression().map(drop) }
                })?),
                Kind::Mark(b'(') => return this.bracketed(Self::written_type),
                _ => match this.advance().kind {
                    Kind::Mark(b'*') => {
                        return Ok(Expression::Unary(Box::new(this.written_type()?)));
                    }
                    Kind::Func => {
                        return Ok(Expression::Function(Box::new(this.signature()?), Vec::new()));
                    }
                    Kind::Struct => {
                        return Ok(Expression::Struct(this.enclosed(b"{;}", Self::field)?));
                    }
                    Kind::Interface => {
                        return Ok(Expression::Interface(this.enclosed(b"{;}", Self::method)?));
                    }
                    Kind::Map => {
                        key = this.enclosed(b"[,]", Self::written_type)?.pop().map(Box::new)
                    }
                    Kind::Arrow => _ = this.take(Kind::Chan)?,
                    Kind::Chan => _ = this.eat(Kind::Arrow),
                    _ => {}
                },
            }
            Ok(Expression::Collection { key, element: Box::new(this.written_type()?) })
        })
    }

    fn named_type(&mut self) -> Parsed<Expression<'a>> {
        let mut named = Expression::Name(self.name()?);
        if self.skip(b'.') {
            named = Expression::Selector(Box::new(named), self.name()?);
        }
        if self.is_at(b'[') {
            named = Expression::Index(Box::new(named), self.enclosed(b"[,]", Self::written_type)?);
        }
        Ok(named)
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        let docs = self.docs();
        let is_named = self.is_at_named_field() || self.ahead(1) == Kind::Mark(b',');
        let names = if is_named { self.list(Self::name)? } else { Vec::new() };
        let written = self.written_type()?;
        self.eat(Kind::Literal);
        Ok(Field { docs, names, written })
    }

    fn method(&mut self) -> Parsed<Field<'a>> {
        if (self.kind(), self.ahead(1)) != (Kind::Name, Kind::Mark(b'(')) {
            return Ok(unnamed(self.union()?));
        }
        let (docs, names) = (self.docs(), vec![self.name()?]);
        let written = Expression::Function(Box::new(self.signature()?), Vec::new());
        Ok(Field { docs, names, written })
    }
}

fn unnamed(written: Expression) -> Field {
    Field { docs: "", names: Vec::new(), written }
}

fn starts_type(kind: Kind) -> bool {
    use Kind::{Arrow, Chan, Func, Interface, Map, Mark, Name, Struct};
    matches!(kind, Name | Mark(b'*' | b'[' | b'(') | Arrow | Chan | Func | Interface | Map | Struct)
}
