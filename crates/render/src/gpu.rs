//! Opens a wgpu device for a host that has none, and records the device's failures.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use multiplane_core::Frame;

use crate::{AdapterChoice, RenderError, Renderer, adapter::choose_adapter, draw::upload::shared_memory};

/// An open wgpu device with its adapter and queue, for a host that has no device of its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The graphics adapter that the device runs on.
    pub adapter: wgpu::Adapter,
    /// The device, which has all of the adapter's limits. The only optional feature that may be enabled is
    /// `MAPPABLE_PRIMARY_BUFFERS`, which [`Renderer::new`] can use.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    first_failure: Arc<Mutex<Option<RenderError>>>,
}

impl Gpu {
    /// Opens the best adapter that can draw to `surface`, or to a texture if `surface` is `None`. This function blocks,
    /// so in a web page use [`request`](Self::request).
    ///
    /// A real GPU on any backend is preferred to a software driver. The environment variable `WGPU_POWER_PREF` chooses
    /// among GPUs, and `WGPU_ADAPTER_NAME` allows only the adapters whose names contain its value. If no name matches,
    /// the error lists the adapters' names.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        choice: AdapterChoice,
    ) -> Result<Self, RenderError> {
        pollster::block_on(Self::request(instance, surface, choice))
    }

    /// Opens the best adapter as `open` does, but without blocking. In a web page, the browser chooses the adapter.
    pub async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        choice: AdapterChoice,
    ) -> Result<Self, RenderError> {
        let adapter = choose_adapter(instance, surface, choice).await?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & shared_memory(adapter.get_info().device_type),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(device_failed)?;

        // Record the device's first failure, because by default wgpu panics on errors such as running out of memory.
        let first_failure = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&first_failure);
        let record = move |failure: RenderError| {
            if let Ok(mut slot) = slot.lock() {
                // A lost device rejects commands before it reports its loss. The loss is the real cause, so it replaces
                // the rejection.
                slot.take_if(|first| matches!((first, &failure), (RenderError::Rejected(_), RenderError::Device(_))));
                slot.get_or_insert(failure);
            }
        };
        let record_loss = record.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            record(match error {
                wgpu::Error::OutOfMemory { .. } => device_failed(error),
                _ => RenderError::Rejected(error.to_string()),
            });
        }));
        device.set_device_lost_callback(move |_, cause| {
            record_loss(RenderError::Device(format!("the GPU was lost: {cause}")));
        });
        Ok(Self { adapter, device, queue, first_failure })
    }

    /// Returns the device's first error or loss since the last check. After an error, open a new `Gpu`.
    pub fn check(&self) -> Result<(), RenderError> {
        if self.first_failure.lock().is_ok_and(|slot| slot.is_some()) {
            // Polling lets a lost device report its loss.
            let _ = self.device.poll(wgpu::PollType::Poll);
        }
        self.first_failure.lock().ok().and_then(|mut slot| slot.take()).map_or(Ok(()), Err)
    }

    /// Clears `view`, draws the whole frame to it, and submits the work.
    ///
    /// Sprites with an unbound external texture are left out, with one warning through the `log` crate. A material that
    /// does not compile is logged once as an error.
    pub fn draw(&self, renderer: &mut Renderer, frame: &Frame, view: &wgpu::TextureView) -> Result<(), RenderError> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        renderer.record(&self.device, &self.queue, &mut encoder, frame, view)?;
        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}

pub(crate) fn device_failed(cause: impl fmt::Display) -> RenderError {
    RenderError::Device(format!("the GPU failed: {cause}"))
}
