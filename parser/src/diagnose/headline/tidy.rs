//! Takes out of a line what a reader does not need, and fits it into a headline.

use crate::diagnose::location;
use crate::shape::paths;

/// In characters.
pub const LONGEST: usize = 200;
const LONGEST_WORD: usize = 60;
const LONGEST_QUOTE: usize = 90;
const SHORT_CLAUSE: usize = 16;
/// What tools put before each line of a message.
const MARGINS: [&str; 7] = ["npm ERR! ", "npm error ", "E  ", "# ", "what(): ", "cause: ", "Caused by: "];
/// A sentence that starts so says what to do next, and not what went wrong.
const ADVICE: [&str; 24] = [
    "for more ",
    "for further ",
    "more info",
    "get more ",
    "learn more",
    "read more",
    "visit ",
    "run ",
    "re-run ",
    "see ",
    "try ",
    "use ",
    "you can ",
    "you may ",
    "if you ",
    "to ",
    "please report ",
    "please see ",
    "please refer ",
    "hint:",
    "tip:",
    "http://",
    "https://",
    "a complete log ",
];

/// One line of at most [`LONGEST`] characters.
pub fn shorten(text: &str) -> String {
    fit(&tidy(text), LONGEST)
}

/// Without margins, boxes, runs of spaces, the runner's folder, and closing advice.
pub fn tidy(text: &str) -> String {
    let is_frame = |letter: char| letter.is_whitespace() || matches!(letter, '─'..='╿' | '▶' | '⎯');
    let mut rest = text.trim_matches(is_frame);
    while let Some(after) = MARGINS.iter().find_map(|margin| rest.strip_prefix(margin)) {
        rest = after.trim_start_matches(is_frame);
    }
    rest = without_script(without_stamp(rest));
    // MSBuild ends each message with the project's file.
    if let Some((message, _)) = rest.rsplit_once(" [").filter(|(_, end)| end.ends_with("proj]")) {
        rest = message;
    }
    rest = rest.trim_end_matches(" -> [Help 1]");
    // So do linters with a link to the rule.
    if let Some((message, _)) =
        rest.rsplit_once(" https://").filter(|(before, link)| before.ends_with([']', ')']) && !link.contains(' '))
    {
        rest = message;
    }
    let advice = rest
        .match_indices(". ")
        .map(|(at, _)| at + 1)
        .find(|&at| is_advice(&rest[at..]) || rest[at..].starts_with(" Please "));
    let is_rule = |word: &&str| word.len() > 4 && word.bytes().all(|byte| b"-=_*+~".contains(&byte));
    let kept = without_thread_id(&rest[..advice.unwrap_or(rest.len())]);
    let words = kept.into_iter().flat_map(str::split_whitespace).filter(|word| !is_rule(word));
    let tidied = words.flat_map(without_leader).map(paths::without_workspace).collect::<Vec<_>>().join(" ");
    if tidied.is_empty() { text.trim().to_owned() } else { tidied }
}

/// Without a date and time, or the number of MSBuild's node.
fn without_stamp(text: &str) -> &str {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || "-/:.,TZ ".contains(letter));
    let stamp = &text[..text.len() - rest.len()];
    let stamp = &stamp[..stamp.rfind(' ').map_or(0, |space| space + 1)];
    let is_time = stamp.starts_with("20") && stamp.matches(':').count() >= 2 && stamp.len() > "2026-01-01 10:00".len();
    match text.split_once('>') {
        _ if is_time => &text[stamp.len()..],
        Some((node, rest)) if node.parse::<u8>().is_ok() && !rest.starts_with([' ', '&', '/']) => rest,
        _ => text,
    }
}

/// The two sides of the number that Rust gives a thread, which differs in each run.
fn without_thread_id(text: &str) -> [&str; 2] {
    let sides = || {
        let (id, after) = text.strip_prefix("thread '")?.split_once("' (")?.1.split_once(')')?;
        id.parse::<u64>().is_ok().then(|| [&text[..text.len() - after.len() - id.len() - "()".len()], after])
    };
    sides().unwrap_or([text, ""])
}

/// A shell names the file in which the CI system gave it the step's script.
fn without_script(text: &str) -> &str {
    let message = || {
        let (path, rest) = text.split_once(": ")?;
        let (number, message) = rest.trim_start_matches("line ").split_once(": ")?;
        (location::is_runners(path) && !path.contains(' ') && number.parse::<u32>().is_ok()).then_some(message)
    };
    message().unwrap_or(text)
}

/// `name.......Failed` is two words.
fn without_leader(word: &str) -> impl Iterator<Item = &str> {
    let (first, second) = word.split_once(".....").unwrap_or((word, ""));
    [first, second.trim_start_matches('.')].into_iter().filter(|part| !part.is_empty())
}

pub fn is_advice(text: &str) -> bool {
    let text = text.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    ADVICE.iter().any(|start| text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start)))
}

/// Long paths and quotations give way first, then clauses that name nothing,
/// and then the middle, since a message often ends in its reason.
pub fn fit(text: &str, room: usize) -> String {
    if length(text) <= room {
        return text.to_owned();
    }
    let text = text.split(' ').map(|word| short_path(without_package(word))).collect::<Vec<_>>().join(" ");
    if length(&text) <= room {
        return text;
    }
    let text = short_quotes(&text, if text.contains('`') { "`" } else { "'" });
    // A chain of reasons leads from the general to the particular.
    let mut clauses: Vec<&str> = text.split_inclusive(": ").collect();
    while clauses.iter().map(|clause| length(clause)).sum::<usize>() > room
        && let Some(place) =
            (1..clauses.iter().rposition(|clause| super::names_something(clause)).unwrap_or(0)).find(|&place| {
                clauses[place].len() > SHORT_CLAUSE
                    && !clauses[place].contains(['{', ';'])
                    && !super::names_something(clauses[place])
            })
    {
        clauses[place] = "… ";
        clauses.dedup();
    }
    cut(&clauses.concat(), room)
}

fn short_quotes(text: &str, mark: &str) -> String {
    // An apostrophe opens no quotation.
    if text.matches(mark).count() % 2 == 1 {
        return text.to_owned();
    }
    let pieces = text.split(mark).enumerate();
    let short = pieces.map(|(place, piece)| {
        cut(piece, if place % 2 == 1 && !piece.contains("://") { LONGEST_QUOTE } else { usize::MAX })
    });
    short.collect::<Vec<_>>().join(mark)
}

pub fn length(text: &str) -> usize {
    text.chars().count()
}

/// `Cart.adds` for `org.shop.Cart.adds`.
pub fn without_package(word: &str) -> &str {
    let is_package =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    let packages = word.split('.').take_while(is_package);
    let rest = word.get(packages.clone().map(|part| part.len() + 1).sum()..).unwrap_or_default();
    if packages.count() >= 2 && rest.starts_with(char::is_uppercase) { rest } else { word }
}

/// A long path's last folder and its file.
pub fn short_path(word: &str) -> String {
    let is_long = word.len() > LONGEST_WORD && !word.contains("://");
    let quote = &word[..word.len() - word.trim_start_matches(['\'', '"', '`', '(']).len()];
    match word.rmatch_indices(['/', '\\']).nth(1) {
        // The JVM's signatures have slashes too.
        Some((at, _)) if is_long && !word.ends_with(';') => format!("{quote}…{}", &word[at..]),
        _ => word.to_owned(),
    }
}

/// Keeps the start and the last words.
fn cut(text: &str, room: usize) -> String {
    let letters = length(text);
    if letters <= room {
        return text.to_owned();
    }
    let at = |letter: usize| text.char_indices().nth(letter).map_or(text.len(), |(at, _)| at);
    let tail = &text[at(letters - room / 4)..];
    let tail = tail.trim_end_matches([' ', '…']);
    let tail = tail.find(' ').map_or("", |space| &tail[space..]);
    let head = &text[..at(room.saturating_sub(length(tail) + 1))];
    format!("{}…{tail}", head.trim_end_matches([' ', '…']))
}
