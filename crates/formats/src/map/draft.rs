//! A map that has been read but not yet added to a stage.

use std::{collections::HashMap, sync::Arc};

use multiplane_core::{Image, LayerId, Layers, Stage, scene::ImageSwap};

use super::{MapData, SharedLayers, lighting};
use crate::{
    images::{ImageTable, Images},
    problem::{Problem, Result},
};

/// A map whose layer ids and new images are placeholders. Making a draft needs no stage, so any thread can do it.
#[derive(Debug, Default)]
pub(crate) struct Draft {
    pub(super) map: MapData,
    pub(super) layers: SharedLayers,
    /// A scratch layer list, which allocates the placeholder layer ids.
    pub(super) empty_stage: Layers,
    pub(super) images: Images,
    /// Whether the solid tiles get occluders.
    pub(super) has_shadows: bool,
    /// The first problem that caused a part of the map to be left out.
    pub(super) damage: Option<Problem>,
}

impl Draft {
    /// The names that the map's layers would get on a stage with only the standard layers, back to front.
    pub fn layer_names(&self) -> Vec<String> {
        self.layers.iter().map(|(id, _)| self.empty_stage[*id].name().into()).collect()
    }

    /// Adds the map to a stage. The map owns its layers and images, so the map's `unload` removes them.
    pub fn install(self, stage: &mut Stage) -> Result<(MapData, Images)> {
        let (mut map, images) = self.install_among(stage, &mut SharedLayers::default(), &ImageTable::new())?;
        map.additions.layers = map.layers.clone();
        map.additions.images = images.table().values().copied().collect();
        Ok((map, images))
    }

    /// Adds a level to a stage, reusing the `shared` layers and `stored` images of other loaded levels. After an error
    /// the stage is unchanged.
    pub(super) fn install_among(
        self,
        stage: &mut Stage,
        shared: &mut SharedLayers,
        stored: &ImageTable,
    ) -> Result<(MapData, Images)> {
        let Self { mut map, mut images, .. } = self;
        let mut layers = stage.layers.clone();
        let mut sharing = shared.clone();
        sharing.retain(|id| layers.get(id).is_some());
        let mut ids = HashMap::new();
        for (placeholder, layer) in self.layers.iter() {
            let id = sharing.next(layer.clone(), &mut layers).map_err(|error| Problem::new(&map.file, error))?;
            ids.insert(*placeholder, id);
            map.layers.push(id);
        }
        let swapped = images.install(&mut stage.textures, stored).map_err(|error| Problem::new(&map.file, error))?;
        stage.layers = layers;
        *shared = sharing;
        replace_placeholders(&mut map, &ids, swapped.into());
        if self.has_shadows {
            lighting::add_occluders(&mut map, stage.y_up, |_| None);
        }
        Ok((map, images))
    }
}

fn replace_placeholders(map: &mut MapData, layers: &HashMap<LayerId, LayerId>, images: Arc<[(Image, Image)]>) {
    let mut swap = ImageSwap::from_iter(images.iter().copied());
    for item in &mut map.items {
        if let Some(sprite) = &mut item.sprite {
            sprite.layer = layers[&sprite.layer];
            swap.apply_to_sprite(sprite);
        }
        if let Some(animation) = &mut item.animation {
            swap.apply_to_animation(animation);
        }
        if let Some(mosaic) = &mut item.mosaic {
            swap.apply_to_mosaic(mosaic);
        }
        if let Some(tiles) = &mut item.tiles {
            tiles.layer = layers[&tiles.layer];
            swap.apply_to_tile_map(tiles);
        }
        if let Some(light) = &mut item.light {
            light.layer = layers[&light.layer];
        }
        if let Some(object) = &mut item.object {
            object.layer = layers[&object.layer];
        }
    }
    for layer in &mut map.editor_layers {
        layer.layer = layers[&layer.layer];
        layer.images = images.clone();
    }
}
