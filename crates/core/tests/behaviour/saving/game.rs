//! A small game with no ECS, whose cameras and events all follow from a seed.
//!
//! The files in `tests/saves` go on with this game, so what a seed gives must stay as it is.

use multiplane_core::*;

use crate::support::HORSESHOE;

const HERO: u64 = 100;

/// SplitMix64. It is written out so that no update of a dependency can change the games.
struct Dice(u64);

impl Dice {
    fn new(seed: u64, topic: u64) -> Self {
        Self(Self(seed).roll() ^ Self(topic).roll())
    }

    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.roll() >> 11) as f64 / (1u64 << 53) as f64
    }

    fn pair(&mut self, low: f64, high: f64) -> [f64; 2] {
        [self.between(low, high), self.between(low, high)]
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.roll().is_multiple_of(count)
    }
}

#[derive(Debug)]
pub struct GameCamera {
    pub camera: Camera,
    pub behaviors: Behaviors,
    director: Option<Director>,
    shot: Option<Shot>,
}

pub struct Game {
    /// The first is on screen. If there are more, they are its shots.
    pub cameras: Vec<GameCamera>,
    stage: Stage,
    seed: u64,
    frame: u32,
    /// Added to every key, as each run of a game has its own.
    first_key: u64,
}

impl Game {
    pub fn played(seed: u64, frames: u32) -> Self {
        let mut dice = Dice::new(seed, 0);
        let mut stage = Stage::new([800, 600]);
        stage.y_up = dice.one_in(4);
        stage.wrap = WorldWrap::new([if dice.one_in(5) { 2000.0 } else { 0.0 }, 0.0]);
        let shots = if dice.one_in(4) { 2 } else { 0 };
        let cameras = (0..=shots).map(|index| GameCamera {
            camera: camera(&mut dice),
            behaviors: behaviors(&mut dice),
            director: (shots > 0 && index == 0).then(Director::default),
            shot: (index > 0).then(|| Shot::new(0, index).with_blend_time(dice.between(0.2, 1.5))),
        });
        let mut game = Self { cameras: cameras.collect(), stage, seed, frame: 0, first_key: 0 };
        (0..frames).for_each(|_| game.step());
        game
    }

    pub fn save(&self) -> Vec<SavedCamera> {
        let save = |part: &GameCamera| {
            let saved = SavedCamera::new(&part.camera, &part.behaviors, &self.stage);
            match (part.director.clone(), part.shot) {
                (Some(director), _) => saved.with_director(director),
                (_, Some(shot)) => saved.with_shot(shot),
                _ => saved,
            }
        };
        self.cameras.iter().map(save).collect()
    }

    pub fn restored(seed: u64, frame: u32, saves: &[SavedCamera], first_key: u64) -> Self {
        let game = Self::played(seed, 0);
        let restore = |saved: &SavedCamera| {
            // The hero's key is left as it was, since the camera has to take the new one by itself.
            let saved = saved.clone().map_keys(|Key(old)| Key(if old == HERO { old } else { old + first_key }));
            let (camera, behaviors) = saved.restore(&game.stage);
            GameCamera { camera, behaviors, director: saved.director(), shot: saved.shot() }
        };
        Self { cameras: saves.iter().map(restore).collect(), frame, first_key, ..game }
    }

    pub fn views(&self) -> Vec<View> {
        self.cameras.iter().map(|part| self.stage.view(&part.camera)).collect()
    }

    pub fn step(&mut self) {
        // Frames end part of the way through substeps.
        let dt = Dice::new(self.seed, 1).between(0.004, 0.03);
        let mut dice = Dice::new(self.seed, 1000 + u64::from(self.frame));
        let Self { ref stage, seed, frame, first_key, .. } = *self;
        let position = |key: Key| Some(stage.wrap.wrap(walk(seed ^ (key.0 - first_key), frame)));
        let hero = Some(Key(first_key + HERO));

        let (screen, shots) = self.cameras.split_first_mut().unwrap();
        for part in shots.iter_mut().chain([&mut *screen]) {
            part.meddle(&mut dice, first_key);
            part.behaviors.group.iter_mut().for_each(|group| group.locate(position));
            part.behaviors.landing.iter_mut().for_each(|landing| landing.grounded = frame % 30 < 10);
        }
        let follow = |part: &mut GameCamera| {
            let rig = CameraRig::new(&mut part.camera).with(&mut part.behaviors);
            rig.following(hero).step(hero.and_then(position), stage, dt);
        };
        if let Some(director) = &mut screen.director {
            for shot in &mut *shots {
                Director::prepare_shot(&screen.camera, &mut shot.camera);
                follow(shot);
            }
            let keyed = shots.iter().zip(first_key + 1..);
            let shots = keyed.filter_map(|(part, key)| Some((Key(key), part.shot.as_ref()?, &part.camera)));
            director.direct(&mut screen.camera, shots, stage, dt);
            let Behaviors { bounds, shake, snap, .. } = &mut screen.behaviors;
            CameraRig::new(&mut screen.camera).with(bounds).with(shake).with(snap).step(None, stage, dt);
        } else {
            follow(screen);
        }
        self.frame += 1;
        // What a game does between two frames can be in a save too.
        self.cameras.iter_mut().for_each(|part| part.meddle(&mut dice, first_key));
    }

    /// Writes a bad number into some of the settings.
    pub fn spoil(&mut self, bad: f64) {
        let mut dice = Dice::new(self.seed, 2);
        for GameCamera { camera, behaviors, shot, .. } in &mut self.cameras {
            let Behaviors { follow, group, focus, rail, bounds, shake, snap, .. } = behaviors;
            let numbers = ([&mut camera.position[0], &mut camera.zoom, &mut camera.rotation].into_iter())
                .chain(follow.iter_mut().flat_map(|follow| [&mut follow.half_life[0], &mut follow.look_ahead[0]]))
                .chain(group.iter_mut().map(|group| &mut group.fade_time))
                .chain(focus.iter_mut().map(|focus| &mut focus.half_life))
                .chain(rail.iter_mut().map(|rail| &mut rail.half_life))
                .chain(bounds.iter_mut().map(|bounds| &mut bounds.slide_time))
                .chain(shake.iter_mut().map(|shake| &mut shake.amplitude))
                .chain(snap.iter_mut().map(|snap| &mut snap.pixel))
                .chain(shot.iter_mut().map(|shot| &mut shot.blend_time));
            numbers.filter(|_| dice.one_in(2)).for_each(|number| *number = bad);
        }
    }
}

impl GameCamera {
    /// Now and then, does one of the things that a game can do to a camera.
    fn meddle(&mut self, dice: &mut Dice, first_key: u64) {
        let Self { camera, behaviors: Behaviors { group, zoom, shake, .. }, shot, .. } = self;
        let (event, member) = (dice.roll() % 200, first_key + 10 + dice.roll() % 3);
        let (amount, point) = (dice.between(0.6, 1.8), dice.pair(0.0, 2000.0));
        match (event, group, zoom, shake, shot) {
            (0, ..) => camera.cut(),
            (1, ..) => camera.warp([amount * 40.0, -amount * 10.0]),
            (2, ..) => camera.retarget(amount),
            (3..6, Some(group), ..) => group.join(member, amount, 30.0),
            (6..8, Some(group), ..) => group.leave(member),
            (8..10, _, Some(zoom), ..) => zoom.to(amount),
            (10..12, _, Some(zoom), ..) => zoom.about(amount, point),
            (12..16, _, _, Some(shake), _) => shake.add_trauma(amount / 2.0),
            (16..20, _, _, Some(shake), _) => shake.add_impulse(Impulse::new([9.0, amount]).with_origin(point)),
            (20..26, .., Some(shot)) => shot.priority = point[0] as i32,
            _ => {}
        }
    }
}

/// Where something is that goes straight to a new place in every 50 frames.
fn walk(seed: u64, frame: u32) -> [f64; 2] {
    let [from, to] = [0, 1].map(|end| Dice::new(seed, 100 + u64::from(frame / 50 + end)).pair(0.0, 2000.0));
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(frame % 50) / 50.0)
}

fn camera(dice: &mut Dice) -> Camera {
    let scalings = [
        Scaling::PixelsPerUnit(1.25),
        Scaling::FixedHeight(500.0),
        Scaling::FixedWidth(900.0),
        Scaling::Fit([700.0, 400.0]),
        Scaling::Integer([400, 240]),
    ];
    let mut camera = Camera::at(dice.pair(0.0, 2000.0)).with_scaling(scalings[dice.roll() as usize % 5]);
    if dice.one_in(3) {
        camera = camera.with_rotation(dice.between(-3.0, 3.0)).with_viewport(Rect::new([0.1, 0.0], [0.9, 0.7]));
        camera = camera.with_order(-3).with_background(Color::rgba(1, 2, 3, 4));
        camera.hidden_layers = vec![LayerId::TIP];
    }
    camera
}

fn behaviors(dice: &mut Dice) -> Behaviors {
    let follow = (Follow::default().with_half_life(dice.pair(0.03, 0.5)).with_spring(dice.one_in(2)))
        .with_offset(dice.pair(-20.0, 20.0))
        .with_screen_offset(dice.pair(-0.1, 0.1))
        .with_dead_zone(dice.pair(0.0, 0.3))
        .with_hard_zone(if dice.one_in(2) { dice.pair(0.4, 0.9) } else { [f64::INFINITY; 2] })
        .with_look_ahead(dice.pair(0.0, 0.6));
    let rooms = [
        Rect::new([0.0; 2], [1000.0, 2000.0]),
        Rect::new([1000.0, 0.0], [2000.0, 900.0]),
        Rect::new([1000.0, 900.0], [2000.0; 2]),
    ];
    let bounds = match dice.roll() % 5 {
        0 => None,
        1 => Some(Bounds::new([0.0, f64::NEG_INFINITY], [2000.0; 2])),
        2 => Some(Bounds::polygon(HORSESHOE).unwrap()),
        _ => Some(Bounds::rooms(rooms)),
    };
    let rail = [[100.0, 900.0], [700.0, 300.0], [1200.0, 1500.0], [1900.0, 1000.0]];

    let mut all = Behaviors::default();
    all.follow = (!dice.one_in(8)).then_some(follow);
    all.group = dice.one_in(5).then(|| Group::new([0.7, 2.0]).with_member(10, 1.0, 50.0).with_member(11, 2.0, 0.0));
    all.landing = dice.one_in(3).then(Landing::default);
    all.focus = dice.one_in(3).then(|| ForwardFocus::new(dice.between(0.0, 0.3), dice.between(0.0, 0.2)));
    all.attractors = dice.one_in(3).then(|| Attractors(vec![Attractor::new(dice.pair(0.0, 2000.0), 900.0)]));
    all.rail = dice.one_in(6).then(|| Rail::new(rail).unwrap());
    all.one_way = dice.one_in(6).then(|| OneWay::new([1.0, 0.0]));
    all.scroll = dice.one_in(6).then(|| ForcedScroll::new([90.0, 0.0]).with_can_hurry(dice.one_in(2)));
    all.bounds = bounds.map(|bounds| bounds.with_cap_zoom(dice.one_in(3)));
    all.zoom = dice.one_in(2).then(|| Zoom::new(0.3));
    all.shake = dice.one_in(2).then(|| Shake::default().with_seed(dice.roll()).with_free(dice.one_in(3)));
    all.snap = dice.one_in(3).then(|| PixelSnap::new(2.0).with_smooth(dice.one_in(2)));
    all
}
