//! A team's rules, on top of the built-in ones.

use super::*;

/// Files like this one are in users' repositories. Never edit it.
const VERSION_1: &str = include_str!("rules-v1.toml");

#[test]
fn a_version_1_file_names_a_cause_and_sets_aside_its_wrapper_and_noise() {
    let log = failing(
        "KeyError: 'telemetry'\nDeploy refused at deploy.yml:4 because the north gauge is frozen\nuntil Monday\nEND\n\
         TypeError: the launcher gave up",
    );
    let plain = diagnosis(&log);
    assert!(["KeyError: 'telemetry'", "TypeError: the launcher gave up"].iter().all(|it| texts(&plain).contains(it)));

    let diagnosis = diagnosis_with(VERSION_1, &log);
    assert_eq!(texts(&diagnosis), ["the north gauge is frozen"]);
    let cause = &diagnosis.causes[0];
    assert_eq!((cause.kind.as_str(), cause.location.as_deref()), ("deploy", Some("deploy.yml:4")));
    assert_eq!((cause.block.first.0, cause.block.last.0), (6, 7));
    assert_eq!(cause.why, "A release freeze is on.");
    assert!(diagnosis.problems.iter().all(|problem| !problem.text.contains("telemetry")));
}

#[test]
fn a_version_1_file_describes_a_test_runner() {
    let log = failing(
        "BROKE floods\nMENDED floods\nBROKE ebbs\n  wanted 4, got 3\nAgain: probe --only ebbs\nProbes: 1 failed, 5 passed",
    );
    let diagnosis = diagnosis_with(VERSION_1, &log);
    assert_eq!(texts(&diagnosis), ["wanted 4, got 3"]);
    assert_eq!(diagnosis.causes[0].reproduce.as_deref(), Some("probe --only ebbs"));
    let tests = diagnosis.tests.unwrap();
    assert_eq!((tests.failed, tests.passed, tests.failures.len()), (Some(1), Some(5), 1));
}

#[test]
fn a_team_s_weight_places_its_cause_among_the_built_in_ones() {
    let (own, compiler, bare) = ("The gauge is frozen", "a.c:1:1: error: no such type", "error: no table named ebb");
    for (weight, other, wanted) in [(100, compiler, own), (70, compiler, compiler), (70, bare, own), (30, bare, bare)] {
        let rules = format!("version = 1\n[[rule]]\npattern = 'frozen'\nweight = {weight}");
        for log in [format!("{own}\n{other}"), format!("{other}\n{own}")] {
            assert_eq!(texts(&diagnosis_with(&rules, &failing(&log)))[0], wanted, "{weight}: {log}");
        }
    }
}

#[test]
fn a_team_s_detail_completes_its_headline() {
    let rules = "version = 1\n[[rule]]\npattern = '^Refused'\ndetail = '^by (?P<message>.+)'\nending = 'timed-out'";
    let diagnosis = diagnosis_with(rules, &failing("Refused\nafter a while\nby the north gauge"));
    assert_eq!(texts(&diagnosis)[0], "Refused: the north gauge");
    assert_eq!(diagnosis.ending, Some(crate::outline::Ending::TimedOut));
}

#[test]
fn a_team_s_warning_is_listed_in_a_run_that_passed() {
    let diagnosis = diagnosis_with(VERSION_1, &job(&[step("./ci", "Quota at 91%\nQuota at 95%")]));
    assert_eq!(diagnosis.problems.iter().map(|problem| problem.count).collect::<Vec<_>>(), [2]);
}

#[test]
fn the_manual_s_examples_are_valid() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md")).unwrap();
    let examples: Vec<&str> = manual.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    for example in examples {
        assert_eq!(Rules::with_file(example).err(), None, "{example}");
    }
}
