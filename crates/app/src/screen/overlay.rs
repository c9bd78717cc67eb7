//! A window that lies over a game or a stream.

use multiplane_core::Color;
use winit::{
    event::{ElementState, MouseButton, WindowEvent},
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes, WindowLevel},
};

/// How an overlay window lets what is behind it show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// It is transparent, if the desktop and the GPU can do that. Otherwise it has green as a key.
    Transparent,
    /// It has this colour, for streaming software to remove. Each pixel is all key or none, so there is no fringe, and
    /// what is drawn in nearly this colour is made paler.
    Key(Color),
}

/// The colour that streaming software removes by default.
const GREEN: Color = Color::rgb(0, 255, 0);
/// A colour whose channels are all within this of the key's would be removed with it.
const NEAR_KEY: u8 = 96;

/// With no compositor, X11 shows a transparent window as black.
pub fn possible(overlay: Overlay, event_loop: &ActiveEventLoop) -> Overlay {
    if overlay == Overlay::Transparent && !has_compositor(event_loop) {
        Overlay::Key(fall_back("the desktop has no compositor"))
    } else {
        overlay
    }
}

/// Says why there is no transparency, and gives the key in its place.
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

/// A window with no border has no title bar, so all of it is a handle. Once the user has turned to another window, the
/// overlay lets clicks through to what it covers. A system that can do neither keeps an ordinary window.
pub fn handle(window: &Window, event: &WindowEvent) {
    let _ = match *event {
        WindowEvent::Focused(has_focus) => window.set_cursor_hittest(has_focus),
        // On X11, the region that takes clicks has a fixed size.
        WindowEvent::Resized(_) => window.set_cursor_hittest(window.has_focus()),
        WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } => window.drag_window(),
        _ => Ok(()),
    };
}

/// A premultiplied pixel as an opaque one on a key colour.
pub fn keyed(pixel: [u8; 4], key: Color) -> [u8; 4] {
    // Soft edges would mix with the key, and leave a fringe when it is removed.
    if pixel[3] < 96 {
        return [key.r, key.g, key.b, 255];
    }
    let (Color { r, g, b, .. }, key) = (Color::from_premultiplied(pixel), [key.r, key.g, key.b]);
    let is_near = [r, g, b].iter().zip(key).all(|(own, key)| own.abs_diff(key) < NEAR_KEY);
    let [r, g, b] = [r, g, b].map(|channel| if is_near { channel / 3 + 170 } else { channel });
    [r, g, b, 255]
}
