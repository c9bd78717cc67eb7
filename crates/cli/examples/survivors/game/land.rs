//! The endless meadow, with its lake and its rain.

use anyhow::Result;
use multiplane::prelude::*;

use super::art::Art;

const LAKE: [f64; 2] = [-330.0, 230.0];

pub fn spawn(world: &mut World, stage: &mut Stage, art: &Art) -> Result<()> {
    let grass = stage.layers.add(Layer::new("grass").with_repeat([1024.0; 2]))?;
    world.spawn((Transform::default(), Sprite::new(art.meadow).with_size([1024.0; 2]).with_layer(grass)));
    let water = stage.layers.add_in_front_of(LayerId::MAP, Layer::new("lake").with_water(Water::new(0.55)))?;
    world.spawn((Transform::at(LAKE), Sprite::new(art.lake).with_layer(water)));
    world.spawn((Weather::rain().with_thickness(0.35),));

    // Plants and trees are tiles that a hash of their cell chooses, so they are the same on every visit.
    stage.layers[LayerId::ACTOR].y_sort = true;
    for (layer, images, side, one_in) in [(LayerId::MAP, &art.plants, 90.0, 5), (LayerId::ACTOR, &art.trees, 170.0, 7)]
    {
        let mut map = TileMap::new(TileLayout::orthogonal([side; 2])).with_layer(layer);
        for &image in images {
            let [width, height] = image.size().map(|texels| f64::from(texels) * 0.42);
            map.add_tile(Tile::new(image).with_size([width, height]).with_center([side / 2.0, -0.36 * height]));
        }
        let kinds = images.len() as u32;
        let source = TileSource::new(move |[x, y]| {
            let hash = (x as u32 ^ (y as u32).rotate_left(13) ^ one_in).wrapping_mul(0x9e37_79b1);
            let hash = (hash ^ hash >> 15).wrapping_mul(0x85eb_ca6b) >> 8;
            let is_wet = Rect::centered(LAKE, [640.0, 400.0])
                .contains([f64::from(x) + 0.5, f64::from(y) + 1.0].map(|at| at * side));
            if hash.is_multiple_of(one_in) && !is_wet { 1 + hash / one_in % kinds } else { 0 }
        });
        world.spawn((Transform::default(), map, source));
    }
    Ok(())
}
