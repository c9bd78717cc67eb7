//! The GPU's copies of a frame's textures.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use multiplane_core::{Frame, Mipmaps, TextureId, frame::Texture};

use super::{
    target::holds_linear_light,
    version,
    wgpu::{self, BindGroupLayout, Device, Queue, Sampler, TextureUsages, TextureView},
};
use crate::RenderError;

/// The format of atlas pages, and of every texture that is drawn to off screen.
pub(crate) const RGBA: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// An atlas page is freed when this many frames in a row have not listed it. The delay lets several stages take turns
/// with one renderer.
const PREPARES_KEPT: u64 = 16;
/// A spare copy of an atlas page is freed when this many frames in a row have not needed the copy.
const PREPARES_SPARE_KEPT: u64 = 1024;

/// A texture's bind group, with what a pipeline needs to know about the texture.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub group: wgpu::BindGroup,
    pub view: TextureView,
    pub linear_light: bool,
    pub is_blank: bool,
    pub size: [u32; 2],
    /// The number of mipmap levels that may be sampled, not counting the full-size level.
    pub mipmaps: u32,
    /// A reference count that marks the texture as in use. Each prepared frame and each unfinished pass that samples
    /// the texture holds a clone.
    pub lease: Arc<()>,
}

/// The GPU's copies of one atlas page. wgpu performs all queued writes before the next submission, so a write would
/// also change a frame that was prepared earlier and is not yet drawn. A page that changes while in use therefore gets
/// another copy.
#[derive(Debug, Default)]
struct Page {
    /// The page's copies on the GPU, with the most recently used copy first.
    copies: Vec<PageCopy>,
    mipmaps: Mipmaps,
    last_listed: u64,
}

#[derive(Debug)]
struct PageCopy {
    texture: wgpu::Texture,
    binding: Binding,
    /// The revision that has been uploaded for each region, indexed by mipmap level and then by region.
    revisions: Vec<Vec<u64>>,
    last_used: u64,
}

#[derive(Debug)]
pub(crate) struct GpuTextures {
    pub layout: BindGroupLayout,
    sampler: Sampler,
    /// A transparent 1x1 texture that is bound for draws with no texture, so that all pipelines share one layout.
    pub blank: Binding,
    pages: HashMap<TextureId, Page>,
    external: HashMap<TextureId, Binding>,
    /// The textures that have been reported as unbound.
    reported: HashSet<TextureId>,
    /// The number of frames that have been prepared, which is the clock for `last_listed` and `last_used`.
    prepares: u64,
}

impl GpuTextures {
    pub fn new(device: &Device) -> Self {
        let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("multiplane page"),
            entries: &[texture_entry(0), wgpu::BindGroupLayoutEntry { ty, ..texture_entry(1) }],
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let blank = bind(device, &layout, &sampler, &page_texture(device, [1, 1], 1).create_view(&Default::default()));
        let blank = Binding { is_blank: true, ..blank };
        Self {
            layout,
            sampler,
            blank,
            pages: HashMap::new(),
            external: HashMap::new(),
            reported: HashSet::new(),
            prepares: 0,
        }
    }

    pub fn bind(&self, device: &Device, view: &TextureView) -> Binding {
        bind(device, &self.layout, &self.sampler, view)
    }

    pub fn bind_external(&mut self, device: &Device, id: TextureId, view: Option<&TextureView>) {
        match view {
            Some(view) => self.external.insert(id, self.bind(device, view)),
            None => self.external.remove(&id),
        };
    }

    pub fn begin(&mut self, frame: &Frame) {
        self.prepares += 1;
        for texture in &frame.textures {
            self.pages.entry(texture.id()).and_modify(|page| page.last_listed = self.prepares);
        }
        self.pages.retain(|_, page| self.prepares - page.last_listed <= PREPARES_KEPT);
        for page in self.pages.values_mut().filter(|page| page.copies.len() > 1) {
            page.copies.pop_if(|spare| self.prepares - spare.last_used > PREPARES_SPARE_KEPT);
        }
    }

    /// Returns a texture's binding, after uploading the regions that have changed. A page that no draw uses is never
    /// uploaded.
    pub fn get(
        &mut self,
        device: &Device,
        queue: &Queue,
        frame: &Frame,
        id: TextureId,
    ) -> Result<&Binding, RenderError> {
        if self.pages.get(&id).is_none_or(|page| page.copies[0].last_used != self.prepares) {
            let Some(source) = frame.texture(id).filter(|texture| !texture.is_external()) else {
                return match self.external.get(&id) {
                    Some(binding) => Ok(binding),
                    None if self.reported.insert(id) => Err(RenderError::UnboundTexture(id)),
                    None => Ok(&self.blank),
                };
            };
            check_size(device, source.size())?;
            let page = self.pages.entry(id).or_default();
            page.mipmaps.update(source);
            let levels = || [source].into_iter().chain(page.mipmaps.levels());
            let usable = (page.copies.iter().position(|copy| copy.matches(source)))
                .or_else(|| page.copies.iter().position(|copy| Arc::strong_count(&copy.binding.lease) == 1));
            let mut copy = usable.map(|index| page.copies.remove(index)).unwrap_or_else(|| {
                let mipmaps = page.mipmaps.levels().len() as u32;
                let texture = page_texture(device, source.size(), 1 + mipmaps);
                let binding = bind(device, &self.layout, &self.sampler, &texture.create_view(&Default::default()));
                // A new GPU texture is transparent, which matches revision 0, so unwritten regions need no upload.
                let revisions = levels().map(|level| vec![0; level.regions().len()]).collect();
                PageCopy { texture, binding: Binding { mipmaps, ..binding }, revisions, last_used: 0 }
            });
            levels().zip(0..).for_each(|(source, level)| copy.upload_changes(queue, source, level));
            page.last_listed = self.prepares;
            copy.last_used = self.prepares;
            page.copies.insert(0, copy);
        }
        Ok(&self.pages[&id].copies[0].binding)
    }
}

impl PageCopy {
    fn matches(&self, source: &Texture) -> bool {
        source.regions().map(|region| region.revision).eq(self.revisions[0].iter().copied())
    }

    fn upload_changes(&mut self, queue: &Queue, source: &Texture, mip_level: u32) {
        for (region, held) in source.regions().zip(&mut self.revisions[mip_level as usize]) {
            if *held == region.revision {
                continue;
            }
            let columns = region.columns_changed_since(std::mem::replace(held, region.revision));
            let [x, y] = region.origin;
            let [width, height] = region.size;
            let origin = wgpu::Origin3d { x: x + columns.start, y, z: 0 };
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.texture.as_image_copy() },
                &region.pixels[columns.start as usize * 4..],
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width * 4), rows_per_image: None },
                wgpu::Extent3d { width: columns.len() as u32, height, depth_or_array_layers: 1 },
            );
        }
    }
}

fn page_texture(device: &Device, size: [u32; 2], levels: u32) -> wgpu::Texture {
    texture_2d(device, RGBA, size, levels, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST)
}

pub(crate) fn texture_entry(binding: u32) -> wgpu::BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::FRAGMENT, ty, count: None }
}

pub(crate) fn texture_2d(
    device: &Device,
    format: wgpu::TextureFormat,
    size: [u32; 2],
    levels: u32,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&version::texture_descriptor! {
        label: Some("multiplane"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub(crate) fn check_size(device: &Device, size: [u32; 2]) -> Result<(), RenderError> {
    let limit = device.limits().max_texture_dimension_2d;
    if size[0].max(size[1]) <= limit { Ok(()) } else { Err(RenderError::TooLarge { size, limit }) }
}

fn bind(device: &Device, layout: &BindGroupLayout, sampler: &Sampler, view: &TextureView) -> Binding {
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("multiplane page"),
        layout,
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
        ],
    });
    let linear_light = holds_linear_light(view.texture().format());
    let size = [view.texture().width(), view.texture().height()];
    Binding { group, view: view.clone(), linear_light, is_blank: false, size, mipmaps: 0, lease: Arc::new(()) }
}
