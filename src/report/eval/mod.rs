//! Scores in each output format.
