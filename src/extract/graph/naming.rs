//! The full names of symbols.

use super::SymbolId;
use crate::extract::workspace::Language;

pub trait Naming {
    type Text: AsRef<str>;

    /// As [`super::Graph::namespaces`].
    fn namespaces(&self) -> &[(SymbolId, Self::Text)];

    /// A symbol's path, parent and own name.
    fn place(&self, id: SymbolId) -> (&str, Option<SymbolId>, &str);

    /// `Acme\Loan::renew`, `acme.loan.Loan.renew`, `example.com/m/lending.Loan.Renew` or `lib/loan.ts#Loan.renew`.
    fn qualified_name(&self, id: SymbolId) -> String {
        let (path, parent, name) = self.place(id);
        let is_php = Language::of(path) == Some(Language::Php);
        match (parent, self.namespace(id)) {
            (Some(parent), Some(_)) if is_php => format!("{}::{name}", self.qualified_name(parent)),
            (Some(parent), _) => format!("{}.{name}", self.qualified_name(parent)),
            (None, Some(namespace)) if is_php => format!("{namespace}\\{name}"),
            (None, Some(namespace)) => format!("{namespace}.{name}"),
            (None, None) => format!("{path}#{name}"),
        }
    }

    /// The PHP namespace, Python module or Go import path that holds a symbol.
    fn namespace(&self, id: SymbolId) -> Option<&str> {
        let namespaces = self.namespaces();
        let started = namespaces.partition_point(|&(first, _)| first <= id);
        let (first, name) = namespaces[..started].last()?;
        let name = name.as_ref();
        (self.place(*first).0 == self.place(id).0 && !name.is_empty()).then_some(name)
    }
}
