//! Declares the functions of object literals, among them the options of components and stores.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{
    collector::{Collector, Place},
    declarations::Named,
    functions::{Callable, wrapped_function},
    terms::{Fact, Term, TermId, key_name},
};
use crate::extract::{
    lang::summary::{DeclarationId, SymbolKind},
    workspace::paths,
};

/// Options that only group members. In those, `this` is the component or store.
const GROUPS: [&str; 8] =
    ["actions", "computed", "filters", "getters", "methods", "mutations", "props", "watch"];

impl<'a> Collector<'a, '_> {
    /// Reads an object literal, given its key in the object around it.
    pub(super) fn object(&mut self, object: &'a ObjectExpression<'a>, key: Option<&str>) {
        let is_options = key.is_some_and(|key| GROUPS.contains(&key))
            || properties(object)
                .any(|it| key_name(&it.key).is_some_and(|key| GROUPS.contains(&key)));
        let has_functions = properties(object).any(|it| wrapped_function(&it.value).is_some());
        let this = (has_functions && !is_options).then(|| self.terms.add(Term::Object(object)));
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
            let is_setup = named.name == "setup" && group.is_none();
            let declaration = (!is_setup).then(|| self.declare(named, kind));
            return self.wrapped(value, function, declaration, this);
        }
        let has_functions = |it| properties(it).any(|it| wrapped_function(&it.value).is_some());
        match (value.get_inner_expression(), group) {
            (Expression::ObjectExpression(parts), Some("computed" | "watch"))
                if has_functions(parts) =>
            {
                let declaration = self.declare(named, SymbolKind::Method);
                self.accessors(parts, Some(declaration));
            }
            (Expression::ArrayExpression(_), Some("watch")) => {
                let inside = Some(self.declare(named, SymbolKind::Method));
                let place = Place { parent: inside, owner: inside, ..self.place };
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
                self.within(place, |this| this.object(inner, Some(named.name)));
            }
            _ => self.visit_expression(value),
        }
    }

    /// Reads `{ get, set }` or `{ handler }`, whose functions are parts of one member.
    pub(super) fn accessors(
        &mut self,
        parts: &'a ObjectExpression<'a>,
        member: Option<DeclarationId>,
    ) {
        for part in properties(parts) {
            match wrapped_function(&part.value) {
                Some(function) => self.wrapped(&part.value, function, member, None),
                None => self.visit_expression(&part.value),
            }
        }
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
            Expression::ObjectExpression(parts) => self.accessors(parts, None),
            watcher => self.visit_expression(watcher),
        }
    }
}

fn properties<'a>(
    object: &'a ObjectExpression<'a>,
) -> impl Iterator<Item = &'a ObjectProperty<'a>> {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property)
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
