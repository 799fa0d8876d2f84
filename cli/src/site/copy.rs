//! A masked copy of a file. It keeps its name, since the viewer goes by a file's contents.

use std::io::{self, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use whyred_engine::export::Export;

use crate::archive::append;

/// An archive becomes a gzipped tar of its logs. One log is plain text, unless its name says gzip.
pub fn masked(export: &mut Export, members: Option<&[String]>, name: &str, out: &mut dyn Write) -> io::Result<()> {
    if members.is_none() && !name.ends_with(".gz") {
        return plain(export, out);
    }
    let mut gzip = GzEncoder::new(out, Compression::default());
    match members {
        Some(members) => archive(export, members, &mut gzip)?,
        None => plain(export, &mut gzip)?,
    }
    gzip.try_finish()
}

fn plain(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    while let Some((_, part)) = export.next_part()? {
        out.write_all(&part)?;
    }
    Ok(())
}

fn archive(export: &mut Export, members: &[String], out: &mut dyn Write) -> io::Result<()> {
    // A header holds its file's size, which is known only after masking.
    let (mut tar, mut scratch, mut next) = (tar::Builder::new(out), tempfile::tempfile()?, export.next_part()?);
    for (number, name) in members.iter().enumerate() {
        scratch.rewind()?;
        while let Some((_, part)) = next.take_if(|(file, _)| *file == number) {
            scratch.write_all(&part)?;
            next = export.next_part()?;
        }
        let size = scratch.stream_position()?;
        scratch.rewind()?;
        append(&mut tar, Path::new(name), &scratch, size)?;
    }
    tar.finish()
}
