//! Copies the built-in rules without their samples, which only the tests read and the viewer need not carry.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    for entry in fs::read_dir("rules")? {
        let entry = entry?;
        fs::write(Path::new(&out).join(entry.file_name()), without_samples(&fs::read_to_string(entry.path())?))?;
    }
    Ok(())
}

/// A value that goes on past its first line is indented, up to its closing bracket.
fn without_samples(toml: &str) -> String {
    let mut is_sample = false;
    let is_kept = |line: &&str| {
        if !line.starts_with([' ', ']']) {
            is_sample = line.starts_with("matches =") || line.starts_with("misses =");
        }
        !is_sample && !line.starts_with('#')
    };
    toml.split_inclusive('\n').filter(is_kept).collect()
}
