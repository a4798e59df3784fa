//! The types of the JDK's common packages, which overloads and generics turn on.
//!
//! `jdk.txt` is printed by `xtask/jdk/Table.java`. A class is `name kind <variables>(supertypes)`.
//! Below it, each indented line is a field's type or a method's `<variables>(parameters)result`,
//! then the names that have it. `+` marks a static method and `=` an abstract one.
//! `?T` is `? extends T`, `-T` is `? super T`, and `(_[]...)` stands for all the overloads of a name.

use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::extract::packages::java_package;

pub(super) struct Class {
    pub name: &'static str,
    pub is_interface: bool,
    pub is_final: bool,
    pub has_nested: bool,
    text: &'static str,
    parsed: OnceLock<Members>,
}

pub(super) struct Members {
    /// Its parameters are the supertypes.
    pub header: Signature,
    signatures: Vec<Signature>,
    /// Each name with the position of its signature, in order.
    names: Vec<(&'static str, usize)>,
}

#[derive(Default)]
pub(super) struct Signature {
    pub is_method: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_variadic: bool,
    /// Each with its bound.
    pub variables: Vec<(&'static str, Option<Type>)>,
    /// The last of a variadic method is the type of one argument.
    pub parameters: Vec<Type>,
    pub result: Type,
}

#[derive(Default)]
pub(super) enum Type {
    #[default]
    Unknown,
    /// A class, a primitive or a type variable.
    Named(&'static str, Vec<Type>),
    Array(Box<Type>),
    Any,
    SupertypeOf(Box<Type>),
}

#[derive(Default)]
struct Table {
    classes: FxHashMap<&'static str, Class>,
    /// By the name without its package.
    full_names: FxHashMap<&'static str, &'static str>,
    packages: FxHashSet<&'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let all = include_str!("jdk.txt");
    let lines = all.match_indices('\n').map(|(at, _)| at + 1);
    let starts = lines.filter(|&at| all[at..].starts_with(char::is_alphabetic));
    for (start, end) in [0].into_iter().chain(starts).chain([all.len()]).tuple_windows() {
        let (name, kind, text) = all[start..end].splitn(3, ' ').collect_tuple().expect("a header");
        let (is_interface, is_final) = (kind == "interface", kind == "final");
        let package = java_package(name);
        table.packages.insert(package);
        table.full_names.insert(&name[package.len() + 1..], name);
        let has_nested = all[end..].strip_prefix(name).is_some_and(|next| next.starts_with('.'));
        table.classes.insert(
            name,
            Class { name, is_interface, is_final, has_nested, text, parsed: OnceLock::new() },
        );
    }
    table
});

pub(super) fn class(name: &str) -> Option<&'static Class> {
    TABLE.classes.get(name)
}

pub(super) fn has_package(name: &str) -> bool {
    TABLE.packages.contains(name)
}

impl Class {
    pub fn members(&self) -> &Members {
        self.parsed.get_or_init(|| {
            let mut lines = self.text.lines().map(str::trim);
            let header = Reader(lines.next().unwrap_or_default()).signature();
            let (mut signatures, mut names) = (Vec::new(), Vec::new());
            for (position, line) in lines.enumerate() {
                let mut words = line.split(' ');
                signatures.push(Reader(words.next().unwrap_or_default()).signature());
                names.extend(words.map(|name| (name, position)));
            }
            names.sort_unstable();
            Members { header, signatures, names }
        })
    }
}

impl Members {
    pub fn named<'m>(&'m self, name: &str) -> impl Iterator<Item = &'m Signature> + use<'m> {
        let start = self.names.partition_point(|it| it.0 < name);
        let count = self.names[start..].iter().take_while(|it| it.0 == name).count();
        self.names[start..start + count].iter().map(|it| &self.signatures[it.1])
    }

    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Signature)> {
        self.names.iter().map(|&(name, position)| (name, &self.signatures[position]))
    }
}

struct Reader(&'static str);

impl Reader {
    fn signature(mut self) -> Signature {
        let (is_static, is_abstract) = (self.eat("+"), self.eat("="));
        let variables = self.list("<", ">", |it| (it.word(), it.eat(":").then(|| it.written())));
        let (is_method, is_variadic) = (self.0.starts_with('('), self.0.contains("...)"));
        let parameters = self.list("(", ")", |it| match it.written() {
            Type::Array(item) if it.eat("...") => *item,
            written => written,
        });
        let result = self.written();
        Signature { is_method, is_static, is_abstract, is_variadic, variables, parameters, result }
    }

    fn written(&mut self) -> Type {
        if self.eat("-") {
            return Type::SupertypeOf(self.written().into());
        }
        let is_wildcard = self.eat("?");
        let mut written = match self.word() {
            "" if is_wildcard => Type::Any,
            "" | "_" => Type::Unknown,
            name => {
                let name = TABLE.full_names.get(name).copied().unwrap_or(name);
                Type::Named(name, self.list("<", ">", Self::written))
            }
        };
        while self.eat("[]") {
            written = Type::Array(written.into());
        }
        written
    }

    fn list<T>(&mut self, open: &str, close: &str, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        if self.eat(open) && !self.eat(close) {
            items.push(item(self));
            while self.eat(",") {
                items.push(item(self));
            }
            assert!(self.eat(close), "the table is well formed");
        }
        items
    }

    fn word(&mut self) -> &'static str {
        let end = self.0.find(|it: char| !it.is_alphanumeric() && it != '.' && it != '_');
        let word;
        (word, self.0) = self.0.split_at(end.unwrap_or(self.0.len()));
        word
    }

    fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text).inspect(|rest| self.0 = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_parses_and_has_its_supertypes_in_the_table() {
        assert!(TABLE.classes.len() > 700);
        for own in TABLE.classes.values() {
            for supertype in &own.members().header.parameters {
                assert!(
                    matches!(supertype, Type::Named(name, _) if class(name).is_some()),
                    "{}",
                    own.name
                );
            }
        }
    }
}
