//! Calls: their edges, what they expect of callbacks, and what they give.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{
    MAP,
    collector::{Collector, Surroundings},
    functions::wrapped_function,
    terms::{Term, TypeArguments, constant_text, key_name},
    values::{is_plain_data, member_key},
};
use crate::extract::lang::{
    sfc::{EACH, TEMPLATE},
    summary::{EdgeType, Path, PathId},
};

impl<'a> Collector<'a, '_> {
    pub(super) fn call(&mut self, it: &'a CallExpression<'a>) {
        let argument = |position| it.arguments.get(position).and_then(Argument::as_expression);
        self.loading_call(it);
        if self.is_require(&it.callee) {
            argument(0).inspect(|specifier| self.dynamic_import(specifier, EdgeType::Require));
        } else {
            self.refer_to_callee(EdgeType::Call, &it.callee);
        }
        let mut place = self.place;
        let receiver = it.callee.as_member_expression().map(MemberExpression::object);
        match (it.callee_name(), receiver, argument(0)) {
            (Some("computed"), _, Some(Expression::ObjectExpression(accessors))) => {
                self.visit_expression(&it.callee);
                return self.accessors(accessors, None, None);
            }
            (Some("then"), Some(promise), Some(callback)) => {
                let value = self.terms.add(Term::Expression(promise));
                self.expect(callback, Term::Taking(value));
            }
            (Some(EACH), None, Some(items)) if let Some(callback) = argument(1) => {
                let items = self.terms.add(Term::Expression(items));
                let item = self.terms.add(Term::Each(items));
                self.expect(callback, Term::Taking(item));
            }
            (Some(TEMPLATE), None, _) => place = Surroundings { in_template: true, ..place },
            (Some("defineProps"), None, None) => {
                let declared = it.type_arguments.as_ref().and_then(|types| types.params.first());
                self.terms.props = declared.map(|declared| self.terms.add(Term::Type(declared)));
            }
            _ => self.expect_arguments(&it.callee, it.type_arguments.as_deref(), &it.arguments),
        }
        self.within(place, |this| walk::walk_call_expression(this, it));
    }

    pub(super) fn construction(&mut self, it: &'a NewExpression<'a>) {
        self.loading_construction(it);
        self.refer_to_callee(EdgeType::Instantiation, &it.callee);
        self.expect_arguments(&it.callee, it.type_arguments.as_deref(), &it.arguments);
        walk::walk_new_expression(self, it);
    }

    pub(super) fn refer_to_callee(&mut self, edge_type: EdgeType, callee: &Expression<'a>) {
        let callee = self.alloc(callee);
        let inner = callee.get_inner_expression();
        // In `(quick ? one : other)()`, each name is a value, and is used on its own line.
        if matches!(inner, Expression::ConditionalExpression(_)) {
            return;
        }
        let member =
            inner.as_member_expression().and_then(|it| Some((it.object(), member_key(it)?)));
        let target =
            member.map_or(Term::Expression(callee), |(object, name)| Term::Use(object, name));
        // In a chain that spans lines, a call is on the line of its method's name.
        self.spoken_for = inner.span().end;
        self.refer(edge_type, target, self.spoken_for.saturating_sub(1));
    }

    fn expect_arguments(
        &mut self,
        callee: &'a Expression<'a>,
        types: TypeArguments<'a>,
        arguments: &'a [Argument<'a>],
    ) {
        let mut chosen = None;
        for (position, argument) in arguments.iter().enumerate() {
            if let Some(argument) = argument.as_expression().filter(|it| takes_context(it)) {
                let term = Term::Callee(callee, types, arguments);
                let chosen = *chosen.get_or_insert_with(|| self.terms.add(term));
                self.expect(argument, Term::Parameter(chosen, position));
            }
        }
    }

    /// Lets the functions in an expression take their types from a value of the type expected.
    pub(super) fn expect(&mut self, expression: &'a Expression<'a>, expected: Term<'a>) {
        if !takes_context(expression) {
            return;
        }
        let expected = self.terms.add(expected);
        match expression.without_parentheses() {
            Expression::ObjectExpression(object) => {
                for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property)
                {
                    if let Some(key) = key_name(&property.key) {
                        self.expect(&property.value, Term::Member(expected, key));
                    }
                }
            }
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().filter_map(ArrayExpressionElement::as_expression);
                items.for_each(|item| self.expect(item, Term::Element(expected)));
            }
            function => _ = self.terms.expected.insert(function.span(), expected),
        }
    }

    /// Functions among the arguments count only `with_functions`, since they need the callee.
    pub(super) fn chosen_path(
        &mut self,
        callee: &'a Expression<'a>,
        types: TypeArguments<'a>,
        arguments: &'a [Argument<'a>],
        with_functions: bool,
    ) -> Option<PathId> {
        let callee = self.value(callee)?;
        let callee = self.applied(callee, types);
        let is_telling =
            |it: &&Expression| !takes_context(it) || (with_functions && !is_plain_data(it));
        let arguments =
            arguments.iter().map(|it| self.value(it.as_expression().filter(is_telling)?));
        let arguments: Vec<_> = arguments.collect();
        let is_known = arguments.iter().any(Option::is_some);
        Some(if is_known { self.out.given(callee, &arguments) } else { callee })
    }

    pub(super) fn construction_path(&mut self, new: &'a NewExpression<'a>) -> Option<PathId> {
        let types = new.type_arguments.as_deref();
        let is_one_of =
            |names: [&str; 2]| names.iter().any(|name| self.is_global(&new.callee, name));
        let (is_map, is_list) = (is_one_of(["Map", "WeakMap"]), is_one_of(["Set", "Array"]));
        if !is_map && !is_list {
            let class = self.chosen_path(&new.callee, types, &new.arguments, true)?;
            return Some(self.out.instance(class));
        }
        let parts = match types {
            Some(types) => self.type_values(&types.params),
            None => {
                let items = self.value(new.arguments.first()?.as_expression()?)?;
                let item = self.out.each(items, 0);
                if is_map {
                    [0, 1].map(|at| Some(self.out.item(item, at))).to_vec()
                } else {
                    vec![Some(item)]
                }
            }
        };
        Some(if is_map { self.out.native(MAP, &parts) } else { self.out.list((*parts.first()?)?) })
    }

    pub(super) fn call_path(
        &mut self,
        whole: &'a Expression<'a>,
        call: &'a CallExpression<'a>,
    ) -> Option<PathId> {
        if let Some(&known) = self.terms.calls.get(&call.span) {
            return known;
        }
        let path = self.result_path(whole, call);
        self.terms.calls.insert(call.span, path);
        path
    }

    fn result_path(
        &mut self,
        whole: &'a Expression<'a>,
        call: &'a CallExpression<'a>,
    ) -> Option<PathId> {
        let first = call.arguments.first().and_then(Argument::as_expression);
        if self.is_global(&call.callee, "require") {
            return Some(self.required_path(constant_text(first?)?));
        }
        if let Some(function) = wrapped_function(whole) {
            return self.function_path(function.span);
        }
        if let Some(member) = call.callee.as_member_expression() {
            let is_standard = |name: &&str| self.is_global(member.object(), name);
            match (
                ["Object", "Array", "Promise"].into_iter().find(is_standard),
                member.static_property_name(),
            ) {
                (Some(class), Some(method)) => return self.standard_result(class, method, call),
                // A promise counts as its value.
                (_, Some("bind" | "catch" | "finally")) => return self.value(member.object()),
                (_, Some("then")) => return self.value(first?).map(|it| self.out.call(it)),
                _ => {}
            }
        }
        let callee = self.value(&call.callee)?;
        self.library_result(callee, call).or_else(|| {
            let types = call.type_arguments.as_deref();
            let chosen = self.chosen_path(&call.callee, types, &call.arguments, true)?;
            Some(self.out.call(chosen))
        })
    }

    fn standard_result(
        &mut self,
        class: &str,
        method: &str,
        call: &'a CallExpression<'a>,
    ) -> Option<PathId> {
        let mut arguments = call.arguments.iter().filter_map(Argument::as_expression);
        let element = match (class, method) {
            ("Object", "freeze" | "seal" | "create") | ("Promise", "all" | "resolve") => {
                return self.value(arguments.next()?);
            }
            ("Object", "assign") => {
                return arguments.fold(None, |earlier, argument| {
                    let later = self.value(argument);
                    self.out.either(later, earlier)
                });
            }
            ("Object", "values") => self.value(arguments.next()?).map(|it| self.out.element(it)),
            ("Object", "entries") => {
                let value = self.value(arguments.next()?).map(|it| self.out.element(it));
                Some(self.out.tuple(&[None, Some(value?)]))
            }
            ("Array", "from") => match (arguments.next()?, arguments.next()) {
                (items, None) => self.value(items).map(|it| self.out.each(it, 0)),
                (_, Some(mapping)) => self.value(mapping).map(|it| self.out.call(it)),
            },
            _ => None,
        };
        element.map(|element| self.out.list(element))
    }

    /// What a function of Vue, Pinia or React gives, be it imported or auto-imported.
    fn library_result(&mut self, callee: PathId, call: &'a CallExpression<'a>) -> Option<PathId> {
        let name = match (self.out.path_at(callee), self.out.imported(callee)) {
            (Path::Global(name), _) => self.out.text(name),
            (_, Some(("vue" | "pinia" | "react" | "#imports", name))) => name,
            _ => return None,
        };
        let first = call.arguments.first().and_then(Argument::as_expression).map(Term::Expression);
        let declared =
            call.type_arguments.as_ref().and_then(|it| it.params.first()).map(Term::Type);
        let held = declared.or(first);
        match name {
            "reactive" | "shallowReactive" | "readonly" | "markRaw" | "toRaw" | "toRefs"
            | "unref" | "toValue" | "storeToRefs" | "withDefaults" => self.path(held?),
            "defineProps" => self.path(declared?),
            "ref" | "shallowRef" | "defineModel" | "useTemplateRef" => {
                self.path(held?).map(|held| self.ref_path(held))
            }
            "useRef" => self.path(held?).map(|held| self.out.holder("current", held)),
            "useState" if self.out.imported(callee).is_some_and(|it| it.0 == "react") => {
                self.path(held?).map(|held| self.out.tuple(&[Some(held), None]))
            }
            "computed" => self.made_path(declared, first).map(|made| self.ref_path(made)),
            "useMemo" => self.made_path(declared, first),
            // A key or a context counts as a collection of what it provides.
            "createContext" => self.path(held?).map(|held| self.out.list(held)),
            "inject" if declared.is_some() => self.path(declared?),
            "inject" | "useContext" => self.path(first?).map(|key| self.out.element(key)),
            "defineStore" => {
                let mut arguments = call.arguments.iter().filter_map(Argument::as_expression);
                let store = match arguments.find(|it| takes_context(it))? {
                    Expression::ObjectExpression(options) => Some(self.instance_path(options)),
                    setup => self.made_path(None, Some(Term::Expression(setup))),
                };
                Some(self.out.function(store, &[]))
            }
            _ => None,
        }
    }

    /// A value of the declared type, or else what a function makes.
    fn made_path(&mut self, declared: Option<Term<'a>>, maker: Option<Term<'a>>) -> Option<PathId> {
        match declared {
            Some(declared) => self.path(declared),
            None => self.path(maker?).map(|maker| self.out.call(maker)),
        }
    }

    /// Templates, stores and reactive objects unwrap a ref, so it also has its value's members.
    pub(super) fn ref_path(&mut self, held: PathId) -> PathId {
        let wrapped = self.out.holder("value", held);
        self.out.path(Path::Either(wrapped, held))
    }
}

/// Whether an expression is a function, or a literal that may hold one.
fn takes_context(expression: &Expression) -> bool {
    let inner = expression.without_parentheses();
    inner.is_function()
        || matches!(inner, Expression::ObjectExpression(_) | Expression::ArrayExpression(_))
}
