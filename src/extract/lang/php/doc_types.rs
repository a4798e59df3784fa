//! The values that docblocks give: types, generics, shapes, callables and magic members.

use mago_span::Span;
use mago_syntax::{
    ast::{Expression, Variable},
    comments::docblock::get_docblock_before_position,
};

use super::{FUNCTION_MARK, Front, syntax::text, types::is_class_name};
use crate::extract::lang::summary::{DeclarationId, Path, PathId, doc_tags};

/// The longest type in a docblock that is read.
const MAX_DOC_TYPE_BYTES: usize = 512;
const MAX_TEMPLATES: usize = 16;

impl<'a> Front<'a> {
    /// The docblock before a node, or `""`.
    pub(super) fn docblock(&self, node: Span) -> &'a str {
        get_docblock_before_position(self.trivia, node.start.offset).map_or("", |it| text(it.value))
    }

    /// A declared type wins over its docblock, unless that says what no declaration can.
    pub(super) fn with_documented(
        &mut self,
        declared: Option<PathId>,
        written: Option<&'a str>,
    ) -> Option<PathId> {
        let Some(written) = written else { return declared };
        if matches!(written, "$this" | "static") {
            return Some(self.out.path(Path::Receiver));
        }
        let documented = self.doc_type(written);
        let is_template =
            self.templates.iter().any(|(name, _)| *name == written.trim_start_matches('?'));
        if is_template || written.contains(['<', '[', '(', '{']) {
            return self.out.either(documented, declared);
        }
        self.out.either(declared, documented)
    }

    /// A value of a docblock's type. It helps to resolve calls, but is no dependency.
    fn doc_type(&mut self, written: &'a str) -> Option<PathId> {
        let written = written.trim();
        if let Some(callable) = self.doc_callable(written) {
            return Some(callable);
        }
        split_outside_brackets(written, |it| it == '|').fold(None, |earlier, part| {
            let all = split_outside_brackets(part, |it| it == '&').fold(None, |earlier, part| {
                let value = self.single_doc_type(part.trim().trim_start_matches('?'));
                self.out.either(earlier, value)
            });
            self.out.union(earlier, all)
        })
    }

    fn doc_types(&mut self, list: &'a str) -> Vec<Option<PathId>> {
        let parts = split_outside_brackets(list, |it| it == ',');
        let first_words = parts.filter_map(|part| Some(type_and_rest(part.trim())?.0));
        first_words.map(|written| self.doc_type(written)).collect()
    }

    /// `callable(Loan, int): Book`
    fn doc_callable(&mut self, written: &'a str) -> Option<PathId> {
        let (head, _) = written.split_once('(')?;
        Some(head.trim_start_matches(['?', '\\']))
            .filter(|it| matches!(*it, "callable" | "Closure"))?;
        let taken = split_outside_brackets(written, |it| matches!(it, ':' | '|')).next()?;
        let parameters = self.doc_types(taken[head.len() + 1..].strip_suffix(')')?);
        let result = written[taken.len()..].strip_prefix(':').and_then(|it| self.doc_type(it));
        Some(self.out.function(result, &parameters))
    }

    fn single_doc_type(&mut self, written: &'a str) -> Option<PathId> {
        if let Some(element) = written.strip_suffix("[]") {
            let element = self.single_doc_type(element)?;
            return Some(self.out.list(element));
        }
        if let Some(inner) = written.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
            return self.doc_type(inner);
        }
        if let Some(("array" | "list", fields)) =
            written.strip_suffix('}').and_then(|it| it.split_once('{'))
        {
            return Some(self.doc_shape(fields));
        }
        if let Some((head, arguments)) = written.strip_suffix('>').and_then(|it| it.split_once('<'))
        {
            let arguments = self.doc_types(arguments);
            return self.doc_generic(head, &arguments);
        }
        match self.templates.iter().rfind(|(name, _)| *name == written) {
            Some(&(_, template)) => Some(template),
            None if matches!(written, "self" | "static" | "$this") => self.this(),
            None if is_class_name(written) => {
                let class = self.written_class(written);
                Some(self.out.instance(class))
            }
            None => self.doc_callable(written),
        }
    }

    fn doc_shape(&mut self, fields: &'a str) -> PathId {
        if split_outside_brackets(fields, |it| it == ':').nth(1).is_none() {
            let items = self.doc_types(fields);
            return self.out.tuple(&items);
        }
        let fields = split_outside_brackets(fields, |it| it == ',').filter_map(|field| {
            let (key, written) = field.split_once(':')?;
            Some((key.trim_matches([' ', '?', '\'', '"']), self.doc_type(written)?))
        });
        let fields: Vec<_> = fields.collect();
        self.shape(fields)
    }

    fn doc_generic(&mut self, head: &'a str, arguments: &[Option<PathId>]) -> Option<PathId> {
        // The key comes first, and a generator has more after its value.
        let element = *arguments.get(1).or(arguments.first())?;
        if head == "class-string" {
            return element;
        }
        let ends = [
            "array",
            "list",
            "iterable",
            "Collection",
            "Enumerable",
            "Paginator",
            "Generator",
            "Iterator",
            "IteratorAggregate",
            "Traversable",
            "ArrayAccess",
            "ArrayObject",
        ];
        let list = element
            .filter(|_| ends.iter().any(|end| head.ends_with(end)))
            .map(|it| self.out.list(it));
        if !is_class_name(head) {
            return list;
        }
        let class = self.written_class(head);
        let modelled = list.or_else(|| self.query_type(class, arguments[0]?));
        let class = self.out.generic(class, arguments);
        let instance = self.out.instance(class);
        self.out.either(modelled, Some(instance))
    }

    /// Makes the `@template` names of a declaration known, and counts them.
    pub(super) fn declare_templates(
        &mut self,
        owner: Option<DeclarationId>,
        docblock: &'a str,
    ) -> usize {
        let tags = doc_tags(docblock)
            .filter(|(tag, _)| plain_tag(tag).starts_with("template") && !tag.ends_with('s'));
        let mut count = 0;
        for (owner, (_, text)) in
            std::iter::repeat(owner).map_while(|it| it).zip(tags).take(MAX_TEMPLATES)
        {
            let (name, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let bound = rest.trim_start().strip_prefix("of ").and_then(type_and_rest);
            let (bound, owner) =
                (bound.and_then(|it| self.doc_type(it.0)), self.out.declared(owner));
            self.templates.push((name, self.out.type_parameter(owner, count, bound)));
            count += 1;
        }
        count
    }

    /// A base with the type arguments that `@extends`, `@implements` or `@use` gives it.
    pub(super) fn documented_base(&mut self, base: PathId, docblock: &'a str) -> PathId {
        for (written, _) in
            ["extends", "implements", "use"].into_iter().flat_map(|tag| tagged(docblock, tag))
        {
            if let Some((head, arguments)) =
                written.strip_suffix('>').and_then(|it| it.split_once('<'))
                && self.written_class(head) == base
            {
                let arguments = self.doc_types(arguments);
                return self.out.generic(base, &arguments);
            }
        }
        base
    }

    /// Applies the `@var` before a statement that assigns `target`.
    pub(super) fn documented_variable(&mut self, statement: Span, target: &Expression<'a>) {
        let assigned = if let Expression::Variable(Variable::Direct(it)) = target {
            Some(it.name)
        } else {
            None
        };
        self.documented_variables(self.docblock(statement), assigned);
    }

    fn documented_variables(&mut self, docblock: &'a str, assigned: Option<&'a [u8]>) {
        for (written, name) in tagged(docblock, "var") {
            let Some(name) = name.starts_with('$').then_some(name.as_bytes()).or(assigned) else {
                continue;
            };
            if let Some(documented) = self.doc_type(written) {
                let value = self.out.either(Some(documented), self.variables.get(name));
                self.variables.set(name, value);
            }
        }
    }

    /// Applies each `@var` with a name that stands since the last statement.
    pub(super) fn pass_docblocks(&mut self, statement: impl FnOnce() -> Span) {
        let Some(next) = self.variable_docs.get(self.passed_docs..).filter(|it| !it.is_empty())
        else {
            return;
        };
        let start = statement().start.offset;
        let passed = self.passed_docs..self.passed_docs + next.partition_point(|it| it.0 < start);
        self.passed_docs = passed.end;
        passed.for_each(|index| self.documented_variables(self.variable_docs[index].1, None));
    }

    pub(super) fn skip_docblocks(&mut self, until: Span) {
        self.passed_docs = self.variable_docs.partition_point(|it| it.0 < until.start.offset);
    }

    /// Applies the `@property`, `@method` and `@mixin` of a class.
    pub(super) fn documented_members(&mut self, docblock: &'a str) {
        for (tag, text) in doc_tags(docblock) {
            let text = text
                .strip_prefix("static ")
                .filter(|rest| {
                    tag == "method" && rest.split('(').next().is_some_and(|it| it.contains(' '))
                })
                .unwrap_or(text);
            let Some((written, name)) = type_and_rest(text) else { continue };
            let name = match plain_tag(tag) {
                "property" | "property-read" => Some(name.to_owned()),
                "method" => Some([name.split('(').next().unwrap_or(name), FUNCTION_MARK].concat()),
                "mixin" => None,
                _ => continue,
            };
            if let Some(value) = self.doc_type(written)
                && let Some(magic) = self.magic_members()
            {
                match name {
                    Some(name) => self.out.bind(magic, &name, value),
                    None => self.out.spread(magic, value),
                }
            }
        }
    }
}

fn plain_tag(tag: &str) -> &str {
    ["phpstan-", "psalm-"].iter().find_map(|tool| tag.strip_prefix(tool)).unwrap_or(tag)
}

/// The type and the word after it, for each line of a docblock with this tag. A tool's own tag is
/// the more exact, and comes first.
pub(super) fn tagged<'d>(
    docblock: &'d str,
    wanted: &'static str,
) -> impl Iterator<Item = (&'d str, &'d str)> {
    let has_own = docblock.contains("@ps") || docblock.contains("@ph");
    let own = doc_tags(if has_own { docblock } else { "" });
    let own = own.filter(move |(tag, _)| *tag != wanted && plain_tag(tag) == wanted);
    own.chain(doc_tags(docblock).filter(move |(tag, _)| *tag == wanted))
        .filter_map(|(_, text)| type_and_rest(text))
}

fn type_and_rest(text: &str) -> Option<(&str, &str)> {
    let mut words = split_outside_brackets(text, char::is_whitespace);
    let mut written = words.next()?;
    // A callable's result follows a space.
    if written.ends_with(':')
        && let Some(result) = words.next()
    {
        written = text.get(..written.len() + 1 + result.len())?;
    }
    let name = text[written.len()..].split_whitespace().next().unwrap_or_default();
    (written.len() <= MAX_DOC_TYPE_BYTES).then(|| (written, name.trim_start_matches(['.', '&'])))
}

fn split_outside_brackets(
    text: &str,
    is_separator: impl Fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |it| {
        depth +=
            i32::from(matches!(it, '<' | '(' | '{')) - i32::from(matches!(it, '>' | ')' | '}'));
        depth == 0 && is_separator(it)
    })
}
