//! Declares the functions of object literals, among them the options of components and stores.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{
    collector::{Collector, Surroundings},
    declarations::Named,
    functions::{Callable, wrapped_function},
    terms::{Fact, Term, TermId, key_name},
};
use crate::extract::{
    lang::summary::{DeclarationId, PathId, SymbolKind},
    workspace::paths,
};

/// Options that only group members. In those, `this` is the component or store.
const GROUPS: [&str; 8] =
    ["actions", "computed", "filters", "getters", "methods", "mutations", "props", "watch"];

impl<'a> Collector<'a, '_> {
    /// Reads an object literal, given its key in the object around it and the `this` there.
    pub(super) fn object(
        &mut self,
        object: &'a ObjectExpression<'a>,
        key: Option<&str>,
        outer: Option<TermId>,
    ) {
        let is_group = |key: Option<&str>| key.is_some_and(|key| GROUPS.contains(&key));
        let this = if is_group(key) {
            outer
        } else if properties(object).any(|it| is_group(key_name(&it.key))) {
            let instance = self.terms.add(Term::Options(object));
            self.terms.instance.get_or_insert(instance);
            Some(instance)
        } else {
            has_functions(object).then(|| self.terms.add(Term::Object(object)))
        };
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => self.member(property, key, this),
                ObjectPropertyKind::SpreadProperty(spread) => self.visit_spread_element(spread),
            }
        }
    }

    fn member(
        &mut self,
        property: &'a ObjectProperty<'a>,
        group: Option<&str>,
        this: Option<TermId>,
    ) {
        self.visit_property_key(&property.key);
        let value = &property.value;
        let Some(named) = member_name(&property.key, property.span) else {
            return self.visit_expression(value);
        };
        self.store_state(named.name, value);
        if let Some(function) = wrapped_function(value) {
            let kind =
                if property.kind.is_accessor() { SymbolKind::Property } else { SymbolKind::Method };
            let is_setup = named.name == "setup" && group.is_none() && self.component.is_some();
            let declaration = (!is_setup).then(|| self.declare(named, kind));
            return self.wrapped(value, function, declaration, this);
        }
        match (value.get_inner_expression(), group) {
            (Expression::ObjectExpression(parts), Some("computed" | "watch"))
                if has_functions(parts) =>
            {
                let declaration = self.declare(named, SymbolKind::Method);
                self.declared.insert(parts.span, declaration);
                self.accessors(parts, Some(declaration), this);
            }
            (Expression::ArrayExpression(_), Some("watch")) => {
                let inside = Some(self.declare(named, SymbolKind::Method));
                let place = Surroundings { parent: inside, owner: inside, ..self.place };
                self.within(place, |this| this.watchers(value));
            }
            (Expression::ObjectExpression(inner), _) => {
                // `api.loans.list` and `api.books.list` must not both become `api.list`.
                let parent = self.place.parent.map(|parent| self.out.declaration(parent).kind);
                let mut place = self.place;
                if parent.is_some_and(|kind| kind.holds_value())
                    && !GROUPS.contains(&named.name)
                    && has_functions(inner)
                {
                    let declaration = self.declare(named, SymbolKind::Property);
                    self.terms.state(Fact::Value(declaration), Term::Object(inner));
                    place.parent = Some(declaration);
                }
                self.within(place, |it| it.object(inner, Some(named.name), this));
            }
            _ => self.visit_expression(value),
        }
    }

    /// Reads `{ get, set }` or `{ handler }`, whose functions are parts of one member.
    pub(super) fn accessors(
        &mut self,
        parts: &'a ObjectExpression<'a>,
        member: Option<DeclarationId>,
        this: Option<TermId>,
    ) {
        for part in properties(parts) {
            match wrapped_function(&part.value) {
                Some(function) => self.wrapped(&part.value, function, member, this),
                None => self.visit_expression(&part.value),
            }
        }
    }

    /// The instance that some options make: it has their members, and those of their mixins.
    pub(super) fn instance_path(&mut self, options: &'a ObjectExpression<'a>) -> PathId {
        let key = Span::empty(options.span.start);
        if let Some(&known) = self.terms.objects.get(&key) {
            return known;
        }
        let mut members = Vec::new();
        for option in properties(options) {
            let value = self.terms.add(Term::Expression(&option.value));
            match (key_name(&option.key), &option.value) {
                (Some("actions" | "computed" | "getters" | "methods"), _) => {
                    members.push(Term::Same(value))
                }
                (Some("data" | "setup" | "state"), _) => members.push(Term::Result(value)),
                (Some("mixins"), Expression::ArrayExpression(mixins)) => {
                    for mixin in
                        mixins.elements.iter().filter_map(ArrayExpressionElement::as_expression)
                    {
                        let mixin = self.terms.add(Term::Expression(mixin));
                        members
                            .splice(..0, ["computed", "methods"].map(|it| Term::Member(mixin, it)));
                    }
                }
                _ => {}
            }
        }
        let instance = self.literal_path(key, members.into_iter().map(|it| (None, it)));
        self.terms.instances.insert(instance);
        instance
    }

    /// Declares the keys of a store's state, which components map by name.
    pub(super) fn store_state(&mut self, name: &str, value: &'a Expression<'a>) {
        if !matches!(name, "state" | "default") {
            return;
        }
        let in_state_file = || paths::stem(self.source.path) == "state";
        let marks = ["mutations", "getters", "namespaced"];
        let in_store = || in_state_file() || marks.iter().any(|it| self.source.text.contains(it));
        let state = wrapped_function(value).map_or(Some(value), Callable::result);
        if let Some(Expression::ObjectExpression(state)) =
            state.map(Expression::get_inner_expression)
            && (name == "state" || in_state_file())
            && in_store()
        {
            let values = properties(state).filter(|it| wrapped_function(&it.value).is_none());
            for named in values.filter_map(|it| member_name(&it.key, it.span)) {
                self.declare(named, SymbolKind::Property);
            }
        }
    }

    fn watchers(&mut self, watchers: &'a Expression<'a>) {
        match watchers.get_inner_expression() {
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().filter_map(ArrayExpressionElement::as_expression);
                items.for_each(|watcher| self.watchers(watcher));
            }
            Expression::ObjectExpression(parts) => self.accessors(parts, None, None),
            watcher => self.visit_expression(watcher),
        }
    }
}

fn properties<'a>(
    object: &'a ObjectExpression<'a>,
) -> impl Iterator<Item = &'a ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
}

fn has_functions<'a>(object: &'a ObjectExpression<'a>) -> bool {
    properties(object).any(|it| wrapped_function(&it.value).is_some())
}

/// A computed key such as `[types.LOAD]` is named after its constant.
pub(super) fn member_name<'a>(key: &PropertyKey<'a>, member: Span) -> Option<Named<'a>> {
    let name = key_name(key).or_else(|| match key {
        PropertyKey::Identifier(name) => Some(name.name.as_str()),
        PropertyKey::StaticMemberExpression(member) => Some(member.property.name.as_str()),
        _ => None,
    })?;
    Some(Named { name, span: Span::new(key.span().start, member.end), start: member.start })
}
