//! `whyred site`

mod copy;
mod folder;
mod journal;
mod publisher;
mod source;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use whyred_engine::export::index::{self, Index, PAGE_NAME, SCRIPT_NAME};
use whyred_engine::export::page::{self, Manifest};
use whyred_parser::words;

use crate::html::tell_secrets;
use crate::inputs::Inputs;
use crate::viewer::{SCRIPT, about};
use crate::{args, complain, files, print};
use folder::{Folder, hash};
use publisher::Publisher;
use source::Source;

pub fn run(args: &args::Site) -> io::Result<bool> {
    let source = args.folder.canonicalize().map_err(about(&args.folder))?;
    if !source.is_dir() {
        return Err(about(&args.folder)(io::Error::other("That is no folder. For one log, use `whyred html`.")));
    }
    let (options, manifest) = (args.reading.options()?, args.reading.manifest()?);
    let out = args.output.as_ref().unwrap_or(&args.folder);
    std::fs::create_dir_all(out).map_err(about(out))?;
    let root = out.canonicalize()?;
    let is_in_place = root == source;
    if is_in_place && args.mask_secrets {
        return Err(io::Error::other("whyred never changes your logs, so --mask-secrets needs -o to write copies."));
    }
    let sources = sources(args, &source, &root, &source::settings(&manifest, args.mask_secrets))?;
    let inputs = Inputs::of(sources.iter().map(|source| &source.path).chain(&args.reading.rules));
    let (folder, old) = Folder::open(out, &[(PAGE_NAME, ""), (SCRIPT_NAME, SCRIPT)], inputs)?;
    let (secrets, warnings) = Default::default();
    let mut publisher = Publisher { folder, options, is_in_place, mask: None, secrets, warnings };

    // A copy stays listed when its source has gone, so that a site can grow from a folder with one build in it.
    let mut files = BTreeMap::new();
    for mut file in old.files {
        let path = publisher.folder.path(&file.url);
        if file.url.is_empty() || path.is_file() {
            file.copy.take_if(|_| {
                publisher.folder.inputs.contains(&path) || source::is_original(&path, &file.stamp, &manifest)
            });
            publisher.rename_if_active(&mut file).unwrap_or_else(|error| complain(&error.to_string()));
            files.insert(file.path.clone(), file);
        }
    }
    let is_changed = |source: &&Source| files.get(&source.name).is_none_or(|file| file.stamp != source.stamp);
    let changed: Vec<&Source> = sources.iter().filter(is_changed).collect();
    if args.mask_secrets {
        publisher.learn_secrets(changed.iter().copied());
    }
    let mut read = 0;
    for source in &changed {
        match publisher.publish(source, files.get(&source.name)) {
            Ok((file, _)) => {
                read += 1;
                files.insert(source.name.clone(), file);
            }
            Err(error) => complain(&error.to_string()),
        }
    }
    let logs = words::count(files.values().map(|file| file.logs.len() as u64).sum(), "log");
    let Publisher { folder, secrets, warnings, .. } = publisher;
    drop(warnings);
    tell_secrets(&secrets, args.mask_secrets);
    finish(
        folder,
        Index { version: index::VERSION, files: files.into_values().collect(), viewer: old.viewer },
        manifest,
    )?;
    let files_read = words::count(read as u64, "new or changed file");
    print::say(&format!("{} lists {logs}. Read {files_read}.", out.join(PAGE_NAME).display()));
    Ok(read == changed.len())
}

/// The files in `source`, but for the site's own. Both paths are canonical.
fn sources(args: &args::Site, source: &Path, root: &Path, settings: &str) -> io::Result<Vec<Source>> {
    let is_ours = |path: &Path| match root == source {
        true => index::SITE_FILES.iter().any(|name| path.starts_with(root.join(name))),
        false => path.starts_with(root) && !source.starts_with(root),
    };
    let paths = files::walk(source)?;
    let inner = paths.iter().filter(|path| !is_ours(path)).filter_map(|path| path.strip_prefix(source).ok());
    Ok(inner.map(|inner| Source::new(&args.folder, inner, settings)).collect())
}

/// Writes the viewer and the index, which comes with the hashes of the old viewer.
fn finish(mut folder: Folder, mut index: Index, manifest: Manifest) -> io::Result<()> {
    // A browser may keep the index for long, so its address changes with it.
    let edition = hash(&serde_json::to_vec(&index.files)?);
    let page = page::of_site(&Manifest { index: Some(format!("{}?{}", index::NAME, &edition[..8])), ..manifest });
    let old = std::mem::take(&mut index.viewer);
    for (name, text) in [(SCRIPT_NAME, SCRIPT), (PAGE_NAME, page.as_str())] {
        let own: Vec<&str> = old.iter().map(|(_, hash)| hash.as_str()).collect();
        folder.write(name, &own, |out| out.write_all(text.as_bytes()))?;
        index.viewer.push((name.into(), hash(text.replace('\r', "").as_bytes())));
    }
    folder.replace(index::NAME, &serde_json::to_vec(&index)?)?;
    folder.close()
}
