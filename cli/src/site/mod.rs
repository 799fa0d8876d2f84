//! `whyred site`

mod copy;
mod folder;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use percent_encoding::percent_decode_str;
use whyred_engine::export::Export;
use whyred_engine::export::index::{self, Index, Summary};
use whyred_engine::export::page::{self, Manifest};
use whyred_engine::workspace::{Entry, InputId, Options};
use whyred_parser::words;

use crate::address::escape;
use crate::html::{tell_faults, tell_secrets};
use crate::viewer::{SCRIPT, about};
use crate::{args, complain, files};
use folder::{Folder, hash};

const PAGE_NAME: &str = "index.html";
const SCRIPT_NAME: &str = "whyred.js";
/// Where copies go, so that no log's name can clash with the viewer's files.
const COPIES: &str = "logs";

struct Site {
    folder: Folder,
    is_in_place: bool,
    is_masked: bool,
    options: Options,
    /// By path.
    files: BTreeMap<String, index::File>,
}

pub fn run(args: &args::Site) -> io::Result<bool> {
    let source = args.folder.canonicalize().map_err(about(&args.folder))?;
    if !source.is_dir() {
        return Err(about(&args.folder)(io::Error::other("That is no folder. For one log, use `whyred html`.")));
    }
    let (options, manifest) = (args.reading.options()?, args.reading.manifest()?);
    let out = args.output.as_ref().unwrap_or(&args.folder);
    fs::create_dir_all(out).map_err(about(out))?;
    let root = out.canonicalize()?;
    let (is_in_place, is_masked) = (root == source, args.mask_secrets);
    if is_in_place && is_masked {
        return Err(io::Error::other("whyred never changes your logs, so --mask-secrets needs -o to write copies."));
    }
    let (folder, old) = Folder::open(out, &[PAGE_NAME, SCRIPT_NAME])?;
    let old_files = old.files.into_iter().map(|file| (file.path.clone(), file));
    let mut site = Site { folder, is_in_place, is_masked, options, files: old_files.collect() };
    site.forget_missing();

    let settings = format!("{} {:?} {:?} {is_masked}", env!("CARGO_PKG_VERSION"), manifest.format, manifest.rules);
    let is_ours = |path: &Path| match is_in_place {
        true => [PAGE_NAME, SCRIPT_NAME, index::NAME].iter().any(|name| path == root.join(name)),
        false => path.starts_with(&root) && !source.starts_with(&root),
    };
    let (mut is_all_read, mut read) = (true, 0);
    for path in files::walk(&source)?.into_iter().filter(|path| !is_ours(path)) {
        let inner = path.strip_prefix(&source).unwrap_or(&path);
        match site.update(&args.folder.join(inner), inner, &settings) {
            Ok(is_new) => read += u64::from(is_new),
            Err(error) => {
                is_all_read = false;
                complain(&error.to_string());
            }
        }
    }
    let logs = site.files.values().map(|file| file.logs.len() as u64).sum();
    site.publish(manifest)?;
    let (logs, read) = (words::count(logs, "log"), words::count(read, "new or changed file"));
    eprintln!("{} lists {logs}. Read {read}.", out.join(PAGE_NAME).display());
    Ok(is_all_read)
}

impl Site {
    /// A copy stays listed when its source has gone, so that a site can grow from a folder with one build in it.
    fn forget_missing(&mut self) {
        let root = &self.folder.root;
        self.files
            .retain(|_, file| file.logs.is_empty() && file.url.is_empty() || root.join(local(&file.url)).is_file());
    }

    /// Returns whether the file had to be read.
    fn update(&mut self, path: &Path, inner: &Path, settings: &str) -> io::Result<bool> {
        let metadata = path.metadata().map_err(about(path))?;
        let changed = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let stamp = hash(format!("{} {changed:?} {settings}", metadata.len()).as_bytes())?[..16].to_owned();
        let url = inner.iter().map(|part| escape(part.as_encoded_bytes())).collect::<Vec<_>>().join("/");
        // A name that is not Unicode is listed escaped, so that two such names stay apart.
        let name = percent_decode_str(&url).decode_utf8().map_or_else(|_| url.clone(), Into::into);
        if self.files.get(&name).is_some_and(|file| file.stamp == stamp) {
            return Ok(false);
        }
        fs::File::open(path).map_err(about(path))?;
        let workspace = files::analyse(path, &self.options, None);
        let logs: Vec<Summary> = workspace.logs().map(|(_, log)| Summary::of(log)).collect();
        let mut file = index::File { path: name.clone(), url, stamp, copy: None, logs };
        if file.logs.is_empty() {
            // A folder of artifacts holds other things too.
            if let Some(Entry::Unreadable { message, .. }) = workspace.entries().last() {
                complain(&format!("{}: Skipped. {message}", path.display()));
            }
            if !self.is_in_place {
                (file.url, file.copy) = self.files.remove(&name).map(|old| (old.url, old.copy)).unwrap_or_default();
            }
            self.files.insert(name, file);
            return Ok(true);
        }
        tell_faults(&workspace);
        let mut export = Export::new(self.is_masked);
        let members = export.add(&workspace, InputId(0)).and_then(|packed| packed.members);
        if !self.is_in_place {
            let target = Path::new(COPIES).join(inner);
            let own = self.files.get(&name).and_then(|old| old.copy.as_deref());
            let write = |out: &mut dyn io::Write| match self.is_masked {
                true => copy::masked(&mut export, members.as_deref(), &name, out),
                false => io::copy(&mut fs::File::open(path)?, out).map(drop),
            };
            file.copy = Some(self.folder.write(&target, own.as_slice(), write)?);
            file.url = format!("{COPIES}/{}", file.url);
        }
        while export.next_part()?.is_some() {}
        tell_secrets(&export.secrets, self.is_masked);
        self.files.insert(name, file);
        Ok(true)
    }

    /// The index goes first and vouches for the old viewer too, so that a run that is cut short can be repeated.
    fn publish(self, manifest: Manifest) -> io::Result<()> {
        let mut index =
            Index { version: index::VERSION, files: self.files.into_values().collect(), viewer: Vec::new() };
        // A browser may keep the index for long, so its address changes with it.
        let edition = hash(&serde_json::to_vec(&index.files)?[..])?;
        let page = page::of_site(&Manifest { index: Some(format!("{}?{}", index::NAME, &edition[..8])), ..manifest });
        let viewer = [(SCRIPT_NAME, SCRIPT), (PAGE_NAME, page.as_str())];
        for (name, text) in viewer {
            index.viewer.push((name.into(), hash(text.as_bytes())?));
        }
        self.folder.publish(index, &viewer)
    }
}

/// The file that an address in the index names.
fn local(url: &str) -> PathBuf {
    let bytes: Vec<u8> = percent_decode_str(url).collect();
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}
