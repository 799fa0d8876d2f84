//! A recording of output that has a format of its own, as that of `act` or `mock` has.
//!
//! The inner format takes the lines apart and finds the sections. The clock and the ending stay the recording's.

use super::{Recording, Source, source, split_with};
use crate::envelope::{self, Recognizer, scan};
use crate::text::Inner;

/// Knowing these would add nothing to a recording.
pub(super) const LEFT_ALONE: [&str; 8] =
    ["whyred-run", "junit", "trx", "json-lines", "logfmt", "glog", "timestamped", "plain"];

/// The halves that read the recording that starts with `sample`, if its output has a format.
pub fn halves(sample: &[u8]) -> Option<(Inner, Box<dyn Recognizer>)> {
    let mut output = Vec::new();
    // Any script may print `::group::`, which a recording reads by itself.
    for (source, body) in scan::lines(sample).filter_map(source).filter(|(_, body)| !body.starts_with(b"::")) {
        if source == Source::Output {
            output.extend_from_slice(body);
            output.push(b'\n');
        }
    }
    let format = Some(envelope::detect(&output)).filter(|format| !LEFT_ALONE.contains(&format.name))?;
    let recording = Recording { inner: Some((format.recognizer)()), ..Recording::default() };
    Some((Inner { title: format.title, split: format.split, split_around: split_with }, Box::new(recording)))
}
