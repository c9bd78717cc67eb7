//! What a backdrop costs beside the same layers as Bevy's sprites: `backdrop_cost [FILE...]`.
//!
//! Three headless apps take turns in one run, at 1280 x 720. Each has a hero. One has nothing else, one shows the file
//! as a `Backdrop`, and one has no plugin and a still sprite for each image that the scene has in view. So only the
//! backdrop pays for moving, and for any weather, floors, fog and water.

use std::{collections::HashMap, path::Path};

use bevy::{
    asset::{RenderAssetUsages, UnapprovedPathMode},
    prelude::*,
    render::{
        render_resource::{Extent3d, TextureDimension, TextureFormat},
        settings::WgpuSettings,
    },
};
use bevy_multiplane::{
    multiplane_core::{Frame, frame::Texture},
    prelude::*,
};
use multiplane_bevy_examples::headless::{self, median};

const SIZE: [u32; 2] = [1280, 720];
const FRAMES: usize = 60;

fn main() -> Result {
    let mut files: Vec<String> = std::env::args().skip(1).collect();
    if files.is_empty() {
        files.push(concat!(env!("CARGO_MANIFEST_DIR"), "/layers.toml").into());
    }
    for file in files {
        let path = Path::new(&file).canonicalize()?;
        let root = path.parent().ok_or("the file has no folder")?;
        for msaa in [Msaa::default(), Msaa::Off] {
            let (mut ours, camera) = new_app(root, msaa, true);
            let scene = headless::load(&mut ours, &path.strip_prefix(root)?.to_string_lossy())?;
            ours.world_mut().entity_mut(camera).insert(Backdrop::new(scene));
            headless::advance(&mut ours, 0.0);
            let (mut plain, _) = new_app(root, msaa, false);
            let frame = &ours.world().get::<CameraFrame>(camera).ok_or("the backdrop has no frame")?.frame;
            let count = spawn_as_sprites(plain.world_mut(), frame);

            let (mut empty, _) = new_app(root, msaa, false);

            let mut all = || [&mut empty, &mut plain, &mut ours].map(|app| headless::advance(app, 1.0 / 60.0));
            let frames: Vec<_> = (0..FRAMES + 10).map(|_| all()).skip(10).collect();
            let [hero, sprites, backdrop] = [0, 1, 2].map(|app| median(frames.iter().map(|times| times[app])));
            let ratio = median(frames.iter().map(|[hero, sprites, backdrop]| (backdrop - hero) / (sprites - hero)));
            println!("{file}, {msaa:?}: {hero:.1} ms with only the hero, {sprites:.1} with {count} sprites,");
            println!("    {backdrop:.1} with the backdrop, which adds {ratio:.2} times as much as the sprites do");
        }
    }
    Ok(())
}

fn new_app(root: &Path, msaa: Msaa, has_plugin: bool) -> (App, Entity) {
    let assets = AssetPlugin {
        file_path: root.to_string_lossy().into(),
        watch_for_changes_override: Some(false),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    let mut app = headless::app(assets, WgpuSettings::default().into(), has_plugin);
    let target = headless::target(&mut app, SIZE);
    app.world_mut().spawn(Sprite::from_color(Color::WHITE, Vec2::splat(48.0)));
    let camera = app.world_mut().spawn((Camera2d, target, msaa)).id();
    (app, camera)
}

/// Spawns a sprite for each textured quad of a frame, and returns their number.
fn spawn_as_sprites(world: &mut World, frame: &Frame) -> usize {
    let mut images = world.resource_mut::<Assets<Image>>();
    let pages: HashMap<_, _> = frame.textures.iter().map(|page| (page.id(), images.add(image_of(page)))).collect();
    let is_image = |draw| frame.particles_of(draw).is_none() && frame.floor_of(draw).is_none();
    let quads = frame.flatten_all().filter(|flat| is_image(flat.draw));
    let sprites = quads.zip(0..).filter_map(|(flat, order)| {
        let corners = flat
            .corners()
            .map(|corner| (Vec2::from(corner) - UVec2::from(SIZE).as_vec2() / 2.0) * Vec2::new(1.0, -1.0));
        let area = corners.into_iter().fold(Rect::EMPTY, |all, corner| all.union_point(corner));
        let [left, top, right, bottom] = flat.quad.source.map(f32::from);
        let rect = Some(Rect::new(left, top, right, bottom));
        let sprite =
            Sprite { image: pages[&flat.texture()?].clone(), rect, custom_size: Some(area.size()), ..default() };
        Some((sprite, Transform::from_translation(area.center().extend(order as f32 * 0.01 - 500.0))))
    });
    world.spawn_batch(sprites.collect::<Vec<_>>()).count()
}

fn image_of(page: &Texture) -> Image {
    let [width, height] = page.size();
    let clear = vec![[0; 4]; width as usize];
    let bytes = (0..height).flat_map(|y| page.row(y).unwrap_or(&clear).as_flattened()).copied().collect();
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::RENDER_WORLD)
}
