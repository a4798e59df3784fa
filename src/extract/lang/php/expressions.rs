//! PHP's expressions: the names in them, and the paths that they stand for.

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        Access, Assignment, Binary, BinaryOperator as Op, ClassLikeConstantSelector,
        ClassLikeMemberSelector as Selector, Expression, Identifier, Literal, Variable, Yield,
    },
    walker::{MutWalker, walk_expression_mut},
};
use smol_str::format_smolstr;

use super::{
    CONSTANT_MARK, Front,
    syntax::{NameKind, elements, is_this, string, text},
    types::is_class_name,
};
use crate::extract::lang::summary::{DeclarationId, EdgeType, PathId};

impl<'a> Front<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Literal(_) => self.class_in_string(expression).and(None),
            Expression::Variable(Variable::Direct(it)) => self.variable(it.name, it.span),
            Expression::Parenthesized(inner) => self.expression(inner.expression),
            Expression::Clone(clone) => self.expression(clone.object),
            Expression::Call(call) => self.call(call),
            Expression::Access(access) => self.access(access, expression),
            Expression::ConstantAccess(constant) => Some(self.constant(&constant.name)),
            Expression::Closure(_) | Expression::ArrowFunction(_) => self.closure(expression, None),
            Expression::PartialApplication(callable) => self.callable(callable),
            Expression::Instantiation(new) => self.instantiation(new),
            Expression::AnonymousClass(class) => {
                class.argument_list.iter().for_each(|list| self.walk_argument_list(list, &mut ()));
                self.class_like(class.into());
                None
            }
            Expression::Assignment(assignment) => self.assignment(assignment),
            Expression::Binary(binary) => self.binary(binary),
            Expression::Conditional(choice) => {
                let (test, condition) = ([choice.condition], self.expression(choice.condition));
                let then = choice.then.map_or(condition, |then| self.assuming(&test, true, then));
                let otherwise = self.assuming(&test, false, choice.r#else);
                self.one_of(then, otherwise)
            }
            Expression::Match(choice) => self.choice(choice),
            Expression::Array(it) => self.array(expression, it.elements.as_slice()),
            Expression::LegacyArray(it) => self.array(expression, it.elements.as_slice()),
            Expression::ArrayAccess(access) => self.element(access),
            Expression::Yield(yielded) => self.yielded(yielded).and(None),
            _ => {
                if let Expression::Construct(construct) = expression {
                    self.include(construct);
                }
                walk_expression_mut(self, expression, &mut ());
                None
            }
        }
    }

    fn variable(&mut self, name: &'a [u8], span: Span) -> Option<PathId> {
        let ambient = match name {
            b"$this" => return self.variables.get(name).or_else(|| self.this()),
            b"$_ENV" => "env",
            b"$_GET" | b"$_POST" | b"$_REQUEST" | b"$_SERVER" | b"$_COOKIE" | b"$_SESSION"
            | b"$_FILES" | b"$GLOBALS" => text(name),
            _ => return self.variables.get(name),
        };
        self.out.ambient(self.owner, ambient, self.line(span));
        None
    }

    fn constant(&mut self, name: &Identifier<'a>) -> PathId {
        let path = self.global(NameKind::Constant, text(name.value()), CONSTANT_MARK);
        self.refer(EdgeType::Reference, path, name.span());
        path
    }

    fn binary(&mut self, binary: &'a Binary<'a>) -> Option<PathId> {
        let left = self.expression(binary.lhs);
        match binary.operator {
            Op::Instanceof(_) => self.class_in_use(binary.rhs),
            Op::And(_) | Op::LowAnd(_) => self.assuming(&[binary.lhs], true, binary.rhs),
            Op::Or(_) | Op::LowOr(_) => self.assuming(&[binary.lhs], false, binary.rhs),
            Op::NullCoalesce(_) => {
                let right = self.expression(binary.rhs);
                return self.one_of(left, right);
            }
            _ => self.expression(binary.rhs),
        };
        None
    }

    fn assignment(&mut self, assignment: &'a Assignment<'a>) -> Option<PathId> {
        let value = self.expression(assignment.rhs);
        let is_null = matches!(assignment.rhs, Expression::Literal(Literal::Null(_)));
        if assignment.operator.is_assign() && !is_null {
            self.assign(assignment.lhs, value);
            return value;
        }
        let before = self.expression(assignment.lhs);
        let after = self.one_of(before, value);
        if value.is_some() {
            self.assign(assignment.lhs, after);
        }
        after
    }

    pub(super) fn assign(&mut self, target: &'a Expression<'a>, value: Option<PathId>) {
        match target {
            Expression::Variable(Variable::Direct(variable)) => {
                self.variable(variable.name, variable.span);
                self.variables.set(variable.name, value);
            }
            Expression::UnaryPrefix(reference) => self.assign(reference.operand, value),
            Expression::List(_) | Expression::Array(_) => {
                for (position, element) in elements(target).iter().enumerate() {
                    let Some(target) = element.get_value() else { continue };
                    let item = value.map(|all| match element.get_key() {
                        Some(key) => self.keyed(all, key),
                        None => self.out.item(all, position),
                    });
                    self.assign(target, item);
                }
            }
            Expression::ArrayAppend(it) if value.is_some() => self.fill(it.array, value),
            Expression::ArrayAccess(it) if value.is_some() && string(it.index).is_none() => {
                self.expression(it.index);
                self.fill(it.array, value);
            }
            _ => {
                self.expression(target);
                self.variable_name(target)
                    .into_iter()
                    .for_each(|name| self.variables.set(name, None));
                if let Some(property) = self.own_property(target) {
                    self.out.set_value(property, value);
                }
            }
        }
    }

    /// Notes that an array is given an element.
    fn fill(&mut self, array: &'a Expression<'a>, element: Option<PathId>) {
        let (before, list) = (self.expression(array), element.map(|it| self.out.list(it)));
        if let Expression::Variable(Variable::Direct(variable)) = array {
            let after = self.one_of(before, list);
            self.variables.set(variable.name, after);
        } else if let Some(property) = self.own_property(array) {
            self.out.set_value(property, list);
        }
    }

    fn own_property(&self, expression: &Expression) -> Option<DeclarationId> {
        let (is_own, name) = match expression {
            Expression::Access(Access::Property(it))
                if let Selector::Identifier(name) = &it.property =>
            {
                (is_this(it.object), name.value)
            }
            Expression::Access(Access::StaticProperty(it))
                if let Variable::Direct(name) = &it.property =>
            {
                (matches!(it.class, Expression::Self_(_) | Expression::Static(_)), &name.name[1..])
            }
            _ => return None,
        };
        self.class.properties.get(text(name)).copied().filter(|_| is_own)
    }

    fn yielded(&mut self, yielded: &'a Yield<'a>) -> Option<()> {
        let all = match yielded {
            Yield::From(it) => self.expression(it.iterator)?,
            Yield::Value(it) => self.expression(it.value?).map(|value| self.out.list(value))?,
            Yield::Pair(it) => {
                self.expression(it.key);
                self.expression(it.value).map(|value| self.out.list(value))?
            }
        };
        self.result = self.one_of(self.result, Some(all));
        Some(())
    }

    /// What stands before `::`, or after `new` or `instanceof`.
    pub(super) fn class_reference(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        self.named_class(class).or_else(|| self.expression(class))
    }

    pub(super) fn named_class(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        match class {
            Expression::Self_(_) | Expression::Static(_) => self.class.own,
            Expression::Parent(_) => self.class.parent,
            _ => identifier(class).map(|name| self.class_name(name)),
        }
    }

    /// A class that is neither called nor constructed.
    fn class_in_place(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        identifier(class).inspect(|name| self.import_in_place(name));
        self.class_reference(class)
    }

    /// The same, where no member of it is used either.
    fn class_in_use(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        let path = self.class_in_place(class)?;
        identifier(class).inspect(|name| self.refer(EdgeType::Reference, path, name.span()));
        Some(path)
    }

    /// `'App\Loan'`, `'App\Loan@renew'` or `'App\Loan::renew'`.
    fn class_in_string(&mut self, literal: &'a Expression<'a>) -> Option<()> {
        let written = string(literal).filter(|it| it.contains('\\'))?;
        let (class, method) = written.split_once(['@', ':']).unwrap_or((written, ""));
        let class = Some(class.trim_start_matches('\\'))
            .filter(|it| it.contains('\\') && is_class_name(it))?;
        let mut path = self.out.global(class);
        if !method.is_empty() {
            path = self.out.member(path, method.trim_start_matches(':'));
        }
        self.refer(EdgeType::Reference, path, literal.span());
        Some(())
    }

    fn access(&mut self, access: &'a Access<'a>, whole: &'a Expression<'a>) -> Option<PathId> {
        let (owner, name, span) = match access {
            Access::Property(it) => {
                let path = self.property_use(it.object, &it.property);
                let narrowed =
                    self.has_type_tests.then(|| self.variables.get(self.variable_name(whole)?));
                return narrowed.flatten().or(path);
            }
            Access::NullSafeProperty(it) => return self.property_use(it.object, &it.property),
            Access::StaticProperty(it) => {
                let class = self.class_in_place(it.class);
                let Variable::Direct(property) = &it.property else { return None };
                (class, property.name, property.span)
            }
            Access::ClassConstant(it) => match &it.constant {
                ClassLikeConstantSelector::Identifier(name)
                    if name.value.eq_ignore_ascii_case(b"class") =>
                {
                    return self.class_in_use(it.class);
                }
                ClassLikeConstantSelector::Identifier(name) => {
                    (self.class_in_place(it.class), name.value, name.span)
                }
                computed => {
                    self.walk_class_like_constant_selector(computed, &mut ());
                    return self.class_in_use(it.class).and(None);
                }
            },
        };
        self.member_use(EdgeType::Reference, owner, text(name), span)
    }

    fn property_use(
        &mut self,
        object: &'a Expression<'a>,
        property: &'a Selector<'a>,
    ) -> Option<PathId> {
        let object = self.expression(object);
        let (name, span) = self.selector(property)?;
        self.member_use(EdgeType::Reference, object, &format_smolstr!("${name}"), span)
    }

    /// Notes the use of a member, even of an unknown value, and gives the member if it can be known.
    pub(super) fn member_use(
        &mut self,
        edge: EdgeType,
        of: Option<PathId>,
        name: &str,
        span: Span,
    ) -> Option<PathId> {
        let path = self.out.member_of_any(of, name);
        self.refer(edge, path, span);
        of.and(Some(path))
    }

    pub(super) fn selector(&mut self, selector: &'a Selector<'a>) -> Option<(&'a str, Span)> {
        if let Selector::Identifier(name) = selector {
            return Some((text(name.value), name.span));
        }
        self.walk_class_like_member_selector(selector, &mut ());
        None
    }
}

fn identifier<'a>(expression: &'a Expression<'a>) -> Option<&'a Identifier<'a>> {
    match expression {
        Expression::Identifier(name) => Some(name),
        Expression::ConstantAccess(constant) => Some(&constant.name),
        _ => None,
    }
}
