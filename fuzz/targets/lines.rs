//! Each format and tool, the terminal, the diagnosis, the rows and a comparison. The first byte picks the format.
#![no_main]

use whyred_engine::view::{Target, View};
use whyred_engine::workspace::{LogId, Options};
use whyred_parser::envelope::FORMATS;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let format = FORMATS.get(usize::from(choice) % (FORMATS.len() + 1)).copied();
    let mut workspace = whyred_fuzz::read(bytes, Options { format, ..Options::default() });
    let baseline = LogId(workspace.entries().len() as u32);
    workspace.add("baseline", bytes[..bytes.len() / 2].to_vec().into());
    workspace.run();
    workspace.compare(LogId(0), Some(baseline));
    workspace.run();
    let Some(log) = workspace.log(LogId(0)) else { return };
    let rows = View::default().window(log, Target::Row(0), 10_000).expect("memory can be read").rows;
    assert!(rows.is_sorted_by(|earlier, later| earlier.key < later.key));
});
