//! Lowers statements, imports and exports.

use oxc_ast::ast::{self, Statement as S};
use oxc_span::{GetSpan, Span};

use super::{lower::Lowering, *};
use crate::extract::lang::Level;

impl<'a> Lowering<'a> {
    pub fn block(&mut self, span: Span, statements: &'a [S<'a>]) -> NodeId {
        let list = self.collect(|this| this.push_statements(statements));
        self.block_of(span, list)
    }

    pub fn block_of(&mut self, span: Span, list: List) -> NodeId {
        match self.script[list] {
            [] => NodeId::NONE,
            [only] => only,
            _ => self.add(span, Node::Block(list)),
        }
    }

    pub fn push_statements(&mut self, statements: &'a [S<'a>]) {
        for statement in statements {
            let node = self.statement(statement);
            if node.is_some() {
                self.push(node);
            }
        }
    }

    pub fn statement(&mut self, statement: &'a S<'a>) -> NodeId {
        let level =
            if matches!(statement, S::IfStatement(_)) { Level::Branch } else { Level::Nested };
        self.descend(statement.span(), level, |this| this.bare_statement(statement))
    }

    fn bare_statement(&mut self, statement: &'a S<'a>) -> NodeId {
        let span = statement.span();
        let node = match statement {
            S::BlockStatement(block) => return self.block(span, &block.body),
            S::ExpressionStatement(statement) => return self.effect(&statement.expression),
            S::LabeledStatement(it) if it.label.name == super::READ => return NodeId::NONE,
            S::LabeledStatement(labelled) => return self.statement(&labelled.body),
            S::WithStatement(with) => return self.statement(&with.body),
            S::BreakStatement(_) => Node::Break,
            S::ContinueStatement(_) => Node::Continue,
            S::ReturnStatement(it) => Node::Return(self.optional(it.argument.as_ref())),
            S::ThrowStatement(it) => Node::Throw(self.expression(&it.argument)),
            S::IfStatement(it) => Node::If {
                test: self.expression(&it.test),
                then: self.statement(&it.consequent),
                otherwise: it.alternate.as_ref().map_or(NodeId::NONE, |it| self.statement(it)),
            },
            S::WhileStatement(it) => self.repeat(Some(&it.test), &it.body, None),
            S::DoWhileStatement(it) => self.repeat(None, &it.body, Some(&it.test)),
            S::ForStatement(it) => {
                let start = match &it.init {
                    Some(ast::ForStatementInit::VariableDeclaration(it)) => self.variables(it),
                    other => self.optional(other.as_ref().and_then(|init| init.as_expression())),
                };
                let repeat = self.repeat(it.test.as_ref(), &it.body, it.update.as_ref());
                let repeat = self.add(span, repeat);
                Node::Block(self.list_of(&[start, repeat]))
            }
            S::ForInStatement(it) => self.for_each(&it.left, &it.right, &it.body, true),
            S::ForOfStatement(it) => self.for_each(&it.left, &it.right, &it.body, false),
            S::SwitchStatement(switch) => Node::Switch {
                subject: self.expression(&switch.discriminant),
                cases: self.list(&switch.cases, |this, case| {
                    let test = this.optional(case.test.as_ref());
                    let body = this.block(case.span, &case.consequent);
                    this.add(case.span, Node::Case { test, body })
                }),
            },
            S::TryStatement(it) => Node::Try {
                body: self.block(span, &it.block.body),
                handler: it.handler.as_ref().map_or(NodeId::NONE, |handler| {
                    if let Some(parameter) = &handler.param {
                        self.pattern(&parameter.pattern);
                    }
                    self.block(handler.span, &handler.body.body)
                }),
                finalizer: (it.finalizer.as_ref())
                    .map_or(NodeId::NONE, |block| self.block(block.span, &block.body)),
            },
            other => {
                return match (other.as_declaration(), other.as_module_declaration()) {
                    (Some(declaration), _) => self.declaration(declaration),
                    (_, Some(declaration)) => self.module_declaration(declaration),
                    _ => NodeId::NONE,
                };
            }
        };
        self.add(span, node)
    }

    fn repeat(
        &mut self,
        test: Option<&'a ast::Expression<'a>>,
        body: &'a S<'a>,
        update: Option<&'a ast::Expression<'a>>,
    ) -> Node {
        Node::Loop {
            test: self.optional(test),
            body: self.statement(body),
            update: update.map_or(NodeId::NONE, |update| self.effect(update)),
        }
    }

    fn for_each(
        &mut self,
        left: &'a ast::ForStatementLeft<'a>,
        source: &'a ast::Expression<'a>,
        body: &'a S<'a>,
        keys: bool,
    ) -> Node {
        let target = match left {
            ast::ForStatementLeft::VariableDeclaration(variables) => {
                variables.declarations.first().map_or(NodeId::NONE, |it| self.pattern(&it.id))
            }
            target => self.target(target.to_assignment_target()),
        };
        Node::ForEach { target, source: self.expression(source), body: self.statement(body), keys }
    }

    fn module_declaration(&mut self, declaration: &'a ast::ModuleDeclaration<'a>) -> NodeId {
        use ast::ModuleDeclaration as M;
        match declaration {
            M::ImportDeclaration(import) => self.import(import),
            M::ExportDeclaration(export) => {
                let node = self.declaration(&export.declaration);
                for name in declared_names(&export.declaration) {
                    let binding = self.binding_of(name);
                    self.script.exports.push(Export { name: self.script[binding].name, binding });
                }
                return node;
            }
            M::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    if let ast::ModuleExportName::IdentifierReference(local) = &specifier.local
                        && let Some(binding) = self.resolve(local)
                    {
                        self.export(specifier.exported.name().as_str(), binding);
                    }
                }
            }
            M::ExportFromDeclaration(export) => {
                let specifier = self.specifier(&export.source, export.export_kind);
                for item in &export.specifiers {
                    let name = Some(self.name(item.local.name().as_str()));
                    self.export_import(item.exported.name().as_str(), Import { specifier, name });
                }
            }
            M::ExportAllDeclaration(export) => {
                let specifier = self.specifier(&export.source, export.export_kind);
                match &export.exported {
                    Some(name) => {
                        self.export_import(name.name().as_str(), Import { specifier, name: None });
                    }
                    None => self.script.star_exports.push(specifier),
                }
            }
            M::ExportDefaultDeclaration(export) => return self.export_default(export),
            M::TSExportAssignment(export) => {
                let value = self.expression(&export.expression);
                return self.export_default_value(export.span, value);
            }
            M::TSNamespaceExportDeclaration(_) => {}
        }
        NodeId::NONE
    }

    fn specifier(
        &mut self,
        source: &'a ast::StringLiteral<'a>,
        kind: ast::ImportOrExportKind,
    ) -> Name {
        let specifier = self.name(source.value.as_str());
        if kind.is_value() {
            self.script.imports.push(specifier);
        }
        specifier
    }

    fn import(&mut self, import: &'a ast::ImportDeclaration<'a>) {
        use ast::ImportDeclarationSpecifier as I;
        let specifier = self.specifier(&import.source, import.import_kind);
        for item in import.specifiers.iter().flatten() {
            let name = match item {
                I::ImportSpecifier(named) => Some(self.name(named.imported.name().as_str())),
                I::ImportDefaultSpecifier(_) => Some(self.name("default")),
                I::ImportNamespaceSpecifier(_) => None,
            };
            let binding = self.binding_of(item.local());
            self.declare(binding, Origin::Import(Import { specifier, name }));
        }
    }

    fn export(&mut self, name: &'a str, binding: BindingId) {
        let name = self.name(name);
        self.script.exports.push(Export { name, binding });
    }

    fn export_import(&mut self, name: &'a str, import: Import) {
        let binding = self.new_binding(name);
        self.declare(binding, Origin::Import(import));
        self.export(name, binding);
    }

    fn export_default(&mut self, export: &'a ast::ExportDefaultDeclaration<'a>) -> NodeId {
        use ast::ExportDefaultDeclarationKind as D;
        let (node, name) = match &export.declaration {
            D::FunctionDeclaration(function) if function.body.is_none() => return NodeId::NONE,
            D::FunctionDeclaration(function) => {
                (self.plain_function(function), function.id.as_ref())
            }
            D::ClassDeclaration(class) => (self.class_declaration(class), class.id.as_ref()),
            D::TSInterfaceDeclaration(interface) => {
                (self.interface(interface), Some(&interface.id))
            }
            expression => (self.optional(expression.as_expression()), None),
        };
        let Some(name) = name else { return self.export_default_value(export.span, node) };
        let binding = self.binding_of(name);
        self.export("default", binding);
        node
    }

    fn export_default_value(&mut self, span: Span, value: NodeId) -> NodeId {
        let binding = self.new_binding("default");
        self.export("default", binding);
        self.declare_value(span, binding, value)
    }
}
