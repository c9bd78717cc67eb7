//! Levels come and go in a hecs world, while the hero and the HUD stay.

use std::path::Path;

use multiplane_core::{hecs::World, *};
use multiplane_formats::*;

use crate::rig::*;

fn files() -> impl Files + Send + Sync + 'static {
    let crate_ = "<objectgroup><object id='1' name='crate' gid='1' x='40' y='8' width='32' height='8' rotation='90'/></objectgroup>";
    let files: [(&str, Vec<u8>); 4] = [
        ("w.world", r#"{"maps": [{"fileName": "a.tmx"}, {"fileName": "a.tmx", "x": 5000}]}"#.into()),
        (
            "a.tmx",
            room(1)
                .replace("<map", "<map backgroundcolor='#123456'")
                .replace("</objectgroup>", "<object id='2' gid='2' y='16'/></objectgroup>")
                .into(),
        ),
        ("crate.tmx", tmx("", &format!("{SHEET}{crate_}")).into()),
        ("t.png", png(64, 32)),
    ];
    move |path: &Path| Ok(files.iter().find(|(name, _)| Path::new(name) == path).unwrap().1.clone())
}

struct Game {
    world: World,
    stage: Stage,
    hero: hecs::Entity,
    frame: Frame,
}

impl Game {
    fn new() -> Self {
        let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
        stage.textures = Textures::with_page_size(128);
        let hud = stage.layers.add_in_front_of(LayerId::TIP, Layer::new("hud").with_screen_anchor([0.5; 2])).unwrap();
        let sprite = Sprite::new(stage.textures.add([2, 2], &[255; 16]).unwrap());
        world.spawn((Transform::default(), sprite.with_layer(hud)));
        let hero = world.spawn((Transform::default(), sprite));
        world.spawn((Camera::default(), Target(hero)));
        Self { world, stage, hero, frame: Frame::default() }
    }

    /// Plays a frame, and counts the entities, layers and quads.
    fn counts(&mut self) -> [usize; 3] {
        tick::<Transform>(&mut self.world, &mut self.stage);
        present::<Transform>(&mut self.world, &mut self.stage, 0.01, 1.0);
        extract::<Transform>(&self.world, &self.stage, &mut self.frame);
        [self.world.len() as usize, self.stage.layers.iter().len(), self.frame.flatten().count()]
    }
}

const EMPTY: [usize; 3] = [3, 6, 2];

#[track_caller]
fn memory_is_flat(mut round: impl FnMut(&mut Game)) {
    let mut game = Game::new();
    let mut rounds = |count| {
        for _ in 0..count {
            round(&mut game);
            assert_eq!(game.counts(), EMPTY);
        }
    };
    rounds(20);
    assert_eq!(allocation_counter::measure(|| rounds(1000)).bytes_current, 0);
}

#[test]
fn a_thousand_loads_of_a_map_leave_no_memory_behind() {
    let files = files();
    memory_is_flat(|game| {
        let map = load_map("a.tmx", &files, MapOptions::default(), &mut game.world, &mut game.stage).unwrap();
        assert_eq!((game.counts(), game.stage.background), ([6, 8, 4], Color::rgb(0x12, 0x34, 0x56)));
        map.unload(&mut game.world, &mut game.stage);
        assert_eq!(game.stage.background, Color::BLACK);
    });
}

#[test]
fn a_thousand_streamed_levels_leave_no_memory_behind() {
    let levels = LevelSet::open("w.world", &files(), MapOptions::default(), &Stage::new([1, 1])).unwrap();
    let mut streamer = Streamer::<Map>::new(levels, files());
    memory_is_flat(|game| {
        for (x, counts) in [(0.0, [6, 8, 4]), (5000.0, [6, 8, 4]), (2500.0, EMPTY)] {
            game.world.insert_one(game.hero, Transform::at([x, 0.0])).unwrap();
            game.counts();
            streamer.update::<Transform>(&mut game.world, &mut game.stage);
            assert_eq!(game.counts(), counts);
        }
    });
}

#[test]
fn a_teleported_target_has_its_ground_before_the_camera_arrives() {
    let Game { mut world, mut stage, hero, .. } = Game::new();
    let levels = LevelSet::open("w.world", &files(), MapOptions::default(), &stage).unwrap();
    let mut streamer = Streamer::<Map>::new(levels, files());
    world.insert_one(hero, Transform::at([5010.0, 10.0])).unwrap();
    assert_eq!(streamer.update::<Transform>(&mut world, &mut stage), [0, 1].map(LevelEvent::Loaded));
    let grounds = world.query_mut::<(&TileMap, &MapLayer)>().into_iter().filter(|(_, layer)| layer.name == "ground");
    assert_eq!(grounds.count(), 2);

    let [guard, pet] = [(); 2].map(|()| world.spawn(()));
    streamer.map(1).unwrap().entities.push(guard);
    streamer.unload(&mut world, &mut stage);
    assert_eq!((world.contains(guard), world.contains(pet), world.len()), (false, true, 4));
}

#[test]
fn the_next_maps_colour_shows_when_the_last_is_unloaded() {
    let Game { mut world, mut stage, .. } = Game::new();
    let maps = ["#010101", "#020202"].map(|color| {
        let text = tmx(&format!("backgroundcolor='{color}'"), "<objectgroup><object id='1'/></objectgroup>");
        load_map("a", &in_memory(&[("a", text.as_bytes())]), MapOptions::default(), &mut world, &mut stage).unwrap()
    });
    let first = stage.background.r;
    assert_eq!((first, maps.map(|map| (map.unload(&mut world, &mut stage), stage.background.r).1)), (1, [2, 0]));
}

#[derive(Debug, PartialEq)]
struct Body([f64; 2], f64, [f64; 2]);

impl ReadTransform for Body {
    type Scalar = f64;

    fn position(&self) -> [f64; 2] {
        self.0
    }
}

impl From<Transform> for Body {
    fn from(Transform { position, rotation, scale }: Transform) -> Self {
        Self(position, rotation.to_degrees(), scale)
    }
}

#[test]
fn a_map_loads_straight_into_the_hosts_transform() {
    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    let map = load_map_as::<Body>("crate.tmx", &files(), MapOptions::default(), &mut world, &mut stage).unwrap();
    assert_eq!(*world.get::<&Body>(map.entities[0]).unwrap(), Body([40.0, 8.0], 90.0, [1.0; 2]));
    assert_eq!(world.get::<&Sprite>(map.entities[0]).unwrap().size, [32.0, 8.0]);
    assert_eq!(world.query_mut::<&Transform>().into_iter().count(), 0);
}
