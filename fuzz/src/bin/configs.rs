//! Hands libFuzzer's input to [`fuzz::configs`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::configs(input));
