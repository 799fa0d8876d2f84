//! `./x eval` and `./x train`. docs/accuracy.md describes them.

mod example;
mod fit;
mod score;
mod train;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use example::{Example, Knowledge};
use score::Scores;
use whyred_parser::diagnose::rank::model::Model;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
./x eval [--misses] [SET…]    score the fitted weights; by default on the project's own corpus
./x train [--misses] SET…     fit the weights on these and the own corpus, and print cross-validated scores
./x eval --dump SET…          print the candidates, to stand for their folders as a SET

A SET is a folder with a labels.jsonl, or a file that --dump wrote.";
const FOR_SCORING: &[Knowledge] = &[Knowledge::AllRules];
const FOR_FITTING: &[Knowledge] = &[Knowledge::AllRules, Knowledge::NoTools];
const OWN_CORPUS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus");
const WEIGHTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../parser/model/weights.txt");

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    run(&arguments).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &[String]) -> Result<()> {
    let (command, rest) = arguments.split_first().ok_or(USAGE)?;
    let (flags, sets): (Vec<&str>, Vec<&str>) = rest.iter().map(String::as_str).partition(|it| it.starts_with('-'));
    let mut sets: Vec<PathBuf> = sets.into_iter().map(PathBuf::from).collect();
    let scores = match (command.as_str(), &flags[..]) {
        ("eval", ["--dump"]) => {
            return Ok(serde_json::to_writer(io::BufWriter::new(io::stdout()), &read(&sets, FOR_FITTING)?)?);
        }
        ("eval", [] | ["--misses"]) => {
            sets.extend(sets.is_empty().then(|| OWN_CORPUS.into()));
            Scores::of(&read(&sets, FOR_SCORING)?, Model::fitted())
        }
        ("train", [] | ["--misses"]) if !sets.is_empty() => {
            sets.push(OWN_CORPUS.into());
            let (weights, scores) = train::train(&read(&sets, FOR_FITTING)?)?;
            fs::write(WEIGHTS, weights)?;
            scores
        }
        _ => return Err(USAGE.into()),
    };
    if !flags.is_empty() {
        scores.misses.iter().for_each(|miss| println!("{miss}"));
    }
    print!("{scores}");
    Ok(())
}

/// In an order of its own, and each log once, so that the same sets always give the same weights.
fn read(sets: &[PathBuf], ways: &[Knowledge]) -> Result<Vec<Example>> {
    let one = |set: &Path| -> Result<Vec<Example>> {
        if !set.is_dir() {
            return Ok(serde_json::from_slice(&fs::read(set)?)?);
        }
        let readings: Result<Vec<_>> = ways.iter().map(|&way| example::read_folder(set, way)).collect();
        Ok(readings?.into_iter().flatten().collect())
    };
    let mut all = Vec::new();
    for set in sets {
        all.extend(one(set).map_err(|error| format!("{}: {error}", set.display()))?);
    }
    all.sort_by(|one, other| (&one.set, &one.label.log).cmp(&(&other.set, &other.label.log)));
    all.dedup_by(|one, other| (&one.set, &one.label.log) == (&other.set, &other.label.log));
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lower these as the score rises.
    const MOST_MISSES: [(&str, usize); 3] = [("says", 3), ("failed", 0), ("no-alarm", 0)];

    #[test]
    fn the_own_corpus_s_score_does_not_fall() {
        let examples = read(&[OWN_CORPUS.into()], FOR_SCORING).unwrap();
        assert!(examples.len() >= 150);
        let scores = Scores::of(&examples, Model::fitted());
        for (figure, most) in MOST_MISSES {
            let misses = scores.misses.iter().filter(|miss| miss.figure == figure);
            let misses: Vec<String> = misses.map(ToString::to_string).collect();
            assert!(misses.len() <= most, "{}", misses.join("\n"));
        }
    }

    #[test]
    fn training_is_repeatable_and_helps_on_unseen_tools() {
        let mut examples = read(&[OWN_CORPUS.into()], FOR_SCORING).unwrap();
        examples.truncate(60);
        let (weights, scores) = train::train(&examples).unwrap();
        assert_eq!(weights, train::train(&examples).unwrap().0);
        assert!(scores.misses.len() < Scores::of(&examples, &Model::read("").unwrap()).misses.len());
    }
}
