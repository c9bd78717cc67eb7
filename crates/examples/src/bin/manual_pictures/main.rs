//! Plays the tutorial's steps and the guides' examples, checks what they do, and redraws their pictures in
//! `docs/pictures`. With `--check` it draws nothing, and needs no graphics adapter.

mod excerpts;
mod recipes;
#[allow(dead_code, reason = "the tutorial's `main` opens a window")]
#[path = "../tutorial.rs"]
mod tutorial;

use std::{env, error::Error, fs::File};

use image::{
    ExtendedColorType, ImageEncoder,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use multiplane::{
    app::{Event, Headless},
    prelude::*,
    raster::Rasterizer,
    render::Offscreen,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SIZE: [u32; 2] = [640, 360];
const STEPS: [&str; 8] = ["hero", "ground", "follow", "bounds", "backdrop", "weather", "light", "goal"];

fn main() -> Outcome {
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
    excerpts::check()?;
    let album = Album { draws: !env::args().any(|argument| argument == "--check") };
    tutorial_steps(&album)?;
    pause(&album)?;
    button()?;
    cameras(&album)?;
    direction()?;
    scenery(&album)?;
    levels(&album)?;
    album.save_pixels("embedding", SIZE, &recipes::draw_one_frame()?)
}

/// Writes the pictures, unless the program only checks.
struct Album {
    draws: bool,
}

impl Album {
    fn save(&self, name: &str, frame: &Frame) -> Outcome {
        let mut pixels = Vec::new();
        if self.draws && !frame.materials.is_empty() {
            Offscreen::new()?.render(frame, &mut pixels)?;
        } else {
            Rasterizer::default().render(frame, &mut pixels)?;
        }
        self.save_pixels(name, frame.size, &pixels)
    }

    fn save_pixels(&self, name: &str, [width, height]: [u32; 2], pixels: &[u8]) -> Outcome {
        if self.draws {
            let file = File::create(format!("docs/pictures/{name}.png"))?;
            let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::NoFilter);
            encoder.write_image(pixels, width, height, ExtendedColorType::Rgba8)?;
        }
        Ok(())
    }
}

/// The tutorial's game, played with no window.
struct Lantern {
    player: Headless<HecsGame>,
    hero: Entity,
    camera: Entity,
}

impl Lantern {
    /// The game as it stands after one of the [`STEPS`].
    fn after(last_step: &str, size: [u32; 2]) -> Outcome<Self> {
        let mut game = HecsGame::new();
        let hero = tutorial::add_hero(&mut game)?;
        let camera = tutorial::add_camera(&mut game);
        for step in STEPS {
            match step {
                "ground" => tutorial::add_ground(&mut game)?,
                "follow" => tutorial::follow_hero(&mut game, camera, hero)?,
                "bounds" => tutorial::add_bounds(&mut game, camera, hero)?,
                "backdrop" => tutorial::add_backdrop(&mut game)?,
                "weather" => tutorial::add_snow(&mut game),
                "light" => tutorial::add_light(&mut game, camera, hero)?,
                "goal" => tutorial::add_sparks(&mut game, hero)?,
                _ => {}
            }
            if step == last_step {
                break;
            }
        }
        Ok(Self { player: Headless::new(Settings::new("Lantern").with_size(size), game)?, hero, camera })
    }

    fn run_right(&mut self, seconds: u32) -> &Frame {
        self.player.press(KeyCode::ArrowRight);
        play(&mut self.player, seconds)
    }

    fn view(&self) -> Outcome<View> {
        let game = &self.player.game;
        let camera = game.world.get::<&Camera>(self.camera)?;
        Ok(game.stage.view(&camera))
    }

    fn hero_x(&self) -> Outcome<f64> {
        Ok(self.player.game.world.get::<&Transform>(self.hero)?.position[0])
    }
}

/// Plays for some seconds, and returns the last frame.
fn play(player: &mut Headless<HecsGame>, seconds: u32) -> &Frame {
    for _ in 0..seconds * 20 {
        player.play(0.05);
    }
    player.play(0.0)
}

fn tutorial_steps(album: &Album) -> Outcome {
    for (step, seconds) in STEPS.into_iter().zip([0, 0, 0, 18, 3, 3, 3, 3]) {
        album.save(&format!("tutorial-{step}"), Lantern::after(step, SIZE)?.run_right(seconds))?;
    }
    let mut lantern = Lantern::after("goal", SIZE)?;
    lantern.run_right(18);
    assert!((lantern.view()?.visible().max[0] - 1280.0).abs() < 0.1, "the view stops at the level's end");
    let labels = lantern.player.game.world.query_mut::<&Label>();
    assert!(labels.into_iter().any(|label| label.text() == "You win!"), "the fox collects every spark");
    Ok(())
}

fn pause(album: &Album) -> Outcome {
    let mut lantern = Lantern::after("goal", SIZE)?;
    recipes::add_pause(&mut lantern.player.game)?;
    lantern.run_right(3);
    lantern.player.press(KeyCode::Escape);
    lantern.run_right(0);
    let paused_at = lantern.hero_x()?;
    album.save("recipe-pause", lantern.run_right(1))?;
    assert_eq!(lantern.hero_x()?, paused_at, "the fox stands still during a pause");
    Ok(())
}

fn button() -> Outcome {
    let mut lantern = Lantern::after("goal", SIZE)?;
    recipes::add_button(&mut lantern.player.game)?;
    lantern.run_right(1);
    lantern.player.move_cursor([570.0, 320.0]);
    lantern.player.send(Event::MouseDown(MouseButton::Left));
    lantern.run_right(0);
    assert!(lantern.player.has_quit(), "a click on the button's label quits");
    Ok(())
}

fn cameras(album: &Album) -> Outcome {
    let mut lantern = Lantern::after("backdrop", [720, 400])?;
    recipes::use_pixel_grid(&mut lantern.player.game, lantern.camera)?;
    album.save("recipe-pixel-art", lantern.run_right(3))?;
    assert_eq!(lantern.view()?.pixels_per_unit(), 2.0, "the scale is the largest whole one that fits");

    let mut lantern = Lantern::after("backdrop", SIZE)?;
    recipes::add_minimap(&mut lantern.player.game, lantern.hero);
    album.save("recipe-minimap", lantern.run_right(5))?;

    let mut lantern = Lantern::after("hero", SIZE)?;
    lantern.camera = recipes::platformer_camera(&mut lantern.player.game.world, lantern.hero)?;
    lantern.run_right(0);
    assert!(lantern.view()?.visible().min[0].abs() < 0.1, "the view starts at the left wall");
    Ok(())
}

fn direction() -> Outcome {
    let mut lantern = Lantern::after("bounds", SIZE)?;
    recipes::add_zone(&mut lantern.player.game.world, lantern.camera)?;
    lantern.run_right(5);
    assert!(lantern.view()?.zoom() > 1.4, "the zone zooms in");

    let mut lantern = Lantern::after("bounds", SIZE)?;
    recipes::play_cutscene(&mut lantern.player.game.world, lantern.camera)?;
    lantern.run_right(2);
    assert!(lantern.view()?.center()[0] > 850.0, "the cutscene leaves the fox");

    let mut lantern = Lantern::after("hero", SIZE)?;
    recipes::ride_rail(&mut lantern.player.game.world, lantern.camera)?;
    lantern.run_right(6);
    assert!(lantern.view()?.center()[1] < -100.0, "the camera rides up the rail");

    let mut lantern = Lantern::after("hero", SIZE)?;
    let world = &mut lantern.player.game.world;
    let boss = recipes::add_shots(world, lantern.hero);
    lantern.camera = world.query_mut::<(Entity, &Director)>().into_iter().next().ok_or("no director")?.0;
    lantern.run_right(1);
    assert!(lantern.view()?.center()[0] < 200.0, "the director shows the fox");
    lantern.player.game.world.get::<&mut Shot>(boss)?.priority = 2;
    lantern.run_right(2);
    assert_eq!(lantern.view()?.center(), [900.0, 0.0], "the director blends to the boss");
    Ok(())
}

fn scenery(album: &Album) -> Outcome {
    let mut lantern = Lantern::after("backdrop", SIZE)?;
    recipes::add_beacon(&mut lantern.player.game)?;
    album.save("recipe-sprites", lantern.run_right(0))?;

    let mut lantern = Lantern::after("backdrop", SIZE)?;
    recipes::make_mountains_waver(&mut lantern.player.game.stage)?;
    album.save("recipe-material", lantern.run_right(2))?;

    let mut lantern = Lantern::after("backdrop", SIZE)?;
    lantern.player.game.stage.debug_overdraw = true;
    album.save("overdraw", lantern.run_right(3))
}

fn levels(album: &Album) -> Outcome {
    let empty_game = || Headless::new(Settings::new("Levels").with_size(SIZE), HecsGame::new());
    let tile_count = |world: &World| world.query::<&TileMap>().iter().map(|map| map.iter().count()).sum::<usize>();

    let mut player = empty_game()?;
    recipes::load_level(&mut player.game)?;
    album.save("recipe-level", play(&mut player, 0))?;
    let before = tile_count(&player.game.world);
    recipes::dig(&mut player.game.world, &player.game.stage, [80.0, 248.0]);
    assert!(tile_count(&player.game.world) < before, "the ground under the start is dug away");

    let mut player = empty_game()?;
    recipes::stream_levels(&mut player.game)?;
    play(&mut player, 1);
    assert!(tile_count(&player.game.world) > 0, "the streamer loads a level");

    let mut player = empty_game()?;
    player.game.world.spawn((Camera::at([1e6, 0.0]),));
    recipes::add_endless_hills(&mut player.game.world);
    play(&mut player, 0);
    assert!(tile_count(&player.game.world) > 0, "the hills reach a distant camera");
    Ok(())
}
