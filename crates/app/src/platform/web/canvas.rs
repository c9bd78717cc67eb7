//! The HTML canvas that serves as the window in a web page.

use std::{cell::Cell, rc::Rc};

use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use web_sys::{Event, HtmlCanvasElement, KeyboardEvent};
use winit::{
    event_loop::ActiveEventLoop,
    platform::web::WindowAttributesExtWebSys,
    window::{Window, WindowAttributes},
};

use super::page::page;
use crate::Error;

const CANVAS_ID: &str = "multiplane";
const WHOLE_PAGE: &str = "position: fixed; inset: 0; width: 100%; height: 100%; outline: none";

/// The canvas that hosts the window. Dropping the host removes the canvas from the page, like closing a window.
pub struct Host {
    canvas: HtmlCanvasElement,
    is_lost: Rc<Cell<bool>>,
    /// Set when the WebGL context is lost, and kept until read. A hidden tab can lose and regain its context between
    /// two frames.
    was_lost: Rc<Cell<bool>>,
}

impl Host {
    /// Whether the WebGL context is lost now, or was lost at any time since the last call.
    pub fn has_lost_gpu(&self) -> bool {
        self.was_lost.take() || self.is_lost.get()
    }

    fn new(canvas: HtmlCanvasElement) -> Result<Self, JsValue> {
        let host = Self { canvas, is_lost: Rc::default(), was_lost: Rc::default() };
        let is_lost = host.is_lost.clone();
        let was_lost = host.was_lost.clone();
        host.listen("webglcontextlost", move |event| {
            // The browser restores a lost context only if the event's default action is prevented.
            event.prevent_default();
            is_lost.set(true);
            was_lost.set(true);
        })?;
        let is_lost = host.is_lost.clone();
        host.listen("webglcontextrestored", move |_| is_lost.set(false))?;

        host.canvas.style().set_property("touch-action", "none")?;
        host.listen("wheel", |event| event.prevent_default())?;
        host.listen("contextmenu", |event| event.prevent_default())?;
        host.listen("keydown", |event| {
            if event.dyn_ref().is_some_and(|key| !is_for_the_browser(key)) {
                event.prevent_default();
            }
        })?;
        Ok(host)
    }

    fn listen(&self, name: &str, listener: impl FnMut(Event) + 'static) -> Result<(), JsValue> {
        self.canvas.add_event_listener_with_callback(name, Closure::new(listener).into_js_value().unchecked_ref())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.canvas.remove();
    }
}

/// Whether the browser should handle this key: Tab must still move the focus, and shortcuts such as F5 must still work.
fn is_for_the_browser(event: &KeyboardEvent) -> bool {
    let key = event.key();
    event.ctrl_key() || event.meta_key() || event.alt_key() || key == "Tab" || key.len() > 1 && key.starts_with('F')
}

/// Returns the page's `#multiplane` canvas, or else adds a new canvas that fills the page.
fn find_or_add_canvas(title: &str) -> Result<HtmlCanvasElement, JsValue> {
    let document = page().document().ok_or("there is no document")?;
    if let Some(element) = document.get_element_by_id(CANVAS_ID) {
        return element.dyn_into().map_err(|_| format!("the element #{CANVAS_ID} is not a canvas").into());
    }
    let canvas = document.create_element("canvas")?;
    canvas.set_attribute("style", WHOLE_PAGE)?;
    document.body().ok_or("the page has no body")?.append_child(&canvas)?;
    document.set_title(title);
    Ok(canvas.unchecked_into())
}

pub fn open_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    _size: [u32; 2],
) -> Result<(Window, Host), Error> {
    let failed = |cause: String| Error::Window(format!("cannot set up the canvas: {cause}"));
    let host =
        find_or_add_canvas(&attributes.title).and_then(Host::new).map_err(|cause| failed(format!("{cause:?}")))?;
    let attributes = attributes.with_canvas(Some(host.canvas.clone())).with_prevent_default(false);
    Ok((event_loop.create_window(attributes).map_err(|error| failed(error.to_string()))?, host))
}
