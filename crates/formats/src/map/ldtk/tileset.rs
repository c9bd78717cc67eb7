//! Tilesets, and the parts that are cut from them.

use multiplane_core::Image;

use super::{Reader, model::Uid};
use crate::{files::beside, map::warnings::Place, problem::Result};

#[derive(Clone, Copy)]
pub(super) struct Tileset {
    pub sheet: Image,
    /// The side of a tile.
    pub side: u32,
}

impl Reader<'_, '_> {
    /// `None` if it is lost, or is the editor's own icons, which have no file.
    pub fn tileset(&mut self, uid: Uid, place: Place<'_>) -> Result<Option<Tileset>> {
        if let Some(&known) = self.tilesets.get(&uid) {
            return Ok(known);
        }
        let mut tileset = None;
        match self.definitions.tilesets.iter().find(|tileset| tileset.uid == uid) {
            None => self.builder.warnings.add_damage(place(format!("there is no tileset with the uid {}", uid.0))),
            Some(definition) => {
                if let Some(source) = &definition.rel_path {
                    tileset =
                        self.image(source, place)?.map(|sheet| Tileset { sheet, side: definition.tile_grid_size.0 });
                }
            }
        }
        self.tilesets.insert(uid, tileset);
        Ok(tileset)
    }

    pub fn image(&mut self, source: &str, place: Place<'_>) -> Result<Option<Image>> {
        self.builder.image(beside(self.builder.files, self.path, source), None, place)
    }
}

/// As much of a region as the image has. LDtk offers the partial tiles at a tileset's right and bottom edges too.
pub(super) fn part_inside(image: Image, origin: [u32; 2], size: [u32; 2]) -> Option<Image> {
    image.region(origin, [0, 1].map(|axis| size[axis].min(image.size()[axis].saturating_sub(origin[axis]))))
}
