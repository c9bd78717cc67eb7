//! Reads an LDtk entity, and makes its sprite according to the entity's tile render mode.

use multiplane_core::{Color, Image, Mosaic, Rect, Sprite, TileMap, Transform};

use super::{
    Reader, fields,
    model::{Entity, EntityDefinition, Integer, opacity},
    tileset::part_inside,
};
use crate::{
    map::{CustomProperties, MapObject, ObjectShape, Property, builder},
    problem::{Place, Result, quoted},
};

/// The maximum total number of mosaic pieces in a project's repeated and nine-sliced entity tiles.
const PIECE_LIMIT: f64 = 4e6;

/// An entity's tile. If the tile overhangs the edge of its tileset, `image` is only the top left part of `size`.
#[derive(Clone, Copy)]
struct EntityTile {
    image: Image,
    size: [u32; 2],
}

impl EntityTile {
    /// Crops a region to the tile's image. Also returns the fractions of the region's width and height that remain.
    fn part(self, origin: [u32; 2], size: [u32; 2]) -> Option<(Image, [f64; 2])> {
        let part = part_inside(self.image, origin, size)?;
        Some((part, [0, 1].map(|axis| f64::from(part.size()[axis]) / f64::from(size[axis]))))
    }
}

impl Reader<'_, '_> {
    /// Adds an entity as a map object. `pose` is the layer's transform, and `blank` is an empty tile map
    /// whose layer, visibility and colour the object takes over.
    pub fn entity(&mut self, entity: &Entity, pose: &Transform, blank: &TileMap, in_layer: Place<'_>) -> Result<()> {
        let [x, y] = entity.px;
        let place = &|cause| in_layer(format!("{cause}, in the entity {} at {x}, {y}", quoted(&entity.identifier)));
        let default = EntityDefinition::default();
        let definition = self.definitions.entities.iter().find(|definition| definition.uid == entity.def_uid);
        let definition = definition.unwrap_or(&default);
        let size = [entity.width.unwrap_or(definition.width), entity.height.unwrap_or(definition.height)];
        let scale = pose.scale[0];
        let transform = Transform { position: [pose.position[0] + x * scale, pose.position[1] + y * scale], ..*pose };

        let mut appearance = None;
        if let Some(tile) = self.entity_tile(entity, place)? {
            let mode = definition.tile_render_mode.as_deref().unwrap_or_default();
            let borders =
                definition.nine_slice_borders[..].try_into().unwrap_or([Integer(2); 4]).map(|border| border.0);
            let mosaic = match mode {
                "Repeat" => self.nine_slice(tile, size, [0; 4]).map_err(place)?,
                "NineSlice" => self.nine_slice(tile, size, borders).map_err(place)?,
                _ => None,
            };
            let sprite = match mosaic {
                Some(_) => {
                    Some(Sprite::new(tile.image).with_size(size).with_anchor(entity.pivot.map(|part| part as f32)))
                }
                None => fitted(mode, tile, size, entity.pivot),
            };
            if let Some(mut sprite) = sprite {
                sprite.layer = blank.layer;
                sprite.visible = blank.visible;
                sprite.color = blank.color.tinted(Color::rgba(255, 255, 255, opacity(definition.tile_opacity)));
                appearance = Some((sprite, None, mosaic));
            }
        }
        let cell = blank.layout().cell_box([0, 0]).size();
        let cell_center = |at: [f64; 2]| [0, 1].map(|axis| pose.position[axis] + (at[axis] + 0.5) * cell[axis] * scale);
        let CustomProperties { properties, details } =
            fields::read(&entity.field_instances, Some(&cell_center), &mut self.builder.warnings, place);
        let own_name = properties.iter().find_map(|(key, value)| {
            if let Property::Text(name) = value { key.eq_ignore_ascii_case("name").then_some(name) } else { None }
        });
        let name = own_name.unwrap_or(&entity.identifier).clone();
        let size = size.map(|side| side * scale);
        let shape = if appearance.is_some() { ObjectShape::Tile } else { ObjectShape::Rectangle };
        let outline = builder::outline(&transform, builder::box_corners(size, entity.pivot));
        let object = MapObject {
            id: entity.iid.clone(),
            name,
            class: entity.identifier.clone(),
            size,
            properties,
            details,
            visible: blank.visible,
            ..MapObject::new(blank.layer, shape, outline)
        };
        self.builder.add_object(transform, object, appearance).map_err(place)
    }

    fn entity_tile(&mut self, entity: &Entity, place: Place<'_>) -> Result<Option<EntityTile>> {
        let Some(tile) = &entity.tile else { return Ok(None) };
        let Some(tileset) = self.tileset(tile.tileset_uid, place)? else { return Ok(None) };
        let [x, y, width, height] = tile.src_rect.unwrap_or([tile.x, tile.y, tile.w, tile.h]).map(|side| side.0);
        let image = part_inside(tileset.sheet, [x, y], [width, height]).ok_or("its tile is outside its tileset");
        let image = self.builder.warnings.warn_if_damaged(image, place)?;
        Ok(image.map(|image| EntityTile { image, size: [width, height] }))
    }

    /// Nine-slices a tile: the top, right, bottom and left borders stay at the edges of `size`, and the middle repeats.
    fn nine_slice(
        &mut self,
        tile: EntityTile,
        size: [f64; 2],
        [top, right, bottom, left]: [u32; 4],
    ) -> Result<Option<Mosaic>, String> {
        let [Some(columns), Some(rows)] = [(0, [left, right]), (1, [top, bottom])]
            .map(|(axis, borders)| Strips::new(tile.size[axis], borders, size[axis]))
        else {
            return Ok(None);
        };
        self.pieces += (columns.repeats() + 2.0) * (rows.repeats() + 2.0);
        if self.pieces > PIECE_LIMIT {
            return Err(format!("the entities' repeated tiles make more than {PIECE_LIMIT} pieces"));
        }
        let pieces = rows.iter().flat_map(|row| columns.iter().map(move |column| [column, row])).filter_map(|strips| {
            let (region, share) = tile.part(strips.map(|strip| strip.from), strips.map(|strip| strip.texels))?;
            let [min, max] = [0, 1].map(|end| strips.map(|strip| strip.ends[end]));
            let max = [0, 1].map(|axis| min[axis] + (max[axis] - min[axis]) * share[axis]);
            Some((Rect::new(min, max), Some(region), Color::WHITE))
        });
        Ok(Some(Mosaic::new(size, pieces)))
    }
}

/// Makes the sprite for the tile render modes that draw the tile once, stretched, fitted or cropped.
fn fitted(mode: &str, tile: EntityTile, size: [f64; 2], pivot: [f64; 2]) -> Option<Sprite> {
    let natural = tile.size.map(f64::from);
    let [across, down] = [0, 1].map(|axis| size[axis] / natural[axis]);
    // Each render mode gives the size of the texel region that is kept, and the size at which that region is drawn.
    let cropped = |scale: f64| {
        let kept = [0, 1].map(|axis| (size[axis] / scale).round().min(natural[axis]).max(1.0));
        (kept, [0, 1].map(|axis| size[axis].min(natural[axis] * scale)))
    };
    let (kept, drawn) = match mode {
        "FitInside" => (natural, natural.map(|side| side * across.min(down))),
        "Cover" => cropped(across.max(down)),
        "FullSizeCropped" | "Crop" => cropped(1.0),
        "FullSizeUncropped" => (natural, natural),
        _ => (natural, size),
    };
    let origin = [0, 1].map(|axis| ((natural[axis] - kept[axis]) * pivot[axis]).round() as u32);
    let (image, share) = tile.part(origin, kept.map(|side| side as u32))?;
    let anchor = [0, 1].map(|axis| (pivot[axis] / share[axis]) as f32);
    Some(Sprite::new(image).with_size([0, 1].map(|axis| drawn[axis] * share[axis])).with_anchor(anchor))
}

/// One axis of a nine-sliced image: a border, a middle that repeats, and another border.
#[derive(Clone, Copy)]
struct Strips {
    texels: [u32; 3],
    length: f64,
}

#[derive(Clone, Copy)]
struct Strip {
    from: u32,
    texels: u32,
    ends: [f64; 2],
}

impl Strips {
    /// Returns `None` if the borders leave no middle, or do not fit in `length`.
    fn new(side: u32, [first, last]: [u32; 2], length: f64) -> Option<Self> {
        let middle = side.checked_sub(first)?.checked_sub(last).filter(|&middle| middle > 0)?;
        (length >= f64::from(first + last)).then_some(Self { texels: [first, middle, last], length })
    }

    fn repeats(&self) -> f64 {
        let [first, middle, last] = self.texels.map(f64::from);
        ((self.length - first - last) / middle).ceil()
    }

    fn iter(self) -> impl Iterator<Item = Strip> {
        let [first, middle, last] = self.texels;
        let start = f64::from(first);
        let end = self.length - f64::from(last);
        let repeat = move |index: u32| {
            let at = start + f64::from(index) * f64::from(middle);
            let until = end.min(at + f64::from(middle));
            Strip { from: first, texels: (until - at).ceil() as u32, ends: [at, until] }
        };
        let before = Strip { from: 0, texels: first, ends: [0.0, start] };
        let after = Strip { from: first + middle, texels: last, ends: [end, self.length] };
        [before].into_iter().chain((0..self.repeats() as u32).map(repeat)).chain([after])
    }
}
