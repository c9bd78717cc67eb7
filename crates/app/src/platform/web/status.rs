//! The status message that tells a visitor that the game is loading, or why the game has stopped.

use wasm_bindgen::JsValue;
use web_sys::Element;

use super::page::page;

/// The id of the status element. A page may include this element in its HTML, to show something while the wasm
/// downloads.
const STATUS_ID: &str = "multiplane-status";
const OVER_THE_PAGE: &str = "position: fixed; z-index: 1; top: 40%; left: 50%; translate: -50%; width: max-content; \
    max-width: 80%; margin: 0; padding: 1em 1.5em; border-radius: 8px; background: #10131c; color: #fff; \
    font: 1rem system-ui; overflow-wrap: anywhere";

pub fn show_loading() {
    if find().is_none() {
        let _ = show("Loading…", "status");
    }
}

pub fn show_failure(cause: &str) {
    let _ = show(&format!("The game cannot run: {cause}"), "alert");
}

pub fn hide_loading() {
    if let Some(status) = find() {
        let _ = status.set_attribute("hidden", "");
    }
}

fn find() -> Option<Element> {
    page().document()?.get_element_by_id(STATUS_ID)
}

fn show(text: &str, role: &str) -> Result<(), JsValue> {
    let status = find().map_or_else(add, Ok)?;
    status.set_text_content(Some(text));
    status.set_attribute("role", role)?;
    status.remove_attribute("hidden")
}

fn add() -> Result<Element, JsValue> {
    let document = page().document().ok_or("there is no document")?;
    let status = document.create_element("p")?;
    status.set_id(STATUS_ID);
    status.set_attribute("style", OVER_THE_PAGE)?;
    document.body().ok_or("the page has no body")?.append_child(&status)?;
    Ok(status)
}
