//! A page with no browser: ten rows high, with the engine where the worker would be.

mod links;
mod moving;
mod properties;
mod selecting;
mod showing;
mod sticking;

use super::*;
use crate::engine::Engine;
use crate::queries::Query;
use crate::queries::overview::ReadOverview;
use crate::queries::reading::ReadText;
use crate::queries::status::Status;
use crate::view::Extract;
use crate::viewport::{ROW_PX, Screen};
use crate::workspace::LogId;

const LOG: LogId = LogId(0);
const ROWS: usize = 10;

struct Page {
    engine: Engine,
    reader: Reader,
    /// The index, among the drawn rows, of the first on screen.
    top: usize,
    /// Each line that a seek led to.
    found: Vec<u64>,
}

impl Page {
    fn open(log: impl AsRef<[u8]>) -> Self {
        let mut engine = Engine::default();
        engine.workspace.add("test.log", log.as_ref().to_vec().into());
        let mut page = Self { engine, reader: Reader::default(), top: 0, found: Vec::new() };
        page.settle();
        page
    }

    /// All of the actions come before the worker has answered any.
    fn press(&mut self, actions: impl IntoIterator<Item = Action>) {
        actions.into_iter().for_each(|action| self.reader.act(action));
        self.settle();
    }

    fn act(&mut self, action: Action) {
        self.press([action]);
    }

    fn settle(&mut self) {
        self.send_all();
        if std::iter::from_fn(|| self.engine.step().then_some(())).count() > 0 {
            self.reader.take_state(Status::of(&self.engine).log(LOG).unwrap());
            self.reader.take_overview(Some(&ReadOverview(LOG).answer(&mut self.engine).unwrap()));
            self.settle();
        }
    }

    /// The worker answers, and does no other work.
    fn send_all(&mut self) {
        let screen = Screen { top: 0.0, height: ROWS as f64 * ROW_PX };
        while let Some(request) =
            self.reader.next_request(LOG, Sight { screen, on_screen: self.on_screen(), need: None })
        {
            match request {
                Request::Seek(seek) => {
                    let moves = self.reader.cursor_moves;
                    self.reader.take_found(seek.answer(&mut self.engine).unwrap());
                    self.found
                        .extend(self.reader.cursor.filter(|_| self.reader.cursor_moves > moves).map(|key| key.line.0));
                }
                Request::Rows(query, aim) => {
                    if self.reader.take_rows(query.answer(&mut self.engine).unwrap()) {
                        let above = if let Aim::Hold { index, .. } = aim { index - self.top } else { 3 };
                        let window = &self.reader.window;
                        self.top = window.target.saturating_sub(above).min(window.rows.len().saturating_sub(ROWS));
                        self.reader.see(self.on_screen());
                        self.reader.note_drawn();
                    }
                }
            }
        }
    }

    fn on_screen(&self) -> std::ops::Range<usize> {
        self.top..(self.top + ROWS).min(self.reader.window.rows.len())
    }

    fn rows(&self) -> &[Row] {
        &self.reader.window.rows[self.on_screen()]
    }

    /// The lines whose text is drawn, on screen or near it.
    fn drawn_lines(&self) -> Vec<u64> {
        self.reader.window.rows.iter().filter(|row| row.body.is_some()).map(|row| row.key.line.0).collect()
    }

    fn row_at(&self, line: u64) -> &Row {
        self.reader.window.rows.iter().find(|row| row.key.line.0 == line).unwrap()
    }

    fn click_number(&mut self, line: u64, is_extending: bool) {
        self.act(Action::Pick { key: self.row_at(line).key, is_extending });
    }

    fn cursor_line(&self) -> u64 {
        self.reader.cursor.unwrap().line.0
    }

    /// `None` while it would be only a part.
    fn text(&mut self, extract: Extract) -> Option<String> {
        let (mut text, mut rest) = (String::new(), Some(extract));
        while let Some(extract) = rest {
            let (part, more) = ReadText { log: LOG, extract }.answer(&mut self.engine).unwrap()?;
            (text, rest) = (text + &part, more);
        }
        Some(text)
    }

    fn copied(&mut self) -> String {
        self.text(self.reader.to_copy().unwrap()).unwrap()
    }

    fn saved(&mut self) -> Option<String> {
        self.text(Extract::lines(LineRange::ALL, true))
    }
}

const CAUSE: &str = "src/tide.c:41:9: error: unknown type name 'harmonic_t'";

fn lines(first: u64, last: u64) -> LineRange {
    LineRange::new(LineNo(first), LineNo(last))
}

fn search(text: &str) -> Action {
    Action::Search(Pattern { text: text.into(), ..Pattern::default() })
}

fn step(rows: i64, is_extending: bool) -> Action {
    Action::Step { rows, is_extending }
}

/// Lines unlike their neighbours, so that none is folded as noise. Each ends in `#` and its number.
fn plain(numbers: std::ops::RangeInclusive<u64>) -> String {
    let words: Vec<&str> =
        "amber birch cedar dune elm fern gorse heath iris juniper kelp larch moss nettle oak pine reed"
            .split(' ')
            .collect();
    let word = |n: u64, place: u64| words[((n * (place * 2 + 1) + n / 17 * place) % 17) as usize];
    numbers
        .map(|n| format!("{} #{n}\n", (1..=2 + n % 7).map(|place| word(n, place)).collect::<Vec<_>>().join(" ")))
        .collect()
}

fn stamped(log: &str) -> String {
    log.lines().map(|line| format!("2026-03-01T10:00:00.0000000Z {line}\n")).collect()
}

/// Steps start at lines 2, 54 and 106, and the cause is on line 158.
fn failed() -> String {
    let step = |name: &str, first: u64| format!("##[group]Run {name}\n##[endgroup]\n{}", plain(first + 2..=first + 51));
    let steps = [step("./configure needle", 2), step("./fetch needle", 54), step("make", 106)].concat();
    stamped(&format!(
        "Current runner version: '2.330.0'\n{steps}{CAUSE}\n##[error]Process completed with exit code 2.\n"
    ))
}
