//! Reads, validates, checks and raises floors.
