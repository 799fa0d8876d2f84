//! pytest's sessions and tests, also under xdist and with reruns.

use super::Context;
use super::cue::Cue::{self, Digit, Ends, Starts};
use super::cue::{Read, Tool};
use super::runs::SESSION;
use crate::envelope::scan::duration;
use crate::outline::test_cases::{Mention, Runner, TestOutcome, rerun};
use crate::units::{LineNo, LineRange};
use crate::verdict::Verdict;

const MOST_REMEMBERED: usize = 1000;

pub static RUNNER: Runner = Runner { has_unique_ids: true, rerun: |id| Some(rerun::command(&["pytest", id])) };
/// For a test that is known only from a stack, which does not name its class.
static FROM_STACK: Runner = Runner {
    has_unique_ids: false,
    rerun: |id| id.split_once("::").map(|(file, name)| rerun::command(&["pytest", file, "-k", name])),
};

#[derive(Clone, Default)]
pub struct Reader {
    session: Session,
    /// What failed in the last session, for a next one that runs only those.
    failed_before: Vec<String>,
    is_rerun: bool,
}

#[derive(Clone, Default)]
struct Session {
    /// From its first line to the last that shows progress. Once the reports start, no test is running.
    progress: Option<LineRange>,
    is_reporting: bool,
    root: String,
    /// The test that has started and has no result yet.
    running: String,
    running_since: LineNo,
    /// The file whose dots are being printed.
    file: String,
    has_crashed: bool,
    in_stack: Option<(String, LineNo)>,
    failed: Vec<String>,
    has_named_reruns: bool,
    dots_after_reruns: u64,
}

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] = &[
        (Starts("=="), |pytest, rest, cx| pytest.banner(rest.trim_matches(['=', ' ']), cx)),
        (Starts("[gw"), |pytest, rest, cx| {
            let news = rest.rsplit_once("%] ").or_else(|| rest.split_once("] "))?.1;
            pytest.session.note_progress(cx);
            pytest.listed(news, false, cx)
        }),
        (Starts("rootdir: "), |pytest, root, _| root.split(", ").next().map(|root| pytest.session.root = root.into())),
        (Starts("run-last-failure: rerun"), |pytest, _, _| {
            pytest.is_rerun = true;
            Some(())
        }),
        (Starts("FAILED "), Self::summary),
        (Starts("ERROR "), Self::summary),
        (Starts("PASSED "), Self::summary),
        (Starts("RERUN "), Self::summary),
        (Ends("%]"), |pytest, _, cx| pytest.other_line(cx)),
        (Digit, |pytest, text, cx| slow_test(text, cx).or_else(|| pytest.totals(text, cx))),
    ];

    fn other_line(&mut self, cx: &mut Context) -> Option<()> {
        let (text, session) = (cx.text, &mut self.session);
        if text.starts_with(['+', '$']) {
            self.is_rerun |= text.split(' ').any(|word| ["--lf", "--last-failed"].contains(&word));
        }
        if session.is_reporting {
            return None;
        }
        if text.ends_with("+++") && text.contains("+ Timeout +") || text.contains("Fatal Python error: ") {
            session.has_crashed = true;
        } else if session.has_crashed && text.starts_with("File \"") {
            return session.frame(text, cx);
        }
        let shows_progress = text.ends_with("%]");
        if shows_progress {
            session.note_progress(cx);
        }
        let (id, news) = split_id(text).unwrap_or(("", text));
        if !id.is_empty() {
            id.clone_into(&mut session.running);
            session.running_since = cx.line;
        } else if shows_progress && let done @ Some(()) = session.dots(text, cx) {
            return done;
        }
        // Under `-s`, what the test prints comes between its name and its result.
        let inherited = news.strip_prefix("<- ").and_then(|rest| rest.split_once(' ')).map(|(_, news)| news);
        let mut words = inherited.unwrap_or(news).split(' ').filter(|word| !word.is_empty());
        let word = words.next().filter(|word| outcome(word).is_some() && !session.running.is_empty())?;
        let next = words.next().unwrap_or("[");
        if id.is_empty() && !next.starts_with(['[', '(']) {
            return None;
        }
        let (running, lines) = (std::mem::take(&mut session.running), cx.since(session.running_since));
        session
            .record(Mention { lines, ..mention(&running, word)? }.took(next.strip_prefix('[').and_then(duration)), cx)
    }

    fn finish(&mut self, cx: &mut Context) {
        let Session { running, running_since, has_crashed, in_stack, .. } = std::mem::take(&mut self.session);
        let named = (!running.is_empty()).then_some((&RUNNER, (running, running_since)));
        if let Some((runner, (id, first))) = named.or(in_stack.map(|test| (&FROM_STACK, test))) {
            cx.test(runner, Mention { is_unfinished: !has_crashed, ..Mention::unfinished(&id, cx.since(first)) });
        }
    }
}

impl Reader {
    fn banner(&mut self, banner: &str, cx: &mut Context) -> Option<()> {
        if banner == "test session starts" {
            self.finish(cx);
            self.session.progress = Some(LineRange::new(cx.line, cx.line - 1));
            cx.listen(true);
            return cx.sessions()?.start(SESSION, "pytest", false).map(drop);
        }
        self.session.is_reporting |= ["FAILURES", "ERRORS", "short test summary info"].contains(&banner);
        self.totals(banner, cx)
    }

    /// `1 failed, 9 passed in 0.52s`
    fn totals(&mut self, text: &str, cx: &mut Context) -> Option<()> {
        // Every line that starts with a digit comes here, and this is far quicker than the search from the end.
        whyred_scan::find(text.as_bytes(), b" in ")?;
        let (counts, time) = text.rsplit_once(" in ").filter(|(_, time)| duration(time).is_some())?;
        let count = |words: &[&str]| {
            let mut parts = counts.split(", ").filter_map(|part| part.split_once(' '));
            parts.find(|(_, word)| words.contains(word)).and_then(|(count, _)| count.parse::<u64>().ok())
        };
        let (passed, failed) = (count(&["passed"]), count(&["failed", "error", "errors"]));
        passed
            .or(failed)
            .or(count(&["skipped", "deselected", "xfailed", "warning", "warnings"]))
            .or((counts == "no tests ran").then_some(0))?;
        let session = std::mem::take(&mut self.session);
        let is_rerun = std::mem::take(&mut self.is_rerun) || count(&["deselected"]).is_some();
        let failed_before = std::mem::replace(&mut self.failed_before, session.failed);
        if failed.is_none() {
            session.progress.into_iter().for_each(|lines| cx.clear(lines));
            if is_rerun && passed == Some(failed_before.len() as u64) {
                failed_before.iter().for_each(|id| _ = cx.test(&RUNNER, Mention::summary(id, TestOutcome::Flaky)));
            }
            if !session.has_named_reruns && count(&["rerun", "reruns"]).is_some() {
                cx.count_unnamed_flaky(session.dots_after_reruns.max(1));
            }
        }
        cx.listen(failed.is_some());
        // A session whose tests all passed can still fail, as when coverage is too low.
        cx.sessions()?.end_after(SESSION, time, if failed.is_some() { Verdict::Failed } else { Verdict::Unknown })
    }

    fn summary(&mut self, _: &str, cx: &mut Context) -> Option<()> {
        self.listed(cx.text, true, cx).or_else(|| self.other_line(cx))
    }

    /// `FAILED tests/test_a.py::test_b - assert 1 == 2`
    fn listed(&mut self, text: &str, is_summary: bool, cx: &mut Context) -> Option<()> {
        let (word, rest) = text.split_once(' ')?;
        let timed = rest.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        let (id, _) = split_id(timed.map_or(rest, |(_, rest)| rest))?;
        if self.session.running == id {
            self.session.running.clear();
        }
        self.session.record(Mention { is_summary, ..mention(id, word)? }, cx)
    }
}

impl Session {
    fn record(&mut self, mention: Mention, cx: &mut Context) -> Option<()> {
        self.has_named_reruns |= mention.is_retried;
        let has_failed = mention.outcome == TestOutcome::Failed && !mention.is_retried;
        if has_failed && self.failed.len() < MOST_REMEMBERED && self.failed.iter().all(|id| id != mention.id) {
            self.failed.push(mention.id.into());
        }
        cx.test(&RUNNER, mention)
    }

    fn note_progress(&mut self, cx: &Context) {
        self.progress.iter_mut().for_each(|lines| lines.last = cx.line);
    }

    /// `tests/test_a.py ..F.   [ 50%]`, or a further line of such dots.
    fn dots(&mut self, text: &str, cx: &mut Context) -> Option<()> {
        let (first, rest) = text.split_once(' ')?;
        let is_named = first.ends_with(".py");
        let dots = if is_named { rest.split(' ').next()? } else { first };
        if !dots.bytes().all(|byte| b".sxXRFE".contains(&byte)) {
            return None;
        }
        if is_named {
            first.clone_into(&mut self.file);
        }
        self.dots_after_reruns += dots.matches("R.").count() as u64;
        let has_passed = !dots.contains(['F', 'E']);
        if is_named || !has_passed {
            cx.test(&RUNNER, Mention::suite(&self.file, TestOutcome::of_success(has_passed)));
        }
        Some(())
    }

    /// `File "/w/tests/test_a.py", line 4, in test_b`
    fn frame(&mut self, text: &str, cx: &Context) -> Option<()> {
        let (path, place) = text.strip_prefix("File \"")?.split_once('"')?;
        let name = place.rsplit_once(" in ").filter(|(_, name)| name.starts_with("test"))?.1;
        let path = path
            .strip_prefix(&self.root)
            .filter(|_| !self.root.is_empty())
            .map_or(path, |it| it.trim_start_matches(['/', '\\']));
        let first = self.progress.map_or(cx.line, |lines| lines.last + 1);
        self.in_stack.get_or_insert((format!("{path}::{name}"), first));
        Some(())
    }
}

/// The id that `text` starts with, and what follows it. Only its parameters can hold spaces.
fn split_id(text: &str) -> Option<(&str, &str)> {
    let word = &text[..memchr::memchr(b' ', text.as_bytes()).unwrap_or(text.len())];
    let file = &word[..memchr::memchr(b':', word.as_bytes())?];
    let is_id =
        word[file.len()..].starts_with("::") && file.contains('.') && !file.contains(['(', '[', '"', '\'', '=']);
    let end = if word.contains('[') { text.find("] ").map_or(text.len(), |end| end + 1) } else { word.len() };
    is_id.then(|| (&text[..end], text[end..].trim_ascii_start()))
}

fn outcome(word: &str) -> Option<TestOutcome> {
    match word {
        "PASSED" | "XPASS" => Some(TestOutcome::Passed),
        "FAILED" | "ERROR" | "RERUN" => Some(TestOutcome::Failed),
        "SKIPPED" | "XFAIL" | "xfail" => Some(TestOutcome::Skipped),
        _ => None,
    }
}

fn mention<'a>(id: &'a str, word: &str) -> Option<Mention<'a>> {
    Some(Mention { is_retried: word == "RERUN", ..Mention::new(id, outcome(word)?) })
}

/// `1.50s call     tests/test_a.py::test_b`. The list does not say how a test ended, and a failure is named elsewhere.
fn slow_test(text: &str, cx: &mut Context) -> Option<()> {
    let (time, rest) = text.split_once(' ')?;
    cx.test(&RUNNER, Mention::summary(rest.strip_prefix("call ")?, TestOutcome::Passed).took(Some(duration(time)?)))
}
