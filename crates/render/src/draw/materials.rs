//! The compiled shaders of materials.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::Material;

use super::wgpu::{self, Device, ShaderModule};
use crate::MaterialError;

/// A material's shader is freed when this many frames in a row have not drawn it. Otherwise each hot reload of a shader
/// file would leak a shader.
const PREPARES_KEPT: u64 = 1024;

/// Gives the source of a material's shader. A program that never passes `checked_source` links no WGSL parser.
pub(crate) type SourceOf = fn(&Material) -> Result<String, MaterialError>;

/// A cache of the compiled shaders of the materials that have been drawn, keyed by their source.
#[derive(Debug)]
pub(crate) struct MaterialShaders {
    source_of: SourceOf,
    /// Each source's shader, or `None` if the source does not compile, with the value of `prepares` when the shader was
    /// last used.
    shaders: HashMap<Arc<str>, (Option<ShaderModule>, u64)>,
    prepares: u64,
}

impl MaterialShaders {
    pub fn new(source_of: SourceOf) -> Self {
        Self { source_of, shaders: HashMap::new(), prepares: 0 }
    }

    /// Starts a frame. Returns the shaders that are evicted because they have not been used for a long time.
    pub fn begin(&mut self) -> impl Iterator<Item = ShaderModule> {
        self.prepares += 1;
        let oldest = self.prepares.saturating_sub(PREPARES_KEPT);
        self.shaders.extract_if(move |_, (_, last_used)| *last_used < oldest).filter_map(|(_, (shader, _))| shader)
    }

    /// Returns a material's shader, and compiles the shader on first use. A material that does not compile gives an
    /// error the first time, and `None` after that.
    pub fn get(&mut self, device: &Device, material: &Material) -> Result<Option<ShaderModule>, MaterialError> {
        if let Some((shader, last_used)) = self.shaders.get_mut(&material.wgsl) {
            *last_used = self.prepares;
            return Ok(shader.clone());
        }
        let shader = (self.source_of)(material).map(|source| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&material.name), source })
        });
        self.shaders.insert(material.wgsl.clone(), (shader.clone().ok(), self.prepares));
        shader.map(Some)
    }
}
