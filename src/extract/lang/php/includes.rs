//! The files that `require` and `include` name.

use mago_syntax::ast::{Call, Construct, Expression, Literal, MagicConstant};

use super::{
    Front,
    syntax::{inclusion, last_segment, text},
};
use crate::extract::lang::summary::EdgeType;

impl<'a> Front<'a> {
    pub(super) fn include(&mut self, construct: &Construct<'a>) {
        if let Some((keyword, value)) = inclusion(construct)
            && let Some(path) = included_path(value)
        {
            let path = path.replace('\\', "/").replace("//", "/");
            self.out.import(&path, EdgeType::Require, self.line(keyword));
        }
    }
}

/// A constant path: `./x` starts at the file's folder, and `/x` at its project's.
fn included_path(expression: &Expression) -> Option<String> {
    match expression {
        Expression::Parenthesized(inner) => included_path(inner.expression),
        Expression::Literal(Literal::String(literal)) => Some(text(literal.value?).to_owned()),
        Expression::MagicConstant(MagicConstant::Directory(_)) => Some("./".to_owned()),
        Expression::MagicConstant(MagicConstant::File(_)) => Some("./_".to_owned()),
        Expression::ConstantAccess(it) if it.name.value().ends_with(b"DIRECTORY_SEPARATOR") => {
            Some("/".to_owned())
        }
        Expression::Binary(binary) if binary.operator.is_concatenation() => {
            Some(included_path(binary.lhs)? + &included_path(binary.rhs)?)
        }
        Expression::Call(Call::Function(call)) => {
            let Expression::Identifier(function) = call.function else { return None };
            let argument = |index| call.argument_list.arguments.get(index).map(|it| it.value());
            let path = argument(0).map_or(Some(String::new()), included_path)?;
            match (last_segment(text(function.value())), argument(1)) {
                ("dirname", None) => Some(path + "/.."),
                ("dirname", Some(Expression::Literal(Literal::Integer(levels)))) => {
                    Some(path + &"/..".repeat(u8::try_from(levels.value?).ok()?.into()))
                }
                ("realpath", None) => Some(path),
                ("base_path", None) => Some(format!("/{path}")),
                (helper @ ("app_path" | "config_path" | "database_path"), None) => {
                    Some(format!("/{}/{path}", helper.trim_end_matches("_path")))
                }
                _ => None,
            }
        }
        _ => None,
    }
}
