//! A summary for a job's page or a pull request. As in a log's report, all text that is not ours stands in code.

use super::answer::{self, Style};
use super::{LINE_BYTES, Summary};
use crate::report::markdown::{address, code, fenced};
use crate::secrets::Mask;
use crate::triage::Job;
use crate::words::clip;

/// A comment holds 65,536 characters, and the rest is for what is put around the summary.
const MOST_BYTES: usize = 60_000;

struct Code(Mask);

impl Style for Code {
    fn quote(&self, text: &str) -> String {
        code(&self.0.text(text))
    }

    fn job(&self, job: &Job) -> String {
        let name = code(&clip(&self.0.text(&job.name), LINE_BYTES));
        let url = job.url.as_deref().and_then(|url| address(&self.0.text(url)));
        url.map_or_else(|| name.clone(), |url| format!("[{name}]({url})"))
    }
}

pub fn of(summary: &Summary) -> String {
    let style = Code(summary.masks.iter().flatten().cloned().collect());
    let answer = answer::of(summary, &style);
    let list = |items: &[String]| items.iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n");
    let mut paragraphs = vec![format!("### {}", answer.headline)];
    for (place, reason) in (1..).zip(&answer.reasons) {
        paragraphs.extend([format!("**{place}. {}**", reason.title), list(&reason.facts)]);
        let lines: Vec<String> = reason.excerpt.iter().map(|(_, line)| style.0.text(line).into_owned()).collect();
        paragraphs.extend((!lines.is_empty()).then(|| fenced(&lines)));
    }
    if !answer.rest.is_empty() {
        // Two lists in a row would run into one.
        paragraphs.extend((!answer.reasons.is_empty()).then(|| "**Other jobs**".into()));
        paragraphs.push(list(&answer.rest));
    }
    let mut out = String::new();
    for paragraph in paragraphs {
        if out.len() + paragraph.len() > MOST_BYTES {
            return out + "The rest is left out, to fit in a comment.\n";
        }
        out += &(paragraph + "\n\n");
    }
    out.pop();
    out
}
