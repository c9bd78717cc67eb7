//! Files in a web page: assets are fetched from the page's server, and saves go to local storage.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlElement, Response, Storage, Url};

use super::page::page;

fn fetched() -> MutexGuard<'static, BTreeMap<PathBuf, io::Result<Vec<u8>>>> {
    static FETCHED: Mutex<BTreeMap<PathBuf, io::Result<Vec<u8>>>> = Mutex::new(BTreeMap::new());
    FETCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Fetches the listed files. A fetched file can name more files, so `list` is called again until no new path appears.
pub(super) async fn fetch_all(mut list: impl FnMut() -> Vec<PathBuf>) {
    loop {
        let new: BTreeSet<PathBuf> = list().into_iter().filter(|path| !fetched().contains_key(path)).collect();
        if new.is_empty() {
            return;
        }
        // All requests are started before the first is awaited, so the files download in parallel.
        let requests: Vec<_> = new.iter().map(|path| JsFuture::from(page().fetch_with_str(&url_of(path)))).collect();
        for (path, request) in new.into_iter().zip(requests) {
            let bytes = body_of(request).await;
            fetched().insert(path, bytes);
        }
    }
}

/// Percent-encodes a path, so that `#`, `?` or `:` in a file name is not read as URL syntax.
fn url_of(path: &Path) -> String {
    let path = path.to_string_lossy();
    let parts = path.split('/').filter(|part| !part.is_empty()).map(|part| js_sys::encode_uri_component(part).into());
    let root = if path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.collect::<Vec<String>>().join("/"))
}

async fn body_of(request: JsFuture) -> io::Result<Vec<u8>> {
    let response: Response = request.await.map_err(failed)?.unchecked_into();
    match response.status() {
        200..300 => {}
        404 => return Err(ErrorKind::NotFound.into()),
        status => return Err(io::Error::other(format!("the server answered with the status {status}"))),
    }
    let body = JsFuture::from(response.array_buffer().map_err(failed)?).await.map_err(failed)?;
    Ok(Uint8Array::new(&body).to_vec())
}

/// Reads a file that [`App::load_and_run`](crate::App::load_and_run) has fetched. The path is relative to the page.
pub fn read_asset(path: &Path) -> io::Result<Vec<u8>> {
    match fetched().get(path) {
        Some(Ok(bytes)) => Ok(bytes.clone()),
        Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
        None => Err(io::Error::other("it has not been fetched; list it for `App::load_and_run`")),
    }
}

/// Reads the text that [`write_save`] last stored under this path. Returns `None` if nothing has been saved there.
pub fn read_save(path: &Path) -> io::Result<Option<String>> {
    // A browser that blocks storage holds no save, and the game should still start.
    let Ok(storage) = storage() else { return Ok(None) };
    storage.get_item(&path.to_string_lossy()).map_err(failed)
}

/// Saves text in the browser's local storage, with the path as its key.
pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    storage()?.set_item(&path.to_string_lossy(), text).map_err(failed)
}

/// Gives the player a file, as a download.
pub(crate) fn hand_over(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let download = || -> Result<(), JsValue> {
        let blob = Blob::new_with_u8_array_sequence(&js_sys::Array::of1(&Uint8Array::from(bytes)))?;
        let link = page().document().ok_or("there is no document")?.create_element("a")?;
        let url = Url::create_object_url_with_blob(&blob)?;
        link.set_attribute("href", &url)?;
        link.set_attribute("download", &path.file_name().unwrap_or_default().to_string_lossy())?;
        link.unchecked_into::<HtmlElement>().click();
        Url::revoke_object_url(&url)
    };
    download().map_err(failed)
}

fn storage() -> io::Result<Storage> {
    page().local_storage().map_err(failed)?.ok_or_else(|| io::Error::other("the browser has no local storage"))
}

fn failed(error: JsValue) -> io::Error {
    io::Error::other(String::from(error.unchecked_into::<js_sys::Object>().to_string()))
}
