//! A comparison in words, to follow the report in a terminal or in Markdown.

use super::{Comparison, SectionMatch, Span};
use crate::largest::keep_largest;
use crate::units::LineRange;
use crate::words::{clip, count, duration, number};

const MOST_ITEMS: usize = 5;
const MOST_VERSIONS: usize = 15;
const LONGEST_NAME: usize = 100;

/// Makes text from a log safe to show.
type Quote<'a> = &'a dyn Fn(&str) -> String;

pub fn text(comparison: &Comparison) -> String {
    let mut out = format!("\n{}\n", summary_with(comparison, &plain));
    for (heading, items) in lists(comparison, &plain) {
        out += &format!("  {heading}\n");
        items.iter().for_each(|item| out += &format!("    {item}\n"));
    }
    out
}

/// `code` masks a text, and puts it where Markdown means nothing.
pub fn markdown(comparison: &Comparison, code: Quote) -> String {
    let mut out = format!("\n{}\n", summary_with(comparison, code));
    for (heading, items) in lists(comparison, code) {
        out += &format!("\n**{heading}**\n\n");
        items.iter().for_each(|item| out += &format!("- {item}\n"));
    }
    out
}

/// One or two sentences.
pub fn summary(comparison: &Comparison) -> String {
    summary_with(comparison, &plain)
}

fn summary_with(comparison: &Comparison, quote: Quote) -> String {
    let baseline = quote(&comparison.baseline);
    let warning =
        if comparison.has_baseline_failed { " That run failed, so an old line may be the cause." } else { "" };
    match comparison.new_line_count() {
        _ if comparison.has_little_in_common() => {
            format!("This log and {baseline} have little in common. Choose a passing run of the same job.")
        }
        0 => format!("Compared with {baseline}: no new lines.{warning}"),
        lines => format!("Compared with {baseline}: {}.{warning}", count(lines, "new line")),
    }
}

/// Those that are not empty, each under its heading.
fn lists(comparison: &Comparison, quote: Quote) -> Vec<(&'static str, Vec<String>)> {
    if comparison.has_little_in_common() {
        return Vec::new();
    }
    let title = |span: &Span| quote(&clip(&span.title, LONGEST_NAME));
    let timing = |pair: &SectionMatch| {
        let [before, now] = [&pair.baseline, &pair.log].map(|span| span.duration.unwrap_or(0));
        let (sign, change) =
            (if now > before { '+' } else { '-' }, duration(now.saturating_sub(before).saturating_abs()));
        format!("{sign}{change} {} ({} → {})", title(&pair.log), duration(before), duration(now))
    };
    let timings = |is_slower: bool| {
        let notable = comparison.sections.matched.iter().filter(|pair| pair.is_notable());
        first(notable.filter(|pair| (pair.change() > Some(0)) == is_slower), MOST_ITEMS, timing)
    };
    let test = |test: &super::SlowerTest| {
        let [change, before, now] =
            [test.duration - test.baseline_duration, test.baseline_duration, test.duration].map(duration);
        format!("+{change} {} ({before} → {now})", quote(&clip(&test.id, LONGEST_NAME)))
    };
    let lists = [
        ("Longest runs of new lines", longest_runs(&comparison.new_lines)),
        ("Changed versions", first(comparison.versions.iter(), MOST_VERSIONS, |change| change.in_words(quote))),
        ("Added sections", first(comparison.sections.added.iter(), MOST_ITEMS, title)),
        ("Missing sections", first(comparison.sections.missing.iter(), MOST_ITEMS, title)),
        ("Slower", timings(true)),
        ("Slower tests", first(comparison.slower_tests.iter(), MOST_ITEMS, test)),
        ("Faster", timings(false)),
    ];
    lists.into_iter().filter(|(_, items)| !items.is_empty()).collect()
}

fn longest_runs(runs: &[LineRange]) -> Vec<String> {
    let mut longest: Vec<LineRange> = Vec::new();
    for run in runs {
        keep_largest(&mut longest, MOST_ITEMS, *run, |run| run.len());
    }
    longest.sort();
    let words = |run: &LineRange| match run.len() {
        1 => format!("line {}", run.first.0),
        _ => format!("lines {} to {}", run.first.0, run.last.0),
    };
    longest.iter().map(words).collect()
}

fn first<T>(mut items: impl Iterator<Item = T>, most: usize, words: impl Fn(T) -> String) -> Vec<String> {
    let mut shown: Vec<String> = items.by_ref().take(most).map(words).collect();
    shown.extend(Some(items.count()).filter(|&left| left > 0).map(|left| format!("and {} more", number(left as u64))));
    shown
}

fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}
