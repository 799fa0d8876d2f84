//! Rule files, and a log read with them. A NUL parts the two.
#![no_main]

use whyred_engine::workspace::Options;
use whyred_parser::evidence::rules::Rules;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, log) = text.split_once('\0').unwrap_or((text, text));
    match Rules::with_file(file) {
        Ok(rules) => _ = whyred_fuzz::read(log.as_bytes(), Options { rules: rules.into(), format: None }),
        Err(message) => assert!(!message.is_empty()),
    }
});
