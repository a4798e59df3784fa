//! Turns TypeScript's types into paths.

use oxc_ast::ast::*;
use oxc_semantic::SymbolId;

use super::{
    MAP,
    collector::Collector,
    functions::Signature,
    terms::{Term, TypeArguments, key_name},
};
use crate::extract::lang::summary::{Path, PathId, SummaryBuilder};

type Join = fn(&mut SummaryBuilder, Option<PathId>, Option<PathId>) -> Option<PathId>;

impl<'a> Collector<'a, '_> {
    /// A value of the type.
    pub(super) fn type_path(&mut self, declared: &'a TSType<'a>) -> Option<PathId> {
        match declared {
            TSType::TSTypeReference(reference) => self.reference_path(reference),
            TSType::TSImportType(import) => {
                let class = self.imported_type_path(import);
                Some(self.out.instance(class))
            }
            TSType::TSUnionType(union) => self.any_of(&union.types, SummaryBuilder::union),
            TSType::TSIntersectionType(all) => self.any_of(&all.types, SummaryBuilder::either),
            TSType::TSArrayType(array) => self.list_of(&array.element_type),
            TSType::TSParenthesizedType(inner) => self.path(Term::Type(&inner.type_annotation)),
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.path(Term::Type(&it.type_annotation))
            }
            TSType::TSThisType(_) => Some(self.out.path(Path::Receiver)),
            TSType::TSFunctionType(it) => Some(self.function_type_path((&**it).into())),
            TSType::TSConstructorType(it) => {
                let made = self.path(Term::Type(&it.return_type.type_annotation))?;
                Some(self.out.function(Some(made), &[]))
            }
            TSType::TSTupleType(tuple) => {
                let items =
                    tuple.element_types.iter().map(|it| self.path(Term::Type(item_type(it)?)));
                let items: Vec<_> = items.collect();
                items.iter().any(Option::is_some).then(|| self.out.tuple(&items))
            }
            TSType::TSNamedTupleMember(it) => self.path(Term::Type(item_type(&it.element_type)?)),
            TSType::TSTypePredicate(it) => {
                let guarded = self.path(Term::Type(&it.type_annotation.as_ref()?.type_annotation));
                guarded.map(|guarded| self.out.guard(guarded))
            }
            TSType::TSMappedType(it) => self.list_of(it.type_annotation.as_ref()?),
            TSType::TSLiteralType(it) if let TSLiteral::StringLiteral(text) = &it.literal => {
                Some(self.literal(&text.value))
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
                Some(self.out.element(object))
            }
            TSType::TSTypeLiteral(literal) => {
                let members = literal.members.iter().filter_map(|member| match member {
                    TSSignature::TSPropertySignature(it) => {
                        let declared = &it.type_annotation.as_ref()?.type_annotation;
                        let name = key_name(&it.key).filter(|_| !declared.is_keyword())?;
                        Some((Some(name), Term::Type(declared)))
                    }
                    TSSignature::TSMethodSignature(it) => {
                        Some((Some(key_name(&it.key)?), Term::Function((&**it).into())))
                    }
                    _ => None,
                });
                let object = self.literal_path(literal.span, members);
                let unnamed = self.unnamed_members_path(&literal.members);
                self.out.either(Some(object), unnamed)
            }
            _ => None,
        }
    }

    /// The function or collection that a call signature or an index signature makes of a type.
    pub(super) fn unnamed_members_path(
        &mut self,
        members: &'a [TSSignature<'a>],
    ) -> Option<PathId> {
        members.iter().find_map(|member| match member {
            TSSignature::TSIndexSignature(it) => self.list_of(&it.type_annotation.type_annotation),
            TSSignature::TSCallSignatureDeclaration(it) => {
                let (parameters, result) = (&*it.params, it.return_type.as_deref());
                Some(self.function_type_path(Signature {
                    type_parameters: None,
                    this: None,
                    parameters,
                    result,
                }))
            }
            _ => None,
        })
    }

    pub(super) fn function_type_path(&mut self, signature: Signature<'a>) -> PathId {
        let mut value = |written: Option<&'a TSTypeAnnotation<'a>>| {
            self.path(Term::Type(&written?.type_annotation))
        };
        let result = value(signature.result);
        let parameters = signature.parameters.items.iter();
        let parameters: Vec<_> =
            parameters.map(|it| value(it.type_annotation.as_deref())).collect();
        self.out.function(result, &parameters)
    }

    pub(super) fn type_values(&mut self, types: &'a [TSType<'a>]) -> Vec<Option<PathId>> {
        types.iter().map(|declared| self.path(Term::Type(declared))).collect()
    }

    pub(super) fn applied(&mut self, generic: PathId, types: TypeArguments<'a>) -> PathId {
        let values = types.map(|types| self.type_values(&types.params)).unwrap_or_default();
        if values.iter().any(Option::is_some) {
            self.out.generic(generic, &values)
        } else {
            generic
        }
    }

    fn reference_path(&mut self, reference: &'a TSTypeReference<'a>) -> Option<PathId> {
        let types = reference.type_arguments.as_deref();
        if let TSTypeName::IdentifierReference(name) = &reference.type_name {
            let symbol = self.symbol(name);
            let is_parameter = |it: &_| self.scoping.symbol_flags(*it).is_type_parameter();
            if let Some(parameter) = symbol.filter(is_parameter) {
                return self.type_parameter_path(parameter);
            }
            if let Some(types) = types
                && symbol.is_none_or(|symbol| !self.terms.types.contains_key(&symbol))
                && let Some(path) = self.utility_path(&name.name, &types.params)
            {
                return Some(path);
            }
        }
        let class = self.type_name_path(&reference.type_name)?;
        let class = self.applied(class, types);
        Some(self.out.instance(class))
    }

    fn type_parameter_path(&mut self, parameter: SymbolId) -> Option<PathId> {
        // Taken out meanwhile, since a constraint may name its own parameter.
        let bound = self.terms.constraints.remove(&parameter).and_then(|constraint| {
            let path = self.path(Term::Type(constraint));
            self.terms.constraints.insert(parameter, constraint);
            path
        });
        let Some(&(owner, position)) = self.terms.type_parameters.get(&parameter) else {
            return bound;
        };
        let owner = self.out.declared(owner);
        Some(self.out.type_parameter(owner, position, bound))
    }

    /// A value of one of the generic types that TypeScript or Vue supplies.
    fn utility_path(&mut self, name: &str, arguments: &'a [TSType<'a>]) -> Option<PathId> {
        let first = Term::Type(arguments.first()?);
        match name {
            "Promise" | "PromiseLike" | "Awaited" | "Readonly" | "Partial" | "Required"
            | "NonNullable" | "Pick" | "Omit" | "Exclude" | "Extract" | "PropsWithChildren" => {
                self.path(first)
            }
            "Array"
            | "ReadonlyArray"
            | "Set"
            | "ReadonlySet"
            | "Iterable"
            | "IterableIterator"
            | "AsyncIterable"
            | "AsyncIterableIterator"
            | "Generator"
            | "AsyncGenerator"
            | "InjectionKey" => self.list_of(arguments.first()?),
            "Record" => self.list_of(arguments.last()?),
            "Map" | "ReadonlyMap" | "WeakMap" => {
                let parts = self.type_values(arguments);
                Some(self.out.native(MAP, &parts))
            }
            "FC" | "FunctionComponent" => {
                self.path(first).map(|it| self.out.function(None, &[Some(it)]))
            }
            "RefObject" | "MutableRefObject" => {
                self.path(first).map(|it| self.out.holder("current", it))
            }
            "ReturnType" => self.path(first).map(|function| self.out.call(function)),
            "InstanceType" => self.path(first).map(|class| self.out.instance(class)),
            "Ref" | "ShallowRef" | "ComputedRef" | "WritableComputedRef" | "MaybeRef" => {
                self.path(first).map(|it| self.ref_path(it))
            }
            _ => None,
        }
    }

    fn any_of(&mut self, types: &'a [TSType<'a>], join: Join) -> Option<PathId> {
        const MAX_ALTERNATIVES: usize = 32;
        let named = types.iter().filter(|it| !it.is_keyword_or_literal()).take(MAX_ALTERNATIVES);
        named.fold(None, |earlier, declared| {
            let later = self.path(Term::Type(declared));
            join(&mut self.out, earlier, later)
        })
    }

    pub(super) fn list_of(&mut self, item: &'a TSType<'a>) -> Option<PathId> {
        self.path(Term::Type(item)).map(|item| self.out.list(item))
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

fn item_type<'a>(item: &'a TSTupleElement<'a>) -> Option<&'a TSType<'a>> {
    match item {
        TSTupleElement::TSOptionalType(it) => Some(&it.type_annotation),
        _ => item.as_ts_type(),
    }
}
