//! Terminal colours, adjusted until they can be read in both themes.

use whyred_parser::text::terminal::{Colour, Style};

type Rgb = [u8; 3];

/// WCAG's ratio for small text, with room for the tints of marked and selected rows.
const LEAST_CONTRAST: f64 = 5.4;

struct Theme {
    text: Rgb,
    faint_text: Rgb,
    page: Rgb,
    /// Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms.
    named: [u32; 16],
}

#[rustfmt::skip]
const LIGHT: Theme = Theme {
    text: [0x1d, 0x23, 0x30],
    faint_text: [0x58, 0x62, 0x73],
    page: [0xff, 0xff, 0xff],
    named: [
        0x1d2330, 0xc01c28, 0x17722f, 0x875c00, 0x1a5cc8, 0x8a38c0, 0x0c6e7c, 0xc4c9d2,
        0x586273, 0xcc2430, 0x1b7a35, 0x8f6200, 0x2163d4, 0x943dcc, 0x0e7584, 0xf4f5f8,
    ],
};

#[rustfmt::skip]
const DARK: Theme = Theme {
    text: [0xd9, 0xde, 0xe7],
    faint_text: [0x97, 0xa1, 0xb2],
    page: [0x12, 0x16, 0x1d],
    named: [
        0x2a303b, 0xff7f7a, 0x5cc878, 0xdcb04a, 0x6eabff, 0xc99aff, 0x4cc7d6, 0xc4c9d2,
        0x97a1b2, 0xff9d98, 0x7adf93, 0xefc860, 0x93c1ff, 0xdbb5ff, 0x6fdbe8, 0xf4f5f8,
    ],
};

/// CSS values. `None` leaves the page's own.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Ink {
    pub colour: Option<String>,
    pub background: Option<String>,
}

pub fn ink(style: Style) -> Ink {
    let has_background = style.background != Colour::Default || style.has(Style::INVERSE);
    if !has_background && style.foreground == Colour::Default && !style.has(Style::FAINT) {
        return Ink::default();
    }
    let [(light_text, light_back), (dark_text, dark_back)] = [&LIGHT, &DARK].map(|theme| resolve(style, theme));
    let both = |light: Rgb, dark: Rgb| format!("light-dark({},{})", hex(light), hex(dark));
    Ink { colour: Some(both(light_text, dark_text)), background: has_background.then(|| both(light_back, dark_back)) }
}

/// The colours of the text and of what is behind it.
fn resolve(style: Style, theme: &Theme) -> (Rgb, Rgb) {
    let plain = if style.has(Style::FAINT) { theme.faint_text } else { theme.text };
    let text = rgb(style.foreground, theme).unwrap_or(plain);
    let back = rgb(style.background, theme).unwrap_or(theme.page);
    let (text, back) = if style.has(Style::INVERSE) { (back, text) } else { (text, back) };
    (readable(text, back), back)
}

fn rgb(colour: Colour, theme: &Theme) -> Option<Rgb> {
    let level = |step: u8| if step == 0 { 0 } else { 55 + step * 40 };
    match colour {
        Colour::Default => None,
        Colour::Indexed(index @ ..16) => {
            let [_, red, green, blue] = theme.named[usize::from(index)].to_be_bytes();
            Some([red, green, blue])
        }
        Colour::Indexed(index @ 16..232) => Some([36, 6, 1].map(|unit| level((index - 16) / unit % 6))),
        Colour::Indexed(index) => Some([8 + (index - 232) * 10; 3]),
        Colour::Rgb(red, green, blue) => Some([red, green, blue]),
    }
}

/// Moves `text` toward black or white, no further than it must.
fn readable(text: Rgb, back: Rgb) -> Rgb {
    let extreme: u8 = if contrast([0; 3], back) > contrast([255; 3], back) { 0 } else { 255 };
    let mixed = |step: u32| text.map(|value| ((u32::from(value) * (20 - step) + u32::from(extreme) * step) / 20) as u8);
    (0..20).map(mixed).find(|&text| contrast(text, back) >= LEAST_CONTRAST).unwrap_or([extreme; 3])
}

fn contrast(left: Rgb, right: Rgb) -> f64 {
    let (left, right) = (luminance(left) + 0.05, luminance(right) + 0.05);
    left.max(right) / left.min(right)
}

fn luminance(colour: Rgb) -> f64 {
    let [red, green, blue] = colour.map(|value| match f64::from(value) / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[cfg(test)]
mod tests {
    use whyred_parser::text::terminal::Screen;

    use super::*;

    fn style(parameters: &str) -> Style {
        Screen::default().draw(format!("\x1b[{parameters}m").as_bytes(), Style::default())
    }

    #[test]
    fn every_pair_of_colours_can_be_read_in_both_themes() {
        for (text, back) in (0..=255).flat_map(|text| (0..=255).step_by(5).map(move |back| (text, back))) {
            for style in [format!("38;5;{text}"), format!("7;38;5;{text}"), format!("38;5;{text};48;5;{back}")] {
                for theme in [&LIGHT, &DARK] {
                    let (text, back) = resolve(self::style(&style), theme);
                    assert!(contrast(text, back) >= 4.5, "{style}");
                }
            }
        }
    }

    #[test]
    fn a_colour_changes_only_in_the_theme_where_it_must() {
        let yellow = ink(style("38;2;255;255;0"));
        assert_eq!(yellow, Ink { colour: Some("light-dark(#666600,#ffff00)".into()), background: None });
        assert_eq!(ink(style("1")), Ink::default());
    }
}
