//! Writing tar archives.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Writes exactly `size` bytes, under the plain names in `path`.
pub fn append(tar: &mut tar::Builder<impl Write>, path: &Path, data: impl Read, size: u64) -> io::Result<()> {
    let name: PathBuf = path.components().filter(|part| matches!(part, std::path::Component::Normal(_))).collect();
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Regular);
    header.set_mode(0o644);
    header.set_size(size);
    tar.append_data(&mut header, name, data.chain(io::repeat(b'\n')).take(size))
}
