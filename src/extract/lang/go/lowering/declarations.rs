//! Imports, functions, variables and types.

use itertools::Itertools;
use oxc_span::Span;

use super::{
    Constructor, INIT, Intrinsic, Lower,
    nodes::{Kind, Role, Syntax},
};
use crate::extract::lang::{
    go::usual_name,
    script::{BindingId, Export, Import, List, Node, NodeId, Origin, PropertyKind},
};

/// A parameter or result: its name, its type, and whether it takes the rest.
type Parameter<'a> = (&'a str, Option<Syntax<'a>>, bool);

impl<'a> Lower<'a> {
    pub(super) fn top_level(&mut self, node: Syntax<'a>) -> NodeId {
        match node.kind() {
            Kind::ImportSpec => self.import_spec(node),
            Kind::FunctionDeclaration | Kind::MethodDeclaration => {
                let mut name = node.child(Role::Name).map_or("_", Syntax::written);
                if let Some(owner) = node.child(Role::Receiver).and_then(|it| it.child(Role::Type))
                {
                    name = self.front.arena.alloc_str(&format!("{}.{name}", owner.last_name()));
                }
                self.export_name(name, Origin::Function(self.next_function()));
                self.func(node, Some(name))
            }
            Kind::VarSpec if node.written().starts_with("_ =") => {
                let name = self.export_name(INIT, Origin::Function(self.next_function()));
                self.function(node.span(), Some(self.script[name].name), false, |this| {
                    (List::default(), this.optional(node.child(Role::Value)))
                })
            }
            Kind::ConstDeclaration | Kind::VarSpec | Kind::TypeSpec | Kind::TypeAlias => {
                self.declaration(node)
            }
            _ => NodeId::NONE,
        }
    }

    fn export_name(&mut self, name: &'a str, origin: Origin) -> BindingId {
        let binding = self.new_binding(name);
        self.declare(binding, origin);
        self.script.exports.push(Export { name: self.script[binding].name, binding });
        binding
    }

    fn import_spec(&mut self, spec: Syntax<'a>) -> NodeId {
        let path = spec.child(Role::Path).map_or("", Syntax::written).trim_matches(['"', '`']);
        let (specifier, alias) = (self.name(path), spec.child(Role::Name).map(Syntax::written));
        self.script.imports.push(specifier);
        match alias.unwrap_or_else(|| usual_name(path)) {
            "." => self.script.star_exports.push(specifier),
            name if alias.is_none() && self.front.bound.contains_key(name) => {}
            name => _ = self.bind_name(name, Origin::Import(Import { specifier, name: None })),
        }
        NodeId::NONE
    }

    /// The types of its parameters and of its results are attached to it, as two arrays.
    pub(super) fn func(&mut self, node: Syntax<'a>, name: Option<&'a str>) -> NodeId {
        let span = node.span();
        let given = [Role::Receiver, Role::Parameters].map(|role| parameters(node, role)).concat();
        let results = parameters(node, Role::Result);
        let signature = self.list([&given, &results], |this, parameters| {
            let types = this.list(parameters, |this, it| this.written_type(it.1.filter(|_| !it.2)));
            this.add(span, Node::Array(types))
        });
        let (name, outer) = (name.map(|it| self.name(it)), std::mem::take(&mut self.front.results));
        let function = self.function(span, name, false, |this| {
            this.in_block(|this| {
                let given = this.list(&given, |this, &(name, _, takes_rest)| {
                    let target = this.local(span, name);
                    if takes_rest { this.add(span, Node::Spread(target)) } else { target }
                });
                let body = this.collect(|this| {
                    if results.iter().any(|it| it.0 != "_") {
                        results.iter().for_each(|result| this.named_result(span, result));
                    }
                    let body = this.function_body(
                        span,
                        node.child(Role::Body).into_iter().flat_map(Syntax::parts),
                    );
                    this.push(body);
                });
                (given, this.add(span, Node::Block(body)))
            })
        });
        self.front.results = outer;
        self.attach(function, signature)
    }

    fn named_result(&mut self, span: Span, &(name, written, _): &Parameter<'a>) {
        let written = self.written_type(written);
        let value = self.intrinsic(span, Intrinsic::Zero, &[written]);
        let binding = self.bind_name(name, Origin::Given);
        self.front.results.push(binding);
        let target = self.add(span, Node::Local(binding));
        let declaration = self.add(span, Node::Declare { target, value });
        self.push(declaration);
    }

    pub(super) fn declaration(&mut self, node: Syntax<'a>) -> NodeId {
        let span = node.span();
        match node.kind() {
            Kind::ConstDeclaration => {
                // A line with no value repeats the one before it.
                let mut source = node;
                let specs = self.list(node.parts().zip(0..), |this, (spec, iota)| {
                    source = if spec.child(Role::Value).is_some() { spec } else { source };
                    this.front.iota = iota;
                    this.value_spec(spec, source)
                });
                self.add(span, Node::Block(specs))
            }
            Kind::VarSpec => self.value_spec(node, node),
            kind => {
                let Some(name) = node.child(Role::Name) else { return NodeId::NONE };
                let parts =
                    [self.string(span, name.written()), self.written_type(node.child(Role::Type))];
                let intrinsic =
                    if kind == Kind::TypeAlias { Intrinsic::Alias } else { Intrinsic::Type };
                let value = self.intrinsic(span, intrinsic, &parts);
                self.declare_names(span, &[name], value)
            }
        }
    }

    fn value_spec(&mut self, spec: Syntax<'a>, source: Syntax<'a>) -> NodeId {
        let (span, names) = (spec.span(), spec.all(Role::Name).collect_vec());
        let is_shared = self.front.depth == 0 && spec.kind() == Kind::VarSpec;
        let mut values = Vec::new();
        for written in source.all(Role::Value) {
            let value = self.expression(written);
            values.push(if is_shared {
                self.intrinsic(span, Intrinsic::Setting, &[value])
            } else {
                value
            });
        }
        if values.is_empty() {
            let written = self.written_type(spec.child(Role::Type));
            let zero = if is_shared { Intrinsic::Unset } else { Intrinsic::Zero };
            values = names.iter().map(|_| self.intrinsic(span, zero, &[written])).collect();
        }
        let value = self.tuple_of(span, &values);
        self.declare_names(span, &names, value)
    }

    fn declare_names(&mut self, span: Span, names: &[Syntax<'a>], value: NodeId) -> NodeId {
        let bind = |name: &Syntax<'a>| match self.front.depth {
            0 => self.export_name(name.written(), Origin::Given),
            _ => self.bind_name(name.written(), Origin::Given),
        };
        let bindings = names.iter().map(bind).collect_vec();
        let targets = bindings.iter().map(|&it| self.add(span, Node::Local(it))).collect_vec();
        let target = self.pattern_of(span, &targets);
        let declaration = self.add(span, Node::Declare { target, value });
        bindings.into_iter().for_each(|it| self.binding(it).origin = Origin::Declared(declaration));
        declaration
    }

    pub(super) fn written_type(&mut self, node: Option<Syntax<'a>>) -> NodeId {
        let Some(node) = node else { return NodeId::NONE };
        let span = node.span();
        let element = |this: &mut Self| this.list([node.parts().last()], Self::written_type);
        let (constructor, arguments) = match node.kind() {
            Kind::Bracketed | Kind::Generic | Kind::IndexExpression => {
                return self.written_type(node.first());
            }
            Kind::Name | Kind::Selector => {
                let name = self.expression(node);
                return self.add(span, Node::TypeName { name, arguments: List::default() });
            }
            Kind::Unary => (Constructor::Pointer, element(self)),
            Kind::SliceType => (Constructor::Slice, element(self)),
            Kind::MapType => (Constructor::Map, element(self)),
            Kind::StructType => (Constructor::Struct, self.fields(node)),
            Kind::InterfaceType => (Constructor::Interface, self.fields(node)),
            _ => (Constructor::Other, List::default()),
        };
        let name = self.string(span, constructor.into());
        self.add(span, Node::TypeName { name, arguments })
    }

    fn fields(&mut self, owner: Syntax<'a>) -> List {
        self.collect(|this| {
            for field in owner.parts() {
                let is_declared = matches!(field.kind(), Kind::FieldDeclaration | Kind::MethodElem);
                let written = if is_declared { field.child(Role::Type) } else { Some(field) };
                let is_embedded = !is_declared || field.child(Role::Name).is_none();
                let names = if is_embedded {
                    Vec::from_iter(written)
                } else {
                    field.all(Role::Name).collect()
                };
                let value = this.written_type(written);
                for name in names {
                    let tag = this.list(field.child(Role::Tag), Self::expression);
                    let key = this.string(name.span(), name.last_name());
                    let property =
                        this.property_of_kind(key, value, PropertyKind::Field, is_embedded);
                    this.attach(property, tag);
                    this.push(property);
                }
            }
        })
    }
}

fn parameters(function: Syntax<'_>, role: Role) -> Vec<Parameter<'_>> {
    let is_named = function.all(role).any(|it| it.child(Role::Name).is_some());
    let mut parameters = Vec::new();
    for declaration in function.all(role) {
        let takes_rest = declaration.kind() == Kind::VariadicParameterDeclaration;
        let written = declaration.child(Role::Type);
        if !takes_rest && declaration.kind() != Kind::ParameterDeclaration {
            parameters.push(("_", Some(declaration), false));
        } else if declaration.child(Role::Name).is_some() {
            parameters
                .extend(declaration.all(Role::Name).map(|it| (it.written(), written, takes_rest)));
        } else if is_named {
            // In a long `a, b, c T`, the parser takes the first names for types.
            parameters.push((declaration.written(), None, false));
        } else {
            parameters.push(("_", written, takes_rest));
        }
    }
    parameters
}
