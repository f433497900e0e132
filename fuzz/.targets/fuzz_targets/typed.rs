#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridpilot::unstable::fuzz::typed(bytes);
});
