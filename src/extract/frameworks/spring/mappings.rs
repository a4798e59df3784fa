//! Finds an annotation as Spring does: also on the app's own annotations, whose elements may
//! override its attributes.

use smol_str::SmolStr;

use crate::extract::{
    graph::{AnnotatedClasses, Annotation, Constant, SymbolId},
    routes::UNKNOWN_PART,
    workspace::FileId,
};

/// How many of the app's annotations may lie between a use and one of Spring's.
const MAX_COMPOSITION: u32 = 4;
const VERBS: [&str; 8] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE"];

#[derive(Clone)]
pub(super) struct Mapping {
    /// With `{?}` for what is not known. None is the empty path.
    pub paths: Vec<String>,
    /// None takes every verb.
    pub methods: Vec<SmolStr>,
    pub file: FileId,
    pub line: u32,
}

/// The name of an annotation that may be Spring's, without its package.
pub(super) fn spring_name(annotation: &Annotation) -> Option<&str> {
    let (package, name) = annotation.name.rsplit_once('.').unwrap_or(("", &annotation.name));
    let is_springs = package.is_empty() || package.starts_with("org.springframework.");
    (annotation.declaration.is_none() && is_springs).then_some(name)
}

/// Whether a declaration has such an annotation of Spring's, itself or through one of the app's.
pub(super) fn has(
    classes: &AnnotatedClasses,
    owner: SymbolId,
    is_wanted: &dyn Fn(&str) -> bool,
) -> bool {
    find(classes, owner, is_wanted, MAX_COMPOSITION).is_some()
}

pub(super) fn mapping(classes: &AnnotatedClasses, owner: SymbolId) -> Option<Mapping> {
    let found = find(classes, owner, &|name| verb_of(name).is_some(), MAX_COMPOSITION)?;
    let items =
        |key| found.arguments.iter().find(|it| attribute(&it.0) == key).map_or(&[][..], |it| &it.1);
    let named = items("method").iter().map(|it| match it {
        Constant::Name(verb) => verb.clone(),
        text => written(text).into(),
    });
    let implied = spring_name(&found).and_then(verb_of).filter(|it| !it.is_empty());
    let methods = implied
        .map(SmolStr::new)
        .into_iter()
        .chain(named.filter(|it| VERBS.contains(&it.as_str())));
    let paths = items("path").iter().map(written).collect();
    Some(Mapping { paths, methods: methods.collect(), file: found.file, line: found.line })
}

/// The verb that a mapping annotation stands for, or `""` if it has an attribute for that.
fn verb_of(name: &str) -> Option<&'static str> {
    match name.strip_suffix("Mapping").or(name.strip_suffix("Exchange"))? {
        "Request" | "Http" => Some(""),
        verb => VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(verb)),
    }
}

/// The one name of attributes that are aliases of each other.
fn attribute(key: &str) -> &str {
    if matches!(key, "value" | "url") { "path" } else { key }
}

fn written(constant: &Constant) -> String {
    match constant {
        Constant::Text(parts) => {
            parts.iter().map(|it| it.as_deref().unwrap_or(UNKNOWN_PART)).collect()
        }
        Constant::Name(_) => UNKNOWN_PART.into(),
    }
}

/// Spring's annotation, with the arguments that it ends up with and the place of the outermost use.
fn find(
    classes: &AnnotatedClasses,
    owner: SymbolId,
    is_wanted: &dyn Fn(&str) -> bool,
    depth: u32,
) -> Option<Annotation> {
    let all = classes.annotations(owner);
    if let Some(direct) = all.iter().find(|it| spring_name(it).is_some_and(is_wanted)) {
        return Some(direct.clone());
    }
    all.iter().filter(|_| depth > 0).find_map(|outer| {
        let declaration = outer.declaration.filter(|&it| it != owner)?;
        let mut found = find(classes, declaration, is_wanted, depth - 1)?;
        for (key, items) in overrides(classes, outer, declaration) {
            found.arguments.retain(|it| attribute(&it.0) != attribute(&key));
            found.arguments.push((key, items));
        }
        Some(Annotation { file: outer.file, line: outer.line, ..found })
    })
}

/// What a use of the app's annotation passes on: by `@AliasFor`, or by an element's own name.
/// Defaults come first, so that what is written wins.
fn overrides(
    classes: &AnnotatedClasses,
    used: &Annotation,
    declaration: SymbolId,
) -> Vec<(SmolStr, Vec<Constant>)> {
    let (mut defaults, mut given) = (Vec::new(), Vec::new());
    for element in classes.methods(declaration).into_iter().flatten() {
        let own = &classes.symbol(element).name;
        let alias =
            classes.annotations(element).into_iter().find(|it| spring_name(it) == Some("AliasFor"));
        let named = alias
            .iter()
            .flat_map(|it| &it.arguments)
            .find(|it| matches!(&*it.0, "value" | "attribute"));
        let key = match named.and_then(|it| it.1.first()) {
            Some(name) => written(name).into(),
            None if alias.is_none() && own == "value" => continue,
            None => own.clone(),
        };
        // The `value` of a stereotype is a bean's name.
        let target = alias.iter().flat_map(|it| &it.arguments).find(|it| it.0 == "annotation");
        let is_stereotype = |it: &Constant| matches!(it, Constant::Name(name) if name.ends_with("Controller") || name == "Component");
        if target.is_some_and(|it| it.1.iter().any(is_stereotype)) {
            continue;
        }
        match used.arguments.iter().find(|it| it.0 == *own) {
            Some((_, items)) => given.push((key, items.clone())),
            None => defaults.extend(
                classes.default_of(element).filter(|it| !it.is_empty()).map(|it| (key, it)),
            ),
        }
    }
    [defaults, given].concat()
}
