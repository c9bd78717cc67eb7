//! Chooses which of a document's layers scroll together, and says where that changes the picture.

use multiplane_core::Blend;

use super::{Art, ArtLayer, Content, Document, Plane, PlaneSprite, Source, compose::Part};
use crate::{blend::BlendMode, fault::Fault, problem::quoted, texel_budget::TexelBudget};

/// A layer that covers more than this share of the picture is a wash of colour. Drawn as normal, it would hide the rest.
const WASH: f64 = 0.25;

/// Each layer or group at the top level is a plane. Returns the warnings too.
pub(super) fn of(mut document: Document) -> Result<(Art, Vec<String>), Fault> {
    let mut warnings = std::mem::take(&mut document.warnings);
    let mut art = Art::new(document.size, document.is_aseprite);
    let (mut budget, mut has_backdrop) = (TexelBudget::default(), false);
    for top in top_level(&document.layers) {
        let mut sprites = Vec::new();
        for Part { layer, opacity, .. } in top.opened() {
            let picture = document.picture_named(&layer.name, &mut budget).transpose()?.unwrap_or_default().pixels;
            if picture.pixels().all(|pixel| pixel[3] == 0) {
                continue;
            }
            let covers = <[u32; 2]>::from(picture.dimensions()) == document.size
                && opacity == 1.0
                && picture.pixels().all(|pixel| pixel[3] == u8::MAX);
            let is_first = sprites.is_empty() && art.planes.iter().all(|plane| !plane.is_visible);
            let (name, mode) = (quoted(&layer.name), quoted(&layer.mode.name));
            let mut warn = |cause: String| warnings.extend(top.layer.is_visible.then_some(cause));
            let blend = match layer.mode.formula {
                None => None,
                Some(BlendMode::Normal) => Some(Blend::Normal),
                // Over nothing, every mode gives the layer's own colours.
                Some(_) if is_first => Some(Blend::Normal),
                Some(BlendMode::Multiply) => Some(Blend::Multiply),
                Some(BlendMode::Screen) => Some(Blend::Screen),
                Some(BlendMode::Addition) => Some(Blend::Add),
                Some(_) => {
                    let alphas: f64 = picture.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
                    let is_wash =
                        alphas * f64::from(opacity) > WASH * f64::from(document.size[0]) * f64::from(document.size[1]);
                    let outcome = if is_wash { "left out" } else { "drawn as normal" };
                    warn(format!(
                        "the layer {name} has the blend mode {mode}, so it is {outcome}; that mode works only within a group whose own mode is normal"
                    ));
                    (!is_wash).then_some(Blend::Normal)
                }
            };
            let Some(blend) = blend else { continue };
            if blend != Blend::Normal && !has_backdrop {
                warn(format!(
                    "the layer {name} has the blend mode {mode} and no opaque layer behind it, so it also blends with the background"
                ));
                art.needs_white_paper |= blend == Blend::Multiply && top.layer.is_visible;
            }
            has_backdrop |= covers && blend == Blend::Normal && top.layer.is_visible;
            sprites.push(PlaneSprite { source: Source::Layer(layer.name.clone()), opacity, blend });
        }
        if !sprites.is_empty() {
            let (name, is_visible) = (top.layer.name.clone(), top.layer.is_visible);
            art.planes.push(Plane { name, is_visible, width: document.size[0].into(), sprites });
        }
    }
    Ok((art, warnings))
}

/// A group that holds all the rest, as an artboard does, would leave only one plane. So its members take its place.
fn top_level(layers: &[ArtLayer]) -> Vec<Part<'_>> {
    let shows = |part: &Part<'_>| part.layer.is_visible && has_ink(part.layer);
    let is_alone = Part::all_of(layers).filter(shows).count() == 1;
    let opens = |part: &Part<'_>| is_alone && shows(part) && part.can_open() && part.opacity == 1.0;
    Part::all_of(layers)
        .flat_map(|part| if opens(&part) { top_level(part.layer.members()) } else { vec![part] })
        .collect()
}

fn has_ink(layer: &ArtLayer) -> bool {
    match &layer.content {
        Content::Pixels(picture) => picture.pixels.pixels().any(|pixel| pixel[3] > 0),
        Content::Group { layers, .. } => layers.iter().any(has_ink),
    }
}
