//! XCTest's tests.

use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome};

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[(Starts("Test Case '"), |_, rest, cx| {
        let (name, news) = rest.rsplit_once("' ")?;
        let (result, time) = news.split_once(" (")?;
        let outcome =
            if result == "skipped" { TestOutcome::Skipped } else { TestOutcome::of_success(result == "passed") };
        cx.test(&Runner::OTHER, Mention::new(name, outcome).took(Some(duration(time)?)))
    })];
}
