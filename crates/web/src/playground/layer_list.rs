//! What the editor's list shows of each layer.

use multiplane_core::{Camera, Color, Filter, Frame, Layer, LayerId, Stage, Transform, extract};
use multiplane_player::Player;
use multiplane_raster::{Rasterizer, unpremultiply};
use serde::Serialize;

const STANDARD_LAYERS: [LayerId; 5] = [LayerId::MAP, LayerId::ACTOR, LayerId::EFFECT, LayerId::TIP, LayerId::DEBUG];
pub const THUMBNAIL_SIZE: [u32; 2] = [112, 64];

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    name: String,
    is_visible: bool,
    /// Whether the layer can change places with another. A map's layers keep their order.
    can_move: bool,
}

/// The layers that the editor lists, from the back: all but the standard layers and those fixed to the screen.
pub fn own_layers(stage: &Stage) -> impl Iterator<Item = (LayerId, &Layer)> {
    stage.layers.iter().filter(|(id, layer)| !STANDARD_LAYERS.contains(id) && layer.screen_anchor.is_none())
}

pub fn entries(player: &Player) -> Vec<Entry> {
    let of_map = player.scene().map().map_or(&[][..], |map| &map.layers);
    let entry = |(id, layer): (LayerId, &Layer)| Entry {
        name: layer.name().into(),
        is_visible: layer.visible,
        can_move: !of_map.contains(&id),
    };
    own_layers(player.stage()).map(entry).collect()
}

/// Draws one layer alone, as the first camera sees it now, even if the layer is hidden. Returns RGBA pixels.
pub fn thumbnail(player: &mut Player, name: &str) -> Option<Vec<u8>> {
    let entity = player.scene().cameras()[0];
    let (world, stage) = player.world_and_stage_mut();
    let id = stage.layers.find(name).ok()?;
    let camera = Camera::clone(&*world.get::<&Camera>(entity).ok()?);

    let mut small = stage.clone();
    small.scale_factor *= f64::from(THUMBNAIL_SIZE[1]) / f64::from(stage.screen_size[1].max(1));
    small.screen_size = THUMBNAIL_SIZE;
    small.layers[id].visible = true;
    small.debug_overlay = false;
    let mut frame = Frame::default();
    *world.get::<&mut Camera>(entity).ok()? = camera.clone().with_shown_layers([id]);
    extract::<Transform>(world, &small, &mut frame);
    *world.get::<&mut Camera>(entity).ok()? = camera;

    let own_view = frame.views_on_target().next().cloned();
    frame.views = Vec::from_iter(own_view);
    frame.background = Color::TRANSPARENT;
    // Any other filter would make mipmaps of the whole art.
    frame.draws.iter_mut().for_each(|draw| draw.filter = Filter::Nearest);
    let mut pixels = Vec::new();
    Rasterizer::default().render(&frame, &mut pixels).ok()?;
    unpremultiply(&mut pixels);
    Some(pixels)
}
