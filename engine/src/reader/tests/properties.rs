//! After any keys and clicks, the reader agrees with a model that knows only the lines.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::testing::{github_logs, seeded};
use crate::view::{FoldKind, RowKind};

#[derive(Debug, Clone)]
enum Deed {
    Act(Action),
    /// These three act on a row that is on screen.
    ClickNumber(Index, bool),
    ClickText(Index),
    Toggle(Index),
    GoTo(Index),
}

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    let filter = (any::<[bool; 3]>(), 0..3_u8).prop_map(|([only_matches, excludes, is_within], context)| Filter {
        only_matches,
        exclude: Vec::from_iter(excludes.then(|| "unused".to_owned())),
        lines: is_within.then(|| lines(5, 40)),
        context,
        ..Filter::default()
    });
    let action = prop_oneof![
        2 => select(vec!["thing", "Run", "copying", ""]).prop_map(search),
        2 => filter.prop_map(Action::Filter),
        1 => Just(Action::ToggleFilter),
        1 => select(vec![FoldBase::Open, FoldBase::Closed, FoldBase::Automatic]).prop_map(Action::FoldAll),
        3 => (select(vec![-8, -1, 1, 8]), any::<bool>()).prop_map(|(rows, is_extending)| step(rows, is_extending)),
        1 => any::<[bool; 2]>().prop_map(|[is_end, is_extending]| Action::Edge { is_end, is_extending }),
        2 => (select(vec![Sought::Match, Sought::Problem, Sought::Section]), any::<bool>())
            .prop_map(|(sought, is_backward)| Action::Seek { sought, is_backward }),
        1 => (0..90_u64).prop_map(|row| Action::ScrollTo(row, Spot::Top)),
        1 => select(vec![Action::SelectAll, Action::ClearSelection]),
    ];
    let deed = prop_oneof![
        8 => action.prop_map(Deed::Act),
        3 => any::<(Index, bool)>().prop_map(|(row, is_extending)| Deed::ClickNumber(row, is_extending)),
        1 => any::<Index>().prop_map(Deed::ClickText),
        2 => any::<Index>().prop_map(Deed::Toggle),
        1 => any::<Index>().prop_map(Deed::GoTo),
    ];
    prop::collection::vec(deed, 0..14)
}

#[derive(Default)]
struct Model {
    lines: Vec<String>,
    text: String,
    filter: Filter,
    /// Lines that were hidden when the reader went to them.
    visited: Vec<u64>,
    /// The lines of the cursor's row, and of the row where the selection began.
    here: Option<LineRange>,
    start: Option<LineRange>,
    selected: Option<LineRange>,
}

impl Model {
    fn has(&self, line: u64, term: &str) -> bool {
        self.lines[line as usize - 1].to_lowercase().contains(&term.to_lowercase())
    }

    fn all(&self) -> std::ops::RangeInclusive<u64> {
        1..=self.lines.len() as u64
    }

    fn is_shown(&self, line: u64) -> bool {
        let is_within = |line| self.filter.lines.is_none_or(|lines| lines.contains(LineNo(line)));
        let passes = |&line: &u64| {
            is_within(line)
                && (!self.filter.only_matches || self.has(line, &self.text))
                && !self.filter.exclude.iter().any(|term| self.has(line, term))
        };
        let is_near = |other: u64| other.abs_diff(line) <= self.filter.context.into();
        (is_within(line) && self.all().filter(passes).any(is_near)) || self.visited.iter().copied().any(is_near)
    }

    fn text_of(&self, lines: LineRange) -> String {
        let shown = self.all().filter(|&line| lines.contains(LineNo(line)) && self.is_shown(line));
        shown.map(|line| format!("{}\n", self.lines[line as usize - 1])).collect()
    }

    fn extend(&mut self, from: LineRange, to: LineRange) {
        let start = *self.start.get_or_insert(from);
        self.selected = Some(LineRange::new(start.first.min(to.first), start.last.max(to.last)));
    }

    /// Does the deed on the page. Where the cursor went is read from the page, and all else is worked out here.
    fn follow(&mut self, page: &mut Page, deed: Deed) {
        let row = |index: Index| index.get(page.rows()).clone();
        let action = match deed {
            Deed::Act(action) => action,
            Deed::ClickNumber(at, is_extending) => Action::Pick { key: row(at).key, is_extending },
            Deed::ClickText(at) => Action::Point(row(at).key),
            Deed::Toggle(at) if matches!(row(at).kind, RowKind::Fold(fold) if fold.kind == FoldKind::Filtered) => {
                return;
            }
            Deed::Toggle(at) => Action::Toggle(row(at).key),
            Deed::GoTo(at) => Action::go_to_line(LineNo(at.index(self.lines.len()) as u64 + 1)),
        };
        let (before, moves, top) = (self.here, page.reader.cursor_moves, page.reader.visible.unwrap().first);
        let is_followed =
            |rows: i64| page.reader.cursor_row().is_some_and(|row| rows.abs() == 1 || page.rows().contains(row));
        let is_stepping_on = matches!(action, Action::Step { rows, .. } if is_followed(rows));
        page.act(action.clone());
        self.here = page.reader.cursor_row().map(Row::lines).or(before);
        let has_jumped = page.reader.cursor_moves > moves;
        if (&self.filter, &self.text) != (&page.reader.filter, &page.reader.pattern.text) {
            if self.filter != page.reader.filter || self.filter.only_matches {
                self.visited.clear();
            }
            (self.filter, self.text) = (page.reader.filter.clone(), page.reader.pattern.text.clone());
        }
        match (action, before.zip(self.here)) {
            (Action::Pick { is_extending: true, .. }, Some((from, to))) => self.extend(from, to),
            (Action::Step { is_extending: true, .. }, Some((from, to))) if is_stepping_on => self.extend(from, to),
            (Action::Edge { is_extending: true, .. }, _) => {
                self.extend(before.unwrap_or(LineRange::single(top)), self.here.unwrap());
            }
            (Action::Pick { key, .. }, _) => {
                (self.start, self.selected) =
                    (None, if key.is_fold() { self.here } else { Some(LineRange::single(key.line)) });
            }
            (Action::SelectAll, _) => (self.start, self.selected) = (None, Some(LineRange::ALL)),
            (Action::ClearSelection, _) => (self.start, self.selected) = (None, None),
            (Action::GoTo(..) | Action::Seek { .. }, _) if has_jumped => {
                self.start = None;
                if !self.is_shown(page.cursor_line()) {
                    self.visited.push(page.cursor_line());
                }
            }
            _ if has_jumped => self.start = None,
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn what_is_copied_or_saved_is_what_the_model_gives((log, lines) in github_logs(), deeds in deeds()) {
        let mut page = Page::open(&log);
        let mut model = Model { lines, here: page.reader.cursor_row().map(Row::lines), ..Model::default() };
        for deed in deeds {
            model.follow(&mut page, deed);
            let copied = page.reader.to_copy().and_then(|extract| page.text(extract));
            prop_assert_eq!(copied, model.selected.map(|lines| model.text_of(lines)));
            prop_assert_eq!(page.saved(), Some(model.text_of(LineRange::ALL)));
        }
    }

    #[test]
    fn stepping_visits_every_match((log, lines) in github_logs(), deeds in deeds(), text in select(vec!["thing", "Run", "in"]), is_backward: bool) {
        let (mut page, mut model) = (Page::open(&log), Model { lines, ..Model::default() });
        deeds.into_iter().for_each(|deed| model.follow(&mut page, deed));
        let matches: BTreeSet<u64> = model.all().filter(|&line| model.has(line, text)).collect();
        page.found.clear();
        page.press([search(text)].into_iter().chain(vec![Action::Seek { sought: Sought::Match, is_backward }; matches.len()]));
        prop_assert_eq!(page.found.len(), matches.len());
        prop_assert_eq!(page.found.into_iter().collect::<BTreeSet<_>>(), matches);
    }
}
