//! A step with no name is titled by its script's first line, which is often `set -ex` or a comment.

use crate::outline::{Builder, SectionId};

/// Words that start a line which only prepares, explains or branches.
#[rustfmt::skip]
const PREPARING: [&str; 27] = [
    "set", "shopt", "export", "unset", "cd", "pushd", "mkdir", "source", ".", "trap", "echo", "printf", "Write-Host",
    "if", "then", "else", "elif", "fi", "for", "while", "do", "done", "break", "continue", "exit", "{", "}",
];

/// Whether a line of a script says nothing of what the script is for.
pub fn is_preamble(line: &str) -> bool {
    let line = line.trim();
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_assignment =
        word.contains('=') && (rest.is_empty() || word.contains(['"', '\'', '('])) || rest.starts_with("= ");
    let runs_more = || line.contains(" && ") || line.contains(" | ");
    line.is_empty()
        || line.starts_with('#')
        || is_assignment
        || defines_function(line)
        || PREPARING.contains(&word) && !runs_more()
}

fn defines_function(line: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it));
    line.starts_with("function ")
        || whyred_scan::split_once(line, "()")
            .is_some_and(|(name, body)| is_name(name.trim_end()) && body.trim_start().starts_with('{'))
}

fn opens_function(line: &str) -> bool {
    defines_function(line) && line.trim_end().ends_with('{')
}

/// Whether a line with no marker may be a step's heading, and not advice such as "Run `npm audit` for details."
pub fn is_bare_heading(text: &str) -> bool {
    let is_sentence = text.strip_suffix(['.', ':', '!']).is_some_and(|rest| rest.ends_with(char::is_alphabetic));
    text.strip_prefix("Run ").is_some_and(|command| !command.starts_with(['`', '"', '\'', '-']) && !is_sentence)
}

/// Looks through an echoed script for its first real command.
#[derive(Clone)]
pub struct Search {
    step: Option<SectionId>,
    is_continued: bool,
    is_in_function: bool,
}

impl Search {
    /// `None` when the script's first line will do.
    pub fn of(first_line: &str, step: Option<SectionId>) -> Option<Self> {
        is_preamble(first_line).then_some(Self {
            step,
            is_continued: false,
            is_in_function: opens_function(first_line),
        })
    }

    /// Takes the script's next line.
    pub fn is_over(&mut self, line: &str, outline: &mut Builder) -> bool {
        let is_continued = std::mem::replace(&mut self.is_continued, line.ends_with('\\'));
        self.is_in_function = if self.is_in_function { line.trim_end() != "}" } else { opens_function(line) };
        if is_continued || self.is_in_function || is_preamble(line) {
            // What follows is a document, and no command.
            return line.contains("<<");
        }
        outline.retitle(self.step, &format!("Run {}", line.trim_end_matches('\\').trim()));
        true
    }
}
