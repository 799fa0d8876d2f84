use std::ops::Range;

use proptest::prelude::*;
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;

use super::*;
use crate::evidence::prefix;

/// Every built-in sample line, for other tests to build logs from.
pub fn samples() -> Vec<&'static str> {
    built_in().rules.iter().flat_map(|rule| rule.matches.iter().chain(&rule.misses)).map(String::as_str).collect()
}

#[test]
fn built_in_files_are_valid() {
    for (name, toml) in BUILT_IN {
        let rules = file::read(toml, file::Author::BuiltIn).unwrap_or_else(|error| panic!("{name}.toml: {error}"));
        for rule in rules {
            for pattern in
                rule.patterns.iter().chain(&rule.unless).chain(&rule.until).chain(&rule.since).chain(&rule.detail)
            {
                pattern.compiled().unwrap_or_else(|error| panic!("{}: {error}", rule.name));
            }
        }
    }
}

#[test]
fn each_sample_goes_to_its_rule_and_no_near_miss_does() {
    let mut faults = Vec::new();
    for rule in &built_in().rules {
        let fits = |pattern: &Pattern, sample: &String| {
            let bare = prefix::split(sample).bare;
            pattern.is_match(bare) && !rule.excepts(bare, bare)
        };
        for sample in &rule.matches {
            let found = built_in().find(prefix::split(sample).bare).map(|hit| &hit.rule.name);
            if found != Some(&rule.name) {
                faults.push(format!("{}: {sample:?} went to {found:?}", rule.name));
            }
        }
        for sample in rule.misses.iter().filter(|sample| rule.patterns.iter().any(|pattern| fits(pattern, sample))) {
            faults.push(format!("{}: {sample:?} should miss", rule.name));
        }
        for (index, pattern) in rule.patterns.iter().enumerate() {
            if !rule.matches.iter().any(|sample| fits(pattern, sample)) {
                faults.push(format!("{}: pattern {} has no sample", rule.name, index + 1));
            }
        }
        if rule.tool.is_none() {
            faults.push(format!("{}: needs a tool", rule.name));
        }
        if rule.misses.is_empty() || built_in().rules.iter().filter(|other| other.name == rule.name).count() > 1 {
            faults.push(format!("{}: needs a near miss and a name of its own", rule.name));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Where each alternative stands in a pattern. A short one inside a group, as in `(was|were)`, is only a spelling.
fn alternatives(ast: &Ast, is_inside: bool) -> Vec<Range<usize>> {
    match ast {
        Ast::Group(group) => alternatives(&group.ast, true),
        Ast::Repetition(repetition) => alternatives(&repetition.ast, true),
        Ast::Concat(concat) => concat.asts.iter().flat_map(|part| alternatives(part, true)).collect(),
        Ast::Alternation(alternation) => {
            let own = alternation.asts.iter().map(|it| it.span().start.offset..it.span().end.offset);
            let nested = alternation.asts.iter().flat_map(|it| alternatives(it, true));
            own.filter(|span| !is_inside || span.len() >= 12).chain(nested).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_alternative_has_a_sample() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for rule in &built_in().rules {
        for pattern in &rule.patterns {
            let source = pattern.compiled().unwrap().as_str();
            let (flags, source) = source.split_at(if source.starts_with("(?i)") { 4 } else { 0 });
            let spans = alternatives(&Parser::new().parse(source).unwrap(), false);
            // An empty group at the end of each shows which were taken.
            let mut marked = source.to_owned();
            let mut ends: Vec<(usize, usize)> = spans.iter().map(|span| span.end).zip(0..).collect();
            ends.sort();
            ends.iter().rev().for_each(|(end, number)| marked.insert_str(*end, &format!("(?P<a{number}>)")));
            let marked = Pattern::new(&format!("{flags}{marked}"), false);
            let samples = rule.matches.iter().map(|sample| prefix::split(sample).bare.as_bytes());
            let found: Vec<_> = samples.flat_map(|bare| marked.compiled().unwrap().captures_iter(bare)).collect();
            for (number, span) in spans.into_iter().enumerate() {
                count += 1;
                if found.iter().all(|groups| groups.name(&format!("a{number}")).is_none()) {
                    faults.push(format!("{}: {}", rule.name, &source[span]));
                }
            }
        }
    }
    assert!(count > 500 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn unless_leaves_a_line_to_later_rules() {
    let toml = "version = 1\n[[rule]]\npattern = 'gauge'\nunless = ['^\\[INFO', '^spare']\n[[rule]]\npattern = 'gauge'\nrole = 'ignore'";
    let rules = Rules::with_file(toml).unwrap();
    let roles = ["no gauge", "[INFO] no gauge", "[ERROR] spare gauge"].map(|line| rules.own_role(line));
    assert_eq!(roles, [Some(Role::Cause), Some(Role::Ignore), Some(Role::Ignore)]);
}

#[test]
fn the_gate_hides_no_match() {
    let set = built_in();
    for sample in samples().into_iter().map(|sample| prefix::split(sample).bare) {
        let candidates = set.gate.candidates(sample);
        for place in (0..set.patterns.len()).filter(|&place| set.hit(place).pattern.is_match(sample)) {
            assert!(candidates.contains(&place), "{} on {sample:?}", set.hit(place).rule.name);
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn the_gate_hides_no_match_in_spliced_samples(
        parts in prop::collection::vec((prop::sample::select(samples()), any::<prop::sample::Index>(), any::<bool>()), 1..4),
    ) {
        let part = |(sample, cut, is_head): &(&'static str, prop::sample::Index, bool)| {
            let (head, tail) = sample.split_at(sample.floor_char_boundary(cut.index(sample.len() + 1)));
            if *is_head { head } else { tail }
        };
        let (set, line) = (built_in(), parts.iter().map(part).collect::<String>());
        let fits = |hit: Hit| hit.pattern.is_match(&line) && !hit.rule.excepts(&line, &line);
        prop_assert_eq!(set.first(&line, &line), (0..set.patterns.len()).find(|&place| fits(set.hit(place))));
    }
}

#[test]
fn the_gate_hides_no_match_of_a_team_s_pattern() {
    for (pattern, line) in [
        ("(?i)^kelvin scale", "\u{212a}ELVIN \u{17f}cale"),
        ("^(a|)b?\\w+ x", "é x"),
        ("^a|b$", "cb"),
        ("(?m)^[^a-z]*1", "→1"),
        ("(?i)ÉCHEC", "échec"),
    ] {
        let rules = Rules::with_file(&format!("version = 1\n[[rule]]\npattern = '{pattern}'")).unwrap();
        assert_eq!(rules.own_role(line), Some(Role::Cause), "{pattern}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (toml, wanted) in [
        ("[[rule]]\npattern = 'x'", "line 1: Start the file with `version = 1`"),
        ("\nversion = 2", "line 2: This whyred reads `version = 1`"),
        ("version = 1\n[[rules]]\npattern = 'x'", "line 2: \"rules\" is not known"),
        ("version = 1\n[rule]\npattern = 'x'", "line 2: Start each rule with [[rule]]"),
        ("version = 1\n[[rule]]\nname = 'x'", "line 2: This rule needs a pattern"),
        ("version = 1\n[[rule]]\npatern = 'x'", "line 3: A rule has no key \"patern\""),
        ("version = 1\n[[rule]]\npattern = [\n'x',\n'(']", "line 5: This is not a valid pattern: unclosed group."),
        ("version = 1\n[[rule]]\npattern = \"\\d\"", "line 3: This is not valid TOML"),
        ("version = 1\n[[rule]]\npattern = \"\\bx\"", "line 3: In double quotes"),
        ("version = 1\n[[rule]]\npattern = ''", "line 3: Write some text"),
        (
            "version = 1\n[[rule]]\npattern = 'x'\nrole = 'skip'",
            "line 4: \"skip\" is not known here. Choose from: cause",
        ),
        ("version = 1\n[[rule]]\npattern = 'x'\nweight = 101", "line 4: A weight is"),
        ("version = 1\n[[rule]]\npattern = 'x'\nmatches = ['y']", "line 4: The pattern does not match \"y\""),
        ("version = 1\n[[rule]]\npattern = 'x'\nmisses = ['xy']", "line 4: The pattern matches \"xy\""),
    ] {
        let message = Rules::with_file(toml).err().unwrap_or_default();
        assert!(message.starts_with(wanted), "{toml:?} gave {message:?}");
    }
}

#[test]
fn a_pasted_file_is_told_what_the_paste_did() {
    for (toml, wanted) in [
        ("```toml\nversion = 1\n```", "Remove the Markdown fence around it."),
        ("version =\u{a0}1", "Type its spaces again."),
        ("version = 1\n[[rule]]\npattern = ‘x’", "Use straight ones."),
    ] {
        let message = Rules::with_file(toml).err().unwrap_or_default();
        assert!(message.ends_with(wanted), "{toml:?} gave {message:?}");
    }
}

#[test]
fn a_file_saved_on_windows_is_read() {
    let toml = "\u{feff}version = 1\r\n[[rule]]\r\npattern = '(?i)échec \\w+'\r\n";
    let wide: Vec<u8> = toml.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [toml.as_bytes(), &wide] {
        assert_eq!(Rules::with_file(&decode(bytes).unwrap()).unwrap().own_role("ÉCHEC total"), Some(Role::Cause));
    }
    assert!(decode(b"version = 1\n# \xe9").unwrap_err().starts_with("line 2: This is not UTF-8"));
}
