//! Line numbers as JSON writers print them: some have only one type of number, and print `4.0`.

use std::fmt;

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{Error, Unexpected, Visitor},
};

#[derive(Debug, Clone, Copy, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Line(pub u32);

/// For a field's `deserialize_with`.
impl Line {
    pub fn required<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
        Self::deserialize(deserializer).map(|line| line.0)
    }

    pub fn optional<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
        Ok(Option::<Self>::deserialize(deserializer)?.map(|line| line.0))
    }

    pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        let lines: Vec<Self> = super::or_default(deserializer)?;
        Ok(lines.into_iter().map(|line| line.0).collect())
    }
}

impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(LineVisitor)
        } else {
            u32::deserialize(deserializer).map(Self)
        }
    }
}

struct LineVisitor;

impl Visitor<'_> for LineVisitor {
    type Value = Line;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a line number")
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Line, E> {
        let line = u32::try_from(number);
        line.map(Line).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Line, E> {
        let line = Some(number as u32).filter(|&line| f64::from(line) == number);
        line.map(Line).ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
    }
}
