//! What is shared: a link's query, fragment and excerpt, and text with its secrets masked.
#![no_main]

use whyred_engine::excerpt::Excerpt;
use whyred_engine::link::{Link, Wanted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    whyred_parser::secrets::mask(text);
    Wanted::read(text).query();
    _ = Excerpt::unpack(text);
    if let Ok(link) = Link::read(text) {
        let written = link.fragment();
        assert_eq!(Link::read(&written).map(|again| again.fragment()), Ok(written));
    }
});
