//! Outcomes that the first pass could not see, and that the end of the log suggests.

use std::io;
use std::ops::ControlFlow;

use super::conclusion::{self, Conclusion};
use super::excerpt::Reader;
use super::{silent, verdict};
use crate::envelope::{self, SAMPLE_BYTES};
use crate::evidence::Evidence;
use crate::outline::{Builder, Outcome, Outline};
use crate::text::{Cursor, Place, Text};
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

/// A service's last words are within this many lines of the end.
const CLOSING_LINES: u64 = 100;
/// A prompt may come before a tool's first line.
const OPENING_LINES: u64 = 8;
/// The formats that say nothing of what ran.
const BARE_FORMATS: [&str; 2] = ["plain", "timestamped"];

/// Runs once the first pass has ended, before the diagnosis.
pub fn infer_outcome(text: &Text, outline: &mut Outline, evidence: &Evidence) -> io::Result<()> {
    silent::fail_dead_action(text, outline, evidence)?;
    if outline.outcome.is_none() && text.bytes.size() > SAMPLE_BYTES as u64 {
        outline.outcome = ending_of_another_format(text)?;
    }
    if outline.outcome.is_none() && BARE_FORMATS.contains(&text.format.name) && text.bytes.is_complete() {
        outline.outcome = pass_of_one_tool(&Reader { text, outline, evidence, trusts_passes: true })?;
    }
    Ok(())
}

/// A sentence for the reader, if the verdict is one that the log only suggests.
pub fn notice(outline: &Outline) -> Option<String> {
    let outcome = outline.outcome.filter(|outcome| outcome.is_inferred)?;
    let line = outcome.line.0;
    Some(match outcome.verdict {
        Verdict::Passed => {
            format!("The verdict is inferred from the tool's last word, on line {line}. The log has no exit code.")
        }
        _ => format!(
            "The verdict is inferred. The error on line {line} has no exit code, so it may or may not have failed the job."
        ),
    })
}

/// A format is detected from the start of a log, but some services speak only at its end.
fn ending_of_another_format(text: &Text) -> io::Result<Option<Outcome>> {
    const LINE_BYTES: usize = 1 << 10;
    let last = text.lines().last;
    let lines = LineRange::new(last - CLOSING_LINES, last).intersection(text.lines());
    let mut end = Vec::new();
    text.skim(lines, &mut |line| {
        if !line.place.is_mid_line {
            end.extend(line.raw.iter().take(LINE_BYTES).chain(b"\n"));
        }
        ControlFlow::Continue(())
    })?;
    let format = envelope::detect(&end);
    if format.name == text.format.name {
        return Ok(None);
    }
    let ((syntax, mut recognizer), mut outline) = (format.halves(&end), Builder::default());
    let start = Place { line: lines.first, ..Place::default() };
    Cursor::new(end.into(), syntax, start).read(u64::MAX, |line| {
        outline.advance(line);
        recognizer.line(line, &mut outline);
        ControlFlow::Continue(())
    })?;
    recognizer.finish(&mut outline);
    // What passes on so little may be only the last part of the run.
    Ok(outline.outcome().filter(|outcome| outcome.verdict == Verdict::Failed))
}

/// A log that is one tool's run, from its first line to its success.
fn pass_of_one_tool(reader: &Reader) -> io::Result<Option<Outcome>> {
    let last = conclusion::last(reader, verdict::last_lines(reader))?;
    let Some(Conclusion::Success { line, ends: Some(tool) }) = last else { return Ok(None) };
    let start = LineRange::new(LineNo::FIRST, LineNo(OPENING_LINES));
    let has_passed = tool.opens(reader.text, start)? && verdict::of(reader)? != Verdict::Failed;
    Ok(has_passed.then(|| Outcome { exit_code: None, ..Outcome::of_exit(0, line) }.inferred()))
}
