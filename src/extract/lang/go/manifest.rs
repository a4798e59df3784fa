//! Reads `go.mod` and `go.work`.

/// One line, with the verb of its block if it is in one.
pub struct Directive<'t> {
    pub verb: &'t str,
    /// Without quotes.
    pub words: Vec<&'t str>,
    pub comment: &'t str,
}

pub fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    let mut block = None;
    text.lines().filter_map(move |line| {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let mut words = code.split([' ', '\t', '"', '`', '(', ')']).filter(|word| !word.is_empty());
        let verb = block.or_else(|| words.next())?;
        if code.contains(')') {
            block = None;
        } else if code.contains('(') {
            block = Some(verb);
        }
        let words: Vec<_> = words.collect();
        (!words.is_empty()).then_some(Directive { verb, words, comment })
    })
}
