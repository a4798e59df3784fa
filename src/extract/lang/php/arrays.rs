//! Array literals, and what their keys lead to.

use itertools::Itertools;
use mago_syntax::ast::{ArrayAccess, ArrayElement, Expression, Literal};
use smol_str::format_smolstr;

use super::{Front, KEY_MARK, syntax::string};
use crate::extract::lang::summary::{Path, PathId};

/// An array literal with more elements has no known value.
const MAX_ELEMENTS: usize = 32;

impl<'a> Front<'a> {
    pub(super) fn array(
        &mut self,
        array: &'a Expression<'a>,
        elements: &'a [ArrayElement<'a>],
    ) -> Option<PathId> {
        let (mut values, mut is_spread) = (Vec::new(), false);
        for element in elements {
            element.get_key().into_iter().for_each(|key| _ = self.expression(key));
            let mut value = element.get_value().and_then(|value| self.expression(value));
            if let ArrayElement::Variadic(_) = element {
                (value, is_spread) = (value.map(|all| self.out.element(all)), true);
            }
            if elements.len() <= MAX_ELEMENTS {
                values.push(value);
            }
        }
        if self.source.path.ends_with("config/app.php") {
            self.aliases(array);
        }
        let first = values.iter().find_map(|value| *value)?;
        if let Some(method) = self.method_in_array(array, values[0]) {
            return Some(method);
        }
        if values.iter().all_equal() {
            return Some(self.out.list(first));
        }
        let keys = elements.iter().map(ArrayElement::get_key);
        if keys.clone().all(|key| key.is_none()) && !is_spread {
            return Some(self.out.tuple(&values));
        }
        if keys.clone().any(|key| key.and_then(string).is_none()) {
            let any = values.into_iter().fold(None, |earlier, value| self.one_of(earlier, value));
            return Some(self.out.list(any?));
        }
        let named = keys.zip(values).filter_map(|(key, value)| Some((string(key?)?, value?)));
        Some(self.shape(named))
    }

    /// An array whose elements are known by their keys.
    pub(super) fn shape(
        &mut self,
        elements: impl IntoIterator<Item = (&'a str, PathId)>,
    ) -> PathId {
        let object = self.out.object();
        for (key, value) in elements {
            self.out.bind(object, &format_smolstr!("{KEY_MARK}{key}"), value);
        }
        self.out.path(Path::Object(object))
    }

    pub(super) fn element(&mut self, access: &'a ArrayAccess<'a>) -> Option<PathId> {
        let array = self.expression(access.array);
        self.expression(access.index);
        Some(self.keyed(array?, access.index))
    }

    pub(super) fn keyed(&mut self, array: PathId, key: &Expression) -> PathId {
        match (key, string(key)) {
            (Expression::Literal(Literal::Integer(index)), _) => {
                self.out.item(array, index.value.unwrap_or_default() as usize)
            }
            (_, Some(key)) => self.out.member(array, &format_smolstr!("{KEY_MARK}{key}")),
            _ => self.out.element(array),
        }
    }
}
