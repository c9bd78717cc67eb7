//! The game's rules, and the order of work in a step and in a frame.

use std::path::{Path, PathBuf};

use anyhow::Result;
use multiplane::{
    app::{Context, Game, KeyCode, read_asset},
    formats::{MapObject, Sheet, load_sheet, needed_files},
    hecs::{Entity, World},
    text::Typesetter,
    *,
};

use super::{
    checkpoint::Checkpoint,
    hero::{Hero, JUMP_SPEED},
    hud::{HEARTS, Hud},
    valley::Valley,
};

pub struct Platformer {
    pub world: World,
    pub stage: Stage,
    pub valley: Valley,
    pub hero: Hero,
    pub hearts: usize,
    pub progress: Checkpoint,
    pub has_won: bool,
    pub camera: Entity,
    pub figure: Entity,
    hero_art: Sheet,
    art: Sheet,
    hud: Hud,
    typesetter: Typesetter,
    save_file: PathBuf,
    /// The game time in seconds. Only fixed steps advance this clock, so the game plays the same at any frame rate.
    clock: f64,
}

/// Lists all the files that a web page must fetch before the game starts.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let sheets = ["hero.json", "hero.png", "things.json", "things.png"].map(|name| folder.join(name));
    let of_maps = ["sky.tmx", "valley.world"].map(|name| needed_files(folder.join(name), &read_asset));
    [sheets.to_vec(), of_maps.concat()].concat()
}

impl Platformer {
    pub fn open(folder: &Path, save_file: PathBuf) -> Result<Self> {
        let mut world = World::new();
        let mut stage = Stage::new([1280, 720]);
        stage.filter = Filter::Nearest;
        let hero_art = load_sheet(folder.join("hero.json"), &read_asset, &mut stage)?;
        let art = load_sheet(folder.join("things.json"), &read_asset, &mut stage)?;

        let sprite = hero_art.sprite("idle")?.with_anchor([0.5, 1.0]);
        let idle = hero_art.clip("idle")?.clone();
        let hand = Transform::at(hero_art.slice_rect("hand", &sprite, &idle, &stage)?.unwrap_or_default().min);
        let figure = world.spawn((Transform::default(), sprite, idle));
        let lantern = art.sprite("lantern")?.with_anchor([0.5, 0.0]);
        let flame = art.clip("lantern")?.clone();
        let lantern = world.spawn((hand, lantern, flame, Parent::new(figure)));
        let light = Light::new(Color::rgb(255, 200, 130), 120.0).with_flicker(0.12).with_shadows(true);
        world.spawn((
            Transform::at([0.0, 6.0]),
            art.sprite("glow")?.with_blend(Blend::Add),
            light,
            Parent::new(lantern),
        ));

        let camera =
            world.spawn(presets::platformer(Camera::default().with_scaling(Scaling::Integer([320, 180])), figure));
        let mut valley = Valley::open(folder, &mut world, &mut stage)?;
        world.insert(camera, (PixelSnap::new(1.0).with_smooth(true), Zoning::default(), Bounds::rooms([])))?;
        let progress = Checkpoint::read(&save_file)?;
        valley.update(&mut world, &mut stage, &art, &progress)?;

        let hud = Hud::new(&mut world, &mut stage, &art)?;
        let typesetter = Typesetter::pixel_font();
        let mut game = Self {
            world,
            stage,
            valley,
            hero: Hero::default(),
            hearts: HEARTS,
            progress,
            has_won: false,
            camera,
            figure,
            hero_art,
            art,
            hud,
            typesetter,
            save_file,
            clock: 0.0,
        };
        game.respawn()?;
        Ok(game)
    }

    fn respawn(&mut self) -> Result<()> {
        self.hero = Hero::at(self.progress.feet.unwrap_or(self.valley.start));
        self.hearts = HEARTS;
        self.world.insert_one(self.figure, Transform::at(self.hero.feet))?;
        self.stage.teleported(self.figure);
        match &self.progress.camera {
            Some(saved) => restore_camera(&mut self.world, &self.stage, self.camera, saved)?,
            None => self.world.get::<&mut Camera>(self.camera)?.cut(),
        }
        self.valley.update(&mut self.world, &mut self.stage, &self.art, &self.progress)
    }

    fn play(&mut self, context: &Context) -> Result<()> {
        self.clock += context.dt();
        self.hero.steer(context.input(), context.dt());
        self.hero.travel(&self.world, context.input().direction()[1] > 0.7, context.dt());
        self.world.insert(self.figure, (Transform::at(self.hero.feet), Grounded(self.hero.is_grounded)))?;
        self.world.get::<&mut Sprite>(self.figure)?.flip[0] = self.hero.faces_left;
        self.world.get::<&mut Animation>(self.figure)?.play(self.hero_art.clip(self.hero.clip())?, self.stage.time);

        let mut touched = Vec::new();
        let mut finished = Vec::new();
        let things = self.world.query_mut::<(Entity, &MapObject, &mut Transform, &mut Sprite, &Animation)>();
        for (entity, object, transform, sprite, animation) in things {
            if let [from, .., to] = *object.outline {
                let lap = self.clock * 20.0 / (to[0] - from[0]).abs().max(1.0) % 2.0;
                transform.position[0] = to[0] + (from[0] - to[0]) * (lap - 1.0).abs();
                sprite.flip[0] = (lap > 1.0) == (to[0] > from[0]);
            }
            if animation.has_ended(self.stage.time) {
                finished.push(entity);
            } else if animation.playback != Playback::Once
                && sprite.bounds(transform, false).overlaps(&self.hero.body())
            {
                touched.push((entity, object.clone()));
            }
        }
        finished.into_iter().try_for_each(|entity| self.world.despawn(entity))?;
        touched.into_iter().try_for_each(|(entity, object)| self.touch(entity, object))?;
        if self.hero.is_on_thorns {
            self.hurt()?;
        }
        if self.hearts == 0 || self.hero.feet[1] > self.world.get::<&Bounds>(self.camera)?.rect().max[1] + 100.0 {
            self.respawn()?;
        }
        Ok(())
    }

    fn touch(&mut self, entity: Entity, MapObject { class, level, id, .. }: MapObject) -> Result<()> {
        match &*class {
            "beetle" if self.hero.velocity[1] <= 0.0 || self.hero.hurt_time > 0.6 => return self.hurt(),
            "beetle" => self.hero.velocity[1] = -0.8 * JUMP_SPEED,
            _ if self.has_won || !self.progress.done.insert((level, id)) => return Ok(()),
            "spark" => self.progress.sparks += 1,
            fire => {
                self.world.insert_one(entity, self.art.clip(&format!("{fire}_lit"))?.clone())?;
                self.hearts = HEARTS;
                self.has_won = fire == "beacon";
                self.progress.feet = Some(self.hero.feet);
                self.progress.camera = save_camera(&self.world, &self.stage, self.camera);
                // Winning resets the save, so the next run is a new game.
                let kept = if self.has_won { Checkpoint::default() } else { self.progress.clone() };
                return kept.write(&self.save_file);
            }
        }
        let burst = self.art.clip("burst")?.clone().with_start(self.stage.time);
        Ok(self.world.insert(entity, (self.art.sprite("burst")?, burst))?)
    }

    fn hurt(&mut self) -> Result<()> {
        if self.hero.hurt_time <= 0.0 {
            self.hearts -= 1;
            self.hero.hurt_time = 1.0;
            self.hero.velocity[1] = -0.8 * JUMP_SPEED;
            self.world.insert_one(self.figure, Flash::new(Color::WHITE, self.stage.time, 0.5))?;
            self.world.get::<&mut Shake>(self.camera)?.add_trauma(0.6);
        }
        Ok(())
    }
}

impl Game for Platformer {
    fn step(&mut self, context: &mut Context) {
        if context.input().pressed(KeyCode::Escape) {
            context.quit();
        }
        report(self.play(context));
        tick::<Transform>(&mut self.world, &mut self.stage);
    }

    fn frame(&mut self, context: &mut Context, frame: &mut Frame) {
        let Self { world, stage, art, progress, .. } = self;
        context.fit(stage);
        present::<Transform>(world, stage, context.dt(), context.alpha());
        report(self.valley.update(world, stage, art, progress));
        let message = if self.has_won { "The beacon is lit, and the valley can sleep." } else { "" };
        report(self.hud.show(world, art, self.hearts, progress.sparks, message));
        // The lantern makes up for what the ambient light lacks, so it does not bleach the open air.
        if let Ok(camera) = world.get::<&Camera>(self.camera) {
            let gloom = 1.0 - f64::from(stage.look_of(&camera).ambient.unwrap_or(Color::WHITE).r) / 255.0;
            world.query::<&mut Light>().with::<&Parent>().iter().for_each(|light| light.intensity = 2.0 * gloom);
        }
        self.typesetter.update::<Transform>(world, stage);
        extract::<Transform>(world, stage, frame);
    }
}

/// Logs an error as a warning, so that saving a map with a mistake does not end the game.
fn report(outcome: Result<()>) {
    if let Err(error) = outcome {
        log::warn!(target: "multiplane", "{error:#}");
    }
}
