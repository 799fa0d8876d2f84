//! Compiles the app, and joins it with `static/` into `whyred.js`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base64::prelude::*;
use libdeflater::{CompressionLvl, Compressor};
use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";

pub fn build(out: &Path) -> Result<String> {
    // Read at run time: a target folder that was copied or is shared holds this script from another checkout.
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package.parent().ok_or("the package is not in its workspace")?;
    for input in ["app", "connect", "engine", "index.html", "parser", "scan", "static", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", Path::new("..").join(input).display());
    }
    require_target()?;
    let is_release = env::var("PROFILE")? == "release";
    let module = compile(root, out, is_release)?;

    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).no_modules(true)?.remove_producers_section(true);
    let mut bound = bindgen.generate_output()?;
    let level = if is_release { CompressionLvl::best() } else { CompressionLvl::fastest() };
    let packed = BASE64_STANDARD.encode(gzip(&bound.wasm_mut().emit_wasm(), level)?);

    // It is one named function so that the page can read its own source, for "Save as HTML".
    Ok(format!(
        "function whyred() {{\n\"use strict\";\n{boot}\nstart(function () {{\n{glue}\nreturn wasm_bindgen;\n}}, \
         {styles:?}, \"{packed}\");\n}}\nwhyred();\n",
        boot = fs::read_to_string(root.join("static/boot.js"))?,
        glue = bound.js(),
        styles = styles(&root.join("static/styles"))?,
    ))
}

/// libdeflate's best is 4% smaller than zlib's.
fn gzip(bytes: &[u8], level: CompressionLvl) -> Result<Vec<u8>> {
    let mut compressor = Compressor::new(level);
    let mut packed = vec![0; compressor.gzip_compress_bound(bytes.len())];
    let length = compressor.gzip_compress(bytes, &mut packed)?;
    packed.truncate(length);
    Ok(packed)
}

fn require_target() -> Result<()> {
    let found = Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_dir() {
        return Ok(());
    }
    Err(format!(
        "The viewer needs Rust's {TARGET} target. Run:\n\n    rustup target add {TARGET}\n\n\
         Or pass --no-default-features for a binary without the page."
    )
    .into())
}

fn compile(root: &Path, out: &Path, is_release: bool) -> Result<PathBuf> {
    // OUT_DIR is target/PROFILE/build/PACKAGE/out. Cargo holds a lock on that profile's folder.
    let target_dir = out.ancestors().nth(4).unwrap_or(out).join("viewer");
    let profile = if is_release { "viewer" } else { "viewer-dev" };
    // With `erase_components`, Leptos shares its drawing code between views instead of copying it for each view's type.
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned(), "--cfg=erase_components".to_owned()];
    // Panic messages name source files, and a published viewer must not name the builder's folders.
    flags.extend(env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display())));
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        // A manifest that listed this crate type beside the one that tests need would lose link-time optimisation.
        .args(["rustc", "--crate-type", "cdylib"])
        .args(["--locked", "--package", "whyred-app", "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(&target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("The viewer did not compile.".into());
    }
    Ok(target_dir.join(TARGET).join(profile).join("whyred_app.wasm"))
}

/// Every style sheet, in order of name.
fn styles(folder: &Path) -> Result<String> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let sheets = paths.iter().map(fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?;
    Ok(sheets.concat())
}
