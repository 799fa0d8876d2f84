use std::ops::ControlFlow;

use proptest::prelude::*;

use super::*;
use crate::testing::{first_log, read, seeded};
use crate::text::Line;
use crate::units::{LineNo, LineRange};

/// `^` stands for ESC.
fn drawn(body: &str) -> Screen {
    let mut screen = Screen::default();
    screen.draw(body.replace('^', "\x1b").as_bytes(), Style::default());
    screen
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (body, text) in cases {
        assert_eq!(drawn(body).text(), *text, "{body:?}");
    }
}

#[test]
fn rarer_sequences_leave_nothing_behind() {
    check(&[("^kwindow title^\\text", "text"), ("\u{9b}31mred\u{9b}0m", "red")]);
    assert!(drawn("^[1;21mtwice").runs()[0].style.has(Style::UNDERLINE));
    assert!(drawn("^[1;21mtwice").runs()[0].style.has(Style::BOLD));
}

#[test]
fn moves_and_erasures() {
    check(&[
        ("10%\r100%", "100%"),
        ("longer\rab", "abnger"),
        ("longer\rab^[K", "ab"),
        ("abc\x08\x08X", "aXc"),
        ("abc^[2K^[Gd", "d"),
        ("abcd^[2D^[1K", "   d"),
        ("abcd\r^[2X", "  cd"),
        ("a^[3Cb^[2Gc", "ac  b"),
        ("a^7bcd^8X", "aXcd"),
        ("a^[sbcd^[uX", "aXcd"),
    ]);
}

#[test]
fn rows_drawn_by_one_line_are_all_shown() {
    check(&[
        ("^[2Aone: 5%\r^[Btwo: 1%\r^[A^[2Kone: done\r^[2Bend", "one: done  two: 1%  end"),
        ("top^[5;1Hnext", "top  next"),
        ("old^[F^[Jnew", "new"),
    ]);
    let motion = Motion { rows: vec![(-2, true), (-1, false)], erased_from: None, last_row: -1 };
    assert_eq!(drawn("^[2Aa^[B^[2K").motion(), Some(motion));
    assert_eq!(drawn("a\rb").motion(), None);
}

#[test]
fn no_escape_shows() {
    check(&[
        ("^[?25la^[?25h^[2 q^[!p^[>4;2m", "a"),
        ("^_bk;t=17\x07a^_x^\\b", "ab"),
        ("^]0;title\x07a^P1$r^\\b", "ab"),
        ("^(B^[ma^)0^=^>\x0f\x07\u{85}", "a"),
        ("^(0lqk^(Bq", "┌─┐q"),
        ("a^[8msecret^[0mb^[8mx^[28mc", "abc"),
    ]);
}

#[test]
fn broken_escapes_keep_the_text() {
    check(&[
        ("a^]0;disk full", "adisk full"),
        ("^_disk ^[1mfull", "disk full"),
        ("^[31 error", " error"),
        ("^[31^[0mé^é", "éé"),
        ("end^[3", "end"),
        ("end^", "end"),
    ]);
}

#[test]
fn tabs_and_wide_and_combining_characters_keep_their_columns() {
    check(&[
        ("a\tb\rX", "X\tb"),
        ("a\tb\rXYZ", "XYZ     b"),
        ("0123456789\r\tX", "01234567X9"),
        ("日本語\rab", "ab本語"),
        ("日本語\rabc", "abc 語"),
        ("abc\r日", "日c"),
        ("e\u{301}tc\rab", "abc"),
        ("ab\re\u{301}", "e\u{301}b"),
    ]);
}

#[test]
fn colours_in_every_notation() {
    for (params, colour) in [
        ("31", Colour::Indexed(1)),
        ("1;92", Colour::Indexed(10)),
        ("38;5;245", Colour::Indexed(245)),
        ("38:5:245", Colour::Indexed(245)),
        ("38;2;1;2;3;4", Colour::Rgb(1, 2, 3)),
        ("38:2:1:2:3", Colour::Rgb(1, 2, 3)),
        ("38:2::1:2:3", Colour::Rgb(1, 2, 3)),
        ("58;5;31", Colour::Default),
        ("31;", Colour::Default),
    ] {
        assert_eq!(drawn(&format!("^[{params}mx")).runs()[0].style.foreground, colour, "{params}");
    }
}

#[test]
fn style_carries_to_the_next_line_but_concealment_does_not() {
    let mut screen = Screen::default();
    let style = screen.draw(b"\x1b[1;8m", Style::default());
    screen.draw(b"caf\xe9 \x93", style);
    assert_eq!((screen.text(), screen.is_recoded()), ("café “", true));
    assert!(screen.runs()[0].style.has(Style::BOLD));
}

#[test]
fn links_cover_their_text() {
    let screen = drawn("a^]8;id=1;https://example.com/x;y^\\bc^]8;;\x07d");
    let links: Vec<_> = screen.runs().into_iter().map(|run| (run.range, run.link)).collect();
    assert_eq!(links, [(0..1, None), (1..3, Some("https://example.com/x;y")), (3..4, None)]);
}

#[test]
fn colour_carries_across_lines_and_ends_at_a_step() {
    let lines = ["##[group]Run a", "##[endgroup]", "\x1b[31mred", "still", "##[group]Run b", "plain"];
    let entries = read(lines.map(|line| format!("2026-03-01T10:00:00.0000000Z {line}\n")).concat());
    let mut colours = Vec::new();
    let visit = |line: &Line| {
        colours.push(line.style.foreground);
        ControlFlow::Continue(())
    };
    first_log(&entries).text.read(LineRange::new(LineNo(4), LineNo(6)), visit).unwrap();
    assert_eq!(colours, [Colour::Indexed(1), Colour::Default, Colour::Default]);
}

/// These would never finish if the time were quadratic.
#[test]
fn floods_of_returns_and_unfinished_escapes_keep_the_last_words() {
    for (flood, times) in [("\r", 10_000_000), ("x\r", 500_000), ("\x1b]", 500_000), ("\x1b[1;", 300_000)] {
        let entries = read(format!("first\nsecond\n{}the end\nlast\n", flood.repeat(times)));
        let mut shown = String::new();
        let visit = |line: &Line| {
            shown += line.text;
            ControlFlow::Continue(())
        };
        first_log(&entries).text.read(LineRange::ALL, visit).unwrap();
        assert!(shown.ends_with("he endlast") && shown.len() < 100, "{flood:?} left {} bytes", shown.len());
    }
}

fn bodies(pattern: &str) -> impl Strategy<Value = Vec<u8>> + use<> {
    proptest::string::string_regex(pattern).unwrap().prop_map(String::into_bytes)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_fast_path_equals_the_grid(
        body in bodies("\r?([a \t日°]|e\u{301}|\x1b\\[[0-9;:]{0,5}m|\x1b\\[K|\x1b\\(B|\x1b\\]8;;u?\x07){0,20}"),
    ) {
        let (mut fast, mut slow) = (Screen::default(), Screen::default());
        prop_assert!(fast.append(&body, Style::default()).is_some());
        slow.draw_on_grid(&body, Style::default());
        prop_assert_eq!((fast.text(), fast.runs(), fast.pen.style), (slow.text(), slow.runs(), slow.pen.style));
    }

    #[test]
    fn wiping_on_the_fast_path_equals_the_grid(body in bodies("([ab日\r]|\x1b\\[[0-2]?[KGm]|\x1b\\[[38]m){0,8}")) {
        let (mut fast, mut slow) = (Screen::default(), Screen::default());
        if fast.append(&body, Style::default()).is_some() {
            slow.draw_on_grid(&body, Style::default());
            prop_assert_eq!((fast.text(), fast.runs(), None), (slow.text(), slow.runs(), slow.motion()));
        }
    }

    #[test]
    fn dropping_covered_frames_changes_nothing(body in bodies("([a-c ]{0,5}\r){0,6}([ab\r\t日]|\x1b\\[[13][mKD]){0,8}")) {
        let (mut fast, mut slow) = (Screen::default(), Screen::default());
        fast.draw(&body, Style::default());
        slow.draw_on_grid(&body, Style::default());
        prop_assert_eq!((fast.text(), fast.runs()), (slow.text(), slow.runs()));
    }

    #[test]
    fn any_bytes_give_bounded_text_without_controls(
        mut body in bodies("([a\t\r\x08日\u{301}\u{9b}]|\x1b[]78_(M]?|\x1b\\[[0-9;]{0,6}[A-KXmsu]){0,40}"),
        stray: u8,
    ) {
        body.insert(body.len() / 2, stray);
        let mut screen = Screen::default();
        screen.draw(&body, Style::default());
        prop_assert!(screen.text().chars().all(|character| character == '\t' || !character.is_control()));
        prop_assert!(screen.text().len() <= 2000 + 32 * body.len());
        let runs: String = screen.runs().into_iter().map(|run| &screen.text()[run.range]).collect();
        prop_assert_eq!(runs, screen.text());
    }
}
