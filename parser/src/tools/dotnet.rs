//! The tests of `dotnet test`.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};

pub static RUNNER: Runner = Runner { has_unique_ids: false, rerun };

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("Passed "), |_, rest, cx| result(rest, TestOutcome::Passed, cx)),
        (Starts("Failed "), |_, rest, cx| result(rest, TestOutcome::Failed, cx)),
    ];
}

/// `App.Sums.Adds [15 ms]`
fn result(rest: &str, outcome: TestOutcome, cx: &mut Context) -> Option<()> {
    let (name, time) = rest.strip_suffix(']')?.rsplit_once(" [")?;
    cx.test(&RUNNER, Mention::new(name, outcome).took(Some(duration(time.trim_start_matches("< "))?)))
}

/// Some frameworks print only the method's name. A display name picks nothing.
fn rerun(id: &str) -> Option<String> {
    let name = id.split('(').next()?.trim_end();
    let is_method = name.chars().all(|letter| letter.is_alphanumeric() || "._+".contains(letter));
    let test = if name.contains('.') { '=' } else { '~' };
    is_method.then(|| rerun::command(&["dotnet", "test", "--filter", &format!("FullyQualifiedName{test}{name}")]))
}
