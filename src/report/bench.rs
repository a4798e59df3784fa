//! Benchmark results for a terminal, and the scale report as Markdown.

use std::fmt::{self, Display, Formatter};

use comfy_table::{CellAlignment, Table, presets};

use crate::{
    bench::{scale, speed, tokens},
    text::{cell, markdown, printable, table},
};

const BAR_WIDTH: f64 = 40.0;

fn bar(value: f64, largest: f64) -> String {
    "█".repeat((BAR_WIDTH * value / largest).ceil() as usize)
}

fn saved(percent: f64) -> String {
    if percent < 0.0 { format!("{:.1}% more", -percent) } else { format!("{percent:.1}% less") }
}

fn with_figures(mut table: Table, columns: std::ops::Range<usize>) -> String {
    let figures = table.column_iter_mut().take(columns.end).skip(columns.start);
    figures.for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

impl Display for speed::Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { files, symbols, edges, .. } = self;
        writeln!(
            f,
            "{}: {files} source files, {symbols} symbols, {edges} edges",
            printable(&self.subject)
        )?;
        writeln!(f, "probe: {} in {}\n", printable(&self.probe), printable(&self.probe_file))?;
        let timings = || self.index.iter().chain(&self.queries);
        let slowest = timings().map(|timing| timing.ms).fold(0.0, f64::max);
        let mut times = table(["run", "ms", ""]);
        times.add_rows(timings().map(|timing| {
            [timing.name.to_owned(), format!("{:.1}", timing.ms), bar(timing.ms, slowest)]
        }));
        writeln!(f, "{}\n", with_figures(times, 1..2))?;

        let mut tokens = table(["tokens to answer", "grep and read", "assay", ""]);
        tokens.add_rows(self.tokens.iter().map(|row| {
            [
                cell(&row.question),
                cell(row.grep_and_read),
                cell(row.assay),
                cell(saved(row.savings_percent)),
            ]
        }));
        writeln!(f, "{}", with_figures(tokens, 1..4))
    }
}

impl Display for tokens::Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { tokenizer, price, note, .. } = self;
        let (subject, model) = (printable(&self.subject), printable(&self.model));
        writeln!(
            f,
            "{subject}: {tokenizer} tokens, at ${} in and ${} out per million ({model})\n{note}",
            price.input, price.output
        )?;
        if !self.is_own_tokenizer {
            writeln!(f, "This model's own tokenizer is not available, so its counts will differ.")?;
        }
        let tokens = self.description_tokens;
        writeln!(
            f,
            "Each task with Assay includes {tokens} tokens for the tools' descriptions.\n"
        )?;
        let mut rows = table([
            "task",
            "tokens without",
            "with",
            "",
            "calls without",
            "with",
            "cost without",
            "with",
        ]);
        rows.add_rows(self.tasks.iter().chain([&self.summary]).map(|task| {
            let tokens::Comparison { name, without, with, savings_percent } = task;
            [
                cell(name),
                cell(without.tokens),
                cell(with.tokens),
                cell(saved(*savings_percent)),
                cell(without.tally.tool_calls),
                cell(with.tally.tool_calls),
                cell(format_args!("${:.4}", without.cost)),
                cell(format_args!("${:.4}", with.cost)),
            ]
        }));
        writeln!(f, "{}", with_figures(rows, 1..8))
    }
}

fn markdown_table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header).add_rows(rows);
    table
}

fn or_unknown(value: Option<impl Display>) -> String {
    value.map_or("n/a".to_owned(), |value| value.to_string())
}

fn revision(revision: &scale::Revision) -> String {
    format!(
        "{}{}",
        or_unknown(revision.commit.as_ref()),
        if revision.dirty == Some(true) { ", with changes" } else { "" }
    )
}

/// As Markdown.
impl Display for scale::Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let scale::Hardware { os, architecture, cpu, cores, memory_bytes } = &self.hardware;
        writeln!(f, "# Scale benchmark: {}\n", markdown(&self.label))?;
        writeln!(f, "- Status: {}", self.status)?;
        writeln!(f, "- Subject commit: {}", revision(&self.subject))?;
        writeln!(f, "- Assay {} commit: {}", self.tool.version, revision(&self.tool.revision))?;
        let cpu = markdown(&or_unknown(cpu.as_ref()));
        writeln!(
            f,
            "- Hardware: {cpu}, {cores} cores, {} GiB, {os} {architecture}",
            memory_bytes >> 30
        )?;
        writeln!(f, "- Concurrency: {}", self.concurrency)?;
        writeln!(f, "- Input digest: {}", or_unknown(self.input_digest.as_ref()))?;
        writeln!(f, "- Output digest: {}", or_unknown(self.output_digest.as_ref()))?;
        if let Some(scale::BatchStatistics {
            count,
            min_files,
            median_files,
            max_files,
            imports_within,
            imports_across,
        }) = self.batches
        {
            writeln!(
                f,
                "- Batches: {count}, of {min_files} to {max_files} files (median {median_files}); {imports_within} imports within, {imports_across} across"
            )?;
        }
        if let Some(scale::Integrity { ok, scanned, analysed, degraded, unsupported, .. }) =
            self.integrity
        {
            let verdict = if ok { "holds" } else { "BROKEN" };
            writeln!(
                f,
                "- Integrity: {verdict}; of {scanned} files, {analysed} analysed, {degraded} degraded, {unsupported} unsupported"
            )?;
        }

        let stages = self.stages.iter().map(|stage| {
            [
                stage.name.to_owned(),
                stage.status.to_string(),
                format!("{:.0}", stage.wall_ms),
                or_unknown(stage.cpu_ms.map(f64::round)),
                or_unknown(stage.peak_memory_bytes.map(|bytes| bytes >> 20)),
                (stage.output_bytes >> 10).to_string(),
                stage.warnings.count.to_string(),
            ]
        });
        writeln!(
            f,
            "\n{}",
            markdown_table(
                ["stage", "status", "wall ms", "CPU ms", "peak MiB", "output KiB", "warnings"],
                stages
            )
        )?;
        let languages = self.coverage.iter().map(|(language, coverage)| {
            let [files, lines, analysed, symbols] =
                [coverage.files, coverage.lines, coverage.analysed, coverage.symbols]
                    .map(|count| count.to_string());
            [language.clone(), files, lines, analysed, symbols]
        });
        writeln!(
            f,
            "\n{}",
            markdown_table(["language", "files", "lines", "analysed", "symbols"], languages)
        )?;
        for stage in &self.stages {
            for message in stage.error.iter().chain(&stage.warnings.messages) {
                write!(f, "\n- {}: {}", stage.name, markdown(message))?;
            }
        }
        writeln!(f)
    }
}
