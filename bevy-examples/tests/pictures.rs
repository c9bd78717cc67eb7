//! Backdrops, weather and copies in Bevy's real renderer.

use std::{fs, time::Duration};

use bevy::{
    camera::{CompositingSpace, Hdr, RenderTarget, Viewport},
    prelude::*,
    render::settings::WgpuSettings,
    sprite_render::{TileData, TilemapChunk, TilemapChunkTileData},
};
use bevy_multiplane::{multiplane_core::Frame, prelude::*};
use multiplane_bevy_examples::{ASSETS, headless, reference};
use multiplane_player::{Input, Loader, Options, Player};
use multiplane_raster::conformance;

const SIZE: [u32; 2] = [160, 120];
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A red sky, and a green post 40 wide at depth 2. In front is a translucent blue bar, 20 high.
const POST: &str = "version = 1
background = '#f00'
[[layer]]
name = 'far'
depth = 2
[[layer]]
name = 'near'
depth = 0.5
in_front_of = 'effect'
[[sprite]]
layer = 'far'
color = '#0f0'
size = [40, 400]
[[sprite]]
layer = 'near'
color = '#0000ff80'
size = [4000, 20]
position = [0, -30]
";

struct Game {
    app: App,
    target: RenderTarget,
    camera: Entity,
    size: [u32; 2],
    folder: tempfile::TempDir,
}

impl Game {
    fn new() -> Self {
        Self::on(None, SIZE)
    }

    fn on(assets: Option<&str>, size: [u32; 2]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file_path = assets.or(folder.path().to_str()).unwrap().into();
        let mut app = headless::app(AssetPlugin { file_path, ..default() }, WgpuSettings::default().into(), true);
        app.insert_resource(ClearColor(Color::BLACK));
        let target = headless::target(&mut app, size);
        let camera = app.world_mut().spawn((Camera2d, target.clone())).id();
        Self { app, target, camera, size, folder }
    }

    fn load(&mut self, scene: &str) -> Backdrop {
        fs::write(self.folder.path().join("scene.toml"), scene).unwrap();
        Backdrop::new(headless::load(&mut self.app, "scene.toml").unwrap())
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn equip(&mut self, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(self.camera).insert(bundle);
    }

    fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.app.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    fn pixels(&mut self) -> Vec<u8> {
        headless::pixels(&mut self.app, &self.target)
    }

    fn colors<const N: usize>(&mut self, places: [[u32; 2]; N]) -> [[u8; 4]; N] {
        let pixels = self.pixels();
        places.map(|[x, y]| pixels.as_chunks::<4>().0[(y * self.size[0] + x) as usize])
    }

    #[track_caller]
    fn assert_shows<const N: usize>(&mut self, wanted: [([u32; 2], [u8; 4]); N]) {
        for ((place, wanted), found) in wanted.into_iter().zip(self.colors(wanted.map(|(place, _)| place))) {
            assert!(
                wanted.iter().zip(found).all(|(a, b)| a.abs_diff(b) <= 2),
                "{found:?} at {place:?} is not {wanted:?}"
            );
        }
    }
}

fn bar(z: f32) -> impl Bundle {
    (Sprite::from_color(Color::WHITE, Vec2::new(100.0, 100.0)), Transform::from_xyz(0.0, 0.0, z))
}

/// A sprite that changes no pixel, but makes the plugin cut the frame.
fn ghost(z: f32) -> impl Bundle {
    (Sprite::from_color(Color::NONE, Vec2::ONE), Transform::from_xyz(0.0, 0.0, z))
}

#[test]
fn the_conformance_kit_passes_whole_and_cut_between_all_layers() {
    let mut game = Game::new();
    // Bevy cannot give back the premultiplied colours of a translucent picture, so that case is shown over black.
    let cases = || conformance::cases().into_iter().chain(conformance::optional_cases());
    let mut failures = Vec::new();
    for (variant, msaa, is_cut) in
        [("default", Msaa::default(), false), ("cut", Msaa::default(), true), ("sRGB", Msaa::Off, true)]
    {
        game.equip(msaa);
        if variant == "sRGB" {
            game.equip(CompositingSpace::Srgb);
        } else if is_cut {
            (0..8).for_each(|z| _ = game.spawn(ghost(z as f32 + 0.5)));
        }
        for case in cases() {
            let layer_z = case.frame.layers.iter().zip(0..).map(|(&layer, z)| (layer, z as f32)).collect();
            let mut over_black = case.frame.clone();
            over_black.background.a = u8::MAX;
            game.equip(CameraFrame { frame: case.frame, layer_z });
            failures.extend(
                conformance::compare(&over_black, &game.pixels())
                    .err()
                    .map(|error| format!("{}, {variant}: {error}", case.name)),
            );
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn demo_scenes_look_as_the_player_shows_them() {
    let size = [480, 270];
    let mut game = Game::on(Some(ASSETS), size);
    game.spawn(ghost(0.0));
    for name in ["winter.toml", "woods.toml", "town.toml", "field.toml"] {
        let mut options = Options::default();
        options.size = size;
        options.inputs.push(Input::File(format!("{ASSETS}/{name}").into()));
        let loader = Loader::new(&multiplane_formats::Disk);
        let opening = Player::open(options.clone(), &loader).unwrap().view().center();
        options.camera = Some(opening);
        let mut player = Player::open(options, &loader).unwrap();
        player.advance_to(30.0);
        let mut frame = Frame::default();
        player.fill(&mut frame);

        let scene = headless::load(&mut game.app, name).unwrap();
        game.equip(Backdrop::new(scene));
        headless::advance(&mut game.app, 30.0);
        let world = game.app.world();
        let expected = reference::pixels(world.resource(), world.resource(), &frame).unwrap();
        assert_eq!(reference::differences(&expected, &game.pixels()).len(), 0, "{name}");
    }
}

#[test]
fn sprites_and_opaque_meshes_stand_between_the_layers() {
    let mut game = Game::new();
    let backdrop = game.load(POST);
    let sprite = game.spawn(bar(0.0));
    let [post, beside, sky, veiled] = [[80, 60], [40, 60], [10, 60], [40, 30]];
    for is_mesh in [false, true] {
        if is_mesh {
            game.app.world_mut().despawn(sprite);
            let mesh = (
                Mesh2d(game.add(Rectangle::new(100.0, 100.0))),
                MeshMaterial2d::<ColorMaterial>(game.add(Color::WHITE)),
            );
            game.spawn(mesh);
        }
        // Half of blue over white is 127 on sRGB values, and would be 187 in linear light.
        game.equip(backdrop.clone());
        game.assert_shows([(post, WHITE), (beside, WHITE), (sky, RED), (veiled, [127, 127, 255, 255])]);
        game.equip(backdrop.clone().with_z("far", 1.0));
        game.assert_shows([(post, GREEN), (beside, WHITE), (sky, RED)]);
        game.equip(backdrop.clone().with_z("near", -1.0));
        game.assert_shows([(post, WHITE), (veiled, WHITE)]);
    }
}

#[test]
fn a_backdrop_scrolls_zooms_and_turns_with_its_camera() {
    let mut game = Game::new();
    let backdrop = game.load(POST);
    game.equip((backdrop.clone(), Transform::from_xyz(60.0, 10.0, 0.0)));
    // The post moves half as far as the world, and the bar twice as far.
    let veiled = [127, 0, 128, 255];
    game.assert_shows([([29, 100], RED), ([31, 100], GREEN), ([69, 100], GREEN), ([71, 100], RED)]);
    game.assert_shows([([5, 39], RED), ([5, 41], veiled), ([5, 59], veiled), ([5, 61], RED)]);
    game.equip((Transform::IDENTITY, Zoom { level: 2.0, half_life: 0.0, about: None }));
    game.assert_shows([([39, 100], RED), ([41, 100], GREEN)]);
    // A camera that turns anticlockwise by a quarter sees what is above it on its right.
    game.equip((
        Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)),
        Zoom { half_life: 0.0, ..default() },
    ));
    game.assert_shows([([110, 5], veiled), ([50, 5], RED)]);
    game.equip((Transform::IDENTITY, backdrop.with_fit(BackdropFit::World(0.5))));
    game.assert_shows([([69, 100], RED), ([71, 100], GREEN)]);
}

#[test]
fn a_new_viewport_size_does_not_move_a_backdrop_that_has_scrolled_far() {
    let mut game = Game::new();
    let backdrop = game.load(&POST.replace(
        "[[layer]]\nname = 'far'",
        "[camera]\nfixed_height = 120\n[[layer]]\nname = 'far'\nrepeat = [500, 0]",
    ));
    game.equip((backdrop, Transform::from_xyz(15_000.0, 0.0, 0.0)));
    game.assert_shows([([59, 90], RED), ([61, 90], GREEN), ([99, 90], GREEN), ([101, 90], RED)]);
    game.equip(Camera { viewport: Some(Viewport { physical_size: UVec2::new(160, 108), ..default() }), ..default() });
    game.assert_shows([([61, 90], RED), ([63, 90], GREEN), ([97, 90], GREEN), ([99, 90], RED)]);
}

#[test]
fn a_large_map_lines_up_with_the_world_and_stays_crisp() {
    let mut game = Game::new();
    let mut tile = Image::default();
    tile.resize(bevy::render::render_resource::Extent3d { width: 2, height: 2, depth_or_array_layers: 1 });
    tile.data = Some([RED, GREEN, BLUE, WHITE].concat());
    tile.try_into_dynamic().unwrap().save(game.folder.path().join("tile.png")).unwrap();
    let map = "<map width='4000' height='1' tilewidth='2' tileheight='2'>\
        <tileset firstgid='1' tilewidth='2' tileheight='2'><image source='tile.png' width='2' height='2'/></tileset>\
        <layer width='4000' height='1'><data encoding='csv'>CELLS</data></layer></map>";
    fs::write(game.folder.path().join("map.tmx"), map.replace("CELLS", &["1"; 4000].join(","))).unwrap();
    let map = headless::load(&mut game.app, "map.tmx").unwrap();
    game.equip(Backdrop::new(map).with_fit(BackdropFit::World(10.0)));
    game.assert_shows([([80, 60], RED), ([89, 69], RED), ([90, 69], GREEN), ([89, 70], BLUE), ([90, 70], WHITE)]);
}

#[test]
fn each_half_of_a_split_screen_has_its_own_view_of_one_scene() {
    let mut game = Game::new();
    let backdrop = game.load(POST);
    game.spawn((Sprite::from_color(Color::WHITE, Vec2::new(400.0, 10.0)), Transform::from_xyz(0.0, 30.0, 0.0)));
    let half = |x: u32| Camera {
        viewport: Some(Viewport {
            physical_position: UVec2::new(x, 0),
            physical_size: UVec2::new(80, 120),
            ..default()
        }),
        order: x as isize,
        ..default()
    };
    game.equip((backdrop.clone(), half(0)));
    game.spawn((Camera2d, game.target.clone(), backdrop, half(80), Transform::from_xyz(60.0, 0.0, 0.0)));
    game.assert_shows([([19, 90], RED), ([21, 90], GREEN), ([61, 90], RED), ([81, 90], GREEN), ([111, 90], RED)]);
    game.assert_shows([([5, 30], [127, 127, 255, 255]), ([150, 30], [127, 127, 255, 255])]);
}

#[test]
fn a_scenes_grade_reaches_the_hero_and_not_what_is_in_front_of_the_foreground() {
    let mut game = Game::new();
    let backdrop =
        game.load("version = 1\n[camera]\ngrade = { vignette = 1 }\n[[sprite]]\ncolor = '#fff'\nsize = [2, 2]");
    game.equip(backdrop);
    game.spawn(Sprite::from_color(Color::WHITE, Vec2::splat(400.0)));
    game.spawn((Sprite::from_color(Color::WHITE, Vec2::splat(10.0)), Transform::from_xyz(80.0, 60.0, 600.0)));
    game.assert_shows([([70, 60], WHITE), ([0, 0], BLACK), ([159, 0], WHITE)]);
}

#[test]
fn an_hdr_camera_shows_opaque_colours_unchanged() {
    let mut game = Game::new();
    let backdrop = game.load(&POST.replace("#f00", "#804020"));
    game.equip((backdrop, Hdr));
    game.spawn((
        Sprite::from_color(Color::srgb_u8(20, 90, 200), Vec2::splat(10.0)),
        Transform::from_xyz(-60.0, 0.0, 0.0),
    ));
    game.assert_shows([([5, 100], [128, 64, 32, 255]), ([80, 100], GREEN), ([20, 60], [20, 90, 200, 255])]);
}

#[test]
fn saving_a_file_that_a_scene_names_reloads_the_backdrop() {
    let mut game = Game::new();
    let image = game.folder.path().join("art/sky.png");
    let paint = |color: [u8; 4]| {
        let size = bevy::render::render_resource::Extent3d { width: 200, height: 200, depth_or_array_layers: 1 };
        let mut picture = Image::default();
        picture.resize(size);
        picture.data = Some(color.repeat(200 * 200));
        picture.try_into_dynamic().unwrap().save(&image).unwrap();
    };
    fs::create_dir(image.parent().unwrap()).unwrap();
    paint(GREEN);
    let backdrop = game.load("version = 1\n[[sprite]]\nimage = 'art/sky.png'");
    game.equip(backdrop);
    game.assert_shows([([80, 60], GREEN)]);
    paint(BLUE);
    let has_reloaded = (0..100).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        game.colors([[80, 60]]) == [BLUE]
    });
    assert!(has_reloaded);
}

#[test]
fn a_bad_scene_fails_with_its_file_line_and_cause() {
    let mut game = Game::new();
    fs::write(game.folder.path().join("bad.toml"), "version = 1\n[[sprite]]\nimage = 'gone.png'").unwrap();
    let error = headless::load(&mut game.app, "bad.toml").unwrap_err();
    assert!(error.contains("bad.toml:3") && error.contains("gone.png"), "{error}");
    fs::write(game.folder.path().join("nosy.toml"), "version = 1\n[[sprite]]\nimage = '../other.png'").unwrap();
    let error = headless::load(&mut game.app, "nosy.toml").unwrap_err();
    assert!(error.contains("nosy.toml:3") && error.contains("outside the assets' folder"), "{error}");
}

#[test]
fn weather_falls_behind_and_in_front_of_sprites_and_stops_when_it_is_despawned() {
    let mut game = Game::new();
    let wall = game.spawn(Sprite::from_color(Color::srgb(0.0, 0.0, 1.0), Vec2::splat(400.0)));
    let snow = game.spawn(Weather { count: Some(5000.0), color: Some(Color::srgb(1.0, 0.0, 0.0)), ..default() });
    let ink = |game: &mut Game, z: f32| {
        game.app.world_mut().entity_mut(wall).insert(Transform::from_xyz(0.0, 0.0, z));
        game.pixels().chunks(4).filter(|pixel| pixel[0] > 30).count()
    };
    let [all, near, none] = [-600.0, 0.0, 600.0].map(|z| ink(&mut game, z));
    assert!(none == 0 && near > 100 && all > near + 100, "{all}, {near} and {none}");
    game.app.world_mut().despawn(snow);
    assert_eq!(ink(&mut game, -600.0), 0);
}

#[test]
fn meshes_tile_maps_and_text_repeat() {
    let mut game = Game::new();
    let every = Repeat::every(Vec2::X * 50.0);
    let material = game.add::<ColorMaterial>(Color::srgb(1.0, 0.0, 0.0));
    let mesh = Mesh2d(game.add(Rectangle::new(20.0, 20.0)));
    game.spawn((mesh, MeshMaterial2d(material), every, Transform::from_xyz(0.0, 40.0, 0.0)));
    let mut tiles = Image::default();
    tiles.resize(bevy::render::render_resource::Extent3d { width: 1, height: 2, depth_or_array_layers: 1 });
    tiles.data = Some([BLUE, GREEN].concat());
    tiles.reinterpret_stacked_2d_as_array(2).unwrap();
    let chunk = TilemapChunk {
        chunk_size: UVec2::new(2, 1),
        tile_display_size: UVec2::splat(20),
        tileset: game.add(tiles),
        ..default()
    };
    game.spawn((
        chunk,
        TilemapChunkTileData([0, 1].map(|index| Some(TileData::from_tileset_index(index))).into()),
        Repeat::X,
    ));
    game.spawn((Text2d::new("Hi"), every, Transform::from_xyz(0.0, -40.0, 0.0)));

    game.assert_shows([([30, 20], RED), ([55, 20], BLACK), ([80, 20], RED), ([130, 20], RED)]);
    game.assert_shows([([10, 60], GREEN), ([30, 60], BLUE), ([90, 60], GREEN), ([150, 60], BLUE)]);
    let pixels = game.pixels();
    let patch =
        |left: usize| (85..115).flat_map(|y| &pixels[(y * 160 + left) * 4..][..50 * 4]).copied().collect::<Vec<_>>();
    assert!(patch(55).chunks(4).filter(|pixel| pixel[0] > 128).count() > 20);
    assert!(patch(5) == patch(55) && patch(55) == patch(105));
}
