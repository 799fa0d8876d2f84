use whyred_parser::diagnose::Severity;

use super::*;

#[test]
fn a_failed_log_opens_at_its_cause_and_may_still_move_by_itself() {
    let page = Page::open(failed());
    assert_eq!((page.cursor_line(), page.reader.has_landed, page.reader.has_moved), (158, true, false));
}

#[test]
fn stepping_passes_matches_in_headings_and_loses_no_quick_press() {
    let mut page = Page::open(failed().replace("#30\n", "#30 needle\n"));
    page.press([search("needle")].into_iter().chain(vec![Action::next(Sought::Match); 5]));
    assert_eq!((&page.found[..], page.reader.match_position), (&[2, 30, 54, 2, 30][..], Some(2)));
    page.press(vec![Action::Seek { sought: Sought::Match, is_backward: true }; 3]);
    assert_eq!(page.found[5..], [2, 54, 30]);
}

#[test]
fn quick_steps_add_up_past_the_rows_that_are_drawn() {
    let mut page = Page::open(plain(1..=500));
    page.act(Action::go_to_line(LineNo(10)));
    page.press([vec![step(8, false); 20], vec![step(-1, false); 3]].concat());
    assert_eq!(page.cursor_line(), 167);
}

#[test]
fn a_marker_is_found_where_no_line_matches_as_shown() {
    let mut page = Page::open(failed());
    let mut matches = |text| {
        page.press([search(text), Action::next(Sought::Match)]);
        let matches = page.reader.matches.clone().unwrap().unwrap();
        (matches.lines, matches.is_in_markers, page.found.pop())
    };
    assert_eq!(matches("##[error]"), (1, true, Some(159)));
    assert_eq!(matches("error"), (1, false, Some(158)));
    assert_eq!(matches("##[group]Run make"), (1, true, Some(106)));
    assert_eq!(matches("10:00:00"), (0, false, None));
    assert_eq!(page.reader.message.as_deref(), Some("No line matches"));
}

#[test]
fn a_jump_out_of_a_filter_shows_only_its_line_and_only_for_that_search() {
    let mut page = Page::open(failed());
    page.press([search("#20"), Action::Filter(Filter { only_matches: true, context: 1, ..Filter::default() })]);
    page.act(Action::GoToCause(0));
    assert_eq!(page.drawn_lines(), [19, 20, 21, 157, 158, 159]);
    assert_eq!(page.saved().unwrap().lines().count(), 6);
    page.act(search("#30"));
    assert_eq!(page.drawn_lines(), [29, 30, 31]);
}

#[test]
fn the_severity_filter_keeps_errors_and_a_path_that_says_error_is_none() {
    let mut page = Page::open(failed().replace("#7\n", "#7 compiling src/error/errors.c\n"));
    page.act(Action::Filter(Filter { severity: Some(Severity::Error), ..Filter::default() }));
    assert_eq!(page.drawn_lines(), [158, 159]);
}

#[test]
fn the_place_is_kept_when_a_filter_ends() {
    for end in [Action::ToggleFilter, search("")] {
        let mut page = Page::open(failed());
        page.press([search("#70"), Action::ToggleFilter]);
        page.act(Action::Scrolled);
        page.act(end);
        assert!(page.rows().iter().any(|row| row.key == RowKey::line(LineNo(70))));
    }
}

#[test]
fn the_place_is_kept_when_a_comparison_ends() {
    let mut page = Page::open(failed().replace(&plain(70..=70), "something quite unheard of happened\n"));
    page.engine.workspace.add("green.log", failed().into_bytes().into());
    page.settle();
    page.engine.workspace.compare(LOG, Some(LogId(1)));
    page.settle();
    page.act(Action::OnlyNew(true));
    page.act(Action::Scrolled);
    assert_eq!(page.drawn_lines()[0], 67);
    page.engine.workspace.compare(LOG, None);
    page.act(Action::OnlyNew(false));
    assert!(page.rows().iter().any(|row| row.key == RowKey::line(LineNo(67))));
}

#[test]
fn a_zoom_past_the_end_goes_with_the_baseline() {
    for (zoom, is_kept) in [((10, 90), true), ((50, 400), false)] {
        let mut page = Page::open(plain(1..=100));
        let alone = page.reader.log;
        page.reader.take_state(LogState { baseline: Some(LogId(1)), ..alone });
        page.act(Action::Zoom(Some(zoom)));
        page.reader.take_state(alone);
        assert_eq!(page.reader.zoom.is_some(), is_kept);
    }
}

#[test]
fn like_lines_fold_into_a_row_that_opens() {
    let copies: String = (1..=500).map(|n| format!("copying src/module{n}.py -> build/lib\n")).collect();
    let mut page = Page::open([plain(1..=3), copies, plain(1..=3)].concat());
    let fold = page.rows().iter().find(|row| row.key.is_fold()).unwrap().clone();
    assert!((490..500).contains(&fold.lines().len()) && fold.lines().contains(LineNo(250)));
    page.act(Action::Toggle(fold.key));
    assert!(page.row_at(20).body.as_ref().unwrap().text().contains("module17.py"));
}

#[test]
fn a_section_of_one_line_does_not_fold() {
    let edges = "0.0\t[1/4] Building a.o\n2.0\t[2/4] Building b.o\n4.0\t[3/4] Linking app\n4.1\tld: a remark\n";
    let mut page = Page::open(format!("BEGIN\t1782125272.4\nEXEC\t/build\tninja\n{edges}"));
    page.act(Action::FoldAll(FoldBase::Open));
    assert!(page.row_at(4).key.nth_header().is_some());
    assert_eq!([4, 5].map(|line| page.row_at(line).is_open()), [None, Some(true)]);
}
