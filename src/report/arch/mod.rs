//! Architecture findings in each output format.
