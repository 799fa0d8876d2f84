//! Makes the viewer's module as small as it will go.

use std::convert::Infallible;
use std::io::Write;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{KnownCustom, Name, Parser, Payload};

use crate::viewer::Result;

/// For `static/lzma.js`, which takes no bits of the position as context: wasm's instructions are not aligned.
pub fn lzma(bytes: &[u8], is_release: bool) -> Result<Vec<u8>> {
    let mut options = LzmaOptions::with_preset(if is_release { 6 } else { 0 });
    (options.lc, options.lp, options.pb) = (6, 0, 0);
    if is_release {
        (options.nice_len, options.depth_limit) = (273, 512);
    }
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// Each import's name ends in a hash, which cannot be compressed. A number of the same length takes its place.
pub fn number_imports(module: &mut [u8], glue: &mut String) -> Result<()> {
    const HASH_BYTES: usize = 16;
    let mut renamed = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::ImportSection(section) = payload? else { continue };
        for name in section.into_imports().flatten().map(|import| import.name) {
            let Some((stem, _)) = name.rsplit_once('_').filter(|(_, hash)| hash.len() == HASH_BYTES) else { continue };
            let taken = renamed.iter().filter(|(_, new): &&(usize, String)| new.starts_with(stem)).count();
            let new = format!("{stem}_{taken:0HASH_BYTES$}");
            *glue = glue.replace(name, &new);
            renamed.push((name.as_ptr().addr() - module.as_ptr().addr(), new));
        }
    }
    for (at, name) in renamed {
        module[at..][..name.len()].copy_from_slice(name.as_bytes());
    }
    Ok(())
}

/// Puts the copies of each generic function side by side, where they compress best, and drops the names.
pub fn sorted_by_name(module: &[u8]) -> Result<Vec<u8>> {
    let (mut sizes, mut names) = (Vec::new(), Vec::new());
    let mut imports = 0;
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                let is_function = |import: &wasmparser::Import| matches!(import.ty, wasmparser::TypeRef::Func(_));
                imports = section.into_imports().flatten().filter(is_function).count();
            }
            Payload::CodeSectionEntry(body) => sizes.push(body.as_bytes().len()),
            Payload::CustomSection(section) => {
                let KnownCustom::Name(sections) = section.as_known() else { continue };
                names.resize(imports + sizes.len(), "");
                for section in sections {
                    let Name::Function(namings) = section? else { continue };
                    for naming in namings.into_iter().flatten() {
                        names[naming.index as usize] = without_hash(naming.name);
                    }
                }
            }
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&old| (names.get(imports + old), sizes[old]));
    let mut new_indices: Vec<usize> = (0..imports + sizes.len()).collect();
    for (new, &old) in order.iter().enumerate() {
        new_indices[imports + old] = imports + new;
    }
    let mut sorted = Module::new();
    Reorder { order, new_indices }.parse_core_module(&mut sorted, Parser::new(0), module)?;
    Ok(sorted.finish())
}

fn without_hash(name: &str) -> &str {
    name.rsplit_once("::h").map_or(name, |(path, _)| path)
}

struct Reorder {
    /// The module's own functions in their new order, counted from 0.
    order: Vec<usize>,
    /// By old index. Imports count too.
    new_indices: Vec<usize>,
}

type Reencoded<T = ()> = std::result::Result<T, reencode::Error<Infallible>>;

impl Reencode for Reorder {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Reencoded<u32> {
        Ok(self.new_indices[old as usize] as u32)
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        old: wasmparser::FunctionSectionReader,
    ) -> Reencoded {
        let types = old.into_iter().collect::<wasmparser::Result<Vec<_>>>()?;
        self.order.iter().for_each(|&old| _ = out.function(types[old]));
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, old: wasmparser::CodeSectionReader) -> Reencoded {
        let bodies = old.into_iter().collect::<wasmparser::Result<Vec<_>>>()?;
        self.order.clone().into_iter().try_for_each(|old| self.parse_function_body(out, bodies[old].clone()))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: wasmparser::CustomSectionReader) -> Reencoded {
        Ok(())
    }
}
