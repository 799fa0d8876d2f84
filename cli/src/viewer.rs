//! The viewer that the binary carries.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;
use whyred_engine::export::page::{self, Manifest};

pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/whyred.js"));

/// Writes the viewer with no logs, for `./x build`.
pub fn unpack(folder: &Path) -> io::Result<bool> {
    let site = folder.join("site");
    fs::create_dir_all(&site)?;
    fs::write(site.join("index.html"), page::PLAIN)?;
    fs::write(site.join("whyred.js"), SCRIPT)?;
    fs::write(folder.join("whyred.html"), page::head(&Manifest::default(), SCRIPT) + &page::tail(SCRIPT))?;
    Ok(true)
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A device such as /dev/stdout is written to, never replaced.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return write(&mut fs::OpenOptions::new().write(true).open(path)?);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut draft = draft(&path)?;
    write(&mut draft)?;
    draft.persist(path)?;
    Ok(())
}

/// A hidden file beside `path`, which is deleted unless it is moved into place.
pub fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file is private by default, and a web server has to read this one.
    tempfile::Builder::new().prefix(".whyred").make_in(folder, |path| fs::File::create_new(path))
}

/// Names the file that an error is about.
pub fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_script_can_stand_inside_a_page() {
        let script = super::SCRIPT.to_ascii_lowercase();
        assert!(!script.contains("</script") && !script.contains("<!--"));
    }
}
