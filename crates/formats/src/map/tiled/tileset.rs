//! A Tiled tileset that has been read: the images that tiles are cut from, and the tiles' animations, shapes and data.

use std::{collections::BTreeMap, sync::Arc};

use multiplane_core::{Animation, Image, scene::TileShape};

use super::node::Node;
use crate::TileData;

/// The image of a tileset, a tile or an image layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Picture {
    #[default]
    None,
    /// The image could not be read, and a warning has already been given.
    Unreadable,
    Image(Image),
}

impl Picture {
    pub fn image(self) -> Option<Image> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}

#[derive(Debug, Default)]
pub(super) struct Tileset {
    pub sheet: Picture,
    pub tile: [u32; 2],
    margin: u32,
    spacing: u32,
    pub offset: [f64; 2],
    /// The anchor of a tile object, in fractions of the tile's image.
    pub alignment: Option<[f64; 2]>,
    pub fills_grid: bool,
    keeps_aspect: bool,
    /// The size of an isometric cell, if the tileset's collision shapes are drawn on an isometric grid.
    pub diamond: Option<[f64; 2]>,
    /// The images of the tiles that have their own image and are not cut from `sheet`, by tile id.
    pub pictures: BTreeMap<u32, Picture>,
    pub animations: BTreeMap<u32, Animation>,
    pub data: BTreeMap<u32, TileData>,
    pub shapes: BTreeMap<u32, Arc<[TileShape]>>,
}

impl Tileset {
    pub fn of_sheet(sheet: Picture, tile: [u32; 2]) -> Self {
        Self { sheet, tile, ..Self::default() }
    }

    /// A placeholder for an unreadable tileset, so that its tile ids are not looked up in the previous tileset.
    pub fn unreadable() -> Self {
        Self::of_sheet(Picture::Unreadable, [0; 2])
    }

    pub fn with_settings(node: &Node) -> Result<Self, String> {
        let side = |key: &str| node.whole(key, 0..=65_535, Some(0)).map(|side| side as u32);
        let alignment = node.get("objectalignment").filter(|&name| name != "unspecified").map(|name| {
            [["left", "right"], ["top", "bottom"]].map(|sides| match sides.map(|side| name.contains(side)) {
                [true, _] => 0.0,
                [_, true] => 1.0,
                _ => 0.5,
            })
        });
        let grid = node.child("grid").filter(|grid| grid.get("orientation") == Some("isometric"));
        let diamond = grid.and_then(|grid| grid.pair(["width", "height"], 0.0).ok());
        Ok(Self {
            diamond: diamond.filter(|size| size.iter().all(|&side| side >= 1.0)),
            tile: [side("tilewidth")?, side("tileheight")?],
            margin: side("margin")?,
            spacing: side("spacing")?,
            offset: node.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair(["x", "y"], 0.0))?,
            alignment,
            fills_grid: node.get("tilerendersize") == Some("grid"),
            keeps_aspect: node.get("fillmode") == Some("preserve-aspect-fit"),
            ..Self::default()
        })
    }

    pub fn fitted(&self, natural: [f64; 2], room: [f64; 2]) -> [f64; 2] {
        let scale = (room[0] / natural[0]).min(room[1] / natural[1]);
        if self.keeps_aspect { natural.map(|side| side * scale) } else { room }
    }

    pub fn picture(&self, id: u32) -> Picture {
        match (self.pictures.get(&id), self.sheet) {
            (Some(&own), _) => own,
            (None, Picture::Image(sheet)) => self.cut(sheet, id).map_or(Picture::None, Picture::Image),
            (None, no_sheet) => no_sheet,
        }
    }

    fn cut(&self, sheet: Image, id: u32) -> Option<Image> {
        let pitch = self.tile.map(|side| side + self.spacing);
        let columns = (sheet.size()[0] + self.spacing).checked_sub(self.margin)?.checked_div(pitch[0])?;
        let corner = [(id.checked_rem(columns)?, pitch[0]), (id / columns, pitch[1])]
            .map(|(index, pitch)| index.saturating_mul(pitch).saturating_add(self.margin));
        sheet.region(corner, self.tile)
    }
}
