//! tar: V7, ustar, GNU and pax. Its members are read where they lie.

use std::io::{self, Seek};

use tar::{EntryType, Header};

use super::{Archive, Listing, cut_off, reader};
use crate::filter::UNIT_BYTES;
use crate::store::Bytes;

const BLOCK: usize = 512;

pub fn is_header(block: &[u8]) -> bool {
    block.get(..BLOCK).map(Header::from_byte_slice).is_some_and(|header| {
        let mut summed = header.clone();
        summed.set_cksum();
        header.cksum().is_ok_and(|stated| summed.cksum().is_ok_and(|sum| sum == stated))
    })
}

/// The library stops at an end mark or at damage. Reading goes on past both, to find joined archives and the next
/// sound header, so it is given one member at a time.
#[derive(Default)]
pub struct Tar {
    offset: u64,
    is_after_end_mark: bool,
}

impl Archive for Tar {
    fn list(&mut self, bytes: &Bytes, listing: &mut Listing) -> io::Result<bool> {
        let (start, chunk) = (self.offset, bytes.read(self.offset, UNIT_BYTES)?);
        if chunk.len() < BLOCK {
            if !self.is_after_end_mark {
                listing.damage = Some("The tar file is cut off, so files may be missing. Download it again.".into());
            }
            return Ok(true);
        }
        while let Some(block) = usize::try_from(self.offset - start).ok().and_then(|at| chunk.get(at..)?.get(..BLOCK)) {
            self.is_after_end_mark = block == [0; BLOCK];
            let length =
                is_header(block).then(|| member(&bytes.slice(self.offset, u64::MAX), bytes, listing)).flatten();
            if length.is_none() && !self.is_after_end_mark {
                listing.damage = Some("The tar file is damaged, so files may be missing. Download it again.".into());
            }
            self.offset += length.unwrap_or(1).next_multiple_of(BLOCK as u64);
        }
        Ok(false)
    }
}

/// Lists the member that `rest` starts with, and returns its length with its headers.
fn member(rest: &Bytes, whole: &Bytes, listing: &mut Listing) -> Option<u64> {
    let mut archive = tar::Archive::new(reader::buffered(rest.clone()));
    let (name, kind, size) = {
        let entry = archive.entries().ok()?.next()?.ok()?;
        let kind = entry.header().entry_type();
        // A sparse file is stored without its holes, and NULs are not shown anyway.
        let size = if kind.is_gnu_sparse() { entry.header().entry_size().ok()? } else { entry.size() };
        (entry.path_bytes().into_owned(), kind, size)
    };
    let start = archive.into_inner().stream_position().ok()?;
    let data = rest.slice(start, size);
    let length = start + data.size();
    if matches!(kind, EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse) {
        let fault = (data.size() < size).then(|| whole.fault().unwrap_or_else(|| cut_off("tar")));
        listing.add(&String::from_utf8_lossy(&name), size, data.with_fault(fault), None);
    }
    Some(length)
}
