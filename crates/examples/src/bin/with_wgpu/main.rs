//! A wgpu application with its own device and render pass, which is sRGB and multisampled, and has a depth buffer. The
//! application's 3D model walks on an isometric Multiplane map, behind one house and in front of another. One sprite
//! shows a texture that the application owns.
//!
//! `cargo run -p multiplane-examples --bin with_wgpu -- picture.png`

mod host;

use host::{COLOR, DEPTH, Host, SAMPLES, SIZE};
use multiplane::{
    hecs::World,
    render::{Renderer, TargetSettings},
    *,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = Host::new()?;
    let target = TargetSettings::new(COLOR).with_sample_count(SAMPLES).with_depth_format(DEPTH);
    let mut renderer = Renderer::new(&host.device, target);
    let mut world = World::new();
    let mut stage = Stage::new(SIZE);
    let mut frame = Frame::default();
    stage.layers[LayerId::ACTOR].y_sort = true;

    let grid = Isometric::new([64.0, 32.0]);
    let mut ground = TileMap::new(TileLayout::isometric([64.0, 32.0]));
    let diamond = |index: u32| {
        if (index % 64).abs_diff(32) + 2 * (index / 64).abs_diff(16) < 32 { [90, 150, 90, 255] } else { [0; 4] }
    };
    let grass =
        ground.add_tile(Tile::new(stage.textures.add([64, 32], &(0..64 * 32).flat_map(diamond).collect::<Vec<u8>>())?));
    (0..8).for_each(|row| ground.set_row([0, row], &[grass; 8]));
    world.spawn((Transform::default(), ground));
    for (cell, color) in [([3, 4], Color::rgb(200, 90, 70)), ([5, 4], Color::rgb(120, 60, 140))] {
        world
            .spawn((Transform::at(grid.cell_center(cell)), Sprite::solid(color, [44.0, 70.0]).with_anchor([0.5, 1.0])));
    }
    let (banner, banner_id) = stage.textures.add_external([1, 1])?;
    renderer.bind_external(&host.device, banner_id, Some(&host.banner()));

    // A slot sprite draws nothing, but reserves the 3D model's place in the draw order of the y-sorted houses.
    let hero = world.spawn((Transform::default(), Sprite::slot([40.0, 60.0]).with_anchor([0.5, 0.85])));
    let name_tag =
        world.spawn((Transform::default(), Sprite::new(banner).with_size([60.0, 8.0]).with_layer(LayerId::TIP)));
    let camera = world.spawn((Camera::default(), Target(hero)));
    for step in 0..=60 {
        let [x, y] = grid.to_world([4.5, 1.5 + f64::from(step) / 20.0]);
        world.get::<&mut Transform>(hero)?.position = [x, y];
        world.get::<&mut Transform>(name_tag)?.position = [x, y - 50.0];
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
    }

    extract::<Transform>(&world, &stage, &mut frame);
    let to_clip = stage.view(&*world.get::<&Camera>(camera)?).clip_matrix(world.get::<&Transform>(hero)?.position);
    let slot = frame.draws.iter().position(|draw| draw.slot == Some(hero.into())).ok_or("the hero is out of view")?;
    let prepared = renderer.prepare(&host.device, &host.queue, &frame)?;
    let pixels = host.picture(target.clear_color(frame.background), |pass| {
        prepared.render_draws(pass, ..slot);
        host.draw_model(pass, to_clip);
        prepared.render_draws(pass, slot..);
    })?;
    let path = std::env::args().nth(1).unwrap_or("with_wgpu.png".into());
    Ok(image::save_buffer(path, &pixels, SIZE[0], SIZE[1], image::ColorType::Rgba8)?)
}
