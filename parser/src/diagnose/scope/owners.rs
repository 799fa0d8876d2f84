//! Ties each cause to its test and its task: the test's id, the command that reruns it, and a path from the root.

use crate::diagnose::excerpt::Reader;
use crate::diagnose::test_results::{self, names::Names};
use crate::diagnose::{Cause, Diagnosis, Tests, headline};
use crate::outline::Outline;
use crate::outline::tasks::TaskId;
use crate::outline::test_cases::{Test, rerun};
use crate::shape::paths;
use crate::words::clip;

const NAME_BYTES: usize = 100;
/// What kills a test before its runner can give a result.
const DEADLY_KINDS: [&str; 3] = ["crash", "time-out", "memory"];

pub fn add(diagnosis: &mut Diagnosis, reader: &Reader) {
    let outline = reader.outline;
    let known = test_results::known_failures(reader, diagnosis.verdict);
    let mut none = Tests::default();
    let Tests { failures, flaky, .. } = diagnosis.tests.as_mut().unwrap_or(&mut none);
    let reruns = failures.iter_mut().map(|it| (it.task, &mut it.reproduce));
    for (task, command) in reruns.chain(flaky.iter_mut().map(|it| (it.task, &mut it.reproduce))) {
        *command = command.take().map(|command| in_folder(command, task, outline));
    }
    let names = Names::new(failures.iter().map(|test| test.id.as_str()));
    for cause in &mut diagnosis.causes {
        let task = outline.tasks.at(cause.line);
        let running = cause.test.is_none().then(|| running(cause, &known, outline)).flatten();
        let name = cause.test.as_deref().or(running.map(|test| test.id.as_str()));
        let own = failures.iter().position(|test| cause.block.contains(test.line) && Some(test.name.as_str()) == name);
        cause.reproduce = cause.reproduce.take().map(|command| in_folder(command, task, outline));
        let test = own.or_else(|| names.closest(name?, |_| true)).map(|place| &failures[place]);
        cause.test = test.map(|test| test.id.clone());
        cause.reproduce = cause.reproduce.take().or_else(|| test?.reproduce.clone());
        if let Some(test) = running.filter(|test| !cause.text.contains(short_name(&test.id))) {
            let within = format!(" (in {})", clip(test.id.rsplit('/').next().unwrap_or_default(), NAME_BYTES));
            cause.text = headline::fit(&cause.text, headline::LONGEST - headline::length(&within)) + &within;
        }
        cause.location = cause.location.take().map(|location| from_root(location, task, outline));
    }
}

/// The test that was running when a crash or a time-out came.
fn running<'a>(cause: &Cause, failed: &[&'a Test], outline: &Outline) -> Option<&'a Test> {
    let stream = |line| outline.tasks.prefixed_at(line);
    let is_deadly = DEADLY_KINDS.contains(&cause.kind.as_str());
    failed.iter().copied().find(|test| {
        let is_near = test.lines.overlaps(cause.block) && stream(test.line) == stream(cause.line);
        is_deadly
            && (is_near
                || stream(cause.line).is_none()
                    && outline.tests.unfinished.last() == Some(test)
                    && test.line < cause.line)
    })
}

fn short_name(id: &str) -> &str {
    id.split('[').next().and_then(|id| id.rsplit([':', '.', '#']).next()).unwrap_or(id)
}

/// The task's folder: from the repository's root if that is known.
fn folder(task: Option<TaskId>, outline: &Outline) -> Option<String> {
    let folder = outline.tasks.folder(task)?;
    let inside = paths::from_root(folder, outline.origin.checkout.as_deref());
    Some(inside.unwrap_or_else(|| folder.into())).filter(|folder| !folder.is_empty())
}

fn from_root(location: String, task: Option<TaskId>, outline: &Outline) -> String {
    let Some(folder) = folder(task, outline) else { return location };
    let path = location.trim_start_matches("./");
    let is_absolute = path.starts_with(['/', '\\', '~']) || path.contains(":\\") || path.contains(":/");
    if is_absolute || path.starts_with(&format!("{folder}/")) { location } else { format!("{folder}/{path}") }
}

/// Go's commands name their package, and run from anywhere.
fn in_folder(command: String, task: Option<TaskId>, outline: &Outline) -> String {
    match folder(task, outline).filter(|folder| !folder.starts_with(['/', '-']) && !command.starts_with("go ")) {
        Some(folder) => format!("cd {} && {command}", rerun::quoted(&folder)),
        None => command,
    }
}
