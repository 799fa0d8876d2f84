//! A planted secret is in no masked output, wherever it stands and however it is coloured.

use proptest::prelude::*;
use whyred_parser::report::{markdown, quote::quote};

use super::Export;
use super::index::Summary;
use crate::testing::seeded;
use crate::workspace::{InputId, Workspace};

/// `§` is the secret's random part.
const GIVEAWAYS: [&str; 8] = [
    "ghp_§",
    "DB_PASSWORD=§",
    "\"api_key\": \"§\"",
    "https://ann:§@example.com/a",
    "curl -u ann:§",
    "mysql -p§",
    "Authorization: Bearer §",
    "<password>§</password>",
];
const COLOURS: [&str; 4] = ["\x1b[01;31m\x1b[K", "\x1b[m\x1b[K", "\x1b[38;5;196m", "\x1b(B\x1b[m"];

fn masked_outputs(files: [String; 2]) -> String {
    let mut workspace = Workspace::default();
    workspace.add_folder(
        "run",
        ["a.log", "b.log"].map(String::from).into_iter().zip(files.map(|it| it.into_bytes().into())).collect(),
    );
    workspace.run();
    let (mut export, mut all) = (Export::new(true), String::new());
    export.add(&workspace, InputId(0));
    while let Some((_, part)) = export.next_part().unwrap() {
        all += &String::from_utf8(part).unwrap();
    }
    let (_, log) = workspace.logs().last().unwrap();
    all += &markdown::of(log, markdown::Options::default());
    all += &Summary::of(log, &log.mask()).cause.unwrap();
    all.extend(quote(&log.text, log.text.lines(), 300).unwrap().into_iter().map(|line| line.masked));
    COLOURS.iter().fold(all, |all, code| all.replace(code, ""))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_masked_output_holds_a_part_of_a_secret(
        random in "([A-HJ-W][a-hj-w][2-9]){12}",
        giveaway in proptest::sample::select(&GIVEAWAYS[..]),
        offset in prop_oneof![0..40_usize, 200..300_usize, 350..1100_usize],
        colours in proptest::collection::vec((0..70_usize, proptest::sample::select(&COLOURS[..])), 0..4),
        is_bare_in_headline: bool,
    ) {
        let coloured = |text: String| -> String {
            let codes = |at| colours.iter().filter(move |(place, _)| *place == at).map(|(_, code)| *code);
            text.char_indices().map(|(at, letter)| format!("{}{letter}", codes(at).collect::<String>())).collect()
        };
        let given = coloured(giveaway.replace('§', &random));
        let bare = coloured(if giveaway.starts_with("ghp_") { format!("ghp_{random}") } else { random.clone() });
        let (headline, other) = if is_bare_in_headline { (&bare, &given) } else { (&given, &bare) };
        let padding = &"lorem ipsum ".repeat(100)[..offset];
        let failed = format!("a.c:1:1: error: {padding} {headline} was refused\nthen {other}\nmake: *** [all] Error 1\n");
        let outputs = masked_outputs([format!("using {bare} now\n"), failed]);
        prop_assert!(outputs.contains("***") && outputs.contains("a.c:1:1"));
        for start in 0..random.len() - 4 {
            prop_assert!(!outputs.contains(&random[start..start + 5]), "{outputs}");
        }
    }
}
