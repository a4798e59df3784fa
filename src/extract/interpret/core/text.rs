//! Text, of which some parts may not be known.

use super::{Conventions, Domain, Evaluator, Part, Place, Value, value::MAX_CHOICES};

/// A longer string is unknown.
pub const MAX_TEXT_BYTES: usize = 2048;

impl Value {
    /// The parts of the value as a string.
    pub fn parts(&self, place: Option<Place>) -> impl Iterator<Item = Part> {
        let (single, parts) = match self {
            Self::String(text) => (Some(Part::Literal(text.clone())), &[][..]),
            Self::Text(parts) => (None, &parts[..]),
            other => (Some(Part::Hole(other.clone(), place)), &[][..]),
        };
        single.into_iter().chain(parts.iter().cloned())
    }

    /// The value as a string, with `hole` for each part that is not known.
    pub fn spelled(&self, hole: char) -> String {
        let mut text = String::new();
        for part in self.parts(None) {
            match part {
                Part::Literal(literal) => text.push_str(&literal),
                Part::Hole(..) => text.push(hole),
            }
        }
        text
    }

    pub fn text(parts: impl IntoIterator<Item = Part>) -> Self {
        Self::text_with(parts, |_| true)
    }

    fn text_with(parts: impl IntoIterator<Item = Part>, spells_number: fn(&str) -> bool) -> Self {
        let (mut joined, mut literal, mut size) = (Vec::new(), String::new(), 0);
        for part in parts {
            let before = literal.len();
            match part {
                Part::Literal(text) => literal.push_str(&text),
                Part::Hole(Self::Number(number), _) if spells_number(&literal) => {
                    literal.push_str(&number.to_string());
                }
                hole => {
                    joined.extend((before > 0).then(|| Part::Literal(literal.as_str().into())));
                    joined.push(hole);
                    literal.clear();
                    size += before + 16;
                }
            }
            if size + literal.len() > MAX_TEXT_BYTES {
                return Self::Unknown;
            }
        }
        if joined.is_empty() {
            return literal.as_str().into();
        }
        joined.extend((!literal.is_empty()).then(|| Part::Literal(literal.into())));
        Self::Text(joined.into())
    }
}

impl<D: Domain> Evaluator<'_, D> {
    /// Joins values as strings. Each comes with the expression that gave it.
    pub fn concatenate(&mut self, pieces: &[(Value, Option<Place>)]) -> Value {
        if !pieces.iter().any(|(value, _)| matches!(value, Value::Either(_))) {
            return Self::text_of(pieces.iter().flat_map(|(value, place)| value.parts(*place)));
        }
        pieces.iter().fold("".into(), |text: Value, (piece, place)| {
            let is_too_many =
                text.alternatives().count() * piece.alternatives().count() > MAX_CHOICES;
            let has_text = piece.alternatives().any(Value::is_text);
            let piece = if is_too_many || (!has_text && matches!(piece, Value::Either(_))) {
                &Value::Unknown
            } else {
                piece
            };
            self.each(&text, |this, text| {
                this.each(piece, |_, piece| {
                    Self::text_of(text.parts(None).chain(piece.parts(*place)))
                })
            })
        })
    }

    /// The same for values that no expression of the code gave.
    pub fn joined(&mut self, pieces: impl IntoIterator<Item = Value>) -> Value {
        self.concatenate(&pieces.into_iter().map(|piece| (piece, None)).collect::<Vec<_>>())
    }

    fn text_of(parts: impl IntoIterator<Item = Part>) -> Value {
        Value::text_with(parts, D::Conventions::spells_number)
    }

    pub fn holes(&self) -> Holes {
        Holes { holes: Vec::new(), spells_number: D::Conventions::spells_number }
    }
}

/// The first of the private characters that stand for holes.
const FIRST_HOLE: u32 = 0xF0000;

/// Writes texts as plain strings, each hole as one character, and reads them back.
pub struct Holes {
    holes: Vec<Part>,
    spells_number: fn(&str) -> bool,
}

impl Holes {
    pub fn is_hole(letter: char) -> bool {
        u32::from(letter) >= FIRST_HOLE
    }

    /// Whether all that was encoded is known in full.
    pub fn is_empty(&self) -> bool {
        self.holes.is_empty()
    }

    pub fn encode(&mut self, value: &Value) -> String {
        let mut text = String::new();
        for part in value.parts(None) {
            if let Part::Literal(literal) = part {
                text.push_str(&literal);
            } else {
                text.extend(char::from_u32(FIRST_HOLE + self.holes.len() as u32));
                self.holes.push(part);
            }
        }
        text
    }

    pub fn decode(&self, text: &str) -> Value {
        Value::text_with(
            text.chars().map(|letter| {
                let hole = u32::from(letter)
                    .checked_sub(FIRST_HOLE)
                    .and_then(|it| self.holes.get(it as usize));
                hole.cloned()
                    .unwrap_or_else(|| Part::Literal(letter.encode_utf8(&mut [0; 4]).into()))
            }),
            self.spells_number,
        )
    }
}

pub fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
