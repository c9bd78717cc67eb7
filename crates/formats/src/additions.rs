use multiplane_core::{ColorTableId, Image, LayerId, MaterialId, Stage};

/// What a load has added to a stage, recorded so that unloading can remove it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub layers: Vec<LayerId>,
    pub images: Vec<Image>,
    pub materials: Vec<MaterialId>,
    pub color_tables: Vec<ColorTableId>,
}

impl Additions {
    /// Removes the additions from the stage. Anything that the host has already removed is skipped.
    pub fn remove_from(self, stage: &mut Stage) {
        for layer in self.layers {
            stage.layers.remove(layer);
        }
        for image in self.images {
            stage.textures.remove(image);
        }
        for material in self.materials {
            stage.materials.remove(material);
        }
        for table in self.color_tables {
            stage.color_tables.remove(table);
        }
    }
}
