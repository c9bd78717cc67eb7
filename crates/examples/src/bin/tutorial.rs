//! The finished game of `docs/tutorial.md`. Run it from the repository's root, where it finds its art.

use std::error::Error;

use multiplane::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = HecsGame::new();
    let hero = add_hero(&mut game)?;
    let camera = add_camera(&mut game);
    add_ground(&mut game)?;
    follow_hero(&mut game, camera, hero)?;
    add_bounds(&mut game, camera, hero)?;
    add_backdrop(&mut game)?;
    add_snow(&mut game);
    add_light(&mut game, camera, hero)?;
    add_sparks(&mut game, hero)?;
    Ok(App::new(Settings::new("Lantern"))?.run(game)?)
}

/// Spawns a fox that the player steers left and right.
pub fn add_hero(game: &mut HecsGame) -> Result<Entity, Box<dyn Error>> {
    let sheet = load_sheet("assets/platformer/hero.json", &Disk, &mut game.stage)?;
    let idle = sheet.clip("idle")?.clone();
    let run = sheet.clip("run")?.clone();
    let sprite = sheet.sprite("idle")?.with_anchor([0.5, 1.0]);
    let hero = game.world.spawn((Transform::at([40.0, 144.0]), sprite, idle.clone()));

    game.on_step(move |world, stage, context| {
        let [direction, _] = context.input().direction();
        let (transform, animation) = world.query_one_mut::<(&mut Transform, &mut Animation)>(hero).unwrap();
        transform.position[0] += 90.0 * direction * context.dt();
        if direction == 0.0 {
            animation.play(&idle, stage.time);
        } else {
            animation.play(&run, stage.time);
            transform.scale[0] = direction.signum(); // -1 mirrors the fox
        }
    });
    Ok(hero)
}

/// Spawns a camera that stands still.
pub fn add_camera(game: &mut HecsGame) -> Entity {
    game.stage.background = Color::rgb(70, 60, 120);
    game.stage.filter = Filter::Sharp; // keeps pixel art crisp
    game.world.spawn((Camera::at([160.0, 90.0]).with_scaling(Scaling::FixedHeight(180.0)),))
}

/// Spawns 1,280 units of ground, with trees.
pub fn add_ground(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let tileset = load_image("assets/platformer/tiles.png", &Disk, &mut game.stage)?;
    let cut = |corner, size| tileset.region(corner, size).ok_or("the region is outside the tileset");

    let mut ground = TileMap::new(TileLayout::orthogonal([16.0, 16.0]));
    let grass = ground.add_tile(Tile::new(cut([16, 0], [16, 16])?));
    let earth = ground.add_tile(Tile::new(cut([16, 16], [16, 16])?));
    for (row, tile) in [(9, grass), (10, earth), (11, earth)] {
        ground.set_row([0, row], &[tile; 80]);
    }
    game.world.spawn((Transform::default(), ground));

    let tree = Sprite::new(cut([0, 128], [80, 96])?).with_anchor([0.5, 1.0]).with_layer(LayerId::MAP);
    for x in [130.0, 365.0, 560.0, 830.0, 1180.0] {
        game.world.spawn((Transform::at([x, 144.0]), tree));
    }
    Ok(())
}

/// Makes the camera follow the hero.
pub fn follow_hero(game: &mut HecsGame, camera: Entity, hero: Entity) -> Result<(), Box<dyn Error>> {
    let follow = Follow::eased(0.25).with_look_ahead([0.6, 0.0]);
    Ok(game.world.insert(camera, (Target(hero), follow))?)
}

/// Keeps the view and the hero inside the level.
pub fn add_bounds(game: &mut HecsGame, camera: Entity, hero: Entity) -> Result<(), Box<dyn Error>> {
    game.world.insert_one(camera, Bounds::new([0.0, 0.0], [1280.0, 180.0]))?;
    game.on_step(move |world, _stage, _context| {
        let mut transform = world.get::<&mut Transform>(hero).unwrap();
        transform.position[0] = transform.position[0].clamp(12.0, 1268.0);
    });
    Ok(())
}

/// Adds four layers that scroll at their own speeds and repeat.
pub fn add_backdrop(game: &mut HecsGame) -> Result<(), Box<dyn Error>> {
    let planes = [("sky", 0.0, 0.0), ("mountains", 0.1, 50.0), ("hills", 0.25, 80.0), ("forest", 0.5, 80.0)];
    for (name, speed, top) in planes {
        let layer = Layer::new(name).with_parallax([speed, 1.0]).with_repeat([480.0, 0.0]);
        let layer = game.stage.layers.add(layer)?;
        let image = load_image(format!("assets/platformer/{name}.png"), &Disk, &mut game.stage)?;
        game.world.spawn((Transform::at([0.0, top]), Sprite::new(image).with_anchor([0.5, 0.0]).with_layer(layer)));
    }
    Ok(())
}

/// Makes it snow.
pub fn add_snow(game: &mut HecsGame) {
    let snow = Weather::snow().with_size(2.5).with_count(8000.0).with_velocity([-8.0, 24.0]);
    game.world.spawn((snow,));
}

/// Darkens the world, and gives the hero a light.
pub fn add_light(game: &mut HecsGame, camera: Entity, hero: Entity) -> Result<(), Box<dyn Error>> {
    game.world.get::<&mut Camera>(camera)?.lens.ambient = Color::rgb(100, 105, 170);
    let lantern = Light::new(Color::rgb(255, 190, 110), 110.0).with_intensity(1.4).with_flicker(0.15);
    Ok(game.world.insert_one(hero, lantern.with_position([0.0, -12.0]))?)
}

/// Spawns sparks for the hero to collect, and shows how many are left.
pub fn add_sparks(game: &mut HecsGame, hero: Entity) -> Result<(), Box<dyn Error>> {
    struct Spark;
    let things = load_sheet("assets/platformer/things.json", &Disk, &mut game.stage)?;
    let sprite = things.sprite("spark")?.with_blend(Blend::Unlit);
    for number in 2..=25 {
        game.world.spawn((Transform::at([50.0 * f64::from(number), 132.0]), sprite, Spark));
    }
    game.on_step(move |world, _stage, _context| {
        let hero_x = world.get::<&Transform>(hero).unwrap().position[0];
        let sparks = world.query_mut::<(Entity, &Transform)>().with::<&Spark>();
        if let Some((spark, _)) = sparks.into_iter().find(|(_, at)| (at.position[0] - hero_x).abs() < 8.0) {
            world.despawn(spark).unwrap();
        }
    });

    let hud = Layer::new("hud").with_screen_anchor([0.0, 0.0]);
    let hud = game.stage.layers.add_in_front_of(LayerId::TIP, hud)?;
    let label = Label::new("").with_style(TextStyle::new(24.0)).with_anchor([0.0, 0.0]).with_layer(hud);
    let score = game.world.spawn((Transform::at([16.0, 12.0]), label));
    let mut typesetter = Typesetter::new(Fonts::latin());
    game.on_frame(move |world, stage, _context| {
        let left = world.query_mut::<&Spark>().into_iter().count();
        let text = if left == 0 { "You win!".to_owned() } else { format!("Sparks left: {left}") };
        world.get::<&mut Label>(score).unwrap().set_text(&text);
        typesetter.update::<Transform>(world, stage);
    });
    Ok(())
}
