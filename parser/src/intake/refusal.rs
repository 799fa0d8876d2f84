//! Tells what is no log from its first bytes, and says what to do about it.

use crate::text::encoding::{decode, without_mark};
use crate::words::clip;

const OTHER_ARCHIVES: [(&[u8], &str); 3] =
    [(b"7z\xbc\xaf\x27\x1c", "a 7z archive"), (b"Rar!\x1a\x07", "a RAR archive"), (b"\x04\x22\x4d\x18", "LZ4 data")];
const OTHER_FILES: [(&[u8], &str); 5] = [
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
    (b"GIF89a", "an image"),
    (b"%PDF-", "a PDF document"),
    (b"\x7fELF", "a binary file"),
];

/// Why an input that starts with `head` is no log, as a message for the user.
pub fn of(head: &[u8], is_whole: bool) -> Option<String> {
    let text = without_mark(head).trim_ascii_start();
    let named = |kinds: &[(&[u8], &'static str)]| kinds.iter().find(|kind| head.starts_with(kind.0)).map(|kind| kind.1);
    if text.is_empty() && is_whole {
        Some("The file is empty. Check that the job wrote to it and that the download finished.".into())
    } else if let Some(kind) = named(&OTHER_ARCHIVES) {
        Some(format!("This is {kind}, which whyred cannot unpack. Unpack it, and open the result."))
    } else if let Some(kind) = named(&OTHER_FILES).or_else(|| is_binary(head).then_some("a binary file")) {
        Some(format!("This is {kind}, not a log. Choose the job's text output."))
    } else {
        web_page(text)
    }
}

/// For a member of an archive or a folder. A log may print a rule file, so its name counts too.
pub fn rule_file(name: &str, head: &[u8]) -> Option<String> {
    (name.to_ascii_lowercase().ends_with(".toml") && is_rule_file(head)).then(|| {
        "This is a rule file, not a log. To use it, drop it on the page by itself, or pass it to --rules.".into()
    })
}

/// Whether a `.toml` file is meant as rules, be they valid or not.
pub fn is_rule_file(bytes: &[u8]) -> bool {
    decode(bytes).split(['\n', '\r']).any(|line| line.replace([' ', '\t'], "").starts_with("[[rule]]"))
}

/// A run of NULs counts once, because a log that was truncated or written twice has long ones.
pub fn is_binary(head: &[u8]) -> bool {
    let nuls = memchr::memchr_iter(0, head).count();
    let is_odd = |pair: &&[u8]| matches!(pair, [1..=255, 0] | [_, 1..=6 | 16..=26 | 28..=31]);
    let odd = head.windows(2).filter(is_odd).count();
    nuls == head.len() || odd > 3 && odd * 20 > head.len() - nuls
}

fn web_page(text: &[u8]) -> Option<String> {
    text.starts_with(b"<").then_some(())?;
    let lower = text.to_ascii_lowercase();
    let mut markup = &lower[..];
    while markup.starts_with(b"<?xml") || markup.starts_with(b"<!--") {
        let end: &[u8] = if markup[1] == b'?' { b"?>" } else { b"-->" };
        markup = markup[whyred_scan::find(markup, end)? + end.len()..].trim_ascii_start();
    }
    ["<!doctype html", "<html", "<head>"].iter().find(|start| markup.starts_with(start.as_bytes()))?;
    let title = whyred_scan::find(&lower, b"<title").and_then(|at| {
        let title = text[at..].split(|byte| b"<>".contains(byte)).nth(2)?;
        let title = String::from_utf8_lossy(title).replace(char::is_control, " ");
        Some(format!(" titled “{}”", clip(title.trim(), 80))).filter(|_| !title.trim().is_empty())
    });
    Some(format!(
        "This is an HTML page{}, not a log. Sign in if the site asks you to, download the raw log, and open that.",
        title.unwrap_or_default()
    ))
}
