//! Numbers as people read them, the same in the page and the terminal.

use crate::units::{Micros, SECOND};

/// `48,310`
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 line`, `1,200 lines`, `2 matches`
pub fn count(value: u64, noun: &str) -> String {
    let ending = match value {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", number(value))
}

/// `40ms`, `3.5s`, `26s`, `8m 05s`, `2h 03m`
pub fn duration(time: Micros) -> String {
    let millis = time.max(0).saturating_add(500) / 1000;
    let (tenths, whole) = ((millis + 50) / 100, (millis + 500) / 1000);
    match whole {
        _ if millis < 1000 => format!("{millis}ms"),
        _ if tenths < 100 => format!("{}.{}s", tenths / 10, tenths % 10),
        ..60 => format!("{whole}s"),
        60..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        _ => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
    }
}

/// `9:22`, `1:09:22`
pub fn stopwatch(time: Micros) -> String {
    let whole = time.max(0) / SECOND;
    match whole / 3600 {
        0 => format!("{}:{:02}", whole / 60, whole % 60),
        hours => format!("{hours}:{:02}:{:02}", whole / 60 % 60, whole % 60),
    }
}

/// `88%`, `0.4%`, `<0.1%`, from a share of 0 to 1
pub fn percent(share: f64) -> String {
    match (share * 1000.0).round() as u64 {
        0 => "<0.1%".into(),
        tenths @ ..10 => format!("0.{tenths}%"),
        _ => format!("{}%", (share * 100.0).round() as u64),
    }
}

/// `512 B`, `6.4 MB`
pub fn size(bytes: u64) -> String {
    let units = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "KB")];
    match units.into_iter().find(|(unit, _)| bytes >= *unit) {
        Some((unit, name)) => format!("{}.{} {name}", bytes / unit, bytes % unit * 10 / unit),
        None => format!("{bytes} B"),
    }
}

/// `2026-03-01T10:00:00Z`, from seconds since 1970. Without a zone, it has no `Z`.
pub fn rfc_3339(seconds: i64, is_utc: bool) -> Option<String> {
    let moment = time::OffsetDateTime::from_unix_timestamp(seconds).ok()?;
    let ((year, month, day), (hour, minute, second)) = (moment.to_calendar_date(), moment.to_hms());
    let zone = if is_utc { "Z" } else { "" };
    Some(format!("{year:04}-{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{zone}", month as u8))
}

/// For a terminal: nothing in it can move the cursor, start a line or turn one around.
pub fn printable(text: &str) -> String {
    let safe = |letter: char| match letter {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if letter.is_control() => '\u{fffd}',
        _ => letter,
    };
    text.chars().map(safe).collect()
}

/// At most `bytes` of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}

/// A key to sort names by. Each number stands behind its length, so that `2` sorts before `10`.
pub fn name_order(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 8);
    for part in name.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        let zeros = part.iter().take_while(|&&byte| byte == b'0').count();
        if part[0].is_ascii_digit() {
            key.extend([b'0', (part.len() - zeros).min(255) as u8]);
        }
        key.extend_from_slice(&part[zeros..]);
    }
    key
}

/// Whether it is `http` or `https`. No other address from a log or a service is linked or fetched.
pub fn is_web_address(text: &str) -> bool {
    let has_scheme = |scheme: &str| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    has_scheme("https://") || has_scheme("http://")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_round_into_the_next_unit() {
        let shown = [40_000, 999_600, 3_540_000, 9_960_000, 59_600_000, 485 * SECOND, 7380 * SECOND].map(duration);
        assert_eq!(shown, ["40ms", "1.0s", "3.5s", "10s", "1m 00s", "8m 05s", "2h 03m"]);
    }

    #[test]
    fn shares_are_rounded_once() {
        assert_eq!([0.0846, 0.0096, 0.004, 0.0001].map(percent), ["8%", "1%", "0.4%", "<0.1%"]);
    }

    #[test]
    fn counts_are_grouped_and_plural() {
        assert_eq!(
            [count(1, "line"), count(1_200_300, "line"), count(0, "match")],
            ["1 line", "1,200,300 lines", "0 matches"]
        );
    }

    #[test]
    fn clipping_keeps_whole_characters() {
        assert_eq!(clip("aé", 2), "a…");
    }

    #[test]
    fn only_http_and_https_are_web_addresses() {
        assert!(["http://a.test", "HTTPS://a.test"].into_iter().all(is_web_address));
        assert!(
            !["httpx://a.test", "javascript://http://", " http://a.test", "http:/é"].into_iter().any(is_web_address)
        );
    }
}
