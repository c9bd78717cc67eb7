use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

/// Names a material. [`Materials::add`] gives ids from 2³¹ up, so a game may choose any smaller number but 0 for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct MaterialId(pub u32);

impl MaterialId {
    /// No material. A sprite or a tile map with this id has its layer's material.
    pub const NONE: Self = Self(0);
}

impl From<u32> for MaterialId {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

/// The materials of a [`Stage`](crate::Stage), by their ids.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([800, 600]);
/// let wgsl = "fn material(fragment: Fragment) -> vec4f { return image(fragment.uv) * parameters[0]; }";
/// let tinted = stage.materials.add(Material::new("tinted", wgsl));
/// let sprite = Sprite::solid(Color::WHITE, [8.0, 8.0]).with_material(tinted);
///
/// stage.materials.get_mut(tinted).unwrap().parameters = vec![[1.0, 0.5, 0.5, 1.0]];
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Materials(BTreeMap<MaterialId, Material>);

impl Materials {
    /// Adds a material under an id that no other material in the process has.
    pub fn add(&mut self, material: Material) -> MaterialId {
        static NEXT: AtomicU32 = AtomicU32::new(1 << 31);
        let id = MaterialId(NEXT.fetch_add(1, Ordering::Relaxed));
        self.0.insert(id, material);
        id
    }

    /// Puts a material under an id that you choose, such as a constant. Returns the material that had the id.
    pub fn insert(&mut self, id: impl Into<MaterialId>, material: Material) -> Option<Material> {
        self.0.insert(id.into(), material)
    }

    /// Removes a material. What still names it is drawn plain.
    pub fn remove(&mut self, id: impl Into<MaterialId>) -> Option<Material> {
        self.0.remove(&id.into())
    }

    /// The material with this id.
    pub fn get(&self, id: impl Into<MaterialId>) -> Option<&Material> {
        self.0.get(&id.into())
    }

    /// The material with this id, to change its parameters or its shader.
    pub fn get_mut(&mut self, id: impl Into<MaterialId>) -> Option<&mut Material> {
        self.0.get_mut(&id.into())
    }

    /// Each material with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Material)> {
        self.0.iter().map(|(&id, material)| (id, material))
    }
}

/// A WGSL function that colours pixels, and its parameters. `docs/materials.md` says how to write one.
///
/// Add it to [`Stage::materials`](crate::Stage::materials), and give its id to sprites, tile maps or layers. The wgpu
/// renderer compiles a material when it first draws it. Other renderers draw those sprites plain.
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
