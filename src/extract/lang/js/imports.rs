//! Imports and exports, of ES modules and of CommonJS.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{
    collector::Collector,
    declarations::Named,
    functions::wrapped_function,
    terms::{Fact, Local, Term, constant_text},
};
use crate::{
    extract::lang::{
        script::declared_names,
        summary::{EdgeType, ObjectId, PathId, SymbolKind},
    },
    facts::Diagnostic,
};

/// The export that holds what was assigned to `module.exports`.
const COMMONJS_EXPORT: &str = "module.exports";
/// What starts the export name of a type that a file declares for all others.
pub const GLOBAL_TYPE: &str = "declare global ";

impl<'a> Collector<'a, '_> {
    pub(super) fn module_declaration(&mut self, declaration: &'a ModuleDeclaration<'a>) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import_declaration(import),
            ModuleDeclaration::ExportAllDeclaration(export) => {
                self.import(&export.source, EdgeType::Import, export.export_kind.is_type());
                let module = Term::Path(self.out.module(&export.source.value));
                self.export(export.exported.as_ref().map(|name| name.name().as_str()), module);
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let kinds = export.specifiers.iter().map(|it| it.export_kind);
                self.import(
                    &export.source,
                    EdgeType::Import,
                    only_types(export.export_kind, kinds),
                );
                let module = self.out.module(&export.source.value);
                for specifier in &export.specifiers {
                    let value = Term::Path(self.out.member(module, &specifier.local.name()));
                    self.export(Some(specifier.exported.name().as_str()), value);
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for specifier in &export.specifiers {
                    if let ModuleExportName::IdentifierReference(local) = &specifier.local
                        && let Some(symbol) = self.symbol(local)
                    {
                        self.export(
                            Some(specifier.exported.name().as_str()),
                            Term::Binding(symbol),
                        );
                    }
                }
            }
            ModuleDeclaration::ExportDeclaration(export) => {
                self.declaration(&export.declaration);
                for name in declared_names(&export.declaration) {
                    self.export(Some(name.name.as_str()), Term::Binding(name.symbol_id()));
                }
            }
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.default_export(export),
            ModuleDeclaration::TSExportAssignment(export) => self.whole_export(&export.expression),
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    fn import_declaration(&mut self, import: &'a ImportDeclaration<'a>) {
        let specifiers = || import.specifiers.iter().flatten();
        let kinds = specifiers().map(|specifier| match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => named.import_kind,
            _ => ImportOrExportKind::Value,
        });
        self.import(&import.source, EdgeType::Import, only_types(import.import_kind, kinds));
        let module = Term::Path(self.out.module(&import.source.value));
        let id = self.terms.add(module);
        for specifier in specifiers() {
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    Term::Member(id, named.imported.name().as_str())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                    Term::Member(id, "default")
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module,
            };
            self.terms.set(specifier.local().symbol_id(), value);
        }
    }

    /// The import that the current statement makes.
    fn import(&mut self, source: &StringLiteral, edge_type: EdgeType, type_only: bool) {
        let line = self.source.line(self.statement_start);
        self.out.import(&source.value, edge_type, line).type_only = type_only;
    }

    /// `import(…)` or `require(…)`.
    pub(super) fn dynamic_import(&mut self, specifier: &Expression, edge_type: EdgeType) {
        let line = self.source.line(specifier.span().start);
        if let Some(specifier) = constant_text(specifier) {
            self.out.import(specifier, edge_type, line);
        } else if let Expression::ConditionalExpression(choice) = specifier {
            self.dynamic_import(&choice.consequent, edge_type);
            self.dynamic_import(&choice.alternate, edge_type);
        } else if !matches!(
            specifier,
            Expression::NumericLiteral(_) | Expression::ArrayExpression(_)
        ) {
            self.template(specifier);
            let message = format!("the specifier of this {edge_type} is computed at run time");
            self.diagnostics.push(Diagnostic::unknown(self.source.path, line, message));
        }
    }

    pub(super) fn import_equals(&mut self, import: &'a TSImportEqualsDeclaration<'a>) {
        let value = match &import.module_reference {
            TSModuleReference::ExternalModuleReference(module) => {
                self.import(&module.expression, EdgeType::Require, import.import_kind.is_type());
                Term::Path(self.required_path(&module.expression.value))
            }
            TSModuleReference::QualifiedName(name) => {
                Term::Member(self.terms.add(Term::TypeName(&name.left)), name.right.name.as_str())
            }
            TSModuleReference::IdentifierReference(name) => {
                let Some(symbol) = self.symbol(name) else { return };
                Term::Binding(symbol)
            }
        };
        self.terms.set(import.id.symbol_id(), value);
    }

    /// What `require` gives: the exports, or what was assigned in their place.
    pub(super) fn required_path(&mut self, specifier: &str) -> PathId {
        let module = self.out.module(specifier);
        let assigned = self.out.member(module, COMMONJS_EXPORT);
        self.out.either(Some(module), Some(assigned)).unwrap_or(module)
    }

    /// Without a name, exports the members of `value`.
    fn export(&mut self, name: Option<&'a str>, value: Term<'a>) {
        let exports = ObjectId::EXPORTS;
        if !self.place.in_namespace {
            let fact = name.map_or(Fact::Spread(exports), |name| Fact::Member(exports, name));
            self.terms.state(fact, value);
        }
    }

    fn default_export(&mut self, export: &'a ExportDefaultDeclaration<'a>) {
        let named = Named { name: "default", span: export.span, start: export.span.start };
        let value = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                let Some(function) = self.function_declaration(function, Some(named)) else {
                    return;
                };
                Term::Declared(function)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                // A class component is the component.
                if let Some(component) = self.component {
                    return self.class_body(class, component);
                }
                Term::Declared(self.class(class, class.id.is_none().then_some(named)))
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => {
                Term::Declared(self.interface(interface))
            }
            expression => {
                let expression = expression.to_expression();
                self.exported_value(expression, named);
                Term::Expression(expression)
            }
        };
        self.export(Some("default"), value);
    }

    /// `module.exports = …` or `export = …`.
    fn whole_export(&mut self, value: &'a Expression<'a>) {
        let span = value.span();
        self.exported_value(value, Named { name: "default", span, start: self.statement_start });
        for name in [Some(COMMONJS_EXPORT), Some("default"), None] {
            self.export(name, Term::Expression(value));
        }
    }

    /// Reads a value, which takes the name of its export if it is a function without one.
    fn exported_value(&mut self, value: &'a Expression<'a>, named: Named<'a>) {
        self.store_state(named.name, value);
        match (wrapped_function(value), value.get_inner_expression()) {
            (Some(function), _) => {
                let own = function.name.filter(|_| named.name == "default");
                let named = own.map_or(named, |own| Named { name: own.name.as_str(), ..named });
                let declaration = self.declare(named, SymbolKind::Function);
                self.wrapped(value, function, Some(declaration), None);
            }
            (None, Expression::ClassExpression(class)) => {
                self.class(class, class.id.is_none().then_some(named));
            }
            (None, inner) => {
                // To export a name is not to use it.
                self.spoken_for = inner.get_identifier_reference().map_or(0, |name| name.span.end);
                self.visit_expression(value);
            }
        }
    }

    pub(super) fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) {
        let value = &assignment.right;
        let is_exports = |it: &Expression| {
            self.is_global(it, "exports")
                || it.as_member_expression().is_some_and(|it| self.is_module_exports(it))
        };
        if let Some(target) = assignment.left.as_member_expression()
            && let Some(name) = target.static_property_name()
        {
            let named = Named { name, span: assignment.span, start: assignment.span.start };
            let holder = target.object().as_member_expression();
            if self.is_module_exports(target) {
                return self.whole_export(value);
            } else if is_exports(target.object()) {
                self.exported_value(value, named);
                return self.export(Some(name), Term::Expression(value));
            } else if holder.is_some_and(|it| it.static_property_name() == Some("prototype"))
                && let Some(function) = wrapped_function(value)
            {
                let method = self.declare(named, SymbolKind::Method);
                return self.wrapped(value, function, Some(method), None);
            }
            self.expect(value, Term::Use(target.object(), name));
        } else if let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left
            && let Some(symbol) = self.symbol(name)
            && !value.is_literal()
        {
            // A variable declared without a value takes the first that it is given, and a local any.
            if let Some(&variable) = self.declared.get(&self.scoping.symbol_span(symbol)) {
                self.terms.state(Fact::Value(variable), Term::Expression(value));
            } else if self.terms.evolving.contains(&symbol) {
                let earlier = match self.terms.locals[symbol.index()] {
                    Local::Bound(earlier) => Some(earlier),
                    _ => None,
                };
                let all = self.terms.union(earlier, Term::Expression(value));
                self.terms.locals[symbol.index()] = Local::Bound(all);
            }
        }
        walk::walk_assignment_expression(self, assignment);
        self.forget_narrowed(assignment.left.span());
    }

    fn is_module_exports(&self, member: &MemberExpression) -> bool {
        member.static_property_name() == Some("exports")
            && self.is_global(member.object(), "module")
    }

    pub(super) fn export_global_types(&mut self, statements: &[Statement<'a>]) {
        let types = statements.iter().filter_map(|statement| {
            let name = statement.as_declaration()?.id()?;
            Some((name.name.as_str(), *self.terms.types.get(&name.symbol_id())?))
        });
        for (name, declaration) in types.collect::<Vec<_>>() {
            let path = self.out.declared(declaration);
            self.out.bind(ObjectId::EXPORTS, &format!("{GLOBAL_TYPE}{name}"), path);
        }
    }
}

fn only_types(whole: ImportOrExportKind, parts: impl Iterator<Item = ImportOrExportKind>) -> bool {
    let mut parts = parts.peekable();
    whole.is_type() || (parts.peek().is_some() && parts.all(|kind| kind.is_type()))
}
