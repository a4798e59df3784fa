//! Empties the bodies that an outline does not need, before names are resolved in them.

use oxc_ast::ast::*;

use crate::extract::lang::loading::LoadingWords;

/// Empties the top-level functions and methods that load nothing. What they declare is theirs, so
/// the file's top-level declarations stay as they are.
pub(super) fn empty_bodies(program: &mut Program, words: &LoadingWords) {
    let skeleton = Skeleton { words };
    for statement in &mut program.body {
        match statement {
            Statement::ExportDeclaration(export) => skeleton.declaration(&mut export.declaration),
            _ => statement.as_declaration_mut().into_iter().for_each(|it| skeleton.declaration(it)),
        }
    }
}

struct Skeleton<'w> {
    words: &'w LoadingWords,
}

impl Skeleton<'_> {
    fn declaration(&self, declaration: &mut Declaration) {
        match declaration {
            Declaration::FunctionDeclaration(function) => self.function(function),
            Declaration::ClassDeclaration(class) => {
                for element in &mut class.body.body {
                    if let ClassElement::MethodDefinition(method) = element {
                        self.function(&mut method.value);
                    }
                }
            }
            Declaration::VariableDeclaration(variables) => {
                for variable in &mut variables.declarations {
                    if variable.id.is_binding_identifier()
                        && let Some(Expression::ArrowFunctionExpression(arrow)) = &mut variable.init
                        && let ArrowFunctionBody::FunctionBody(body) = &mut arrow.body
                    {
                        self.body(body);
                    }
                }
            }
            _ => {}
        }
    }

    fn function(&self, function: &mut Function) {
        function.body.iter_mut().for_each(|body| self.body(body));
    }

    fn body(&self, body: &mut FunctionBody) {
        if !self.words.any_in(body.span.start..body.span.end) {
            body.statements.clear();
        }
    }
}
