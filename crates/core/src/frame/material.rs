use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

/// The id of a material. [`Materials::add`] gives out ids from 2³¹ up, so a game may choose its own ids from 1 to 2³¹ -
/// 1.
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

    /// Stores a material under an id that you choose, such as a constant. Returns the material that had the id before.
    pub fn insert(&mut self, id: impl Into<MaterialId>, material: Material) -> Option<Material> {
        self.0.insert(id.into(), material)
    }

    /// Removes a material. Sprites that still have its id are drawn without a material.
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

    /// Iterates over the materials and their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Material)> {
        self.0.iter().map(|(&id, material)| (id, material))
    }
}

/// A custom fragment shader in WGSL, with its parameters. `docs/materials.md` says how to write a material.
///
/// Add the material to [`Stage::materials`](crate::Stage::materials), and give its id to sprites, tile maps or layers.
/// The wgpu renderer compiles a material on first use. Other renderers draw the sprites without the material.
///
/// The source may define other functions and constants, but no bindings or overrides. It cannot reuse the names of
/// WGSL's functions, `Fragment`, `image`, `picture_behind`, `parameters`, or the overrides in `quad.wgsl`.
///
/// `fragment.uv` runs from 0 to 1 across one tile, one glyph, or one piece of an image that is larger than an atlas
/// page. `fragment.position` runs on from tile to tile. That position is f32, so it gets coarse far from the origin.
///
/// | Where a faulty shader is used | What happens |
/// |---|---|
/// | `Renderer::prepare` | Returns the error once, and from then on draws without the material |
/// | A game's window, `Offscreen` | Logs the error once, and draws without the material. The same goes for a shader that `check_material` accepts and a browser or a driver refuses. |
/// | The `multiplane` command | Refuses the scene. After a reload, the window shows the error and draws without the material. |
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The material's name in error messages, such as the path of its file.
    pub name: Arc<str>,
    /// The shader's source, which must define `fn material(fragment: Fragment) -> vec4f`.
    pub wgsl: Arc<str>,
    /// The values that the shader reads as `parameters`, which may change in every frame. Values past
    /// [`PARAMETER_LIMIT`](Self::PARAMETER_LIMIT) are ignored.
    pub parameters: Vec<[f32; 4]>,
}

impl Material {
    /// The greatest number of parameters that a material's shader can read.
    pub const PARAMETER_LIMIT: usize = 64;

    /// Creates a material with no parameters.
    pub fn new(name: impl Into<Arc<str>>, wgsl: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), wgsl: wgsl.into(), parameters: Vec::new() }
    }

    /// Sets [`parameters`](Self::parameters).
    #[must_use]
    pub fn with_parameters(self, parameters: impl Into<Vec<[f32; 4]>>) -> Self {
        Self { parameters: parameters.into(), ..self }
    }

    /// Whether the shader calls `picture_behind`, so that what is behind it has to be drawn into a picture first.
    pub(crate) fn reads_behind(&self) -> bool {
        self.wgsl.contains("picture_behind")
    }

    /// Copies another material and reuses this material's memory. The derived `clone_from` would allocate each time.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.name = other.name.clone();
        self.wgsl = other.wgsl.clone();
        self.parameters.clone_from(&other.parameters);
    }
}
