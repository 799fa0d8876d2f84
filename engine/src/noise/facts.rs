//! What the finders need to know about each line, so that the text need not be kept.

use super::NoiseKind;
use super::frames::{self, Frame};
use whyred_parser::shape::Shape;
use whyred_parser::text::Line;
use whyred_parser::text::Tag;

/// A line's kind shows in its first bytes.
const TELLING_BYTES: usize = 400;
/// Indented lines further than this from an error or a warning are a listing, and no longer its explanation.
const LONGEST_DIAGNOSTIC: usize = 40;

pub struct Facts {
    /// Equal for lines that say the same. `None` for a line that is never part of a repeat.
    pub exact: Option<Shape>,
    /// Equal for like lines. `None` for a line that is never part of a run.
    pub coarse: Option<Shape>,
    /// Whether it reads as a sentence or as code, where equal first words mean little.
    pub is_wordy: bool,
    pub frame: Option<Frame>,
    pub noise: Option<NoiseKind>,
}

#[derive(Default)]
pub struct Reader {
    facts: Vec<Facts>,
    frames: frames::Reader,
    /// The index and the indentation of the error or warning that is being explained.
    diagnostic: Option<(usize, usize)>,
}

impl Reader {
    pub fn line(&mut self, line: &Line) {
        let text = &line.text[..line.text.floor_char_boundary(TELLING_BYTES)];
        let indented = without_prefix(text);
        let content = indented.trim_ascii_start();
        let indent = indented.len() - content.len();
        let frame = self.frames.line(content, indent, &mut self.facts);

        let index = self.facts.len();
        let is_trouble = line.tag == Tag::Error || tells_of_trouble(text);
        // Loggers dump settings at this level too. Such lines fold, but only under one another.
        let is_warning = line.tag == Tag::Warning;
        self.diagnostic = self.diagnostic.filter(|&(start, depth)| {
            !content.is_empty() && (indent > depth || is_excerpt(content)) && index - start <= LONGEST_DIAGNOSTIC
        });
        let exact = (line.tag != Tag::Heading && line.is_last_part).then(|| Shape::of_problem(line.text));
        let coarse = match exact {
            _ if frame.is_some() || self.diagnostic.is_some() || is_excerpt(content) => None,
            Some(_) if !is_trouble => Some(Shape(Shape::coarse(text).0 ^ u64::from(is_warning))),
            _ => exact,
        };
        if (is_trouble || is_warning) && self.diagnostic.is_none() {
            self.diagnostic = Some((index, indent));
        }
        self.facts.push(Facts { exact, coarse, is_wordy: is_wordy(content), frame, noise: None });
    }

    pub fn finish(self) -> Vec<Facts> {
        self.facts
    }
}

/// Drops what a logger puts before each line, such as `#12 3.41` or `[10:02:11] [main]`.
fn without_prefix(mut text: &str) -> &str {
    while let Some((field, rest)) = text.split_once([' ', '\t']) {
        let is_stamp = field.starts_with(|first: char| first.is_ascii_digit()) && field.contains(['.', ':', '-']);
        let is_step =
            field.starts_with('#') && rest.starts_with(|first: char| first.is_ascii_digit()) && !rest.starts_with("0x");
        if !(is_stamp || is_step || field.starts_with('[') && field.ends_with(']')) {
            break;
        }
        text = rest;
    }
    text
}

fn tells_of_trouble(text: &str) -> bool {
    const WORDS: [&str; 9] = ["error", "warning", "fatal", "failed", "fail", "failure", "err!", "panicked", "note"];
    text.split_ascii_whitespace().any(|field| {
        let word = field.trim_start_matches(['[', '*']).split([':', '[', ']']).next().unwrap_or_default();
        WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
            || field.ends_with("Error:")
            || field.ends_with("Exception:")
    })
}

/// Whether it quotes source code or a difference: `12 | code`, `> code`, pytest's `E   …` or `-   old`.
fn is_excerpt(content: &str) -> bool {
    let after_number = content.trim_start_matches(|first: char| first.is_ascii_digit() || first == '>' || first == ' ');
    after_number.starts_with(['|', '│']) || ["E  ", ">  ", "+  ", "-  "].iter().any(|mark| content.starts_with(mark))
}

fn is_wordy(content: &str) -> bool {
    let is_word = |field: &str| field.trim_end_matches([',', '.']).bytes().all(|byte| byte.is_ascii_alphabetic());
    let words = content.split_ascii_whitespace().filter(|field| is_word(field)).count();
    words >= 3 && words * 3 > content.split_ascii_whitespace().count() * 2 || content.ends_with([';', '{', ',', ')'])
}
