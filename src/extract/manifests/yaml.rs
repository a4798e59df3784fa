//! Reads the YAML that pnpm keeps, at a cost in proportion to its length.

use anyhow::ensure;
use yaml_rust2::{
    Event, YamlLoader,
    parser::{MarkedEventReceiver, Parser},
    scanner::TScalarStyle,
};

const MAX_NESTING: usize = 64;

/// An alias reads as null, since copies of copies can outgrow any memory. pnpm writes none, and
/// people use them only for versions.
pub fn parse_yaml(text: &str) -> anyhow::Result<YamlLoader> {
    let (mut parser, mut loader) = (Parser::new_from_str(text), YamlLoader::default());
    let (mut depth, mut documents) = (0, 0);
    loop {
        let (mut event, place) = parser.next_token()?;
        match event {
            Event::StreamEnd => break,
            Event::DocumentEnd => documents += 1,
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => event = Event::Scalar("~".into(), TScalarStyle::Plain, 0, None),
            _ => {}
        }
        ensure!(depth <= MAX_NESTING, "nested over {MAX_NESTING} deep at line {}", place.line());
        loader.on_event(event, place);
    }
    // The loader keeps its one fault to itself, and stops.
    ensure!(loader.documents().len() == documents, "a key is repeated");
    Ok(loader)
}

#[cfg(test)]
mod tests {
    use super::parse_yaml;

    #[test]
    fn aliases_are_not_copied_and_faults_are_named() {
        let loader = parse_yaml("a: &a [x]\nb: *a").unwrap();
        let document = &loader.documents()[0];
        assert!(document["a"].is_array() && document["b"].is_null());
        let fault = |text: &str| parse_yaml(text).err().unwrap().to_string();
        assert_eq!(fault("a: 1\na: 2"), "a key is repeated");
        assert_eq!(fault(&"- ".repeat(100)), "nested over 64 deep at line 1");
    }
}
