//! Counts tokens as a language model would be charged for them.

pub const TOKENIZER: &str = "cl100k_base";

pub fn count(text: &str) -> usize {
    // The tokenizer backtracks over a run of one character class, so very long lines go in pieces.
    const PIECE_BYTES: usize = 1 << 16;
    let (mut rest, mut total) = (text, 0);
    while !rest.is_empty() {
        let (piece, after) = rest.split_at(rest.ceil_char_boundary(PIECE_BYTES));
        total += tiktoken_rs::cl100k_base_singleton().encode_ordinary(piece).len();
        rest = after;
    }
    total
}
