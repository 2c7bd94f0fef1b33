#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cardscript_fuzz::bundle(bytes));
