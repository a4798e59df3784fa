//! Go's types and signatures, as the values that they describe.

use itertools::Itertools;

use super::{
    CHANNEL, Front, MAP,
    syntax::{Expression, Field, Name, Signature},
};
use crate::extract::lang::summary::{DeclarationId, EdgeType, Path, PathId};

/// The edge of a type that is named outside a signature.
pub(super) const USE: Option<EdgeType> = Some(EdgeType::Reference);

/// A value of each parameter, and of what a function gives.
struct Typed {
    parameters: Vec<Option<PathId>>,
    result: Option<PathId>,
}

impl<'a> Front<'a> {
    pub(super) fn bind_field(&mut self, field: &Field<'a>, value: Option<PathId>) {
        field.names.iter().for_each(|name| self.bind(name.text, value));
    }

    /// Binds the names of type parameters, and gives a value of the bound of each.
    pub(super) fn type_parameters(
        &mut self,
        owner: Option<DeclarationId>,
        parameters: &[Field<'a>],
    ) -> Vec<Option<PathId>> {
        let owner = owner.map(|owner| self.out.declared(owner));
        let names = || parameters.iter().flat_map(|it| it.names.iter().map(move |name| (name, it)));
        // A bound may name a later parameter, as in `[S ~[]E, E any]`.
        for (position, (name, _)) in names().enumerate() {
            let value = owner.map(|owner| self.out.type_parameter(owner, position, None));
            self.bind(name.text, value);
        }
        let bound = |(position, (name, field)): (usize, (&Name<'a>, &Field<'a>))| {
            let bound = self.typed(&field.written, USE);
            let value = owner.map(|owner| self.out.type_parameter(owner, position, bound));
            self.bind(name.text, value.or(bound));
            bound
        };
        names().enumerate().map(bound).collect()
    }

    /// A method's receiver, whose brackets name the parameters of its type anew.
    pub(super) fn receiver(&mut self, written: &Expression<'a>) -> Option<PathId> {
        match written {
            Expression::Unary(inner) | Expression::Bracketed(inner) => return self.receiver(inner),
            Expression::Index(generic, names) => {
                let class = self.callee(generic)?;
                for (position, name) in names.iter().filter_map(Expression::as_name).enumerate() {
                    let bound = self.out.parameter(class, position);
                    let value = self.out.type_parameter(class, position, Some(bound));
                    self.bind(name.text, Some(value));
                }
            }
            _ => {}
        }
        self.typed(written, None)
    }

    /// Binds the parameters of a declared function, and records what it takes and gives.
    pub(super) fn declared_signature(&mut self, id: DeclarationId, signature: &Signature<'a>) {
        let count = self.type_parameters(Some(id), &signature.type_parameters).len();
        let Typed { mut parameters, result } = self.bind_signature(signature);
        self.out.set_value(id, result);
        // Only inference and a `range` over the function read it.
        let yields =
            matches!(signature.parameters[..], [Field { written: Expression::Function(..), .. }]);
        if count > 0 || yields {
            let is_variadic = signature.is_variadic;
            if let Some(Some(last)) = parameters.last_mut().filter(|_| is_variadic) {
                *last = self.out.element(*last);
            }
            self.out.signature(id, count, &parameters, is_variadic);
        }
    }

    /// Binds the parameters of a function literal, and gives the function.
    pub(super) fn literal_signature(&mut self, signature: &Signature<'a>) -> PathId {
        let Typed { parameters, result } = self.bind_signature(signature);
        self.out.function(result, &parameters)
    }

    fn bind_signature(&mut self, signature: &Signature<'a>) -> Typed {
        // All types are read first, since a parameter may have the name of a package.
        let parameters = self.fields(&signature.parameters, Some(EdgeType::ParamType));
        let results = self.fields(&signature.results, Some(EdgeType::ReturnType));
        for (fields, values) in
            [(&signature.parameters, &parameters), (&signature.results, &results)]
        {
            let names = fields.iter().flat_map(|field| &field.names);
            names.zip(values).for_each(|(name, &value)| self.bind(name.text, value));
        }
        Typed { parameters, result: self.results(&results) }
    }

    /// A value for each name of a list such as `a, b T`.
    fn fields(&mut self, fields: &[Field<'a>], edge: Option<EdgeType>) -> Vec<Option<PathId>> {
        let values = fields.iter().flat_map(|field| {
            std::iter::repeat_n(self.typed(&field.written, edge), field.names.len().max(1))
        });
        values.collect()
    }

    fn results(&mut self, results: &[Option<PathId>]) -> Option<PathId> {
        match results {
            [only] => *only,
            _ => results.iter().any(Option::is_some).then(|| self.out.tuple(results)),
        }
    }

    /// A value of the type. Each named type in it gives an edge of type `edge`.
    pub(super) fn typed(
        &mut self,
        written: &Expression<'a>,
        edge: Option<EdgeType>,
    ) -> Option<PathId> {
        match written {
            Expression::Name(_) | Expression::Selector(..) => {
                let class = self.named_type(written, edge)?;
                Some(if self.is_type_itself(class) { self.out.instance(class) } else { class })
            }
            Expression::Unary(inner) | Expression::Bracketed(inner) => self.typed(inner, edge),
            Expression::Index(generic, arguments) => {
                let inner = edge
                    .map(|it| if it == EdgeType::Instantiation { EdgeType::Reference } else { it });
                let arguments = arguments.iter().map(|it| self.typed(it, inner)).collect_vec();
                let class = self.named_type(generic, edge)?;
                self.library_type(class, &arguments).or_else(|| {
                    let applied = self.out.generic(class, &arguments);
                    Some(self.out.instance(applied))
                })
            }
            Expression::Function(signature, _) => {
                let parameters = self.fields(&signature.parameters, edge);
                let results = self.fields(&signature.results, edge);
                let result = self.results(&results);
                Some(self.out.function(result, &parameters))
            }
            Expression::Collection { key, element, is_channel } => {
                let key = key.as_ref().map(|key| self.typed(key, edge));
                match (key, self.typed(element, edge)) {
                    (Some(key), element) => Some(self.out.native(MAP, &[key, element])),
                    (None, element) if *is_channel => Some(self.out.native(CHANNEL, &[element])),
                    (None, element) => Some(self.out.list(element?)),
                }
            }
            Expression::Struct(members) | Expression::Interface(members) => {
                self.anonymous(members, edge.and(USE))
            }
            Expression::Operands(alternatives) => {
                alternatives.iter().for_each(|it| _ = self.typed(it, edge.and(USE)));
                None
            }
            _ => None,
        }
    }

    fn named_type(&mut self, written: &Expression<'a>, edge: Option<EdgeType>) -> Option<PathId> {
        let (class, name) = (self.callee(written)?, written.type_name()?);
        if let Some(edge_type) = edge.filter(|_| self.is_type_itself(class)) {
            self.refer(edge_type, class, name.offset);
        }
        Some(class)
    }

    /// The name of a type parameter or of a local type stands for one of its values instead.
    fn is_type_itself(&self, path: PathId) -> bool {
        matches!(self.out.path_at(path), Path::Declared(_) | Path::Global(_) | Path::Member(..))
    }

    /// A struct or an interface without a declaration.
    fn anonymous(&mut self, members: &[Field<'a>], edge: Option<EdgeType>) -> Option<PathId> {
        let mut object = None;
        for member in members {
            let Some(value) = self.typed(&member.written, edge) else { continue };
            let object = *object.get_or_insert_with(|| self.out.object());
            let embedded = member.written.type_name().filter(|_| member.names.is_empty());
            for name in member.names.iter().chain(&embedded) {
                self.out.bind(object, name.text, value);
            }
            if embedded.is_some() {
                self.out.spread(object, value);
            }
        }
        Some(self.out.path(Path::Object(object?)))
    }
}
