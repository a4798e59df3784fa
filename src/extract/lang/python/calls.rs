//! Python's calls, among them those of the built-in functions that pass values on.

use itertools::Itertools;
use ruff_python_ast::{Expr, ExprCall};
use ruff_text_size::Ranged;
use smol_str::SmolStr;

use super::{Front, Level, SUPER, expressions::last_name};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

impl<'a> Front<'a> {
    pub(super) fn call(&mut self, call: &'a ExprCall, is_used: bool) -> Option<PathId> {
        let callee = match &*call.func {
            Expr::Name(name) => self.name(name, EdgeType::Call),
            Expr::Attribute(it) => {
                self.descend(it, Level::Link, |this| this.member(it, EdgeType::Call))
            }
            other => self.expression(other),
        };
        let line = self.source.line(call.func.end().into());
        // An item of a collection is only one of the functions that may run.
        let is_item =
            |&it: &PathId| matches!(self.out.path_at(it), Path::Element(_) | Path::Item(..));
        if let Some(callee) = callee.filter(|it| !(call.func.is_subscript_expr() && is_item(it))) {
            self.refer(EdgeType::Call, callee, line);
        }
        let standard = self.standard_name(&call.func, callee);
        let standard = standard.as_deref().unwrap_or_default();
        if standard == "cast" {
            call.arguments.args.iter().skip(1).for_each(|value| _ = self.expression(value));
            return self.annotation(call.arguments.args.first()?, EdgeType::Reference);
        }
        let arguments = self.read_arguments(call, callee, standard);
        let first = arguments.first().copied().flatten();
        match standard {
            "super" => match (&arguments[..], self.place.class) {
                (&[passed, this], _) => Some(self.out.native(SUPER, &[this, passed])),
                (_, class) => Some(self.out.path(Path::Super(class?.0))),
            },
            "__import__" | "import_module" => self.dynamic_import(call, line),
            _ if !is_used => None,
            "list" | "sorted" | "reversed" | "tuple" | "set" | "frozenset" | "iter" | "deque"
            | "islice" | "chain" => Some(self.out.collected(first?)),
            "filter" => Some(self.out.collected((*arguments.get(1)?)?)),
            "dict" | "copy" | "deepcopy" | "replace" => first,
            "min" | "max" if arguments.len() > 1 => first,
            "next" | "anext" | "min" | "max" => Some(self.out.each(first?, 0)),
            "type" if arguments.len() == 1 => Some(self.class_of(first?)),
            "map" => {
                let result = self.out.call(first?);
                Some(self.out.list(result))
            }
            "enumerate" | "zip" | "zip_longest" => {
                let each =
                    arguments.iter().map(|it| it.map(|it| self.out.each(it, 0))).collect_vec();
                let items = if standard == "enumerate" { vec![None, *each.first()?] } else { each };
                let tuple = self.out.tuple(&items);
                Some(self.out.list(tuple))
            }
            _ => {
                let is_telling = arguments.iter().any(Option::is_some);
                let callee = if is_telling { self.out.given(callee?, &arguments) } else { callee? };
                Some(self.out.call(callee))
            }
        }
    }

    /// The name of a built-in function, or of one of the standard modules that are modelled.
    fn standard_name(&self, written: &Expr, callee: Option<PathId>) -> Option<SmolStr> {
        match callee.map(|callee| (self.out.path_at(callee), self.out.imported(callee))) {
            None | Some((Path::Global(_), _)) => {
                let name = written.as_name_expr()?;
                let is_unbound = self.scopes.find(self.place.scope, &name.id).is_none();
                is_unbound.then(|| (*name.id).into())
            }
            Some((
                _,
                Some((
                    "typing" | "typing_extensions" | "importlib" | "copy" | "itertools"
                    | "collections" | "dataclasses",
                    name,
                )),
            )) => Some(name.into()),
            _ => None,
        }
    }

    /// Gives the positional ones. A lambda is read last, since the others may tell what it takes.
    fn read_arguments(
        &mut self,
        call: &'a ExprCall,
        callee: Option<PathId>,
        standard: &str,
    ) -> Vec<Option<PathId>> {
        let written = &call.arguments.args;
        let plain = |it: &'a Expr| (!it.is_lambda_expr()).then(|| self.expression(it)).flatten();
        let mut arguments = written.iter().map(plain).collect_vec();
        let lambdas =
            written.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_lambda_expr()?)));
        let mut given = None;
        for (position, lambda) in lambdas {
            given = given.or_else(|| Some(self.out.given(callee?, &arguments)));
            let items = arguments
                .get(1)
                .copied()
                .flatten()
                .filter(|_| matches!(standard, "map" | "filter"));
            arguments[position] = self.nested(lambda, |this| {
                this.lambda(lambda, |this, index| match items {
                    Some(items) => Some(this.out.each(items, 0)),
                    None => {
                        let expected = this.out.parameter(given?, position);
                        Some(this.out.parameter(expected, index))
                    }
                })
            });
        }
        let sorted = match (callee.map(|callee| self.out.path_at(callee)), last_name(&call.func)) {
            (Some(Path::Member(list, _)), Some("sort")) => Some(list),
            _ => arguments
                .first()
                .copied()
                .flatten()
                .filter(|_| matches!(standard, "sorted" | "min" | "max" | "groupby")),
        };
        for keyword in &call.arguments.keywords {
            match (&keyword.value, sorted) {
                (Expr::Lambda(key), Some(items)) => self
                    .nested(key, |this| this.lambda(key, |this, _| Some(this.out.each(items, 0)))),
                (value, _) => self.expression(value),
            };
        }
        arguments
    }

    fn dynamic_import(&mut self, call: &ExprCall, line: u32) -> Option<PathId> {
        let argument = |name, position| call.arguments.find_argument_value(name, position);
        let name = argument("name", 0)?.as_string_literal_expr()?.value.to_str();
        let specifier = match (name.starts_with('.'), argument("package", 1)) {
            (false, _) if !name.is_empty() => name.to_owned(),
            (true, Some(Expr::Name(it))) if it.id == "__package__" => name.to_owned(),
            (true, Some(Expr::Name(it)))
                if it.id == "__name__" && self.source.path.ends_with("__init__.py") =>
            {
                name.to_owned()
            }
            (true, Some(Expr::StringLiteral(package))) if !name.starts_with("..") => {
                format!("{}{name}", package.value)
            }
            _ => return None,
        };
        self.add_import(&specifier, None, line);
        Some(self.out.module(&specifier))
    }
}
