//! The viewer's preferences. A browser keeps them for one port only, so for a free port they are kept in a file.

use std::path::PathBuf;
use std::{fs, io};

use etcetera::BaseStrategy;

use crate::{draft, viewer};

/// Empty when there are none yet.
pub fn read() -> String {
    path().and_then(fs::read).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
}

/// The page owns the format and its version. Here it need only be a JSON object.
pub fn write(json: &[u8]) -> io::Result<()> {
    serde_json::from_slice::<serde_json::Map<_, _>>(json)?;
    let path = path()?;
    draft::replace(&path, |file| file.write_all(json)).map_err(viewer::about(&path))
}

fn path() -> io::Result<PathBuf> {
    Ok(etcetera::choose_base_strategy().map_err(io::Error::other)?.config_dir().join("whyred").join("preferences.json"))
}
