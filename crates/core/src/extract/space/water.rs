//! Writes the reflection in water that is seen from above: the sprites' mirror images, masked by the water's own quads.

use glam::DVec2;

use super::{
    formula::{fraction, length, phase},
    planes::{Plane, Planes},
    writer::PassCopier,
};
use crate::{
    camera::View,
    extract::light::Surface,
    frame::{Batch, Draw, Effects, FloorBand, FloorShading, Frame, Mask, Pass, Quad},
    math::{Rect, positive_or},
    scene::{Layers, Water},
};

/// Writes the reflection in the water that a plane ends with, if there is any. `reflections` are the passes of the
/// sprites' mirror images, from the back.
pub(super) fn write_reflection(
    copier: &mut PassCopier<'_>,
    (planes, plane): (&Planes, &Plane),
    reflections: &[Pass],
    (layers, view): (&Layers, &View),
    grading: Option<usize>,
) -> Option<()> {
    let (water, first_draw) = plane.water.filter(|(water, _)| fraction(water.reflect) > 0.0)?;
    let above = &reflections[reflections.partition_point(|pass| planes.rank_of(pass.layer) <= plane.rank)..];
    above.first()?;
    let surface = Pass { draws: first_draw..plane.pass.draws.end, effects: Effects::NONE, ..plane.pass.clone() };
    let first_copy = copier.frame.draws.len();
    let mask = Mask { picture: copier.add_subview([&surface], PassCopier::copy), is_inverted: false };
    let boxes = copier.frame.draws[first_copy..].iter().filter_map(|draw| copier.frame.bounds_of(draw));
    let Rect { min, max } = boxes.reduce(|all, next| all.union(&next))?;
    let reflects = Some(copier.add_subview(above, |copier, pass| {
        let layer = &layers[pass.layer];
        let copied = copier.copy(pass);
        copier.light(copied, layer.lit.then(|| Surface::Plane(layer.nearness())), false)
    }));

    let layer = &layers[plane.pass.layer];
    let projection = view.layer(layer).projection;
    let visible = Rect::around(DVec2::ZERO, projection.half_extent() + 1.0 / projection.pixels_per_unit);
    let [[left, top], [right, bottom]] = [min, max].map(|corner| visible.clamp(corner).map(|edge| edge as f32));
    let quad = Quad { rect: [left, top, right, bottom], flags: Quad::SOLID, ..Quad::default() };
    let flat = FloorShading { fade: [0.0, 1.0], ..FloorShading::default() };
    let center = projection.center + (view.unwrapped - view.projection.center) * layer.nearness();
    let frame = &mut *copier.frame;
    add_band(
        frame,
        &Draw::solid(0, 0..1),
        FloorBand { quad, shading: reflection_shading(&water, view, center, flat), reflects },
    );
    let pass = Pass::new(plane.pass.layer, plane.pass.transform, frame.draws.len() - 1..frame.draws.len());
    frame.passes.push(Pass { effects: Effects { mask: Some(mask), grading, ..Effects::NONE }, ..pass });
    Some(())
}

/// The shading of a reflection in a `plane`, for a view whose middle is over the point `center` of the water.
pub(super) fn reflection_shading(water: &Water, view: &View, center: DVec2, plane: FloorShading) -> FloorShading {
    /// The pattern of a floor's ripples, which has eight crests, comes this often while the depth doubles.
    const PATTERNS_IN_DOUBLING: f64 = 1.5;
    let per_unit = DVec2::new(1.0, 2.0) / positive_or(water.wavelength, 1.0);
    let drifted =
        (center - DVec2::from(water.current) * view.time) * DVec2::new(1.0, view.projection.y_sign) * per_unit;
    let is_flat = plane.height == 0.0;
    let Rect { min, max } = view.viewport().area().grown(DVec2::splat(-0.5));
    FloorShading {
        tint: [fraction(water.reflect); 4],
        limits: [min[0], min[1], max[0], max[1]].map(|edge| edge as f32),
        origin: [drifted.x, if is_flat { drifted.y } else { 0.0 }].map(phase),
        scale: [per_unit.x, if is_flat { per_unit.y } else { PATTERNS_IN_DOUBLING }].map(length),
        ripple: length(water.ripple).abs(),
        clock: phase(water.rate * view.time),
        ..plane
    }
}

/// Appends a band, and a draw of it with the texture and the filter of `style`.
pub(super) fn add_band(frame: &mut Frame, style: &Draw, band: FloorBand) {
    frame.draws.push(Draw { batch: frame.batches.len(), ..style.clone() });
    frame.batches.push(Batch::Floor(frame.floors.len()));
    frame.floors.push(band);
}
