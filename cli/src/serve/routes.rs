//! What the server was given, by the path it has in an address.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use percent_encoding::percent_decode_str;
use whyred_engine::live::Ages;

use super::growing::Growing;
use super::http::Body;
use crate::address::escape;
use crate::archive::append;
use crate::remote::{self, Remote};
use crate::viewer::about;
use crate::{args, complain, files};

/// More files than this would make the address too long, so they are served as one folder.
const MOST_NAMED_FILES: usize = 40;
/// Each takes a connection for as long as it grows, and a browser makes only six to one server.
const MOST_FOLLOWED_FILES: usize = 4;

#[derive(Default)]
pub struct Routes {
    served: HashMap<String, Served>,
    /// Whether the page is told to follow its logs.
    is_followed: bool,
}

enum Served {
    File(PathBuf),
    /// Sent as a tar archive, so that the viewer reads it as it reads a dropped folder.
    Folder {
        root: PathBuf,
        paths: Vec<PathBuf>,
    },
    Growing(Arc<Growing>),
    /// A file with no name, so that nothing of it outlives the server.
    Download(Arc<Mutex<File>>),
}

impl Routes {
    /// Also returns the query that opens them all.
    pub fn new(args: &args::Serve) -> io::Result<(Self, String)> {
        args::refuse_stdin_twice(&args.files, &args.baseline)?;
        let (mut routes, mut pairs) = (Self::default(), Vec::new());
        let pair = |key: &str, route: &str| format!("{key}={}", escape(escape(route)));
        if args.follow && (args.files.len() > MOST_FOLLOWED_FILES || args.files.iter().any(|path| path.is_dir())) {
            return Err(io::Error::other(format!("--follow takes up to {MOST_FOLLOWED_FILES} files, and no folder.")));
        }
        if args.files.len() > MOST_NAMED_FILES && args.files.iter().all(|path| path.is_file() || path.is_dir()) {
            let folder = Served::Folder { root: PathBuf::new(), paths: args.files.clone() };
            pairs.push(pair("log", &routes.insert("logs", folder)));
        } else {
            for path in &args.files {
                pairs.push(pair("log", &routes.add(path, args.follow.then_some(args.until_input_ends))?));
            }
        }
        routes.is_followed = routes.growing().count() > 0;
        pairs.extend(routes.is_followed.then(|| "follow=1".into()));
        pairs.extend(args.exit_code.map(|code| format!("exit-code={code}")));
        let baseline = args.baseline.as_ref().filter(|path| !remote::is_auto(path));
        if baseline != args.baseline.as_ref()
            && let Some(passed) = remote::baseline_for(&args.files)?
        {
            let route =
                routes.add_remote(passed).inspect_err(|error| complain(&format!("Nothing is compared. {error}")));
            pairs.extend(route.map(|route| pair("baseline", &route)));
        }
        for (key, path) in [("baseline", baseline), ("rules", args.reading.rules.as_ref())] {
            if let Some(path) = path {
                pairs.push(pair(key, &routes.add(path, None)?));
            }
        }
        pairs.extend(args.reading.format.iter().map(|format| format!("format={}", escape(format))));
        Ok((routes, if pairs.is_empty() { String::new() } else { format!("?{}", pairs.join("&")) }))
    }

    /// Files are read anew for each request, so a reload shows what they hold now. The ages tell a page that follows
    /// a log that it ends with this answer.
    pub fn open(&self, route: &str) -> Option<io::Result<(Body, Option<Ages>)>> {
        let whole = |body| (body, self.is_followed.then(|| Ages { will_end: true, ..Ages::default() }));
        Some(match self.served.get(&*percent_decode_str(route).decode_utf8_lossy())? {
            Served::File(path) => {
                open_file(path).map_err(about(path)).map(|(file, size)| whole(Body::Sized(Box::new(file), size)))
            }
            Served::Folder { root, paths } => archive(root.clone(), paths).map(whole),
            Served::Download(file) => {
                remote::Replay::of(file).map(|(replay, size)| whole(Body::Sized(Box::new(replay), size)))
            }
            Served::Growing(log) => {
                let tail = log.tail().map_err(about(Path::new(route)));
                tail.map(|(tail, ages)| (Body::Streamed(Box::new(tail)), Some(ages)))
            }
        })
    }

    pub fn end_logs(&self) {
        self.growing().for_each(Growing::end);
    }

    fn growing(&self) -> impl Iterator<Item = &Growing> {
        self.served.values().filter_map(|served| if let Served::Growing(log) = served { Some(&**log) } else { None })
    }

    /// `will_end` is given for a file that is followed.
    pub fn add(&mut self, path: &Path, will_end: Option<bool>) -> io::Result<String> {
        if path == Path::new("-") {
            return Ok(self.insert("stdin", Served::Growing(Growing::of_pipe(io::stdin())?)));
        }
        if let Some(address) = remote::address(path) {
            let route = Remote::find(address).and_then(|remote| self.add_remote(remote));
            return route.map_err(about(Path::new(&remote::label(address))));
        }
        let served = if path.is_dir() {
            files::expand(&[path.to_owned()])?;
            Served::Folder { root: path.into(), paths: vec![path.into()] }
        } else {
            let advice = |error| io::Error::other(format!("{error}. For the commands, see `whyred --help`."));
            let file = File::open(path).map_err(advice).map_err(about(path))?;
            match (file.metadata()?.is_file(), will_end) {
                (true, Some(will_end)) => Served::Growing(Growing::of_file(path.into(), will_end)),
                (true, None) => Served::File(path.into()),
                (false, _) => Served::Growing(Growing::of_pipe(file)?),
            }
        };
        let whole = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize()? };
        Ok(self.insert(&whole.file_name().map_or("logs".into(), |name| name.to_string_lossy()), served))
    }

    fn add_remote(&mut self, mut remote: Remote) -> io::Result<String> {
        let served = match remote.follow()? {
            Some(pipe) => Served::Growing(Growing::of_pipe(pipe)?),
            None => Served::Download(Arc::new(Mutex::new(remote.download()?))),
        };
        Ok(self.insert(&remote.file_name(), served))
    }

    /// Returns its route, which no other has.
    fn insert(&mut self, name: &str, served: Served) -> String {
        let (mut route, mut copy) = (name.to_owned(), 1);
        while self.served.contains_key(&route) || ["index.html", "whyred.js"].contains(&route.as_str()) {
            copy += 1;
            route = format!("{copy}/{name}");
        }
        self.served.insert(route.clone(), served);
        route
    }
}

/// A log that is still being written ends at the size that was announced.
fn open_file(path: &Path) -> io::Result<(io::Take<File>, u64)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((file.take(size), size))
}

fn archive(root: PathBuf, paths: &[PathBuf]) -> io::Result<Body> {
    let (paths, (reader, writer)) = (files::expand(paths)?, io::pipe()?);
    thread::spawn(move || {
        let mut tar = tar::Builder::new(BufWriter::with_capacity(1 << 16, writer));
        for path in paths {
            match open_file(&path) {
                Ok((file, size)) => append(&mut tar, path.strip_prefix(&root).unwrap_or(&path), file, size)?,
                Err(error) => complain(&about(&path)(error).to_string()),
            }
        }
        tar.into_inner()?.flush()
    });
    Ok(Body::Streamed(Box::new(reader)))
}
