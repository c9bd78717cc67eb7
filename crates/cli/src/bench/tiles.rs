//! The tile map workloads, written against the public API as a game would be.

use anyhow::{Result, ensure};
use multiplane_core::{
    Camera, Filter, Frame, Layer, Stage, Tile, TileLayout, TileMap, Transform, extract,
    hecs::{Entity, World},
    update,
};

use super::{Scene, workloads::*};

const TILE_LIMIT: u64 = 1 << 24;

pub struct TileScene {
    tiling: Tiling,
    world: World,
    stage: Stage,
    camera: Entity,
}

impl TileScene {
    pub fn new(tiling: Tiling) -> Result<Self> {
        let Tiling { screen, layers, cells: [columns, rows], zoom, .. } = tiling;
        ensure!(
            layers as u64 * u64::from(columns) * u64::from(rows) <= TILE_LIMIT,
            "that would be more than {TILE_LIMIT} tiles"
        );
        let (mut world, mut stage) = (World::new(), Stage::new(screen));
        stage.filter = Filter::Nearest;
        let (sheet, side) = (stage.textures.add([SHEET_SIDE; 2], &sheet())?, f64::from(TILE));
        let middle = screen.map(|side| f64::from(side) / 2.0 / f64::from(zoom));
        for index in 0..layers {
            let mut layer = Layer::new(index.to_string());
            (layer.parallax.factor[0], layer.parallax.origin) = (tiling.parallax(index).into(), middle);
            let mut map = TileMap::new(TileLayout::orthogonal([side; 2])).with_layer(stage.layers.add(layer)?);
            for image in sheet.cells([8, 8]) {
                let mut tile = Tile::new(image);
                (tile.size, tile.center) = ([side; 2], [side / 2.0, -side / 2.0]);
                map.add_tile(tile);
            }
            for y in 0..rows {
                map.set_row([0, y as i32], &Vec::from_iter((0..columns).map(|x| Tiling::cell(index, [x, y]) + 1)));
            }
            world.spawn((Transform::default(), map));
        }
        let camera = world.spawn((Camera::at(middle).with_zoom(zoom.into()),));
        Ok(Self { tiling, world, stage, camera })
    }
}

impl Scene for TileScene {
    fn step(&mut self, number: usize, frame: &mut Frame) -> Result<()> {
        let half_width = self.tiling.screen[0] as f32 / 2.0 / self.tiling.zoom;
        self.world.get::<&mut Camera>(self.camera)?.position[0] = (self.tiling.view_left(number) + half_width).into();
        update::<Transform>(&mut self.world, &mut self.stage, 1.0 / 60.0);
        extract::<Transform>(&self.world, &self.stage, frame);
        Ok(())
    }
}
