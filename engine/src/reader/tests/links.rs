use super::*;
use crate::link::Link;
use crate::queries::links::{CheckLink, Identify};

fn followed(fragment: &str) -> Page {
    let (mut page, link) = (Page::open(failed()), Link::read(fragment).unwrap());
    page.reader.follow(&link);
    page.settle();
    page.reader.finish_following(&link);
    page.settle();
    page
}

#[test]
fn a_link_opens_where_the_reader_last_went() {
    let mut page = Page::open(failed());
    assert_eq!(page.reader.link().fragment(), "");
    let to_match = || vec![search("#70"), Action::next(Sought::Match)];
    let select = vec![Action::Select(lines(20, 22))];
    for (actions, expected) in [(to_match(), 70), (vec![Action::GoToCause(0)], 158), (select, 20), (to_match(), 70)] {
        page.press(actions);
        let other = followed(&page.reader.link().fragment());
        assert_eq!((other.cursor_line(), other.reader.selected), (expected, page.reader.selected));
        assert!(other.drawn_lines().contains(&expected));
    }
}

#[test]
fn a_link_keeps_its_filter_and_folds_that_hide_the_cause() {
    assert_eq!(followed("#v=1&folds=closed").row_at(106).is_open(), Some(false));
    assert_eq!(followed("#v=1&q=%2370&matching=1").drawn_lines(), [70]);
    assert_eq!(followed("#L70&v=1&q=%2370&matching=1").drawn_lines(), [70]);
}

#[test]
fn a_link_past_the_end_says_so() {
    let mut page = Page::open(plain(1..=50));
    let mut check =
        |lines| CheckLink { log: LOG, fingerprint: None, offsets: None, lines }.answer(&mut page.engine).unwrap();
    let notice = Some("There is no line 99,999: the log has 50 lines.".to_owned());
    assert_eq!(check(Some(lines(99_999, 99_999))), (notice.clone(), None));
    assert_eq!(check(Some(lines(40, 99_999))), (notice, Some(lines(40, 50))));
    assert_eq!(check(Some(lines(40, 50))), (None, Some(lines(40, 50))));
}

#[test]
fn a_link_says_when_its_log_has_changed_or_grown() {
    let identify = Identify { log: LOG, wants_fingerprint: true };
    let fingerprint = identify.answer(&mut Page::open(plain(1..=50)).engine).unwrap().fingerprint;
    let notice = |log: String| {
        let check = CheckLink { log: LOG, fingerprint, offsets: None, lines: Some(lines(7, 7)) };
        check.answer(&mut Page::open(log).engine).unwrap().0
    };
    assert_eq!(notice(plain(1..=50)), None);
    assert!(notice(plain(1..=50).replace("#30", "#03")).unwrap().ends_with("may point to other lines."));
    assert!(notice(plain(1..=60)).unwrap().ends_with("lines were added at its end."));
}
