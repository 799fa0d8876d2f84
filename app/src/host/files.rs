//! Files and text that the reader drops, chooses or pastes.

use js_sys::{Array, Function, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ClipboardEvent, DataTransfer, DragEvent, File, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry,
};
use whyred_engine::view::is_web_address;

use super::rules;
use super::save::text_blob;
use crate::state::{App, COMPARE_DIALOG, Input, Request};

pub fn listen(app: App) {
    // Dragging a selection or a link within the page must not replace the log.
    let is_from_page = StoredValue::new(false);
    super::listen(&document(), "dragstart", move |_: DragEvent| is_from_page.set_value(true));
    super::listen(&document(), "dragend", move |_: DragEvent| is_from_page.set_value(false));
    super::listen(&document(), "dragover", move |event: DragEvent| {
        if !is_from_page.get_value() {
            event.prevent_default();
            app.is_dragged_over.maybe_update(|is_over| !std::mem::replace(is_over, true));
        }
    });
    super::listen(&document(), "dragleave", move |event: DragEvent| {
        if event.related_target().is_none() {
            app.is_dragged_over.set(false);
        }
    });
    super::listen(&document(), "drop", move |event: DragEvent| {
        app.is_dragged_over.set(false);
        if let Some(data) = event.data_transfer().filter(|_| !is_from_page.get_value() && !event.default_prevented()) {
            event.prevent_default();
            let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
            receive(app, &data, target.is_some_and(|target| target.matches(".compare-zone") == Ok(true)));
        }
    });
    super::listen(&document(), "paste", move |event: ClipboardEvent| {
        let Some(data) = event.clipboard_data() else { return };
        // A field keeps what is pasted into it, unless that can only be a log.
        let is_log = data.files().is_some_and(|files| files.length() > 0)
            || data.get_data("text/plain").is_ok_and(|text| text.trim().lines().nth(2).is_some());
        if is_log || !super::is_typing(&event) {
            event.prevent_default();
            receive(app, &data, false);
        }
    });
}

fn receive(app: App, data: &DataTransfer, is_baseline: bool) {
    let (inputs, is_baseline) = (inputs_of(data), is_baseline || app.dialog.get_untracked() == Some(COMPARE_DIALOG));
    spawn_local(async move {
        match inputs.await {
            Ok(inputs) if is_baseline => app.compare_with(inputs),
            Ok(inputs) => open(app, inputs).await,
            Err(message) => app.fail(message),
        }
    });
}

/// Opens logs. A `.toml` file among them is taken as rules.
pub async fn open(app: App, mut inputs: Vec<Input>) {
    let is_rules = |input: &mut Input| matches!(input, Input::File { path, blob } if rules::is_rule_file(path, blob));
    let rule_file = inputs.extract_if(.., is_rules).last();
    let rules = match rule_file {
        Some(Input::File { path, blob }) => Some(rules::from_file(path, &blob).await),
        _ => None,
    };
    app.open_with_rules((!inputs.is_empty()).then(|| Request::of(inputs)), rules);
}

pub fn chosen(files: Option<FileList>) -> Vec<Input> {
    let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
    files.map(|file| Input::File { path: file.name(), blob: file.into() }).collect()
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
    let blob =
        text_blob(text).map_err(|_| "The text is too large for the browser. Save it as a file, and drop that.")?;
    Ok(Input::File { path: "Pasted text".into(), blob })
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
