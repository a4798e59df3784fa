//! Writes programs from rules. A line `[kind]` starts a section, each line below it is one way to
//! write that kind, and `#kind#` stands for any of them. Only a `program` is a list of statements.

use std::collections::BTreeMap;

use regex::{Captures, Regex};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How deeply rules nest before only plain values are chosen.
const DEPTH: usize = 2;

pub struct Grammar {
    rules: BTreeMap<&'static str, Vec<&'static str>>,
    /// The kind and text of each rule of the last file.
    starts: Vec<(&'static str, &'static str)>,
    placeholder: Regex,
}

impl Grammar {
    pub fn new(files: &[&'static str]) -> Self {
        let (mut rules, mut starts) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let header = Regex::new(r"^\[([a-z]+)\]$").unwrap();
        for file in files {
            starts.clear();
            let mut kind = "";
            for line in file.lines().filter(|line| !line.is_empty()) {
                if let Some(header) = header.captures(line) {
                    kind = header.extract::<1>().1[0];
                } else {
                    rules.entry(kind).or_default().push(line);
                    starts.push((kind, line));
                }
            }
        }
        Self { rules, starts, placeholder: Regex::new("#([a-z]+)#").unwrap() }
    }

    /// Bodies of functions, up to `variants` for each rule of the last file.
    pub fn programs(&self, seed: u64, variants: usize) -> Vec<String> {
        let mut draws = 0_u64;
        let mut below = |count: usize| {
            draws += 1;
            xxh3_64_with_seed(&draws.to_le_bytes(), seed) as usize % count
        };
        let mut programs = Vec::new();
        for &(kind, rule) in &self.starts {
            for variant in 0..variants {
                let code = self.expand(rule, variant % DEPTH, &mut below);
                // The rules are one to a line, so they have a sign of their own for a line break.
                let code = code.replace('¶', "\n");
                programs.push(if kind == "program" { code } else { format!("return {code};") });
            }
        }
        programs.dedup();
        programs
    }

    fn expand(&self, rule: &str, depth: usize, below: &mut impl FnMut(usize) -> usize) -> String {
        let expanded = self.placeholder.replace_all(rule, |found: &Captures| {
            let mut choices = self.rules[&found[1]].clone();
            choices.retain(|choice| depth > 0 || !self.placeholder.is_match(choice));
            let choice = choices[below(choices.len())];
            format!("({})", self.expand(choice, depth.saturating_sub(1), below))
        });
        expanded.into_owned()
    }
}
