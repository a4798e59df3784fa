//! Finds classes by name, and links them to their parents and traits.

use std::{cmp::Reverse, rc::Rc};

use mago_syntax::ast::{
    AttributeList, ClassLikeMember, Extends, Implements, MethodBody, Modifier, Sequence, Statement,
    TraitUseSpecification,
};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    Args, Class, Context, Function, Interpreter, READ_PER_STEP, Truth, Value, fold,
    functions::Body, is_unknown, unseen::is_framework,
};
use crate::extract::{
    lang::php::syntax::{last_segment, text},
    workspace::{FileId, Question, paths},
};

/// How many files with a class's name are tried, the likeliest first.
const MAX_CANDIDATES: usize = 6;

#[derive(Default)]
pub struct Classes<'a> {
    declared: FxHashMap<SmolStr, Declaration<'a>>,
    linked: FxHashMap<SmolStr, Option<Rc<Class<'a>>>>,
    /// PHP files by their name without extension.
    files: Option<FxHashMap<&'a str, Vec<FileId>>>,
}

/// A class, trait, interface or enum as it is written.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub name: SmolStr,
    pub context: Rc<Context<'a>>,
    pub offset: u32,
    pub extends: Option<&'a Extends<'a>>,
    pub implements: Option<&'a Implements<'a>>,
    pub members: &'a Sequence<'a, ClassLikeMember<'a>>,
    pub attributes: &'a [AttributeList<'a>],
    pub is_enum: bool,
    pub is_concrete: bool,
}

impl<'a> Interpreter<'a> {
    /// Declares the function or class that a statement holds, unless its name is taken.
    pub(super) fn declare(&mut self, context: &Rc<Context<'a>>, statement: &'a Statement<'a>) {
        let (name, extends, implements, members) = match statement {
            Statement::Function(function) => {
                let name = fold(&context.names.declared(text(function.name.value)));
                let body = Body::Block(function.body.statements.as_slice());
                self.functions.entry(name).or_insert_with(|| {
                    Function::new(
                        &function.parameter_list,
                        &function.return_type_hint,
                        body,
                        context.clone(),
                    )
                });
                return;
            }
            Statement::Class(class) => {
                (&class.name, &class.extends, &class.implements, &class.members)
            }
            Statement::Interface(class) => (&class.name, &class.extends, &None, &class.members),
            Statement::Trait(class) => (&class.name, &None, &None, &class.members),
            Statement::Enum(class) => (&class.name, &None, &class.implements, &class.members),
            _ => return,
        };
        let class = if let Statement::Class(class) = statement { Some(class) } else { None };
        let concrete = class.filter(|class| !class.modifiers.iter().any(Modifier::is_abstract));
        self.declare_class(Declaration {
            name: context.names.declared(text(name.value)),
            context: context.clone(),
            offset: name.span.start.offset,
            extends: extends.as_ref(),
            implements: implements.as_ref(),
            members,
            attributes: class.map_or(&[], |class| class.attribute_lists.as_slice()),
            is_enum: matches!(statement, Statement::Enum(_)),
            is_concrete: concrete.is_some(),
        });
    }

    pub(super) fn declare_class(&mut self, declaration: Declaration<'a>) {
        let key = fold(&declaration.name);
        if !self.classes.declared.contains_key(&key) {
            self.classes.linked.remove(&key);
            self.classes.declared.insert(key, declaration);
        }
    }

    pub fn class(&mut self, name: &str) -> Option<Rc<Class<'a>>> {
        let key = fold(name);
        if let Some(known) = self.classes.linked.get(&key).cloned() {
            self.charge(known.as_ref().map_or(0, |class| class.search_length()) / READ_PER_STEP);
            return known;
        }
        let name = name.trim_start_matches('\\');
        if !self.classes.declared.contains_key(&key) && !name.contains(is_unknown) {
            self.autoload(name, &key);
        }
        if !self.classes.declared.contains_key(&key) {
            self.load_prelude_for(&key);
        }
        // A class that inherits from itself finds nothing.
        self.classes.linked.insert(key.clone(), None);
        let class = match self.classes.declared.get(&key).cloned() {
            Some(declaration) => self.nested(|this| this.link(declaration)),
            None if name.contains('\\') => None,
            None => {
                let target = self.call_function("assay_alias", Args::of([name.into()]));
                target.known_text().and_then(|target| self.nested(|this| this.class(target))?)
            }
        };
        self.classes.linked.insert(key, class.clone());
        class
    }

    /// Looks in the files named after the class, which serves for every autoloading scheme.
    fn autoload(&mut self, name: &str, key: &str) {
        if key.starts_with("illuminate\\") {
            return;
        }
        let workspace = self.workspace;
        workspace.lookup().depend_on(Question::Stem(last_segment(name)));
        let files = self.classes.files.get_or_insert_with(|| {
            let mut files = FxHashMap::<_, Vec<_>>::default();
            for file in workspace.unwatched().files() {
                if let Some(stem) = paths::file_name(workspace.path(file)).strip_suffix(".php") {
                    files.entry(stem).or_default().push(file);
                }
            }
            files
        });
        let mut candidates = files.get(last_segment(name)).cloned().unwrap_or_default();
        candidates.sort_by_cached_key(|&file| {
            let path = workspace.path(file);
            let folders = path.to_ascii_lowercase().replace(['-', '_'], "");
            let shared = key
                .split('\\')
                .filter(|part| folders.split('/').any(|folder| folder == *part))
                .count();
            Reverse((paths::below(&self.app.root, path).is_some(), shared, Reverse(path.len())))
        });
        for file in candidates.into_iter().take(MAX_CANDIDATES) {
            self.file(file);
            if self.classes.declared.contains_key(key) {
                return;
            }
        }
    }

    pub(super) fn link(&mut self, declaration: Declaration<'a>) -> Rc<Class<'a>> {
        let Declaration {
            name,
            context,
            offset,
            extends,
            implements,
            members,
            attributes,
            is_enum,
            is_concrete,
        } = declaration;
        let mut class = Class {
            ancestry: vec![fold(&name)],
            name,
            place: context.file.place(offset),
            context: context.clone(),
            members: members.as_slice(),
            attributes,
            parent: None,
            mixins: Vec::new(),
            is_open: false,
            has_vendor_part: false,
            is_enum,
            is_concrete,
            statics: self.new_slots().made_ancient(),
            methods: FxHashMap::default(),
        };
        self.cyclic_slots.push(class.statics.clone());
        if let Some(parent) = extends.and_then(|extends| extends.types.first()) {
            let name = context.names.class(text(parent.value()));
            let parent = self.class(&name);
            class.is_open = parent.as_ref().is_none_or(|parent| parent.is_open);
            class.has_vendor_part = parent.is_none() && !is_framework(&name);
            class.parent = parent.or_else(|| self.class(stand_in(&name)?));
            class.ancestry.push(fold(&name));
        }
        for member in class.members {
            self.add_member(&mut class, member);
        }
        let further = extends.iter().flat_map(|interface| interface.types.iter().skip(1));
        for interface in implements.iter().flat_map(|it| it.types.iter()).chain(further) {
            let name = context.names.class(text(interface.value()));
            class.mixins.extend(self.class(&name));
            class.ancestry.push(fold(&name));
        }
        let inherited =
            class.mixins.iter().chain(&class.parent).flat_map(|inherited| &inherited.ancestry);
        class.ancestry.extend(inherited.cloned());
        class.has_vendor_part |=
            class.mixins.iter().chain(&class.parent).any(|it| it.has_vendor_part);
        if class.methods.contains_key("__tostring") {
            class.ancestry.push("stringable".into());
        }
        class.ancestry.sort_unstable();
        class.ancestry.dedup();
        Rc::new(class)
    }

    fn add_member(&mut self, class: &mut Class<'a>, member: &'a ClassLikeMember<'a>) {
        match member {
            ClassLikeMember::Method(method) => {
                if let MethodBody::Concrete(block) = &method.body {
                    let body = Body::Block(block.statements.as_slice());
                    let function = Function::new(
                        &method.parameter_list,
                        &method.return_type_hint,
                        body,
                        class.context.clone(),
                    );
                    let is_private = method.modifiers.iter().any(Modifier::is_private);
                    class
                        .methods
                        .insert(fold(text(method.name.value)), Function { is_private, ..function });
                }
            }
            ClassLikeMember::TraitUse(used) => {
                for name in used.trait_names.iter() {
                    let name = class.context.names.class(text(name.value()));
                    let Some(mixin) = self.class(&name) else {
                        class.has_vendor_part |= !is_framework(&name);
                        class.is_open = true;
                        continue;
                    };
                    for (name, method) in &mixin.methods {
                        class.methods.entry(name.clone()).or_insert_with(|| method.clone());
                    }
                    class.mixins.push(mixin);
                }
                if let TraitUseSpecification::Concrete(specification) = &used.specification {
                    specification.adaptations.iter().for_each(|adaptation| class.adapt(adaptation));
                }
            }
            _ => {}
        }
    }

    pub(super) fn is_instance(&mut self, value: &Value<'a>, class: &str) -> Truth {
        match value.plain() {
            Value::Closure(_) => Truth::Known(fold(class) == "closure"),
            Value::Object(object) => match &object.class {
                Some(own) if own.is_a(class) => Truth::Known(true),
                Some(own) if own.is_enum => {
                    Truth::Known(matches!(fold(class).as_str(), "backedenum" | "unitenum"))
                }
                Some(own) if !own.is_open || self.class(class).is_some() => Truth::Known(false),
                _ => Truth::Unknown,
            },
            Value::Unknown(_) => Truth::Unknown,
            _ => Truth::Known(false),
        }
    }
}

/// The framework class that a vendor's provider is sure to descend from.
fn stand_in(parent: &str) -> Option<&'static str> {
    if parent.ends_with("RouteServiceProvider") {
        return Some("Illuminate\\Foundation\\Support\\Providers\\RouteServiceProvider");
    }
    parent.ends_with("Provider").then_some("Illuminate\\Support\\ServiceProvider")
}
