//! `whyred site`

mod copy;
mod folder;
mod journal;
mod publisher;
mod runs;
mod source;
mod update;

use std::fs::File;
use std::io;
use std::path::Path;

use whyred_engine::export::index::{self, Index, PAGE_NAME, SCRIPT_NAME};
use whyred_engine::export::page::{self, Manifest};
use whyred_parser::{history, words};

use crate::html::tell_secrets;
use crate::inputs::Inputs;
use crate::remote::{self, Remote};
use crate::viewer::{SCRIPT, about};
use crate::{args, files, print};
use folder::{Folder, hash};
use publisher::Publisher;
use runs::Runs;
use source::Source;
use update::Update;

pub fn run(args: &args::Site) -> io::Result<bool> {
    let Some(address) = remote::address(&args.folder) else { return publish(args, &args.folder) };
    if args.output.is_none() {
        return Err(io::Error::other("A fetched run has no folder for the site to stand in. Give one with -o."));
    }
    let folder = tempfile::tempdir()?;
    let fetch = || {
        let mut remote = Remote::find(address)?;
        io::copy(&mut remote.download()?, &mut File::create(folder.path().join(remote.file_name()))?)
    };
    fetch().map_err(|error| io::Error::other(format!("{}: {error}", remote::label(address))))?;
    publish(args, folder.path())
}

fn publish(args: &args::Site, logs: &Path) -> io::Result<bool> {
    let source = logs.canonicalize().map_err(about(logs))?;
    if !source.is_dir() {
        return Err(about(logs)(io::Error::other("That is no folder. For one log, use `whyred html`.")));
    }
    let (options, manifest) = (args.reading.options()?, args.reading.manifest()?);
    let out = args.output.as_deref().unwrap_or(logs);
    std::fs::create_dir_all(out).map_err(about(out))?;
    let root = out.canonicalize()?;
    let is_in_place = root == source;
    if is_in_place && args.mask_secrets {
        return Err(io::Error::other("whyred never changes your logs, so --mask-secrets needs -o to write copies."));
    }
    if is_in_place && args.keep.is_some() {
        return Err(io::Error::other("whyred never deletes your logs, so --keep needs -o to write copies."));
    }
    let sources = sources(logs, &source, &root, &source::settings(&manifest, args.mask_secrets))?;
    let inputs = Inputs::of(sources.iter().map(|source| &source.path).chain(&args.reading.rules));
    let (folder, old) = Folder::open(out, &[(PAGE_NAME, ""), (SCRIPT_NAME, SCRIPT)], inputs)?;
    let (secrets, warnings) = Default::default();
    let runs = Runs::open(&folder);
    let publisher = Publisher { folder, options, is_in_place, mask: None, secrets, warnings };
    let mut update = Update { publisher, runs, read: 0, is_all_read: true };
    update.review(old.files, &sources, &manifest);
    update.publish(&sources, args.mask_secrets);
    args.keep.map_or(Ok(()), |newest| update.keep(newest))?;

    let Update { publisher: Publisher { mut folder, secrets, warnings, .. }, runs, read, is_all_read } = update;
    drop(warnings);
    tell_secrets(&secrets, args.mask_secrets);
    let (files, catalogue) = runs.finish(&mut folder)?;
    let manifest = Manifest { is_series: history::is_series(&catalogue.runs()), ..manifest };
    let index = Index { version: index::VERSION, files, viewer: old.viewer };
    let answer = answer(&index, catalogue.runs().pop().filter(|_| manifest.is_series));
    finish(folder, index, manifest, &answer.unwrap_or_default())?;
    let logs = words::count(catalogue.entries.iter().map(|entry| entry.logs).sum(), "log");
    let read = words::count(read, "new or changed file");
    print::say(&format!("{} lists {logs}. Read {read}.", out.join(PAGE_NAME).display()));
    Ok(is_all_read)
}

/// The files in `logs`, but for the site's own. `source` is that folder's canonical path, and `root` the site's.
fn sources(logs: &Path, source: &Path, root: &Path, settings: &str) -> io::Result<Vec<Source>> {
    let is_ours = |path: &Path| match root == source {
        true => index::SITE_FILES.iter().any(|name| path.starts_with(root.join(name))),
        false => path.starts_with(root) && !source.starts_with(root),
    };
    let paths = files::walk(source)?;
    let inner = paths.iter().filter(|path| !is_ours(path)).filter_map(|path| path.strip_prefix(source).ok());
    Ok(inner.map(|inner| Source::new(logs, inner, settings)).collect())
}

/// What the page says before the viewer starts. Every link to the site loads that page, so it names its log.
fn answer(index: &Index, newest: Option<&history::Run>) -> Option<String> {
    let is_wanted = |file: &index::File| newest.is_none_or(|run| file.path.split('/').next() == Some(&run.name));
    let logs = index.logs().filter(|(file, _)| is_wanted(file));
    let answer = index::answer(logs.map(|(file, log)| (log.name_in(file), log)))?;
    let place = if newest.is_some() { "In the newest run on this site" } else { "Among the logs on this site" };
    Some(format!("{place}, {answer}"))
}

/// Writes the viewer and the index, which comes with the hashes of the old viewer.
fn finish(mut folder: Folder, mut index: Index, manifest: Manifest, answer: &str) -> io::Result<()> {
    let page = page::of_site(&Manifest { index: Some(index::NAME.into()), ..manifest }, answer);
    let old = std::mem::take(&mut index.viewer);
    for (name, text) in [(SCRIPT_NAME, SCRIPT), (PAGE_NAME, page.as_str())] {
        let own: Vec<&str> = old.iter().map(|(_, hash)| hash.as_str()).collect();
        folder.write(name, &own, |out| out.write_all(text.as_bytes()))?;
        index.viewer.push((name.into(), hash(text.replace('\r', "").as_bytes())));
    }
    folder.replace(index::NAME, &serde_json::to_vec(&index)?)?;
    folder.close()
}
