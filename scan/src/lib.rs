//! The code that sees every byte or every line of a log.
//!
//! It is a crate of its own so that the viewer can build it for speed, and the rest for size.

mod digits;
pub mod escapes;
mod hash;
mod lines;
mod search;
mod stamp;
mod triggers;
mod vector;
mod words;

pub use digits::{digits, number};
pub use hash::{hash, hash_without_digits};
pub use lines::{Sighting, first_trigger, lines};
pub use search::{find, find_in_any_case, first_control, is_printable, split_once};
pub use stamp::{RUNNER_STAMP_BYTES, days, runner_stamp};
pub use words::{LONGEST_WORD, Words, after, part_of, starts_with, starts_with_any, word_end, words};

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
