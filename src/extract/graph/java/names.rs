//! Fields and types by name: in the classes around a use, then the imports, the package and `java.lang`.

use super::{Typing, jdk, package_of};
use crate::extract::{
    graph::{
        SymbolId, SymbolKind,
        resolver::Resolver,
        value::{Scope, Value},
    },
    lang::java::WILDCARD,
    lang::summary::{
        ObjectId, Path, PathId, Summary,
        java::{Access, Step},
    },
    workspace::FileId,
};

/// How many words the name of a package may have.
pub(super) const MAX_SEGMENTS: usize = 32;

impl<'e> Typing<'_, 'e, '_> {
    /// A field, or else a type.
    pub(super) fn name(&mut self, file: FileId, within: Option<SymbolId>, name: &str) -> Value {
        let around = self.classes_around(within);
        self.first_known(around, |this, class| this.field(class, name))
            .or_else(|| {
                let classes = self.static_sources(file, name);
                self.first_known(classes, |this, class| this.field(class, name))
            })
            .or_else(|| self.visible_type(file, within, name))
    }

    /// A type that is not found is a library's, unless it looks like a package.
    pub(super) fn type_name(
        &mut self,
        file: FileId,
        within: Option<SymbolId>,
        name: &str,
    ) -> Value {
        match self.visible_type(file, within, name) {
            Value::Unknown if name.starts_with(char::is_uppercase) => {
                let full =
                    self.only_library_wildcard(file).map(|package| [package, name].join("."));
                self.evaluator.native(full.as_deref().unwrap_or(name), &[])
            }
            found => found,
        }
    }

    /// The one package that the file imports whole, and whose types are not known.
    fn only_library_wildcard(&self, file: FileId) -> Option<&'e str> {
        let summary = self.evaluator.index.summary(file)?;
        let packages =
            summary.bound(ObjectId::EXPORTS, None).filter_map(|path| match summary.path(path) {
                Path::Module(name) => Some(summary.name(name)),
                _ => None,
            });
        let mut unknown = packages.filter(|it| {
            !jdk::has_package(it) && self.java.import(file, it, Some(WILDCARD)) == Value::Outside
        });
        unknown.next().filter(|_| unknown.next().is_none())
    }

    fn visible_type(&mut self, file: FileId, within: Option<SymbolId>, name: &str) -> Value {
        let around = self.classes_around(within);
        let member = self.first_known(around, |this, class| this.member_type(class, name));
        let Some(summary) = self.evaluator.index.summary(file) else { return member };
        let by_name = |this: &mut Self, path| match summary.path(path) {
            Path::Member(class, _) => {
                let class = this.evaluator.evaluate(file, class);
                let class = this.type_of(class);
                this.member_type(class, name)
            }
            _ => this.evaluator.evaluate(file, path),
        };
        let by_wildcard = |this: &mut Self, path| match summary.path(path) {
            Path::Module(outer) | Path::Global(outer) => {
                this.fully_named(file, &[summary.name(outer), name].join("."))
            }
            _ => Value::Unknown,
        };
        member
            .or_else(|| self.first_known(summary.bound(ObjectId::EXPORTS, Some(name)), by_name))
            .or_else(|| {
                self.java
                    .top_level(file, package_of(summary), name)
                    .map_or(Value::Unknown, Value::Symbol)
            })
            .or_else(|| self.first_known(summary.bound(ObjectId::EXPORTS, None), by_wildcard))
            .or_else(|| self.fully_named(file, &["java.lang.", name].concat()))
    }

    /// The type with a full name, if the tree or the JDK has it.
    pub(super) fn fully_named(&mut self, file: FileId, name: &str) -> Value {
        match self.java.split(file, name) {
            Some((class, rest)) => {
                rest.split('.').skip(1).fold(Value::Symbol(class), |outer, name| {
                    let outer = self.type_of(outer);
                    self.member_type(outer, name)
                })
            }
            None if jdk::class(name).is_some() => self.evaluator.native(name, &[]),
            None => Value::Unknown,
        }
    }

    /// The classes whose static members of this name the file imports, those by name first.
    pub(super) fn static_sources(&mut self, file: FileId, name: &str) -> Vec<Value> {
        let Some(summary) = self.evaluator.index.summary(file) else { return Vec::new() };
        let by_name = summary.bound(ObjectId::EXPORTS, Some(name)).filter_map(|path| match summary
            .path(path)
        {
            Path::Member(class, _) => Some(class),
            _ => None,
        });
        let mut classes: Vec<_> = by_name.collect();
        let wildcards = summary.bound(ObjectId::EXPORTS, None);
        classes.extend(wildcards.filter(|&it| matches!(summary.path(it), Path::Global(_))));
        let value = |class| {
            let class = self.evaluator.evaluate(file, class);
            self.type_of(class)
        };
        classes.into_iter().map(value).collect()
    }

    /// What follows a dot, where no arguments do.
    pub(super) fn selected(
        &mut self,
        file: FileId,
        id: PathId,
        of: PathId,
        name: &str,
        is_type: bool,
    ) -> Value {
        let named = self.evaluator.evaluate(file, of);
        if named == Value::Unknown {
            return self.in_package(file, id, is_type);
        }
        let owner = self.type_of(named);
        let field = if is_type { Value::Unknown } else { self.field(owner, name) };
        field.or_else(|| self.member_type(owner, name)).or_else(|| match self.native_name(owner) {
            Some(outer) if is_type => self.evaluator.native(&format!("{outer}.{name}"), &[]),
            _ => Value::Unknown,
        })
    }

    /// The type that a dotted name stands for when its first word is a package's.
    fn in_package(&mut self, file: FileId, mut path: PathId, is_type: bool) -> Value {
        let Some(summary) = self.evaluator.index.summary(file) else { return Value::Unknown };
        let mut words = Vec::new();
        while words.len() < MAX_SEGMENTS {
            match summary.path(path) {
                Path::Member(of, name) | Path::Java(Step::Nested(of, name)) => {
                    words.push(summary.name(name));
                    path = of;
                }
                Path::Java(Step::Name(_, name) | Step::TypeName(_, name))
                    if self.evaluator.evaluate(file, path) == Value::Unknown =>
                {
                    words.push(summary.name(name));
                    words.reverse();
                    let full = words.join(".");
                    // `limits.MAX` may be a field that a library's class passes on.
                    let capital = words.iter().position(|it| it.starts_with(char::is_uppercase));
                    let is_class = capital == Some(words.len() - 1) && (is_type || words.len() > 2);
                    return match self.fully_named(file, &full) {
                        Value::Unknown if is_class => self.evaluator.native(&full, &[]),
                        found => found,
                    };
                }
                _ => break,
            }
        }
        Value::Unknown
    }

    pub(super) fn field(&mut self, of: Value, name: &str) -> Value {
        if matches!(of, Value::List(_)) && name == "length" {
            return self.evaluator.native("int", &[]);
        }
        self.member(of, |this, holder, is_own| match holder {
            Value::Instance(class, scope) => {
                (this.declared(class, name, is_own, SymbolKind::holds_value))
                    .map_or(Value::Unknown, |member| Value::Bound { member, class, scope })
            }
            _ => {
                let field = this
                    .jdk_class(holder)
                    .and_then(|it| it.members().named(name).find(|it| !it.is_method));
                field.map_or(Value::Unknown, |field| this.jdk_value(&field.result, holder, None))
            }
        })
    }

    fn member_type(&mut self, of: Value, name: &str) -> Value {
        self.member(of, |this, holder, is_own| match holder {
            Value::Instance(class, _) => this
                .declared(class, name, is_own, SymbolKind::is_type)
                .map_or(Value::Unknown, Value::Symbol),
            _ => {
                let outer = this.jdk_class(holder).filter(|it| it.has_nested);
                let nested = outer.and_then(|outer| jdk::class(&[outer.name, name].join(".")));
                nested.map_or(Value::Unknown, |class| this.evaluator.native(class.name, &[]))
            }
        })
    }

    /// Looks in a type itself, and only then works out its supertypes.
    fn member(&mut self, of: Value, find: impl Fn(&mut Self, Value, bool) -> Value) -> Value {
        find(self, of, true).or_else(|| {
            let supertypes = self.supertypes(of);
            self.first_known(supertypes.iter().copied(), |this, it| find(this, it, false))
        })
    }

    fn declared(
        &mut self,
        class: SymbolId,
        name: &str,
        is_own: bool,
        fits: fn(SymbolKind) -> bool,
    ) -> Option<SymbolId> {
        let index = self.evaluator.index;
        self.evaluator.consult(index.symbol(class).file);
        let member = index.members_named(class, name).find(|&it| fits(index.symbol(it).kind))?;
        (is_own || self.modifiers(member).access != Access::Private).then_some(member)
    }

    /// `this` of a class and of each one around it.
    pub(super) fn classes_around(&self, class: Option<SymbolId>) -> Vec<Value> {
        let index = self.evaluator.index;
        std::iter::successors(class, |&it| index.symbol(it).parent)
            .filter(|&it| index.symbol(it).kind.is_type())
            .map(|it| Value::Instance(it, Scope::NONE))
            .collect()
    }

    /// An inner class shares the type arguments of the class around it.
    pub(super) fn inner_class(&mut self, file: FileId, name: PathId, scope: Scope) -> Value {
        let named = self.evaluator.evaluate(file, name);
        let Value::Symbol(member) = named else { return named };
        let outer = self
            .evaluator
            .index
            .symbol(member)
            .parent
            .filter(|_| !self.modifiers(member).is_static);
        match outer.and_then(|outer| Some((outer, self.evaluator.type_arguments(scope, outer)?))) {
            Some((class, arguments)) => Value::Bound {
                member,
                class,
                scope: self.evaluator.bind(Scope::NONE, class, arguments),
            },
            None => named,
        }
    }

    pub(super) fn case_label(&mut self, summary: &Summary, tested: PathId, label: PathId) -> Value {
        let Path::Java(Step::Name(_, name)) = summary.path(label) else { return Value::Unknown };
        match self.type_at(tested) {
            tested @ Value::Instance(..) => self.field(tested, summary.name(name)),
            tested if self.primitive(tested, true).is_some() || self.is_string(tested) => {
                self.evaluator.evaluate(self.evaluator.file, label)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn first_known<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        find: impl Fn(&mut Self, T) -> Value,
    ) -> Value {
        items
            .into_iter()
            .map(|it| find(self, it))
            .find(|&it| it != Value::Unknown)
            .unwrap_or_default()
    }
}
