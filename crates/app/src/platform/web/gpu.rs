//! Opens the GPU for a canvas: through WebGPU, or else through WebGL2.

use std::sync::Arc;

use js_sys::{Function, Reflect};
use multiplane_render::{AdapterChoice, Gpu, RenderError, wgpu};
use wasm_bindgen::{JsCast, JsValue};
use winit::{event_loop::OwnedDisplayHandle, platform::web::WindowExtWebSys, window::Window};

type Opened = Result<(wgpu::Surface<'static>, Gpu), RenderError>;

pub async fn open_gpu(display: OwnedDisplayHandle, window: Arc<Window>, choice: AdapterChoice) -> Opened {
    let instance_of = |backends| {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor })
    };
    match open_webgpu(&instance_of(wgpu::Backends::BROWSER_WEBGPU), &window, choice).await {
        Ok(opened) => Ok(opened),
        Err(_) => open_webgl(&instance_of(wgpu::Backends::GL), &window, choice).await,
    }
}

/// Opens WebGPU. A canvas is bound for good to its first kind of context, so the device is opened before the surface.
/// If the browser refuses the device, the canvas is still free for WebGL2.
async fn open_webgpu(instance: &wgpu::Instance, window: &Arc<Window>, choice: AdapterChoice) -> Opened {
    let gpu = Gpu::request(instance, None, choice).await?;
    Ok((surface_of(instance, window)?, gpu))
}

async fn open_webgl(instance: &wgpu::Instance, window: &Arc<Window>, choice: AdapterChoice) -> Opened {
    let surface = surface_of(instance, window)?;
    let gpu = Gpu::request(instance, Some(&surface), choice).await?;
    take_flat_varyings_from_first_vertex(window);
    Ok((surface, gpu))
}

fn surface_of(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<wgpu::Surface<'static>, RenderError> {
    instance.create_surface(window.clone()).map_err(|_| RenderError::Device("no graphics adapter was found".into()))
}

/// Makes the first vertex of a triangle the provoking vertex, as in Metal. Apple's browsers emulate WebGL's last-vertex
/// rule slowly, and the shaders work with either rule. Browsers offer this extension only where the first vertex is
/// faster.
fn take_flat_varyings_from_first_vertex(window: &Window) -> Option<JsValue> {
    let call = |object: &JsValue, method: &str, argument: &JsValue| {
        Reflect::get(object, &method.into()).ok()?.dyn_into::<Function>().ok()?.call1(object, argument).ok()
    };
    let context = window.canvas()?.get_context("webgl2").ok()??;
    let extension = call(&context, "getExtension", &"WEBGL_provoking_vertex".into())?;
    let first = Reflect::get(&extension, &"FIRST_VERTEX_CONVENTION_WEBGL".into()).ok()?;
    call(&extension, "provokingVertexWEBGL", &first)
}
