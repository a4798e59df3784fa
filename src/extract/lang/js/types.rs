//! Turns TypeScript's types into paths.

use oxc_ast::ast::*;

use super::{
    collector::Collector,
    terms::{Term, key_name},
};
use crate::extract::lang::summary::{Path, PathId};

/// The members of a function type that hold the types of its parameters.
pub(super) const PARAMETERS: [&str; 4] = ["(0)", "(1)", "(2)", "(3)"];

impl<'a> Collector<'a, '_> {
    /// A value of the type.
    pub(super) fn type_path(&mut self, declared: &'a TSType<'a>) -> Option<PathId> {
        match declared {
            TSType::TSTypeReference(reference) => self.reference_path(reference),
            TSType::TSImportType(import) => {
                let class = self.imported_type_path(import);
                Some(self.out.instance(class))
            }
            TSType::TSUnionType(union) => self.any_of(&union.types),
            TSType::TSIntersectionType(all) => self.any_of(&all.types),
            TSType::TSArrayType(array) => self.list_of(&array.element_type),
            TSType::TSParenthesizedType(inner) => self.path(Term::Type(&inner.type_annotation)),
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.path(Term::Type(&it.type_annotation))
            }
            TSType::TSThisType(_) => Some(self.out.path(Path::Receiver)),
            TSType::TSFunctionType(function) => {
                let result = self.path(Term::Type(&function.return_type.type_annotation));
                let result = result.map(|result| self.out.function(Some(result), &[]));
                let parameters = function.params.items.iter().zip(PARAMETERS);
                let parameters = parameters.filter_map(|(parameter, name)| {
                    let declared = &parameter.type_annotation.as_ref()?.type_annotation;
                    (!declared.is_keyword()).then_some((Some(name), Term::Type(declared)))
                });
                let parameters = self.literal_path(function.params.span, parameters);
                self.out.either(result, Some(parameters))
            }
            TSType::TSTypeQuery(query) => match &query.expr_name {
                TSTypeQueryExprName::TSImportType(import) => Some(self.imported_type_path(import)),
                TSTypeQueryExprName::IdentifierReference(name) => self.name_path(name),
                name => self.type_name_path(name.as_ts_type_name()?),
            },
            TSType::TSIndexedAccessType(access) => {
                let object = self.path(Term::Type(&access.object_type))?;
                if let TSType::TSLiteralType(key) = &access.index_type
                    && let TSLiteral::StringLiteral(key) = &key.literal
                {
                    return Some(self.out.member(object, &key.value));
                }
                Some(self.out.path(Path::Element(object)))
            }
            TSType::TSTypeLiteral(literal) => {
                let members = literal.members.iter().filter_map(|member| {
                    let TSSignature::TSPropertySignature(property) = member else { return None };
                    let declared = &property.type_annotation.as_ref()?.type_annotation;
                    let name = key_name(&property.key).filter(|_| !declared.is_keyword())?;
                    Some((Some(name), Term::Type(declared)))
                });
                Some(self.literal_path(literal.span, members))
            }
            _ => None,
        }
    }

    fn reference_path(&mut self, reference: &'a TSTypeReference<'a>) -> Option<PathId> {
        if let TSTypeName::IdentifierReference(name) = &reference.type_name {
            let symbol = self.symbol(name);
            if let Some(constraint) = symbol.and_then(|it| self.terms.constraints.remove(&it)) {
                // Taken out meanwhile, since a constraint may name its own parameter.
                let path = self.path(Term::Type(constraint));
                self.terms.constraints.insert(symbol?, constraint);
                return path;
            }
            if let Some(arguments) = &reference.type_arguments
                && symbol.is_none_or(|symbol| !self.terms.types.contains_key(&symbol))
                && let Some(path) = self.utility_path(&name.name, &arguments.params)
            {
                return Some(path);
            }
        }
        self.type_name_path(&reference.type_name).map(|class| self.out.instance(class))
    }

    /// A value of one of the generic types that TypeScript or Vue supplies.
    fn utility_path(&mut self, name: &str, arguments: &'a [TSType<'a>]) -> Option<PathId> {
        let first = Term::Type(arguments.first()?);
        match name {
            "Promise" | "PromiseLike" | "Awaited" | "Readonly" | "Partial" | "Required"
            | "NonNullable" | "Pick" | "Omit" => self.path(first),
            "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" | "Record" | "Map"
            | "ReadonlyMap" | "WeakMap" => self.list_of(arguments.last()?),
            "ReturnType" => self.path(first).map(|function| self.out.call(function)),
            "InstanceType" => self.path(first).map(|class| self.out.instance(class)),
            "Ref" | "ShallowRef" | "ComputedRef" => self.path(first).map(|it| self.ref_path(it)),
            _ => None,
        }
    }

    fn any_of(&mut self, types: &'a [TSType<'a>]) -> Option<PathId> {
        const MAX_ALTERNATIVES: usize = 8;
        let named = types.iter().filter(|it| !it.is_keyword_or_literal()).take(MAX_ALTERNATIVES);
        named.fold(None, |earlier, declared| {
            let later = self.path(Term::Type(declared));
            self.out.either(earlier, later)
        })
    }

    pub(super) fn list_of(&mut self, item: &'a TSType<'a>) -> Option<PathId> {
        self.path(Term::Type(item)).map(|item| self.out.path(Path::List(item)))
    }

    /// The type itself.
    pub(super) fn type_name_path(&mut self, name: &'a TSTypeName<'a>) -> Option<PathId> {
        match name {
            TSTypeName::IdentifierReference(name) => {
                match self.symbol(name).and_then(|symbol| self.terms.types.get(&symbol)) {
                    Some(&declaration) => Some(self.out.declared(declaration)),
                    None => self.name_path(name),
                }
            }
            TSTypeName::QualifiedName(name) => {
                let namespace = self.path(Term::TypeName(&name.left))?;
                Some(self.out.member(namespace, &name.right.name))
            }
            TSTypeName::ThisExpression(_) => None,
        }
    }

    pub(super) fn imported_type_path(&mut self, import: &TSImportType) -> PathId {
        let module = self.out.module(&import.source.value);
        import.qualifier.as_ref().map_or(module, |name| self.qualified_path(module, name))
    }

    fn qualified_path(&mut self, module: PathId, name: &TSImportTypeQualifier) -> PathId {
        match name {
            TSImportTypeQualifier::Identifier(name) => self.out.member(module, &name.name),
            TSImportTypeQualifier::QualifiedName(name) => {
                let namespace = self.qualified_path(module, &name.left);
                self.out.member(namespace, &name.right.name)
            }
        }
    }
}
