//! The tile map workloads, written against the public API as a game would be.

use anyhow::{Result, ensure};
use multiplane_core::{
    Camera, Filter, Frame, Layer, Stage, Tile, TileLayout, TileMap, Transform, extract, hecs::World, update,
};

use super::workloads::*;

const TILE_LIMIT: u64 = 1 << 24;

/// Builds the tile layers, and returns the function that pans the camera for a frame number and extracts that frame.
pub fn spawn(tiling: Tiling) -> Result<impl FnMut(usize, &mut Frame) -> Result<()>> {
    let Tiling { screen, layers, cells: [columns, rows], zoom, .. } = tiling;
    let count = layers as u64 * u64::from(columns) * u64::from(rows);
    ensure!(count <= TILE_LIMIT, "that would be more than {TILE_LIMIT} tiles");
    let mut world = World::new();
    let mut stage = Stage::new(screen);
    stage.filter = Filter::Nearest;
    let sheet = stage.textures.add([SHEET_SIDE; 2], &sheet())?;
    let side = f64::from(TILE);
    let middle = screen.map(|side| f64::from(side) / 2.0 / f64::from(zoom));
    for index in 0..layers {
        let mut layer = Layer::new(index.to_string());
        layer.parallax.factor[0] = tiling.parallax(index).into();
        layer.parallax.origin = middle;
        let mut map = TileMap::new(TileLayout::orthogonal([side; 2])).with_layer(stage.layers.add(layer)?);
        for image in sheet.cells([8, 8]) {
            let mut tile = Tile::new(image);
            tile.size = [side; 2];
            tile.center = [side / 2.0, -side / 2.0];
            map.add_tile(tile);
        }
        for y in 0..rows {
            map.set_row([0, y as i32], &Vec::from_iter((0..columns).map(|x| Tiling::cell(index, [x, y]) + 1)));
        }
        world.spawn((Transform::default(), map));
    }
    let camera = world.spawn((Camera::at(middle).with_zoom(zoom.into()),));
    Ok(move |number, frame: &mut Frame| {
        let half_width = tiling.screen[0] as f32 / 2.0 / tiling.zoom;
        world.get::<&mut Camera>(camera)?.position[0] = (tiling.view_left(number) + half_width).into();
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    })
}
