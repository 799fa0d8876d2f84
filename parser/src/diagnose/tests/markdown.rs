//! The Markdown report, read back with a Markdown parser.

use proptest::prelude::*;
use pulldown_cmark::{Event, Parser, Tag};

use super::*;
use crate::report::markdown;

/// Stands in every piece of a log's text below.
const WITNESS: &str = "zq";

fn report(log: &str, link: Option<&str>) -> String {
    markdown::of(testing::first_log(&testing::read(log)), markdown::Options { cause: 0, link })
}

#[test]
fn a_colleague_gets_the_step_the_block_the_tests_and_the_commands() {
    let log = job(&[stamped(
        "##[group]Run bundle install\nbundle install\nbundle exec rspec\nshell: /usr/bin/bash -e {0}\nenv:\n  KEY: hidden\n\
         ##[endgroup]\n  1) Tide ebbs\n     KeyError: no such hour\n     # ./spec/tide_spec.rb:5\n\n2 examples, 1 failure\n\
         rspec ./spec/tide_spec.rb:4 # Tide ebbs\n##[error]Process completed with exit code 1.",
    )]);
    let wanted = "### `test.log` failed

**`Tide ebbs: KeyError: no such hour`**

The test `Tide ebbs` failed with this error.

- Step: `Run bundle install`
- File: `./spec/tide_spec.rb:5`
- Log: [line 9](https://ci.example/?log=a%20%28b%29#L9)

```text
  1) Tide ebbs
     KeyError: no such hour
     # ./spec/tide_spec.rb:5
```

The step ran:

```text
bundle install
bundle exec rspec
```

To reproduce it:

```text
rspec ./spec/tide_spec.rb:4
```

**Tests:** 1 failed, 1 passed.

- `Tide ebbs` ([line 8](https://ci.example/?log=a%20%28b%29#L8))
";
    assert_eq!(report(&log, Some("https://ci.example/?log=a (b)")), wanted);
}

#[test]
fn a_long_block_keeps_its_start_and_its_headline() {
    let frames = "  File \"a.py\", line 1, in f\n".repeat(200);
    let report = report(&failing(&format!("Traceback (most recent call last):\n{frames}KeyError: 'a'")), None);
    assert!(report.contains("```text\nTraceback") && report.contains("KeyError: 'a'\n```"), "{report}");
    assert!(report.contains("… 171 lines left out"), "{report}");
}

#[test]
fn as_many_tests_failed_as_are_listed() {
    let totals =
        "FAILED t.py::a - KeyError: 'a'\nERROR t.py::b - OSError: closed\n== 1 failed, 5 passed, 1 error in 2.1s ==";
    let report = report(&failing(totals), None);
    assert!(report.contains("2 failed, 5 passed"), "{report}");
}

#[test]
fn a_secret_is_masked() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let report = report(&failing(&format!("fatal: the token {token} has expired")), None);
    assert!(report.contains("has expired") && !report.contains(&token), "{report}");
}

fn markup() -> impl Strategy<Value = String> {
    let pieces = vec![
        "`",
        "``",
        "```",
        "````\u{2028}",
        "~~~",
        "\\",
        "**",
        " ",
        "\r",
        "\x1b[0m",
        "|",
        "# ",
        "<b>zq</b>",
        "<!--",
        "[zq](x)",
        "![zq](x)",
        "<http://zq>",
        "@zq",
        "&amp;",
        WITNESS,
    ];
    prop::collection::vec(prop::sample::select(pieces), 1..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(testing::seeded(200))]

    #[test]
    fn text_from_the_log_stays_in_code(parts in prop::array::uniform6(markup())) {
        let [command, name, error, line, other, again] = parts;
        let output = format!(
            "● {name} zq\n  TypeError: {error} zq\n  {line}\n● second\n  TypeError: {error} zq\n● {other} zq\n  KeyError: {other}\n\
             To reproduce, run: {again} zq\n{EXIT}"
        );
        let report = report(&job(&[step(&format!("{command} zq"), &output)]), None);
        prop_assert!(report.contains(WITNESS));
        let mut is_fenced = false;
        for event in Parser::new_ext(&report, pulldown_cmark::Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_fenced = true,
                Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Strong | Tag::List(_) | Tag::Item) => {}
                Event::End(_) => is_fenced = false,
                Event::Code(_) => {}
                Event::Text(text) if is_fenced => prop_assert!(!text.contains("**Tests:**"), "{report}"),
                Event::Text(text) => prop_assert!(!text.contains(WITNESS), "{report}"),
                _ => prop_assert!(false, "{event:?} in {report}"),
            }
        }
    }
}
