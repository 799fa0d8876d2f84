//! Gives the binary its viewer: one classic script.
//!
//! The `viewer` feature compiles it, so `cargo install` gives the same viewer as `./x build`, unless `WHYRED_VIEWER`
//! names a `whyred.js` that is ready. With neither, the commands that need a page say so.

#[cfg(feature = "viewer")]
mod viewer;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    println!("cargo::rerun-if-changed=build");
    if let Err(error) = write_script() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn write_script() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-env-changed=WHYRED_VIEWER");
    let script = match env::var("WHYRED_VIEWER") {
        Ok(path) => {
            println!("cargo::rerun-if-changed={path}");
            fs::read_to_string(&path).map_err(|error| format!("WHYRED_VIEWER: {path}: {error}"))?
        }
        #[cfg(feature = "viewer")]
        Err(_) => viewer::build(&out)?,
        #[cfg(not(feature = "viewer"))]
        Err(_) => String::new(),
    };
    if ["</script", "<!--"].iter().any(|tag| script.to_ascii_lowercase().contains(tag)) {
        return Err("The viewer's script holds `</script` or `<!--`, so it could not stand inside a page.".into());
    }
    Ok(fs::write(out.join("whyred.js"), script)?)
}
