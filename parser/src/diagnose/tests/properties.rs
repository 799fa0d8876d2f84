//! What holds for any mix of the lines that the rules know.

use proptest::prelude::*;

use super::*;
use crate::evidence::rules::tests::samples;
use crate::evidence::{counts, severity};

fn lines() -> impl Strategy<Value = Vec<String>> {
    let cases: Vec<String> = tools::cases().iter().map(|(_, _, lines)| tools::output(lines)).collect();
    let known = cases.iter().flat_map(|case| case.lines()).chain(samples()).map(str::to_owned).collect::<Vec<_>>();
    let prefix = prop::sample::select(vec!["", "", "", "  ", "[ERROR] ", "12:00:01 ", "#4 1.25 ", "é "]);
    let line = (prefix, prop::sample::select(known)).prop_map(|(prefix, line)| format!("{prefix}{line}"));
    prop::collection::vec(line, 1..40)
}

proptest! {
    #![proptest_config(testing::seeded(100))]

    /// A team's rules turn the prefilter off, so a file with none shows what it would have hidden.
    #[test]
    fn the_prefilter_changes_no_result(lines in lines(), has_failed: bool) {
        let output = lines.join("\n");
        let log = if has_failed { failing(&output) } else { job(&[step("./ci", &output)]) };
        prop_assert_eq!(diagnosis(&log), diagnosis_with("version = 1", &log));
    }

    #[test]
    fn every_line_that_the_first_pass_wants_holds_a_trigger(lines in lines()) {
        for line in lines.iter().filter(|line| severity::of(line).is_some() || counts::may_be_totals(line)) {
            prop_assert!(whyred_scan::first_trigger(line.as_bytes()).is_some() || severity::is_glog_error(line), "{line}");
        }
    }

    #[test]
    fn causes_problems_and_marks_agree(lines in lines()) {
        let diagnosis = diagnosis(&failing(&lines.join("\n")));
        prop_assert!(!diagnosis.causes.is_empty());
        for cause in &diagnosis.causes {
            prop_assert!(cause.block.contains(cause.line) && (1..=200).contains(&cause.text.chars().count()), "{cause:?}");
            prop_assert_eq!(cause.count, diagnosis.problems[cause.problem as usize].count);
        }
        for (index, problem) in diagnosis.problems.iter().enumerate() {
            let marks = diagnosis.marks.iter().filter(|mark| mark.problem as usize == index);
            prop_assert_eq!(marks.count() as u64, problem.count, "{:?}", problem);
        }
    }
}
