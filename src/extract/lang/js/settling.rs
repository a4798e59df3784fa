//! Records in the summary what the walk has stated of its terms.

use oxc_span::Span;
use smol_str::SmolStr;

use super::{collector::Collector, terms::Fact};
use crate::extract::lang::summary::{EdgeType, Path, PathId};

impl Collector<'_, '_> {
    /// Records every fact that was stated, and those that doing so states in turn.
    pub(super) fn settle(&mut self) {
        for (owner, count, parameters, is_variadic) in std::mem::take(&mut self.terms.signatures) {
            let parameters: Vec<_> = parameters.iter().map(|&it| self.path_of(it?)).collect();
            self.out.signature(owner, count, &parameters, is_variadic);
        }
        let mut next = 0;
        while let Some(&(fact, term)) = self.terms.facts.get(next) {
            next += 1;
            let path = self.path(term);
            match (fact, path) {
                (Fact::Reference { owner, edge_type, offset }, Some(path)) => {
                    let (edge_type, path) = self.use_of(edge_type, path);
                    self.out.refer(owner, edge_type, path, self.source.line(offset));
                }
                (Fact::Value(declaration), _) => self.out.set_value(declaration, path),
                (Fact::Base { owner, relation, name }, _) => {
                    let (line, name) = (self.source.line(name.start), self.name_of(path, name));
                    let path = path.unwrap_or_else(|| self.out.unknown());
                    self.out.base(owner, relation, path, &name, line);
                }
                (Fact::Decorator { owner, name }, _) => {
                    self.out.decorator(owner, &self.name_of(path, name));
                }
                (Fact::Member(object, name), _) => {
                    // A member of unknown value still hides one that is spread in.
                    let path = path.unwrap_or_else(|| self.out.unknown());
                    self.out.bind(object, name, path);
                }
                (Fact::Spread(object), Some(path)) => self.out.spread(object, path),
                (Fact::Reference { .. } | Fact::Spread(_), None) => {}
            }
        }
    }

    /// A call runs a parent's constructor, and is a plain use where the file cannot tell what runs.
    fn use_of(&mut self, edge_type: EdgeType, path: PathId) -> (EdgeType, PathId) {
        match (edge_type, self.out.path_at(path)) {
            (EdgeType::Call, Path::Super(_)) => (edge_type, self.out.member(path, "constructor")),
            (EdgeType::Call, _) if self.terms.supplied.contains(&path) => {
                (EdgeType::Reference, path)
            }
            (EdgeType::Call, Path::Member(of, _)) if self.terms.instances.contains(&of) => {
                (EdgeType::Reference, path)
            }
            _ => (edge_type, path),
        }
    }

    /// The name that an imported value has in its own module, else the name as written.
    fn name_of(&self, path: Option<PathId>, written: Span) -> SmolStr {
        let path = path.map(|path| match self.out.path_at(path) {
            Path::Generic(generic, _) => generic,
            _ => path,
        });
        match path.and_then(|path| self.out.imported(path)) {
            Some((_, name)) if name != "default" => name.into(),
            _ => written.source_text(self.source.text).into(),
        }
    }
}
