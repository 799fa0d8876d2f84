//! Finds where a line names something with its version. A bare `name 1.5` is as often a duration, so each
//! form needs some sign of its own: an operator, a file's ending, or a word such as `Installing`.

use super::VersionKind::{self, *};

/// Its kind, name and version.
type Mention<'a> = (VersionKind, &'a str, &'a str);

/// Installers list every package on one line, but nothing is longer than this.
const LONGEST_LINE: usize = 16 << 10;
const LONGEST_FIELD: usize = 400;
const LONGEST_VERSION: usize = 80;

const ARCHIVES: &[&str] =
    &[".jar", ".pom", ".whl", ".whl.metadata", ".tar.gz", ".tar.xz", ".tar.bz2", ".tgz", ".zip", ".gem", ".crate"];
const ARCHITECTURES: &[&str] = &["x86_64", "noarch", "aarch64", "i686", "ppc64le", "s390x", "riscv64"];
const PLATFORMS: &[&str] = &["linux", "darwin", "macos", "win", "x86", "x64", "amd64", "arm", "aarch64", "bin", "src"];
const INSTALLING: &[&str] = &["installing", "using", "fetching", "unpacking", "downloading", "locking", "up", "setup"];
const BEFORE_IMAGE: &[&str] = &["pull", "image", "image:", "container:"];
const LISTS: &[&str] = &["Successfully installed ", "plugins: ", "platform ", "Would install "];

pub fn find<'a>(text: &'a str, visit: &mut dyn FnMut(Mention<'a>)) {
    if let Some(mention) = whole_line(text) {
        return visit(mention);
    }
    let bytes = &text.as_bytes()[..text.len().min(LONGEST_LINE)];
    let mut next_field = 0;
    for at in memchr::memchr3_iter(b'.', b'@', b':', bytes) {
        let (Some(before), Some(after)) = (bytes.get(at.wrapping_sub(1)), bytes.get(at + 1)) else { continue };
        let is_anchor = match bytes[at] {
            b'.' => before.is_ascii_digit() && after.is_ascii_digit(),
            b':' => before.is_ascii_alphabetic() && after.is_ascii_alphanumeric(),
            _ => after.is_ascii_alphanumeric(),
        };
        if at < next_field || !is_anchor {
            continue;
        }
        let start = memchr::memrchr2(b' ', b'\t', &bytes[..at]).map_or(0, |space| space + 1);
        next_field = memchr::memchr2(b' ', b'\t', &text.as_bytes()[at..]).map_or(text.len(), |space| at + space);
        if next_field - start <= LONGEST_FIELD {
            let (before, field, after) = (&text[..start], &text[start..next_field], &text[next_field..]);
            let bare =
                field.trim_matches(|mark| matches!(mark, '\'' | '"' | '(' | ')' | '[' | ']' | ',' | ';' | ':' | '.'));
            let mention =
                if is_version(bare) { named_before(before, field, bare, after) } else { joined(before, bare) };
            mention.filter(|(_, name, _)| is_name(name)).into_iter().for_each(&mut *visit);
        }
    }
}

/// A line that is there to give one version.
fn whole_line(text: &str) -> Option<Mention<'_>> {
    if let Some(label) = text.strip_prefix("Image: ").or(text.strip_prefix("Environment: ")) {
        let (name, version) = label.split_once('-')?;
        let is_label = is_name(name) && is_tag(version) && version.starts_with(|first: char| first.is_ascii_digit());
        return is_label.then_some((Image, name, version));
    }
    if let Some(rest) = text.strip_prefix("go version go") {
        return rest.split(' ').next().filter(|version| is_version(version)).map(|version| (Tool, "go", version));
    }
    // The rest are CMake's.
    let text = text.strip_prefix("-- ")?;
    if let Some((language, maker)) = text.strip_prefix("The ").and_then(|rest| rest.split_once(" identification is ")) {
        let end = maker.match_indices(' ').nth(1).map_or(maker.len(), |(at, _)| at);
        return is_version(maker[..end].split_once(' ')?.1).then_some((Tool, language, &maker[..end]));
    }
    let (name, rest) = text.strip_prefix("Found ")?.split_once(": ")?;
    let version = rest.split_once(" version \"")?.1.split('"').next()?;
    (is_name(name) && is_version(version)).then_some((Package, name, version))
}

/// A version that stands alone, after its name.
fn named_before<'a>(before: &'a str, field: &str, version: &'a str, after: &str) -> Option<Mention<'a>> {
    let mut words = before.split_ascii_whitespace().rev();
    let (last, second) = (words.next()?, words.next());
    let is_bracketed = field.starts_with('(') && field.contains(')');
    let is_ending = after.is_empty() || after.starts_with(" (") || field.ends_with(',');
    if last.trim_end_matches(':').eq_ignore_ascii_case("version") {
        Some((Tool, second?.trim_start_matches(['\'', '"']), version))
    } else if second.is_none() && after.starts_with(" from ") && after.contains(" (python ") {
        Some((Tool, last, version))
    } else if let Some((name, maker)) = before.strip_suffix(") ").and_then(|start| start.split_once(" ("))
        && !is_bracketed
    {
        // GNU's form: `gcc (Debian 12.2.0-14) 12.2.0`.
        let is_answer = version.matches('.').count() == 2 || maker.starts_with("GNU ");
        is_answer.then_some((Tool, name.trim_start_matches("GNU "), version))
    } else if let Some(requirement) = before.strip_prefix("Requirement already satisfied: ") {
        let name = requirement.split([' ', '<', '>', '=', '!', '~', '[']).next()?;
        (is_bracketed && after.is_empty()).then_some((Package, name, version))
    } else if ARCHITECTURES.contains(&last) {
        Some((Package, second?, version))
    } else if version.starts_with('v') || is_among(second, INSTALLING) && (is_bracketed || is_ending) {
        // Debian puts the architecture after the name.
        Some((Package, last.split(':').next()?, version))
    } else {
        // The answer to `--version`. An address has four numbers.
        let is_answer = is_ending && !is_bracketed && version.matches('.').count() == 2;
        let is_alone = second.is_none_or(|word| word == "--" || words.next().is_none());
        (is_answer && is_alone).then_some((Tool, last.trim_end_matches(':'), version))
    }
}

/// A name and a version in one field.
fn joined<'a>(before: &'a str, field: &'a str) -> Option<Mention<'a>> {
    let file = field.rsplit('/').next()?;
    if let Some(stem) = ARCHIVES.iter().find_map(|ending| file.strip_suffix(ending)) {
        let (name, version) = dashed(stem)?;
        let is_platform = |rest: &str| file.contains(".whl") || PLATFORMS.iter().any(|it| rest.starts_with(it));
        let end = version.match_indices('-').map(|(at, _)| at).find(|at| is_platform(&version[at + 1..]));
        return Some((Package, name, &version[..end.unwrap_or(version.len())]));
    }
    if let Some((stem, architecture)) = file.trim_end_matches(".rpm").rsplit_once('.')
        && ARCHITECTURES.contains(&architecture)
    {
        return dashed(stem).map(|(name, version)| (Package, name, version));
    }
    if let Some((name, version)) = field.split_once("==") {
        return is_version(version).then_some((Package, name, version));
    }
    let mut words = before.split_ascii_whitespace().rev();
    let last = words.next();
    if let Some(image) = image(field, last, words.next()) {
        return Some(image);
    }
    if let Some((name, version)) = field.rsplit_once('@') {
        let is_action = name.contains('/') && is_among(last, &["run", "repository", "uses:"]) && is_tag(version);
        // After a user's name comes an address, which has four numbers.
        let is_package = is_version(version) && version.split('-').next()?.matches('.').count() != 3;
        return (is_action || is_package).then_some((if is_action { Action } else { Package }, name, version));
    }
    if last == Some("---") {
        // Maven's `--- plugin:version:goal`.
        let (name, rest) = field.split_once(':')?;
        return rest.split(':').next().filter(|version| is_version(version)).map(|version| (Tool, name, version));
    }
    if let [group, name, version] | [group, name, "jar", version] | [group, name, "jar", version, _] = parts(field)[..]
    {
        return (group.contains('.') && is_name(group) && is_version(version)).then_some((Package, name, version));
    }
    LISTS.iter().find(|list| before.starts_with(**list))?;
    dashed(field).map(|(name, version)| (Package, name, version))
}

/// The parts of Maven coordinates. Most fields have none, and cost no allocation.
fn parts(field: &str) -> Vec<&str> {
    let is_possible = field.matches(':').count() >= 2 && field.starts_with(|first: char| first.is_ascii_lowercase());
    if is_possible { field.split(':').collect() } else { Vec::new() }
}

fn image<'a>(field: &'a str, last: Option<&str>, second: Option<&str>) -> Option<Mention<'a>> {
    let is_cued = is_among(last, BEFORE_IMAGE)
        || last == Some("FROM")
        || last == Some("for") && is_among(second, &["image", "metadata", "date"])
        || ["docker.io/", "ghcr.io/", "quay.io/", "gcr.io/"].iter().any(|registry| field.starts_with(registry));
    if !is_cued {
        return None;
    }
    let (name, tag) = field.split('@').next()?.rsplit_once(':')?;
    let name = name.trim_start_matches("docker.io/").trim_start_matches("library/");
    (is_tag(tag) && name != "sha256").then_some((Image, name, tag))
}

/// `name-1.2.3`, where the name may hold dashes too.
fn dashed(stem: &str) -> Option<(&str, &str)> {
    stem.match_indices('-').map(|(at, _)| (&stem[..at], &stem[at + 1..])).find(|(_, version)| is_version(version))
}

/// It starts as `1.2`, `v1.2` or, with an epoch, `2:1.2`.
pub fn is_version(text: &str) -> bool {
    let rest = match text.as_bytes() {
        [b'v', rest @ ..] | [b'0'..=b'9', b':', rest @ ..] | rest => rest,
    };
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    digits > 0
        && matches!(rest[digits..], [b'.', b'0'..=b'9', ..])
        && rest.len() <= LONGEST_VERSION
        && rest.iter().all(|byte| byte.is_ascii_alphanumeric() || b".-+~_".contains(byte))
}

fn is_tag(text: &str) -> bool {
    (1..=LONGEST_VERSION).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
}

fn is_name(text: &str) -> bool {
    const FILLERS: &[&str] =
        &["to", "from", "at", "in", "of", "for", "is", "the", "and", "with", "on", "as", "a", "tag", "version"];
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_+/@".contains(&byte))
        && !is_among(Some(text), FILLERS)
}

fn is_among(word: Option<&str>, words: &[&str]) -> bool {
    word.is_some_and(|word| words.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> String {
        let mut all = Vec::new();
        find(text, &mut |(kind, name, version)| all.push(format!("{} {name} {version}", kind.name())));
        all.join(", ")
    }

    #[test]
    fn each_form_gives_its_name_and_version() {
        for (text, expected) in [
            ("Successfully installed pear-2.0.0 plum-tree-1.1rc1", "package pear 2.0.0, package plum-tree 1.1rc1"),
            ("Downloading pear-2.0.0-cp312-none-any.whl (1.5 MB)", "package pear 2.0.0"),
            ("got https://example.com/pear-1.17.2-linux-x64.tar.gz", "package pear 1.17.2"),
            ("+ pear==2.0.0", "package pear 2.0.0"),
            ("Requirement already satisfied: pear>=1.0 in /v/lib (from fig) (1.4.2)", "package pear 1.4.2"),
            ("Compiling pear v0.3.1", "package pear v0.3.1"),
            ("go: downloading example.com/a/pear v1.2.0", "package example.com/a/pear v1.2.0"),
            ("+ @fruit/pear@3.1.0", "package @fruit/pear 3.1.0"),
            ("Installing pear 13.0.1", "package pear 13.0.1"),
            ("- Installing fruit/pear (v2.1.0): Extracting", "package fruit/pear v2.1.0"),
            ("Setting up libpear1:amd64 (2:1.4-3) ...", "package libpear1 2:1.4-3"),
            ("Installing : pear-devel-1.4-3.fc41.x86_64 2/9", "package pear-devel 1.4-3.fc41"),
            ("pear  noarch  1.4-3.fc41  main  1.2 MiB", "package pear 1.4-3.fc41"),
            ("Downloading from main: https://example.com/pear/1.4/pear-core-1.4.jar", "package pear-core 1.4"),
            ("+- org.fruit:pear:jar:1.4:compile", "package pear 1.4"),
            ("[INFO] --- pear-plugin:3.8.1:compile (default) @ shop ---", "tool pear-plugin 3.8.1"),
            ("git version 2.43.0", "tool git 2.43.0"),
            ("Current runner version: '2.317.0'", "tool runner 2.317.0"),
            ("rustc 1.80.0 (0a1b2c3d4 2024-07-21)", "tool rustc 1.80.0"),
            ("Run fruit/setup-pear@v4", "action fruit/setup-pear v4"),
            ("#3 [1/4] FROM docker.io/library/node:20-slim@sha256:0a1b", "image node 20-slim"),
            ("Status: Downloaded newer image for debian:trixie", "image debian trixie"),
            ("Image: ubuntu-24.04", "image ubuntu 24.04"),
            ("Image: macos-15-arm64", "image macos 15-arm64"),
            ("pip 24.0 from /v/lib/pip (python 3.12)", "tool pip 24.0"),
            ("g++ (Debian 12.2.0-14) 12.2.0", "tool g++ 12.2.0"),
            ("gcc (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3)", "tool gcc 14.2.1"),
            ("GNU ld (GNU Binutils for Debian) 2.40", "tool ld 2.40"),
            ("go version go1.22.3 linux/amd64", "tool go 1.22.3"),
            ("> git --version # 'git version 2.7.4'", "tool git 2.7.4"),
            ("-- The CXX compiler identification is Clang 20.1.8 with its own flags", "tool CXX compiler Clang 20.1.8"),
            ("-- Found Pear: /lib/libpear.so (found version \"3.0.2\")", "package Pear 3.0.2"),
        ] {
            assert_eq!(found(text), expected, "{text}");
        }
    }

    #[test]
    fn other_numbers_are_no_versions() {
        for text in [
            "took 1.25",
            "test_pear (shop.Tests) 1.25",
            "Downloading pear 1.5 MB",
            "listening 10.0.0.1",
            "ssh me@10.0.0.1",
            "from src/main.c:12",
            "main.c:12:3.5",
            "mail ann@example.com",
            "moved to v1.2",
            "é1.2 é:é 1.é",
        ] {
            assert_eq!(found(text), "", "{text}");
        }
    }
}
