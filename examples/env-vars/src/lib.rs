//! Finds the environment variables that PHP and Go code reads, as marks of the kind `env`.

use std::{fs, path::Path};

use anyhow::Context;
use assay::facts::{Facts, Mark};
use tree_sitter::{Language, Parser, Query, QueryCursor, StreamingIterator};
use walkdir::WalkDir;

const PHP: &str = r#"
(function_call_expression
  function: (name) @function (#any-of? @function "env" "getenv")
  arguments: (arguments . (argument (_ . (string_content) @key .))))
(subscript_expression
  (variable_name) @array (#eq? @array "$_ENV")
  (_ . (string_content) @key .))
"#;

const GO: &str = r#"
(call_expression
  function: (selector_expression) @function (#any-of? @function "os.Getenv" "os.LookupEnv")
  arguments: (argument_list . (_ . [(interpreted_string_literal_content) (raw_string_literal_content)] @key .)))
"#;

pub fn extract(tree: &Path) -> anyhow::Result<Facts> {
    let mut readers = [
        Reader::new("php", tree_sitter_php::LANGUAGE_PHP.into(), PHP)?,
        Reader::new("go", tree_sitter_go::LANGUAGE.into(), GO)?,
    ];
    let mut marks = Vec::new();
    for entry in WalkDir::new(tree).sort_by_file_name() {
        let entry = entry?;
        let extension = entry.path().extension().filter(|_| entry.file_type().is_file());
        if let Some(reader) = readers.iter_mut().find(|it| extension == Some(it.extension.as_ref()))
        {
            let file = entry.path().strip_prefix(tree)?.to_string_lossy();
            marks.extend(reader.marks(&file, &fs::read(entry.path())?)?);
        }
    }
    Ok(Facts { marks: Some(marks), ..Facts::default() })
}

/// Reads the files of one language.
struct Reader {
    extension: &'static str,
    parser: Parser,
    /// It captures each variable's name as `key`.
    query: Query,
}

impl Reader {
    fn new(extension: &'static str, language: Language, query: &str) -> anyhow::Result<Self> {
        let mut parser = Parser::new();
        parser.set_language(&language)?;
        Ok(Self { extension, parser, query: Query::new(&language, query)? })
    }

    fn marks(&mut self, file: &str, source: &[u8]) -> anyhow::Result<Vec<Mark>> {
        let syntax =
            self.parser.parse(source, None).with_context(|| format!("cannot parse {file}"))?;
        let key = self.query.capture_index_for_name("key").context("the query has no @key")?;
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(&self.query, syntax.root_node(), source);
        let mut marks = Vec::new();
        while let Some(found) = matches.next() {
            marks.extend(found.nodes_for_capture_index(key).map(|name| Mark {
                kind: "env".into(),
                file: file.into(),
                line: name.start_position().row as u32 + 1,
                key: Some(String::from_utf8_lossy(&source[name.byte_range()]).into()),
            }));
        }
        Ok(marks)
    }
}
