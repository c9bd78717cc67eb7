//! Turns the commands of a frame's plan into GPU draws.

use std::{ops::Range, sync::Arc};

use multiplane_core::{
    Filter, Frame, Material, MaterialId,
    frame::{Batch, Command, Picture},
};

use super::{
    super::{
        pictures::PictureRenderer,
        pipelines::{Program, Variant},
        prepared::{DrawState, Parameters, PreparedDraw, Source},
        textures::{Binding, check_size},
        uniforms::{self, DrawUniform, FORMULA_SIZE, push_uniform, toning_uniform},
        wgpu,
    },
    Preparation, Renderer,
};
use crate::RenderError;

/// The time that materials read wraps to 0 after this many seconds, which keeps it precise in f32.
const CLOCK_PERIOD: f64 = 3600.0;

impl Renderer {
    pub(super) fn prepare_picture(&mut self, work: &mut Preparation<'_>, picture: &Picture) -> Result<(), RenderError> {
        let device = work.device;
        check_size(device, picture.size)?;
        let draws = self.prepare_commands(work, &picture.commands, Some(picture.size))?;
        let pictures = self.pictures.get_or_insert_with(|| PictureRenderer::new(device, &self.textures));
        work.jobs.push(pictures.job(device, &self.textures, picture, draws, &mut self.uniforms));
        Ok(())
    }

    /// Turns commands into GPU draws, for an intermediate picture of this size or else for the host's target.
    pub(super) fn prepare_commands(
        &mut self,
        work: &mut Preparation<'_>,
        commands: &[Command],
        picture_size: Option<[u32; 2]>,
    ) -> Result<Vec<PreparedDraw>, RenderError> {
        work.picture_size = picture_size;
        let frame = work.frame;
        let mut prepared = Vec::with_capacity(commands.len());
        let mut last_settings = None;
        for command in commands {
            let Command { ref draw, picture, mask, transform, origin, viewport, fog, clip, .. } = *command;
            let material = material_of(frame, command).map(|_| draw.material);
            let patches = work.plan.patches_of(command);
            let has_opaque = patches.iter().any(|patch| patch.is_opaque);
            let has_formula = frame.floor_of(draw).is_some() || frame.particles_of(draw).is_some();
            let sampling = (draw.texture, picture, mask, draw.filter, has_formula.then_some(draw.batch));
            let shading = (draw.blend, has_opaque, material, fog, clip);
            let effects = (command.ambient, command.light_map.map(|map| map.corner), command.behind);
            let settings = (transform, origin, viewport, sampling, shading, effects);
            if last_settings.replace(settings) != Some(settings) {
                let state = self.state_of(work, command, has_opaque)?;
                work.states.push(state);
            }

            let (source, instances) = self.locate_instances(work, command)?;
            let has_offset = draw.offset != [0.0; 2];
            let first_vertex = if has_offset { 4 * self.offsets.len() as u32 } else { 0 };
            self.offsets.extend(has_offset.then_some([draw.offset; 4]));
            let state = work.states.len() - 1;
            work.patches.extend_from_slice(patches);
            let patches = work.patches.len() - patches.len()..work.patches.len();
            let draw_index = command.draw_index;
            prepared.push(PreparedDraw { draw_index, state, source, first_vertex, instances, patches });
        }
        Ok(prepared)
    }

    /// Finds a command's quads or sprays on the GPU.
    fn locate_instances(
        &mut self,
        work: &Preparation<'_>,
        Command { draw, picture, .. }: &Command,
    ) -> Result<(Source, Range<u32>), RenderError> {
        let frame = work.frame;
        let extra_quad = |index: usize| {
            let quad = work.first_floor_quad + index as u32;
            (Source::Transient, quad..quad + 1)
        };
        if let Some(index) = *picture {
            return Ok(extra_quad(frame.floors.len() + index));
        }
        Ok(match &frame.batches[draw.batch] {
            Batch::Floor(index) => extra_quad(*index),
            Batch::Particles(index) => {
                let sprays = &frame.particles[*index].sprays;
                (Source::Sprays, sprays.start as u32..sprays.end as u32)
            }
            Batch::Retained { quads, revision, .. } => {
                let buffer = self.retained.get(work.device, work.queue, *revision, quads);
                (Source::Retained(buffer.ok_or(RenderError::TooManyQuads(quads.len()))?), draw.quads.clone())
            }
            _ => {
                let start = work.batch_starts[draw.batch];
                (Source::Transient, start + draw.quads.start..start + draw.quads.end)
            }
        })
    }

    /// Chooses a command's shader, and appends the uniform that the shader needs.
    fn program_of(
        &mut self,
        work: &mut Preparation<'_>,
        command: &Command,
    ) -> Result<(Program, Parameters), RenderError> {
        let Preparation { device, frame, .. } = *work;
        let mut with_formula = |program: Program, bytes: &[u8]| {
            let offset = push_uniform(device, &mut self.uniforms, bytes);
            self.uniforms.resize(offset as usize + FORMULA_SIZE, 0);
            Ok((program, Parameters::Formula(offset)))
        };
        if let Some(toning) = &command.toning {
            return with_formula(Program::Grade, bytemuck::bytes_of(&toning_uniform(toning, command.viewport)));
        }
        let draw = Some(&command.draw).filter(|_| command.picture.is_none());
        if let Some(particles) = draw.and_then(|draw| frame.particles_of(draw)) {
            return with_formula(Program::Particles, bytemuck::bytes_of(&particles.formula));
        }
        if let Some(band) = draw.and_then(|draw| frame.floor_of(draw)) {
            let program = if band.reflects.is_some() { Program::Reflection } else { Program::Floor };
            return with_formula(program, bytemuck::bytes_of(&band.shading));
        }
        if let Some(material) = material_of(frame, command)
            && let Some(shader) = self.materials.get(device, material).map_err(RenderError::Material)?
        {
            let offset = self.material_uniform(work, command.draw.material, material);
            return Ok((Program::Material(shader), Parameters::Material(offset)));
        }
        Ok((Program::Quads, Parameters::None))
    }

    fn state_of(
        &mut self,
        work: &mut Preparation<'_>,
        command: &Command,
        has_opaque: bool,
    ) -> Result<DrawState, RenderError> {
        let Preparation { device, queue, frame, .. } = *work;
        let draw = &command.draw;
        let (program, parameters) = self.program_of(work, command)?;
        let texture = match (command.picture.or(command.source), draw.texture) {
            (Some(index), _) => Some(work.jobs[index].result()),
            (None, Some(id)) => Some(self.textures.get(device, queue, frame, id)?),
            (None, None) => None,
        };
        // An unbound texture is replaced by one transparent texel, and only a sampler is sure to read that texel at
        // every coordinate.
        let filter = texture.map(|texture| if texture.is_blank { Filter::Linear } else { draw.filter });
        let texture = texture.cloned().unwrap_or_else(|| self.textures.blank.clone());
        let uniform = DrawUniform::new(command, &texture, &work.light_atlas, work.picture_size.unwrap_or(frame.size));
        let uniform_offset = self.draw_uniform(work, uniform);
        hold(&mut work.leases, &texture);
        let variant = Variant {
            filter,
            blend: Some(draw.blend),
            linear_source: texture.linear_light,
            has_fog: command.fog.a > 0,
            has_clip: command.clip.is_some(),
            mask_sign: command.mask.map_or(0, |mask| if mask.is_inverted { -1 } else { 1 }),
            has_light_map: command.light_map.is_some(),
            is_offscreen: work.picture_size.is_some(),
            program,
        };
        Ok(DrawState {
            opaque_pipeline: has_opaque.then(|| self.pipelines.get(device, Variant { blend: None, ..variant.clone() })),
            pipeline: self.pipelines.get(device, variant),
            texture: texture.group,
            uniform_offset,
            effects: self.effects_of(work, command)?,
            parameters,
            scissor: command.viewport,
        })
    }

    /// Binds the textures that a command's effects read.
    fn effects_of(&mut self, work: &mut Preparation<'_>, command: &Command) -> Result<wgpu::BindGroup, RenderError> {
        let table = command.toning.and_then(|toning| toning.table);
        if command.mask.is_none() && command.light_map.is_none() && command.behind.is_none() && table.is_none() {
            return Ok(self.effects.blank.clone());
        }
        let table = table.map(|table| self.textures.get(work.device, work.queue, work.frame, table.texture).cloned());
        let table = table.transpose()?;
        let picture = |index: Option<usize>| index.map_or(&self.textures.blank, |index| work.jobs[index].result());
        let mask = picture(command.mask.map(|mask| mask.picture));
        let textures = [mask, &work.light_atlas, table.as_ref().unwrap_or(picture(command.behind))];
        let views = textures.map(|texture| texture.view.clone());
        work.effects.take_if(|(last, _)| *last != views);
        textures.iter().for_each(|texture| hold(&mut work.leases, texture));
        Ok(work.effects.get_or_insert_with(|| (views, self.effects.bind(work.device, textures))).1.clone())
    }

    fn draw_uniform(&mut self, work: &mut Preparation<'_>, uniform: DrawUniform) -> u32 {
        work.uniform.take_if(|(last, _)| *last != uniform);
        let push = || (uniform, push_uniform(work.device, &mut self.uniforms, bytemuck::bytes_of(&uniform)));
        work.uniform.get_or_insert_with(push).1
    }

    fn material_uniform(&mut self, work: &mut Preparation<'_>, id: MaterialId, material: &Material) -> u32 {
        if let Some(&(_, offset)) = work.materials.iter().find(|(other, _)| *other == id) {
            return offset;
        }
        let parameters: uniforms::Parameters =
            std::array::from_fn(|at| material.parameters.get(at).copied().unwrap_or_default());
        let offset = push_uniform(work.device, &mut self.uniforms, bytemuck::cast_slice(&parameters));
        self.uniforms.extend(bytemuck::bytes_of(&[work.frame.time.rem_euclid(CLOCK_PERIOD) as f32; 4]));
        work.materials.push((id, offset));
        offset
    }
}

/// Keeps a texture from being reused while the frame is being drawn.
fn hold(leases: &mut Vec<Arc<()>>, texture: &Binding) {
    if !leases.iter().any(|held| Arc::ptr_eq(held, &texture.lease)) {
        leases.push(texture.lease.clone());
    }
}

fn material_of<'f>(frame: &'f Frame, command: &Command) -> Option<&'f Material> {
    Some(command.draw.material).filter(|&id| id != MaterialId::NONE).and_then(|id| frame.materials.get(&id))
}
