//! Mends text that was damaged on its way here. Each repair finds out whether it is needed, and is a filter.

pub mod continued;
pub mod flattened;
pub mod json;
pub mod line_ends;
pub mod margin;
pub mod spaces;
pub mod spelled;
pub mod test_report;
