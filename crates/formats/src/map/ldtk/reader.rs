//! The state that is shared while an LDtk project's levels are read, including a cache of tilesets.

use std::{collections::HashMap, path::Path, sync::Arc};

use multiplane_core::{Image, LayerId};

use super::{
    model::{Definitions, TilesetDefinition, Uid},
    tileset::Tileset,
    values::GridValues,
};
use crate::{
    files::beside,
    map::{Builder, TileData},
    problem::{Place, Result},
};

pub(super) struct Reader<'r, 'a> {
    pub builder: &'r mut Builder<'a>,
    pub path: &'r Path,
    pub definitions: &'r Definitions,
    /// The tilesets that have been loaded, by uid. A tileset with no image is `None`.
    pub tilesets: HashMap<Uid, Option<Arc<Tileset>>>,
    /// The colours and names of IntGrid values, by the uid of their layer's definition.
    pub values: HashMap<Uid, Arc<GridValues>>,
    /// The stage layers without parallax, by the uid of their definition. The levels of one world depth share these
    /// layers.
    pub shared: HashMap<Uid, LayerId>,
    pub several_levels: bool,
    /// The number of mosaic pieces that entity tiles have been cut into so far.
    pub pieces: f64,
}

impl Reader<'_, '_> {
    /// Loads a tileset on first use. Returns `None` for an unreadable tileset, and for the editor's built-in icons,
    /// which have no file.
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
