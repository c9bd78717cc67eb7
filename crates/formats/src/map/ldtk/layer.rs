//! Reads one layer of an LDtk level.

use std::sync::Arc;

use multiplane_core::{Parallax, Rect, TileLayout, TileMap, Transform};

use super::{
    Reader,
    canvas::LayerCanvas,
    model::{Layer, LayerDefinition, StoredLevel, opacity},
    tileset::LayerTiles,
    values::{self, GridValues, ValueTiles},
};
use crate::{
    map::{LayerKind, MapLayer, layer::TileSource},
    problem::{Place, Result},
};

impl Reader<'_, '_> {
    /// Reads a layer's tiles, IntGrid values and entities. Returns the index of the item that holds the IntGrid values,
    /// if the layer has any.
    pub fn layer(
        &mut self,
        level: &StoredLevel,
        layer: &Layer,
        definition: Option<&LayerDefinition>,
        place: Place<'_>,
    ) -> Result<Option<usize>> {
        let default = LayerDefinition::default();
        let definition = definition.unwrap_or(&default);
        let depth = [definition.parallax_factor_x, definition.parallax_factor_y]
            .map(|factor| factor.or(definition.parallax_factor).unwrap_or(0.0));
        let scales = definition.parallax_scaling.unwrap_or(true);

        // LDtk measures parallax from the level's corner if the layer is scaled, and otherwise from the level's centre.
        let corner = level.rect().min;
        let scale = if scales { (1.0 - depth[0]).max(0.01) } else { 1.0 };
        let middle = [
            corner[0] + (level.px_wid - layer.px_offset_x) / 2.0,
            corner[1] + (level.px_hei - layer.px_offset_y) / 2.0,
        ];
        let id = match self.shared.get(&layer.layer_def_uid) {
            Some(&shared) => shared,
            None => {
                let parallax =
                    Parallax::new(depth.map(|depth| 1.0 - depth)).with_origin(if scales { corner } else { middle });
                let mut own = multiplane_core::Layer::new(&layer.identifier).with_parallax(parallax);
                if depth != [0.0; 2] {
                    // Otherwise a level's parallax backdrop would follow the camera into neighbouring levels.
                    own.shown_within = if self.several_levels { level.rect() } else { Rect::EVERYTHING };
                }
                self.builder.add_layer(own).map_err(|error| place(error.to_string()))?
            }
        };
        if depth == [0.0; 2] {
            self.shared.insert(layer.layer_def_uid, id);
        }

        let [left, top] = [layer.total_offset_x, layer.total_offset_y];
        let pose = Transform::at([corner[0] + left * scale, corner[1] + top * scale]).with_scale([scale; 2]);
        let mut blank = TileMap::new(TileLayout::orthogonal([layer.grid_size; 2])).with_layer(id);
        blank.visible = layer.visible.unwrap_or(true);
        blank.color.a = opacity(layer.opacity);
        let canvas = LayerCanvas { blank, clip: Rect::new([-left, -top], [level.px_wid - left, level.px_hei - top]) };

        let values = self.tile_maps(layer, definition, &canvas, pose, place)?;
        layer.entity_instances.report("entityInstances", &mut self.builder.warnings, place);
        let first = self.builder.map.items.len();
        for entity in layer.entity_instances.iter() {
            self.entity(entity, &pose, &canvas.blank, place)?;
        }
        if layer.kind == "Entities" || !layer.entity_instances.is_empty() {
            let objects = MapLayer::new(&layer.identifier, LayerKind::Objects, id);
            self.builder.add_editor_layer(objects, first).map_err(place)?;
        }
        Ok(values)
    }

    fn tile_maps(
        &mut self,
        layer: &Layer,
        definition: &LayerDefinition,
        canvas: &LayerCanvas,
        pose: Transform,
        place: Place<'_>,
    ) -> Result<Option<usize>> {
        let warnings = &mut self.builder.warnings;
        layer.int_grid_csv.report("intGridCsv", warnings, place);
        layer.auto_layer_tiles.report("autoLayerTiles", warnings, place);
        layer.grid_tiles.report("gridTiles", warnings, place);
        if layer.tileset.is_none() && layer.auto_layer_tiles.len() + layer.grid_tiles.len() > 0 {
            warnings.add_damage(place("it has tiles, but no tileset".into()));
        }
        let tileset = match layer.tileset {
            Some(uid) => self.tileset(uid, place)?,
            None => None,
        };

        let editor_layer =
            |kind, tiles| MapLayer { tiles, ..MapLayer::new(&layer.identifier, kind, canvas.blank.layer) };
        let mut values = None;
        if layer.int_grid_csv.with_gaps().len() > 0 {
            let known = self.values.entry(layer.layer_def_uid).or_insert_with(|| GridValues::new(definition).into());
            let tiles = values::grid_values(layer, known, canvas, self.builder);
            if let Some(mut tiles) = self.builder.warnings.warn_if_damaged(tiles, place)? {
                // The editor shows the IntGrid colours only on a layer that has no tileset.
                tiles.visible &= tileset.is_none();
                let index = *values.insert(self.builder.add_tiles(pose, tiles).map_err(place)?);
                let source: Arc<dyn TileSource> = Arc::new(ValueTiles { values: known.clone(), side: layer.grid_size });
                self.builder.add_editor_layer(editor_layer(LayerKind::IntGrid, Some(source)), index).map_err(place)?;
            }
        }
        let first = self.builder.map.items.len();
        let mut source: Option<Arc<dyn TileSource>> = None;
        if let Some(tileset) = tileset {
            for tiles in self.stacked_tiles(layer, definition, &tileset, canvas, place)? {
                self.builder.add_tiles(pose, tiles).map_err(place)?;
            }
            let pivot = [definition.tile_pivot_x, definition.tile_pivot_y];
            source = Some(Arc::new(LayerTiles { tileset, grid_size: layer.grid_size, pivot }));
        }
        if source.is_some() || matches!(&*layer.kind, "Tiles" | "AutoLayer") {
            self.builder.add_editor_layer(editor_layer(LayerKind::Tiles, source), first).map_err(place)?;
        }
        Ok(values)
    }
}
