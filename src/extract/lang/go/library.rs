//! The generic types and functions of Go's standard library that pass values on.

use super::{ATOMIC_POINTER, Front, MAP};
use crate::extract::lang::summary::PathId;

impl Front<'_> {
    /// A value of a generic type, given a value of each type argument.
    pub(super) fn library_type(
        &mut self,
        class: PathId,
        parts: &[Option<PathId>],
    ) -> Option<PathId> {
        match self.out.imported(class)? {
            ("iter", "Seq" | "Seq2") => Some(self.sequence(parts)),
            ("sync/atomic", "Pointer") => {
                let (native, own) =
                    (self.out.native(ATOMIC_POINTER, parts), self.out.instance(class));
                self.out.either(Some(native), Some(own))
            }
            _ => None,
        }
    }

    pub(super) fn library_result(&mut self, callee: PathId, first: PathId) -> Option<PathId> {
        let (package, name) = self.out.imported(callee)?;
        let package = package.trim_start_matches("golang.org/x/exp/");
        Some(match (package, name) {
            ("maps", "Clone")
            | ("sync", "OnceValue" | "OnceValues")
            | ("cmp", "Or")
            | (
                "slices",
                "Clip" | "Clone" | "Compact" | "CompactFunc" | "Concat" | "Delete" | "DeleteFunc"
                | "Grow" | "Insert" | "Replace" | "AppendSeq",
            ) => first,
            ("slices", "MaxFunc" | "MinFunc") => self.out.element(first),
            ("slices", "Collect" | "Sorted" | "SortedFunc" | "SortedStableFunc") => {
                self.out.collected(first)
            }
            ("maps", "Keys") => self.sequence_of(first, &[0]),
            ("maps" | "slices", "Values") => self.sequence_of(first, &[1]),
            ("maps" | "slices", "All" | "Backward") => self.sequence_of(first, &[0, 1]),
            ("maps", "Collect") => {
                let parts = [0, 1].map(|position| Some(self.out.each(first, position)));
                self.out.native(MAP, &parts)
            }
            _ => return None,
        })
    }

    fn sequence_of(&mut self, collection: PathId, positions: &[usize]) -> PathId {
        let parts: Vec<_> =
            positions.iter().map(|&at| Some(self.out.each(collection, at))).collect();
        self.sequence(&parts)
    }

    fn sequence(&mut self, parts: &[Option<PathId>]) -> PathId {
        let yielder = self.out.function(None, parts);
        self.out.function(None, &[Some(yielder)])
    }
}
