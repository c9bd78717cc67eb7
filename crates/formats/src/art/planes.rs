//! Chooses which of a document's layers scroll together, and says where that changes the picture.

use multiplane_core::Blend;

use super::{Art, ArtLayer, Document, Plane, PlaneSprite, Source, compose::Part};
use crate::{blend::BlendMode, fault::Fault, problem::quoted, texel_budget::TexelBudget};

/// Each layer or group at the top level is a plane. Returns the warnings too.
pub(super) fn of(mut document: Document) -> Result<(Art, Vec<String>), Fault> {
    let mut warnings = std::mem::take(&mut document.warnings);
    warn_of_modes(&document.layers, &mut warnings);
    let mut art = Art::new(document.size, document.is_aseprite);
    let (mut budget, mut has_backdrop) = (TexelBudget::default(), false);
    for top in Part::all_of(top_level(&document.layers)) {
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
                    // Drawn as normal, a wash over the whole picture would hide it.
                    let outcome = if covers { "left out" } else { "drawn as normal" };
                    warn(format!(
                        "the layer {name} has the blend mode {mode}, which works only inside a group, so it is {outcome}"
                    ));
                    (!covers).then_some(Blend::Normal)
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

/// A group that holds all the rest, as an artboard does, would leave only one plane.
fn top_level(layers: &[ArtLayer]) -> &[ArtLayer] {
    let mut visible = Part::all_of(layers).filter(|part| part.layer.is_visible);
    match (visible.next(), visible.next()) {
        (Some(only), None) if only.can_open() && only.opacity == 1.0 => top_level(only.layer.members()),
        _ => layers,
    }
}

/// These warnings hold for a layer at any depth.
fn warn_of_modes(layers: &[ArtLayer], warnings: &mut Vec<String>) {
    for layer in layers.iter().filter(|layer| layer.is_visible) {
        if layer.mode.formula.is_none() {
            let (name, mode) = (quoted(&layer.name), quoted(&layer.mode.name));
            warnings
                .push(format!("the layer {name} has the blend mode {mode}, which cannot be drawn, so it is left out"));
        }
        warn_of_modes(layer.members(), warnings);
    }
    for part in Part::all_of(layers).filter(|part| part.layer.is_visible && part.blends_through() && !part.can_open()) {
        warnings.push(format!(
            "the group {} is masked or clipped, so its layers do not blend with what is behind it",
            quoted(&part.layer.name)
        ));
    }
}
