//! Hands libFuzzer's input to [`fuzz::scripts`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::scripts(input));
