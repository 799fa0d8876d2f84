//! Drawing on the canvas in CSS pixels and the page's colours, with edges on the screen's own pixels.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

const HATCH_PX: f64 = 8.0;

#[derive(Clone, Copy)]
pub enum Colour {
    Text,
    Quiet,
    Page,
    Line,
    Edge,
    Accent,
    Error,
    Warning,
    Bar,
    PassedBar,
    FailedBar,
    SlowerBar,
    Silence,
    SilenceHatch,
    Raised,
}

/// In the order of [`Colour`].
const VARIABLES: &str = "text quiet page line edge accent error warning \
                         bar passed-bar failed-bar slower-bar warning-tint silence-hatch raised";

/// The style sheet's values, which a canvas cannot look up by itself.
pub struct Theme {
    colours: Vec<String>,
    font: String,
}

impl Theme {
    pub fn read(canvas: &HtmlCanvasElement) -> Option<Self> {
        let (own, computed) = (web_sys::HtmlElement::style(canvas), window().get_computed_style(canvas).ok()??);
        let resolve = |name| {
            _ = own.set_property("color", &format!("var(--{name})"));
            computed.get_property_value("color").unwrap_or_default()
        };
        let colours = VARIABLES.split(' ').map(resolve).collect();
        Some(Self { colours, font: format!("11px {}", computed.get_property_value("font-family").ok()?) })
    }
}

/// Left, right, top and bottom.
#[derive(Clone, Copy)]
pub struct Area(pub f64, pub f64, pub f64, pub f64);

pub struct Pen<'a> {
    context: CanvasRenderingContext2d,
    theme: &'a Theme,
    ratio: f64,
}

impl<'a> Pen<'a> {
    /// Clears the canvas, and gives it one pixel for each of the screen's.
    pub fn new(canvas: &HtmlCanvasElement, theme: &'a Theme, (width, height): (f64, f64)) -> Option<Self> {
        let ratio = window().device_pixel_ratio();
        let size = ((width * ratio).round() as u32, (height * ratio).round() as u32);
        if (canvas.width(), canvas.height()) != size {
            canvas.set_width(size.0);
            canvas.set_height(size.1);
        }
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.set_transform(ratio, 0.0, 0.0, ratio, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, width + 1.0, height + 1.0);
        context.set_font(&theme.font);
        Some(Self { context, theme, ratio })
    }

    fn snap(&self, px: f64) -> f64 {
        (px * self.ratio).round() / self.ratio
    }

    fn dip(&self, colour: Colour) {
        self.context.set_fill_style_str(&self.theme.colours[colour as usize]);
    }

    pub fn fill(&self, colour: Colour, Area(left, right, top, bottom): Area) {
        let (left, top) = (self.snap(left), self.snap(top));
        self.dip(colour);
        self.context.fill_rect(left, top, self.snap(right) - left, self.snap(bottom) - top);
    }

    pub fn wash(&self, colour: Colour, opacity: f64, area: Area) {
        self.context.set_global_alpha(opacity);
        self.fill(colour, area);
        self.context.set_global_alpha(1.0);
    }

    pub fn outline(&self, colour: Colour, thickness: f64, Area(left, right, top, bottom): Area) {
        self.fill(colour, Area(left, right, top, top + thickness));
        self.fill(colour, Area(left, right, bottom - thickness, bottom));
        self.fill(colour, Area(left, left + thickness, top, bottom));
        self.fill(colour, Area(right - thickness, right, top, bottom));
    }

    /// Stripes that lean right when `lean` is 1, left when it is -1, and stand upright when it is 0.
    pub fn hatch(&self, colour: Colour, thickness: f64, lean: f64, area: Area) {
        let (Area(left, right, top, bottom), context) = (area, &self.context);
        let height = bottom - top;
        self.clipped(area, &|| {
            context.set_stroke_style_str(&self.theme.colours[colour as usize]);
            context.set_line_width(thickness);
            context.begin_path();
            for stripe in 0..((right - left + 2.0 * height) / HATCH_PX) as u32 {
                let x = self.snap(left - height + f64::from(stripe) * HATCH_PX) + thickness / 2.0;
                context.move_to(x - lean * 2.0, bottom + 2.0);
                context.line_to(x + lean * (height + 2.0), top - 2.0);
            }
            context.stroke();
        });
    }

    pub fn clipped(&self, Area(left, right, top, bottom): Area, draw: &dyn Fn()) {
        self.context.save();
        self.context.begin_path();
        self.context.rect(left, top, right - left, bottom - top);
        self.context.clip();
        draw();
        self.context.restore();
    }

    pub fn measure(&self, text: &str) -> f64 {
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    /// Writes as much of `text` as fits, from the left of `area`. Returns where it ends.
    pub fn write(&self, colour: Colour, text: &str, Area(left, right, top, bottom): Area) -> f64 {
        const FEWEST_BYTES: usize = 3;
        let (mut shown, mut kept, mut width) = (text.to_owned(), text.len(), self.measure(text));
        while width > right - left {
            kept =
                text.floor_char_boundary(((kept as f64 * (right - left) / width) as usize).min(kept.saturating_sub(1)));
            if kept < FEWEST_BYTES {
                return left;
            }
            shown = format!("{}…", text[..kept].trim_end());
            width = self.measure(&shown);
        }
        self.dip(colour);
        _ = self.context.fill_text(&shown, self.snap(left), self.snap((top + bottom) / 2.0 + 4.0));
        left + width
    }
}
