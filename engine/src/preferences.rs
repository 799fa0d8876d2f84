//! What the reader chose, kept between visits.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::gutter::TimeMode;

const VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Preferences {
    pub theme: Theme,
    pub wrap: bool,
    pub time: TimeMode,
    pub panel: bool,
    pub panel_px: u32,
    pub timeline: bool,
    /// 0 fits the height to the log.
    pub timeline_px: u32,
    /// Where links lead when this viewer is one that only this computer can reach.
    pub public_viewer: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Preferences {
    /// Each field that is missing, damaged or from a later version takes its default, and the rest are kept.
    pub fn read(stored: &Value) -> Self {
        Self {
            theme: field(stored, "theme").unwrap_or(Theme::System),
            wrap: field(stored, "wrap").unwrap_or(false),
            time: field(stored, "time").unwrap_or(TimeMode::Elapsed),
            panel: field(stored, "panel").unwrap_or(true),
            panel_px: field(stored, "panel_px").unwrap_or(340),
            timeline: field(stored, "timeline").unwrap_or(true),
            timeline_px: field(stored, "timeline_px").unwrap_or(0),
            public_viewer: field(stored, "public_viewer").unwrap_or_default(),
        }
    }

    /// Keeps the fields of `stored` that this version does not know: viewers of several ages share an origin.
    pub fn written_over(&self, stored: Value) -> Value {
        let mut stored = fields(stored);
        stored.entry("version").or_insert(VERSION.into());
        stored.extend(fields(serde_json::to_value(self).unwrap_or_default()));
        Value::Object(stored)
    }
}

fn fields(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value { fields } else { Map::new() }
}

fn field<T: DeserializeOwned>(stored: &Value, name: &str) -> Option<T> {
    T::deserialize(stored.get(name)?).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn version_1_is_read_whole() {
        let stored =
            json!({"version":1,"theme":"dark","wrap":true,"time":"utc","panel":false,"panel_px":410,"timeline":false});
        let read = Preferences::read(&stored);
        assert_eq!((read.theme, read.wrap, read.time), (Theme::Dark, true, TimeMode::Utc));
        assert_eq!((read.panel, read.panel_px, read.timeline), (false, 410, false));
        assert_eq!(Preferences::read(&read.written_over(Value::Null)), read);
    }

    #[test]
    fn one_bad_field_loses_no_other() {
        let stored = json!({"version":7,"theme":"sepia","wrap":true,"later":[1]});
        let read = Preferences::read(&stored);
        assert_eq!((read.theme, read.wrap), (Theme::System, true));
        assert_eq!(read.written_over(stored)["later"], json!([1]));
        assert_eq!(Preferences::read(&json!("no object")), Preferences::read(&Value::Null));
    }
}
