//! The fields of a reply. Any may be missing, and a derived type for each reply would add much to the viewer's size.

use serde_json::Value;
use whyred_parser::service::moment;
use whyred_parser::units::Micros;

pub fn text(field: &Value) -> Option<String> {
    field.as_str().map(str::to_owned)
}

pub fn id(item: &Value) -> u64 {
    item["id"].as_u64().unwrap_or_default()
}

pub fn time(field: &Value) -> Option<Micros> {
    field.as_str().and_then(moment)
}

pub fn items(field: &Value) -> &[Value] {
    field.as_array().map_or(&[], Vec::as_slice)
}
