//! Each format on a small log: its detection, sections, clock and ending.

mod ci;
mod damage;
mod github;
mod lines;
mod packages;
pub mod samples;

use crate::outline::Origin;
use crate::outline::tests::outline_of;
use crate::testing::{first_log, read};

fn origin(log: &str) -> Origin {
    outline_of(first_log(&read(log))).origin.clone()
}

/// The first line of a log's description: format, outcome and duration.
fn ending(log: &str) -> String {
    crate::outline::tests::describe(log).lines().next().unwrap().to_owned()
}

#[test]
fn formats_have_distinct_names_and_a_wrong_one_lists_them() {
    for format in super::FORMATS {
        assert_eq!(super::by_name(format.name).unwrap().title, format.title);
    }
    assert!(super::by_name("gitub").err().unwrap().contains("github-actions"));
}
