//! A log that is still being written.

use super::*;
use crate::live::{Ages, Reply};
use crate::queries::following::StopFollowing;
use crate::queries::open::{Open, Origin};

impl Page {
    fn follow(start: &str) -> Self {
        let mut engine = Engine::default();
        let inputs = vec![Origin::url("test.log", "http://localhost/test.log".into())];
        Open { inputs, format: None, rules: None, is_followed: true, exit_code: None }.answer(&mut engine).unwrap();
        engine.follows[0].download.begin(Reply { status: 200, ages: None }, "", 0);
        engine.workspace.announce(engine.follows[0].input, Ages::default(), 0);
        let mut page = Self { engine, reader: Reader::default(), top: 0, found: Vec::new() };
        page.grow(start);
        page
    }

    fn grow(&mut self, text: &str) {
        self.arrive(text);
        self.settle();
    }

    /// The page hears of the text, and has yet to ask for rows.
    fn arrive(&mut self, text: &str) {
        self.engine.follows[0].download.receive(text.as_bytes(), 0);
        while self.engine.step() {}
        // A clock that moves on with the log.
        let now = 1000 * self.engine.log(LOG).unwrap().size();
        self.engine.snapshot(&|| now);
        self.reader.take_state(Status::of(&self.engine).log(LOG).unwrap());
        self.reader.take_overview(Some(&ReadOverview(LOG).answer(&mut self.engine).unwrap()));
    }

    fn shows(&self, line: u64) -> bool {
        self.reader.visible.unwrap().contains(LineNo(line))
    }
}

#[test]
fn the_view_sticks_to_the_end_until_it_is_moved_and_end_returns() {
    let mut page = Page::follow(&plain(1..=50));
    page.grow(&plain(51..=100));
    assert!(page.shows(100) && Status::of(&page.engine).is_idle);
    page.act(Action::go_to_line(LineNo(20)));
    page.grow(&plain(101..=150));
    assert!(page.shows(20) && !page.reader.is_sticking());
    page.act(Action::Edge { is_end: true, is_extending: false });
    page.grow(&plain(151..=200));
    assert!(page.shows(200) && page.reader.link().jumped_to.is_none());
}

#[test]
fn rows_that_were_on_their_way_do_not_pull_the_reader_back() {
    let mut page = Page::follow(&plain(1..=50));
    page.arrive(&plain(51..=100));
    let sight = Sight { screen: Screen { top: 0.0, height: 200.0 }, on_screen: page.on_screen(), need: None };
    let Some(Request::Rows(query, _)) = page.reader.next_request(LOG, sight) else { panic!("rows are due") };
    page.reader.act(Action::Scrolled);
    assert!(!page.reader.take_rows(query.answer(&mut page.engine).unwrap()));
}

#[test]
fn the_end_of_a_build_leads_to_its_cause_or_leaves_the_view_at_the_end() {
    for (error, ending, line) in [(CAUSE, "FAILURE", 3), ("fine", "SUCCESS", 101)] {
        let mut page = Page::follow(&format!("Started by user ci\nbuilding\n{error}\n{}", plain(4..=100)));
        assert!(page.shows(100), "an error so far does not move the view");
        page.grow(&format!("Finished: {ending}\n"));
        assert!(page.shows(line) && !page.reader.is_running());
        StopFollowing.answer(&mut page.engine).unwrap();
        page.settle();
        assert!(page.shows(line) && page.engine.log(LOG).unwrap().is_read_through());
    }
}
