//! One layer of one level.

use std::collections::HashMap;

use multiplane_core::{Color, Image, Parallax, Tile, TileLayout, TileMap, Transform};

use super::{
    Reading,
    model::{Layer, LayerDefinition, Level},
    stacks::Stacks,
};

impl Reading<'_, '_, '_> {
    pub fn layer(&mut self, level: &Level, layer: &Layer, definition: Option<usize>) -> Result<(), String> {
        let default = LayerDefinition::default();
        let definition = definition.map_or(&default, |index| &self.definitions.layers[index]);
        let depth = [definition.parallax_factor_x, definition.parallax_factor_y]
            .map(|factor| factor.or(definition.parallax_factor).unwrap_or(0.0));
        let pivot = [definition.tile_pivot_x, definition.tile_pivot_y];
        let scales = definition.parallax_scaling.unwrap_or(true);
        let colors: HashMap<u32, Color> = (definition.int_grid_values.iter().zip(1..))
            .map(|(entry, index)| (entry.value.unwrap_or(index), entry.color.parse().unwrap_or(Color::WHITE)))
            .collect();

        // Scaled, a layer is seen as authored from the level's corner; unscaled, from its middle.
        let (corner, scale) = (level.rect().min, if scales { (1.0 - depth[0]).max(0.01) } else { 1.0 });
        let middle = [
            corner[0] + (level.px_wid - layer.px_offset_x) / 2.0,
            corner[1] + (level.px_hei - layer.px_offset_y) / 2.0,
        ];
        let id = match self.shared.get(&layer.layer_def_uid) {
            Some(&shared) => shared,
            None => {
                let own = self.builder.add_layer(&layer.identifier, |added| {
                    added.parallax =
                        Parallax::new(depth.map(|depth| 1.0 - depth)).with_origin(if scales { corner } else { middle });
                    // A level's backdrop would otherwise follow the camera into its neighbours.
                    if depth != [0.0; 2] && self.several_levels {
                        added.shown_within = level.rect();
                    }
                });
                own.map_err(|error| error.to_string())?
            }
        };
        self.shared.extend((depth == [0.0; 2]).then_some((layer.layer_def_uid, id)));

        let position = [corner[0] + layer.total_offset_x * scale, corner[1] + layer.total_offset_y * scale];
        let place = Transform::at(position).with_scale([scale; 2]);
        let mut blank = TileMap::new(TileLayout::orthogonal([layer.grid_size; 2]));
        (blank.layer, blank.visible, blank.color.a) = (id, layer.visible.unwrap_or(true), opacity(layer.opacity));
        let sheet = layer.tileset.map(|uid| self.tileset(uid)).transpose()?.flatten();
        if !layer.int_grid_csv.is_empty() {
            let mut values = grid_values(layer, &colors, blank.clone())?;
            values.visible &= sheet.is_none();
            self.builder.add_tiles(place, values)?;
        }
        if let Some(sheet) = sheet {
            self.stacked_tiles(layer, sheet, pivot, &blank)?
                .into_iter()
                .try_for_each(|tiles| self.builder.add_tiles(place, tiles))?;
        }
        layer.entity_instances.iter().try_for_each(|entity| self.entity(entity, &place, id, &blank))
    }

    /// Its image and the side of its tiles. The editor's own icons have no file, and are left out.
    pub fn tileset(&mut self, uid: i64) -> Result<Option<(Image, u32)>, String> {
        let definition = self
            .definitions
            .tilesets
            .iter()
            .find(|tileset| tileset.uid == uid)
            .ok_or(format!("there is no tileset with the uid {uid}"))?;
        let (source, side) = (definition.rel_path.clone(), definition.tile_grid_size);
        source.map(|source| Ok((self.image(&source)?, side))).transpose()
    }

    /// A cell can hold several tiles, so there is a map for the first of each, one for the second, and so on.
    fn stacked_tiles(
        &self,
        layer: &Layer,
        (sheet, side): (Image, u32),
        pivot: [f64; 2],
        blank: &TileMap,
    ) -> Result<Vec<TileMap>, String> {
        let (mut maps, mut stacks, mut numbers) = (Vec::<TileMap>::new(), Stacks::default(), HashMap::new());
        let (grid, size) = (blank.layout().cell_box([0, 0]).size()[0], f64::from(side));
        let by_rule = layer.auto_layer_tiles.iter().map(|placed| (placed, [0.0; 2]));
        for (placed, pivot) in by_rule.chain(layer.grid_tiles.iter().map(|placed| (placed, pivot))) {
            let cell = placed.px.map(|side| (side / grid).floor().clamp(-1e9, 1e9) as i32);
            let flip = [placed.f & 1 != 0, placed.f & 2 != 0];
            // A tile of another size than its cell meets it at the pivot, and is mirrored about the cell's middle.
            let corner = [0, 1].map(|axis| {
                let pivot = if flip[axis] { 1.0 - pivot[axis] } else { pivot[axis] };
                placed.px[axis] - f64::from(cell[axis]) * grid + pivot * (grid - size)
            });
            let height = stacks.add(cell, corner.map(|edge| [edge / grid, (edge + size) / grid]))?;
            maps.resize_with(maps.len().max(height + 1), || blank.clone());
            let mut tile = Tile::new(
                sheet
                    .region(placed.src, [side; 2])
                    .ok_or_else(|| format!("the tile at {:?} is outside its tileset", placed.src))?,
            );
            let [x, y] = corner.map(|edge| edge + size / 2.0);
            (tile.id, tile.center, tile.flip, tile.color.a) = (placed.t, [x, y - grid], flip, opacity(placed.a));
            let key = (height, placed.src, tile.center.map(f64::to_bits), tile.flip, tile.color.a);
            let number = *numbers.entry(key).or_insert_with(|| maps[height].add_tile(tile));
            maps[height].set(cell, number);
            self.builder.check_room(&maps[height])?;
            if maps.iter().map(TileMap::cell_bytes).sum::<usize>() > crate::map::builder::CELL_BYTE_LIMIT {
                return Err("its tiles are scattered too widely".into());
            }
        }
        Ok(maps)
    }
}

pub(super) fn opacity(part: Option<f64>) -> u8 {
    (part.unwrap_or(1.0) * 255.0).round() as u8
}

fn grid_values(layer: &Layer, colors: &HashMap<u32, Color>, mut tiles: TileMap) -> Result<TileMap, String> {
    let count = layer.columns.saturating_mul(layer.rows);
    if layer.int_grid_csv.len() != count {
        return Err(format!("it has {} values, but its size calls for {count}", layer.int_grid_csv.len()));
    }
    let mut numbers = HashMap::from([(0, 0)]);
    for (values, y) in layer.int_grid_csv.chunks(layer.columns).zip(0..) {
        let mut number = |value: u32| {
            *numbers.entry(value).or_insert_with(|| {
                let mut tile = Tile::solid(colors.get(&value).copied().unwrap_or(Color::WHITE), [layer.grid_size; 2]);
                tile.id = value;
                tiles.add_tile(tile)
            })
        };
        let row: Vec<u32> = values.iter().map(|&value| number(value)).collect();
        tiles.set_row([0, y], &row);
    }
    Ok(tiles)
}
