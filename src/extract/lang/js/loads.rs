//! What a script loads by other means than `import` and `require` of one fixed specifier.

use std::sync::LazyLock;

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};
use regex::Regex;
use smol_str::{SmolStr, format_smolstr};

use super::{collector::Collector, terms::constant_text};
use crate::{
    extract::lang::summary::{EdgeType, Load},
    facts::Diagnostic,
};

impl Collector<'_, '_> {
    /// Notes the globs of bundlers, the lists of AMD, and `importScripts`.
    pub(super) fn loading_call(&mut self, call: &CallExpression) {
        let (callee, arguments) = (call.callee.get_inner_expression(), &call.arguments);
        match (callee, call.callee_name().unwrap_or_default()) {
            (Expression::StaticMemberExpression(it), "glob" | "globEager")
                if matches!(it.object.get_inner_expression(), Expression::ImportMeta(_)) =>
            {
                let patterns = argument(arguments, 0).and_then(texts);
                self.load_if_known(patterns.map(Load::Glob), call.span);
            }
            (Expression::StaticMemberExpression(it), "context")
                if self.is_global(&it.object, "require") =>
            {
                self.load_if_known(context(arguments), call.span);
            }
            (_, name @ ("define" | "require" | "requirejs"))
                if self.is_global(callee, name) || self.is_require(callee) =>
            {
                self.amd(arguments, name == "define");
            }
            (_, name @ "importScripts") if self.is_global(callee, name) => {
                arguments.iter().for_each(|script| self.url(script.as_expression()));
            }
            _ => {}
        }
    }

    /// Notes `new Worker(path)` and `new URL(path, import.meta.url)`.
    pub(super) fn loading_construction(&mut self, new: &NewExpression) {
        let Expression::Identifier(class) = &new.callee else { return };
        let is_beside_module = || {
            matches!(argument(&new.arguments, 1), Some(Expression::StaticMemberExpression(base))
                if matches!(base.object, Expression::ImportMeta(_)) && base.property.name == "url")
        };
        if matches!(class.name.as_str(), "Worker" | "SharedWorker")
            || (class.name == "URL" && is_beside_module())
        {
            self.url(argument(&new.arguments, 0));
        }
    }

    /// The global `require`, or the one that an AMD module is given.
    pub(super) fn is_require(&self, callee: &Expression) -> bool {
        matches!(callee.get_inner_expression(), Expression::Identifier(it)
            if it.name == "require" && self.symbol(it).is_none_or(|it| Some(it) == self.amd_require))
    }

    /// Notes a specifier such as `./lang/${code}.js` or `'./lang/' + code`.
    pub(super) fn template(&mut self, specifier: &Expression) {
        let mut parts = vec![String::new()];
        add_parts(specifier, &mut parts);
        // `./${name}` alone would stand for all the code around.
        let is_narrow = parts.iter().any(|part| part.contains(char::is_alphanumeric));
        if parts.len() > 1 && parts[0].contains('/') && is_narrow {
            self.load(
                Load::Template(parts.into_iter().map(Into::into).collect()),
                specifier.span(),
            );
        }
    }

    /// Notes `{import('./x').T}` and `@import { T } from './x'` in JSDoc comments.
    pub(super) fn documented_imports(&mut self, text: &str) {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?:@[a-z]+[ \t]*\{[^}]*?import\(|[|&<,] ?import\(|@import[^'"@]*)['"]([^'"\n]+)['"]"#;
            Regex::new(pattern).expect("it is valid")
        });
        for comment in self.comments.iter().filter(|comment| comment.is_jsdoc()) {
            let written = comment.span.source_text(text);
            if !written.contains("import") {
                continue;
            }
            for specifier in IMPORT.captures_iter(written).filter_map(|found| found.get(1)) {
                let line = self.source.line(comment.span.start + specifier.start() as u32);
                self.out.load(Load::Documented(specifier.as_str().into()), line);
            }
        }
    }

    fn amd(&mut self, arguments: &[Argument], is_definition: bool) {
        // A definition may start with its own name.
        let lists = arguments.iter().take(1 + usize::from(is_definition));
        for list in lists.filter_map(Argument::as_expression) {
            let Expression::ArrayExpression(list) = list else { continue };
            for id in list.elements.iter().filter_map(ArrayExpressionElement::as_expression) {
                match constant_text(id) {
                    Some("require" | "exports" | "module") => {}
                    Some(text) if !text.starts_with('.') => {
                        self.load(Load::Amd(text.into()), id.span());
                    }
                    _ => self.dynamic_import(id, EdgeType::Require),
                }
            }
        }
        let parameters = match arguments.last() {
            Some(Argument::FunctionExpression(factory)) => &factory.params,
            Some(Argument::ArrowFunctionExpression(factory)) => &factory.params,
            _ => return,
        };
        let mut names =
            parameters.items.iter().filter_map(|it| it.pattern.get_binding_identifier());
        let require = names.find(|it| it.name == "require");
        self.amd_require = require.map(BindingIdentifier::symbol_id).or(self.amd_require);
    }

    fn url(&mut self, path: Option<&Expression>) {
        if let Some((text, path)) = path.and_then(constant_text).zip(path) {
            self.load(Load::Url(text.into()), path.span());
        }
    }

    fn load_if_known(&mut self, load: Option<Load>, span: Span) {
        let Some(load) = load else {
            let message = "the files that this loads are chosen at run time";
            let line = self.source.line(span.start);
            return self.diagnostics.push(Diagnostic::unknown(self.source.path, line, message));
        };
        self.load(load, span);
    }

    fn load(&mut self, load: Load, span: Span) {
        self.out.load(load, self.source.line(span.start));
    }
}

fn argument<'e, 'a>(arguments: &'e [Argument<'a>], index: usize) -> Option<&'e Expression<'a>> {
    Some(arguments.get(index)?.as_expression()?.get_inner_expression())
}

/// One string, or a list of them.
fn texts(value: &Expression) -> Option<Vec<SmolStr>> {
    let Expression::ArrayExpression(list) = value else {
        return Some(vec![constant_text(value)?.into()]);
    };
    list.elements.iter().map(|item| Some(constant_text(item.as_expression()?)?.into())).collect()
}

fn context(arguments: &[Argument]) -> Option<Load> {
    let is_recursive = match argument(arguments, 1) {
        None => true,
        Some(Expression::BooleanLiteral(flag)) => flag.value,
        Some(_) => return None,
    };
    let filter = match argument(arguments, 2) {
        None => SmolStr::default(),
        Some(Expression::RegExpLiteral(it)) => {
            let flag = if it.regex.flags.contains(RegExpFlags::I) { "(?i)" } else { "" };
            format_smolstr!("{flag}{}", it.regex.pattern.text)
        }
        Some(_) => return None,
    };
    Some(Load::Context {
        folder: constant_text(argument(arguments, 0)?)?.into(),
        is_recursive,
        filter,
    })
}

/// Adds fixed text to the last part, and starts a new part after what is computed.
fn add_parts(value: &Expression, parts: &mut Vec<String>) {
    let extend = |parts: &mut Vec<String>, text: &str| {
        parts.last_mut().into_iter().for_each(|last| last.push_str(text));
    };
    match value.get_inner_expression() {
        Expression::StringLiteral(text) => extend(parts, &text.value),
        Expression::TemplateLiteral(template) => {
            for (index, text) in template.quasis.iter().enumerate() {
                extend(parts, &text.value.raw);
                template.expressions.get(index).into_iter().for_each(|it| add_parts(it, parts));
            }
        }
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            add_parts(&sum.left, parts);
            add_parts(&sum.right, parts);
        }
        _ => parts.push(String::new()),
    }
}
