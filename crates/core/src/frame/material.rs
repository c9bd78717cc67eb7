use std::sync::Arc;

/// A WGSL function that colours pixels, and its parameters. `docs/materials.md` says how to write one.
///
/// Put it in [`Stage::materials`](crate::Stage::materials) under a number other than 0, and give that number to
/// sprites, tile maps or layers. The wgpu renderer compiles it when it first draws it. Other renderers draw them plain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// What errors call it, such as the path of its file.
    pub name: Arc<str>,
    /// It defines `fn material(fragment: Fragment) -> vec4f`.
    pub wgsl: Arc<str>,
    /// What it reads as `parameters`. They can change in every frame. Those past the limit are left out.
    pub parameters: Vec<[f32; 4]>,
}

impl Material {
    /// The most parameters that it can read.
    pub const PARAMETER_LIMIT: usize = 64;

    /// It has no parameters.
    pub fn new(name: impl Into<Arc<str>>, wgsl: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), wgsl: wgsl.into(), parameters: Vec::new() }
    }

    /// Sets [`parameters`](Self::parameters).
    #[must_use]
    pub fn with_parameters(self, parameters: impl Into<Vec<[f32; 4]>>) -> Self {
        Self { parameters: parameters.into(), ..self }
    }

    /// As `clone_from`, which when derived would allocate each time.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.name, self.wgsl) = (other.name.clone(), other.wgsl.clone());
        self.parameters.clone_from(&other.parameters);
    }
}
