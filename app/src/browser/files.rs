//! Files and text that the reader drops, chooses or pastes, and files to save.

use gloo_file::ObjectUrl;
use js_sys::{Array, Function, Promise};
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlAnchorElement, HtmlInputElement,
};
use whyred_parser::words::is_web_address;

use super::input::Input;

/// The browser may first ask where to put a file.
const SAVING_MS: u32 = 120_000;

/// Empties the field, so that choosing the same file again reads it again.
pub fn chosen(field: &HtmlInputElement) -> Vec<Input> {
    let files = field.files().map(gloo_file::FileList::from);
    let input = |file: &gloo_file::File| Input::File { path: file.name(), blob: AsRef::<Blob>::as_ref(file).clone() };
    let inputs = files.iter().flat_map(|files| files.iter()).map(input).collect();
    field.set_value("");
    inputs
}

/// `parts` are blobs or strings.
pub fn save(name: &str, media_type: &str, parts: &Array) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let url = ObjectUrl::from(Blob::new_with_blob_sequence_and_options(parts, &options)?);
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    super::later(SAVING_MS, move || drop(url));
    Ok(())
}

/// It takes what it needs from `data` at once, because that is emptied when the event ends.
pub fn inputs_of(data: &DataTransfer) -> impl Future<Output = Result<Vec<Input>, String>> + use<> {
    let items = data.items();
    let items = (0..items.length()).filter_map(|index| items.get(index)).filter(|item| item.kind() == "file");
    let dropped: Vec<(Option<FileSystemEntry>, Option<File>)> =
        items.map(|item| (item.webkit_get_as_entry().ok().flatten(), item.get_as_file().ok().flatten())).collect();
    let text = data.get_data("text/plain").unwrap_or_default();
    async move {
        let mut inputs = Vec::new();
        for item in dropped {
            match item {
                (Some(entry), _) if entry.is_directory() => {
                    let path = entry.name();
                    let files = files_in(entry).await.map_err(|_| format!("{path}: The folder could not be read."))?;
                    inputs.push(Input::Folder { path, files });
                }
                (_, Some(file)) => inputs.push(Input::File { path: file.name(), blob: file.into() }),
                _ => {}
            }
        }
        if inputs.is_empty() && !text.trim().is_empty() {
            inputs.push(pasted(&text)?);
        }
        Ok(inputs)
    }
}

fn pasted(text: &str) -> Result<Input, String> {
    if is_web_address(text.trim()) && !text.trim().contains(char::is_whitespace) {
        return Input::url(text.trim());
    }
    Ok(Input::text("Pasted text", text))
}

/// Every file under a folder, by its path inside it. Hidden files and folders are left out.
async fn files_in(root: FileSystemEntry) -> Result<Vec<(String, Blob)>, JsValue> {
    let prefix_bytes = root.full_path().len() + 1;
    let (mut files, mut folders) = (Vec::<(String, Blob)>::new(), vec![root]);
    while let Some(folder) = folders.pop() {
        let reader = folder.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let read = called_back(&|done, failed| _ = reader.read_entries_with_callback_and_callback(done, failed));
            let entries: Array = read.await?.unchecked_into();
            if entries.length() == 0 {
                break;
            }
            for entry in entries.iter().map(FileSystemEntry::from).filter(|entry| !entry.name().starts_with('.')) {
                if entry.is_directory() {
                    folders.push(entry);
                    continue;
                }
                let entry: FileSystemFileEntry = entry.unchecked_into();
                let file = called_back(&|done, failed| entry.file_with_callback_and_callback(done, failed)).await?;
                files.push((entry.full_path().get(prefix_bytes..).unwrap_or_default().to_owned(), file.into()));
            }
        }
    }
    files.sort_by(|left, right| left.0.cmp(&right.0));
    Ok(files)
}

fn called_back(call: &dyn Fn(&Function, &Function)) -> JsFuture {
    JsFuture::from(Promise::new(&mut |done, failed| call(done.unchecked_ref(), failed.unchecked_ref())))
}
