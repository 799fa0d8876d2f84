//! Commands that a shell traces (`+ command`) or that the CI system echoes.

use super::runs::starts_step;
use crate::outline::{Builder, Rank};
use crate::text::Line;
use crate::text::Tag;
use crate::units::LineNo;
use crate::verdict::Verdict;

/// These end the command before them, but what follows them is not their output.
const BUILTINS: [&str; 24] = [
    "[", "[[", ":", "case", "cd", "declare", "echo", "exit", "export", "false", "for", "local", "popd", "printf",
    "pushd", "return", "set", "shift", "shopt", "test", "trap", "true", "umask", "unset",
];
/// Traced right after a command, these are the rest of its pipeline.
const FILTERS: [&str; 11] = ["awk", "cut", "grep", "head", "sed", "sort", "tail", "tee", "tr", "ts", "xcpretty"];

#[derive(Clone, Default)]
pub struct Shell {
    /// The added lines of a diff look like traces.
    is_in_diff: bool,
    /// The last line of the last traced pipeline.
    traced: Option<LineNo>,
}

impl Shell {
    #[inline]
    pub fn wants(&self, line: &Line) -> bool {
        (self.is_in_diff || line.tag == Tag::Command || matches!(line.text.as_bytes(), [b'+' | b'@', ..]))
            && line.tag != Tag::Heading
            && !line.text.trim_ascii_start().is_empty()
    }

    /// Says whether the line is part of a diff, and so no tool's.
    pub fn line(&mut self, line: &Line, outline: &mut Builder) -> bool {
        match line.text.as_bytes() {
            _ if line.tag == Tag::Command => {
                if !starts_step(outline) {
                    outline.open_tool(Rank::Command, line.text.strip_prefix("$ ").unwrap_or(line.text), true);
                }
            }
            [b'@', b'@', b' ', ..] => self.is_in_diff = true,
            [b'+' | b'-' | b' ' | b'\t' | b'\\', ..] if self.is_in_diff => {
                self.is_in_diff = !line.text.starts_with("+ exit ");
            }
            [b'+', ..] => self.trace(line, outline),
            _ => self.is_in_diff = false,
        }
        self.is_in_diff && line.tag != Tag::Command
    }

    fn trace(&mut self, line: &Line, outline: &mut Builder) {
        // Three signs are as likely to head a diff as to trace a command.
        let Some(command) = line.text.strip_prefix("+ ").or(line.text.strip_prefix("++ ")) else { return };
        let program = command.split(' ').next().unwrap_or_default().trim_matches('\'');
        let is_follower = self.traced == Some(line.number - 1);
        if program.contains('=') || BUILTINS.contains(&program) {
            outline.end_tools(Rank::Command, outline.here().before());
            if command == "exit 0" {
                outline.set_status(outline.tool(Rank::Phase), Verdict::Passed);
                outline.may_end(outline.tool(Rank::Phase));
            }
        } else if is_follower && FILTERS.contains(&program) {
            self.traced = Some(line.number);
        } else if is_program(program) {
            self.traced = Some(line.number);
            outline.open_tool(Rank::Command, command, true);
        }
    }
}

/// Tells a command from an item in a list, such as a package that was installed.
fn is_program(word: &str) -> bool {
    let is_spelt_so = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./+~".contains(&byte));
    is_spelt_so && word.starts_with(|first: char| first.is_ascii_lowercase() || matches!(first, '.' | '/' | '_'))
}
