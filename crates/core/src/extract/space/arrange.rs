//! Writes a view's planes back into the frame in their order, with the floors and the reflections between them.

use super::{
    floor::FloorWriter,
    planes::{Plane, Planes},
    water::WaterWriter,
};
use crate::{
    camera::View,
    extract::scratch::Scratch,
    frame::{Color, Draw, Frame, Pass},
    stage::Stage,
};

/// The working memory for arranging a view.
#[derive(Debug, Default)]
pub(in crate::extract) struct Arrangement {
    planes: Planes,
    floors: Vec<FloorWriter>,
    /// The passes of the sprites' reflections in water that is seen from above.
    reflections: Vec<Pass>,
    /// The view's draws, in the order in which they were made.
    unsorted: Vec<Draw>,
}

impl Arrangement {
    /// Rewrites the frame's passes from `first_pass` on, which are those of the layers, to include all that lies
    /// between the layers. `background` is the colour behind the view.
    pub fn arrange(
        &mut self,
        frame: &mut Frame,
        first_pass: usize,
        scratch: &mut Scratch,
        (stage, view): (&Stage, &View),
        background: Color,
    ) {
        let first_draw = frame.passes.get(first_pass).map_or(frame.draws.len(), |pass| pass.draws.start);
        self.planes.collect(frame, first_pass, &mut scratch.contents, (view, &stage.layers), &mut scratch.spare);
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

        let copy = |frame: &mut Frame, pass: &Pass| {
            let start = frame.draws.len();
            frame.draws.extend_from_slice(&self.unsorted[pass.draws.start - first_draw..pass.draws.end - first_draw]);
            Pass { draws: start..frame.draws.len(), ..pass.clone() }
        };
        let water = WaterWriter { view, layers: &stage.layers, reflections: &self.reflections, copy: &copy };
        let mut layer = self.planes.layer_behind(-1.0);
        for index in 0..self.planes.list.len() {
            self.floors.iter_mut().for_each(|floor| floor.write_behind(&self.planes.list[index..], layer, frame));
            let Plane { ref pass, order, rank, .. } = self.planes.list[index];
            layer = match rank {
                usize::MAX => self.planes.layer_behind(order),
                _ => pass.layer,
            };
            let written = Pass { layer, ..copy(frame, pass) };
            frame.passes.extend((!written.draws.is_empty()).then(|| written.clone()));
            water.write(&self.planes, &self.planes.list[index], frame);
            self.planes.list[index].pass = written;
        }
        for floor in &mut self.floors {
            floor.write_behind(&[], layer, frame);
            floor.write_mirror_image(&self.planes.list, background, frame);
        }
        scratch.art.list_in(frame);
    }
}
