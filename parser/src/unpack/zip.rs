//! zip and zip64, listed from the directory or, when that is lost, from the headers before the files.
//!
//! The `zip` crate reads the directory. It gives up without one, and unpacks only from a reader that blocks, so the
//! headers before the files are read here.

use std::io::{self, Read, Seek};

use memchr::memmem;
use zip::ZipArchive;

use super::bzip2::Bzip2;
use super::gzip::Deflate;
use super::xz::Xz;
use super::zstd::Zstd;
use super::{Archive, Listing, OUT_BYTES, cut_off, damaged, little, reader, unsupported};
use crate::filter::UNIT_BYTES;
use crate::filter::{Filter, unreadable};
use crate::store::Bytes;

const KIND: &str = "zip";
const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const LOCAL_BYTES: usize = 30;
/// In a field of four bytes: the value is in the zip64 extra field.
const SEE_ZIP64: u64 = 0xffff_ffff;
const ENCRYPTED: u64 = 1;
const SIZE_FOLLOWS: u64 = 8;

#[derive(Default)]
pub enum Zip {
    #[default]
    Unopened,
    Salvage {
        offset: u64,
        /// A file whose header gave no size, so that it runs up to the next record.
        unsized_file: Option<Local>,
    },
}

/// Whether a file's header is anywhere in `head`.
pub fn is_in(head: &[u8]) -> bool {
    memmem::find_iter(head, LOCAL).any(|at| {
        let name = head.get(at + LOCAL_BYTES..).and_then(|rest| rest.get(..little(head, at + 26, 2) as usize));
        let is_named = name.is_some_and(|name| !name.is_empty() && !name.iter().any(u8::is_ascii_control));
        is_named && matches!(little(head, at + 8, 2), 0 | 8)
    })
}

impl Archive for Zip {
    fn list(&mut self, bytes: &Bytes, listing: &mut Listing) -> io::Result<bool> {
        if let Self::Salvage { offset, unsized_file } = self {
            return salvage(bytes, offset, unsized_file, listing);
        }
        let archive = ZipArchive::new(reader::buffered(bytes.clone())).ok();
        // In a file that is cut off, the last directory may be that of a zip inside it.
        let starts_file = bytes.head(LOCAL.len())? == LOCAL;
        let archive = archive.filter(|archive| archive.offset() == 0 || !starts_file);
        // The library keeps one file of each name, and the headers give them all.
        let has_namesakes = archive.as_ref().is_some_and(ZipArchive::has_duplicate_names);
        if !has_namesakes && archive.and_then(|archive| read_directory(&archive, bytes, listing)).is_some() {
            return Ok(true);
        }
        let damage = "The zip file is cut off or damaged, so files may be missing. Download it again.";
        *listing = Listing { members: Vec::new(), damage: (!has_namesakes).then(|| damage.into()) };
        *self = Self::Salvage { offset: 0, unsized_file: None };
        Ok(false)
    }
}

/// `None` when the directory is damaged.
fn read_directory(archive: &ZipArchive<impl Read + Seek>, bytes: &Bytes, listing: &mut Listing) -> Option<()> {
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).ok()?;
        let (offset, packed_size) = (entry.header_start(), entry.compressed_size());
        let packing = Packing { archive: bytes.clone(), offset, packed_size, checksum: Some(entry.crc32().into()) };
        if !entry.is_symlink() {
            listing.add(&entry.name().ok()?, entry.size(), bytes.slice(offset, packed_size), Some(packing));
        }
    }
    Some(())
}

/// Takes the values that did not fit from the zip64 extra field, which holds them in this order.
fn widen<const N: usize>(values: [u64; N], mut extra: &[u8]) -> [u64; N] {
    while !extra.is_empty() && little(extra, 0, 2) != 1 {
        extra = extra.get(4 + little(extra, 2, 2) as usize..).unwrap_or_default();
    }
    let mut wide = (4..).step_by(8).map(|at| little(extra, at, 8));
    values.map(|value| if value == SEE_ZIP64 { wide.next().unwrap_or_default() } else { value })
}

/// The header before a file.
pub struct Local {
    offset: u64,
    data_offset: u64,
    name: Vec<u8>,
    flags: u64,
    method: u64,
    checksum: u64,
    sizes: [u64; 2],
}

impl Local {
    fn read(bytes: &Bytes, offset: u64) -> io::Result<Option<Self>> {
        let fixed = bytes.read(offset, LOCAL_BYTES)?;
        let [name_bytes, extra_bytes] = [26, 28].map(|at| little(&fixed, at, 2) as usize);
        if !fixed.starts_with(LOCAL) || name_bytes == 0 {
            return Ok(None);
        }
        let rest = bytes.read(offset + LOCAL_BYTES as u64, name_bytes + extra_bytes)?;
        Ok(rest.split_at_checked(name_bytes).map(|(name, extra)| Self {
            offset,
            data_offset: offset + (LOCAL_BYTES + name_bytes + extra_bytes) as u64,
            name: name.to_vec(),
            flags: little(&fixed, 6, 2),
            method: little(&fixed, 8, 2),
            checksum: little(&fixed, 14, 4),
            sizes: widen([22, 18].map(|at| little(&fixed, at, 4)), extra),
        }))
    }

    fn list(self, packed_size: u64, checksum: Option<u64>, bytes: &Bytes, listing: &mut Listing) {
        let packing = Packing { archive: bytes.clone(), offset: self.offset, packed_size, checksum };
        let packed = bytes.slice(self.data_offset, packed_size);
        listing.add(&String::from_utf8_lossy(&self.name), self.sizes[0].max(packed.size()), packed, Some(packing));
    }
}

/// Goes to the next record, and returns whether the file has ended.
fn salvage(
    bytes: &Bytes,
    offset: &mut u64,
    unsized_file: &mut Option<Local>,
    listing: &mut Listing,
) -> io::Result<bool> {
    const DESCRIPTOR_BYTES: usize = 16;
    let chunk = bytes.read(*offset, UNIT_BYTES + DESCRIPTOR_BYTES)?;
    let starts_record = |&at: &usize| [LOCAL, CENTRAL, DESCRIPTOR].iter().any(|magic| chunk[at..].starts_with(magic));
    let Some(at) = memmem::find_iter(&chunk, b"PK").take_while(|&at| at < UNIT_BYTES).find(starts_record) else {
        *offset += UNIT_BYTES as u64;
        let has_ended = *offset >= bytes.size();
        if let Some(file) = unsized_file.take_if(|_| has_ended) {
            file.list(u64::MAX, None, bytes, listing);
        }
        return Ok(has_ended);
    };
    let (record, found) = (&chunk[at..], *offset + at as u64);
    *offset = found + LOCAL.len() as u64;
    if let Some(file) = unsized_file.take() {
        let packed_size = found - file.data_offset;
        let is_described = record.starts_with(DESCRIPTOR) && little(record, 8, 4) == packed_size & SEE_ZIP64;
        // A stored file may be a zip with records of its own, and then only its descriptor ends it.
        if !is_described && (file.method == 0 || record.starts_with(DESCRIPTOR)) {
            *unsized_file = Some(file);
            return Ok(false);
        }
        file.list(packed_size, is_described.then(|| little(record, 4, 4)), bytes, listing);
    }
    if let Some(file) = Local::read(bytes, found)? {
        *offset = file.data_offset;
        if file.flags & SIZE_FOLLOWS == 0 {
            let (packed_size, checksum) = (file.sizes[1], file.checksum);
            *offset = offset.saturating_add(packed_size).min(bytes.size());
            file.list(packed_size, Some(checksum), bytes, listing);
        } else {
            *unsized_file = Some(file);
        }
    }
    Ok(false)
}

/// Where a member is, and how to check it.
pub struct Packing {
    archive: Bytes,
    offset: u64,
    packed_size: u64,
    checksum: Option<u64>,
}

impl Packing {
    pub fn open(&self) -> Result<(Bytes, Box<dyn Filter>), String> {
        let header = Local::read(&self.archive, self.offset).map_err(|error| unreadable(&error))?;
        let header = header.ok_or_else(|| damaged(KIND))?;
        if header.flags & ENCRYPTED != 0 {
            return Err("The file is encrypted. Unzip it with its password, and open the result.".into());
        }
        let packed = self.archive.slice(header.data_offset, self.packed_size);
        let method: Box<dyn Filter> = match header.method {
            0 => Box::new(Stored { is_whole: packed.size() == self.packed_size }),
            8 => Box::new(Deflate::new(KIND)),
            12 => Box::<Bzip2>::default(),
            93 => Box::<Zstd>::default(),
            95 => Box::<Xz>::default(),
            _ => return Err(unsupported(KIND)),
        };
        Ok((packed, Box::new(Checked { method, stated: self.checksum, found: crc32fast::Hasher::new() })))
    }
}

struct Stored {
    is_whole: bool,
}

impl Filter for Stored {
    fn run(&mut self, input: &[u8], _: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        out.extend_from_slice(&input[..input.len().min(OUT_BYTES)]);
        if input.is_empty() && !self.is_whole { Err(cut_off(KIND)) } else { Ok(out.len()) }
    }
}

struct Checked {
    method: Box<dyn Filter>,
    stated: Option<u64>,
    found: crc32fast::Hasher,
}

impl Filter for Checked {
    fn run(&mut self, input: &[u8], is_last: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        let used = self.method.run(input, is_last, out)?;
        self.found.update(out);
        let is_wrong = || self.stated.is_some_and(|stated| stated != u64::from(self.found.clone().finalize()));
        if used == 0 && out.is_empty() && is_wrong() { Err(damaged(KIND)) } else { Ok(used) }
    }
}
