//! Tokens that are known by their prefix.

use std::sync::LazyLock;

use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;

use super::colours::Uncoloured;
use super::values::is_placeholder;
use super::{Secret, SecretKind, run_end};

#[derive(Clone, Copy)]
enum Body {
    /// Exactly 16 capitals and digits.
    AwsKeyId,
    /// At least so many letters, digits and these marks, that look random.
    Random(usize, &'static [u8]),
    Jwt,
}

use Body::*;

#[rustfmt::skip]
const PREFIXES: &[(&[&str], Body)] = &[
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], Random(30, b"_")),
    (&["glpat-", "gldt-", "glrt-", "glcbt-", "glptt-"], Random(20, b"_-.")),
    (&["AKIA", "ASIA"], AwsKeyId),
    (&["AIza", "ya29.", "GOCSPX-"], Random(28, b"_-.")),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], Random(20, b"-")),
    (&["hooks.slack.com/services/", "discord.com/api/webhooks/"], Random(30, b"/_-")),
    (&["sk_live_", "rk_live_", "sk_test_", "whsec_"], Random(20, b"")),
    (&["sk-"], Random(32, b"_-")),
    (&["npm_", "hf_", "dop_v1_", "shpat_", "bkua_", "rubygems_", "lin_api_", "squ_", "sqp_"], Random(30, b"")),
    (&["pypi-AgE", "dckr_pat_", "hvs.", "CCIPAT_", "sntrys_", "glsa_", "AGE-SECRET-KEY-"], Random(24, b"_-")),
    (&["SG."], Random(60, b"_-.")),
    (&["eyJ"], Jwt),
];

struct Searcher {
    prefixes: DFA,
    /// One for each prefix.
    bodies: Vec<Body>,
}

static SEARCHER: LazyLock<Searcher> = LazyLock::new(|| {
    let each = PREFIXES.iter().flat_map(|(prefixes, body)| prefixes.iter().map(move |prefix| (*prefix, *body)));
    let (prefixes, bodies): (Vec<&str>, Vec<Body>) = each.unzip();
    let prefixes = DFA::builder().match_kind(aho_corasick::MatchKind::LeftmostFirst).build(prefixes);
    Searcher { prefixes: prefixes.expect("a few short prefixes always fit"), bodies }
});

pub fn find(text: &Uncoloured, found: &mut Vec<Secret>) {
    let bytes = &*text.bytes;
    // No stretch is read twice, however many prefixes it holds.
    let mut seen = 0;
    for prefix in SEARCHER.prefixes.try_find_iter(bytes.into()).into_iter().flatten() {
        if prefix.start() < seen || !is_word_start(text, prefix.start()) {
            continue;
        }
        let body = SEARCHER.bodies[prefix.pattern()];
        let marks = match body {
            AwsKeyId => &b""[..],
            Random(_, marks) => marks,
            Jwt => b"_-.",
        };
        seen = run_end(bytes, prefix.end(), |byte| byte.is_ascii_alphanumeric() || marks.contains(&byte));
        let mut text = &bytes[prefix.end()..seen];
        while let [rest @ .., b'.'] = text {
            text = rest;
        }
        let kind = match body {
            AwsKeyId if text.len() == 16 && !text.iter().any(u8::is_ascii_lowercase) => SecretKind::Token,
            Random(least, _) if text.len() >= least && is_random(text) => SecretKind::Token,
            Jwt if is_jwt(text) => SecretKind::Jwt,
            _ => continue,
        };
        if !is_placeholder(text) {
            found.push(Secret { range: prefix.start()..prefix.end() + text.len(), kind });
        }
    }
}

/// A word may also start after a colour, an escaped `\n` or a percent escape.
pub fn is_word_start(text: &Uncoloured, at: usize) -> bool {
    let before = &text.bytes[..at];
    !before.last().is_some_and(u8::is_ascii_alphanumeric)
        || text.is_seam(at)
        || matches!(before, [.., b'\\', b'n' | b't'] | [.., b'%', b'0'..=b'9', _] | [.., 0x1b, b'[', _, _])
}

/// Names are words joined by marks. A token has a long stretch that keeps changing between cases and digits.
fn is_random(text: &[u8]) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let words = text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word.len() >= 6);
    let changes = words.flat_map(|word| word.windows(2)).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    changes >= 8.max(text.len() / 10) || changes >= 5 && text.len() < 30
}

/// A header, claims and a signature; or the five parts of an encrypted one.
fn is_jwt(text: &[u8]) -> bool {
    let mut parts = text.split(|&byte| byte == b'.');
    parts.next().is_some_and(|header| header.len() >= 10) && parts.count() >= 2 && text.len() >= 40
}
