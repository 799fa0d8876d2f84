//! Where bytes live. The host supplies them; the parser never holds a whole log in memory.

use std::io;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Bytes that can be read at any offset: a file, a Blob.
pub trait Source: Send + Sync {
    fn size(&self) -> u64;

    /// Fills all of `buffer`, or fails with a message for the user.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

/// Scratch space for what is not seekable plain text: downloads and unpacked logs.
pub trait Store: Source {
    fn append(&self, bytes: &[u8]) -> io::Result<()>;
}

/// A `RefCell` that threads can share. A panic ends the program, so a poisoned lock needs no care.
#[derive(Default)]
pub struct Lock<T>(RwLock<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    pub fn read(&self) -> RwLockReadGuard<'_, T> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct MemoryStore(Lock<Vec<u8>>);

impl Source for MemoryStore {
    fn size(&self) -> u64 {
        self.0.read().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let bytes = self.0.read();
        let wanted = usize::try_from(offset).ok().and_then(|start| bytes.get(start..)?.get(..buffer.len()));
        buffer.copy_from_slice(wanted.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

impl Store for MemoryStore {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        self.0.write().extend_from_slice(bytes);
        Ok(())
    }
}

/// A cheap handle on the bytes of one input or log. They may still be growing, behind a [`Spool`].
#[derive(Clone)]
pub struct Bytes {
    source: Arc<dyn Source>,
    contents: Arc<Lock<Contents>>,
}

#[derive(Default)]
struct Contents {
    /// Several spools share one store, so each owns scattered stretches of it.
    extents: Vec<Extent>,
    size: u64,
    complete: bool,
    fault: Option<String>,
}

struct Extent {
    offset: u64,
    source_offset: u64,
}

impl Bytes {
    pub fn whole(source: Arc<dyn Source>) -> Self {
        let extents = vec![Extent { offset: 0, source_offset: 0 }];
        let contents = Contents { extents, size: source.size(), complete: true, fault: None };
        Self { source, contents: Arc::new(Lock::new(contents)) }
    }

    /// How many bytes there are so far.
    pub fn size(&self) -> u64 {
        self.contents.read().size
    }

    /// Another thread may be writing, so only a size taken after this holds is the last.
    pub fn is_complete(&self) -> bool {
        self.contents.read().complete
    }

    /// Whether the two are handles on one thing.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.contents, &other.contents)
    }

    /// Why the bytes ended early, as a sentence for the user.
    pub fn fault(&self) -> Option<String> {
        self.contents.read().fault.clone()
    }

    /// Up to `limit` bytes from the start.
    pub fn head(&self, limit: usize) -> io::Result<Vec<u8>> {
        self.read(0, limit)
    }

    /// Up to `limit` bytes from `offset`: as many as there are.
    pub fn read(&self, offset: u64, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().saturating_sub(offset).min(limit as u64) as usize];
        self.read_at(offset.min(self.size()), &mut bytes)?;
        Ok(bytes)
    }

    /// Up to `size` bytes from `offset`, out of those that are there now. Nothing is copied.
    pub fn slice(&self, offset: u64, size: u64) -> Self {
        let size = self.size().saturating_sub(offset).min(size);
        Self::whole(Arc::new(Slice { bytes: self.clone(), offset, size }))
    }

    /// Says why these bytes, which are complete, ended early.
    pub fn with_fault(self, fault: Option<String>) -> Self {
        self.contents.write().fault = fault;
        self
    }

    /// Fills all of `buffer`.
    pub fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let contents = self.contents.read();
        if offset.saturating_add(buffer.len() as u64) > contents.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        while !buffer.is_empty() {
            let next = contents.extents.partition_point(|extent| extent.offset <= offset);
            let extent = &contents.extents[next - 1];
            let end = contents.extents.get(next).map_or(contents.size, |next| next.offset);
            let (here, rest) = buffer.split_at_mut((end - offset).min(buffer.len() as u64) as usize);
            self.source.read_at(extent.source_offset + (offset - extent.offset), here)?;
            offset += here.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}

struct Slice {
    bytes: Bytes,
    offset: u64,
    size: u64,
}

impl Source for Slice {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.bytes.read_at(self.offset + offset, buffer)
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::whole(Arc::new(MemoryStore(Lock::new(bytes))))
    }
}

/// The writing end of growing [`Bytes`]. Dropping it completes them.
pub struct Spool {
    store: Arc<dyn Store>,
    bytes: Bytes,
}

impl Spool {
    pub fn new(store: Arc<dyn Store>) -> Self {
        let bytes = Bytes { source: store.clone(), contents: Arc::default() };
        Self { store, bytes }
    }

    pub fn bytes(&self) -> Bytes {
        self.bytes.clone()
    }

    pub fn write(&mut self, data: &[u8]) -> io::Result<()> {
        if data.is_empty() {
            return Ok(());
        }
        let source_offset = self.store.size();
        self.store.append(data)?;
        let mut contents = self.bytes.contents.write();
        let offset = contents.size;
        let adjoins = |last: &Extent| last.source_offset + (offset - last.offset) == source_offset;
        if !contents.extents.last().is_some_and(adjoins) {
            contents.extents.push(Extent { offset, source_offset });
        }
        contents.size += data.len() as u64;
        Ok(())
    }

    /// Ends the bytes early. What was written stays readable.
    pub fn fail(self, message: String) {
        self.bytes.contents.write().fault = Some(message);
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        self.bytes.contents.write().complete = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spools_that_share_a_store_keep_their_own_bytes() {
        let store = Arc::new(MemoryStore::default());
        let (mut letters, mut digits) = (Spool::new(store.clone()), Spool::new(store));
        for (letter, digit) in [("ab", "1"), ("c", "23"), ("de", "4")] {
            letters.write(letter.as_bytes()).unwrap();
            digits.write(digit.as_bytes()).unwrap();
        }
        let mut middle = [0; 3];
        letters.bytes().read_at(1, &mut middle).unwrap();
        assert_eq!(&middle, b"bcd");
        assert_eq!(digits.bytes().head(9).unwrap(), b"1234");
        assert!(digits.bytes().read_at(2, &mut middle).is_err());
    }
}
