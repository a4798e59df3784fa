//! Counts tokens as a language model would be charged for them.

use heck::ToSnakeCase;
use tiktoken_rs::tokenizer::{Tokenizer as Encoding, get_tokenizer};

#[derive(Debug, Clone, Copy)]
pub struct Tokenizer(Encoding);

impl Tokenizer {
    pub const DEFAULT: Self = Self(Encoding::Cl100kBase);

    /// The model's own, where it is public.
    pub fn of(model: &str) -> Option<Self> {
        get_tokenizer(model).map(Self)
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_snake_case()
    }

    pub fn count(self, text: &str) -> usize {
        // The tokenizer backtracks over a run of one character class, so very long lines go in pieces.
        const PIECE_BYTES: usize = 1 << 16;
        let encoder = tiktoken_rs::bpe_for_tokenizer(self.0).expect("every tokenizer is built in");
        let (mut rest, mut total) = (text, 0);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.ceil_char_boundary(PIECE_BYTES));
            total += encoder.encode_ordinary(piece).len();
            rest = after;
        }
        total
    }
}

pub fn count(text: &str) -> usize {
    Tokenizer::DEFAULT.count(text)
}
