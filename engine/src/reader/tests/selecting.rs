use super::*;
use crate::queries::reading::CountKept;

#[test]
fn a_closed_row_stands_for_its_lines_at_either_end() {
    for (first, second) in [(2, 54), (54, 2)] {
        let mut page = Page::open(failed());
        page.act(Action::ScrollTo(0, Spot::Top));
        page.click_number(first, false);
        page.click_number(second, true);
        assert_eq!((page.reader.selected, page.copied().lines().count()), (Some(lines(2, 105)), 104));
    }
}

#[test]
fn keys_extend_from_a_closed_row_and_to_either_end() {
    let mut page = Page::open(failed());
    page.act(Action::ScrollTo(0, Spot::Top));
    page.click_number(54, false);
    page.act(step(-1, true));
    assert_eq!(page.reader.selected, Some(lines(2, 105)));
    for (is_end, expected) in [(true, lines(54, 159)), (false, lines(1, 105))] {
        page.reader.act(Action::Edge { is_end, is_extending: true });
        assert_eq!(page.reader.selected, Some(expected));
        page.settle();
        assert_eq!(page.reader.selected, Some(expected));
    }
}

#[test]
fn selecting_lines_ends_a_selection_of_text() {
    let mut page = Page::open("one word\ntwo\nthree\n");
    let at = |byte| TextPoint { line: LineNo(1), byte };
    page.press([Action::Point(RowKey::line(LineNo(1))), Action::SelectText(Some((at(4), at(8))))]);
    assert_eq!(page.copied(), "word");
    page.act(step(1, true));
    assert_eq!(page.copied(), "one word\ntwo\n");
}

#[test]
fn a_selection_reaches_across_any_distance() {
    let mut page = Page::open(plain(1..=5000));
    page.click_number(2, false);
    page.act(Action::ScrollTo(u64::MAX, Spot::Bottom));
    page.click_number(4999, true);
    assert!(page.copied() == plain(2..=4999));
}

#[test]
fn select_all_counts_and_copies_only_what_the_filter_keeps() {
    let mut page = Page::open(plain(1..=300));
    page.press([search("#25"), Action::ToggleFilter, Action::SelectAll]);
    let count = CountKept { log: LOG, lines: page.reader.selected.unwrap() }.answer(&mut page.engine);
    assert_eq!((count, page.copied()), (Ok(11), plain(25..=25) + &plain(250..=259)));
}

#[test]
fn nothing_is_saved_until_the_filter_has_decided() {
    let line = format!("{}\n", "x".repeat(999));
    let mut page = Page::open(format!("needle\n{}needle\n", line.repeat(1100)));
    let before = page.reader.text_stamp();
    [search("needle"), Action::ToggleFilter].into_iter().for_each(|action| page.reader.act(action));
    assert_eq!(page.reader.text_stamp(), None);
    page.send_all();
    assert!(page.engine.step());
    assert_eq!((page.saved(), page.text(Extract::lines(lines(1, 5), true)).as_deref()), (None, Some("needle\n")));
    page.settle();
    assert_eq!(page.saved().as_deref(), Some("needle\nneedle\n"));
    assert_ne!(page.reader.text_stamp(), before);
}

#[test]
fn nothing_is_saved_of_a_log_that_is_still_arriving() {
    let mut engine = Engine::default();
    let mut spool = engine.workspace.spool();
    engine.workspace.add("slow.log", spool.bytes());
    spool.write(plain(1..=30_000).as_bytes()).unwrap();
    engine.workspace.run();
    let mut page = Page { engine, reader: Reader::default(), top: 0, found: Vec::new() };
    assert_eq!((page.saved(), page.text(Extract::lines(lines(2, 3), true))), (None, Some(plain(2..=3))));
    drop(spool);
    page.settle();
    assert!(page.saved() == Some(plain(1..=30_000)));
}
