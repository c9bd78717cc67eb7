//! A layered file from any editor, and the pictures that a scene can take from the file.

use std::collections::HashMap;

use image::RgbaImage;

use super::{
    Area, ArtLayer, Content, Decoding, Picture, Raster, compose::Composer, decoding::LAYER_LIMIT, open_raster,
    part::Part, photoshop,
};
use crate::{
    aseprite::{self, Aseprite},
    blend::{BlendMode, Brush},
    problem::{Fault, quoted},
    texel_budget::{TexelBudget, check_fill, texels_in},
};

/// The separator between a layer's name and the names of the layers painted on it, as in `"hills + sunset"`.
pub(super) const PAINTED_WITH: &str = " + ";
/// A layer with an unsupported blend mode is left out if it covers more than this fraction of the canvas.
const MAX_COVERAGE: f64 = 0.25;

#[derive(Debug)]
pub(crate) struct Document {
    pub size: [u32; 2],
    /// The top-level layers, back to front.
    pub layers: Vec<ArtLayer>,
    pub is_aseprite: bool,
    pub warnings: Vec<String>,
}

pub(crate) fn is_layered(bytes: &[u8]) -> bool {
    aseprite::is_aseprite(bytes) || photoshop::is_photoshop(bytes) || open_raster::is_archive(bytes)
}

impl Document {
    pub fn parse(bytes: &[u8], budget: &mut TexelBudget) -> Result<Self, Fault> {
        let is_aseprite = aseprite::is_aseprite(bytes);
        let mut decoding = Decoding { budget: budget.for_scenery(), warnings: Vec::new(), canvas: [0; 2] };
        let mut layers = match bytes {
            _ if is_aseprite => Aseprite::parse(bytes)?.read_layers(&mut decoding)?,
            _ if photoshop::is_photoshop(bytes) => photoshop::read(bytes, &mut decoding)?,
            _ if open_raster::is_archive(bytes) => open_raster::read(bytes, &mut decoding)?,
            _ => return Err("it is not an OpenRaster, Photoshop or Aseprite file".into()),
        };
        make_names_unique(&mut layers, &mut Names::default());
        resolve_unknown_modes(&mut layers, &mut decoding);
        Ok(Self { size: decoding.canvas, layers, is_aseprite, warnings: decoding.warnings })
    }

    /// Composites all visible layers into one image of the canvas's size.
    pub fn flatten(&self, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        let raster = Composer::new(budget, self.is_aseprite).stack(Part::visible_of(&self.layers))?;
        Ok(picture_in(&raster, Area::of_canvas(self.size), budget)?.pixels)
    }

    /// The trimmed picture of the named layer or group, without that layer's opacity or blend mode. `name` may list
    /// more layers, each after [`PAINTED_WITH`], which are then painted on the picture.
    pub fn picture_named(&self, name: &str, budget: &mut TexelBudget) -> Option<Result<Picture, Fault>> {
        let parts = self.parts_named(name)?;
        let raster = self.painted(&parts, &mut Composer::new(budget, self.is_aseprite));
        Some(raster.and_then(|raster| picture_in(&raster, raster.trimmed_area(self.size), budget)))
    }

    /// The layer names that [`picture_named`](Self::picture_named) accepts.
    pub fn names(&self) -> Vec<&str> {
        fn names_in(layers: &[ArtLayer]) -> Vec<&str> {
            Part::all_of(layers)
                .flat_map(|part| [vec![part.layer.name.as_str()], names_in(part.layer.members())].concat())
                .collect()
        }
        names_in(&self.layers)
    }

    /// Looks up a list of layer names that are joined with [`PAINTED_WITH`]. A layer's own name may contain that
    /// separator, so the longest matching name is taken each time.
    fn parts_named(&self, names: &str) -> Option<Vec<Part<'_>>> {
        let mut parts = Vec::new();
        let mut rest = Some(names);
        while let Some(names) = rest {
            let joints = names.match_indices(PAINTED_WITH).map(|(start, _)| start);
            let ends: Vec<usize> = joints.chain([names.len()]).take_while(|&end| end <= Names::MOST_BYTES).collect();
            let (part, end) =
                ends.iter().rev().find_map(|&end| Some((Part::find(&self.layers, &names[..end])?, end)))?;
            parts.push(part);
            rest = names[end..].strip_prefix(PAINTED_WITH);
        }
        (parts.len() <= LAYER_LIMIT).then_some(parts)
    }

    /// Draws the first part, and paints the other parts on it. A knockout layer only erases its shape.
    fn painted(&self, parts: &[Part<'_>], composer: &mut Composer<'_>) -> Result<Raster, Fault> {
        let mut raster = composer.picture_of(parts[0])?;
        for &part in &parts[1..] {
            if part.layer.knockout.is_some() {
                let eraser = Brush { mode: BlendMode::Erase, opacity: part.opacity, ..Brush::PLAIN };
                raster.draw(&composer.content_of(part)?, eraser);
            } else {
                raster = composer.paint_on(raster, [part].into_iter())?;
            }
        }
        Ok(raster)
    }
}

fn picture_in(raster: &Raster, area: Area, budget: &mut TexelBudget) -> Result<Picture, Fault> {
    check_fill(area.size, raster.tiled_texels())
        .map_err(|fault| fault.reworded(|cause| format!("{cause}; crop it, or show its layers one by one")))?;
    budget.for_scenery().spend(area.size)?;
    Ok(raster.to_picture(area))
}

/// Gives layers with an unsupported blend mode the normal mode, unless such a layer would then hide much of the canvas.
fn resolve_unknown_modes(layers: &mut [ArtLayer], decoding: &mut Decoding<'_>) {
    for layer in layers {
        if layer.mode.formula.is_none() {
            let coverage = if let Content::Pixels(pixels) = &layer.content { pixels.coverage() } else { 0.0 };
            let hides_much = coverage * f64::from(layer.opacity) > MAX_COVERAGE * texels_in(decoding.canvas) as f64;
            layer.mode.formula = (!hides_much).then_some(BlendMode::Normal);
            let outcome = if hides_much { "left out" } else { "drawn as normal" };
            let cause =
                format!("has the blend mode {}, which cannot be drawn, so it is {outcome}", quoted(&layer.mode.name));
            decoding.warn(layer, &cause);
        }
        if let Content::Group { layers, .. } = &mut layer.content {
            resolve_unknown_modes(layers, decoding);
        }
    }
}

fn make_names_unique(layers: &mut [ArtLayer], names: &mut Names) {
    for layer in layers {
        layer.name = names.claim(&layer.name);
        if let Content::Group { layers, .. } = &mut layer.content {
            make_names_unique(layers, names);
        }
    }
}

/// Makes layer names unique, ignoring letter case.
#[derive(Default)]
pub(super) struct Names {
    /// Each name in use, in lower case, with the last numeric suffix that was tried for that name.
    taken: HashMap<String, u32>,
}

impl Names {
    /// Names are truncated to this many characters.
    const LONGEST: usize = 255;
    /// The maximum length in bytes of a name from `claim`, including a numeric suffix.
    const MOST_BYTES: usize = 4 * Self::LONGEST + 16;

    /// Returns a unique name. A name that is already taken gets a numeric suffix, and a very long name is truncated.
    pub fn claim(&mut self, wanted: &str) -> String {
        let wanted: String =
            if wanted.trim().is_empty() { "layer".into() } else { wanted.chars().take(Self::LONGEST).collect() };
        let mut name = wanted.clone();
        while self.taken.contains_key(&name.to_lowercase()) {
            let number = self.taken.entry(wanted.to_lowercase()).or_default();
            *number += 1;
            name = format!("{wanted} {number}");
        }
        self.taken.insert(name.to_lowercase(), 1);
        name
    }
}
