//! `assay bench tokens`: what six scripted tasks cost a language model, without and with Assay.

mod tasks;

use std::path::Path;

use anyhow::{Context, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Subject, VERSION,
    baseline::{Tally, savings},
};
use crate::{files, query::tokens::Tokenizer};

pub const DEFAULT_MODEL: &str = "claude-sonnet-4";

const NOTE: &str = "No model is run. Both sides follow a fixed script on the real files, and their text is counted.";

/// The tools that an agent is given.
pub trait Tools {
    /// What a model reads about them before its first call.
    fn descriptions(&self) -> String;

    fn answer(&self, tool: &str, arguments: &Value) -> anyhow::Result<String>;
}

/// Dollars for a million tokens.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub version: u32,
    pub subject: String,
    pub tokenizer: String,
    /// False where the model's own is not known, and another stands in.
    pub is_own_tokenizer: bool,
    /// What the tools' descriptions add to each task with Assay.
    pub description_tokens: usize,
    pub model: String,
    pub price: Price,
    pub note: &'static str,
    pub tasks: Vec<Comparison>,
    pub summary: Comparison,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub name: &'static str,
    pub without: Side,
    pub with: Side,
    /// Of tokens. A loss is negative.
    pub savings_percent: f64,
}

#[derive(Debug, Serialize)]
pub struct Side {
    pub tokens: usize,
    #[serde(flatten)]
    pub tally: Tally,
    /// In dollars.
    pub cost: f64,
}

/// A model's price, from a file like `prices.json` or else from that one. Keys that
/// start with `$` are comments.
pub fn price(model: &str, file: Option<&Path>) -> anyhow::Result<Price> {
    let mut prices: IndexMap<String, Value> = match file {
        Some(file) => files::read_jsonc(file)?,
        None => files::parse_jsonc(include_str!("prices.json"))?,
    };
    prices.retain(|key, _| !key.starts_with('$'));
    let known = || {
        format!(
            "no price for model {model}; choose from {}, or pass --prices FILE",
            prices.keys().join(", ")
        )
    };
    let price = Price::deserialize(prices.get(model).with_context(known)?)
        .with_context(|| format!("the price of {model} is not valid"))?;
    ensure!(price.input >= 0.0 && price.output >= 0.0, "the price of {model} is negative");
    Ok(price)
}

pub fn run(
    subject: &Subject,
    tools: &dyn Tools,
    model: &str,
    price: Price,
) -> anyhow::Result<Report> {
    let side = |tally: Tally| {
        let microdollars =
            tally.input_tokens as f64 * price.input + tally.output_tokens as f64 * price.output;
        Side { tokens: tally.tokens(), tally, cost: microdollars.round() / 1e6 }
    };
    let compare = |name, [without, with]: [Tally; 2]| Comparison {
        name,
        without: side(without),
        with: side(with),
        savings_percent: savings(without.tokens(), with.tokens()),
    };
    let own_tokenizer = Tokenizer::of(model);
    let tokenizer = own_tokenizer.unwrap_or(Tokenizer::DEFAULT);
    let description_tokens = tokenizer.count(&tools.descriptions());
    let mut performed = tasks::perform(&subject.open()?, tools, tokenizer)?;
    // Each task is a conversation of its own.
    performed.iter_mut().for_each(|(_, [_, with])| with.input_tokens += description_tokens);
    let totals = [0, 1].map(|side| {
        performed.iter().map(|(_, tallies)| tallies[side]).fold(Tally::new(tokenizer), Tally::plus)
    });
    Ok(Report {
        version: VERSION,
        subject: subject.name.clone(),
        tokenizer: tokenizer.name(),
        is_own_tokenizer: own_tokenizer.is_some(),
        description_tokens,
        model: model.to_owned(),
        price,
        note: NOTE,
        tasks: performed.into_iter().map(|(name, tallies)| compare(name, tallies)).collect(),
        summary: compare("total", totals),
    })
}
