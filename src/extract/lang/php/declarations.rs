//! PHP's classes, functions and constants.

use std::mem;

use mago_span::{HasSpan, Span};
use mago_syntax::{
    ast::{
        self, AttributeList, ClassLikeMember, EnumCaseItem, Extends, FunctionLikeParameter,
        Identifier, Implements, LocalIdentifier, Property, PropertyHookList, PropertyItem,
        Sequence, TraitUse, TraitUseAdaptation, TraitUseMethodReference, TraitUseSpecification,
    },
    walker::MutWalker,
};

use super::{ADAPTED_MARK, Class, Front, doc_types::tagged, syntax::text};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, Path, PathId, SymbolKind,
};

/// How many traits of one `use` are searched for a method that is renamed.
const MAX_TRAITS: usize = 32;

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
        class.name.inspect(|name| self.offer_policy(text(name.value)));
        let (docblock, outer_templates) = (self.docblock(class.span), self.templates.len());
        self.class.templates = self.declare_templates(id, docblock);

        // Members come from traits first, then from the parent, then from interfaces.
        let traits = class.members.iter().filter_map(|member| match member {
            ClassLikeMember::TraitUse(used) => Some(used),
            _ => None,
        });
        for used in traits.clone() {
            let docblock = self.docblock(used.r#use.span);
            used.trait_names
                .iter()
                .for_each(|name| _ = self.base(Inheritance::Mixes, name, docblock));
        }
        traits.for_each(|used| self.adaptations(used));
        for name in class.extends.iter().flat_map(|extends| extends.types.iter()) {
            let parent = self.base(Inheritance::Extends, name, docblock);
            self.class.parent = Some(id.map_or(parent, |id| self.out.path(Path::Super(id))));
            self.class.own.get_or_insert(parent);
        }
        for name in class.implements.iter().flat_map(|implements| implements.types.iter()) {
            self.base(Inheritance::Implements, name, docblock);
        }
        self.documented_members(docblock);

        // Methods come last, so that they can give a type to any property.
        for member in class.members {
            self.data_member(member);
        }
        for member in class.members {
            if let ClassLikeMember::Method(method) = member {
                self.method(method);
            }
        }
        if let Some(id) = id.filter(|_| self.class.templates > 0) {
            self.out.signature(id, self.class.templates, &[], false);
        }
        self.templates.truncate(outer_templates);
        self.skip_docblocks(Span { start: class.span.end, ..class.span });
        (self.class, self.owner) = (outer_class, outer_owner);
    }

    /// `as` and `insteadof`
    fn adaptations(&mut self, used: &'a TraitUse<'a>) {
        let TraitUseSpecification::Concrete(block) = &used.specification else { return };
        for adaptation in block.adaptations.iter() {
            let (source, method, new_name) = match adaptation {
                TraitUseAdaptation::Precedence(it) => {
                    let method = &it.method_reference.method_name;
                    (Some(&it.method_reference.trait_name), method, Some(method))
                }
                TraitUseAdaptation::Alias(it) => match &it.method_reference {
                    TraitUseMethodReference::Identifier(method) => {
                        (None, method, it.alias.as_ref())
                    }
                    TraitUseMethodReference::Absolute(of) => {
                        (Some(&of.trait_name), &of.method_name, it.alias.as_ref())
                    }
                },
            };
            let all = used.trait_names.iter().filter(|_| source.is_none()).take(MAX_TRAITS);
            let traits = source.into_iter().chain(all).fold(None, |earlier, name| {
                let named = self.class_name(name);
                self.out.either(earlier, Some(named))
            });
            let found =
                self.member_use(EdgeType::Reference, traits, text(method.value), method.span);
            if let (Some(found), Some(name), Some(magic)) = (found, new_name, self.magic_members())
            {
                let name = format!("{ADAPTED_MARK}{}", text(name.value)).to_ascii_lowercase();
                self.out.bind(magic, &name, found);
            }
        }
    }

    fn base(&mut self, relation: Inheritance, name: &Identifier<'a>, docblock: &'a str) -> PathId {
        let class = self.class_name(name);
        let path = self.documented_base(class, docblock);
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
        let value = self.with_documented(declared, documented.map(|(written, _)| written));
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

    pub(super) fn hooks(
        &mut self,
        property: Option<DeclarationId>,
        hooks: Option<&'a PropertyHookList<'a>>,
    ) {
        for hook in hooks.iter().flat_map(|list| list.hooks.iter()) {
            self.in_function(property, |this| {
                this.attributes(None, &hook.attribute_lists);
                hook.parameter_list.iter().for_each(|list| _ = this.parameters(list, "", None));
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

    pub(super) fn promote(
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
            let class = self.class_name(&attribute.name);
            self.out.refer(
                owner.or(self.owner),
                EdgeType::Reference,
                class,
                self.line(attribute.name.span()),
            );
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
    pub(super) fn member(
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

    pub(super) fn declare(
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

    pub(super) fn set_value(&mut self, id: Option<DeclarationId>, value: Option<PathId>) {
        if let Some(id) = id {
            self.out.set_value(id, value);
        }
    }
}
