//! The names from Bevy that the plugin's files share. The plugin depends on Bevy's separate crates, which build faster
//! than the whole of Bevy, so this module stands in for `bevy::prelude`.

pub(crate) use bevy_camera::{
    Camera, Projection,
    visibility::{RenderLayers, Visibility},
};
pub(crate) use bevy_ecs::{
    entity::{EntityHashMap, MapEntities},
    prelude::*,
    query::QueryData,
    system::SystemParam,
};
pub(crate) use bevy_math::{Affine3A, BVec2, DVec2, I64Vec2, Mat3A, Quat, Rect, U16Vec2, UVec2, Vec2, Vec3, Vec3A};
pub(crate) use bevy_reflect::prelude::*;
pub(crate) use bevy_time::Time;
pub(crate) use bevy_transform::components::{GlobalTransform, Transform};
