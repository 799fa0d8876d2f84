//! Writes containers for the tests. The files that real tools wrote are in `fixtures/`.

use std::io::Read;

use flate2::Compression;

pub type File<'a> = (&'a str, &'a [u8]);

fn drain(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    drain(flate2::GzBuilder::new().filename("a.log").extra(*b"xy\0\0").comment("hi").read(bytes, Compression::fast()))
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    drain(bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast()))
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn utf_16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

pub fn tar(files: &[File]) -> Vec<u8> {
    let mut tar = Vec::new();
    for (name, bytes) in files {
        let mut header = [0; 512];
        header[..name.len()].copy_from_slice(name.as_bytes());
        header[124..135].copy_from_slice(format!("{:011o}", bytes.len()).as_bytes());
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
        tar.extend([&header, *bytes].concat());
        tar.resize(tar.len().next_multiple_of(512), 0);
    }
    tar.extend([0; 1024]);
    tar
}

pub fn zip(files: &[File]) -> Vec<u8> {
    zip_as(files, true, true)
}

/// A streamed zip, as GitHub writes it, gives each file's size after the file.
pub fn zip_as(files: &[File], is_deflated: bool, is_streamed: bool) -> Vec<u8> {
    let (mut zip, mut directory) = (Vec::new(), Vec::new());
    let long = |value: usize| (value as u32).to_le_bytes();
    for (name, bytes) in files {
        let deflated = || drain(flate2::read::DeflateEncoder::new(*bytes, Compression::fast()));
        let packed = if is_deflated { deflated() } else { bytes.to_vec() };
        let start = [20, 0, 8 * u8::from(is_streamed), 0, 8 * u8::from(is_deflated), 0, 0, 0, 0, 0];
        let facts = [crc32fast::hash(bytes).to_le_bytes(), long(packed.len()), long(bytes.len())].concat();
        let (lengths, name) = (long(name.len()), name.as_bytes());
        directory
            .extend([&b"PK\x01\x02\x14\0"[..], &start, &facts, &lengths, &[0; 10], &long(zip.len()), name].concat());
        let early: &[u8] = if is_streamed { &[0; 12] } else { &facts };
        zip.extend([&b"PK\x03\x04"[..], &start, early, &lengths, name, &packed].concat());
        if is_streamed {
            zip.extend([&b"PK\x07\x08"[..], &facts].concat());
        }
    }
    let count = (files.len() as u16).to_le_bytes();
    let end = [&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &long(directory.len()), &long(zip.len()), &[0; 2]].concat();
    [zip, directory, end].concat()
}
