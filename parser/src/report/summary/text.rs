//! A summary for a terminal.

use super::answer::{self, Style};
use super::{LINE_BYTES, Summary};
use crate::report::text::Page;
use crate::triage::Job;
use crate::words::clip;

struct Plain;

impl Style for Plain {
    fn quote(&self, text: &str) -> String {
        clip(text, 2 * LINE_BYTES)
    }

    fn job(&self, job: &Job) -> String {
        clip(&job.name, LINE_BYTES)
    }
}

pub fn of(summary: &Summary) -> String {
    let (answer, mut page) = (answer::of(summary, &Plain), Page::default());
    page.line(0, &format!("{}.", answer.headline));
    for (place, reason) in (1..).zip(&answer.reasons) {
        page.heading(&format!("{place}. {}", reason.title));
        reason.facts.iter().for_each(|fact| page.line(2, fact));
        let width = reason.excerpt.last().map_or(0, |(line, _)| line.0.to_string().len());
        for (line, text) in reason.excerpt {
            let mark = if Some(*line) == reason.line { '>' } else { ' ' };
            page.line(2, &format!("{mark} {:>width$} | {text}", line.0));
        }
    }
    if let Some((first, others)) = answer.rest.split_first() {
        page.heading(first);
        others.iter().for_each(|line| page.line(0, line));
    }
    page.text
}
