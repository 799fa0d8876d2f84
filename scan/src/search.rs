//! Searches inside one line. They need no set-up, which on a line would cost more than the search.

use crate::vector::{Kernel, Simd, lanes};

/// The bit that tells a small letter from its capital.
const CASE: u8 = 0x20;

/// Where `sought` first starts.
pub fn find(text: &[u8], sought: &[u8]) -> Option<usize> {
    Search { sought, text, ignored: 0 }.run()
}

/// As [`str::split_once`].
pub fn split_once<'a>(text: &'a str, sought: &str) -> Option<(&'a str, &'a str)> {
    let start = find(text.as_bytes(), sought.as_bytes())?;
    Some((&text[..start], &text[start + sought.len()..]))
}

/// As [`find`], in any case of the ASCII letters. On wasm32 a regex does that a byte at a time.
pub fn find_in_any_case(text: &[u8], sought: &[u8]) -> Option<usize> {
    Search { sought, text, ignored: CASE }.run()
}

/// Where the first ASCII control character other than a tab is.
pub fn first_control(text: &[u8]) -> Option<usize> {
    FirstControl(text).run()
}

/// Whether each byte is an ASCII character of one column.
pub fn is_printable(text: &[u8]) -> bool {
    IsPrintable(text).run()
}

struct Search<'a> {
    sought: &'a [u8],
    text: &'a [u8],
    ignored: u8,
}

impl Kernel for Search<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) -> Option<usize> {
        let Self { sought, text, ignored } = self;
        let places = (text.len() + 1).checked_sub(sought.len())?;
        let (Some(&first), Some(&last)) = (sought.first(), sought.last()) else { return Some(0) };
        let is_at = |&at: &usize| match &text[at..][..sought.len()] {
            found if ignored == 0 => found == sought,
            found => found.eq_ignore_ascii_case(sought),
        };
        if places < S::LANES {
            return (0..places).find(|at| text[*at] | ignored == first | ignored && is_at(at));
        }
        let (firsts, lasts) = (&text[..places], &text[sought.len() - 1..]);
        for start in starts::<S>(places) {
            let begins =
                simd.equal(simd.or(simd.load(&firsts[start..]), simd.splat(ignored)), simd.splat(first | ignored));
            let ends = simd.equal(simd.or(simd.load(&lasts[start..]), simd.splat(ignored)), simd.splat(last | ignored));
            if let Some(at) = lanes(simd.bits(simd.and(begins, ends))).map(|lane| start + lane).find(is_at) {
                return Some(at);
            }
        }
        None
    }
}

struct FirstControl<'a>(&'a [u8]);

impl Kernel for FirstControl<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) -> Option<usize> {
        let text = self.0;
        if text.len() < S::LANES {
            return text.iter().position(|&byte| byte.is_ascii_control() && byte != b'\t');
        }
        for start in starts::<S>(text.len()) {
            if let Some(lane) = lanes(simd.bits(simd.controls(simd.load(&text[start..])))).next() {
                return Some(start + lane);
            }
        }
        None
    }
}

struct IsPrintable<'a>(&'a [u8]);

impl Kernel for IsPrintable<'_> {
    type Output = bool;

    #[inline(always)]
    fn run_with<S: Simd>(self, simd: S) -> bool {
        let text = self.0;
        if text.len() < S::LANES {
            return text.iter().all(|byte| (b' '..=b'~').contains(byte));
        }
        for start in starts::<S>(text.len()) {
            if !simd.is_zero(simd.unprintable(simd.load(&text[start..]))) {
                return false;
            }
        }
        true
    }
}

/// Where the vectors start that cover at least one vector's worth of places. The last overlaps the one before.
#[inline(always)]
pub fn starts<S: Simd>(places: usize) -> impl Iterator<Item = usize> {
    (0..places.div_ceil(S::LANES)).map(move |index| (index * S::LANES).min(places - S::LANES))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::vector::Portable;

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn simd_and_scalar_agree_with_a_naive_search(text in "[aAb{\\[é]{0,100}", sought in "[aAB\\[]{0,6}") {
            let expected = [text.find(&sought), text.to_ascii_lowercase().find(&sought.to_ascii_lowercase())];
            prop_assert_eq!(split_once(&text, &sought), text.split_once(&sought));
            let (text, sought) = (text.as_bytes(), sought.as_bytes());
            prop_assert_eq!([find(text, sought), find_in_any_case(text, sought)], expected);
            prop_assert_eq!([0, CASE].map(|ignored| Search { sought, text, ignored }.run_with(Portable)), expected);
        }

        #[test]
        fn one_odd_byte_is_not_printable(before in "[ a~]{0,70}", odd: u8, after in "[ a~]{0,40}") {
            let text = [before.as_bytes(), &[odd], after.as_bytes()].concat();
            let expected = odd == b' ' || odd.is_ascii_graphic();
            prop_assert_eq!([is_printable(&text), IsPrintable(&text).run_with(Portable)], [expected; 2]);
        }

        #[test]
        fn the_first_control_is_found(text in "[a\té ]{0,80}[\\x00\\x1b\\x1f\\x7f]?[a\\r]{0,40}") {
            let expected = text.find(|letter: char| letter.is_ascii_control() && letter != '\t');
            prop_assert_eq!(first_control(text.as_bytes()), expected);
            prop_assert_eq!(FirstControl(text.as_bytes()).run_with(Portable), expected);
        }
    }
}
