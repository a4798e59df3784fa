//! Types as they are written, and type parameters.

use std::borrow::Cow;

use super::{
    Front, Local,
    nodes::{Kind, Node, Role},
    some,
};
use crate::extract::lang::summary::{
    DeclarationId, EdgeType, Path, PathId,
    java::{ANY_TYPE, OBJECT, SUPERTYPE_OF, Step},
};

impl<'a> Front<'a> {
    /// A value of a type. Each class that it names gets an edge.
    pub(super) fn value_of(&mut self, written: Option<Node<'a>>, edge_type: EdgeType) -> PathId {
        let Some(node) = written else { return self.unknown };
        match node.kind() {
            Kind::Primitive => self.native(node.text()),
            Kind::Name | Kind::Qualified | Kind::GenericType => {
                let class = self.class_of(node, Some(edge_type), edge_type);
                match self.out.path_at(class) {
                    Path::TypeParameter(..) => class,
                    _ => self.out.instance(class),
                }
            }
            Kind::ArrayType => {
                let element = self.value_of(node.first(), edge_type);
                self.with_dimensions(element, node)
            }
            Kind::AnnotatedType | Kind::Wildcard => {
                self.annotations(node.children(), None);
                let is_type = |it: &Node| !matches!(it.kind(), Kind::Annotation | Kind::Super);
                let Some(inner) = node.last().filter(is_type) else { return self.native(ANY_TYPE) };
                let value = self.value_of(Some(inner), edge_type);
                match node.find(Kind::Super) {
                    Some(_) => self.out.native(SUPERTYPE_OF, &[Some(value)]),
                    None => value,
                }
            }
            Kind::CatchType => {
                let each = self.values_of(node.children(), edge_type);
                self.common(each)
            }
            _ => self.unknown,
        }
    }

    pub(super) fn values_of(
        &mut self,
        written: impl Iterator<Item = Node<'a>>,
        edge_type: EdgeType,
    ) -> Vec<PathId> {
        written.map(|it| self.value_of(Some(it), edge_type)).collect()
    }

    /// A class with its type arguments. The class gets the edge `own`, and they get `inner`.
    pub(super) fn class_of(
        &mut self,
        node: Node<'a>,
        own: Option<EdgeType>,
        inner: EdgeType,
    ) -> PathId {
        let (Some(first), Some(last)) = (node.first(), node.last()) else {
            // A record pattern's qualified name is one word to the grammar.
            let mut words = node.text().split('.');
            let start = self.type_name(words.next().unwrap_or_default(), node);
            let class = words.fold(start, |outer, word| self.nested(outer, word, node));
            return self.named_class(class, own, node);
        };
        self.annotations(node.children(), None);
        match node.kind() {
            Kind::Qualified => {
                let outer = self.class_of(first, Some(EdgeType::Reference), inner);
                let class = self.nested(outer, last.text(), last);
                self.named_class(class, own, last)
            }
            Kind::GenericType => {
                let class = self.class_of(first, own, inner);
                match &self.values_of(last.children(), inner)[..] {
                    [] => class,
                    arguments => self.out.generic(class, &some(arguments)),
                }
            }
            Kind::AnnotatedType => self.class_of(last, own, inner),
            _ => self.unknown,
        }
    }

    fn named_class(&mut self, class: PathId, edge_type: Option<EdgeType>, name: Node) -> PathId {
        let is_class = !matches!(self.out.path_at(class), Path::TypeParameter(..));
        if let Some(edge_type) = edge_type.filter(|_| is_class) {
            self.refer(edge_type, class, name);
        }
        class
    }

    fn type_name(&mut self, name: &'a str, at: Node) -> PathId {
        if let Some(&local) = self.bound.get(&Local::Type(name)) {
            return local;
        }
        let name = self.out.name(name);
        let class = self.step(Step::TypeName(self.within.class, name));
        self.mention(class, at);
        class
    }

    pub(super) fn nested(&mut self, outer: PathId, name: &str, at: Node) -> PathId {
        let name = self.out.name(name);
        let class = self.step(Step::Nested(outer, name));
        self.mention(class, at);
        class
    }

    /// Adds the `[]` among the children of `holder`.
    pub(super) fn with_dimensions(&mut self, mut value: PathId, holder: Node<'a>) -> PathId {
        for part in holder.children() {
            let count = match part.kind() {
                Kind::Dimensions => part.text().matches('[').count(),
                Kind::DimensionsExpr => 1,
                _ => continue,
            };
            self.visit_children(part);
            value = (0..count).fold(value, |element, _| self.out.list(element));
        }
        value
    }

    /// Binds the type parameters of a class or a method, and returns how many it has.
    pub(super) fn type_parameters(&mut self, owner: DeclarationId, node: Node<'a>) -> usize {
        let parameters: Vec<_> = node.each(Role::TypeParameters).collect();
        if parameters.is_empty() {
            return 0;
        }
        let declared = self.out.declared(owner);
        for (position, parameter) in parameters.iter().enumerate() {
            let value = self.out.type_parameter(declared, position, None);
            self.bound.bind(Local::Type(parameter.find(Kind::Name).map_or("", Node::text)), value);
        }
        let bound = |parameter: &Node<'a>| {
            self.annotations(parameter.children(), None);
            let written = parameter.children().filter(|it| it.kind() != Kind::Annotation).skip(1);
            self.intersection(written).unwrap_or_else(|| self.native(OBJECT))
        };
        let bounds: Vec<_> = parameters.iter().map(bound).collect();
        let paths = self.paths(&bounds);
        self.unit.bounds.push((owner, paths));
        bounds.len()
    }

    /// A value of `A & B`.
    pub(super) fn intersection(
        &mut self,
        written: impl Iterator<Item = Node<'a>>,
    ) -> Option<PathId> {
        let each = self.values_of(written, EdgeType::Reference);
        each.into_iter().fold(None, |all, next| self.out.either(all, Some(next)))
    }

    /// A type's name, as fully as the imports spell it.
    pub(super) fn full_name(&self, name: Node<'a>) -> Cow<'a, str> {
        let written = name.dotted();
        let (first, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
        self.imported.get(first).map(|full| format!("{full}{rest}").into()).unwrap_or(written)
    }
}
