//! Builds the viewer into one classic script, which the binary carries.
//!
//! This is the only build path, so `cargo install` gives the same viewer as `./x build`.

#[cfg(feature = "viewer")]
mod pack;
#[cfg(feature = "viewer")]
mod viewer;

fn main() {
    println!("cargo::rerun-if-changed=build");
    #[cfg(feature = "viewer")]
    if let Err(error) = viewer::build() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
