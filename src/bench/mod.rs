//! Benchmarks that anyone can run on their own code: speed, tokens and scale.

mod baseline;
pub mod generate;
mod probe;
pub mod scale;
pub mod speed;
mod subject;
pub mod tokens;

pub use self::subject::Subject;

/// The version of the benchmark results' format.
pub const VERSION: u32 = 1;

fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
