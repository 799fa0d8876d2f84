//! The viewer that the binary carries.

use std::path::Path;
use std::{fs, io};

use whyred_engine::export::page::{self, Manifest};

pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/whyred.js"));

/// Writes the viewer with no logs, for `./x build`.
pub fn unpack(folder: &Path) -> io::Result<bool> {
    let site = folder.join("site");
    fs::create_dir_all(&site)?;
    fs::write(site.join("index.html"), page::PLAIN)?;
    fs::write(site.join("whyred.js"), SCRIPT)?;
    fs::write(folder.join("whyred.html"), page::head(&Manifest::default(), "", SCRIPT) + &page::tail(SCRIPT))?;
    Ok(true)
}

/// Names the file that an error is about.
pub fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", path.display()))
}
