//! Writes a view's planes back into the frame in their order, with the floors and the reflections between them, and
//! gives each its light, its mask and its grading.

use super::{
    floor::FloorWriter,
    planes::{Plane, Planes},
    water,
    writer::PassCopier,
};
use crate::{
    camera::View,
    extract::{light::LightMapper, scratch::Scratch, setting::ViewSetting},
    frame::{Color, Draw, Effects, Frame, LayerId, Mask, MaterialId, Pass},
    scene::{Layer, LayerMask, Layers},
    stage::Stage,
};

/// The working memory for arranging a view.
#[derive(Debug, Default)]
pub(in crate::extract) struct Arrangement {
    planes: Planes,
    floors: Vec<FloorWriter>,
    /// The passes of the sprites' reflections in water that is seen from above.
    reflections: Vec<Pass>,
    /// The passes of the layers that are masks.
    masks: Vec<Pass>,
    /// The view's draws, in the order in which they were made.
    unsorted: Vec<Draw>,
    mapper: LightMapper,
}

impl Arrangement {
    /// Rewrites the frame's passes from `first_pass` on, which are those of the layers, unless the view has nothing but
    /// plain layers.
    pub fn arrange_if_needed(
        frame: &mut Frame,
        first_pass: usize,
        scratch: &mut Scratch,
        (stage, view): (&Stage, &View),
        setting: &ViewSetting,
    ) {
        let is_picking = scratch.bins[0].canvas.picking;
        let grading = setting.grading(stage, &mut scratch.art).filter(|_| !is_picking).map(|grading| {
            frame.gradings.push(grading);
            frame.gradings.len() - 1
        });
        let has_effect = |(_, layer): (LayerId, &Layer)| layer.mask.is_some() || layer.effect != MaterialId::NONE;
        let has_space = !scratch.contents.is_empty() || scratch.water_rank.is_some();
        if has_space || grading.is_some() || setting.ambient != Color::WHITE || stage.layers.iter().any(has_effect) {
            stage.scratch.with(|own: &mut Self| {
                let first_draw = own.collect(frame, first_pass, scratch, (stage, view));
                if grading.is_some() {
                    grade_the_background(frame, first_pass, setting, &own.planes, grading);
                }
                own.mapper.begin_view(&mut scratch.contents.lights);
                let Self { planes, floors, reflections, masks, unsorted, mapper } = own;
                let (lights, ambient, viewport) = (&scratch.contents.lights, setting.ambient, view.viewport());
                let mut copier =
                    PassCopier { frame, unsorted: (unsorted, first_draw), lights, mapper, ambient, viewport };
                let layer =
                    write_planes(&mut copier, planes, floors, (reflections, masks), (&stage.layers, view), grading);
                for floor in floors {
                    floor.write_behind(&[], (layer, grading), &mut copier);
                    floor.write_mirror_image(&planes.list, setting.background, &mut copier);
                }
                copier.mapper.end_view(copier.frame, lights, ambient);
            });
            scratch.art.list_in(frame);
        }
    }

    /// Takes the view's passes and draws out of the frame. Returns the index that the first draw had.
    fn collect(
        &mut self,
        frame: &mut Frame,
        first_pass: usize,
        scratch: &mut Scratch,
        (stage, view): (&Stage, &View),
    ) -> usize {
        let first_draw = frame.passes.get(first_pass).map_or(frame.draws.len(), |pass| pass.draws.start);
        self.planes.collect(frame, first_pass, &mut scratch.contents, (view, &stage.layers), &mut scratch.spare);
        self.masks.clear();
        if stage.layers.iter().any(|(_, layer)| layer.mask.is_some()) {
            let masks = self.planes.list.extract_if(.., |plane| stage.layers.is_mask(plane.pass.layer));
            self.masks.extend(masks.map(|plane| plane.pass));
        }
        scratch.flush_reflections(&stage.layers, frame);
        self.reflections.clear();
        self.reflections.extend(frame.passes.drain(first_pass..));
        self.unsorted.clear();
        self.unsorted.extend(frame.draws.drain(first_draw..));
        self.floors.clear();
        let floors = scratch.contents.floors.iter();
        self.floors.extend(floors.filter_map(|floor| FloorWriter::new(floor, stage, view, &mut scratch.art)));
        // Where two floors overlap on the screen, the one that is nearer to the camera's height is in front.
        self.floors.sort_by(|a, b| b.height.abs().total_cmp(&a.height.abs()));
        first_draw
    }
}

/// Grades the camera's own background, or else adds an empty pass that stands for the stage's.
fn grade_the_background(
    frame: &mut Frame,
    first_pass: usize,
    setting: &ViewSetting,
    planes: &Planes,
    grading: Option<usize>,
) {
    let effects = Effects { grading, ..Effects::NONE };
    if setting.backdrop.is_some() {
        frame.passes[first_pass - 1].effects = effects;
    } else {
        let empty = Pass::new(
            planes.layer_behind(-1.0),
            [[1.0, 0.0], [0.0, 1.0], [0.0; 2]],
            frame.draws.len()..frame.draws.len(),
        );
        frame.passes.push(Pass { effects, ..empty });
    }
}

/// Writes each plane, after the rows of the floors that are behind it. Returns the layer of the last pass.
fn write_planes(
    copier: &mut PassCopier<'_>,
    planes: &mut Planes,
    floors: &mut [FloorWriter],
    (reflections, masks): (&[Pass], &[Pass]),
    (layers, view): (&Layers, &View),
    grading: Option<usize>,
) -> LayerId {
    let mut layer = planes.layer_behind(-1.0);
    // The subview of each layer that has been used as a mask.
    let mut subviews: Vec<(LayerId, usize)> = Vec::new();
    for index in 0..planes.list.len() {
        floors.iter_mut().for_each(|floor| floor.write_behind(&planes.list[index..], (layer, grading), copier));
        let plane @ &Plane { ref pass, order, rank, surface, is_graded, rows, .. } = &planes.list[index];
        let mask = layers[pass.layer].mask.map(|mask| {
            let known = subviews.iter().find(|(id, _)| *id == mask.layer()).map(|&(_, subview)| subview);
            let own = masks.iter().filter(|pass| pass.layer == mask.layer());
            let picture = known.unwrap_or_else(|| copier.add_subview(own, PassCopier::copy));
            subviews.extend(known.is_none().then_some((mask.layer(), picture)));
            Mask { picture, is_inverted: matches!(mask, LayerMask::Outside(_)) }
        });
        layer = if rank == usize::MAX { planes.layer_behind(order) } else { pass.layer };
        let effects = Effects { mask, grading: grading.filter(|_| is_graded), ..pass.effects };
        let copied = Pass { layer, effects, ..copier.copy(pass) };
        let written = copier.light(copied, surface, rows.is_some());
        copier.frame.passes.extend((!written.draws.is_empty()).then(|| written.clone()));
        water::write_reflection(copier, (planes, plane), reflections, (layers, view), effects.grading);
        planes.list[index].pass = written;
    }
    layer
}
