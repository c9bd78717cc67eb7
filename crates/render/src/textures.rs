//! The device's copies of a frame's textures.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use multiplane_core::{Frame, Mipmaps, TextureId, frame::Texture};

use crate::{RenderError, error::check_size, target::holds_linear_light};

/// The format of pages, and of all that is drawn off screen.
pub(crate) const RGBA: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// A page that this many frames in a row have not listed is freed. It is more than one so that stages can take turns.
const PREPARES_KEPT: u64 = 16;
/// A spare copy of a page is freed when this many frames in a row have not needed it.
const PREPARES_SPARE_KEPT: u64 = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub group: wgpu::BindGroup,
    pub linear_light: bool,
    pub is_blank: bool,
    /// How many levels may be sampled, besides the first.
    pub mipmaps: u32,
    /// Shared by each prepared frame and each unfinished pass that samples the texture, to mark it in use.
    pub lease: Arc<()>,
}

/// One atlas texture. wgpu does all queued writes before the next submission, so a write would also change a frame
/// that was prepared earlier and is not yet drawn. A page that changes while in use therefore gets another copy.
#[derive(Debug, Default)]
struct Page {
    /// The one that was used last is first.
    copies: Vec<PageCopy>,
    mipmaps: Mipmaps,
    last_listed: u64,
}

#[derive(Debug)]
struct PageCopy {
    texture: wgpu::Texture,
    binding: Binding,
    /// For each level, then each region.
    revisions: Vec<Vec<u64>>,
    last_used: u64,
}

#[derive(Debug)]
pub(crate) struct GpuTextures {
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Bound for draws with no texture, so that all pipelines share one layout.
    pub blank: Binding,
    pages: HashMap<TextureId, Page>,
    external: HashMap<TextureId, Binding>,
    /// The textures that have been reported as unbound.
    reported: HashSet<TextureId>,
    /// How many frames have been prepared. It is the clock of `last_listed` and `last_used`.
    prepares: u64,
}

impl GpuTextures {
    pub fn new(device: &wgpu::Device) -> Self {
        let entry = |binding: u32, ty: wgpu::BindingType| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        };
        let page = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("multiplane page"),
            entries: &[entry(0, page), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))],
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

    pub fn bind(&self, device: &wgpu::Device, view: &wgpu::TextureView) -> Binding {
        bind(device, &self.layout, &self.sampler, view)
    }

    pub fn bind_external(&mut self, device: &wgpu::Device, id: TextureId, view: Option<&wgpu::TextureView>) {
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

    /// Uploads what has changed. Pages that no draw uses are never sent.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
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
                // A new texture is transparent, which is what revision 0 means.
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

    fn upload_changes(&mut self, queue: &wgpu::Queue, source: &Texture, mip_level: u32) {
        for (region, held) in source.regions().zip(&mut self.revisions[mip_level as usize]) {
            if *held == region.revision {
                continue;
            }
            *held = region.revision;
            let ([x, y], [width, height]) = (region.origin, region.size);
            queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x, y, z: 0 },
                    ..self.texture.as_image_copy()
                },
                region.pixels,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(width * 4), rows_per_image: None },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }
}

fn page_texture(device: &wgpu::Device, size: [u32; 2], levels: u32) -> wgpu::Texture {
    rgba_texture(device, size, levels, wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST)
}

pub(crate) fn rgba_texture(
    device: &wgpu::Device,
    size: [u32; 2],
    mip_level_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("multiplane"),
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: RGBA,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn bind(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    sampler: &wgpu::Sampler,
    view: &wgpu::TextureView,
) -> Binding {
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("multiplane page"),
        layout,
        entries: &[
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(sampler) },
        ],
    });
    Binding {
        group,
        linear_light: holds_linear_light(view.texture().format()),
        is_blank: false,
        mipmaps: 0,
        lease: Arc::new(()),
    }
}
