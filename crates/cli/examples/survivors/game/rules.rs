//! What happens in each fixed step: the fox runs, its wisps burn, and the slimes close in.

use std::f64::consts::TAU;

use anyhow::Result;
use multiplane::prelude::*;

use super::art::Art;

/// Where the king slime waits, and the radius of its zone.
pub const LAIR: ([f64; 2], f64) = ([1700.0, -300.0], 620.0);
pub const FULL_HEALTH: i32 = 8;
const KING_HEALTH: i32 = 500;
const TINTS: [Color; 3] = [Color::rgb(150, 235, 170), Color::rgb(150, 200, 255), Color::rgb(225, 160, 255)];

/// The state of a game, which is a component of the fox.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Player {
    pub health: i32,
    pub score: u32,
    pub has_won: bool,
    /// The seconds until the fox can roar again, and until it can be hurt again.
    pub roar_in: f64,
    safe_for: f64,
    seconds: f64,
}

pub struct Slime {
    pub health: i32,
    speed: f64,
    /// The game time from which the slime can be hit again.
    safe_until: f64,
}

/// A damage number, with the seconds that it has left.
struct Rising(f64);

pub struct Rules {
    pub fox: Entity,
    camera: Entity,
    king: Entity,
    wisps: [Entity; 3],
    gaits: [Animation; 2],
    art: Art,
    slimes: usize,
    /// How many slimes have been born, which decides where the next one starts.
    born: u32,
}

impl Rules {
    pub fn new(world: &mut World, stage: &mut Stage, art: Art, slimes: usize) -> Result<Self> {
        let gaits = [(12..20, 6.0), (0..12, 22.0)].map(|(frames, rate)| Animation::new(art.fox[frames].to_vec(), rate));
        let sprite = Sprite::new(art.fox[0]).with_size([92.0, 52.0]).with_anchor([0.56, 0.94]);
        let torch = Light::new(Color::rgb(255, 165, 80), 380.0).with_flicker(0.12).with_position([0.0, -20.0]);
        let fox = world.spawn((Transform::default(), sprite, gaits[0].clone(), torch, Player::default()));
        let flame =
            Sprite::new(art.glow).with_size([64.0; 2]).with_color(Color::rgb(255, 170, 70)).with_blend(Blend::Add);
        let trail = Emitter::sparks().with_burst(0).with_rate(40.0).with_velocity([0.0, -30.0]);
        let wisps =
            [(); 3].map(|()| world.spawn((Transform::default(), flame.with_layer(LayerId::EFFECT), trail.clone())));

        let dusk = Lens::default().with_ambient(Color::rgb(100, 115, 185));
        let camera = Camera::default().with_scaling(Scaling::Fit([700.0; 2])).with_lens(dusk);
        let camera = world.spawn((camera, Follow::eased(0.2), Target(fox), Shake::default(), Zoning::default()));
        let lair = Zone::circle(fox, LAIR.0, LAIR.1).with_zoom(0.85).with_soft_edge(200.0);
        world.spawn((Zones::new([lair.with_look(Look::default().with_ambient(Color::rgb(160, 80, 100)))]),));

        let mut rules = Self { fox, camera, king: Entity::DANGLING, wisps, gaits, art, slimes, born: 0 };
        rules.restart(world, stage)?;
        Ok(rules)
    }

    fn restart(&mut self, world: &mut World, stage: &mut Stage) -> Result<()> {
        let old: Vec<Entity> = world.query_mut::<Entity>().with::<&Slime>().into_iter().collect();
        despawn_with_children(world, old);
        world.insert(self.fox, (Transform::default(), Player { health: FULL_HEALTH, ..Player::default() }))?;
        world.get::<&mut Camera>(self.camera)?.cut();
        self.king = self.spawn_slime(world, stage, LAIR.0, 5.0);
        let slime = Slime { health: KING_HEALTH, speed: 0.0, safe_until: 0.0 };
        world.insert(self.king, (slime, Light::new(Color::rgb(255, 60, 90), 330.0)))?;
        (1..self.slimes).for_each(|_| self.spawn_around(world, stage, [0.0; 2], 600.0));
        Ok(())
    }

    /// Spawns a slime in a wide ring. Steps of irrational numbers spread the slimes evenly.
    fn spawn_around(&mut self, world: &mut World, stage: &Stage, [x, y]: [f64; 2], nearest: f64) {
        let [turn, part] = [0.754_877_666, 0.569_840_291].map(|step| (f64::from(self.born) * step).fract());
        let (distance, (sin, cos)) = (nearest + 3600.0 * part.sqrt() * part.powf(0.1), (turn * TAU).sin_cos());
        self.spawn_slime(world, stage, [x + distance * cos, y + distance * sin], 0.6 + 0.1 * f64::from(self.born % 4));
    }

    fn spawn_slime(&mut self, world: &mut World, stage: &Stage, position: [f64; 2], scale: f64) -> Entity {
        self.born += 1;
        let sprite = Sprite::new(self.art.slime[0]).with_size([48.0, 52.0]).with_anchor([0.5, 0.94]);
        let hops =
            Animation::new(self.art.slime.clone(), 12.0).with_start(stage.time - f64::from(self.born % 8) / 12.0);
        let slime = Slime { health: 10, speed: 22.0 + f64::from(self.born % 7) * 5.0, safe_until: 0.0 };
        let (place, flash) = (Transform::at(position).with_scale([scale; 2]), Flash::new(Color::WHITE, -1.0, 0.0));
        let body = world.spawn((place, sprite.with_color(TINTS[self.born as usize % 3]), hops, slime, flash));
        let shadow = Sprite::new(self.art.glow).with_size([90.0, 36.0]).with_color(Color::rgba(10, 5, 30, 220));
        world.spawn((
            Transform::default(),
            shadow.with_layer(LayerId::MAP).with_z(1.0),
            Parent::new(body),
            Uninterpolated,
        ));
        body
    }

    pub fn step(&mut self, world: &mut World, stage: &mut Stage, context: &Context) -> Result<()> {
        let (input, dt) = (context.input(), context.dt());
        let mut player = *world.get::<&Player>(self.fox)?;
        if player.health <= 0 || player.has_won {
            return self.restart(world, stage);
        }
        (player.seconds, player.roar_in, player.safe_for) =
            (player.seconds + dt, player.roar_in - dt, player.safe_for - dt);
        let direction = input.direction();
        let (transform, sprite, animation) =
            world.query_one_mut::<(&mut Transform, &mut Sprite, &mut Animation)>(self.fox)?;
        transform.move_by(direction.map(|side| side * 210.0 * dt));
        sprite.flip[0] = if direction[0] == 0.0 { sprite.flip[0] } else { direction[0] < 0.0 };
        animation.play(&self.gaits[usize::from(direction != [0.0; 2])], stage.time);
        let fox = transform.position;

        let wisps = [0.0, 1.0, 2.0].map(|number| {
            let (sin, cos) = ((player.seconds * 0.7 + number / 3.0) * TAU).sin_cos();
            [fox[0] + 95.0 * cos, fox[1] + 80.0 * sin]
        });
        for (&wisp, [x, y]) in self.wisps.iter().zip(wisps) {
            world.get::<&mut Transform>(wisp)?.position = [x, y - 16.0];
        }
        let roars = player.roar_in <= 0.0 && (input.pressed(KeyCode::Space) || input.pressed(PadButton::South));
        if roars {
            player.roar_in = 3.0;
            let ring =
                Emitter::sparks().with_burst(500).with_velocity([900.0, 0.0]).with_gravity([0.0; 2]).with_size(9.0);
            stage.burst(fox, ring.with_speed_variation(0.2));
            stage.pace.slow_motion(0.35, 0.5);
            world.get::<&mut Shake>(self.camera)?.add_trauma(0.5);
        }
        self.move_slimes(world, stage, &mut player, (fox, wisps, roars), dt)?;
        self.wake_the_king(world, fox)?;
        raise_numbers(world, dt);
        *world.get::<&mut Player>(self.fox)? = player;
        Ok(())
    }

    fn move_slimes(
        &mut self,
        world: &mut World,
        stage: &mut Stage,
        player: &mut Player,
        (fox, wisps, roars): ([f64; 2], [[f64; 2]; 3], bool),
        dt: f64,
    ) -> Result<()> {
        let mut near = Vec::new();
        for (entity, transform, slime) in world.query_mut::<(Entity, &mut Transform, &Slime)>() {
            let [x, y] = [fox[0] - transform.position[0], fox[1] - transform.position[1]];
            let distance = (x * x + y * y).sqrt().max(1.0);
            transform.move_by([x, y].map(|side| side * (slime.speed * dt / distance)));
            if distance < 270.0 {
                near.push((entity, *transform, distance));
            }
        }
        let mut beaten = Vec::new();
        for (entity, Transform { position: [x, y], scale: [scale, _], .. }, distance) in near {
            let (slime, flash, sprite) = world.query_one_mut::<(&mut Slime, &mut Flash, &Sprite)>(entity)?;
            let burns = wisps.iter().any(|wisp| (wisp[0] - x).hypot(wisp[1] - y) < 28.0 + 18.0 * scale);
            if roars || burns && slime.safe_until <= player.seconds {
                let damage = if roars { 40 } else { 7 + player.score as i32 % 6 };
                (slime.health, slime.safe_until) = (slime.health - damage, player.seconds + 0.25);
                *flash = Flash::new(Color::WHITE, stage.time, 0.2);
                if slime.health <= 0 {
                    beaten.push(entity);
                    stage.burst(
                        [x, y - 12.0],
                        Emitter::sparks().with_burst((20.0 * scale * scale) as u32).with_color(sprite.color),
                    );
                }
                let number = Label::new(damage.to_string()).with_style(TextStyle::new(22.0).with_outline(0.05));
                world.spawn((Transform::at([x, y - 45.0 * scale]), number.with_layer(LayerId::TIP), Rising(0.6)));
            } else if distance < 14.0 + 16.0 * scale && player.safe_for <= 0.0 {
                (player.health, player.safe_for) = (player.health - 1, 1.0);
                stage.pace.hit_stop(0.12);
                world.insert_one(self.fox, Flash::new(Color::rgb(255, 60, 60), stage.time, 0.4))?;
                world.get::<&mut Shake>(self.camera)?.add_trauma(0.6);
            }
        }
        player.score += beaten.len() as u32;
        player.has_won = beaten.contains(&self.king);
        stage.pace.paused |= player.has_won || player.health <= 0;
        beaten.iter().for_each(|_| self.spawn_around(world, stage, fox, 1100.0));
        despawn_with_children(world, beaten);
        Ok(())
    }

    /// When the fox first enters the lair, the world stands still while the camera visits the king.
    fn wake_the_king(&mut self, world: &mut World, [x, y]: [f64; 2]) -> Result<()> {
        let is_in_lair = (x - LAIR.0[0]).hypot(y - LAIR.0[1]) < LAIR.1;
        if let Ok(king) = world.query_one_mut::<&mut Slime>(self.king)
            && king.speed == 0.0
            && is_in_lair
        {
            king.speed = 70.0;
            let visit = [
                Cue::go_to([LAIR.0[0], LAIR.0[1] - 70.0], 0.9),
                Cue::zoom(1.4, 0.9).together(),
                Cue::shake(0.7, 0.7),
                Cue::back(0.7),
            ];
            world.insert_one(self.camera, Sequence::new(visit))?;
        }
        Ok(())
    }
}

fn raise_numbers(world: &mut World, dt: f64) {
    let mut gone = Vec::new();
    for (entity, transform, sprite, Rising(left)) in
        world.query_mut::<(Entity, &mut Transform, Option<&mut Sprite>, &mut Rising)>()
    {
        *left -= dt;
        transform.move_by([0.0, -50.0 * dt]);
        sprite
            .into_iter()
            .for_each(|sprite| sprite.color = Color::TRANSPARENT.mix(Color::rgb(255, 235, 170), *left * 4.0));
        gone.extend((*left <= 0.0).then_some(entity));
    }
    gone.into_iter().for_each(|number| _ = world.despawn(number));
}
