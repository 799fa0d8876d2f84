//! Secrets that a command line gives away: `--token …`, `curl -u ann:…`, `mysql -p…` and `::add-mask::…`.

use std::ops::Range;

use memchr::memmem;

use super::assignments::{classify, extent, is_in_name, value};
use super::values::{is_made_up, is_placeholder};
use super::{Secret, SecretKind, run_end};

/// How far before an option its program may stand.
const LONGEST_COMMAND: usize = 500;
const SHORTEST_BARE_TOKEN: usize = 20;
const SHORTEST_DECLARED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Argument {
    Password,
    /// With no space before it. `mysql -p NAME` asks for the password, and names a database.
    AttachedPassword,
    UserAndPassword,
}

/// Programs, their options, and what follows those. `login` is a subcommand of `docker`, `helm`, `az` and others.
#[rustfmt::skip]
const OPTIONS: &[(&[&str], &[&str], Argument)] = &[
    (&["curl"], &["-u", "-U", "--user", "--proxy-user"], Argument::UserAndPassword),
    (&["login", "sshpass", "twine", "mongo", "mongosh", "mongodump", "mongorestore"], &["-p"], Argument::Password),
    (&["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump"], &["-p"], Argument::AttachedPassword),
    (&["redis-cli"], &["-a"], Argument::Password),
    (&["sqlcmd"], &["-P"], Argument::Password),
];

pub fn find(bytes: &[u8], found: &mut Vec<Secret>) {
    // No value is read twice, however many options it holds.
    let mut seen = 0;
    for at in memchr::memchr_iter(b'-', bytes) {
        if at < seen || !matches!(bytes[..at], [.., b' ' | b'\t' | b'\'' | b'"']) {
            continue;
        }
        let end = run_end(bytes, at, is_in_name);
        if let Some(name) = bytes[at..end].strip_prefix(b"--").and_then(classify) {
            seen = if bytes.get(end) == Some(&b' ') { value(bytes, end, name, false, found) } else { end };
        } else if let Some(range) = password(bytes, at..end) {
            seen = range.end;
            let is_secret = !is_placeholder(&bytes[range.clone()]);
            found.extend(is_secret.then_some(Secret { range, kind: SecretKind::Argument }));
        }
    }
    declared(bytes, found);
}

/// What follows the word, if that is an option for a password to the program before it.
fn password(bytes: &[u8], word: Range<usize>) -> Option<Range<usize>> {
    let text = &bytes[word.clone()];
    let (end, argument) = OPTIONS.iter().find_map(|&(programs, options, argument)| {
        let is_short = |option: &&&str| option.len() == 2 && text.starts_with(option.as_bytes());
        // curl's short options run together, as in `-sSu`.
        let is_cluster = argument == Argument::UserAndPassword && matches!(text, [b'-', b'A'..=b'z', .., b'u']);
        let is_whole = options.iter().any(|option| option.as_bytes() == text) || is_cluster && text.len() <= 7;
        let end = if is_whole { word.end } else { word.start + options.iter().find(is_short)?.len() };
        follows(&bytes[..word.start], programs).then_some((end, argument))
    })?;
    let start = match bytes[end..] {
        // Python and Node print a command as a list.
        [b'\'' | b'"', b',', ..] if argument != Argument::AttachedPassword => end + 2,
        [b' ', ..] | [b'\'' | b'"', b',' | b']', ..] if argument == Argument::AttachedPassword => return None,
        [b'=', ..] => end + 1,
        _ => end,
    };
    let range = extent(bytes, start).0;
    let text = &bytes[range.clone()];
    if argument != Argument::UserAndPassword {
        let is_ports = text.contains(&b':') && text.iter().all(|byte| matches!(byte, b'0'..=b':' | b'.'));
        return (!is_ports && !text.starts_with(b"-")).then_some(range);
    }
    Some(match memchr::memchr(b':', text) {
        Some(colon) if colon + 1 < text.len() => range.start + colon + 1..range.end,
        // The password has quotes of its own.
        None if matches!(bytes[range.end..], [b':', b'\'' | b'"', ..]) => extent(bytes, range.end + 1).0,
        // A token may stand for the user, with no password.
        _ if text.len() >= SHORTEST_BARE_TOKEN && is_made_up(text) => range,
        _ => range.end..range.end,
    })
}

/// Whether one of `programs` is in the command that `before` ends in.
fn follows(before: &[u8], programs: &[&str]) -> bool {
    let mut before = &before[before.len().saturating_sub(LONGEST_COMMAND)..];
    let is_end = |at: &usize| !before[..*at].trim_ascii_end().ends_with(b"\\");
    if let Some(end) = memchr::memrchr_iter(b'\n', before).find(is_end) {
        before = &before[end + 1..];
    }
    let words = before.rsplit(|byte| b" \t'\"`,([".contains(byte)).filter(|word| !word.is_empty());
    // What `sshpass` runs has options of its own.
    let is_in_command =
        |word: &&[u8]| ![&b"|"[..], b"&&", b"||", b";", b"ssh", b"scp", b"sftp", b"rsync"].contains(word);
    let mut words = words.take_while(is_in_command).peekable();
    while let Some(word) = words.next() {
        let word = word.strip_suffix(b".exe").unwrap_or(word);
        let is_program = |program: &&str| {
            let folder = word.strip_suffix(program.as_bytes());
            folder.is_some_and(|folder| matches!(folder, [] | [.., b'b', b'i', b'n', b'/'] | [.., b'\\' | b']' | b'.']))
        };
        if programs.iter().any(is_program) && !matches!(words.peek(), Some(&(b"-o" | b"--name" | b"-p"))) {
            return true;
        }
    }
    false
}

/// What a job told its runner to mask. The runner masks its own copy of the log, but no other.
fn declared(bytes: &[u8], found: &mut Vec<Secret>) {
    const COMMAND: &[u8] = b"add-mask";
    let mut seen = 0;
    for at in memmem::find_iter(bytes, COMMAND) {
        let (start, quote) = match (&bytes[..at], &bytes[at + COMMAND.len()..]) {
            _ if at < seen => continue,
            ([.., quote @ (b'"' | b'\''), b':', b':'], [b':', b':', ..]) => (at + COMMAND.len() + 2, *quote),
            ([.., b':', b':'], [b':', b':', ..]) => (at + COMMAND.len() + 2, b'\n'),
            ([.., b'#', b'['], [b']', ..]) => (at + COMMAND.len() + 1, b'\n'),
            _ => continue,
        };
        let start = run_end(bytes, start, |byte| byte == b' ');
        seen = run_end(bytes, start, |byte| byte >= b' ' && byte != quote);
        let text = bytes[start..seen].trim_ascii_end();
        if text.len() >= SHORTEST_DECLARED && !is_placeholder(text) {
            found.push(Secret { range: start..start + text.len(), kind: SecretKind::Declared });
        }
    }
}
