//! Colours and attributes, and the SGR parameters that set them.

use serde::{Deserialize, Serialize};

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

    pub fn has(self, attribute: u8) -> bool {
        self.attributes & attribute != 0
    }

    /// The style after one `ESC [ … m`.
    pub(super) fn after(mut self, params: &vte::Params) -> Self {
        let mut params = params.iter();
        while let Some(param) = params.next() {
            // Extended colours come as `38:5:n` in one parameter, or as `38;5;n` across several.
            let mut extended = || match param {
                [_] => extended_colour(&mut params.by_ref().map(|next| next[0])),
                [_, 2, _colour_space, red, green, blue, ..] => Colour::Rgb(*red as u8, *green as u8, *blue as u8),
                _ => extended_colour(&mut param[1..].iter().copied()),
            };
            match param[0] {
                0 => self = Self::default(),
                1 => self.attributes |= Self::BOLD,
                2 => self.attributes |= Self::FAINT,
                3 => self.attributes |= Self::ITALIC,
                4 if param.get(1) != Some(&0) => self.attributes |= Self::UNDERLINE,
                7 => self.attributes |= Self::INVERSE,
                9 => self.attributes |= Self::STRIKE,
                21 | 22 => self.attributes &= !(Self::BOLD | Self::FAINT),
                23 => self.attributes &= !Self::ITALIC,
                4 | 24 => self.attributes &= !Self::UNDERLINE,
                27 => self.attributes &= !Self::INVERSE,
                29 => self.attributes &= !Self::STRIKE,
                code @ 30..=37 => self.foreground = Colour::Indexed(code as u8 - 30),
                38 => self.foreground = extended(),
                39 => self.foreground = Colour::Default,
                code @ 40..=47 => self.background = Colour::Indexed(code as u8 - 40),
                48 => self.background = extended(),
                49 => self.background = Colour::Default,
                58 => _ = extended(),
                code @ 90..=97 => self.foreground = Colour::Indexed(code as u8 - 82),
                code @ 100..=107 => self.background = Colour::Indexed(code as u8 - 92),
                _ => {}
            }
        }
        self
    }
}

fn extended_colour(values: &mut impl Iterator<Item = u16>) -> Colour {
    let mut next = || values.next().unwrap_or(0) as u8;
    match next() {
        5 => Colour::Indexed(next()),
        2 => Colour::Rgb(next(), next(), next()),
        _ => Colour::Default,
    }
}
