//! What a value looks like: made up, or a word, a path, code or a blank to fill in.

/// Whether a value only stands for a secret: a mask, a variable, or a blank to fill in.
pub fn is_placeholder(value: &[u8]) -> bool {
    const WORDS: &[&str] =
        &["***", "xxxx", "....", "redacted", "masked", "hidden", "filtered", "[secure]", "your_", "your-", "example"];
    let has = |word: &&str| value.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    match value {
        [] | [b'$', b'{' | b'(' | b'_' | b'A'..=b'Z', ..] | [b'{' | b'<' | b'[' | b'(', ..] | [b'%', .., b'%'] => true,
        [b'#' | b'%', b'{' | b'(', ..] => true,
        [b'$', name @ ..] if name.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b'_') => true,
        // A long random value holds any short word by chance.
        _ => value.len() <= 64 && WORDS.iter().any(has) || value.iter().all(|byte| *byte == value[0]),
    }
}

/// A setting may name the variable that holds the secret, as in `password: DEPLOY_TOKEN`.
pub fn is_variable_name(text: &[u8]) -> bool {
    text.contains(&b'_') && text.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
}

/// A word of prose, a status such as `FAILED`, or the name of an exception.
pub fn is_plain_word(text: &[u8]) -> bool {
    text.iter().skip(1).all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'_' | b'-'))
        || text.len() <= 10 && text.iter().all(u8::is_ascii_uppercase)
        || text.ends_with(b"Error")
        || text.ends_with(b"Exception")
}

/// Whether it is no word or name: it mixes letters with digits, or keeps changing case.
pub fn is_made_up(text: &[u8]) -> bool {
    let has = |is_wanted: fn(&u8) -> bool| text.iter().any(is_wanted);
    let humps = text.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()).count();
    has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) || humps >= 3 && humps * 5 >= text.len()
}

/// Base 64 may start with a slash too, but a path starts in a well-known folder, or is all words.
pub fn is_path(text: &[u8]) -> bool {
    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        "./", "../", "~/", "--", "http://", "https://", "/home/", "/Users/", "/root/", "/tmp/", "/etc/", "/var/", "/run/",
        "/usr/", "/opt/", "/mnt/", "/builds/", "/github/", "/workspace/", "/secrets/",
    ];
    let is_words = matches!(text, [b'/', rest @ ..] if rest.contains(&b'/') && !is_made_up(rest));
    is_words || STARTS.iter().any(|start| text.starts_with(start.as_bytes()))
}

/// Whether it reads as an expression in quoted source code: a call, an index or a field.
pub fn is_code(text: &[u8]) -> bool {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'.')).count();
    let is_field = text[..length].contains(&b'.');
    length >= 3 && matches!(text.get(length), Some(b'(' | b'[')) || is_field && length == text.len()
}

pub fn is_among(text: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
}
