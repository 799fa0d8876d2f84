//! Where a body goes.

use std::io::Write;

use whyred_parser::words;

use crate::{Broken, Fault, Reply};

/// A body that is fetched again adds only what lies past the bytes that have come.
pub struct Sink<'a> {
    out: &'a mut dyn Write,
    most: u64,
    /// Where the part that is being fetched starts.
    start: u64,
    pub received: u64,
}

impl<'a> Sink<'a> {
    pub fn new(out: &'a mut dyn Write, most: u64) -> Self {
        Self { out, most, start: 0, received: 0 }
    }

    /// For the next part of a text, which starts where the last one ended.
    pub fn start_part(&mut self) {
        self.start = self.received;
    }

    /// Returns how the body broke off, if it did.
    pub async fn fill(&mut self, reply: &mut impl Reply) -> Result<Option<Broken>, Fault> {
        let mut offset = self.start;
        loop {
            let chunk = match reply.chunk().await {
                Ok(Some(chunk)) => chunk,
                end => return Ok(end.err()),
            };
            let new = &chunk[self.received.saturating_sub(offset).min(chunk.len() as u64) as usize..];
            offset += chunk.len() as u64;
            if offset > self.most {
                return Err(Fault::other(format!("The download is past the limit of {}.", words::size(self.most))));
            }
            let lost = |error| Fault::other(format!("The download could not be kept: {error}."));
            self.out.write_all(new).map_err(lost)?;
            self.received += new.len() as u64;
        }
    }
}
