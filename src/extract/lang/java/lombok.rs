//! The accessors, constructors and builders that Lombok generates.

use super::{
    Front,
    annotations::annotation_arguments,
    generated::{OPEN, Written},
    members::{Members, Variable},
    nodes::{Kind, Node, Role},
};
use crate::extract::lang::summary::{
    Inheritance, Path, PathId, SymbolKind,
    java::{Modifiers, Step},
};

const STATIC: Modifiers = Modifiers { is_static: true, ..OPEN };

/// What a `@Builder` or `@SuperBuilder` is written on.
struct Built<'a, 'm> {
    annotation: Node<'a>,
    at: Node<'a>,
    type_name: &'a str,
    parts: &'m [Variable<'a>],
    result: PathId,
}

impl<'a> Front<'a> {
    pub(super) fn lombok_members(
        &mut self,
        class: Node<'a>,
        name: Node<'a>,
        members: &mut Members<'a>,
    ) {
        if !self.uses_lombok {
            return;
        }
        let written = members.written();
        for field in members.fields.iter().filter(|it| !it.name.text().starts_with('$')) {
            self.accessors(class, field, &written);
        }
        let is_assignable = |it: &Variable| {
            let is_fixed = it.declaration.has(Kind::Final) && it.is_initialised;
            !(is_fixed || it.declaration.has(Kind::Static))
        };
        let fields: Vec<_> = members.fields.iter().copied().filter(is_assignable).collect();
        self.constructors(class, name, &fields, members);

        if let Some(annotation) = self.lombok(class, &["Builder", "SuperBuilder"]) {
            let (type_name, result) = (name.text(), self.own_type());
            self.builder(
                &Built { annotation, at: name, type_name, parts: &fields, result },
                members,
            );
        }
        for method in &members.methods {
            if let Some(annotation) = self.lombok(method.node, &["Builder"]) {
                let type_name = method.node.child(Role::Type).map_or(name, Node::raw_type).text();
                let (at, parts, result) = (method.name, &method.parameters[..], method.result);
                self.builder(&Built { annotation, at, type_name, parts, result }, members);
            }
        }
    }

    /// The first of these annotations of Lombok's that a declaration has.
    fn lombok(&self, declaration: Node<'a>, names: &[&str]) -> Option<Node<'a>> {
        let has_wildcard = || self.wildcards.iter().any(|it| it.starts_with("lombok"));
        let is_named = |annotation: Node<'a>, wanted: &str| {
            let full =
                annotation.child(Role::Name).map(|it| self.full_name(it)).unwrap_or_default();
            match full.rsplit_once('.') {
                Some((package, name)) => name == wanted && package.starts_with("lombok"),
                None => full == wanted && has_wildcard(),
            }
        };
        names.iter().find_map(|name| declaration.modifiers().find(|&it| is_named(it, name)))
    }

    fn accessors(&mut self, class: Node<'a>, field: &Variable<'a>, written: &Written) {
        let is_static = field.declaration.has(Kind::Static);
        let is_asked = |this: &Self, names: &[&str]| {
            let inherited = || this.lombok(class, names).filter(|_| !is_static);
            let annotation = this.lombok(field.declaration, names).or_else(inherited);
            annotation.is_some_and(|it| !option(it, "value").is_some_and(|it| it.ends_with("NONE")))
        };
        let style = [field.declaration, class].map(|it| self.lombok(it, &["Accessors"]));
        let setting = |key| style.iter().flatten().find_map(|&it| option(it, key));
        let is_fluent = setting("fluent") == Some("true");
        let chains = setting("chain").map_or(is_fluent, |it| it == "true");

        let own = field.name.text();
        let own = setting("prefix").and_then(|it| own.strip_prefix(it)).unwrap_or(own);
        let is_flag = field.declaration.child(Role::Type).is_some_and(|it| it.text() == "boolean");
        let after_is =
            own.strip_prefix("is").filter(|it| is_flag && it.starts_with(char::is_uppercase));
        let spell =
            |verb| if is_fluent { own.to_owned() } else { joined(verb, after_is.unwrap_or(own)) };

        let getter = spell(if is_flag { "is" } else { "get" });
        if is_asked(self, &["Getter", "Data", "Value"]) && !written.has(&getter, 0) {
            self.accessor(&getter, field, &[], field.value);
        }
        let setter = spell("set");
        if is_asked(self, &["Setter", "Data"])
            && !field.declaration.has(Kind::Final)
            && !written.has(&setter, 1)
        {
            let gives = if chains { self.own_type() } else { self.native("void") };
            self.accessor(&setter, field, &[*field], gives);
        }
        let wither = joined("with", after_is.unwrap_or(own));
        if is_asked(self, &["With"]) && !written.has(&wither, 1) {
            let gives = self.own_type();
            self.accessor(&wither, field, &[*field], gives);
        }
    }

    fn constructors(
        &mut self,
        class: Node<'a>,
        name: Node<'a>,
        all: &[Variable<'a>],
        members: &Members,
    ) {
        let is_required = |it: &Variable<'a>| {
            !it.is_initialised
                && (it.declaration.has(Kind::Final)
                    || self.lombok(it.declaration, &["NonNull"]).is_some())
        };
        let required: Vec<_> = all.iter().copied().filter(is_required).collect();
        let explicit = ["NoArgsConstructor", "RequiredArgsConstructor", "AllArgsConstructor"];
        let has_own = members.methods.iter().any(|it| it.node.kind() != Kind::Method)
            || self.lombok(class, &explicit).is_some();
        let implied = [("Data", &required[..]), ("Value", all)].into_iter().filter(|_| !has_own);
        for (kind, takes) in explicit.into_iter().zip([&[], &required[..], all]).chain(implied) {
            let Some(annotation) = self.lombok(class, &[kind]) else { continue };
            match option(annotation, "staticName").or(option(annotation, "staticConstructor")) {
                Some(factory) => {
                    let gives = self.own_type();
                    self.generated(factory, name, STATIC, takes, gives);
                }
                // `@Data` on plain fields leaves the constructor that every class has.
                None if takes.is_empty() && !has_own => {}
                None => self.constructor(name, takes, members),
            }
        }
    }

    fn builder(&mut self, built: &Built<'a, '_>, members: &Members<'a>) {
        let &Built { annotation, at, .. } = built;
        let usual = format!("{}Builder", built.type_name);
        let name = option(annotation, "builderClassName").unwrap_or(&usual);
        let is_begun = |it: &&(_, Node)| it.1.child(Role::Name).is_some_and(|it| it.text() == name);
        let begun = members.classes.iter().find(is_begun);
        let class = begun.map_or_else(
            || self.declare(name, SymbolKind::Class, self.lines(at, at), STATIC),
            |it| it.0,
        );
        let builder = self.out.this(class);
        if let (None, Some((parent, written))) = (begun, members.superclass)
            && annotation.child(Role::Name).is_some_and(|it| it.text().ends_with("SuperBuilder"))
        {
            let parent_name = written.raw_type().text().rsplit('.').next().unwrap_or_default();
            let parent_name = format!("{parent_name}Builder");
            let nested = self.out.name(&parent_name);
            let base = self.step(Step::Nested(parent, nested));
            self.out.base(
                class,
                Inheritance::Extends,
                base,
                &parent_name,
                self.source.line(at.start()),
            );
        }

        let starter = option(annotation, "builderMethodName").unwrap_or("builder");
        if !starter.is_empty() && !members.written().has(starter, 0) {
            self.generated(starter, at, STATIC, &[], builder);
        }
        if option(annotation, "toBuilder") == Some("true") {
            self.generated("toBuilder", at, OPEN, &[], builder);
        }
        let own = begun.and_then(|it| it.1.child(Role::Body)).into_iter().flat_map(Node::children);
        let signature =
            |it: Node<'a>| Some((it.child(Role::Name)?.text(), it.each(Role::Parameters).count()));
        let written = Written(own.filter_map(signature).collect());
        self.inside(class, |this| {
            built.parts.iter().for_each(|part| this.builder_steps(annotation, part, &written));
            let finisher = option(annotation, "buildMethodName").unwrap_or("build");
            if !written.has(finisher, 0) {
                this.generated(finisher, at, OPEN, &[], built.result);
            }
        });
    }

    fn builder_steps(&mut self, annotation: Node, part: &Variable<'a>, written: &Written) {
        // A subclass's builder stays one through the steps that it inherits.
        let same = self.out.path(Path::Receiver);
        let (name, prefix) =
            (part.name.text(), option(annotation, "setterPrefix").unwrap_or_default());
        let add = |this: &mut Self, name: String, takes: &[Variable]| {
            if !written.has(&name, takes.len()) {
                this.accessor(&name, part, takes, same);
            }
        };
        add(self, joined(prefix, name), &[*part]);
        let Some(singular) = self.lombok(part.declaration, &["Singular"]) else { return };
        let one = option(singular, "value").map_or_else(|| singular_of(name), str::to_owned);
        let arguments =
            part.declaration.child(Role::Type).and_then(|it| it.find(Kind::TypeArguments));
        let count = arguments.map_or(1, |it| it.children().count());
        add(self, joined(prefix, &one), &vec![Variable { value: self.unknown, ..*part }; count]);
        add(self, joined("clear", name), &[]);
    }
}

/// An annotation's argument as it is written, without quotes.
fn option<'a>(annotation: Node<'a>, key: &str) -> Option<&'a str> {
    let mut arguments = annotation_arguments(annotation);
    let (_, value) = arguments.find(|(own, _)| own.map_or("value", Node::text) == key)?;
    Some(value.text().trim_matches(['"', '{', '}', ' ']))
}

fn joined(verb: &str, name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) if !verb.is_empty() => {
            format!("{verb}{}{}", first.to_uppercase(), letters.as_str())
        }
        _ => name.to_owned(),
    }
}

fn singular_of(plural: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("uses", "us"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("ren", ""),
        ("s", ""),
    ];
    let singular = |(ending, short)| Some(format!("{}{short}", plural.strip_suffix(ending)?));
    endings.into_iter().find_map(singular).unwrap_or_else(|| plural.to_owned())
}
