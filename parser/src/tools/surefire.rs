//! The tests of Maven's Surefire and Failsafe.

use super::Context;
use super::cue::Cue::{self, Ends, Starts};
use super::cue::{Read, Tool};
use crate::envelope::scan::{duration, integer_after};
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::units::LineNo;

pub static RUNNER: Runner =
    Runner { has_unique_ids: false, rerun: |id| Some(rerun::command(&["mvn", "test", &format!("-Dtest={id}")])) };

#[derive(Clone, Default)]
pub struct Reader {
    /// Where the output of the running class starts. With several at once, no line is known to be one's own.
    started: Option<(u64, LineNo)>,
    running: u32,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("[INFO] Running "), Self::start),
        (Starts("Running "), Self::start),
        (Starts("[INFO] Tests run: "), Self::class),
        (Starts("[WARNING] Tests run: "), Self::class),
        (Starts("[ERROR] Tests run: "), Self::class),
        (Starts("Tests run: "), Self::class),
        (Ends(" <<< FAILURE!"), failure),
        (Ends(" <<< ERROR!"), failure),
        (Starts("[WARNING] Flakes:"), |_, _, cx| {
            cx.listen(true);
            Some(())
        }),
        (Starts("Flaked tests:"), |_, _, cx| {
            cx.listen(true);
            Some(())
        }),
    ];

    /// The list of flaky tests, with each attempt deeper under its test.
    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let name = Some(without_level(cx.text)).filter(|name| cx.indent == 0 && !name.contains(' '))?;
        cx.test(&RUNNER, Mention::summary(&id(name)?, TestOutcome::Flaky))
    }
}

impl Reader {
    fn start(&mut self, class: &str, cx: &mut Context) -> Option<()> {
        let is_class = !class.contains([' ', '/']) && class.rsplit('.').next()?.starts_with(char::is_uppercase);
        is_class.then(|| {
            self.started = (self.running == 0).then_some((whyred_scan::hash(class.as_bytes()), cx.line));
            self.running = self.running.saturating_add(1);
        })
    }

    /// `4, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 1.5 s -- in app.SumTest`
    fn class(&mut self, counts: &str, cx: &mut Context) -> Option<()> {
        cx.listen(false);
        let timed = counts.split_once("Time elapsed: ");
        self.running = if timed.is_some() { self.running.saturating_sub(1) } else { 0 };
        let (started, (_, time)) = (self.started.take(), timed?);
        let class = time.rsplit_once("- in ")?.1;
        let has_passed =
            [", Failures: ", ", Errors: "].iter().all(|label| integer_after(counts, label).unwrap_or(0) == 0);
        let first = started.filter(|(name, _)| *name == whyred_scan::hash(class.as_bytes()));
        let lines = first.and_then(|(_, first)| cx.since(first));
        cx.test(
            &RUNNER,
            Mention { lines, ..Mention::suite(class, TestOutcome::of_success(has_passed)) }.took(duration(time)),
        )
    }
}

fn failure(_: &mut Reader, line: &str, cx: &mut Context) -> Option<()> {
    let (name, time) = without_level(line).split_once(" Time elapsed: ")?;
    let id = id(name.trim_end_matches([' ', '-']))?;
    cx.test(&RUNNER, Mention::new(&id, TestOutcome::Failed).took(duration(time)))
}

fn without_level(text: &str) -> &str {
    text.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map_or(text, |(_, rest)| rest)
}

/// `app.SumTest#adds`, from `app.SumTest.adds(int)[1]` or `adds(app.SumTest)`.
fn id(name: &str) -> Option<String> {
    let (path, rest) = name.split_at(name.find(['(', '[', '{']).unwrap_or(name.len()));
    match path.rsplit_once('.') {
        Some((_, class)) if class.starts_with(char::is_uppercase) && rest.is_empty() => Some(path.into()),
        Some((class, method)) => Some(format!("{class}#{method}{}", rest.find('[').map_or("", |case| &rest[case..]))),
        None => {
            let (method, class) = name.strip_suffix(')')?.rsplit_once('(')?;
            Some(format!("{class}#{method}"))
        }
    }
}
