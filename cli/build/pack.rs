//! Makes the viewer's module as small as it will go. `static/boot.js` unpacks it.

use std::convert::Infallible;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{CheckType, XzOptions, XzWriter};
use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{KnownCustom, Name, Parser, Payload};

use crate::viewer::Result;

/// The `Packed` object of `boot.js`. A debug build keeps its names, for stack traces.
pub fn literal(module: Vec<u8>, unpacker: &[u8], is_release: bool) -> Result<String> {
    let (module, unpacker) =
        if is_release { (sorted_by_name(&module)?, sorted_by_name(unpacker)?) } else { (module, unpacker.to_vec()) };
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(&unpacker)?;
    let (unpacker, xz) = (BASE64.encode(gzip.finish()?), BASE64.encode(xz(&module, is_release)?));
    Ok(format!("{{length: {}, unpacker: \"{unpacker}\", xz: \"{xz}\"}}", module.len()))
}

fn xz(bytes: &[u8], is_release: bool) -> Result<Vec<u8>> {
    let mut options = XzOptions::with_preset(if is_release { 6 } else { 0 });
    options.set_check_sum_type(CheckType::Crc32);
    if is_release {
        // Wasm's instructions are not aligned, and the longest matches are worth looking for.
        let lzma = &mut options.lzma_options;
        (lzma.dict_size, lzma.lc, lzma.pb, lzma.nice_len, lzma.depth_limit) = (4 << 20, 4, 0, 273, 512);
    }
    let mut writer = XzWriter::new(Vec::new(), options)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// Puts the copies of each generic function side by side, where they compress best, and drops the names.
fn sorted_by_name(module: &[u8]) -> Result<Vec<u8>> {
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
