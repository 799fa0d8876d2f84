//! Versions that name nothing on their own line: `v20.1.0` after `node --version`, and the `Version:` under a
//! runner's `Image:`.

use super::VersionKind;
use super::mentions::is_version;
use crate::units::LineNo;

/// A CI system may echo a whole script, and its environment, before the first answer.
const LONGEST_WAIT: u64 = 60;
/// These answer with a number alone. Any other tool is believed to only on the very next line.
const TERSE_TOOLS: &[&str] = &["node", "npm", "npx", "yarn", "pnpm", "bun", "dotnet", "nvm", "corepack"];
const RUNNER_IMAGE: &str = "runner image";
const LONGEST_LINE: usize = 200;

#[derive(Clone, Default)]
pub struct Questions {
    /// The tools that were asked and have not answered, earliest first.
    open: Vec<(String, LineNo)>,
}

pub enum Heard<'a> {
    Nothing,
    /// A question, or an answer to none.
    Unpaired,
    Answer(VersionKind, String, &'a str),
}

impl Questions {
    pub fn hear<'a>(&mut self, text: &'a str, line: LineNo) -> Heard<'a> {
        if text.len() > LONGEST_LINE {
            return Heard::Nothing;
        }
        self.open.retain(|(tool, asked)| line <= *asked + if is_terse(tool) { LONGEST_WAIT } else { 1 });
        if let Some(version) = answer(text) {
            // Of the terse tools, only Node writes a `v`.
            let fits = |tool: &str| !is_terse(tool) || (tool == "node") == version.starts_with('v');
            let Some(place) = self.open.iter().position(|(tool, _)| fits(tool)) else { return Heard::Unpaired };
            let (tool, _) = self.open.remove(place);
            let kind = if tool == RUNNER_IMAGE { VersionKind::Image } else { VersionKind::Tool };
            return Heard::Answer(kind, tool, version);
        }
        let mut heard = Heard::Nothing;
        for tool in asked(text) {
            heard = Heard::Unpaired;
            match self.open.iter_mut().find(|(known, _)| known == tool) {
                Some((_, asked)) => *asked = line,
                None => self.open.push((tool.into(), line)),
            }
        }
        heard
    }
}

fn is_terse(tool: &str) -> bool {
    TERSE_TOOLS.contains(&tool)
}

/// Alone, two numbers are as often a measurement, and four are an address.
fn answer(text: &str) -> Option<&str> {
    match text.strip_prefix("Version").map(|rest| rest.trim_start_matches([':', ' '])) {
        Some(version) => is_version(version).then_some(version),
        None => (is_version(text) && text.split('-').next()?.matches('.').count() == 2).then_some(text),
    }
}

fn asked(text: &str) -> Vec<&str> {
    if text.starts_with("Image: ") || text.starts_with("Environment: ") && text.contains('-') {
        return vec![RUNNER_IMAGE];
    }
    if !text.contains(" -v") && !text.contains(" --version") {
        return Vec::new();
    }
    let tool = |command| {
        let command = str::trim_end(command);
        let start = command.strip_suffix(" --version").or(command.strip_suffix(" -v"))?;
        let tool = start.rsplit([' ', '/', '\\']).next()?;
        let tool = tool.strip_suffix(".exe").or(tool.strip_suffix(".cmd")).unwrap_or(tool);
        tool.starts_with(|first: char| first.is_ascii_alphabetic()).then_some(tool)
    };
    text.split(['&', ';']).filter_map(tool).collect()
}
