use crate::report::schema::Report;
use crate::verdict::Verdict;

fn report(xml: impl AsRef<[u8]>) -> Report {
    crate::analyze("report.xml", xml.as_ref()).unwrap().remove(0)
}

fn failed(report: &Report) -> Vec<&str> {
    report.tests.iter().flat_map(|tests| &tests.failures).map(|test| test.id.as_str()).collect()
}

fn flaky(report: &Report) -> Vec<&str> {
    report.tests.iter().flat_map(|tests| &tests.flaky).map(|test| test.name.as_str()).collect()
}

#[test]
fn pytest_s_report_gives_its_ids_and_errors() {
    let found = report(
        r#"<?xml version="1.0"?><testsuites><testsuite name="pytest">
        <testcase classname="tests.test_cart" name="test_ok" time="0.3"><system-out>KeyError: 'logged'</system-out></testcase>
        <testcase classname="tests.test_cart" name="test_later"><skipped type="pytest.xfail" message="ValueError: soon"/></testcase>
        <testcase classname="tests.test_cart.TestTotal" name="test_vat[a &amp; b]"><failure message="assert 90 &lt; 81">&gt;   assert 90 &lt; 81
E   assert 90 &lt; 81

tests/test_cart.py:9: AssertionError</failure><system-err>OSError: No space left on device</system-err></testcase></testsuite></testsuites>"#,
    );
    assert_eq!((found.format.as_str(), found.verdict), ("junit", Verdict::Failed));
    assert_eq!(failed(&found), ["tests/test_cart.py::TestTotal::test_vat[a & b]"]);
    let (cause, tests) = (&found.causes[0], found.tests.as_ref().unwrap());
    assert!(cause.text.contains("assert 90 < 81"), "{}", cause.text);
    assert_eq!(cause.location.as_deref(), Some("tests/test_cart.py:9"));
    assert_eq!(cause.reproduce.as_deref(), Some("pytest 'tests/test_cart.py::TestTotal::test_vat[a & b]'"));
    assert_eq!((tests.passed, tests.failed), (Some(1), Some(1)));
}

#[test]
fn a_retry_that_passed_is_flaky_in_each_form() {
    let surefire = r#"<testsuite xsi:noNamespaceSchemaLocation="surefire-test-report.xsd" name="a.T">
        <testcase classname="a.T" name="waits"><flakyFailure message="too late"><stackTrace>at a.T</stackTrace></flakyFailure></testcase></testsuite>"#;
    let gradle = r#"<testsuite name="a.T"><testcase classname="a.T" name="waits()"><failure>too late</failure></testcase>
        <testcase classname="a.T" name="waits()"/></testsuite>"#;
    let pytest = format!("<testsuite name='pytest'>{}</testsuite>", "<testcase classname='t' name='waits'/>".repeat(3));
    for (xml, id) in [(surefire, "a.T#waits"), (gradle, "a.T.waits()"), (&pytest, "t.py::waits")] {
        let found = report(xml);
        assert_eq!((found.verdict, flaky(&found), failed(&found)), (Verdict::Passed, vec![id], vec![]));
    }
}

#[test]
fn two_tests_with_one_title_are_no_retry() {
    let found = report(
        r#"<testsuite><testcase classname="adds" name="adds"><failure>Error: no</failure></testcase><testcase classname="adds" name="adds"/></testsuite>"#,
    );
    assert_eq!((found.verdict, failed(&found)), (Verdict::Failed, vec!["adds"]));
}

#[test]
fn the_text_speaks_where_the_message_is_one_word() {
    let found = report(
        r#"<testsuite><testcase classname="a.io/cart" name="TestVat"><failure message="Failed"><![CDATA[c_test.go:4: got 100, want 119]]></failure></testcase></testsuite>"#,
    );
    assert!(found.causes[0].text.contains("want 119"), "{}", found.causes[0].text);
    assert_eq!(found.causes[0].reproduce.as_deref(), Some("go test a.io/cart -run '^TestVat$'"));
}

#[test]
fn a_trx_result_gets_its_class_from_the_definitions() {
    let trx = r#"<TestRun xmlns="urn:trx"><Results>
        <UnitTestResult testId="1" testName="Adds" duration="00:00:01.5" outcome="Passed"/>
        <UnitTestResult testId="2" testName="Rounds" outcome="Failed"><Output><ErrorInfo><Message>Expected 3, got 4</Message>
        <StackTrace>at App.Sums.Rounds() in /w/Sums.cs:line 12</StackTrace></ErrorInfo></Output></UnitTestResult></Results>
        <TestDefinitions><UnitTest id="2"><TestMethod className="App.Sums" name="Rounds"/></UnitTest></TestDefinitions></TestRun>"#;
    let utf16: Vec<u8> =
        format!("\u{feff}{}", trx.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for found in [report(trx), report(format!("\u{feff}{trx}")), report(utf16)] {
        assert_eq!((found.format.as_str(), failed(&found)), ("trx", vec!["App.Sums.Rounds"]));
        assert!(found.causes[0].text.contains("Expected 3, got 4"), "{}", found.causes[0].text);
    }
}

#[test]
fn a_trx_run_that_crashed_has_not_passed() {
    let found = report(
        r#"<TestRun><Results><UnitTestResult testName="A" outcome="Passed"/></Results><ResultSummary outcome="Failed">
        <RunInfos><RunInfo outcome="Error"><Text>Test host process crashed</Text></RunInfo></RunInfos></ResultSummary></TestRun>"#,
    );
    assert!(found.causes[0].text.contains("host process crashed"), "{:?}", found.causes);
}

#[test]
fn a_file_that_is_cut_anywhere_has_a_notice_and_never_passes() {
    let xml = r#"<testsuite name="é"><testcase name="a"/><testcase name="b"><failure><![CDATA[x > &amp; y]]></failure></testcase></testsuite>"#;
    for end in (xml.find('>').unwrap() + 1..xml.len()).step_by(3) {
        let found = report(&xml.as_bytes()[..end]);
        assert!(
            found.notices.iter().any(|notice| notice.contains("test report is broken")),
            "{end}: {:?}",
            found.notices
        );
        assert_eq!(
            found.verdict,
            if end > xml.find("<![").unwrap() - 1 { Verdict::Failed } else { Verdict::Unknown },
            "{end}"
        );
    }
}

#[test]
fn entities_are_not_expanded_and_text_cannot_pass_for_a_result() {
    let found = report(
        r#"<!DOCTYPE a [<!ENTITY x "expanded">]><testsuite><testcase name="a&#10;Test failed: b"><failure>no &x; here
No test failed.</failure></testcase></testsuite>"#,
    );
    assert_eq!((found.verdict, failed(&found)), (Verdict::Failed, vec!["a Test failed: b"]));
    assert!(found.causes[0].text.contains("no &x; here"), "{}", found.causes[0].text);
}

#[test]
fn events_may_span_pieces() {
    let passes: String =
        (0..3000).map(|number| format!("<testcase classname=\"é\" name=\"t{number} &amp; é\"/>")).collect();
    let long =
        format!("<testcase name=\"long\"><system-out><![CDATA[{}]]></system-out></testcase>", "é > é\n".repeat(40_000));
    let found = report(format!("<testsuite>{passes}{long}</testsuite>"));
    assert_eq!((found.verdict, found.tests.unwrap().passed, found.lines), (Verdict::Passed, Some(3001), 43_004));
}
