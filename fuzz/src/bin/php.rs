//! Hands libFuzzer's input to [`fuzz::php`].

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::php(input));
