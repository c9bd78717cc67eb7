//! Cuts a floor into the bands that lie between planes, and lists the mirror image of those planes.
//!
//! A *row* here is a distance from the horizon, in the quad coordinates of the world's plane. Rows grow toward the
//! viewer, on a floor and on a ceiling alike.

use glam::{Affine2, Mat2, Vec2};

use super::{
    formula::{channels, fraction, length, phase},
    planes::Plane,
    water::{add_band, reflection_shading},
    writer::PassCopier,
};
use crate::{
    camera::{View, nearness_of},
    extract::{art::DerivedArt, light::Surface},
    frame::{Color, Draw, Effects, FloorBand, FloorShading, LayerId, Mask, Pass, Quad, Subview},
    math::{finite_or, positive_or},
    scene::Floor,
    stage::Stage,
};

/// Half the width of the smoothstep that stands in for a Gaussian edge, in sigmas.
const FADE_SIGMAS: f64 = 2.25;
/// An edge with a smaller sigma than this, in pixels, stays sharp.
const MIN_EDGE_BLUR: f64 = 0.3;

/// The layer that a band counts as, and its grading.
type Place = (LayerId, Option<usize>);

#[derive(Debug)]
pub(super) struct FloorWriter {
    /// How far the floor is below the camera.
    pub height: f64,
    /// The draw and the shading of the floor itself, and the solid colour that stands for the floor.
    ground: (Draw, FloorShading, Color),
    reflection: Option<FloorShading>,
    /// What the lights fall on, or `None` if the floor is not lit.
    surface: Option<Surface>,
    /// The index of the mirror image's subview, once a band has used it.
    subview: Option<usize>,
    transform: [[f32; 2]; 3],
    distance_by_depth: [f64; 2],
    /// The size of a pixel in quad coordinates.
    pixel: f64,
    half_view: [f64; 2],
    far: Edge,
    near: Edge,
    /// The edge up to which the floor has been written.
    written: Edge,
}

/// A row at which a band ends, and half the width over which that end is blurred.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Edge {
    row: f64,
    fade: f64,
}

impl FloorWriter {
    /// Returns `None` for a floor that cannot be seen.
    pub fn new(floor: &Floor, stage: &Stage, view: &View, art: &mut DerivedArt) -> Option<Self> {
        let layer = &stage.layers[floor.layer];
        let projection = view.projection;
        let height = view.wrap.shortest(view.center(), [0.0, floor.y])[1] * projection.y_sign;
        let [near, far] = [f64::min, f64::max].map(|pick| pick(floor.depth[0], floor.depth[1]));
        if !(height.abs() > 1e-9 && height.abs() < 1e15 && far > near.max(0.0)) {
            return None;
        }
        let distance_by_depth @ [factor, offset] = view.lens.distance_by_depth(view.zoom());
        let art = floor.image.and_then(|image| art.floor(image, &stage.textures));
        let color = floor.color.tinted(layer.tint);
        let fog = view.lens.fog.filter(|_| layer.fog);
        let focus = view.lens.focus.filter(|_| layer.blur);
        let tile = floor.tile.map(|side| positive_or(side, 1.0));
        let moved = [0, 1].map(|axis| floor.offset[axis] + floor.flow[axis] * view.time);
        let plane = FloorShading {
            depth: [1.0 / factor, -offset / factor].map(|number| number as f32),
            fade: [0.0, 1.0],
            height: height as f32,
            ..FloorShading::default()
        };
        let shading = FloorShading {
            tint: channels(color).into(),
            fog: fog.map_or([0.0; 4], |fog| <[u8; 4]>::from(fog.color).map(|level| f32::from(level) / 255.0)),
            origin: [(view.unwrapped.x - moved[0]) / tile[0], (offset / factor + moved[1]) / tile[1]].map(phase),
            scale: [1.0 / tile[0], -1.0 / (factor * tile[1])].map(length),
            texels: art.map_or([0.0; 2], |art| art.size.map(|side| side as f32)),
            fog_density: fog.map_or(0.0, |fog| length(fog.density).max(0.0)),
            focus: focus.map_or(0.0, |focus| length(nearness_of(focus.depth))),
            blur: focus.map_or(0.0, |focus| length(focus.blur * view.scale_factor).max(0.0)),
            ..plane
        };
        let filter = floor.filter.unwrap_or(stage.filter);
        let draw = Draw { texture: art.map(|art| art.texture), filter, is_lit: true, ..Draw::solid(0, 0..1) };
        let water = floor.water.filter(|water| fraction(water.reflect) > 0.0);
        let mut writer = Self {
            height,
            ground: (draw, shading, art.map_or(color, |art| art.mean.tinted(color))),
            reflection: water.map(|water| reflection_shading(&water, view, view.unwrapped, plane)),
            surface: layer.lit.then_some(Surface::Floor(height, distance_by_depth)),
            subview: None,
            transform: projection.relative_to_screen().as_affine2().to_cols_array_2d(),
            distance_by_depth,
            pixel: 1.0 / projection.pixels_per_unit,
            half_view: (projection.half_extent() + 1.0 / projection.pixels_per_unit).into(),
            far: Edge::default(),
            near: Edge::default(),
            written: Edge::default(),
        };
        [writer.far, writer.near] = [far, near.max(0.0)].map(|depth| writer.edge_at(1.0 / depth));
        // The two edges of a narrow floor share it between them.
        let room = finite_or((writer.near.row - writer.far.row) / 2.0, 0.0);
        writer.far.fade = writer.far.fade.min(room);
        writer.near.fade = writer.near.fade.min(room);
        writer.written = writer.far;
        Some(writer)
    }

    /// The blurred edge at the row where the floor has this nearness. A row that is out of view is brought nearer.
    fn edge_at(&self, nearness: f64) -> Edge {
        let [factor, offset] = self.distance_by_depth;
        let distance = factor / nearness + offset;
        let row = if distance > 0.0 { self.height.abs() / distance } else { f64::INFINITY };
        let FloorShading { focus, blur, .. } = self.ground.1;
        let sigma = finite_or(f64::from(blur) * (f64::from(focus) - nearness).abs(), 0.0).min(256.0);
        let fade = if sigma < MIN_EDGE_BLUR { 0.0 } else { FADE_SIGMAS * sigma * self.pixel };
        Edge { row: row.min(self.half_view[1] + 2.0 * fade), fade }
    }

    /// Writes the rows that must be drawn before the first of these planes, or all the rest if there is no plane.
    pub fn write_behind(&mut self, planes: &[Plane], place: Place, copier: &mut PassCopier<'_>) {
        let written = self.written;
        if written == self.near || planes.first().is_some_and(|next| self.edge_at(next.order).row <= written.row) {
            return;
        }
        let clears = |plane: &&Plane| {
            let shore = self.height * plane.order;
            plane.rows.is_some_and(|[top, bottom]| if self.height > 0.0 { bottom <= shore } else { top >= shore })
        };
        let cut = planes.iter().find(|plane| !clears(plane)).map(|plane| self.edge_at(plane.order));
        // The next band can fade in over this one only if drawing a row twice changes nothing.
        let can_overlap = self.reflection.is_none() && self.ground.2.a == u8::MAX;
        let cut = cut.map(|cut| Edge { fade: if can_overlap { cut.fade } else { 0.0 }, ..cut });
        let last_clear_row = self.near.row - self.near.fade;
        self.written = cut.filter(|cut| cut.row < last_clear_row).unwrap_or(self.near);

        let start = written.row + written.fade;
        let end = (self.written.row + self.written.fade).min(last_clear_row).max(start);
        self.write_band([written.row - written.fade, start], 1.0, place, copier);
        self.write_band([start, end], 0.0, place, copier);
        if self.written == self.near {
            self.write_band([end, self.near.row + self.near.fade], -1.0, place, copier);
        } else if !can_overlap {
            self.written.row = end;
        }
    }

    /// Writes the rows between two others. They fade in if `slope` is 1, and out if it is -1.
    fn write_band(&mut self, [from, to]: [f64; 2], slope: f64, (layer, grading): Place, copier: &mut PassCopier<'_>) {
        if from >= to.min(self.half_view[1]) {
            return;
        }
        let sign = self.height.signum();
        let [a, b] = [from, to].map(|row| (row * sign) as f32);
        let half_width = self.half_view[0] as f32;
        let quad = Quad { rect: [-half_width, a.min(b), half_width, a.max(b)], flags: Quad::SOLID, ..Quad::default() };
        let per_row = slope / (to - from);
        let fade = [per_row * sign, if slope > 0.0 { -from * per_row } else { 1.0 - from * per_row }];
        let faded = |shading: FloorShading| FloorShading { fade: fade.map(|number| number as f32), ..shading };

        let frame = &mut *copier.frame;
        let first_draw = frame.draws.len();
        let (draw, shading, color) = &self.ground;
        let color = Color { a: if slope == 0.0 { color.a } else { color.a / 2 }, ..*color }.premultiplied();
        add_band(frame, draw, FloorBand { quad: Quad { color, ..quad }, shading: faded(*shading), reflects: None });
        if let Some(shading) = self.reflection {
            let reflects = Some(*self.subview.get_or_insert_with(|| {
                frame.subviews.push(Subview { passes: 0..0, background: Color::TRANSPARENT });
                frame.subviews.len() - 1
            }));
            add_band(frame, &Draw::solid(0, 0..1), FloorBand { quad, shading: faded(shading), reflects });
        }
        let pass = Pass::new(layer, self.transform, first_draw..frame.draws.len());
        let pass = copier.light(Pass { effects: Effects { grading, ..Effects::NONE }, ..pass }, self.surface, false);
        copier.frame.passes.push(pass);
    }

    /// Fills the subview of the floor's reflection: each plane, mirrored about the row at which the floor has that
    /// plane's depth. What lies beyond that shore is under water, and is clipped.
    pub fn write_mirror_image(&self, planes: &[Plane], background: Color, copier: &mut PassCopier<'_>) {
        let Some(subview) = self.subview else { return };
        let mirrored = planes.iter().filter_map(|plane| Some((plane, self.mirror_of(plane)?)));
        // The passes of a subview must be neighbours, so the masks are mirrored first.
        let first_mask = copier.frame.subviews.len();
        for (mask, (mirror, _)) in
            mirrored.clone().filter_map(|(plane, mirror)| Some((plane.pass.effects.mask?, mirror)))
        {
            let passes = copier.frame.subviews[mask.picture].passes.clone();
            copier.add_subview(passes, |copier, index| transformed(&copier.frame.subview_passes[index], &mirror));
        }
        let mut masks = first_mask..;
        let written = copier.add_subview(mirrored, |copier, (plane, (mirror, clip))| {
            let mut pass = Pass { clip: Some(clip), ..transformed(&plane.pass, &mirror) };
            pass.effects.mask = pass.effects.mask.and_then(|mask| Some(Mask { picture: masks.next()?, ..mask }));
            copier.light(pass, plane.surface, plane.rows.is_some())
        });
        let Subview { passes, .. } = copier.frame.subviews.remove(written);
        copier.frame.subviews[subview] = Subview { passes, background };
    }

    /// The map of pixels that mirrors a plane, and the half-plane in which the mirror image shows. Returns `None` if no
    /// mirror image can be seen.
    fn mirror_of(&self, plane: &Plane) -> Option<(Affine2, [f32; 3])> {
        let nearness = plane.nearness.filter(|&nearness| self.edge_at(nearness).row < self.half_view[1])?;
        let transform = Affine2::from_cols_array_2d(&plane.pass.transform);
        let shore = transform.transform_point2(Vec2::new(0.0, (self.height * nearness) as f32));
        let inward = transform.y_axis.normalize() * self.height.signum() as f32;
        let flip = Mat2::IDENTITY - Mat2::from_cols(inward * inward.x, inward * inward.y) * 2.0;
        Some((Affine2::from_mat2_translation(flip, shore - flip * shore), inward.extend(-inward.dot(shore)).into()))
    }
}

fn transformed(pass: &Pass, pixels: &Affine2) -> Pass {
    Pass { transform: (*pixels * Affine2::from_cols_array_2d(&pass.transform)).to_cols_array_2d(), ..pass.clone() }
}
