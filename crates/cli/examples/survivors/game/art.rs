//! The game's pictures.

use multiplane::{formats::Files, prelude::*};

#[derive(Clone)]
pub struct Art {
    pub fox: Vec<Image>,
    pub slime: Vec<Image>,
    pub trees: Vec<Image>,
    pub plants: Vec<Image>,
    pub meadow: Image,
    pub lake: Image,
    pub glow: Image,
    pub panel: Image,
}

impl Art {
    pub fn load(files: &dyn Files, stage: &mut Stage) -> Result<Self, Problem> {
        let mut image = |name: &str| load_image(format!("art/{name}.png"), files, stage);
        Ok(Self {
            fox: image("fox")?.cells([20, 1]).collect(),
            slime: image("slime")?.cells([8, 1]).collect(),
            trees: image("trees")?.cells([5, 1]).collect(),
            plants: image("flowers")?.cells([4, 1]).chain(image("undergrowth")?.cells([4, 1])).collect(),
            meadow: image("meadow")?,
            lake: image("lake")?,
            glow: image("glow")?,
            panel: image("panel")?,
        })
    }
}
