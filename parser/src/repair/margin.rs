//! What a tool or a page put in front of every line: its number, an indent or a quotation mark. No line is dropped,
//! so the lines keep their numbers.

use crate::filter::{Filter, UNIT_BYTES};
use crate::text::encoding::without_mark;

/// A title, a prompt or a code fence may stand above and below.
const MOST_OTHER_LINES: usize = 5;
const FEWEST_LINES: usize = 3;
/// More would be a Unix time.
const MOST_DIGITS: usize = 8;
/// `cat -n` and `nl`, `grep -n`, an editor, `bat`, and `less -N`.
const SEPARATORS: [&str; 7] = ["\t", ": ", ":", " | ", " │ ", "  ", " "];

#[derive(Clone)]
enum Kind {
    /// A number, and this after it.
    Numbers(&'static str),
    /// A page's gutter, copied as a line before each line.
    NumbersAbove,
    Indent(Vec<u8>),
}

#[derive(Clone)]
pub struct Margin {
    kind: Kind,
    /// Whether nothing but a margin looks like this. If not, a log must show under it.
    pub is_certain: bool,
    is_mid_line: bool,
}

impl Margin {
    pub fn detect(head: &[u8], is_whole: bool) -> Option<Self> {
        let mut lines: Vec<&[u8]> = without_mark(head).split(|&byte| byte == b'\n').collect();
        lines.pop_if(|_| !is_whole);
        lines.retain(|line| !line.trim_ascii().is_empty());
        let (kind, is_certain) =
            numbers(&lines).or_else(|| indent(&lines, is_whole)).or_else(|| numbers_above(&lines))?;
        Some(Self { kind, is_certain, is_mid_line: false })
    }

    /// The length of the margin at the start of `line`.
    fn of(&self, line: &[u8]) -> usize {
        let text = line.trim_ascii_end();
        match &self.kind {
            Kind::Numbers(separator) => numbered(line, separator).map_or(0, |(_, length)| length),
            Kind::NumbersAbove => number(text).filter(|&(_, length)| length == text.len()).map_or(0, |_| text.len()),
            Kind::Indent(indent) if line.starts_with(indent) => indent.len(),
            Kind::Indent(indent) => usize::from(text == indent.trim_ascii_end()) * text.len(),
        }
    }

    /// What is left of `text`.
    pub fn taken_off(&self, text: &[u8]) -> Vec<u8> {
        text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| self.rest(line)).copied().collect()
    }

    fn rest<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        let line = without_mark(line);
        &line[self.of(line)..]
    }
}

impl Filter for Margin {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let mut end = 0;
        for line in input.split_inclusive(|&byte| byte == b'\n') {
            if end >= UNIT_BYTES {
                break;
            }
            end += line.len();
            let is_rest = std::mem::replace(&mut self.is_mid_line, !line.ends_with(b"\n"));
            out.extend_from_slice(if is_rest { line } else { self.rest(line) });
        }
        Ok(end)
    }
}

/// The number that a line starts with, and where it ends.
fn number(line: &[u8]) -> Option<(u32, usize)> {
    let start = line.iter().take_while(|&&byte| byte == b' ').count();
    let digits = line[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value = str::from_utf8(&line[start..start + digits]).ok()?.parse().ok()?;
    (digits <= MOST_DIGITS).then_some((value, start + digits))
}

fn numbered(line: &[u8], separator: &str) -> Option<(u32, usize)> {
    let (value, end) = number(line)?;
    match &line[end..] {
        // The number is a time's hour.
        [b':', b'0'..=b'5', _, b':', b'0'..=b'5', _, after, ..] if *after != b':' => None,
        rest if rest.starts_with(separator.as_bytes()) => Some((value, end + separator.len())),
        // grep's lines of context.
        [b'-', ..] if separator == ":" => Some((value, end + 1)),
        // An empty line may have lost the space after its number.
        rest => {
            (rest.trim_ascii_end() == separator.trim_end().as_bytes()).then(|| (value, line.trim_ascii_end().len()))
        }
    }
}

fn is_nearly_all(count: usize, lines: &[&[u8]]) -> bool {
    count >= FEWEST_LINES && count + MOST_OTHER_LINES.min(count / 2) >= lines.len()
}

/// They rise from line to line. Other numbers do too, such as seconds, but seldom by one each time.
fn numbers(lines: &[&[u8]]) -> Option<(Kind, bool)> {
    let lines: Vec<&[u8]> = lines.iter().copied().filter(|line| line.trim_ascii_end() != b"--").collect();
    let read = |separator| -> Vec<u32> { lines.iter().filter_map(|line| Some(numbered(line, separator)?.0)).collect() };
    let (separator, values) =
        SEPARATORS.into_iter().rev().map(|it| (it, read(it))).max_by_key(|(_, found)| found.len())?;
    let has_text = lines.iter().filter(|line| line.iter().any(|byte| !b"0123456789 \r".contains(byte))).count();
    let steps_of_one = values.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
    let is_usual = matches!(separator, "\t" | ":") || lines.iter().any(|line| line.starts_with(b" "));
    (is_nearly_all(values.len(), &lines) && values.is_sorted_by(|a, b| a < b) && has_text * 2 > lines.len())
        .then_some((Kind::Numbers(separator), is_usual && (steps_of_one + 1) * 10 >= values.len() * 9))
}

fn numbers_above(lines: &[&[u8]]) -> Option<(Kind, bool)> {
    let alone = |line: &&[u8]| number(line).filter(|&(_, end)| end == line.trim_ascii_end().len()).map(|found| found.0);
    let values: Vec<u32> = lines.iter().filter_map(alone).collect();
    let steps_of_one = values.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
    let is_gutter = steps_of_one >= FEWEST_LINES && steps_of_one * 2 > values.len() && values.len() * 4 > lines.len();
    is_gutter.then_some((Kind::NumbersAbove, false))
}

/// Many tools indent most of their lines, so only a whole file that is indented throughout is certain.
fn indent(lines: &[&[u8]], is_whole: bool) -> Option<(Kind, bool)> {
    let width = |line: &[u8]| line.iter().take_while(|byte| b" \t>".contains(byte)).count();
    let indented: Vec<&[u8]> = lines.iter().copied().filter(|line| width(line) > 0).collect();
    let with_text = || indented.iter().filter(|line| width(line) < line.trim_ascii_end().len());
    let first = with_text().next()?;
    let shared = |line: &&[u8]| first[..width(first)].iter().zip(*line).take_while(|(a, b)| a == b).count();
    let margin = &first[..with_text().map(shared).min()?];
    // cargo indents by three or more, to line its words up.
    let is_usual = matches!(margin, b"  " | b"    " | b"        " | b"\t" | b"> ");
    (!margin.is_empty() && is_nearly_all(indented.len(), lines))
        .then(|| (Kind::Indent(margin.to_vec()), is_whole && is_usual && indented.len() == lines.len()))
}
