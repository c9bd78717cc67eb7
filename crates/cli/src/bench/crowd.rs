//! The crowd workloads: many moving sprites, written against the public API as a game would be.

use anyhow::Result;
use multiplane_core::{
    Animation, Camera, Frame, LayerId, ReadTransform, Sprite, Stage, extract, hecs::World, present, systems,
};

use super::workloads::*;

impl ReadTransform for Body {
    type Scalar = f32;

    #[inline]
    fn position(&self) -> [f32; 2] {
        self.position
    }

    #[inline]
    fn rotation(&self) -> f32 {
        self.angle
    }
}

/// Spawns a crowd, and returns the function that advances the crowd by one frame and extracts that frame.
pub fn spawn(crowd: Crowd, count: usize) -> Result<impl FnMut(usize, &mut Frame) -> Result<()>> {
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let cells: Vec<_> = stage.textures.add([SHEET_SIDE; 2], &sheet())?.cells([8, 8]).collect();
    let clips: Vec<_> = cells.chunks(8).map(|row| Animation::new(row.iter().copied(), 12.0)).collect();
    stage.layers[LayerId::ACTOR].y_sort = crowd.y_sorted;
    world.spawn((Camera::at([WIDTH, HEIGHT].map(|side| f64::from(side) / 2.0)),));
    for (body, Member { cell, size, color, phase }) in crowd.members(count) {
        let sprite = Sprite::new(cells[cell as usize]).with_size([size.into(); 2]).with_color(color.into());
        if crowd.animated {
            world.spawn((body, sprite, clips[cell as usize / 8].clone().with_start(-f64::from(phase))));
        } else {
            world.spawn((body, sprite));
        }
    }
    Ok(move |_, frame: &mut Frame| {
        world.query_mut::<&mut Body>().into_iter().for_each(Body::step);
        if crowd.interpolated {
            systems::record_poses::<Body>(&world, &mut stage);
        }
        present::<Body>(&mut world, &mut stage, 1.0 / 60.0, 0.5);
        extract::<Body>(&world, &stage, frame);
        Ok(())
    })
}
