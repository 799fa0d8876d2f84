//! The report as Markdown, for a job summary, a PR comment or "Copy cause".
//!
//! Text from the log appears only inside code spans and fences that are longer than any run of backticks in
//! it, so it can never become a link, a mention, HTML or a heading. Likely secrets are masked.

use std::fmt::Write;

use crate::diagnose::reason::{BEFORE_TEST, TEST_BYTES};
use crate::diagnose::{Cause, Diagnosis, Tests};
use crate::log::{Log, Past};
use crate::outline::{Ending, Outline, SectionKind};
use crate::report::quote::quote;
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;
use crate::words::{clip, count, duration, is_web_address, number};

// With these limits a report stays well under the 65,536 characters of a GitHub comment.
const BLOCK_LINES: u64 = 40;
const SCRIPT_LINES: u64 = 15;
const LINE_BYTES: usize = 400;
const MOST_TESTS: usize = 20;
const MOST_OTHER_CAUSES: usize = 4;
const MOST_STEPS: usize = 5;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options<'a> {
    /// Which cause to lead with.
    pub cause: usize,
    /// The address of the log in the viewer, without a fragment.
    pub link: Option<&'a str>,
}

/// The whole report: a cause in full, the others in brief, and the slowest steps. Empty until the log has been
/// read through.
pub fn of(log: &Log, options: Options) -> String {
    let Some(mut page) = Page::start(log, options) else { return String::new() };
    page.other_causes();
    page.slowest_steps();
    for notice in log.notices() {
        page.paragraph(&format!("> {}", escaped(&log.mask().text(&notice))));
    }
    page.out
}

/// One cause, with what a colleague needs to act on it.
pub fn cause(log: &Log, options: Options) -> String {
    Page::start(log, options).map(|page| page.out).unwrap_or_default()
}

struct Page<'a> {
    log: &'a Log,
    outline: &'a Outline,
    diagnosis: &'a Diagnosis,
    options: Options<'a>,
    out: String,
}

impl<'a> Page<'a> {
    fn start(log: &'a Log, options: Options<'a>) -> Option<Self> {
        let analysis = log.analysis()?;
        let (outline, diagnosis) = (&analysis.outline, &analysis.diagnosis);
        let mut page = Self { log, outline, diagnosis, options, out: String::new() };
        page.title();
        let cause = diagnosis.causes.get(options.cause).or(diagnosis.causes.first());
        if let Some(cause) = cause {
            page.paragraph(&format!("**{}**{}", page.code(&cause.text), then(log.past_of(cause))));
            page.paragraph(&page.reason(cause));
        }
        page.facts(cause);
        if let Some(cause) = cause {
            page.fence(&page.lines(cause.block, cause.line, BLOCK_LINES));
            page.commands(cause);
        }
        if let Some(tests) = &diagnosis.tests {
            page.tests(tests);
        }
        Some(page)
    }

    fn title(&mut self) {
        let verdict = match (self.diagnosis.verdict, self.diagnosis.ending) {
            (_, Some(Ending::Cancelled)) => "was cancelled",
            (_, Some(Ending::TimedOut)) => "timed out",
            (_, Some(Ending::Killed)) => "was killed",
            (Verdict::Failed, _) => "failed",
            (Verdict::Passed, _) => "passed",
            (_, Some(Ending::CutOff)) => "was cut off",
            _ => "does not say whether it passed",
        };
        let time = self.outline.duration.filter(|&time| time > 0).map(|time| format!(" ({})", duration(time)));
        self.paragraph(&format!("### {} {verdict}{}", self.code(&self.log.name), time.unwrap_or_default()));
    }

    fn facts(&mut self, cause: Option<&Cause>) {
        let origin = &self.outline.origin;
        let quoted = |text: &Option<String>| text.as_deref().map(|text| self.code(text));
        let step = cause.map(|cause| self.outline.path(cause.line)).filter(|path| !path.is_empty());
        let step = step.map(|path| path.iter().take(4).map(|title| self.code(title)).collect::<Vec<_>>().join(" › "));
        let times =
            |cause: &Cause| if cause.count > 1 { format!(", {} times", number(cause.count)) } else { String::new() };
        let facts = [
            ("Step", step),
            ("File", cause.and_then(|cause| quoted(&cause.location))),
            ("Log", cause.map(|cause| self.line_link(cause.line) + &times(cause))),
            ("Repository", quoted(&origin.repository)),
            ("Commit", quoted(&origin.commit)),
            ("Package", quoted(&origin.package)),
            (
                "Run",
                origin.url.as_deref().and_then(|url| address(&self.log.mask().text(url))).map(|url| format!("<{url}>")),
            ),
        ];
        let list: Vec<String> =
            facts.into_iter().filter_map(|(name, value)| Some(format!("- {name}: {}", value?))).collect();
        self.paragraph(&list.join("\n"));
    }

    fn commands(&mut self, cause: &Cause) {
        let sections = &self.outline.sections;
        let step = self.outline.enclosing(cause.line).find(|&id| self.outline.section(id).kind == SectionKind::Step);
        let script = step.and_then(|id| sections.get(id.0 as usize + 1).filter(|next| next.parent == Some(id)));
        let script = script.filter(|script| script.kind == SectionKind::Script && script.lines.last < cause.line);
        let mut lines =
            script.map(|script| self.lines(script.lines, script.lines.first, SCRIPT_LINES)).unwrap_or_default();
        // The environment follows the script, and may hold secrets.
        let is_setting = |line: &String| ["shell:", "env:", "with:"].iter().any(|key| line.starts_with(key));
        lines.truncate(lines.iter().position(is_setting).unwrap_or(lines.len()));
        // The step's title already shows a script of one line.
        if lines.len() > 1 {
            self.paragraph("The step ran:");
            self.fence(&lines);
        }
        if let Some(command) = &cause.reproduce {
            self.paragraph("To reproduce it:");
            self.fence(&[self.log.mask().text(command).into_owned()]);
        }
    }

    fn tests(&mut self, tests: &Tests) {
        let failed = Some(tests.failed_count()).filter(|&failed| failed > 0).or(tests.failed);
        let totals = [
            (failed, "failed"),
            (Some(tests.flaky_count).filter(|&flaky| flaky > 0), "flaky"),
            (tests.passed, "passed"),
        ];
        let totals: Vec<String> =
            totals.iter().filter_map(|(total, word)| Some(format!("{} {word}", number((*total)?)))).collect();
        let shared = tests
            .shared_error
            .as_ref()
            .map(|(error, tests)| format!(" {} end in {}.", number(*tests), self.code(error)));
        self.paragraph(&format!("**Tests:** {}.{}", totals.join(", "), shared.unwrap_or_default()));
        let listed = tests.failures.iter().take(MOST_TESTS);
        let mut list: Vec<String> = listed
            .map(|test| {
                format!(
                    "- {} ({}){}",
                    self.code(&test.id),
                    self.line_link(test.line),
                    then(self.log.past_at(test.line))
                )
            })
            .collect();
        if tests.failures.len() > MOST_TESTS {
            list.push(format!("- and {}", count((tests.failures.len() - MOST_TESTS) as u64, "other")));
        }
        self.paragraph(&list.join("\n"));
    }

    fn other_causes(&mut self) {
        let led = if self.options.cause < self.diagnosis.causes.len() { self.options.cause } else { 0 };
        let others =
            self.diagnosis.causes.iter().enumerate().filter(|(place, _)| *place != led).take(MOST_OTHER_CAUSES);
        let item = |(_, cause): (usize, &Cause)| {
            format!(
                "- {} ({}){}. {}",
                self.code(&cause.text),
                self.line_link(cause.line),
                then(self.log.past_of(cause)),
                self.reason(cause)
            )
        };
        self.list("Other possible causes", others.map(item).collect());
    }

    fn slowest_steps(&mut self) {
        let steps = self.outline.sections.iter().filter(|section| section.kind == SectionKind::Step);
        let mut timed: Vec<_> =
            steps.filter_map(|step| Some((step.duration.filter(|&time| time > 0)?, &step.title))).collect();
        timed.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        let items =
            timed.iter().take(MOST_STEPS).map(|(time, title)| format!("- {}: {}", duration(*time), self.code(title)));
        self.list("Slowest steps", items.collect());
    }

    /// At most `most` lines of a block: its start, and the lines around its headline.
    fn lines(&self, block: LineRange, headline: LineNo, most: u64) -> Vec<String> {
        let is_far = headline > block.first + (most - most / 4);
        let head = LineRange::new(block.first, block.first + (if is_far { most / 4 } else { most } - 1));
        let around = is_far.then(|| LineRange::new(headline - most / 2, headline + (most / 4 - 1)));
        let mut lines = Vec::new();
        let mut next = block.first;
        let omit = |lines: &mut Vec<String>, from: LineNo, to: LineNo| {
            lines.extend((to > from).then(|| format!("… {} left out", count(to.0 - from.0, "line"))));
        };
        for range in [head].into_iter().chain(around).map(|range| range.intersection(block)) {
            omit(&mut lines, next, range.first);
            match quote(&self.log.text, range, LINE_BYTES) {
                Ok(quoted) => {
                    let numbered = (range.first.0..).map(LineNo).zip(quoted);
                    let own = numbered.filter(|(number, _)| self.outline.tasks.share_prefix(*number, headline));
                    lines.extend(own.map(|(_, line)| line.masked));
                }
                Err(error) => lines.push(format!("… could not be read again: {error}")),
            }
            next = range.last + 1;
        }
        omit(&mut lines, next, block.last + 1);
        lines
    }

    fn code(&self, text: &str) -> String {
        code(&self.log.mask().text(text))
    }

    /// The reason may hold a test's name, which is the log's text.
    fn reason(&self, cause: &Cause) -> String {
        let rest = |test: &str| cause.why.strip_prefix(BEFORE_TEST)?.strip_prefix(&clip(test, TEST_BYTES));
        let failures = self.diagnosis.tests.iter().flat_map(|tests| &tests.failures);
        let names = failures.filter(|test| Some(&test.id) == cause.test.as_ref()).map(|test| test.name.as_str());
        match names.chain(cause.test.as_deref()).find_map(|test| Some((test, rest(test)?))) {
            Some((test, rest)) => format!("{BEFORE_TEST}{}{}", self.code(test), escaped(rest)),
            None => escaped(&self.log.mask().text(&cause.why)),
        }
    }

    fn line_link(&self, line: LineNo) -> String {
        let words = format!("line {}", number(line.0));
        self.options.link.and_then(address).map_or(words.clone(), |link| format!("[{words}]({link}#L{})", line.0))
    }

    fn fence(&mut self, lines: &[String]) {
        self.paragraph(&fenced(lines));
    }

    fn list(&mut self, title: &str, items: Vec<String>) {
        if !items.is_empty() {
            self.paragraph(&format!("**{title}**\n\n{}", items.join("\n")));
        }
    }

    fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            self.out += if self.out.is_empty() { "" } else { "\n" };
            _ = writeln!(self.out, "{text}");
        }
    }
}

/// For text that has been masked.
pub fn code(text: &str) -> String {
    let text = clip(text, LINE_BYTES).replace(char::is_control, " ");
    let ticks = "`".repeat(longest_run_of_ticks(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// For lines that have been masked.
pub(super) fn fenced(lines: &[String]) -> String {
    let text = lines.join("\n");
    let ticks = "`".repeat(longest_run_of_ticks(&text).max(2) + 1);
    format!("{ticks}text\n{text}\n{ticks}")
}

fn then(past: Option<&Past>) -> String {
    past.map(|past| format!(" · {}", past.in_words(code))).unwrap_or_default()
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}

/// For sentences that are ours or a rule's, yet may quote a name.
fn escaped(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        plain.extend("\\`*_[]<>#|~&!@$".contains(letter).then_some('\\'));
        plain.push(if letter.is_control() { ' ' } else { letter });
    }
    plain
}

/// A web address with nothing in it that could end a link.
pub fn address(url: &str) -> Option<String> {
    let encoded = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._~:/?#@!$&*+,;=%".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    is_web_address(url).then(|| url.bytes().map(encoded).collect())
}
