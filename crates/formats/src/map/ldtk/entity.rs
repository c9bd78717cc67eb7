//! One entity, and the ways in which its tile fills it.

use multiplane_core::{Color, Image, LayerId, Mosaic, Rect, Sprite, TileMap, Transform};

use super::{Reading, fields, layer::opacity, model::Entity};
use crate::{
    MapObject, ObjectShape, Property,
    map::builder::{box_corners, outline},
};

/// The most pieces in all the repeated and sliced tiles of a project.
const PIECE_LIMIT: f64 = 4e6;

impl Reading<'_, '_, '_> {
    pub fn entity(
        &mut self,
        entity: &Entity,
        place: &Transform,
        layer: LayerId,
        blank: &TileMap,
    ) -> Result<(), String> {
        let definition = self.definitions.entities.iter().find(|definition| definition.uid == entity.def_uid);
        let usual = definition.map_or([0.0; 2], |definition| [definition.width, definition.height]);
        let (mode, alpha) = definition
            .map(|definition| (definition.tile_render_mode.clone(), definition.tile_opacity))
            .unwrap_or_default();
        let borders =
            definition.and_then(|definition| definition.nine_slice_borders[..].try_into().ok()).unwrap_or([2; 4]);
        let (size, scale) = ([entity.width.unwrap_or(usual[0]), entity.height.unwrap_or(usual[1])], place.scale[0]);
        let transform =
            Transform { position: [0, 1].map(|axis| place.position[axis] + entity.px[axis] * scale), ..*place };

        let mut look = None;
        if let Some(tile) = &entity.tile
            && let Some((sheet, _)) = self.tileset(tile.tileset_uid)?
        {
            let [x, y, width, height] = tile.src_rect.unwrap_or([tile.x, tile.y, tile.w, tile.h]);
            let image = sheet
                .region([x, y], [width, height])
                .ok_or_else(|| format!("the tile of {} is outside its tileset", entity.identifier))?;
            let (image, drawn, mosaic) = match mode.as_deref().unwrap_or_default() {
                "Repeat" => (image, size, self.tiled(image, size, [0; 4])?),
                "NineSlice" => (image, size, self.tiled(image, size, borders)?),
                other => {
                    let (image, drawn) = fitted(other, image, size, entity.pivot);
                    (image, drawn, None)
                }
            };
            let color = blank.color.tinted(Color::rgba(255, 255, 255, opacity(alpha)));
            let mut sprite = Sprite::new(image)
                .with_size(drawn)
                .with_anchor(entity.pivot.map(|part| part as f32))
                .with_layer(layer)
                .with_color(color);
            sprite.visible = blank.visible;
            look = Some((sprite, None, mosaic));
        }
        let properties = fields(&entity.field_instances);
        let own_name = properties.iter().find_map(|(key, value)| {
            if let Property::Text(name) = value { key.eq_ignore_ascii_case("name").then_some(name) } else { None }
        });
        let (name, size) = (own_name.unwrap_or(&entity.identifier).clone(), size.map(|side| side * scale));
        let (shape, outline) = (
            if look.is_some() { ObjectShape::Tile } else { ObjectShape::Rectangle },
            outline(&transform, box_corners(size, entity.pivot)),
        );
        let object = MapObject {
            id: entity.iid.clone(),
            name,
            class: entity.identifier.clone(),
            layer,
            shape,
            size,
            rotation: 0.0,
            outline,
            properties,
        };
        self.builder.add_object(transform, object, look)
    }

    /// Keeps the image's top, right, bottom and left borders at the edges of `size`, and repeats the rest between them.
    fn tiled(
        &mut self,
        image: Image,
        size: [f64; 2],
        [top, right, bottom, left]: [u32; 4],
    ) -> Result<Option<Mosaic>, String> {
        let [Some(columns), Some(rows)] = [(0, [left, right]), (1, [top, bottom])]
            .map(|(axis, borders)| Strips::new(image.size()[axis], borders, size[axis]))
        else {
            return Ok(None);
        };
        self.pieces += (columns.repeats() + 2.0) * (rows.repeats() + 2.0);
        if self.pieces > PIECE_LIMIT {
            return Err(format!("the entities' repeated tiles make more than {PIECE_LIMIT} pieces"));
        }
        let pieces = rows.iter().flat_map(|row| columns.iter().map(move |column| [column, row])).filter_map(|strips| {
            let region = image.region(strips.map(|strip| strip.from), strips.map(|strip| strip.texels))?;
            let [min, max] = [0, 1].map(|end| strips.map(|strip| strip.ends[end]));
            Some((Rect::new(min, max), Some(region), Color::WHITE))
        });
        Ok(Some(Mosaic::new(size, pieces)))
    }
}

/// The part of an image that shows in the modes that draw it once, and how large that is drawn.
fn fitted(mode: &str, image: Image, size: [f64; 2], pivot: [f64; 2]) -> (Image, [f64; 2]) {
    let natural = image.size().map(f64::from);
    let [across, down] = [0, 1].map(|axis| size[axis] / natural[axis]);
    let cropped = |scale: f64| {
        let kept = [0, 1].map(|axis| (size[axis] / scale).round().min(natural[axis]).max(1.0));
        let from = [0, 1].map(|axis| ((natural[axis] - kept[axis]) * pivot[axis]).round() as u32);
        let region = image.region(from, kept.map(|side| side as u32)).unwrap_or(image);
        (region, [0, 1].map(|axis| size[axis].min(natural[axis] * scale)))
    };
    match mode {
        "FitInside" => (image, natural.map(|side| side * across.min(down))),
        "Cover" => cropped(across.max(down)),
        "FullSizeCropped" | "Crop" => cropped(1.0),
        "FullSizeUncropped" => (image, natural),
        _ => (image, size),
    }
}

/// One axis of a sliced image: a border, a middle that repeats, and another border.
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
    /// `None` if the borders leave no middle, or do not fit in `length`.
    fn new(side: u32, [first, last]: [u32; 2], length: f64) -> Option<Self> {
        let middle = side.checked_sub(first)?.checked_sub(last).filter(|&middle| middle > 0)?;
        (length >= f64::from(first + last)).then_some(Self { texels: [first, middle, last], length })
    }

    fn repeats(&self) -> f64 {
        let [first, middle, last] = self.texels.map(f64::from);
        ((self.length - first - last) / middle).ceil()
    }

    fn iter(self) -> impl Iterator<Item = Strip> {
        let ([first, middle, last], length) = (self.texels, self.length);
        let (start, end) = (f64::from(first), length - f64::from(last));
        let repeat = move |index: u32| {
            let at = start + f64::from(index) * f64::from(middle);
            let until = end.min(at + f64::from(middle));
            Strip { from: first, texels: (until - at).ceil() as u32, ends: [at, until] }
        };
        let borders = [(0, first, [0.0, start]), (first + middle, last, [end, length])];
        let [before, after] = borders.map(|(from, texels, ends)| Strip { from, texels, ends });
        [before].into_iter().chain((0..self.repeats() as u32).map(repeat)).chain([after])
    }
}
