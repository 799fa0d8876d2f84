//! Reads a rules file. Every error names its line and says what to do.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Block, Headline, Pattern, Role, Rule};
use crate::evidence::prefix;
use crate::outline::Ending;
use crate::text::encoding;
use crate::words::clip;

const VERSION: u64 = 1;
const LARGEST_FILE: usize = 1 << 20;
const MOST_RULES: usize = 2000;
const KEYS: &str = "name, tool, pattern, unless, role, kind, weight, why, guess, block, until, since, headline, \
    detail, ending, follows_subtests, matches, misses";
const ROLES: [(&str, Role); 11] = [
    ("cause", Role::Cause),
    ("test", Role::Test),
    ("wrapper", Role::Wrapper),
    ("warning", Role::Warning),
    ("ignore", Role::Ignore),
    ("progress", Role::Progress),
    ("passed", Role::Passed),
    ("totals", Role::Totals),
    ("retry", Role::Retry),
    ("success", Role::Success),
    ("reproduce", Role::Reproduce),
];
const BLOCKS: [(&str, Block); 5] = [
    ("line", Block::Line),
    ("indented", Block::Indented),
    ("paragraph", Block::Paragraph),
    ("traceback", Block::Traceback),
    ("diff", Block::Diff),
];
const ENDINGS: [(&str, Ending); 2] = [("killed", Ending::Killed), ("timed-out", Ending::TimedOut)];
const HEADLINES: [(&str, Headline); 3] =
    [("line", Headline::Line), ("inner", Headline::Inner), ("joined", Headline::Joined)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// The tests check its patterns and samples, so that reading it compiles nothing.
    BuiltIn,
    Team,
}

type Value<'a> = Spanned<DeValue<'a>>;
/// Where it is, and what is wrong.
type Fault = (Range<usize>, String);

pub fn read(toml: &str, author: Author) -> Result<Vec<Rule>, String> {
    if toml.len() > LARGEST_FILE {
        return Err("A rules file may hold 1 MiB at most. Is this a log?".into());
    }
    let toml = toml.trim_start_matches('\u{feff}');
    rules(toml, author).map_err(|(span, message)| format!("line {}: {message}", line_breaks(toml, span.start) + 1))
}

fn line_breaks(toml: &str, before: usize) -> usize {
    toml.bytes().take(before).filter(|&byte| byte == b'\n').count()
}

pub fn decode(bytes: &[u8]) -> Result<String, String> {
    encoding::decode_exactly(bytes).map(Into::into)
}

fn rules(toml: &str, author: Author) -> Result<Vec<Rule>, Fault> {
    let table = DeTable::parse(toml).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let line = toml.split('\n').nth(line_breaks(toml, span.start)).unwrap_or_default();
        let hint = match () {
            () if error.message().contains("escape") => {
                " Write a pattern in 'single quotes', where a backslash is only that."
            }
            () if line.starts_with("```") => " Remove the Markdown fence around it.",
            () if line.contains('\u{a0}') => " The line holds a no-break space. Type its spaces again.",
            () if line.contains(['‘', '’', '“', '”']) => " The line holds curly quotes. Use straight ones.",
            () => "",
        };
        (span, format!("This is not valid TOML: {}.{hint}", error.message()))
    })?;
    let table = table.get_ref();
    let version = table.get("version").ok_or((0..0, format!("Start the file with `version = {VERSION}`.")))?;
    if integer(version) != Some(VERSION) {
        let message =
            format!("This whyred reads `version = {VERSION}`. Write that, or update whyred for a newer file.");
        return Err((version.span(), message));
    }
    if let Some(key) = table.keys().find(|key| !matches!(key.get_ref().as_ref(), "version" | "rule")) {
        return Err((
            key.span(),
            format!("{} is not known here. Start each rule with [[rule]].", quoted(key.get_ref())),
        ));
    }
    let Some(list) = table.get("rule") else { return Ok(Vec::new()) };
    let list = list.get_ref().as_array().ok_or_else(|| not_a_rule(list))?;
    if let Some(extra) = list.get(MOST_RULES) {
        return Err((extra.span(), format!("A file may hold {MOST_RULES} rules at most.")));
    }
    list.iter().map(|value| rule(value, author)).collect()
}

fn not_a_rule(value: &Value) -> Fault {
    (value.span(), "Start each rule with [[rule]], in double brackets.".into())
}

fn rule(value: &Value, author: Author) -> Result<Rule, Fault> {
    let table = value.get_ref().as_table().ok_or_else(|| not_a_rule(value))?;
    if let Some(key) = table.keys().find(|key| !KEYS.split(", ").any(|known| known == key.get_ref())) {
        return Err((key.span(), format!("A rule has no key {}. Choose from: {KEYS}.", quoted(key.get_ref()))));
    }
    let words = |key: &str| table.get(key).map(|value| string(value).map(str::to_owned)).transpose();
    let regex = |key: &str| table.get(key).map(|value| pattern(value, author)).transpose();
    let samples = |key: &str| -> Result<Vec<String>, Fault> {
        list(table.get(key)).iter().map(|value| string(value).map(str::to_owned)).collect()
    };
    let patterns =
        |key: &str| list(table.get(key)).iter().map(|value| pattern(value, author)).collect::<Result<_, _>>();
    let role = choice(table.get("role"), &ROLES)?.unwrap_or(Role::Cause);
    let weight = |value: &Value| {
        let weight = integer(value).filter(|weight| *weight <= 100);
        weight.map(|weight| weight as u8).ok_or((value.span(), "A weight is a whole number from 0 to 100.".into()))
    };
    let flag = |value: &Value| value.get_ref().as_bool().ok_or((value.span(), "Write true or false.".into()));
    let rule = Rule {
        name: words("name")?.unwrap_or_default(),
        tool: words("tool")?,
        patterns: patterns("pattern")?,
        unless: patterns("unless")?,
        role,
        kind: words("kind")?.unwrap_or_else(|| if role == Role::Test { "test" } else { "error" }.into()),
        weight: table.get("weight").map(weight).transpose()?.unwrap_or(if role == Role::Wrapper { 10 } else { 100 }),
        why: words("why")?,
        is_guess: table.get("guess").map(flag).transpose()?.unwrap_or(false),
        is_own: author == Author::Team,
        block: choice(table.get("block"), &BLOCKS)?.unwrap_or(match role {
            Role::Cause | Role::Test | Role::Warning => Block::Indented,
            _ => Block::Line,
        }),
        until: regex("until")?,
        since: regex("since")?,
        headline: choice(table.get("headline"), &HEADLINES)?.unwrap_or(if role == Role::Test {
            Headline::Inner
        } else {
            Headline::Line
        }),
        detail: regex("detail")?,
        ending: choice(table.get("ending"), &ENDINGS)?,
        follows_subtests: table.get("follows_subtests").map(flag).transpose()?.unwrap_or(false),
        matches: samples("matches")?,
        misses: samples("misses")?,
    };
    if rule.patterns.is_empty() {
        return Err((value.span(), "This rule needs a pattern, such as pattern = '^Deploy refused'.".into()));
    }
    if author == Author::Team {
        check_samples(&rule, table)?;
    }
    Ok(rule)
}

fn check_samples(rule: &Rule, table: &DeTable) -> Result<(), Fault> {
    for (key, is_wanted, fault) in [("matches", true, "does not match"), ("misses", false, "matches")] {
        for value in list(table.get(key)) {
            let sample = string(value)?;
            let bare = prefix::split(sample).bare;
            let fits = |pattern: &Pattern| pattern.is_match(sample) || pattern.is_match(bare);
            if (rule.patterns.iter().any(fits) && !rule.excepts(sample, bare)) != is_wanted {
                return Err((value.span(), format!("The pattern {fault} {}, a sample in `{key}`.", quoted(sample))));
            }
        }
    }
    Ok(())
}

fn pattern(value: &Value, author: Author) -> Result<Pattern, Fault> {
    let source = string(value)?;
    let pattern = Pattern::new(source, author == Author::Team);
    if author == Author::BuiltIn {
        return Ok(pattern);
    }
    let message = match pattern.compiled() {
        // The last line of the library's message is the reason, under a drawing of the place.
        Err(error) => {
            let error = error.to_string();
            let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
            format!("This is not a valid pattern: {reason}.")
        }
        Ok(_) if source.contains('\u{8}') => "In double quotes, \\b is a backspace. Use 'single quotes'.".into(),
        Ok(_) => return Ok(pattern),
    };
    Err((value.span(), message))
}

/// One value stands for a list of one.
fn list<'a, 'i>(value: Option<&'a Value<'i>>) -> &'a [Value<'i>] {
    value.map_or(&[], |value| value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| list))
}

fn string<'a>(value: &'a Value) -> Result<&'a str, Fault> {
    let text = value.get_ref().as_str().filter(|text| !text.is_empty());
    text.ok_or((value.span(), "Write some text here, in quotes.".into()))
}

fn integer(value: &Value) -> Option<u64> {
    value.get_ref().as_integer().and_then(|number| u64::from_str_radix(number.as_str(), number.radix()).ok())
}

fn choice<T: Copy>(value: Option<&Value>, choices: &[(&str, T)]) -> Result<Option<T>, Fault> {
    let Some(value) = value else { return Ok(None) };
    let name = string(value)?;
    let found = choices.iter().find(|(known, _)| *known == name).map(|(_, choice)| Some(*choice));
    found.ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        (value.span(), format!("{} is not known here. Choose from: {}.", quoted(name), names.join(", ")))
    })
}

fn quoted(text: &str) -> String {
    format!("{:?}", clip(text, 80))
}
