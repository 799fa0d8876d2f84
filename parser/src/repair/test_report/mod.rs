//! Lays out a JUnit XML or TRX file as text that reads like a test runner's log. It streams, and expands no entity
//! but XML's own five.

mod junit;
mod sheet;
mod trx;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::filter::{Filter, UNIT_BYTES};
use crate::text::encoding;
use sheet::Sheet;
pub use sheet::{FAILED, OUTPUT, PASSED, SUITE};

/// The first lines of the two layouts.
pub const JUNIT: &str = "Test report (JUnit XML)";
pub const TRX: &str = "Test report (TRX)";
/// Of one tag, comment or stretch of text.
const LONGEST_BYTES: usize = 64 << 20;

/// What a kind of file makes of its elements.
trait Dialect {
    fn open(&mut self, element: &Element, sheet: &mut Sheet);
    fn close(&mut self, name: &str, sheet: &mut Sheet);
    fn text(&mut self, text: &str);
    /// Writes what is still held back.
    fn finish(&mut self, sheet: &mut Sheet);
}

struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// Empty when it is missing.
    fn get(&self, name: &str) -> String {
        let value = self.0.try_get_attribute(name).ok().flatten().map(|attribute| attribute.value).unwrap_or_default();
        unescaped(&value)
    }
}

/// An entity that the file defines stays as it is written.
fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).unwrap_or(text.into()).into_owned()
}

pub struct Layout {
    dialect: Box<dyn Dialect>,
    sheet: Sheet,
    /// What has come, and is not yet a whole event.
    pending: String,
    /// It is parsed again only once it has doubled, so that a long one costs no more than its length.
    retry_at: usize,
    depth: usize,
    is_done: bool,
}

impl Layout {
    /// For a file whose first element is one that test reports start with.
    pub fn detect(head: &[u8]) -> Option<Self> {
        encoding::without_mark(head).trim_ascii_start().starts_with(b"<").then_some(())?;
        let head = encoding::decode(head);
        let mut reader = Reader::from_str(&head);
        let (dialect, title): (Box<dyn Dialect>, _) = loop {
            match reader.read_event().ok()? {
                Event::Start(root) | Event::Empty(root) => match Element(&root).name() {
                    "testsuites" | "testsuite" => break (Box::<junit::Report>::default(), JUNIT),
                    "TestRun" => break (Box::<trx::Run>::default(), TRX),
                    _ => return None,
                },
                Event::Text(text) if text.trim().is_empty() => {}
                Event::Decl(_) | Event::Comment(_) | Event::PI(_) | Event::DocType(_) => {}
                _ => return None,
            }
        };
        Some(Self { dialect, sheet: Sheet::new(title), pending: String::new(), retry_at: 0, depth: 0, is_done: false })
    }

    /// Takes the whole events off `pending`. The error is what stopped it short of the last `>`.
    fn parse(&mut self) -> Result<(), quick_xml::Error> {
        let Self { dialect, sheet, depth, pending, .. } = self;
        let mut reader = Reader::from_str(&pending[..pending.rfind('>').map_or(0, |last| last + 1)]);
        let config = reader.config_mut();
        // Start tags that came in an earlier piece are unknown to this reader.
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
        let mut used = 0;
        let result = loop {
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    *depth += 1;
                    dialect.open(&Element(&tag), sheet);
                }
                Ok(Event::Empty(tag)) => {
                    dialect.open(&Element(&tag), sheet);
                    dialect.close(Element(&tag).name(), sheet);
                }
                Ok(Event::End(tag)) => {
                    *depth = depth.saturating_sub(1);
                    dialect.close(tag.local_name().into_inner(), sheet);
                }
                Ok(Event::Text(text)) => dialect.text(&text),
                Ok(Event::CData(text)) => dialect.text(&text),
                Ok(Event::GeneralRef(name)) => dialect.text(&unescaped(&format!("&{};", &*name))),
                Ok(Event::Eof) => break Ok(()),
                Ok(_) => {}
                Err(error) => break Err(error),
            }
            used = reader.buffer_position() as usize;
        };
        self.pending.drain(..self.pending.ceil_char_boundary(used));
        self.retry_at = 2 * self.pending.len();
        result
    }

    fn finish(&mut self, fault: Option<String>) -> Result<(), String> {
        self.is_done = true;
        // What a test printed last may be why the file ends.
        self.dialect.text(&unescaped(self.pending.trim_start_matches("<![CDATA[")));
        self.dialect.finish(&mut self.sheet);
        self.sheet.conclude(fault.is_none());
        fault.map_or(Ok(()), |fault| {
            Err(format!("The test report is broken, so only the tests before the fault are shown: {fault}."))
        })
    }
}

impl Filter for Layout {
    fn run(&mut self, input: &[u8], is_last: bool, out: &mut Vec<u8>) -> Result<usize, String> {
        if self.is_done {
            return Ok(0);
        }
        let mut used = input.len().min(UNIT_BYTES);
        let is_end = is_last && used == input.len();
        if !is_end {
            let is_inside_character = |byte: &u8| byte & 0xc0 == 0x80;
            used -= input[..used]
                .iter()
                .rev()
                .take(4)
                .position(|byte| !is_inside_character(byte))
                .map_or(0, |at| at + 1)
                .min(used - 1);
        }
        self.pending.push_str(&encoding::decode(&input[..used]));
        let fault = (is_end || self.pending.len() >= self.retry_at).then(|| self.parse().err()).flatten();
        let is_too_long = self.pending.len() > LONGEST_BYTES;
        let result = match fault.map(|fault| fault.to_string()) {
            _ if is_too_long => {
                self.finish(Some(format!("one part of it is over the limit of {} MiB", LONGEST_BYTES >> 20)))
            }
            fault if is_end => self.finish(fault.or((self.depth > 0).then(|| "it ends too soon".into()))),
            _ => Ok(()),
        };
        out.append(&mut self.sheet.take());
        result.map(|()| used)
    }
}

#[cfg(test)]
mod tests;
