//! PHP's classes, functions and constants.

use std::mem;

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        self, AttributeList, ClassLikeMember, EnumCaseItem, Extends, Function,
        FunctionLikeParameter, FunctionLikeParameterList, FunctionLikeReturnTypeHint, Identifier,
        Implements, LocalIdentifier, Method, MethodBody, Property, PropertyHookList, PropertyItem,
        Sequence,
    },
    walker::MutWalker,
};

use super::{Class, Front, syntax::text, types::tagged};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, Path, PathId, SymbolKind,
};

type Attributes<'a> = Sequence<'a, AttributeList<'a>>;

/// What classes, interfaces, traits and enums have in common.
pub(super) struct ClassLike<'a> {
    kind: SymbolKind,
    /// `None` for an anonymous class.
    name: Option<&'a LocalIdentifier<'a>>,
    span: Span,
    attributes: &'a Attributes<'a>,
    extends: Option<&'a Extends<'a>>,
    implements: Option<&'a Implements<'a>>,
    members: &'a [ClassLikeMember<'a>],
}

macro_rules! class_like {
    ($node:ident, $kind:ident, |$it:ident| $name:expr, $extends:expr, $implements:expr) => {
        impl<'a> From<&'a ast::$node<'a>> for ClassLike<'a> {
            fn from($it: &'a ast::$node<'a>) -> Self {
                Self {
                    kind: SymbolKind::$kind,
                    name: $name,
                    span: $it.span(),
                    attributes: &$it.attribute_lists,
                    extends: $extends,
                    implements: $implements,
                    members: $it.members.as_slice(),
                }
            }
        }
    };
}

class_like!(Class, Class, |it| Some(&it.name), it.extends.as_ref(), it.implements.as_ref());
class_like!(AnonymousClass, Class, |it| None, it.extends.as_ref(), it.implements.as_ref());
class_like!(Interface, Interface, |it| Some(&it.name), it.extends.as_ref(), None);
class_like!(Trait, Trait, |it| Some(&it.name), None, None);
class_like!(Enum, Enum, |it| Some(&it.name), None, it.implements.as_ref());

impl<'a> Front<'a> {
    pub(super) fn class_like(&mut self, class: ClassLike<'a>) {
        let id = class.name.map(|it| self.declare(it.value, it.span, class.kind, class.span, None));
        let own = id.map(|id| self.out.declared(id));
        let outer_class = mem::replace(&mut self.class, Class { id, own, ..Class::default() });
        let outer_owner = self.owner;
        self.owner = id.or(outer_owner);
        self.attributes(id, class.attributes);

        // Members come from traits first, then from the parent, then from interfaces.
        for member in class.members {
            if let ClassLikeMember::TraitUse(traits) = member {
                traits.trait_names.iter().for_each(|name| _ = self.base(Inheritance::Mixes, name));
            }
        }
        for name in class.extends.iter().flat_map(|extends| extends.types.iter()) {
            let parent = self.base(Inheritance::Extends, name);
            self.class.parent = Some(id.map_or(parent, |id| self.out.path(Path::Super(id))));
            self.class.own.get_or_insert(parent);
        }
        for name in class.implements.iter().flat_map(|implements| implements.types.iter()) {
            self.base(Inheritance::Implements, name);
        }
        self.documented_members(class.span);

        // Methods come last, so that they can give a type to any property.
        for member in class.members {
            self.data_member(member);
        }
        for member in class.members {
            if let ClassLikeMember::Method(method) = member {
                self.method(method);
            }
        }
        (self.class, self.owner) = (outer_class, outer_owner);
    }

    fn base(&mut self, relation: Inheritance, name: &Identifier<'a>) -> PathId {
        let path = self.class_name(name);
        let (full_name, line) = (self.names.class(text(name.value())), self.line(name.span()));
        match self.class.id {
            Some(id) => self.out.base(id, relation, path, &full_name, line),
            None => self.out.refer(self.owner, relation.edge_type(), path, line),
        }
        path
    }

    fn data_member(&mut self, member: &'a ClassLikeMember<'a>) {
        match member {
            ClassLikeMember::Constant(constants) => {
                constants.hint.as_ref().and_then(|hint| self.hint(hint, None));
                for item in constants.items.iter() {
                    let id = self.member(
                        item.name.value,
                        item.name.span,
                        SymbolKind::Constant,
                        member.span(),
                    );
                    self.attributes(id, &constants.attribute_lists);
                    self.initialise(id, item.value);
                }
            }
            ClassLikeMember::EnumCase(case) => {
                let name = case.item.name();
                let id = self.member(name.value, name.span, SymbolKind::Constant, member.span());
                self.attributes(id, &case.attribute_lists);
                let this = self.this();
                self.set_value(id, this);
                if let EnumCaseItem::Backed(item) = &case.item {
                    self.expression(item.value);
                }
            }
            ClassLikeMember::Property(property) => self.property(property),
            ClassLikeMember::Method(_) | ClassLikeMember::TraitUse(_) => {}
        }
    }

    fn property(&mut self, property: &'a Property<'a>) {
        let (attributes, items, hooks) = match property {
            Property::Plain(it) => (&it.attribute_lists, it.items.as_slice(), None),
            Property::Hooked(it) => {
                (&it.attribute_lists, std::slice::from_ref(&it.item), Some(&it.hook_list))
            }
        };
        let span = property.span();
        let declared = property.hint().and_then(|hint| self.hint(hint, None));
        let documented = tagged(self.docblock(span), "var").next();
        let documented = documented.and_then(|(written, _)| self.doc_type(written));
        let value = self.out.either(declared, documented);
        for item in items {
            let id =
                self.member(item.variable().name, item.variable().span, SymbolKind::Property, span);
            self.attributes(id, attributes);
            self.set_value(id, value);
            if let PropertyItem::Concrete(item) = item {
                self.initialise(id, item.value);
                self.laravel_property(text(item.variable.name), item.value);
            }
            self.hooks(id, hooks);
        }
    }

    fn hooks(&mut self, property: Option<DeclarationId>, hooks: Option<&'a PropertyHookList<'a>>) {
        for hook in hooks.iter().flat_map(|list| list.hooks.iter()) {
            self.in_function(property, |this| {
                this.attributes(None, &hook.attribute_lists);
                hook.parameter_list.iter().for_each(|list| this.parameters(list, ""));
                this.walk_property_hook_body(&hook.body, &mut ());
            });
        }
    }

    pub(super) fn constants(&mut self, constants: &'a ast::Constant<'a>) {
        for item in constants.items.iter() {
            let id = self.declare(
                item.name.value,
                item.name.span,
                SymbolKind::Constant,
                constants.span(),
                None,
            );
            self.attributes(Some(id), &constants.attribute_lists);
            self.initialise(Some(id), item.value);
        }
    }

    fn initialise(&mut self, id: Option<DeclarationId>, value: &'a ast::Expression<'a>) {
        let outer = self.owner;
        self.owner = id.or(outer);
        let value = self.expression(value);
        self.set_value(id, value);
        self.owner = outer;
    }

    fn method(&mut self, method: &'a Method<'a>) {
        let span = method.span();
        let id = self.member(method.name.value, method.name.span, SymbolKind::Method, span);
        self.in_function(id, |this| {
            this.attributes(id, &method.attribute_lists);
            let value = this.signature(span, &method.parameter_list, &method.return_type_hint);
            this.laravel_listener(method);
            if let MethodBody::Concrete(body) = &method.body {
                this.block(body.statements.as_slice());
            }
            let is_fluent = this.this().is_some_and(|own| this.result == Some(own));
            let returned =
                if is_fluent { Some(this.out.path(Path::Receiver)) } else { this.result };
            // `self` is what a fluent method was declared to give before PHP had `static`.
            let value = if is_fluent && value == this.result { None } else { value };
            this.set_value(id, value.or(returned));
        });
    }

    pub(super) fn function(&mut self, function: &'a Function<'a>) {
        let (name, span) = (&function.name, function.span());
        let id = Some(self.declare(name.value, name.span, SymbolKind::Function, span, None));
        self.in_function(id, |this| {
            this.attributes(id, &function.attribute_lists);
            let value = this.signature(span, &function.parameter_list, &function.return_type_hint);
            this.block(function.body.statements.as_slice());
            this.set_value(id, value.or(this.result));
        });
    }

    /// Runs `work` with variables of its own, and gives the value that it returned.
    pub(super) fn in_function(
        &mut self,
        id: Option<DeclarationId>,
        work: impl FnOnce(&mut Self),
    ) -> Option<PathId> {
        let outer = (self.owner, mem::take(&mut self.variables), self.result.take());
        self.owner = id.or(self.owner);
        work(self);
        let result = self.result;
        (self.owner, self.variables, self.result) = outer;
        result
    }

    /// Binds the parameters, and gives the declared result.
    pub(super) fn signature(
        &mut self,
        span: Span,
        parameters: &'a FunctionLikeParameterList<'a>,
        returns: &'a Option<FunctionLikeReturnTypeHint<'a>>,
    ) -> Option<PathId> {
        let docblock = self.docblock(span);
        self.parameters(parameters, docblock);
        let declared =
            returns.as_ref().and_then(|it| self.hint(&it.hint, Some(EdgeType::ReturnType)));
        let documented = tagged(docblock, "return").next();
        let documented = documented.and_then(|(written, _)| self.doc_type(written));
        self.out.either(declared, documented)
    }

    fn parameters(&mut self, list: &'a FunctionLikeParameterList<'a>, docblock: &'a str) {
        for parameter in list.parameters.iter() {
            let name = parameter.variable.name;
            let hint = parameter.hint.as_ref();
            let value =
                hint.and_then(|hint| self.hint(hint, Some(EdgeType::ParamType))).or_else(|| {
                    let documented =
                        tagged(docblock, "param").find(|(_, it)| it.as_bytes() == name);
                    self.doc_type(documented?.0)
                });
            let value = match parameter.ellipsis {
                Some(_) => value.map(|each| self.out.path(Path::List(each))),
                None => value,
            };
            self.set_variable(name, value);
            let property = self.promote(parameter, value);
            self.attributes(property, &parameter.attribute_lists);
            self.hooks(property, parameter.hooks.as_ref());
            if let Some(default) = &parameter.default_value {
                self.expression(default.value);
            }
        }
    }

    fn promote(
        &mut self,
        parameter: &FunctionLikeParameter<'a>,
        value: Option<PathId>,
    ) -> Option<DeclarationId> {
        let variable = parameter.is_promoted_property().then_some(&parameter.variable)?;
        let span =
            parameter.modifiers.first().map_or(variable.span, |it| it.span().join(variable.span));
        let id = self.member(variable.name, variable.span, SymbolKind::Property, span);
        self.set_value(id, value);
        id
    }

    pub(super) fn attributes(&mut self, owner: Option<DeclarationId>, lists: &'a Attributes<'a>) {
        for attribute in lists.iter().flat_map(|list| list.attributes.iter()) {
            self.class_name(&attribute.name);
            self.import_in_place(&attribute.name);
            if let Some(owner) = owner {
                let name = self.names.class(text(attribute.name.value()));
                self.out.decorator(owner, &name);
                if matches!(&*name, "Deprecated" | "JetBrains\\PhpStorm\\Deprecated") {
                    self.out.doc_tag(owner, "deprecated", "");
                }
            }
            if let Some(arguments) = &attribute.argument_list {
                self.walk_argument_list(arguments, &mut ());
            }
        }
    }

    /// The members of an anonymous class are not symbols.
    fn member(
        &mut self,
        name: &'a [u8],
        at: Span,
        kind: SymbolKind,
        whole: Span,
    ) -> Option<DeclarationId> {
        let id = self.declare(name, at, kind, whole, Some(self.class.id?));
        if kind == SymbolKind::Property {
            self.class.properties.insert(text(name).trim_start_matches('$'), id);
        }
        Some(id)
    }

    fn declare(
        &mut self,
        name: &[u8],
        at: Span,
        kind: SymbolKind,
        whole: Span,
        parent: Option<DeclarationId>,
    ) -> DeclarationId {
        let lines = self.line(at)..=self.source.line(whole.end.offset.saturating_sub(1));
        let id = self.out.declare(text(name), kind, lines, parent);
        self.out.doc_comment(id, self.docblock(whole));
        id
    }

    fn set_value(&mut self, id: Option<DeclarationId>, value: Option<PathId>) {
        if let Some(id) = id {
            self.out.set_value(id, value);
        }
    }
}
