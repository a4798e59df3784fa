//! Writes a facts document list by list, with one row on each line.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};

/// How many parts of a list are turned into text together, and in how many pieces.
const PARTS_AT_ONCE: usize = 256;
const PARTS_PER_PIECE: usize = 8;

pub struct Document<'w> {
    out: &'w mut dyn Write,
}

impl<'w> Document<'w> {
    pub fn start(out: &'w mut dyn Write, version: u32) -> io::Result<Self> {
        write!(out, "{{\n  \"version\": {version}")?;
        Ok(Self { out })
    }

    pub fn list(&mut self, name: &str, rows: &[impl Serialize + Sync]) -> io::Result<()> {
        self.list_of_parts(name, rows, |row| [row])
    }

    /// A list whose rows are made in parallel, from parts such as files.
    pub fn list_of_parts<'p, P: Sync, R: IntoIterator<Item: Serialize>>(
        &mut self,
        name: &str,
        parts: &'p [P],
        rows: impl Fn(&'p P) -> R + Sync,
    ) -> io::Result<()> {
        write!(self.out, ",\n  \"{name}\": [")?;
        let piece = |parts: &'p [P]| -> io::Result<Vec<u8>> {
            let mut text = Vec::new();
            for row in parts.iter().flat_map(&rows) {
                text.extend_from_slice(b",\n    ");
                row.serialize(&mut Serializer::with_formatter(&mut text, Spaced))?;
            }
            Ok(text)
        };
        let (mut is_empty, mut made) = (true, Vec::<Vec<u8>>::new());
        // Each batch is written while the next is made, so an empty one ends them.
        for batch in parts.chunks(PARTS_AT_ONCE).chain([&parts[..0]]) {
            let mut next = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = batch.par_chunks(PARTS_PER_PIECE).map(piece).collect());
                made.iter().filter(|text| !text.is_empty()).try_for_each(|text| {
                    // No comma comes before the first row.
                    self.out.write_all(&text[usize::from(std::mem::take(&mut is_empty))..])
                })
            })?;
            made = next?;
        }
        self.out.write_all(if is_empty { b"]" } else { b"\n  ]" })
    }

    pub fn end(self) -> io::Result<()> {
        self.out.write_all(b"\n}\n")
    }
}

/// One line, with a space after each colon and between members.
struct Spaced;

impl Formatter for Spaced {
    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        if first { Ok(()) } else { writer.write_all(b", ") }
    }
}
