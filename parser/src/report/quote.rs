//! A few lines of a log, to be quoted elsewhere.

use std::io;
use std::ops::ControlFlow;

use crate::text::Text;
use crate::units::LineRange;
use crate::words::clip;

/// A line of a private key is known only by the armour above it.
const LINES_LOOKED_BACK: u64 = 120;
/// Far more than is ever quoted, so that no secret is cut before it is found.
const SEARCHED_BYTES: usize = 8 << 10;

pub struct Quoted {
    pub plain: String,
    /// Equal to `plain` unless that holds a likely secret.
    pub masked: String,
}

/// Each line as the viewer shows it, clipped to `most_bytes`.
pub fn quote(text: &Text, lines: LineRange, most_bytes: usize) -> io::Result<Vec<Quoted>> {
    let (mut read, mut earlier) = (Vec::new(), 0);
    text.skim(LineRange::new(lines.first - LINES_LOOKED_BACK, lines.last), &mut |line| {
        if !line.place.is_mid_line {
            earlier += usize::from(line.number < lines.first);
            read.push(clip(line.text, SEARCHED_BYTES));
        }
        ControlFlow::Continue(())
    })?;
    let joined = read.join("\n");
    let masked = text.mask().text(&joined);
    let short = |line: &str| clip(line.trim_end(), most_bytes);
    let pairs = read.iter().zip(masked.split('\n')).skip(earlier);
    Ok(pairs.map(|(plain, masked)| Quoted { plain: short(plain), masked: short(masked) }).collect())
}
