//! What leaves the page: an excerpt, whole logs for "Save as HTML", and the report for an embedding page.

use crate::export::page::Packed;
use crate::export::{self, Export, Secrets};
use crate::workspace::{InputId, LogId, Progress};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use whyred_parser::report;
use whyred_parser::report::quote::quote;
use whyred_parser::secrets::Mask;
use whyred_parser::units::{LineNo, LineRange};
use whyred_parser::words::clip;

use super::overview::{self, Summary};
use super::{Handler, Query, handler, prepare_mask, unreadable};
use crate::engine::Engine;
use crate::excerpt::{CONTEXT_LINES, Cause, Excerpt, MOST_LINES};

pub const HANDLERS: &[Handler] = &[
    handler::<MakeExcerpt>(),
    handler::<FindSecretTerms>(),
    handler::<StartExport>(),
    handler::<ContinueExport>(),
    handler::<ReadReport>(),
];

const LINE_BYTES: usize = 2000;
const TITLE_BYTES: usize = 500;

/// Of the selection, or else the cause, or else the end of the run.
#[derive(Serialize, Deserialize)]
pub struct MakeExcerpt {
    pub log: LogId,
    pub selected: Option<LineRange>,
    pub is_masked: bool,
    /// How many characters it may take.
    pub room: usize,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MadeExcerpt {
    pub packed: String,
    /// How many of its lines hold a likely secret, whether masked or not.
    pub secret_lines: u64,
    /// Whether a part of the selection or of the cause's diagnostic did not fit.
    pub is_shortened: bool,
}

impl Query for MakeExcerpt {
    type Answer = MadeExcerpt;

    fn prepare(&self, engine: &Engine) -> bool {
        prepare_mask(engine, self.log)
    }

    fn answer(self, engine: &mut Engine) -> Result<MadeExcerpt, String> {
        let log = engine.log(self.log)?;
        let analysis = log.analysis().ok_or("The log is still being read.")?;
        let (diagnosis, all) = (&analysis.diagnosis, log.text.lines());
        let selected = self.selected.map(|lines| lines.intersection(all)).filter(|lines| !lines.is_empty());
        let cause = diagnosis.causes.first();
        let end = analysis.outline.outcome.map_or(all.last, |outcome| outcome.line);
        let (focus, anchor) = (selected.map(|lines| (lines, lines.first)))
            .or(cause.map(|cause| (cause.block, cause.line)))
            .unwrap_or((LineRange::single(end), end));
        let wanted = LineRange::new(focus.first - CONTEXT_LINES, focus.last + CONTEXT_LINES)
            .intersection(LineRange::new((anchor - MOST_LINES).max(LineNo::FIRST), anchor + MOST_LINES));
        let quoted = quote(&log.text, wanted, LINE_BYTES).map_err(unreadable)?;
        let title = |text: &str| clip(&if self.is_masked { log.mask().text(text) } else { text.into() }, TITLE_BYTES);
        let summary = Some(overview::summary(log, analysis, None)).filter(Summary::leads_with_time);
        let whole = Excerpt {
            name: title(&log.name),
            verdict: diagnosis.verdict,
            ending: diagnosis.ending.map(|ending| ending.name().into()),
            cause: cause.map(|cause| Cause { line: cause.line.0, text: title(&cause.text), why: title(&cause.why) }),
            timing: summary.map(|summary| title(&summary.headline).replace('`', "")),
            total_lines: all.len(),
            selected: selected.map(|lines| (lines.first.0, lines.last.0)),
            first_line: wanted.first.0,
            lines: quoted.iter().map(|line| if self.is_masked { &line.masked } else { &line.plain }.clone()).collect(),
        };
        let (kept, packed) =
            whole.fitted(focus, anchor, self.room).ok_or("The viewer's address leaves no room for an excerpt.")?;
        let shown = quoted.iter().skip((kept.first_line - whole.first_line) as usize).take(kept.lines.len());
        let is_cause_secret =
            cause.is_some_and(|cause| !kept.range().contains(cause.line) && log.mask().text(&cause.text) != cause.text);
        Ok(MadeExcerpt {
            packed,
            secret_lines: shown.filter(|line| line.plain != line.masked).count() as u64 + u64::from(is_cause_secret),
            is_shortened: kept.range().intersection(focus).len() < focus.len(),
        })
    }
}

/// Those of the terms that would give away a secret of the open logs.
#[derive(Serialize, Deserialize)]
pub struct FindSecretTerms(pub Vec<String>);

impl Query for FindSecretTerms {
    type Answer = Vec<String>;

    fn prepare(&self, engine: &Engine) -> bool {
        self.0.is_empty() || engine.workspace.logs().all(|(id, _)| prepare_mask(engine, id))
    }

    fn answer(mut self, engine: &mut Engine) -> Result<Vec<String>, String> {
        let logs = || engine.workspace.entries().iter().filter_map(|entry| entry.log());
        self.0.retain(|term| logs().map(|log| log.mask()).collect::<Mask>().is_given_away_by(term));
        Ok(self.0)
    }
}

/// Drops any export that is under way.
#[derive(Serialize, Deserialize)]
pub struct StartExport {
    pub is_masked: bool,
    pub shown: LogId,
    /// As in a link.
    pub baseline_member: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub inputs: Vec<Packed>,
    pub baseline: Option<Packed>,
    /// Its name among `inputs`, whose paths are shortened.
    pub baseline_member: Option<String>,
    /// Which of `inputs` has the shown log, from 1. Inputs that hold no log are left out, so its number may change.
    pub shown_input: u32,
}

impl Query for StartExport {
    type Answer = Contents;

    fn answer(self, engine: &mut Engine) -> Result<Contents, String> {
        let (workspace, mut export) = (&engine.workspace, Export::new(self.is_masked));
        let all = (0..workspace.next_input().0).map(InputId);
        let (mut inputs, mut shown_input) = (Vec::new(), 1);
        for input in all.filter(|&input| !workspace.is_aside(input)) {
            inputs.extend(export.add(workspace, input));
            if workspace.input_of(self.shown) == Some(input) {
                shown_input = inputs.len() as u32;
            }
        }
        let aside = engine.baseline.input(workspace).filter(|&input| workspace.is_aside(input));
        let mut baseline = aside.and_then(|input| export.add(workspace, input));
        let dropped = export::shorten(&mut inputs);
        let is_path = |name: &str| workspace.logs().any(|(_, log)| log.path == name);
        let baseline_member =
            self.baseline_member.map(|name| if is_path(&name) { name.replacen(&dropped, "", 1) } else { name });
        export::shorten(baseline.as_mut_slice());
        export.put_forward(engine.log(self.shown)?);
        engine.export = export;
        Ok(Contents { inputs, baseline, baseline_member, shown_input })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ContinueExport {
    /// Without it, the logs are only searched for secrets.
    pub wants_bytes: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Exported {
    Part {
        file: usize,
        bytes: Bulk,
        progress: Progress,
    },
    /// With the verdict and the cause, in a line.
    End(Secrets, String),
}

impl Query for ContinueExport {
    type Answer = Exported;

    fn answer(self, engine: &mut Engine) -> Result<Exported, String> {
        Ok(match engine.export.next_part().map_err(unreadable)? {
            Some((file, bytes)) => {
                let bytes = Bulk(if self.wants_bytes { bytes } else { Vec::new() });
                Exported::Part { file, bytes, progress: engine.export.progress }
            }
            None => {
                let answer = engine.export.answer().map_err(unreadable)?;
                Exported::End(std::mem::take(&mut engine.export).secrets, answer)
            }
        })
    }
}

/// Bytes that are encoded in one copy, where a `Vec` would go one by one.
pub struct Bulk(pub Vec<u8>);

impl Serialize for Bulk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bulk {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.into()))
    }
}

/// Answers with the JSON report.
#[derive(Serialize, Deserialize)]
pub struct ReadReport(pub LogId);

impl Query for ReadReport {
    type Answer = String;

    fn answer(self, engine: &mut Engine) -> Result<String, String> {
        serde_json::to_string(&report::of(engine.log(self.0)?)).map_err(|error| error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{job, read};

    #[test]
    fn an_excerpt_of_a_run_that_passed_says_where_the_time_went() {
        let mut engine = Engine::default();
        engine.workspace = read(job(&[("make all", 90, "done")]));
        let made = MakeExcerpt { log: LogId(0), selected: None, is_masked: false, room: 7000 }.answer(&mut engine);
        let timing = Excerpt::unpack(&made.unwrap().packed).unwrap().timing.unwrap();
        assert_eq!(timing, "Passed in 1m 30s. 1m 30s of it was one silence, in Run make all");
    }
}
