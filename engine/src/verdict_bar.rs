//! The words of the verdict bar.

use whyred_parser::Verdict;
use whyred_parser::outline::Ending;

use crate::queries::overview::Summary;

pub fn badge(verdict: Verdict, ending: Option<Ending>) -> &'static str {
    match (verdict, ending) {
        (Verdict::Passed, _) => "✓ Passed",
        (_, Some(Ending::Cancelled)) => "✕ Cancelled",
        (_, Some(Ending::TimedOut)) => "✕ Timed out",
        (_, Some(Ending::Killed)) => "✕ Killed",
        (Verdict::Failed, _) => "✕ Failed",
        (_, Some(Ending::CutOff)) => "? Cut off",
        _ => "? No verdict",
    }
}

impl Summary {
    /// "✓ Passed in 36m 52s", which the headline carries on from.
    pub fn badge(&self) -> String {
        match self.verdict {
            Verdict::Passed if self.timing.summary.starts_with("Passed") => {
                format!("✓ {}", self.timing.summary.trim_end_matches('.'))
            }
            _ => badge(self.verdict, self.ending).into(),
        }
    }

    /// The headline of a log with neither a cause nor a time to tell.
    pub fn lack(&self) -> &'static str {
        match self.verdict {
            Verdict::Passed => "The log has no timestamps, so it cannot say where the time went.",
            Verdict::Failed => "The run failed, and the log does not say why.",
            _ => "The log does not say how the run ended.",
        }
    }

    /// What stands below the headline when there is no cause.
    pub fn unexplained(&self) -> &'static str {
        match (self.verdict, self.ending) {
            (Verdict::Passed, _) => "",
            (_, Some(Ending::CutOff)) => "The log stops before the run does. That is no sign of a hang.",
            (Verdict::Failed, _) => "No line explains the failure. The log is open where the run ends.",
            _ => "It holds no exit code, and does not end in an error.",
        }
    }

    /// For a screen reader.
    pub fn announcement(&self) -> String {
        let cause = self.causes.first().map(|first| first.cause.text.as_str());
        if self.running.is_some() {
            format!("Running. {}", cause.unwrap_or_default())
        } else if self.leads_with_time() {
            self.headline.replace('`', "")
        } else {
            let (_sign, word) = badge(self.verdict, self.ending).split_once(' ').unwrap_or_default();
            format!("{word}. {}", cause.unwrap_or(self.lack()))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::queries::overview::{Summary, summary};
    use crate::testing::{first_log, job, read};

    fn of(log: &str) -> Summary {
        let workspace = read(log);
        let log = first_log(&workspace);
        summary(log, log.analysis().unwrap(), None)
    }

    #[test]
    fn a_log_that_was_cut_off_says_so() {
        let whole = job(&[("make", 9, "working\nstill working")]);
        let cut = of(&whole[..=whole.trim_end().rfind('\n').unwrap()]);
        assert_eq!(cut.badge(), "? Cut off");
        assert!(cut.unexplained().starts_with("The log stops before the run does."));
    }

    #[test]
    fn a_build_that_passed_gives_its_time_and_its_flaky_tests() {
        assert_eq!(of(&job(&[("make", 90, "done")])).badge(), "✓ Passed in 1m 30s");
        let flaky = job(&[("pytest", 90, "t.py::net RERUN [100%]\nt.py::net PASSED [100%]")]);
        assert_eq!(of(&flaky).badge(), "✓ Passed, with 1 flaky test, in 1m 30s");
    }

    #[test]
    fn a_screen_reader_hears_the_answer_without_signs() {
        let failed = job(&[("make", 9, "a.c:1:1: error: no\n##[error]Process completed with exit code 2.")]);
        assert_eq!(of(&failed).announcement(), "Failed. a.c:1:1: error: no");
        assert_eq!(of("hello\n").announcement(), "No verdict. The log does not say how the run ended.");
    }
}
