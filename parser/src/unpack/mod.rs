//! Containers, known by their bytes and never by their names.

mod bzip2;
mod gzip;
mod reader;
mod tar;
mod xz;
mod zip;
mod zstd;

use std::io;

use crate::filter::Filter;
use crate::filter::UNIT_BYTES;
use crate::store::Bytes;

/// About how much a decompressor writes in one piece of work.
const OUT_BYTES: usize = 2 * UNIT_BYTES;

/// The filter that unpacks a file which starts with `head`, if it is compressed.
pub fn decompressor(head: &[u8]) -> Option<Box<dyn Filter>> {
    Some(match head {
        _ if head.starts_with(gzip::MAGIC) => Box::<gzip::Gzip>::default(),
        _ if head.starts_with(xz::MAGIC) => Box::<xz::Xz>::default(),
        _ if zstd::starts(head) => Box::<zstd::Zstd>::default(),
        _ if bzip2::starts(head) => Box::<bzip2::Bzip2>::default(),
        _ => return None,
    })
}

/// What lists a file that starts with `head`, if it is an archive.
pub fn archive(head: &[u8]) -> Option<Box<dyn Archive>> {
    Some(match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Box::<zip::Zip>::default(),
        _ if tar::is_header(head) => Box::<tar::Tar>::default(),
        _ => return None,
    })
}

/// The same for a zip behind a program, such as one that extracts itself. A log may quote a zip, so ask only of a
/// binary file.
pub fn zip_behind_stub(head: &[u8]) -> Option<Box<dyn Archive>> {
    zip::is_in(head).then(|| Box::<zip::Zip>::default() as Box<dyn Archive>)
}

pub trait Archive {
    /// Lists some more of the complete `bytes`, and returns whether that was all.
    fn list(&mut self, bytes: &Bytes, listing: &mut Listing) -> io::Result<bool>;
}

#[derive(Default)]
pub struct Listing {
    pub members: Vec<Member>,
    /// A sentence that says the list may be incomplete.
    pub damage: Option<String>,
}

impl Listing {
    /// Leaves out folders, and the copies of file attributes that macOS adds.
    fn add(&mut self, name: &str, size: u64, packed: Bytes, zipped: Option<zip::Packing>) {
        let name = name.replace('\\', "/");
        let file = name.rsplit('/').next().unwrap_or_default();
        if !file.is_empty() && !file.starts_with("._") && file != ".DS_Store" {
            let name = name.trim_start_matches("./").trim_start_matches('/').to_owned();
            self.members.push(Member { name, size, packed, zipped });
        }
    }
}

/// A file in an archive or a folder.
pub struct Member {
    pub name: String,
    /// Unpacked, as far as the archive tells.
    pub size: u64,
    pub packed: Bytes,
    zipped: Option<zip::Packing>,
}

impl Member {
    pub fn plain(name: String, bytes: Bytes) -> Self {
        Self { name, size: bytes.size(), packed: bytes, zipped: None }
    }

    /// Its bytes as the archive holds them, and the filter that unpacks them. An error is for the user.
    pub fn open(&self) -> Result<(Bytes, Option<Box<dyn Filter>>), String> {
        match &self.zipped {
            Some(packing) => packing.open().map(|(bytes, filter)| (bytes, Some(filter))),
            None => Ok((self.packed.clone(), None)),
        }
    }
}

fn cut_off(kind: &str) -> String {
    format!("The {kind} file is cut off, so the end of the log is missing. Download it again.")
}

fn damaged(kind: &str) -> String {
    format!("The {kind} file is damaged, so text may be wrong or missing. Download it again.")
}

fn unsupported(kind: &str) -> String {
    format!("The {kind} file was packed with a setting that whyred cannot read. Unpack it, and open the result.")
}

/// Judges what follows a stream that has ended, when it is not another stream. Padding is harmless.
fn after_the_end(kind: &str, input: &[u8]) -> Result<usize, String> {
    match input.iter().take_while(|&&byte| byte == 0 || byte.is_ascii_whitespace()).count() {
        0 if !input.is_empty() => Err(format!("The {kind} file ends in bytes that are not {kind}, and were not read.")),
        padding => Ok(padding),
    }
}

/// The little-endian number in `bytes[at..at + size]`, or 0 past the end.
fn little(bytes: &[u8], at: usize, size: usize) -> u64 {
    bytes.get(at..at + size).unwrap_or_default().iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
