//! PHP's expressions: the calls in them, and the paths that they stand for.

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        Access, ArgumentList, ArrayElement, ArrowFunction, BinaryOperator, Call,
        ClassLikeConstantSelector, ClassLikeMemberSelector as Selector, Closure, Construct,
        Expression, Literal, MagicConstant, PartialApplication, Variable,
    },
    walker::{MutWalker, walk_expression_mut},
};
use smol_str::format_smolstr;

use super::{
    FUNCTION_MARK, Front, UNQUALIFIED_MARK,
    laravel::{Invocation, Receiver},
    syntax::{NameKind, inclusion, last_segment, text},
};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

impl<'a> Front<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) -> Option<PathId> {
        match expression {
            Expression::Literal(_) => None,
            Expression::Variable(Variable::Direct(it)) => self.variable(it.name, it.span),
            Expression::Parenthesized(inner) => self.expression(inner.expression),
            Expression::Clone(clone) => self.expression(clone.object),
            Expression::Call(call) => self.call(call),
            Expression::Access(access) => self.access(access),
            Expression::Closure(closure) => self.closure(closure),
            Expression::ArrowFunction(function) => self.arrow_function(function),
            Expression::PartialApplication(callable) => self.callable(callable),
            Expression::Instantiation(new) => {
                let class = self.class_reference(new.class);
                new.argument_list.iter().for_each(|list| self.walk_argument_list(list, &mut ()));
                self.refer(EdgeType::Instantiation, class?, new.new.span);
                Some(self.out.instance(class?))
            }
            Expression::AnonymousClass(class) => {
                class.argument_list.iter().for_each(|list| self.walk_argument_list(list, &mut ()));
                self.class_like(class.into());
                None
            }
            Expression::Assignment(assignment) => {
                let value = self.expression(assignment.rhs);
                if matches!(assignment.rhs, Expression::Literal(Literal::Null(_)))
                    || value.is_none() && !assignment.operator.is_assign()
                {
                    self.expression(assignment.lhs);
                } else {
                    self.assign(assignment.lhs, value);
                }
                value
            }
            Expression::Binary(binary) => {
                let left = self.expression(binary.lhs);
                if let BinaryOperator::Instanceof(_) = binary.operator {
                    let class = self.class_without_edge(binary.rhs)?;
                    let tested = Some(self.out.instance(class));
                    if let Expression::Variable(Variable::Direct(variable)) = binary.lhs {
                        let value = self.out.either(tested, left);
                        self.set_variable(variable.name, value);
                        self.narrowed.push((variable.name, value, left));
                    }
                    return None;
                }
                let right = self.expression(binary.rhs);
                binary.operator.is_null_coalesce().then(|| self.out.either(left, right))?
            }
            Expression::Conditional(choice) => {
                let condition = self.expression(choice.condition);
                let then = choice.then.map_or(condition, |then| self.expression(then));
                let otherwise = self.expression(choice.r#else);
                self.out.either(then, otherwise)
            }
            Expression::ArrayAccess(access) => {
                let array = self.expression(access.array);
                self.expression(access.index);
                Some(self.out.path(Path::Element(array?)))
            }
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
            b"$this" => return self.this(),
            b"$_ENV" => "env",
            b"$_GET" | b"$_POST" | b"$_REQUEST" | b"$_SERVER" | b"$_COOKIE" | b"$_SESSION"
            | b"$_FILES" | b"$GLOBALS" => text(name),
            _ => return self.variables.get(name).copied(),
        };
        self.out.ambient(self.owner, ambient, self.line(span));
        None
    }

    pub(super) fn assign(&mut self, target: &'a Expression<'a>, value: Option<PathId>) {
        match target {
            Expression::Variable(Variable::Direct(variable)) => {
                self.variable(variable.name, variable.span);
                self.set_variable(variable.name, value);
            }
            Expression::Access(Access::Property(access))
                if is_this(access.object)
                    && let Selector::Identifier(name) = &access.property =>
            {
                if let Some(&property) = self.class.properties.get(text(name.value)) {
                    self.out.set_value(property, value);
                }
            }
            Expression::List(_) | Expression::Array(_) => {
                entries(target).for_each(|(_, target)| self.assign(target, None));
            }
            _ => _ = self.expression(target),
        }
    }

    /// What stands before `::`, or after `new` or `instanceof`.
    pub(super) fn class_reference(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        match class {
            Expression::Identifier(name) => Some(self.class_name(name)),
            Expression::ConstantAccess(constant) => Some(self.class_name(&constant.name)),
            Expression::Self_(_) | Expression::Static(_) => self.class.own,
            Expression::Parent(_) => self.class.parent,
            _ => self.expression(class),
        }
    }

    fn class_without_edge(&mut self, class: &'a Expression<'a>) -> Option<PathId> {
        match class {
            Expression::Identifier(name) => self.import_in_place(name),
            Expression::ConstantAccess(constant) => self.import_in_place(&constant.name),
            _ => {}
        }
        self.class_reference(class)
    }

    fn access(&mut self, access: &'a Access<'a>) -> Option<PathId> {
        let (object, property) = match access {
            Access::Property(it) => (it.object, &it.property),
            Access::NullSafeProperty(it) => (it.object, &it.property),
            Access::StaticProperty(it) => {
                let class = self.class_without_edge(it.class)?;
                let Variable::Direct(property) = &it.property else { return None };
                return Some(self.out.member(class, text(property.name)));
            }
            Access::ClassConstant(it) => {
                let class = self.class_without_edge(it.class);
                let ClassLikeConstantSelector::Identifier(name) = &it.constant else {
                    self.walk_class_like_constant_selector(&it.constant, &mut ());
                    return None;
                };
                let is_name = name.value.eq_ignore_ascii_case(b"class");
                return if is_name {
                    class
                } else {
                    Some(self.out.member(class?, text(name.value)))
                };
            }
        };
        let object = self.expression(object);
        let (name, _) = self.selector(property)?;
        Some(self.out.member(object?, &format_smolstr!("${name}")))
    }

    fn selector(&mut self, selector: &'a Selector<'a>) -> Option<(&'a str, Span)> {
        if let Selector::Identifier(name) = selector {
            return Some((text(name.value), name.span));
        }
        self.walk_class_like_member_selector(selector, &mut ());
        None
    }

    fn call(&mut self, call: &'a Call<'a>) -> Option<PathId> {
        let (callee, arguments) = match call {
            Call::Function(it) => (self.function_callee(it.function), &it.argument_list),
            Call::Method(it) => (self.method_callee(it.object, &it.method), &it.argument_list),
            Call::NullSafeMethod(it) => {
                (self.method_callee(it.object, &it.method), &it.argument_list)
            }
            Call::StaticMethod(it) => (self.static_callee(it.class, &it.method), &it.argument_list),
        };
        let values = self.arguments(arguments);
        let callee = callee?;
        let result = callee.path.map(|path| self.out.call(path));
        let modelled = self.laravel_call(&callee, arguments, values);
        self.out.either(modelled, result)
    }

    /// `strlen(...)` counts as a call.
    fn callable(&mut self, callable: &'a PartialApplication<'a>) -> Option<PathId> {
        let (callee, arguments) = match callable {
            PartialApplication::Function(it) => {
                (self.function_callee(it.function), &it.argument_list)
            }
            PartialApplication::Method(it) => {
                (self.method_callee(it.object, &it.method), &it.argument_list)
            }
            PartialApplication::StaticMethod(it) => {
                (self.static_callee(it.class, &it.method), &it.argument_list)
            }
        };
        self.walk_partial_argument_list(arguments, &mut ());
        callee?.path
    }

    fn function_callee(&mut self, function: &'a Expression<'a>) -> Option<Invocation<'a>> {
        let Expression::Identifier(name) = function else {
            let object = self.expression(function)?;
            let path = self.out.member(object, "__invoke");
            let span = is_short(function).then(|| function.span())?;
            // A closure has no `__invoke`, and is nothing to depend on.
            if !matches!(self.out.path_at(object), Path::Function(_)) {
                self.refer(EdgeType::Call, path, span);
            }
            let path = self.out.either(Some(path), Some(object));
            return Some(Invocation { receiver: Receiver::Object, name: "", span, path });
        };
        let (full_name, global) = self.names.resolve(NameKind::Function, text(name.value()));
        let mark = if global.is_some() { UNQUALIFIED_MARK } else { "" };
        let path = self.out.global(&[mark, &full_name, FUNCTION_MARK].concat());
        self.refer(EdgeType::Call, path, name.span());
        let (name, span) = (last_segment(text(name.value())), name.span());
        Some(Invocation { receiver: Receiver::None, name, span, path: Some(path) })
    }

    fn method_callee(
        &mut self,
        object: &'a Expression<'a>,
        method: &'a Selector<'a>,
    ) -> Option<Invocation<'a>> {
        let receiver = if is_this(object) { Receiver::This } else { Receiver::Object };
        let object = self.expression(object);
        self.member_callee(receiver, object, method)
    }

    fn static_callee(
        &mut self,
        class: &'a Expression<'a>,
        method: &'a Selector<'a>,
    ) -> Option<Invocation<'a>> {
        let class = self.class_reference(class);
        self.member_callee(class.map_or(Receiver::Object, Receiver::Class), class, method)
    }

    fn member_callee(
        &mut self,
        receiver: Receiver,
        owner: Option<PathId>,
        method: &'a Selector<'a>,
    ) -> Option<Invocation<'a>> {
        let (name, span) = self.selector(method)?;
        let path = owner.map(|owner| self.out.member(owner, name));
        if let Some(path) = path {
            self.refer(EdgeType::Call, path, span);
        }
        Some(Invocation { receiver, name, span, path })
    }

    /// The values of the first two.
    fn arguments(&mut self, list: &'a ArgumentList<'a>) -> [Option<PathId>; 2] {
        let mut values = list.arguments.iter().map(|argument| self.expression(argument.value()));
        let first_two = [values.next().flatten(), values.next().flatten()];
        values.for_each(drop);
        first_two
    }

    fn closure(&mut self, closure: &'a Closure<'a>) -> Option<PathId> {
        let used = closure.use_clause.iter().flat_map(|clause| clause.variables.iter());
        let captured = used.filter_map(|it| self.variables.get_key_value(it.variable.name));
        let captured = captured.map(|(&name, &value)| (name, value)).collect();
        let result = self.in_function(None, |this| {
            this.variables = captured;
            this.attributes(None, &closure.attribute_lists);
            this.result = this.signature(
                closure.function.span,
                &closure.parameter_list,
                &closure.return_type_hint,
            );
            this.block(closure.body.statements.as_slice());
        })?;
        Some(self.out.function(Some(result), &[]))
    }

    fn arrow_function(&mut self, function: &'a ArrowFunction<'a>) -> Option<PathId> {
        let names = function.parameter_list.parameters.iter().map(|it| it.variable.name);
        let shadowed: Vec<_> =
            names.map(|name| (name, self.variables.get(name).copied())).collect();
        self.attributes(None, &function.attribute_lists);
        let declared = self.signature(
            function.r#fn.span,
            &function.parameter_list,
            &function.return_type_hint,
        );
        let result = self.expression(function.expression).or(declared);
        for (name, value) in shadowed {
            self.set_variable(name, value);
        }
        Some(self.out.function(Some(result?), &[]))
    }

    fn include(&mut self, construct: &Construct<'a>) {
        if let Some((keyword, value)) = inclusion(construct)
            && let Some(path) = included_path(value)
        {
            let path = path.replace('\\', "/").replace("//", "/");
            self.out.import(&path, EdgeType::Require, self.line(keyword));
        }
    }
}

/// A constant path: `./x` starts at the file's folder, and `/x` at its project's.
fn included_path(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Parenthesized(inner) => included_path(inner.expression),
        Expression::Literal(Literal::String(literal)) => Some(text(literal.value?).to_owned()),
        Expression::MagicConstant(MagicConstant::Directory(_)) => Some("./".to_owned()),
        Expression::MagicConstant(MagicConstant::File(_)) => Some("./_".to_owned()),
        Expression::ConstantAccess(it) if it.name.value().ends_with(b"DIRECTORY_SEPARATOR") => {
            Some("/".to_owned())
        }
        Expression::Binary(binary) if binary.operator.is_concatenation() => {
            Some(included_path(binary.lhs)? + &included_path(binary.rhs)?)
        }
        Expression::Call(Call::Function(call)) => {
            let Expression::Identifier(function) = call.function else { return None };
            let argument = |index| call.argument_list.arguments.get(index).map(|it| it.value());
            let path = argument(0).map_or(Some(String::new()), included_path)?;
            match (last_segment(text(function.value())), argument(1)) {
                ("dirname", None) => Some(path + "/.."),
                ("dirname", Some(Expression::Literal(Literal::Integer(levels)))) => {
                    Some(path + &"/..".repeat(u8::try_from(levels.value?).ok()?.into()))
                }
                ("realpath", None) => Some(path),
                ("base_path", None) => Some(format!("/{path}")),
                (helper @ ("app_path" | "config_path" | "database_path"), None) => {
                    Some(format!("/{}/{path}", helper.trim_end_matches("_path")))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// The span of a long chain takes as long to find as the chain is.
fn is_short(expression: &Expression) -> bool {
    matches!(expression, Expression::Variable(_) | Expression::Parenthesized(_))
}

fn is_this(expression: &Expression) -> bool {
    matches!(expression, Expression::Variable(Variable::Direct(it)) if it.name == b"$this")
}

/// The keys and values of an array literal.
pub(super) fn entries<'a>(
    array: &'a Expression<'a>,
) -> impl Iterator<Item = (Option<&'a Expression<'a>>, &'a Expression<'a>)> {
    let elements = match array {
        Expression::Array(it) => it.elements.as_slice(),
        Expression::LegacyArray(it) => it.elements.as_slice(),
        Expression::List(it) => it.elements.as_slice(),
        _ => &[],
    };
    elements.iter().filter_map(|element| match element {
        ArrayElement::KeyValue(it) => Some((Some(it.key), it.value)),
        ArrayElement::Value(it) => Some((None, it.value)),
        _ => None,
    })
}
