//! Holds the manual short, complete and free of dead links.

use std::path::Path;

use regex::Regex;

use super::{BLOCK, HELP, pages};
use crate::{read, support};

const MAX_WORDS: usize = 25_000;

fn text(page: &str) -> String {
    read(support::repository(), page)
}

#[test]
fn the_manual_stays_short() {
    let manual = pages().into_iter().filter(|page| page.starts_with("docs/"));
    let words: usize = manual.map(|page| text(&page).split_whitespace().count()).sum();
    assert!((1..MAX_WORDS).contains(&words), "docs/ has {words} words; cut before you add");
}

#[test]
fn every_flag_is_documented() {
    let manual: String = pages().iter().map(|page| text(page)).collect();
    let named: Vec<&str> = manual.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let flags = HELP.values().flat_map(|help| &help.flags).filter(|flag| flag.starts_with("--"));
    let missing: Vec<_> = flags.filter(|flag| !named.contains(&flag.as_str())).collect();
    assert!(missing.is_empty(), "no page names {missing:?}");
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut checked = 0;
    for page in pages() {
        for found in link.captures_iter(&BLOCK.replace_all(&text(&page), "")) {
            let target = match &found[1] {
                "" => page.clone(),
                path => Path::new(&page).with_file_name(path).display().to_string(),
            };
            assert!(support::repository().join(&target).exists(), "{page}: no {target}");
            if let Some(anchor) = found.get(2).map(|anchor| anchor.as_str()) {
                assert!(has_heading(&text(&target), anchor), "{page}: no {target}#{anchor}");
            }
            checked += 1;
        }
    }
    assert!(checked >= 100);
}

/// Whether GitHub gives one of the page's headings this anchor.
fn has_heading(page: &str, anchor: &str) -> bool {
    page.lines().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
    })
}
