//! tar: V7, ustar, GNU and pax. Its members are read where they lie.

use std::io;

use super::{Archive, Listing, cut_off};
use crate::filter::UNIT_BYTES;
use crate::store::Bytes;

const BLOCK: usize = 512;
/// A long name or a pax header is read up to this size.
const LONGEST_EXTENSION: usize = 16 << 10;

pub fn is_header(block: &[u8]) -> bool {
    let Some(block) = block.get(..BLOCK) else { return false };
    let sum = block.iter().enumerate().map(|(at, &byte)| if (148..156).contains(&at) { b' ' } else { byte });
    number(&block[148..156]) == Some(sum.map(u64::from).sum())
}

#[derive(Default)]
pub struct Tar {
    offset: u64,
    /// What extension headers said about the next member.
    name: Option<Vec<u8>>,
    size: Option<u64>,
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
            self.offset += BLOCK as u64;
            // Reading goes on past an end mark or damage, to find joined archives and the next sound header.
            self.is_after_end_mark = block == [0; BLOCK];
            if is_header(block) {
                self.member(block, bytes, listing)?;
            } else if !self.is_after_end_mark {
                listing.damage = Some("The tar file is damaged, so files may be missing. Download it again.".into());
            }
        }
        Ok(false)
    }
}

impl Tar {
    fn member(&mut self, header: &[u8], bytes: &Bytes, listing: &mut Listing) -> io::Result<()> {
        let mut size = number(&header[124..136]).unwrap_or_default();
        let extension = || bytes.slice(self.offset, size).head(LONGEST_EXTENSION);
        match header[156] {
            b'L' => self.name = Some(text(&extension()?).to_vec()),
            b'x' => self.read_pax(&extension()?),
            b'K' | b'g' => {}
            kind => {
                size = self.size.take().unwrap_or(size);
                let name = self.name.take().unwrap_or_else(|| match text(&header[345..500]) {
                    prefix @ [_, ..] if &header[257..263] == b"ustar\0" => [prefix, text(&header[..100])].join(&b'/'),
                    _ => text(&header[..100]).to_vec(),
                });
                if matches!(kind, 0 | b'0' | b'7') {
                    let data = bytes.slice(self.offset, size);
                    let fault = (data.size() < size).then(|| bytes.fault().unwrap_or_else(|| cut_off("tar")));
                    listing.add(&name, size, data.with_fault(fault), None);
                }
            }
        }
        self.offset = self.offset.saturating_add(size.min(bytes.size()).next_multiple_of(BLOCK as u64));
        Ok(())
    }

    /// Records are `length key=value\n`.
    fn read_pax(&mut self, records: &[u8]) {
        for record in String::from_utf8_lossy(records).lines() {
            match record.split_once(' ').and_then(|(_, pair)| pair.split_once('=')) {
                Some(("path", path)) => self.name = Some(path.into()),
                Some(("size", size)) => self.size = size.parse().ok(),
                _ => {}
            }
        }
    }
}

fn text(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}

/// Octal, or binary behind a high bit.
fn number(field: &[u8]) -> Option<u64> {
    match field {
        [0x80, rest @ ..] => {
            rest.iter().try_fold(0, |value: u64, &byte| Some(value.checked_mul(256)? + u64::from(byte)))
        }
        _ => u64::from_str_radix(str::from_utf8(text(field)).ok()?.trim(), 8).ok(),
    }
}
