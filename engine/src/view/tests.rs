use proptest::prelude::*;

use super::*;
use crate::testing::{first_log, github_logs, read, seeded};
use whyred_parser::diagnose::Severity;
use whyred_parser::units::LineRange;

fn changes() -> impl Strategy<Value = Change> {
    let line = || (1..90_u64).prop_map(LineNo);
    let filter =
        (any::<bool>(), any::<bool>(), any::<bool>(), 0..3_u8).prop_map(|(matches, terms, errors, context)| Filter {
            only_matches: matches,
            exclude: terms.then(|| "copying".to_owned()).into_iter().collect(),
            severity: errors.then_some(Severity::Warning),
            context,
            ..Filter::default()
        });
    prop_oneof![
        3 => line().prop_map(|line| Change::Toggle(RowKey::header(line, 0))),
        2 => line().prop_map(|line| Change::Toggle(RowKey::line(line))),
        2 => line().prop_map(|line| Change::Reveal(RowKey::line(line))),
        1 => prop::sample::select(vec![FoldBase::Open, FoldBase::Closed]).prop_map(|base| Change::Folds(Folds::all(base))),
        1 => Just(Change::Search(literal("thing"))),
        1 => filter.prop_map(Change::Filter),
    ]
}

fn literal(text: &str) -> Pattern {
    Pattern { text: text.into(), ..Pattern::default() }
}

fn viewed(log: &Log, changes: impl IntoIterator<Item = Change>) -> View {
    let mut view = View::default();
    for change in changes {
        view.apply(log, change).unwrap();
        while view.step(1000) {}
        rows(&mut view, log);
    }
    view
}

fn rows(view: &mut View, log: &Log) -> Vec<Row> {
    view.window(log, Target::Row(0), 100_000).unwrap().rows
}

fn text_of(view: &mut View, log: &Log, extract: Extract) -> String {
    let (mut text, mut rest) = (String::new(), Some(extract));
    while let Some(extract) = rest {
        let (part, more) = view.extract(log, extract).unwrap();
        (text, rest) = (text + &part, more);
    }
    text
}

fn is_closed(row: &Row) -> bool {
    matches!(row.kind, RowKind::Header(Header { is_open: false, .. }) | RowKind::Fold(Fold { is_open: false, .. }))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_line_is_in_exactly_one_row_or_fold((bytes, shown) in github_logs(), changes in prop::collection::vec(changes(), 0..6)) {
        let workspace = read(bytes);
        let log = first_log(&workspace);
        let rows = rows(&mut viewed(log, changes), log);
        let holds_lines = |row: &&Row| is_closed(row) || row.body.as_ref().is_some_and(|body| body.before == 0);
        let held: Vec<u64> = rows.iter().filter(holds_lines).flat_map(|row| row.lines().first.0..=row.lines().last.0).collect();
        prop_assert_eq!(held, (1..=shown.len() as u64).collect::<Vec<_>>());
        prop_assert!(rows.is_sorted_by(|earlier, later| earlier.key < later.key));
        for (row, body) in rows.iter().filter_map(|row| Some((row, row.body.as_ref()?))) {
            let line = &shown[row.key.line.0 as usize - 1];
            prop_assert_eq!(body.text(), &line[body.before as usize..line.len() - body.after as usize]);
        }
    }

    #[test]
    fn any_line_can_be_revealed((bytes, shown) in github_logs(), changes in prop::collection::vec(changes(), 0..4), line in any::<prop::sample::Index>()) {
        let workspace = read(bytes);
        let (log, key) = (first_log(&workspace), RowKey::line(LineNo(line.index(shown.len()) as u64 + 1)));
        let window = viewed(log, changes.into_iter().chain([Change::Reveal(key)])).window(log, Target::Key(key), 3).unwrap();
        let row = &window.rows[window.target];
        prop_assert_eq!((row.key.line, row.body.is_some()), (key.line, true));
    }

    #[test]
    fn search_agrees_with_a_naive_search((bytes, shown) in github_logs(), text in prop::sample::select(vec!["thing", "Thing", "É t", "Run", "1%", "2026", "[31", "."]), is_case_sensitive: bool) {
        let workspace = read(bytes);
        let log = first_log(&workspace);
        let view = viewed(log, [Change::Search(Pattern { is_case_sensitive, ..literal(text) })]);
        let fold = |text: &str| if is_case_sensitive { text.to_owned() } else { text.to_lowercase() };
        let expected: Vec<LineNo> = (1..).zip(&shown).filter(|(_, line)| fold(line).contains(&fold(text))).map(|(line, _)| LineNo(line)).collect();
        prop_assert_eq!(view.search.unwrap().found.iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_copy_is_the_text_whatever_is_folded((bytes, shown) in github_logs(), changes in prop::collection::vec(changes(), 0..4)) {
        let workspace = read(bytes);
        let log = first_log(&workspace);
        prop_assert_eq!(text_of(&mut viewed(log, changes), log, Extract::lines(LineRange::ALL, false)), shown.join("\n") + "\n");
    }
}

#[test]
fn a_line_of_megabytes_can_be_read_searched_and_copied() {
    let line: String = (0..700_000).map(|word| format!("w{word}é ")).collect();
    let workspace = read(format!("first\n{line}\nlast\n"));
    let log = first_log(&workspace);
    let mut view = viewed(log, [Change::Search(literal("w654321é"))]);
    assert_eq!(rows(&mut view, log).len(), 3);

    let Found::Row(key, _) = view.seek(log, Sought::Match, RowKey::default(), false).unwrap() else { panic!() };
    view.apply(log, Change::Reveal(key)).unwrap();
    let window = view.window(log, Target::Key(key), 0).unwrap();
    assert!(window.rows[0].body.as_ref().unwrap().segments.iter().any(|segment| segment.is_match));

    let pieces = rows(&mut view, log).into_iter().filter(|row| row.kind == RowKind::Piece);
    assert!(pieces.map(|row| row.body.unwrap().text()).collect::<String>() == line);
    assert!(text_of(&mut view, log, Extract::lines(LineRange::single(LineNo(2)), false)) == line + "\n");
}

#[test]
fn a_fold_never_hides_a_cause() {
    let copies = |from: u32| (from..from + 50).map(|file| format!("copying src/file{file}.c\n")).collect::<String>();
    let workspace = read(format!(
        "{}cc1: fatal error: src/file7.c: No such file or directory\n{}make: *** [all] Error 1\n",
        copies(0),
        copies(50)
    ));
    let log = first_log(&workspace);
    let rows = rows(&mut View::default(), log);
    assert!(rows.len() < 15);
    assert!(rows.iter().any(|row| row.key == RowKey::line(LineNo(51)) && row.cause_count == Some(1)));
}

#[test]
fn a_filter_keeps_context_and_its_copy_leaves_out_the_rest() {
    let workspace = read("one\ntwo\nthree\nfour\nfive\nsix\n");
    let log = first_log(&workspace);
    let mut view =
        viewed(log, [Change::Filter(Filter { include: vec!["THREE".into()], context: 1, ..Filter::default() })]);
    assert_eq!(text_of(&mut view, log, Extract::lines(LineRange::ALL, true)), "two\nthree\nfour\n");
    assert_eq!(rows(&mut view, log).iter().map(is_closed).collect::<Vec<_>>(), [true, false, false, false, true]);
}

#[test]
fn a_bad_pattern_is_refused_with_its_reason() {
    let workspace = read("a\n");
    let refusal =
        View::default().apply(first_log(&workspace), Change::Search(Pattern { is_regex: true, ..literal("(a") }));
    assert_eq!(refusal, Err("Not a valid pattern: unclosed group".into()));
}

#[test]
fn a_record_is_one_click_from_its_summary() {
    let record = r#"{"time":"2026-03-01T10:00:00Z","level":"info","msg":"started","port":80}"#;
    let workspace = read(format!("{record}\n{record}\n{record}\nplain\n"));
    let log = first_log(&workspace);
    let rows = rows(&mut viewed(log, [Change::Folds(Folds::all(FoldBase::Open))]), log);
    assert_eq!((rows[0].record.as_deref(), rows[3].record.as_deref()), (Some(record), None));
}

/// Searches with a helper that takes the steps that `turns` picks, answers them last first, and fails at every third.
fn searched_with_help(log: &Log, change: Change, turns: &[bool]) -> (View, usize) {
    const BUDGET: u64 = 150_000;
    let (mut view, mut loans, mut finder) = (View::default(), Vec::new(), None);
    view.apply(log, change).unwrap();
    for &is_lent in turns.iter().cycle() {
        match is_lent.then(|| view.lend(log, BUDGET)).flatten() {
            Some(loan) => loans.push(loan),
            None if view.step(BUDGET) => {}
            None => break,
        }
    }
    let lent = loans.len();
    for (number, loan) in loans.into_iter().enumerate().rev() {
        assert!(!view.matches().unwrap().is_complete);
        let hits = (number % 3 != 2).then(|| loan.request.clone().run(loan.text.clone().into(), &mut finder).unwrap());
        loan.give_back(hits);
        view.step(BUDGET);
    }
    (view, lent)
}

#[test]
fn a_search_finds_the_same_lines_whoever_reads_each_stretch() {
    let stamp = "2026-03-01T10:00:00.0000000Z ";
    let line = |number: usize| match number {
        _ if number % 9000 == 7 => format!("{stamp}{} needle\n", "x".repeat(200_000)),
        _ if number % 700 == 3 => format!("{stamp}##[warning]old\n"),
        _ if number % 90 == 5 => format!("{stamp}nee\x1b[31mdle {number}\n"),
        _ => format!("{stamp}copying the file with the number {number}\n"),
    };
    let workspace = read((0..20_000).map(line).collect::<String>() + "the last needle");
    let log = first_log(&workspace);
    let found = |view: &View| (view.matches().unwrap(), view.search.as_ref().unwrap().found.iter().collect::<Vec<_>>());
    for (regex, lines) in [("Ne+dle", 227), (r"#\[warning", 29), ("^[^c]", 256)] {
        let change = Change::Search(Pattern { is_regex: true, ..literal(regex) });
        let alone = found(&viewed(log, [change.clone()]));
        assert_eq!(alone.0.lines, lines);
        for turns in [&[true][..], &[true, false], &[false, true, true]] {
            let (view, lent) = searched_with_help(log, change.clone(), turns);
            assert!(lent > 0);
            assert_eq!(found(&view), alone, "{change:?} {turns:?}");
        }
    }
}
