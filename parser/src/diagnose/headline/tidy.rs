//! Takes out of a line what a reader does not need, and fits it into a headline.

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
    let words = rest[..advice.unwrap_or(rest.len())].split_whitespace().filter(|word| !is_rule(word));
    let tidied = words.flat_map(without_leader).map(paths::without_workspace).collect::<Vec<_>>().join(" ");
    if tidied.is_empty() { text.trim().to_owned() } else { tidied }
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
    let pieces = text.split('`').enumerate();
    let short = pieces.map(|(place, piece)| cut(piece, if place % 2 == 1 { LONGEST_QUOTE } else { usize::MAX }));
    let text = short.collect::<Vec<_>>().join("`");
    // A chain of reasons leads from the general to the particular.
    let mut clauses: Vec<&str> = text.split_inclusive(": ").collect();
    while clauses.iter().map(|clause| length(clause)).sum::<usize>() > room
        && let Some(place) = (1..clauses.iter().rposition(|clause| super::names_something(clause)).unwrap_or(0))
            .find(|&place| clauses[place].len() > SHORT_CLAUSE && !super::names_something(clauses[place]))
    {
        clauses[place] = "… ";
    }
    cut(&clauses.concat(), room)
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

fn short_path(word: &str) -> String {
    match word.rmatch_indices(['/', '\\']).nth(1) {
        Some((at, _)) if word.len() > LONGEST_WORD && !word.contains("://") => format!("…{}", &word[at..]),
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
