//! The contents of the Problems and Outline panels.

use std::cmp::Reverse;

use crate::view::{self, RowKey, TaskKey};
use crate::workspace::LogId;
use serde::{Deserialize, Serialize};
use whyred_parser::Verdict;
use whyred_parser::diagnose::{Cause, Problem, Severity};
use whyred_parser::log::{Analysis, Past};
use whyred_parser::outline::{Outline, SectionId, SectionKind};
use whyred_parser::report::markdown;
use whyred_parser::units::{LineNo, LineRange, Micros};

use super::{Handler, Query, handler, prepare_mask};
use crate::engine::Engine;

pub const HANDLERS: &[Handler] = &[handler::<ReadProblems>(), handler::<ReadSections>(), handler::<ReadMarkdown>()];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlacedCause {
    pub cause: Cause,
    pub step: Option<Step>,
    pub task: Option<TaskKey>,
    pub is_in_baseline: bool,
    pub past: Option<Past>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub key: RowKey,
    pub title: String,
}

impl PlacedCause {
    pub fn new(cause: &Cause, analysis: &Analysis, past: Option<&Past>) -> Self {
        let problem = analysis.diagnosis.problems.get(cause.problem as usize);
        let is_in_baseline = problem.is_some_and(|problem| problem.is_in_baseline);
        let tasks = &analysis.outline.tasks;
        let task = tasks.at(cause.line).filter(|_| tasks.all.len() > 1).map(|id| TaskKey::of(tasks, id));
        Self {
            cause: cause.clone(),
            step: step_at(&analysis.outline, cause.line),
            task,
            is_in_baseline,
            past: past.cloned(),
        }
    }
}

/// The innermost step that holds a line, or else its outermost section.
fn step_at(outline: &Outline, line: LineNo) -> Option<Step> {
    let step = outline.enclosing(line).find(|&id| outline.section(id).kind == SectionKind::Step);
    let id = step.or_else(|| outline.enclosing(line).last())?;
    Some(Step { key: view::header_key(outline, id), title: outline.section(id).title.clone() })
}

/// The problems that are no cause, with at most `limit` in each list.
#[derive(Serialize, Deserialize)]
pub struct ReadProblems {
    pub log: LogId,
    pub limit: usize,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems {
    pub errors: ProblemList,
    pub harmless: ProblemList,
    pub warnings: ProblemList,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemList {
    pub listed: Vec<PlacedProblem>,
    pub groups: usize,
    pub occurrences: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlacedProblem {
    pub index: u32,
    pub problem: Problem,
    pub step: Option<Step>,
}

impl Query for ReadProblems {
    type Answer = Problems;

    fn answer(self, engine: &mut Engine) -> Result<Problems, String> {
        let Some(Analysis { diagnosis, outline, .. }) = engine.log(self.log)?.analysis() else {
            return Ok(Problems::default());
        };
        let list = |severity: Severity, is_harmless: bool| {
            let is_wanted = |&(index, problem): &(u32, &Problem)| {
                let did_no_harm = problem.is_harmless || diagnosis.verdict == Verdict::Passed;
                problem.severity == severity
                    && (severity == Severity::Warning || did_no_harm == is_harmless)
                    && diagnosis.causes.iter().all(|cause| cause.problem != index)
            };
            let mut found: Vec<(u32, &Problem)> = (0..).zip(&diagnosis.problems).filter(is_wanted).collect();
            if severity == Severity::Warning {
                found.sort_by_key(|(index, problem)| (Reverse(problem.count), *index));
            }
            let placed = |&(index, problem): &(u32, &Problem)| PlacedProblem {
                index,
                problem: problem.clone(),
                step: step_at(outline, problem.line),
            };
            ProblemList {
                listed: found.iter().take(self.limit).map(placed).collect(),
                groups: found.len(),
                occurrences: found.iter().map(|(_, problem)| problem.count).sum(),
            }
        };
        Ok(Problems {
            errors: list(Severity::Error, false),
            harmless: list(Severity::Error, true),
            warnings: list(Severity::Warning, false),
        })
    }
}

/// The first `limit` children of a section, or of the log. Answers with them and how many there are.
#[derive(Serialize, Deserialize)]
pub struct ReadSections {
    pub log: LogId,
    pub parent: Option<SectionId>,
    pub limit: usize,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Branch {
    pub id: SectionId,
    pub key: RowKey,
    pub title: String,
    pub lines: LineRange,
    pub status: Verdict,
    pub duration: Option<Micros>,
    pub has_children: bool,
}

impl Query for ReadSections {
    type Answer = (Vec<Branch>, usize);

    fn answer(self, engine: &mut Engine) -> Result<Self::Answer, String> {
        let Some(Analysis { outline, .. }) = engine.log(self.log)?.analysis() else { return Ok((Vec::new(), 0)) };
        let ids = (0..outline.sections.len() as u32).map(SectionId);
        let children = ids.filter(|&id| outline.section(id).parent == self.parent);
        let branch = |id: SectionId| {
            let section = outline.section(id);
            Branch {
                id,
                key: view::header_key(outline, id),
                title: section.title.clone(),
                lines: section.lines,
                status: section.status,
                duration: section.duration,
                has_children: outline.sections.get(id.0 as usize + 1).is_some_and(|next| next.parent == Some(id)),
            }
        };
        Ok((children.clone().take(self.limit).map(branch).collect(), children.count()))
    }
}

/// The verdict and one cause, for pasting into an issue or a chat.
#[derive(Serialize, Deserialize)]
pub struct ReadMarkdown {
    pub log: LogId,
    pub cause: usize,
    pub link: Option<String>,
}

impl Query for ReadMarkdown {
    type Answer = String;

    fn prepare(&self, engine: &Engine) -> bool {
        prepare_mask(engine, self.log)
    }

    fn answer(self, engine: &mut Engine) -> Result<String, String> {
        let log = engine.log(self.log)?;
        Ok(markdown::of(log, markdown::Options { cause: self.cause, link: self.link.as_deref() }))
    }
}
