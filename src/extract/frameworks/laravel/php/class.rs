//! A class that is linked to its parents and traits.

use std::rc::Rc;

use itertools::Itertools;
use mago_syntax::ast::{
    AttributeList, ClassLikeMember, Method, TraitUseAdaptation, TraitUseAliasAdaptation,
    TraitUseMethodReference,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Context, Function, Slots, SourceLine, fold};
use crate::extract::lang::php::syntax::text;

pub struct Class<'a> {
    pub name: SmolStr,
    pub context: Rc<Context<'a>>,
    pub place: Option<SourceLine>,
    pub members: &'a [ClassLikeMember<'a>],
    pub attributes: &'a [AttributeList<'a>],
    pub parent: Option<Rc<Class<'a>>>,
    /// Its traits, then its interfaces.
    pub mixins: Vec<Rc<Class<'a>>>,
    /// The folded names of itself and all that it inherits from.
    pub(super) ancestry: Vec<SmolStr>,
    /// It inherits from code that is not in the tree.
    pub is_open: bool,
    /// Some of that code is not the framework's.
    pub has_vendor_part: bool,
    pub is_enum: bool,
    pub is_concrete: bool,
    /// Constants and enum cases under their names, static properties under `$name`.
    pub statics: Slots<'a>,
    pub(super) methods: FxHashMap<SmolStr, Function<'a>>,
}

impl<'a> Class<'a> {
    pub fn method(self: &Rc<Self>, name: &str) -> Option<Function<'a>> {
        let name = fold(name);
        let mut lineage = std::iter::successors(Some(self), |class| class.parent.as_ref());
        lineage.find_map(|class| {
            Some(Function { owner: Some(class.clone()), ..class.methods.get(&name)?.clone() })
        })
    }

    pub fn own_methods(&self) -> impl Iterator<Item = &'a Method<'a>> + use<'a> {
        self.members.iter().filter_map(|member| match member {
            ClassLikeMember::Method(method) => Some(method),
            _ => None,
        })
    }

    /// Those of its traits and parents too.
    pub fn method_names(self: &Rc<Self>) -> Vec<&'a str> {
        let methods = self.lineage().into_iter().flat_map(|class| class.own_methods());
        methods.map(|method| text(method.name.value)).unique_by(|name| fold(name)).collect()
    }

    pub fn trait_names(&self) -> impl Iterator<Item = SmolStr> {
        let names = self.members.iter().flat_map(|member| match member {
            ClassLikeMember::TraitUse(used) => used.trait_names.as_slice(),
            _ => &[],
        });
        names.map(|name| self.context.names.class(text(name.value())))
    }

    /// About how many items a search for a member goes through.
    pub(super) fn search_length(&self) -> usize {
        self.members.len() + self.ancestry.len().pow(2)
    }

    pub fn is_a(&self, name: &str) -> bool {
        self.ancestry.contains(&fold(name))
    }

    /// The class, its traits and interfaces, and then its parents with theirs.
    pub fn lineage(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let mut lineage = vec![self.clone()];
        let mut index = 0;
        while let Some(class) = lineage.get(index).cloned() {
            index += 1;
            for inherited in class.mixins.iter().chain(&class.parent).rev() {
                if !lineage.iter().any(|known| Rc::ptr_eq(known, inherited)) {
                    lineage.insert(index, inherited.clone());
                }
            }
        }
        lineage
    }

    /// Applies an `as` or an `insteadof`.
    pub(super) fn adapt(&mut self, adaptation: &TraitUseAdaptation) {
        let (reference, new_name) = match adaptation {
            TraitUseAdaptation::Alias(TraitUseAliasAdaptation {
                method_reference,
                alias: Some(alias),
                ..
            }) => match method_reference {
                TraitUseMethodReference::Identifier(name) => ((None, name), alias),
                TraitUseMethodReference::Absolute(it) => {
                    ((Some(&it.trait_name), &it.method_name), alias)
                }
            },
            TraitUseAdaptation::Alias(_) => return,
            TraitUseAdaptation::Precedence(precedence) => {
                let it = &precedence.method_reference;
                ((Some(&it.trait_name), &it.method_name), &it.method_name)
            }
        };
        let source = reference.0.map(|name| self.context.names.class(text(name.value())));
        let (original, new_name) = (fold(text(reference.1.value)), fold(text(new_name.value)));
        let mut mixins =
            self.mixins.iter().filter(|it| source.as_ref().is_none_or(|name| it.is_a(name)));
        if let Some(method) = mixins.find_map(|mixin| mixin.methods.get(&original))
            && !self.own_methods().any(|own| fold(text(own.name.value)) == new_name)
        {
            self.methods.insert(new_name, method.clone());
        }
    }
}
