//! Python's functions and classes, with their decorators, parameters and bases.

use itertools::Itertools;
use ruff_python_ast::{Decorator, Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;

use super::{
    Context, DICT, Front,
    expressions::last_name,
    scopes::{Binding, ScopeKind},
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Inheritance, Path, PathId, SymbolKind,
};

impl<'a> Front<'a> {
    pub(super) fn function(&mut self, function: &'a StmtFunctionDef) {
        let is_property = |decorator: &Decorator| {
            last_name(&decorator.expression).is_some_and(|name| name.ends_with("property"))
        };
        let kind = match self.scopes.kind(self.place.scope) {
            ScopeKind::Class if function.decorator_list.iter().any(is_property) => {
                SymbolKind::Property
            }
            ScopeKind::Class => SymbolKind::Method,
            _ => SymbolKind::Function,
        };
        let lines = self.lines(&function.name, function.end().into());
        // A setter is one symbol with its getter, and overloads are one with the last definition.
        let earlier = self.declared_here(&function.name);
        let id = match earlier.map(|id| (id, self.out.declaration(id).kind)) {
            Some((id, SymbolKind::Property)) => id,
            Some((id, same)) if same == kind => {
                if !self.place.is_fallback {
                    self.out.relocate(id, lines);
                }
                id
            }
            _ => self.declare(&function.name, kind, lines),
        };
        let place = Context { owner: Some(id), is_fallback: false, ..self.place };
        self.at(place, |this| this.decorate(id, &function.decorator_list, &function.body));
        self.bodies.push_back((function, place));
    }

    pub(super) fn function_body(&mut self, function: &'a StmtFunctionDef, place: Context) {
        let Some(id) = place.owner else { return };
        self.place = Context { signed: Some(id), ..place };
        self.narrows_attributes = false;
        self.written_type_parameters(id, function.type_params.as_deref());
        let scope = self.scopes.open(place.scope, ScopeKind::Function);
        let (mut receiver, mut own_type) = (self.receiver(function), None);
        let mut positional = Vec::new();
        for parameter in &function.parameters {
            let default = parameter.default().and_then(|default| self.expression(default));
            let annotation = parameter.annotation().filter(|_| self.reads_expressions);
            let declared = annotation.and_then(|it| self.annotation(it, EdgeType::ParamType));
            let is_keywords =
                function.parameters.kwarg.as_ref().is_some_and(|it| it.name == *parameter.name());
            let path = match receiver.take() {
                _ if is_keywords => declared.map(|each| self.out.native(DICT, &[None, Some(each)])),
                _ if parameter.is_variadic() => declared.map(|each| self.out.list(each)),
                Some(receiver) => {
                    own_type = declared;
                    Some(receiver)
                }
                None => {
                    positional.push(declared);
                    // An object made as a default shows the type; a function is one of many.
                    let is_made = parameter.default().is_some_and(Expr::is_call_expr);
                    declared.or(default.filter(|_| is_made))
                }
            };
            self.scopes.set(
                scope,
                parameter.name(),
                Binding { path, declared: path, ..Binding::default() },
            );
        }
        if let Some(returns) = &function.returns {
            let value = self.annotation(returns, EdgeType::ReturnType);
            // `def copy(self: T) -> T`
            let is_own = value.is_some() && value == own_type;
            let value = if is_own { Some(self.out.path(Path::Receiver)) } else { value };
            self.out.set_value(id, value);
        }
        self.sign(id, &function.name, &positional);
        self.place = Context { scope, ..place };
        self.block(&function.body);
    }

    /// Records what a function takes, if inference or a lambda that it is given can need that.
    fn sign(&mut self, function: DeclarationId, name: &str, parameters: &[Option<PathId>]) {
        let class = self.place.class.filter(|_| name == "__init__");
        let owner = class.map_or(function, |(class, _)| class);
        let count = self.type_parameters.get(&owner).map_or(0, Vec::len);
        let is_function = |&it: &PathId| matches!(self.out.path_at(it), Path::Function(_));
        if count > 0 || parameters.iter().flatten().any(is_function) {
            self.out.signature(owner, count, parameters, false);
        }
    }

    /// For those without an `__init__`.
    pub(super) fn sign_generic_classes(&mut self) {
        for (&owner, parameters) in self.type_parameters.iter().sorted_by_key(|it| it.0) {
            self.out.signature(owner, parameters.len(), &[], false);
        }
    }

    /// What the first parameter of a function defined here is.
    fn receiver(&mut self, function: &StmtFunctionDef) -> Option<PathId> {
        let (class, _) = self.place.class.filter(|&(_, members)| members == self.place.scope)?;
        let has =
            |name| function.decorator_list.iter().any(|it| last_name(&it.expression) == Some(name));
        if has("staticmethod") {
            None
        } else if has("classmethod") || matches!(&*function.name, "__new__" | "__init_subclass__") {
            Some(self.out.declared(class))
        } else {
            self.this()
        }
    }

    pub(super) fn this(&mut self) -> Option<PathId> {
        self.place.class.map(|(class, _)| self.out.this(class))
    }

    pub(super) fn class(&mut self, class: &'a StmtClassDef) {
        let arguments = class.arguments.as_deref();
        let written = || arguments.iter().flat_map(|arguments| &arguments.args);
        // Bases come first, as in `class Form(Form)`.
        let heads = written().map(|base| self.type_name(head(base))).collect_vec();
        let lines = self.lines(&class.name, class.end().into());
        let id = self.declare(&class.name, SymbolKind::Class, lines);
        let place = Context { owner: Some(id), is_fallback: false, ..self.place };
        self.at(place, |this| {
            this.decorate(id, &class.decorator_list, &class.body);
            this.written_type_parameters(id, class.type_params.as_deref());
            // `Generic[…]` gives the order of the type parameters, wherever it stands.
            for base in
                written().filter(|it| matches!(last_name(head(it)), Some("Generic" | "Protocol")))
            {
                this.declare_type_variables(id, base);
            }
            for (base, path) in written().zip(heads) {
                this.base(id, base, path);
            }
            for keyword in arguments.iter().flat_map(|arguments| &arguments.keywords) {
                this.expression(&keyword.value);
            }
            let scope = this.scopes.open(place.scope, ScopeKind::Class);
            this.place = Context { scope, class: Some((id, scope)), ..place };
            this.block(&class.body);
            if written().any(|base| last_name(base) == Some("NamedTuple")) {
                this.named_tuple(id, &class.body);
            }
        });
    }

    fn base(&mut self, class: DeclarationId, base: &'a Expr, path: Option<PathId>) {
        let Some(mut path) = path.or_else(|| self.expression(head(base))) else { return };
        let name = self.spell(path).unwrap_or_default();
        if let Expr::Subscript(generic) = base {
            let place = Context { signed: Some(class), ..self.place };
            let arguments =
                self.at(place, |this| this.type_arguments(generic, EdgeType::Reference));
            // One that derives from `list[T]` is such a list.
            let collection = self.standard_generic(generic, &arguments);
            self.out.set_value(class, collection);
            path = self.out.generic(path, &arguments);
        }
        self.out.base(class, Inheritance::Extends, path, &name, self.line(base));
    }

    /// Its values unpack into its fields.
    fn named_tuple(&mut self, class: DeclarationId, body: &[Stmt]) {
        let names = body.iter().filter_map(|it| it.as_ann_assign_stmt()?.target.as_name_expr());
        let values = names.map(|name| self.out.declaration(self.declared_here(&name.id)?).value);
        let values = values.collect_vec();
        let tuple = self.out.tuple(&values);
        self.out.set_value(class, Some(tuple));
    }

    fn decorate(&mut self, id: DeclarationId, decorators: &'a [Decorator], body: &[Stmt]) {
        for Decorator { expression, .. } in decorators {
            let callee = expression.as_call_expr().map_or(expression, |call| &call.func);
            let path = self.type_name(callee);
            let name = path.and_then(|path| self.spell(path));
            if let Some(name) = name.as_deref().or(last_name(callee)) {
                self.out.decorator(id, name);
                if name.rsplit('.').next() == Some("deprecated") {
                    let reason = expression.as_call_expr().and_then(|it| it.arguments.args.first());
                    let reason = reason.and_then(Expr::as_string_literal_expr);
                    self.out.doc_tag(id, "deprecated", reason.map_or("", |it| it.value.to_str()));
                }
            }
            if matches!(last_name(expression), Some("setter" | "getter" | "deleter")) {
                continue;
            }
            let read = self.expression(expression);
            if let Some(path) =
                read.or(path).filter(|_| path.is_some() && !expression.is_call_expr())
            {
                self.refer(EdgeType::Call, path, self.line(expression));
            }
        }
        if let Some(Stmt::Expr(first)) = body.first()
            && let Expr::StringLiteral(docstring) = &*first.value
        {
            self.out.doc_comment(id, docstring.value.to_str());
        }
    }
}

/// A base without its type arguments.
pub(super) fn head(base: &Expr) -> &Expr {
    base.as_subscript_expr().map_or(base, |generic| &generic.value)
}
