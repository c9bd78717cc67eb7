//! Tilesets, and the parts that are cut from them.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::{Image, Tile};

use super::{
    Reader,
    model::{TilesetDefinition, Uid},
};
use crate::{
    files::beside,
    map::{TileData, layer::TileSource, warnings::Place},
    problem::Result,
};

#[derive(Debug)]
pub(super) struct Tileset {
    pub sheet: Image,
    /// The side of a tile.
    pub side: u32,
    spacing: u32,
    padding: u32,
    columns: u32,
    data: HashMap<u32, TileData>,
}

/// A tileset's tiles as a layer shows them.
#[derive(Debug)]
pub(super) struct LayerTiles {
    pub tileset: Arc<Tileset>,
    pub grid_size: f64,
    /// Where a tile of another size than its cell meets it, in fractions.
    pub pivot: [f64; 2],
}

impl TileSource for LayerTiles {
    fn tile(&self, id: u32) -> Option<Tile> {
        let Tileset { sheet, side, spacing, padding, columns, .. } = *self.tileset;
        let corner = [id.checked_rem(columns)?, id / columns]
            .map(|index| index.saturating_mul(side.saturating_add(spacing)).saturating_add(padding));
        let mut tile = Tile::new(part_inside(sheet, corner, [side; 2])?).with_id(id);
        let [x, y] = [0, 1].map(|axis| self.pivot[axis] * (self.grid_size - f64::from(side)) + tile.size[axis] / 2.0);
        tile.center = [x, y - self.grid_size];
        Some(tile)
    }

    fn data(&self, id: u32) -> Option<&TileData> {
        self.tileset.data.get(&id)
    }
}

impl Reader<'_, '_> {
    /// `None` if it is lost, or is the editor's own icons, which have no file.
    pub fn tileset(&mut self, uid: Uid, place: Place<'_>) -> Result<Option<Arc<Tileset>>> {
        if let Some(known) = self.tilesets.get(&uid) {
            return Ok(known.clone());
        }
        let mut tileset = None;
        match self.definitions.tilesets.iter().find(|tileset| tileset.uid == uid) {
            None => self.builder.warnings.add_damage(place(format!("there is no tileset with the uid {}", uid.0))),
            Some(definition) => {
                if let Some(source) = &definition.rel_path
                    && let Some(sheet) = self.image(source, place)?
                {
                    let [side, spacing, padding] =
                        [definition.tile_grid_size, definition.spacing, definition.padding].map(|length| length.0);
                    let width = sheet.size()[0].saturating_sub(padding.saturating_mul(2));
                    let columns = width.div_ceil(side.saturating_add(spacing).max(1));
                    let columns = definition.columns.map_or(columns, |columns| columns.0);
                    let data = self.tile_data(definition, place)?;
                    tileset = Some(Arc::new(Tileset { sheet, side, spacing, padding, columns, data }));
                }
            }
        }
        self.tilesets.insert(uid, tileset.clone());
        Ok(tileset)
    }

    fn tile_data(&mut self, definition: &TilesetDefinition, place: Place<'_>) -> Result<HashMap<u32, TileData>> {
        definition.enum_tags.report("its tileset's enumTags", &mut self.builder.warnings, place);
        definition.custom_data.report("its tileset's customData", &mut self.builder.warnings, place);
        let mut data = HashMap::<u32, TileData>::new();
        for tag in definition.enum_tags.iter() {
            let bytes = tag.tile_ids.len() * (2 * size_of::<TileData>() + tag.enum_value_id.len());
            self.builder.count_details(bytes).map_err(place)?;
            for id in &tag.tile_ids {
                data.entry(id.0).or_default().tags.push(tag.enum_value_id.clone());
            }
        }
        self.builder.count_details(definition.custom_data.len() * 2 * size_of::<TileData>()).map_err(place)?;
        for entry in definition.custom_data.iter() {
            data.entry(entry.tile_id.0).or_default().custom_data.clone_from(&entry.data);
        }
        Ok(data)
    }

    pub fn image(&mut self, source: &str, place: Place<'_>) -> Result<Option<Image>> {
        self.builder.image(beside(self.builder.files, self.path, source), None, place)
    }
}

/// As much of a region as the image has. LDtk offers the partial tiles at a tileset's right and bottom edges too.
pub(super) fn part_inside(image: Image, origin: [u32; 2], size: [u32; 2]) -> Option<Image> {
    image.region(origin, [0, 1].map(|axis| size[axis].min(image.size()[axis].saturating_sub(origin[axis]))))
}
