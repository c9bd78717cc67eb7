use hecs::{Entity, World};

use super::parent::world_transform;
use crate::{
    camera::{Camera, Shot},
    scene::{ReadTransform, TileMap, TileSource},
    stage::Stage,
};

/// Fills each tile map that has a [`TileSource`] around the cameras that show it.
pub fn fill_tiles<T: ReadTransform>(world: &World, stage: &Stage) {
    for (entity, map, source) in &mut world.query::<(Entity, &mut TileMap, &mut TileSource)>() {
        let id = map.layer;
        let Some((layer, pose)) = stage.layers.get(id).zip(world_transform::<T>(world, entity)) else { continue };
        let mut cameras = world.query::<&Camera>().without::<&Shot>();
        let showing = cameras.iter().filter(|camera| camera.enabled && camera.shows(id));
        source.update(map, &pose, stage.y_up, showing.map(|camera| stage.view(camera).layer(layer).visible()));
    }
}
