//! Colours and attributes, and the SGR parameters that set them.

use serde::{Deserialize, Serialize};
use whyred_scan::escapes::number;

use super::Pen;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Colour {
    #[default]
    Default,
    /// One of the terminal's 256; the first 16 follow the theme.
    Indexed(u8),
    Rgb(u8, u8, u8),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Style {
    pub foreground: Colour,
    pub background: Colour,
    attributes: u8,
}

impl Style {
    pub const BOLD: u8 = 1;
    pub const FAINT: u8 = 2;
    pub const ITALIC: u8 = 4;
    pub const UNDERLINE: u8 = 8;
    pub const INVERSE: u8 = 16;
    pub const STRIKE: u8 = 32;
    pub const PLAIN: Self = Self { foreground: Colour::Default, background: Colour::Default, attributes: 0 };

    pub fn has(self, attribute: u8) -> bool {
        self.attributes & attribute != 0
    }
}

impl Pen {
    /// Carries out one `ESC [ … m`.
    pub(super) fn select(&mut self, params: &[u8]) {
        let style = &mut self.style;
        let mut params = params.split(|&byte| byte == b';');
        while let Some(param) = params.next() {
            match number(param) {
                0 => (*style, self.is_concealed) = (Style::PLAIN, false),
                1 => style.attributes |= Style::BOLD,
                2 => style.attributes |= Style::FAINT,
                3 => style.attributes |= Style::ITALIC,
                4 | 21 if param != b"4:0" => style.attributes |= Style::UNDERLINE,
                7 => style.attributes |= Style::INVERSE,
                8 => self.is_concealed = true,
                9 => style.attributes |= Style::STRIKE,
                22 => style.attributes &= !(Style::BOLD | Style::FAINT),
                23 => style.attributes &= !Style::ITALIC,
                4 | 24 => style.attributes &= !Style::UNDERLINE,
                27 => style.attributes &= !Style::INVERSE,
                28 => self.is_concealed = false,
                29 => style.attributes &= !Style::STRIKE,
                code @ 30..=37 => style.foreground = Colour::Indexed(code as u8 - 30),
                38 => style.foreground = extended_colour(param, &mut params),
                39 => style.foreground = Colour::Default,
                code @ 40..=47 => style.background = Colour::Indexed(code as u8 - 40),
                48 => style.background = extended_colour(param, &mut params),
                49 => style.background = Colour::Default,
                58 => _ = extended_colour(param, &mut params),
                code @ 90..=97 => style.foreground = Colour::Indexed(code as u8 - 82),
                code @ 100..=107 => style.background = Colour::Indexed(code as u8 - 92),
                _ => {}
            }
        }
    }
}

/// It comes as `38:5:n` in one parameter, or as `38;5;n` across several.
fn extended_colour<'a>(param: &'a [u8], later: &mut dyn Iterator<Item = &'a [u8]>) -> Colour {
    let mut parts = param.split(|&byte| byte == b':').skip(1);
    let part_count = parts.clone().count();
    let values = if part_count == 0 { later } else { &mut parts };
    let mut next = || values.next().map_or(0, number).min(255) as u8;
    match next() {
        5 => Colour::Indexed(next()),
        2 => {
            // `38:2:space:r:g:b` names a colour space first.
            if part_count > 4 {
                next();
            }
            Colour::Rgb(next(), next(), next())
        }
        _ => Colour::Default,
    }
}
