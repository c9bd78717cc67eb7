//! Turns a frame's views and passes into draw commands, and into the intermediate pictures that the effects need.
//!
//! The GPU and CPU renderers both follow a plan, so they agree on what is drawn where. For each view, `commands` lists
//! the commands and pictures from back to front, and then `patches` finds the parts that show from front to back.

mod commands;
mod patches;
mod steps;

use self::commands::Planner;
pub use self::steps::{Command, Picture, Plan};
use crate::frame::Frame;

impl Frame {
    /// Works out the commands and intermediate pictures that draw the frame, and which parts of them show. The cost
    /// grows with the number of draws and of large quads.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan { commands: Vec::with_capacity(self.draws.len()), ..Plan::default() };
        for view in &self.views {
            let viewport = view.viewport.within(self.size);
            if viewport.size.contains(&0) {
                continue;
            }
            let first = plan.commands.len();
            let subviews = Planner::new(self, viewport, &mut plan.pictures).add_view(view, &mut plan.commands);
            plan.find_patches(self, viewport, first, &subviews);
            // The clip comes after any blur, so that the line between the halves of a split screen does not darken.
            for command in plan.commands[first..].iter_mut().filter(|_| view.clip.is_some()) {
                command.clip = view.clip;
                plan.patches[command.patches.clone()].iter_mut().for_each(|patch| patch.is_opaque = false);
            }
        }
        plan
    }
}
