//! Keeps one `Text2d` for each comment in flight, in front of the comment's camera.

use std::{collections::HashMap, sync::Arc};

use bevy_color::{Alpha, Color};
use bevy_sprite::{Anchor, Text2d, Text2dShadow};
use bevy_text::{TextColor, TextLayout};
use multiplane_core::{self as engine, PlacedComment};

use crate::{
    bevy_prelude::*,
    camera::Screen,
    comments::{CommentFeed, Comments},
    mirror::Mirror,
    poses::Poses,
    scenery::OnlyFor,
};

/// How far right and down the shadow falls, in logical pixels. The shadow keeps text readable on any picture.
pub(super) const SHADOW: Vec2 = Vec2::splat(1.5);

/// Marks a `Text2d` that the plugin has spawned for a comment. The entity is despawned when the comment has finished.
#[derive(Component, Clone, Debug)]
pub struct CommentText {
    id: u64,
    text: Arc<str>,
    repeats: u32,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct TextParts {
    entity: Entity,
    comment: &'static CommentText,
    camera: &'static OnlyFor,
    color: &'static mut TextColor,
    shadow: &'static mut Text2dShadow,
}

pub(super) fn show(
    mut commands: Commands,
    cameras: Query<(Entity, &Camera, &Comments, &CommentFeed, &Projection, Option<&RenderLayers>)>,
    mut texts: Query<TextParts>,
    mut poses: Poses,
    mut unclaimed: Local<HashMap<(Entity, u64), Entity>>,
) {
    unclaimed.extend(texts.iter().map(|text| ((text.camera.0, text.comment.id), text.entity)));
    for (camera, _, settings, feed, projection, layers) in cameras.iter().filter(|(_, camera, ..)| camera.is_active) {
        let Some(screen) = poses.of(camera).and_then(|pose| screen_in_world(pose.into(), projection, &feed.screen))
        else {
            continue;
        };
        let time = feed.display.clock.time();
        for placed in feed.display.placed() {
            // Text glides between pixels sideways, but stays on whole rows, where text is sharpest.
            let Vec2 { x: left, y: top } = Vec2::from_core(placed.flight.rect_at(time).min);
            let top = (top * feed.screen.scale_factor).round() / feed.screen.scale_factor;
            let transform = screen * Transform::from_xyz(left, -top, 0.0);
            let (color, shadow) = colors(placed.comment.color, settings.opacity);

            let known = unclaimed.get(&(camera, placed.id)).and_then(|&entity| texts.get_mut(entity).ok());
            if let Some(mut text) = known.filter(|text| text.comment.shows(placed)) {
                unclaimed.remove(&(camera, placed.id));
                text.color.set_if_neq(color);
                text.shadow.set_if_neq(shadow);
                if let Ok(mut own) = poses.transforms.get_mut(text.entity) {
                    own.set_if_neq(transform);
                }
                continue;
            }
            let text = placed.comment.text.clone();
            let repeats = placed.repeats;
            // Bevy's default font has no multiplication sign.
            let shown = Text2d(if repeats > 1 { format!("{text} x{repeats}") } else { text.to_string() });
            let style = (settings.font_of(&placed.comment), TextLayout::no_wrap(), Anchor::TOP_LEFT, color, shadow);
            let place = (transform, OnlyFor(camera), layers.cloned().unwrap_or_default());
            commands.spawn((CommentText { id: placed.id, text, repeats }, shown, style, place));
        }
    }
    for (_, finished) in unclaimed.drain() {
        commands.entity(finished).try_despawn();
    }
}

impl CommentText {
    /// Whether this text shows `placed`. The id is not enough, because a feed that replaces another reuses ids for
    /// other comments.
    fn shows(&self, placed: &PlacedComment) -> bool {
        Arc::ptr_eq(&self.text, &placed.comment.text) && self.repeats == placed.repeats
    }
}

/// The transform from logical pixels, right and up of the viewport's top left, to the world just behind the camera's
/// near plane.
fn screen_in_world(camera: GlobalTransform, projection: &Projection, screen: &Screen) -> Option<Transform> {
    let Projection::Orthographic(projection) = projection else { return None };
    let z = -projection.near - (projection.far - projection.near) * 1e-3;
    let corner = Transform::from_translation(Vec3::new(projection.area.min.x, projection.area.max.y, z));
    let scale = (projection.area.size() / screen.logical_size()).extend(1.0);
    Some((camera * corner.with_scale(scale)).compute_transform())
}

/// The colours of a comment's text and shadow. Dark text gets a light shadow.
fn colors(engine::Color { r, g, b, a }: engine::Color, opacity: f32) -> (TextColor, Text2dShadow) {
    let alpha = f32::from(a) / 255.0 * opacity.clamp(0.0, 1.0);
    let shadow = if r.max(g).max(b) < 80 { Color::WHITE } else { Color::BLACK };
    let offset = SHADOW * Vec2::new(1.0, -1.0);
    (TextColor(Color::srgb_u8(r, g, b).with_alpha(alpha)), Text2dShadow { offset, color: shadow.with_alpha(alpha) })
}
