//! Containers, encodings, repairs and failure reports.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let workspace = whyred_fuzz::read(bytes, Default::default());
    assert!(!workspace.entries().is_empty(), "every input gets an answer");
    whyred_engine::files::table(&workspace);
});
