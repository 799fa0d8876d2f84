use whyred_parser::text::terminal::{Screen, Style};

use super::*;

const WIDTH: usize = 12;

/// What is recorded of writes that have long pauses between them.
fn recorded(writes: &[&[u8]]) -> Vec<u8> {
    let (mut rows, mut pieces) = (Rows::default(), Vec::new());
    for (time, bytes) in (1..).zip(writes) {
        pieces.extend(rows.write(bytes, WIDTH, time));
        pieces.extend(rows.release(time));
    }
    pieces.into_iter().chain(rows.finish()).flat_map(|(bytes, _)| bytes).collect()
}

/// The lines as the viewer shows them, joined by `|`.
fn shown(writes: &[&str]) -> String {
    let (bytes, mut screen) = (recorded(&Vec::from_iter(writes.iter().map(|it| it.as_bytes()))), Screen::default());
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| {
        screen.draw(line, Style::default());
        screen.text().trim_end().to_owned()
    });
    lines.collect::<Vec<_>>().join("|").trim_end_matches('|').into()
}

#[test]
fn output_that_only_goes_on_is_kept_byte_for_byte_however_it_is_cut() {
    let text = "a line that is far wider than the terminal\r\n\nname        padded        cells\n10%\r20%\n\
                \x1b[01;31merror:\x1b[m\x1b[K 日本語のエラーです\ttab\n\x1b]8;;https://example.org/a/long/address\x07link\x1b]8;;\x1b\\\n";
    let bytes =
        [text.as_bytes(), b"caf\xe9\n\xff\xe2\x82", &b"many\n".repeat(2 * MOST_ROWS), b"prompt? \x1b["].concat();
    for size in (1..40).chain([bytes.len()]) {
        let found = recorded(&Vec::from_iter(bytes.chunks(size)));
        assert_eq!(found.escape_ascii().to_string(), bytes.escape_ascii().to_string(), "{size}");
    }
}

#[test]
fn a_status_that_is_wiped_at_once_leaves_no_line() {
    let (status, wipe) = ("\n RUNS a.js\n", "\r\x1b[K\r\x1b[1A\r\x1b[K\r\x1b[1A");
    assert_eq!(
        shown(&[&format!("{status}{wipe}cart\n{status}{wipe}  adds\n{status}{wipe}done\n")]),
        "cart|  adds|done"
    );
    assert_eq!(shown(&["one\nbar 1\nbar 2\n\x1b[2A\x1b[Jtwo\n"]), "one|two");
}

#[test]
fn a_status_that_stood_for_a_while_is_kept_and_drawn_over() {
    let writes = ["1 ebbs\n2 floods\n", "\x1b[2A\x1b[2K\x1b[0Gok 1 ebbs\x1b[2E3 turns\n"];
    assert_eq!(shown(&writes), "1 ebbs|2 floods|ok 1 ebbs|3 turns");
    assert!(recorded(&writes.map(str::as_bytes)).ends_with(b"\x1b[2A\x1b[0Gok 1 ebbs\n\x1b[E3 turns\n"));
}

#[test]
fn lines_that_end_by_filling_their_rows_are_not_wiped_with_the_status() {
    let filled = |lines: &[&str]| -> String {
        lines.iter().map(|line| format!("{line:<0$}", line.len().next_multiple_of(WIDTH))).collect()
    };
    let wipe = "\x1b[1A\r\x1b[2K\x1b[1B\r\x1b[2K\x1b[1A";
    let first = format!("\r\x1b[2K{}", filled(&["PASS a", "Running 1/3", "b"]));
    let second = format!("{wipe}{}", filled(&["FAIL b, with a long name", "Running 2", "c"]));
    let last = format!("{wipe}error\n");
    assert_eq!(shown(&[&format!("{first}{second}{last}")]), "PASS a|FAIL b, with a long name|error");
    let slowly = shown(&[&first, &second, &last]);
    assert!(["PASS a|", "|FAIL b, with a long name", "|error"].iter().all(|line| slowly.contains(line)), "{slowly}");
}

#[test]
fn every_row_that_a_terminal_shows_is_in_the_log() {
    let moves = ["\n", "\r", "\x1b[A", "\x1b[B", "\x1b[K", "\x1b[2K", "\x1b[J", "\x1b[4G", "ab", "cdefghijklmnopq"];
    for seed in 0..20_000_u64 {
        let digits = format!("{:012}", seed * 0x9e37_79b9_7f4b % 10_u64.pow(12));
        let written: String = digits.bytes().map(|digit| moves[usize::from(digit - b'0')]).collect();
        let written = format!("{}{written}!", "\n".repeat(12));
        let mut terminal = vt100::Parser::new(40.try_into().unwrap(), (WIDTH as u16).try_into().unwrap(), 0);
        terminal.process(written.replace('\n', "\r\n").as_bytes());
        let log = shown(&[&written]);
        let is_kept = |row: String| log.contains(row.trim());
        assert!(terminal.screen().rows(0, WIDTH as u16).all(is_kept), "{written:?} gave {log}");
    }
}

#[test]
fn a_row_waits_only_until_it_is_old_and_keeps_its_time() {
    let mut rows = Rows::default();
    assert_eq!((rows.write(b"one\nname? ", WIDTH, 5), rows.release(4)), (vec![], vec![]));
    assert_eq!(rows.release(5), [(b"one\n".into(), 5), (b"name? ".into(), 5)]);
    assert_eq!(rows.release(9), []);
}

#[test]
fn no_moves_hold_many_rows_or_lose_the_last_words() {
    let moves = [
        "\x1b[999A",
        "\x1b[999B",
        "\x1b[A",
        "\n",
        "\r\x1b[2K",
        "\x1b[J",
        "\x1b[999C",
        "fourteen chars",
        "\x1b[65535G\t",
    ];
    for seed in 0..moves.len().pow(4) {
        let writes = [0, 1, 2, 3].map(|place| moves[seed / moves.len().pow(place) % moves.len()]);
        let (mut rows, joined) = (Rows::default(), writes.concat().repeat(4));
        rows.write(joined.as_bytes(), WIDTH, 1);
        assert!(rows.page.rows.len() <= 3 * MOST_ROWS, "{writes:?}");
        assert!(shown(&[&writes[..], &["\r\x1b[2Klast"]].concat()).contains("last"), "{writes:?}");
    }
}
