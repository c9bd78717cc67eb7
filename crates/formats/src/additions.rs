use multiplane_core::{Image, LayerId, MaterialId, Stage};

/// What a load has added to a stage, so that it can be taken away again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub layers: Vec<LayerId>,
    pub images: Vec<Image>,
    pub materials: Vec<MaterialId>,
}

impl Additions {
    /// What the host has removed already is passed over.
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
    }
}
