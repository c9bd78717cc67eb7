//! The examples of the guides in `docs`, word for word.

use std::error::Error;

use multiplane::{
    formats::{LevelEvent, LevelSet, Streamer},
    prelude::*,
    raster::{Rasterizer, unpremultiply},
    render::check_material,
};

pub fn add_pause(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let menu = Layer::new("menu").with_screen_anchor([0.5, 0.5]);
    let menu = game.stage.layers.add_in_front_of(LayerId::TIP, menu)?;
    let shade = Sprite::solid(Color::BLACK.with_alpha(140), [1.0, 1.0]).with_layer(menu).with_z(-1.0);
    game.world.spawn((shade, FillsView));
    game.world.spawn((Transform::default(), Label::new("Paused").with_style(TextStyle::new(48.0)).with_layer(menu)));

    game.on_frame(move |_world, stage, context| {
        if context.input().pressed(KeyCode::Escape) {
            stage.pace.toggle_pause();
        }
        stage.layers[menu].visible = stage.pace.paused;
    });
    Ok(())
}

pub fn platformer_camera(world: &mut World, hero: Entity) -> Result<Entity, Box<dyn Error>> {
    world.insert_one(hero, Grounded(true))?; // set this to false during a jump
    let camera = world.spawn(presets::platformer(Camera::default(), hero));
    world.insert_one(camera, Bounds::new([0.0, 0.0], [4000.0, 1200.0]))?;
    Ok(camera)
}

pub fn use_pixel_grid(game: &mut HecsGame, camera: Entity) -> Result<(), Box<dyn Error>> {
    game.stage.filter = Filter::Nearest;
    game.world.get::<&mut Camera>(camera)?.scaling = Scaling::Integer([320, 180]);
    Ok(game.world.insert_one(camera, PixelSnap::new(1.0))?)
}

pub fn add_minimap(game: &mut HecsGame, hero: Entity) {
    let minimap = Camera::default()
        .with_viewport(Rect::new([0.48, 0.04], [0.98, 0.22]))
        .with_order(1) // draws over the main camera
        .with_scaling(Scaling::FixedHeight(180.0))
        .with_background(Color::rgb(200, 215, 240))
        .with_shown_layers([LayerId::MAP, LayerId::ACTOR]);
    let minimap = game.world.spawn((minimap, Target(hero), Bounds::new([0.0, 0.0], [1280.0, 180.0])));

    // The minimap would draw over a pause menu, so hide the minimap during a pause.
    game.on_frame(move |world, stage, _context| {
        world.get::<&mut Camera>(minimap).unwrap().enabled = !stage.pace.paused;
    });
}

pub fn add_zone(world: &mut World, camera: Entity) -> Result<(), Box<dyn Error>> {
    let zone = Zone::circle(Key(1), [400.0, 140.0], 150.0).with_zoom(1.5).with_soft_edge(40.0);
    world.spawn((Zones::new([zone]),));
    Ok(world.insert_one(camera, Zoning::default())?)
}

pub fn play_cutscene(world: &mut World, camera: Entity) -> Result<(), Box<dyn Error>> {
    let cues = [Cue::go_to([900.0, 90.0], 2.0), Cue::shake(0.8, 1.0), Cue::back(1.5)];
    Ok(world.insert_one(camera, Sequence::new(cues))?)
}

pub fn ride_rail(world: &mut World, camera: Entity) -> Result<(), Box<dyn Error>> {
    let mut rail = Rail::curve([[0.0, 0.0], [600.0, -200.0], [1200.0, 0.0]])?;
    rail.speed = Some(90.0);
    Ok(world.insert_one(camera, rail)?)
}

pub fn add_shots(world: &mut World, hero: Entity) -> Entity {
    let camera = world.spawn((Camera::default(), Director::default()));
    world.spawn((Camera::default(), Target(hero), Follow::eased(0.3), Shot::new(camera, 1)));
    world.spawn((Camera::at([900.0, 0.0]).with_zoom(2.0), Shot::new(camera, 0))) // the boss's shot
}

pub fn add_button(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let menu = Layer::new("buttons").with_screen_anchor([1.0, 1.0]);
    let menu = game.stage.layers.add_in_front_of(LayerId::TIP, menu)?;
    let panel = Sprite::solid(Color::rgb(60, 50, 110), [100.0, 40.0]).with_layer(menu);
    let button = game.world.spawn((Transform::at([-70.0, -40.0]), panel));
    game.world.spawn((Transform::default(), Label::new("Quit"), Parent::new(button)));

    game.on_frame(move |world, stage, context| {
        if context.input().tap().and_then(|pixel| pick::<Transform>(world, stage, pixel)) == Some(button) {
            context.quit();
        }
    });
    Ok(())
}

pub fn add_beacon(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let sheet = load_sheet("assets/platformer/things.json", &Disk, &mut game.stage)?;
    let sprite = sheet.sprite("beacon_lit")?.with_anchor([0.5, 1.0]);
    let beacon = game.world.spawn((Transform::at([230.0, 144.0]), sprite, sheet.clip("beacon_lit")?.clone()));
    game.world.spawn((Transform::at([0.0, -60.0]), sheet.sprite("heart")?, Parent::new(beacon)));
    Ok(())
}

pub fn load_level(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let HecsGame { world, stage, .. } = game;
    stage.background = Color::rgb(70, 60, 120);
    stage.filter = Filter::Nearest;
    let map = load_map("assets/platformer/meadow.tmx", &Disk, MapOptions::default(), world, stage)?;
    let start = map.objects(world).find(|(_, object)| object.class == "start");
    let start = start.map(|(_, object)| object.bounds().center()).ok_or("the map has no start")?;

    let hero = Sprite::solid(Color::rgb(255, 138, 61), [12.0, 24.0]).with_anchor([0.5, 1.0]);
    let hero = world.spawn((Transform::at(start), hero));
    let bounds = map.camera_bounds(world);
    world.spawn((Camera::default().with_zoom(2.0), Target(hero), bounds));
    Ok(())
}

pub fn dig(world: &mut World, stage: &Stage, point: [f64; 2]) {
    for (transform, tiles) in world.query_mut::<(&Transform, &mut TileMap)>() {
        let cell = tiles.placed(transform, stage.y_up).cell_at(point);
        tiles.set(cell, 0); // 0 is an empty cell
    }
}

pub fn stream_levels(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let levels = LevelSet::open("assets/platformer/valley.world", &Disk, MapOptions::default(), &game.stage)?;
    game.world.spawn((Camera::default(), levels.camera_bounds(0)));
    let mut streamer = Streamer::<Map>::new(levels, Disk);
    game.on_frame(move |world, stage, _context| {
        for event in streamer.update::<Transform>(world, stage) {
            if let LevelEvent::Failed(_, problem) = event {
                eprintln!("{problem}");
            }
        }
    });
    Ok(())
}

pub fn add_endless_hills(world: &mut World) {
    let mut map = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
    let rock = map.add_tile(Tile::solid(Color::rgb(90, 80, 100), [16.0, 16.0]));
    let hills = TileSource::new(move |[x, y]| if f64::from(y) > 6.0 * (f64::from(x) / 9.0).sin() { rock } else { 0 });
    world.spawn((Transform::default(), map, hills));
}

pub fn make_mountains_waver(stage: &mut Stage) -> Result<(), Box<dyn Error>> {
    let wgsl = "
        fn material(fragment: Fragment) -> vec4f {
            let sway = sin(fragment.position.y * 0.5 + fragment.time * 3.0) * parameters[0].x;
            return image(fragment.uv + vec2(sway, 0.0));
        }";
    let waves = Material::new("waves", wgsl).with_parameters([[0.02, 0.0, 0.0, 0.0]]);
    check_material(&waves)?;
    let mountains = stage.layers.find("mountains")?;
    stage.layers[mountains].material = stage.materials.add(waves);
    Ok(())
}

pub fn draw_one_frame() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut world = World::new();
    let mut stage = Stage::new([640, 360]);
    stage.background = Color::rgb(36, 28, 68);
    let towers = stage.layers.add(Layer::new("towers").with_parallax([0.5, 1.0]).with_repeat([150.0, 0.0]))?;
    let tower = Sprite::solid(Color::rgb(90, 70, 140), [90.0, 260.0]).with_layer(towers);
    world.spawn((Transform::at([0.0, 50.0]), tower));
    let hero = world.spawn((Transform::at([900.0, 0.0]), Sprite::solid(Color::WHITE, [32.0, 48.0])));
    world.spawn((Camera::default(), Follow::eased(0.28), Target(hero)));
    let mut frame = Frame::default();
    let mut rasterizer = Rasterizer::default();
    let mut pixels = Vec::new();

    // On every frame, after your game has moved its entities:
    update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
    extract::<Transform>(&world, &stage, &mut frame);
    rasterizer.render(&frame, &mut pixels)?;

    unpremultiply(&mut pixels); // now 8-bit RGBA, which a crate such as `image` can save
    Ok(pixels)
}
