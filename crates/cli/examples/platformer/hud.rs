//! The HUD: hearts, the number of collected sparks and a message, drawn at the scale of the world's art.

use anyhow::Result;
use multiplane::{
    formats::Sheet,
    hecs::{Entity, World},
    text::{Label, TextStyle},
    *,
};

pub const HEARTS: usize = 3;

pub struct Hud {
    hearts: [Entity; HEARTS],
    count: Entity,
    message: Entity,
}

impl Hud {
    pub fn new(world: &mut World, stage: &mut Stage, art: &Sheet) -> Result<Self> {
        let [left, right, middle] = [("left", [0.0, 0.0]), ("right", [1.0, 0.0]), ("middle", [0.5, 0.8])]
            .map(|(name, anchor)| Layer::new(name).with_screen_anchor(anchor).with_world_units(true))
            .map(|layer| stage.layers.add_in_front_of(LayerId::TIP, layer));
        let heart = art.sprite("heart")?.with_anchor([0.0; 2]).with_layer(left?);
        let right = right?;
        let still = art.clip("heart")?;
        let hearts = [6.0, 17.0, 28.0].map(|x| world.spawn((Transform::at([x, 6.0]), heart, still.clone())));
        world.spawn((Transform::at([-10.0, 10.0]), art.sprite("spark")?.with_layer(right), art.clip("spark")?.clone()));
        let mut label = |position: [f64; 2], layer, anchor| {
            let label = Label::new("").with_style(TextStyle::new(8.0)).with_layer(layer).with_anchor(anchor);
            world.spawn((Transform::at(position), label))
        };
        Ok(Self { hearts, count: label([-17.0, 10.0], right, [1.0, 0.5]), message: label([0.0; 2], middle?, [0.5; 2]) })
    }

    pub fn show(&self, world: &World, art: &Sheet, hearts: usize, sparks: u32, message: &str) -> Result<()> {
        for (index, &heart) in self.hearts.iter().enumerate() {
            world
                .get::<&mut Animation>(heart)?
                .play(art.clip(if index < hearts { "heart" } else { "heart_empty" })?, 0.0);
        }
        world.get::<&mut Label>(self.count)?.set_text(&sparks.to_string());
        world.get::<&mut Label>(self.message)?.set_text(message);
        Ok(())
    }
}
