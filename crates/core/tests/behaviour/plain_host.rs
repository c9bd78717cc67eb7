//! One rich scene, kept in plain structs and run with no ECS. `parity.rs` runs the same scene through hecs.

use multiplane_core::*;

use crate::support::*;

pub const HERO: usize = 0;
pub const RIVAL: usize = 1;
pub const WORLD_WIDTH: f64 = 3000.0;

#[derive(Clone)]
pub struct Prop {
    pub at: Transform,
    pub sprite: Sprite,
    pub animation: Option<Animation>,
    pub mosaic: Option<Mosaic>,
    pub drift: Option<Drift>,
    pub still: bool,
}

/// What the game does in one frame, besides moving the hero and the rival.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Nothing,
    FollowRival,
    SwitchShot,
    Cut,
    EditStill(usize),
    RemoveStill(usize),
}

pub fn script(frame: u32) -> ([[f64; 2]; 2], Event) {
    let time = f64::from(frame) / 30.0;
    let places = [[2700.0 + 210.0 * time, 40.0 * time.sin()], [2800.0 + 190.0 * time, -30.0]];
    let event = match frame {
        20 => Event::EditStill(2),
        30 => Event::RemoveStill(3),
        40 => Event::FollowRival,
        60 => Event::SwitchShot,
        110 => Event::Cut,
        _ => Event::Nothing,
    };
    (places, event)
}

pub struct Scene {
    pub stage: Stage,
    pub props: Vec<Prop>,
    pub tiles: TileMap,
    pub screen: (Camera, Behaviors),
    pub shots: [(Camera, Behaviors); 2],
}

pub fn scene() -> Scene {
    let mut stage = Stage::new([640, 360]);
    (stage.wrap, stage.debug_overlay) = (WorldWrap::new([WORLD_WIDTH, 0.0]), true);
    stage.layers[LayerId::ACTOR].y_sort = true;
    let far = stage.layers.add(Layer::new("far").with_parallax([0.5, 0.2]).with_repeat([170.0, 0.0])).unwrap();
    let sheet = stage.textures.add([32, 8], &[255; 1024]).unwrap();
    let cells: Vec<Image> = sheet.cells([4, 1]).collect();

    let prop = |x: f64, y: f64, sprite: Sprite, still: bool| Prop {
        at: Transform::at([x, y]),
        sprite,
        animation: None,
        mosaic: None,
        drift: None,
        still,
    };
    let letters = [0.0, 9.0].map(|left| (Rect::new([left, 0.0], [left + 8.0, 8.0]), Some(cells[1]), Color::WHITE));
    let drift = Drift::new([30.0, 0.0], CameraZone::Fixed([400.0, 0.0])).with_half_life(0.2);
    let mut props = vec![
        Prop { animation: Some(Animation::new(cells.clone(), 7.0)), ..prop(0.0, 0.0, Sprite::new(cells[0]), false) },
        prop(0.0, 0.0, tagged(1, 10.0), false),
        prop(2860.0, 10.0, tagged(2, 12.0), true),
        prop(2900.0, -10.0, Sprite::new(cells[2]), true),
        Prop { drift: Some(drift), ..prop(2950.0, 20.0, Sprite::new(cells[3]), false) },
        Prop { mosaic: Some(Mosaic::new([17.0, 8.0], letters)), ..prop(60.0, 0.0, tagged(255, 17.0), true) },
        prop(0.0, 0.0, Sprite::new(sheet).with_layer(far), true),
    ];
    props.extend((0..100).map(|n| prop(f64::from(n) * 30.0, f64::from(n % 7) * 9.0, Sprite::new(cells[0]), true)));

    let mut tiles = TileMap::new(TileLayout::orthogonal([50.0; 2]));
    let ground = tiles.add_tile(Tile::new(cells[2]));
    tiles.set_row([0, 1], &[ground; 60]);

    let (mut screen, mut wide) = (Behaviors::default(), Behaviors::top_down());
    screen.snap = Some(PixelSnap::default().with_smooth(true));
    wide.bounds = Some(Bounds::new([0.0, -150.0], [WORLD_WIDTH, 150.0]));
    wide.shake.as_mut().unwrap().add_trauma(1.0);
    let screen = (Camera::default().with_scaling(Scaling::FixedHeight(180.0)), screen);
    let shots = [(Camera::default(), Behaviors::platformer()), (Camera::default().with_zoom(0.8), wide)];
    Scene { stage, props, tiles, screen, shots }
}

/// The game's own loop. Its keys are the props' indices, and the tile map's comes after them.
pub struct Game {
    pub scene: Scene,
    removed: Vec<usize>,
    poses: [Interpolator; 2],
    drifts: Vec<DriftState>,
    index: StillIndex,
    director: Director,
    priorities: [i32; 2],
    followed: usize,
}

impl Game {
    pub fn new() -> Self {
        let (scene, mut index) = (scene(), StillIndex::default());
        for (key, prop) in (0..).zip(&scene.props).filter(|(_, prop)| prop.still) {
            index.insert(key, &prop.at, &prop.sprite, &scene.stage);
        }
        let (drifts, director) = (vec![DriftState::default(); scene.props.len()], Director::default());
        Self {
            scene,
            removed: vec![],
            poses: Default::default(),
            drifts,
            index,
            director,
            priorities: [1, 0],
            followed: HERO,
        }
    }

    pub fn step(&mut self, frame: u32) {
        let (Scene { stage, props, screen, shots, .. }, (places, event)) = (&mut self.scene, script(frame));
        for index in [HERO, RIVAL] {
            props[index].at.position = places[index];
            self.poses[index].record(&props[index].at, stage.wrap_on(props[index].sprite.layer));
        }
        match event {
            Event::Nothing => {}
            Event::FollowRival => self.followed = RIVAL,
            Event::SwitchShot => self.priorities[1] = 2,
            Event::Cut => {
                screen.0.cut();
                self.poses = Default::default();
                (0..2).for_each(|index| self.poses[index].record(&props[index].at, stage.wrap));
            }
            Event::EditStill(index) => {
                props[index].at.position[0] += 15.0;
                self.index.insert(index as u64, &props[index].at, &props[index].sprite, stage);
            }
            Event::RemoveStill(index) => {
                self.index.remove(index as u64);
                self.removed.push(index);
            }
        }

        let dt = 1.0 / 30.0;
        stage.advance(dt);
        for ((camera, behaviors), target) in shots.iter_mut().zip([self.followed, HERO]) {
            let position = self.poses[target].pose(&props[target].at, 0.5).position;
            Director::prepare_shot(&screen.0, camera);
            CameraRig::new(camera).with(behaviors).following(Some(Key(target as u64))).step(Some(position), stage, dt);
        }
        let ranks = self.priorities.map(|priority| Shot::new(0, priority));
        self.director.direct(&mut screen.0, [0, 1].map(|n| (Key(n as u64), &ranks[n], &shots[n].0)), stage, dt);
        CameraRig::new(&mut screen.0).with(&mut screen.1).step(None, stage, dt);

        let view = stage.view(&screen.0);
        for (prop, state) in props.iter().zip(&mut self.drifts) {
            if let Some(drift) = &prop.drift {
                state.step(drift, prop.at.position, &view.layer(&stage.layers[prop.sprite.layer]), dt);
            }
        }
    }

    pub fn sprite(&self, index: usize) -> SpriteRef<'_> {
        let prop = &self.scene.props[index];
        let pose = self.poses.get(index).map_or(prop.at, |pose| pose.pose(&prop.at, 0.5));
        SpriteRef::new(index as u64, &pose, &prop.sprite)
            .with_animation(&prop.animation)
            .with_mosaic(&prop.mosaic)
            .with_drift(&prop.drift, &self.drifts[index])
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let Scene { props, tiles, .. } = &self.scene;
        (0..props.len()).filter(|&index| !props[index].still).for_each(|index| painter.add(self.sprite(index)));
        painter.tiles(props.len() as u64, &Transform::default(), tiles);
        painter.stills(&self.index, |Key(key)| {
            assert!(!self.removed.contains(&(key as usize)));
            Some(self.sprite(key as usize))
        });
    }

    pub fn fill(&self, frame: &mut Frame) {
        let (Scene { stage, props, screen, shots, .. }, mut shapes) = (&self.scene, Vec::new());
        let mut gizmos = Gizmos::new(stage, &screen.0, &mut shapes);
        shots.iter().for_each(|(camera, _)| gizmos.add_shot(camera));
        gizmos.add(&screen.1);
        let (live, behaviors) = &shots[self.director.live().unwrap().0 as usize];
        gizmos.for_shot(live).add(behaviors);
        gizmos.add(&stage.wrap);
        for prop in props {
            prop.drift.inspect(|drift| gizmos.add_drift(drift, prop.at.position, prop.sprite.layer));
        }
        frame.begin(stage);
        frame.paint(stage, &screen.0, |painter| {
            self.paint(painter);
            painter.debug_shapes(&shapes);
        });
    }

    pub fn pick(&self, pixel: [f64; 2]) -> Option<Key> {
        self.scene.stage.pick(&self.scene.screen.0, pixel, |painter| self.paint(painter))
    }

    pub fn view(&self) -> View {
        self.scene.stage.view(&self.scene.screen.0)
    }
}

#[test]
fn a_host_with_no_ecs_follows_edits_and_picks() {
    let (mut game, mut frame) = (Game::new(), Frame::default());
    let pick_at = |game: &Game, point: [f64; 2]| game.pick(game.view().world_to_screen(point));
    (0..20).for_each(|number| game.step(number));
    near_point(game.view().size(), [320.0, 180.0]);
    assert_eq!([[2857.0, 7.0], [2900.0, -10.0]].map(|point| pick_at(&game, point)), [Some(Key(2)), Some(Key(3))]);

    (20..=30).for_each(|number| game.step(number));
    game.fill(&mut frame);
    let picked = [[2857.0, 7.0], [2872.0, 7.0], [2900.0, -10.0]].map(|point| pick_at(&game, point));
    assert_eq!(picked, [None, Some(Key(2)), None]);
    assert!(frame.passes.iter().any(|pass| pass.layer == LayerId::DEBUG));

    // The second shot has a zoom of 0.8, and the hero has gone round the world.
    (31..=120).for_each(|number| game.step(number));
    near_point(game.view().size(), [400.0, 225.0]);
    assert!(game.view().visible().contains([script(120).0[HERO][0] - WORLD_WIDTH, 0.0]));
}

#[test]
fn still_sprites_can_have_any_keys() {
    let (stage, mut index, sprite) = (Stage::new([100, 100]), StillIndex::default(), tagged(1, 10.0));
    let keys = [u64::MAX, 7 << 32 | 5, 1 << 31].map(Key);
    let place = |key: Key| Transform::at([keys.iter().position(|&other| other == key).unwrap() as f64 * 20.0, 0.0]);
    keys.iter().for_each(|&key| index.insert(key, &place(key), &sprite, &stage));
    // This only shares its low bits with one of them.
    index.remove(5);
    for (key, x) in keys.into_iter().zip([50.0, 70.0, 90.0]) {
        let paint =
            |painter: &mut Painter| painter.stills(&index, |key| Some(SpriteRef::new(key, &place(key), &sprite)));
        assert_eq!(stage.pick(&Camera::default(), [x, 50.0], paint), Some(key));
    }
}

#[test]
fn picking_while_painting_does_not_spoil_the_cache_of_still_sprites() {
    let (stage, camera, mut frame) = (Stage::new([800, 600]), Camera::default(), Frame::default());
    // The rock is well inside one block, so only that block reads it.
    let (place, rock, mut index) =
        (Transform::at([100.0; 2]), Sprite::solid(Color::WHITE, [8.0; 2]), StillIndex::default());
    index.insert(1, &place, &rock, &stage);
    let mut reads = 0;
    for _ in 0..10 {
        frame.begin(&stage);
        frame.paint(&stage, &camera, |painter| {
            assert_eq!(stage.pick(&camera, [500.0, 400.0], |inner| inner.sprite(1, &place, &rock)), Some(Key(1)));
            painter.stills(&index, |key| {
                reads += 1;
                Some(SpriteRef::new(key, &place, &rock))
            });
        });
        assert_eq!(frame.flatten().count(), 1);
    }
    assert_eq!(reads, 1);
}
