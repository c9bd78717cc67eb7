//! The tile maps, each layer as one of Bevy's own tilemap chunks.

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    sprite_render::{AlphaMode2d, TileData, TilemapChunk, TilemapChunkTileData},
};

use crate::{
    Frame, Parallax,
    bench::{SHEET_SIDE, TILE, Tiling, sheet},
};

/// The sheet's cells as the layers of an array texture.
fn tileset() -> Image {
    let sheet = sheet();
    let row = |at: u32| &sheet[(((at / 128 * 16 + at % 16) * SHEET_SIDE + at / 16 % 8 * 16) * 4) as usize..][..64];
    let texels = (0..64 * 16).flat_map(row).copied().collect();
    let size = Extent3d { width: 16, height: 16, depth_or_array_layers: 64 };
    let image =
        Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image { sampler: ImageSampler::nearest(), ..image }
}

pub fn spawn(app: &mut App, tiling: Tiling) {
    let (ecs, [columns, rows]) = (app.world_mut(), tiling.cells);
    let tileset = ecs.resource_mut::<Assets<Image>>().add(tileset());
    let middle = Vec2::new(columns as f32, -(rows as f32)) * TILE / 2.0;
    for layer in 0..tiling.layers {
        // Its rows run upward.
        let tile = |at: u32| {
            Some(TileData::from_tileset_index(Tiling::cell(layer, [at % columns, rows - 1 - at / columns]) as u16))
        };
        ecs.spawn((
            TilemapChunk {
                chunk_size: tiling.cells.into(),
                tile_display_size: UVec2::splat(TILE as u32),
                tileset: tileset.clone(),
                alpha_mode: AlphaMode2d::Blend,
            },
            TilemapChunkTileData((0..columns * rows).map(tile).collect()),
            Transform::from_translation(middle.extend(layer as f32)),
            Parallax(tiling.parallax(layer)),
        ));
    }
    let pan = move |frame: Res<Frame>,
                    mut camera: Single<&mut Transform, With<Camera>>,
                    mut layers: Query<(&mut Transform, &Parallax), Without<Camera>>| {
        let (left, half) = (tiling.view_left(frame.0), UVec2::from(tiling.screen).as_vec2() / 2.0 / tiling.zoom);
        **camera =
            Transform::from_xyz(left + half.x, -half.y, 0.0).with_scale(Vec2::splat(tiling.zoom.recip()).extend(1.0));
        for (mut transform, Parallax(factor)) in &mut layers {
            transform.translation.x = middle.x + left * (1.0 - factor);
        }
    };
    app.add_systems(Update, pan.run_if(resource_exists::<Frame>));
}
