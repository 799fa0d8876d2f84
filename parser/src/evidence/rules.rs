//! Rules as data.

/// The built-in rules, and a team's own on top of them.
#[derive(Default)]
pub struct Rules {}

impl Rules {
    /// The error names the line and says what is wrong with it.
    pub fn with_file(toml: &str) -> Result<Self, String> {
        toml.parse::<toml::Table>().map(|_| Self {}).map_err(|error| error.to_string())
    }
}
