use wasm_bindgen::UnwrapThrowExt;

/// The browser's global `window` object.
pub fn page() -> web_sys::Window {
    web_sys::window().expect_throw("a game runs in a page, and not in a worker")
}
