//! The methods of Laravel's `Str` that work on words. The prelude calls them.

use itertools::Itertools;

use super::strings::capitalise;
use crate::extract::frameworks::laravel::{php::is_unknown, router::inflect};

/// What `Str::ascii` makes of Latin letters in lower case, and of common punctuation.
const AS_ASCII: &str = "a:àáâãäåāăą ae:æ c:çćĉċč d:ðďđ e:èéêëēĕėęě g:ĝğġģ h:ĥħ i:ìíîïĩīĭįı ij:ĳ \
    j:ĵ k:ķĸ l:ĺļľŀł n:ñńņňŉŋ o:òóôõöøōŏő oe:œ r:ŕŗř s:śŝşšſș ss:ß t:ţťŧț th:þ u:ùúûüũūŭůűų w:ŵ \
    y:ýÿŷ z:źżž -:–— :‘’“”«»¡¿";

/// Unknown parts of the text are carried over.
pub fn transform(name: &str, text: &str, separator: &str) -> Option<String> {
    Some(match name {
        "assay_singular" if !text.ends_with(is_unknown) => inflect::singular(text),
        "assay_plural" if !text.ends_with(is_unknown) => inflect::plural(text),
        "assay_snake" if separator.len() <= 2 => snake(text, separator),
        "assay_slug" if matches!(separator, "" | "-" | "_" | "." | "/") => slug(text, separator)?,
        "assay_studly" => {
            let words = text.split(|letter: char| letter.is_whitespace() || "-_".contains(letter));
            words.map(raise_first).collect()
        }
        "assay_title" if text.chars().all(|letter| letter.is_ascii() || is_unknown(letter)) => {
            title(text)
        }
        _ => return None,
    })
}

pub fn raise_first(word: &str) -> String {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// Laravel starts a word at every capital, so `APIKey` is `a_p_i_key`.
fn snake(text: &str, delimiter: &str) -> String {
    let mut snake = String::new();
    for letter in capitalise(text, " \t\r\n").chars().filter(|letter| !letter.is_whitespace()) {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake += delimiter;
        }
        snake.push(letter);
    }
    snake.to_lowercase()
}

/// A word starts after all but a letter and the signs that Unicode ignores for case.
fn title(text: &str) -> String {
    let mut is_in_word = false;
    let cased = text.chars().map(|letter| {
        let cased =
            if is_in_word { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() };
        is_in_word = letter.is_ascii_alphabetic() || (is_in_word && "'.:^`".contains(letter));
        cased
    });
    cased.collect()
}

/// `None` for a letter of another script.
fn slug(text: &str, separator: &str) -> Option<String> {
    let mut ascii = String::new();
    for letter in text.to_lowercase().chars() {
        if letter.is_ascii() || is_unknown(letter) {
            ascii.push(letter);
        } else {
            ascii += AS_ASCII.split(' ').find(|row| row.contains(letter))?.split_once(':')?.0;
        }
    }
    let other_dash = if separator == "-" { '_' } else { '-' };
    let ascii = ascii.replace('@', " at ");
    let words = ascii.split(|letter: char| {
        letter.is_ascii_whitespace() || letter == other_dash || separator.contains(letter)
    });
    let words = words
        .map(|word| word.replace(|it: char| !it.is_ascii_alphanumeric() && !is_unknown(it), ""));
    Some(words.filter(|word| !word.is_empty()).join(separator))
}
