//! Keeps secrets out of the reports that get passed around.

use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap};

use itertools::Itertools;
use percent_encoding::percent_encode_byte;
use regex::{Regex, regex};

/// A shorter word, such as `api` or `v1`, holds no secret.
const MIN_WORD: usize = 4;

/// A shorter text is hidden only as a whole word.
const MIN_PHRASE: usize = 8;

/// The values of environment variables, and their parts, since code takes a urls apart.
pub struct Secrets(Vec<(Regex, String)>);

impl Secrets {
    pub fn new(env: &BTreeMap<String, String>) -> Self {
        let texts = env.iter().flat_map(|(key, value)| {
            let value = value.split_once("://").map_or(value.as_str(), |it| it.1).trim_matches('/');
            let words = value.split(['/', '?', '&', '=', '#', '@', ':', ',', ' ']);
            let words = words.filter(|word| word.len() >= MIN_WORD);
            words.chain((value.len() >= MIN_PHRASE).then_some(value)).map(move |text| (text, key))
        });
        let texts = texts.unique_by(|it| it.0).sorted_by_key(|it| Reverse(it.0.len()));
        Self(
            texts
                .filter_map(|(text, key)| Some((spellings(text)?, format!("${{{key}}}"))))
                .collect(),
        )
    }

    /// The text with `${KEY}` for each value, and without the paths of whole URLs.
    pub fn hide(&self, text: &str) -> String {
        // A mark stands in meanwhile, so that no key is taken for a part of another value.
        let mark = |index: usize| char::from_u32(0xF_0000 + index as u32).unwrap_or('?');
        let mut hidden = Vec::new();
        let mut text = without_url_paths(text).into_owned();
        for (secret, name) in &self.0 {
            if secret.is_match(&text) {
                text = secret.replace_all(&text, mark(hidden.len()).to_string()).into_owned();
                hidden.push(name);
            }
        }
        hidden.iter().enumerate().fold(text, |text, (index, name)| text.replace(mark(index), name))
    }
}

/// Finds a text in any case, also where a urls has encoded it.
fn spellings(text: &str) -> Option<Regex> {
    let spelled = text.chars().map(|letter| {
        let letter = letter.to_string();
        match letter.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            true => letter,
            false => format!(
                "(?:{}|{})",
                regex::escape(&letter),
                letter.bytes().map(percent_encode_byte).join("")
            ),
        }
    });
    let is_word = text.len() < MIN_PHRASE && text.chars().all(|it| it.is_ascii_alphanumeric());
    let edge = if is_word { r"\b" } else { "" };
    let pattern = format!("(?i){edge}{}{edge}", spelled.format(""));
    regex::RegexBuilder::new(&pattern).size_limit(usize::MAX).build().ok()
}

/// Cuts each urls down to its host. The rest may be a webhook's secret, or a password.
pub fn without_url_paths(text: &str) -> Cow<'_, str> {
    let urls = regex!(r#"(?i)\b((?:https?|wss?)://)(?:[^\s/@]*@)?([^\s/?#'"`]+)([/?#][^\s'"`]+)?"#);
    urls.replace_all(text, |url: &regex::Captures| {
        format!("{}{}{}", &url[1], &url[2], url.get(3).map_or("", |_| "/…"))
    })
}

#[cfg(test)]
mod tests {
    use super::Secrets;

    #[test]
    fn values_are_hidden_whole_in_parts_and_encoded() {
        let env = [
            ("HOOK", "https://Hooks.example/in/s3cr3t-word"),
            ("PIN", "hook"),
            ("API", "/api/v1"),
            ("PASS", "a+b c+d=e"),
        ];
        let secrets = Secrets::new(&env.map(|(key, value)| (key.into(), value.into())).into());
        for (text, hidden) in [
            ("another host: hooks.example", "another host: ${HOOK}"),
            ("/in/s3cr3t-word/hook/hooked", "/in/${HOOK}/${PIN}/hooked"),
            ("/api/v1/a%2Bb%20c%2bd%3De", "/api/v1/${PASS}"),
            ("`https://me:pw@chat.example/T1/xyz?k=1` is odd", "`https://chat.example/…` is odd"),
        ] {
            assert_eq!(secrets.hide(text), hidden);
        }
    }
}
