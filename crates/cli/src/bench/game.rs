//! The `swarm`, `world`, `comments` and `churn` workloads, written as a game would be: with hecs entities, a custom
//! position type and the public API.

use anyhow::Result;
use multiplane_core::{
    Camera, Color, Frame, Layer, LayerId, ReadTransform, Sprite, Stage, Still, Textures, extract, hecs, present,
    systems,
};
use multiplane_text::{Label, TextStyle, Typesetter};

use super::workloads::*;
use crate::cli::Workload;

struct Position([f32; 2]);
struct Velocity([f32; 2]);
struct Age(u32);

impl ReadTransform for Position {
    type Scalar = f32;

    #[inline]
    fn position(&self) -> [f32; 2] {
        self.0
    }
}

pub struct Game {
    workload: Workload,
    world: hecs::World,
    stage: Stage,
    camera: hecs::Entity,
    random: Rng,
    /// All sprite entities in the `churn` workload. Empty in the other workloads.
    swarm: Vec<hecs::Entity>,
    typesetter: Option<Typesetter>,
}

impl Game {
    pub fn new(workload: Workload, count: usize, typesetter: Option<Typesetter>) -> Result<Self> {
        let mut ecs = hecs::World::new();
        let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
        let mut random = Rng::seeded();
        let middle = [WIDTH, HEIGHT].map(|side| f64::from(side) / 2.0);
        stage.textures = Textures::with_page_size(if workload == Workload::Comments { 4096 } else { 64 });
        let disc = Sprite::new(stage.textures.add([16, 16], &texture())?);
        let mut sprites = Vec::new();
        for index in 0..LAYERS {
            let mut layer = Layer::new(index.to_string());
            layer.parallax.factor[0] = parallax(index).into();
            layer.parallax.origin = middle;
            layer.y_sort = workload == Workload::Churn;
            let size = if workload == Workload::World { WORLD_SIZE } else { SWARM_SIZE };
            let layer = stage.layers.add(layer)?;
            sprites.push(disc.with_layer(layer).with_color(tint(index).into()).with_size([size.into(); 2]));
        }

        let mut all = Vec::new();
        match workload {
            Workload::Swarm | Workload::Churn => {
                let movers =
                    swarm(count).map(|(layer, at, velocity)| (Position(at), Velocity(velocity), sprites[layer]));
                let batch = ecs.spawn_batch(movers);
                if workload == Workload::Churn {
                    all.extend(batch);
                }
            }
            Workload::World => {
                let mut props = world(count).map(|(layer, at)| (Position(at), sprites[layer], Still));
                while ecs.spawn_batch(props.by_ref().take(50_000)).count() > 0 {
                    systems::index_still::<Position>(&mut ecs, &mut stage);
                }
            }
            _ => {
                let sprite = Sprite::solid(Color::WHITE, [0.0; 2]).with_anchor([0.0; 2]).with_layer(LayerId::TIP);
                for index in 0..count {
                    let (top, text) = comment(&mut random);
                    let label = Label::new(text).with_style(TextStyle::new(FONT_SIZE.into()));
                    ecs.spawn((Position([0.0, top]), Age(initial_age(index, count)), label, sprite));
                }
            }
        }
        let camera = ecs.spawn((Camera::at(middle),));
        Ok(Self { workload, world: ecs, stage, camera, random, swarm: all, typesetter })
    }

    fn age_comments(&mut self) {
        for (Position(at), Age(age), label) in self.world.query_mut::<(&mut Position, &mut Age, &mut Label)>() {
            *age = (*age + 1) % LIFE;
            if *age == 0 {
                let (top, text) = comment(&mut self.random);
                label.set_text(&text);
                at[1] = top;
            }
            at[0] = comment_left(*age);
        }
    }

    /// Despawns 1% of the sprites, and spawns a replacement for each at a random position.
    fn replace_some(&mut self) -> Result<()> {
        for _ in 0..self.swarm.len() / 100 {
            let index = (self.random.unit() * self.swarm.len() as f32) as usize % self.swarm.len();
            let sprite = *self.world.get::<&Sprite>(self.swarm[index])?;
            self.world.despawn(self.swarm[index])?;
            let [x, y, across, down] = [WIDTH, HEIGHT, 4.0, 4.0].map(|range| self.random.unit() * range);
            self.swarm[index] = self.world.spawn((Position([x, y]), Velocity([across - 2.0, down - 2.0]), sprite));
        }
        Ok(())
    }

    /// Advances the game to the frame with this number, and extracts that frame.
    pub fn step(&mut self, number: usize, frame: &mut Frame) -> Result<()> {
        match self.workload {
            Workload::World => {
                self.world.get::<&mut Camera>(self.camera)?.position[0] = f64::from(WIDTH / 2.0 + number as f32 * PAN)
            }
            Workload::Comments => self.age_comments(),
            Workload::Churn => self.replace_some()?,
            _ => {}
        }
        for (Position(at), Velocity(velocity)) in self.world.query_mut::<(&mut Position, &Velocity)>() {
            *at = [wrap(at[0], velocity[0], WIDTH), wrap(at[1], velocity[1], HEIGHT)];
        }
        present::<Position>(&mut self.world, &mut self.stage, 1.0 / 60.0, 1.0);
        if let Some(typesetter) = &mut self.typesetter {
            typesetter.update::<Position>(&mut self.world, &mut self.stage);
        }
        extract::<Position>(&self.world, &self.stage, frame);
        Ok(())
    }
}
