//! What version 2 has after all that version 1 does.

use super::{Damage, SavedCamera, Stored};
use crate::camera::{Rail, RailPoint};

impl SavedCamera {
    pub(super) fn write_version_2(&self, output: &mut Vec<u8>) {
        let (state, behaviors) = (&self.camera.state, &self.behaviors);
        self.camera.lens.write(output);
        ((state.nudges, state.last_nudged_target), (state.picked_shot, state.picked_ago)).write(output);
        (behaviors.vehicle, behaviors.zoning).write(output);
        if let Some(Rail { speed, knots, .. }) = &behaviors.rail {
            (*speed, knots.clone()).write(output);
        }
        if let Some(director) = &self.director {
            director.stack.iter().for_each(|entry| (entry.curve, entry.interrupts).write(output));
            director.overruled.write(output);
        }
    }

    pub(super) fn read_version_2(&mut self, input: &mut &[u8]) -> Result<(), Damage> {
        let (state, behaviors) = (&mut self.camera.state, &mut self.behaviors);
        self.camera.lens = Stored::read(input)?;
        ((state.nudges, state.last_nudged_target), (state.picked_shot, state.picked_ago)) = Stored::read(input)?;
        (behaviors.vehicle, behaviors.zoning) = Stored::read(input)?;
        if let Some(rail) = &mut behaviors.rail {
            (rail.speed, rail.knots) = Stored::read(input)?;
            if rail.knots.as_deref().is_some_and(|knots: &[(RailPoint, f64)]| knots.len() < 2) {
                return Err("its rail is not a curve");
            }
        }
        if let Some(director) = &mut self.director {
            for entry in &mut director.stack {
                (entry.curve, entry.interrupts) = Stored::read(input)?;
            }
            director.overruled = Stored::read(input)?;
        }
        Ok(())
    }
}
