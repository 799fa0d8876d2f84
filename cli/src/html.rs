//! `whyred html`

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use whyred_engine::export::page::{self, Manifest};
use whyred_engine::export::{self, Export, Secrets};
use whyred_engine::workspace::InputId;
use whyred_parser::outline::Conclusion;

use crate::history::Earlier;
use crate::inputs::Inputs;
use crate::print::Warnings;
use crate::viewer::{SCRIPT, about};
use crate::{args, complain, draft, files, remote, report};

pub fn run(args: &args::Html) -> io::Result<bool> {
    args::refuse_stdin_twice(&args.files, &args.baseline)?;
    // A page that an earlier run wrote into a folder of logs is none of them.
    let is_own = is_own_page(&args.output);
    let inputs = args.files.iter().chain(&args.baseline).chain(&args.history).chain(&args.reading.rules);
    Inputs::of(inputs.filter(|path| !(is_own && path.is_dir()))).refuse(&args.output)?;
    if args.output.is_file() && !is_page(&args.output).map_err(about(&args.output))? {
        let message = "That file exists and is no HTML page, so it was left alone. Give -o another name.";
        return Err(about(&args.output)(io::Error::other(message)));
    }
    let options = args.reading.options()?;
    let (mut export, mut manifest) = (Export::new(args.mask_secrets), args.reading.manifest()?);
    let (mut warnings, mut is_all_read) = (Warnings::default(), true);
    let earlier = args.history.as_deref().map(|place| Earlier::read(place, &args.reading)).transpose()?;
    manifest.exit_code = args.exit_code;
    for (path, mut workspace) in args.files.iter().zip(files::analyse_each(&args.files, &options, || None)) {
        is_all_read &= warnings.add_faults(workspace.entries());
        args.exit_code.inspect(|&code| workspace.conclude(InputId(0), Conclusion::of_exit(code)));
        earlier.iter().for_each(|earlier| earlier.tell(&mut workspace, path));
        workspace.logs().for_each(|(_, log)| export.put_forward(log));
        manifest.inputs.extend(export.add(&workspace, InputId(0)));
    }
    let baseline = match args.baseline.as_deref() {
        Some(path) if remote::is_auto(path) => {
            remote::baseline_for(&args.files)?.and_then(|it| report::read_remote_baseline(it, &options))
        }
        Some(path) => Some(files::analyse(path, &options, None))
            .inspect(|workspace| is_all_read &= warnings.add_faults(workspace.entries())),
        None => None,
    };
    manifest.baseline = baseline.and_then(|workspace| export.add(&workspace, InputId(0)));
    if manifest.inputs.is_empty() {
        return Err(io::Error::other("No log could be read, so nothing was written."));
    }
    export::shorten(&mut manifest.inputs);
    export::shorten(manifest.baseline.as_mut_slice());

    let write = |out: &mut dyn Write| write_page(out, &manifest, &mut export);
    draft::replace(&args.output, write).map_err(about(&args.output))?;
    tell_secrets(&export.secrets, args.mask_secrets);
    Ok(is_all_read)
}

/// A slip in the order of the arguments must not cost a log.
fn is_page(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(64).read_to_end(&mut start)?;
    let is_named_so = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("html"));
    Ok(is_named_so || start.is_empty() || start.starts_with(b"<!doctype html>"))
}

fn is_own_page(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok();
    is_read && start.starts_with(b"<!doctype html>") && String::from_utf8_lossy(&start).contains(page::MANIFEST_ID)
}

pub fn write_page(out: &mut dyn Write, manifest: &Manifest, export: &mut Export) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    out.write_all(page::head(manifest, &export.answer()?, SCRIPT).as_bytes())?;
    while let Some((file, part)) = export.next_part()? {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&part)?;
        out.write_all(page::part(file, &gzip.finish()?).as_bytes())?;
    }
    out.write_all(page::tail(SCRIPT).as_bytes())?;
    out.flush()
}

pub fn tell_secrets(secrets: &Secrets, is_masked: bool) {
    match (secrets.count, is_masked) {
        (0, _) => {}
        (_, true) => complain(&format!("Masked {}.", secrets.in_words())),
        (_, false) => complain(&format!(
            "Warning: the logs hold {}. To publish masked copies, pass --mask-secrets with -o.",
            secrets.in_words()
        )),
    }
}
