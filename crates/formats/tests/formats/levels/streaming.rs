//! Levels come and go round a view.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    thread::{self, ThreadId},
};

use multiplane_core::*;
use multiplane_formats::{LevelEvent::*, *};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::{
    ldtk::{level, project},
    plain_host::paint,
    rig::*,
};

/// Files that can change, and that note which thread reads each.
#[derive(Clone, Default)]
struct Folder {
    files: Arc<Mutex<HashMap<PathBuf, Vec<u8>>>>,
    reads: Arc<Mutex<Vec<(PathBuf, ThreadId)>>>,
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.reads.lock().unwrap().push((path.into(), thread::current().id()));
        self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Folder {
    fn write(&self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.lock().unwrap().insert(name.into(), bytes.into());
    }

    fn readers_of(&self, name: &str) -> Vec<ThreadId> {
        self.reads.lock().unwrap().iter().filter(|(path, _)| path == Path::new(name)).map(|(_, id)| *id).collect()
    }
}

/// Rooms of 32 x 32 at every 1,000 along x, whose tiles differ. A view is 100 wide, and the margin is 200.
struct Road {
    folder: Folder,
    stage: Stage,
    streamer: Streamer,
}

fn world(rooms: impl Iterator<Item = u32>) -> String {
    let maps = rooms.map(|at| json!({"fileName": format!("{at}.tmx"), "x": at * 1000, "width": 32, "height": 32}));
    json!({"maps": maps.collect::<Vec<_>>()}).to_string()
}

impl Road {
    fn new() -> Self {
        Self::of(world(0..4))
    }

    fn of(text: String) -> Self {
        let (folder, mut stage) = (Folder::default(), Stage::new([100, 100]));
        stage.textures = Textures::with_page_size(128);
        folder.write("w", text);
        folder.write("t.png", png(64, 32));
        (0..4).for_each(|at| folder.write(&format!("{at}.tmx"), room(at + 1)));
        let mut streamer =
            Streamer::new(LevelSet::open("w", &folder, MapOptions::default(), &stage).unwrap(), folder.clone());
        streamer.margin = 200.0;
        Self { folder, stage, streamer }
    }

    fn appearance(&mut self, x: f64) -> Vec<LevelEvent> {
        self.streamer.update(&[Rect::centered([x, 0.0], [100.0; 2])], &mut self.stage)
    }

    fn wait(&mut self, x: f64) -> Vec<LevelEvent> {
        let tries = (0..6000).map(|_| (self.appearance(x), thread::sleep(std::time::Duration::from_millis(5))).0);
        tries.into_iter().find(|events| !events.is_empty()).expect("nothing arrived")
    }

    /// The x in `t.png` of each tile in view.
    fn shown(&self, x: f64) -> Vec<u8> {
        let mut frame = Frame::default();
        frame.begin(&self.stage);
        self.streamer.maps().for_each(|(_, map)| paint(&mut frame, &self.stage, &Camera::at([x, 0.0]), &map.items));
        let first_texel = |draw: &Draw| {
            let [x, y] = frame.quads_of(draw)[0].corner_texels()[0];
            frame.texture(draw.texture.unwrap()).unwrap().row(y as u32).unwrap()[x as usize][0]
        };
        frame.draws.iter().map(first_texel).collect()
    }
}

#[test]
fn a_level_that_comes_near_is_read_and_decoded_on_another_thread() {
    let mut road = Road::new();
    assert_eq!(road.appearance(749.0), []);
    assert!(road.folder.readers_of("1.tmx").is_empty());
    assert_eq!(road.wait(750.0), [Loaded(1)]);
    for name in ["1.tmx", "t.png"] {
        assert!(matches!(road.folder.readers_of(name)[..], [reader] if reader != thread::current().id()));
    }
    assert_eq!(road.shown(1000.0), [16]);
}

#[test]
fn a_level_leaves_twice_as_far_away_as_it_comes() {
    let mut road = Road::new();
    assert_eq!(road.appearance(0.0), [Loaded(0)]);
    assert_eq!(road.appearance(32.0 + 400.0 + 50.0), []);
    assert_eq!(road.appearance(32.0 + 401.0 + 50.0), [Unloaded(0)]);
    assert_eq!(road.stage.layers, Layers::default());
}

#[test]
fn levels_share_their_layers_and_images_while_any_needs_them() {
    let mut road = Road::new();
    let views = [0.0, 3000.0].map(|x| Rect::centered([x, 0.0], [100.0; 2]));
    assert_eq!(road.streamer.update(&views, &mut road.stage), [Loaded(0), Loaded(3)]);
    assert_eq!((road.stage.layers.iter().len(), road.folder.readers_of("t.png").len()), (5 + 2, 1));
    assert_eq!(road.appearance(3000.0), [Unloaded(0)]);
    assert_eq!(road.shown(3000.0), [48]);
    road.streamer.unload(&mut road.stage);
    assert_eq!(road.stage.layers, Layers::default());
}

#[test]
fn in_a_world_that_wraps_the_far_end_is_near() {
    let mut road = Road::new();
    road.stage.wrap = WorldWrap::new([3032.0, 0.0]);
    assert_eq!(road.appearance(0.0), [Loaded(0), Loaded(3)]);
}

#[test]
fn only_levels_of_its_depth_are_loaded() {
    let mut levels = [(); 2].map(|()| level("a", json!({"gridTiles": [{"px": [0, 0], "src": [0, 0]}]})));
    levels[1]["worldDepth"] = 1.into();
    let mut road = Road::of(project(json!({}), json!(levels)).to_string());
    assert_eq!(road.appearance(1000.0), [Loaded(0)]);
    road.streamer.depth = 1;
    assert_eq!(road.appearance(1000.0), [Unloaded(0), Loaded(1)]);
}

#[test]
fn a_broken_level_is_reported_once_and_the_rest_go_on() {
    let mut road = Road::new();
    road.folder.write("1.tmx", "<map");
    let events = road.wait(800.0);
    assert!(matches!(&events[..], [Failed(1, problem)] if problem.to_string().contains("1.tmx")), "{events:?}");
    assert_eq!((road.appearance(1000.0), &road.stage.layers), (vec![], &Layers::default()));
    assert!(road.streamer.files().any(|file| file == Path::new("1.tmx")));
    assert_eq!(road.appearance(2000.0), [Loaded(2)]);
    road.folder.write("1.tmx", room(1));
    assert_eq!(road.appearance(1000.0), [Unloaded(2), Loaded(1)]);
}

#[test]
fn reloading_shows_what_was_saved_and_a_broken_save_changes_nothing() {
    let mut road = Road::new();
    road.appearance(1000.0);
    road.folder.write("1.tmx", "<map");
    assert!(road.streamer.reload(&mut road.stage).unwrap_err().to_string().contains("1.tmx"));
    assert_eq!(road.shown(1000.0), [16]);

    road.folder.write("1.tmx", room(4));
    road.folder.write("w", world(1..4));
    assert_eq!(road.streamer.reload(&mut road.stage).unwrap(), [Unloaded(1), Loaded(0)]);
    assert_eq!((road.shown(1000.0), road.stage.layers.iter().len()), (vec![48], 5 + 2));
}

#[test]
fn reloading_refuses_new_damage_and_puts_up_with_old() {
    let mut road = Road::new();
    road.appearance(1000.0);
    road.folder.write("t.png", "half saved");
    assert!(road.streamer.reload(&mut road.stage).unwrap_err().to_string().contains("t.png"));
    assert_eq!((road.shown(1000.0), road.appearance(2000.0)), (vec![16], vec![Unloaded(1), Loaded(2)]));
    assert_eq!(road.streamer.reload(&mut road.stage).unwrap(), [Unloaded(2), Loaded(2)]);
}

#[test]
fn ldtk_levels_at_different_places_share_a_layer() {
    let mut levels = [(); 2].map(|()| level("a", json!({"gridTiles": [{"px": [0, 0], "src": [0, 0]}]})));
    levels[1]["worldX"] = 800.into();
    let mut road = Road::of(project(json!({}), json!(levels)).to_string());
    assert_eq!(road.appearance(1000.0).len(), 2);
    assert_eq!(road.stage.layers.iter().filter(|(_, layer)| layer.name().starts_with("tiles")).count(), 1);
}

#[test]
fn a_map_that_has_outgrown_its_place_in_the_world_says_so() {
    let mut road = Road::new();
    road.folder.write("1.tmx", room(1).replacen("width='2'", "width='3'", 1));
    road.appearance(1000.0);
    assert!(road.streamer.map(1).unwrap().warnings[0].to_string().contains("\"1.tmx\" is larger than this file says"));
}

#[test]
fn measuring_a_worlds_infinite_maps_reads_their_tileset_once() {
    let folder = Folder::default();
    folder.write("w", json!({"maps": vec![json!({"fileName": "a.tmx"}); 9]}).to_string());
    folder.write("a.tmx", "<map infinite='1' tilewidth='8' tileheight='8'><tileset source='a.tsx'/></map>");
    folder.write("a.tsx", "<tileset/>");
    assert_eq!(LevelSet::open("w", &folder, MapOptions::default(), &Stage::new([1, 1])).unwrap().levels().len(), 9);
    assert_eq!(folder.readers_of("a.tsx").len(), 1);
}

#[test]
fn a_view_that_is_not_a_number_loads_nothing_and_an_endless_one_loads_all() {
    let mut road = Road::new();
    assert_eq!(road.streamer.update(&[Rect::EVERYTHING], &mut road.stage), [0, 1, 2, 3].map(Loaded));
    assert_eq!(Road::new().appearance(f64::NAN), []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn however_the_view_jumps_about_it_shows_its_room(stops in prop::collection::vec((0..4u8, prop::sample::select(&[0.0, 200.0, -200.0, 500.0])), 30)) {
        let mut road = Road::new();
        for (room, aside) in stops {
            let x = f64::from(room) * 1000.0 + aside;
            road.appearance(x);
            prop_assert_eq!(road.shown(x), if aside == 0.0 { vec![room * 16] } else { vec![] });
        }
    }
}
