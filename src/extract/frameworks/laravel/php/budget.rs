//! Bounds the work of the interpreter. Large values cost more steps, so steps bound memory too.

use super::{Interpreter, Value};
use crate::extract::lang::{Level, MAX_LINKS};

/// The steps that one entry point may take: a provider's method, a callback or a route file.
const MAX_ENTRY_STEPS: usize = 2_000_000;
/// The steps that one app may take.
pub(super) const MAX_STEPS: usize = 10_000_000;
/// How deeply statements, expressions and calls may nest.
pub(super) const MAX_DEPTH: u32 = 2_000;

/// How many elements one step pays for. Sixteen bytes of text count as one.
pub(super) const COPIED_PER_STEP: usize = 8;
pub(super) const READ_PER_STEP: usize = 64;
pub(super) const BYTES_PER_ELEMENT: usize = 16;

impl Interpreter<'_> {
    /// Runs an entry point on a budget of its own, so that one that runs away costs only itself.
    pub fn entry<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.step_limit.saturating_sub(self.steps);
        self.step_limit = MAX_STEPS.min(self.steps + MAX_ENTRY_STEPS);
        let result = run(self);
        self.step_limit = MAX_STEPS.min(self.steps + left);
        result
    }

    /// Takes one step and one level of depth for `run`, unless a limit is reached.
    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.descend(Level::Nested, run)
    }

    /// The same, where the level may be a mere link of a chain.
    pub(super) fn descend<T>(
        &mut self,
        level: Level,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if !self.has_steps() {
            return None;
        }
        let Some(depth) = self.depth.deeper(level) else {
            self.note(format!(
                "stopped at {MAX_DEPTH} levels of nesting, or {MAX_LINKS} links of a chain; routes may be missing"
            ));
            return None;
        };
        self.charge(1);
        let outer = std::mem::replace(&mut self.depth, depth);
        let result = run(self);
        self.depth = outer;
        Some(result)
    }

    pub fn has_steps(&self) -> bool {
        self.steps <= self.step_limit
    }

    /// However large, a charge takes nothing from later entry points.
    pub fn charge(&mut self, steps: usize) {
        let had_steps = self.has_steps();
        self.steps = self.steps.saturating_add(steps).min(self.step_limit + 1);
        if had_steps && !self.has_steps() {
            self.note("stopped at the limit of steps; routes may be missing");
        }
    }

    /// Charges for work that is still to be done, and says whether it may be.
    pub fn afford(&mut self, steps: usize) -> bool {
        self.charge(steps);
        self.has_steps()
    }

    /// For one pass over a value's own elements or text.
    pub(super) fn charge_reading(&mut self, value: &Value) {
        let steps = value.length() / READ_PER_STEP;
        if steps > 0 {
            self.charge(steps);
        }
    }

    /// For work that may copy a value, and read all that is nested in it.
    pub fn charge_copying(&mut self, value: &Value) {
        self.charge(value.length() / COPIED_PER_STEP + value.nested_length() / READ_PER_STEP);
    }
}

impl Value<'_> {
    /// In elements.
    fn length(&self) -> usize {
        match self.plain() {
            Self::Str(text) => text.len() / BYTES_PER_ELEMENT,
            Self::Array(array) => array.len(),
            Self::Object(object) => object.slots.count(),
            _ => 0,
        }
    }

    /// In elements, those of nested arrays and their text included.
    pub(super) fn nested_length(&self) -> usize {
        let weight = self.weight();
        weight.elements + weight.text_bytes / BYTES_PER_ELEMENT
    }
}
