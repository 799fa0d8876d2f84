//! The derivations of `nix build -L`.

use super::Context;
use super::cue::Cue::{self, Starts};
use super::cue::{Read, Tool};
use crate::outline::tasks::TaskOutcome;

#[derive(Clone, Default)]
pub struct Reader;

impl Tool for Reader {
    const LINES: &[(Cue, Read<Self>)] =
        &[(Starts("error: builder for '/nix/store/"), failure), (Starts("error: Cannot build '/nix/store/"), failure)];
}

/// A derivation is `hash-name-version.drv`, and its prefix is the name.
fn failure(_: &mut Reader, path: &str, cx: &mut Context) -> Option<()> {
    let whole = path.split_once(".drv'")?.0.split_once('-')?.1;
    let is_version = |at: &usize| whole[at + 1..].starts_with(|first: char| first.is_ascii_digit());
    let name = whole.match_indices('-').map(|(at, _)| at).find(is_version).map_or(whole, |at| &whole[..at]);
    cx.conclude(cx.named(name), TaskOutcome::Failed)
}
