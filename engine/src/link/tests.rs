use proptest::collection::{btree_map, btree_set, vec};
use proptest::option;
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn range(first: u64, last: u64) -> LineRange {
    LineRange::new(LineNo(first), LineNo(last))
}

/// These were handed out. They may gain company, but must never be edited.
#[test]
fn version_1_links_keep_their_meaning() {
    let check = |fragment: &str, link: Link| {
        assert_eq!(Link::read(fragment).as_ref(), Ok(&link));
        assert_eq!(link.fragment(), fragment);
    };
    check("", Link::default());
    check("#L40000000", Link { lines: Some(range(40_000_000, 40_000_000)), ..Link::default() });
    check("#L120-L140", Link { lines: Some(range(120, 140)), ..Link::default() });
    let filter = RunFilter { branch: "fix/a&b".into(), text: "ebb".into(), ..RunFilter::default() };
    check("#v=1&view=runs&branch=fix/a%26b&failure=ebb", Link { dashboard: Some(filter), ..Link::default() });
    check("#v=1&excerpt=eJw-_", Link { excerpt: Some("eJw-_".into()), ..Link::default() });
    check(
        "#L7-L9&v=1&input=2&file=linux/1_a%20%26%20b.txt&original=1&baseline=ok.txt&q=err%28or%29%3F&regex=1&case=1&matching=1&include=a&include=b\
         &exclude=c%2B%2B&level=warning&new=1&within=L5-L50&context=3&folds=closed&open=5,5.1&closed=20&noise=30,44&long=8\
         &time=1500,90000&bytes=311,402&sum=48310.00c0ffee",
        Link {
            lines: Some(range(7, 9)),
            input: Some(2),
            file: Some("linux/1_a & b.txt".into()),
            is_original: true,
            baseline: Some("ok.txt".into()),
            pattern: Pattern { text: "err(or)?".into(), is_regex: true, is_case_sensitive: true },
            filter: Filter {
                task: None,
                only_matches: true,
                include: vec!["a".into(), "b".into()],
                exclude: vec!["c++".into()],
                severity: Some(Severity::Warning),
                only_new: true,
                lines: Some(range(5, 50)),
                context: 3,
            },
            folds: Folds {
                base: FoldBase::Closed,
                sections: [(5, 0, true), (5, 1, true), (20, 0, false)]
                    .map(|(line, nth, is_open)| (RowKey::header(LineNo(line), nth), is_open))
                    .into(),
                noise: [LineNo(30), LineNo(44)].into(),
                long_lines: [LineNo(8)].into(),
            },
            time: Some((1500, 90000)),
            offsets: Some((311, 402)),
            fingerprint: Some(Fingerprint { size: 48310, hash: 0xc0ffee }),
            excerpt: None,
            jumped_to: None,
            dashboard: None,
        },
    );
}

#[test]
fn typed_links_are_read_and_bad_ones_named() {
    for fragment in ["#L3-5", "#L5-L3", "#l3-l5&", "#L3-L5&v=1&later=key"] {
        assert_eq!(Link::read(fragment).map(|link| link.lines), Ok(Some(range(3, 5))), "{fragment}");
    }
    for fragment in
        ["#L", "#L0", "#L3-", "#L99999999999999999999", "#v=", "#v=0", "#v=1&sum=12.ab", "#v=1&time=9,1", "#L3&v"]
    {
        assert_eq!(Link::read(fragment), Err(DAMAGED), "{fragment}");
    }
    assert_eq!(Link::read("#M3&v=2&open=all"), Err(NEWER));
}

#[test]
fn only_a_new_place_or_a_new_search_is_a_step_in_the_history() {
    let is_step = |from, to| Link::read(to).unwrap().is_step_from(&Link::read(from).unwrap());
    assert!(is_step("", "#L3") && is_step("#L3", "#L9") && is_step("#L3", "#L3&q=a") && is_step("#file=a", "#file=b"));
    assert!(is_step("#view=runs", "") && !is_step("#view=runs", "#view=runs&state=new"));
    assert!(!is_step("#L3", "#L3-L9") && !is_step("#q=a", "#q=ab") && !is_step("#L3", "#L3&open=1&time=1,2"));
}

#[test]
fn a_secret_that_was_searched_for_stays_behind() {
    let link =
        Link::read("#L3&v=1&q=https://bot:h7Qx29vLm@git.test&include=clone&exclude=https://a:h7Qx29vLm@b").unwrap();
    assert_eq!(link.without_secrets(&[]).fragment(), "#L3&v=1&include=clone");
}

#[test]
fn a_pasted_signed_address_stays_whole() {
    let wanted =
        Wanted::read("?log=https://s3.test/a%20b.log?X-Amz-Date=1&X-Amz-Signature=a%2Fb&format=plain&log=c++.log&x=1");
    assert_eq!(wanted.logs, ["https://s3.test/a%20b.log?X-Amz-Date=1&X-Amz-Signature=a%2Fb", "c++.log"]);
    assert_eq!(wanted.format.as_deref(), Some("plain"));
}

#[test]
fn addresses_on_this_computer_are_told_from_others() {
    for url in ["file:///a.html", "http://localhost:80/", "http://127.0.0.2/", "http://[::1]:8/", "about:srcdoc"] {
        assert!(is_local(url), "{url}");
    }
    for url in ["https://127.example.test/", "https://localhost.example.test/", "https://a.test/?log=http://localhost/"]
    {
        assert!(!is_local(url), "{url}");
    }
}

fn any_line() -> impl Strategy<Value = LineNo> {
    (1..1u64 << 40).prop_map(LineNo)
}

fn any_lines() -> impl Strategy<Value = Option<LineRange>> {
    option::of((any_line(), 0..3u64).prop_map(|(first, more)| LineRange::new(first, first + more)))
}

const TEXT: &str = "[a%&=#?+,/: é😀\n]{1,8}";

prop_compose! {
    fn any_filter()(
        flags: (bool, bool), context: u8, is_error: Option<bool>,
        include in vec(TEXT, 0..3), exclude in vec(TEXT, 0..3), lines in any_lines(),
    ) -> Filter {
        let severity = is_error.map(|is_error| if is_error { Severity::Error } else { Severity::Warning });
        Filter { only_matches: flags.0, include, exclude, severity, only_new: flags.1, lines, task: None, context }
    }
}

prop_compose! {
    fn any_folds()(
        base in 0..3usize,
        sections in btree_map((any_line(), 0..3u32).prop_map(|(line, nth)| RowKey::header(line, nth)), any::<bool>(), 0..4),
        noise in btree_set(any_line(), 0..3), long_lines in btree_set(any_line(), 0..3),
    ) -> Folds {
        Folds { base: [FoldBase::Automatic, FoldBase::Open, FoldBase::Closed][base], sections, noise, long_lines }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_view_survives_its_link(
        lines in any_lines(), input in option::of(1..9u32), file in option::of(TEXT), baseline in option::of(TEXT), is_original: bool,
        search in option::of((TEXT, any::<bool>(), any::<bool>())), filter in any_filter(), folds in any_folds(),
        time in option::of((-9..9i64, 9..1i64 << 40)), offsets: Option<(u64, u64)>, sum: Option<(u64, u32)>,
    ) {
        let pattern = search.map(|(text, is_regex, is_case_sensitive)| Pattern { text, is_regex, is_case_sensitive });
        let (pattern, fingerprint) = (pattern.unwrap_or_default(), sum.map(|(size, hash)| Fingerprint { size, hash }));
        let jumped_to = lines.map(|lines: LineRange| lines.last).filter(|_| is_original);
        let link = Link { lines, jumped_to, input, file, is_original, baseline, pattern, filter, folds, time, offsets, fingerprint, excerpt: None, dashboard: None };
        prop_assert!(link.fragment().bytes().all(|byte| byte.is_ascii_graphic()));
        prop_assert_eq!(Link::read(&link.fragment()), Ok(link));
    }

    #[test]
    fn what_is_wanted_survives_its_query(
        logs in vec("(https://)?[a%&=#?+ é]{1,8}", 0..3), baseline in option::of(TEXT), rules in option::of(TEXT),
        format in option::of(TEXT), is_embedded: bool,
    ) {
        let wanted = Wanted { logs, baseline, rules, format, is_embedded, is_followed: !is_embedded, exit_code: is_embedded.then_some(-9) };
        prop_assert_eq!(Wanted::read(&wanted.query()), wanted);
    }

    #[test]
    fn whatever_is_read_can_be_written_again(fragment in "#?(L[0-9]{0,3}|-|&|=|,|\\.|%|v=1|open=|time=|sum=|within=|[0-9]){0,10}") {
        if let Ok(link) = Link::read(&fragment) {
            prop_assert_eq!(Link::read(&link.fragment()), Ok(link));
        }
    }
}

#[test]
fn a_task_is_named_with_its_first_line() {
    let link = Link::read("#v=1&task=apps/web%20test&task-at=12").unwrap();
    assert_eq!(link.filter.task, Some(crate::view::TaskKey { name: "apps/web test".into(), line: LineNo(12) }));
    assert_eq!(link.fragment(), "#v=1&task=apps/web%20test&task-at=12");
}
