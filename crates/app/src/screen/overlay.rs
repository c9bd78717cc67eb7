//! Overlay windows, which are shown on top of a game or a stream.

use multiplane_core::Color;
use winit::{
    event::{ElementState, MouseButton, WindowEvent},
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes, WindowLevel},
};

/// The way in which an overlay window lets the picture behind it show through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// The window is transparent if the desktop and the GPU support that. Otherwise the window falls back to a green
    /// chroma key.
    Transparent,
    /// The background is this chroma-key colour, for streaming software to remove. Edges are not blended with the key,
    /// so keying leaves no fringe. Colours close to the key are lightened, so that they survive keying.
    Key(Color),
}

/// The chroma-key colour that streaming software removes by default.
const GREEN: Color = Color::rgb(0, 255, 0);
/// If every channel of a colour is within this distance of the chroma key, keying would remove that colour too.
const NEAR_KEY: u8 = 96;

/// Replaces transparency with a chroma key on X11 without a compositor, where a transparent window would show as black.
pub fn possible(overlay: Overlay, event_loop: &ActiveEventLoop) -> Overlay {
    if overlay == Overlay::Transparent && !has_compositor(event_loop) {
        Overlay::Key(fall_back("the desktop has no compositor"))
    } else {
        overlay
    }
}

/// Logs why the window cannot be transparent, and returns the chroma key to use instead.
pub fn fall_back(cause: &str) -> Color {
    log::info!("the window cannot be transparent, since {cause}; key out {GREEN}");
    GREEN
}

#[cfg(target_os = "linux")]
fn has_compositor(event_loop: &ActiveEventLoop) -> bool {
    use winit::platform::x11::ActiveEventLoopExtX11;
    use x11rb::protocol::xproto::ConnectionExt;

    let owner = || {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let selection = connection.intern_atom(false, format!("_NET_WM_CM_S{screen}").as_bytes()).ok()?.reply().ok()?;
        Some(connection.get_selection_owner(selection.atom).ok()?.reply().ok()?.owner)
    };
    !event_loop.is_x11() || owner().is_some_and(|owner| owner != x11rb::NONE)
}

#[cfg(not(target_os = "linux"))]
fn has_compositor(_: &ActiveEventLoop) -> bool {
    true
}

pub fn attributes(overlay: Option<Overlay>, usual: WindowAttributes) -> WindowAttributes {
    let Some(overlay) = overlay else { return usual };
    usual
        .with_decorations(false)
        .with_window_level(WindowLevel::AlwaysOnTop)
        .with_transparent(overlay == Overlay::Transparent)
}

/// Lets a focused overlay be dragged from anywhere, since it has no title bar, and makes an unfocused overlay
/// click-through. Errors are ignored, so a system that supports neither keeps an ordinary window.
pub fn handle(window: &Window, event: &WindowEvent) {
    let _ = match *event {
        WindowEvent::Focused(has_focus) => window.set_cursor_hittest(has_focus),
        // On X11 the input region does not grow with the window, so the region is set again after a resize.
        WindowEvent::Resized(_) => window.set_cursor_hittest(window.has_focus()),
        WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => window.drag_window(),
        _ => Ok(()),
    };
}

/// Converts a premultiplied pixel to an opaque pixel on a chroma-key background.
pub fn keyed(pixel: [u8; 4], key: Color) -> [u8; 4] {
    // Alpha is thresholded, because anti-aliased edges would mix with the key and leave a fringe after keying.
    if pixel[3] < 96 {
        return [key.r, key.g, key.b, 255];
    }
    let Color { r, g, b, .. } = Color::from_premultiplied(pixel);
    let is_near = [r, g, b].iter().zip([key.r, key.g, key.b]).all(|(own, key)| own.abs_diff(key) < NEAR_KEY);
    let [r, g, b] = [r, g, b].map(|channel| if is_near { channel / 3 + 170 } else { channel });
    [r, g, b, 255]
}
