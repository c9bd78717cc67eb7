//! Turns a frame's views and passes into draw commands, and into the intermediate pictures that the effects need.
//!
//! The GPU and CPU renderers both follow a plan, so they agree on what is drawn where. For each view, `commands` lists
//! the commands and pictures from back to front, and then `patches` finds the parts that show from front to back.

mod commands;
mod patches;
mod pictures;
mod steps;

pub use self::steps::{Command, Picture, Plan};
use self::{commands::Planner, pictures::Pictures};
use crate::frame::{Blur, Color, Frame, FrameView, TextureId, Viewport};

impl Frame {
    /// Works out the commands and intermediate pictures that draw the frame, and which parts of them show. The cost
    /// grows with the number of draws and of large quads.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        let mut images = Vec::new();
        for (view, texture) in self.views.iter().filter_map(|view| Some((view, self.texture(view.target?)?))) {
            let size = texture.size();
            let mut commands = plan.commands_of(self, view, size, Color::TRANSPARENT, &images);
            if let Some(&(_, earlier)) = images.iter().rfind(|&&(id, _)| id == texture.id()) {
                // Several cameras can share one image, as they do the screen.
                commands.splice(0..0, plan.pictures[earlier].commands.clone());
            }
            images.push((texture.id(), plan.pictures.len()));
            let viewport = Viewport { origin: [0; 2], size };
            plan.pictures.push(Picture { size, viewport, background: [0; 4], commands, blur: Blur::new(0.0) });
        }
        for (index, view) in self.views_on_target().enumerate() {
            let covers = |other: &FrameView| other.viewport.overlaps(&view.viewport) && view.clip.is_none();
            let is_rearmost = !self.views_on_target().take(index).any(covers);
            let background = Some(self.background).filter(|color| is_rearmost && color.a == u8::MAX);
            let commands = plan.commands_of(self, view, self.size, background.unwrap_or_default(), &images);
            if plan.commands.is_empty() {
                plan.commands = commands;
            } else {
                plan.commands.extend(commands);
            }
        }
        plan
    }
}

impl Plan {
    /// Adds the pictures and the patches of a view, and returns the view's commands. `background` is the colour that is
    /// known to be behind the view, and `images` are the pictures that cameras have drawn into textures.
    fn commands_of(
        &mut self,
        frame: &Frame,
        view: &FrameView,
        size: [u32; 2],
        background: Color,
        images: &[(TextureId, usize)],
    ) -> Vec<Command> {
        let viewport = view.viewport.within(size);
        if viewport.size.contains(&0) {
            return Vec::new();
        }
        let mut planner = Planner::new(frame, Pictures::new(&mut self.pictures, size, viewport), images);
        let mut commands = planner.commands_of(view, background.premultiplied());
        let shared = planner.into_shared_pictures();
        self.find_patches(frame, viewport, &mut commands, &shared);
        // The clip comes after any blur, so that the line between the halves of a split screen does not darken.
        for command in commands.iter_mut().filter(|_| view.clip.is_some()) {
            command.clip = view.clip;
            self.patches[command.patches.clone()].iter_mut().for_each(|patch| patch.is_opaque = false);
        }
        commands
    }
}
