//! Opens a secret address. Other users can read a program's arguments, so the browser is given a private file that
//! leads there.

use std::env;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;
use whyred_parser::store::Lock;

#[derive(Default)]
pub struct Redirect(Lock<Option<TempPath>>);

impl Redirect {
    /// `address` is escaped already.
    pub fn open(&self, address: &str) -> io::Result<()> {
        // Ubuntu's browsers are snaps, which see neither /tmp nor hidden files.
        let home = env::home_dir().filter(|_| Path::new("/snap/bin").is_dir());
        let create = |folder| tempfile::Builder::new().prefix("whyred-").suffix(".html").tempfile_in(folder);
        let mut file = home.and_then(|home| create(home).ok()).map_or_else(|| create(env::temp_dir()), Ok)?;
        let address = address.replace('&', "&amp;");
        writeln!(file, "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url={address}\">")?;
        writeln!(file, "<title>whyred</title><a href=\"{address}\">Open the log</a>")?;
        let path = file.path().to_owned();
        *self.0.write() = Some(file.into_temp_path());
        open::that(path).inspect_err(|_| self.remove())
    }

    /// Call this once a browser has come.
    pub fn remove(&self) {
        *self.0.write() = None;
    }
}
